// The tables with which the CPU decodes a leaf: what each form says, and which block a cell is in.
#ifndef KARST_VOXEL_LEAF_TABLES_H
#define KARST_VOXEL_LEAF_TABLES_H

#include "base/bits.h"
#include "voxel/record.h"

enum { CUTS_AN_AXIS = 3, STEP_BITS = 6 };

typedef struct leaf_tables {
    uint8_t first[256], narrowing[256], colors[256], width[256]; ///< By form, as in leaf_code.
    bool by_voxel[256];
    /// A block's number is the sum of a step for each cut before it. For each set of cuts, this has the nine steps, in
    /// fields of STEP_BITS; that of an absent cut is 0.
    uint64_t steps[ALL_CUTS + 1];
    uint64_t cuts_before[64]; ///< For each cell, ones in the fields of the cuts before it.
} leaf_tables;

extern const leaf_tables kst_leaf_tables;

HOT leaf_code code_of_form(uint32_t form, uint32_t chunk_index_bits) {
    const leaf_tables *says = &kst_leaf_tables;
    return (leaf_code){says->first[form], chunk_index_bits - says->narrowing[form], says->colors[form],
                       says->width[form], says->by_voxel[form]};
}

/// The number of the block that holds a cell. The product adds all fields up in its top bits.
HOT uint32_t cell_block(uint32_t cuts, uint32_t cell) {
    return (uint32_t)((kst_leaf_tables.steps[cuts] & kst_leaf_tables.cuts_before[cell]) * 0x0410410410410400U >>
                      (64 - STEP_BITS));
}

HOT uint32_t blocks_cut(uint32_t cuts) { return cell_block(cuts, 63) + 1; }

#endif
