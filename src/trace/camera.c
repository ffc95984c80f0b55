// Cuts a camera's picture into tiles, and gives each to the tracer that can take it.
#include "base/desc.h"
#include "base/error.h"
#include "base/tasks.h"
#include "trace/kernel.h"

static tile tile_at(const camera_view *view, uint32_t x, uint32_t y, const karst_hit_planes *planes, size_t first) {
    tile pixels = {.first_x = (float)x + 0.5F - (float)view->width / 2 + view->shift[0],
                   .first_y = (float)y + 0.5F - (float)view->height / 2 + view->shift[1],
                   .parallel = view->parallel,
                   .width = MIN(view->width - x, TILE_SIDE),
                   .height = MIN(view->height - y, TILE_SIDE),
                   .planes = planes,
                   .first = first};
    const dvec3 origin = view->parallel ? dvec3_add(view->eye, view_offset(view, x + 0.5, y + 0.5)) : view->eye;
    for (uint32_t axis = 0; axis < 3; axis++) {
        pixels.origin[axis] = dvec3_axis(origin, axis);
        pixels.forward[axis] = (float)dvec3_axis(view->forward, axis);
        (view->parallel ? pixels.move_right : pixels.turn_right)[axis] = (float)dvec3_axis(view->right, axis);
        (view->parallel ? pixels.move_down : pixels.turn_down)[axis] = (float)dvec3_axis(view->down, axis);
    }
    return pixels;
}

/// How far all of a view's rays can go before they could meet the grid, if the camera is not near it.
static double head_start(const shot *taken) {
    const dvec3 eye = taken->view.eye;
    if (target_is_near(&taken->aim, (double[]){eye.x, eye.y, eye.z})) return 0;
    const aabb reach = aabb_of_region(&taken->aim.reach);
    const double nearest = kst_view_depths(&taken->view, &reach).low;
    return nearest < INFINITY ? MAX(nearest * (1 - 0x1p-40) - 2, 0) : 0;
}

/// A pixel's ray from some way along it. From far off, a direction rounded to f32 would stray by whole voxels.
static karst_ray pixel_ray(const camera_view *view, uint32_t x, uint32_t y, double skipped) {
    karst_ray ray = view_ray(view, x + 0.5, y + 0.5);
    if (skipped == 0) return ray;
    const dvec3 turned = dvec3_unit(dvec3_add(view->forward, view_offset(view, x + 0.5, y + 0.5)));
    ray.origin = dvec3_along(ray.origin, view->parallel ? view->forward : turned, skipped);
    return ray;
}

/// For a camera so far off, or a grid so large, that each ray needs its own start.
static void trace_as_rays(const shot *taken, uint32_t x, uint32_t y, const tile *pixels) {
    karst_ray rays[TILE_PIXELS];
    karst_hit hits[TILE_PIXELS];
    uint8_t places[TILE_PIXELS];
    const double skipped = head_start(taken);
    size_t count = 0;
    for (uint32_t row = 0; row < pixels->height; row++) {
        for (uint32_t column = 0; column < pixels->width; column++) {
            if (!tile_wants(pixels, column, row)) continue;
            places[count] = (uint8_t)(row * TILE_SIDE + column);
            rays[count++] = pixel_ray(&taken->view, x + column, y + row, skipped);
        }
    }
    kst_trace_batch(taken->tracer, &taken->aim, &(ray_batch){rays, count, hits, NULL});
    for (uint32_t i = 0; i < count; i++) {
        hits[i].distance += skipped;
        tile_store(pixels, places[i] % TILE_SIDE, places[i] / TILE_SIDE, &hits[i]);
    }
}

/// When a course has come a distance from its ray's origin. The course may start later on, so go by a plane's time.
static double time_at_distance(const course *plotted, const trace_target *aim, const karst_ray *ray, double distance) {
    const uint32_t fastest = plotted->pace[0] == 1 ? 0 : plotted->pace[1] == 1 ? 1 : 2;
    const bool mirrored = is_mirrored(plotted->mirror, fastest);
    const dvec3 reached = dvec3_along(ray->origin, dvec3_unit(dvec3_of_vec3(ray->direction)), distance);
    const double position = mirrored ? -dvec3_axis(reached, fastest) : dvec3_axis(reached, fastest);
    return position - (double)(root_near_side(aim, fastest, mirrored) - plotted->corner[fastest]) +
           plotted->gap[fastest];
}

uint32_t kst_shot_count_reads(const shot *taken, uint32_t x, uint32_t y, double distance) {
    const double skipped = head_start(taken);
    const karst_ray ray = pixel_ray(&taken->view, x, y, skipped);
    course plotted;
    if (kst_course_plot(&plotted, &taken->aim, &ray) != RAY_TRACED) return 0;
    if (distance < INFINITY) {
        const double time = time_at_distance(&plotted, &taken->aim, &ray, distance * READS_MARGIN - skipped);
        plotted.limit = MIN(plotted.limit, MAX(time, 0));
    }
    landing landed;
    crossing entry;
    uint32_t reads = 0;
    kst_trace_single(&taken->aim, &plotted, &landed, &entry, &reads);
    return reads;
}

void kst_shot_trace_tile(const shot *taken, uint32_t x, uint32_t y, const pixel_set *wanted,
                         const karst_hit_planes *planes, size_t first) {
    const trace_target *aim = &taken->aim;
    tile pixels = tile_at(&taken->view, x, y, planes, first);
    pixels.wanted = wanted;
    if (aim->vast || !aim->tree.root.record || !target_is_near(aim, pixels.origin)) {
        trace_as_rays(taken, x, y, &pixels);
    } else if (!kst_trace_tile(taken->tracer, aim, &pixels)) {
        kst_trace_tile_apart(taken->tracer, aim, &pixels);
    }
    for (uint32_t row = 0; planes->reads && row < pixels.height; row++) {
        uint32_t *reads = planes->reads + first + (size_t)row * planes->width;
        for (uint32_t column = 0; column < pixels.width; column++)
            reads[column] = kst_shot_count_reads(taken, x + column, y + row, INFINITY);
    }
}

typedef struct camera_job {
    shot taken;
    karst_hit_planes planes;
} camera_job;

static void trace_tile_row(void *context, uint32_t row) {
    const camera_job *job = context;
    const uint32_t y = row * TILE_SIDE;
    for (uint32_t x = 0; x < job->planes.width; x += TILE_SIDE) {
        kst_shot_trace_tile(&job->taken, x, y, NULL, &job->planes, (size_t)y * job->planes.width + x);
    }
}

karst_status karst_grid_trace_camera(const karst_grid *grid, const karst_camera *camera, const karst_hit_planes *planes,
                                     const karst_trace_desc *desc) {
    REQUIRE(grid);
    REQUIRE(planes);
    karst_trace_desc options;
    karst_tasks tasks;
    camera_job job = {.taken.aim = kst_target_of(grid)};
    TRY(DESC_READ(karst_hit_planes, &job.planes, planes));
    TRY(DESC_READ(karst_trace_desc, &options, desc));
    TRY(DESC_READ(karst_tasks, &tasks, options.tasks));
    TRY(kst_kernel_find(options.kernel, &job.taken.tracer));
    TRY(kst_camera_view(camera, job.planes.width, job.planes.height, &job.taken.view));
    run_tasks(&tasks, trace_tile_row, &job, tiles_across(job.planes.height));
    return KARST_OK;
}
