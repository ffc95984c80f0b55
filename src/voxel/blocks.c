// Makes, shares, copies and hashes block sets.
#include "base/desc.h"
#include "base/error.h"
#include "base/hash.h"
#include "voxel/block_table.h"
#include "voxel/history.h"

static void drop_table(const karst_allocator *allocator, block_table *table) {
    if (!table || !refs_drop(&table->refs, 1)) return;
    kst_catalog_free(allocator, &table->blocks);
    kst_catalog_free(allocator, &table->textures);
    kst_release(allocator, table, sizeof *table);
}

static karst_status copy_table(const karst_allocator *allocator, const block_table *old, block_table *fresh) {
    memcpy(fresh->materials, old->materials, sizeof old->materials);
    memcpy(fresh->shows, old->shows, sizeof old->shows);
    memcpy(fresh->blocks_with_trait, old->blocks_with_trait, sizeof old->blocks_with_trait);
    fresh->seed = old->seed;
    fresh->traits = old->traits;
    fresh->unplain = old->unplain;
    TRY(kst_catalog_copy(allocator, &old->blocks, &fresh->blocks));
    return kst_catalog_copy(allocator, &old->textures, &fresh->textures);
}

karst_status kst_blocks_make_writable(karst_blocks *blocks) {
    if (blocks->frozen) return FAIL(KARST_ERROR_ARGUMENT, "the block set of a frozen grid cannot be changed");
    block_table *old = blocks->table;
    if (old && refs_alone(&old->refs)) {
        atomic_store_explicit(&old->hash, 0, memory_order_relaxed);
        return KARST_OK;
    }

    block_table *fresh = kst_allocate_zeroed(&blocks->allocator, sizeof *fresh);
    if (!fresh) return KARST_ERROR_MEMORY;
    atomic_init(&fresh->refs, 1);
    const karst_status status = old ? copy_table(&blocks->allocator, old, fresh) : KARST_OK;
    if (status == KARST_OK) blocks->table = fresh;
    drop_table(&blocks->allocator, status == KARST_OK ? old : fresh);
    return status;
}

static karst_status create_handle(const karst_allocator *allocator, block_table *table, bool frozen,
                                  karst_blocks **blocks) {
    karst_blocks *made = kst_allocate(allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made =
        (karst_blocks){.refs = 1, .frozen = frozen, .origin = (uintptr_t)made, .allocator = *allocator, .table = table};
    if (!frozen && pthread_mutex_init(&made->users_lock, NULL) != 0) {
        kst_release(allocator, made, sizeof *made);
        return FAIL(KARST_ERROR_MEMORY, "out of memory: the system refused a mutex");
    }
    if (table) refs_add(&table->refs, 1);
    *blocks = made;
    return KARST_OK;
}

karst_status karst_blocks_create(const karst_blocks_desc *desc, karst_blocks **blocks) {
    REQUIRE(blocks);
    karst_blocks_desc options;
    karst_allocator allocator;
    TRY(DESC_READ(karst_blocks_desc, &options, desc));
    TRY(kst_allocator_read(&allocator, options.allocator));
    return create_handle(&allocator, NULL, false, blocks);
}

void karst_blocks_destroy(karst_blocks *blocks) {
    if (!blocks || !refs_drop(&blocks->refs, 1)) return;
    drop_table(&blocks->allocator, blocks->table);
    if (!blocks->frozen) pthread_mutex_destroy(&blocks->users_lock);
    kst_release(&blocks->allocator, blocks, sizeof *blocks);
}

karst_blocks *kst_blocks_retain(karst_blocks *blocks) {
    refs_add(&blocks->refs, 1);
    return blocks;
}

bool kst_blocks_is_frozen(const karst_blocks *blocks) { return blocks->frozen; }

karst_status kst_blocks_copy(const karst_blocks *blocks, bool frozen, karst_blocks **copy) {
    TRY(create_handle(&blocks->allocator, blocks->table, frozen, copy));
    if (frozen) (*copy)->origin = blocks->origin;
    (*copy)->retired_block = blocks->retired_block;
    (*copy)->retired_texture = blocks->retired_texture;
    return KARST_OK;
}

uint64_t kst_blocks_identity(const karst_blocks *blocks) { return blocks->origin; }

karst_status kst_blocks_create_beside(const karst_blocks *other, karst_blocks **created) {
    return create_handle(&other->allocator, NULL, false, created);
}

bool kst_blocks_are_beside(const karst_blocks *a, const karst_blocks *b) {
    return a->allocator.release == b->allocator.release && a->allocator.user == b->allocator.user;
}

uint64_t kst_blocks_unshared_bytes(const karst_blocks *older, const karst_blocks *newer) {
    const block_table *held = older->table, *later = newer ? newer->table : NULL;
    if (!held || held == later) return 0;
    return sizeof *held + kst_catalog_unshared_bytes(&held->blocks, later ? &later->blocks : NULL) +
           kst_catalog_unshared_bytes(&held->textures, later ? &later->textures : NULL);
}

void kst_blocks_assign(karst_blocks *blocks, const karst_blocks *source) {
    if (kst_blocks_same(blocks, source)) return;
    blocks->retired_block = MAX(blocks->retired_block, karst_blocks_last_id(blocks));
    blocks->retired_texture = MAX(blocks->retired_texture, karst_blocks_last_texture_id(blocks));
    if (source->table) refs_add(&source->table->refs, 1);
    drop_table(&blocks->allocator, blocks->table);
    blocks->table = source->table;
}

static uint64_t hash_table(const block_table *table) {
    uint64_t hash = table->seed;
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        const uint8_t *fields = (const uint8_t *)&table->materials[id] + MATERIAL_FIELDS_OFFSET;
        if (table->materials[id].struct_size) hash = kst_hash(fields, MATERIAL_FIELDS_BYTES, hash + id);
    }
    return kst_catalog_hash(&table->textures, kst_catalog_hash(&table->blocks, hash) + table->blocks.entries.count);
}

uint64_t kst_blocks_hash(const karst_blocks *blocks) {
    block_table *table = blocks->table;
    if (!table) return 0;
    uint64_t hash = atomic_load_explicit(&table->hash, memory_order_relaxed);
    if (hash == 0) {
        hash = hash_table(table);
        atomic_store_explicit(&table->hash, hash, memory_order_relaxed);
    }
    return hash;
}

uint64_t karst_blocks_hash(const karst_blocks *blocks) { return blocks ? kst_blocks_hash(blocks) : 0; }

bool kst_blocks_same(const karst_blocks *a, const karst_blocks *b) { return a->table == b->table; }

void kst_blocks_adopt(karst_blocks *blocks, karst_blocks *copy) {
    if (kst_blocks_same(blocks, copy)) return;
    block_table *old = blocks->table;
    blocks->table = copy->table;
    copy->table = old;
}

karst_status karst_blocks_set_seed(karst_blocks *blocks, uint32_t seed) {
    REQUIRE(blocks);
    TRY(kst_blocks_make_writable(blocks));
    blocks->table->seed = seed;
    return KARST_OK;
}

uint32_t karst_blocks_seed(const karst_blocks *blocks) { return blocks && blocks->table ? blocks->table->seed : 0; }
