// A grid while a built-in scene is made in it.
#ifndef KARST_DEMO_BUILDER_H
#define KARST_DEMO_BUILDER_H

#include <karst/edit.h>

/// After a failure every later step does nothing, so a stage reads as a list of what it adds.
typedef struct builder {
    karst_grid *grid;
    karst_status status;
} builder;

static inline karst_ivec3 moved(karst_ivec3 cell, int32_t x, int32_t y, int32_t z) {
    return (karst_ivec3){cell.x + x, cell.y + y, cell.z + z};
}

static inline void add_box(builder *scene, karst_ivec3 corner, karst_ivec3 opposite, karst_voxel value) {
    if (scene->status == KARST_OK) scene->status = karst_grid_fill_box(scene->grid, corner, opposite, value, NULL);
}

#endif
