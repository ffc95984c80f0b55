// Flattens a scene without losing the detail of its finest grid.
#include "io/flat.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/loading.h"
#include "scene/scene.h"

#include <karst/query.h>
#include <karst/world.h>

#include <math.h>

karst_status kst_refuse_endless(const karst_grid *grid) {
    if (!karst_grid_generator(grid)) return KARST_OK;
    return FAIL(KARST_ERROR_UNSUPPORTED, "an endless grid cannot be exported whole: take a box of it first, with "
                                         "karst_grid_copy or the program's --box");
}

size_t kst_count_disabled(const karst_scene *scene) {
    size_t enabled = 0;
    for (uint32_t slot = slot_after(scene, SCENE_SLOT, SCENE_SLOT); slot != SCENE_SLOT;) {
        const bool is_disabled = entity_at(scene, slot)->disabled;
        enabled += !is_disabled;
        slot = is_disabled ? slot_after_subtree(scene, slot, SCENE_SLOT) : slot_after(scene, slot, SCENE_SLOT);
    }
    return karst_scene_count(scene) - enabled;
}

/// `scales` takes each entity's world scale on x, or 0 if it is disabled or below one that is.
static karst_status find_finest(const karst_scene *scene, double *scales, double *finest) {
    for (karst_entity entity = {0}; (entity = karst_scene_next(scene, entity)).id;) {
        karst_entity_info info = {.struct_size = sizeof info};
        const void *data;
        TRY(karst_entity_get(scene, entity, &info));
        TRY(karst_component_get(scene, entity, KARST_PLACED_GRID, &data));
        const double above = info.parent.id ? scales[karst_entity_index(info.parent)] : 1;
        const double scale = info.enabled ? above * info.transform.scale.x : 0;
        scales[karst_entity_index(entity)] = scale;
        const karst_placed_grid *placed = data;
        if (!placed || scale <= 0) continue;
        if (!kst_scene_only_grid(scene)) TRY(kst_refuse_endless(karst_scene_grid(scene, placed->grid)));
        *finest = fmin(*finest, scale * placed->voxel_size);
    }
    return KARST_OK;
}

karst_status kst_finest_size(const karst_scene *scene, double *voxel_size) {
    const size_t size = karst_scene_index_limit(scene) * sizeof(double);
    double finest = INFINITY, *scales = kst_allocate(&scene->allocator, size);
    const karst_status status = scales ? find_finest(scene, scales, &finest) : KARST_ERROR_MEMORY;
    kst_release(&scene->allocator, scales, size);
    TRY(status);
    *voxel_size = isfinite(finest) ? finest : 1;
    return KARST_OK;
}

karst_status kst_flatten_finest(const karst_scene *scene, karst_grid **grid, double *voxel_size) {
    TRY(kst_finest_size(scene, voxel_size));
    const karst_grid *only = kst_scene_only_grid(scene);
    return only ? karst_grid_copy(only, NULL, grid) : karst_scene_flatten(scene, *voxel_size, grid);
}
