// The catalog of built-in types: its hints, and the generic calls on its types.
#include "playground.h"
#include "refusals.h"

#include <math.h>
#include <string.h>

typedef struct item {
    _Alignas(8) uint8_t bytes[1024];
} item;

static karst_component builtin(karst_scene *scene, const char *name) {
    karst_component type;
    assert_ok(karst_builtin_register(scene, name, &type));
    return type;
}

static karst_component_desc describe(const karst_scene *scene, karst_component type) {
    karst_component_desc desc = {.struct_size = sizeof desc};
    assert_ok(karst_component_describe(scene, type, &desc));
    return desc;
}

static size_t field_named(const karst_scene *scene, karst_component type, const char *name) {
    const karst_component_desc desc = describe(scene, type);
    size_t index = 0;
    while (index < desc.field_count && strcmp(desc.fields[index].name, name) != 0) index++;
    assert_true(index < desc.field_count);
    return index;
}

static karst_hints hints_of(const karst_scene *scene, karst_component type, size_t field) {
    karst_hints hints = {.struct_size = sizeof hints};
    assert_ok(karst_component_hints(scene, type, field, &hints));
    return hints;
}

/// The defaults, but for the first element of one field.
static item item_with(const karst_scene *scene, karst_component type, const char *name, double value) {
    item made;
    const karst_field field = describe(scene, type).fields[field_named(scene, type, name)];
    assert_ok(karst_component_init(scene, type, made.bytes));
    uint8_t *target = made.bytes + field.offset;
    if (field.type == KARST_FIELD_F64) {
        memcpy(target, &value, sizeof value);
    } else if (field.type == KARST_FIELD_F32) {
        memcpy(target, &(float){(float)value}, sizeof(float));
    } else {
        memcpy(target, &(uint32_t){(uint32_t)(int64_t)value}, field.type <= KARST_FIELD_U8 ? 1 : 4);
    }
    return made;
}

static karst_entity spawn_showing(karst_scene *scene) {
    karst_grid *grid = stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){1, 1, 1});
    karst_grid_id id;
    karst_entity entity;
    assert_ok(karst_scene_add_grid(scene, grid, NULL, &id));
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .transform = KARST_AT(1, 2, 3)), &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    karst_grid_destroy(grid);
    return entity;
}

static karst_status set_one(karst_scene *scene, karst_entity entity, karst_component type, const void *data) {
    return describe(scene, type).flags & KARST_COMPONENT_LIST ? karst_component_set_list(scene, entity, type, data, 1)
                                                              : karst_component_set(scene, entity, type, data);
}

static void try_range(const playground *play, karst_entity holder, karst_component type, size_t index) {
    const karst_field field = describe(play->scene, type).fields[index];
    const karst_hints hints = hints_of(play->scene, type, index);
    const double ends[] = {hints.min, hints.max};
    for (size_t i = 0; i < 2 && !(hints.flags & KARST_HINT_INTERNAL); i++) {
        if (fabs(ends[i]) >= INT32_MAX || (ends[i] == 0 && hints.max == UINT32_MAX)) continue; // The type's own.
        assert_ok(set_one(play->scene, holder, type, item_with(play->scene, type, field.name, ends[i]).bytes));
        const item beyond = item_with(play->scene, type, field.name, ends[i] + (i ? 1 : -1) * (1 + fabs(ends[i]) / 64));
        const uint64_t hash = playground_hash(play);
        size_t blamed = SIZE_MAX;
        assert_status(karst_component_check(play->scene, type, beyond.bytes, &blamed), KARST_ERROR_ARGUMENT);
        assert_int_equal(blamed, index);
        assert_status(set_one(play->scene, holder, type, beyond.bytes), KARST_ERROR_ARGUMENT);
        assert_error_mentions(field.name);
        assert_error_mentions(hints.choices && !(hints.flags & KARST_HINT_BITS) ? hints.choices : "it must be from");
        assert_int_equal(playground_hash(play), hash);
    }
    size_t commas = 0;
    for (const char *letter = hints.choices; letter && *letter; letter++) commas += *letter == ',';
    if (hints.choices) assert_int_equal(hints.max, hints.flags & KARST_HINT_BITS ? (2U << commas) - 1 : commas);
}

TEST(each_type_takes_its_defaults_and_just_the_ranges_that_it_tells) {
    playground play = open_playground(NULL, NULL);
    const karst_entity entity = spawn_showing(play.scene);
    size_t tried = 0;
    for (size_t i = 0; karst_builtin_name(i); i++) {
        const uint32_t hints = karst_builtin_hints(karst_builtin_name(i));
        const karst_component type = builtin(play.scene, karst_builtin_name(i));
        if (hints & KARST_HINT_INTERNAL) continue;
        const bool is_setting = hints & KARST_HINT_SETTING;
        assert_status(set_one(play.scene, is_setting ? entity : KARST_SCENE_SETTINGS, type, NULL),
                      KARST_ERROR_ARGUMENT);
        assert_error_mentions("belongs on");
        assert_ok(set_one(play.scene, is_setting ? KARST_SCENE_SETTINGS : entity, type, NULL));
        for (size_t field = 0; field < describe(play.scene, type).field_count; field++)
            try_range(&play, is_setting ? KARST_SCENE_SETTINGS : entity, type, field);
        tried++;
    }
    assert_int_equal(tried, 12);
    assert_status(karst_builtin_register(play.scene, "karst.nothing", NULL), KARST_ERROR_ARGUMENT);
    close_playground(&play);
}

TEST(the_generic_calls_do_what_a_types_own_calls_do) {
    playground generic = open_playground(NULL, NULL), own = open_playground(NULL, NULL);
    const karst_entity entity = spawn_showing(generic.scene);
    assert_int_equal(spawn_showing(own.scene).id, entity.id);
    karst_scene *scene = generic.scene;

    const karst_component body = builtin(scene, "karst.body");
    assert_ok(karst_component_set(scene, entity, body, item_with(scene, body, "mass", 7).bytes));
    assert_ok(karst_entity_set_body(own.scene, entity, KARST_DESC(karst_body, .mass = 7)));
    assert_int_equal(playground_hash(&generic), playground_hash(&own));
    void *edited;
    assert_status(karst_component_edit(scene, entity, body, &edited), KARST_ERROR_ARGUMENT);

    assert_ok(karst_component_remove(scene, entity, builtin(scene, "karst.collider")));
    assert_ok(karst_entity_remove_collider(own.scene, entity));
    assert_int_equal(playground_hash(&generic), playground_hash(&own));

    karst_character walker = {.struct_size = sizeof walker};
    assert_ok(karst_character_init(&walker, (karst_dvec3){1, 2, 3}));
    assert_ok(karst_entity_set_character(own.scene, entity, &walker));
    assert_ok(karst_component_set(scene, entity, builtin(scene, "karst.character"), NULL));
    assert_ok(karst_component_set(scene, entity, builtin(scene, "karst.mesher"), NULL)); // Greedy leaves no trace.
    assert_int_equal(playground_hash(&generic), playground_hash(&own));

    const karst_box anchors[] = {{{0, 0, 0}, {1, 0, 1}}, {{0, 5, 0}, {1, 5, 1}}};
    assert_ok(karst_component_set_list(scene, entity, builtin(scene, "karst.anchors"), anchors, 2));
    assert_ok(karst_entity_set_anchors(own.scene, entity, anchors, 2));
    assert_int_equal(playground_hash(&generic), playground_hash(&own));
    assert_status(karst_component_set_list(scene, entity, builtin(scene, "karst.anchors"), NULL, KARST_ANCHORS_MAX + 1),
                  KARST_ERROR_LIMIT);
    close_playground(&generic);
    close_playground(&own);
}

TEST(a_type_stays_checked_through_undo_and_lack_of_memory) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    playground play = open_playground(&allocator.interface, NULL);
    karst_entity entity;
    karst_scene *before;
    assert_ok(karst_entity_spawn(play.scene, NULL, &entity));
    assert_ok(karst_scene_freeze(play.scene, &before));
    const uint64_t hash = playground_hash(&play);
    const karst_component body = builtin(play.scene, "karst.body");
    FOR_EACH_REFUSAL(&allocator, karst_component_set(play.scene, entity, body, NULL)) {
        assert_int_equal(playground_hash(&play), hash);
    }
    assert_int_equal(body_of(&play, entity).kind, KARST_BODY_DYNAMIC);
    assert_ok(karst_scene_restore(play.scene, before));
    assert_int_equal(playground_hash(&play), hash);
    const item bad = item_with(play.scene, body, "drag", -1);
    assert_status(karst_component_set(play.scene, entity, body, bad.bytes), KARST_ERROR_ARGUMENT);
    karst_scene_destroy(before);
    close_playground(&play);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(hints_and_defaults_follow_names_into_another_layout) {
    playground play = open_playground(NULL, NULL);
    const karst_field fields[] = {{"sky_color", KARST_FIELD_F32, .offset = 0, .count = 3},
                                  {"moons", KARST_FIELD_I32, .offset = 12},
                                  {"sun_size", KARST_FIELD_F32, .offset = 16}};
    karst_component type;
    assert_ok(karst_component_register(
        play.scene,
        KARST_DESC(karst_component_desc, .name = "karst.environment", .size = 20, .fields = fields, .field_count = 3),
        &type));
    float values[5];
    assert_ok(karst_component_init(play.scene, type, values));
    assert_true(values[2] == 1 && values[3] == 0 && values[4] == 1.5F);
    assert_int_equal(hints_of(play.scene, type, 0).flags, KARST_HINT_COLOR);
    assert_true(isinf(hints_of(play.scene, type, 1).max) && hints_of(play.scene, type, 2).max == 45);
    assert_status(karst_component_hints(play.scene, type, 3, &(karst_hints){.struct_size = sizeof(karst_hints)}),
                  KARST_ERROR_ARGUMENT);
    values[4] = NAN;
    assert_status(karst_component_check(play.scene, type, values, NULL), KARST_ERROR_ARGUMENT);
    assert_error_mentions("from 0.1 to 45");
    close_playground(&play);
}

static karst_status generator_with(const char *key, const char *value, karst_blocks *blocks, karst_generator **made) {
    const karst_setting setting = {key, value};
    return karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .settings = &setting, .setting_count = 1, .blocks = blocks),
        made);
}

TEST(a_generator_tells_what_its_settings_accept) {
    karst_generator *natural;
    karst_generator_desc about = {.struct_size = sizeof about};
    karst_hints hints = {.struct_size = sizeof hints};
    assert_ok(karst_generator_create(NULL, &natural));
    assert_ok(karst_generator_describe(natural, &about));
    size_t blocks = 0, choices = 0;
    for (uint32_t i = 0; i < about.setting_count; i++) {
        const karst_setting setting = about.settings[i];
        assert_ok(karst_generator_hints(natural, i, &hints));
        if (hints.flags & KARST_HINT_BLOCK)
            assert_int_equal(hints.voxel, karst_blocks_find(about.blocks, setting.value));
        if (hints.choices) assert_non_null(strstr(hints.choices, setting.value));
        if (strcmp(setting.key, "relief") == 0) assert_true(hints.min == 16 && hints.max == 2000);
        blocks += (hints.flags & KARST_HINT_BLOCK) != 0;
        choices += hints.choices != NULL;
    }
    assert_true(blocks == 11 + 10 * 6 && choices == 10);
    assert_status(karst_generator_hints(natural, about.setting_count, &hints), KARST_ERROR_ARGUMENT);
    karst_generator_destroy(natural);
}

static void edit_land(karst_grid *land) {
    assert_ok(karst_grid_fill_box(land, (karst_ivec3){4, -900, -900}, (karst_ivec3){900, 900, 900}, KARST_AIR, NULL));
    assert_ok(karst_grid_fill_ball(land, (karst_ivec3){0, 40, 0}, 6, KARST_RGB(1, 2, 3), NULL));
    assert_ok(karst_grid_fill_ball(land, (karst_ivec3){-4, -40, 0}, 5, KARST_AIR, NULL));
}

static uint64_t hash_of(const karst_grid *grid) {
    uint64_t hash;
    assert_ok(karst_grid_hash(grid, NULL, &hash));
    return hash;
}

TEST(new_ground_keeps_the_edits_and_going_back_loses_none) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_generator *level, *low, *foreign;
    karst_grid *land, *moved = NULL, *back, *expected;
    assert_ok(karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .allocator = &allocator.interface), &level));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = level), &land));
    assert_ok(generator_with("height", "-70", karst_grid_blocks(land), &low));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = low), &expected));
    edit_land(land);
    edit_land(expected);
    const uint64_t hash = hash_of(land);

    FOR_EACH_REFUSAL(&allocator, karst_grid_regenerate(land, low, &moved)) assert_null(moved);
    enum { CELLS = 17 * 151 * 9 };
    static karst_voxel found[CELLS], wanted[CELLS];
    assert_ok(karst_grid_read(moved, (karst_box){{-8, -100, -4}, {8, 50, 4}}, found, CELLS));
    assert_ok(karst_grid_read(expected, (karst_box){{-8, -100, -4}, {8, 50, 4}}, wanted, CELLS));
    assert_memory_equal(found, wanted, sizeof found);
    assert_ok(karst_grid_regenerate(moved, level, &back));
    assert_true(hash_of(land) == hash && hash_of(back) == hash && hash_of(moved) != hash);

    assert_ok(generator_with("height", "5", NULL, &foreign));
    assert_status(karst_grid_regenerate(land, foreign, &back), KARST_ERROR_ARGUMENT);
    assert_error_mentions("block set");
    karst_grid *const grids[] = {land, moved, back, expected};
    for (size_t i = 0; i < 4; i++) karst_grid_destroy(grids[i]);
    karst_generator *const generators[] = {level, low, foreign};
    for (size_t i = 0; i < 3; i++) karst_generator_destroy(generators[i]);
    assert_int_equal(allocator.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_takes_its_defaults_and_just_the_ranges_that_it_tells),
        cmocka_unit_test(the_generic_calls_do_what_a_types_own_calls_do),
        cmocka_unit_test(a_type_stays_checked_through_undo_and_lack_of_memory),
        cmocka_unit_test(hints_and_defaults_follow_names_into_another_layout),
        cmocka_unit_test(a_generator_tells_what_its_settings_accept),
        cmocka_unit_test(new_ground_keeps_the_edits_and_going_back_loses_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
