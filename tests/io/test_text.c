// Voxels as text: the ways that people save the same rows, what is refused, and Karst's own CSV read back.
#include "codec/vox_writer.h"
#include "ordeal.h"
#include "scratch.h"
#include "support/random.h"
#include "text_samples.h"

#include <karst/edit.h>

#define NAVY KARST_RGB(0x00, 0x11, 0x22)
#define LIME KARST_RGB(0x12, 0xE3, 0x45)

static karst_grid *load_text(const char *text) { return load_bytes(text, strlen(text), NULL); }

static karst_voxel get(const karst_grid *grid, int x, int y, int z) {
    return karst_grid_get(grid, (karst_ivec3){x, y, z});
}

static void assert_is_the_pair(karst_grid *grid, const char *text) {
    if (karst_grid_count(grid) != 2 || get(grid, 1, -2, 3) != NAVY || get(grid, 40, 0, -600) != LIME)
        fail_msg("misread: %s", text);
    karst_grid_destroy(grid);
}

TEST(ordinary_variants_give_the_same_voxels) {
    for (size_t i = 0; i < COUNT_OF(TEXT_VARIANTS); i++) {
        assert_is_the_pair(load_text(TEXT_VARIANTS[i]), TEXT_VARIANTS[i]);
        assert_string_equal(latest_notes(), "");
    }
}

TEST(utf16_reads_in_either_order) {
    char16_t text[COUNT_OF(UTF16_TEXT)];
    memcpy(text, UTF16_TEXT, sizeof text);
    const size_t size = sizeof text - sizeof *text;
    for (int order = 0; order < 2; order++) {
        karst_grid *grid = load_bytes(text, size, NULL);
        assert_int_equal(karst_blocks_find(karst_grid_blocks(grid), "\u77F3\U0001F9F1"), 1);
        assert_int_equal(get(grid, 1, 2, 3), 1);
        karst_grid_destroy(grid);
        assert_bytes_refused(text, size - 1, NULL, KARST_ERROR_CORRUPT, "UTF-16 is cut short");
        for (size_t i = 0; i < COUNT_OF(text); i++) text[i] = __builtin_bswap16(text[i]);
    }
    assert_failures_clean(text, size, NULL);
    assert_damage_survived(text, size, 200);
}

TEST(guesses_are_noted) {
    static const char *const CASES[][2] = {
        {"A castle\nleft,up,near,paint\n" ROWS, "in that order, below line 2"},
        {"x,y,z,paint\n" ROWS, "no colour are grey, the first on line 2"},
        {"1 2 3\n", "no colour are grey"},
        {"x,y,z,block\n1,2,3,stone\n", "no colour are grey"},
        {HEADER "1,-2,3,#ffffff\n" ROWS, "rows replaced: 1"},
        {"1,2,3,#000000,a\n2,2,3,#000001,a\n", "line 2 is the first to give one another"},
        {"1,2,3,#000000,caf\xE9\n", "line 1 is not UTF-8"},
        {"1 2 3 1.0 0.0 0.0\n", "from 0 to 255"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        karst_grid_destroy(load_text(CASES[i][0]));
        if (!strstr(latest_notes(), CASES[i][1])) fail_msg("%s gets the notes: %s", CASES[i][0], latest_notes());
    }
    assert_is_the_pair(load_text("1,-2,3,#ffffff\n" ROWS), "a repeated position");
}

TEST(errors_name_the_line_and_the_column) {
    static const char *const CASES[][2] = {
        {HEADER ROWS "1,2.5,3,#000000\n", "line 4, column 2: \"2.5\" is no coordinate"},
        {"x,y,z,color\r\n\r\n1,2,,#000000\r\n", "line 3, column 3: an empty cell is no coordinate"},
        {"1,two,3,#000000\n" ROWS, "line 1, column 2: \"two\""},
        {"1,2,3,#00000g\n" ROWS, "line 1, column 4: \"#00000g\" is no colour"},
        {HEADER "1,2,3,1122\n", "keeps a spreadsheet from making a number"},
        {HEADER "1,2,3,1.20E+46\n", "keeps a spreadsheet from making a number"},
        {HEADER ROWS "1,2,3,#ff0", "line 4, column 4"},
        {HEADER ROWS "1,2,3", "line 4, column 4: an empty cell is no colour"},
        {HEADER "#DIV/0!,2,3,#000000\n", "line 2, column 1: \"#DIV/0!\""},
        {"#N/A 2 3 000000\n1 2 3 000000\n", "line 1, column 1: \"#N/A\""},
        {"color,x,y,z\n#00112,1,2,3\n", "line 2, column 1: \"#00112\""},
        {HEADER ROWS "Total,,,2\n", "line 4, column 1: \"Total\""},
        {"x;y;z;color\n1.000;2;3;#000000\n", "line 2, column 1: \"1.000\" could have decimals or"},
        {"x,y,z,r,g,b\n1,2,3,0,256,0\n", "line 2, column 5: \"256\""},
        {"x,y,z,r,g,b\n1,2,3,0,0,0.5\n", "line 2, column 6: \"0.5\""},
        {"x,y,z,r,g\n", "line 1, column 5: a colour needs all"},
        {"x,y,z,color,X\n", "line 1, column 5: an earlier column"},
        {"x,y,z,block\n1,2,3,\"a\nb\"\n1,2,4,a[b,c]\n", "line 4, column 5: \"c]\" lies past the last column"},
        {"x,y,z,block\n1,2,3,\"a\n1,2,4,b\n", "line 2, column 4: the quote"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_bytes_refused(CASES[i][0], strlen(CASES[i][0]), NULL, KARST_ERROR_CORRUPT, CASES[i][1]);
}

TEST(limits_are_named) {
    static const char *const FAR[] = {"1073741825 0 0", "-1e400 0 0", "99999999999999999999999 0 0",
                                      "1e99999999999999999999 0 0"};
    for (size_t i = 0; i < COUNT_OF(FAR); i++)
        assert_bytes_refused(FAR[i], strlen(FAR[i]), NULL, KARST_ERROR_LIMIT, "from the origin");
    char text[1100] = "x,y,z,block\n1,2,3,";
    const size_t start = strlen(text);
    memset(text + start, 'a', sizeof text - start);
    karst_grid_destroy(load_bytes(text, start + KARST_NAME_MAX, NULL));
    assert_bytes_refused(text, start + KARST_NAME_MAX + 1, NULL, KARST_ERROR_LIMIT, "1023 bytes");
    memset(text + start, ',', 300);
    assert_bytes_refused(text, sizeof text, NULL, KARST_ERROR_LIMIT, "line 2 passes the limit of 256 columns");
}

TEST(other_text_is_refused_by_name) {
    static const char *const OTHERS[] = {
        "Dear Ann,\nthe x y z axes are fine, and 1 2 3 is a point.\n",
        "# Notes\n\nWe need\nx, y, z\nand more.\n",
        "name,age,height\nAnn,31,170\nBob,45,182\n",
        "1,31,170,65\n2,45,182,80\n",
        "P3\n2 1\n255\n255 0 0 0 255 0\n",
        "OFF\n3 1 0\n0 0 0\n",
        "# only a comment\n",
    };
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        assert_bytes_refused(OTHERS[i], strlen(OTHERS[i]), NULL, KARST_ERROR_UNSUPPORTED, "it is text");
    static const char PLY[] =
        "ply\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\nend_header\n1 2 3 9 9 9\n";
    assert_bytes_refused(PLY, strlen(PLY), NULL, KARST_ERROR_UNSUPPORTED, "it is a PLY mesh");
}

static const char *name_at(const karst_grid *grid, karst_ivec3 cell) {
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(karst_grid_blocks(grid), karst_grid_get(grid, cell), &block));
    return block.name;
}

TEST(any_name_reads_back_with_its_colour) {
    static const char *const PIECES[] = {"a", "x",   " ", "\t", ",", ";",        "\"",   "'",    "\n",  "\r",
                                         "#", " # ", "=", "-",  "1", "\xC2\xA0", "\xE9", "\x1A", "true"};
    karst_grid *grid, *back;
    assert_ok(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    rng random = {2};
    enum { NAMES = 2000 };
    for (int i = 0; i < NAMES; i++) {
        char name[32] = "";
        for (int pieces = rng_between(&random, 1, 4); pieces > 0; pieces--)
            (void)snprintf(name + strlen(name), 8, "%s", PIECES[rng_below(&random, COUNT_OF(PIECES))]);
        karst_voxel id = karst_blocks_find(blocks, name);
        if (!id)
            assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = name, .look = NAVY + (uint32_t)i), &id));
        assert_ok(karst_grid_set(grid, (karst_ivec3){i, 0, 0}, id, NULL));
    }
    assert_ok(karst_grid_save(grid, "a.csv", NULL));
    assert_ok(karst_grid_load("a.csv", NULL, &back));
    assert_int_equal(karst_grid_count(back), NAMES);
    for (int i = 0; i < NAMES; i++) {
        assert_string_equal(name_at(back, (karst_ivec3){i, 0, 0}), name_at(grid, (karst_ivec3){i, 0, 0}));
        assert_int_equal(karst_blocks_look(karst_grid_blocks(back), get(back, i, 0, 0)),
                         karst_blocks_look(blocks, get(grid, i, 0, 0)));
    }
    karst_grid_destroy(back);
    karst_grid_destroy(grid);
}

TEST(any_colours_read_back_from_anywhere) {
    karst_grid *grid, *back;
    assert_ok(karst_grid_create(NULL, &grid));
    rng random = {3};
    for (int round = 0; round < 3; round++) { // It starts empty.
        assert_ok(karst_grid_save(grid, "a.csv", NULL));
        assert_ok(karst_grid_load("a.csv", NULL, &back));
        assert_same_voxels(back, grid);
        karst_grid_destroy(back);
        const int32_t reach = round ? KARST_COORD_MAX - 1 : 12;
        for (int i = 0; i < (round ? 200 : 5000); i++) {
            const karst_ivec3 cell = {rng_between(&random, -reach, reach), rng_between(&random, -reach, reach),
                                      rng_between(&random, -reach, reach)};
            assert_ok(karst_grid_set(grid, cell, KARST_RGB(0, 0, 0) | (karst_voxel)rng_next(&random), NULL));
        }
        assert_ok(karst_grid_set(grid, (karst_ivec3){KARST_COORD_MAX, -KARST_COORD_MAX, 0}, NAVY, NULL));
    }
    karst_grid_destroy(grid);
}

TEST(damage_and_failures_are_survived) {
    static const char TEXT[] =
        "sep=,\nA title\n# note\nx,y,z,color,block\r\n1,-2,3.0,#001122,\"a,\"\"b\"\"\"\n4e1,0,-600,\"1 2 3\",\n";
    assert_damage_survived(TEXT, strlen(TEXT), 1500);
    assert_damage_survived(ROWS, strlen(ROWS), 500);
    assert_failures_clean(TEXT, strlen(TEXT), NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(ordinary_variants_give_the_same_voxels),
        scratch_test(utf16_reads_in_either_order),
        scratch_test(guesses_are_noted),
        scratch_test(errors_name_the_line_and_the_column),
        scratch_test(limits_are_named),
        scratch_test(other_text_is_refused_by_name),
        scratch_test(any_name_reads_back_with_its_colour),
        scratch_test(any_colours_read_back_from_anywhere),
        scratch_test(damage_and_failures_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
