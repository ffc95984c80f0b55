// `karst generate`, against the library's own answer.
#include "io/scratch.h"
#include "program.h"

#include <karst/edit.h>
#include <karst/generate.h>
#include <karst/io.h>

TEST(a_box_is_generated_with_its_settings) {
    assert_runs("generate --generator layered --seed -4 --set surface=#ff0000 --set relief=9 --box 9,20,9:-10,-20,-10 "
                "-o land.karst");
    const karst_setting settings[] = {{"seed", "-4"}, {"surface", "#ff0000"}, {"relief", "9"}};
    const karst_box box = {{-10, -20, -10}, {9, 20, 9}};
    static karst_voxel expected[20 * 41 * 20], saved[COUNT_OF(expected)];
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .settings = settings, .setting_count = 3), &generator));
    assert_ok(karst_generator_read(generator, box, 0, expected, COUNT_OF(expected)));
    assert_ok(karst_grid_load("land.karst", NULL, &grid));
    assert_ok(karst_grid_read(grid, box, saved, COUNT_OF(saved)));
    assert_memory_equal(saved, expected, sizeof saved);
    assert_int_equal(saved[0], karst_blocks_find(karst_grid_blocks(grid), "stone"));
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
}

TEST(a_world_file_is_replaced_only_until_it_holds_edits) {
    assert_runs("generate --generator layered -o played.karstworld");
    assert_runs("generate --generator layered --seed 2 -o played.karstworld");
    karst_scene *scene;
    assert_ok(karst_scene_load("played.karstworld", NULL, &scene));
    karst_grid *land = karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0}));
    assert_ok(karst_grid_set(land, (karst_ivec3){0, 500, 0}, KARST_RGB(1, 2, 3), NULL));
    assert_ok(karst_scene_save(scene, "copy.karstworld", NULL));
    karst_scene_destroy(scene);
    assert_fails("generate -o copy.karstworld", 1, "holds edits");
}

TEST(wrong_usage_is_named) {
    assert_fails("generate --box 0,0,0:1,1,1", 2, "-o OUT");
    assert_fails("generate --box 0,0,0:1,1.5,1 -o a.karst", 2, "x,y,z:x,y,z");
    assert_fails("generate --box 0,0,0:1,1,1 -o a.karst --set relief", 2, "KEY=VALUE");
    assert_fails("generate --box 0,0,0:1,1,1 -o a.karst --set relief=9", 2, "from 16 to 2000");
    assert_fails("generate --box 0,0,0:1,1,1 -o a.karst --generator flat", 2, "natural or layered");
    assert_fails("generate --box 0,0,0:1,1,1 -o a.karst --blocks none.json", 1, "none.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_box_is_generated_with_its_settings),
        scratch_test(a_world_file_is_replaced_only_until_it_holds_edits),
        scratch_test(wrong_usage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
