// One grid's mesh cache and sections, which all the entities that show the grid share.
#ifndef GL_HOST_MODEL_H
#define GL_HOST_MODEL_H

#include "section.h"

#include <karst/bake.h>

/// All zeros is empty.
typedef struct model {
    karst_mesh_cache *cache;
    karst_baker *baker; ///< NULL unless light is baked.
    table sections;     ///< By the cache's ids.
    bool threaded;      ///< Whether the cache has workers.
    bool in_use;        ///< In this frame.
} model;

/// Gives an empty model its cache.
problem model_start(model *shape, const karst_grid *grid, const painter_desc *desc);

/// Follows a grid's edits, nearest to `focus` first. It uploads nothing.
problem model_update(model *shape, const karst_grid *grid, vector focus, const painter_frame *frame,
                     painter_counters *counters);

/// Then brings its baked light, if it has any, nearer to date. That too uploads nothing.
problem model_bake(model *shape, const karst_scene *scene, karst_grid_id grid, vector focus, bool wait);

/// Adds its sections to the totals.
void model_count(const model *shape, painter_counters *counters);

void model_release(model *shape);

#endif
