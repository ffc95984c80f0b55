// Carries a value from one block set to another, with all that it names.
#include "base/error.h"
#include "voxel/block_table.h"
#include "voxel/translator.h"

#include <inttypes.h>
#include <stdio.h>

void kst_derive_name(const char *stem, uint32_t number, char name[KARST_NAME_MAX + 1]) {
    (void)snprintf(name, KARST_NAME_MAX + 1, "%.1000s#%08" PRIx32, stem, number);
}

/// A texture whose name the target has for another picture gets its hash added to the name.
static karst_status translate_textures(karst_blocks *target, const karst_blocks *source, uint32_t ids[6]) {
    for (uint32_t face = 0; face < 6; face++) {
        const texture_def *theirs = find_texture(source, ids[face]);
        if (!theirs) continue;
        karst_texture texture = theirs->about;
        char renamed[KARST_NAME_MAX + 1];
        const texture_def *ours = find_texture(target, karst_blocks_find_texture(target, texture.name));
        if (ours && !kst_textures_match(ours, theirs)) {
            (void)snprintf(renamed, sizeof renamed, "%.1000s#%016" PRIx64, texture.name, theirs->head.hash);
            texture.name = renamed;
        }
        ids[face] = karst_blocks_find_texture(target, texture.name);
        if (!ids[face]) TRY(karst_blocks_add_texture(target, &texture, &ids[face]));
    }
    return KARST_OK;
}

/// The blocks that one value brings along: itself, what it shows when covered, and so on, perhaps in a ring.
typedef struct block_chain {
    karst_blocks *target;
    const karst_blocks *source;
    name_clash clash;
    hash_map added; ///< From the source's ids to the target's.
} block_chain;

/// A number that tells apart most blocks of one name.
static uint32_t fingerprint(const karst_blocks *blocks, const block_def *block) {
    uint64_t sum = block->head.hash;
    for (uint32_t face = 0; face < 6; face++) {
        const texture_def *texture = find_texture(blocks, block->about.textures[face]);
        if (texture) sum = sum * 31 + texture->head.hash;
    }
    return (uint32_t)sum;
}

/// The target's id for a block of the source, or else 0 and the name under which to add it.
static karst_voxel find_counterpart(const block_chain *chain, karst_voxel id, char name[KARST_NAME_MAX + 1]) {
    karst_voxel found;
    if (map_get(&chain->added, id, &found)) return found;
    const block_def *block = find_block(chain->source, id);
    memcpy(name, block->about.name, strlen(block->about.name) + 1);
    for (uint32_t tries = 0;; tries++) {
        found = karst_blocks_find(chain->target, name);
        if (!found || chain->clash == CLASH_TAKES_TARGETS) return found;
        if (kst_blocks_match(chain->target, find_block(chain->target, found), chain->source, block)) return found;
        kst_derive_name(block->about.name, fingerprint(chain->source, block) + tries, name);
    }
}

/// The block that it shows when covered, if the target lacks it, must be added next.
static karst_status add_translated(const block_chain *chain, karst_voxel id, karst_block block) {
    karst_blocks *target = chain->target;
    const karst_blocks *source = chain->source;
    karst_block_variant variants[KARST_BLOCK_MAX_PARTS];
    TRY(kst_material_translate(target, source, block.look, &block.look));
    TRY(translate_textures(target, source, block.textures));
    for (uint32_t i = 0; i < block.variant_count; i++) {
        variants[i] = block.variants[i];
        TRY(translate_textures(target, source, variants[i].textures));
    }
    block.variants = variants;
    if (block.covered) {
        char name[KARST_NAME_MAX + 1];
        const karst_voxel known = find_counterpart(chain, block.covered, name);
        block.covered = known ? known : id + 1;
    }
    return kst_blocks_define(target, id, &block, false);
}

static karst_status add_chain(block_chain *chain, karst_voxel first, karst_voxel *translated) {
    char name[KARST_NAME_MAX + 1];
    *translated = find_counterpart(chain, first, name);
    if (*translated) return KARST_OK;
    *translated = kst_blocks_next_id(chain->target);
    for (karst_voxel next = first; next && !find_counterpart(chain, next, name);) {
        const karst_voxel id = kst_blocks_next_id(chain->target);
        karst_block block = find_block(chain->source, next)->about;
        block.name = name;
        TRY(kst_map_add(&chain->target->allocator, &chain->added, next, id));
        TRY(add_translated(chain, id, block));
        next = block.covered;
    }
    return KARST_OK;
}

static karst_status translate_value(block_chain chain, karst_voxel value, karst_voxel *translated) {
    *translated = value;
    if (voxel_material(value)) return kst_material_translate(chain.target, chain.source, value, translated);
    if (!find_block(chain.source, value)) return KARST_OK;
    const karst_status status = add_chain(&chain, value, translated);
    kst_map_free(&chain.target->allocator, &chain.added);
    return status;
}

karst_status kst_blocks_translate(karst_blocks *target, const karst_blocks *source, karst_voxel value,
                                  karst_voxel *translated) {
    return translate_value((block_chain){target, source, .clash = CLASH_TAKES_TARGETS}, value, translated);
}

karst_status kst_blocks_translate_exactly(karst_blocks *target, const karst_blocks *source, karst_voxel value,
                                          karst_voxel *translated) {
    return translate_value((block_chain){target, source, .clash = CLASH_RENAMES}, value, translated);
}

karst_status karst_blocks_translate(karst_blocks *blocks, const karst_blocks *source, karst_voxel value,
                                    karst_voxel *translated) {
    REQUIRE(blocks);
    REQUIRE(source);
    REQUIRE(translated);
    karst_blocks *draft;
    TRY(kst_blocks_copy(blocks, blocks->frozen, &draft));
    const karst_status status = kst_blocks_translate(draft, source, value, &value);
    if (status == KARST_OK) {
        kst_blocks_adopt(blocks, draft);
        *translated = value;
    }
    karst_blocks_destroy(draft);
    return status;
}
