// The shapes that have names, for the built-in blocks and for block files.
#ifndef KARST_VOXEL_BUILTIN_SHAPES_H
#define KARST_VOXEL_BUILTIN_SHAPES_H

#include <karst/blocks.h>

typedef struct named_shape {
    const char *name;
    uint32_t box_count;
    karst_block_box boxes[2];
} named_shape;

/// Stairs rise towards their direction. North is -Z, and east is +X.
enum {
    CUBE,
    SLAB,
    TOP_SLAB,
    LAYER,
    POST,
    COLUMN,
    CROSS,
    STAIRS_NORTH,
    STAIRS_EAST,
    STAIRS_SOUTH,
    STAIRS_WEST,
    SHAPE_COUNT
};

/// All SHAPE_COUNT of them.
const named_shape *kst_named_shapes(void);

#endif
