// The operations on rays, surfaces, paths and tilemaps.
#include "playground.h"

#include <math.h>

TEST(rays_and_aims_meet_the_floor) {
    karst_toolbox *toolbox = new_playground();
    const json_t *hit = tool(toolbox, "raycast", "{'origin': [0.5, 5, 0.5], 'direction': [3e300, -4e300, 0]}");
    assert_near(number_at(hit, "distance"), 5, 1e-5);
    assert_text_at(hit, "block", "rock");
    assert_point_near(value_at(hit, "cell"), (karst_dvec3){3, 0, 0}, 0);
    assert_point_near(value_at(hit, "point"), (karst_dvec3){3.5, 1, 0.5}, 1e-5);
    assert_point_near(value_at(hit, "normal"), (karst_dvec3){0, 1, 0}, 0);
    assert_point_near(value_at(tool(toolbox, "aim", "{'origin': [0.5, 5, 0.5], 'direction': [3, -4, 0]}"), "build"),
                      (karst_dvec3){3, 1, 0}, 0);
    assert_true(
        json_is_null(tool(toolbox, "aim", "{'origin': [0, 5, 0], 'direction': [0, -1, 0], 'maxDistance': 3.9}")));
    assert_true(
        json_is_null(tool(toolbox, "raycast", "{'origin': [0, 5, 0], 'direction': [0, -1, 0], 'ignore': 'world'}")));
    assert_tool_fails(toolbox, "raycast", "{'origin': [0, 5, 0], 'direction': [0, 0, 0]}", "direction");
    karst_toolbox_destroy(toolbox);
}

TEST(surfaces_are_nil_where_nothing_stands_and_carry_entities) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "createWorld", "{}");
    tool(toolbox, "setBlock", "{'target': 'world', 'cell': [2, -7, 3], 'block': 'stone'}");
    tool(toolbox, "setBlock", "{'target': 'world', 'cell': [2, -6, 3], 'block': 'water'}");
    const json_t *top = tool(toolbox, "surface", "{'target': 'world', 'x': 2, 'z': 3}");
    assert_point_near(value_at(top, "cell"), (karst_dvec3){2, -7, 3}, 0);
    assert_text_at(top, "liquid", "water");
    assert_true(json_is_null(tool(toolbox, "surface", "{'target': 'world', 'x': 3, 'z': 2}")));
    assert_true(json_is_null(tool(toolbox, "height", "{'target': 'world', 'x': 2, 'z': 3, 'top': -8}")));
    assert_near(number_at(tool(toolbox, "height", "{'target': 'world', 'x': 2, 'z': 3}"), ""), -6, 0);
    tool(toolbox, "spawn", "{'name': 'post', 'position': [2.5, 40, 3.5]}");
    assert_true(json_is_true(tool(toolbox, "standOn", "{'target': 'post', 'ground': 'world', 'lift': 0.5}")));
    tool(toolbox, "spawn", "{'name': 'kite', 'position': [9, 40, 9]}");
    assert_true(json_is_false(tool(toolbox, "standOn", "{'target': 'kite', 'ground': 'world'}")));
    assert_near(number_at(tool(toolbox, "worldPosition", "{'target': 'post'}"), "y"), -5.5, 1e-9);
    for (int y = 3; y <= 4; y++) {
        tool(toolbox, "setBlock", "{'target': 'world', 'cell': [2, %d, 3], 'block': 'stone'}", y);
        tool(toolbox, "step", "{'seconds': 0.01}");
        assert_near(number_at(tool(toolbox, "worldPosition", "{'target': 'post'}"), "y"), 4.5, 1e-9);
        tool(toolbox, "standOn", "{'target': 'post'}");
    }
    karst_toolbox_destroy(toolbox);
}

TEST(a_ray_and_a_survey_agree_on_endless_ground) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "createWorld", "{'generator': 'layered'}");
    const double height = number_at(tool(toolbox, "height", "{'target': 'world', 'x': 5000, 'z': -9}"), "");
    const json_t *hit = tool(toolbox, "aim", "{'origin': [5000.5, 1000, -8.5], 'direction': [0, -1, 0]}");
    assert_near(number_at(hit, "point.y"), height, 1e-3);
    karst_toolbox_destroy(toolbox);
}

TEST(tags_come_from_the_palette) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "setPalette", "{'target': 'world', 'palette': {'ore': {'color': '#ffcc00', 'tags': ['rich']}}}");
    tool(toolbox, "setBlock", "{'target': 'world', 'cell': [0, 0, 0], 'block': 'ore'}");
    assert_true(json_is_true(tool(toolbox, "hasTag", "{'target': 'world', 'cell': [0, 0, 0], 'tag': 'rich'}")));
    assert_true(json_is_false(tool(toolbox, "hasTag", "{'target': 'world', 'cell': [1, 0, 0], 'tag': 'rich'}")));
    assert_text_at(tool(toolbox, "getTags", "{'target': 'world', 'cell': [0, 0, 0]}"), "0", "rich");
    assert_int_equal(json_array_size(tool(toolbox, "getTags", "{'target': 'world', 'cell': [0, 1, 0]}")), 0);
    karst_toolbox_destroy(toolbox);
}

#define ACROSS "{'target': 'world', 'from': [-3, 1, 0], 'to': [3, 1, 0]"

TEST(paths_follow_edits_and_the_kind_of_walker) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "fillBox", "{'target': 'world', 'from': [0, 1, -20], 'to': [0, 1, 4], 'block': 'rock'}");
    assert_near(number_at(tool(toolbox, "findPath", ACROSS "}"), "length"), 6, 0);
    assert_near(number_at(tool(toolbox, "findPath", ACROSS ", 'maxStep': 0}"), "length"), 8 + 4 * sqrt(2), 1e-6);
    assert_int_equal(
        json_array_size(value_at(tool(toolbox, "findPath", ACROSS ", 'maxStep': 0, 'fourWay': true}"), "path")), 17);
    assert_point_near(tool(toolbox, "stepToward", ACROSS "}"), (karst_dvec3){-2, 1, 0}, 0);
    tool(toolbox, "setPosition", "{'target': 'world', 'position': [0, 10, 0]}");
    assert_point_near(tool(toolbox, "stepToward", ACROSS ", 'inWorld': true}"), (karst_dvec3){-1.5, 11, 0.5}, 0);
    assert_true(json_is_true(tool(toolbox, "canReach", ACROSS "}")));
    tool(toolbox, "fillBox", "{'target': 'world', 'from': [0, 1, -20], 'to': [0, 2, 20], 'block': 'rock'}");
    assert_true(json_is_false(tool(toolbox, "canReach", ACROSS "}")));
    assert_true(json_is_null(tool(toolbox, "canReach", ACROSS ", 'budget': 5}")));
    assert_text_at(tool(toolbox, "findPath", ACROSS "}"), "outcome", "noPath");
    assert_true(json_is_null(tool(toolbox, "stepToward", "{'target': 'world', 'from': [99, 1, 0], 'to': [3, 1, 0]}")));
    karst_toolbox_destroy(toolbox);
}

TEST(long_paths_come_whole) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "fillBox", "{'target': 'world', 'from': [0, 0, 0], 'to': [9000, 0, 0], 'block': 'rock'}");
    assert_int_equal(number_at(tool(toolbox, "findPath", "{'target': 'world', 'from': [0, 1, 0], 'to': [9000, 1, 0]}"),
                               "path.9000.x"),
                     9000);
    tool(toolbox, "createTilemap", "{'name': 'map', 'size': [4096, 8]}");
    assert_int_equal(
        number_at(tool(toolbox, "findTilePath", "{'target': 'map', 'from': [0, 0], 'to': [4095, 7], 'fourWay': true}"),
                  "path.4102.y"),
        7);
    karst_toolbox_destroy(toolbox);
}

TEST(walls_and_occupants_shape_paths_on_a_tilemap) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "createTilemap", "{'name': 'map', 'size': [4, 3], 'tileSize': [2, 3], 'position': [10, 0, 0]}");
    tool(toolbox, "spawn", "{'name': 'cart', 'position': [0, 1, 0]}");
    assert_tool_fails(toolbox, "occupy", "{'target': 'cart', 'tilemap': 'map'}", "outside");
    tool(toolbox, "setTilePosition", "{'target': 'cart', 'tilemap': 'map', 'position': [1, 1]}");
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'cart'}"), (karst_dvec3){12, 1, 3}, 1e-9);
    tool(toolbox, "occupy", "{'target': 'cart', 'tilemap': 'map', 'footprint': [[1, 0]]}");
    assert_is_entity(toolbox, tool(toolbox, "getOccupant", "{'target': 'map', 'tile': [2, 1]}"), "cart");
    assert_tool_fails(toolbox, "setWalls", "{'target': 'map', 'walls': [{'tile': [1, 1], 'side': 'east'}]}", "divide");
    assert_tool_fails(toolbox, "setWalls", "{'target': 'map', 'walls': [{'tile': [1, 1], 'side': 'up'}]}", "side");
    tool(toolbox, "setWalls", "{'target': 'map', 'walls': [{'tile': [2, 0], 'side': 'west'}]}");
    assert_text_at(tool(toolbox, "getWalls", "{'target': 'map'}"), "0.side", "east");
    assert_near(
        number_at(tool(toolbox, "findTilePath", "{'target': 'map', 'from': [0, 0], 'to': [3, 0], 'fourWay': true}"),
                  "length"),
        7, 0);
    assert_text_at(tool(toolbox, "findTilePath", "{'target': 'map', 'from': [1, 1], 'to': [3, 2], 'mover': 'cart'}"),
                   "outcome", "badGoal");

    tool(toolbox, "spawn", "{'name': 'pawn', 'position': [10, 0, 0]}");
    tool(toolbox, "occupy", "{'target': 'pawn', 'tilemap': 'map'}");
    assert_tool_fails(toolbox, "setTilePosition", "{'target': 'pawn', 'tilemap': 'map', 'position': [2, 1]}",
                      "occupied");
    tool(toolbox, "setPosition", "{'target': 'cart', 'position': [90, 0, 0]}");
    tool(toolbox, "setTilePosition", "{'target': 'pawn', 'tilemap': 'map', 'position': [2, 1]}");
    assert_near(number_at(tool(toolbox, "getTilePosition", "{'target': 'cart', 'tilemap': 'map'}"), "x"), 40, 1e-9);
    tool(toolbox, "occupy", "{'target': 'cart'}");
    tool(toolbox, "setWalls", "{'target': 'map', 'walls': [{'tile': [1, 0], 'side': 'east'}], 'standing': false}");
    assert_near(number_at(tool(toolbox, "findTilePath", "{'target': 'map', 'from': [0, 0], 'to': [3, 0]}"), "length"),
                3, 0);
    assert_tool_fails(toolbox, "getOccupant", "{'target': 'map', 'tile': [0.5, 0]}", "whole");
    assert_tool_fails(toolbox, "createTilemap", "{'size': [0, 4]}", "size");
    assert_tool_fails(toolbox, "createTilemap", "{'size': [4, 4], 'tileSize': [0, 1]}", "tile");
    karst_toolbox_destroy(toolbox);
}

TEST(a_tilemap_lies_on_the_columns_of_its_ground) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "createShape", "{'name': 'isle', 'blockSize': 0.5, 'position': [7, 0, 0]}");
    tool(toolbox, "fillBox", "{'target': 'isle', 'from': [0, 0, 0], 'to': [4, 0, 0], 'block': 'stone'}");
    tool(toolbox, "createTilemap", "{'name': 'map', 'size': [5, 5], 'ground': 'isle'}");
    tool(toolbox, "spawn", "{'name': 'pawn'}");
    tool(toolbox, "setTilePosition", "{'target': 'pawn', 'tilemap': 'map', 'position': [4, 0]}");
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'pawn'}"), (karst_dvec3){9.25, 0, 0.25}, 1e-9);
    assert_text_at(tool(toolbox, "findTilePath", "{'target': 'map', 'from': [0, 0], 'to': [4, 0]}"), "outcome",
                   "found");
    tool(toolbox, "setBlock", "{'target': 'isle', 'cell': [2, 0, 0], 'block': 'air'}");
    assert_text_at(tool(toolbox, "findTilePath", "{'target': 'map', 'from': [0, 0], 'to': [4, 0]}"), "outcome",
                   "noPath");
    karst_toolbox_destroy(toolbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_and_aims_meet_the_floor),
        cmocka_unit_test(surfaces_are_nil_where_nothing_stands_and_carry_entities),
        cmocka_unit_test(a_ray_and_a_survey_agree_on_endless_ground),
        cmocka_unit_test(tags_come_from_the_palette),
        cmocka_unit_test(paths_follow_edits_and_the_kind_of_walker),
        cmocka_unit_test(long_paths_come_whole),
        cmocka_unit_test(walls_and_occupants_shape_paths_on_a_tilemap),
        cmocka_unit_test(a_tilemap_lies_on_the_columns_of_its_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
