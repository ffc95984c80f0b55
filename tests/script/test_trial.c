// What a host shares with a toolbox: its physics, and trials that leave no trace.
#include "playground.h"

static uint64_t scene_hash(const karst_toolbox *toolbox) {
    uint64_t hash = 0;
    assert_ok(karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &hash));
    return hash;
}

static karst_history_stats history_of(karst_toolbox *toolbox) {
    karst_history *history = NULL;
    karst_history_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_toolbox_history(toolbox, &history));
    assert_ok(karst_history_measure(history, &stats));
    return stats;
}

static void put_rock(karst_toolbox *toolbox, int y) {
    tool(toolbox, "setBlock", "{'target': 'world', 'cell': [0, %d, 0], 'block': 'rock'}", y);
}

TEST(the_host_s_physics_is_the_one_that_operations_step) {
    karst_toolbox *toolbox = new_playground();
    karst_physics *physics = NULL;
    karst_physics_stats stats = {.struct_size = sizeof stats};
    assert_status(karst_toolbox_physics(NULL, &physics), KARST_ERROR_ARGUMENT);
    assert_status(karst_toolbox_physics(toolbox, NULL), KARST_ERROR_ARGUMENT);
    assert_ok(karst_toolbox_physics(toolbox, &physics));
    tool(toolbox, "spawn", "{'name': 'ball', 'position': [0, 9, 0]}");
    tool(toolbox, "setPhysics", "{'target': 'ball', 'kind': 'dynamic', 'collider': 'ball'}");
    assert_ok(karst_physics_measure(physics, &stats));
    assert_int_equal(stats.awake, 0);
    tool(toolbox, "step", "{'seconds': 0.1}");
    assert_ok(karst_physics_measure(physics, &stats));
    assert_int_equal(stats.awake, 1);
    karst_toolbox_destroy(toolbox);
}

TEST(a_trial_leaves_the_scene_and_its_history_as_they_were) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "checkpoint", "{}");
    put_rock(toolbox, 1);
    tool(toolbox, "checkpoint", "{}");
    put_rock(toolbox, 2);
    const uint64_t undone = scene_hash(toolbox);
    tool(toolbox, "undo", "{}");
    const uint64_t edited = scene_hash(toolbox);
    const karst_history_stats before = history_of(toolbox);

    assert_ok(karst_toolbox_begin_trial(toolbox));
    assert_tool_fails(toolbox, "undo", "{}", "no checkpoint");
    for (int y = 3; y < 6; y++) {
        put_rock(toolbox, y);
        tool(toolbox, "checkpoint", "{}");
    }
    assert_int_equal(number_at(tool(toolbox, "undo", "{}"), "undoSteps"), 1);
    tool(toolbox, "blast", "{'center': [0, 0, 0], 'radius': 3}");
    assert_int_not_equal(scene_hash(toolbox), edited);
    assert_ok(karst_toolbox_end_trial(toolbox));

    const karst_history_stats after = history_of(toolbox);
    assert_int_equal(scene_hash(toolbox), edited);
    assert_true(after.state == before.state && !after.is_open && after.undo_steps == 1 && after.redo_steps == 1);
    tool(toolbox, "redo", "{}");
    assert_int_equal(scene_hash(toolbox), undone);
    karst_toolbox_destroy(toolbox);
}

TEST(a_trial_keeps_open_changes_and_goes_with_its_scene) {
    karst_toolbox *toolbox = new_playground();
    karst_scene *next = NULL;
    assert_status(karst_toolbox_end_trial(toolbox), KARST_ERROR_CONFLICT);
    tool(toolbox, "checkpoint", "{}");
    put_rock(toolbox, 1);
    const uint64_t edited = scene_hash(toolbox);
    assert_ok(karst_toolbox_begin_trial(toolbox));
    assert_ok(karst_toolbox_end_trial(toolbox));
    assert_int_equal(scene_hash(toolbox), edited);

    assert_ok(karst_toolbox_begin_trial(toolbox));
    assert_status(karst_toolbox_begin_trial(toolbox), KARST_ERROR_CONFLICT);
    assert_ok(karst_scene_create(NULL, &next));
    assert_ok(karst_toolbox_set_scene(toolbox, next));
    assert_status(karst_toolbox_end_trial(toolbox), KARST_ERROR_CONFLICT);
    karst_toolbox_destroy(toolbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_s_physics_is_the_one_that_operations_step),
        cmocka_unit_test(a_trial_leaves_the_scene_and_its_history_as_they_were),
        cmocka_unit_test(a_trial_keeps_open_changes_and_goes_with_its_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
