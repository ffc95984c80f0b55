#include "playground.h"

#include "grids.h"
#include "support/check.h"

#include <math.h>

static karst_physics *new_physics(karst_scene *scene, const karst_tasks *tasks) {
    karst_physics *physics;
    assert_ok(karst_physics_create(scene, KARST_DESC(karst_physics_desc, .tasks = tasks), &physics));
    return physics;
}

playground open_playground(const karst_allocator *allocator, const karst_tasks *tasks) {
    karst_scene *scene;
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = allocator), &scene));
    return (playground){scene, new_physics(scene, tasks)};
}

void close_playground(playground *play) {
    karst_physics_destroy(play->physics);
    karst_scene_destroy(play->scene);
    *play = (playground){0};
}

void reopen_playground(playground *play) {
    bytes saved = {0};
    assert_ok(karst_scene_encode(play->scene, append_bytes, &saved));
    close_playground(play);
    assert_ok(karst_scene_decode(saved.data, saved.size, NULL, &play->scene));
    play->physics = new_physics(play->scene, NULL);
    free(saved.data);
}

karst_entity add_shape(const playground *play, const karst_transform *where, const karst_collider *collider,
                       const karst_body *body) {
    karst_entity entity;
    assert_ok(karst_entity_spawn(play->scene, KARST_DESC(karst_entity_desc, .transform = where), &entity));
    assert_ok(karst_entity_set_collider(play->scene, entity, collider));
    if (body) assert_ok(karst_entity_set_body(play->scene, entity, body));
    return entity;
}

karst_entity add_floor(const playground *play) {
    return add_shape(play, KARST_AT(0, -1, 0),
                     KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {200, 2, 200}), NULL);
}

karst_entity add_crate(const playground *play, karst_dvec3 center, double side, const karst_body *body) {
    return add_shape(play, KARST_AT(center.x, center.y, center.z),
                     KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {side, side, side}), body);
}

karst_entity add_voxels(const playground *play, const karst_transform *where, karst_grid *grid, double voxel_size,
                        const karst_body *body) {
    const karst_entity entity = add_shape(play, where, NULL, body);
    karst_grid_id id;
    assert_ok(karst_scene_add_grid(play->scene, grid, NULL, &id));
    assert_ok(karst_entity_show(play->scene, entity, id, voxel_size));
    karst_grid_destroy(grid);
    return entity;
}

karst_grid *stone_box(karst_ivec3 corner, karst_ivec3 opposite) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_fill_box(grid, corner, opposite, STONE, NULL));
    return grid;
}

void run_for(const playground *play, double seconds) {
    for (long i = lround(seconds / TICK); i > 0; i--) assert_ok(karst_physics_step(play->physics, TICK));
}

karst_transform pose_of(const playground *play, karst_entity entity) {
    karst_transform world;
    assert_ok(karst_entity_world_transform(play->scene, entity, &world));
    return world;
}

karst_body body_of(const playground *play, karst_entity entity) {
    karst_body body = {.struct_size = sizeof body};
    assert_ok(karst_entity_body(play->scene, entity, &body));
    return body;
}

karst_mass mass_of(const playground *play, karst_entity entity) {
    karst_mass mass = {.struct_size = sizeof mass};
    assert_ok(karst_physics_mass(play->physics, entity, &mass));
    return mass;
}

karst_physics_stats physics_stats(const playground *play) {
    karst_physics_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_physics_measure(play->physics, &stats));
    return stats;
}

bool is_asleep(const playground *play, karst_entity entity) { return body_of(play, entity).flags & KARST_BODY_ASLEEP; }

uint64_t playground_hash(const playground *play) {
    uint64_t hash;
    assert_ok(karst_scene_hash(play->scene, NULL, &hash));
    return hash;
}

void check_near(double value, double expected, double tolerance, const char *name, const char *file, int line) {
    if (fabs(value - expected) <= tolerance) return;
    print_error("%s is %.9g, not %.9g within %g\n", name, value, expected, tolerance);
    _fail(file, line);
}

karst_component unchecked_type(playground *play, const char *name) {
    karst_component type = karst_component_find(play->scene, name);
    karst_component_desc desc = {.struct_size = sizeof desc};
    assert_ok(karst_component_describe(play->scene, type, &desc));
    assert_ok(karst_component_register(play->scene, &desc, &type));
    return type;
}
