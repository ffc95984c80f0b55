// Chooses how one staged leaf is coded, and writes it.
#ifndef KARST_VOXEL_LEAF_CODER_H
#define KARST_VOXEL_LEAF_CODER_H

#include "voxel/layout.h"

/// A staged leaf, taken apart.
typedef struct leaf_parts {
    uint64_t mask;
    uint32_t voxels, colors;
    const karst_voxel *values; ///< In order of appearance.
    const uint8_t *choices;    ///< For each voxel, if there are several colours. Loads may run NODE_CELLS bytes past.
    bool solid;
} leaf_parts;

/// Blocks are looked for among as many colours as these bits tell apart.
enum { CHOICE_PLANES = 3 };

typedef struct leaf_plan {
    uint32_t header; ///< The form, and any cuts.
    uint32_t words;
    uint64_t planes[CHOICE_PLANES]; ///< If it is by block and has air: the bits of each block's choice, in the block's
                                    ///< last cell.
} leaf_plan;

/// What the leaves of one chunk have in common. Start with no misses.
typedef struct leaf_planner {
    uint32_t index_bits; ///< That the chunk's palette needs.
    uint32_t misses;     ///< How many leaves in a row have gained nothing from blocks.
} leaf_planner;

/// Finds the smallest coding of a leaf whose values have these indices in the palette.
void kst_leaf_plan(leaf_planner *planner, const leaf_parts *leaf, const uint32_t *indices, leaf_plan *plan);

void kst_leaf_write(const leaf_parts *leaf, const uint32_t *indices, uint32_t index_bits, const leaf_plan *plan,
                    uint32_t *record);

#endif
