// Paths over voxels, endless or not. board.h has paths on tilemaps.
//
// A walker is one column wide. It stands on whatever collides and lacks KARST_BLOCK_NO_WALKING, needs room for its
// height, and never enters a liquid. All lengths are in voxels.
#ifndef KARST_NAV_H
#define KARST_NAV_H

#include "grid.h"

/// How a search ended. None of these is an error.
typedef int32_t karst_route_outcome;
enum {
    KARST_ROUTE_FOUND = 1,        ///< The path reaches the goal.
    KARST_ROUTE_NO_PATH = 2,      ///< It is certain that there is none.
    KARST_ROUTE_BUDGET_SPENT = 3, ///< There may be one.
    KARST_ROUTE_BAD_START = 4,    ///< The mover cannot stand there.
    KARST_ROUTE_BAD_GOAL = 5,     ///< Likewise.
};

/// What a search found. The caller sets `struct_size`.
typedef struct karst_route {
    uint32_t struct_size;
    karst_route_outcome outcome; ///< How it ended.
    uint64_t count;              ///< Of the places on the path, both ends included, however many there was room for.
    double length;               ///< As seen from above: 1 for a straight move, and the root of 2 for a diagonal one.
    uint64_t searched;           ///< The places that the search expanded.
} karst_route;

enum {
    /// Makes a search move only between neighbours that share a side.
    KARST_ROUTE_FOUR_WAY = 1 << 0,
};

/// Finds paths for one kind of walker, and keeps the ground that it has read. One thread at a time may use one, while
/// nobody edits the grid. Each call sees all edits so far.
typedef struct karst_navigator karst_navigator;

/// The greatest height, step and drop.
#define KARST_WALKER_MAX 256
/// The greatest budget.
#define KARST_ROUTE_MAX_BUDGET 0x400000U

/// The options of karst_navigator_create.
typedef struct karst_navigator_desc {
    uint32_t struct_size;
    uint32_t flags;  ///< KARST_ROUTE_FOUR_WAY, or 0.
    float height;    ///< Default: 1.8.
    float max_step;  ///< How far it climbs in one move. Default: 1. Any value below 1/16 allows none.
    float max_drop;  ///< Likewise for falling. Default: 3.
    uint32_t budget; ///< The most places that one search expands. Default: 65,536.
    /// When it holds more than this after a search, the next starts afresh. Default: 32 MiB.
    uint64_t cache_bytes;
    const karst_allocator *allocator;
    const void *reserved_pointer;
} karst_navigator_desc;

/// Makes a navigator, which the caller owns. It holds on to the grid's state that it last read, so that grid's
/// allocator must outlive it.
KARST_API karst_status karst_navigator_create(const karst_navigator_desc *desc, karst_navigator **navigator);

/// NULL is ignored.
KARST_API void karst_navigator_destroy(karst_navigator *navigator);

/// A place to stand.
typedef struct karst_waypoint {
    karst_ivec3 cell; ///< That the feet are in.
    float rise;       ///< How far above the bottom of that cell they are, as on a slab.
} karst_waypoint;

/// Finds a shortest path that cuts no corner, and writes its first `capacity` places. Equal ground gives equal paths.
/// Without a path, or with the budget spent, it leads to the nearest place to the goal that was found.
///
/// `from` and `to` are cells that feet are in, or the blocks under them, or up to the greatest drop above.
KARST_API karst_status karst_navigator_path(karst_navigator *navigator, const karst_grid *grid, karst_ivec3 from,
                                            karst_ivec3 to, karst_waypoint *path, size_t capacity, karst_route *route);

/// Only tells how that search ends.
KARST_API karst_status karst_navigator_can_reach(karst_navigator *navigator, const karst_grid *grid, karst_ivec3 from,
                                                 karst_ivec3 to, karst_route_outcome *outcome);

/// Gives the place after the start of that path; or if there is none, where the walker is. `outcome` may be NULL.
KARST_API karst_status karst_navigator_step_toward(karst_navigator *navigator, const karst_grid *grid, karst_ivec3 from,
                                                   karst_ivec3 to, karst_waypoint *next, karst_route_outcome *outcome);

/// What karst_navigator_measure gives.
typedef struct karst_navigator_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t columns_read; ///< So far, counting 64 voxels of a column as one.
    uint64_t bytes;        ///< That it holds now.
} karst_navigator_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_navigator_measure(const karst_navigator *navigator, karst_navigator_stats *stats);

#endif
