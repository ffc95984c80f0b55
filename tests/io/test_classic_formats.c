// Voxlap's, Build's and Qubicle's files: the corpus, files that are written here from known voxels, and bad ones.
#include "classic_writer.h"
#include "codec/vox_writer.h"
#include "expected.h"
#include "ordeal.h"
#include "scratch.h"
#include "support/corpus.h"

#include <karst/edit.h>

static karst_grid *load_row(const expected_row *row) {
    karst_grid *grid = NULL;
    assert_status(karst_grid_load(corpus_path(row->path), NULL, &grid),
                  is_rejected(row) ? KARST_ERROR_UNSUPPORTED : KARST_OK);
    return grid;
}

static void check_model_row(const expected_row *row) {
    karst_grid *grid = load_row(row);
    const bool is_left_handed = strstr(row->notes, "left-handed") != NULL;
    assert_grid_matches(grid, row,
                        !strstr(row->path, ".qb") ? FILE_Z_DOWN
                        : is_left_handed          ? FILE_LEFT_HANDED
                                                  : FILE_Y_UP);
    karst_grid_destroy(grid);
}

/// The table's digest is of the coloured voxels, and its notes start with the count of all.
static void check_map_row(const expected_row *row) {
    karst_grid *grid = load_row(row);
    if (is_rejected(row)) return;
    assert_int_equal(karst_grid_count(grid), strtoull(row->notes, NULL, 10));
    assert_ok(karst_grid_fill_box(grid, (karst_ivec3){0, -64, 0}, (karst_ivec3){511, -1, 511}, KARST_AIR,
                                  KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_REPLACE, .match = EARTH)));
    assert_grid_matches(grid, row, FILE_Z_DOWN);
    karst_grid_destroy(grid);
}

TEST(every_row_of_the_corpus_matches) {
    assert_true(check_expected_rows(".kv", check_model_row) >= 5);
    assert_true(check_expected_rows(".qb", check_model_row) >= 5);
    assert_true(check_expected_rows(".vxl", check_map_row) >= 3);
}

/// Materials do not count, as a .qb has none.
static bool has_color_in(void *other, karst_box cells, karst_voxel value) {
    return (karst_grid_get(other, cells.min) & 0xFFFFFF) == (value & 0xFFFFFF) && karst_grid_is_solid(other, cells.max);
}

TEST(a_model_has_the_same_hand_as_its_vox) {
    karst_grid *qb, *vox, *turned;
    assert_ok(karst_grid_load(corpus_path("qb/robo.qb"), NULL, &qb));
    assert_ok(karst_grid_load(corpus_path("vox/robo.vox"), NULL, &vox));
    karst_box from, to;
    assert_ok(karst_grid_bounds(vox, &from));
    assert_ok(karst_grid_bounds(qb, &to));
    const karst_ivec3 offset = {to.min.x + 1 + from.max.x, to.min.y - from.min.y, to.min.z + 1 + from.max.z};
    assert_ok(karst_grid_create(NULL, &turned));
    assert_ok(karst_grid_paste(turned, vox,
                               KARST_DESC(karst_paste_desc, .orientation = KARST_TURN_Y_180, .offset = offset), NULL));
    assert_int_equal(karst_grid_count(turned), karst_grid_count(qb));
    assert_true(karst_grid_visit(turned, NULL, has_color_in, qb));
    karst_grid_destroy(turned);
    karst_grid_destroy(vox);
    karst_grid_destroy(qb);
}

static void assert_loads_as_expected(void) {
    karst_grid *grid = load_bytes(written, written_size, NULL);
    assert_true(karst_grid_count(grid) > 0);
    assert_same_voxels(grid, expected);
    karst_grid_destroy(grid);
}

static void assert_sturdy(size_t recognised) {
    assert_cuts_refused(written, written_size, recognised);
    assert_damage_survived(written, written_size, 300);
    assert_failures_clean(written, written_size, NULL);
}

static void assert_refused(karst_status status, const char *message) {
    assert_bytes_refused(written, written_size, NULL, status, message);
}

TEST(a_voxlap_map_is_filled_between_its_colours) {
    write_vxl(260, 2);
    assert_loads_as_expected();
    write_vxl(3, 4);
    assert_sturdy(4);
    put(0, 4);
    assert_refused(KARST_ERROR_CORRUPT, "runs on past its 3 by 4 columns");
    put_at(110, 200, 1);
    put_at(108, 1, 1);
    assert_refused(KARST_ERROR_CORRUPT, "out of order in column 0, 0 at byte 108");
    put_at(4, 4097, 4);
    assert_refused(KARST_ERROR_LIMIT, "4097 by 4 columns");
}

TEST(a_map_without_a_header_is_as_deep_as_its_colours_ask) {
    written_size = 0;
    for (int column = 0; column < 512 * 512; column++) put(0x7F010203003F3F00, 8);
    const karst_load_desc *corner = KARST_DESC(karst_load_desc, .box = &(karst_box){{0, -999, 0}, {1, 0, 0}});
    for (int is_deep = 0; is_deep < 2; is_deep++) {
        if (is_deep) put_at(written_size - 8, 0x00404000, 4);
        karst_grid *grid = load_bytes(written, written_size, corner);
        assert_int_equal(karst_grid_count(grid), is_deep ? 2 * (256 - 63) : 2);
        assert_int_equal(karst_grid_get(grid, (karst_ivec3){1, -64, 0}), KARST_RGB(1, 2, 3));
        karst_grid_destroy(grid);
    }
    written_size = 1001;
    assert_refused(KARST_ERROR_CORRUPT, "cut short in column 125, 0");
    written_size = 0;
    put_zeros(512 * 512 * 8);
    assert_refused(KARST_ERROR_UNSUPPORTED, "00 00 00 00");
}

TEST(a_kv6_gives_its_voxels) {
    write_kv6();
    assert_loads_as_expected();
    assert_sturdy(4);
    put_at(written_size - 2, COLUMNS, 2);
    assert_refused(KARST_ERROR_CORRUPT, "too few voxels for column 2, 1");
    put_at(written_size - 2, 0, 2);
    assert_refused(KARST_ERROR_CORRUPT, "voxels in no column");
    put_at(36, 700, 2);
    assert_refused(KARST_ERROR_CORRUPT, "voxel at byte 32 has the depth 700");
    put_at(8, UINT32_MAX, 4);
    assert_refused(KARST_ERROR_LIMIT, "65536 a side");
}

TEST(a_kvx_gives_its_first_level) {
    write_kvx();
    assert_loads_as_expected();
    assert_sturdy(X_STARTS + 4);
    put_at(X_STARTS + 4, SLABS - X_STARTS, 4);
    assert_refused(KARST_ERROR_CORRUPT, "column 1, 0 are out of order");
    put_at(SLABS, 40, 1);
    assert_refused(KARST_ERROR_CORRUPT, "does not fit in column 0, 0");
}

TEST(a_qubicle_file_reads_under_all_its_flags) {
    for (int flags = 0; flags < 16; flags++) {
        write_qb(flags, flags & CODED ? 700 : 20);
        assert_loads_as_expected();
    }
    for (int flags = 0; flags <= CODED; flags += CODED) {
        write_qb(flags, 4);
        assert_sturdy(QB_HEADER_BYTES);
    }
}

static void write_solid_qb(karst_ivec3 sides, karst_ivec3 position, uint64_t run) {
    put_qb_header(CODED, 1);
    put_qb_matrix_head(sides, position);
    for (int z = 0; z < sides.z; z++) {
        put(2 | run << 32, 8);
        put(UINT32_MAX | 6ULL << 32, 8);
    }
}

TEST(a_vast_or_overfull_matrix_is_refused) {
    write_solid_qb((karst_ivec3){4096, 4096, 4096}, (karst_ivec3){0}, 4096 * 4096);
    assert_refused(KARST_ERROR_LIMIT, "limit of 4294967296 cells");
    write_solid_qb((karst_ivec3){4097, 1, 1}, (karst_ivec3){0}, 1);
    assert_refused(KARST_ERROR_LIMIT, "matrix 1 of 1: it is 4097 by 1 by 1");
    write_solid_qb((karst_ivec3){2, 2, 2}, (karst_ivec3){0, INT32_MAX, 0}, 4);
    assert_refused(KARST_ERROR_LIMIT, "from the origin");
    write_solid_qb((karst_ivec3){2, 2, 2}, (karst_ivec3){0}, 5);
    assert_refused(KARST_ERROR_CORRUPT, "overfills its slice");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_of_the_corpus_matches),
        cmocka_unit_test(a_model_has_the_same_hand_as_its_vox),
        scratch_test(a_voxlap_map_is_filled_between_its_colours),
        scratch_test(a_map_without_a_header_is_as_deep_as_its_colours_ask),
        scratch_test(a_kv6_gives_its_voxels),
        scratch_test(a_kvx_gives_its_first_level),
        scratch_test(a_qubicle_file_reads_under_all_its_flags),
        scratch_test(a_vast_or_overfull_matrix_is_refused),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    karst_grid_destroy(expected);
    return failures;
}
