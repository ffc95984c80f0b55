// Water: liquid voxels, and boxes of it on a grid. Characters swim in it and bodies float. See scene.h for threads.
#ifndef KARST_WATER_H
#define KARST_WATER_H

#include "scene.h"

/// Replaces the boxes of water on the grid that an entity shows. They are in that grid's voxels, need not be whole, and
/// may overlap each other and solid voxels. They are the entity's list "karst.water", which a count of 0 removes: a
/// saved scene holds them, and a file of the grid alone does not.
KARST_API karst_status karst_entity_set_water(karst_scene *scene, karst_entity entity, const karst_dbox *boxes,
                                              size_t count);

/// Writes up to `capacity` of an entity's boxes, and sets `*count` to how many there are.
KARST_API karst_status karst_entity_water(const karst_scene *scene, karst_entity entity, karst_dbox *boxes,
                                          size_t capacity, size_t *count);

/// The water at a point. A dry one has zero in every field.
typedef struct karst_water_sample {
    double depth;        ///< The world units of unbroken water straight above it, along +Y.
    karst_entity entity; ///< Whose water it is in; of several, the one with the lowest index.
    uint32_t in_water;   ///< 1 or 0. A point on the surface is dry.
    uint32_t reserved;
} karst_water_sample;

/// Samples the water of all enabled entities, whatever is loaded. Water that touches other water is one with it.
KARST_API karst_status karst_scene_sample_water(const karst_scene *scene, const karst_dvec3 *points, size_t count,
                                                karst_water_sample *samples);

/// What an entity would say of a grid that is in no scene.
typedef struct karst_grid_site {
    uint32_t struct_size;
    uint32_t reserved;
    const karst_transform *transform; ///< Its scale must be uniform and positive. Default: none.
    const void *reserved_pointer;
    double voxel_size;       ///< Before scaling. Default: 1.
    const karst_dbox *water; ///< As for karst_entity_set_water.
    size_t water_count;      ///< The length of `water`.
} karst_grid_site;

/// As karst_scene_sample_water, for a lone grid.
KARST_API karst_status karst_grid_sample_water(const karst_grid *grid, const karst_grid_site *site,
                                               const karst_dvec3 *points, size_t count, karst_water_sample *samples);

#endif
