// The program's help, its exit statuses and messages, `info` and `convert`.
#define _XOPEN_SOURCE 700 // For pseudo-terminals.

#include "io/scratch.h"
#include "program.h"

#include <karst/karst.h>

#include <signal.h>
#include <time.h>

static void help_and_version_go_to_standard_output(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"--help", "convert"},
        {"-h", "builtin:demo"},
        {"render --help", "--repeat"},
        {"help render", "--antialias"},
        {"convert -h", ".karst.zst"},
        {"info x --help", "--json"},
        {"view --help", "Usage: karst view [IN]"},
        {"devices --help", "Usage: karst devices [OPTIONS]"},
        {"--version", "karst " KARST_VERSION "\n"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_runs(CASES[i][0]);
        assert_file_mentions(OUT_PATH, CASES[i][1]);
    }
}

/// No input exists, so each of these is found before any loading.
static void wrong_usage_exits_with_2(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", "no command"},
        {"paint", "unknown command 'paint'"},
        {"info", "no input"},
        {"info a b", "unexpected argument 'b'"},
        {"info a --jso", "unknown option '--jso'"},
        {"info a --json=1", "--json takes no value"},
        {"info a --frame", "--frame needs"},
        {"info a --frame -1", "not '-1'"},
        {"info a --frame 4294967296", "not '4294967296'"},
        {"info a --two\nlines", "--two?lines"},
        {"info a --voxel-size 0", "--voxel-size needs a finite number above 0"},
        {"convert a b.json --voxel-size inf", "not 'inf'"},
        {"info builtin:cake", "builtin:demo"},
        {"view a b", "unexpected argument 'b'"},
        {"view --size 0x10", "--size needs WxH"},
        {"view --script", "--script needs a file name"},
        {"view -o a.png", "unknown option '-o'"},
        {"convert a", "no output"},
        {"convert a b.fbx", "b.fbx: the name must end in"},
        {"convert a b.glb --mesher round", "simple, greedy, smooth or hybrid"},
        {"convert a b.karst --center", "are for .glb, .gltf and .obj"},
        {"render a -o b.png --time -1", "--time needs a finite number from 0"},
        {"render a", "-o OUT.png"},
        {"render a -o b.gif", "b.gif: the name must end in .png"},
        {"render a -o b.png --size 0x10", "--size"},
        {"render a -o b.png --size 10x32769", "--size"},
        {"render a -o b.png --size 10x10x10", "--size"},
        {"render a -o b.png --eye nan,0,0 --target 0,0,0", "--eye needs three finite numbers"},
        {"render a -o b.png --eye 1,2,3 --target 1,2", "--target"},
        {"render a -o b.png --eye 1,2,3", "go together"},
        {"render a -o b.png --eye 1,2,3 --target 1,2,3", "target"},
        {"render a -o b.png --fov 180", "--fov"},
        {"render a -o b.png --mode pretty", "lit, path, shaded, flat, normal, depth or heat"},
        {"render a -o b.png --kernel mmx", "avx2"},
        {"render a -o b.png --threads 0", "--threads"},
        {"render a -o b.png --antialias 5", "from 1 to 4"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) assert_fails(CASES[i][0], 2, CASES[i][1]);
    assert_int_equal(count_files(), 2);
}

static void a_failure_exits_with_1_and_keeps_the_old_output(void **state) {
    (void)state;
    karst_grid_destroy(make_scene());
    write_text("old.png", "precious");
    write_text("old.csv", "precious");
    write_text("notes.vox", "These are not voxels.");
    assert_fails("info absent.vox", 1, "absent.vox: cannot open: No such file");
    assert_fails("info -- --json", 1, "--json: cannot open");
    assert_fails("render notes.vox -o old.png --backend cpu", 1, "notes.vox: not a supported file: it is text");
    assert_fails("convert absent.vox absent/a.csv", 1, "absent/a.csv: cannot create");
    assert_fails("render scene.karst -o /dev/full --backend cpu --size 8x8 --stats", 1,
                 "/dev/full: cannot write: No space left");
    assert_int_equal(truncate("scene.karst", 100), 0);
    assert_fails("convert scene.karst old.csv", 1, "scene.karst: ");
    assert_file_holds("old.png", "precious");
    assert_file_holds("old.csv", "precious");
}

static void a_full_standard_output_is_a_failure(void **state) {
    (void)state;
    assert_int_equal(symlink("/dev/full", OUT_PATH), 0);
    assert_int_equal(wait_for(start_karst("--version", ERR_PATH)), 1);
    assert_file_mentions(ERR_PATH, "standard output: cannot write: No space left");
}

static void assert_info(const char *arguments, const karst_grid *grid, const char *figures) {
    karst_grid_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_grid_measure(grid, &stats));
    char expected[256];
    (void)snprintf(expected, sizeof expected, "{%s, \"bytes\": %llu, ", figures, (unsigned long long)stats.bytes);
    assert_runs(arguments);
    assert_file_mentions(OUT_PATH, expected);
}

static void info_gives_the_figures_of_a_scene(void **state) {
    (void)state;
    karst_grid *grid = make_scene();
    assert_info("info scene.karst --json", grid,
                "\"voxels\": 987, \"min\": [-10, -2, -10], \"max\": [9, 9, 9], \"colors\": 3");
    assert_runs("info scene.karst");
    assert_file_mentions(OUT_PATH, "voxels  987\nmin     -10,-2,-10\nmax     9,9,9\nsize    20 x 12 x 20\n");

    assert_ok(karst_grid_clear(grid, NULL));
    assert_ok(karst_grid_save(grid, "empty.karst", NULL));
    assert_info("info --json empty.karst", grid, "\"voxels\": 0, \"min\": null, \"max\": null, \"colors\": 0");
    karst_grid_destroy(grid);
}

static void convert_goes_from_a_vox_frame_through_every_format(void **state) {
    (void)state;
    static const char TWO_FRAMES[] = "VOX \x96\0\0\0MAIN\0\0\0\0\x58\0\0\0"
                                     "SIZE\x0C\0\0\0\0\0\0\0\4\0\0\0\4\0\0\0\4\0\0\0"
                                     "XYZI\x08\0\0\0\0\0\0\0\1\0\0\0\0\0\0\1"
                                     "SIZE\x0C\0\0\0\0\0\0\0\4\0\0\0\4\0\0\0\4\0\0\0"
                                     "XYZI\x08\0\0\0\0\0\0\0\1\0\0\0\1\2\3\2";
    write_file("a.vox", TWO_FRAMES, sizeof TWO_FRAMES - 1);
    assert_notes("convert a.vox b.karst --frame=1", "a.vox: of its 2 frames, only frame 1");
    assert_fails("info b.karst --frame 1", 1, "only a .vox has frames");
    assert_notes("info b.karst --box 90,90,90:99,99,99", "b.karst: no voxel lies inside the box");
    assert_runs("convert b.karst c.KARST.zst");
    assert_runs("convert c.KARST.zst d.Csv");
    assert_file_holds("d.Csv", "x,y,z,color,block\n1,3,-3,#ffffcc,\n");
    assert_file_holds(OUT_PATH, "");
}

static void an_interrupted_save_leaves_the_old_file_and_no_other(void **state) {
    (void)state;
    karst_grid *grid = make_scene();
    assert_ok(
        karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){399, 399, 399}, KARST_RGB(1, 2, 3), NULL));
    assert_ok(karst_grid_save(grid, "scene.karst", NULL));
    karst_grid_destroy(grid);
    write_text("old.csv", "precious");
    assert_runs("--version");
    const int files = count_files();

    const pid_t child = start_karst("convert scene.karst old.csv", ERR_PATH);
    for (int waits = 0; count_files() == files && waits < 20000; waits++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    assert_int_equal(count_files(), files + 1);
    assert_int_equal(kill(child, SIGINT), 0);
    assert_int_equal(wait_for(child), 128 + SIGINT);
    assert_int_equal(count_files(), files);
    assert_file_holds("old.csv", "precious");
}

/// Every other test checks that a file gets no bar.
static void a_terminal_gets_a_progress_bar_that_is_erased(void **state) {
    (void)state;
    karst_grid_destroy(make_scene());
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) skip();
    assert_int_equal(setenv("TERM", "xterm", 1), 0);
    assert_int_equal(wait_for(start_karst("render scene.karst -o a.png --backend cpu --size 32x32", ptsname(terminal))),
                     0);

    char shown[4096] = "";
    size_t length = 0;
    for (ssize_t got = 1; got > 0; length += got > 0 ? (size_t)got : 0) {
        got = read(terminal, shown + length, sizeof shown - 1 - length);
    }
    close(terminal);
    assert_non_null(strstr(shown, "\rDrawing   ["));
    assert_string_equal(shown + length - strlen("\r\033[K"), "\r\033[K");
}

/// A build with no studio gives the same advice.
static void view_with_no_display_suggests_render(void **state) {
    (void)state;
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    char folder[1024];
    assert_non_null(getcwd(folder, sizeof folder));
    setenv("XDG_RUNTIME_DIR", folder, 1); // Wayland looks here, and so finds no real desktop.
    setenv("SDL_VIDEODRIVER", "x11,wayland,offscreen", 1);
    assert_fails("view builtin:blocks", 1, "`karst render");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(help_and_version_go_to_standard_output),
        scratch_test(wrong_usage_exits_with_2),
        scratch_test(a_failure_exits_with_1_and_keeps_the_old_output),
        scratch_test(a_full_standard_output_is_a_failure),
        scratch_test(info_gives_the_figures_of_a_scene),
        scratch_test(convert_goes_from_a_vox_frame_through_every_format),
        scratch_test(an_interrupted_save_leaves_the_old_file_and_no_other),
        scratch_test(a_terminal_gets_a_progress_bar_that_is_erased),
        scratch_test(view_with_no_display_suggests_render),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
