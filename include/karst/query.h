// Questions about a scene's world, and the one edit that is made in it. Positions and distances are in world units,
// cells and faces are a grid's own, and disabled subtrees are skipped. See scene.h for threads.
//
// The first query after a change brings a hierarchy of bounding boxes up to date, so any query may run out of memory.
//
// On an endless grid, rays, points, overlaps and carves see full detail whatever is loaded, and fail if ground that
// they need cannot be loaded. None of them sees far levels.
#ifndef KARST_QUERY_H
#define KARST_QUERY_H

#include "component.h"
#include "edit.h"
#include "trace.h"

/// Whether a query may see an entity. It must not use the scene except to read, and runs on the tasks' threads.
typedef bool karst_filter_fn(void *user, karst_entity entity);

/// The options of any query.
typedef struct karst_query_desc {
    uint32_t struct_size;
    karst_kernel kernel;
    const karst_tasks *tasks; ///< For batches and cameras.
    karst_filter_fn *filter;  ///< Default: it sees every entity.
    void *user;
} karst_query_desc;

/// The nearest solid cell on a ray. A miss has an infinite distance and zero in every other field. Of two at the same
/// distance, the entity with the greater index wins.
typedef struct karst_scene_hit {
    karst_entity entity; ///< That shows the grid.
    karst_ivec3 cell;    ///< In that grid.
    karst_voxel value;   ///< What it holds.
    double distance;     ///< From the ray's origin, in world units.
    karst_vec3 normal;   ///< Of unit length; zero with KARST_FACE_NONE.
    karst_face face;     ///< By which the ray enters it, along the grid's axes.
} karst_scene_hit;

/// Traces one ray. For the ray through a pixel, see karst_camera_ray.
KARST_API karst_status karst_scene_raycast(const karst_scene *scene, const karst_ray *ray, karst_scene_hit *hit,
                                           const karst_query_desc *desc);

/// Traces a batch. Invalid rays are treated as by karst_grid_trace.
KARST_API karst_status karst_scene_trace(const karst_scene *scene, const karst_ray *rays, size_t count,
                                         karst_scene_hit *hits, const karst_query_desc *desc);

/// As karst_scene_trace, but only says whether each ray hits anything: 1 or 0.
KARST_API karst_status karst_scene_trace_any(const karst_scene *scene, const karst_ray *rays, size_t count,
                                             uint8_t *blocked, const karst_query_desc *desc);

/// As karst_grid_trace_camera. `entities`, which may be NULL, is one more plane. `reads` is the sum over all grids, as
/// far as the pixel's hit.
KARST_API karst_status karst_scene_trace_camera(const karst_scene *scene, const karst_camera *camera,
                                                const karst_hit_planes *planes, karst_entity *entities,
                                                const karst_query_desc *desc);

/// Finds the solid cell that holds a point, as a hit at distance 0 with no face, or a miss. Of several, the entity with
/// the greater index wins.
KARST_API karst_status karst_scene_voxel_at(const karst_scene *scene, karst_dvec3 point, karst_scene_hit *hit,
                                            const karst_query_desc *desc);

/// Lists, in order of index, the entities that have a solid voxel whose cube overlaps a box; touching is not enough.
/// Writes up to `capacity` of them, and sets `*count` to how many there are. Meeting only air in over 65,536 cubes
/// of 64 voxels a side of an endless grid, or in over 4,096 that are not uniform, is KARST_ERROR_LIMIT.
KARST_API karst_status karst_scene_overlap_box(const karst_scene *scene, karst_dbox box, karst_entity *entities,
                                               size_t capacity, size_t *count, const karst_query_desc *desc);

/// Likewise for a ball.
KARST_API karst_status karst_scene_overlap_ball(const karst_scene *scene, karst_dvec3 center, double radius,
                                                karst_entity *entities, size_t capacity, size_t *count,
                                                const karst_query_desc *desc);

/// A box that holds every voxel shown: the box around each grid's own bounds as it is placed. Of an endless grid
/// that is what is loaded. Far levels count.
KARST_API karst_status karst_scene_bounds(const karst_scene *scene, karst_dbox *bounds);

/// As karst_camera_frame, for all that the scene shows.
KARST_API karst_status karst_scene_frame(const karst_scene *scene, karst_camera *camera, uint32_t width,
                                         uint32_t height);

/// Hears that a carve is about to edit an entity's grid, and may fill in rules for that edit: a mode, a wall colour,
/// `removed` or a report. `rules` starts as all defaults. It is called for every entity before any is edited, and may
/// only read the scene; the callbacks that it sets must not use the scene at all.
typedef void karst_carve_fn(void *user, karst_entity entity, karst_edit_desc *rules);

/// The options of karst_scene_carve and karst_scene_blast.
typedef struct karst_carve_desc {
    uint32_t struct_size;
    uint32_t reserved;
    karst_filter_fn *filter; ///< Default: it may carve every entity.
    karst_carve_fn *rules;   ///< Default: a plain carve.
    void *user;
    karst_edit_report *report; ///< The sum over all grids.
} karst_carve_desc;

/// Empties, in every grid, the cells whose centres lie in a ball: all of them, or on failure none. An entity that loses
/// voxels from a grid which others show too first gets a copy of its own, with a new id and the same name.
/// Entities are carved in order of index, so if all that show a grid lose voxels, the last keeps the original.
/// It is only an edit, so nothing falls: karst_scene_blast is the carve that brings down what it cuts loose.
KARST_API karst_status karst_scene_carve(karst_scene *scene, karst_dvec3 center, double radius,
                                         const karst_carve_desc *desc);

/// Pastes all that the scene shows into one new grid with voxels of this size, which the caller owns. Where two
/// overlap, the entity that is later in pre-order wins. A grid that lines up with the new one is copied exactly; any
/// other is sampled at the new cells' centres, where a shaped block gives its colour from afar or nothing. The new
/// block set is a copy of the first grid's, with what the others need added, under a derived name if theirs is taken.
/// A scene that shows an endless grid is refused.
KARST_API karst_status karst_scene_flatten(const karst_scene *scene, double voxel_size, karst_grid **grid);

#endif
