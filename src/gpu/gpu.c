// Opens and closes a karst_gpu, and keeps it whole when a call fails.
#include "gpu/gpu.h"

#include "base/desc.h"
#include "gpu/leaps.h"
#include "render/emitters.h"

static karst_status read_options(const karst_gpu_desc *desc, karst_gpu_desc *options, karst_gpu_host *host) {
    TRY(DESC_READ(karst_gpu_desc, options, desc));
    if (options->flags & ~(uint32_t)(KARST_GPU_BY_INDEX | KARST_GPU_HARDWARE_ONLY))
        return FAIL(KARST_ERROR_ARGUMENT, "the GPU's flags are %#x; use the KARST_GPU_ flags", options->flags);
    if (options->index && !(options->flags & KARST_GPU_BY_INDEX))
        return FAIL(KARST_ERROR_ARGUMENT, "the GPU's index is %u, but its flags lack KARST_GPU_BY_INDEX",
                    options->index);
    if (!options->host) return KARST_OK;
    TRY(DESC_READ(karst_gpu_host, host, options->host));
    if (!host->instance || !host->physical_device || !host->device || !host->queue)
        return FAIL(KARST_ERROR_ARGUMENT, "the host's instance, physical_device, device or queue is NULL");
    if (options->flags || options->validation)
        return FAIL(KARST_ERROR_ARGUMENT, "flags and validation are for a device of Karst's own, not for a host's");
    return KARST_OK;
}

static karst_status open_parts(karst_gpu *gpu, const karst_gpu_desc *options, const karst_gpu_host *host) {
    TRY(DESC_READ(karst_tasks, &gpu->tasks, options->tasks));
    TRY(kst_device_open(&gpu->opened, options, options->host ? host : NULL));
    TRY(kst_pool_init(&gpu->pool, &gpu->opened, options));
    return kst_pipelines_create(&gpu->opened, &gpu->shaders);
}

karst_status karst_gpu_create(const karst_gpu_desc *desc, karst_gpu **gpu) {
    REQUIRE(gpu);
    karst_gpu_desc options;
    karst_gpu_host host;
    karst_allocator allocator;
    TRY(read_options(desc, &options, &host));
    TRY(kst_allocator_read(&allocator, options.allocator));
    karst_gpu *made = kst_allocate_zeroed(&allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    made->table = (backend){.draw = kst_gpu_draw, .expose = kst_gpu_expose};
    made->allocator = allocator;
    made->pool.allocator = &made->allocator;
    made->mirror.pool = &made->pool;
    const karst_status status = open_parts(made, &options, &host);
    if (status == KARST_OK) {
        *gpu = made;
    } else {
        karst_gpu_destroy(made);
    }
    return status;
}

static void clear_pool(karst_gpu *gpu) {
    kst_commands_discard(&gpu->opened);
    for (uint32_t i = 0; i < SCENERIES; i++) kst_scenery_clear(&gpu->allocator, &gpu->sceneries[i]);
    kst_sent_table_free(&gpu->allocator, &gpu->leaps);
    kst_sent_table_free(&gpu->allocator, &gpu->lighting);
    kst_sent_table_free(&gpu->allocator, &gpu->emitter_top);
    kst_sent_table_free(&gpu->allocator, &gpu->emitter_grids);
    kst_mirror_clear(&gpu->mirror);
    kst_pool_clear(&gpu->pool);
}

void karst_gpu_forget(karst_gpu *gpu) {
    if (!gpu) return;
    clear_pool(gpu);
    kst_buffer_destroy(&gpu->opened, &gpu->work);
    kst_buffer_destroy(&gpu->opened, &gpu->mailbox);
    for (uint32_t i = 0; i < BOUNCE_TABLES; i++) kst_bounce_free(&gpu->opened, &gpu->tables[i]);
}

void karst_gpu_destroy(karst_gpu *gpu) {
    if (!gpu) return;
    karst_gpu_forget(gpu);
    kst_pipelines_destroy(&gpu->opened, &gpu->shaders);
    kst_device_close(&gpu->opened);
    kst_release(&gpu->allocator, gpu, sizeof *gpu);
}

const karst_gpu_device *karst_gpu_device_of(const karst_gpu *gpu) { return gpu ? &gpu->opened.physical.about : NULL; }

karst_status karst_gpu_measure(const karst_gpu *gpu, karst_gpu_stats *stats) {
    REQUIRE(gpu);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_gpu_stats"));
    karst_gpu_stats found = {.resident_bytes = gpu->pool.addresses.taken_words * sizeof(uint32_t),
                             .uploaded_bytes = gpu->pool.uploaded_words * sizeof(uint32_t),
                             .finished_on_cpu = gpu->finished_on_cpu,
                             .trace_seconds = gpu->opened.timed_seconds};
    for (; found.buffers < POOL_BUFFERS && gpu->pool.pages[found.buffers].handle; found.buffers++)
        found.allocated_bytes += word_bytes(gpu->pool.pages[found.buffers].words);
    kst_desc_fill(stats, &found, sizeof found);
    return KARST_OK;
}

karst_status kst_gpu_begin(karst_gpu *gpu, const roster *traced) {
    if (gpu->opened.lost) return FAIL(KARST_ERROR_DEVICE, "the GPU cannot be used: the device was lost");
    gpu->opened.timed_seconds = 0;
    // The same for a grid or a scene and its frozen copies.
    const uint64_t key = traced->scene ? traced->scene->family : grid_line(traced->lone->grid);
    gpu->set = gpu->sceneries;
    for (scenery *each = gpu->sceneries; each < gpu->sceneries + SCENERIES && gpu->set->subject_key != key; each++) {
        if (each->subject_key == key || each->last_call < gpu->set->last_call) gpu->set = each;
    }
    gpu->set->subject_key = key;
    gpu->set->last_call = gpu->mirror.call + 1;
    return KARST_OK;
}

_Static_assert(offsetof(lighting, decode) == DECODE_WORD * sizeof(uint32_t) &&
                   offsetof(lighting, encode) == ENCODE_WORD * sizeof(uint32_t) &&
                   offsetof(lighting, sky) == SKY_WORD * sizeof(uint32_t),
               "the shaders find the renderer's tables");

static karst_status send_lighting(karst_gpu *gpu, const lighting *light, uint32_t *address) {
    uint32_t *words;
    TRY(kst_sent_table_extend(&gpu->allocator, &gpu->lighting, sizeof *light / sizeof *words, &words));
    memcpy(words + DECODE_WORD, light->decode, sizeof light->decode);
    memcpy(words + ENCODE_WORD, light->encode, sizeof light->encode);
    memcpy(words + SKY_WORD, light->sky, sizeof light->sky);
    return kst_sent_table_send(&gpu->mirror, &gpu->lighting, address);
}

static karst_status want_rows(karst_gpu *gpu, sent_table *sent, const word_row *rows, size_t count) {
    uint32_t *words;
    TRY(kst_sent_table_extend(&gpu->allocator, sent, count * sizeof *rows / sizeof *words, &words));
    if (count) memcpy(words, rows, count * sizeof *rows);
    return KARST_OK;
}

static karst_status send_emitters(karst_gpu *gpu, const emitter_list *list, gpu_frame *frame) {
    const emitter_rows rows = kst_emitters_rows(list);
    TRY(want_rows(gpu, &gpu->emitter_top, rows.top, rows.top_count));
    TRY(kst_sent_table_send(&gpu->mirror, &gpu->emitter_top, &frame->emitter_top));
    if (!gpu->emitter_grids.run || rows.revision != gpu->emitters_revision)
        TRY(want_rows(gpu, &gpu->emitter_grids, rows.grids, rows.grid_count));
    gpu->emitters_revision = rows.revision;
    return kst_sent_table_send(&gpu->mirror, &gpu->emitter_grids, &frame->emitter_grids);
}

static karst_status send_all(karst_gpu *gpu, const roster *traced, const drawing *job, gpu_frame *frame,
                             uint32_t *variant) {
    TRY(kst_scenery_send(gpu->set, &gpu->mirror, traced, frame, variant));
    TRY(kst_leaps_send(&gpu->mirror, &gpu->leaps, &frame->leaps));
    if (job) TRY(send_lighting(gpu, job->how.light, &frame->lighting));
    if (job && job->set.emitters) TRY(send_emitters(gpu, job->set.emitters, frame));
    frame->page_shift = gpu->pool.page_shift;
    if (space_end(&gpu->pool.addresses) > bit(frame->page_shift)) *variant |= VARIANT_PAGED;
    return kst_pool_flush(&gpu->pool);
}

karst_status kst_gpu_send(karst_gpu *gpu, const roster *traced, const drawing *job, gpu_frame *frame,
                          uint32_t *variant) {
    const bool was_empty = gpu->pool.addresses.taken_words == 0;
    const karst_status status = send_all(gpu, traced, job, frame, variant);
    if (was_empty || (status != KARST_ERROR_LIMIT && status != KARST_ERROR_MEMORY)) return status;
    clear_pool(gpu);
    return send_all(gpu, traced, job, frame, variant);
}

karst_status kst_gpu_reserve_work(karst_gpu *gpu, size_t words) {
    TRY(kst_buffer_reserve(&gpu->opened, BUFFER_STORAGE, words, &gpu->work));
    return kst_buffer_reserve(&gpu->opened, BUFFER_MAPPED, words, &gpu->mailbox);
}

karst_status kst_gpu_end(karst_gpu *gpu, karst_status status) {
    // Cancelling happens between submissions. Anything else may have left words on their way.
    if (status == KARST_OK || status == KARST_ERROR_CANCELLED) {
        kst_mirror_end_call(&gpu->mirror);
    } else {
        karst_gpu_forget(gpu);
    }
    return status;
}
