// Takes blocks, textures and materials out of a set, unless something still names them.
#include "base/error.h"
#include "voxel/block_table.h"
#include "voxel/held_values.h"
#include "voxel/history.h"

/// What a set is about to lose: one block, or else those that `draft` lacks.
typedef struct loss {
    const karst_blocks *blocks, *draft;
    karst_voxel id;
} loss;

static karst_status refuse_if_lost(void *user, karst_voxel value) {
    const loss *lost = user;
    const block_def *block = find_block(lost->blocks, value);
    if (!block || (lost->draft ? find_block(lost->draft, value) != NULL : value != lost->id)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "block \"%.80s\" cannot be removed: voxels still hold it", block->about.name);
}

karst_status karst_blocks_remove(karst_blocks *blocks, karst_voxel id) {
    REQUIRE(blocks);
    const block_def *removed = find_block(blocks, id);
    if (!removed) return FAIL(KARST_ERROR_ARGUMENT, "the set has no block with the id %u", id);
    for (karst_voxel other = 1; other <= karst_blocks_last_id(blocks); other++) {
        const block_def *block = find_block(blocks, other);
        if (!block || block->about.covered != id) continue;
        return FAIL(KARST_ERROR_ARGUMENT, "block \"%.80s\" cannot be removed: \"%.80s\" shows it when covered",
                    removed->about.name, block->about.name);
    }
    TRY(kst_blocks_visit_held(blocks, refuse_if_lost, &(loss){blocks, NULL, id}));
    return kst_blocks_put(blocks, id, NULL);
}

static bool has_texture(const karst_block *block, uint32_t id) {
    for (uint32_t i = 0; i < 6 * (block->variant_count + 1); i++) {
        if ((i < 6 ? block->textures : block->variants[i / 6 - 1].textures)[i % 6] == id) return true;
    }
    return false;
}

karst_status karst_blocks_remove_texture(karst_blocks *blocks, uint32_t id) {
    REQUIRE(blocks);
    const texture_def *removed = find_texture(blocks, id);
    if (!removed) return FAIL(KARST_ERROR_ARGUMENT, "the set has no texture with the id %u", id);
    for (karst_voxel other = 1; other <= karst_blocks_last_id(blocks); other++) {
        const block_def *block = find_block(blocks, other);
        if (!block || !has_texture(&block->about, id)) continue;
        return FAIL(KARST_ERROR_ARGUMENT, "texture \"%.80s\" cannot be removed: block \"%.80s\" has it",
                    removed->about.name, block->about.name);
    }
    return kst_blocks_put_texture(blocks, id, NULL);
}

static karst_status refuse_if_of_material(void *id, karst_voxel value) {
    if (voxel_material(value) != *(const uint32_t *)id) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "material %u cannot be removed: voxels still have it", voxel_material(value));
}

karst_status karst_blocks_remove_material(karst_blocks *blocks, uint32_t id) {
    REQUIRE(blocks);
    if (id == KARST_MATTE) return FAIL(KARST_ERROR_ARGUMENT, "material %u cannot be removed: it is plain matte", id);
    if (!kst_find_material(blocks, id)) return FAIL(KARST_ERROR_ARGUMENT, "the set has no material with the id %u", id);
    for (karst_voxel other = 1; other <= karst_blocks_last_id(blocks); other++) {
        const block_def *block = find_block(blocks, other);
        if (!block || voxel_material(block->about.look) != id) continue;
        return FAIL(KARST_ERROR_ARGUMENT, "material %u cannot be removed: block \"%.80s\" has it", id,
                    block->about.name);
    }
    TRY(kst_blocks_visit_held(blocks, refuse_if_of_material, &id));
    return kst_blocks_put_material(blocks, id, NULL);
}

/// What is alike stays as it is, so that meshes see no change. The rest all goes first, as names may change hands.
static karst_status clear_unlike(karst_blocks *draft, const karst_blocks *source) {
    for (uint32_t id = MAX(karst_blocks_last_texture_id(draft), karst_blocks_last_texture_id(source)); id; id--) {
        const bool is_new = id > karst_blocks_last_texture_id(draft);
        if (is_new || !definitions_alike(find_texture(draft, id), find_texture(source, id)))
            TRY(kst_blocks_put_texture(draft, id, NULL));
    }
    for (karst_voxel id = MAX(karst_blocks_last_id(draft), karst_blocks_last_id(source)); id; id--) {
        const bool is_new = id > karst_blocks_last_id(draft);
        if (is_new || !definitions_alike(find_block(draft, id), find_block(source, id)))
            TRY(kst_blocks_put(draft, id, NULL));
    }
    return KARST_OK;
}

/// Definitions are made anew, as the two sets may have different allocators.
static karst_status fill_from(karst_blocks *draft, const karst_blocks *source) {
    TRY(clear_unlike(draft, source));
    TRY(karst_blocks_set_seed(draft, karst_blocks_seed(source)));
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        if (kst_find_material(source, id)) TRY(karst_blocks_set_material(draft, id, kst_find_material(source, id)));
    }
    for (uint32_t id = 1; id <= karst_blocks_last_texture_id(source); id++) {
        if (find_texture(source, id) && !find_texture(draft, id))
            TRY(kst_blocks_define_texture(draft, id, &find_texture(source, id)->about));
    }
    for (karst_voxel id = 1; id <= karst_blocks_last_id(source); id++) {
        if (find_block(source, id) && !find_block(draft, id))
            TRY(kst_blocks_define(draft, id, &find_block(source, id)->about, false));
    }
    return KARST_OK;
}

karst_status karst_blocks_replace(karst_blocks *blocks, const karst_blocks *source) {
    REQUIRE(blocks);
    REQUIRE(source);
    if (blocks->frozen) return kst_blocks_make_writable(blocks);
    karst_blocks *draft;
    TRY(kst_blocks_copy(blocks, false, &draft));
    karst_status status = fill_from(draft, source);
    bool loses_blocks = false;
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++)
        loses_blocks |= find_block(blocks, id) && !find_block(draft, id);
    if (status == KARST_OK && loses_blocks)
        status = kst_blocks_visit_held(blocks, refuse_if_lost, &(loss){blocks, draft, 0});
    if (status == KARST_OK && kst_blocks_hash(draft) != kst_blocks_hash(blocks)) kst_blocks_adopt(blocks, draft);
    karst_blocks_destroy(draft);
    return status;
}
