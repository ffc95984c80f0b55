// A tile's rays as a beam: groups of one vector each, and cheap bounds that say which groups can meet a box.
//
// A beam holds the tile's rays that move the same way on all three axes. For such rays, mirrored cells in order of
// index are front to back, so a ray's first hit is final.
#ifndef KARST_TRACE_SIMD_BEAM_H
#define KARST_TRACE_SIMD_BEAM_H

#include "trace/kernel.h"
#include "trace/simd_crossing.h"

enum {
    GROUP_WIDTH = 4,
    GROUP_HEIGHT = LANES / GROUP_WIDTH,
    GROUPS_PER_ROW = TILE_SIDE / GROUP_WIDTH,
    GROUPS = TILE_PIXELS / LANES,
    GROUP_VECTORS = GROUPS / LANES,
};

/// Bounds on the rays of a rectangle of pixels, for a different rectangle in each lane: none reaches plane p of an axis
/// before (p + least_gap) * least_pace, or after (p + most_gap) * most_pace. Here time runs along the beam's main
/// axis, which makes these the sides of a frustum.
typedef struct ray_bounds {
    vfloat least_gap[3], least_pace[3], most_gap[3], most_pace[3];
} ray_bounds;

typedef struct ray_group {
    vfloat gap[3], pace[3];
    vfloat hit_planes[3];  ///< The near sides of what each ray hit.
    vint value;            ///< Or, for a ray in `undecoded`, its leaf's number times 64 plus its cell.
    vfloat length_squared; ///< Of the direction.
    vmask launched, flying, undecoded;
} ray_group;

typedef struct beam {
    const tile *pixels;
    uint32_t mirror, main_axis;
    int4 mirrored;             ///< All ones on each mirrored axis.
    int4 corner;               ///< The planes of the root's near sides.
    float gap[3];              ///< Of the tile's first pixel.
    uint64_t flying;           ///< The groups with a ray that has not yet hit.
    const trace_target *rough; ///< The target if it is rough, and otherwise NULL.
    bool launched, wants_cells;
    uint32_t leaf_count;
    float farthest;     ///< The last plane of the main axis at which leaves are worth a beam.
    int32_t nodes_left; ///< Below 0 once the walk has been given up.
    ray_bounds whole;   ///< The same in every lane.
    ray_bounds by_group[GROUP_VECTORS];
    ray_group groups[GROUPS];
    node leaves[TILE_PIXELS];
} beam;

HOT vint plane_time(const ray_group *group, uint32_t axis, vfloat plane) {
    return (vint)((plane + group->gap[axis]) * group->pace[axis]);
}

HOT bool may_start_on_plane(const beam *rays, uint32_t axis) {
    return rays->pixels->parallel || rays->gap[axis] == 1 || rays->gap[axis] == 0;
}

HOT vmask starts_on_plane(const ray_group *group, uint32_t axis) {
    const vfloat gap = group->gap[axis];
    return vint_equal((vint)vfloat_abs(gap - vfloat_whole(gap)), vint_of(0));
}

/// A box between planes.
typedef struct plane_box {
    float4 near, far;
} plane_box;

HOT plane_box plane_box_of(int4 near, int4 far) {
    return (plane_box){__builtin_convertvector(near, float4), __builtin_convertvector(far, float4)};
}

HOT vfloat pixel_direction(const tile *pixels, uint32_t axis, vfloat x, vfloat y) {
    return (pixels->forward[axis] + pixels->turn_right[axis] * (pixels->first_x + x)) +
           pixels->turn_down[axis] * (pixels->first_y + y);
}

HOT float beam_sign(const beam *rays, uint32_t axis) { return is_mirrored(rays->mirror, axis) ? -1.0F : 1.0F; }

HOT vfloat pixel_gap(const beam *rays, uint32_t axis, vfloat x, vfloat y) {
    const tile *pixels = rays->pixels;
    return rays->gap[axis] - beam_sign(rays, axis) * (pixels->move_right[axis] * x + pixels->move_down[axis] * y);
}

/// Slopes and gaps are greatest and least at a rectangle's corners.
HOT void bound_rays(const beam *rays, vfloat left, vfloat top, float width, float height, ray_bounds *bounds) {
    const float slack = 2e-5F; // Far more than f32 loses, and far less than a pixel.
    vfloat least[3], most[3];
    for (uint32_t corner = 0; corner < 4; corner++) {
        const vfloat x = left + (corner & 1 ? width - 1 : 0), y = top + (corner & 2 ? height - 1 : 0);
        const vfloat scale = 1 / vfloat_abs(pixel_direction(rays->pixels, rays->main_axis, x, y));
        for (uint32_t axis = 0; axis < 3; axis++) {
            const vfloat slope = pixel_direction(rays->pixels, axis, x, y) * scale * beam_sign(rays, axis);
            const vfloat gap = pixel_gap(rays, axis, x, y);
            least[axis] = corner ? vfloat_min(least[axis], slope) : slope;
            most[axis] = corner ? vfloat_max(most[axis], slope) : slope;
            bounds->least_gap[axis] = corner ? vfloat_min(bounds->least_gap[axis], gap) : gap;
            bounds->most_gap[axis] = corner ? vfloat_max(bounds->most_gap[axis], gap) : gap;
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        bounds->least_pace[axis] = 1 / (vfloat_max(most[axis], vfloat_of(0)) + slack);
        bounds->most_pace[axis] = 1 / vfloat_max(least[axis] - slack, vfloat_of(1e-28F));
    }
}

HOT vint earliest_time(const ray_bounds *bounds, uint32_t axis, vfloat plane) {
    return (vint)((plane + bounds->least_gap[axis]) * bounds->least_pace[axis]);
}

HOT vint latest_time(const ray_bounds *bounds, uint32_t axis, vfloat plane) {
    return (vint)((plane + bounds->most_gap[axis]) * bounds->most_pace[axis]);
}

/// The lanes whose rays may meet a box.
HOT uint32_t bounds_meet(const ray_bounds *bounds, const plane_box *box) {
    vint enters = vint_of(0), leaves = vint_of(INT32_MAX);
    for (uint32_t axis = 0; axis < 3; axis++) {
        enters = vint_max(enters, earliest_time(bounds, axis, vfloat_of(box->near[axis])));
        leaves = vint_min(leaves, latest_time(bounds, axis, vfloat_of(box->far[axis])));
    }
    return vmask_bits(vint_greater(leaves, enters));
}

/// Those of some groups that may meet a box.
HOT uint64_t groups_meeting(const beam *rays, const plane_box *box, uint64_t among) {
    uint64_t groups = 0;
#ifdef __wasm_simd128__
    // Of its sixteen vectors of groups, only a few still have any near the leaves.
    const uint64_t pairs = among | among >> 1;
    for (uint64_t firsts = (pairs | pairs >> 2) & 0x1111111111111111U; firsts;) {
        const uint32_t first = take_bit(&firsts);
        groups |= (uint64_t)bounds_meet(&rays->by_group[first / LANES], box) << first;
    }
#else
    for (uint32_t i = 0; i < GROUP_VECTORS; i++) groups |= (uint64_t)bounds_meet(&rays->by_group[i], box) << i * LANES;
#endif
    return groups & among;
}

/// The mirrored cells of a node that the beam may meet.
HOT uint64_t cells_meeting(const beam *rays, int4 corner, int32_t cell_span) {
    const ray_bounds *bounds = &rays->whole;
    vint z_enters[4], z_leaves[4];
    for (int32_t z = 0; z < 4; z++) {
        z_enters[z] = vint_max(earliest_time(bounds, 2, vfloat_of((float)(corner[2] + z * cell_span))), vint_of(0));
        z_leaves[z] = latest_time(bounds, 2, vfloat_of((float)(corner[2] + (z + 1) * cell_span)));
    }
    uint64_t cells = 0;
    for (int32_t first = 0; first < 16; first += LANES) {
        const vint cell = lane_numbers() + first;
        const vint x = corner[0] + (cell & 3) * cell_span, y = corner[1] + (cell >> 2) * cell_span;
        const vint enters =
            vint_max(earliest_time(bounds, 0, vint_to_float(x)), earliest_time(bounds, 1, vint_to_float(y)));
        const vint leaves = vint_min(latest_time(bounds, 0, vint_to_float(x + cell_span)),
                                     latest_time(bounds, 1, vint_to_float(y + cell_span)));
        for (int32_t z = 0; z < 4; z++) {
            const vmask meets = vint_greater(vint_min(leaves, z_leaves[z]), vint_max(enters, z_enters[z]));
            cells |= (uint64_t)vmask_bits(meets) << (16 * z + first);
        }
    }
    return cells;
}

HOT uint32_t group_left(uint32_t group) { return group % GROUPS_PER_ROW * GROUP_WIDTH; }

HOT uint32_t group_top(uint32_t group) { return group / GROUPS_PER_ROW * GROUP_HEIGHT; }

HOT vfloat group_x(uint32_t group) { return vint_to_float((lane_numbers() & 3) + (int32_t)group_left(group)); }

HOT vfloat group_y(uint32_t group) { return vint_to_float((lane_numbers() >> 2) + (int32_t)group_top(group)); }

/// The lanes of a group whose pixels are in a set.
HOT uint32_t group_lanes(const pixel_set *set, uint32_t group) {
    uint32_t lanes = 0;
    for (uint32_t row = 0; row < GROUP_HEIGHT; row++)
        lanes |= (set->rows[group_top(group) + row] >> group_left(group) & 0xFU) << row * GROUP_WIDTH;
    return lanes;
}

static uint64_t wanted_groups(const tile *pixels) {
    if (!pixels->wanted) return FULL_MASK >> (64 - GROUPS);
    uint64_t groups = 0;
    for (uint32_t number = 0; number < GROUPS; number++)
        groups |= (uint64_t)(group_lanes(pixels->wanted, number) != 0) << number;
    return groups;
}

/// Sets up the beam of one octant, and tells whether it can meet the grid at all.
static bool aim_beam(beam *rays, const trace_target *aim, uint32_t mirror) {
    course start;
    int4 near = {0}, far = {0};
    rays->mirror = mirror;
    rays->launched = false;
    rays->corner = rays->mirrored = (int4){0};
    rays->flying = wanted_groups(rays->pixels);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const bool mirrored = is_mirrored(mirror, axis);
        course_start(&start, aim, axis, rays->pixels->origin[axis], mirrored);
        rays->corner[axis] = (int32_t)start.corner[axis];
        rays->gap[axis] = (float)start.gap[axis];
        rays->mirrored[axis] = mirrored ? -1 : 0;
        near[axis] = (int32_t)(start.corner[axis] + reach_begin(aim, axis, mirrored));
        far[axis] = (int32_t)(start.corner[axis] + reach_end(aim, axis, mirrored));
    }
    bound_rays(rays, vfloat_of(0), vfloat_of(0), TILE_SIDE, TILE_SIDE, &rays->whole);
    const plane_box reach = plane_box_of(near, far);
    return bounds_meet(&rays->whole, &reach) != 0;
}

static void bound_groups(beam *rays) {
    for (int32_t i = 0; i < GROUP_VECTORS; i++) {
        const vint group = lane_numbers() + i * LANES;
        bound_rays(rays, vint_to_float(group & (GROUPS_PER_ROW - 1)) * GROUP_WIDTH,
                   vint_to_float((vint)((vuint)group / GROUPS_PER_ROW)) * GROUP_HEIGHT, GROUP_WIDTH, GROUP_HEIGHT,
                   &rays->by_group[i]);
    }
}

/// Works out the rays themselves, which a beam that meets no leaf never needs.
static void launch_groups(beam *rays) {
    const tile pixels = *rays->pixels;
    uint64_t flying = 0;
    for (uint32_t number = 0; number < GROUPS; number++) {
        ray_group *group = &rays->groups[number];
        const vfloat x = group_x(number), y = group_y(number);
        vint wrong_way = vint_of(0);
        vfloat length_squared = vfloat_of(0);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const vfloat direction = pixel_direction(&pixels, axis, x, y);
            wrong_way |= (vint)(direction + 0.0F) ^ (vint)vfloat_of(beam_sign(rays, axis));
            length_squared += direction * direction;
            group->gap[axis] = pixels.parallel ? pixel_gap(rays, axis, x, y) : vfloat_of(rays->gap[axis]);
            if (may_start_on_plane(rays, axis)) {
                const vmask still = vint_equal((vint)vfloat_abs(direction), vint_of(0));
                group->gap[axis] =
                    vfloat_add_where(still & starts_on_plane(group, axis), group->gap[axis], vfloat_of(-STILL_GAP));
            }
            group->pace[axis] = 1 / vfloat_max(vfloat_abs(direction), vfloat_of(1 / STILL_PACE));
            group->hit_planes[axis] = vfloat_of(0);
        }
        group->length_squared = length_squared;
        group->value = vint_of(0);
        group->launched = vint_greater(wrong_way, vint_of(-1));
        if (pixels.wanted) group->launched &= vint_in_set(lane_numbers(), group_lanes(pixels.wanted, number));
        group->flying = group->launched;
        group->undecoded = vmask_none();
        flying |= (uint64_t)vmask_any(group->flying) << number;
    }
    rays->flying = flying;
    rays->leaf_count = 0;
    rays->launched = true;
}

#endif
