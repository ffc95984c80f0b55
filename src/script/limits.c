// A toolbox's limits on time and memory.
#include "script/toolbox.h"

#include <time.h>

#ifdef CLOCK_MONOTONIC_COARSE
#define CHEAP_CLOCK CLOCK_MONOTONIC_COARSE
#else
#define CHEAP_CLOCK CLOCK_MONOTONIC
#endif

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CHEAP_CLOCK, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void kst_toolbox_start_clock(karst_toolbox *toolbox) {
    if (toolbox->timed_calls++ == 0 && toolbox->time_limit > 0) toolbox->deadline = seconds_now() + toolbox->time_limit;
}

karst_status kst_toolbox_check_time(const karst_toolbox *toolbox) {
    if (toolbox->time_limit == 0 || !toolbox->timed_calls || seconds_now() <= toolbox->deadline) return KARST_OK;
    return FAIL(KARST_ERROR_LIMIT, "the time limit of %g s has passed", toolbox->time_limit);
}

bool kst_toolbox_progress(void *toolbox, double fraction) {
    (void)fraction;
    return kst_toolbox_check_time(toolbox) == KARST_OK;
}

bool kst_toolbox_charge(karst_toolbox *toolbox, size_t size) {
    if (!toolbox->memory_limit) return true;
    size_t used = atomic_load(&toolbox->memory_used);
    do {
        if (size > toolbox->memory_limit - used) {
            atomic_store(&toolbox->has_met_limit, true);
            return false;
        }
    } while (!atomic_compare_exchange_weak(&toolbox->memory_used, &used, used + size));
    return true;
}

void kst_toolbox_refund(karst_toolbox *toolbox, size_t size) {
    if (toolbox->memory_limit) atomic_fetch_sub(&toolbox->memory_used, size);
}

static void *allocate_within_limit(void *user, size_t size) {
    karst_toolbox *toolbox = user;
    if (!kst_toolbox_charge(toolbox, size)) return NULL;
    void *memory = kst_allocate(&toolbox->host_allocator, size);
    if (!memory) kst_toolbox_refund(toolbox, size);
    return memory;
}

static void release_within_limit(void *user, void *memory, size_t size) {
    karst_toolbox *toolbox = user;
    kst_release(&toolbox->host_allocator, memory, size);
    kst_toolbox_refund(toolbox, size);
}

const karst_allocator *karst_toolbox_allocator(const karst_toolbox *toolbox) {
    return toolbox ? &toolbox->allocator : NULL;
}

void kst_toolbox_limit_memory(karst_toolbox *toolbox) {
    const karst_allocator limited = {.struct_size = sizeof limited,
                                     .allocate = allocate_within_limit,
                                     .release = release_within_limit,
                                     .user = toolbox};
    toolbox->allocator = toolbox->memory_limit ? limited : toolbox->host_allocator;
}
