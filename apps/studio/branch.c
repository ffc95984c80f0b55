// Lists branches, and reads what their entities hold.
#include "branch.h"

#include <stdlib.h>

enum { MOST_ENTITIES_WALKED_IN_A_DRAG = 2000 };

karst_status branch_of(const karst_scene *scene, karst_entity root, branch *found) {
    const size_t capacity = karst_scene_count(scene) + 1;
    *found = (branch){malloc(capacity * sizeof *found->entities), 0};
    if (!found->entities) return KARST_ERROR_MEMORY;
    found->entities[found->count++] = root;
    karst_status status = KARST_OK;
    for (size_t i = 0; i < found->count && status == KARST_OK; i++) {
        size_t children = 0;
        status = karst_entity_children(scene, found->entities[i], found->entities + found->count,
                                       capacity - found->count, &children);
        found->count += children;
    }
    return status;
}

karst_entity_info facts_of(const karst_scene *scene, karst_entity entity) {
    karst_entity_info info = {.struct_size = sizeof info, .name = ""};
    if (karst_entity_exists(scene, entity)) (void)karst_entity_get(scene, entity, &info);
    return info;
}

karst_placed_grid grid_shown_by(const karst_scene *scene, karst_entity entity) {
    const void *placed = NULL;
    if (karst_entity_exists(scene, entity)) (void)karst_component_get(scene, entity, KARST_PLACED_GRID, &placed);
    return placed ? *(const karst_placed_grid *)placed : (karst_placed_grid){0};
}

const char *caption_of(const karst_scene *scene, karst_entity entity) {
    const char *name = facts_of(scene, entity).name;
    if (*name) return name;
    const char *grid_name = karst_scene_grid_name(scene, grid_shown_by(scene, entity).grid);
    return grid_name && *grid_name ? formatted("(%s)", grid_name)
                                   : formatted("(entity %zu)", karst_entity_index(entity));
}

karst_status give_own_grid(karst_scene *scene, karst_entity entity) {
    karst_placed_grid placed = grid_shown_by(scene, entity);
    karst_grid *copy = NULL;
    karst_status status = karst_grid_copy(karst_scene_grid(scene, placed.grid), NULL, &copy);
    if (status == KARST_OK) {
        status = karst_scene_add_grid(
            scene, copy, KARST_DESC(karst_scene_grid_desc, .name = facts_of(scene, entity).name), &placed.grid);
    }
    karst_grid_destroy(copy);
    return status == KARST_OK ? karst_entity_show(scene, entity, placed.grid, placed.voxel_size) : status;
}

bool is_due_for_a_walk(const studio *app, uint64_t seen) {
    if (seen == app->document.revision) return false;
    return !app->input.buttons[MOUSE_LEFT] || app->action ||
           karst_scene_count(document_scene(&app->document)) <= MOST_ENTITIES_WALKED_IN_A_DRAG;
}
