// Lays block sets out for the GPU.
#include "gpu/looks.h"

#include "base/hash.h"
#include "voxel/appearance.h"
#include "voxel/block_table.h"
#include "voxel/history.h"

/// The directory's entries, from 1: the blocks and then the textures.
static const definition *listed_definition(const karst_blocks *blocks, uint32_t entry) {
    const uint32_t count = karst_blocks_last_id(blocks);
    return entry <= count ? (const definition *)kst_block_def(blocks, entry)
                          : (const definition *)kst_texture_def(blocks, entry - count);
}

/// Gives a set's size in words, and writes them unless `words` is NULL.
static size_t lay_out(const karst_blocks *blocks, uint32_t *words) {
    const uint32_t count = karst_blocks_last_id(blocks), entries = count + karst_blocks_last_texture_id(blocks),
                   directory = count + 1;
    size_t size = (size_t)directory + 1 + entries;
    for (uint32_t entry = 1; entry <= entries; entry++) {
        const definition *listed = listed_definition(blocks, entry);
        if (listed && words) {
            words[directory + entry] = (uint32_t)size;
            memcpy(words + size, listed->words, listed->word_count * sizeof *words);
            if (entry <= count && kst_render_class(blocks, entry) == KARST_TRANSPARENT)
                words[size + BLOCK_TRAITS] |= TRAIT_BLENDED;
        }
        size += listed ? listed->word_count : 0;
    }
    for (uint32_t id = 0; words && id <= count; id++) words[id] = id ? karst_blocks_look(blocks, id) : UNDEFINED_LOOK;
    if (words) words[directory] = karst_blocks_seed(blocks);
    return size;
}

/// Shaders take all above it for matte.
static uint32_t highest_material(const karst_blocks *blocks) {
    uint32_t id = KARST_MATTE - 1;
    while (id > 0 && !material_shows(blocks, id)) id--;
    return id;
}

static void lay_out_materials(const listed_set *listed, uint32_t *start) {
    start[-1] = listed->materials;
    for (uint32_t id = 1; id <= listed->materials; id++) {
        const karst_material *found = kst_find_material(listed->blocks, id);
        if (!found) found = kst_find_material(NULL, KARST_MATTE);
        const float words[MATERIAL_WORDS] = {[MATERIAL_SMOOTHNESS] = found->smoothness,
                                             [MATERIAL_METAL] = found->metal,
                                             [MATERIAL_EMISSION] = found->emission,
                                             [MATERIAL_TRANSPARENCY] = found->transparency,
                                             [MATERIAL_IOR] = found->ior,
                                             [MATERIAL_DENSITY] = found->density,
                                             [MATERIAL_SCATTERING] = found->scattering};
        memcpy(start - 1 - (size_t)id * MATERIAL_WORDS, words, sizeof words);
    }
}

void kst_looks_begin(const karst_allocator *allocator, look_table *looks) {
    kst_map_clear(allocator, &looks->sets_by_hash);
    looks->sets.count = looks->word_count = 0;
    looks->hash = 0;
    looks->has_materials = false;
}

karst_status kst_looks_add(const karst_allocator *allocator, look_table *looks, const karst_blocks *blocks,
                           uint32_t *start) {
    const uint64_t hash = blocks ? kst_blocks_hash(blocks) : 0;
    if (map_get(&looks->sets_by_hash, hash, start)) return KARST_OK;
    if (!hash) blocks = NULL;
    const uint32_t materials = highest_material(blocks);
    *start = (uint32_t)looks->word_count + materials * MATERIAL_WORDS + 1;
    TRY(ARRAY_PUSH(allocator, &looks->sets, (listed_set){blocks, *start, materials}));
    looks->word_count = *start + lay_out(blocks, NULL);
    looks->has_materials |= materials > 0;
    looks->hash = kst_hash(&hash, sizeof hash, looks->hash);
    return kst_map_add(allocator, &looks->sets_by_hash, hash, *start);
}

karst_status kst_looks_send(tree_mirror *mirror, look_table *looks, uint32_t *address) {
    if (looks->hash != looks->sent_hash) {
        uint32_t *words;
        TRY(kst_sent_table_extend(mirror->pool->allocator, &looks->words, looks->word_count, &words));
        for (size_t i = 0; i < looks->sets.count; i++) {
            const listed_set *listed = &looks->sets.items[i];
            lay_out_materials(listed, words + listed->start);
            lay_out(listed->blocks, words + listed->start);
        }
    }
    looks->sent_hash = looks->hash;
    return kst_sent_table_send(mirror, &looks->words, address);
}

void kst_looks_free(const karst_allocator *allocator, look_table *looks) {
    kst_sent_table_free(allocator, &looks->words);
    ARRAY_FREE(allocator, &looks->sets);
    kst_map_free(allocator, &looks->sets_by_hash);
    *looks = (look_table){0};
}
