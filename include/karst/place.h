// Placing things in a world: entities on its surface, and blocks where a pointer aims. See scene.h for threads.
#ifndef KARST_PLACE_H
#define KARST_PLACE_H

#include "query.h"

enum {
    /// Makes a placed entity float on a liquid that covers the surface.
    KARST_PLACE_AFLOAT = 1 << 0,
};

/// The built-in component "karst.surface_placement": the entity stands on a grid's surface, as karst_grid_survey finds
/// it. It only ever moves along that grid's Y axis.
typedef struct karst_surface_placement {
    uint32_t struct_size;
    uint32_t flags;      ///< KARST_PLACE_AFLOAT, or 0.
    karst_entity ground; ///< An entity that shows a grid.
    double lift;         ///< From the surface up to the entity's origin, in world units.
    /// The search for the surface starts this far above where the entity stands, so it can stay in a cave or under a
    /// bridge; a ceiling that it starts in is passed over. Default: from the sky.
    double reach;
} karst_surface_placement;

/// NULL removes the component. The entity does not move until karst_scene_place.
KARST_API karst_status karst_entity_set_surface_placement(karst_scene *scene, karst_entity entity,
                                                          const karst_surface_placement *placement);

/// Fills in `placement`, whose `struct_size` the caller sets. An entity that has none gives no ground.
KARST_API karst_status karst_entity_surface_placement(const karst_scene *scene, karst_entity entity,
                                                      karst_surface_placement *placement);

/// Stands each enabled entity that has a placement on its ground, parents first. Call it after moving them or editing
/// the ground. One whose ground is gone, or has no surface there, stays; `unplaced`, unless NULL, counts those.
KARST_API karst_status karst_scene_place(karst_scene *scene, size_t *unplaced);

/// Likewise for one entity, enabled or not. `placed`, unless NULL, tells whether it had a surface to stand on.
KARST_API karst_status karst_entity_place(karst_scene *scene, karst_entity entity, bool *placed);

/// What a pointer aims at. A miss has an infinite distance and zero in every other field.
typedef struct karst_aim {
    karst_entity entity; ///< None for a lone grid.
    karst_ivec3 cell;    ///< The first that stops the ray.
    karst_voxel value;   ///< What it holds.
    karst_face face;     ///< By which the ray enters it.
    /// Where a new block goes: the cell before the face, or the cell itself if its block does not collide.
    karst_ivec3 build;
    /// 1 unless that cell holds something that collides, or is outside the grid's extent.
    uint32_t can_build;
    uint32_t reserved;
    double distance; ///< From the ray's origin.
} karst_aim;

enum {
    /// Stops an aim at liquids. Otherwise it passes through up to 4,096 cells of them, and misses beyond that.
    KARST_AIM_AT_LIQUIDS = 1 << 0,
};

/// Aims along a ray, such as karst_camera_ray gives for a pointer. Its `max_distance` is the player's reach.
KARST_API karst_status karst_grid_aim(const karst_grid *grid, const karst_ray *ray, uint32_t flags, karst_aim *aim);

/// Likewise at all that a scene shows. Cells are the entity's grid's own.
KARST_API karst_status karst_scene_aim(const karst_scene *scene, const karst_ray *ray, uint32_t flags, karst_aim *aim,
                                       const karst_query_desc *desc);

#endif
