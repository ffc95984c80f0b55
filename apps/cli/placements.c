// Finds the grids that a scene shows, and moves cameras out of their spaces.
#include "placements.h"

#include <karst/world.h>

#include <stdlib.h>
#include <string.h>

static int by_grid(const void *first, const void *second) {
    const uint64_t a = ((const placement *)first)->id.id, b = ((const placement *)second)->id.id;
    return (a > b) - (a < b);
}

/// Parents come first, so `is_visible` already knows of this entity's.
static karst_status list_if_shown(const karst_scene *scene, karst_entity entity, const karst_transform *worlds,
                                  bool *is_visible, placements *shown) {
    karst_entity_info info = {.struct_size = sizeof info};
    const void *data = NULL;
    karst_status status = karst_entity_get(scene, entity, &info);
    if (status == KARST_OK) status = karst_component_get(scene, entity, KARST_PLACED_GRID, &data);
    const size_t index = karst_entity_index(entity);
    is_visible[index] = info.enabled && (!info.parent.id || is_visible[karst_entity_index(info.parent)]);
    const karst_placed_grid *placed = data;
    if (placed && is_visible[index]) {
        const karst_transform *world = &worlds[index];
        shown->items[shown->count++] = (placement){placed->grid, karst_scene_grid(scene, placed->grid), world->position,
                                                   world->rotation, placed->voxel_size * world->scale.x};
    }
    return status;
}

karst_status list_placements(const karst_scene *scene, placements *shown) {
    const size_t limit = karst_scene_index_limit(scene);
    karst_transform *worlds = calloc(limit, sizeof *worlds);
    bool *is_visible = calloc(limit, sizeof *is_visible);
    *shown = (placements){calloc(limit, sizeof *shown->items), 0};
    karst_status status =
        worlds && is_visible && shown->items ? karst_scene_world_transforms(scene, worlds, limit) : KARST_ERROR_MEMORY;
    for (karst_entity entity = {0}; status == KARST_OK && (entity = karst_scene_next(scene, entity)).id;)
        status = list_if_shown(scene, entity, worlds, is_visible, shown);
    if (status == KARST_OK) qsort(shown->items, shown->count, sizeof *shown->items, by_grid);
    free(worlds);
    free(is_visible);
    return status;
}

const placement *first_endless(const placements *shown) {
    for (size_t i = 0; i < shown->count; i++) {
        if (karst_grid_generator(shown->items[i].grid)) return &shown->items[i];
    }
    return NULL;
}

const karst_placed_grid *only_placement(const karst_scene *scene) {
    const karst_entity entity = karst_scene_next(scene, (karst_entity){0});
    karst_entity_info info = {.struct_size = sizeof info};
    const void *placed = NULL;
    const bool is_plain =
        karst_scene_count(scene) == 1 && karst_entity_get(scene, entity, &info) == KARST_OK && info.enabled &&
        memcmp((const char *)&info.transform, (const char *)KARST_AT(0, 0, 0), sizeof info.transform) == 0;
    return is_plain && karst_component_get(scene, entity, KARST_PLACED_GRID, &placed) == KARST_OK ? placed : NULL;
}

static karst_dvec3 along(karst_dvec3 from, karst_dvec3 step, double count) {
    return (karst_dvec3){from.x + step.x * count, from.y + step.y * count, from.z + step.z * count};
}

static karst_dvec3 cross(karst_dvec3 a, karst_dvec3 b) {
    return (karst_dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static karst_dvec3 turned(karst_quat turn, karst_dvec3 vector) {
    const karst_dvec3 axis = {turn.x, turn.y, turn.z};
    return along(vector, cross(axis, along(cross(axis, vector), vector, turn.w)), 2);
}

/// Turns and scales it about the origin, and then moves it.
static karst_camera moved_camera(karst_camera camera, karst_quat turn, double scale, karst_dvec3 offset) {
    camera.eye = along(offset, turned(turn, camera.eye), scale);
    camera.target = along(offset, turned(turn, camera.target), scale);
    camera.up = turned(turn, camera.up);
    camera.view_height *= scale;
    return camera;
}

karst_camera camera_in_world(const placement *placed, karst_camera camera) {
    return moved_camera(camera, placed->rotation, placed->voxel_size, placed->origin);
}
