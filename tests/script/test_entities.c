// The operations on entities and their components.
#include "playground.h"

#include <karst/component.h>
#include <math.h>

TEST(entities_are_found_listed_and_renamed) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "spawn", "{'name': 'flag'}");
    tool(toolbox, "spawn", "{'name': 'ship'}");
    tool(toolbox, "spawn", "{'name': 'flag', 'parent': 'ship'}");
    assert_int_equal(json_array_size(tool(toolbox, "listEntities", "{}")), 3);
    assert_int_equal(json_array_size(tool(toolbox, "listEntities", "{'name': 'flag'}")), 2);
    const json_t *page = tool(toolbox, "listEntities", "{'skip': 1, 'limit': 1}");
    assert_int_equal(json_array_size(page), 1);
    assert_is_entity(toolbox, value_at(page, "0.entity"), "ship");
    tool(toolbox, "setName", "{'target': 'ship/flag', 'name': 'sail'}");
    assert_text_at(tool(toolbox, "listEntities", "{'parent': 'ship'}"), "0.name", "sail");
    assert_is_entity(toolbox, tool(toolbox, "find", "{'name': 'ship/sail'}"), "sail");
    assert_true(json_is_null(tool(toolbox, "find", "{'name': 'flag', 'parent': 'ship'}")));
    tool(toolbox, "setEnabled", "{'target': 'sail', 'enabled': false}");
    assert_true(json_is_false(value_at(tool(toolbox, "getEntity", "{'target': 'sail'}"), "enabled")));
    assert_tool_fails(toolbox, "setParent", "{'target': 'ship', 'parent': 'sail'}", "cycle");
    karst_toolbox_destroy(toolbox);
}

TEST(transforms_compose_in_either_space) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "spawn", "{'name': 'ship', 'position': [10, 0, 0], 'rotation': [0, 90, 0]}");
    tool(toolbox, "spawn", "{'name': 'mast', 'parent': 'ship', 'position': [1, 0, 0]}");
    tool(toolbox, "setScale", "{'target': 'ship', 'scale': 2}");
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'mast'}"), (karst_dvec3){10, 0, -2}, 1e-9);
    tool(toolbox, "setPosition", "{'target': 'mast', 'position': [4, 0, 0], 'relative': true, 'inWorld': true}");
    assert_point_near(value_at(tool(toolbox, "getEntity", "{'target': 'mast'}"), "position"), (karst_dvec3){1, 0, 2},
                      1e-9);
    tool(toolbox, "setRotation", "{'target': 'mast', 'rotation': [0, 0, 0], 'inWorld': true}");
    tool(toolbox, "setRotation", "{'target': 'mast', 'rotation': [0, 0, 90], 'relative': true, 'inWorld': true}");
    tool(toolbox, "setParent", "{'target': 'mast'}");
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'mast', 'point': [1, 0, 0]}"),
                      (karst_dvec3){14, 2, -2}, 1e-9);
    tool(toolbox, "setParent", "{'target': 'mast', 'parent': 'ship', 'keepWorld': false}");
    assert_point_near(tool(toolbox, "worldPosition", "{'target': 'mast'}"), (karst_dvec3){6, 0, -28}, 1e-9);
    karst_toolbox_destroy(toolbox);
}

TEST(angles_read_back_as_they_were_set) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "spawn", "{'name': 'top'}");
    for (int x = -90; x <= 90; x += 30) {
        for (int y = -170; y < 180; y += 67) {
            const int z = abs(x) == 90 ? 0 : y / 2 - x;
            tool(toolbox, "setRotation", "{'target': 'top', 'rotation': [%d, %d, %d]}", x, y, z);
            assert_point_near(value_at(tool(toolbox, "getEntity", "{'target': 'top'}"), "rotation"),
                              (karst_dvec3){x, y, z}, 1e-6);
        }
    }
    karst_toolbox_destroy(toolbox);
}

TEST(declared_components_are_set_by_field_and_may_grow) {
    karst_toolbox *toolbox = new_playground();
    tool(toolbox, "spawn", "{'name': 'orc'}");
    tool(toolbox, "defineComponent", "{'component': 'foe', 'fields': {'hp': 'integer', 'prey': 'entity'}}");
    assert_true(json_is_null(tool(toolbox, "getComponent", "{'target': 'orc', 'component': 'foe'}")));
    tool(toolbox, "setComponent",
         "{'target': 'orc', 'component': 'foe', 'values': {'hp': 9007199254740993, 'prey': 'world'}}");
    tool(toolbox, "defineComponent",
         "{'component': 'foe', 'fields': {'angry': 'boolean', 'cry': 'string', 'home': 'point', 'hp': 'integer', "
         "'prey': 'entity'}}");
    tool(toolbox, "setComponent",
         "{'target': 'orc', 'component': 'foe', 'values': {'cry': 'grr', 'home': {'x': 1, 'y': 2, 'z': 3}}}");
    const json_t *foe = tool(toolbox, "getComponent", "{'target': 'orc', 'component': 'foe'}");
    assert_int_equal(json_integer_value(value_at(foe, "hp")), 9007199254740993);
    assert_true(json_is_false(value_at(foe, "angry")));
    assert_text_at(foe, "cry", "grr");
    assert_point_near(value_at(foe, "home"), (karst_dvec3){1, 2, 3}, 0);
    assert_is_entity(toolbox, value_at(foe, "prey"), "world");
    assert_text_at(tool(toolbox, "listEntities", "{'component': 'foe'}"), "0.name", "orc");
    assert_text_at(tool(toolbox, "getEntity", "{'target': 'orc'}"), "components.0", "foe");
    assert_tool_fails(toolbox, "setComponent", "{'target': 'orc', 'component': 'foe', 'values': {'cry': '', 'hpp': 1}}",
                      "\"hp\"");
    assert_tool_fails(toolbox, "setComponent", "{'target': 'orc', 'component': 'foe', 'values': {'hp': 0.5}}", "hp: ");
    assert_tool_fails(toolbox, "getComponent", "{'target': 'orc', 'component': 'fo'}", "\"foe\"");
    assert_tool_fails(toolbox, "defineComponent", "{'component': 'foe', 'fields': {'hp': 'integer'}}", "foe");
    assert_tool_fails(toolbox, "defineComponent", "{'component': 'pal', 'fields': {'hp': 'int'}}", "\"integer\"");
    tool(toolbox, "destroy", "{'target': 'world'}");
    assert_true(
        json_is_false(value_at(tool(toolbox, "getComponent", "{'target': 'orc', 'component': 'foe'}"), "prey")));
    tool(toolbox, "removeComponent", "{'target': 'orc', 'component': 'foe'}");
    assert_int_equal(json_array_size(tool(toolbox, "listEntities", "{'component': 'foe'}")), 0);
    tool(toolbox, "defineComponent", "{'component': 'boss'}");
    tool(toolbox, "setComponent", "{'target': 'orc', 'component': 'boss'}");
    assert_true(json_is_object(tool(toolbox, "getComponent", "{'target': 'orc', 'component': 'boss'}")));
    karst_toolbox_destroy(toolbox);
}

TEST(built_in_components_are_private) {
    karst_toolbox *toolbox = new_playground();
    assert_tool_fails(toolbox, "getComponent", "{'target': 'world', 'component': 'karst.grid'}", "private");
    assert_tool_fails(toolbox, "setComponent", "{'target': 'world', 'component': 'karst.collider'}", "private");
    assert_tool_fails(toolbox, "removeComponent", "{'target': 'world', 'component': 'karst.grid'}", "private");
    assert_tool_fails(toolbox, "defineComponent", "{'component': 'karst.body'}", "private");
    assert_int_equal(json_array_size(value_at(tool(toolbox, "getEntity", "{'target': 'world'}"), "components")), 0);
    karst_toolbox_destroy(toolbox);
}

typedef struct cargo {
    uint8_t marks[2];
    char code[2];
    int32_t count;
    float weight;
    uint32_t hosts_own;
} cargo;

TEST(a_hosts_types_are_reached_through_their_descriptions) {
    static const karst_field fields[] = {{"marks", KARST_FIELD_U8, offsetof(cargo, marks), 2, 0},
                                         {"code", KARST_FIELD_TEXT, offsetof(cargo, code), 2, 0},
                                         {"count", KARST_FIELD_I32, offsetof(cargo, count), 1, 0},
                                         {"weight", KARST_FIELD_F32, offsetof(cargo, weight), 1, 0}};
    karst_toolbox *toolbox = new_playground();
    karst_scene *scene = karst_toolbox_scene(toolbox);
    const karst_entity world = entity_called(toolbox, "world");
    karst_component_desc desc = {.struct_size = sizeof desc,
                                 .size = sizeof(cargo),
                                 .name = "cargo",
                                 .fields = fields,
                                 .field_count = COUNT_OF(fields)};
    karst_component type;
    const void *held;
    assert_ok(karst_component_register(scene, &desc, &type));
    assert_ok(karst_component_set(scene, world, type, &(cargo){.weight = NAN, .hosts_own = 7}));
    assert_true(
        json_is_null(value_at(tool(toolbox, "getComponent", "{'target': 'world', 'component': 'cargo'}"), "weight")));
    tool(toolbox, "setComponent",
         "{'target': 'world', 'component': 'cargo', 'values': {'marks': [1, 255], 'code': 'ab', 'count': -3, 'weight': "
         "0.5}}");
    assert_ok(karst_component_get(scene, world, type, &held));
    assert_memory_equal(held, (&(cargo){{1, 255}, {'a', 'b'}, -3, 0.5F, 7}), sizeof(cargo));
    assert_text_at(tool(toolbox, "getComponent", "{'target': 'world', 'component': 'cargo'}"), "code", "ab");
    assert_tool_fails(toolbox, "setComponent",
                      "{'target': 'world', 'component': 'cargo', 'values': {'marks': [1, 256]}}", "255");
    assert_tool_fails(toolbox, "setComponent", "{'target': 'world', 'component': 'cargo', 'values': {'marks': [1]}}",
                      "list of 2");
    assert_tool_fails(toolbox, "setComponent", "{'target': 'world', 'component': 'cargo', 'values': {'code': 'abc'}}",
                      "bytes");

    desc.name = "hold";
    desc.flags = KARST_COMPONENT_LIST;
    assert_ok(karst_component_register(scene, &desc, NULL));
    tool(toolbox, "setComponent",
         "{'target': 'world', 'component': 'hold', 'values': [{'count': 1}, {'marks': [4, 5]}]}");
    assert_int_equal(number_at(tool(toolbox, "getComponent", "{'target': 'world', 'component': 'hold'}"), "1.marks.1"),
                     5);
    karst_toolbox_destroy(toolbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entities_are_found_listed_and_renamed),
        cmocka_unit_test(transforms_compose_in_either_space),
        cmocka_unit_test(angles_read_back_as_they_were_set),
        cmocka_unit_test(declared_components_are_set_by_field_and_may_grow),
        cmocka_unit_test(built_in_components_are_private),
        cmocka_unit_test(a_hosts_types_are_reached_through_their_descriptions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
