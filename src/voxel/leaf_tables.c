// Spells out the tables for decoding leaves.
#include "voxel/leaf_tables.h"

#define EIGHT(item, first)                                                                                             \
    item(first), item((first) + 1), item((first) + 2), item((first) + 3), item((first) + 4), item((first) + 5),        \
        item((first) + 6), item((first) + 7)
#define SIXTY_FOUR(item, first)                                                                                        \
    EIGHT(item, first), EIGHT(item, (first) + 8), EIGHT(item, (first) + 16), EIGHT(item, (first) + 24),                \
        EIGHT(item, (first) + 32), EIGHT(item, (first) + 40), EIGHT(item, (first) + 48), EIGHT(item, (first) + 56)
#define BYTE_OF(item, first)                                                                                           \
    SIXTY_FOUR(item, first), SIXTY_FOUR(item, (first) + 64), SIXTY_FOUR(item, (first) + 128),                          \
        SIXTY_FOUR(item, (first) + 192)

/// The digit at a place of a hexadecimal number, counted from the right.
#define DIGIT(number, place) ((uint64_t)(number) >> 4 * (place)&15)

#define COLORS_OF(form) DIGIT(0x00EDCBA987654320, LAST_COLOR_OF(form))
#define WIDTH_OF(form) DIGIT(0x4444444433332210, LAST_COLOR_OF(form))

/// A 1 in the field of each cut that crosses an axis.
#define FIELDS(cuts, axis)                                                                                             \
    ((uint64_t)(((cuts) >> CUTS_AN_AXIS * (axis)&7) * 0x421 & 0x1041) << (axis)*CUTS_AN_AXIS * STEP_BITS)
#define BLOCKS(cuts, axis) DIGIT(0x43323221, (cuts) >> CUTS_AN_AXIS * (axis)&7)
#define STEPS(cuts) (FIELDS(cuts, 0) + BLOCKS(cuts, 0) * (FIELDS(cuts, 1) + BLOCKS(cuts, 1) * FIELDS(cuts, 2)))

#define PASSED(cell, axis) FIELDS(((1 << ((cell) >> 2 * (axis)&3)) - 1) << CUTS_AN_AXIS * (axis), axis)
#define CUTS_BEFORE(cell) ((PASSED(cell, 0) + PASSED(cell, 1) + PASSED(cell, 2)) * ((1 << STEP_BITS) - 1))

const leaf_tables kst_leaf_tables = {
    .first = {BYTE_OF(FIELDS_BIT_OF, 0)},
    .narrowing = {BYTE_OF(NARROWING_OF, 0)},
    .colors = {BYTE_OF(COLORS_OF, 0)},
    .width = {BYTE_OF(WIDTH_OF, 0)},
    .by_voxel = {BYTE_OF(IS_BY_VOXEL, 0)},
    .steps = {BYTE_OF(STEPS, 0), BYTE_OF(STEPS, 256)},
    .cuts_before = {SIXTY_FOUR(CUTS_BEFORE, 0)},
};
