// Geometry on the 64-bit mask of a node's 4x4x4 cells.
#ifndef KARST_VOXEL_MASK_H
#define KARST_VOXEL_MASK_H

#include "base/bits.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// How far apart, in bits, neighbours along an axis are.
HOT uint32_t axis_stride(uint32_t axis) { return 1U << 2 * axis; }

HOT uint32_t cell_coordinate(uint32_t cell, uint32_t axis) { return cell >> 2 * axis & 3; }

/// The 16 cells at one coordinate of an axis.
HOT uint64_t slab_mask(uint32_t axis, uint32_t coordinate) {
    static const uint64_t first[3] = {0x1111111111111111U, 0x000F000F000F000FU, 0x000000000000FFFFU};
    return first[axis] << coordinate * axis_stride(axis);
}

/// The cells whose coordinate on an axis is from `first` to `last`, both from 0 to 3. Empty if first > last.
HOT uint64_t slabs_mask(uint32_t axis, uint32_t first, uint32_t last) {
    static const uint64_t below[3][5] = {
        {0, 0x1111111111111111U, 0x3333333333333333U, 0x7777777777777777U, UINT64_MAX},
        {0, 0x000F000F000F000FU, 0x00FF00FF00FF00FFU, 0x0FFF0FFF0FFF0FFFU, UINT64_MAX},
        {0, 0x000000000000FFFFU, 0x00000000FFFFFFFFU, 0x0000FFFFFFFFFFFFU, UINT64_MAX},
    };
    return below[axis][last + 1] & ~below[axis][first];
}

/// Gathers one bit of a byte for each cell into a mask.
HOT uint64_t mask_of_bit(const uint8_t bytes[64], uint32_t which) {
    uint64_t mask = 0;
#ifdef __SSE2__
    for (uint32_t first = 0; first < 64; first += 16) {
        const __m128i sixteen = _mm_loadu_si128((const __m128i *)(const void *)(bytes + first));
        mask |= (uint64_t)(uint32_t)_mm_movemask_epi8(_mm_slli_epi64(sixteen, (int)(7 - which))) << first;
    }
#else
    for (uint32_t first = 0; first < 64; first += 8)
        mask |= (load_u64(bytes + first) >> which & 0x0101010101010101U) * 0x0102040810204080U >> 56 << first;
#endif
    return mask;
}

/// Likewise for bytes of 0 or 1.
HOT uint64_t mask_of_flags(const uint8_t flags[64]) { return mask_of_bit(flags, 0); }

/// The box around the cells of a mask that is not empty.
typedef struct mask_box {
    uint32_t first[3], last[3];
} mask_box;

HOT mask_box mask_bounds(uint64_t mask) {
    uint64_t rows = mask | mask >> 32;
    rows = (rows | rows >> 16) & 0xFFFF;
    uint64_t columns = rows | rows >> 8;
    columns = (columns | columns >> 4) & 0xF;
    return (mask_box){{lowest_bit(columns), lowest_bit(rows) / 4, lowest_bit(mask) / 16},
                      {highest_bit(columns), highest_bit(rows) / 4, highest_bit(mask) / 16}};
}

HOT uint64_t swap_bits(uint64_t bits, uint64_t lower, uint32_t distance) {
    return (bits & lower) << distance | (bits >> distance & lower);
}

/// Moves each cell to `cell ^ mirror`, where `mirror` has both bits of each axis that is turned round.
HOT uint64_t mask_mirror(uint64_t mask, uint32_t mirror) {
    if (mirror & 0x03) mask = swap_bits(swap_bits(mask, 0x5555555555555555U, 1), 0x3333333333333333U, 2);
    if (mirror & 0x0C) mask = swap_bits(mask, 0x0F0F0F0F0F0F0F0FU, 4);
    if (mirror & 0x30) mask = __builtin_bswap64(mask); // This also turns the upper bit of y, which comes next.
    return (mirror >> 3 ^ mirror >> 4) & 1 ? swap_bits(mask, 0x00FF00FF00FF00FFU, 8) : mask;
}

/// The cells that have a cell of `mask` as their neighbour below on an axis; `below` is the next node that way.
HOT uint64_t mask_shift_up(uint64_t mask, uint64_t below, uint32_t axis) {
    const uint32_t stride = axis_stride(axis);
    return (mask & ~slab_mask(axis, 3)) << stride | (below & slab_mask(axis, 3)) >> 3 * stride;
}

/// Likewise for the neighbour above.
HOT uint64_t mask_shift_down(uint64_t mask, uint64_t above, uint32_t axis) {
    const uint32_t stride = axis_stride(axis);
    return (mask & ~slab_mask(axis, 0)) >> stride | (above & slab_mask(axis, 0)) << 3 * stride;
}

#endif
