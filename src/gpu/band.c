// Sends a drawing to the GPU, runs its bands, and gives the CPU each tile in which a ray was left unfinished.
#include "gpu/band.h"

#include "base/tasks.h"
#include "gpu/view.h"

_Static_assert((int)MARKED_SIDE == TILE_SIDE, "the shaders mark the CPU's tiles");

void kst_band_lay_out(gpu_band *band, uint32_t rows) {
    band->frame.width = band->job->picture.width;
    band->frame.colors = RAY_COUNTS + (tiles_across(rows) * tiles_across(band->frame.width) / 1024 + 1) * 32;
}

static void describe_light(gpu_band *band) {
    const drawing *job = band->job;
    band->light = (gpu_light){.day = job->set.day, .glass = job->glass};
    band->variant &= ~(uint32_t)VARIANT_TIES;
    if (band->gpu->set->looks.has_materials || job->set.has_clear) band->variant |= VARIANT_MATERIALS;
    if (job->set.has_clear) band->variant |= VARIANT_CLEAR;
    if (job->set.emitters) band->variant |= VARIANT_EMITTERS;
}

karst_status kst_band_send(gpu_band *band) {
    drawing *job = band->job;
    scenery *set = band->gpu->set;
    const roster *traced = &job->asked.among;
    band->is_in_range =
        kst_scenery_focus(set, traced, job->view.eye, true) && kst_frame_set_view(&band->frame, set, &job->view);
    if (!band->is_in_range) return KARST_OK;
    band->frame.milliseconds = job->how.milliseconds;
    TRY(kst_gpu_send(band->gpu, traced, job, &band->frame, &band->variant));
    band->variant |= kst_frame_enter_lone_grid(&band->frame, set, traced, &job->view);
    if (mode_has_light(job->picture.mode)) describe_light(band);
    return KARST_OK;
}

karst_status kst_band_begin(gpu_band *band, bool is_new) {
    karst_gpu *gpu = band->gpu;
    device *owner = &gpu->opened;
    TRY(kst_commands_begin(owner));
    owner->calls.vkCmdFillBuffer(owner->commands, gpu->work.handle, 0,
                                 word_bytes(is_new ? band->frame.colors : RAY_COUNTS), 0);
    const gpu_light *light = mode_has_light(band->job->picture.mode) ? &band->light : NULL;
    kst_pipelines_load(&gpu->shaders, &(shader_inputs){&gpu->pool, &gpu->work, band->table, &band->frame, light});
    kst_commands_start_clock(owner);
    return KARST_OK;
}

karst_status kst_band_dispatch(gpu_band *band, shader kind) {
    device *owner = &band->gpu->opened;
    const uint32_t group_rows = kind == SHADER_PICTURE ? PICTURE_GROUP_ROWS : GROUP_SIDE;
    TRY(kst_pipelines_dispatch(owner, &band->gpu->shaders, kind, band->variant,
                               (band->frame.width + GROUP_SIDE - 1) / GROUP_SIDE,
                               (rows_in_band(band) + group_rows - 1) / group_rows));
    kst_commands_stop_clock(owner);
    kst_commands_barrier(owner);
    return KARST_OK;
}

karst_status kst_band_run(gpu_band *band, size_t words) {
    karst_gpu *gpu = band->gpu;
    kst_commands_copy(&gpu->opened, &gpu->work, 0, &gpu->mailbox, 0, words);
    return kst_commands_run(&gpu->opened);
}

uint64_t kst_band_rays(const gpu_band *band) {
    uint64_t rays = 0;
    for (uint32_t i = 0; i < RAY_COUNTS; i++) rays += band->gpu->mailbox.mapped[i];
    return rays;
}

bool kst_band_has_marks(const gpu_band *band) {
    uint32_t *words = band->gpu->mailbox.mapped, any = 0;
    for (uint32_t i = RAY_COUNTS; i < band->frame.colors; i++) any |= words[i] |= band->is_in_range ? 0 : UINT32_MAX;
    return any != 0;
}

static void redraw_marked_in_row(void *context, uint32_t row) {
    gpu_band *band = context;
    const gpu_frame *frame = &band->frame;
    const uint32_t *marks = band->gpu->mailbox.mapped + RAY_COUNTS, y = frame->first_row + row * TILE_SIDE;
    for (uint32_t x = 0, mark = row * tiles_across(frame->width); x < frame->width; x += TILE_SIDE, mark++) {
        if (!(marks[mark / 32] >> mark % 32 & 1)) continue;
        failure_note(&band->failure, band->redraw(band, x, y));
        band->gpu->finished_on_cpu += (uint64_t)MIN(frame->width - x, TILE_SIDE) * MIN(frame->end_row - y, TILE_SIDE);
    }
}

karst_status kst_band_redraw_marked(gpu_band *band) {
    run_tasks(&band->job->asked.tasks, redraw_marked_in_row, band, tiles_across(rows_in_band(band)));
    return failure_report(&band->failure);
}
