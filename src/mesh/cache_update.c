// Updates and flushes: decides which jobs run where, within a frame's budget.
#include "base/desc.h"
#include "base/error.h"
#include "base/tasks.h"
#include "mesh/cache_jobs.h"

#include <math.h>

enum {
    BATCH_JOBS = 128,      ///< What a task runner is given at once.
    JOBS_PER_WORKER = 256, ///< About as many as one gets through in a frame.
};

typedef struct budget {
    size_t meshes;   ///< That may yet be installed.
    double deadline; ///< On the clock of kst_clock, or INFINITY.
} budget;

static bool has_time(const budget *left) { return isinf(left->deadline) || kst_clock() < left->deadline; }

static budget no_budget(void) { return (budget){SIZE_MAX, INFINITY}; }

typedef struct job_batch {
    const budget *left;
    karst_mesh_job *jobs[BATCH_JOBS];
} job_batch;

static void run_in_batch(void *context, uint32_t index) {
    const job_batch *batch = context;
    if (index == 0 || has_time(batch->left)) karst_mesh_job_run(batch->jobs[index]);
}

static karst_status mesh_batch(karst_mesh_cache *cache, budget *left) {
    job_batch batch = {.left = left};
    const size_t most = MIN(MIN(left->meshes, cache->queue.heap.count), cache->tasks.run ? BATCH_JOBS : 1);
    karst_status status = KARST_OK;
    uint32_t count = 0;
    while (count < most && (status = karst_mesh_cache_take_job(cache, &batch.jobs[count])) == KARST_OK) count++;
    run_tasks(&cache->tasks, run_in_batch, &batch, count);
    for (uint32_t i = 0; i < count; i++) {
        const karst_status finished = karst_mesh_cache_finish_job(cache, batch.jobs[i]);
        if (finished != KARST_OK) status = finished;
    }
    left->meshes -= count;
    return status;
}

static karst_status mesh_here(karst_mesh_cache *cache, budget left) {
    while (cache->queue.heap.count && left.meshes) {
        TRY(mesh_batch(cache, &left));
        if (!has_time(&left)) break;
    }
    return KARST_OK;
}

/// Tops the workers up. Little more is posted than can be installed, or urgent results would queue behind the rest.
static karst_status post_jobs(karst_mesh_cache *cache, size_t meshes_per_update) {
    const size_t plenty = (size_t)cache->worker_count * JOBS_PER_WORKER;
    const size_t most = MIN(plenty, MIN(meshes_per_update, plenty) + cache->worker_count);
    errand_list jobs = {0};
    karst_status status = KARST_OK;
    for (; cache->posted < most && cache->queue.heap.count; cache->posted++) {
        karst_mesh_job *job;
        status = karst_mesh_cache_take_job(cache, &job);
        if (status != KARST_OK) break;
        errands_add(&jobs, &job->head);
    }
    kst_crew_post(cache->workers, jobs);
    cache->posted_revision = cache->last_revision;
    return status;
}

static karst_status finish_posted(karst_mesh_cache *cache, errand *job) {
    cache->posted--;
    return karst_mesh_cache_finish_job(cache, (karst_mesh_job *)job);
}

static void recall_jobs(karst_mesh_cache *cache) {
    errand_list jobs = kst_crew_recall(cache->workers);
    while (jobs.first) (void)finish_posted(cache, errands_take(&jobs)); // What has not run cannot have failed.
}

static karst_status install_ready(karst_mesh_cache *cache, budget left) {
    karst_status status = KARST_OK;
    for (errand *job; cache->posted && left.meshes && (job = kst_crew_collect(cache->workers));) {
        const uint64_t rejected_before = cache->stats.superseded;
        const karst_status finished = finish_posted(cache, job);
        if (finished != KARST_OK) status = finished;
        left.meshes -= cache->stats.superseded == rejected_before;
        if (!has_time(&left)) break;
    }
    return status;
}

void kst_cache_rest_workers(karst_mesh_cache *cache) {
    if (!cache->posted) return;
    recall_jobs(cache);
    kst_crew_drain(cache->workers, true);
    (void)install_ready(cache, no_budget()); // A job that failed leaves its section marked, to be tried again.
}

static karst_status read_update(karst_mesh_update_desc *options, const karst_mesh_update_desc *desc, budget *allowed) {
    TRY(DESC_READ(karst_mesh_update_desc, options, desc));
    if (options->flags & ~(uint32_t)KARST_MESH_UPDATE_MARK_ONLY) {
        return FAIL(KARST_ERROR_ARGUMENT, "flags is 0x%x; the only flag is KARST_MESH_UPDATE_MARK_ONLY",
                    options->flags);
    }
    if (!(options->max_seconds >= 0)) {
        return FAIL(KARST_ERROR_ARGUMENT, "max_seconds is %g; it must be 0 or more", (double)options->max_seconds);
    }
    const karst_dvec3 *focus = options->focus;
    if (focus && !(isfinite(focus->x) && isfinite(focus->y) && isfinite(focus->z))) {
        return FAIL(KARST_ERROR_ARGUMENT, "the focus is (%g, %g, %g); it must be finite", focus->x, focus->y, focus->z);
    }
    *allowed = no_budget();
    if (options->max_meshes) allowed->meshes = options->max_meshes;
    if (options->max_seconds > 0) allowed->deadline = kst_clock() + (double)options->max_seconds;
    return KARST_OK;
}

karst_status karst_mesh_cache_update(karst_mesh_cache *cache, const karst_grid *grid,
                                     const karst_mesh_update_desc *desc) {
    REQUIRE(cache);
    REQUIRE(grid);
    karst_mesh_update_desc options;
    budget allowed;
    TRY(read_update(&options, desc, &allowed));

    // Installing comes first, so that this frame's edits do not supersede all that was meshed during the last.
    const karst_status installed = install_ready(cache, allowed);
    TRY(kst_cache_mark(cache, grid, false));
    const bool moved = options.focus && kst_queue_focus(&cache->queue, *options.focus);
    if (!(options.flags & KARST_MESH_UPDATE_MARK_ONLY)) {
        // Jobs that have not begun may now be superseded, or less urgent than others.
        if (cache->posted && (moved || cache->last_revision != cache->posted_revision)) recall_jobs(cache);
        TRY(cache->workers ? post_jobs(cache, allowed.meshes) : mesh_here(cache, allowed));
    }
    return installed;
}

/// With the workers at rest, whatever is still running is the host's.
static void supersede_host_jobs(karst_mesh_cache *cache) {
    for (uint32_t slot = NO_ENTRY + 1; cache->stats.running; slot++) {
        if (entry_at(cache, slot)->state == ENTRY_RUNNING) kst_entry_mark(cache, slot);
    }
}

karst_status karst_mesh_cache_flush(karst_mesh_cache *cache, const karst_grid *grid) {
    REQUIRE(cache);
    REQUIRE(grid);
    TRY(kst_cache_mark(cache, grid, true));
    kst_cache_rest_workers(cache);
    supersede_host_jobs(cache);
    // A lone job is done sooner than a worker wakes.
    while (cache->workers && !cache->tasks.run && cache->queue.heap.count > 1) {
        TRY(post_jobs(cache, SIZE_MAX));
        kst_crew_drain(cache->workers, true);
        TRY(install_ready(cache, no_budget()));
    }
    return mesh_here(cache, no_budget());
}
