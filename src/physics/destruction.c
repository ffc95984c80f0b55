// Shares a step's budget among the cuts, and keeps the unfinished search in memory in step with the scene's record.
#include "physics/destruction.h"

#include "base/desc.h"
#include "base/hash.h"
#include "physics/detach.h"
#include "physics/physics.h"
#include "scene/copy.h"
#include "voxel/history.h"

/// What a search in memory was run on.
typedef struct premises {
    uint64_t rules;  ///< Its seeds, anchors, settings and blocks. If these differ, only running it again can tell.
    uint64_t voxels; ///< If only these differ, its sites can.
} premises;

struct wrecker {
    const karst_allocator *allocator;
    flood search; ///< A cache, like the next three.
    premises known;
    anchors held;
    seed_array seeds;

    wreckage found;
    uint64_t work;

    // From the beginning to the end.
    karst_destruction_settings settings;
    karst_scene *before; ///< A draft to go back to.
    size_t pieces_before, debris_before;
    uint64_t work_before;
};

void kst_wrecker_clear(wrecker *crew) {
    if (crew) crew->work = crew->found.pieces.count = crew->found.debris.count = 0;
}

void kst_wrecker_free(wrecker *crew) {
    if (!crew) return;
    kst_flood_free(&crew->search);
    ARRAY_FREE(crew->allocator, &crew->held.boxes);
    ARRAY_FREE(crew->allocator, &crew->seeds);
    ARRAY_FREE(crew->allocator, &crew->found.pieces);
    ARRAY_FREE(crew->allocator, &crew->found.debris);
    kst_release(crew->allocator, crew, sizeof *crew);
}

static karst_status read_premises(const wrecker *crew, size_t seed_count, premises *read) {
    const karst_grid *grid = crew->held.placed.grid;
    const uint64_t voxels[] = {grid_line(grid), grid->endless ? grid->endless->print : grid->state.version};
    uint64_t stamp;
    TRY(kst_anchors_stamp(&crew->held, &crew->search.map.bounds, &stamp));
    *read = (premises){kst_hash(crew->seeds.items, seed_count * sizeof(seed_row),
                                stamp ^ kst_blocks_hash(grid->blocks) ^ crew->settings.min_voxels),
                       kst_hash(voxels, sizeof voxels, 0)};
    return KARST_OK;
}

static void start_search(wrecker *crew, size_t seed_count) {
    kst_flood_free(&crew->search);
    crew->search = (flood){.map = kst_sites_begin(crew->allocator, crew->held.placed.grid),
                           .held = &crew->held,
                           .seeds = crew->seeds.items,
                           .seed_count = seed_count,
                           .min_voxels = crew->settings.min_voxels};
}

/// Brings the search in memory to where the record says, unless something that it had read has changed since. Both
/// ways of finding out give the same answer, since a second run reads the same until it meets the change.
static karst_status resume_search(wrecker *crew, const search_row *record, bool *resumed) {
    flood *search = &crew->search;
    const karst_grid *grid = crew->held.placed.grid;
    *resumed = false;
    if (record->seed_count > crew->seeds.count) return KARST_OK;
    if (search->map.memory == grid->memory && search->map.work == record->work && search->map.print == record->print) {
        premises now;
        TRY(read_premises(crew, (size_t)record->seed_count, &now));
        *resumed = now.rules == crew->known.rules;
        search->map.grid = grid;
        search->seeds = crew->seeds.items;
        if (*resumed) return now.voxels == crew->known.voxels ? KARST_OK : kst_sites_refresh(&search->map, resumed);
    }
    start_search(crew, (size_t)record->seed_count);
    TRY(kst_flood_run(search, record->work));
    *resumed = search->map.work == record->work && search->map.print == record->print;
    return KARST_OK;
}

static karst_status drop_seeds(wrecker *crew, karst_scene *scene, uint32_t slot, size_t count) {
    return kst_builtin_set(scene, &kst_seeds_type, slot, crew->seeds.items + count, crew->seeds.count - count);
}

/// Has the draft keep a grid's voxels, if it has the grid and does not yet.
static karst_status keep_voxels(const wrecker *crew, karst_grid_id id) {
    scene_grid *entry = kst_scene_grid(crew->before, id.id);
    if (!entry || entry->grid->frozen) return KARST_OK;
    karst_grid *live = entry->grid;
    TRY(karst_grid_freeze(live, &entry->grid));
    karst_grid_destroy(live);
    return KARST_OK;
}

/// Runs the search until it is done or the step's work has reached `limit`.
static karst_status advance(karst_physics *physics, uint32_t slot, uint64_t limit) {
    wrecker *crew = physics->wrecker;
    flood *search = &crew->search;
    const uint64_t done = search->map.work;
    TRY(kst_flood_run(search, done + MIN(limit - crew->work, UINT64_MAX - done)));
    crew->work += search->map.work - done;
    if (search->stage != STAGE_DONE) {
        const search_row record = {crew->held.placed.entity, search->seed_count, search->map.work, search->map.print};
        TRY(read_premises(crew, search->seed_count, &crew->known));
        return kst_builtin_set(physics->scene, &kst_search_type, SCENE_SLOT, &record, 1);
    }
    if (search->loose.count) TRY(keep_voxels(crew, placed_at(physics->scene, slot)->grid));
    TRY(kst_detach(physics, search, &crew->found));
    TRY(drop_seeds(crew, physics->scene, slot, search->seed_count));
    kst_flood_free(search);
    return KARST_OK;
}

/// Takes up a slot's cuts: from a record, or with NULL from the start.
static karst_status take_turn(karst_physics *physics, uint32_t slot, const search_row *record, uint64_t limit) {
    wrecker *crew = physics->wrecker;
    bool is_ready = true;
    if (!placed_at(physics->scene, slot)) return kst_builtin_set(physics->scene, &kst_seeds_type, slot, NULL, 0);
    TRY(kst_read_seeds(physics->scene, slot, &crew->seeds));
    if (!crew->seeds.count) return KARST_OK;
    TRY(kst_anchors_read(&crew->held, physics->scene, slot, crew->settings.ground_span));
    if (record) TRY(resume_search(crew, record, &is_ready));
    if (!record) start_search(crew, crew->seeds.count);
    return is_ready ? advance(physics, slot, limit) : KARST_OK;
}

/// A search that has to start afresh goes to the back of the queue, so that it cannot hold up the others for ever.
static karst_status search_cuts(karst_physics *physics, uint64_t budget) {
    karst_scene *scene = physics->scene;
    wrecker *crew = physics->wrecker;
    const uint64_t limit = crew->work + MIN(budget, UINT64_MAX - crew->work);
    search_row record;
    TRY(kst_builtin_get(scene, &kst_search_type, SCENE_SLOT, &record, NULL));
    TRY(kst_builtin_set(scene, &kst_search_type, SCENE_SLOT, NULL, 0));
    uint32_t slot = karst_entity_exists(scene, record.entity) ? slot_of(record.entity) : 0;
    if (slot) TRY(take_turn(physics, slot, &record, limit));
    while (crew->work < limit && karst_scene_has_cuts(scene)) {
        slot = kst_next_cut_slot(scene, slot);
        TRY(take_turn(physics, slot, NULL, limit));
    }
    return KARST_OK;
}

karst_status kst_destruction_begin(karst_physics *physics, uint64_t budget) {
    karst_scene *scene = physics->scene;
    bool has_record;
    TRY(kst_builtin_get(scene, &kst_search_type, SCENE_SLOT, &(search_row){0}, &has_record));
    if (!has_record && physics->wrecker) kst_flood_free(&physics->wrecker->search);
    if (!has_record && !karst_scene_has_cuts(scene)) return KARST_OK;
    if (!physics->wrecker) physics->wrecker = kst_allocate_zeroed(physics->allocator, sizeof(wrecker));
    wrecker *crew = physics->wrecker;
    if (!crew) return KARST_ERROR_MEMORY;
    crew->allocator = physics->allocator;
    crew->pieces_before = crew->found.pieces.count;
    crew->debris_before = crew->found.debris.count;
    crew->work_before = crew->work;
    TRY(kst_builtin_get(scene, &kst_destruction_type, SCENE_SLOT, &crew->settings, NULL));
    TRY(kst_scene_draft(scene, &crew->before));
    return search_cuts(physics, budget ? budget : crew->settings.budget);
}

karst_status kst_destruction_end(karst_physics *physics, karst_status status) {
    wrecker *crew = physics->wrecker;
    if (!crew || !crew->before) return status;
    if (status == KARST_OK) {
        karst_scene_destroy(crew->before);
    } else {
        const uint32_t serial = crew->before->serial;
        kst_census_clear(physics);
        kst_flood_free(&crew->search);
        kst_scene_adopt(physics->scene, crew->before);
        physics->scene->serial = serial;
        crew->found.pieces.count = crew->pieces_before;
        crew->found.debris.count = crew->debris_before;
        crew->work = crew->work_before;
    }
    crew->before = NULL;
    return status;
}

karst_status karst_physics_detach(karst_physics *physics, uint64_t budget) {
    REQUIRE(physics);
    kst_wrecker_clear(physics->wrecker);
    return kst_destruction_end(physics, kst_destruction_begin(physics, budget));
}

karst_status karst_physics_wreckage(const karst_physics *physics, karst_wreckage *result) {
    REQUIRE(physics);
    REQUIRE(result);
    TRY(kst_desc_check(result, "karst_wreckage"));
    const wrecker *crew = physics->wrecker;
    karst_wreckage all = {0};
    if (crew) {
        all = (karst_wreckage){.pieces = crew->found.pieces.items,
                               .piece_count = crew->found.pieces.count,
                               .debris = crew->found.debris.items,
                               .debris_count = crew->found.debris.count,
                               .detached = crew->found.debris.count,
                               .work = crew->work};
    }
    for (size_t i = 0; i < all.piece_count; i++) all.detached += all.pieces[i].voxels;
    kst_desc_fill(result, &all, sizeof all);
    return KARST_OK;
}
