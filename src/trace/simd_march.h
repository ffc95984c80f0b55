// A group of rays goes through a leaf, cell by cell.
#ifndef KARST_TRACE_SIMD_MARCH_H
#define KARST_TRACE_SIMD_MARCH_H

#include "trace/simd_beam.h"

/// A leaf, or a solid of any size, as the groups need it.
typedef struct obstacle {
    node n;
    uint64_t mask;      ///< Mirrored.
    int4 corner, first; ///< Its near planes, and its nearest occupied cells.
    plane_box box;      ///< Tight around its voxels.
    bool fills_box;
    karst_voxel single_value;
} obstacle;

/// Each ray's cell in a leaf: its index, and the planes after it.
typedef struct marcher {
    vint cell;
    vfloat ahead[3];
} marcher;

HOT marcher enter_leaf(const ray_group *group, const obstacle *leaf, const deadline *entry) {
    marcher at = {.cell = vint_of(0)};
    for (uint32_t axis = 0; axis < 3; axis++) {
        vint coordinate = vint_of(3);
        for (int32_t i = 1; i <= 3; i++) {
            const vint time = plane_time(group, axis, vfloat_of((float)(leaf->corner[axis] + i)));
            coordinate = vint_add_where(vint_greater(time, entry->by[axis]), coordinate, vint_of(-1));
        }
        coordinate = vint_max(coordinate, vint_of(leaf->first[axis]));
        at.cell += coordinate << 2 * axis;
        at.ahead[axis] = vint_to_float(coordinate + (leaf->corner[axis] + 1));
    }
    return at;
}

/// Steps the rays together until each has stopped in a cell of a mask or left the box, and gives those that stopped.
HOT vmask march(const ray_group *group, const obstacle *leaf, uint64_t mask, marcher *at, vmask moving) {
    vmask stopped = vmask_none();
    for (;;) {
        const vmask solid = moving & vint_in_set(at->cell, mask);
        stopped |= solid;
        moving = vmask_without(moving, solid);
        if (!vmask_any(moving)) return stopped;

        const vint x = plane_time(group, 0, at->ahead[0]), y = plane_time(group, 1, at->ahead[1]);
        const vint z = plane_time(group, 2, at->ahead[2]);
        const vmask not_x = vint_greater(x, vint_min(y, z)), not_y = vint_greater(y, z);
        const vmask steps[3] = {vmask_without(moving, not_x), vmask_without(moving & not_x, not_y),
                                moving & not_x & not_y};
        for (uint32_t axis = 0; axis < 3; axis++) {
            const vmask at_side = vint_equal((vint)at->ahead[axis], (vint)vfloat_of(leaf->box.far[axis]));
            moving = vmask_without(moving, steps[axis] & at_side);
            at->cell = vint_add_where(steps[axis], at->cell, vint_of(1 << 2 * axis));
            at->ahead[axis] = vfloat_add_where(steps[axis], at->ahead[axis], vfloat_of(1));
        }
    }
}

#endif
