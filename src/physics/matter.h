// What a voxel's value means to physics.
#ifndef KARST_PHYSICS_MATTER_H
#define KARST_PHYSICS_MATTER_H

#include "base/aabb.h"
#include "voxel/block_table.h"
#include "voxel/layout.h"

typedef int32_t matter;
enum {
    MATTER_NONE,   ///< Air, or a block that does not collide.
    MATTER_LIQUID, ///< It never collides.
    MATTER_CUBE,
    MATTER_SHAPED, ///< Its block's boxes collide.
};

HOT matter matter_of(const karst_blocks *blocks, karst_voxel value) {
    if (value == KARST_AIR) return MATTER_NONE;
    const block_def *block = voxel_material(value) ? NULL : find_block(blocks, value);
    if (!block) return MATTER_CUBE;
    if (block->about.flags & KARST_BLOCK_LIQUID) return MATTER_LIQUID;
    if (block->about.flags & KARST_BLOCK_NO_COLLISION) return MATTER_NONE;
    return block->about.box_count ? MATTER_SHAPED : MATTER_CUBE;
}

/// Whether every value but air is known to be MATTER_CUBE.
HOT bool has_only_cubes(const karst_blocks *blocks) { return karst_blocks_last_id(blocks) == 0; }

/// The material of a colour or of a block's look, or NULL if it is plain.
static inline const karst_material *material_of(const karst_blocks *blocks, karst_voxel value) {
    const block_def *block = voxel_material(value) ? NULL : find_block(blocks, value);
    const uint32_t id = voxel_material(block ? block->about.look : value);
    return id == 0 || id == KARST_MATTE ? NULL : kst_find_material(blocks, id);
}

/// A part of a block's shape, in the cell at a corner.
static inline aabb block_box_at(const karst_block_box *shape, const int64_t corner[3]) {
    aabb box;
    for (uint32_t axis = 0; axis < 3; axis++) {
        box.min[axis] = (double)corner[axis] + (double)shape->min[axis] / SIXTEENTHS;
        box.max[axis] = (double)corner[axis] + (double)shape->max[axis] / SIXTEENTHS;
    }
    return box;
}

/// The cells of a leaf by what they are.
typedef struct leaf_matter {
    uint64_t cubes, shaped, liquid;
} leaf_matter;

/// Only the `wanted` cells are sorted.
static inline leaf_matter sort_leaf(const karst_blocks *blocks, node leaf, uint64_t wanted) {
    uint64_t kinds[MATTER_SHAPED + 1] = {0}, cells = record_mask(leaf.record) & wanted;
    const karst_voxel single = leaf_single_value(leaf);
    if (single) {
        kinds[matter_of(blocks, single)] = cells;
    } else {
        karst_voxel values[NODE_CELLS];
        kst_leaf_cells(leaf, values);
        while (cells) {
            const karst_voxel value = values[lowest_bit(cells)];
            const uint64_t alike =
                voxel_material(value) ? bit(lowest_bit(cells)) : cells_holding(values, value) & cells;
            kinds[matter_of(blocks, value)] |= alike;
            cells &= ~alike;
        }
    }
    return (leaf_matter){kinds[MATTER_CUBE], kinds[MATTER_SHAPED], kinds[MATTER_LIQUID]};
}

#endif
