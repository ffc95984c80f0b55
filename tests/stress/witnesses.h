// Questions about a landscape, and the witnesses that answer them: each asks one subsystem, or the dense array.
#ifndef KARST_TESTS_WITNESSES_H
#define KARST_TESTS_WITNESSES_H

#include "landscape.h"

typedef struct probe {
    karst_dvec3 from, travel; ///< A ray, or the path of a box's centre.
    karst_dvec3 size;         ///< Of that box.
    karst_ivec3 start, goal;  ///< Cells that feet are in. A column is that of `start`.
} probe;

typedef struct answer {
    double measure; ///< A distance, a height or a length, in voxels. Infinite for none.
    karst_voxel value, liquid;
} answer;

typedef answer witness_fn(const landscape *world, const probe *asked);

/// How far a ray goes before it meets anything, and what that is.
witness_fn array_sight, ray_sight, scene_ray_sight, greedy_mesh_sight, simple_mesh_sight, watertight_mesh_sight;

/// How far a box goes before it collides. A character only goes straight down.
witness_fn array_sweep, collision_box_sweep, cast_sweep, character_sweep;

/// How high a column's surface is, what it is, and what liquid lies above it.
witness_fn array_surface, survey_surface, map_surface, ray_surface;

/// How many moves a shortest path has. A character's answer is the navigator's, if it can walk that path.
witness_fn array_route, navigator_route, character_route;

/// Whether a walker can stand with its feet in a cell, by the array.
bool array_has_foothold(const landscape *world, karst_ivec3 cell);

/// A cell's lowest corner.
static inline karst_dvec3 corner_of(karst_ivec3 cell) { return (karst_dvec3){cell.x, cell.y, cell.z}; }

/// `from` + `scale` * `along`.
static inline karst_dvec3 moved(karst_dvec3 from, karst_dvec3 along, double scale) {
    return (karst_dvec3){from.x + scale * along.x, from.y + scale * along.y, from.z + scale * along.z};
}

static inline double dot(karst_dvec3 a, karst_dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// How far a box of this size goes before it enters another, which lies about `corner`: 0 if it starts inside, and
/// infinity if it never does.
double distance_to_box(const probe *asked, karst_dvec3 corner, karst_dbox box);

/// The height of the top of a block's shape, in sixteenths.
int top_of_shape(const karst_block *block);

/// Whether a block is a column's surface.
static inline bool bears_weight(const karst_block *block) {
    return !(block->flags & (KARST_BLOCK_LIQUID | KARST_BLOCK_NO_SUPPORT));
}

#endif
