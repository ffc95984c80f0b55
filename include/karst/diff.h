// Hashes of a grid's voxels, and differences between grids as bytes. history.h has the same for whole scenes.
// See grid.h and edit.h for threads.
//
// With these a host replicates a grid over a transport of its own:
//
//   sender                                             receiver
//   karst_grid_diff(last sent, now)            ───▶    karst_grid_apply
//                                                      ...which fails with KARST_ERROR_CONFLICT if it has drifted:
//   karst_grid_repair(now, summary)            ◀───    karst_grid_summarize
//                                              ───▶    karst_grid_apply
//
// Of an endless grid, these are about its generator and its edits, and a box does not limit its kept shapes.
//
// Hashes detect accidents, not forgery. Bytes that are cut or damaged are refused.
#ifndef KARST_DIFF_H
#define KARST_DIFF_H

#include "grid.h"

/// A hash of the voxels in `box` (NULL for all) and their positions. It does not depend on the order of edits, on
/// packing or on the machine, and is 0 for no voxels.
///
/// A grid and its frozen copies remember the last whole state that was hashed, which holds memory as a frozen copy
/// would, so that the next hash costs only what has changed since. The hash of a box costs what the box holds.
KARST_API karst_status karst_grid_hash(const karst_grid *grid, const karst_box *box, uint64_t *hash);

/// Writes what turns `before` into `after` within `box` (NULL for everywhere), the block set included. Its cost and
/// size follow what differs, but for hashing a box. A NULL `before` is an empty grid.
KARST_API karst_status karst_grid_diff(const karst_grid *before, const karst_grid *after, const karst_box *box,
                                       karst_write_fn *write, void *user);

/// Applies a difference or a repair, as one edit. Fails with KARST_ERROR_CONFLICT if the grid's voxels, within the box
/// that it was made for, are not those that it was made from.
KARST_API karst_status karst_grid_apply(karst_grid *grid, const void *bytes, size_t size);

/// Writes a hash for each region of `box` (NULL for everywhere) that holds voxels. Regions are 64 voxels a side, or as
/// much larger as keeps them to a few thousand.
KARST_API karst_status karst_grid_summarize(const karst_grid *grid, const karst_box *box, karst_write_fn *write,
                                            void *user);

/// Writes what makes the grid behind a summary equal to this one, sending only the regions that differ.
KARST_API karst_status karst_grid_repair(const karst_grid *grid, const void *summary, size_t size,
                                         karst_write_fn *write, void *user);

/// Puts back the voxels and the block set of a copy of the grid, frozen or not, in constant time. It counts as an edit.
KARST_API karst_status karst_grid_restore(karst_grid *grid, const karst_grid *copy);

#endif
