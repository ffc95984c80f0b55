// Gives an endless grid of a scene other ground, under the same edits.
#ifndef STUDIO_INSPECTOR_TERRAIN_H
#define STUDIO_INSPECTOR_TERRAIN_H

#include <karst/catalog.h>

/// A setting's value as a new generator must be given it, which follows a block that has been renamed.
const char *terrain_setting(const karst_grid *grid, const karst_setting *setting, const karst_hints *hints);

/// Makes a generator like a grid's but for one setting or, with no key, the one named `value` with its defaults.
karst_status terrain_vary(const karst_grid *grid, const char *key, const char *value, karst_generator **varied);

/// Puts a grid with that generator wherever the scene names the old one. A failure may leave it half done.
karst_status terrain_replace(karst_scene *scene, karst_grid_id old, const karst_generator *generator);

#endif
