// Plans the passes of each mode, and cuts them into slices of rows.
#include "exposure.h"

#include "cli/render_options.h"

#include <math.h>

static const double slice_seconds = 0.012;

/// A slice begins at a multiple of this row, and gives each thread as many.
enum { BAND_ROWS = 16 };

enum { CPU_LIGHT_RAYS = 1 << 16, FINAL_PATHS = 4 * DEFAULT_PATHS, MOST_PASS_PATHS = 32 };

/// In `lit`, the cache gets some frames and then holds still while the rows are drawn. In all they are as many rays as
/// `karst render` takes, and as many frames as the light from before an edit needs to fade.
static const struct lit_pass { uint32_t frames, antialias; } LIT_PASSES[] = {{4, 1}, {14, 1}, {50, DEFAULT_ANTIALIAS}};

void exposure_restart(exposure *slow, const tracer *rays) {
    *slow = (exposure){.use = slow->use, .sheet = slow->sheet, .generation = rays->generation, .pass_paths = 1};
}

static uint32_t passes_of(karst_render_mode mode) { return mode == KARST_RENDER_LIT ? COUNT_OF(LIT_PASSES) : 1; }

static uint32_t least_rows(const tracer *rays, const subject *shown) {
    // Paths are shared out by tiles, and all else by rows of tiles.
    const bool goes_by_rows = !rays->used.gpu && shown->mode != KARST_RENDER_PATH;
    return BAND_ROWS * (goes_by_rows ? karst_pool_threads(rays->app->pool) : 1);
}

static karst_status fill_cache(exposure *slow, tracer *rays, const subject *shown) {
    karst_picture picture = picture_of(shown, &slow->sheet);
    picture.row_count = 1; // Probes cover the whole picture all the same.
    if (!rays->used.gpu) picture.light_rays = CPU_LIGHT_RAYS;
    slow->frames++;
    return tracer_draw(rays, slow->use, shown->scene, &shown->camera, &picture);
}

static void end_pass(exposure *slow, const tracer *rays, const subject *shown) {
    slow->has_news = true;
    slow->row = slow->frames = 0;
    slow->pass++;
    if (shown->mode != KARST_RENDER_PATH) {
        slow->is_done = slow->pass == passes_of(shown->mode);
        return;
    }
    slow->paths += slow->pass_paths;
    slow->is_done = slow->paths >= FINAL_PATHS;
    const double fitting = 2 * slice_seconds / (slow->row_cost * least_rows(rays, shown));
    slow->pass_paths = 1;
    while (2 * slow->pass_paths <= fmin(fmin(fitting, MOST_PASS_PATHS), fmin(slow->paths, FINAL_PATHS - slow->paths)))
        slow->pass_paths *= 2;
}

static karst_picture plan_pass(const exposure *slow, const subject *shown) {
    karst_picture picture = picture_of(shown, &slow->sheet);
    picture.samples = picture.antialias = 1;
    if (shown->mode == KARST_RENDER_SHADED) picture.antialias = DEFAULT_ANTIALIAS;
    if (shown->mode == KARST_RENDER_LIT) {
        picture.flags = KARST_PICTURE_HOLD_CACHE;
        picture.antialias = LIT_PASSES[slow->pass].antialias;
    }
    if (shown->mode == KARST_RENDER_PATH) {
        picture.flags = KARST_PICTURE_ACCUMULATE;
        picture.samples = slow->pass_paths;
    }
    return picture;
}

static karst_status draw_rows(exposure *slow, tracer *rays, const subject *shown) {
    karst_picture picture = plan_pass(slow, shown);
    const uint32_t least = least_rows(rays, shown), samples = picture.samples * picture.antialias * picture.antialias;
    // The sky costs little and says nothing of the ground below it, so a slice is never much of the picture.
    const double fitting = slow->row_cost > 0 ? slice_seconds / (slow->row_cost * samples) : 0;
    const double wanted = rays->used.gpu ? fitting : fmin(fitting, 3 * least);
    picture.first_row = slow->row;
    picture.row_count = (uint32_t)fmin(fmax(floor(wanted / least), 1) * least, picture.height - slow->row);

    const double start = studio_clock();
    const karst_status status = tracer_draw(rays, slow->use, shown->scene, &shown->camera, &picture);
    const double seconds = studio_clock() - start;
    if (status != KARST_OK) return status;
    slow->row_cost = fmax(seconds / picture.row_count / samples, slow->row_cost * 0.9);
    if (shown->mode == KARST_RENDER_LIT && slow->pass == 0) slow->bounced_cost += seconds / area_of(shown->size);
    slow->row += picture.row_count;
    if (slow->row == picture.height) end_pass(slow, rays, shown);
    return KARST_OK;
}

karst_status exposure_advance(exposure *slow, tracer *rays, const subject *shown) {
    karst_status status = canvas_resize(&slow->sheet, shown->size);
    if (slow->generation != rays->generation) exposure_restart(slow, rays);
    const bool lacks_light = shown->mode == KARST_RENDER_LIT && slow->frames < LIT_PASSES[slow->pass].frames;
    if (status == KARST_OK) status = lacks_light ? fill_cache(slow, rays, shown) : draw_rows(slow, rays, shown);
    if (status != KARST_OK) {
        slow->is_done = slow->has_failed = true;
        slow->generation = rays->generation; // Trying again at once would fail for ever.
    }
    return status;
}

double exposure_progress(const exposure *slow, const subject *shown) {
    if (slow->is_done) return 1;
    const double rows = (double)slow->row / shown->size.height;
    if (shown->mode == KARST_RENDER_PATH) return (slow->paths + rows * slow->pass_paths) / FINAL_PATHS;
    if (shown->mode != KARST_RENDER_LIT) return rows;
    // Drawing a pass's rows takes about as long as its frames.
    double done = slow->frames + rows * LIT_PASSES[slow->pass].frames, all = 0;
    for (uint32_t pass = 0; pass < COUNT_OF(LIT_PASSES); pass++) {
        all += 2 * LIT_PASSES[pass].frames;
        if (pass < slow->pass) done += 2 * LIT_PASSES[pass].frames;
    }
    return done / all;
}
