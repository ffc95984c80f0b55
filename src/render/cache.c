// Gives the cache of bounce light its frames.
#include "render/cache.h"

#include "base/failure.h"
#include "base/tasks.h"
#include "render/cache_gather.h"
#include "render/drawing.h"

#include <inttypes.h>

enum {
    USUAL_BYTES = 64 << 20,
    ERRAND_RAYS = 8192,
    BATCH_ERRANDS = 32,     ///< Their gifts wait together for the table.
    MOST_PATCHES = 1 << 16, ///< Of the finest that a flat picture shows.
    WINDOW_SAMPLES = 1 << 14
};

karst_status kst_cache_init(light_cache *cache, uint64_t bytes) {
    static _Atomic(uint64_t) made;
    if (bytes && bytes < KARST_LIGHT_CACHE_MIN)
        return FAIL(KARST_ERROR_ARGUMENT,
                    "the renderer's light_cache_bytes is %" PRIu64 "; it must be 0, or at least %d", bytes,
                    KARST_LIGHT_CACHE_MIN);
    *cache = (light_cache){.bytes = bytes ? MIN(bytes, SIZE_MAX) : USUAL_BYTES, .id = atomic_fetch_add(&made, 1) + 1};
    return KARST_OK;
}

void kst_cache_close(const karst_allocator *allocator, light_cache *cache) {
    kst_watch_free(allocator, &cache->watch);
    kst_cache_table_free(allocator, cache);
}

karst_status kst_cache_begin(light_cache *cache, drawing *job) {
    TRY(kst_watch_update(&cache->watch, &job->set, &cache->news));
    job->cache = cache;
    return KARST_OK;
}

void kst_cache_next_frame(light_cache *cache, const drawing *job, uint32_t buckets) {
    const karst_picture *picture = &job->picture;
    // A small table gets patches so wide that those in view fit.
    const uint32_t patches = MIN(MOST_PATCHES, MAX(buckets * CACHE_WAYS / 8, 1));
    const float pixels = MAX(sqrtf(to_float(picture->width) * to_float(picture->height) / to_float(patches)), 1.0F);
    const float width = pixels * to_float(picture->antialias) * (float)dvec3_length(job->view.right);
    cache->frame = (cache_frame){.buckets = buckets,
                                 .seed = picture->seed,
                                 .first_turn = cache->turn,
                                 .finest = job->view.parallel ? width : 0,
                                 .finest_growth = job->view.parallel ? 0 : width,
                                 .exposure = job->set.day.exposure,
                                 .window = WINDOW_SAMPLES};
    if (!(picture->flags & KARST_PICTURE_HOLD_CACHE)) cache->turn += picture->light_rays;
}

typedef struct errand_batch {
    const drawing *job;
    cache_errand errands[BATCH_ERRANDS];
    shared_failure failure;
} errand_batch;

static void run_errand(void *context, uint32_t task) {
    errand_batch *batch = context;
    cache_errand errand = batch->errands[task]; // A copy, so that threads share no line of memory.
    failure_note(&batch->failure, kst_cache_gather(batch->job, &errand));
    batch->errands[task] = errand;
}

/// Spends some of a frame's rays, from the one numbered `first`.
static karst_status run_batch(drawing *job, uint32_t first, uint32_t rays, cache_gift *room) {
    errand_batch batch = {.job = job};
    const uint32_t count = (rays + ERRAND_RAYS - 1) / ERRAND_RAYS;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t start = rays * i / count, end = rays * (i + 1) / count;
        batch.errands[i] = (cache_errand){first + start, end - start, {room + start / 2, 0}};
    }
    run_tasks(&job->asked.tasks, run_errand, &batch, count);
    gift_list lists[BATCH_ERRANDS];
    for (uint32_t i = 0; i < count; i++) {
        lists[i] = batch.errands[i].gifts;
        rays -= batch.errands[i].rays_left;
    }
    job->cache_rays += rays;
    TRY(failure_report(&batch.failure));
    kst_cache_table_add(job->cache, &job->asked.tasks, lists, count);
    return KARST_OK;
}

static karst_status run_frames(drawing *job, uint32_t batch_rays, cache_gift *room) {
    const karst_picture *picture = &job->picture;
    for (uint32_t frame = 0; frame < picture->samples; frame++) {
        if (frame) TRY(report_progress(picture->progress, picture->user, 0)); // So that the host may cancel.
        kst_cache_next_frame(job->cache, job, table_buckets(job->cache));
        for (uint32_t first = 0; first < picture->light_rays; first += batch_rays)
            TRY(run_batch(job, first, MIN(picture->light_rays - first, batch_rays), room));
        kst_cache_table_settle(job->cache, &job->asked.tasks);
    }
    return KARST_OK;
}

karst_status kst_cache_fill(drawing *job) {
    TRY(kst_cache_table_open(job->cache, &job->asked));
    if (job->picture.flags & KARST_PICTURE_HOLD_CACHE) {
        kst_cache_next_frame(job->cache, job, table_buckets(job->cache));
        return KARST_OK;
    }
    const uint32_t batch_rays = MIN(job->picture.light_rays, BATCH_ERRANDS * ERRAND_RAYS);
    const size_t bytes = (batch_rays / 2 + 1) * sizeof(cache_gift);
    cache_gift *room = kst_allocate(job->asked.allocator, bytes);
    if (!room) return KARST_ERROR_MEMORY;
    const karst_status status = run_frames(job, batch_rays, room);
    kst_release(job->asked.allocator, room, bytes);
    return status;
}
