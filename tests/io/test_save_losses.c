// What each format is said to lose when it is saved, and what is too much for .vox.
#include "codec/losses.h"
#include "scratch.h"

#include <karst/karst.h>

TEST(what_a_format_cannot_hold_is_noted) {
    rng random = {3};
    karst_scene *scene = tree_of_props(&random, 2);
    karst_grid *grid = karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0}));
    karst_environment light = {.struct_size = sizeof light};
    karst_component cargo;
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(grid)));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 9, 0}, karst_blocks_find(karst_grid_blocks(grid), "water"), NULL));
    assert_ok(karst_grid_set(grid, (karst_ivec3){1, 9, 0}, karst_blocks_find(karst_grid_blocks(grid), "stone"), NULL));
    assert_ok(karst_environment_init(&light));
    assert_ok(karst_scene_set_environment(scene, &light));
    assert_ok(karst_component_register(scene, KARST_DESC(karst_component_desc, .name = "cargo"), &cargo));
    assert_ok(karst_component_set(scene, karst_scene_next(scene, (karst_entity){0}), cargo, NULL));
    static const char *const losses[] = {
        "environment",     "left out: cargo",    "disabled entities", "10 entities were flattened",
        "voxel size of 2", "materials were",     "scatter light",     "blocks became cubes",
        "names of blocks", "strength and weight"};
    static const char *const formats[][2] = {{"a.karst", "----------"},
                                             {"a.vox", "++--+--+-+"},
                                             {"a.csv", "++++++----"},
                                             {"a.glb", "+++---+-++"},
                                             {"a.schem", "+++++-----"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char found[COUNT_OF(losses) + 1] = "";
        assert_ok(karst_scene_save(scene, formats[i][0], KARST_DESC(karst_save_desc, .note = fresh_notes())));
        for (size_t loss = 0; loss < COUNT_OF(losses); loss++) found[loss] = strstr(notes, losses[loss]) ? '+' : '-';
        assert_string_equal(found, formats[i][1]);
    }
    karst_scene_destroy(scene);
}

TEST(what_no_voxel_uses_is_no_loss) {
    karst_grid *grid = empty_grid();
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(grid)));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, KARST_RGB(1, 2, 3), NULL));
    static const char *const paths[] = {"a.csv", "a.glb", "a.vox"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_ok(karst_grid_save(grid, paths[i], KARST_DESC(karst_save_desc, .note = fresh_notes())));
        assert_string_equal(notes, "");
    }
    karst_grid_destroy(grid);
}

TEST(too_much_is_refused_at_once_and_the_old_file_stays) {
    karst_grid *grid = empty_grid(), *land;
    write_text("a.vox", "old");
    assert_ok(
        karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){99999, 999, 99999}, KARST_RGB(1, 2, 3), NULL));
    assert_status(karst_grid_save(grid, "a.vox", NULL), KARST_ERROR_LIMIT);
    assert_error_mentions("400000000");
    karst_value_count counted;
    size_t count;
    assert_ok(karst_grid_count_values(grid, &counted, 1, &count));
    assert_true(count == 1 && counted.value == KARST_RGB(1, 2, 3) && counted.count == 10000000000000U);
    assert_ok(karst_grid_create_endless(NULL, &land));
    assert_status(karst_grid_save(land, "a.vox", NULL), KARST_ERROR_UNSUPPORTED);
    assert_file_holds("a.vox", "old");
    karst_grid_destroy(land);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(what_a_format_cannot_hold_is_noted),
        scratch_test(what_no_voxel_uses_is_no_loss),
        scratch_test(too_much_is_refused_at_once_and_the_old_file_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
