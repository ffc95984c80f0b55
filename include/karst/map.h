// The map view: a grid from straight above, with north (-Z) at the top. It reads the same ground as karst_grid_survey,
// so it needs nothing loaded and no meshes. One thread at a time may use a map, while nobody edits the grid.
#ifndef KARST_MAP_H
#define KARST_MAP_H

#include "sprites.h"
#include "world.h"

/// A map view, with the columns that it has worked out.
typedef struct karst_map karst_map;

/// The options of karst_map_create.
typedef struct karst_map_desc {
    uint32_t struct_size;
    uint32_t reserved;
    /// The most columns that it keeps, at 21 bytes each; those longest out of view go first. A view that needs more is
    /// KARST_ERROR_LIMIT. Default: 3,072 squared, enough for a 4K screen at one pixel a column.
    uint64_t max_columns;
    /// Only voxels in this box are shown, so a lower top lays caves open. Default: all.
    const karst_box *extent;
    const void *reserved_pointer;
    /// Ground grows paler from the one height to the other. Default, if they are equal: 0 and 256.
    double low_ground, high_ground;
    const karst_tasks *tasks; ///< Copied; what it points to must outlive the map.
    const karst_allocator *allocator;
} karst_map_desc;

/// Makes a map, which the caller owns. It holds on to the grid's state that it last showed, to find what has changed by
/// the next call, so that grid's allocator must outlive it.
KARST_API karst_status karst_map_create(const karst_map_desc *desc, karst_map **map);

/// NULL is ignored.
KARST_API void karst_map_destroy(karst_map *map);

/// One picture of a map to draw, into the caller's pixels.
typedef struct karst_map_picture {
    uint32_t struct_size;
    uint32_t width, height; ///< In pixels.
    /// About how many columns it may work out. Those beyond that, farthest from the middle, stay transparent until a
    /// later call. Default: all that are in view.
    uint32_t budget;
    double left, top; ///< The x and z, in voxels, of the top left corner.
    /// Pixels along a column's side, from 1/64 to 65,536. Below 4 a texture shows as its mean. Default: 1.
    double scale;
    double seconds;  ///< The time at which animated textures are shown.
    uint8_t *pixels; ///< As in karst_picture. A column that holds nothing is transparent.
    const void *reserved_pointer;
} karst_map_picture;

/// Draws a grid. A column is worked out when it first comes into view, and again after an edit near it or a change to
/// the block set.
KARST_API karst_status karst_map_draw(karst_map *map, const karst_grid *grid, const karst_map_picture *picture);

/// The options of karst_sprites_add_map.
typedef struct karst_map_sprites_desc {
    uint32_t struct_size;
    int32_t order;   ///< As in karst_tilemap.
    uint32_t budget; ///< As in karst_map_picture.
    uint32_t reserved;
    /// Where the columns lie, as tiles of a map with this space. Default: as the grid's own cells at y = 0.
    const karst_tile_space *space;
    const karst_transform *transform; ///< The world transform of that map. Default: none.
} karst_map_sprites_desc;

/// Adds a sprite for each column that a list's camera may see. They look as karst_map_draw's squares do.
KARST_API karst_status karst_sprites_add_map(karst_sprites *sprites, karst_map *map, const karst_grid *grid,
                                             const karst_map_sprites_desc *desc);

/// Water that only the map shows. It changes no voxel, and setting it works out no column again.
typedef struct karst_flood {
    uint32_t struct_size;
    /// Whose top face it shows. Default: the block named "water" if the grid has one, and otherwise plain blue.
    karst_voxel block;
    double height; ///< In voxels. A column is flooded if its surface lies strictly below this.
} karst_flood;

/// NULL takes the flood away.
KARST_API karst_status karst_map_set_flood(karst_map *map, const karst_flood *flood);

/// Fills in `flood`, whose `struct_size` the caller sets, and tells whether there is one.
KARST_API bool karst_map_flood(const karst_map *map, karst_flood *flood);

/// Gives a column as the map shows it, and how far its surface lies below the flood: above 0 only if it is flooded.
/// Either may be NULL.
KARST_API karst_status karst_map_column(karst_map *map, const karst_grid *grid, int32_t x, int32_t z,
                                        karst_column *column, double *flood_depth);

/// What karst_map_measure gives.
typedef struct karst_map_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t surveyed; ///< Columns that have been worked out so far.
    uint64_t kept;     ///< Columns that it holds now.
    uint64_t pending;  ///< Columns that the latest call's budget left for later.
} karst_map_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_map_measure(const karst_map *map, karst_map_stats *stats);

#endif
