// Takes a character's feet along a way: around what blocks, up ledges, and out of solid.
#ifndef KARST_PHYSICS_SLIDE_H
#define KARST_PHYSICS_SLIDE_H

#include "physics/surroundings.h"

enum { MOST_BUMPS = 5 };

/// Where a slide ended, and what it met.
typedef struct trail {
    dvec3 feet;
    uint32_t count;
    bump bumps[MOST_BUMPS];
    bool wall_leans; ///< A wall that it walked into leans away.
} trail;

/// What a character can walk on.
typedef struct footing {
    double steepest, max_step;
} footing;

HOT bool is_ground(const footing *legs, dvec3 normal) {
    const double run = legs->steepest * normal.y;
    return normal.y > 0 && normal.x * normal.x + normal.z * normal.z <= run * run;
}

/// What is left of a way or a velocity that may go into none of the things that were met.
dvec3 kst_deflect(dvec3 wanted, const trail *passed);

/// With `legs`, it ends on the first ground that it meets, which is then its last bump.
karst_status kst_slide(surroundings *around, const footing *legs, dvec3 feet, dvec3 way, trail *passed);

/// Takes a level way up slopes and ledges, and along walls. Those are its bumps, as if they were upright.
karst_status kst_stride(surroundings *around, const footing *legs, dvec3 feet, dvec3 way, trail *passed);

/// Moves the feet out of solid. If they are too deep for that, it lifts them some of the way and sets `is_buried`.
karst_status kst_come_free(surroundings *around, const footing *legs, dvec3 feet, trail *passed, bool *is_buried);

#endif
