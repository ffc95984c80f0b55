// `karst render --shard` and `karst merge`, against a single run.
#include "io/scratch.h"
#include "program.h"

#include <karst/karst.h>

#define RENDER "render scene.karst --backend cpu --size 24x53 "
#define QUICK RENDER "--mode shaded -o a.png "
#define ALL_THREE "a.png.1-of-3.shard a.png.2-of-3.shard a.png.3-of-3.shard"

static void assert_shards_join(const char *options, const char *ending, int count) {
    char paths[512] = "";
    assert_runs_with(RENDER "%s -o whole.%s", options, ending);
    for (int i = count; i >= 1; i--) {
        assert_runs_with(RENDER "%s -o a.%s --shard %d/%d --threads %d", options, ending, i, count, i);
        (void)snprintf(paths + strlen(paths), sizeof paths - strlen(paths), " a.%s.%d-of-%d.shard", ending, i, count);
    }
    assert_runs_with("merge %s -o a.%s", paths, ending);
    char line[64];
    (void)snprintf(line, sizeof line, "cmp a.%s whole.%s; rm *.shard", ending, ending);
    assert_shell_runs(line);
}

TEST(shards_join_into_the_bytes_of_one_run) {
    karst_grid_destroy(make_scene());
    assert_shards_join("--samples 2", "png", 3);
    assert_shards_join("--no-cache --jpeg-quality 70 --fog 90", "jpg", 2);
    assert_shards_join("--mode path --samples 3 --seed 5 --aperture 0.5", "hdr", 3);
    assert_shards_join("--mode depth --ortho", "png", 6); // Two of them get no rows.
}

TEST(gnu_parallel_runs_the_shards_of_a_picture_and_of_a_film) {
    karst_grid_destroy(make_scene());
    assert_shell_runs("export PARALLEL_HOME=$PWD PARALLEL_SHELL=sh\n"
                      "render='" RENDER "--mode path --samples 2'\n"
                      "parallel --plain -j3 -q \"$KARST\" $render -o a.png --shard {}/3 ::: 1 2 3\n"
                      "\"$KARST\" merge a.png.*.shard -o a.png\n"
                      "\"$KARST\" $render -o whole.png\n"
                      "parallel --plain -j2 -q \"$KARST\" $render -o a.jpg --turntable 3 --shard {}/2 ::: 1 2\n"
                      "\"$KARST\" $render -o whole.jpg --turntable 3\n"
                      "rm -rf tmp");
    assert_true(are_same_files("a.png", "whole.png"));
    assert_true(are_same_files("a-0000.jpg", "whole-0000.jpg") && are_same_files("a-0001.jpg", "whole-0001.jpg") &&
                are_same_files("a-0002.jpg", "whole-0002.jpg"));
}

static void render_three(void) {
    karst_grid_destroy(make_scene());
    for (int i = 1; i <= 3; i++) assert_runs_with(QUICK "--shard %d/3", i);
    write_text("a.png", "precious");
}

TEST(merge_names_what_is_missing_repeated_or_foreign) {
    render_three();
    assert_fails("merge a.png.2-of-3.shard -o a.png", 1, "2 of 3 shards are missing: 1, 3");
    assert_fails("merge " ALL_THREE " absent -o a.png", 1, "absent: No such file");
    assert_fails("merge " ALL_THREE " scene.karst -o a.png", 1, "scene.karst: it is not a shard");
    assert_fails("merge " ALL_THREE " -o a.hdr", 1, "a.png.1-of-3.shard: it was rendered for .png or .jpg");
    assert_fails("merge " ALL_THREE, 2, "no output");
    assert_int_equal(link("a.png.2-of-3.shard", "100%s"), 0);
    assert_fails("merge " ALL_THREE " 100%s -o a.png", 1, "a.png.2-of-3.shard and 100%s are both shard 2/3");
    assert_file_holds("a.png", "precious");
}

static void assert_mismatch(const char *options, const char *difference) {
    char text[128];
    (void)snprintf(text, sizeof text, "a.png.1-of-3.shard and a.png.3-of-3.shard differ in their %s", difference);
    assert_runs_with(QUICK "--shard 3/3 %s", options);
    assert_fails("merge " ALL_THREE " -o a.png", 1, text);
}

TEST(merge_refuses_shards_of_another_picture) {
    render_three();
    assert_mismatch("--size 24x54", "size");
    assert_mismatch("--fov 30", "camera");
    assert_mismatch("--antialias 1", "camera, light, settings");
    assert_runs(QUICK "--shard 2/2");
    assert_fails("merge a.png.1-of-3.shard a.png.2-of-2.shard -o a.png", 1, "differ in their number of shards");
    karst_grid *grid = make_scene();
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, KARST_RGB(1, 2, 3), NULL));
    assert_ok(karst_grid_save(grid, "scene.karst", NULL));
    karst_grid_destroy(grid);
    assert_mismatch("", "scene");
    assert_file_holds("a.png", "precious");
}

TEST(a_damaged_shard_is_refused_and_alone_rendered_again) {
    render_three();
    size_t size = 0;
    char *bytes = read_file("a.png.2-of-3.shard", &size);
    const size_t header_size = strcspn(bytes, "\n");
    for (size_t at = 0; at < size; at += at < header_size ? 13 : size / 4) {
        write_file("a.png.2-of-3.shard", bytes, at);
        assert_fails("merge " ALL_THREE " -o a.png", 1, "a.png.2-of-3.shard: ");
        bytes[at] ^= 1;
        write_file("a.png.2-of-3.shard", bytes, size);
        assert_fails("merge " ALL_THREE " -o a.png", 1, "a.png.2-of-3.shard: ");
        bytes[at] ^= 1;
    }
    free(bytes);
    assert_file_mentions(ERR_PATH, "damaged");
    assert_int_equal(wait_for(start_karst(QUICK "--shard 1/3", ERR_PATH)), 0);
    assert_file_holds(ERR_PATH, "karst: a.png.1-of-3.shard was already finished\n");
    assert_runs(QUICK "--shard 2/3");
    assert_runs("merge " ALL_THREE " -o a.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(shards_join_into_the_bytes_of_one_run),
        scratch_test(gnu_parallel_runs_the_shards_of_a_picture_and_of_a_film),
        scratch_test(merge_names_what_is_missing_repeated_or_foreign),
        scratch_test(merge_refuses_shards_of_another_picture),
        scratch_test(a_damaged_shard_is_refused_and_alone_rendered_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
