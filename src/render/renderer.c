// The renderer: checks what it is asked for, and gives it to the CPU's tasks or to a GPU.
#include "base/desc.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/tasks.h"
#include "render/cache.h"
#include "render/emitters.h"
#include "render/environment.h"
#include "render/film.h"
#include "render/film_kept.h"
#include "render/picture.h"

struct karst_renderer {
    karst_allocator allocator;
    karst_tasks tasks;
    const kernel *tracer;
    karst_gpu *gpu;
    lighting light;
    emitter_list *emitters;
    light_cache cache;
    kept_film paths;
    karst_renderer_stats stats;
};

karst_status karst_renderer_create(const karst_renderer_desc *desc, karst_renderer **renderer) {
    REQUIRE(renderer);
    karst_renderer_desc options;
    karst_renderer made = {0};
    TRY(DESC_READ(karst_renderer_desc, &options, desc));
    TRY(kst_allocator_read(&made.allocator, options.allocator));
    TRY(DESC_READ(karst_tasks, &made.tasks, options.tasks));
    TRY(kst_kernel_find(options.kernel, &made.tracer));
    TRY(kst_cache_init(&made.cache, options.light_cache_bytes));
    made.gpu = options.gpu;
    kst_lighting_init(&made.light);
    karst_renderer *kept = kst_allocate(&made.allocator, sizeof made);
    if (!kept) return KARST_ERROR_MEMORY;
    *kept = made;
    *renderer = kept;
    return KARST_OK;
}

void karst_renderer_destroy(karst_renderer *renderer) {
    if (!renderer) return;
    kst_cache_close(&renderer->allocator, &renderer->cache);
    kst_kept_film_drop(&renderer->allocator, &renderer->paths);
    kst_emitters_destroy(&renderer->allocator, renderer->emitters);
    kst_release(&renderer->allocator, renderer, sizeof *renderer);
}

typedef struct tile_rows {
    const drawing *job;
    uint32_t first; ///< The first row of the tasks now running.
} tile_rows;

static void draw_tile_row(void *context, uint32_t task) {
    const tile_rows *rows = context;
    const karst_picture *picture = &rows->job->picture;
    const uint32_t y = rows->first + task * TILE_SIDE;
    const size_t first_pixel = (size_t)y * picture->width;
    drawn_tile drawn = {0}; // A tile at the picture's edge fills only part, but all is shaded.
    for (uint32_t x = 0; x < picture->width; x += TILE_SIDE) {
        kst_draw_tile(rows->job, x, y, picture->depths != NULL, &drawn);
        kst_tile_copy(picture, x, y, drawn.colors, picture->pixels + first_pixel * sizeof *drawn.colors);
        if (picture->depths) kst_tile_copy(picture, x, y, drawn.depths, picture->depths + first_pixel);
    }
}

static karst_status draw_on_cpu(drawing *job) {
    const karst_picture *picture = &job->picture;
    if (job->cache) TRY(kst_cache_fill(job));
    if (picture->mode == KARST_RENDER_LIT) return kst_draw_lit(job);
    TRY(kst_drawing_prepare(job));
    const uint32_t end = picture->first_row + picture->row_count, step = rows_per_report(picture);
    for (tile_rows rows = {job, picture->first_row}; rows.first < end; rows.first += step) {
        TRY(report_row(job, rows.first));
        run_tasks(&job->asked.tasks, draw_tile_row, &rows, tiles_across(MIN(step, end - rows.first)));
    }
    return report_progress(picture->progress, picture->user, 1);
}

static lens lens_of(const drawing *job, const karst_camera *camera) {
    const camera_view *view = &job->view;
    const karst_picture *picture = &job->picture;
    const double focus =
        picture->focus_distance > 0 ? picture->focus_distance : dvec3_length(dvec3_sub(camera->target, camera->eye));
    return (lens){.middle_x = (float)view->width / 2,
                  .middle_y = (float)view->height / 2,
                  .radius = picture->aperture / 2,
                  .focus = (float)MIN(focus, 1e15),
                  .is_parallel = view->parallel,
                  .width = view->width,
                  .seed = picture->seed,
                  .forward = float3_of_dvec3(view->forward),
                  .right = float3_of_dvec3(view->right),
                  .down = float3_of_dvec3(view->down)};
}

static karst_status set_stage(karst_renderer *renderer, drawing *job, const karst_camera *camera) {
    karst_environment about = {.struct_size = sizeof about};
    const karst_scene *scene = job->asked.among.scene;
    TRY(scene && !job->picture.environment ? karst_scene_environment(scene, &about)
                                           : kst_environment_read(&about, job->picture.environment));
    job->glass = lens_of(job, camera);
    job->set = (stage){.day = kst_daylight_of(&about, job->view.eye.y),
                       .asked = &job->asked,
                       .tables = &renderer->light,
                       .eye = job->view.eye,
                       .is_rough = job->picture.flags & KARST_PICTURE_ROUGH,
                       .milliseconds = job->how.milliseconds};
    job->set.day.bounces = job->picture.bounces;
    TRY(kst_stage_set(&job->set));
    const bool is_lit = job->picture.mode == KARST_RENDER_LIT;
    if (is_lit && job->picture.flags & KARST_PICTURE_NO_CACHE) return KARST_OK;
    TRY(kst_emitters_update(&renderer->emitters, &job->set));
    return is_lit ? kst_cache_begin(&renderer->cache, job) : KARST_OK;
}

static karst_status draw_checked(karst_renderer *renderer, drawing *job, const karst_camera *camera) {
    karst_gpu *gpu = renderer->gpu;
    TRY(kst_roster_split(&job->asked.among, &renderer->allocator));
    if (mode_has_light(job->picture.mode)) TRY(set_stage(renderer, job, camera));
    if (job->picture.mode == KARST_RENDER_PATH && job->picture.flags & KARST_PICTURE_ACCUMULATE)
        return kst_kept_film_add(&renderer->paths, job, gpu);
    kst_kept_film_drop(&renderer->allocator, &renderer->paths);
    if (job->picture.mode == KARST_RENDER_PATH) return kst_draw_paths(job, gpu);
    return gpu ? ((const backend *)gpu)->draw(gpu, job) : draw_on_cpu(job);
}

static karst_status draw(karst_renderer *renderer, drawing *job, const karst_camera *camera,
                         const karst_picture *picture) {
    TRY(kst_picture_read(&job->picture, picture, renderer->gpu != NULL));
    TRY(kst_camera_view(camera, job->picture.width, job->picture.height, &job->view));
    view_subdivide(&job->view, job->picture.antialias);
    job->asked.allocator = &renderer->allocator;
    job->asked.tracer = renderer->tracer;
    job->asked.tasks = renderer->tasks;
    job->how = (shading){.mode = job->picture.mode,
                         .light = &renderer->light,
                         .view = &job->view,
                         .milliseconds = milliseconds_of(job->picture.seconds)};
    const karst_status status = draw_checked(renderer, job, camera);
    renderer->stats = (karst_renderer_stats){.rays = job->rays + job->cache_rays,
                                             .cache_rays = job->cache_rays,
                                             .emitters = kst_emitters_count(job->set.emitters)};
    kst_drawing_free(job);
    return status;
}

karst_status karst_renderer_measure(const karst_renderer *renderer, karst_renderer_stats *stats) {
    REQUIRE(renderer);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_renderer_stats"));
    kst_desc_fill(stats, &renderer->stats, sizeof renderer->stats);
    return KARST_OK;
}

karst_status karst_renderer_draw(karst_renderer *renderer, const karst_grid *grid, const karst_camera *camera,
                                 const karst_picture *picture) {
    REQUIRE(renderer);
    REQUIRE(grid);
    lone_grid room;
    drawing job = {.asked.among = kst_roster_of_grid(grid, &room)};
    return draw(renderer, &job, camera, picture);
}

karst_status karst_renderer_draw_scene(karst_renderer *renderer, const karst_scene *scene, const karst_camera *camera,
                                       const karst_picture *picture) {
    REQUIRE(renderer);
    drawing job = {0};
    TRY(kst_query_begin(&job.asked, scene, NULL));
    return draw(renderer, &job, camera, picture);
}
