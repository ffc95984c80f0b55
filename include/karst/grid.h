// The grid: an unbounded, sparse, compressed store of voxels. This header makes and reads grids; edit.h changes them.
//
// Any number of threads may make the calls that take a const grid, so long as nobody is editing that grid. To read
// while another thread edits, read a frozen copy.
#ifndef KARST_GRID_H
#define KARST_GRID_H

#include "blocks.h"

/// A grid, or a frozen copy of one.
typedef struct karst_grid karst_grid;

/// The coarsest level of detail. At level n a cell spans 2^n voxels.
#define KARST_LEVEL_MAX 12

/// The options of karst_grid_create.
typedef struct karst_grid_desc {
    uint32_t struct_size;
    uint32_t reserved;
    /// The most bytes of voxel storage that the grid and its copies may hold together. An edit builds its result
    /// beside the old state, so it needs room for both. Packing and saving are never refused. Default: no limit.
    uint64_t max_bytes;
    const karst_box *extent;          ///< Where solid voxels may be written. Default: to ±KARST_COORD_MAX.
    karst_blocks *blocks;             ///< A block set to share. Default: a new one.
    const karst_allocator *allocator; ///< Default: malloc.
    const void *reserved_pointer;
} karst_grid_desc;

/// Makes an empty grid, which the caller owns.
KARST_API karst_status karst_grid_create(const karst_grid_desc *desc, karst_grid **grid);

/// Frees a grid or a copy, or leaves it to the scene that it is part of. Its copies stay valid, and may be in use on
/// other threads. NULL is ignored.
KARST_API void karst_grid_destroy(karst_grid *grid);

/// Makes a read-only copy in constant time, which the caller owns. It never changes, its block set included.
KARST_API karst_status karst_grid_freeze(const karst_grid *grid, karst_grid **frozen);

/// Makes an editable copy of the voxels in `box` (NULL for all, in constant time) at their own coordinates. The caller
/// owns it. It shares storage and limits with the original, and its block set too unless that is frozen.
KARST_API karst_status karst_grid_copy(const karst_grid *grid, const karst_box *box, karst_grid **copy);

/// The grid's block set, which lasts as long as the grid.
KARST_API karst_blocks *karst_grid_blocks(const karst_grid *grid);

/// The value of one cell.
KARST_API karst_voxel karst_grid_get(const karst_grid *grid, karst_ivec3 cell);

/// Whether a cell holds anything but air.
KARST_API bool karst_grid_is_solid(const karst_grid *grid, karst_ivec3 cell);

/// Whether a cell holds a block with this tag.
KARST_API bool karst_grid_has_tag(const karst_grid *grid, karst_ivec3 cell, const char *tag);

/// The values of `count` cells.
KARST_API void karst_grid_get_many(const karst_grid *grid, const karst_ivec3 *cells, size_t count, karst_voxel *values);

/// Copies a box into an array with room for `capacity` values: x runs fastest, then y, then z.
KARST_API karst_status karst_grid_read(const karst_grid *grid, karst_box box, karst_voxel *values, size_t capacity);

/// Sees a box of solid cells that all hold `value`. Returning false ends the visit.
typedef bool karst_visit_fn(void *user, karst_box cells, karst_voxel value);

/// Visits each solid cell in `box` (NULL for all) exactly once, in no promised order. A uniform region may arrive as
/// one box. Returns false if the callback ended the visit.
KARST_API bool karst_grid_visit(const karst_grid *grid, const karst_box *box, karst_visit_fn *visit, void *user);

/// The number of solid cells, in constant time. Like every count of voxels, it stops at UINT64_MAX.
KARST_API uint64_t karst_grid_count(const karst_grid *grid);

/// One row of karst_grid_count_values.
typedef struct karst_value_count {
    karst_voxel value; ///< Never air.
    uint32_t reserved;
    uint64_t count; ///< The cells that hold it.
} karst_value_count;

/// Counts the cells that hold each solid value, by walking the stored form. Writes up to `capacity` of them, in order
/// of value, and sets `*count` to how many there are.
KARST_API karst_status karst_grid_count_values(const karst_grid *grid, karst_value_count *counts, size_t capacity,
                                               size_t *count);

/// The smallest box that holds every solid cell; empty for an empty grid.
KARST_API karst_status karst_grid_bounds(const karst_grid *grid, karst_box *bounds);

/// What karst_grid_measure gives.
typedef struct karst_grid_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t bytes;           ///< All that the tracer reads: nodes, leaves and palettes, each shared part once.
    uint64_t unpacked_bytes;  ///< The part of `bytes` that edits have added since the last packing.
    uint64_t allocated_bytes; ///< What the grid and its copies hold together; `max_bytes` limits this.
    uint64_t values;          ///< Distinct solid values.
    uint64_t colors;          ///< Distinct sRGB colours of those values, whatever their material.
} karst_grid_stats;

/// Fills in `stats`, whose `struct_size` the caller sets, by walking the stored form.
KARST_API karst_status karst_grid_measure(const karst_grid *grid, karst_grid_stats *stats);

/// A number that rises with each edit that changes a voxel, and with nothing else. A copy starts from its original's.
KARST_API uint64_t karst_grid_version(const karst_grid *grid);

/// Finds the dirty regions: at most `capacity` (1 or more) disjoint boxes that cover each cell whose value differs
/// between two grids. Each box is tight around its differences, and more room gives smaller boxes. `*count` is 0 if
/// the grids hold the same voxels.
///
/// To follow a grid, keep a frozen copy of what you last saw, compare, and freeze again. Any number of consumers can do
/// so, each at its own pace; the cost follows what changed.
KARST_API karst_status karst_grid_changes(const karst_grid *before, const karst_grid *after, karst_box *regions,
                                          size_t capacity, size_t *count);

#endif
