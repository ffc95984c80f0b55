// Adding to a set and taking from it, with reasons that name what is in the way. Texts come from `formatted`.
#ifndef STUDIO_SET_EDITS_H
#define STUDIO_SET_EDITS_H

#include "stock.h"

#include <karst/scene.h>

/// As in `the grid "ground"`.
const char *grid_title(const karst_scene *scene, karst_grid_id id);

/// The name itself, or with a number after it if the set has that already.
const char *set_free_name(stock all, const char *name);

/// The lowest id that no material has, or 0.
uint32_t vacant_material(const karst_blocks *blocks);

/// Adds a copy of an item or, if `original` is 0, a plain block or material.
karst_status set_add(stock all, uint32_t original, uint32_t *id);

/// Gives NULL, or why it is refused.
const char *set_remove(const karst_scene *scene, stock all, uint32_t id);

/// Which setting of which of the scene's generators names a block, or NULL.
const char *generator_naming(const karst_scene *scene, const karst_blocks *blocks, const char *name);

#endif
