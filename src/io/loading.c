// Checks the options for loading, and turns a lone grid into a scene and back.
#include "io/loading.h"

#include "base/desc.h"
#include "base/error.h"
#include "voxel/blocks.h"
#include "voxel/edit.h"

#include <karst/component.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

karst_status kst_load_options_read(load_options *options, const karst_load_desc *desc) {
    TRY(DESC_READ(karst_load_desc, &options->desc, desc));
    TRY(kst_allocator_read(&options->allocator, options->desc.allocator));
    options->desc.struct_size = sizeof options->desc;
    options->desc.allocator = &options->allocator;
    if (options->desc.flags & ~(uint32_t)(KARST_LOAD_KEEP_SCENE | KARST_LOAD_SKIP_DAMAGED | KARST_LOAD_SOLID |
                                          KARST_LOAD_NOTE_UNSEEN | KARST_LOAD_KEEP_INVALID))
        return FAIL(KARST_ERROR_ARGUMENT, "the flags are 0x%x; some are no KARST_LOAD_ flag", options->desc.flags);
    if (isfinite(options->desc.voxel_size) && options->desc.voxel_size >= 0) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the voxel size is %g; it must be finite and above 0", options->desc.voxel_size);
}

void kst_note(karst_note_fn *note, void *user, const char *format, ...) {
    if (!note) return;
    char line[NOTE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7F) *c = '?';
    }
    note(user, line);
}

karst_status kst_keep_box(karst_grid *grid, const karst_load_desc *desc) {
    if (!desc->box || !grid || grid->endless) return KARST_OK;
    const region kept = region_of_box(*desc->box);
    if (region_contains(&kept, &grid->state.reach)) return KARST_OK;
    TRY(kst_grid_crop(grid, kept));
    return karst_grid_pack(grid);
}

karst_status kst_refuse_voxel_size(const karst_load_desc *desc) {
    if (desc->voxel_size == 0) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT,
                "a saved scene has voxel sizes of its own; only an import or a lone grid takes one");
}

karst_status kst_grid_for_loading(const karst_load_desc *desc, karst_grid **grid) {
    return karst_grid_create(KARST_DESC(karst_grid_desc, .max_bytes = desc->max_bytes, .allocator = desc->allocator),
                             grid);
}

karst_status kst_grid_wrap(karst_grid *grid, const karst_load_desc *desc, karst_scene **scene) {
    karst_scene *made = NULL;
    karst_grid_id id = {0};
    karst_entity entity = {0};
    karst_status status = karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = desc->allocator), &made);
    if (status == KARST_OK) status = karst_scene_add_grid(made, grid, NULL, &id);
    if (status == KARST_OK) status = karst_entity_spawn(made, NULL, &entity);
    if (status == KARST_OK) status = karst_entity_show(made, entity, id, voxel_size_of(desc));
    karst_grid_destroy(grid);
    return scene_hand_over(made, status, scene);
}

static karst_entity first_entity(const karst_scene *scene) { return karst_scene_next(scene, (karst_entity){0}); }

static karst_grid_id first_grid(const karst_scene *scene) { return karst_scene_next_grid(scene, (karst_grid_id){0}); }

/// What the entity of a scene that is only one untransformed entity and its grid shows, or NULL.
static const karst_placed_grid *only_placement(const karst_scene *scene, karst_entity_info *info) {
    const void *placed = NULL;
    *info = (karst_entity_info){.struct_size = sizeof *info};
    if (karst_scene_count(scene) != 1 || karst_scene_next_grid(scene, first_grid(scene)).id ||
        karst_entity_get(scene, first_entity(scene), info) != KARST_OK ||
        karst_component_get(scene, first_entity(scene), KARST_PLACED_GRID, &placed) != KARST_OK) {
        return NULL;
    }
    const bool is_unmoved =
        memcmp((const uint8_t *)&info->transform, (const uint8_t *)KARST_AT(0, 0, 0), sizeof info->transform) == 0;
    return info->enabled && is_unmoved ? placed : NULL;
}

const karst_grid *kst_scene_only_grid(const karst_scene *scene) {
    karst_entity_info info;
    const karst_placed_grid *placed = only_placement(scene, &info);
    return placed ? karst_scene_grid(scene, placed->grid) : NULL;
}

karst_status kst_scene_unwrap(karst_scene *scene, karst_grid **grid) {
    const karst_grid *only = kst_scene_only_grid(scene);
    const karst_status status =
        only ? karst_grid_copy(only, NULL, grid)
             : FAIL(KARST_ERROR_UNSUPPORTED, "it holds a scene, not one untransformed grid: read it with "
                                             "karst_scene_load or karst_scene_decode, and see karst_scene_flatten");
    karst_scene_destroy(scene);
    return status;
}

karst_status kst_scene_find_wrapped(const karst_scene *scene, const karst_grid **grid) {
    *grid = NULL;
    karst_entity_info info;
    const karst_placed_grid *placed = only_placement(scene, &info);
    if (!placed || placed->voxel_size != 1 || info.name[0] || karst_scene_grid_name(scene, placed->grid)[0] ||
        karst_component_next(scene, KARST_PLACED_GRID).id) {
        return KARST_OK;
    }
    // Only the ids are left to compare, and how a scene makes them is its own affair.
    const karst_grid *shown = karst_scene_grid(scene, placed->grid);
    karst_grid *copy;
    karst_scene *wrapped;
    TRY(karst_grid_copy(shown, NULL, &copy));
    TRY(kst_grid_wrap(copy, KARST_DESC(karst_load_desc, .allocator = grid_allocator(shown)), &wrapped));
    if (karst_scene_serial(wrapped) == karst_scene_serial(scene) && first_grid(wrapped).id == placed->grid.id &&
        first_entity(wrapped).id == first_entity(scene).id) {
        *grid = shown;
    }
    karst_scene_destroy(wrapped);
    return KARST_OK;
}
