// Blasts, and the fall of what they cut loose. See scene.h for threads.
//
// A blast carves at once and notes its cut in the scene. Each karst_physics_step then spends a budget of work on
// searching from the cuts, and turns the parts that reach no anchor into bodies or debris.
#ifndef KARST_DESTRUCTION_H
#define KARST_DESTRUCTION_H

#include "physics.h"

/// The most anchor boxes that an entity may have.
#define KARST_ANCHORS_MAX 4096

/// How a scene searches for loose parts.
typedef struct karst_destruction_settings {
    uint32_t struct_size;
    /// The work of searching that one step may do. A unit is about one cube of 16 voxels a side. Default: 2,048.
    uint32_t budget;
    /// A loose part with fewer voxels is debris. From 1, for no debris, to 65,536. Default: 8.
    uint32_t min_voxels;
    /// In an endless grid, a part that is longer than this along an axis is the ground. From 16 to 2,048 voxels.
    /// Default: 1,024.
    uint32_t ground_span;
} karst_destruction_settings;

/// They are the scene's setting "karst.destruction". NULL removes it.
KARST_API karst_status karst_scene_set_destruction(karst_scene *scene, const karst_destruction_settings *settings);

/// Fills in `settings`, whose `struct_size` the caller sets, with its defaults resolved.
KARST_API karst_status karst_scene_destruction(const karst_scene *scene, karst_destruction_settings *settings);

/// Sets the boxes of cells that hold an entity's grid in place, as its component "karst.anchors". With none it has the
/// default anchors: if it is static, its lowest layer and whatever touches another static grid. The lowest layer is
/// remembered from cut to cut, and this call forgets it. Endless ground is an anchor in either case.
KARST_API karst_status karst_entity_set_anchors(karst_scene *scene, karst_entity entity, const karst_box *boxes,
                                                size_t count);

/// Writes up to `capacity` of an entity's anchor boxes, and sets `*count` to how many there are.
KARST_API karst_status karst_entity_anchors(const karst_scene *scene, karst_entity entity, karst_box *boxes,
                                            size_t capacity, size_t *count);

/// As karst_scene_carve, but the next steps bring down what it cuts loose. It spares each voxel whose material's
/// strength is `power` or more. The power is 0 or more; INFINITY spares nothing.
KARST_API karst_status karst_scene_blast(karst_scene *scene, karst_dvec3 center, double radius, double power,
                                         const karst_carve_desc *desc);

/// Notes as a cut all that an entity's grid has lost within `box` since `before`, a copy of it, was made. So any edit
/// can bring things down. A NULL box is everywhere, which an endless grid refuses.
KARST_API karst_status karst_entity_note_cut(karst_scene *scene, karst_entity entity, const karst_grid *before,
                                             const karst_box *box);

/// Whether any cut has yet to be searched to the end.
KARST_API bool karst_scene_has_cuts(const karst_scene *scene);

/// Searches and detaches as a step does, with `budget` in place of the scene's unless it is 0, and moves nothing.
/// UINT64_MAX finishes every search.
KARST_API karst_status karst_physics_detach(karst_physics *physics, uint64_t budget);

/// A loose part that has become a root entity, with a dynamic body and a grid of its own. Its voxels have the cells
/// that they had in the source.
typedef struct karst_piece {
    karst_entity entity, source; ///< The new one, and the one that it broke off.
    uint64_t voxels;             ///< How many it has.
} karst_piece;

/// A voxel of a loose part that was too small for a body. It is no longer in the scene.
typedef struct karst_debris {
    karst_entity source;  ///< The entity that it broke off.
    karst_dvec3 position; ///< Of its centre, in the world.
    karst_dvec3 velocity; ///< In the world.
    double size;          ///< Its side, in the world.
    karst_ivec3 cell;     ///< Where it was in the source's grid.
    karst_voxel value;    ///< What it was there.
} karst_debris;

/// What came loose. The caller sets `struct_size`.
typedef struct karst_wreckage {
    uint32_t struct_size;
    uint32_t reserved;
    const karst_piece *pieces;  ///< The parts that became bodies.
    size_t piece_count;         ///< The length of `pieces`.
    const karst_debris *debris; ///< The voxels of those that did not.
    size_t debris_count;        ///< The length of `debris`.
    uint64_t detached;          ///< The voxels of both together.
    uint64_t work;              ///< The budget that was spent. The last move of a search may go a little over.
} karst_wreckage;

/// Fills in `result` for the latest step or karst_physics_detach. Its arrays last until the next, and their order
/// depends on the scene alone.
KARST_API karst_status karst_physics_wreckage(const karst_physics *physics, karst_wreckage *result);

#endif
