// Tilemaps: flat maps that entities place in a scene. sprites.h draws them, and board.h finds paths on them. See
// scene.h for threads.
//
// A tilemap keeps its tiles in one of the scene's grids, so they are edited, undone and saved like any voxels: tile
// (x, y) of layer n is the cell (x, n, y).
//
// A plane whose Y points down is its entity's XZ plane, and lies flat. One whose Y points up is its entity's XY plane,
// and faces +Z.
#ifndef KARST_TILEMAP_H
#define KARST_TILEMAP_H

#include "camera.h"
#include "plane.h"
#include "scene.h"

/// Layers run from 0 to one less than this.
#define KARST_TILEMAP_LAYERS 32

/// The built-in component "karst.tilemap".
typedef struct karst_tilemap {
    uint32_t struct_size;
    int32_t order;          ///< A higher one is drawn over a lower.
    karst_tile_space space; ///< How its tiles lie on its plane.
    karst_tile_rect bounds; ///< Nothing outside them is drawn, picked or walked on.
    karst_grid_id tiles;    ///< Default: none, which makes a map that shows nothing.
    /// A bit for each layer whose tiles stand up. Those show their +Z faces, which are as wide as a tile, keep their
    /// textures' proportions, and rise from the tile's lowest point. Others' top faces are stretched over their tiles.
    uint32_t upright_layers;
    uint32_t reserved;
} karst_tilemap;

/// Makes an entity a tilemap, or changes it. NULL removes the component.
KARST_API karst_status karst_entity_set_tilemap(karst_scene *scene, karst_entity entity, const karst_tilemap *tilemap);

/// Fills in `tilemap`, whose `struct_size` the caller sets, with its bounds ordered. This and the calls below refuse an
/// entity that is no tilemap.
KARST_API karst_status karst_entity_tilemap(const karst_scene *scene, karst_entity entity, karst_tilemap *tilemap);

/// Where a point of a map lies in the world.
KARST_API karst_status karst_tilemap_to_world(const karst_scene *scene, karst_entity map, karst_tile_point point,
                                              karst_dvec3 *world);

/// The point of a map, within its bounds or not, that is straight below or above a point of the world.
KARST_API karst_status karst_tilemap_from_world(const karst_scene *scene, karst_entity map, karst_dvec3 world,
                                                karst_tile_point *point);

/// That point for an entity's origin.
KARST_API karst_status karst_tilemap_position(const karst_scene *scene, karst_entity map, karst_entity entity,
                                              karst_tile_point *point);

/// Moves an entity to a point of a map. It keeps its parent, its rotation, its scale and its distance from the plane.
/// The map itself, and whatever it hangs from, is refused.
KARST_API karst_status karst_tilemap_set_position(karst_scene *scene, karst_entity map, karst_entity entity,
                                                  karst_tile_point point);

/// Where a ray meets a map. A miss has an infinite distance and zero in every other field.
typedef struct karst_tile_hit {
    karst_tile tile;        ///< That holds the point.
    karst_tile_point point; ///< Among the tiles.
    double distance;        ///< From the ray's origin, in world units.
} karst_tile_hit;

/// Finds the tile on a ray, from either side, whether it shows anything or not. For the ray under a pointer, see
/// karst_camera_ray.
KARST_API karst_status karst_tilemap_pick(const karst_scene *scene, karst_entity map, const karst_ray *ray,
                                          karst_tile_hit *hit);

/// Fills in `camera`, whose `struct_size` the caller sets, so that it faces a map and a picture of this size just holds
/// the bounds.
KARST_API karst_status karst_tilemap_frame(const karst_scene *scene, karst_entity map, uint32_t width, uint32_t height,
                                           karst_camera *camera);

#endif
