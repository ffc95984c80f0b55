// Streams a grid about one viewer, and checks pictures of it against the generator's columns.
#include "vista.h"

#include <math.h>

enum { RELIEF = 24, COARSEST_CELL = 1 << VISTA_LEVELS };

karst_grid *endless_create(const char *name, const char *settings) {
    karst_generator *generator = terrain_create(name ? name : "layered", settings ? settings : "feature_size=256");
    karst_grid *grid;
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    karst_generator_destroy(generator);
    return grid;
}

static double size_of(const vista *opened) { return opened->voxel_size * opened->place.scale.x; }

vista vista_open(karst_grid *grid, bool is_askew) {
    vista opened = {.grid = grid, .place = {.rotation.w = 1, .scale = {1, 1, 1}}, .voxel_size = is_askew ? 0.3 : 1};
    if (is_askew)
        opened.place = (karst_transform){{1e6, -70, 33}, karst_quat_turn((karst_dvec3){1, 2, 3}, 50), {2, 2, 2}};
    assert_ok(karst_scene_create(NULL, &opened.scene));
    opened.entity = yard_place(opened.scene, grid, &opened.place, opened.voxel_size);
    assert_ok(karst_stream_create(grid, KARST_DESC(karst_stream_desc, .far_levels = VISTA_LEVELS), &opened.stream));
    assert_ok(karst_stream_set_transform(opened.stream, &opened.place, opened.voxel_size));
    assert_ok(karst_stream_add_viewer(opened.stream, NULL, &opened.viewer));
    vista_move(&opened, opened.eye);
    return opened;
}

void vista_close(vista *opened) {
    karst_stream_destroy(opened->stream);
    karst_scene_destroy(opened->scene);
}

void vista_move(vista *opened, karst_dvec3 eye) {
    opened->eye = eye;
    assert_ok(karst_stream_set_viewer(opened->stream, opened->viewer,
                                      KARST_DESC(karst_viewer_desc, .position = vista_point(opened, eye),
                                                 .load_radius = VISTA_RADIUS * size_of(opened))));
}

void vista_settle(vista *opened, karst_dvec3 eye) {
    vista_move(opened, eye);
    assert_ok(karst_stream_flush(opened->stream));
    opened->settled_eye = eye;
}

static karst_dvec3 along(karst_dvec3 from, karst_dvec3 step, double times) {
    return (karst_dvec3){from.x + step.x * times, from.y + step.y * times, from.z + step.z * times};
}

static karst_dvec3 turned(karst_quat q, karst_dvec3 v) {
    const karst_dvec3 a = {q.y * v.z - q.z * v.y, q.z * v.x - q.x * v.z, q.x * v.y - q.y * v.x};
    const karst_dvec3 b = {q.y * a.z - q.z * a.y, q.z * a.x - q.x * a.z, q.x * a.y - q.y * a.x};
    return along(along(v, a, 2 * q.w), b, 2);
}

karst_dvec3 vista_point(const vista *opened, karst_dvec3 point) {
    return along(opened->place.position, turned(opened->place.rotation, point), size_of(opened));
}

void vista_place(const vista *opened, karst_scene *scene, karst_grid *prop, karst_dvec3 point) {
    yard_place(scene, prop, &(karst_transform){vista_point(opened, point), {.w = 1}, {1, 1, 1}}, 1);
}

karst_camera vista_camera(const vista *opened, karst_dvec3 target) {
    return *KARST_DESC(karst_camera, .eye = vista_point(opened, opened->eye), .target = vista_point(opened, target),
                       .up = turned(opened->place.rotation, (karst_dvec3){0, 1, 0}));
}

snapshot snapshot_of(karst_renderer *renderer, const karst_scene *scene, const karst_grid *grid,
                     const karst_camera *camera, karst_render_mode mode) {
    snapshot taken;
    const karst_picture *picture = KARST_DESC(karst_picture, .mode = mode, .width = VISTA_WIDTH, .height = VISTA_HEIGHT,
                                              .pixels = (uint8_t *)taken.pixels, .depths = taken.depths);
    assert_ok(scene ? karst_renderer_draw_scene(renderer, scene, camera, picture)
                    : karst_renderer_draw(renderer, grid, camera, picture));
    return taken;
}

static double ground_height(const vista *opened, karst_dvec3 point) {
    const int32_t x = (int32_t)floor(point.x), z = (int32_t)floor(point.z);
    terrain_cells column =
        terrain_read(karst_grid_generator(opened->grid), (karst_box){{x, -RELIEF - 2, z}, {x, RELIEF, z}}, 0);
    const int32_t top = terrain_top(&column, x, z);
    free(column.values);
    return top + 1;
}

/// From the viewer, or from where it last settled if that is farther.
static double range_of(const vista *opened, karst_dvec3 point) {
    return fmax(hypot(point.x - opened->eye.x, point.z - opened->eye.z),
                hypot(point.x - opened->settled_eye.x, point.z - opened->settled_eye.z));
}

/// Tells whether the ray had to hit.
static bool check_ray(const vista *opened, karst_dvec3 direction, double distance) {
    const double to_floor = (-RELIEF - COARSEST_CELL - opened->eye.y) / direction.y;
    if (direction.y >= 0 || range_of(opened, along(opened->eye, direction, to_floor)) > VISTA_REACH) return false;
    const karst_dvec3 point = along(opened->eye, direction, distance);
    if (distance == INFINITY) fail_msg("a ray along (%g, %g, %g) fell through", direction.x, direction.y, direction.z);
    const double cell = fmax(2 * fmax(range_of(opened, point), opened->eye.y - point.y) / VISTA_RADIUS, 1);
    const double height = ground_height(opened, point);
    if (fabs(point.y - height) > fmin(cell, COARSEST_CELL) + 2)
        fail_msg("a ray hit (%g, %g, %g), where the ground is at %g", point.x, point.y, point.z, height);
    return true;
}

static size_t check_picture(const vista *opened, karst_renderer *renderer, karst_dvec3 forward) {
    const karst_dvec3 target = along(opened->eye, forward, 100);
    const karst_camera own = *KARST_DESC(karst_camera, .eye = opened->eye, .target = target),
                       placed = vista_camera(opened, target);
    const snapshot taken = snapshot_of(renderer, opened->scene, NULL, &placed, KARST_RENDER_FLAT);
    size_t checked = 0;
    for (uint32_t i = 0; i < VISTA_PIXELS; i++) {
        const uint32_t x = i % VISTA_WIDTH, y = i / VISTA_WIDTH;
        karst_ray ray;
        assert_ok(karst_camera_ray(&own, VISTA_WIDTH, VISTA_HEIGHT, x + 0.5, y + 0.5, &ray));
        const karst_dvec3 direction = {ray.direction.x, ray.direction.y, ray.direction.z};
        const double cosine = direction.x * forward.x + direction.y * forward.y + direction.z * forward.z;
        checked += check_ray(opened, direction, taken.depths[i] / cosine / size_of(opened));
    }
    return checked;
}

void assert_no_holes(const vista *opened, karst_renderer *renderer) {
    const double pitch = 0.5;
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const double yaw = 0.3 + 1.57 * quarter;
        const karst_dvec3 forward = {cos(yaw) * cos(pitch), -sin(pitch), sin(yaw) * cos(pitch)};
        assert_true(check_picture(opened, renderer, forward) > VISTA_PIXELS / 2);
    }
}

static uint64_t jobs_waiting(const vista *opened) {
    karst_stream_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_stream_measure(opened->stream, &stats));
    return stats.waiting;
}

void assert_no_holes_on_a_journey(karst_renderer *renderer, bool is_askew) {
    static const karst_dvec3 stops[] = {{-70001.3, 130.4, 9e6}, {10.3, 45.2, -20.6}};
    vista opened = vista_open(endless_create(NULL, NULL), is_askew);
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        vista_settle(&opened, stops[i]);
        assert_no_holes(&opened, renderer);
    }
    vista_move(&opened, (karst_dvec3){230.3, 50.2, 100.6});
    uint32_t pumps = 0;
    do {
        assert_ok(karst_stream_pump(opened.stream, KARST_DESC(karst_pump_desc, .max_jobs = 1 + 3 * pumps++)));
        assert_no_holes(&opened, renderer);
    } while (jobs_waiting(&opened));
    assert_true(pumps > 2);
    vista_close(&opened);
}
