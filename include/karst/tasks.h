// How the library uses several cores: through the host's task runner, or the thread pool that ships with it.
#ifndef KARST_TASKS_H
#define KARST_TASKS_H

#include "base.h"

/// One piece of a parallel job.
typedef void karst_task_fn(void *context, uint32_t index);

/// A task runner. A call that is given none works on the calling thread alone.
typedef struct karst_tasks {
    uint32_t struct_size;
    uint32_t reserved;
    /// Calls `task(context, i)` once for each i below `count`, in any order and on any threads, and returns when all
    /// have finished. A task needs up to 256 kB of stack.
    void (*run)(void *user, karst_task_fn *task, void *context, uint32_t count);
    void *user;
} karst_tasks;

/// Threads that run tasks.
typedef struct karst_pool karst_pool;

/// The most threads in a pool.
#define KARST_POOL_MAX_THREADS 1024

/// The options of karst_pool_create.
typedef struct karst_pool_desc {
    uint32_t struct_size;
    uint32_t threads; ///< Including the caller of `run`. Default: one for each core that the process may use.
    const karst_allocator *allocator;
} karst_pool_desc;

/// Starts a thread pool, which the caller owns. In WebAssembly it has only the caller's thread. Any thread.
KARST_API karst_status karst_pool_create(const karst_pool_desc *desc, karst_pool **pool);

/// Stops the threads and frees the pool, which nobody may be using. NULL is ignored.
KARST_API void karst_pool_destroy(karst_pool *pool);

/// The pool as a task runner, valid as long as the pool. Any number of threads may use it at once; a job that finds
/// the pool busy runs on its caller's thread.
KARST_API const karst_tasks *karst_pool_tasks(karst_pool *pool);

/// How many threads work on a job, the caller included. Any thread.
KARST_API uint32_t karst_pool_threads(const karst_pool *pool);

#endif
