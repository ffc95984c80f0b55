// Keeps each entity's pose, and a tree of boxes over those that show a grid, in step with the scene.
#include "scene/index.h"

#include "base/error.h"

#include <pthread.h>

enum {
    SPARE_SLOTS = 64,
    /// Single changes wear the tree's quality down. It is built afresh after this many for each leaf.
    CHANGES_PER_LEAF = 4,
};

#define NO_CACHES UINT32_MAX

typedef struct slot_cache {
    pose placed;
    uint32_t entry; ///< One more than its place in `shown`, or 0.
    bool visible;   ///< Neither it nor an ancestor is disabled.
    bool touched;   ///< It is listed in `touched`, and not yet dealt with.
} slot_cache;

/// Kept for a visible slot that shows a grid, even an empty one.
typedef struct showing {
    instance shown;
    region span; ///< The grid's, when the box was made.
    uint32_t slot;
    uint32_t leaf; ///< 0 if it has no box.
    bool has_levels;
} showing;

struct scene_index {
    karst_allocator allocator;
    atomic_bool stale, reach_alarm;
    pthread_mutex_t lock; ///< Held while updating. Changes need none, since nobody reads a scene during one.
    bool lost;            ///< Nothing below is to be trusted.
    word_array pages;     ///< For each page of slots, where its caches start, or NO_CACHES. A file may use any few.
    ARRAY(slot_cache) caches;
    size_t given;       ///< The caches that pages have. The rest are spare, and zeros.
    word_array touched; ///< With room for every cache, so that touching never allocates.
    ARRAY(showing) shown;
    bvh boxes;
    size_t changes;     ///< To the tree, since it was built.
    size_t with_levels; ///< The leaves whose grids are drawn by levels.
};

karst_status kst_index_create(const karst_allocator *allocator, scene_index **created) {
    scene_index *index = kst_allocate(allocator, sizeof *index);
    if (!index) return KARST_ERROR_MEMORY;
    *index = (scene_index){.allocator = *allocator, .stale = true, .lost = true};
    if (pthread_mutex_init(&index->lock, NULL) != 0) {
        kst_release(allocator, index, sizeof *index);
        return FAIL(KARST_ERROR_MEMORY, "out of memory: the system refused a mutex");
    }
    *created = index;
    return KARST_OK;
}

void kst_index_destroy(scene_index *index) {
    if (!index) return;
    pthread_mutex_destroy(&index->lock);
    ARRAY_FREE(&index->allocator, &index->pages);
    ARRAY_FREE(&index->allocator, &index->caches);
    ARRAY_FREE(&index->allocator, &index->touched);
    ARRAY_FREE(&index->allocator, &index->shown);
    ARRAY_FREE(&index->allocator, &index->boxes.nodes);
    kst_release(&index->allocator, index, sizeof *index);
}

atomic_bool *kst_index_reach_alarm(scene_index *index) { return &index->reach_alarm; }

void kst_index_touch_all(scene_index *index) {
    index->lost = true;
    atomic_store_explicit(&index->stale, true, memory_order_relaxed);
}

static bool has_cache(const scene_index *index, uint32_t slot) {
    return slot / PAGE_ROWS < index->pages.count && index->pages.items[slot / PAGE_ROWS] != NO_CACHES;
}

/// False if a slot has no cache, and none is to spare.
static bool give_cache(scene_index *index, uint32_t slot) {
    if (has_cache(index, slot)) return true;
    if (slot / PAGE_ROWS >= index->pages.count || index->given == index->caches.count) return false;
    index->pages.items[slot / PAGE_ROWS] = (uint32_t)index->given;
    index->given += PAGE_ROWS;
    return true;
}

HOT slot_cache *cache_of(const scene_index *index, uint32_t slot) {
    INVARIANT(has_cache(index, slot));
    return &index->caches.items[index->pages.items[slot / PAGE_ROWS] + slot % PAGE_ROWS];
}

void kst_index_touch(scene_index *index, uint32_t slot) {
    if (index->lost || slot == SCENE_SLOT || !give_cache(index, slot)) {
        kst_index_touch_all(index);
    } else if (!cache_of(index, slot)->touched) {
        cache_of(index, slot)->touched = true;
        index->touched.items[index->touched.count++] = slot;
        atomic_store_explicit(&index->stale, true, memory_order_relaxed);
    }
}

static void drop_leaf(scene_index *index, showing *entry) {
    if (!entry->leaf) return;
    kst_bvh_remove(&index->boxes, entry->leaf);
    entry->leaf = 0;
    index->with_levels -= entry->has_levels;
    index->changes++;
}

/// While the index is lost, leaves are only made: the tree is built over them afterwards.
static karst_status fit_leaf(scene_index *index, showing *entry) {
    aabb box;
    drop_leaf(index, entry);
    entry->span = *grid_span(entry->shown.grid);
    entry->has_levels = is_drawn_by_levels(entry->shown.grid);
    if (!kst_instance_box(&entry->shown, &box)) return KARST_OK;
    TRY(kst_bvh_make_leaf(&index->allocator, &index->boxes, &box, (uint32_t)(entry - index->shown.items),
                          &entry->leaf));
    index->with_levels += entry->has_levels;
    if (!index->lost) kst_bvh_insert(&index->boxes, entry->leaf);
    return KARST_OK;
}

static void hide_slot(scene_index *index, uint32_t slot) {
    const uint32_t number = cache_of(index, slot)->entry;
    if (!number) return;
    showing *entry = &index->shown.items[number - 1];
    drop_leaf(index, entry);
    *entry = index->shown.items[--index->shown.count];
    if (entry->leaf) bvh_set_item(&index->boxes, entry->leaf, number - 1);
    cache_of(index, entry->slot)->entry = number;
    cache_of(index, slot)->entry = 0;
}

/// Works a living slot out from its parent's cache.
static karst_status refresh_slot(const karst_scene *scene, uint32_t slot) {
    scene_index *index = scene->index;
    const entity_row *row = entity_at(scene, slot);
    const slot_cache *parent = cache_of(index, row->parent);
    slot_cache *cache = cache_of(index, slot);
    cache->placed = kst_pose_compose(&parent->placed, local_transform(scene, slot));
    cache->visible = parent->visible && !row->disabled;
    cache->touched = false;

    const karst_placed_grid *placed = cache->visible ? placed_at(scene, slot) : NULL;
    if (!placed) {
        hide_slot(index, slot);
        return KARST_OK;
    }
    if (!cache->entry) {
        TRY(ARRAY_PUSH(&index->allocator, &index->shown, (showing){.slot = slot}));
        cache->entry = (uint32_t)index->shown.count;
    }
    showing *entry = &index->shown.items[cache->entry - 1];
    entry->shown = kst_instance_at(&cache->placed, entity_in(scene, slot), kst_scene_grid(scene, placed->grid.id)->grid,
                                   placed->voxel_size);
    return fit_leaf(index, entry);
}

/// Gives zeroed caches to the pages in use, and has a quarter as many to spare.
static karst_status lay_out_caches(const karst_scene *scene) {
    scene_index *index = scene->index;
    const table *links = &scene->entities.links;
    uint32_t used = 0;
    for (uint32_t number = 0; number < table_pages(links); number++) used += page_mask(table_page(links, number)) != 0;
    const size_t spare = scene->frozen ? 0 : used / 4 + 1, room = (used + spare) * PAGE_ROWS;
    index->pages.count = index->caches.count = index->given = 0;
    TRY(ARRAY_RESERVE(&index->allocator, &index->pages, table_pages(links) + spare));
    TRY(ARRAY_RESERVE(&index->allocator, &index->caches, room));
    TRY(ARRAY_RESERVE(&index->allocator, &index->touched, room));
    memset(index->caches.items, 0, room * sizeof *index->caches.items);
    index->caches.count = room;
    while (index->pages.count < table_pages(links) + spare) index->pages.items[index->pages.count++] = NO_CACHES;
    for (uint32_t number = 0; number < table_pages(links); number++) {
        if (page_mask(table_page(links, number))) (void)give_cache(index, number * PAGE_ROWS);
    }
    return KARST_OK;
}

static karst_status rebuild(const karst_scene *scene) {
    scene_index *index = scene->index;
    index->lost = true;
    index->touched.count = index->shown.count = index->changes = index->with_levels = 0;
    kst_bvh_clear(&index->boxes);
    TRY(lay_out_caches(scene));
    *cache_of(index, SCENE_SLOT) = (slot_cache){.placed.world = IDENTITY_TRANSFORM, .visible = true};
    for (uint32_t slot = slot_after(scene, SCENE_SLOT, SCENE_SLOT); slot; slot = slot_after(scene, slot, SCENE_SLOT))
        TRY(refresh_slot(scene, slot));
    TRY(kst_bvh_build(&index->allocator, &index->boxes));
    index->lost = false;
    return KARST_OK;
}

/// Refreshes each touched subtree. One that comes before its touched ancestor is refreshed twice, so the work is
/// capped, and past the cap the index is lost: by then a rebuild is the cheaper way.
static karst_status refresh_touched(const karst_scene *scene) {
    scene_index *index = scene->index;
    size_t budget = scene->entities.count / 4 + SPARE_SLOTS;
    index->lost = index->touched.count > budget;
    for (size_t i = 0; i < index->touched.count && !index->lost; i++) {
        const uint32_t top = index->touched.items[i];
        if (!cache_of(index, top)->touched) continue;
        if (!slot_is_alive(scene, top)) {
            cache_of(index, top)->touched = false;
            hide_slot(index, top);
            continue;
        }
        for (uint32_t slot = top; slot && !index->lost; slot = slot_after(scene, slot, top)) {
            index->lost = --budget == 0 || !give_cache(index, slot);
            if (!index->lost) TRY(refresh_slot(scene, slot));
        }
    }
    index->touched.count = 0;
    return KARST_OK;
}

static karst_status refresh_reaches(scene_index *index) {
    for (size_t i = 0; i < index->shown.count; i++) {
        showing *entry = &index->shown.items[i];
        const karst_grid *grid = entry->shown.grid;
        if (memcmp(&entry->span, grid_span(grid), sizeof entry->span) != 0 ||
            entry->has_levels != is_drawn_by_levels(grid))
            TRY(fit_leaf(index, entry));
    }
    return KARST_OK;
}

static bool is_current(scene_index *index) { return !atomic_load(&index->stale) && !atomic_load(&index->reach_alarm); }

static karst_status catch_up(const karst_scene *scene) {
    scene_index *index = scene->index;
    if (index->changes > (size_t)index->boxes.leaf_count * CHANGES_PER_LEAF + SPARE_SLOTS) index->lost = true;
    if (!index->lost) TRY(refresh_touched(scene));
    if (index->lost) {
        TRY(rebuild(scene));
    } else if (atomic_load(&index->reach_alarm)) {
        TRY(refresh_reaches(index));
    }
    atomic_store(&index->reach_alarm, false);
    atomic_store(&index->stale, false);
    return KARST_OK;
}

karst_status kst_index_update(const karst_scene *scene) {
    scene_index *index = scene->index;
    if (is_current(index)) return KARST_OK;
    pthread_mutex_lock(&index->lock);
    const karst_status status = is_current(index) ? KARST_OK : catch_up(scene);
    if (status != KARST_OK) kst_index_touch_all(index);
    pthread_mutex_unlock(&index->lock);
    return status;
}

const bvh *kst_index_boxes(const karst_scene *scene) { return &scene->index->boxes; }

const instance *kst_index_instance(const karst_scene *scene, uint32_t slot) {
    const uint32_t entry = cache_of(scene->index, slot)->entry;
    return entry ? kst_index_numbered(scene, entry - 1) : NULL;
}

size_t kst_index_count(const karst_scene *scene) { return scene->index->shown.count; }

const instance *kst_index_numbered(const karst_scene *scene, size_t number) {
    const showing *entry = &scene->index->shown.items[number];
    return entry->leaf ? &entry->shown : NULL;
}

uint32_t kst_index_leaf(const karst_scene *scene, size_t number) { return scene->index->shown.items[number].leaf; }

bool kst_index_has_levels(const karst_scene *scene) { return scene->index->with_levels != 0; }
