// The thread pool: workers that sleep until a job arrives, then draw its tasks from one counter.
#define _GNU_SOURCE // For sched_getaffinity.

#include "base/bits.h"
#include "base/desc.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/workers.h"

#include <karst/tasks.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <unistd.h>
#endif

enum { WORKER_STACK_BYTES = 1 << 20 };

typedef struct pool_job {
    karst_task_fn *task;
    void *context;
    uint32_t count;
    _Atomic(uint64_t) next;
} pool_job;

struct karst_pool {
    karst_allocator allocator;
    karst_tasks tasks;
    size_t bytes;
    pthread_mutex_t lock; ///< Guards the four fields after the conditions.
    pthread_cond_t job_posted, workers_idle;
    pool_job *job;
    uint64_t job_number;
    uint32_t busy_workers;
    bool stopping;
    atomic_flag taken;
    uint32_t worker_count;
    pthread_t workers[];
};

static void work_on(pool_job *job) {
    for (;;) {
        const uint64_t index = atomic_fetch_add_explicit(&job->next, 1, memory_order_relaxed);
        if (index >= job->count) return;
        job->task(job->context, (uint32_t)index);
    }
}

static void *worker_main(void *argument) {
    karst_pool *pool = argument;
    uint64_t last_job = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->job || pool->job_number == last_job) {
            pthread_cond_wait(&pool->job_posted, &pool->lock);
            continue;
        }
        pool_job *job = pool->job;
        last_job = pool->job_number;
        pool->busy_workers++;
        pthread_mutex_unlock(&pool->lock);
        work_on(job);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy_workers == 0) pthread_cond_signal(&pool->workers_idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void run_job(void *user, karst_task_fn *task, void *context, uint32_t count) {
    karst_pool *pool = user;
    pool_job job = {task, context, count, 0};
    if (atomic_flag_test_and_set(&pool->taken)) { // Waiting would deadlock a task that starts a job of its own.
        work_on(&job);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->job = &job;
    pool->job_number++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->job_posted);

    work_on(&job);

    pthread_mutex_lock(&pool->lock);
    pool->job = NULL;
    while (pool->busy_workers) pthread_cond_wait(&pool->workers_idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    atomic_flag_clear(&pool->taken);
}

/// The cores that this process may run on; less than 1 if the system does not say.
static long allowed_cores(void) {
#ifdef _WIN32
    DWORD_PTR allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed)
        return __builtin_popcountll(allowed);
    return (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); // A process that spans groups has no mask.
#else
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

static uint32_t usable_cores(void) {
    const long cores = allowed_cores();
    return cores < 1 ? 1 : (uint32_t)MIN(cores, KARST_POOL_MAX_THREADS);
}

static karst_status start_workers(karst_pool *pool, uint32_t count) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (!error) {
        error = pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
        while (!error && pool->worker_count < count) {
            error = pthread_create(&pool->workers[pool->worker_count], &attributes, worker_main, pool);
            if (!error) pool->worker_count++;
        }
        pthread_attr_destroy(&attributes);
    }
    if (!error) return KARST_OK;
    return FAIL(KARST_ERROR_IO, "cannot start thread %u of %u: %s", pool->worker_count + 2, count + 1, strerror(error));
}

karst_status karst_pool_create(const karst_pool_desc *desc, karst_pool **pool) {
    REQUIRE(pool);
    karst_pool_desc options;
    karst_allocator allocator;
    TRY(DESC_READ(karst_pool_desc, &options, desc));
    TRY(kst_allocator_read(&allocator, options.allocator));
    if (options.threads > KARST_POOL_MAX_THREADS) {
        return FAIL(KARST_ERROR_ARGUMENT, "threads is %u; a pool has at most %d", options.threads,
                    KARST_POOL_MAX_THREADS);
    }
    const uint32_t workers = threads_to_start((options.threads ? options.threads : usable_cores()) - 1);
    const size_t bytes = sizeof(karst_pool) + workers * sizeof(pthread_t);
    karst_pool *made = kst_allocate_zeroed(&allocator, bytes);
    if (!made) return KARST_ERROR_MEMORY;
    made->allocator = allocator;
    made->tasks = (karst_tasks){.struct_size = sizeof(karst_tasks), .run = run_job, .user = made};
    made->bytes = bytes;
    atomic_flag_clear(&made->taken);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->job_posted, NULL);
    pthread_cond_init(&made->workers_idle, NULL);

    const karst_status status = start_workers(made, workers);
    if (status == KARST_OK) {
        *pool = made;
    } else {
        karst_pool_destroy(made);
    }
    return status;
}

void karst_pool_destroy(karst_pool *pool) {
    if (!pool) return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->job_posted);
    for (uint32_t i = 0; i < pool->worker_count; i++) pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->workers_idle);
    pthread_cond_destroy(&pool->job_posted);
    pthread_mutex_destroy(&pool->lock);
    kst_release(&pool->allocator, pool, pool->bytes);
}

const karst_tasks *karst_pool_tasks(karst_pool *pool) { return pool ? &pool->tasks : NULL; }

uint32_t karst_pool_threads(const karst_pool *pool) { return pool ? pool->worker_count + 1 : 1; }
