// The operations on time, bodies, blasts and characters.
#include "playground.h"

#include <karst/history.h>
#include <math.h>

/// A cube of 1,000 kg whose lowest corner is at (0, y, 0).
static void add_crate(karst_toolbox *toolbox, double y) {
    tool(toolbox, "createShape", "{'name': 'crate', 'blockSize': 0.25, 'position': [0, %g, 0], 'physics': 'dynamic'}",
         y);
    tool(toolbox, "fillBox", "{'target': 'crate', 'from': [0, 0, 0], 'to': [3, 3, 3], 'block': '#b08850'}");
}

static uint64_t hash_of(const karst_toolbox *toolbox) {
    uint64_t hash;
    assert_ok(karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &hash));
    return hash;
}

TEST(a_crate_falls_as_the_closed_form_says_and_comes_to_rest) {
    karst_toolbox *toolbox = new_playground();
    add_crate(toolbox, 11);
    assert_int_equal(number_at(tool(toolbox, "step", "{'seconds': 1}"), "steps"), 60);
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'crate'}"), (karst_dvec3){0, 11 - 9.81 / 2, 0}, 0.02);
    const json_t *log = tool(toolbox, "step", "{'seconds': 3}");
    assert_is_entity(toolbox, value_at(log, "contacts.0.first"), "crate");
    assert_is_entity(toolbox, value_at(log, "contacts.0.second"), "world");
    assert_near(number_at(log, "contacts.0.time"), sqrt(2 * 10 / 9.81) - 1, 0.04);
    assert_near(number_at(tool(toolbox, "worldPosition", "{'target': 'crate'}"), "y"), 1, 0.02);
    assert_true(json_is_true(value_at(tool(toolbox, "getPhysics", "{'target': 'crate'}"), "asleep")));
    tool(toolbox, "setPosition", "{'target': 'crate', 'position': [0, 5, 0]}");
    tool(toolbox, "step", "{'seconds': 0.5}");
    assert_near(number_at(tool(toolbox, "worldPosition", "{'target': 'crate'}"), "y"), 5 - 9.81 / 8, 0.02);
    assert_int_equal(number_at(tool(toolbox, "step", "{'seconds': 0}"), "steps"), 0);
    assert_int_equal(number_at(tool(toolbox, "step", "{'seconds': 1e-9}"), "steps"), 1);
    assert_int_equal(number_at(tool(toolbox, "step", "{'seconds': 0.5, 'rate': 100}"), "steps"), 50);
    assert_tool_fails(toolbox, "step", "{'seconds': -1}", "seconds");
    assert_tool_fails(toolbox, "onFrame", "{}", "only for Lua");
    karst_toolbox_destroy(toolbox);
}

TEST(one_long_step_equals_many_short_ones) {
    karst_toolbox *once = new_playground(), *often = new_playground();
    add_crate(once, 3);
    add_crate(often, 3);
    tool(once, "step", "{'seconds': 1}");
    for (int i = 0; i < 10; i++) tool(often, "step", "{'seconds': 0.1}");
    assert_int_equal(hash_of(once), hash_of(often));
    karst_toolbox_destroy(once);
    karst_toolbox_destroy(often);
}

TEST(a_step_that_runs_out_of_time_changes_nothing) {
    karst_toolbox *toolbox;
    assert_ok(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .max_seconds = 0.05), &toolbox));
    karst_entity ball;
    assert_ok(karst_entity_spawn(karst_toolbox_scene(toolbox), KARST_DESC(karst_entity_desc, .name = "ball"), &ball));
    tool(toolbox, "setPhysics", "{'target': 'ball', 'kind': 'dynamic', 'collider': 'ball'}");
    assert_tool_fails(toolbox, "step", "{'seconds': 3600, 'rate': 1000}", "time");
    karst_toolbox_destroy(toolbox);
}

TEST(physics_keeps_what_is_left_out_and_pushes_follow_the_mass) {
    karst_toolbox *toolbox = new_playground();
    add_crate(toolbox, 5);
    tool(toolbox, "setPhysics", "{'target': 'crate', 'friction': 0, 'velocity': [1, 0, 0]}");
    tool(toolbox, "setPhysics", "{'target': 'crate', 'density': 500, 'falls': false}");
    tool(toolbox, "push", "{'target': 'crate', 'impulse': [0, 0, 1000], 'point': [1, 5.5, 0.5]}");
    const json_t *now = tool(toolbox, "getPhysics", "{'target': 'crate'}");
    assert_near(number_at(now, "friction"), 0, 0);
    assert_near(number_at(now, "mass"), 500, 1e-3);
    assert_point_near(value_at(now, "velocity"), (karst_dvec3){1, 0, 2}, 1e-5);
    assert_point_near(value_at(now, "spin"), (karst_dvec3){0, -0.5 * 1000 / (500.0 / 6), 0}, 1e-4);
    tool(toolbox, "setGravity", "{'gravity': [0, 2, 0]}");
    for (int falls = 0; falls < 2; falls++) {
        tool(toolbox, "step", "{'seconds': 0.5}");
        assert_near(number_at(tool(toolbox, "getPhysics", "{'target': 'crate'}"), "velocity.y"), falls, 1e-4);
        tool(toolbox, "setPhysics", "{'target': 'crate', 'falls': true}");
    }
    tool(toolbox, "setPhysics", "{'target': 'crate', 'kind': 'none'}");
    assert_true(json_is_null(tool(toolbox, "getPhysics", "{'target': 'crate'}")));
    assert_tool_fails(toolbox, "setPhysics", "{'target': 'crate', 'friction': 1}", "needs a kind");
    assert_tool_fails(toolbox, "setPhysics", "{'target': 'crate', 'kind': 'dynamic', 'velocity': [1e9, 0, 0]}",
                      "velocity");
    assert_tool_fails(toolbox, "setPhysics", "{'target': 'world', 'spin': [1, 0, 0]}", "static");
    assert_tool_fails(toolbox, "push", "{'target': 'world', 'impulse': [1, 0, 0]}", "dynamic");
    tool(toolbox, "spawn", "{'name': 'marker'}");
    assert_tool_fails(toolbox, "setPhysics", "{'target': 'marker', 'kind': 'static'}", "no voxels");
    karst_toolbox_destroy(toolbox);
}

TEST(a_blast_gives_pieces_that_fall_and_debris) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "fillBox", "{'target': 'world', 'from': [0, 1, 0], 'to': [0, 14, 0], 'block': 'rock'}");
    tool(toolbox, "fillBox", "{'target': 'world', 'from': [1, 4, 0], 'to': [3, 4, 0], 'block': 'rock'}");
    const json_t *wreck = tool(toolbox, "blast", "{'center': [0.5, 4.5, 0.5], 'radius': 1.2}");
    assert_int_equal(number_at(wreck, "removed"), 4);
    assert_int_equal(json_array_size(value_at(wreck, "pieces")), 1);
    assert_int_equal(number_at(wreck, "pieces.0.voxels"), 9);
    assert_int_equal(json_array_size(value_at(wreck, "debris")), 2);
    assert_text_at(wreck, "debris.0.block", "rock");
    assert_near(number_at(wreck, "debris.0.position.x") + number_at(wreck, "debris.1.position.x"), 6, 1e-9);
    tool(toolbox, "setName", "{'target': '%s', 'name': 'top'}", json_string_value(value_at(wreck, "pieces.0.entity")));
    tool(toolbox, "step", "{'seconds': 0.5}");
    assert_near(number_at(tool(toolbox, "getPhysics", "{'target': 'top'}"), "velocity.y"), -9.81 / 2, 1e-3);
    assert_int_equal(number_at(tool(toolbox, "blast", "{'center': [9, 0, 9], 'radius': 3, 'power': 0}"), "removed"), 0);
    assert_tool_fails(toolbox, "blast", "{'center': [9, 0, 9], 'radius': 3, 'power': -1}", "power");
    karst_toolbox_destroy(toolbox);
}

TEST(anchors_choose_the_part_that_a_blast_leaves_standing) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "createShape", "{'name': 'chain', 'position': [0, 9, 0], 'physics': 'static'}");
    tool(toolbox, "fillBox", "{'target': 'chain', 'from': [0, 0, 0], 'to': [0, 29, 0], 'block': 'rock'}");
    tool(toolbox, "setAnchors", "{'target': 'chain', 'boxes': [{'from': [0, 29, 0], 'to': [0, 28, 0]}]}");
    assert_tool_fails(toolbox, "setAnchors", "{'target': 'chain', 'boxes': [{'from': [0, 0, 0]}]}",
                      "item 1 of 1: to: it is missing");
    assert_tool_fails(toolbox, "setAnchors", "{'target': 'chain', 'boxes': [[0, 0, 0]]}", "with from and to");
    assert_int_equal(number_at(tool(toolbox, "getAnchors", "{'target': 'chain'}"), "0.from.y"), 28);
    // The 10 cells below the cut fall. With no anchors, the 19 above it would.
    assert_int_equal(
        number_at(tool(toolbox, "blast", "{'center': [0.5, 19.5, 0.5], 'radius': 0.4}"), "pieces.0.voxels"), 10);
    tool(toolbox, "setAnchors", "{'target': 'chain', 'boxes': []}");
    assert_int_equal(json_array_size(tool(toolbox, "getAnchors", "{'target': 'chain'}")), 0);
    karst_toolbox_destroy(toolbox);
}

TEST(a_body_that_no_step_could_move_is_refused_at_once) {
    karst_toolbox *toolbox = new_playground();
    add_crate(toolbox, 5);
    assert_true(number_at(tool(toolbox, "getPhysics", "{'target': 'crate'}"), "friction") == 0.6);
    assert_tool_fails(toolbox, "setCharacter", "{'target': 'crate'}", "cannot be \"dynamic\"");
    tool(toolbox, "setPhysics", "{'target': 'crate', 'kind': 'none'}");
    tool(toolbox, "setCharacter", "{'target': 'crate'}");
    assert_tool_fails(toolbox, "setPhysics", "{'target': 'crate', 'kind': 'kinematic'}", "cannot be \"kinematic\"");
    tool(toolbox, "step", "{'seconds': 0.1}");
    tool(toolbox, "destroy", "{'target': 'world'}");
    tool(toolbox, "createWorld", "{'generator': 'layered'}");
    assert_tool_fails(toolbox, "setPhysics", "{'target': 'world', 'kind': 'dynamic'}", "endless");
    karst_toolbox_destroy(toolbox);
}

TEST(a_character_walks_jumps_and_teleports) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "spawn", "{'name': 'ada', 'position': [0, 1, 0]}");
    assert_true(json_is_null(tool(toolbox, "getCharacter", "{'target': 'ada'}")));
    assert_tool_fails(toolbox, "steer", "{'target': 'ada', 'direction': [1, 0, 0]}", "character");
    tool(toolbox, "setCharacter", "{'target': 'ada', 'walkSpeed': 2}");
    tool(toolbox, "setCharacter", "{'target': 'ada', 'height': 1.5}");
    assert_tool_fails(toolbox, "setCharacter", "{'target': 'ada', 'radius': -1}", "radius");
    tool(toolbox, "steer", "{'target': 'ada', 'direction': [5, 0, 0]}");
    tool(toolbox, "step", "{'seconds': 1}");
    const json_t *now = tool(toolbox, "getCharacter", "{'target': 'ada'}");
    assert_point_near(value_at(now, "velocity"), (karst_dvec3){2, 0, 0}, 1e-6);
    assert_point_near(value_at(now, "eye"), (karst_dvec3){1.95, 1 + 1.5 * 0.9, 0}, 0.05);
    assert_true(json_is_true(value_at(now, "onGround")));
    assert_is_entity(toolbox, value_at(now, "ride"), "world");
    tool(toolbox, "steer", "{'target': 'ada', 'direction': [0, 0, 0], 'jump': true}");
    tool(toolbox, "step", "{'seconds': 0.375}");
    assert_near(number_at(tool(toolbox, "worldPosition", "{'target': 'ada'}"), "y"), 1 + 9.0 * 9 / (2 * 24), 0.1);
    tool(toolbox, "teleport", "{'target': 'ada', 'position': [5, 9, 5]}");
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'ada'}"), (karst_dvec3){5, 9, 5}, 0);
    tool(toolbox, "setPosition", "{'target': 'ada', 'position': [7, 9, 7]}");
    tool(toolbox, "setCharacter", "{'target': 'ada', 'mode': 'fly'}");
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'ada'}"), (karst_dvec3){7, 9, 7}, 0);
    tool(toolbox, "setCharacter", "{'target': 'ada', 'mode': 'none'}");
    assert_true(json_is_null(tool(toolbox, "getCharacter", "{'target': 'ada'}")));
    karst_toolbox_destroy(toolbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_falls_as_the_closed_form_says_and_comes_to_rest),
        cmocka_unit_test(one_long_step_equals_many_short_ones),
        cmocka_unit_test(a_step_that_runs_out_of_time_changes_nothing),
        cmocka_unit_test(physics_keeps_what_is_left_out_and_pushes_follow_the_mass),
        cmocka_unit_test(a_blast_gives_pieces_that_fall_and_debris),
        cmocka_unit_test(anchors_choose_the_part_that_a_blast_leaves_standing),
        cmocka_unit_test(a_body_that_no_step_could_move_is_refused_at_once),
        cmocka_unit_test(a_character_walks_jumps_and_teleports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
