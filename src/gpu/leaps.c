// Works out the boxes of cells that lie ahead of a ray.
#include "gpu/leaps.h"

enum { OCTANTS = 8, ROW_WORDS = sizeof(uvec4) / sizeof(uint32_t), TABLE_WORDS = OCTANTS * LEAP_CELLS * ROW_WORDS };

_Static_assert((int)LEAP_CELLS == NODE_CELLS, "there is a row for each cell");

static const uint32_t block_sides[ROW_WORDS][3] = {
    [LEAP_2_1_2] = {2, 1, 2}, [LEAP_2_2_2] = {2, 2, 2}, [LEAP_4_2_2] = {4, 2, 2}, [LEAP_4_4_2] = {4, 4, 2}};

/// A bit of `octant` is set for each axis that rays move down.
static uint32_t cells_ahead(uint32_t octant, uint32_t cell, const uint32_t sides[3]) {
    uint32_t box = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t own = cell >> 2 * axis & 3, block = own & ~(sides[axis] - 1), layer = box;
        const bool is_down = octant >> axis & 1;
        const uint32_t first = is_down ? block : own, last = is_down ? own : block + sides[axis] - 1;
        box = 0;
        for (uint32_t step = first; step <= last; step++) box |= layer << (step << 2 * axis) % 32;
    }
    return box;
}

karst_status kst_leaps_send(tree_mirror *mirror, sent_table *leaps, uint32_t *address) {
    if (!leaps->run) {
        uint32_t *words;
        TRY(kst_sent_table_extend(mirror->pool->allocator, leaps, TABLE_WORDS, &words));
        for (uint32_t i = 0, row = 0; i < TABLE_WORDS; row = ++i / ROW_WORDS)
            words[i] = cells_ahead(row / LEAP_CELLS, row % LEAP_CELLS, block_sides[i % ROW_WORDS]);
    }
    return kst_sent_table_send(mirror, leaps, address);
}
