// A block or a colour that can be taken to any grid.
#ifndef STUDIO_PICK_H
#define STUDIO_PICK_H

#include <karst/scene.h>

/// All zeros is none.
typedef struct pick {
    karst_blocks *blocks; ///< Its own, with only what the value names, so that it outlasts any scene.
    karst_voxel value;
    karst_grid_id origin; ///< A grid whose set it came from, or none.
    karst_voxel origin_value;
    uint64_t origin_hash;
} pick;

static inline uint32_t material_of(karst_voxel value) { return value >> 24; }

static inline uint32_t rgb_of(karst_voxel value) { return value & 0xFFFFFFU; }

static inline karst_voxel colored(uint32_t material, uint32_t rgb) { return material << 24 | rgb_of(rgb); }

/// Between a colour and three channels from 0 to 1.
void channels_of_rgb(uint32_t rgb, float channels[3]);
uint32_t rgb_of_channels(const float channels[3]);

/// Replaces a pick with a value of a set, which is that of `origin` if that is a grid. A block that the set does not
/// define becomes the colour that it is drawn in.
karst_status pick_take(pick *taken, const karst_blocks *source, karst_voxel value, karst_grid_id origin);

karst_status pick_copy(pick *copy, const pick *original);
void pick_clear(pick *taken);

/// Takes on any change to its block or material in the grid that it came from.
karst_status pick_follow(pick *taken, const karst_scene *scene);

/// Whether a value of a set is the block of the same name, or the same colour of an equal material.
bool pick_is(const pick *taken, const karst_blocks *blocks, karst_voxel value);

#endif
