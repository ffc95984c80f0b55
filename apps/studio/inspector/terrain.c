// A generator never changes, so a new setting takes a new generator, a new grid and a new id.
#include "terrain.h"

#include "items.h"
#include "values.h"

#include <karst/world.h>

#include <stdlib.h>
#include <string.h>

const char *terrain_setting(const karst_grid *grid, const karst_setting *setting, const karst_hints *hints) {
    karst_block block = {.struct_size = sizeof block};
    const bool is_block = hints->voxel && karst_blocks_get(karst_grid_blocks(grid), hints->voxel, &block);
    return is_block && block.name ? block.name : setting->value;
}

karst_status terrain_vary(const karst_grid *grid, const char *key, const char *value, karst_generator **varied) {
    karst_blocks *blocks = karst_grid_blocks(grid);
    if (!key) return karst_generator_create(KARST_DESC(karst_generator_desc, .name = value, .blocks = blocks), varied);
    const karst_generator *old = karst_grid_generator(grid);
    karst_generator_desc desc = {.struct_size = sizeof desc};
    karst_status status = karst_generator_describe(old, &desc);
    karst_setting *changed = malloc((desc.setting_count + 1) * sizeof *changed);
    if (!changed) return KARST_ERROR_MEMORY;
    for (uint32_t i = 0; i < desc.setting_count && status == KARST_OK; i++) {
        karst_hints hints = {.struct_size = sizeof hints};
        status = karst_generator_hints(old, i, &hints);
        changed[i] = (karst_setting){desc.settings[i].key, terrain_setting(grid, &desc.settings[i], &hints)};
    }
    changed[desc.setting_count++] = (karst_setting){key, value};
    desc.settings = changed;
    desc.blocks = blocks;
    if (status == KARST_OK) status = karst_generator_create(&desc, varied);
    free(changed);
    return status;
}

/// Tells whether the item named the old grid.
static bool repoint_item(const karst_component_desc *desc, uint8_t *item, karst_grid_id old, karst_grid_id made) {
    bool has_changed = false;
    for (const karst_field *field = desc->fields; field < desc->fields + desc->field_count; field++) {
        for (uint32_t i = 0; field->type == KARST_FIELD_GRID && i < field->count; i++) {
            if (memcmp(item + value_offset(field, i), &old, sizeof old) != 0) continue;
            memcpy(item + value_offset(field, i), &made, sizeof made);
            has_changed = true;
        }
    }
    return has_changed;
}

static karst_status repoint(karst_scene *scene, karst_entity entity, karst_component type, karst_grid_id old,
                            karst_grid_id made) {
    const items held = items_of(scene, entity, type);
    uint8_t *copy = items_copy(&held);
    if (!copy) return KARST_ERROR_MEMORY;
    bool has_changed = false;
    for (size_t i = 0; i < held.count; i++)
        has_changed |= repoint_item(&held.desc, copy + i * held.desc.size, old, made);
    const karst_status status = has_changed ? items_set(scene, entity, &held, copy, held.count) : KARST_OK;
    free(copy);
    return status;
}

karst_status terrain_replace(karst_scene *scene, karst_grid_id old, const karst_generator *generator) {
    karst_grid *grid = NULL;
    karst_grid_id made = {0};
    karst_status status = karst_grid_regenerate(karst_scene_grid(scene, old), generator, &grid);
    const karst_scene_grid_desc *named = KARST_DESC(karst_scene_grid_desc, .name = karst_scene_grid_name(scene, old));
    if (status == KARST_OK) status = karst_scene_add_grid(scene, grid, named, &made);
    karst_grid_destroy(grid);
    for (karst_component type = {0}; status == KARST_OK && (type = karst_component_next(scene, type)).id;) {
        for (karst_entity entity = KARST_SCENE_SETTINGS; status == KARST_OK && entity.id;) {
            status = repoint(scene, entity, type, old, made);
            if (status == KARST_OK) status = items_next_holder(scene, type, &entity);
        }
    }
    return status == KARST_OK ? karst_scene_remove_grid(scene, old) : status;
}
