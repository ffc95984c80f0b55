// Answers from the engine's subsystems. None of them looks at the dense array's values.
#include "witnesses.h"

#include <math.h>

enum { LONGEST_PATH = 512, MOST_STEPS = 200 };

#define TICK (1.0 / 60)

static double length_of(karst_dvec3 vector) { return sqrt(dot(vector, vector)); }

static karst_dvec3 widened(karst_vec3 vector) { return (karst_dvec3){vector.x, vector.y, vector.z}; }

static karst_ray ray_of(const probe *asked) {
    return (karst_ray){asked->from, {(float)asked->travel.x, (float)asked->travel.y, (float)asked->travel.z}, 0};
}

answer ray_sight(const landscape *world, const probe *asked) {
    const karst_ray ray = ray_of(asked);
    karst_hit hit;
    assert_ok(karst_grid_raycast(world->grid, &ray, &hit));
    return (answer){hit.distance, .value = hit.value};
}

answer scene_ray_sight(const landscape *world, const probe *asked) {
    const karst_ray ray = ray_of(asked);
    karst_scene_hit hit;
    assert_ok(karst_scene_trace(world->scene, &ray, 1, &hit, NULL));
    return (answer){hit.distance, .value = hit.value};
}

static karst_dvec3 cross(karst_dvec3 a, karst_dvec3 b) {
    return (karst_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// As a share of the travel. Only a triangle's front is hit, so one that winds the wrong way is missed.
static double fraction_to_triangle(const karst_mesh *mesh, uint32_t first_index, karst_dvec3 from, karst_dvec3 travel) {
    karst_dvec3 corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        const float *position = mesh->vertices[mesh->indices[first_index + i]].position;
        corners[i] = (karst_dvec3){position[0] - from.x, position[1] - from.y, position[2] - from.z};
    }
    for (int i = 0; i < 3; i++) {
        if (dot(cross(corners[i], corners[(i + 1) % 3]), travel) >= 0) return INFINITY;
    }
    const karst_dvec3 normal = cross(moved(corners[1], corners[0], -1), moved(corners[2], corners[0], -1));
    const double fraction = dot(normal, corners[0]) / dot(normal, travel);
    return fraction >= 0 ? fraction : INFINITY;
}

static answer mesh_sight(const landscape *world, const probe *asked, int profile) {
    answer first = {.measure = INFINITY};
    for (size_t held = 0; held < world->meshes.count; held++) {
        if (world->meshes.held[held].profile.id != world->profiles[profile].id) continue;
        const karst_mesh *mesh = world->meshes.held[held].mesh;
        const karst_dvec3 from = moved(asked->from, corner_of(mesh->section.min), -1);
        for (uint32_t i = 0; i < mesh->index_count; i += 3) {
            const double fraction = fraction_to_triangle(mesh, i, from, asked->travel);
            if (fraction < first.measure)
                first = (answer){fraction, .value = mesh->vertices[mesh->indices[i]].identity.value};
        }
    }
    first.measure *= length_of(asked->travel);
    return first;
}

answer greedy_mesh_sight(const landscape *world, const probe *asked) { return mesh_sight(world, asked, MESH_GREEDY); }

answer simple_mesh_sight(const landscape *world, const probe *asked) { return mesh_sight(world, asked, MESH_SIMPLE); }

answer watertight_mesh_sight(const landscape *world, const probe *asked) {
    return mesh_sight(world, asked, MESH_WATERTIGHT);
}

answer collision_box_sweep(const landscape *world, const probe *asked) {
    size_t count;
    const karst_collision_section *sections = karst_collision_sections(world->collision, &count);
    double nearest = INFINITY;
    for (size_t section = 0; section < count; section++) {
        for (size_t i = 0; i < sections[section].box_count; i++) {
            const karst_collision_box *box = &sections[section].boxes[i];
            const karst_dbox solid = {widened(box->min), widened(box->max)};
            nearest = fmin(nearest, distance_to_box(asked, sections[section].position, solid));
        }
    }
    return (answer){.measure = nearest};
}

answer cast_sweep(const landscape *world, const probe *asked) {
    const karst_cast cast = {.center = asked->from, .size = asked->size, .travel = asked->travel};
    karst_cast_hit hit;
    assert_ok(karst_physics_cast(world->physics, &cast, 1, &hit, NULL));
    return (answer){.measure = hit.entity.id ? hit.fraction * length_of(asked->travel) : INFINITY};
}

/// It neither floats nor is slowed in a liquid, and takes up any pace at once.
static karst_character character_at(karst_dvec3 feet, double width, double height) {
    karst_character made = {.struct_size = sizeof made};
    assert_ok(karst_character_init(&made, feet));
    made.radius = width / 2;
    made.height = made.eye_height = height;
    made.max_step = WALKER_STEP / 16.0;
    made.buoyancy = made.drag = 0;
    made.gravity = 200;
    made.ground_acceleration = made.air_acceleration = 5000;
    made.swim_speed = made.walk_speed = 15;
    return made;
}

answer character_sweep(const landscape *world, const probe *asked) {
    const karst_dvec3 feet = {asked->from.x, asked->from.y - asked->size.y / 2, asked->from.z};
    karst_character falling = character_at(feet, asked->size.x, asked->size.y);
    for (int step = 0; step < MOST_STEPS && falling.position.y > feet.y + asked->travel.y; step++) {
        assert_ok(karst_character_step(&falling, world->grid, TICK, NULL));
        if (falling.state & KARST_ON_GROUND) return (answer){.measure = feet.y - falling.position.y};
    }
    return (answer){.measure = INFINITY};
}

static answer answer_of(karst_column column) { return (answer){column.height, column.surface, column.liquid}; }

answer survey_surface(const landscape *world, const probe *asked) {
    const karst_box room = world->array.box;
    const karst_box shaft = {{asked->start.x, room.min.y, asked->start.z},
                             {asked->start.x, room.max.y, asked->start.z}};
    karst_column column;
    assert_ok(karst_grid_survey(world->grid, shaft, &column, 1));
    return answer_of(column);
}

/// The picture must show something just where the column holds something.
answer map_surface(const landscape *world, const probe *asked) {
    karst_column column;
    uint8_t pixel[4];
    assert_ok(karst_map_draw(world->map, world->grid,
                             KARST_DESC(karst_map_picture, .width = 1, .height = 1, .left = asked->start.x,
                                        .top = asked->start.z, .pixels = pixel)));
    assert_ok(karst_map_column(world->map, world->grid, asked->start.x, asked->start.z, &column, NULL));
    assert_int_equal(pixel[3] != 0, column.surface || column.liquid);
    return answer_of(column);
}

/// Every shape here is at its highest in the middle of its cell.
answer ray_surface(const landscape *world, const probe *asked) {
    karst_ray ray = {{asked->start.x + 0.47, world->array.box.max.y + 2, asked->start.z + 0.47}, {0, -1, 0}, 0};
    karst_voxel liquid = KARST_AIR;
    for (karst_hit hit;;) {
        assert_ok(karst_grid_raycast(world->grid, &ray, &hit));
        const karst_block block = landscape_block(world, hit.value);
        if (!hit.value || bears_weight(&block)) return (answer){ray.origin.y - hit.distance, hit.value, liquid};
        if (block.flags & KARST_BLOCK_LIQUID && !liquid) liquid = hit.value;
        ray.origin.y = hit.cell.y;
    }
}

static karst_route find_path(const landscape *world, const probe *asked, karst_waypoint path[LONGEST_PATH]) {
    karst_route route = {.struct_size = sizeof route};
    assert_ok(
        karst_navigator_path(world->navigator, world->grid, asked->start, asked->goal, path, LONGEST_PATH, &route));
    assert_true(route.count <= LONGEST_PATH);
    if (route.outcome != KARST_ROUTE_FOUND) route.length = INFINITY;
    return route;
}

answer navigator_route(const landscape *world, const probe *asked) {
    karst_waypoint path[LONGEST_PATH];
    return (answer){.measure = find_path(world, asked, path).length};
}

static karst_dvec3 feet_at(karst_waypoint place) {
    return moved(corner_of(place.cell), (karst_dvec3){0.5, place.rise, 0.5}, 1);
}

/// Whether it comes to stand there, dry.
static bool walk_to(karst_character *walker, const karst_grid *grid, karst_dvec3 goal) {
    for (int step = 0; step < MOST_STEPS; step++) {
        const karst_dvec3 left = moved(goal, walker->position, -1);
        if (length_of(left) < 1e-3 && walker->state & KARST_ON_GROUND) return walker->submersion == 0;
        walker->wish = moved((karst_dvec3){0}, (karst_dvec3){left.x, 0, left.z}, 1 / (walker->walk_speed * TICK));
        assert_ok(karst_character_step(walker, grid, TICK, NULL));
    }
    return false;
}

answer character_route(const landscape *world, const probe *asked) {
    karst_waypoint path[LONGEST_PATH];
    const karst_route route = find_path(world, asked, path);
    if (route.count == 0) return (answer){.measure = INFINITY};
    karst_character walker = character_at(feet_at(path[0]), 0.9, WALKER_HEIGHT / 16.0);
    for (size_t i = 0; i < route.count; i++) {
        if (!walk_to(&walker, world->grid, feet_at(path[i]))) return (answer){.measure = NAN};
    }
    return (answer){.measure = route.length};
}
