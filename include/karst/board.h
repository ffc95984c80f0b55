// Navigation on a tilemap: walls between its tiles, entities that occupy them, and shortest paths.
//
// Walls, occupants and ground are components, which are saved with the scene; see scene.h for threads. A board is a
// checked snapshot of them, which one thread at a time may use, whatever becomes of the scene.
#ifndef KARST_BOARD_H
#define KARST_BOARD_H

#include "nav.h"
#include "tilemap.h"

/// The edge between two tiles. Either may name it.
typedef struct karst_wall {
    karst_tile tile;    ///< On one side of it.
    karst_heading side; ///< North, east, south or west.
} karst_wall;

/// Puts up walls, or takes them down. Both tiles of a wall that is put up must lie within the map's bounds. Its cost
/// follows all the map's walls, so pass many at once.
KARST_API karst_status karst_tilemap_set_walls(karst_scene *scene, karst_entity map, const karst_wall *walls,
                                               size_t count, bool standing);

/// Lists a map's walls by their north or west tiles, row by row. Writes up to `capacity` of them, and sets `*count` to
/// how many there are.
KARST_API karst_status karst_tilemap_walls(const karst_scene *scene, karst_entity map, karst_wall *walls,
                                           size_t capacity, size_t *count);

/// How far from its anchor a footprint may reach.
#define KARST_FOOTPRINT_REACH 31

/// The built-in component "karst.occupant". An occupant's anchor is the tile that holds its origin, and it covers that
/// tile and those at the offsets from there. Its rotation does not turn them.
typedef struct karst_occupant {
    uint32_t struct_size;
    uint32_t offset_count;     ///< The length of `offsets`.
    karst_entity map;          ///< The tilemap that it is on.
    const karst_tile *offsets; ///< From the anchor, up to KARST_FOOTPRINT_REACH on each axis.
    const void *reserved_pointer;
} karst_occupant;

/// NULL removes the component.
KARST_API karst_status karst_entity_set_occupant(karst_scene *scene, karst_entity entity,
                                                 const karst_occupant *occupant);

/// Fills in `occupant`, whose `struct_size` the caller sets; an entity that is no occupant has no map and no offsets.
/// Writes up to `capacity` of the offsets, row by row and with the anchor's own, and counts them all.
KARST_API karst_status karst_entity_occupant(const karst_scene *scene, karst_entity entity, karst_occupant *occupant,
                                             karst_tile *offsets, size_t capacity);

/// The built-in component "karst.tile_ground": voxels as the ground of a map. Tile (x, y) then has the surface of the
/// column (x, y), as karst_grid_survey finds it, and is blocked if that is missing, under liquid or not for walking.
typedef struct karst_tile_ground {
    uint32_t struct_size;
    uint32_t reserved;
    karst_grid_id grid;       ///< One of the scene's.
    float max_step, max_drop; ///< As in karst_navigator_desc.
} karst_tile_ground;

/// NULL removes the component.
KARST_API karst_status karst_tilemap_set_ground(karst_scene *scene, karst_entity map, const karst_tile_ground *ground);

/// Fills in `ground`, whose `struct_size` the caller sets. A map that has none gives no grid.
KARST_API karst_status karst_tilemap_ground(const karst_scene *scene, karst_entity map, karst_tile_ground *ground);

/// The ways in which a position can be wrong.
typedef int32_t karst_fault_kind;
enum {
    KARST_FAULT_NONE = 0,          ///< It is valid.
    KARST_FAULT_OUT_OF_BOUNDS = 1, ///< The footprint leaves the map.
    /// The ground there cannot be walked on. On the map's own tiles, the highest that collides decides, or else the
    /// one on layer 0: it blocks if it has KARST_BLOCK_NO_WALKING.
    KARST_FAULT_BLOCKED = 2,
    KARST_FAULT_OCCUPIED = 3,   ///< Another occupant covers the tile.
    KARST_FAULT_DIVIDED = 4,    ///< A wall, or a step that is too high, runs through the footprint.
    KARST_FAULT_NO_MAP = 5,     ///< The occupant names an entity that is gone, or is no tilemap.
    KARST_FAULT_STRAY_WALL = 6, ///< The map has a wall outside its bounds, as after they have shrunk.
};

/// What is wrong with a position.
typedef struct karst_fault {
    karst_entity entity;   ///< Whose fault it is.
    karst_entity other;    ///< For KARST_FAULT_OCCUPIED: who is there. For KARST_FAULT_NO_MAP: what is named.
    karst_tile tile;       ///< The first of the footprint, row by row, that has this fault.
    karst_fault_kind kind; ///< Which fault.
    uint32_t reserved;
} karst_fault;

/// A snapshot of one tilemap, for checking positions and finding paths.
typedef struct karst_board karst_board;

/// The most tiles on a board.
#define KARST_BOARD_MAX_TILES 0x4000000U
/// The most along one side of it.
#define KARST_BOARD_MAX_SIDE 65536

/// The options of karst_board_create.
typedef struct karst_board_desc {
    uint32_t struct_size;
    uint32_t flags; ///< KARST_ROUTE_FOUR_WAY, or 0.
    const karst_allocator *allocator;
} karst_board_desc;

/// Makes a board with no tiles, which the caller owns. It holds on to the state of the grids that it last read, so
/// their allocators must outlive it.
KARST_API karst_status karst_board_create(const karst_board_desc *desc, karst_board **board);

/// NULL is ignored.
KARST_API void karst_board_destroy(karst_board *board);

/// Takes a snapshot of a map, and of its occupants outside disabled subtrees. Its tiles and its ground are only read
/// again where they have changed. It is refused if the grid of either has been removed from the scene.
///
/// With any fault it fails with KARST_ERROR_CONFLICT and the board stays as it was. It writes up to `capacity` faults,
/// one for each kind that an entity has and each other that it overlaps, and sets `*count`, unless that is NULL.
KARST_API karst_status karst_board_update(karst_board *board, const karst_scene *scene, karst_entity map,
                                          karst_fault *faults, size_t capacity, size_t *count);

/// Who covers a tile, or none.
KARST_API karst_entity karst_board_occupant(const karst_board *board, karst_tile tile);

/// Gives an occupant's anchor in the snapshot.
KARST_API karst_status karst_board_anchor(const karst_board *board, karst_entity entity, karst_tile *anchor);

/// Who is to be placed or moved: an occupant, which is never in its own way, or else a footprint. NULL is one tile.
typedef struct karst_mover {
    uint32_t struct_size;
    uint32_t offset_count;     ///< The length of `offsets`.
    karst_entity occupant;     ///< One of the snapshot's, or none.
    const karst_tile *offsets; ///< As in karst_occupant. Beside an occupant, they take the place of its own.
    const void *reserved_pointer;
} karst_mover;

/// Gives the first fault of a position; its kind is KARST_FAULT_NONE if that is valid.
KARST_API karst_status karst_board_check(const karst_board *board, const karst_mover *mover, karst_tile anchor,
                                         karst_fault *fault);

/// Finds a shortest path of valid positions, and writes its first `capacity` anchors. A diagonal move needs both ways
/// round its corner to be open. Equal snapshots give equal paths. If there is no path, the route's count is 0.
KARST_API karst_status karst_board_path(karst_board *board, const karst_mover *mover, karst_tile from, karst_tile to,
                                        karst_tile *path, size_t capacity, karst_route *route);

/// What karst_board_measure gives.
typedef struct karst_board_stats {
    uint32_t struct_size;
    uint32_t occupants;  ///< In the snapshot.
    uint64_t tiles_read; ///< So far, from the map's tiles or its ground.
} karst_board_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_board_measure(const karst_board *board, karst_board_stats *stats);

#endif
