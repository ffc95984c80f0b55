// The program with block sets, and its export of meshes.
#include "io/scratch.h"
#include "program.h"

#include <karst/component.h>
#include <karst/io.h>

#define DRAW "render builtin:blocks --backend cpu --mode flat --size 96x64 "

TEST(time_moves_animated_textures_in_a_loop) {
    assert_runs(DRAW "-o start.png");
    assert_runs(DRAW "-o later.png --time 0.5");
    assert_runs(DRAW "-o again.png --time 28.17"); // Water and lava have both come round.
    assert_false(are_same_files("start.png", "later.png"));
    assert_true(are_same_files("start.png", "again.png"));
}

TEST(a_block_file_recolours_the_scene) {
    write_text("black.json",
               "{\"base\": \"builtin:blocks\", \"blocks\": [{\"name\": \"grass\", \"color\": \"#000000\"}]}");
    assert_notes("convert builtin:blocks black.csv --blocks black.json", "black.csv: materials were left out");
    assert_file_mentions("black.csv", ",#000000,grass\n");
    assert_runs("convert builtin:blocks black.karst --blocks black.json");
    assert_runs(DRAW "-o plain.png");
    assert_runs("render black.karst --backend cpu --mode flat --size 96x64 -o restored.png --blocks builtin:blocks");
    assert_true(are_same_files("plain.png", "restored.png"));
}

TEST(a_file_of_the_wrong_kind_is_named) {
    write_text("set.json", "{\"blocks\": [{\"name\": \"stone\"}]}");
    assert_fails("info set.json", 1, "set.json: it is a block set, not a scene");
    assert_fails("info builtin:blocks --blocks set.json", 1, "set.json: ");
    assert_fails("info builtin:blocks --blocks builtin:demo", 1, "the only built-in block set is builtin:blocks");
    assert_fails("info builtin:blocks --resolution 64", 2, "builtin:blocks has no use for --resolution");
}

TEST(a_saved_mesher_holds_unless_one_is_named) {
    karst_scene *scene;
    karst_grid_destroy(make_scene());
    assert_ok(karst_scene_load("scene.karst", NULL, &scene));
    assert_ok(karst_entity_set_mesher(scene, karst_scene_next(scene, (karst_entity){0}), KARST_MESHER_SMOOTH));
    assert_ok(karst_scene_save(scene, "smooth.karst", NULL));
    karst_scene_destroy(scene);
    assert_runs("convert smooth.karst a.glb");
    assert_runs("convert scene.karst b.glb --mesher smooth");
    assert_true(are_same_files("a.glb", "b.glb"));
    assert_runs("convert smooth.karst a.glb --mesher greedy");
    assert_runs("convert scene.karst b.glb");
    assert_true(are_same_files("a.glb", "b.glb"));
}

TEST(each_option_of_an_export_counts) {
    static const char *const OPTIONS[] = {"--mesher simple", "--mesher smooth", "--mesher hybrid", "--watertight",
                                          "--center"};
    karst_grid_destroy(make_scene());
    assert_runs("convert scene.karst plain.GLB");
    assert_runs("convert scene.karst greedy.glb --mesher greedy");
    assert_true(are_same_files("plain.GLB", "greedy.glb"));
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        char line[80];
        (void)snprintf(line, sizeof line, "convert scene.karst other.glb %s", OPTIONS[i]);
        assert_runs(line);
        assert_false(are_same_files("plain.GLB", "other.glb"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(time_moves_animated_textures_in_a_loop), scratch_test(a_block_file_recolours_the_scene),
        scratch_test(a_file_of_the_wrong_kind_is_named),      scratch_test(a_saved_mesher_holds_unless_one_is_named),
        scratch_test(each_option_of_an_export_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
