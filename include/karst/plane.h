// Flat grids of tiles, and the planes that they are drawn on. It needs no scene or renderer. Any thread.
//
// A tile is centred on its integers: tile i covers [i - 0.5, i + 0.5). A voxel starts at its integers instead, and
// karst_tile_point_to_voxels converts. x runs to the right and y down the picture.
#ifndef KARST_PLANE_H
#define KARST_PLANE_H

#include "base.h"

/// Tiles lie from -KARST_COORD_MAX to KARST_COORD_MAX on each axis.
typedef struct karst_tile {
    int32_t x, y;
} karst_tile;

/// A position among the tiles.
typedef struct karst_tile_point {
    double x, y;
} karst_tile_point;

/// A position on the plane that the tiles are drawn on.
typedef struct karst_plane_point {
    double x, y;
} karst_plane_point;

/// The tiles between two corners, both included. Calls accept the corners in any order.
typedef struct karst_tile_rect {
    karst_tile min, max;
} karst_tile_rect;

/// From a tile to a neighbour, in the order in which neighbours are listed.
typedef int32_t karst_heading;
enum {
    KARST_NORTH = 0,      ///< -y
    KARST_EAST = 1,       ///< +x
    KARST_SOUTH = 2,      ///< +y
    KARST_WEST = 3,       ///< -x
    KARST_NORTH_EAST = 4, ///< +x, -y
    KARST_SOUTH_EAST = 5, ///< +x, +y
    KARST_SOUTH_WEST = 6, ///< -x, +y
    KARST_NORTH_WEST = 7, ///< -x, -y
};

/// What to add to a tile to get its neighbour. Zero for anything that is no heading.
KARST_API karst_tile karst_heading_offset(karst_heading heading);

/// Lists a tile's neighbours in order of heading: the four that share a side, and with `diagonal` then the other four.
/// It leaves out those beyond `bounds`, which may be NULL, or beyond KARST_COORD_MAX. Gives their number.
KARST_API size_t karst_tile_neighbors(karst_tile tile, bool diagonal, const karst_tile_rect *bounds,
                                      karst_tile neighbors[8]);

/// The tile that holds a point. Beyond KARST_COORD_MAX that is KARST_ERROR_LIMIT.
KARST_API karst_status karst_tile_holding(karst_tile_point point, karst_tile *tile);

/// The same place among voxels, where tile (x, y) is the column of the cells (x, any, y).
KARST_API karst_dvec3 karst_tile_point_to_voxels(karst_tile_point point, double height);

/// The other way round.
KARST_API karst_tile_point karst_tile_point_from_voxels(karst_dvec3 point);

/// The shape of a tile on the plane.
typedef int32_t karst_tiling;
enum {
    KARST_TILING_ORTHOGONAL = 0, ///< Rectangles.
    KARST_TILING_ISOMETRIC = 1,  ///< Diamonds: x runs down to the right, and y down to the left.
};

/// Which way a plane's Y axis points in the picture. The tiles look the same either way.
typedef int32_t karst_plane_y;
enum {
    KARST_PLANE_Y_DOWN = 0, ///< As on a screen.
    KARST_PLANE_Y_UP = 1,   ///< As on a graph.
};

/// How tiles lie on a plane.
typedef struct karst_tile_space {
    karst_tiling tiling;            ///< Rectangles or diamonds.
    karst_plane_y plane_y;          ///< Down or up.
    double tile_width, tile_height; ///< Of a whole rectangle or diamond: from 1e-9 to 1e9.
    karst_plane_point origin;       ///< Where the centre of tile (0, 0) lies.
} karst_tile_space;

/// The centre of a tile is the point that has its coordinates.
KARST_API karst_status karst_tile_point_to_plane(const karst_tile_space *space, karst_tile_point point,
                                                 karst_plane_point *on_plane);

/// The other way round. Pass the result to karst_tile_holding for the tile under a point.
KARST_API karst_status karst_tile_point_from_plane(const karst_tile_space *space, karst_plane_point on_plane,
                                                   karst_tile_point *point);

#endif
