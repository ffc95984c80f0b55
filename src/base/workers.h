// Threads that run jobs in the background, in the order posted, and leave them in a list when they have run.
#ifndef KARST_BASE_WORKERS_H
#define KARST_BASE_WORKERS_H

#include "base/memory.h"

/// Particular jobs start with this struct.
typedef struct errand {
    struct errand *next;
    void (*run)(struct errand *self);
} errand;

typedef struct errand_list {
    errand *first, *last;
} errand_list;

static inline void errands_add(errand_list *list, errand *added) {
    added->next = NULL;
    *(list->last ? &list->last->next : &list->first) = added;
    list->last = added;
}

/// NULL if there is none.
static inline errand *errands_take(errand_list *list) {
    errand *taken = list->first;
    if (taken) list->first = taken->next;
    if (!list->first) list->last = NULL;
    return taken;
}

/// How many threads to start when `count` are wanted. WebAssembly may have none: the caller's then does the work.
static inline uint32_t threads_to_start(uint32_t count) {
#if defined(__wasm__) && !defined(__EMSCRIPTEN_PTHREADS__)
    count = 0;
#endif
    return count;
}

typedef struct crew crew;

karst_status kst_crew_start(const karst_allocator *allocator, uint32_t count, crew **started);

/// Nothing may be waiting, running or left to collect.
void kst_crew_stop(const karst_allocator *allocator, crew *workers);

void kst_crew_post(crew *workers, errand_list errands);

/// Takes back those that have not started.
errand_list kst_crew_recall(crew *workers);

/// Returns when none is waiting or running. With `helps`, this thread runs some too.
void kst_crew_drain(crew *workers, bool helps);

/// Takes one that has run, or gives NULL.
errand *kst_crew_collect(crew *workers);

/// Seconds from some fixed time, for budgets.
double kst_clock(void);

#endif
