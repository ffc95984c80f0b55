// Changing a grid. One thread at a time may edit a grid, and meanwhile only its frozen copies may be read.
//
// Every edit is all or nothing, and costs what it touches. Callbacks must not use the grid that is being edited.
#ifndef KARST_EDIT_H
#define KARST_EDIT_H

#include "grid.h"

/// Which of the cells under an edit it may change.
typedef int32_t karst_edit_mode;
enum {
    KARST_EDIT_SET = 0,      ///< All of them.
    KARST_EDIT_INTO_AIR = 1, ///< Only air.
    KARST_EDIT_PAINT = 2,    ///< Only solid cells.
    KARST_EDIT_REPLACE = 3,  ///< Only cells that hold `match`.
};

enum {
    /// Drop what lies outside the grid's extent and set the report's `clipped`. Without this flag, an edit that
    /// could put a solid voxel there fails with KARST_ERROR_LIMIT.
    KARST_EDIT_CLIP = 1 << 0,
    /// For batches and arrays: air in the input leaves its cell alone.
    KARST_EDIT_SKIP_AIR = 1 << 1,
};

/// Chooses a cell's value. The same cell and value must give the same answer throughout an edit.
typedef karst_voxel karst_color_fn(void *user, karst_ivec3 cell, karst_voxel value);

/// Hears that an edit took `count` voxels of `value` out of the grid.
typedef void karst_removed_fn(void *user, karst_voxel value, uint64_t count);

/// What an edit did. The caller sets `struct_size`.
typedef struct karst_edit_report {
    uint32_t struct_size;
    uint32_t clipped;   ///< 1 if KARST_EDIT_CLIP cut anything off.
    uint64_t changed;   ///< Writes that changed a cell, walls included. A cell that changes twice counts twice.
    uint64_t added;     ///< Of those, air that became solid.
    uint64_t removed;   ///< Of those, solid cells that became air.
    uint32_t uncounted; ///< 1 if an endless grid kept the edit as a shape. The counts are then 0.
    uint32_t reserved;
} karst_edit_report;

/// The options of any edit.
typedef struct karst_edit_desc {
    uint32_t struct_size;
    karst_edit_mode mode; ///< Default: KARST_EDIT_SET.
    karst_voxel match;    ///< For KARST_EDIT_REPLACE.
    uint32_t flags;       ///< KARST_EDIT_CLIP and KARST_EDIT_SKIP_AIR.
    /// Colours inserted voxels: it gets each cell that the mode lets a solid value into, and that value. Returning
    /// air leaves the cell as it was.
    karst_color_fn *color;
    /// Colours the walls that a carve exposes: it gets each solid cell that now shares a face with a cell that this
    /// edit emptied, and the value there. Returning air leaves the cell as it was.
    karst_color_fn *wall_color;
    /// Called after the edit has succeeded, in rising order, once for each solid value that it carved or overwrote.
    /// Recoloured walls do not count.
    karst_removed_fn *removed;
    void *user;                ///< For the three callbacks.
    karst_edit_report *report; ///< Filled in on success.
} karst_edit_desc;

/// Sets one cell.
KARST_API karst_status karst_grid_set(karst_grid *grid, karst_ivec3 cell, karst_voxel value,
                                      const karst_edit_desc *desc);

/// Sets `count` cells, in order.
KARST_API karst_status karst_grid_set_many(karst_grid *grid, const karst_ivec3 *cells, const karst_voxel *values,
                                           size_t count, const karst_edit_desc *desc);

/// Fills the box between two corners; KARST_AIR carves it. Without a colour callback, size hardly matters.
KARST_API karst_status karst_grid_fill_box(karst_grid *grid, karst_ivec3 corner, karst_ivec3 opposite,
                                           karst_voxel value, const karst_edit_desc *desc);

/// Fills the cells whose squared distance from `center` is at most radius², for a radius from 0 to KARST_COORD_MAX.
KARST_API karst_status karst_grid_fill_ball(karst_grid *grid, karst_ivec3 center, double radius, karst_voxel value,
                                            const karst_edit_desc *desc);

/// Fills the cells whose squared distance from the segment between two cells is at most radius².
KARST_API karst_status karst_grid_fill_capsule(karst_grid *grid, karst_ivec3 start, karst_ivec3 end, double radius,
                                               karst_voxel value, const karst_edit_desc *desc);

/// Writes an array of `count` values, one for each cell of the box, in the order of karst_grid_read.
KARST_API karst_status karst_grid_write(karst_grid *grid, karst_box box, const karst_voxel *values, size_t count,
                                        const karst_edit_desc *desc);

/// One of the 48 ways to lay a grid's axes on another's: 8 * order + flips. Result axes x, y, z take the source axes
/// xyz, xzy, yxz, yzx, zxy or zyx for an order of 0 to 5. Then bits 0, 1 and 2 of flips turn the result's x, y and z
/// round the origin, so that cell i becomes -1 - i.
typedef int32_t karst_orientation;
enum {
    KARST_UPRIGHT = 0,     ///< As it is.
    KARST_MIRROR_X = 1,    ///< x becomes -1 - x.
    KARST_MIRROR_Y = 2,    ///< y becomes -1 - y.
    KARST_MIRROR_Z = 4,    ///< z becomes -1 - z.
    KARST_TURN_Y_90 = 44,  ///< Anticlockwise seen from above: +Z turns to +X.
    KARST_TURN_Y_180 = 5,  ///< +Z turns to -Z.
    KARST_TURN_Y_270 = 41, ///< +Z turns to -X.
};

enum {
    /// Air inside the source box carves the target. Without this flag only solid voxels are pasted.
    KARST_PASTE_AIR = 1 << 0,
};

/// What karst_grid_paste takes, and where it puts it.
typedef struct karst_paste_desc {
    uint32_t struct_size;
    karst_orientation orientation; ///< Default: upright.
    karst_ivec3 offset;            ///< Added after the orientation.
    uint32_t flags;                ///< KARST_PASTE_AIR, or 0.
    const karst_box *box;          ///< The part of the source to take, in its coordinates. Default: its bounds.
} karst_paste_desc;

/// Pastes `source`, which may be the grid itself. If the block sets differ, pasted materials are matched by their
/// properties and blocks by name, and those missing are added to the grid's set, which nobody else may then be using.
/// Ids that the source's set does not define are pasted unchanged. Blocks turn with the grid, and a turned block that
/// the grid's set lacks is added likewise, even if the source shares that set.
KARST_API karst_status karst_grid_paste(karst_grid *grid, const karst_grid *source, const karst_paste_desc *paste,
                                        const karst_edit_desc *desc);

/// Empties the grid. Of `desc`, the mode, `removed` and `report` apply.
KARST_API karst_status karst_grid_clear(karst_grid *grid, const karst_edit_desc *desc);

/// Compresses what edits have touched since the last packing. No voxel changes, nor does the version. Edits keep their
/// own waste bounded, so this is never required: call it after building, or in a quiet moment.
KARST_API karst_status karst_grid_pack(karst_grid *grid);

#endif
