// Defines and looks up a set's blocks and textures.
#include "base/desc.h"
#include "base/error.h"
#include "voxel/block_table.h"

/// Every lower id takes room, so a stray number must not take it all.
enum { WIDEST_GAP = 1 << 16 };

static karst_status check_entry(const char *kind, uint32_t id, const char *name, uint32_t id_of_name) {
    if (id > KARST_BLOCK_MAX)
        return FAIL(KARST_ERROR_LIMIT, "the set has had %u %ss, which is its limit", KARST_BLOCK_MAX, kind);
    if (id_of_name && id_of_name != id)
        return FAIL(KARST_ERROR_ARGUMENT, "the set already has a %s named \"%.80s\"", kind, name);
    return KARST_OK;
}

/// `change` is 1, or -1 in unsigned arithmetic.
static void count_block(block_table *table, const block_def *block, uint32_t change) {
    if (!block) return;
    const uint32_t traits = block_traits(block);
    table->traits = 0;
    for (uint32_t trait = 0; trait < TRAIT_BITS; trait++) {
        table->blocks_with_trait[trait] += (traits >> trait & 1) * change;
        table->traits |= (uint32_t)(table->blocks_with_trait[trait] != 0) << trait;
    }
    const bool is_plain = traits == TRAIT_HIDES_ITSELF && block->about.render_class == KARST_OPAQUE &&
                          block->about.hides == KARST_HIDES_ALL;
    table->unplain += is_plain ? 0 : change;
}

karst_status kst_blocks_put(karst_blocks *blocks, karst_voxel id, block_def *block) {
    const char *name = block ? block->about.name : NULL;
    TRY(check_entry("block", id, name, karst_blocks_find(blocks, name)));
    TRY(kst_blocks_make_writable(blocks));
    count_block(blocks->table, find_block(blocks, id), UINT32_MAX);
    const karst_status status = kst_catalog_put(&blocks->allocator, &blocks->table->blocks, id, (definition *)block);
    count_block(blocks->table, find_block(blocks, id), 1);
    return status;
}

karst_status kst_blocks_put_texture(karst_blocks *blocks, uint32_t id, texture_def *texture) {
    const char *name = texture ? texture->about.name : NULL;
    TRY(check_entry("texture", id, name, karst_blocks_find_texture(blocks, name)));
    TRY(kst_blocks_make_writable(blocks));
    return kst_catalog_put(&blocks->allocator, &blocks->table->textures, id, (definition *)texture);
}

karst_status kst_blocks_check_names(const karst_blocks *blocks, karst_voxel id, const block_def *block) {
    const karst_block *about = &block->about;
    for (uint32_t i = 0; i < 6 * (about->variant_count + 1); i++) {
        const uint32_t texture = (i < 6 ? about->textures : about->variants[i / 6 - 1].textures)[i % 6];
        if (!texture || find_texture(blocks, texture)) continue;
        return FAIL(KARST_ERROR_ARGUMENT,
                    "block \"%.80s\": %s textures[%u] is %u; it must be 0 or one of the set's textures", about->name,
                    i < 6 ? "its" : "a variant's", i % 6, texture);
    }
    if (!about->covered || (about->covered != id && find_block(blocks, about->covered))) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "block \"%.80s\": its covered is %u; it must be 0 or another of the set's blocks",
                about->name, about->covered);
}

karst_status kst_blocks_define(karst_blocks *blocks, karst_voxel id, const karst_block *block, bool checks_names) {
    block_def *made;
    TRY(kst_block_create(&blocks->allocator, block, &made));
    karst_status status = checks_names ? kst_blocks_check_names(blocks, id, made) : KARST_OK;
    if (status == KARST_OK) status = kst_blocks_put(blocks, id, made);
    kst_definition_drop(&blocks->allocator, &made->head);
    return status;
}

karst_voxel kst_blocks_next_id(const karst_blocks *blocks) {
    return MAX(karst_blocks_last_id(blocks), blocks->retired_block) + 1;
}

karst_status karst_blocks_add(karst_blocks *blocks, const karst_block *block, karst_voxel *id) {
    REQUIRE(blocks);
    TRY(kst_blocks_define(blocks, kst_blocks_next_id(blocks), block, true));
    if (id) *id = karst_blocks_last_id(blocks);
    return KARST_OK;
}

karst_status karst_blocks_set(karst_blocks *blocks, karst_voxel id, const karst_block *block) {
    REQUIRE(blocks);
    const uint32_t highest = MIN(karst_blocks_last_id(blocks) + WIDEST_GAP, KARST_BLOCK_MAX);
    if (id < 1 || id > highest)
        return FAIL(KARST_ERROR_ARGUMENT, "the block's id is %u; it must be from 1 to %u", id, highest);
    return kst_blocks_define(blocks, id, block, true);
}

karst_status kst_blocks_define_texture(karst_blocks *blocks, uint32_t id, const karst_texture *texture) {
    texture_def *made;
    TRY(kst_texture_create(&blocks->allocator, texture, &made));
    const karst_status status = kst_blocks_put_texture(blocks, id, made);
    kst_definition_drop(&blocks->allocator, &made->head);
    return status;
}

karst_status karst_blocks_add_texture(karst_blocks *blocks, const karst_texture *texture, uint32_t *id) {
    REQUIRE(blocks);
    TRY(kst_blocks_define_texture(blocks, MAX(karst_blocks_last_texture_id(blocks), blocks->retired_texture) + 1,
                                  texture));
    if (id) *id = karst_blocks_last_texture_id(blocks);
    return KARST_OK;
}

karst_status karst_blocks_set_texture(karst_blocks *blocks, uint32_t id, const karst_texture *texture) {
    REQUIRE(blocks);
    if (!find_texture(blocks, id)) return FAIL(KARST_ERROR_ARGUMENT, "the set has no texture with the id %u", id);
    return kst_blocks_define_texture(blocks, id, texture);
}

uint32_t karst_blocks_last_id(const karst_blocks *blocks) {
    return blocks && blocks->table ? (uint32_t)blocks->table->blocks.entries.count : 0;
}

uint32_t karst_blocks_last_texture_id(const karst_blocks *blocks) {
    return blocks && blocks->table ? (uint32_t)blocks->table->textures.entries.count : 0;
}

karst_voxel karst_blocks_find(const karst_blocks *blocks, const char *name) {
    return name && blocks && blocks->table ? kst_catalog_find(&blocks->table->blocks, name) : KARST_AIR;
}

uint32_t karst_blocks_find_texture(const karst_blocks *blocks, const char *name) {
    return name && blocks && blocks->table ? kst_catalog_find(&blocks->table->textures, name) : 0;
}

bool karst_blocks_get(const karst_blocks *blocks, karst_voxel id, karst_block *block) {
    const block_def *found = find_block(blocks, id);
    const karst_block stand_in = {.look = found ? 0 : karst_blocks_look(blocks, id)};
    if (block) kst_desc_fill(block, found ? &found->about : &stand_in, sizeof stand_in);
    return found != NULL;
}

bool karst_blocks_texture(const karst_blocks *blocks, uint32_t id, karst_texture *texture) {
    const texture_def *found = find_texture(blocks, id);
    if (texture) kst_desc_fill(texture, found ? &found->about : &(karst_texture){0}, sizeof(karst_texture));
    return found != NULL;
}

bool karst_blocks_has_tag(const karst_blocks *blocks, karst_voxel value, const char *tag) {
    const block_def *found = tag ? find_block(blocks, value) : NULL;
    for (uint32_t i = 0; found && i < found->about.tag_count; i++) {
        if (strcmp(found->about.tags[i], tag) == 0) return true;
    }
    return false;
}
