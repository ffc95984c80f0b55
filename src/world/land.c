// Makes, copies, weighs and frees the states of endless grids.
#include "world/land.h"

#include "base/desc.h"
#include "base/error.h"
#include "base/hash.h"
#include "voxel/residue.h"

static const uint64_t usual_cache_bytes = UINT64_C(16) << 20;

static void drop_realm(realm *shared) {
    if (!refs_drop(&shared->refs, 1)) return;
    heap *memory = shared->files.memory;
    kst_cache_free(shared);
    karst_generator_destroy(shared->generator);
    kst_store_drop(shared->files.store);
    pthread_mutex_destroy(&shared->files.lock);
    pthread_mutex_destroy(&shared->lock);
    kst_release(&memory->allocator, shared, sizeof *shared);
    kst_heap_drop(memory);
}

static void free_land(endless *head) {
    land *dead = (land *)head;
    realm *shared = dead->shared;
    heap *memory = land_memory(dead);
    kst_shapes_drop(memory, dead->shapes);
    kst_ledger_drop(&shared->files, dead->edits);
    kst_node_drop(memory, dead->loaded.root);
    kst_release(&memory->allocator, dead, sizeof *dead);
    drop_realm(shared);
}

static karst_status restore_land(edit *current, const karst_grid *copy) {
    return kst_land_adopt(current, land_of(copy)->shapes, land_of(copy)->edits);
}

typedef struct value_search {
    ledger_visit base;
    const karst_grid *grid;
    hash_map *values;
} value_search;

static karst_status add_record_values(ledger_visit *self, const place *at, ledger *none, ledger *record) {
    (void)none;
    const value_search *search = (const value_search *)self;
    karst_grid bare = {.state.tree.at = *at, .memory = search->grid->memory, .blocks = search->grid->blocks};
    TRY(kst_record_read(&land_of(search->grid)->shared->files, record, at, &bare.state.tree.root));
    const karst_status status = kst_grid_values(&bare, search->values);
    kst_node_drop(bare.memory, bare.state.tree.root);
    return status;
}

static karst_status add_value(const karst_grid *grid, hash_map *values, karst_voxel value) {
    return !value || map_get(values, value, &(uint32_t){0}) ? KARST_OK
                                                            : kst_map_add(grid_allocator(grid), values, value, 0);
}

static karst_status add_land_values(const karst_grid *grid, hash_map *values) {
    const land *ground = land_of(grid);
    const word_array *slots = &ground->shared->generator->voxels;
    TRY(kst_ledger_compare(NULL, ground->edits, &(value_search){{region_all(), add_record_values}, grid, values}.base));
    if (map_get(values, OVERLAY_AIR, &(uint32_t){0})) kst_map_remove(values, OVERLAY_AIR, 0);
    for (size_t i = 0; i < slots->count; i++) TRY(add_value(grid, values, slots->items[i]));
    for (uint32_t i = 0; i < shape_count(ground->shapes); i++)
        TRY(add_value(grid, values, ground->shapes->items[i].drawn.value));
    return KARST_OK;
}

typedef struct record_weighing {
    ledger_visit base;
    archive *files;
    uint64_t records, bytes;
} record_weighing;

static karst_status weigh_record(ledger_visit *self, const place *at, ledger *other, ledger *record) {
    (void)at, (void)other;
    record_weighing *job = (record_weighing *)self;
    job->records += record != NULL;
    job->bytes += record ? kst_record_bytes(job->files, record) : 0;
    return KARST_OK;
}

static record_weighing weigh_records(const land *ground, ledger *except) {
    record_weighing job = {.base = {region_all(), weigh_record}, .files = &ground->shared->files};
    kst_ledger_compare(except, ground->edits, &job.base);
    return job;
}

static uint64_t unshared_bytes(const endless *older, const endless *newer) {
    const land *old = (const land *)older, *later = (const land *)newer;
    const record_weighing held = weigh_records(old, later ? later->edits : NULL);
    const uint64_t path_bytes = TOP_LEVEL * sizeof(ledger);
    return sizeof *old + held.bytes + held.records * path_bytes +
           kst_shapes_unshared_bytes(old->shapes, later ? later->shapes : NULL);
}

static const endless_calls land_calls = {.free = free_land,
                                         .edit = kst_land_edit,
                                         .gather = kst_land_gather,
                                         .get = kst_land_get,
                                         .raycast = kst_land_raycast,
                                         .values = add_land_values,
                                         .restore = restore_land,
                                         .unshared_bytes = unshared_bytes,
                                         .hash = kst_land_hash,
                                         .diff = kst_land_diff,
                                         .apply = kst_land_apply,
                                         .summarize = kst_land_summarize,
                                         .repair = kst_land_repair};

void kst_land_seal(land *draft) {
    const uint64_t shapes = shapes_hash(draft->shapes);
    draft->head.print =
        residue_sum(residue_of(kst_hash(&shapes, sizeof shapes, draft->shared->hash)), ledger_hash(draft->edits));
}

karst_status kst_land_draft(const land *ground, land **draft) {
    land *made = kst_allocate(&land_memory(ground)->allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    refs_add(&ground->shared->refs, 1);
    *made = (land){.head = {.refs = 1, .calls = &land_calls, .family = ground->shared, .print = ground->head.print},
                   .shared = ground->shared,
                   .shapes = shapes_retain(ground->shapes),
                   .edits = ledger_retain(ground->edits),
                   .loaded = tree_retain(&ground->loaded)};
    *draft = made;
    return KARST_OK;
}

karst_status kst_land_create(const karst_grid *grid, const karst_generator *generator, karst_store *store,
                             uint64_t cache_bytes, land **made) {
    realm *shared = kst_allocate(grid_allocator(grid), sizeof *shared);
    if (!shared) return KARST_ERROR_MEMORY;
    refs_add(&grid->memory->refs, 1);
    *shared = (realm){
        .refs = 1,
        .generator = generator_retain(generator),
        .extent = grid->extent,
        .hash = kst_hash(&grid->extent, sizeof grid->extent, kst_generator_hash(generator)),
        .files = {.memory = grid->memory, .extent = &shared->extent, .store = store ? kst_store_retain(store) : NULL},
        .cache.limit = cache_bytes ? cache_bytes : usual_cache_bytes};
    pthread_mutex_init(&shared->files.lock, NULL);
    pthread_mutex_init(&shared->lock, NULL);
    karst_status status = KARST_OK;
    if (!store)
        status =
            karst_store_create(KARST_DESC(karst_store_desc, .allocator = grid_allocator(grid)), &shared->files.store);
    if (status == KARST_OK) status = kst_land_draft(&(land){.shared = shared, .loaded = tree_empty()}, made);
    if (status == KARST_OK) kst_land_seal(*made);
    drop_realm(shared);
    return status;
}

const karst_generator *karst_grid_generator(const karst_grid *grid) {
    return grid && grid->endless ? land_of(grid)->shared->generator : NULL;
}

karst_status karst_grid_bind_generator(karst_grid *grid, const karst_generator *generator) {
    REQUIRE(grid);
    REQUIRE(generator);
    if (!grid->endless) return FAIL(KARST_ERROR_ARGUMENT, "the grid is not endless, so it has no generator");
    realm *shared = land_of(grid)->shared;
    karst_generator *old = shared->generator;
    if (kst_generator_hash(generator) != kst_generator_hash(old)) {
        return FAIL(KARST_ERROR_CONFLICT,
                    "the grid was made by version %u of the generator \"%.80s\"; this one has another name, version or "
                    "settings",
                    old->about.version, old->about.name);
    }
    shared->generator = generator_retain(generator);
    karst_generator_destroy(old);
    return KARST_OK;
}

karst_status karst_grid_measure_endless(const karst_grid *grid, karst_endless_stats *stats) {
    REQUIRE(grid);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_endless_stats"));
    if (!grid->endless) return FAIL(KARST_ERROR_ARGUMENT, "the grid is not endless; use karst_grid_measure");
    const land *ground = land_of(grid);
    realm *shared = ground->shared;
    const record_weighing held = weigh_records(ground, NULL);
    pthread_mutex_lock(&shared->lock);
    const karst_endless_stats facts = {.shapes = shape_count(ground->shapes),
                                       .records = held.records,
                                       .resident_bytes = held.bytes,
                                       .cache_bytes = shared->cache.bytes[0] + shared->cache.bytes[1],
                                       .generated = shared->generated,
                                       .generated_coarse = shared->generated_coarse};
    pthread_mutex_unlock(&shared->lock);
    kst_desc_fill(stats, &facts, sizeof facts);
    return KARST_OK;
}
