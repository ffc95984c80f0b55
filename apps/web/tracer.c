// Ray traces on the CPU: a small draft a frame while anything changes, and then ever finer pictures, in slices.
#include "parts.h"

#include <karst/vista.h>

#include <stdlib.h>

static const double draft_seconds = 0.02, slice_seconds = 0.012;

/// A slow drag has frames with no motion, which should not start the refining.
static const double rest_seconds = 0.1;

static const double least_pixels = 160 * 100, most_pixels = 1600 * 900;

/// A draft's sizes go in steps, so that it does not shimmer with every change in its cost.
enum { SIZE_STEPS = 32, BAND_ROWS = 16, LIGHT_RAYS = 1 << 13, LIGHT_CACHE_BYTES = 16 << 20 };

/// The cache of bounce light gets some frames, and then holds still while the rows are drawn.
static const struct pass {
    double scale;
    uint32_t light_frames, antialias;
} PASSES[] = {{0.5, 0, 1}, {1, 24, 1}, {1, 96, 2}};

static problem resize(tracer *rays, screen view, double pixels) {
    const double scale = sqrt(pixels / view.width / view.height);
    return image_resize(&rays->image, view.width * scale, view.height * scale);
}

static double full_pixels(screen view) { return fmin(pow(view.density, 2) * view.width * view.height, most_pixels); }

static problem draw(tracer *rays, const stage *set, karst_picture picture) {
    if (!rays->renderer)
        TRY_KARST(karst_renderer_create(KARST_DESC(karst_renderer_desc, .light_cache_bytes = LIGHT_CACHE_BYTES),
                                        &rays->renderer));
    karst_environment light = {.struct_size = sizeof light};
    TRY_KARST(karst_vista_environment(set->scene, KARST_DESC(karst_vista_desc, .distance = EYE_DISTANCE), &light));
    picture.struct_size = sizeof picture;
    picture.width = rays->image.width;
    picture.height = rays->image.height;
    picture.pixels = rays->image.pixels;
    picture.environment = &light;
    return problem_of(karst_renderer_draw_scene(rays->renderer, set->scene, &rays->camera, &picture));
}

static problem draw_draft(tracer *rays, const stage *set, screen view) {
    const double full = full_pixels(view), affordable = rays->draft_cost > 0 ? draft_seconds / rays->draft_cost : 0;
    const double share = floor(sqrt(affordable / full) * SIZE_STEPS) / SIZE_STEPS;
    const double pixels = fmin(fmax(full * share * share, least_pixels), full), start = clock_now();
    TRY(resize(rays, view, pixels));
    TRY(draw(rays, set, (karst_picture){.flags = KARST_PICTURE_NO_CACHE | KARST_PICTURE_ROUGH}));
    const double cost = (clock_now() - start) / pixels, usual = rays->draft_cost;
    rays->draft_cost = usual > 0 ? usual + (fmin(cost, 3 * usual) - usual) / 4 : cost;
    rays->pass = share >= PASSES[0].scale ? 1 : 0;
    rays->light_frames = rays->row = 0;
    rays->rested = 0;
    rays->is_done = false;
    return NULL;
}

static problem draw_slice(tracer *rays, const stage *set, const struct pass *plan) {
    if (rays->light_frames < plan->light_frames) {
        rays->light_frames++;
        return draw(rays, set, (karst_picture){.row_count = 1, .light_rays = LIGHT_RAYS}); // Probes cover all rows.
    }
    const uint32_t first = rays->row;
    rays->row = (uint32_t)fmin(first + BAND_ROWS, rays->image.height);
    return draw(rays, set,
                (karst_picture){.flags = plan->light_frames ? KARST_PICTURE_HOLD_CACHE : KARST_PICTURE_NO_CACHE,
                                .antialias = plan->antialias,
                                .first_row = first,
                                .row_count = rays->row - first});
}

static problem refine(tracer *rays, const stage *set, screen view, const web_image **finished) {
    const struct pass *plan = &PASSES[rays->pass];
    const double deadline = clock_now() + slice_seconds;
    TRY(resize(rays, view, full_pixels(view) * plan->scale * plan->scale));
    while (rays->row < rays->image.height && clock_now() < deadline) TRY(draw_slice(rays, set, plan));
    if (rays->row < rays->image.height) return NULL;
    *finished = &rays->image;
    rays->light_frames = rays->row = 0;
    rays->is_done = ++rays->pass == COUNT_OF(PASSES);
    return NULL;
}

static bool is_same_view(const karst_camera *a, const karst_camera *b) {
    return length_of(minus(a->eye, b->eye)) == 0 && length_of(minus(a->target, b->target)) == 0;
}

problem tracer_advance(tracer *rays, const stage *set, const karst_camera *camera, screen view, double seconds,
                       const web_image **finished) {
    if (rays->revision != set->revision || !is_same_view(&rays->camera, camera)) {
        rays->camera = *camera;
        rays->revision = set->revision;
        TRY(draw_draft(rays, set, view));
        *finished = &rays->image;
        return NULL;
    }
    rays->rested += seconds;
    return rays->is_done || rays->rested < rest_seconds ? NULL : refine(rays, set, view, finished);
}

double tracer_progress(const tracer *rays) {
    if (rays->is_done || !rays->image.height) return rays->is_done;
    const uint32_t passes = COUNT_OF(PASSES);
    return (rays->pass + (double)rays->row / rays->image.height) / passes;
}

void tracer_release(tracer *rays) {
    karst_renderer_destroy(rays->renderer);
    free(rays->image.pixels);
    *rays = (tracer){0};
}
