// The start of some rays. Over half of the nodes that a bounce ray meets are those around its origin, and they are
// known beforehand: so all the rays go down through them in step, with no choosing, and neighbours share the reads.
//
// In each such node, the cells that a ray crosses after the one that it starts in are left waiting. In a leaf that
// one waits too.
#ifndef KARST_TRACE_SIMD_TAKEOFF_H
#define KARST_TRACE_SIMD_TAKEOFF_H

#include "trace/simd_flight.h"

/// Sets of slots, on the way down.
typedef struct descent {
    uint64_t present; ///< Those whose origins lie in a node of the level at hand.
    uint64_t leaders; ///< The first of each vector whose origins all lie in one cell of one node.
} descent;

/// Finds where the origins lie, and keeps those of `plotted` that are within the root.
HOT uint64_t place_origins(flight *rays, uint32_t first, const tree *traced, uint64_t plotted) {
    const int32_t last = (int32_t)level_span(traced->at.level) - 1;
    const vint positions[3] = {~vint_load(&rays->corner[0][first]), ~vint_load(&rays->corner[1][first]),
                               ~vint_load(&rays->corner[2][first])};
    const vmask is_inside = vint_equal((positions[0] | positions[1] | positions[2]) & ~last, vint_of(0)) &
                            vmask_of_bits(lanes_of(plotted, first));
    for (uint32_t axis = 0; axis < 3; axis++)
        vint_store(&rays->position[axis][first], vint_keep_where(is_inside, positions[axis]));
    vint_store(&rays->open_spans[first], vint_of(0));
    return slots_of(is_inside, first);
}

HOT void share_node(flight *rays, uint32_t first, size_t frames, node shared) {
    const uint64_t mask = record_mask(shared.record);
    for (size_t lane = 0; lane < LANES; lane++) rays->records[frames + first + lane] = shared.record;
    for (size_t lane = 0; lane < LANES; lane++) rays->owner[first + lane] = shared.owner;
    for (size_t lane = 0; lane < LANES; lane++) rays->cells[first + lane] = mask;
}

/// Leaves out the nearest cell.
HOT vwide without_first(vwide cells) {
    const vint borrowed = vint_keep_where(vint_equal(cells.low, vint_of(0)), vint_of(-1));
    return (vwide){cells.low & (vint)((vuint)cells.low - 1), cells.high & (vint)((vuint)cells.high + (vuint)borrowed)};
}

/// Tests a vector of rays against their nodes of a level. Only at the root may a ray come from outside.
HOT void test_around(flight *rays, uint32_t first, uint32_t level, vmask is_present, bool is_root) {
    const uint32_t span = (uint32_t)level_span(level);
    vint times[3][5];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const vuint position = (vuint)vint_load(&rays->position[axis][first]) & -span;
        time_planes(rays, first, axis, position, (vuint)vint_of((int32_t)span), times[axis]);
    }
    const vint limit = vint_load(&rays->limit[first]);
    const climb way = is_root ? climb_through(times, limit) : climb_from_inside(times, limit);
    vwide crossed = cells_crossed(times, &way);
    if (level > LEAF_LEVEL) {
        const vwide later = without_first(crossed);
        crossed = is_root ? (vwide){vint_select(is_present, later.low, crossed.low),
                                    vint_select(is_present, later.high, crossed.high)}
                          : later;
    }
    const vwide occupied = occupied_cells(rays, first);
    const vwide found = {crossed.low & occupied.low, crossed.high & occupied.high};
    vwide_store(&rays->waiting[level * SLOTS + first], found);
    vint opened =
        vint_clear_where(vint_equal(found.low | found.high, vint_of(0)), vint_of((int32_t)span / 4), vint_of(-1));
    if (!is_root) opened = vint_keep_where(is_present, opened);
    vint_store(&rays->open_spans[first], vint_load(&rays->open_spans[first]) | opened);
}

/// Chooses the stored cells that hold the origins, and drops the vector's leader if they differ.
HOT void choose_origins(flight *rays, uint32_t first, uint32_t level, descent *way) {
    vint cells = vint_of(0);
    for (uint32_t axis = 0; axis < 3; axis++)
        cells |= (vint_load(&rays->position[axis][first]) >> cell_shift(level) & 3) << 2 * axis;
    cells ^= vint_load(&rays->mirror[first]);
    vint_store(&rays->chosen[first], cells);
    const uint32_t alike = vmask_bits(vint_equal(cells, vint_of(cells[0]))) & lanes_of(way->present, first);
    way->leaders &= ~((uint64_t)(alike != bit(LANES) - 1) << first);
}

/// Moves each origin from its node of a level to the one below, if there is one.
HOT void descend(flight *rays, uint32_t level, descent *way) {
    const size_t frames = (size_t)level * SLOTS;
    uint64_t alone = way->present & ~(way->leaders * (bit(LANES) - 1)), ended = 0;
    for (uint64_t leaders = way->leaders; leaders;) {
        const uint32_t first = take_bit(&leaders);
        const node parent = {rays->records[frames + first], rays->owner[first]};
        if (record_mask(parent.record) >> rays->chosen[first] & 1) {
            share_node(rays, first, frames - SLOTS, node_child(parent, rays->chosen[first]));
        } else {
            ended |= (bit(LANES) - 1) << first;
        }
    }
    for (uint64_t left = alone; left;) {
        const uint32_t slot = take_bit(&left);
        ended |= (~rays->cells[slot] >> rays->chosen[slot] & 1) << slot;
    }
    for (alone &= ~ended; alone;) {
        const uint32_t slot = take_bit(&alone);
        const node parent = {rays->records[frames + slot], rays->owner[slot]};
        const node child = node_entry(parent, rank_of(rays->cells[slot], rays->chosen[slot]));
        rays->records[frames - SLOTS + slot] = child.record;
        rays->owner[slot] = child.owner;
        rays->cells[slot] = record_mask(child.record);
    }
    way->present &= ~ended;
    way->leaders &= ~ended;
}

/// Starts the rays of `traced`. Those of `plotted` may go down to their origins. Gives those with cells waiting.
static uint64_t take_off(flight *rays, const tree *grid, uint64_t traced, uint64_t plotted) {
    uint32_t level = grid->at.level;
    descent way = {0, 0};
    for (uint32_t first = 0; first < SLOTS; first += LANES) {
        if (!lanes_of(traced, first)) continue;
        way.present |= place_origins(rays, first, grid, plotted & traced);
        way.leaders |= bit(first);
        share_node(rays, first, (size_t)level * SLOTS, grid->root);
        choose_origins(rays, first, level, &way);
        test_around(rays, first, level, vmask_of_bits(lanes_of(way.present, first)), true);
    }
    while (way.present && level > LEAF_LEVEL) {
        descend(rays, level--, &way);
        for (uint32_t first = 0; first < SLOTS; first += LANES) {
            if (!lanes_of(way.present, first)) continue;
            if (level > LEAF_LEVEL) choose_origins(rays, first, level, &way);
            test_around(rays, first, level, vmask_of_bits(lanes_of(way.present, first)), false);
        }
    }
    uint64_t open = 0;
    for (uint32_t first = 0; first < SLOTS; first += LANES)
        open |= slots_of(vint_greater(vint_load(&rays->open_spans[first]), vint_of(0)), first);
    return open & traced;
}

#endif
