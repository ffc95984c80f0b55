// Types of component, their layouts, and walking the entities that have them.
#include "scene_twin.h"

#include <string.h>

#define FIELD(owner, member, kind, length)                                                                             \
    { .name = #member, .type = (kind), .offset = offsetof(owner, member), .count = (length) }

/// A later edition of `cargo`: reordered, with a new field and a member that is the host's own.
typedef struct new_cargo {
    double route[2];
    uint64_t handle;
    karst_entity owner;
    int64_t price;
    float weight;
    int32_t count;
    char label[7];
    bool sealed;
} new_cargo;

static const karst_field new_fields[] = {
    FIELD(new_cargo, route, KARST_FIELD_F64, 2),  FIELD(new_cargo, owner, KARST_FIELD_ENTITY, 1),
    FIELD(new_cargo, weight, KARST_FIELD_F32, 1), FIELD(new_cargo, count, KARST_FIELD_I32, 1),
    FIELD(new_cargo, label, KARST_FIELD_TEXT, 7), FIELD(new_cargo, sealed, KARST_FIELD_BOOL, 1),
    FIELD(new_cargo, price, KARST_FIELD_I64, 1),
};

static karst_status register_cargo(karst_scene *scene, const karst_field *fields, size_t count) {
    const karst_component_desc *desc = KARST_DESC(karst_component_desc, .name = "cargo", .size = sizeof(new_cargo),
                                                  .fields = fields, .field_count = count);
    return karst_component_register(scene, desc, NULL);
}

static void assert_cargo_moved(const karst_scene *scene, karst_entity id, const model_entity *old) {
    const new_cargo *load = component_of(scene, id, cargo_type(scene));
    assert_int_equal(load != NULL, old->loaded);
    if (!load) return;
    assert_true(load->route[0] == old->load.route[0] && load->route[1] == old->load.route[1]);
    assert_true(load->weight == old->load.weight && load->count == old->load.count);
    assert_true(load->owner.id == old->load.owner.id && load->sealed == old->load.sealed);
    assert_string_equal(load->label, old->load.label);
    assert_true(load->price == 0 && load->handle == 0);
}

static void assert_all_cargo_moved(const karst_scene *scene, const model *state) {
    for (size_t i = 0; i < state->count; i++) assert_cargo_moved(scene, state->entities[i].id, &state->entities[i]);
    assert_cargo_moved(scene, KARST_SCENE_SETTINGS, &state->settings);
}

/// One bit for each of cargo, the mark and a placed grid.
static unsigned set_of(const model_entity *entity) {
    return (entity->loaded ? 1U : 0) | (entity->marked ? 2U : 0) | (entity->placed.grid.id ? 4U : 0);
}

static size_t assert_walk_matches(const scene_twin *pair, unsigned set) {
    karst_component types[3];
    size_t count = 0, left = 0, seen = 0;
    if (set & 1) types[count++] = cargo_type(pair->scene);
    if (set & 2) types[count++] = mark_type(pair->scene);
    if (set & 4) types[count++] = KARST_PLACED_GRID;
    for (size_t i = 0; i < pair->state.count; i++) left += (set_of(&pair->state.entities[i]) & set) == set;

    for (karst_entity entity = NO_ENTITY, last = NO_ENTITY;; last = entity, seen++) {
        assert_ok(karst_scene_next_with(pair->scene, types, count, &entity));
        if (!entity.id) break;
        const model_entity *expected = model_find(&pair->state, entity);
        assert_non_null(expected);
        assert_int_equal(set_of(expected) & set, set);
        assert_true(!last.id || karst_entity_index(entity) > karst_entity_index(last));
    }
    assert_int_equal(seen, left);
    return seen;
}

TEST(a_walk_meets_each_entity_that_has_the_whole_set_in_order_of_index) {
    size_t seen[8] = {0};
    for (uint64_t seed = 0; seed < 12; seed++) {
        scene_twin *pair = scene_twin_create(seed, MODEL_ENTITIES);
        scene_twin_run(pair, 10 * (size_t)seed);
        for (unsigned set = 0; set < COUNT_OF(seen); set++) seen[set] += assert_walk_matches(pair, set);
        scene_twin_destroy(pair);
    }
    for (unsigned set = 0; set < COUNT_OF(seen); set++) assert_true(seen[set] > 0);
}

TEST(a_walk_goes_on_from_an_entity_that_it_despawned) {
    karst_scene *scene = typed_scene(NULL);
    const karst_component mark = mark_type(scene);
    for (int i = 0; i < 300; i++) {
        const karst_entity entity = spawn_under(scene, NO_ENTITY, NULL, NULL);
        if (i % 3 == 0) assert_ok(karst_component_set(scene, entity, mark, NULL));
    }
    karst_entity entity = NO_ENTITY;
    while (karst_scene_next_with(scene, &mark, 1, &entity) == KARST_OK && entity.id) {
        assert_ok(karst_entity_despawn(scene, entity, 0));
    }
    assert_int_equal(karst_scene_count(scene), 200);
    karst_scene_destroy(scene);
}

TEST(a_component_may_be_set_from_another_or_from_itself) {
    karst_scene *scene = typed_scene(NULL);
    const karst_component type = cargo_type(scene);
    const cargo tea = {.label = "tea", .count = 12};
    karst_entity last = spawn_under(scene, NO_ENTITY, NULL, NULL);
    assert_ok(karst_component_set(scene, last, type, &tea));
    for (int i = 0; i < 200; i++) {
        const karst_entity next = spawn_under(scene, NO_ENTITY, NULL, NULL);
        assert_ok(karst_component_set(scene, next, type, component_of(scene, last, type)));
        assert_ok(karst_component_set(scene, next, type, component_of(scene, next, type)));
        last = next;
    }
    assert_memory_equal(component_of(scene, last, type), &tea, sizeof tea);
    assert_ok(karst_component_set(scene, last, type, NULL));
    assert_memory_equal(component_of(scene, last, type), &(cargo){0}, sizeof tea);
    karst_scene_destroy(scene);
}

TEST(types_are_found_walked_and_described) {
    karst_scene *scene = typed_scene(NULL);
    const char *const names[] = {"karst.grid", "cargo", "mark", "stops"};
    karst_component type = {0};
    karst_component_desc desc = {.struct_size = sizeof desc};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        type = karst_component_next(scene, type);
        assert_int_equal(karst_component_find(scene, names[i]).id, type.id);
        assert_ok(karst_component_describe(scene, type, &desc));
        assert_string_equal(desc.name, names[i]);
    }
    assert_int_equal(karst_component_next(scene, type).id, 0);
    assert_int_equal(karst_component_find(scene, "carg").id, 0);
    assert_ok(karst_component_describe(scene, cargo_type(scene), &desc));
    assert_true(desc.size == sizeof(cargo) && desc.field_count == 6);
    assert_string_equal(desc.fields[5].name, "route");
    assert_true(desc.fields[5].offset == offsetof(cargo, route) && desc.fields[5].count == 2);
    karst_scene_destroy(scene);
}

TEST(registering_again_moves_the_data_to_the_new_layout_or_changes_nothing) {
    scene_twin *pair = scene_twin_create(1, 150);
    const karst_component type = cargo_type(pair->scene);
    karst_scene *frozen = frozen_scene(pair->scene);
    FOR_EACH_SHORTAGE(&pair->allocator, register_cargo(pair->scene, new_fields, COUNT_OF(new_fields))) {
        assert_scene_matches(pair->scene, &pair->state);
    }
    assert_int_equal(cargo_type(pair->scene).id, type.id);
    assert_all_cargo_moved(pair->scene, &pair->state);
    assert_scene_matches(frozen, &pair->state);
    karst_scene_destroy(frozen);
    scene_twin_destroy(pair);
}

TEST(restoring_an_older_state_keeps_the_new_layout) {
    scene_twin *pair = scene_twin_create(2, 100);
    const model saved = pair->state;
    karst_scene *frozen = frozen_scene(pair->scene);
    scene_twin_run(pair, 50);
    assert_ok(register_cargo(pair->scene, new_fields, COUNT_OF(new_fields)));
    assert_ok(karst_scene_restore(pair->scene, frozen));
    assert_all_cargo_moved(pair->scene, &saved);
    karst_scene_destroy(frozen);
    scene_twin_destroy(pair);
}

TEST(a_layout_that_loses_a_field_or_changes_its_type_is_refused) {
    scene_twin *pair = scene_twin_create(3, 40);
    karst_field fields[COUNT_OF(new_fields)];
    memcpy(fields, new_fields, sizeof fields);
    assert_refused(register_cargo(pair->scene, fields + 1, COUNT_OF(fields) - 1), "route");
    fields[3].type = KARST_FIELD_F32;
    assert_refused(register_cargo(pair->scene, fields, COUNT_OF(fields)), "count");
    assert_scene_matches(pair->scene, &pair->state);
    scene_twin_destroy(pair);
}

TEST(a_bad_field_is_refused_by_name) {
    const karst_field bad[] = {
        {.name = "first", .type = KARST_FIELD_U8, .offset = 8},
        {.name = "overlapping", .type = KARST_FIELD_U8, .offset = 3},
        {.name = "outside", .type = KARST_FIELD_U32, .offset = 16},
        {.name = "long", .type = KARST_FIELD_U32, .offset = 8, .count = 3},
        {.name = "wrapping", .type = KARST_FIELD_U64, .offset = 8, .count = 1U << 29},
        {.name = "untyped", .offset = 8},
        {.name = "mistyped", .type = 99, .offset = 8},
    };
    karst_scene *scene = typed_scene(NULL);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const karst_field fields[] = {{.name = "first", .type = KARST_FIELD_U32}, bad[i]};
        const karst_component_desc *desc =
            KARST_DESC(karst_component_desc, .name = "bad", .size = 16, .fields = fields, .field_count = 2);
        assert_refused(karst_component_register(scene, desc, NULL), bad[i].name);
    }
    assert_int_equal(karst_component_find(scene, "bad").id, 0);
    karst_scene_destroy(scene);
}

TEST(the_librarys_own_and_unknown_types_are_guarded) {
    karst_scene *scene = typed_scene(NULL);
    const karst_entity entity = spawn_under(scene, NO_ENTITY, NULL, NULL);
    const karst_placed_grid placed = {add_empty_grid(scene, NULL), 1};
    const karst_component unknown = {77};
    karst_entity cursor = NO_ENTITY;
    void *data;
    assert_refused(karst_component_register(scene, KARST_DESC(karst_component_desc, .name = "karst.grid"), NULL),
                   "karst.");
    assert_refused(karst_component_register(scene, KARST_DESC(karst_component_desc, .size = 4), NULL), "name");
    assert_refused(karst_component_set(scene, entity, unknown, NULL), "77");
    assert_refused(karst_scene_next_with(scene, &unknown, 1, &cursor), "77");
    assert_refused(karst_component_set(scene, entity, KARST_PLACED_GRID, NULL), "grid");
    assert_refused(karst_component_set(scene, KARST_SCENE_SETTINGS, KARST_PLACED_GRID, &placed), "settings");
    assert_ok(karst_component_set(scene, entity, KARST_PLACED_GRID, &placed));
    assert_refused(karst_component_edit(scene, entity, KARST_PLACED_GRID, &data), "karst.grid");
    assert_refused(karst_scene_remove_grid(scene, placed.grid), "show");
    karst_scene_destroy(scene);
}

TEST(only_described_bytes_are_hashed_and_replicated) {
    karst_scene *scene, *peer;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_create(NULL, &peer));
    assert_ok(register_cargo(scene, new_fields, COUNT_OF(new_fields)));
    const karst_entity entity = spawn_under(scene, NO_ENTITY, NULL, NULL);
    assert_ok(karst_component_set(scene, entity, cargo_type(scene), &(new_cargo){.label = "tea"}));
    const uint64_t hash = scene_hash(scene, NULL);
    assert_ok(karst_component_set(scene, entity, cargo_type(scene), &(new_cargo){.handle = 9, .label = "tea\0pot"}));
    assert_int_equal(scene_hash(scene, NULL), hash);

    deliver(peer, scene_difference(NULL, scene, NULL));
    assert_ok(register_cargo(peer, new_fields, COUNT_OF(new_fields)));
    assert_cargo_moved(peer, entity, &(model_entity){.loaded = true, .load.label = "tea"});
    assert_int_equal(scene_hash(peer, NULL), hash);
    karst_scene_destroy(peer);
    karst_scene_destroy(scene);
}

TEST(a_peer_may_lay_the_same_fields_out_differently) {
    scene_twin *pair = scene_twin_create(4, 100);
    karst_scene *peer;
    assert_ok(karst_scene_create(NULL, &peer));
    assert_ok(register_cargo(peer, new_fields, COUNT_OF(new_fields) - 1));
    deliver(peer, scene_difference(NULL, pair->scene, NULL));
    assert_all_cargo_moved(peer, &pair->state);
    assert_int_equal(scene_hash(peer, NULL), scene_hash(pair->scene, NULL));
    karst_scene_destroy(peer);
    scene_twin_destroy(pair);
}

TEST(a_peer_with_other_fields_refuses_a_difference_naming_the_type) {
    scene_twin *pair = scene_twin_create(5, 20);
    karst_scene *peer = typed_scene(NULL);
    assert_ok(register_cargo(peer, new_fields, COUNT_OF(new_fields)));
    const bytes message = scene_difference(NULL, pair->scene, NULL);
    assert_status(karst_scene_apply(peer, message.data, message.size), KARST_ERROR_UNSUPPORTED);
    assert_error_mentions("cargo");
    assert_int_equal(karst_scene_count(peer), 0);
    free(message.data);
    karst_scene_destroy(peer);
    scene_twin_destroy(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_meets_each_entity_that_has_the_whole_set_in_order_of_index),
        cmocka_unit_test(a_walk_goes_on_from_an_entity_that_it_despawned),
        cmocka_unit_test(a_component_may_be_set_from_another_or_from_itself),
        cmocka_unit_test(types_are_found_walked_and_described),
        cmocka_unit_test(registering_again_moves_the_data_to_the_new_layout_or_changes_nothing),
        cmocka_unit_test(restoring_an_older_state_keeps_the_new_layout),
        cmocka_unit_test(a_layout_that_loses_a_field_or_changes_its_type_is_refused),
        cmocka_unit_test(a_bad_field_is_refused_by_name),
        cmocka_unit_test(the_librarys_own_and_unknown_types_are_guarded),
        cmocka_unit_test(only_described_bytes_are_hashed_and_replicated),
        cmocka_unit_test(a_peer_may_lay_the_same_fields_out_differently),
        cmocka_unit_test(a_peer_with_other_fields_refuses_a_difference_naming_the_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
