// A sheaf of parallel rays walks the tree once, as a tile does, though its origins are scattered.
//
// The cross product of a point and the direction is the same all along a ray. So a range of each of its three parts,
// and the least origin on each axis, enclose some rays in a prism of six sides however far apart along it they start.
#ifndef KARST_TRACE_SIMD_SHEAF_H
#define KARST_TRACE_SIMD_SHEAF_H

#include "trace/simd_tile.h"

enum { PRISM_ROWS = 3, PRISM_SIDES = 3 * PRISM_ROWS };

/// In voxels. A wider prism is narrowed in nodes whose cells are no larger than the span.
static const float loose_width = 6;
enum { LOOSE_SPAN = 16 };

enum { MOST_GLANCED_NODES = 48 };

/// The least of the origins, of their cross products and of those negated. For a box it is the greatest instead, so
/// that rays can meet a box only if all their numbers are less than the box's.
typedef struct prism {
    float4 rows[PRISM_ROWS];
} prism;

typedef struct sheaf_walk {
    const trace_target *rough; ///< As in a beam.
    uint32_t mirror;
    int4 mirrored;
    float4 speed, next_speed; ///< Along each axis, and along the one after it.
    float slack;              ///< More than f32 loses in any cross product.
    uint64_t flying;
    uint64_t loose; ///< The groups whose prisms are mostly empty, as their rays start on things far apart.
    int32_t nodes_left;
    karst_voxel *values;
    uint64_t bounded; ///< The groups that `bounds` encloses.
    prism bounds;
    prism prisms[GROUPS];
    _Alignas(vfloat) float sides[PRISM_SIDES][GROUPS]; ///< The same, with a group in each lane.
    ray_group groups[GROUPS];
} sheaf_walk;

HOT float4 next_axes(float4 a) { return __builtin_shufflevector(a, a, 1, 2, 0, 3); }

HOT prism prism_union(prism a, const prism *b) {
    for (uint32_t row = 0; row < PRISM_ROWS; row++) a.rows[row] = float4_min(a.rows[row], b->rows[row]);
    return a;
}

HOT prism empty_prism(void) {
    const float4 far = {INFINITY, INFINITY, INFINITY, INFINITY};
    return (prism){{far, far, far}};
}

HOT prism prism_of_box(const sheaf_walk *walk, const plane_box *box) {
    return (prism){{box->far, box->far * walk->next_speed - next_axes(box->near) * walk->speed,
                    next_axes(box->far) * walk->speed - box->near * walk->next_speed}};
}

/// The lanes whose sign is set.
HOT uint32_t negative_lanes(vint signs) { return vmask_bits(vint_greater(vint_of(0), signs)); }

HOT uint64_t prisms_meeting(const sheaf_walk *walk, const plane_box *box) {
    const prism limits = prism_of_box(walk, box);
    uint64_t groups = 0;
    for (uint32_t first = 0; first < GROUPS; first += LANES) {
        vint less = vint_of(-1);
        for (uint32_t side = 0; side < PRISM_SIDES; side++)
            less &= (vint)(vfloat_load(&walk->sides[side][first]) - limits.rows[side / 3][side % 3]);
        groups |= (uint64_t)negative_lanes(less) << first;
    }
    return groups;
}

/// Seen along the third axis, the squares of a node that a prism may meet: bit i + 4j, for i on the lower axis.
HOT uint64_t squares_meeting(const sheaf_walk *walk, const prism *bounds, int4 corner, int32_t cell_span,
                             uint32_t axis) {
    const uint32_t next = (axis + 1) % 3;
    uint64_t squares = 0;
    for (int32_t first = 0; first < 16; first += LANES) {
        const vint square = lane_numbers() + first, low = square & 3, high = square >> 2;
        const vint a = corner[axis] + (axis < next ? low : high) * cell_span;
        const vint b = corner[next] + (axis < next ? high : low) * cell_span;
        const vfloat far_a = vint_to_float(a + cell_span), far_b = vint_to_float(b + cell_span);
        const vfloat most = far_a * walk->speed[next] - vint_to_float(b) * walk->speed[axis];
        const vfloat most_negated = far_b * walk->speed[axis] - vint_to_float(a) * walk->speed[next];
        const vint less = (vint)(bounds->rows[0][axis] - far_a) & (vint)(bounds->rows[1][axis] - most) &
                          (vint)(bounds->rows[2][axis] - most_negated);
        squares |= (uint64_t)negative_lanes(less) << first;
    }
    return squares;
}

/// Moves each 4 of 16 bits to the start of a quarter of the word.
HOT uint64_t nibbles_to_quarters(uint64_t bits) {
    bits = (bits | bits << 24) & 0x000000FF000000FFU;
    return (bits | bits << 12) & 0x000F000F000F000FU;
}

/// The mirrored cells of a node that a prism may meet.
HOT uint64_t cells_meeting_prism(const sheaf_walk *walk, const prism *bounds, int4 corner, int32_t cell_span) {
    uint64_t rows = nibbles_to_quarters(squares_meeting(walk, bounds, corner, cell_span, 1));
    rows = (rows | rows << 6) & 0x0303030303030303U;
    rows = (rows | rows << 3) & slab_mask(0, 0);
    return squares_meeting(walk, bounds, corner, cell_span, 0) * 0x0001000100010001U & rows * 0xF &
           nibbles_to_quarters(squares_meeting(walk, bounds, corner, cell_span, 2)) * 0x1111;
}

HOT const prism *prism_of_groups(sheaf_walk *walk, uint64_t groups) {
    if (groups == walk->bounded) return &walk->bounds;
    prism all = empty_prism();
    for (uint64_t left = groups; left;) all = prism_union(all, &walk->prisms[take_bit(&left)]);
    walk->bounded = groups;
    walk->bounds = all;
    return &walk->bounds;
}

/// The prism of the box around all the origins.
HOT prism prism_of_sheaf(const sheaf_walk *walk, const sheaf *rays) {
    float4 low, high;
    memcpy(&low, rays->low, sizeof low);
    memcpy(&high, rays->high, sizeof high);
    const float4 near = (float4)int4_select(walk->mirrored, (int4)-high, (int4)low),
                 far = (float4)int4_select(walk->mirrored, (int4)-low, (int4)high);
    const prism most = prism_of_box(walk, &(plane_box){near, far});
    return (prism){{near, -most.rows[2] - walk->slack, -most.rows[1] - walk->slack}};
}

/// Whether a prism comes to any leaf. Over open ground it does not, and then no ray needs a look.
static bool meets_leaf(sheaf_walk *walk, const prism *bounds, node parent, int4 corner, int32_t cell_span) {
    uint64_t cells =
        mask_mirror(record_mask(parent.record), walk->mirror) & cells_meeting_prism(walk, bounds, corner, cell_span);
    while (cells) {
        const int32_t cell = (int32_t)take_bit(&cells);
        const node child = node_child(parent, (uint32_t)cell ^ walk->mirror);
        const int4 inner = corner + ((int4){cell, cell >> 2, cell >> 4} & 3) * cell_span;
        obstacle met;
        tight_box(walk->mirrored, record_mask(child.record), inner, cell_span >> 2, &met);
        const prism limits = prism_of_box(walk, &met.box);
        const int4 less = (bounds->rows[0] < limits.rows[0]) & (bounds->rows[1] < limits.rows[1]) &
                          (bounds->rows[2] < limits.rows[2]);
        if (--walk->nodes_left < 0) return true;
        if ((int4_signs(less) & 7) == 7 && (cell_span <= 4 || meets_leaf(walk, bounds, child, inner, cell_span >> 2)))
            return true;
    }
    return false;
}

HOT uint32_t pixel_of_lane(uint32_t group, uint32_t lane) {
    return (group_top(group) + lane / GROUP_WIDTH) * TILE_SIDE + group_left(group) + lane % GROUP_WIDTH;
}

HOT void land_rays(sheaf_walk *walk, const obstacle *met, bool is_plain_box, uint64_t groups) {
    while (groups) {
        const uint32_t number = take_bit(&groups);
        ray_group *group = &walk->groups[number];
        deadline entry;
        vmask hit = rays_meeting(group, &met->box, &entry);
        if (!vmask_any(hit)) continue;
        marcher at = {.cell = vint_of(0)};
        if (!is_plain_box) at = enter_leaf(group, met, &entry);
        if (!met->fills_box) hit = march(group, met, met->mask, &at, hit);
        if (walk->rough && !is_plain_box) hit = pass_plants(walk->rough, walk->mirror, group, met, &at, hit);
        for (uint64_t left = walk->values ? vmask_bits(hit) : 0; left;) {
            const uint32_t lane = take_bit(&left);
            walk->values[pixel_of_lane(number, lane)] =
                met->single_value ? met->single_value : leaf_value(met->n, (uint32_t)at.cell[lane] ^ walk->mirror);
        }
        group->flying = vmask_without(group->flying, hit);
        walk->flying &= ~((uint64_t)!vmask_any(group->flying) << number);
    }
}

static void sweep_children(sheaf_walk *walk, node parent, int4 corner, int32_t cell_span, uint64_t groups);

HOT void set_prism(sheaf_walk *walk, uint32_t number, const prism *bounds) {
    walk->prisms[number] = *bounds;
    for (uint32_t side = 0; side < PRISM_SIDES; side++) walk->sides[side][number] = bounds->rows[side / 3][side % 3];
}

HOT prism prism_of_lanes(const sheaf_walk *walk, const ray_group *group, uint64_t lanes) {
    prism bounds = empty_prism();
    while (lanes) {
        const uint32_t lane = take_bit(&lanes);
        const float4 origin = -(float4){group->gap[0][lane], group->gap[1][lane], group->gap[2][lane]};
        const float4 crossed = origin * walk->next_speed - next_axes(origin) * walk->speed;
        bounds = prism_union(bounds, &(prism){{origin, crossed - walk->slack, -crossed - walk->slack}});
    }
    return bounds;
}

/// Within a node, a loose group is enclosed anew, by only those of its rays that meet the node.
__attribute__((noinline)) static void sweep_loose(sheaf_walk *walk, node n, const plane_box *box, int4 corner,
                                                  int32_t cell_span, uint64_t groups) {
    const uint64_t loose = walk->loose;
    uint64_t narrowed = 0;
    uint32_t lanes[GROUPS];
    prism saved[GROUPS];
    for (uint64_t left = groups & loose; left;) {
        const uint32_t number = take_bit(&left);
        deadline entry;
        lanes[number] = vmask_bits(rays_meeting(&walk->groups[number], box, &entry));
        narrowed |= (uint64_t)(lanes[number] != 0) << number;
    }
    groups = (groups & ~loose) | narrowed;
    if (!groups) return;
    for (uint64_t left = narrowed; left;) {
        const uint32_t number = take_bit(&left);
        const prism bounds = prism_of_lanes(walk, &walk->groups[number], lanes[number]);
        saved[number] = walk->prisms[number];
        set_prism(walk, number, &bounds);
        walk->loose ^= (uint64_t) !(int4_signs(bounds.rows[1] + bounds.rows[2] < -loose_width) & 7) << number;
    }
    walk->bounded = 0;
    sweep_children(walk, n, corner, cell_span, groups);
    while (narrowed) {
        const uint32_t number = take_bit(&narrowed);
        set_prism(walk, number, &saved[number]);
    }
    walk->loose = loose;
    walk->bounded = 0;
}

HOT void sweep_node(sheaf_walk *walk, node n, int4 corner, int32_t cell_span, uint64_t groups) {
    obstacle met;
    met.fills_box = tight_box(walk->mirrored, record_mask(n.record), corner, cell_span, &met);
    groups &= prisms_meeting(walk, &met.box);
    if (!groups) return;

    const bool all_alike = !walk->values && cell_span == 1;
    met.single_value = all_alike ? KARST_RGB(0, 0, 0) : leaf_single_value(n);
    const bool is_plain_box =
        met.fills_box && met.single_value && !(walk->rough && is_partial(walk->rough, met.single_value));
    if (cell_span > 1 && !is_plain_box) {
        if (groups & walk->loose && cell_span <= LOOSE_SPAN) {
            sweep_loose(walk, n, &met.box, corner, cell_span, groups);
        } else {
            sweep_children(walk, n, corner, cell_span, groups);
        }
        return;
    }
    met.n = n;
    met.mask = mask_mirror(record_mask(n.record), walk->mirror);
    met.corner = corner;
    land_rays(walk, &met, is_plain_box, groups);
}

static void sweep_children(sheaf_walk *walk, node parent, int4 corner, int32_t cell_span, uint64_t groups) {
    if (--walk->nodes_left < 0) {
        walk->flying = 0;
        return;
    }
    uint64_t cells = mask_mirror(record_mask(parent.record), walk->mirror) &
                     cells_meeting_prism(walk, prism_of_groups(walk, groups), corner, cell_span);
    for (; cells && groups; groups &= walk->flying) {
        const int32_t cell = (int32_t)take_bit(&cells);
        const int4 steps = (int4){cell, cell >> 2, cell >> 4} & 3;
        sweep_node(walk, node_child(parent, (uint32_t)cell ^ walk->mirror), corner + steps * cell_span, cell_span >> 2,
                   groups);
    }
}

HOT vfloat group_of_plane(const float plane[TILE_PIXELS], uint32_t number) {
    const void *rows[GROUP_HEIGHT];
    for (uint32_t row = 0; row < GROUP_HEIGHT; row++) rows[row] = plane + pixel_of_lane(number, row * GROUP_WIDTH);
    return vfloat_of_quads(rows);
}

/// The least of each vector, in a lane each.
HOT vfloat least_of_each(vfloat vectors[LANES]) {
#pragma GCC unroll 4
    for (size_t count = LANES / 2; count; count /= 2) {
        for (size_t i = 0; i < count; i++) {
            const vfloat a = vectors[2 * i], b = vectors[2 * i + 1];
            vectors[i] = vfloat_min(__builtin_shufflevector(a, b, EVERY_OTHER(0)),
                                    __builtin_shufflevector(a, b, EVERY_OTHER(1)));
        }
    }
    return vectors[0];
}

/// Sets up LANES groups and their prisms.
HOT void gather_groups(sheaf_walk *walk, const sheaf *rays, uint32_t first, float4 pace) {
    const vfloat nowhere = vfloat_of(INFINITY);
    vfloat sides[PRISM_SIDES][LANES];
    for (uint32_t i = 0, number = first; i < LANES; i++, number++) {
        ray_group *group = &walk->groups[number];
        const vmask wanted = group->flying = vmask_of_bits(group_lanes(&rays->wanted, number));
        walk->flying |= (uint64_t)vmask_any(wanted) << number;
        vfloat origin[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            const vint offset = (vint)group_of_plane(rays->offsets[axis], number);
            origin[axis] = (vfloat)(offset ^ (walk->mirrored[axis] & INT32_MIN));
            group->gap[axis] = -origin[axis];
            group->pace[axis] = vfloat_of(pace[axis]);
        }
        for (uint32_t axis = 0; axis < 3; axis++) {
            const vfloat crossed = origin[axis] * walk->next_speed[axis] - origin[(axis + 1) % 3] * walk->speed[axis];
            sides[axis][i] = vfloat_select(wanted, origin[axis], nowhere);
            sides[3 + axis][i] = vfloat_select(wanted, crossed, nowhere);
            sides[6 + axis][i] = vfloat_select(wanted, -crossed, nowhere);
        }
    }
    for (uint32_t side = 0; side < PRISM_SIDES; side++)
        vfloat_store(&walk->sides[side][first], least_of_each(sides[side]) - (side < 3 ? 0 : walk->slack));
    vfloat narrowest = vfloat_of(0);
    for (uint32_t side = 3; side < 6; side++)
        narrowest =
            vfloat_min(vfloat_load(&walk->sides[side][first]) + vfloat_load(&walk->sides[side + 3][first]), narrowest);
    walk->loose |= (uint64_t)negative_lanes((vint)(narrowest + loose_width)) << first;
    for (uint32_t number = first; number < first + LANES; number++) {
        for (size_t row = 0; row < PRISM_ROWS; row++) {
            walk->prisms[number].rows[row] = (float4){walk->sides[3 * row][number], walk->sides[3 * row + 1][number],
                                                      walk->sides[3 * row + 2][number]};
        }
    }
}

HOT pixel_set rays_flying(const sheaf_walk *walk) {
    pixel_set flying = {{0}};
    for (uint32_t top = 0; top < TILE_SIDE; top += GROUP_HEIGHT) {
        for (uint32_t across = 0; across < GROUPS_PER_ROW; across++) {
            const uint32_t lanes = vmask_bits(walk->groups[top / GROUP_HEIGHT * GROUPS_PER_ROW + across].flying);
            for (uint32_t row = 0; row < GROUP_HEIGHT; row++)
                flying.rows[top + row] |= (uint16_t)((lanes >> row * GROUP_WIDTH & 0xF) << across * GROUP_WIDTH);
        }
    }
    return flying;
}

static bool trace_sheaf(const trace_target *aim, const sheaf *rays, pixel_set *stopped, karst_voxel *values) {
    const float *direction = rays->direction;
    const float longest = MAX(fabsf(direction[0]), MAX(fabsf(direction[1]), fabsf(direction[2])));
    sheaf_walk walk;
    float4 pace = {1, 1, 1, 1};
    int4 corner = {0};
    walk.mirror = 0;
    walk.mirrored = (int4){0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const bool mirrored = direction[axis] < 0;
        pace[axis] = longest / fabsf(direction[axis]);
        corner[axis] = (int32_t)(root_near_side(aim, axis, mirrored) + (mirrored ? 1 : -1) * rays->base[axis]);
        walk.mirrored[axis] = mirrored ? -1 : 0;
        walk.mirror |= mirrored ? 3U << 2 * axis : 0;
    }
    walk.speed = 1 / pace;
    walk.next_speed = next_axes(walk.speed);
    walk.values = values;
    walk.rough = aim->rough ? aim : NULL;
    walk.flying = walk.loose = walk.bounded = 0;
    walk.slack = rays->extent * 2e-6F;
    walk.bounds = empty_prism();
    const int32_t cell_span = (int32_t)level_span(aim->tree.at.level - 1);
    const prism whole = prism_of_sheaf(&walk, rays);
    *stopped = (pixel_set){{0}};
    walk.nodes_left = MOST_GLANCED_NODES;
    if (!meets_leaf(&walk, &whole, aim->tree.root, corner, cell_span)) return true;

    walk.nodes_left = MOST_WALKED_NODES;
    for (uint32_t first = 0; first < GROUPS; first += LANES) gather_groups(&walk, rays, first, pace);
    sweep_children(&walk, aim->tree.root, corner, cell_span, walk.flying);
    const pixel_set flying = rays_flying(&walk);
    *stopped = pixel_set_without(rays->wanted, &flying);
    return walk.nodes_left >= 0;
}

#endif
