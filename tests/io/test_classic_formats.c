// Voxlap's, Build's and Qubicle's files: the corpus, files that are written here from known voxels, and bad ones.
#include "codec/vox_writer.h"
#include "expected.h"
#include "ordeal.h"
#include "scratch.h"
#include "support/corpus.h"
#include "support/random.h"

#include <karst/edit.h>

#define EARTH KARST_RGB(107, 78, 53)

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

/// The file that is being written, and the voxels that it should give.
static uint8_t file[1 << 22];
static size_t size;
static karst_grid *expected;

static void put_at(size_t at, uint64_t value, size_t bytes) { memcpy(file + at, &value, bytes); }

static void put(uint64_t value, size_t bytes) {
    put_at(size, value, bytes);
    size += bytes;
}

static void put_zeros(size_t bytes) {
    memset(file + size, 0, bytes);
    size += bytes;
}

static void begin(void) {
    size = 0;
    karst_grid_destroy(expected);
    assert_ok(karst_grid_create(NULL, &expected));
}

static void expect(int x, int y, int z, karst_voxel value) {
    assert_ok(karst_grid_set(expected, (karst_ivec3){x, y, z}, value, NULL));
}

static void assert_loads_as_expected(void) {
    karst_grid *grid = load_bytes(file, size, NULL);
    assert_true(karst_grid_count(grid) > 0);
    assert_same_voxels(grid, expected);
    karst_grid_destroy(grid);
}

static void assert_sturdy(size_t recognised) {
    assert_cuts_refused(file, size, recognised);
    assert_damage_survived(file, size, 300);
    assert_failures_clean(file, size, NULL);
}

static void assert_refused(karst_status status, const char *message) {
    assert_bytes_refused(file, size, NULL, status, message);
}

static karst_voxel any_color(rng *random) {
    return KARST_RGB(0, 0, 0) | (rng_one_in(random, 4) ? 0 : (karst_voxel)rng_next(random));
}

static void put_vxl_colors(rng *random, int x, int y, int top, int count) {
    for (int z = top; z < top + count; z++) {
        const karst_voxel color = any_color(random);
        put(color & 0x80FFFFFF, 4);
        expect(x, -1 - z, y, color);
    }
}

/// Columns of up to three spans, down to a depth of 256.
static void write_vxl(int width, int length) {
    begin();
    rng random = {3};
    put(0x09072000, 4);
    put((uint64_t)width | (uint64_t)length << 32, 8);
    put_zeros(96);
    for (int column = 0; column < width * length; column++) {
        const int x = column % width, y = column / width;
        for (int air = 0, spans = rng_between(&random, 1, 3); spans-- > 0;) {
            const int top = air + rng_between(&random, 1, 30), top_count = rng_between(&random, 0, 3);
            const int bottom = spans ? top + top_count + rng_between(&random, 0, 30) : 256;
            const int bottom_count = spans ? rng_between(&random, 0, 2) : 0;
            put((uint64_t)(spans ? 1 + top_count + bottom_count : 0), 1);
            put((uint64_t)top | (uint64_t)(top + top_count - 1) << 8 | (uint64_t)air << 16, 3);
            put_vxl_colors(&random, x, y, top, top_count);
            for (int z = top + top_count; z < bottom; z++) expect(x, -1 - z, y, EARTH);
            put_vxl_colors(&random, x, y, bottom, bottom_count);
            air = bottom + bottom_count;
        }
    }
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
    size = 0;
    for (int column = 0; column < 512 * 512; column++) put(0x7F010203003F3F00, 8);
    const karst_load_desc *corner = KARST_DESC(karst_load_desc, .box = &(karst_box){{0, -999, 0}, {1, 0, 0}});
    for (int is_deep = 0; is_deep < 2; is_deep++) {
        if (is_deep) put_at(size - 8, 0x00404000, 4);
        karst_grid *grid = load_bytes(file, size, corner);
        assert_int_equal(karst_grid_count(grid), is_deep ? 2 * (256 - 63) : 2);
        assert_int_equal(karst_grid_get(grid, (karst_ivec3){1, -64, 0}), KARST_RGB(1, 2, 3));
        karst_grid_destroy(grid);
    }
    size = 1001;
    assert_refused(KARST_ERROR_CORRUPT, "cut short in column 125, 0");
    size = 0;
    put_zeros(512 * 512 * 8);
    assert_refused(KARST_ERROR_UNSUPPORTED, "00 00 00 00");
}

enum { WIDTH = 3, LENGTH = 2, COLUMNS = WIDTH * LENGTH };

static void write_kv6(void) {
    begin();
    rng random = {4};
    memcpy(file, "Kvxl", size = 4);
    put(WIDTH | (uint64_t)LENGTH << 32, 8);
    put(700, 4);
    put_zeros(12);
    put(COLUMNS * (COLUMNS - 1) / 2, 4);
    for (int column = 0; column < COLUMNS; column++) {
        for (int i = 0; i < column; i++) {
            const karst_voxel color = any_color(&random);
            put((color & 0x80FFFFFF) | (uint64_t)(i * 150 + column) << 32, 8);
            expect(column / LENGTH, -1 - (i * 150 + column), column % LENGTH, color);
        }
    }
    for (uint64_t x = 0; x < WIDTH; x++) put(4 * x + 1, 4);
    for (uint64_t column = 0; column < COLUMNS; column++) put(column, 2);
}

TEST(a_kv6_gives_its_voxels) {
    write_kv6();
    assert_loads_as_expected();
    assert_sturdy(4);
    put_at(size - 2, COLUMNS, 2);
    assert_refused(KARST_ERROR_CORRUPT, "too few voxels for column 2, 1");
    put_at(size - 2, 0, 2);
    assert_refused(KARST_ERROR_CORRUPT, "voxels in no column");
    put_at(36, 700, 2);
    assert_refused(KARST_ERROR_CORRUPT, "voxel at byte 32 has the depth 700");
    put_at(8, UINT32_MAX, 4);
    assert_refused(KARST_ERROR_LIMIT, "65536 a side");
}

enum { X_STARTS = 28, Y_STARTS = X_STARTS + 4 * (WIDTH + 1), SLABS = Y_STARTS + 2 * WIDTH * (LENGTH + 1) };

/// Each column has two slabs, and a second level of detail follows.
static void write_kvx(void) {
    begin();
    rng random = {5};
    put_zeros(SLABS);
    put_at(4, WIDTH | (uint64_t)LENGTH << 32, 8);
    put_at(12, 40, 4);
    for (size_t x = 0; x < WIDTH; x++) {
        const size_t start = size;
        put_at(X_STARTS + 4 * x, start - X_STARTS, 4);
        for (uint32_t slab = 0; slab < 2 * LENGTH; slab++) {
            const uint32_t top = 20 * (slab % 2) + rng_below(&random, 10), count = 1 + rng_below(&random, 4);
            put(top | count << 8, 3);
            for (uint32_t z = top; z < top + count; z++) {
                const uint32_t index = rng_below(&random, 256);
                put(index, 1);
                expect((int)x, -1 - (int)z, (int)slab / 2, KARST_RGB(index % 64 * 4, index / 4 * 4, 252));
            }
            put_at(Y_STARTS + 2 * (x * (LENGTH + 1) + slab / 2 + 1), size - start, 2);
        }
    }
    put_at(X_STARTS + 4 * WIDTH, size - X_STARTS, 4);
    put_at(0, size - 4, 4);
    put(4 | 0xFFFFFFFFULL << 32, 8);
    for (uint32_t index = 0; index < 256; index++) put(index % 64 | index / 4 << 8 | 63 << 16, 3);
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

enum { BGRA = 1, RIGHT_HANDED = 2, CODED = 4, MASKED = 8, QB_HEADER_BYTES = 24 };

static void put_qb_header(int flags, uint32_t matrices) {
    begin();
    put(0x0101, 4);
    for (int flag = 0; flag < 4; flag++) put((uint64_t)(flags >> flag & 1), 4);
    put(matrices, 4);
}

static void put_qb_matrix_head(karst_ivec3 sides, karst_ivec3 position) {
    put(1 | 'm' << 8, 2);
    const int32_t words[] = {sides.x, sides.y, sides.z, position.x, position.y, position.z};
    for (size_t i = 0; i < COUNT_OF(words); i++) put((uint32_t)words[i], 4);
}

static void put_qb_slice(rng *random, int flags, karst_ivec3 sides, karst_ivec3 corner) {
    for (int cell = 0, cells = sides.x * sides.y; cell < cells;) {
        const int count = flags & CODED ? rng_between(random, 1, cells - cell) : 1;
        const karst_voxel color = any_color(random);
        const uint32_t alpha = rng_one_in(random, 3) ? 0 : flags & MASKED ? 1 + rng_below(random, 127) : 255;
        if (count > 1) put(2 | (uint64_t)count << 32, 8);
        put(flags & BGRA ? color : __builtin_bswap32(color) >> 8, 3);
        put(alpha, 1);
        for (const int end = cell + count; cell < end; cell++) {
            if (alpha)
                expect(corner.x + cell % sides.x, corner.y + cell / sides.x,
                       flags & RIGHT_HANDED ? corner.z : -1 - corner.z, color);
        }
    }
    if (flags & CODED) put(6, 4);
}

/// Matrices that overlap around the origin, where eight of the builder's cubes meet.
static void write_qb(int flags, int longest) {
    put_qb_header(flags, 3);
    rng random = {(uint64_t)flags};
    for (int matrix = 0; matrix < 3; matrix++) {
        const karst_ivec3 sides = {rng_between(&random, longest / 2, longest), rng_between(&random, 2, 3), 3};
        karst_ivec3 corner = {-sides.x / 2, -1, rng_between(&random, -2, -1)};
        put_qb_matrix_head(sides, corner);
        for (int z = 0; z < sides.z; z++, corner.z++) put_qb_slice(&random, flags, sides, corner);
    }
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
