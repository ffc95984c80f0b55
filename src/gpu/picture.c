// Draws a picture in any mode but `path`, in bands of rows.
#include "base/tasks.h"
#include "gpu/band.h"
#include "gpu/images.h"

#include <float.h>

/// A band is one submission: short enough for the system's watchdog, and within the 128 MiB that any buffer may have.
enum { BAND_SAMPLES = 1 << 23, LIT_BAND_SAMPLES = 1 << 21 };

_Static_assert((int)MODE_SHADED == KARST_RENDER_SHADED && (int)MODE_FLAT == KARST_RENDER_FLAT &&
                   (int)MODE_NORMAL == KARST_RENDER_NORMAL,
               "the shader knows the modes by number");

typedef struct gpu_picture {
    gpu_band band;
    uint32_t band_rows;
    size_t work_words;
    karst_gpu_images images;
} gpu_picture;

static bool is_lit(const gpu_band *band) { return band->job->picture.mode == KARST_RENDER_LIT; }

/// Lays the work buffer out as counts, marks, colours, depths and radiance.
static karst_status plan_bands(gpu_picture *drawn) {
    const karst_picture *picture = &drawn->band.job->picture;
    const uint32_t samples = picture->antialias * picture->antialias;
    const uint32_t fitting = (is_lit(&drawn->band) ? LIT_BAND_SAMPLES : BAND_SAMPLES) / samples / picture->width;
    drawn->band_rows = MIN(MAX(fitting / TILE_SIDE, 1), tiles_across(picture->row_count)) * TILE_SIDE;
    kst_band_lay_out(&drawn->band, drawn->band_rows);
    const uint32_t pixels = drawn->band_rows * picture->width;
    gpu_frame *frame = &drawn->band.frame;
    frame->depths = picture->depths || drawn->images.depth ? frame->colors + pixels : 0;
    frame->radiance = picture->radiance ? MAX(frame->colors, frame->depths) + pixels : 0;
    frame->mode = (uint32_t)picture->mode;
    frame->antialias = picture->antialias;
    frame->middle.z = 1.0F / (float)samples;
    drawn->work_words = (size_t)MAX(frame->colors, frame->depths) + (size_t)pixels * (picture->radiance ? 4 : 1);
    return kst_gpu_reserve_work(drawn->band.gpu, drawn->work_words);
}

static karst_status send_subject(gpu_band *band) {
    drawing *job = band->job;
    if (job->picture.mode == KARST_RENDER_DEPTH) TRY(kst_drawing_prepare(job));
    band->frame.nearest = job->how.nearest;
    band->frame.depth_span = job->how.depth_span;
    TRY(kst_band_send(band));
    if (!is_lit(band) && job->picture.antialias > 1) band->variant |= VARIANT_ANTIALIASED;
    if (job->picture.mode == KARST_RENDER_HEAT) band->variant |= VARIANT_READS;
    return KARST_OK;
}

/// Traces the band, and sends it to the host's images or else to the mailbox. The marks always go to the mailbox.
static karst_status trace_band(gpu_picture *drawn) {
    gpu_band *band = &drawn->band;
    TRY(kst_band_begin(band, true));
    TRY(kst_band_dispatch(band, is_lit(band) ? SHADER_LIT : SHADER_PICTURE));
    const bool has_images = band->job->picture.images;
    if (has_images) kst_images_write(&band->gpu->opened, &drawn->images, &band->gpu->work, &band->frame);
    TRY(kst_band_run(band, has_images ? band->frame.colors : drawn->work_words));
    band->job->rays += kst_band_rays(band);
    return KARST_OK;
}

static void store_as_shader_does(const gpu_band *band, uint32_t x, uint32_t y, uint32_t *colors, float *depths) {
    const gpu_frame *frame = &band->frame;
    for (uint32_t i = 0; i < TILE_PIXELS; i++) {
        if (frame->swaps_red_and_blue) colors[i] = swapped_red_and_blue(colors[i]);
        if (depths[i] < INFINITY) {
            depths[i] = mapped_depth(depths[i], frame->depth_map);
        } else {
            memcpy(&depths[i], &frame->depth_map.miss, sizeof *depths);
        }
    }
    uint32_t *planes = band->gpu->mailbox.mapped + (size_t)(y - frame->first_row) * frame->width;
    kst_tile_copy(&band->job->picture, x, y, colors, planes + frame->colors);
    if (frame->depths) kst_tile_copy(&band->job->picture, x, y, depths, planes + frame->depths);
}

static karst_status redraw_plain_tile(const gpu_band *band, uint32_t x, uint32_t y) {
    drawn_tile drawn = {0};
    kst_draw_tile(band->job, x, y, band->frame.depths != 0, &drawn);
    store_as_shader_does(band, x, y, drawn.colors, drawn.depths);
    return KARST_OK;
}

static karst_status redraw_lit_tile(const gpu_band *band, uint32_t x, uint32_t y) {
    const gpu_frame *frame = &band->frame;
    const outdoors *day = &band->job->set.day;
    float3 light[TILE_PIXELS] = {0};
    float depths[TILE_PIXELS] = {0};
    uint32_t colors[TILE_PIXELS];
    TRY(kst_draw_lit_tile(band->job, x, y, light, depths));
    for (uint32_t i = 0; i < TILE_PIXELS; i++) {
        const float3 exposed = light[i] * day->exposure, shown = tone_mapped(day->tone_map, sane_light(exposed));
        colors[i] = encode_light(band->job->how.light, (float[]){shown[0], shown[1], shown[2]}, 1);
        const size_t column = x + i % TILE_SIDE, row = y - frame->first_row + i / TILE_SIDE;
        if (frame->radiance && column < frame->width && row < rows_in_band(band))
            memcpy(band->gpu->mailbox.mapped + frame->radiance + 3 * (row * frame->width + column), &exposed,
                   3 * sizeof(float));
    }
    store_as_shader_does(band, x, y, colors, depths);
    return KARST_OK;
}

static karst_status redraw_marked(gpu_picture *drawn) {
    gpu_band *band = &drawn->band;
    karst_gpu *gpu = band->gpu;
    const bool has_images = band->job->picture.images;
    TRY(is_lit(band) ? kst_lit_prepare(band->job) : kst_drawing_prepare(band->job));
    if (has_images && band->is_in_range) {
        TRY(kst_commands_begin(&gpu->opened));
        kst_commands_copy(&gpu->opened, &gpu->work, 0, &gpu->mailbox, 0, drawn->work_words);
        TRY(kst_commands_run(&gpu->opened));
    }
    band->redraw = is_lit(band) ? redraw_lit_tile : redraw_plain_tile;
    TRY(kst_band_redraw_marked(band));
    if (!has_images) return KARST_OK;
    TRY(kst_commands_begin(&gpu->opened));
    kst_images_write(&gpu->opened, &drawn->images, &gpu->mailbox, &band->frame);
    return kst_commands_run(&gpu->opened);
}

enum { DELIVERED_ROWS = 128 };

/// One core's copying would take longer than the tracing, so this is a task.
static void deliver_rows(void *context, uint32_t task) {
    const gpu_band *band = context;
    const gpu_frame *frame = &band->frame;
    const karst_picture *picture = &band->job->picture;
    const size_t row = (size_t)task * DELIVERED_ROWS, from = row * frame->width;
    const size_t to = (frame->first_row + row) * frame->width;
    const size_t bytes = MIN(rows_in_band(band) - row, DELIVERED_ROWS) * frame->width * sizeof(uint32_t);
    const uint32_t *words = band->gpu->mailbox.mapped;
    if (picture->pixels) memcpy(picture->pixels + to * sizeof(uint32_t), words + frame->colors + from, bytes);
    if (picture->depths) memcpy(picture->depths + to, words + frame->depths + from, bytes);
    if (picture->radiance) memcpy(picture->radiance + 3 * to, words + frame->radiance + 3 * from, 3 * bytes);
}

static karst_status draw_band(gpu_picture *drawn) {
    gpu_band *band = &drawn->band;
    if (band->is_in_range) TRY(trace_band(drawn));
    if (kst_band_has_marks(band)) TRY(redraw_marked(drawn));
    if (!band->job->picture.images)
        run_tasks(&band->job->asked.tasks, deliver_rows, band, (rows_in_band(band) - 1) / DELIVERED_ROWS + 1);
    return KARST_OK;
}

static karst_status draw_bands(gpu_picture *drawn) {
    const drawing *job = drawn->band.job;
    const uint32_t end = job->picture.first_row + job->picture.row_count;
    gpu_frame *frame = &drawn->band.frame;
    if (!job->cache) TRY(report_row(job, 0)); // A cache must first hear the news.
    TRY(plan_bands(drawn));
    TRY(send_subject(&drawn->band));
    if (job->cache) TRY(kst_bounce_fill(&drawn->band));
    for (frame->first_row = job->picture.first_row; frame->first_row < end; frame->first_row = frame->end_row) {
        frame->end_row = MIN(frame->first_row + drawn->band_rows, end);
        TRY(draw_band(drawn));
        TRY(report_row(job, frame->end_row));
    }
    return KARST_OK;
}

karst_status kst_gpu_draw(karst_gpu *gpu, drawing *job) {
    gpu_picture drawn = {.band = {.gpu = gpu, .job = job}};
    gpu_frame *frame = &drawn.band.frame;
    frame->depth_map = (gpu_depth_map){.times = 1, .most = FLT_MAX, .miss = load_u32(&(float){INFINITY})};
    if (job->picture.images) {
        const karst_status status =
            kst_images_read(&gpu->opened, job->picture.images, job->view.parallel, &drawn.images, frame);
        if (status != KARST_OK && job->cache) kst_bounce_drop(gpu, job->cache);
        TRY(status);
    }
    TRY(kst_gpu_begin(gpu, &job->asked.among));
    return kst_gpu_end(gpu, draw_bands(&drawn));
}
