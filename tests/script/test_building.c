// Worlds, shapes, palettes and edits, against the C API and closed forms.
#include "support/allocator.h"
#include "workbench.h"

#include <karst/component.h>
#include <karst/history.h>
#include <karst/physics.h>
#include <karst/script.h>
#include <math.h>
#include <stdio.h>

static karst_entity named(const karst_toolbox *toolbox, const char *name) {
    return karst_scene_find(karst_toolbox_scene(toolbox), name, (karst_entity){0});
}

static karst_grid *grid_named(const karst_toolbox *toolbox, const char *name) {
    const karst_scene *scene = karst_toolbox_scene(toolbox);
    return karst_scene_grid(scene, karst_scene_find_grid(scene, name));
}

static json_int_t whole(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static karst_toolbox *new_yard(void) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "createWorld", "{'palette': {'moss': [0.2, 0.6, 0.2], 'rock': '#77736e'}}");
    tool(toolbox, "fillBox", "{'target': 'world', 'from': [9, 0, 9], 'to': [0, 0, 0], 'block': 'moss'}");
    return toolbox;
}

TEST(the_world_is_made_once_and_is_never_changed_by_surprise) {
    karst_toolbox *toolbox = new_yard();
    karst_collider collider = {.struct_size = sizeof collider};
    tool(toolbox, "createWorld", "{'blockSize': 1, 'palette': {'sand': '#e0d0a0'}}");
    assert_int_equal(karst_scene_count(karst_toolbox_scene(toolbox)), 1);
    assert_int_equal(json_object_size(tool(toolbox, "getPalette", "{'target': 'world'}")), 3);
    assert_ok(karst_entity_collider(karst_toolbox_scene(toolbox), named(toolbox, "world"), &collider));
    assert_int_equal(collider.flags, 0);
    assert_tool_fails(toolbox, "createWorld", "{'size': [4, 4, 4]}", "another size");
    assert_tool_fails(toolbox, "createWorld", "{'blockSize': 2}", "another blockSize");
    assert_tool_fails(toolbox, "createWorld", "{'generator': 'layered', 'palette': {'a': '#000000'}}",
                      "another generator");

    tool(toolbox, "destroy", "{'target': 'world'}");
    assert_null(grid_named(toolbox, "world"));
    assert_true(json_is_false(tool(toolbox, "exists", "{'target': 'world'}")));
    assert_tool_fails(toolbox, "createWorld", "{'generator': 'layered', 'settings': {'sede': 1}}", "sede");
    for (int i = 0; i < 2; i++)
        tool(toolbox, "createWorld", "{'generator': 'layered', 'settings': {'relief': 0, 'height': 5.0}}");
    assert_tool_fails(toolbox, "createWorld", "{'generator': 'layered'}", "another generator");
    assert_tool_fails(toolbox, "count", "{'target': 'world'}", "endless");
    assert_int_equal(
        whole(tool(toolbox, "count", "{'target': 'world', 'from': [0, -9, 0], 'to': [9, 0, 9]}"), "voxels"), 1000);
    karst_toolbox_destroy(toolbox);
}

TEST(a_sized_shape_refuses_writes_outside_it_and_has_bounds_in_the_world) {
    karst_toolbox *toolbox = new_yard();
    tool(toolbox, "createShape",
         "{'name': 'beam', 'size': [8, 2, 4], 'blockSize': 0.5, 'position': [10, 0, 0], 'rotation': [0, 90, 0], "
         "'parent': 'world'}");
    assert_tool_fails(toolbox, "setBlock", "{'target': 'beam', 'cell': [8, 0, 0], 'block': 'rock'}", "x = 8, outside");
    assert_tool_fails(toolbox, "createShape", "{'size': [1, 0, 1]}", "1 or more");
    assert_true(json_is_null(tool(toolbox, "bounds", "{'target': 'beam'}")));
    assert_int_equal(json_integer_value(
                         tool(toolbox, "fillSphere",
                              "{'target': 'beam', 'center': [0, 0, 0], 'radius': 20, 'block': 'rock', 'clip': true}")),
                     64);
    const json_t *world = json_object_get(tool(toolbox, "bounds", "{'target': 'beam'}"), "world");
    assert_true(fabs(json_number_value(json_object_get(json_object_get(world, "max"), "x")) - 12) < 1e-9);
    assert_true(fabs(json_number_value(json_object_get(json_object_get(world, "min"), "z")) + 4) < 1e-9);

    const json_t *page = tool(toolbox, "describe", "{'limit': 1}");
    assert_int_equal(whole(page, "entityCount"), 2);
    assert_non_null(json_object_get(page, "next"));
    const json_t *beam = json_array_get(json_object_get(tool(toolbox, "describe", "{'skip': 1}"), "entities"), 0);
    assert_int_equal(whole(json_object_get(beam, "size"), "x"), 8);
    assert_int_equal(whole(json_object_get(beam, "blocks"), "rock"), 64);
    tool(toolbox, "destroy", "{'target': 'world'}");
    assert_null(grid_named(toolbox, "beam"));
    karst_toolbox_destroy(toolbox);
}

TEST(a_palette_changes_blocks_in_place_whole_or_not_at_all) {
    karst_toolbox *toolbox = new_yard();
    tool(toolbox, "setPalette",
         "{'target': 'world', 'palette': {'moss': {'material': {'metal': 1}, 'tags': ['soft']}, 'a': {'like': 'z', "
         "'shape': 'slab'}, 'z': {'color': [1, 0, 0]}}}");
    const karst_blocks *blocks = karst_grid_blocks(grid_named(toolbox, "world"));
    const karst_voxel moss = karst_grid_get(grid_named(toolbox, "world"), (karst_ivec3){0}),
                      look = karst_blocks_look(blocks, moss);
    karst_material material = {.struct_size = sizeof material};
    assert_int_equal(look & 0xFFFFFF, 0x339933);
    assert_true(karst_blocks_material(blocks, look >> 24, &material) && material.metal == 1);
    assert_true(karst_blocks_has_tag(blocks, moss, "soft"));
    assert_int_equal(karst_blocks_look(blocks, karst_blocks_find(blocks, "a")), KARST_RGB(255, 0, 0));
    assert_tool_fails(toolbox, "setPalette", "{'target': 'world', 'palette': {'b': '#000000', 'c': 'red'}}",
                      "c: a colour");
    assert_tool_fails(toolbox, "setPalette", "{'target': 'world', 'palette': {'air': '#000000'}}", "air");
    assert_tool_fails(toolbox, "setPalette", "{'target': 'world', 'palette': {'p': {'like': 'q'}, 'q': {'like': 'p'}}}",
                      "like");
    karst_toolbox_destroy(toolbox);
}

TEST(modes_choose_the_cells_and_batches_are_whole) {
    static const struct {
        const char *rule;
        int changed;
    } CASES[] = {{"'mode': 'set'", 200},
                 {"'mode': 'intoAir'", 100},
                 {"'mode': 'paint'", 100},
                 {"'match': 'moss'", 100},
                 {"'match': 'rock'", 0}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        karst_toolbox *toolbox = new_yard();
        const json_t *changed =
            tool(toolbox, "fillBox", "{'target': 'world', 'from': [0, 0, 0], 'to': [9, 1, 9], 'block': 'rock', %s}",
                 CASES[i].rule);
        assert_int_equal(json_integer_value(changed), CASES[i].changed);
        assert_int_equal(karst_grid_count(grid_named(toolbox, "world")), i < 2 ? 200 : 100);
        karst_toolbox_destroy(toolbox);
    }
    karst_toolbox *toolbox = new_yard();
    tool(toolbox, "fillCapsule",
         "{'target': 'world', 'from': [0, 0, 4], 'to': [9, 0, 4], 'radius': 0, 'block': 'air', 'walls': 'rock'}");
    assert_int_equal(whole(json_object_get(tool(toolbox, "count", "{'target': 'world'}"), "blocks"), "rock"), 20);
    tool(toolbox, "setBlocks", "{'target': 'world', 'cells': [[0, 5, 0], [1, 5, 0, '#010203']], 'block': 'rock'}");
    const json_t *found = tool(toolbox, "getBlocks", "{'target': 'world', 'cells': [[1, 5, 0], [0, 5, 0]]}");
    assert_string_equal(json_string_value(json_array_get(found, 0)), "#010203");
    assert_string_equal(json_string_value(json_array_get(found, 1)), "rock");
    assert_tool_fails(toolbox, "setBlocks", "{'target': 'world', 'cells': [[0, 6, 0, 'rock'], [1, 6, 0]]}",
                      "item 2 of 2");
    assert_tool_fails(toolbox, "fillCapsule",
                      "{'target': 'world', 'from': [0, 0, 0], 'to': [1e9, 1e9, 0], 'radius': 1, 'block': 'rock'}",
                      "2^22");
    assert_tool_fails(toolbox, "fillBox",
                      "{'target': 'world', 'from': [0, 0, 0], 'to': [1e5, 0, 1e5], 'block': 'air', 'walls': 'rock'}",
                      "2^26");
    assert_tool_fails(
        toolbox, "paste",
        "{'target': 'world', 'source': 'world', 'cell': [1, 1, 1], 'from': [0, 0, 0], 'to': [1e5, 0, 1e5]}", "2^26");
    tool(toolbox, "clear", "{'target': 'world'}");
    assert_int_equal(karst_grid_count(grid_named(toolbox, "world")), 0);
    karst_toolbox_destroy(toolbox);
}

TEST(a_paste_puts_its_least_corner_on_the_cell_however_it_is_turned) {
    // Where the mark at (0, 0) of a 3 by 2 slab goes, for each turn.
    static const int MARKS[4][2] = {{0, 0}, {0, 2}, {2, 1}, {1, 0}};
    karst_toolbox *toolbox = new_yard();
    tool(toolbox, "createShape", "{'name': 'slab', 'palette': {'pine': '#b08850'}}");
    tool(toolbox, "fillBox", "{'target': 'slab', 'from': [5, 7, -9], 'to': [7, 7, -8], 'block': 'pine'}");
    tool(toolbox, "setBlock", "{'target': 'slab', 'cell': [5, 7, -9], 'block': '#ff0000'}");
    for (int i = 0; i < 8; i++) {
        const int turns = i % 4, last_x = turns % 2 ? 1 : 2, x = i < 4 ? MARKS[turns][0] : last_x - MARKS[turns][0];
        karst_box box;
        tool(toolbox, "clear", "{'target': 'world'}");
        tool(toolbox, "paste", "{'target': 'world', 'source': 'slab', 'cell': [20, 1, 30], 'turns': %d%s}", turns,
             i < 4 ? "" : ", 'mirror': 'x'");
        assert_ok(karst_grid_bounds(grid_named(toolbox, "world"), &box));
        assert_memory_equal(&box, (&(karst_box){{20, 1, 30}, {20 + last_x, 1, 33 - last_x}}), sizeof box);
        assert_int_equal(karst_grid_get(grid_named(toolbox, "world"), (karst_ivec3){20 + x, 1, 30 + MARKS[turns][1]}),
                         KARST_RGB(255, 0, 0));
    }
    karst_toolbox_destroy(toolbox);
}

TEST(many_edits_cost_one_rebuilding_by_the_chosen_mesher) {
    karst_toolbox *toolbox = new_yard();
    assert_int_equal(whole(tool(toolbox, "flush", "{'target': 'world'}"), "triangles"), 12);
    for (int i = 0; i < 200; i++)
        tool(toolbox, "setBlock", "{'target': 'world', 'cell': [%d, %d, 5], 'block': 'rock'}", 2 + i % 20, 2 + i / 20);
    assert_int_equal(whole(tool(toolbox, "flush", "{'target': 'world'}"), "rebuilt"), 1);
    assert_int_equal(whole(tool(toolbox, "flush", "{'target': 'world'}"), "rebuilt"), 0);
    tool(toolbox, "setMesher", "{'target': 'world', 'mesher': 'simple'}");
    assert_int_equal(whole(tool(toolbox, "flush", "{'target': 'world'}"), "triangles"), 2 * (240 + 460));
    karst_toolbox_destroy(toolbox);
}

static uint64_t hash_of(const karst_toolbox *toolbox) {
    uint64_t hash;
    assert_ok(karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &hash));
    return hash;
}

TEST(undo_and_redo_move_between_checkpoints) {
    karst_toolbox *toolbox = new_yard();
    assert_tool_fails(toolbox, "undo", "{}", "no checkpoint");
    tool(toolbox, "checkpoint", "{}");
    const uint64_t first = hash_of(toolbox);
    tool(toolbox, "createShape", "{'name': 'crate', 'physics': 'dynamic'}");
    assert_int_equal(whole(tool(toolbox, "checkpoint", "{}"), "undoSteps"), 1);
    const uint64_t second = hash_of(toolbox);
    tool(toolbox, "destroy", "{'target': 'world'}");
    tool(toolbox, "undo", "{}");
    assert_int_equal(hash_of(toolbox), second);
    assert_int_equal(whole(tool(toolbox, "undo", "{}"), "redoSteps"), 2);
    assert_int_equal(hash_of(toolbox), first);
    assert_tool_fails(toolbox, "undo", "{}", "nothing to undo");
    tool(toolbox, "redo", "{}");
    assert_int_equal(hash_of(toolbox), second);
    karst_toolbox_destroy(toolbox);
}

TEST(a_colour_function_sees_each_cell_once_and_its_failure_changes_nothing) {
    static const char *const FAULTS[][2] = {{"if x == 7 then error('enough') end return 'rock'", "enough"},
                                            {"return x == 7 and 'rok' or 'rock'", "\"rock\""},
                                            {"world:clear()", "callback"}};
    karst_toolbox *toolbox = new_yard();
    karst_script *script;
    assert_ok(karst_script_create(toolbox, NULL, &script));
    assert_ok(karst_script_run_text(
        script, "paint",
        "world = require('karst').createWorld() local calls = 0\n"
        "assert(world:fillBox({0, 0, 0}, {9, 1, 9}, function(x, y, z, old)\n"
        "  calls = calls + 1 assert(old == 'moss' and y == 0)\n"
        "  return x == 0 and 'air' or z == 0 and {0, 0, 1} or nil\n"
        "end, {mode = 'paint'}) == 19 and calls == 100)\n"
        "local gone = require('karst').createShape{} gone:destroy() assert(gone:exists() == false)",
        NULL));
    assert_int_equal(karst_grid_count(grid_named(toolbox, "world")), 90);
    assert_int_equal(karst_grid_get(grid_named(toolbox, "world"), (karst_ivec3){3, 0, 0}), KARST_RGB(0, 0, 255));
    const uint64_t before = hash_of(toolbox);
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "world:fillSphere({4, 0, 4}, 5, function(x) %s end)", FAULTS[i][0]);
        assert_true(karst_script_run_text(script, "fault", text, NULL) != KARST_OK);
        assert_error_mentions(FAULTS[i][1]);
        assert_int_equal(hash_of(toolbox), before);
    }
    assert_status(karst_script_run_text(script, "vast", "world:fillBox({0, 0, 0}, {999, 999, 999}, print)", NULL),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("2^23");
    karst_script_destroy(script);
    karst_toolbox_destroy(toolbox);
}

TEST(running_out_of_memory_changes_nothing_and_leaks_nothing) {
    static const char *const CALLS[][2] = {
        {"createWorld", "{\"palette\": {\"a\": \"#102030\"}, \"mesher\": \"simple\"}"},
        {"setBlocks", "{\"target\": \"world\", \"cells\": [[0, 0, 0, \"a\"], [99, 0, 0, \"a\"]]}"},
        {"checkpoint", "{}"},
        {"createShape", "{\"name\": \"s\", \"physics\": \"dynamic\", \"palette\": {\"b\": [1, 1, 0]}}"},
        {"paste", "{\"target\": \"s\", \"source\": \"world\", \"cell\": [1, 1, 1]}"},
        {"setPalette", "{\"target\": \"s\", \"palette\": {\"a\": [0, 0, 0], \"c\": [1, 1, 1]}}"},
        {"flush", "{\"target\": \"s\"}"},
        {"describe", "{}"},
        {"destroy", "{\"target\": \"world\"}"},
        {"undo", "{}"}};
    test_allocator memory;
    karst_toolbox *toolbox;
    test_allocator_init(&memory);
    assert_ok(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .allocator = &memory.interface), &toolbox));
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        const uint64_t before = hash_of(toolbox);
        for (size_t granted = 0;; granted++) {
            test_allocator_refuse_after(&memory, granted);
            const karst_status status = karst_toolbox_call(toolbox, CALLS[i][0], CALLS[i][1], NULL);
            const bool was_refused = test_allocator_disarm(&memory);
            if (status == KARST_OK) break;
            assert_true(was_refused);
            assert_int_equal(hash_of(toolbox), before);
        }
    }
    karst_toolbox_destroy(toolbox);
    assert_int_equal(memory.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_world_is_made_once_and_is_never_changed_by_surprise),
        cmocka_unit_test(a_sized_shape_refuses_writes_outside_it_and_has_bounds_in_the_world),
        cmocka_unit_test(a_palette_changes_blocks_in_place_whole_or_not_at_all),
        cmocka_unit_test(modes_choose_the_cells_and_batches_are_whole),
        cmocka_unit_test(a_paste_puts_its_least_corner_on_the_cell_however_it_is_turned),
        cmocka_unit_test(many_edits_cost_one_rebuilding_by_the_chosen_mesher),
        cmocka_unit_test(undo_and_redo_move_between_checkpoints),
        cmocka_unit_test(a_colour_function_sees_each_cell_once_and_its_failure_changes_nothing),
        cmocka_unit_test(running_out_of_memory_changes_nothing_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
