// A fan of rays walks the tree as a tile's beams do, though each has its own origin and direction. Its bounds are the
// least and the most gap and pace of each group.
#ifndef KARST_TRACE_SIMD_FAN_H
#define KARST_TRACE_SIMD_FAN_H

#include "trace/simd_sheaf.h"

/// Fewer rays than this are traced sooner apart, and so are rays that have seen more nodes than that for each.
enum { FEWEST_IN_FAN = 12, FAN_NODES_PER_RAY = 1, FAN_NODES_FOR_ALL = 16 };

HOT uint32_t fan_lanes(const pixel_set *set, uint32_t first) {
    return set->rows[first / TILE_SIDE] >> first % TILE_SIDE & ((1U << LANES) - 1);
}

/// Those of some rays that move as the first of them does on every axis, and in `mirror` how that is.
static pixel_set first_octant(const fan *rays, const pixel_set *among, uint32_t *mirror) {
    uint32_t row = 0;
    while (!among->rows[row]) row++;
    const uint32_t leader = row * TILE_SIDE + lowest_bit(among->rows[row]);
    pixel_set alike = {{0}};
    for (uint32_t first = row * TILE_SIDE; first < TILE_PIXELS; first += LANES) {
        vint differs = vint_of(0);
        for (uint32_t axis = 0; axis < 3; axis++)
            differs |= vint_load(rays->directions[axis] + first) ^ (vint)vfloat_of(rays->directions[axis][leader]);
        pixel_set_add(&alike, first, fan_lanes(among, first) & ~negative_lanes(differs));
    }
    *mirror = 0;
    for (uint32_t axis = 0; axis < 3; axis++) *mirror |= rays->directions[axis][leader] < 0 ? 3U << 2 * axis : 0;
    return alike;
}

static void launch_fan(beam *walk, const fan *rays, const pixel_set *chosen) {
    walk->flying = 0;
    for (uint32_t number = 0; number < GROUPS; number++) {
        ray_group *group = &walk->groups[number];
        const uint32_t first = number * LANES;
        const vmask wanted = group->flying = group->launched = vmask_of_bits(fan_lanes(chosen, first));
        walk->flying |= (uint64_t)vmask_any(wanted) << number;
        vfloat speed[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            speed[axis] = vfloat_select(wanted, vfloat_abs(vfloat_load(rays->directions[axis] + first)), vfloat_of(1));
        const vfloat longest = vfloat_max(speed[0], vfloat_max(speed[1], speed[2]));
        for (uint32_t axis = 0; axis < 3; axis++) {
            group->gap[axis] = (vfloat)(vint_load(rays->offsets[axis] + first) ^ (~walk->mirrored[axis] & INT32_MIN));
            group->pace[axis] = longest / speed[axis];
            group->hit_planes[axis] = vfloat_of(0);
        }
        group->value = vint_of(0);
        group->undecoded = vmask_none();
    }
    walk->leaf_count = 0;
    walk->launched = true;
}

HOT vfloat least_of_all(const vfloat values[GROUP_VECTORS]) {
    float least = INFINITY;
    for (uint32_t i = 0; i < GROUPS; i++) least = MIN(least, values[i / LANES][i % LANES]);
    return vfloat_of(least);
}

static void bound_fan(beam *walk) {
    enum { LEAST_GAP, LEAST_PACE, MOST_GAP, MOST_PACE, KINDS };
    const float gap_slack = 1e-3F, pace_slack = 1e-5F; // Far more than f32 loses.
    for (uint32_t axis = 0; axis < 3; axis++) {
        vfloat least[KINDS][GROUP_VECTORS]; // The most is the least of the negated.
        for (uint32_t i = 0; i < GROUP_VECTORS; i++) {
            vfloat lanes[KINDS][LANES];
            for (uint32_t j = 0; j < LANES; j++) {
                const ray_group *group = &walk->groups[i * LANES + j];
                const vfloat gap = group->gap[axis], pace = group->pace[axis];
                const vfloat values[KINDS] = {gap - gap_slack, pace * (1 - pace_slack), -gap - gap_slack,
                                              pace * -(1 + pace_slack)};
                for (uint32_t kind = 0; kind < KINDS; kind++)
                    lanes[kind][j] = vfloat_select(group->flying, values[kind], vfloat_of(INFINITY));
            }
            for (uint32_t kind = 0; kind < KINDS; kind++) least[kind][i] = least_of_each(lanes[kind]);
            walk->by_group[i].least_gap[axis] = least[LEAST_GAP][i];
            walk->by_group[i].least_pace[axis] = least[LEAST_PACE][i];
            walk->by_group[i].most_gap[axis] = -least[MOST_GAP][i];
            walk->by_group[i].most_pace[axis] = -least[MOST_PACE][i];
        }
        walk->whole.least_gap[axis] = least_of_all(least[LEAST_GAP]);
        walk->whole.least_pace[axis] = least_of_all(least[LEAST_PACE]);
        walk->whole.most_gap[axis] = -least_of_all(least[MOST_GAP]);
        walk->whole.most_pace[axis] = -least_of_all(least[MOST_PACE]);
    }
}

/// Neighbours mostly hit one voxel, which is then decoded once.
HOT vint decoded_values(const beam *walk, const ray_group *group) {
    vint values = group->value;
    for (uint32_t left = vmask_bits(group->undecoded); left;) {
        const uint32_t code = (uint32_t)group->value[lowest_bit(left)];
        const vmask shares = group->undecoded & vint_equal(group->value, vint_of((int32_t)code));
        const karst_voxel value = leaf_value(walk->leaves[code / NODE_CELLS], code % NODE_CELLS ^ walk->mirror);
        values = vint_select(shares, vint_of((int32_t)value), values);
        left &= ~vmask_bits(shares);
    }
    return values;
}

/// Answers the rays that have hit. That is final, even in a walk that was given up.
static void collect_fan(const beam *walk, const trace_target *aim, fan *rays, pixel_set *landed) {
    for (uint32_t number = 0; number < GROUPS; number++) {
        const ray_group *group = &walk->groups[number];
        const uint32_t first = number * LANES;
        const vmask hit = vmask_without(group->launched, group->flying);
        if (!vmask_any(hit)) continue;
        vint times[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t origin = (uint32_t)unmirrored_cell(aim, walk->mirror, axis, 0);
            const vuint position = (vuint)vfloat_to_int(group->hit_planes[axis]) - (uint32_t)walk->corner[axis];
            const vuint cell = is_mirrored(walk->mirror, axis) ? origin - position : origin + position;
            merge_lanes(rays->cells[axis] + first, true, hit, (vint)cell, vint_of(0));
            times[axis] = plane_time(group, axis, group->hit_planes[axis]);
        }
        const vint latest = vint_max(times[0], vint_max(times[1], times[2]));
        merge_lanes(rays->values + first, true, hit, decoded_values(walk, group), vint_of(0));
        merge_lanes(rays->faces + first, true, hit, group_face(walk->mirror, times, latest), vint_of(0));
        pixel_set_add(landed, first, vmask_bits(hit));
    }
}

static pixel_set trace_fan(const trace_target *aim, fan *rays) {
    pixel_set answered = {{0}};
    beam walk;
    walk.wants_cells = true;
    walk.main_axis = 0;
    walk.farthest = INFINITY; // On any axis.
    walk.rough = NULL;        // Its caller settles shapes.
    for (pixel_set left = rays->wanted; pixel_set_count(&left) >= FEWEST_IN_FAN;) {
        const pixel_set chosen = first_octant(rays, &left, &walk.mirror);
        left = pixel_set_without(left, &chosen);
        if (pixel_set_count(&chosen) < FEWEST_IN_FAN) continue;
        walk.corner = walk.mirrored = (int4){0};
        for (uint32_t axis = 0; axis < 3; axis++) {
            const bool mirrored = is_mirrored(walk.mirror, axis);
            walk.corner[axis] = (int32_t)(root_near_side(aim, axis, mirrored) + (mirrored ? 1 : -1) * rays->base[axis]);
            walk.mirrored[axis] = mirrored ? -1 : 0;
        }
        walk.nodes_left = (int32_t)(FAN_NODES_FOR_ALL + FAN_NODES_PER_RAY * pixel_set_count(&chosen));
        launch_fan(&walk, rays, &chosen);
        bound_fan(&walk);
        walk_children(&walk, aim->tree.root, walk.corner, (int32_t)level_span(aim->tree.at.level - 1), walk.flying);
        collect_fan(&walk, aim, rays, &answered);
        for (uint32_t row = 0; walk.nodes_left >= 0 && row < TILE_SIDE; row++) answered.rows[row] |= chosen.rows[row];
    }
    return answered;
}

#endif
