// A tile of camera rays. The whole beam walks the tree once; single rays are only looked at in leaves.
#ifndef KARST_TRACE_SIMD_TILE_H
#define KARST_TRACE_SIMD_TILE_H

#include "trace/simd_hits.h"
#include "trace/simd_rough.h"

#include <float.h>

/// A beam visits all that lies between its rays, which is far more than they meet where voxels are much smaller than
/// pixels. It gives way to a batch after this many nodes, or on coming to leaves where pixels are this many voxels
/// apart.
enum { MOST_WALKED_NODES = 1024, WIDEST_PIXEL = 3 };

HOT void stop_rays(beam *rays, uint32_t number, vmask hit, const vfloat planes[3], vint value) {
    ray_group *group = &rays->groups[number];
    for (uint32_t axis = 0; axis < 3; axis++)
        group->hit_planes[axis] = vfloat_select(hit, planes[axis], group->hit_planes[axis]);
    group->value = vint_select(hit, value, group->value);
    group->flying = vmask_without(group->flying, hit);
    rays->flying &= ~((uint64_t)!vmask_any(group->flying) << number);
}

/// The group's flying rays that pass through a box, and when they enter it.
HOT vmask rays_meeting(const ray_group *group, const plane_box *box, deadline *entry) {
    vint near_times[3], far_times[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        near_times[axis] = plane_time(group, axis, vfloat_of(box->near[axis]));
        far_times[axis] = plane_time(group, axis, vfloat_of(box->far[axis]));
    }
    *entry = entry_deadline(near_times[0], near_times[1], near_times[2]);
    return group->flying & passes_through(entry, far_times[0], far_times[1], far_times[2]);
}

/// A box of one value: meeting it is hitting it, and which of its cells does not matter.
HOT void hit_plain_box(beam *rays, const obstacle *solid, uint64_t groups) {
    const plane_box *box = &solid->box;
    const vfloat planes[3] = {vfloat_of(box->near[0]), vfloat_of(box->near[1]), vfloat_of(box->near[2])};
    while (groups) {
        const uint32_t number = take_bit(&groups);
        deadline entry;
        stop_rays(rays, number, rays_meeting(&rays->groups[number], box, &entry), planes,
                  vint_of((int32_t)solid->single_value));
    }
}

HOT void hit_leaf(beam *rays, const obstacle *leaf, uint64_t groups) {
    uint32_t any_hit = 0;
    uint64_t whole = 0;
    while (groups) {
        const uint32_t number = take_bit(&groups);
        ray_group *group = &rays->groups[number];
        deadline entry;
        vmask hit = rays_meeting(group, &leaf->box, &entry);
        if (!vmask_any(hit)) continue;
        marcher at = enter_leaf(group, leaf, &entry);
        if (!leaf->fills_box) hit = march(group, leaf, leaf->mask, &at, hit);
        if (rays->rough && vmask_any(hit)) hit = pass_shapes(rays, group, leaf, &whole, &at, hit);
        const vfloat planes[3] = {at.ahead[0] - 1, at.ahead[1] - 1, at.ahead[2] - 1};
        if (leaf->single_value) {
            stop_rays(rays, number, hit, planes, vint_of((int32_t)leaf->single_value));
        } else {
            stop_rays(rays, number, hit, planes, at.cell + (int32_t)(rays->leaf_count * NODE_CELLS));
            group->undecoded |= hit;
            any_hit |= vmask_bits(hit);
        }
    }
    if (any_hit) rays->leaves[rays->leaf_count++] = leaf->n;
}

static void walk_children(beam *rays, node parent, int4 corner, int32_t cell_span, uint64_t groups);

/// The box around a node's occupied cells. Tells whether they fill it.
HOT bool tight_box(int4 mirrored, uint64_t mask, int4 corner, int32_t cell_span, obstacle *met) {
    const mask_box cells = mask_bounds(mask);
    const int4 first = {(int32_t)cells.first[0], (int32_t)cells.first[1], (int32_t)cells.first[2]};
    const int4 last = {(int32_t)cells.last[0], (int32_t)cells.last[1], (int32_t)cells.last[2]};
    const int4 size = last - first + 1;
    met->first = int4_select(mirrored, 3 - last, first);
    const int4 near = corner + met->first * cell_span;
    met->box = plane_box_of(near, near + size * cell_span);
    return (cells.last[0] - cells.first[0] + 1) * (cells.last[1] - cells.first[1] + 1) *
               (cells.last[2] - cells.first[2] + 1) ==
           bit_count(mask);
}

HOT void walk_node(beam *rays, node n, int4 corner, int32_t cell_span, uint64_t groups) {
    obstacle met;
    met.fills_box = tight_box(rays->mirrored, record_mask(n.record), corner, cell_span, &met);
    groups = groups_meeting(rays, &met.box, groups);
    if (!groups) return;

    met.single_value = leaf_single_value(n);
    const bool plain_box = met.fills_box && met.single_value && !rays->wants_cells &&
                           !(rays->rough && is_partial(rays->rough, met.single_value));
    if (cell_span > 1 && !plain_box) {
        walk_children(rays, n, corner, cell_span, groups);
        return;
    }
    if (!rays->launched) launch_groups(rays);
    if (plain_box) {
        hit_plain_box(rays, &met, groups);
        return;
    }
    met.n = n;
    met.mask = mask_mirror(record_mask(n.record), rays->mirror);
    met.corner = corner;
    hit_leaf(rays, &met, groups);
}

static void walk_children(beam *rays, node parent, int4 corner, int32_t cell_span, uint64_t groups) {
    if (cell_span == 4 && (float)corner[rays->main_axis] > rays->farthest) rays->nodes_left = 0;
    if (--rays->nodes_left < 0) {
        rays->flying = 0;
        return;
    }
    uint64_t cells = mask_mirror(record_mask(parent.record), rays->mirror) & cells_meeting(rays, corner, cell_span);
    // In a large world each of these is a cache miss, and so they overlap.
    for (uint64_t left = cells; cell_span <= 16 && left;)
        __builtin_prefetch(node_child(parent, take_bit(&left) ^ rays->mirror).record);
    for (; cells && groups; groups &= rays->flying) {
        const int32_t cell = (int32_t)take_bit(&cells);
        const int4 steps = (int4){cell, cell >> 2, cell >> 4} & 3;
        walk_node(rays, node_child(parent, (uint32_t)cell ^ rays->mirror), corner + steps * cell_span, cell_span >> 2,
                  groups);
    }
}

/// Where pixels come to be WIDEST_PIXEL apart, for rays with this speed along the main axis.
HOT float farthest_plane(const tile *pixels, float speed) {
    const float *step = pixels->parallel ? pixels->move_right : pixels->turn_right;
    const float length = sqrtf(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
    if (pixels->parallel) return length > WIDEST_PIXEL ? -INFINITY : INFINITY;
    return WIDEST_PIXEL * speed / MAX(length, FLT_MIN);
}

/// Which axes the tile's rays move down, as mirrors: some of the rays, and all of them. Finds the main axis, and
/// tells whether every ray runs fairly along it.
static bool survey_tile(beam *rays, uint32_t *some, uint32_t *all) {
    float slowest[3], fastest = 0;
    *some = *all = rays->main_axis = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float least = INFINITY, most = -INFINITY;
        for (uint32_t corner = 0; corner < 4; corner++) {
            const float direction =
                tile_direction(rays->pixels, axis, corner & 1 ? TILE_SIDE - 1 : 0, corner & 2 ? TILE_SIDE - 1 : 0);
            least = MIN(least, direction);
            most = MAX(most, direction);
        }
        *some |= least < 0 ? 3U << 2 * axis : 0;
        *all |= most < 0 ? 3U << 2 * axis : 0;
        slowest[axis] = MAX(least, -most);
        fastest = MAX(fastest, MAX(most, -least));
        if (slowest[axis] > slowest[rays->main_axis]) rays->main_axis = axis;
    }
    rays->farthest = farthest_plane(rays->pixels, slowest[rays->main_axis]);
    return slowest[rays->main_axis] * 4 >= fastest && fastest < 1e6F;
}

static bool trace_tile(const trace_target *aim, const tile *pixels) {
    beam rays;
    uint32_t some, all;
    rays.pixels = pixels;
    rays.rough = aim->rough ? aim : NULL;
    rays.wants_cells = pixels->planes->cells != NULL;
    rays.nodes_left = MOST_WALKED_NODES;
    if (!survey_tile(&rays, &some, &all)) return false;

    tile_hits hits;
    hits.any = false;
    prefetch_tile(pixels->planes, pixels->first, pixels->width, pixels->height);
    for (uint32_t octant = 0; octant < 8; octant++) {
        const uint32_t mirror = (octant & 1) * 0x03 | (octant >> 1 & 1) * 0x0C | (octant >> 2) * 0x30;
        if ((mirror & ~some) || (all & ~mirror) || !aim_beam(&rays, aim, mirror)) continue;
        bound_groups(&rays);
        walk_children(&rays, aim->tree.root, rays.corner, (int32_t)level_span(aim->tree.at.level - 1), rays.flying);
        if (rays.nodes_left < 0) return false;
        if (rays.launched) collect_hits(&rays, aim, &hits);
    }
    write_hits(pixels, &hits);
    return true;
}

#endif
