// An entity as physics sees it. All of it is worked out from the scene.
#ifndef KARST_PHYSICS_BODY_H
#define KARST_PHYSICS_BODY_H

#include "physics/brick.h"
#include "physics/bulk.h"
#include "physics/floats.h"
#include "physics/rows.h"
#include "physics/water.h"
#include "scene/instance.h"

/// One of the scene's grids.
typedef struct solid {
    uint64_t id;
    const karst_grid *grid;
    struct solid_state {
        uint64_t line, version, blocks;
    } state;
    uint64_t serial; ///< No other grid, nor this one in another state, has had it.
    // Worked out when first needed.
    bool has_bounds, has_bulk;
    region bounds;
    bool is_small;           ///< Its bricks then fit its bounds, so that it has few, and not the tree's nodes.
    int64_t brick_origin[3]; ///< A brick starts here.
    bulk whole;
    float_set *floats;
} solid;

/// What the scene says of an entity. Compared as bytes, it tells whether anything has changed.
typedef struct standing {
    karst_entity entity;
    karst_transform world;
    double voxel_size;
    uint64_t solid_serial;
    uint64_t water_print; ///< Of its boxes of water, or 0.
    collider_row collider;
    body_row motion;
    uint32_t carrier; ///< The slot of the nearest ancestor that is a dynamic or kinematic body, or 0.
    uint32_t is_visible;
} standing;

enum { SHAPE_NONE = -1 };

/// The water that a body displaces.
typedef struct immersion {
    double volume;
    dvec3 moment;     ///< That times its centre, from the body's.
    double waterline; ///< The area that the surface cuts.
    uint32_t holder;  ///< The slot whose water it is, or 0 if the body is dry.
} immersion;

/// Kept for each entity that has a grid, a collider or children.
typedef struct body {
    standing is;
    instance placed; ///< Its grid may be NULL.
    solid *voxels;
    karst_shape shape;    ///< What is solid to bodies, or SHAPE_NONE.
    karst_body_kind kind; ///< Static without a shape, or without mass for a dynamic one.
    double unit;          ///< The world's length of the shape's own: a voxel, or 1.
    aabb local;           ///< Around the shape, in its own units.
    dvec3 center;         ///< Of mass in the world, or the entity's origin unless it is dynamic.
    double radius;        ///< The shape is within this of the centre. Half the diagonal unless it is dynamic.
    double thickness;     ///< The least side of `local`, in world units.
    float tolerance;      ///< Overlaps and gaps this small do not matter.
    double mass;
    bulk spread;
    dvec3 came;    ///< How far the latest step moved its centre, if it is dynamic and awake.
    aabb box;      ///< Around its shape, margin and grid in the world.
    uint32_t leaf; ///< 0 if it has no box.
    bool knows_neighbours;
    word_array neighbours; ///< If it knows them: the slots, in order, of at least those whose berths touch its own.
    aabb berth;            ///< Its leaf's box, which has some slack, so that small moves leave the tree alone.
    damp_note damp;        ///< Of the first neighbour that may hold liquid, whose solid had this serial.
    uint64_t damp_serial;

    // For one step.
    aabb reach;        ///< All that it may come near. `box`, unless it is moving.
    dvec3 velocity;    ///< Its own, or its carrier's at its centre.
    dvec3 spin;        ///< Likewise.
    float travel;      ///< How far a point of it may move, as far as contacts look ahead.
    uint32_t examined; ///< Its number among the bodies whose pairs have been found, from 1; otherwise 0.
    bool is_moving;
    uint32_t island, mover, first_pair;
    uint64_t print;
    immersion wet;
    dvec3 moved, turned; ///< The solver's answer. The second is an axis times an angle.
    double cut_short;    ///< The share of that move which a sweep has taken off.
} body;

/// Works out all from `is`, `voxels` and `placed`, but for the leaf.
karst_status kst_body_shape(const karst_allocator *allocator, body *made);

HOT uint32_t body_slot(const body *placed) { return (uint32_t)placed->is.entity.id; }

HOT bool is_dynamic(const body *placed) { return placed->kind == KARST_BODY_DYNAMIC; }

HOT bool may_hold_liquid(const body *placed) {
    const solid *voxels = placed->voxels;
    return voxels && (voxels->has_bulk ? voxels->whole.has_liquid : karst_blocks_last_id(voxels->grid->blocks) != 0);
}

HOT bool may_hold_water(const body *placed) { return placed->is.water_print || may_hold_liquid(placed); }

HOT dvec3 shape_to_world(const body *placed, dvec3 point) {
    return dvec3_along(placed->placed.origin, direction_to_world(&placed->placed, point), placed->unit);
}

/// The change of spin that an angular impulse gives a dynamic body.
HOT dvec3 spin_from(const body *placed, dvec3 angular) {
    const dvec3 local = tensor_apply(&placed->spread.inverse, direction_to_grid(&placed->placed, angular));
    return dvec3_scale(direction_to_world(&placed->placed, local), 1 / (placed->mass * placed->unit * placed->unit));
}

HOT dvec3 dvec3_of_float3(float3 a) { return (dvec3){a[0], a[1], a[2]}; }

HOT float3 rounded(dvec3 a) { return float3_of((float)a.x, (float)a.y, (float)a.z); }

HOT dvec3 aabb_center(const aabb *box) {
    return (dvec3){aabb_middle(box, 0), aabb_middle(box, 1), aabb_middle(box, 2)};
}

HOT dvec3 aabb_half(const aabb *box) { return dvec3_scale(dvec3_sub(aabb_max(box), aabb_min(box)), 0.5); }

HOT aabb aabb_around(dvec3 center, dvec3 half) {
    const dvec3 min = dvec3_sub(center, half), max = dvec3_add(center, half);
    return (aabb){{min.x, min.y, min.z}, {max.x, max.y, max.z}};
}

HOT dvec3 dvec3_abs(dvec3 a) { return (dvec3){fabs(a.x), fabs(a.y), fabs(a.z)}; }

/// The half sides of the box around one whose own lie along `axes`.
HOT dvec3 turned_half(const dvec3 axes[3], dvec3 half) {
    return dvec3_along(dvec3_along(dvec3_scale(dvec3_abs(axes[0]), half.x), dvec3_abs(axes[1]), half.y),
                       dvec3_abs(axes[2]), half.z);
}

/// The box around all the places of one that moves.
HOT aabb aabb_sweep(aabb box, dvec3 travel) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        box.min[axis] += MIN(dvec3_axis(travel, axis), 0);
        box.max[axis] += MAX(dvec3_axis(travel, axis), 0);
    }
    return box;
}

/// How far away a body at rest still has contacts, in tolerances.
enum { CONTACT_TOLERANCES = 4 };

#endif
