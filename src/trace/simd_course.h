// kst_course_plot for ordinary rays, one in each lane. The results are the same, many times sooner.
#ifndef KARST_TRACE_SIMD_COURSE_H
#define KARST_TRACE_SIMD_COURSE_H

#include "trace/simd_flight.h"

#include <float.h>

/// A target's planes for rays that move up an axis [0] and down it [1].
typedef struct target_planes {
    int32_t root_near[3][2], reach_far[3][2];
    int32_t near_min[3], near_max[3];
} target_planes;

/// As `course`, for each lane. Times are the integers that their bits spell.
typedef struct courses {
    vint corner[3];
    vfloat gap[3], pace[3];
    vint limit, mirror;
} courses;

static inline target_planes planes_of_target(const trace_target *aim) {
    target_planes planes;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t mirrored = 0; mirrored < 2; mirrored++) {
            planes.root_near[axis][mirrored] = (int32_t)root_near_side(aim, axis, mirrored);
            planes.reach_far[axis][mirrored] = (int32_t)reach_end(aim, axis, mirrored);
        }
        planes.near_min[axis] = (int32_t)aim->near_min[axis];
        planes.near_max[axis] = (int32_t)aim->near_max[axis];
    }
    return planes;
}

/// One coordinate of the origins, split at the nearest plane.
typedef struct split_origins {
    vint plane;
    vfloat offset;     ///< From that plane, with its sign.
    vfloat rest;       ///< To the plane on the other side.
    vmask is_on_plane; ///< Exactly so: the offset may be too small for a float.
    vmask fits;        ///< False if the plane needs more than 32 bits, or the origin is no number.
} split_origins;

HOT split_origins split_at_planes(const karst_ray *rays, uint32_t axis) {
    // Adding this rounds a double to a whole number, and leaves that in its low word.
    const double rounder = 0x1.8p52;
    const int32_t rounder_high_word = 0x43380000;
    vdouble rounded[2], offset[2], rest[2], magnified[2];
    for (uint32_t half = 0; half < 2; half++) {
        vdouble origin = {0};
        for (uint32_t i = 0; i < LANES / 2; i++) origin[i] = dvec3_axis(rays[half * LANES / 2 + i].origin, axis);
        rounded[half] = origin + rounder;
        offset[half] = origin - (rounded[half] - rounder);
        rest[half] = 1 - vdouble_abs(offset[half]);
        magnified[half] = offset[half] * 0x1p1000;
    }
    const vwide words = vwide_of_halves((vint)rounded[0], (vint)rounded[1]);
    return (split_origins){words.low, vfloat_of_halves(offset), vfloat_of_halves(rest),
                           vint_equal((vint)vfloat_abs(vfloat_of_halves(magnified)), vint_of(0)),
                           vint_equal(words.high, (words.low >> 31) + rounder_high_word)};
}

/// Sets one axis's corner and gap. Gives the lanes whose origins are near, and are on a plane or clear of it.
HOT vmask start_courses(courses *plotted, const target_planes *planes, const karst_ray *rays, uint32_t axis,
                        vmask is_mirrored) {
    const split_origins origins = split_at_planes(rays, axis);
    const vint flip = vint_keep_where(is_mirrored, vint_of(-1)), distance = (vint)vfloat_abs(origins.offset);
    const vmask is_ahead = vmask_without(vint_greater(vint_of(0), (vint)origins.offset ^ flip), origins.is_on_plane);
    const vuint nearest = (vuint)(origins.plane ^ flip) - (vuint)flip;
    const vuint ahead = nearest + (vuint)vint_clear_where(is_ahead, vint_of(1), vint_of(1));
    const vint root_near =
        vint_select(is_mirrored, vint_of(planes->root_near[axis][1]), vint_of(planes->root_near[axis][0]));
    const vint gap = vint_min(vint_select(is_ahead, distance, (vint)origins.rest), (vint)vfloat_of(ALMOST_ONE));
    plotted->corner[axis] = (vint)((vuint)root_near - ahead);
    plotted->gap[axis] = vfloat_select(origins.is_on_plane, vfloat_of(1), (vfloat)gap);
    return origins.fits & vint_greater(origins.plane, vint_of(planes->near_min[axis])) &
           vint_greater(vint_of(planes->near_max[axis]), origins.plane) &
           (origins.is_on_plane | vint_greater(distance, (vint)vfloat_of(FLT_MIN)));
}

HOT vfloat float_of_rays(const karst_ray *rays, size_t offset) {
    vuint bits = {0};
    for (uint32_t i = 0; i < LANES; i++) bits[i] = load_u32((const char *)&rays[i] + offset);
    return (vfloat)bits;
}

/// Plots LANES rays. Gives the lanes that it has done; the others are invalid or distant, and need kst_course_plot.
/// In those that it has done, plane 0 of each axis lies after the start.
HOT uint32_t plot_courses(courses *plotted, const target_planes *planes, const karst_ray *rays) {
    const vint zero = vint_of(0), infinity = (vint)vfloat_of(INFINITY);
    const vfloat direction[3] = {float_of_rays(rays, offsetof(karst_ray, direction.x)),
                                 float_of_rays(rays, offsetof(karst_ray, direction.y)),
                                 float_of_rays(rays, offsetof(karst_ray, direction.z))};
    const vfloat max_distance = float_of_rays(rays, offsetof(karst_ray, max_distance));
    const vint longest = vint_max((vint)vfloat_abs(direction[0]),
                                  vint_max((vint)vfloat_abs(direction[1]), (vint)vfloat_abs(direction[2])));
    vmask is_done = vint_greater(longest, zero) & vint_greater(infinity, longest) &
                    vint_greater((vint)max_distance, vint_of(-1)) & vint_greater(infinity + 1, (vint)max_distance);
    plotted->limit = vint_select(vint_equal((vint)max_distance, zero), infinity, (vint)(max_distance * LIMIT_MARGIN));
    plotted->mirror = zero;
#pragma GCC unroll 3
    for (uint32_t axis = 0; axis < 3; axis++) {
        const vfloat length = vfloat_abs(direction[axis]);
        const vmask is_still = vint_equal((vint)length, zero);
        const vmask is_mirrored = vmask_without(vint_greater(zero, (vint)direction[axis]), is_still);
        is_done &= start_courses(plotted, planes, rays, axis, is_mirrored);
        plotted->gap[axis] = vfloat_select(is_still, vfloat_of(STILL_GAP), plotted->gap[axis]);
        plotted->pace[axis] = (vfloat)vint_min((vint)((vfloat)longest / length), (vint)vfloat_of(STILL_PACE));
        plotted->mirror = vint_add_where(is_mirrored, plotted->mirror, vint_of(3 << 2 * axis));
        const vint reach_far =
            vint_select(is_mirrored, vint_of(planes->reach_far[axis][1]), vint_of(planes->reach_far[axis][0]));
        const vint far = (vint)((vuint)plotted->corner[axis] + (vuint)reach_far);
        plotted->limit =
            vint_min(plotted->limit, (vint)((vint_to_float(far) + plotted->gap[axis]) * plotted->pace[axis]));
    }
    return vmask_bits(is_done);
}

/// Plots the rays of one vector of slots. Gives those that it has done, and takes any that cannot hit out of `traced`.
HOT uint64_t plot_slots(flight *rays, uint32_t first, const target_planes *planes, const karst_ray *given,
                        uint64_t *traced) {
    courses plotted;
    const uint32_t done = plot_courses(&plotted, planes, given);
    for (uint32_t axis = 0; axis < 3; axis++) {
        vint_store(&rays->corner[axis][first], plotted.corner[axis]);
        vfloat_store(&rays->gap[axis][first], plotted.gap[axis]);
        vfloat_store(&rays->pace[axis][first], plotted.pace[axis]);
    }
    vint_store(&rays->limit[first], plotted.limit);
    vint_store(&rays->mirror[first], plotted.mirror);
    *traced &= ~((uint64_t)(done & ~vmask_bits(vint_greater(plotted.limit, vint_of(0)))) << first);
    return (uint64_t)done << first;
}

static inline void set_course(flight *rays, uint32_t slot, const course *ray) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        rays->corner[axis][slot] = (int32_t)ray->corner[axis];
        rays->gap[axis][slot] = (float)ray->gap[axis];
        rays->pace[axis][slot] = (float)ray->pace[axis];
    }
    rays->limit[slot] = (float)ray->limit;
    rays->mirror[slot] = ray->mirror;
}

#endif
