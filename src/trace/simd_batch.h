// Unrelated rays, many in flight at once. Each round takes every ray one node further, in loops without branches: a
// vector one finds the occupied cells that each ray crosses in its node, and a scalar one moves each ray to the nearest
// cell that it has waiting. The rays' cache misses overlap, and a ray that ends gives its slot to the next.
#ifndef KARST_TRACE_SIMD_BATCH_H
#define KARST_TRACE_SIMD_BATCH_H

#include "trace/simd_launch.h"

HOT void post_node(flight *rays, size_t slot, size_t frame, const uint32_t *record) {
    rays->waiting[frame] = 0;
    rays->records[frame] = record;
    rays->tested[slot] = record;
    __builtin_prefetch(record);
}

/// Moves each ray's position to its chosen node, and gives the times of that node's planes.
HOT void time_chosen(flight *rays, uint32_t first, vint chosen, vuint span, vint times[3][5]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const vuint parent = (vuint)vint_load(&rays->position[axis][first]) & -(span << 2);
        const vuint position = parent | (vuint)(chosen >> 2 * axis & 3) * span;
        vint_store(&rays->position[axis][first], (vint)position);
        time_planes(rays, first, axis, position, span, times[axis]);
    }
}

HOT void test_nodes(flight *rays, uint32_t first, outcomes *next) {
    const vint chosen = vint_load(&rays->chosen[first]), span = vint_load(&rays->span[first]), zero = vint_of(0);
    vint times[3][5];
    time_chosen(rays, first, chosen, (vuint)span, times);
    const climb way = climb_through(times, vint_load(&rays->limit[first]));
    const vwide crossed = cells_crossed(times, &way);
    const vwide occupied = occupied_cells(rays, first);
    const vwide found = {crossed.low & occupied.low, crossed.high & occupied.high};
    vwide_store(&rays->cells[first], found);

    vint open = vint_load(&rays->open_spans[first]);
    open = vint_clear_where(vint_greater(chosen, vint_of(LAST_OF_ITS_NODE - 1)), open, span);
    open |= vint_clear_where(vint_equal(found.low | found.high, zero), span >> 2, vint_of(-1));
    const vint lowest = open & -open;
    vint_store(&rays->open_spans[first], open);
    vint_store(&rays->span[first], lowest);
    vint_store(&rays->frame[first], (vint_log2(lowest) + 2) * (SLOTS / 2) + (int32_t)first + lane_numbers());

    next->landed |= slots_of(vint_equal(lowest, vint_of(1)), first);
    next->lost |= slots_of(vint_equal(lowest, zero), first);
    next->above_chunks |= slots_of(vint_greater(lowest, vint_of((int32_t)level_span(SMALL_CHUNK_LEVEL - 1))), first);
}

static outcomes test_all_nodes(flight *rays, uint64_t busy) {
    outcomes next = {0, 0, 0};
    for (uint32_t slot = 0; slot < rays->width; slot++) rays->cells[slot] = record_mask(rays->tested[slot]);
    for (uint32_t first = 0; first < rays->width; first += LANES) {
        if (lanes_of(busy, first)) test_nodes(rays, first, &next);
    }
    return (outcomes){next.landed & busy, next.lost & busy, next.above_chunks & busy};
}

/// Takes the nearest waiting cell of a ray's lowest open node, and gives its rank there.
HOT size_t choose_cell(flight *rays, size_t slot, size_t frame) {
    uint64_t waiting = rays->waiting[frame] | rays->cells[slot]; // One of the two is empty.
    const uint32_t cell = take_bit(&waiting);
    rays->waiting[frame] = waiting;
    rays->chosen[slot] = cell + (uint32_t)(waiting == 0) * LAST_OF_ITS_NODE;
    return rank_of(record_mask(rays->records[frame]), cell ^ rays->mirror[slot]);
}

static void advance_in_chunks(flight *rays, uint64_t going) {
    while (going) {
        const size_t slot = take_bit(&going), frame = rays->frame[slot];
        const size_t rank = choose_cell(rays, slot, frame);
        const node parent = {rays->records[frame], rays->owner[slot]};
        post_node(rays, slot, frame - SLOTS, node_entry(parent, (uint32_t)rank).record);
    }
}

/// Sorts the slots first, since branches and large chunks alternate too freely for a predicted jump.
static void advance_above_chunks(flight *rays, uint64_t *going, uint64_t above) {
    uint64_t in_branches = 0;
    while (above) {
        const uint32_t slot = take_bit(&above);
        in_branches |= (uint64_t)(record_form(rays->records[rays->frame[slot]]) == FORM_BRANCH) << slot;
    }
    *going &= ~in_branches;
    while (in_branches) {
        const size_t slot = take_bit(&in_branches), frame = rays->frame[slot];
        const node *child = &branch_children(rays->records[frame])[choose_cell(rays, slot, frame)];
        rays->owner[slot] = child->owner;
        post_node(rays, slot, frame - SLOTS, child->record);
    }
}

/// Finds a cell of the leaf that a ray is in, and how the ray comes into it.
HOT crossing land_in(const flight *rays, uint32_t slot, uint32_t cell, landing *landed) {
    *landed = (landing){.leaf = {rays->tested[slot], rays->owner[slot]}, .cell = cell ^ rays->mirror[slot]};
    int32_t times[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int32_t position = (rays->position[axis][slot] & ~3) + (int32_t)cell_coordinate(cell, axis);
        const float time =
            ((float)(rays->corner[axis][slot] + position) + rays->gap[axis][slot]) * rays->pace[axis][slot];
        landed->position[axis] = position;
        times[axis] = (int32_t)load_u32(&time);
    }
    // As last_crossing, but on the times' bits, which takes no jumps.
    const int32_t latest = MAX(times[0], MAX(times[1], times[2]));
    float time;
    memcpy(&time, &latest, sizeof time);
    return (crossing){time, (uint32_t)((times[2] == latest) << 1 | ((times[2] != latest) & (times[1] == latest)))};
}

HOT void land(const flight *rays, uint32_t slot, const trace_target *aim, const ray_batch *batch) {
    const karst_ray *ray = &batch->rays[rays->ray[slot]];
    if (batch->blocked && ray->max_distance == 0) {
        batch->blocked[rays->ray[slot]] = 1;
        return;
    }
    landing landed;
    const crossing entry = land_in(rays, slot, lowest_bit(rays->cells[slot]), &landed);
    batch_answer(batch, rays->ray[slot], hit_at(aim, ray, &landed, entry, rays->mirror[slot]));
}

/// As much of a ray's course as a shape needs.
HOT course course_in_flight(const flight *rays, uint32_t slot, const trace_target *aim, const karst_ray *ray) {
    course plotted = {.mirror = rays->mirror[slot]};
    for (uint32_t axis = 0; axis < 3; axis++) {
        plotted.corner[axis] = rays->corner[axis][slot];
        plotted.gap[axis] = rays->gap[axis][slot];
        plotted.pace[axis] = rays->pace[axis][slot];
    }
    if (MAX(plotted.pace[0], MAX(plotted.pace[1], plotted.pace[2])) >= STILL_PACE / 2)
        (void)kst_course_plot(&plotted, aim, ray); // For its true gap.
    return plotted;
}

/// Tries each cell that a ray crosses in its leaf, where some may be shapes or cutouts. False if it passes them all.
static bool land_among_shapes(const flight *rays, uint32_t slot, const trace_target *aim, const ray_batch *batch) {
    const karst_ray *ray = &batch->rays[rays->ray[slot]];
    for (uint64_t cells = rays->cells[slot]; cells;) {
        landing landed;
        crossing entry = land_in(rays, slot, take_bit(&cells), &landed);
        const karst_voxel value = leaf_value(landed.leaf, landed.cell);
        if (is_partial(aim, value)) {
            const course plotted = course_in_flight(rays, slot, aim, ray);
            if (!kst_course_strike(aim, &plotted, value, &landed, &entry)) continue;
        }
        batch_answer(batch, rays->ray[slot], hit_at(aim, ray, &landed, entry, rays->mirror[slot]));
        return true;
    }
    return false;
}

/// Likewise for a ray that came plotted.
static bool land_course(const flight *rays, uint32_t slot, const launcher *source) {
    const course *ray = &source->courses[rays->ray[slot]];
    for (uint64_t cells = rays->cells[slot]; cells;) {
        landing landed;
        crossing entry = land_in(rays, slot, take_bit(&cells), &landed);
        const karst_voxel value = leaf_value(landed.leaf, landed.cell);
        if (source->aim->partial_traits && !kst_course_strike(source->aim, ray, value, &landed, &entry)) continue;
        source->batch->hits[rays->ray[slot]] = pixel_hit(source->aim, ray, 1, value, &landed, entry);
        return true;
    }
    return false;
}

/// Does for a ray that has passed its leaf what the vector loop would have done, had it crossed no cell there.
HOT void leave_leaf(flight *rays, uint32_t slot, outcomes *next) {
    const uint32_t open = rays->open_spans[slot] & ~1U, lowest = open & -open;
    rays->cells[slot] = 0;
    rays->open_spans[slot] = open;
    rays->span[slot] = lowest;
    rays->frame[slot] = (bit_width(lowest) + 1) * (SLOTS / 2) + slot;
    next->landed &= ~bit(slot);
    next->lost |= (uint64_t)(lowest == 0) << slot;
    next->above_chunks |= (uint64_t)(lowest > level_span(SMALL_CHUNK_LEVEL - 1)) << slot;
}

/// Answers the rays that have landed, and gives all whose slots are free.
static uint64_t retire(flight *rays, outcomes *next, const launcher *source) {
    const trace_target *aim = source->aim;
    const ray_batch *batch = source->batch;
    if (!aim->partial_traits && !source->courses) {
        for (uint64_t landed = next->landed; landed;) land(rays, take_bit(&landed), aim, batch);
    } else {
        for (uint64_t landed = next->landed; landed;) {
            const uint32_t slot = take_bit(&landed);
            const bool stops =
                source->courses ? land_course(rays, slot, source) : land_among_shapes(rays, slot, aim, batch);
            if (!stops) leave_leaf(rays, slot, next);
        }
    }
    const uint64_t ended = next->landed | next->lost;
    next->landed = next->lost = 0;
    return ended;
}

static void move_ray(flight *rays, uint32_t from, uint32_t to, uint32_t top_level) {
    // The frames below the node to test hold nothing yet.
    copy_ray(rays, from, rays, to, bit_width(rays->span[from]) / 2, MIN(top_level, TOP_LEVEL));
    rays->span[to] = rays->span[from];
    rays->chosen[to] = rays->chosen[from];
    rays->tested[to] = rays->tested[from];
    rays->ray[to] = rays->ray[from];
}

/// The last rays of a batch are its longest. Whenever they would fit half the slots, they move there, so that few
/// vectors run nearly empty.
static uint64_t close_ranks(flight *rays, uint64_t busy, uint32_t top_level) {
    while (rays->width > LANES && bit_count(busy) <= rays->width / 2) {
        rays->width /= 2;
        const uint64_t kept = bit(rays->width) - 1;
        for (uint64_t stragglers = busy & ~kept; stragglers; busy |= busy + 1)
            move_ray(rays, take_bit(&stragglers), lowest_bit(~busy), top_level);
        busy &= kept;
    }
    return busy;
}

static bool fly(const trace_target *aim, const ray_batch *batch, const course *plotted) {
    flight rays;
    memset(&rays, 0, offsetof(flight, tested)); // Idle lanes compute too, and are ignored.
    for (uint32_t slot = 0; slot < SLOTS; slot++) rays.tested[slot] = aim->tree.root.record;
    rays.width = SLOTS;
    launcher source;
    launcher_begin(&source, aim, batch, plotted);
    outcomes next = {0, 0, 0};
    for (uint64_t busy = 0;;) {
        busy = ~launch(&rays, &source, ~busy, &next);
        const bool is_drained = launcher_is_empty(&source);
        if (is_drained && !busy) return source.all_valid;
        uint64_t going = busy &= ~retire(&rays, &next, &source);
        advance_above_chunks(&rays, &going, next.above_chunks & going);
        advance_in_chunks(&rays, going);
        if (is_drained) busy = close_ranks(&rays, busy, aim->tree.at.level);
        next = test_all_nodes(&rays, busy);
        busy &= ~retire(&rays, &next, &source);
    }
}

static bool trace_batch(const trace_target *aim, const ray_batch *batch) { return fly(aim, batch, NULL); }

static void trace_courses(const trace_target *aim, const course *rays, size_t count, karst_hit *hits) {
    fly(aim, &(ray_batch){NULL, count, hits, NULL}, rays);
}

#endif
