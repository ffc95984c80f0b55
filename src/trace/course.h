// The rule that every tracer follows, so that all agree bit for bit and none has cracks.
//
// Axes are mirrored until the ray moves up each of them. Planes between cells are whole numbers counted from the first
// one ahead of the origin, and the ray crosses plane p at the time
//
//     (p + gap) * pace
//
// in f32, whatever level of the tree asks. Planes with a time of 0 or less were crossed before the start. The rest are
// crossed in order of time, and on a tie in order of axis. That order alone says which cells the ray passes through;
// nothing is ever found by adding steps or by nudging a position.
#ifndef KARST_TRACE_COURSE_H
#define KARST_TRACE_COURSE_H

#include "base/aabb.h"
#include "trace/rules.h"
#include "voxel/appearance.h"

#include <karst/trace.h>
#include <math.h>

/// The space that some cells fill.
HOT aabb aabb_of_region(const region *cells) {
    return (aabb){{(double)cells->min[0], (double)cells->min[1], (double)cells->min[2]},
                  {(double)cells->max[0] + 1, (double)cells->max[1] + 1, (double)cells->max[2] + 1}};
}

/// How a rough picture's rays treat plants, which are the shapes that have holes. Its other cutouts are solid.
typedef enum roughness { NOT_ROUGH, ROUGH_WITH_PLANTS, ROUGH_WITHOUT_PLANTS } roughness;

HOT bool is_plant(uint32_t traits) { return traits & TRAIT_SHAPED && traits & TRAIT_CUTOUT; }

/// A grid, as the tracers see it.
typedef struct trace_target {
    tree tree;
    region reach;
    double near_min[3], near_max[3]; ///< A ray from outside this box is first moved up to it, in f64.
    bool vast;                       ///< Too large for f32 and 32-bit planes: only the single tracer serves, in f64.
    const karst_grid *grid;
    uint32_t partial_traits; ///< A ray may pass through the cell of a block that has any of these.
    uint32_t milliseconds;   ///< For the holes of animated cutouts.
    roughness rough;         ///< If it is, the only partial trait is TRAIT_SHAPED.
} trace_target;

/// Rays see shapes. Pictures go on to ask for cutouts.
trace_target kst_target_of(const karst_grid *grid);

static inline void target_for_picture(trace_target *aim, roughness rough) {
    if (rough == NOT_ROUGH) aim->partial_traits |= kst_blocks_traits(aim->grid->blocks) & TRAIT_CUTOUT;
    if (aim->partial_traits) aim->rough = rough;
}

HOT bool is_partial(const trace_target *aim, karst_voxel value) {
    return value - 1 < KARST_BLOCK_MAX && block_traits(kst_block_def(aim->grid->blocks, value)) & aim->partial_traits;
}

/// A ray, ready to trace.
typedef struct course {
    int64_t corner[3]; ///< The planes of the root's near sides.
    double gap[3], pace[3];
    double true_gap[3]; ///< Before STILL_GAP, for shapes.
    double start;       ///< Nothing is hit before this time. Only a saving, and usually 0.
    double limit;       ///< No cell is entered after this time. Only a saving: it may be too late, but never too early.
    uint32_t mirror;    ///< XOR with this turns a mirrored cell of a node into the stored one.
} course;

HOT bool is_mirrored(uint32_t mirror, uint32_t axis) { return mirror >> 2 * axis & 1; }

HOT double course_time(const course *ray, uint32_t axis, int64_t plane, bool vast) {
    if (vast) return ((double)plane + ray->gap[axis]) * ray->pace[axis];
    return ((float)(int32_t)plane + (float)ray->gap[axis]) * (float)ray->pace[axis];
}

HOT bool target_is_near(const trace_target *aim, const double origin[3]) {
    bool near = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        near &= origin[axis] >= aim->near_min[axis] && origin[axis] <= aim->near_max[axis];
    }
    return near;
}

/// Where the root begins on an axis, in the grid's coordinates or their mirror image.
HOT int64_t root_near_side(const trace_target *aim, uint32_t axis, bool mirrored) {
    const int64_t corner = aim->tree.at.corner[axis];
    return mirrored ? -corner - level_span(aim->tree.at.level) : corner;
}

/// Sets one axis's corner and gap, for an origin that is near.
HOT void course_start(course *ray, const trace_target *aim, uint32_t axis, double origin, bool mirrored) {
    const double position = mirrored ? -origin : origin;
    const int64_t whole = (int64_t)position;
    const int64_t ahead = whole + ((double)whole <= position);
    const double gap = (double)ahead - position;
    ray->corner[axis] = root_near_side(aim, axis, mirrored) - ahead;
    ray->true_gap[axis] = ray->gap[axis] = (double)whole == position ? 1 : MIN(gap, ALMOST_ONE);
}

/// How far from the root's near side the grid's reach begins, and ends, on an axis.
HOT int64_t reach_begin(const trace_target *aim, uint32_t axis, bool mirrored) {
    const int64_t corner = aim->tree.at.corner[axis];
    return mirrored ? corner + level_span(aim->tree.at.level) - 1 - aim->reach.max[axis]
                    : aim->reach.min[axis] - corner;
}

HOT int64_t reach_end(const trace_target *aim, uint32_t axis, bool mirrored) {
    return reach_begin(aim, axis, mirrored) + region_size(&aim->reach, axis);
}

/// The crossing of one plane. The start counts as time 0 on the last axis, which puts it after all other ties.
typedef struct crossing {
    double time;
    uint32_t axis;
} crossing;

/// Whether the plane of an axis with this time has been crossed by the end of `event`.
HOT bool crossed_by(crossing event, uint32_t axis, double time) {
    return time < event.time || (time == event.time && axis <= event.axis);
}

/// Finds when the ray comes into the grid's reach, or starts in it. False if it does not, before its limit.
bool kst_course_enter(const course *ray, const trace_target *aim, crossing *entry);

HOT bool ray_is_valid(const karst_ray *ray) {
    const dvec3 direction = dvec3_of_vec3(ray->direction);
    return dvec3_is_finite(ray->origin) && isfinite(direction.x + direction.y + direction.z) &&
           !dvec3_is_zero(direction) && ray->max_distance >= 0;
}

typedef enum ray_fate { RAY_TRACED, RAY_MISSES, RAY_INVALID } ray_fate;

/// Prepares any ray at all.
ray_fate kst_course_plot(course *plotted, const trace_target *aim, const karst_ray *ray);

/// Where a tracer stopped.
typedef struct landing {
    int64_t position[3]; ///< Mirrored, from the root's near corner.
    node leaf;
    uint32_t cell;  ///< As stored.
    uint32_t inset; ///< How far inside the cell the face lies that was hit, in sixteenths.
} landing;

HOT karst_hit miss(void) { return (karst_hit){.distance = INFINITY}; }

HOT int32_t unmirrored_cell(const trace_target *aim, uint32_t mirror, uint32_t axis, int64_t position) {
    const int64_t flip = (level_span(aim->tree.at.level) - 1) & -(int64_t)is_mirrored(mirror, axis);
    return (int32_t)(aim->tree.at.corner[axis] + (position ^ flip));
}

HOT karst_ivec3 landing_cell(const trace_target *aim, uint32_t mirror, const landing *landed) {
    return (karst_ivec3){unmirrored_cell(aim, mirror, 0, landed->position[0]),
                         unmirrored_cell(aim, mirror, 1, landed->position[1]),
                         unmirrored_cell(aim, mirror, 2, landed->position[2])};
}

/// The last plane that the ray crosses to enter a cell, given the times of its three near sides.
HOT crossing last_crossing(const double times[3]) {
    const double latest = MAX(times[0], MAX(times[1], times[2]));
    return (crossing){latest, (uint32_t)MAX(2 * (times[2] == latest), times[1] == latest)};
}

HOT karst_face entry_face(crossing entry, uint32_t mirror) {
    const uint32_t face = KARST_FACE_NEG_X + 2 * entry.axis + is_mirrored(mirror, entry.axis);
    return entry.time < 0 ? KARST_FACE_NONE : (karst_face)face;
}

/// The hit for a landing, or a miss if that is past the ray's max_distance. The distance is worked out afresh in f64.
HOT karst_hit hit_at(const trace_target *aim, const karst_ray *ray, const landing *landed, crossing entry,
                     uint32_t mirror) {
    const int32_t cell[3] = {unmirrored_cell(aim, mirror, 0, landed->position[0]),
                             unmirrored_cell(aim, mirror, 1, landed->position[1]),
                             unmirrored_cell(aim, mirror, 2, landed->position[2])};
    const double origin[3] = {ray->origin.x, ray->origin.y, ray->origin.z};
    const double direction[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    const double length = sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    // Arithmetic, since which way a ray runs is no thing for a processor to guess.
    const int32_t mirrored = is_mirrored(mirror, entry.axis);
    const int32_t inset = mirrored * SIXTEENTHS + (1 - 2 * mirrored) * (int32_t)landed->inset;
    const double side = (double)cell[entry.axis] + inset * (1.0 / SIXTEENTHS);
    const double distance = entry.time > 0 ? fabs((side - origin[entry.axis]) * (length / direction[entry.axis])) : 0;
    if (ray->max_distance > 0 && distance > ray->max_distance) return miss();
    return (karst_hit){
        {cell[0], cell[1], cell[2]}, leaf_value(landed->leaf, landed->cell), distance, entry_face(entry, mirror), 0};
}

/// Tells whether a ray that enters a solid cell at `entry` hits what is there. If that is a shape, it moves `entry` on.
bool kst_course_strike(const trace_target *aim, const course *ray, karst_voxel value, landing *landed, crossing *entry);

/// Follows one course to its first hit. Adds the records that it reads to `*reads`.
bool kst_trace_single(const trace_target *aim, const course *ray, landing *landed, crossing *entry, uint32_t *reads);

#endif
