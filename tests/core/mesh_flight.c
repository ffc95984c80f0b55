// Flies over hills, and looks at the host's meshes.
#include "mesh_flight.h"

#include <math.h>

enum { EYE_HEIGHT = 30, DEEPEST = -FLIGHT_RELIEF - (2 << FLIGHT_FAR_LEVELS) };

karst_grid *new_hills(bool is_endless) {
    const karst_setting settings[] = {
        {"relief", "16"}, {"feature_size", "96"}, {"subsurface", ""}, {"deep", "#808080"}};
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .settings = settings, .setting_count = 2), &generator));
    assert_ok(is_endless ? karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid)
                         : karst_grid_generate(generator, between(at(-512, -64, -256), at(511, 63, 255)), NULL, &grid));
    karst_generator_destroy(generator);
    return grid;
}

mesh_flight mesh_flight_start(karst_grid *grid, uint32_t stream_workers, const karst_mesh_cache_desc *desc) {
    mesh_flight trip = {.grid = grid, .host = host_create(desc)};
    trip.profile = host_add_profile(&trip.host, NULL);
    assert_ok(karst_stream_create(
        grid, KARST_DESC(karst_stream_desc, .far_levels = FLIGHT_FAR_LEVELS, .workers = stream_workers), &trip.stream));
    assert_ok(karst_stream_add_viewer(trip.stream, NULL, &trip.viewer));
    mesh_flight_move(&trip, 0, 0);
    assert_ok(karst_stream_flush(trip.stream));
    return trip;
}

void mesh_flight_end(mesh_flight *trip) {
    karst_stream_destroy(trip->stream);
    karst_grid_destroy(trip->grid);
    host_destroy(&trip->host);
}

void mesh_flight_move(mesh_flight *trip, double x, double z) {
    trip->eye = (karst_dvec3){x, EYE_HEIGHT, z};
    assert_ok(
        karst_stream_set_viewer(trip->stream, trip->viewer,
                                KARST_DESC(karst_viewer_desc, .position = trip->eye, .load_radius = FLIGHT_RADIUS)));
}

size_t mesh_flight_update(mesh_flight *trip, uint32_t max_meshes) {
    assert_ok(
        karst_mesh_cache_update(trip->host.cache, trip->grid,
                                KARST_DESC(karst_mesh_update_desc, .max_meshes = max_meshes, .focus = &trip->eye)));
    return host_poll(&trip->host);
}

bool mesh_flight_is_behind(const mesh_flight *trip) {
    const karst_mesh_cache_stats stats = host_stats(&trip->host);
    return stats.waiting || stats.running;
}

void mesh_flight_check(const mesh_flight *trip) {
    const uint32_t levels = karst_grid_levels(trip->grid);
    for (size_t i = 0; i < trip->host.count; i++) assert_true(trip->host.held[i].level < levels);
    for (uint32_t level = 0; level < levels; level++) {
        karst_grid *frozen;
        assert_ok(karst_grid_freeze_level(trip->grid, level, &frozen));
        host_check_level(&trip->host, trip->profile,
                         KARST_DESC(karst_mesh_desc, .flags = level ? KARST_MESH_FROM_AFAR : 0), frozen,
                         bounds_of(frozen), level);
        karst_grid_destroy(frozen);
    }
}

/// From a section's corner, in its cells.
typedef struct segment {
    double from[3], along[3];
} segment;

static bool meets_box(const segment *sight, const double min[3], const double max[3]) {
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double a = (min[axis] - sight->from[axis]) / sight->along[axis];
        const double b = (max[axis] - sight->from[axis]) / sight->along[axis];
        enter = fmax(enter, fmin(a, b));
        leave = fmin(leave, fmax(a, b));
    }
    return enter <= leave;
}

static bool meets_quad(const segment *sight, const karst_mesh_vertex corners[4]) {
    double min[3], max[3], facing = 0;
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = fminf(corners[0].position[axis], corners[2].position[axis]);
        max[axis] = fmaxf(corners[0].position[axis], corners[2].position[axis]);
        facing += corners[0].normal[axis] * sight->along[axis];
    }
    return facing < 0 && meets_box(sight, min, max);
}

static bool meets_mesh(const karst_mesh_event *held, karst_dvec3 from, karst_dvec3 along, double side) {
    const karst_mesh *mesh = held->mesh;
    const karst_ivec3 corner = mesh->section.min;
    const double size = 1 << held->level;
    const segment sight = {{from.x / size - corner.x, from.y / size - corner.y, from.z / size - corner.z},
                           {along.x / size, along.y / size, along.z / size}};
    if (!meets_box(&sight, (double[3]){0, 0, 0}, (double[3]){side, side, side})) return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i += 4) {
        if (meets_quad(&sight, &mesh->vertices[i])) return true;
    }
    return false;
}

uint32_t mesh_flight_holes(const mesh_flight *trip, rng *random, uint32_t rays) {
    const double reach = 3 * FLIGHT_RADIUS;
    const karst_dvec3 from = {trip->eye.x + 0.37, trip->eye.y, trip->eye.z + 0.21};
    uint32_t holes = 0;
    for (uint32_t ray = 0; ray < rays; ray++) {
        karst_dvec3 along = {.x = rng_real(random, -reach, reach), .y = DEEPEST - from.y};
        along.z = rng_real(random, -reach, reach);
        size_t i = 0;
        while (i < trip->host.count && !meets_mesh(&trip->host.held[i], from, along, trip->host.side)) i++;
        holes += i == trip->host.count;
    }
    return holes;
}
