// Finds the ids of entities and grids in components of any type, by their fields' descriptions.
#include "references.h"

#include "branch.h"

#include <karst/world.h>
#include <stdlib.h>
#include <string.h>

/// One entity's component or list. It has no items if the entity lacks it.
typedef struct holding {
    karst_component_desc type;
    const void *items;
    size_t count;
} holding;

static karst_status read_holding(const karst_scene *scene, karst_entity entity, karst_component type, holding *held) {
    *held = (holding){.type.struct_size = sizeof held->type};
    karst_status status = karst_component_describe(scene, type, &held->type);
    if (status != KARST_OK) return status;
    if (held->type.flags & KARST_COMPONENT_LIST)
        return karst_component_list(scene, entity, type, &held->items, &held->count);
    status = karst_component_get(scene, entity, type, &held->items);
    held->count = held->items != NULL;
    return status;
}

/// Sees an id, and how many bytes into the items it lies.
typedef void id_fn(void *user, uint64_t id, size_t offset);

static void visit_ids(const holding *held, karst_field_type kind, id_fn *visit, void *user) {
    for (size_t f = 0; f < held->type.field_count; f++) {
        const karst_field *field = &held->type.fields[f];
        const size_t per_item = SDL_max(field->count, 1);
        for (size_t i = 0; field->type == kind && i < held->count * per_item; i++) {
            uint64_t id = 0;
            const size_t offset = i / per_item * held->type.size + field->offset + i % per_item * sizeof id;
            memcpy(&id, (const uint8_t *)held->items + offset, sizeof id);
            visit(user, id, offset);
        }
    }
}

typedef struct copying {
    karst_scene *scene;
    karst_entity *copies; ///< By the originals' indices.
    size_t index_limit;
    uint8_t *items; ///< Of the component that is being copied.
} copying;

static karst_entity copy_of(const copying *job, karst_entity original) {
    const size_t index = karst_entity_index(original);
    const bool is_copied =
        karst_entity_exists(job->scene, original) && index < job->index_limit && job->copies[index].id;
    return is_copied ? job->copies[index] : original;
}

static void redirect(void *user, uint64_t id, size_t offset) {
    const copying *job = user;
    const karst_entity copy = copy_of(job, (karst_entity){id});
    memcpy(job->items + offset, &copy, sizeof copy);
}

static karst_status copy_component(copying *job, karst_entity original, karst_component type) {
    holding held;
    karst_status status = read_holding(job->scene, original, type, &held);
    if (status != KARST_OK || held.count == 0) return status;
    const size_t bytes = held.count * held.type.size;
    job->items = malloc(bytes + 1); // A tag has no bytes.
    if (!job->items) return KARST_ERROR_MEMORY;
    memcpy(job->items, held.items, bytes);
    visit_ids(&held, KARST_FIELD_ENTITY, redirect, job);
    const karst_entity copy = copy_of(job, original);
    status = held.type.flags & KARST_COMPONENT_LIST
                 ? karst_component_set_list(job->scene, copy, type, job->items, held.count)
                 : karst_component_set(job->scene, copy, type, job->items);
    free(job->items);
    return status;
}

/// Type by type, so that all have their grids before a component that must name one that does.
static karst_status copy_components(copying *job, const branch *originals) {
    karst_status status = KARST_OK;
    for (karst_component type = {0}; status == KARST_OK && (type = karst_component_next(job->scene, type)).id;) {
        for (size_t i = 0; i < originals->count && status == KARST_OK; i++)
            status = copy_component(job, originals->entities[i], type);
    }
    for (size_t i = 0; i < originals->count && status == KARST_OK; i++) {
        const karst_entity copy = copy_of(job, originals->entities[i]);
        const karst_grid *grid = karst_scene_grid(job->scene, grid_shown_by(job->scene, copy).grid);
        if (grid && karst_grid_generator(grid)) status = give_own_grid(job->scene, copy);
    }
    return status;
}

static karst_status copy_entity(copying *job, karst_entity original, const char *name) {
    const karst_entity_info info = facts_of(job->scene, original);
    return karst_entity_spawn(job->scene,
                              KARST_DESC(karst_entity_desc, .disabled = !info.enabled, .name = name ? name : info.name,
                                         .parent = copy_of(job, info.parent), .transform = &info.transform),
                              &job->copies[karst_entity_index(original)]);
}

karst_status copy_branch(karst_scene *scene, karst_entity root, const char *name, karst_entity *copy) {
    copying job = {.scene = scene, .index_limit = karst_scene_index_limit(scene)};
    job.copies = calloc(job.index_limit, sizeof *job.copies);
    if (!job.copies) return KARST_ERROR_MEMORY;
    branch originals;
    karst_status status = branch_of(scene, root, &originals);
    for (size_t i = 0; i < originals.count && status == KARST_OK; i++)
        status = copy_entity(&job, originals.entities[i], i == 0 ? name : NULL);
    if (status == KARST_OK) status = copy_components(&job, &originals);
    *copy = copy_of(&job, root);
    free(originals.entities);
    free(job.copies);
    return status;
}

typedef struct grid_use {
    uint64_t id;
    bool is_abandoned; ///< A use before the removal sets it, and one after clears it.
} grid_use;

typedef struct census {
    grid_use *grids; ///< In order of id.
    size_t count;
    bool is_after; ///< The removal.
} census;

static int by_id(const void *id, const void *grid) {
    const uint64_t wanted = *(const uint64_t *)id, held = ((const grid_use *)grid)->id;
    return (wanted > held) - (wanted < held);
}

static void note_use(void *user, uint64_t id, size_t offset) {
    (void)offset;
    const census *all = user;
    grid_use *use = bsearch(&id, all->grids, all->count, sizeof *use, by_id);
    if (use) use->is_abandoned = !all->is_after;
}

static karst_status note_uses(const karst_scene *scene, census *all) {
    karst_status status = KARST_OK;
    for (karst_component type = {0}; status == KARST_OK && (type = karst_component_next(scene, type)).id;) {
        karst_entity holder = {0};
        do {
            holding held;
            status = read_holding(scene, holder.id ? holder : KARST_SCENE_SETTINGS, type, &held);
            visit_ids(&held, KARST_FIELD_GRID, note_use, all);
            if (status == KARST_OK) status = karst_scene_next_with(scene, &type, 1, &holder);
        } while (status == KARST_OK && holder.id);
    }
    return status;
}

karst_status remove_branch(karst_scene *scene, karst_entity root) {
    census all = {0};
    karst_grid_id grid = {0};
    while ((grid = karst_scene_next_grid(scene, grid)).id) all.count++;
    all.grids = calloc(all.count + 1, sizeof *all.grids);
    if (!all.grids) return KARST_ERROR_MEMORY;
    for (size_t i = 0; (grid = karst_scene_next_grid(scene, grid)).id; i++) all.grids[i].id = grid.id;

    karst_status status = note_uses(scene, &all);
    if (status == KARST_OK) status = karst_entity_despawn(scene, root, 0);
    all.is_after = true;
    if (status == KARST_OK) status = note_uses(scene, &all);
    for (size_t i = all.count; status == KARST_OK && i-- > 0;) {
        if (all.grids[i].is_abandoned) status = karst_scene_remove_grid(scene, (karst_grid_id){all.grids[i].id});
    }
    free(all.grids);
    return status;
}
