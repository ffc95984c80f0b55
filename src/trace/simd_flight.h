// The state of many unrelated rays, laid out for loops over all of them.
#ifndef KARST_TRACE_SIMD_FLIGHT_H
#define KARST_TRACE_SIMD_FLIGHT_H

#include "trace/kernel.h"
#include "trace/simd_crossing.h"

enum {
    SLOTS = 64,
    LAST_OF_ITS_NODE = NODE_CELLS, ///< Added to a chosen cell that leaves none waiting.
};

/// The rays in flight. Each has a frame for every level, at index `level * SLOTS + slot`, for the node that it is in.
typedef struct flight {
    _Alignas(vint) int32_t corner[3][SLOTS];
    float gap[3][SLOTS], pace[3][SLOTS], limit[SLOTS];
    uint32_t mirror[SLOTS];

    // The vector loop's own.
    int32_t position[3][SLOTS]; ///< Of the node, mirrored, from the root's corner.
    uint32_t open_spans[SLOTS]; ///< The sum of the cell spans of the nodes that have cells waiting.
    uint32_t span[SLOTS];       ///< Of the node to test next.

    // What the loops tell each other.
    uint32_t chosen[SLOTS]; ///< The node to test, as a mirrored cell of its parent.
    uint64_t cells[SLOTS];  ///< Its mask, which the vector loop cuts down to the cells crossed.
    uint32_t frame[SLOTS];  ///< The lowest with cells waiting.

    const uint32_t *tested[SLOTS];
    part *owner[SLOTS]; ///< Of the latest node to come out of a branch.
    uint32_t ray[SLOTS];
    uint32_t width;                                           ///< The slots from here on are idle for good.
    _Alignas(vint) uint64_t waiting[(TOP_LEVEL + 1) * SLOTS]; ///< Mirrored, so that the lowest is the nearest.
    const uint32_t *records[(TOP_LEVEL + 1) * SLOTS];
} flight;

/// Sets of slots, by what their rays do next.
typedef struct outcomes {
    uint64_t landed, lost;
    uint64_t above_chunks; ///< Those that go on in a node that may be a branch.
} outcomes;

/// A vector's share of a set of slots.
HOT uint32_t lanes_of(uint64_t slots, uint32_t first) { return (uint32_t)(slots >> first & (bit(LANES) - 1)); }

HOT uint64_t slots_of(vmask lanes, uint32_t first) { return (uint64_t)vmask_bits(lanes) << first; }

/// The times of the planes of each ray's node, which has this position and span.
HOT void time_planes(const flight *rays, uint32_t first, uint32_t axis, vuint position, vuint span, vint times[5]) {
    const vfloat gap = vfloat_load(&rays->gap[axis][first]), pace = vfloat_load(&rays->pace[axis][first]);
    vuint plane = position + (vuint)vint_load(&rays->corner[axis][first]);
    for (uint32_t i = 0; i < 5; i++, plane += span >> 2) times[i] = (vint)((vint_to_float((vint)plane) + gap) * pace);
}

/// The mirrored cells of each ray's node that hold anything.
HOT vwide occupied_cells(const flight *rays, uint32_t first) {
    return mirror_cells(vwide_load(&rays->cells[first]), vint_load(&rays->mirror[first]));
}

/// Copies a ray, with its frames of some levels, but not its choice of the next node.
HOT void copy_ray(const flight *source, uint32_t from, flight *target, uint32_t to, size_t low_level,
                  size_t top_level) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        target->corner[axis][to] = source->corner[axis][from];
        target->gap[axis][to] = source->gap[axis][from];
        target->pace[axis][to] = source->pace[axis][from];
        target->position[axis][to] = source->position[axis][from];
    }
    target->limit[to] = source->limit[from];
    target->mirror[to] = source->mirror[from];
    target->open_spans[to] = source->open_spans[from];
    target->owner[to] = source->owner[from];
    for (size_t frames = low_level * SLOTS; frames <= top_level * SLOTS; frames += SLOTS) {
        target->waiting[frames + to] = source->waiting[frames + from];
        target->records[frames + to] = source->records[frames + from];
    }
}

#endif
