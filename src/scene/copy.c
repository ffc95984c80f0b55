// Freezes, restores and compares scenes.
#include "scene/copy.h"

#include "base/error.h"
#include "scene/index.h"
#include "scene/type.h"
#include "voxel/blocks.h"
#include "voxel/history.h"
#include "world/saving.h"

#include <karst/history.h>

static karst_status hand_over(karst_status status, karst_scene *made, karst_scene **result) {
    if (status == KARST_OK) {
        *result = made;
    } else {
        karst_scene_destroy(made);
    }
    return status;
}

static karst_status fill_copy(karst_scene *copy, const karst_scene *scene) {
    TRY(ARRAY_RESERVE(&copy->allocator, &copy->components, scene->components.count));
    TRY(ARRAY_RESERVE(&copy->allocator, &copy->grids, scene->grids.count));
    for (size_t i = 0; i < scene->components.count; i++) {
        const component_table *source = &scene->components.items[i];
        copy->components.items[copy->components.count++] =
            (component_table){type_retain(source->type), table_retain(&source->rows), source->builtin};
    }
    for (size_t i = 0; i < scene->grids.count; i++) {
        const scene_grid *source = &scene->grids.items[i];
        copy->grids.items[copy->grids.count++] =
            (scene_grid){.id = source->id,
                         .name = label_retain(source->name),
                         .grid = grid_retain(source->grid),
                         .origin = grid_retain(source->origin ? source->origin : source->grid),
                         .users = source->users};
    }
    return KARST_OK;
}

karst_status kst_scene_draft(const karst_scene *scene, karst_scene **draft) {
    karst_scene *made = kst_allocate(&scene->allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = (karst_scene){
        .allocator = scene->allocator, .entities = scene->entities, .serial = scene->serial, .family = scene->family};
    table_retain(&made->entities.links);
    table_retain(&made->entities.transforms);
    return hand_over(fill_copy(made, scene), made, draft);
}

static void replace_grid(scene_grid *entry, karst_grid *grid) {
    karst_grid_destroy(entry->grid);
    entry->grid = grid;
}

static karst_status freeze_grid(scene_grid *entry, bool is_for_undo, const karst_scene *earlier) {
    if (entry->grid->frozen) return KARST_OK;
    const scene_grid *kept = earlier ? kst_scene_grid(earlier, entry->id) : NULL;
    if (kept && kept->origin == entry->origin && kst_grid_same(kept->grid, entry->grid) &&
        kept->grid->state.version == entry->grid->state.version) {
        replace_grid(entry, grid_retain(kept->grid));
        return KARST_OK;
    }
    karst_grid *copy;
    TRY(karst_grid_freeze(entry->grid, &copy));
    replace_grid(entry, copy);
    return is_for_undo ? kst_grid_unload(copy) : KARST_OK;
}

static karst_status freeze_scene(const karst_scene *scene, bool is_for_undo, const karst_scene *earlier,
                                 karst_scene **frozen) {
    karst_scene *made;
    TRY(kst_scene_draft(scene, &made));
    made->frozen = true;
    karst_status status = KARST_OK;
    for (size_t i = 0; i < made->grids.count && status == KARST_OK; i++)
        status = freeze_grid(&made->grids.items[i], is_for_undo, earlier);
    if (status == KARST_OK) status = kst_index_create(&made->allocator, &made->index);
    return hand_over(status, made, frozen);
}

karst_status kst_scene_freeze(const karst_scene *scene, const karst_scene *earlier, karst_scene **frozen) {
    return freeze_scene(scene, true, earlier, frozen);
}

karst_status karst_scene_freeze(const karst_scene *scene, karst_scene **frozen) {
    REQUIRE(scene);
    REQUIRE(frozen);
    return freeze_scene(scene, false, NULL, frozen);
}

/// Whether a change to an entity's links can have moved or hidden it, rather than only its siblings or children.
static bool links_matter(const entity_row *a, const entity_row *b) {
    return !a || !b || a->generation != b->generation || a->parent != b->parent || a->disabled != b->disabled;
}

static void touch_differences(karst_scene *scene, const karst_scene *draft) {
    const entity_tables *old = &scene->entities, *fresh = &draft->entities;
    const table *old_placed = &scene->components.items[PLACED_TYPE].rows,
                *placed = &draft->components.items[PLACED_TYPE].rows;
    if (old->links.list == fresh->links.list && old->transforms.list == fresh->transforms.list &&
        old_placed->list == placed->list)
        return;
    for (uint32_t number = 0; number < MAX(table_pages(&old->links), table_pages(&fresh->links)); number++) {
        const uint64_t moved = kst_table_differences(&old->transforms, &fresh->transforms, number) |
                               kst_table_differences(old_placed, placed, number);
        for (uint64_t left = moved | kst_table_differences(&old->links, &fresh->links, number); left;) {
            const uint32_t row = take_bit(&left), slot = number * PAGE_ROWS + row;
            if (moved >> row & 1 || links_matter(table_row(&old->links, slot), table_row(&fresh->links, slot)))
                kst_index_touch(scene->index, slot);
        }
    }
}

#define SWAP(a, b)                                                                                                     \
    do {                                                                                                               \
        uint8_t swapped_[sizeof(a)];                                                                                   \
        memcpy(swapped_, &(a), sizeof(a));                                                                             \
        memcpy(&(a), &(b), sizeof(a));                                                                                 \
        memcpy(&(b), swapped_, sizeof(a));                                                                             \
    } while (0)

void kst_scene_adopt(karst_scene *scene, karst_scene *draft) {
    touch_differences(scene, draft);
    for (size_t i = 0; i < draft->grids.count; i++) {
        scene_grid *entry = &draft->grids.items[i];
        if (entry->origin) {
            if (!kst_grid_same(entry->origin, entry->grid)) kst_grid_restore(entry->origin, entry->grid);
            replace_grid(entry, entry->origin);
            entry->origin = NULL;
        }
        const scene_grid *old = kst_scene_grid(scene, entry->id);
        if (old && old->grid != entry->grid) kst_index_touch_all(scene->index);
    }
    for (size_t i = 0; i < scene->grids.count; i++) scene->grids.items[i].grid->reach_alarm = NULL;
    for (size_t i = 0; i < draft->grids.count; i++)
        draft->grids.items[i].grid->reach_alarm = kst_index_reach_alarm(scene->index);
    SWAP(scene->grids, draft->grids);
    SWAP(scene->components, draft->components);
    SWAP(scene->entities, draft->entities);
    scene->serial = MAX(scene->serial, draft->serial);
    scene->first_free_page = 0;
    karst_scene_destroy(draft);
}

/// Brings a draft of the past up to the types that the scene has now.
static karst_status use_present_types(karst_scene *draft, const karst_scene *scene) {
    for (size_t i = 0; i < scene->components.count; i++) {
        component_type *type = scene->components.items[i].type;
        if (i == draft->components.count) TRY(kst_type_add(draft, type_retain(type)));
        component_table *past = &draft->components.items[i];
        past->builtin = scene->components.items[i].builtin;
        if (past->type == type) continue;
        component_table moved = component_table_of(type_retain(type));
        moved.builtin = past->builtin;
        const karst_status status = kst_type_convert(&draft->allocator, past, &moved);
        if (status == KARST_OK) SWAP(*past, moved);
        kst_component_table_drop(&draft->allocator, &moved);
        TRY(status);
    }
    return KARST_OK;
}

/// Whether a live grid is as it was when frozen. Packing changes its root but not its version, and undoing changes its
/// version but not to a new root.
static bool has_kept_content(const karst_grid *live, const scene_grid *then) {
    if (kst_grid_same(live, then->grid)) return true;
    return live == then->origin && live->state.version == then->grid->state.version &&
           kst_blocks_same(live->blocks, then->grid->blocks);
}

/// Makes a live grid to stand in for a frozen one's origin, with the same block set if that is still the origin's.
static karst_status create_stand_in(const scene_grid *entry, karst_grid **made) {
    TRY(karst_grid_copy(entry->grid, NULL, made));
    if (kst_blocks_identity(entry->grid->blocks) == kst_blocks_identity(entry->origin->blocks))
        grid_use_blocks(*made, entry->origin->blocks);
    return KARST_OK;
}

/// A grid that has left the scene comes back itself if it is as it was. Otherwise somebody may be using it, and a copy
/// takes its place.
static karst_status revive_grid(scene_grid *entry, const karst_scene *scene) {
    const bool is_ours = entry->origin->reach_alarm == kst_index_reach_alarm(scene->index);
    if ((is_ours || !entry->origin->reach_alarm) && has_kept_content(entry->origin, entry)) {
        replace_grid(entry, grid_retain(entry->origin));
        return KARST_OK;
    }
    if (is_ours) return KARST_OK;
    // The copy that stood in for it before, if any, is still in the scene, and keeps its address.
    const scene_grid *present = kst_scene_grid(scene, entry->id);
    karst_grid *stand_in;
    if (present && grids_are_kin(present->grid, entry->grid) &&
        memcmp(&present->grid->extent, &entry->grid->extent, sizeof(region)) == 0) {
        stand_in = grid_retain(present->grid);
    } else {
        TRY(create_stand_in(entry, &stand_in));
    }
    karst_grid_destroy(entry->origin);
    entry->origin = stand_in;
    return KARST_OK;
}

/// An endless grid takes back its edits, but keeps what it has loaded. That may fail, so it is done on a copy.
static karst_status match_loaded(scene_grid *entry) {
    if (!entry->grid->endless || entry->grid->endless->print == entry->origin->endless->print) return KARST_OK;
    karst_grid *matched;
    TRY(kst_grid_copy_apart(entry->origin, &matched));
    const karst_status status = karst_grid_restore(matched, entry->grid);
    replace_grid(entry, matched);
    return status;
}

karst_status karst_scene_restore(karst_scene *scene, const karst_scene *frozen) {
    REQUIRE(frozen);
    TRY(kst_scene_check_editable(scene));
    if (!frozen->frozen || frozen->family != scene->family) {
        return FAIL(KARST_ERROR_ARGUMENT, "a scene can only be restored from a frozen copy of itself");
    }
    karst_scene *draft;
    TRY(kst_scene_draft(frozen, &draft));
    karst_status status = use_present_types(draft, scene);
    for (size_t i = 0; i < draft->grids.count && status == KARST_OK; i++)
        status = revive_grid(&draft->grids.items[i], scene);
    for (size_t i = 0; i < draft->grids.count && status == KARST_OK; i++) status = match_loaded(&draft->grids.items[i]);
    if (status == KARST_OK) {
        kst_scene_adopt(scene, draft);
    } else {
        karst_scene_destroy(draft);
    }
    return status;
}

static bool grid_unchanged(const scene_grid *now, const scene_grid *then) {
    return now->id == then->id && now->name == then->name && has_kept_content(now->grid, then);
}

static const table *rows_of_type(const karst_scene *scene, size_t index) {
    static const table none;
    return index < scene->components.count ? &scene->components.items[index].rows : &none;
}

bool kst_scene_unchanged(const karst_scene *scene, const karst_scene *frozen) {
    bool same = scene->grids.count == frozen->grids.count &&
                kst_table_equal(&scene->entities.links, &frozen->entities.links) &&
                kst_table_equal(&scene->entities.transforms, &frozen->entities.transforms);
    for (size_t i = 0; same && i < scene->components.count; i++)
        same = kst_table_equal(rows_of_type(scene, i), rows_of_type(frozen, i));
    for (size_t i = 0; same && i < scene->grids.count; i++)
        same = grid_unchanged(&scene->grids.items[i], &frozen->grids.items[i]);
    return same;
}

/// `sets` are those that have been weighed.
static karst_status weigh_grids(const karst_scene *older, const karst_scene *newer, hash_map *sets, uint64_t *bytes) {
    for (size_t i = 0; i < older->grids.count; i++) {
        const karst_grid *held = older->grids.items[i].grid;
        const karst_grid *later = karst_scene_grid(newer, (karst_grid_id){older->grids.items[i].id});
        if (held == later) continue;
        uint64_t voxel_bytes;
        TRY(kst_grid_unshared_bytes(held, later, &voxel_bytes));
        *bytes += sizeof *held + voxel_bytes;
        uint32_t unused;
        const uint64_t set = kst_blocks_identity(held->blocks);
        if (map_get(sets, set, &unused)) continue;
        TRY(kst_map_add(&older->allocator, sets, set, 0));
        *bytes += kst_blocks_unshared_bytes(held->blocks, karst_grid_blocks(later));
    }
    return KARST_OK;
}

karst_status kst_scene_unshared_bytes(const karst_scene *older, const karst_scene *newer, uint64_t *bytes) {
    *bytes = sizeof *older + older->grids.capacity * sizeof(scene_grid) +
             older->components.capacity * sizeof(component_table) +
             kst_table_unshared_bytes(&older->entities.links, &newer->entities.links) +
             kst_table_unshared_bytes(&older->entities.transforms, &newer->entities.transforms);
    for (size_t i = 0; i < older->components.count; i++)
        *bytes += kst_table_unshared_bytes(rows_of_type(older, i), rows_of_type(newer, i));
    hash_map sets = {0};
    const karst_status status = weigh_grids(older, newer, &sets, bytes);
    kst_map_free(&older->allocator, &sets);
    return status;
}
