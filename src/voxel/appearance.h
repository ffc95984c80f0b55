// How voxels look and which of their faces show. A set may be NULL here, and a face is from 0 to 5.
#ifndef KARST_VOXEL_APPEARANCE_H
#define KARST_VOXEL_APPEARANCE_H

#include "voxel/block.h"
#include "voxel/grid.h"

/// NULL for air, a colour or an undefined id. Two states of a set have the same pointer for a block that is unchanged.
const block_def *kst_block_def(const karst_blocks *blocks, karst_voxel value);

const texture_def *kst_texture_def(const karst_blocks *blocks, uint32_t id);

/// All the traits that any of a set's blocks has.
uint32_t kst_blocks_traits(const karst_blocks *blocks);

/// Whether every value is an opaque cube of one look that hides all its neighbours.
bool kst_blocks_are_plain(const karst_blocks *blocks);

/// For any value but air.
karst_render_class kst_render_class(const karst_blocks *blocks, karst_voxel value);

/// Whether the neighbour beyond a face, which may be air, hides all that a voxel has on that side of its cell.
bool kst_side_is_hidden(const karst_blocks *blocks, karst_voxel value, uint32_t face, karst_voxel neighbour);

/// The words (SKIN_*) of how a defined block looks in a cell, given the voxel above it.
const uint32_t *kst_skin_at(const karst_blocks *blocks, karst_voxel value, karst_voxel above, karst_ivec3 cell);

/// A mesh's colour, as RGBA bytes, for any value but air. `skin` is NULL unless that is a defined block.
uint32_t kst_mesh_color(const karst_blocks *blocks, karst_voxel value, const uint32_t *skin);

/// The colour of a defined block at a point on a face, from 0 to 1 within its cell, and its texture's alpha there.
karst_voxel kst_look_at(const karst_grid *grid, karst_voxel value, karst_ivec3 cell, uint32_t face,
                        const float point[3], uint32_t milliseconds, uint32_t *alpha);

/// That in two steps, for many points of one cell.
const uint32_t *kst_skin_in_grid(const karst_grid *grid, karst_voxel value, karst_ivec3 cell);
karst_voxel kst_look_of_skin(const karst_blocks *blocks, const uint32_t *skin, uint32_t face, const float point[3],
                             uint32_t milliseconds, uint32_t *alpha);

/// For a block that is shaped or a cutout.
strike kst_strike_block(const karst_grid *grid, karst_voxel value, karst_ivec3 cell, const cell_ray *ray);

#endif
