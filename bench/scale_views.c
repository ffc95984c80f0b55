// What a ray costs in the world of `scale`: in full detail at any distance, and drawn by levels.
#include "harness/frame.h"
#include "scale.h"

#include <stdlib.h>

enum { LOW_HEIGHT = 30, FAR_LEVELS = 6 };

/// One of our views, and the one of city's that it races.
typedef struct rivalry {
    const char *name;
    karst_camera camera;
    const view *peer;
} rivalry;

/// City's camera, moved so that it stands to the world as it does to city: `zoom` times as far from the middle of the
/// ground.
static karst_camera transplant(const scene *city, const karst_camera *camera, double zoom) {
    const karst_box *bounds = &city->bounds;
    const karst_dvec3 middle = {(bounds->min.x + bounds->max.x) / 2.0, bounds->min.y,
                                (bounds->min.z + bounds->max.z) / 2.0};
    const karst_dvec3 eye = camera->eye, target = camera->target;
    karst_camera moved = *camera;
    moved.eye = (karst_dvec3){(eye.x - middle.x) * zoom, (eye.y - middle.y) * zoom, (eye.z - middle.z) * zoom};
    moved.target =
        (karst_dvec3){moved.eye.x + target.x - eye.x, moved.eye.y + target.y - eye.y, moved.eye.z + target.z - eye.z};
    return moved;
}

static double share_that_hit(const frame *picture) {
    size_t hits = 0;
    for (size_t pixel = 0; pixel < VIEW_PIXELS; pixel++) hits += picture->planes.values[pixel] != KARST_AIR;
    return 100.0 * (double)hits / VIEW_PIXELS;
}

static void report_race(bench *run, contender both[2], const char *name, const char *way) {
    race(both, 2, run->rounds);
    const double each = 1e9 / VIEW_PIXELS;
    report_row(
        &run->report,
        (row){both[0].best_seconds * each, "ns a ray", both[1].best_seconds * each, "city", {RATIO_AT_MOST, 2}, false},
        "scale %s%s", name, way);
}

static void race_in_full(const vast_world *world, const scene *city, const rivalry *views) {
    bench *run = world->run;
    const view from = {.camera = views->camera};
    frame ours = frame_create(&(scene){.grid = world->grid}, &from, run->kernel);
    frame theirs = frame_create(city, views->peer, run->kernel);
    report_race(run, (contender[]){{.run = frame_trace, .context = &ours}, {.run = frame_trace, .context = &theirs}},
                views->name, "");
    report_row(&run->report,
               (row){.value = share_that_hit(&ours), .unit = "%", .peer = share_that_hit(&theirs), .peer_name = "city"},
               "scale %s rays that hit", views->name);
    frame_release(&ours);
    frame_release(&theirs);
}

typedef struct shaded_picture {
    karst_renderer *renderer;
    const karst_grid *grid;
    const karst_camera *camera;
    uint8_t *pixels;
} shaded_picture;

static double draw_shaded(void *context) {
    const shaded_picture *job = context;
    const double start = clock_seconds();
    require(karst_renderer_draw(job->renderer, job->grid, job->camera,
                                KARST_DESC(karst_picture, .mode = KARST_RENDER_SHADED, .width = VIEW_WIDTH,
                                           .height = VIEW_HEIGHT, .pixels = job->pixels)));
    return clock_seconds() - start;
}

/// Only the renderer draws levels, so both sides are shaded.
static void race_by_levels(vast_world *world, const scene *city, const rivalry *views, size_t count) {
    bench *run = world->run;
    shaded_picture ours = {.grid = world->grid, .pixels = allocate(VIEW_PIXELS, 4)};
    karst_stream *stream;
    karst_viewer viewer;
    require(karst_renderer_create(KARST_DESC(karst_renderer_desc, .kernel = run->kernel), &ours.renderer));
    require(karst_stream_create(
        world->grid, KARST_DESC(karst_stream_desc, .far_levels = FAR_LEVELS, .tasks = karst_pool_tasks(world->pool)),
        &stream));
    require(karst_stream_add_viewer(stream, NULL, &viewer));
    for (const rivalry *each = views; each < views + count; each++) {
        begin_stage(world);
        require(karst_stream_set_viewer(
            stream, viewer,
            KARST_DESC(karst_viewer_desc, .position = each->camera.eye, .load_radius = KARST_VISTA_DETAIL)));
        require(karst_stream_flush(stream));
        if (each == views) end_stage(world, "make levels");
        ours.camera = &each->camera;
        shaded_picture theirs = {ours.renderer, city->grid, &each->peer->camera, ours.pixels};
        report_race(run,
                    (contender[]){{.run = draw_shaded, .context = &ours}, {.run = draw_shaded, .context = &theirs}},
                    each->name, " by levels");
    }
    karst_stream_destroy(stream);
    karst_renderer_destroy(ours.renderer);
    free(ours.pixels);
}

static void draw(vast_world *world, const karst_camera *camera, const char *name) {
    karst_renderer *renderer;
    uint8_t *pixels = allocate(VIEW_PIXELS, 4);
    begin_stage(world);
    require(karst_renderer_create(
        KARST_DESC(karst_renderer_desc, .kernel = world->run->kernel, .tasks = karst_pool_tasks(world->pool)),
        &renderer));
    require(karst_renderer_draw(renderer, world->grid, camera,
                                KARST_DESC(karst_picture, .mode = KARST_RENDER_LIT, .width = VIEW_WIDTH,
                                           .height = VIEW_HEIGHT, .pixels = pixels)));
    end_stage(world, name);
    karst_renderer_destroy(renderer);
    free(pixels);
}

void look_at_world(vast_world *world, const scene *city) {
    const view *far = &city->views[0], *near = &city->views[1];
    const double zoom = (double)world->run->world_side / (city->bounds.max.x - city->bounds.min.x + 1);
    const karst_camera above = transplant(city, &near->camera, 1), whole = transplant(city, &far->camera, zoom);
    karst_camera low = above;
    const double drop = low.eye.y - top_voxel(world->grid, (int32_t)low.eye.x, (int32_t)low.eye.z).y - LOW_HEIGHT;
    low.eye.y -= drop;
    low.target.y -= drop;

    const rivalry views[] = {{"low", low, near},
                             {"near", above, near},
                             {"far", transplant(city, &far->camera, 1), far},
                             {"whole", whole, far}};
    for (size_t i = 0; i < COUNT_OF(views); i++) race_in_full(world, city, &views[i]);
    draw(world, &above, "draw near");
    draw(world, &whole, "draw whole");
    race_by_levels(world, city, views, COUNT_OF(views));
}
