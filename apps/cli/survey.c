// Lists a scene's grids and entities, and measures what it shows.
#include "survey.h"

#include "placements.h"
#include "recipe.h"

#include <karst/query.h>

#include <math.h>
#include <stdlib.h>

/// In voxels: far more than composing transforms rounds by, and far less than anyone moves a grid by.
#define TOLERANCE 1e-6

static karst_status list_grids(survey *found) {
    size_t count = 0;
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(found->scene, id)).id;) count++;
    found->grids = calloc(count + 1, sizeof *found->grids);
    karst_status status = found->grids ? KARST_OK : KARST_ERROR_MEMORY;
    for (karst_grid_id id = {0}; status == KARST_OK && (id = karst_scene_next_grid(found->scene, id)).id;) {
        const karst_grid *grid = karst_scene_grid(found->scene, id);
        surveyed_grid *row = &found->grids[found->grid_count++];
        *row = (surveyed_grid){id, karst_scene_grid_name(found->scene, id), karst_grid_count(grid),
                               .stats.struct_size = sizeof row->stats};
        status = karst_grid_measure(grid, &row->stats);
        if (status == KARST_OK) status = describe_recipe(grid, &row->recipe);
        found->bytes += row->stats.bytes;
    }
    return status;
}

static int compare_grid_ids(const void *wanted, const void *row) {
    const uint64_t a = ((const karst_grid_id *)wanted)->id, b = ((const surveyed_grid *)row)->id.id;
    return (a > b) - (a < b);
}

static karst_status list_entity(survey *found, karst_entity id) {
    surveyed_entity *row = &found->entities[found->entity_count++];
    *row = (surveyed_entity){id, .info.struct_size = sizeof row->info};
    const void *data = NULL;
    karst_status status = karst_entity_get(found->scene, id, &row->info);
    if (status == KARST_OK) status = karst_component_get(found->scene, id, KARST_PLACED_GRID, &data);

    // In pre-order the parent is the previous entity or above it, and no climb passes an entity twice.
    row->parent = row > found->entities ? row - 1 : NULL;
    while (row->parent && row->parent->id.id != row->info.parent.id) row->parent = row->parent->parent;
    row->depth = row->parent ? row->parent->depth + 1 : 0;
    row->is_visible = row->info.enabled && (!row->parent || row->parent->is_visible);

    const karst_placed_grid *placed = data;
    surveyed_grid *grid =
        placed ? bsearch(&placed->grid, found->grids, found->grid_count, sizeof *grid, compare_grid_ids) : NULL;
    if (grid) {
        grid->users++;
        row->grid = grid;
        row->voxel_size = placed->voxel_size;
    }
    return status;
}

static karst_status list_entities(survey *found) {
    found->entities = calloc(karst_scene_count(found->scene) + 1, sizeof *found->entities);
    karst_status status = found->entities ? KARST_OK : KARST_ERROR_MEMORY;
    for (karst_entity id = {0}; status == KARST_OK && (id = karst_scene_next(found->scene, id)).id;)
        status = list_entity(found, id);
    return status;
}

static bool is_whole(double number) { return fabs(number - round(number)) < TOLERANCE; }

/// A rotation takes axes to axes if its matrix is whole. Two columns decide the third.
static bool lines_up(const karst_transform *world, double size) {
    const karst_quat q = world->rotation;
    const double numbers[] = {2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w),
                              2 * (q.x * q.y - q.z * q.w), 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w),
                              world->position.x / size,    world->position.y / size,    world->position.z / size};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (!is_whole(numbers[i])) return false;
    }
    return true;
}

static void sum_visible(survey *found, const karst_transform *worlds) {
    double finest = INFINITY, coarsest = 0;
    for (size_t i = 0; i < found->entity_count; i++) {
        const surveyed_entity *entity = &found->entities[i];
        if (!entity->grid || !entity->is_visible) continue;
        const karst_transform *world = &worlds[karst_entity_index(entity->id)];
        const double size = entity->voxel_size * world->scale.x;
        if (entity->grid->recipe) found->is_endless = true;
        finest = fmin(finest, size);
        coarsest = fmax(coarsest, size);
        if (!lines_up(world, size)) found->is_aligned = false;
        if (__builtin_add_overflow(found->voxels, entity->grid->voxels, &found->voxels)) found->voxels = UINT64_MAX;
        if (entity->grid->stats.colors > found->colors) found->colors = entity->grid->stats.colors;
    }
    if (coarsest > 0) found->voxel_size = finest;
    if (coarsest / finest > 1 + TOLERANCE) found->is_aligned = false;
}

static karst_status measure_box(survey *found, const karst_grid *grid) {
    karst_box box = {0};
    const karst_status status = karst_grid_bounds(grid, &box);
    found->min = (karst_dvec3){box.min.x, box.min.y, box.min.z};
    found->max = (karst_dvec3){box.max.x, box.max.y, box.max.z};
    return status;
}

static karst_status measure_flattened(survey *found) {
    karst_grid *flat = NULL;
    karst_grid_stats stats = {.struct_size = sizeof stats};
    karst_status status = karst_scene_flatten(found->scene, found->voxel_size, &flat);
    if (status == KARST_OK) status = karst_grid_measure(flat, &stats);
    if (status == KARST_OK) {
        found->voxels = karst_grid_count(flat);
        found->colors = stats.colors;
        status = measure_box(found, flat);
    }
    karst_grid_destroy(flat);
    return status;
}

static karst_dvec3 cell_at(karst_dvec3 point, double size, double nudge) {
    return (karst_dvec3){floor(point.x / size + nudge), floor(point.y / size + nudge), floor(point.z / size + nudge)};
}

static karst_status measure_shown(survey *found) {
    const karst_placed_grid *only = only_placement(found->scene);
    if (only) return measure_box(found, karst_scene_grid(found->scene, only->grid));
    if (found->is_aligned) {
        const karst_status status = measure_flattened(found);
        if (status != KARST_ERROR_LIMIT) return status;
        found->is_aligned = false; // The scene reaches further than one grid can.
    }
    karst_dbox box = {0};
    const karst_status status = karst_scene_bounds(found->scene, &box);
    found->min = cell_at(box.min, found->voxel_size, TOLERANCE);
    found->max = cell_at(box.max, found->voxel_size, -TOLERANCE);
    return status;
}

karst_status survey_scene(const karst_scene *scene, survey *found) {
    *found = (survey){scene, .voxel_size = 1, .is_aligned = true};
    const size_t limit = karst_scene_index_limit(scene);
    karst_transform *worlds = calloc(limit, sizeof *worlds);
    karst_status status = worlds ? karst_scene_world_transforms(scene, worlds, limit) : KARST_ERROR_MEMORY;
    if (status == KARST_OK) status = list_grids(found);
    if (status == KARST_OK) status = list_entities(found);
    if (status == KARST_OK) sum_visible(found, worlds);
    free(worlds);
    return status == KARST_OK && !found->is_endless ? measure_shown(found) : status;
}

void survey_free(survey *found) {
    for (size_t i = 0; i < found->grid_count; i++) json_decref(found->grids[i].recipe);
    free(found->grids);
    free(found->entities);
}
