// Where nodes are, and boxes of cells in arithmetic wide enough for the whole tree.
#ifndef KARST_VOXEL_PLACE_H
#define KARST_VOXEL_PLACE_H

#include "voxel/layout.h"
#include "voxel/mask.h"

/// Nodes are aligned in coordinates plus this. It puts the origin well inside a node at every level above the chunks,
/// so that a small scene around it has a shallow tree.
#define TREE_BIAS INT64_C(0x55555500)

/// The cube that a node covers.
typedef struct place {
    int64_t corner[3];
    uint32_t level;
} place;

/// Both corners included; empty if min > max on any axis.
typedef struct region {
    int64_t min[3], max[3];
} region;

HOT int64_t level_span(uint32_t level) {
    INVARIANT(level <= TOP_LEVEL);
    return (int64_t)1 << 2 * level;
}

/// The shift from voxels to the cells of a node.
HOT uint32_t cell_shift(uint32_t level) { return 2 * (level - 1); }

HOT place place_child(const place *parent, uint32_t cell) {
    place child = {.level = parent->level - 1};
    for (uint32_t axis = 0; axis < 3; axis++) {
        child.corner[axis] = parent->corner[axis] + ((int64_t)cell_coordinate(cell, axis) << 2 * child.level);
    }
    return child;
}

/// The node of a level that holds a point.
static inline place place_around(const int64_t point[3], uint32_t level) {
    place around = {.level = level};
    for (uint32_t axis = 0; axis < 3; axis++) {
        around.corner[axis] = ((point[axis] + TREE_BIAS) & -level_span(level)) - TREE_BIAS;
    }
    return around;
}

/// The cell of a node that holds a point inside it.
HOT uint32_t place_cell(const place *at, const int64_t point[3]) {
    uint32_t cell = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        cell |= (uint32_t)((point[axis] - at->corner[axis]) >> cell_shift(at->level) & 3) << 2 * axis;
    }
    return cell;
}

/// One voxel of a leaf.
HOT karst_ivec3 place_voxel(const place *leaf, uint32_t cell) {
    const place voxel = place_child(leaf, cell);
    return (karst_ivec3){(int32_t)voxel.corner[0], (int32_t)voxel.corner[1], (int32_t)voxel.corner[2]};
}

HOT region place_region(const place *at) {
    const int64_t *corner = at->corner;
    const int64_t last = level_span(at->level) - 1;
    return (region){{corner[0], corner[1], corner[2]}, {corner[0] + last, corner[1] + last, corner[2] + last}};
}

/// The smallest node that holds a region within the tree's reach.
static inline place place_holding(const region *box) {
    uint64_t differing = 1;
    for (uint32_t axis = 0; axis < 3; axis++)
        differing |= (uint64_t)(box->min[axis] + TREE_BIAS) ^ (uint64_t)(box->max[axis] + TREE_BIAS);
    return place_around(box->min, highest_bit(differing) / 2 + 1);
}

/// The empty region that leaves any other unchanged in a union.
static inline region region_none(void) {
    const int64_t far = INT64_MAX / 4;
    return (region){{far, far, far}, {-far, -far, -far}};
}

/// Every cell that a grid may use.
static inline region region_all(void) {
    const int64_t far = KARST_COORD_MAX;
    return (region){{-far, -far, -far}, {far, far, far}};
}

static inline region region_between(karst_ivec3 a, karst_ivec3 b) {
    return (region){{MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z)}, {MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z)}};
}

static inline region region_of_box(karst_box box) { return region_between(box.min, box.max); }

HOT bool region_is_empty(const region *r) {
    return r->min[0] > r->max[0] || r->min[1] > r->max[1] || r->min[2] > r->max[2];
}

/// `r` must be empty or within 32 bits.
static inline karst_box box_of_region(const region *r) {
    if (region_is_empty(r)) return (karst_box){{0, 0, 0}, {-1, -1, -1}};
    return (karst_box){{(int32_t)r->min[0], (int32_t)r->min[1], (int32_t)r->min[2]},
                       {(int32_t)r->max[0], (int32_t)r->max[1], (int32_t)r->max[2]}};
}

HOT int64_t region_size(const region *r, uint32_t axis) { return r->max[axis] - r->min[axis] + 1; }

/// Exact up to 2^53.
static inline double region_volume(const region *r) {
    return (double)region_size(r, 0) * (double)region_size(r, 1) * (double)region_size(r, 2);
}

// These are written out, since a loop has the compiler store single words and then wait to load pairs of them.
HOT region region_intersect(region a, const region *b) {
    return (region){{MAX(a.min[0], b->min[0]), MAX(a.min[1], b->min[1]), MAX(a.min[2], b->min[2])},
                    {MIN(a.max[0], b->max[0]), MIN(a.max[1], b->max[1]), MIN(a.max[2], b->max[2])}};
}

/// An empty region must be region_none().
HOT region region_unite(region a, const region *b) {
    return (region){{MIN(a.min[0], b->min[0]), MIN(a.min[1], b->min[1]), MIN(a.min[2], b->min[2])},
                    {MAX(a.max[0], b->max[0]), MAX(a.max[1], b->max[1]), MAX(a.max[2], b->max[2])}};
}

static inline region region_grow(region r, int64_t margin) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        r.min[axis] -= margin;
        r.max[axis] += margin;
    }
    return r;
}

/// Moves a region by `sign` times an offset.
static inline region region_move(region r, const int64_t offset[3], int64_t sign) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        r.min[axis] += sign * offset[axis];
        r.max[axis] += sign * offset[axis];
    }
    return r;
}

HOT bool region_contains(const region *outer, const region *inner) {
    bool contains = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        contains &= inner->min[axis] >= outer->min[axis] && inner->max[axis] <= outer->max[axis];
    }
    return contains;
}

/// The cells of a node that share a voxel with a region that is not empty.
HOT uint64_t region_touches(const region *r, const place *at) {
    const int64_t last = level_span(at->level) - 1;
    const uint32_t shift = cell_shift(at->level);
    uint64_t mask = FULL_MASK;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int64_t from = r->min[axis] - at->corner[axis], to = r->max[axis] - at->corner[axis];
        if (from > last || to < 0) return 0;
        mask &= slabs_mask(axis, (uint32_t)(MAX(from, 0) >> shift), (uint32_t)(MIN(to, last) >> shift));
    }
    return mask;
}

#endif
