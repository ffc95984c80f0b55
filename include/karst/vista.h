// Still pictures of endless worlds: where to look from, and loading all that a camera sees. See scene.h for threads.
#ifndef KARST_VISTA_H
#define KARST_VISTA_H

#include "light.h"
#include "stream.h"

/// Sets a camera's eye, target and up, in an endless grid's own space, to a varied view from above the ground near the
/// origin.
KARST_API karst_status karst_grid_find_lookout(const karst_grid *grid, karst_camera *camera);

/// A stream for each endless grid that a scene shows. Their far levels last as long as it does.
typedef struct karst_vista karst_vista;

/// How far full detail goes by default, in voxels.
#define KARST_VISTA_DETAIL 512
/// Likewise for the coarsest level.
#define KARST_VISTA_DISTANCE 16384

enum {
    /// Draws the other grids by levels too.
    KARST_VISTA_COARSEN_ALL = 1 << 0,
};

/// The options of a vista.
typedef struct karst_vista_desc {
    uint32_t struct_size;
    uint32_t flags;  ///< KARST_VISTA_COARSEN_ALL, or 0.
    uint32_t detail; ///< How far full detail goes, in voxels. Default: KARST_VISTA_DETAIL, or the distance if less.
    /// The coarsest level goes at least this far, and at most 2^KARST_LEVEL_MAX times the detail. Default:
    /// KARST_VISTA_DISTANCE.
    uint32_t distance;
    const karst_tasks *tasks; ///< Copied.
    karst_progress_fn *progress;
    void *user;
} karst_vista_desc;

/// Makes a vista of what the scene shows now, with nothing loaded yet. The caller owns it. A grid that has a stream
/// already is left to that.
KARST_API karst_status karst_vista_create(karst_scene *scene, const karst_vista_desc *desc, karst_vista **vista);

/// What is loaded in full detail stays. NULL is ignored.
KARST_API void karst_vista_destroy(karst_vista *vista);

/// Loads all around a camera, which is in world units. What then shows does not depend on earlier calls.
KARST_API karst_status karst_vista_load(karst_vista *vista, const karst_camera *camera);

/// As karst_scene_environment, but a scene that has none and shows an endless grid gets the fog that hides the edge of
/// such a vista.
KARST_API karst_status karst_vista_environment(const karst_scene *scene, const karst_vista_desc *desc,
                                               karst_environment *environment);

#endif
