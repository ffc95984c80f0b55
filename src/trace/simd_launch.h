// Feeds a flight. Rays are plotted and take off 64 at a time, and those that may still hit move to its idle slots.
#ifndef KARST_TRACE_SIMD_LAUNCH_H
#define KARST_TRACE_SIMD_LAUNCH_H

#include "trace/simd_course.h"
#include "trace/simd_takeoff.h"

/// The rays still to launch.
typedef struct launcher {
    flight runway;
    uint64_t ready;     ///< Its slots that have taken off, and have cells waiting.
    size_t first, next; ///< Its first ray, and the one after its last.
    const trace_target *aim;
    const ray_batch *batch;
    const course *courses; ///< In place of the batch's rays, or NULL.
    target_planes planes;
    bool all_valid;
} launcher;

/// Field by field, since most of the runway needs no zeros.
HOT void launcher_begin(launcher *source, const trace_target *aim, const ray_batch *batch, const course *plotted) {
    memset(&source->runway, 0, offsetof(flight, tested));
    source->ready = source->first = source->next = 0;
    source->aim = aim;
    source->batch = batch;
    source->courses = plotted;
    source->planes = planes_of_target(aim);
    source->all_valid = true;
}

HOT bool launcher_is_empty(const launcher *source) { return !source->ready && source->next == source->batch->count; }

/// For the slots that plot_slots turned down. Gives those that cannot hit.
__attribute__((noinline)) static uint64_t plot_slowly(launcher *source, uint64_t slots) {
    uint64_t missing = 0;
    while (slots) {
        const uint32_t slot = take_bit(&slots);
        course slow;
        const ray_fate fate = kst_course_plot(&slow, source->aim, &source->batch->rays[source->first + slot]);
        source->all_valid &= fate != RAY_INVALID;
        if (fate == RAY_TRACED) set_course(&source->runway, slot, &slow);
        missing |= (uint64_t)(fate != RAY_TRACED) << slot;
    }
    return missing;
}

/// The rays come in bursts, which no hardware prefetcher keeps ahead of.
HOT void prefetch_rays(const ray_batch *batch, size_t first) {
    enum { LINE_BYTES = 64 };
    if (first + LANES > batch->count) return;
    for (size_t i = 0; i < LANES * sizeof(karst_ray); i += LINE_BYTES)
        __builtin_prefetch((const char *)&batch->rays[first] + i);
    for (size_t i = 0; batch->hits && i < LANES * sizeof(karst_hit); i += LINE_BYTES)
        __builtin_prefetch((const char *)&batch->hits[first] + i, 1);
}

/// Plots `count` rays onto the runway. Gives those that may go down to their origins, and thins out `traced`.
HOT uint64_t plot_runway(launcher *source, uint32_t count, uint64_t *traced) {
    const ray_batch batch = *source->batch;
    uint64_t plotted = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        const karst_ray *given = batch.rays + source->first + first;
        karst_ray padded[LANES];
        if (count - first < LANES)
            given = memcpy(memset(padded, 0, sizeof padded), given, (count - first) * sizeof *given);
        prefetch_rays(&batch, source->first + first + SLOTS);
        plotted |= plot_slots(&source->runway, first, &source->planes, given, traced);
    }
    if (*traced & ~plotted) *traced &= ~plot_slowly(source, *traced & ~plotted);
    return plotted;
}

/// Likewise for rays that come plotted.
__attribute__((noinline)) static uint64_t copy_courses(launcher *source, uint32_t count, uint64_t *traced) {
    const double least_gap = 1e-20; // With any pace, its time is not rounded to 0.
    uint64_t plotted = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        const course *ray = &source->courses[source->first + slot];
        float limit = (float)ray->limit;
        bool starts_in_cell = true;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const int64_t far = ray->corner[axis] + source->planes.reach_far[axis][is_mirrored(ray->mirror, axis)];
            limit = MIN(limit, (float)course_time(ray, axis, far, false));
            starts_in_cell &= ray->gap[axis] > least_gap && ray->gap[axis] <= 1;
        }
        set_course(&source->runway, slot, ray);
        source->runway.limit[slot] = limit;
        plotted |= (uint64_t)starts_in_cell << slot;
        *traced &= ~((uint64_t)(limit <= 0) << slot);
    }
    return plotted;
}

/// Fills the runway with the next rays. Each is answered as a miss, until it lands.
__attribute__((noinline)) static void fill_runway(launcher *source) {
    const ray_batch batch = *source->batch;
    const size_t start = source->first = source->next;
    const uint32_t count = (uint32_t)MIN(batch.count - start, SLOTS);
    uint64_t traced = FULL_MASK >> (SLOTS - count);
    source->next += count;
    const uint64_t plotted =
        source->courses ? copy_courses(source, count, &traced) : plot_runway(source, count, &traced);
    for (size_t i = 0; i < count; i++) batch_answer(&batch, start + i, miss());
    source->ready = take_off(&source->runway, &source->aim->tree, traced, plotted);
}

/// Moves a ray from the runway to a slot, as if the vector loop had just tested its lowest node with cells waiting.
HOT void board(flight *rays, uint32_t slot, const launcher *source, uint32_t from, size_t top_level, outcomes *next) {
    const flight *runway = &source->runway;
    const uint32_t open = runway->open_spans[from], lowest = open & -open, level = lowest_bit(open) / 2 + 1;
    copy_ray(runway, from, rays, slot, LEAF_LEVEL + 1, top_level);
    rays->ray[slot] = (uint32_t)source->first + from;
    rays->span[slot] = lowest;
    rays->frame[slot] = level * SLOTS + slot;
    rays->cells[slot] = runway->waiting[level * SLOTS + from];
    rays->tested[slot] = runway->records[level * SLOTS + from];
    next->landed |= (uint64_t)(level == LEAF_LEVEL) << slot;
    next->above_chunks |= (uint64_t)(level > SMALL_CHUNK_LEVEL) << slot;
}

/// Puts new rays into idle slots, and gives the slots that stay idle.
static uint64_t launch(flight *rays, launcher *source, uint64_t idle, outcomes *next) {
    const size_t top_level = source->aim->tree.at.level;
    for (;; fill_runway(source)) {
        uint64_t ready = source->ready;
        outcomes boarded = *next;
        while (idle && ready) board(rays, take_bit(&idle), source, take_bit(&ready), top_level, &boarded);
        source->ready = ready;
        *next = boarded;
        if (!idle || source->next == source->batch->count) return idle;
    }
}

#endif
