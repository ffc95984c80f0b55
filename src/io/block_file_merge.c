// Moves a parsed block set into a copy of the old one. Names keep their ids, so voxels and meshes keep their meaning.
#include "io/block_file.h"

#include "base/array.h"
#include "base/error.h"
#include "voxel/block_table.h"

typedef struct merger {
    const block_file *file;
    karst_blocks *draft;
    word_array block_ids, texture_ids; ///< In the draft, by parsed id.
    hash_map owners;                   ///< From an id in the draft to the parsed block that has it.
} merger;

static karst_block block_of(const karst_blocks *blocks, karst_voxel id) {
    karst_block block = {.struct_size = sizeof block};
    return karst_blocks_get(blocks, id, &block) ? block : (karst_block){0};
}

static karst_status merge_textures(merger *merge) {
    const block_file *file = merge->file;
    TRY(ARRAY_PUSH(&file->allocator, &merge->texture_ids, 0));
    karst_texture texture = {.struct_size = sizeof texture};
    for (uint32_t parsed = 1; karst_blocks_texture(file->parsed, parsed, &texture); parsed++) {
        uint32_t id = karst_blocks_find_texture(merge->draft, texture.name);
        TRY(id ? karst_blocks_set_texture(merge->draft, id, &texture)
               : karst_blocks_add_texture(merge->draft, &texture, &id));
        TRY(ARRAY_PUSH(&file->allocator, &merge->texture_ids, id));
    }
    return KARST_OK;
}

/// Gives a block the id that the old set or the file has for it, or else 0.
static karst_status keep_id(merger *merge, karst_voxel parsed, karst_voxel *id) {
    const block_file *file = merge->file;
    const char *name = block_of(file->parsed, parsed).name;
    const karst_voxel old = karst_blocks_find(merge->draft, name);
    if (!map_get(&file->asked_ids, parsed, id)) *id = old;
    if (old && old != *id) {
        return FAIL(KARST_ERROR_CORRUPT, "block \"%.100s\": id: it is %u; it must be %u, which the block has now", name,
                    *id, old);
    }
    uint32_t owner;
    if (map_get(&merge->owners, *id, &owner)) {
        return FAIL(KARST_ERROR_CORRUPT, "block \"%.100s\": id: %u is also that of \"%.100s\"; it must be unique", name,
                    *id, block_of(file->parsed, owner).name);
    }
    return *id ? kst_map_add(&file->allocator, &merge->owners, *id, parsed) : KARST_OK;
}

static karst_status choose_ids(merger *merge) {
    const block_file *file = merge->file;
    for (karst_voxel parsed = 0; parsed <= karst_blocks_last_id(file->parsed); parsed++) {
        karst_voxel id = KARST_AIR;
        if (parsed) TRY(keep_id(merge, parsed, &id));
        TRY(ARRAY_PUSH(&file->allocator, &merge->block_ids, id));
    }
    uint32_t last = kst_blocks_next_id(merge->draft) - 1, owner;
    for (karst_voxel parsed = 1; parsed < merge->block_ids.count; parsed++) {
        if (merge->block_ids.items[parsed]) continue;
        for (last++; map_get(&merge->owners, last, &owner);) last++;
        merge->block_ids.items[parsed] = last;
        TRY(kst_map_add(&file->allocator, &merge->owners, last, parsed));
    }
    return KARST_OK;
}

static void translate_faces(const merger *merge, uint32_t faces[6]) {
    for (uint32_t face = 0; face < 6; face++) faces[face] = merge->texture_ids.items[faces[face]];
}

static karst_status merge_block(const merger *merge, karst_voxel parsed, bool with_covered) {
    karst_block block = block_of(merge->file->parsed, parsed);
    karst_block_variant variants[KARST_BLOCK_MAX_PARTS];
    for (uint32_t i = 0; i < block.variant_count; i++) {
        variants[i] = block.variants[i];
        translate_faces(merge, variants[i].textures);
    }
    block.variants = variants;
    translate_faces(merge, block.textures);
    block.covered = with_covered ? merge->block_ids.items[block.covered] : KARST_AIR;
    TRY(kst_material_translate(merge->draft, merge->file->parsed, block.look, &block.look));
    const karst_status status = karst_blocks_set(merge->draft, merge->block_ids.items[parsed], &block);
    if (status != KARST_OK) kst_error_prefix("block \"%.100s\"", block.name);
    return status;
}

/// Covered looks come second, when every block that they name is there.
static karst_status merge_blocks(const merger *merge) {
    for (karst_voxel parsed = 1; parsed < merge->block_ids.count; parsed++) TRY(merge_block(merge, parsed, false));
    for (karst_voxel parsed = 1; parsed < merge->block_ids.count; parsed++) {
        if (block_of(merge->file->parsed, parsed).covered) TRY(merge_block(merge, parsed, true));
    }
    return KARST_OK;
}

/// No block that stays names any of these.
static karst_status drop_the_rest(const merger *merge) {
    uint32_t owner;
    for (karst_voxel id = 1; id <= karst_blocks_last_id(merge->draft); id++) {
        if (!map_get(&merge->owners, id, &owner)) TRY(kst_blocks_put(merge->draft, id, NULL));
    }
    for (uint32_t id = 1; id <= karst_blocks_last_texture_id(merge->draft); id++) {
        const texture_def *texture = find_texture(merge->draft, id);
        if (texture && !karst_blocks_find_texture(merge->file->parsed, texture->about.name))
            TRY(kst_blocks_put_texture(merge->draft, id, NULL));
    }
    return KARST_OK;
}

karst_status kst_block_file_merge(const block_file *file, karst_blocks *draft) {
    merger merge = {.file = file, .draft = draft};
    karst_status status = karst_blocks_set_seed(draft, karst_blocks_seed(file->parsed));
    if (status == KARST_OK) status = merge_textures(&merge);
    if (status == KARST_OK) status = choose_ids(&merge);
    if (status == KARST_OK) status = merge_blocks(&merge);
    if (status == KARST_OK) status = drop_the_rest(&merge);
    ARRAY_FREE(&file->allocator, &merge.block_ids);
    ARRAY_FREE(&file->allocator, &merge.texture_ids);
    kst_map_free(&file->allocator, &merge.owners);
    return status;
}
