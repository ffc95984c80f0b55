// Makes and frees mesh caches, and keeps their profiles and their region.
#include "mesh/cache.h"

#include "base/desc.h"
#include "base/error.h"
#include "mesh/options.h"

enum { DEFAULT_SIDE = 32, DEFAULT_MAX_SECTIONS = 1 << 20 };

/// The sections of a level that touch a host's box, as one region.
static region whole_sections(const karst_box *box, uint32_t level, uint32_t side) {
    const region all = region_all();
    region cells = box ? region_intersect(region_of_box(*box), &all) : all;
    if ((box && box->min.x > box->max.x) || region_is_empty(&cells)) return region_none();
    for (uint32_t axis = 0; axis < 3; axis++) {
        cells.min[axis] = cells.min[axis] >> level & -(int64_t)side;
        cells.max[axis] = cells.max[axis] >> level | (side - 1);
    }
    return cells;
}

static karst_status read_options(karst_mesh_cache *cache, const karst_mesh_cache_desc *desc) {
    karst_mesh_cache_desc options;
    TRY(DESC_READ(karst_mesh_cache_desc, &options, desc));
    TRY(kst_allocator_read(&cache->allocator, options.allocator));
    TRY(DESC_READ(karst_tasks, &cache->tasks, options.tasks));
    cache->side = options.section_side ? options.section_side : DEFAULT_SIDE;
    cache->max_sections = options.max_sections ? options.max_sections : DEFAULT_MAX_SECTIONS;
    cache->worker_count = threads_to_start(options.workers);
    if (cache->side != 16 && cache->side != 32 && cache->side != 64) {
        return FAIL(KARST_ERROR_ARGUMENT, "section_side is %u; it must be 16, 32 or 64", cache->side);
    }
    if (options.workers > KARST_POOL_MAX_THREADS) {
        return FAIL(KARST_ERROR_ARGUMENT, "workers is %u; a mesh cache has at most %d", options.workers,
                    KARST_POOL_MAX_THREADS);
    }
    for (uint32_t level = 0; level < MOST_LEVELS; level++) {
        cache->wanted[level] = whole_sections(NULL, level, cache->side);
        cache->followed[level] = region_none();
    }
    return KARST_OK;
}

karst_status karst_mesh_cache_create(const karst_mesh_cache_desc *desc, karst_mesh_cache **cache) {
    REQUIRE(cache);
    karst_mesh_cache draft = {0};
    TRY(read_options(&draft, desc));
    karst_mesh_cache *made = kst_allocate(&draft.allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = draft;
    karst_status status = ARRAY_PUSH(&made->allocator, &made->entries, (cache_entry){.state = ENTRY_GONE});
    if (status == KARST_OK && made->worker_count) {
        status = kst_crew_start(&made->allocator, made->worker_count, &made->workers);
    }
    if (status == KARST_OK) {
        *cache = made;
    } else {
        karst_mesh_cache_destroy(made);
    }
    return status;
}

void karst_mesh_cache_destroy(karst_mesh_cache *cache) {
    if (!cache) return;
    const karst_allocator *allocator = &cache->allocator;
    kst_cache_rest_workers(cache);
    if (cache->workers) kst_crew_stop(allocator, cache->workers);
    for (uint32_t slot = NO_ENTRY + 1; slot < cache->entries.count; slot++) {
        const cache_entry *entry = entry_at(cache, slot);
        if (entry->shown != entry->mesh) karst_mesh_destroy(entry->shown);
        karst_mesh_destroy(entry->mesh);
        karst_mesh_destroy(entry->staged);
    }
    kst_levels_free(&cache->held);
    ARRAY_FREE(allocator, &cache->step.slots);
    kst_queue_free(allocator, &cache->queue);
    kst_map_free(allocator, &cache->slots);
    ARRAY_FREE(allocator, &cache->entries);
    ARRAY_FREE(allocator, &cache->profiles);
    kst_release(allocator, cache, sizeof *cache);
}

/// Whether a mesh depends on the voxels across its section's edges and corners.
static bool reads_diagonals(const karst_mesh_desc *desc) {
    return desc->flags & (KARST_MESH_OCCLUSION | KARST_MESH_WATERTIGHT) ||
           (desc->mesher != KARST_MESHER_GREEDY && desc->mesher != KARST_MESHER_SIMPLE);
}

karst_status karst_mesh_cache_add_profile(karst_mesh_cache *cache, const karst_mesh_desc *desc,
                                          karst_mesh_profile *profile) {
    REQUIRE(cache);
    cache_profile added = {.id = cache->last_id + 1, .heeds = TOUCH_DIRECT | TOUCH_PRESENT};
    karst_mesh_desc *options = &added.recipe.desc;
    TRY(kst_mesh_desc_read(options, desc));
    TRY(kst_allocator_read(&added.recipe.allocator, options->allocator ? options->allocator : &cache->allocator));
    options->struct_size = sizeof *options;
    if (reads_diagonals(options)) added.heeds |= TOUCH_DIAGONAL;
    TRY(ARRAY_PUSH(&cache->allocator, &cache->profiles, added));
    cache->last_id = added.id;
    if (profile) profile->id = added.id;
    return KARST_OK;
}

karst_status karst_mesh_cache_remove_profile(karst_mesh_cache *cache, karst_mesh_profile profile) {
    REQUIRE(cache);
    cache_profile *removed = profile_with_id(cache, profile.id);
    if (!removed) {
        return FAIL(KARST_ERROR_ARGUMENT, "the mesh cache has no profile %llu", (unsigned long long)profile.id);
    }
    kst_cache_rest_workers(cache); // The host may be about to free what its mesher uses.
    for (uint32_t slot = NO_ENTRY + 1; removed->entry_count; slot++) {
        const cache_entry *entry = entry_at(cache, slot);
        if (entry->state != ENTRY_GONE && entry->profile == profile.id) kst_entry_evict(cache, slot);
    }
    const cache_profile *last = &cache->profiles.items[--cache->profiles.count];
    memmove(removed, removed + 1, (size_t)(last - removed) * sizeof *removed);
    return KARST_OK;
}

karst_status karst_mesh_cache_set_region(karst_mesh_cache *cache, const karst_box *box) {
    REQUIRE(cache);
    bool has_shrunk = false;
    for (uint32_t level = 0; level < MOST_LEVELS; level++) {
        const region wanted = cache->wanted[level] = whole_sections(box, level, cache->side);
        region *followed = &cache->followed[level];
        if (region_is_empty(followed) || region_contains(&wanted, followed)) continue;
        *followed = region_intersect(*followed, &wanted);
        has_shrunk = true;
    }
    for (uint32_t slot = NO_ENTRY + 1; has_shrunk && slot < cache->entries.count; slot++) {
        const cache_entry *entry = entry_at(cache, slot);
        if (entry->state != ENTRY_GONE && !region_holds_corner(&cache->wanted[entry->level], entry->corner)) {
            kst_entry_evict(cache, slot);
        }
    }
    return KARST_OK;
}

karst_status karst_mesh_cache_measure(const karst_mesh_cache *cache, karst_mesh_cache_stats *stats) {
    REQUIRE(cache);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_mesh_cache_stats"));
    karst_mesh_cache_stats measured = cache->stats;
    measured.waiting = cache->queue.heap.count + cache->is_behind;
    kst_desc_fill(stats, &measured, sizeof measured);
    return KARST_OK;
}
