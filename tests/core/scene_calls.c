// Wraps calls on scenes in the assertion that they succeed.
#include "scene_calls.h"

void register_test_types(karst_scene *scene) {
    static const karst_field fields[] = {
        {.name = "sealed", .type = KARST_FIELD_BOOL, .offset = offsetof(cargo, sealed)},
        {.name = "label", .type = KARST_FIELD_TEXT, .offset = offsetof(cargo, label), .count = 7},
        {.name = "count", .type = KARST_FIELD_I32, .offset = offsetof(cargo, count)},
        {.name = "weight", .type = KARST_FIELD_F32, .offset = offsetof(cargo, weight)},
        {.name = "owner", .type = KARST_FIELD_ENTITY, .offset = offsetof(cargo, owner)},
        {.name = "route", .type = KARST_FIELD_F64, .offset = offsetof(cargo, route), .count = 2},
    };
    const karst_component_desc *desc = KARST_DESC(karst_component_desc, .name = "cargo", .size = sizeof(cargo),
                                                  .fields = fields, .field_count = COUNT_OF(fields));
    assert_ok(karst_component_register(scene, desc, NULL));
    assert_ok(karst_component_register(scene, KARST_DESC(karst_component_desc, .name = "mark"), NULL));
    static const karst_field stop_fields[] = {
        {.name = "place", .type = KARST_FIELD_I32, .offset = offsetof(stop, place)},
        {.name = "wait", .type = KARST_FIELD_F32, .offset = offsetof(stop, wait)},
        {.name = "port", .type = KARST_FIELD_ENTITY, .offset = offsetof(stop, port)},
    };
    const karst_component_desc *stops =
        KARST_DESC(karst_component_desc, .name = "stops", .size = sizeof(stop), .fields = stop_fields,
                   .field_count = COUNT_OF(stop_fields), .flags = KARST_COMPONENT_LIST);
    assert_ok(karst_component_register(scene, stops, NULL));
}

karst_component cargo_type(const karst_scene *scene) { return karst_component_find(scene, "cargo"); }

karst_component mark_type(const karst_scene *scene) { return karst_component_find(scene, "mark"); }

karst_component stops_type(const karst_scene *scene) { return karst_component_find(scene, "stops"); }

void assert_stops(const karst_scene *scene, karst_entity entity, const stop *expected, size_t count) {
    const void *items;
    size_t found;
    assert_ok(karst_component_list(scene, entity, stops_type(scene), &items, &found));
    assert_int_equal(found, count);
    assert_int_equal(items != NULL, count != 0);
    if (items && count) assert_memory_equal(items, expected, count * sizeof(stop));
}

karst_scene *typed_scene(const karst_allocator *allocator) {
    karst_scene *scene;
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = allocator), &scene));
    register_test_types(scene);
    return scene;
}

karst_scene *frozen_scene(const karst_scene *scene) {
    karst_scene *frozen;
    assert_ok(karst_scene_freeze(scene, &frozen));
    return frozen;
}

karst_entity spawn_under(karst_scene *scene, karst_entity parent, const char *name, const karst_transform *transform) {
    const karst_entity_desc *desc =
        KARST_DESC(karst_entity_desc, .parent = parent, .name = name, .transform = transform);
    karst_entity entity;
    assert_ok(karst_entity_spawn(scene, desc, &entity));
    return entity;
}

karst_grid_id add_empty_grid(karst_scene *scene, const char *name) {
    karst_grid *grid = new_grid(NULL);
    karst_grid_id id;
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), &id));
    karst_grid_destroy(grid);
    return id;
}

karst_entity_info info_of(const karst_scene *scene, karst_entity entity) {
    karst_entity_info info = {.struct_size = sizeof info};
    assert_ok(karst_entity_get(scene, entity, &info));
    return info;
}

karst_transform world_of(const karst_scene *scene, karst_entity entity) {
    karst_transform world;
    assert_ok(karst_entity_world_transform(scene, entity, &world));
    return world;
}

karst_transform *worlds_of(const karst_scene *scene) {
    const size_t limit = karst_scene_index_limit(scene);
    karst_transform *worlds = calloc(limit ? limit : 1, sizeof *worlds);
    assert_non_null(worlds);
    assert_ok(karst_scene_world_transforms(scene, worlds, limit));
    return worlds;
}

const void *component_of(const karst_scene *scene, karst_entity entity, karst_component type) {
    const void *data;
    assert_ok(karst_component_get(scene, entity, type, &data));
    return data;
}

uint64_t scene_hash(const karst_scene *scene, const karst_scope *scope) {
    uint64_t hash;
    assert_ok(karst_scene_hash(scene, scope, &hash));
    return hash;
}

bytes scene_difference(const karst_scene *before, const karst_scene *after, const karst_scope *scope) {
    bytes message = {0};
    assert_ok(karst_scene_diff(before, after, scope, append_bytes, &message));
    assert_non_null(message.data);
    return message;
}

size_t deliver(karst_scene *scene, bytes message) {
    assert_ok(karst_scene_apply(scene, message.data, message.size));
    free(message.data);
    return message.size;
}
