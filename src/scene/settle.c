// Rebuilds and checks a draft's hierarchy and grid counts, in time linear in its entities.
#include "scene/settle.h"

#include "base/error.h"

#include <inttypes.h>

#define FOR_EACH_ENTITY(slot, scene)                                                                                   \
    for (uint32_t slot = kst_table_next(&(scene)->entities.links, 1); (slot) != UINT32_MAX;                            \
         (slot) = kst_table_next(&(scene)->entities.links, (slot) + 1))

/// The links that follow from the others.
typedef struct derived_links {
    uint32_t first_child, last_child, next, child_count;
} derived_links;

/// Room by slot, of which only the pages that either scene uses are zeroed, or touched at all.
static void *allocate_by_slot(const karst_scene *draft, const karst_scene *old, size_t count, size_t size) {
    uint8_t *room = kst_allocate(&draft->allocator, count * size);
    for (size_t first = 0; room && first < count; first += PAGE_ROWS) {
        const uint32_t number = (uint32_t)(first / PAGE_ROWS);
        if (page_mask(table_page(&draft->entities.links, number)) | page_mask(table_page(&old->entities.links, number)))
            memset(room + first * size, 0, MIN(count - first, PAGE_ROWS) * size);
    }
    return room;
}

static karst_status edit_row(karst_scene *draft, uint32_t slot, entity_row **row) {
    TRY(kst_table_reserve(&draft->allocator, &draft->entities.links, slot));
    *row = table_at(&draft->entities.links, slot);
    return KARST_OK;
}

static karst_status derive_links(const karst_scene *draft, derived_links *links) {
    FOR_EACH_ENTITY(slot, draft) {
        const entity_row *row = entity_at(draft, slot);
        const entity_row *sibling = row->previous ? table_row(&draft->entities.links, row->previous) : row;
        if (!slot_is_alive(draft, row->parent) || !sibling || sibling->parent != row->parent) {
            return FAIL(KARST_ERROR_CORRUPT, "entity %" PRIu64 " has a parent or sibling that it cannot have",
                        entity_in(draft, slot).id);
        }
        *(row->previous ? &links[row->previous].next : &links[row->parent].first_child) = slot;
        links[row->parent].child_count++;
    }
    FOR_EACH_ENTITY(slot, draft) {
        if (!links[slot].next) links[entity_at(draft, slot)->parent].last_child = slot;
    }
    return KARST_OK;
}

/// Only rows that differ are written, so that the others' pages stay shared.
static karst_status store_links(karst_scene *draft, uint32_t slot, const derived_links *links) {
    const entity_row *old = entity_at(draft, slot);
    const derived_links stored = {old->first_child, old->last_child, old->next, old->child_count};
    if (memcmp(&stored, links, sizeof stored) == 0) return KARST_OK;
    entity_row *row;
    TRY(edit_row(draft, slot, &row));
    row->first_child = links->first_child;
    row->last_child = links->last_child;
    row->next = links->next;
    row->child_count = links->child_count;
    return KARST_OK;
}

static karst_status relink(karst_scene *draft, derived_links *links) {
    TRY(derive_links(draft, links));
    TRY(store_links(draft, SCENE_SLOT, &links[SCENE_SLOT]));
    FOR_EACH_ENTITY(slot, draft) TRY(store_links(draft, slot, &links[slot]));
    // Each entity is led to by one link at most, so this ends; it misses any that is in a cycle or shares its place.
    uint32_t reached = 0;
    for (uint32_t slot = slot_after(draft, SCENE_SLOT, SCENE_SLOT); slot; slot = slot_after(draft, slot, SCENE_SLOT))
        reached++;
    return reached == draft->entities.count ? KARST_OK
                                            : FAIL(KARST_ERROR_CORRUPT, "its entities would not make a tree");
}

karst_status kst_settle_links(karst_scene *draft) {
    const size_t count = karst_scene_index_limit(draft);
    derived_links *links = allocate_by_slot(draft, draft, count, sizeof *links);
    if (!links) return KARST_ERROR_MEMORY;
    const karst_status status = relink(draft, links);
    kst_release(&draft->allocator, links, count * sizeof *links);
    return status;
}

typedef struct ordering {
    uint32_t heir;       ///< The slot itself if its entity lasts, or else its nearest old ancestor that does.
    uint32_t last_child; ///< So far.
    bool placed;
} ordering;

static karst_status place_last(karst_scene *draft, ordering *order, uint32_t slot, uint32_t parent) {
    const uint32_t previous = order[parent].last_child;
    order[parent].last_child = slot;
    order[slot].placed = true;
    if (entity_at(draft, slot)->parent == parent && entity_at(draft, slot)->previous == previous) return KARST_OK;
    entity_row *row;
    TRY(edit_row(draft, slot, &row));
    row->parent = parent;
    row->previous = previous;
    return KARST_OK;
}

static karst_status reorder(karst_scene *draft, const karst_scene *old, const scope *within, ordering *order) {
    for (uint32_t slot = slot_after(old, SCENE_SLOT, SCENE_SLOT); slot; slot = slot_after(old, slot, SCENE_SLOT)) {
        const uint32_t parent = entity_at(old, slot)->parent, heir = order[parent].heir;
        const bool lasts = karst_entity_exists(draft, entity_in(old, slot));
        order[slot].heir = lasts ? slot : heir;
        if (!lasts || entity_at(draft, slot)->parent != parent) continue;
        if (heir == parent || !(kst_scope_rows(within, draft, slot / PAGE_ROWS) >> slot % PAGE_ROWS & 1)) {
            TRY(place_last(draft, order, slot, heir));
        }
    }
    FOR_EACH_ENTITY(slot, draft) {
        const uint32_t parent = entity_at(draft, slot)->parent;
        if (order[slot].placed) continue;
        if (!slot_is_alive(draft, parent)) {
            return FAIL(KARST_ERROR_CONFLICT,
                        "the parent of entity %" PRIu64 " is not in this scene; add it to the scope",
                        entity_in(draft, slot).id);
        }
        TRY(place_last(draft, order, slot, parent));
    }
    return KARST_OK;
}

karst_status kst_settle_order(karst_scene *draft, const karst_scene *old, const scope *within) {
    const size_t count = MAX(karst_scene_index_limit(draft), karst_scene_index_limit(old));
    ordering *order = allocate_by_slot(draft, old, count, sizeof *order);
    if (!order) return KARST_ERROR_MEMORY;
    const karst_status status = reorder(draft, old, within, order);
    kst_release(&draft->allocator, order, count * sizeof *order);
    return status;
}

karst_status kst_settle_grids(karst_scene *draft) {
    const table *rows = &draft->components.items[PLACED_TYPE].rows;
    if (table_row(rows, SCENE_SLOT)) return FAIL(KARST_ERROR_CORRUPT, "the settings would show a grid");
    for (size_t i = 0; i < draft->grids.count; i++) draft->grids.items[i].users = 0;
    for (uint32_t slot = kst_table_next(rows, 0); slot != UINT32_MAX; slot = kst_table_next(rows, slot + 1)) {
        const karst_placed_grid *placed = table_at(rows, slot);
        TRY(kst_check_placed(draft, placed));
        kst_scene_grid(draft, placed->grid.id)->users++;
    }
    return KARST_OK;
}
