// Shapes in a rough picture, which a group tests in its leaf and in lanes. The rays that miss one then go on together,
// where in any other picture each is traced again alone.
#ifndef KARST_TRACE_SIMD_ROUGH_H
#define KARST_TRACE_SIMD_ROUGH_H

#include "trace/simd_march.h"
#include "voxel/block_table.h"

HOT karst_voxel value_in(const obstacle *leaf, uint32_t cell, uint32_t mirror) {
    return leaf->single_value ? leaf->single_value : leaf_value(leaf->n, cell ^ mirror);
}

/// Takes the rays that are in the same cell as the first of some.
HOT vmask take_cell(const marcher *at, vmask *rays, uint32_t *cell) {
    *cell = (uint32_t)at->cell[lowest_bit(vmask_bits(*rays))];
    const vmask taken = *rays & vint_equal(at->cell, vint_of((int32_t)*cell));
    *rays = vmask_without(*rays, taken);
    return taken;
}

/// Takes the rays that have stopped in plants on, and gives all that have stopped in the end.
static vmask pass_plants(const trace_target *aim, uint32_t mirror, const ray_group *group, const obstacle *leaf,
                         marcher *at, vmask doubtful) {
    vmask stopped = vmask_none();
    for (uint32_t cell; vmask_any(doubtful);) {
        const vmask here = take_cell(at, &doubtful, &cell);
        if (is_plant(block_traits(find_block(aim->grid->blocks, value_in(leaf, cell, mirror))))) {
            doubtful |= march(group, leaf, leaf->mask & ~bit(cell), at, here);
        } else {
            stopped |= here;
        }
    }
    return stopped;
}

HOT vmask is_between(vfloat at, uint32_t panel, uint32_t field) {
    const vfloat sixteenths = at * SIXTEENTHS;
    const float margin = 1e-3F, low = (float)shape_field(panel, field), high = (float)shape_field(panel, field + 1);
    const vint signs = (vint)(sixteenths - (low - margin)) | (vint)((high + margin) - sixteenths);
    return vint_greater(signs, vint_of(-1));
}

/// A shaped block in its cell.
typedef struct placed_shape {
    const block_def *block;
    const uint32_t *skin; ///< NULL if it has no holes.
    float near[3];        ///< The cell's planes.
} placed_shape;

static placed_shape place_shape(const beam *rays, const obstacle *leaf, uint32_t cell, karst_voxel value) {
    const trace_target *aim = rays->rough;
    placed_shape shape = {.block = find_block(aim->grid->blocks, value)};
    landing landed = {0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int32_t plane = leaf->corner[axis] + (int32_t)(cell >> 2 * axis & 3);
        shape.near[axis] = (float)plane;
        landed.position[axis] = plane - rays->corner[axis];
    }
    if (is_plant(block_traits(shape.block)))
        shape.skin = kst_skin_in_grid(aim->grid, value, landing_cell(aim, rays->mirror, &landed));
    return shape;
}

/// Those of some rays that are within a panel at a time, and not in a hole.
HOT vmask rays_on_panel(const beam *rays, const ray_group *group, const placed_shape *shape, uint32_t panel,
                        vfloat time, vmask chosen) {
    const uint32_t face = shape_field(panel, PANEL_FACE);
    vfloat point[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const vfloat depth = time / group->pace[axis] - (group->gap[axis] + shape->near[axis]);
        point[axis] = is_mirrored(rays->mirror, axis) ? 1 - depth : depth;
    }
    chosen &=
        is_between(point[face_u_axis(face)], panel, PANEL_U) & is_between(point[face_v_axis(face)], panel, PANEL_V);
    uint32_t solid = vmask_bits(chosen);
    for (uint64_t left = shape->skin ? solid : 0; left;) {
        const uint32_t lane = take_bit(&left);
        uint32_t alpha;
        kst_look_of_skin(rays->rough->grid->blocks, shape->skin, face,
                         (float[]){point[0][lane], point[1][lane], point[2][lane]}, rays->rough->milliseconds, &alpha);
        solid &= ~((uint32_t)(alpha < 128) << lane);
    }
    return vmask_of_bits(solid);
}

/// As strike_shape. A ray that hits has its plane moved from the cell's side to the panel.
HOT vmask strike_in_lanes(const beam *rays, const ray_group *group, const placed_shape *shape, marcher *at,
                          vmask here) {
    const uint32_t *words = shape->block->head.words;
    const uint32_t *panels = words + BLOCK_HEAD_WORDS + (size_t)words[BLOCK_SKINS] * SKIN_WORDS + words[BLOCK_BOXES];
    vint soonest = vint_of(INT32_MAX);
    vmask struck = vmask_none();
    for (uint32_t i = 0; i < words[BLOCK_PANELS]; i++) {
        const uint32_t face = shape_field(panels[i], PANEL_FACE), axis = face / 2;
        if (face % 2 != is_mirrored(rays->mirror, axis)) continue;
        const float share = (float)shape_field(panels[i], PANEL_PLANE) / SIXTEENTHS,
                    inset = face % 2 ? 1 - share : share;
        const vint time = plane_time(group, axis, vfloat_of(shape->near[axis] + inset));
        const vmask sooner = here & vint_greater(soonest, time) & vint_greater(time, vint_of(-1));
        const vmask hit = rays_on_panel(rays, group, shape, panels[i], (vfloat)time, sooner);
        for (uint32_t other = 0; other < 3; other++) {
            const float ahead = shape->near[other] + 1 + (other == axis ? inset : 0);
            at->ahead[other] = vfloat_select(hit, vfloat_of(ahead), at->ahead[other]);
        }
        soonest = vint_select(hit, time, soonest);
        struck |= hit;
    }
    return struck;
}

/// Tests the rays that have stopped in shapes, takes those on that miss, and gives all that have stopped in the end.
/// `whole` gathers the mirrored cells of the leaf that have turned out to be cubes.
static vmask pass_shapes(const beam *rays, const ray_group *group, const obstacle *leaf, uint64_t *whole, marcher *at,
                         vmask stopped) {
    for (vmask doubtful = vmask_without(stopped, vint_in_set(at->cell, *whole)); vmask_any(doubtful);) {
        uint32_t cell;
        const vmask here = take_cell(at, &doubtful, &cell);
        const karst_voxel value = value_in(leaf, cell, rays->mirror);
        if (!(block_traits(find_block(rays->rough->grid->blocks, value)) & TRAIT_SHAPED)) {
            *whole |= bit(cell);
            continue;
        }
        const placed_shape shape = place_shape(rays, leaf, cell, value);
        const vmask missed = vmask_without(here, strike_in_lanes(rays, group, &shape, at, here));
        const vmask landed = march(group, leaf, leaf->mask & ~bit(cell), at, missed);
        stopped = vmask_without(stopped, missed) | landed;
        doubtful |= landed;
    }
    return stopped;
}

#endif
