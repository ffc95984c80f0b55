// Saving files: each format, and what a save does to whatever was there.
#include "codec/vox_writer.h"
#include "picture.h"
#include "support/random.h"

#include <karst/karst.h>

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <zstd.h>

#define HEADER "x,y,z,color,block\n"
#define DOT_CSV HEADER "1,-2,3,#0000ff,\n"

static const char *const NAMES[] = {"old.karst", "old.karst.zst", "old.csv"};
enum { NAME_COUNT = sizeof NAMES / sizeof *NAMES };

static karst_grid *make_dot(void) {
    karst_grid *grid = NULL;
    assert_ok(karst_grid_create(NULL, &grid));
    assert_ok(karst_grid_set(grid, (karst_ivec3){1, -2, 3}, BLUE, NULL));
    return grid;
}

/// Too varied to compress, so that every format fills several buffers.
static karst_grid *make_noise(void) {
    static karst_voxel values[48 * 48 * 48];
    rng random = {5};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) values[i] = (karst_voxel)rng_next(&random) | 0xFF000000;
    karst_grid *grid = NULL;
    assert_ok(karst_grid_create(NULL, &grid));
    assert_ok(karst_grid_write(grid, (karst_box){{-7, -7, -7}, {40, 40, 40}}, values, 48 * 48 * 48, NULL));
    return grid;
}

static void karst_files_load_again_and_the_packed_one_is_plain_zstd(void **state) {
    (void)state;
    karst_grid *grid = make_noise();
    static const char *const PATHS[] = {"a.KARST", "a.Karst.ZST"};
    char *bytes[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        karst_grid *loaded = NULL;
        assert_ok(karst_grid_save(grid, PATHS[i], NULL));
        assert_ok(karst_grid_load(PATHS[i], NULL, &loaded));
        assert_same_voxels(loaded, grid);
        karst_grid_destroy(loaded);
        bytes[i] = read_file(PATHS[i], &sizes[i]);
    }
    assert_int_equal(ZSTD_getFrameContentSize(bytes[1], sizes[1]), sizes[0]);
    char *unpacked = malloc(sizes[0] + 1);
    assert_int_equal(ZSTD_decompress(unpacked, sizes[0], bytes[1], sizes[1]), sizes[0]);
    assert_memory_equal(unpacked, bytes[0], sizes[0]);
    assert_int_equal(count_files(), 2);
    free(unpacked);
    free(bytes[0]);
    free(bytes[1]);
    karst_grid_destroy(grid);
}

static void csv_has_one_row_for_each_voxel(void **state) {
    (void)state;
    karst_grid *grid = make_noise();
    assert_ok(
        karst_grid_fill_box(grid, (karst_ivec3){96, 0, -16}, (karst_ivec3){111, 15, -1}, KARST_RGB(0, 0, 0), NULL));
    assert_ok(karst_grid_set(grid, (karst_ivec3){-KARST_COORD_MAX, KARST_COORD_MAX, 1000000000}, RED, NULL));
    assert_ok(karst_grid_save(grid, "a.csv", NULL));
    char *text = read_file("a.csv", NULL);
    assert_memory_equal(text, HEADER, strlen(HEADER));

    karst_grid *rebuilt = NULL;
    assert_ok(karst_grid_create(NULL, &rebuilt));
    uint64_t rows = 0;
    for (char *at = text + strlen(HEADER); *at; at += 2, rows++) {
        karst_ivec3 cell;
        cell.x = (int32_t)strtol(at, &at, 10);
        cell.y = (int32_t)strtol(at + 1, &at, 10);
        cell.z = (int32_t)strtol(at + 1, &at, 10);
        assert_int_equal(at[1], '#');
        const char *color = at + 2;
        assert_ok(karst_grid_set(rebuilt, cell, 0xFF000000 | (karst_voxel)strtoul(color, &at, 16), NULL));
        assert_true(at == color + 6 && at[0] == ',' && at[1] == '\n');
    }
    assert_int_equal(rows, karst_grid_count(grid));
    assert_same_voxels(rebuilt, grid);
    free(text);
    karst_grid_destroy(rebuilt);
    karst_grid_destroy(grid);
}

static void csv_keeps_block_names_whole_and_as_text(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"stone", "stone"},
        {"stairs[facing=east,half=top]", "\"stairs[facing=east,half=top]\""},
        {"the \"best\"\nblock", "\"the \"\"best\"\"\nblock\""},
        {"=SUM(1,2)", "\"'=SUM(1,2)\""},
        {"007", "'007"},
        {"TRUE", "'TRUE"},
        {"sept2", "'sept2"},
        {"marble2", "marble2"},
        {"€5", "'€5"},
        {"été", "été"},
    };
    karst_grid *grid = make_dot();
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        karst_voxel id = KARST_AIR;
        const karst_block *block = KARST_DESC(karst_block, .look = KARST_RGB(1, 0xAB, 3), .name = CASES[i][0]);
        assert_ok(karst_blocks_add(karst_grid_blocks(grid), block, &id));
        assert_ok(karst_grid_set(grid, (karst_ivec3){1, -2, 3}, id, NULL));
        assert_ok(karst_grid_save(grid, "a.csv", NULL));
        char expected[128];
        (void)snprintf(expected, sizeof expected, HEADER "1,-2,3,#01ab03,%s\n", CASES[i][1]);
        assert_file_holds("a.csv", expected);
    }
    assert_ok(karst_grid_clear(grid, NULL));
    assert_ok(karst_grid_save(grid, "a.csv", NULL));
    assert_file_holds("a.csv", HEADER);
    karst_grid_destroy(grid);
}

static void csv_refuses_a_vast_box(void **state) {
    (void)state;
    karst_grid *grid = make_dot();
    assert_ok(karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){99999, 99999, 99999}, RED, NULL));
    assert_status(karst_grid_save(grid, "a.csv", NULL), KARST_ERROR_LIMIT);
    assert_error_mentions("a.csv: 1000000000000001 voxels");
    assert_int_equal(count_files(), 0);
    karst_grid_destroy(grid);
}

static void png_keeps_every_byte(void **state) {
    (void)state;
    enum { WIDTH = 301, HEIGHT = 257 };
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    rng random = {9};
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)rng_next(&random);
    assert_ok(karst_png_save("a.png", pixels, WIDTH, HEIGHT));
    assert_status(karst_png_save("a.png", pixels, 0, HEIGHT), KARST_ERROR_ARGUMENT);
    uint8_t *read = read_png("a.png", WIDTH, HEIGHT);
    assert_memory_equal(read, pixels, sizeof pixels);
    free(read);
    assert_status(karst_png_save("/dev/full", pixels, WIDTH, HEIGHT), KARST_ERROR_IO);
    assert_error_mentions("/dev/full: cannot write: No space left");
}

/// A limit on file size makes a write fail part of the way through, as a full disk does.
static void a_failed_write_leaves_the_old_file_and_no_other(void **state) {
    (void)state;
    karst_grid *grid = make_noise();
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    for (int i = 0; i < NAME_COUNT; i++) {
        write_text(NAMES[i], "precious");
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, usual.rlim_max}), 0);
        const karst_status status = karst_grid_save(grid, NAMES[i], NULL);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_status(status, KARST_ERROR_IO);
        assert_error_mentions(NAMES[i]);
        assert_error_mentions("cannot write: File too large");
        assert_file_holds(NAMES[i], "precious");
        assert_int_equal(count_files(), i + 1);
    }
    karst_grid_destroy(grid);
}

static bool go_on_below(void *user, double fraction) { return fraction < *(const double *)user; }

static void a_cancelled_save_leaves_the_old_file_and_no_other(void **state) {
    (void)state;
    karst_grid *grid = make_noise();
    for (int i = 0; i < 2 * NAME_COUNT; i++) {
        double stop = i % 2;
        write_text(NAMES[i / 2], "precious");
        assert_status(
            karst_grid_save(grid, NAMES[i / 2], KARST_DESC(karst_save_desc, .progress = go_on_below, .user = &stop)),
            KARST_ERROR_CANCELLED);
        assert_file_holds(NAMES[i / 2], "precious");
        assert_int_equal(count_files(), i / 2 + 1);
    }
    karst_grid_destroy(grid);
}

static unsigned mode_of(const char *path) {
    struct stat file;
    assert_int_equal(lstat(path, &file), 0);
    return file.st_mode;
}

static void permissions_follow_the_old_file_or_the_umask(void **state) {
    (void)state;
    karst_grid *grid = make_dot();
    const mode_t usual = umask(027);
    assert_ok(karst_grid_save(grid, "a.csv", NULL));
    assert_int_equal(mode_of("a.csv") & 0777, 0640);
    assert_int_equal(chmod("a.csv", 0606), 0);
    assert_ok(karst_grid_save(grid, "a.csv", NULL));
    assert_int_equal(mode_of("a.csv") & 0777, 0606);
    umask(usual);
    karst_grid_destroy(grid);
}

static void links_are_followed_and_kept(void **state) {
    (void)state;
    karst_grid *grid = make_dot();
    assert_int_equal(symlink("second", "first.csv"), 0);
    assert_int_equal(symlink("./real", "second"), 0);
    for (int round = 0; round < 2; round++) { // The first time, the links lead nowhere.
        assert_ok(karst_grid_save(grid, "first.csv", NULL));
        assert_file_holds("real", DOT_CSV);
        assert_true(S_ISLNK(mode_of("first.csv")) && S_ISLNK(mode_of("second")));
        write_text("real", "stale");
    }
    assert_int_equal(symlink("loop.csv", "loop.csv"), 0);
    assert_status(karst_grid_save(grid, "loop.csv", NULL), KARST_ERROR_IO);
    karst_grid_destroy(grid);
}

static void a_pipe_is_written_and_not_replaced(void **state) {
    (void)state;
    karst_grid *grid = make_dot();
    assert_int_equal(mkfifo("pipe.csv", 0600), 0);
    const int reader = open("pipe.csv", O_RDONLY | O_NONBLOCK);
    assert_ok(karst_grid_save(grid, "pipe.csv", NULL));
    char text[64] = "";
    assert_int_equal(read(reader, text, sizeof text - 1), strlen(DOT_CSV));
    assert_string_equal(text, DOT_CSV);
    assert_true(S_ISFIFO(mode_of("pipe.csv")));
    close(reader);
    karst_grid_destroy(grid);
}

static void impossible_paths_are_named(void **state) {
    (void)state;
    karst_grid *grid = make_dot();
    assert_status(karst_grid_save(grid, "a.zst", NULL), KARST_ERROR_UNSUPPORTED);
    assert_error_mentions("a.zst: the name must end in one of .karst, .karst.zst, .karstworld, ");
    assert_status(karst_grid_save(grid, "absent/a.csv", NULL), KARST_ERROR_IO);
    assert_error_mentions("absent/a.csv: cannot create: No such file");
    assert_int_equal(mkdir("folder.csv", 0700), 0);
    assert_status(karst_grid_save(grid, "folder.csv", NULL), KARST_ERROR_IO);
    assert_error_mentions("Is a directory");
    assert_int_equal(count_files(), 1);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(karst_files_load_again_and_the_packed_one_is_plain_zstd),
        scratch_test(csv_has_one_row_for_each_voxel),
        scratch_test(csv_keeps_block_names_whole_and_as_text),
        scratch_test(csv_refuses_a_vast_box),
        scratch_test(png_keeps_every_byte),
        scratch_test(a_failed_write_leaves_the_old_file_and_no_other),
        scratch_test(a_cancelled_save_leaves_the_old_file_and_no_other),
        scratch_test(permissions_follow_the_old_file_or_the_umask),
        scratch_test(links_are_followed_and_kept),
        scratch_test(a_pipe_is_written_and_not_replaced),
        scratch_test(impossible_paths_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
