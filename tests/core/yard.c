// Makes and disturbs yards, and answers by brute force.
#include "yard.h"

#include <math.h>

enum { YARD_GRIDS = 4 };

karst_dvec3 yard_point(rng *random, double reach) {
    karst_dvec3 point;
    point.x = rng_real(random, -reach, reach);
    point.y = rng_real(random, -reach, reach);
    point.z = rng_real(random, -reach, reach);
    return point;
}

/// Turned freely, by quarter turns, or not at all.
static karst_transform random_transform(rng *random) {
    const double scale = rng_one_in(random, 2) ? 1 : rng_real(random, 0.7, 1.4);
    karst_transform made = {yard_point(random, YARD_REACH * 0.6), {0, 0, 0, 1}, {scale, scale, scale}};
    const karst_dvec3 axis = yard_point(random, 1);
    const uint32_t kind = rng_below(random, 4);
    if (kind == 0)
        made.rotation = karst_quat_turn((karst_dvec3){axis.x > 0, axis.x <= 0, 0}, 90.0 * rng_below(random, 4));
    if (kind >= 2) made.rotation = karst_quat_turn(axis, rng_real(random, 0, 360));
    return made;
}

/// Each grid has a block set of its own, in which the same id looks different.
static void add_random_grid(karst_scene *scene, rng *random, const karst_allocator *allocator, uint32_t number) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .allocator = allocator));
    const char name[] = {(char)('a' + number), 0};
    karst_voxel block;
    assert_ok(karst_blocks_add(karst_grid_blocks(grid),
                               KARST_DESC(karst_block, .name = name, .look = KARST_RGB(60 * number, 200, 9)), &block));
    assert_ok(karst_grid_fill_box(grid, all(0), all(3), block, NULL));
    for (uint32_t i = 0; i < 60; i++)
        assert_ok(karst_grid_set(grid, random_cell(random, cube_around(all(0), 4)), KARST_RGB(i, number, 255), NULL));
    if (number % 2) assert_ok(karst_grid_pack(grid));
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), NULL));
    karst_grid_destroy(grid);
}

static karst_grid_id random_grid(const karst_scene *scene, rng *random) {
    karst_grid_id id = karst_scene_next_grid(scene, (karst_grid_id){0});
    for (uint32_t steps = rng_below(random, YARD_GRIDS); steps; steps--) id = karst_scene_next_grid(scene, id);
    return id;
}

static karst_entity root_of(const karst_scene *scene) { return karst_scene_next(scene, (karst_entity){0}); }

/// Any but the root, or none.
static karst_entity random_member(const karst_scene *scene, rng *random) {
    karst_entity entity = root_of(scene);
    for (uint32_t steps = 1 + rng_below(random, (uint32_t)karst_scene_count(scene)); steps; steps--)
        entity = karst_scene_next(scene, entity);
    return entity;
}

static void spawn_member(karst_scene *scene, rng *random) {
    const karst_transform transform = random_transform(random);
    karst_entity parent = random_member(scene, random), entity;
    if (!parent.id || !rng_one_in(random, 3)) parent = root_of(scene);
    const uint32_t disabled = rng_one_in(random, 10);
    assert_ok(karst_entity_spawn(
        scene, KARST_DESC(karst_entity_desc, .parent = parent, .transform = &transform, .disabled = disabled),
        &entity));
    const karst_grid_id grid = random_grid(scene, random);
    if (!rng_one_in(random, 8)) assert_ok(karst_entity_show(scene, entity, grid, 0.5 * rng_between(random, 1, 3)));
}

karst_scene *yard_create(rng *random, double x, uint32_t entities, const karst_allocator *allocator) {
    karst_scene *scene;
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = allocator), &scene));
    for (uint32_t number = 0; number < YARD_GRIDS; number++) add_random_grid(scene, random, allocator, number);
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .transform = KARST_AT(x, 0, 0)), NULL));
    for (uint32_t i = 0; i < entities; i++) spawn_member(scene, random);
    return scene;
}

static void edit_random_grid(karst_scene *scene, rng *random) {
    karst_grid *grid = karst_scene_grid(scene, random_grid(scene, random));
    const karst_ivec3 center = random_cell(random, cube_around(all(0), 9));
    if (rng_one_in(random, 8)) {
        assert_ok(karst_grid_clear(grid, NULL));
    } else if (rng_one_in(random, 2)) {
        assert_ok(karst_grid_set(grid, center, GREEN, NULL));
    } else {
        assert_ok(karst_grid_fill_ball(grid, center, 2, rng_one_in(random, 4) ? KARST_AIR : RED, NULL));
    }
}

void yard_disturb(karst_scene *scene, rng *random) {
    const karst_entity entity = random_member(scene, random), other = random_member(scene, random);
    const karst_transform transform = random_transform(random);
    const uint32_t choice = entity.id ? rng_below(random, 10) : 0;
    if (choice <= 1) spawn_member(scene, random);
    if (choice == 2) assert_ok(karst_entity_despawn(scene, entity, rng_one_in(random, 2) ? KARST_KEEP_CHILDREN : 0));
    if (choice == 3 || choice == 4) assert_ok(karst_entity_set_transform(scene, entity, &transform));
    if (choice == 5) assert_ok(karst_entity_set_enabled(scene, entity, !rng_one_in(random, 3)));
    if (choice == 6 && karst_entity_reparent(scene, entity, other.id ? other : root_of(scene), NULL) != KARST_OK)
        assert_ok(karst_component_remove(scene, entity, KARST_PLACED_GRID));
    if (choice == 7) assert_ok(karst_entity_show(scene, entity, random_grid(scene, random), 0.75));
    if (choice >= 8) edit_random_grid(scene, random);
}

karst_entity yard_place(karst_scene *scene, karst_grid *grid, const karst_transform *transform, double voxel_size) {
    karst_entity entity;
    karst_grid_id id;
    assert_ok(karst_scene_add_grid(scene, grid, NULL, &id));
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .transform = transform), &entity));
    assert_ok(karst_entity_show(scene, entity, id, voxel_size));
    karst_grid_destroy(grid);
    return entity;
}

static bool is_enabled(const karst_scene *scene, karst_entity entity) {
    karst_entity_info info = {.struct_size = sizeof info, .enabled = 1, .parent = entity};
    while (info.enabled && info.parent.id) assert_ok(karst_entity_get(scene, info.parent, &info));
    return info.enabled;
}

static void add_cubes(cube_list *cubes, const karst_scene *scene, karst_entity entity,
                      const karst_placed_grid *placed) {
    const karst_grid *grid = karst_scene_grid(scene, placed->grid);
    karst_transform world;
    assert_ok(karst_entity_world_transform(scene, entity, &world));
    const double x = world.rotation.x, y = world.rotation.y, z = world.rotation.z, w = world.rotation.w;
    const double size = placed->voxel_size * world.scale.x,
                 origin[3] = {world.position.x, world.position.y, world.position.z};
    cube made = {.entity = entity,
                 .axes = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                          {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                          {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}},
                 .half = size / 2};
    cube *grown = realloc(cubes->items, (cubes->count + (size_t)karst_grid_count(grid) + 1) * sizeof made);
    assert_non_null(grown);
    cubes->items = grown;
    const karst_box box = bounds_of(grid);
    FOR_EACH_CELL(cell, box) {
        made.cell = cell;
        made.value = karst_grid_get(grid, cell);
        if (!made.value) continue;
        made.look = karst_blocks_look(karst_grid_blocks(grid), made.value);
        for (size_t k = 0; k < 3; k++) {
            made.center[k] = origin[k] + size * ((cell.x + 0.5) * made.axes[0][k] + (cell.y + 0.5) * made.axes[1][k] +
                                                 (cell.z + 0.5) * made.axes[2][k]);
        }
        cubes->items[cubes->count++] = made;
    }
}

cube_list yard_cubes(const karst_scene *scene) {
    cube_list cubes = {0};
    for (karst_entity entity = root_of(scene); entity.id; entity = karst_scene_next(scene, entity)) {
        const void *placed;
        assert_ok(karst_component_get(scene, entity, KARST_PLACED_GRID, &placed));
        if (placed && is_enabled(scene, entity)) add_cubes(&cubes, scene, entity, placed);
    }
    return cubes;
}

cube cube_of_box(karst_dvec3 center, double half) {
    return (cube){.center = {center.x, center.y, center.z}, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .half = half};
}

static double along_axis(const cube *voxel, size_t axis, karst_dvec3 v) {
    return v.x * voxel->axes[axis][0] + v.y * voxel->axes[axis][1] + v.z * voxel->axes[axis][2];
}

static karst_dvec3 from_center(const cube *voxel, karst_dvec3 point) {
    return (karst_dvec3){point.x - voxel->center[0], point.y - voxel->center[1], point.z - voxel->center[2]};
}

double cube_distance(const cube *voxel, karst_dvec3 point) {
    double squares = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double outside = fabs(along_axis(voxel, axis, from_center(voxel, point))) - voxel->half;
        if (outside > 0) squares += outside * outside;
    }
    return sqrt(squares);
}

karst_dvec3 cube_corner(const cube *voxel, uint32_t corner) {
    double point[3] = {voxel->center[0], voxel->center[1], voxel->center[2]};
    for (uint32_t i = 0; i < 9; i++)
        point[i % 3] += (corner >> i / 3 & 1 ? voxel->half : -voxel->half) * voxel->axes[i / 3][i % 3];
    return (karst_dvec3){point[0], point[1], point[2]};
}

/// The multiple of `step` at which a ray enters a cube, or infinity.
static double cube_entry(const cube *voxel, karst_dvec3 start, karst_dvec3 step, karst_face *face) {
    double enters = 0, leaves = INFINITY;
    *face = KARST_FACE_NONE;
    for (size_t axis = 0; axis < 3 && enters < leaves; axis++) {
        const double from = along_axis(voxel, axis, from_center(voxel, start)), speed = along_axis(voxel, axis, step);
        const double near = (-copysign(voxel->half, speed) - from) / speed,
                     far = (copysign(voxel->half, speed) - from) / speed;
        if (near > enters) {
            enters = near;
            *face = (karst_face)(KARST_FACE_NEG_X + 2 * axis + (speed < 0));
        }
        if (far < leaves) leaves = far;
    }
    return enters < leaves ? enters : INFINITY;
}

static bool an_edge_enters(const cube *a, const cube *b) {
    for (uint32_t i = 0; i < 24; i++) {
        const karst_dvec3 from = cube_corner(a, i % 8), to = cube_corner(a, i % 8 ^ 1U << i / 8);
        karst_face unused;
        if (cube_entry(b, from, (karst_dvec3){to.x - from.x, to.y - from.y, to.z - from.z}, &unused) < 1) return true;
    }
    return false;
}

/// Each corner of what two convex solids share lies on an edge of one of them.
bool cubes_overlap(const cube *a, const cube *b) {
    if (cube_distance(a, (karst_dvec3){b->center[0], b->center[1], b->center[2]}) > 2 * b->half) return false;
    return an_edge_enters(a, b) || an_edge_enters(b, a);
}

karst_scene_hit cubes_raycast(const cube_list *cubes, const karst_ray *ray, const cube **struck) {
    const double x = ray->direction.x, y = ray->direction.y, z = ray->direction.z, length = sqrt(x * x + y * y + z * z);
    const karst_dvec3 step = {x / length, y / length, z / length};
    karst_scene_hit best = {.distance = INFINITY};
    for (size_t i = 0; i < cubes->count; i++) {
        const cube *voxel = &cubes->items[i];
        karst_face face;
        const double distance = cube_entry(voxel, ray->origin, step, &face);
        if (distance == INFINITY || distance > best.distance || (ray->max_distance > 0 && distance > ray->max_distance))
            continue;
        if (distance == best.distance && karst_entity_index(voxel->entity) < karst_entity_index(best.entity)) continue;
        best = (karst_scene_hit){voxel->entity, voxel->cell, voxel->value, distance, .face = face};
        if (struck) *struck = voxel;
        if (face == KARST_FACE_NONE) continue;
        const double *axis = voxel->axes[(face - 1) / 2], sign = face % 2 ? -1 : 1;
        best.normal = (karst_vec3){(float)(sign * axis[0]), (float)(sign * axis[1]), (float)(sign * axis[2])};
    }
    return best;
}
