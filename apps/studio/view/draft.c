// Chooses a draft's size and light from what the last ones cost.
#include "draft.h"

#include <math.h>

static const double least_pixels = 640 * 360;

/// For tracing. The rest of a frame at 60 a second is for the panels and the presenting.
static const double fluid_seconds = 0.011, edit_seconds = 0.05;

/// Sizes go in steps, so that the picture does not shimmer with every change in its cost.
enum { SIZE_STEPS = 16 };

enum { CPU_LIGHT_RAYS = 1 << 14 };

static extent size_within(extent whole, double pixels) {
    const double least = sqrt(least_pixels / area_of(whole));
    const double scale = fmin(fmax(floor(sqrt(pixels / area_of(whole)) * SIZE_STEPS) / SIZE_STEPS, least), 1);
    return (extent){(uint32_t)ceil(whole.width * scale), (uint32_t)ceil(whole.height * scale)};
}

static bool affords_bounce_light(const draft *quick, const tracer *rays, const subject *shown, bool is_edit) {
    if (shown->mode != KARST_RENDER_LIT && shown->mode != KARST_RENDER_PATH) return false;
    if (quick->bounced_cost == 0) return rays->used.gpu != NULL;
    return quick->bounced_cost * fmin(area_of(shown->size), least_pixels) <= (is_edit ? edit_seconds : fluid_seconds);
}

karst_status draft_draw(draft *quick, tracer *rays, const subject *shown, bool is_edit) {
    quick->has_bounce_light = affords_bounce_light(quick, rays, shown, is_edit);
    double *cost = quick->has_bounce_light ? &quick->bounced_cost : &quick->plain_cost;
    const extent size = size_within(shown->size, *cost > 0 ? fluid_seconds / *cost : 0);
    karst_status status = canvas_resize(&quick->sheet, size);
    if (status != KARST_OK) return status;

    karst_picture picture = picture_of(shown, &quick->sheet);
    if (picture.mode == KARST_RENDER_PATH) picture.mode = KARST_RENDER_LIT;
    if (!quick->has_bounce_light) picture.flags = KARST_PICTURE_NO_CACHE | KARST_PICTURE_ROUGH;
    if (!rays->used.gpu) picture.light_rays = CPU_LIGHT_RAYS;
    // A renderer's first picture also sends voxels, finds lamps and compiles shaders.
    const bool is_typical = rays->renderers[FOR_WINDOW] != NULL;
    const double start = studio_clock();
    status = tracer_draw(rays, FOR_WINDOW, shown->scene, &shown->camera, &picture);
    const double latest = (studio_clock() - start) / area_of(size);
    if (status == KARST_OK && is_typical) *cost = *cost > 0 ? *cost + (fmin(latest, 3 * *cost) - *cost) / 4 : latest;
    return status;
}
