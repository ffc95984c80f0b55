// Keeps each endless grid that the scene shows loaded around the camera.
#ifndef STUDIO_VIEW_GROUND_H
#define STUDIO_VIEW_GROUND_H

#include "studio.h"

#include "cli/placements.h"
#include <karst/vista.h>

typedef struct ground {
    karst_vista_desc reach; ///< Its distance is that of the coarsest level.
    uint32_t far_levels, workers;
    struct outlook *outlooks; ///< One for each entity that shows an endless grid, sorted by grid.
    size_t count;
    karst_stream_stats total; ///< Of all streams, after the last pump.
    uint64_t revision;        ///< Rises whenever what is loaded may have changed.
} ground;

ground ground_plan(const studio *app);

/// Drops every stream.
void ground_release(ground *land);

/// Starts and stops streams, after a change to the scene.
karst_status ground_follow(ground *land, const karst_scene *scene);

/// Loads a little, or if it `waits` all that is missing.
karst_status ground_pump(ground *land, const karst_camera *camera, bool waits);

/// Of the first endless grid, in world units; 0 if there is none.
double ground_voxel_size(const ground *land);

/// The same view, from world units to a grid's cells.
karst_camera camera_in_grid(const placement *placed, karst_camera camera);

#endif
