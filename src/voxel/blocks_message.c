// A block set as bytes, in a message or a file.
#include "base/error.h"
#include "voxel/block_table.h"
#include "voxel/message.h"

/// The runs of 32-bit fields that are sent as they lie.
enum {
    TEXTURE_FIELDS_OFFSET = offsetof(karst_texture, width),
    TEXTURE_FIELDS_BYTES = 4 * sizeof(uint32_t),
    BLOCK_FIELDS_OFFSET = offsetof(karst_block, textures),
    BLOCK_FIELDS_BYTES = 14 * sizeof(uint32_t),
};

_Static_assert(BLOCK_FIELDS_OFFSET + BLOCK_FIELDS_BYTES + 3 * sizeof(void *) == sizeof(karst_block),
               "a new field needs a new version of the file and of the grid difference");

/// An undefined id has the empty name, and nothing more.
static void write_name(byte_writer *message, const char *name) { write_bytes(message, name, strlen(name) + 1); }

static void write_texture(byte_writer *message, const texture_def *texture) {
    write_name(message, texture ? texture->about.name : "");
    if (!texture) return;
    write_bytes(message, (const uint8_t *)&texture->about + TEXTURE_FIELDS_OFFSET, TEXTURE_FIELDS_BYTES);
    write_bytes(message, texture->about.pixels, (texture->head.word_count - TEXTURE_HEAD_WORDS) * sizeof(uint32_t));
}

static void write_block(byte_writer *message, const block_def *defined) {
    write_name(message, defined ? defined->about.name : "");
    if (!defined) return;
    const karst_block *block = &defined->about;
    write_u32(message, block->look);
    write_bytes(message, (const uint8_t *)block + BLOCK_FIELDS_OFFSET, BLOCK_FIELDS_BYTES);
    for (uint32_t i = 0; i < block->tag_count; i++) write_name(message, block->tags[i]);
    write_bytes(message, block->boxes, block->box_count * sizeof *block->boxes);
    write_bytes(message, block->variants, block->variant_count * sizeof *block->variants);
}

/// Tells whether a definition must be written out.
static bool write_change(byte_writer *message, const karst_blocks *base, const void *old, const void *present) {
    if (!base) return true;
    const bool is_kept = old && present && definitions_alike(old, present);
    write_u8(message, is_kept);
    return !is_kept;
}

void kst_blocks_write(byte_writer *message, const karst_blocks *base, const karst_blocks *blocks) {
    karst_material material = {.struct_size = sizeof material};
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        if (!karst_blocks_material(blocks, id, &material)) continue;
        write_u8(message, id);
        write_bytes(message, (const uint8_t *)&material + MATERIAL_FIELDS_OFFSET, MATERIAL_FIELDS_BYTES);
    }
    write_u8(message, 0);
    write_u32(message, karst_blocks_seed(blocks));
    write_varint(message, karst_blocks_last_texture_id(blocks));
    for (uint32_t id = 1; id <= karst_blocks_last_texture_id(blocks); id++) {
        if (write_change(message, base, find_texture(base, id), find_texture(blocks, id)))
            write_texture(message, find_texture(blocks, id));
    }
    write_varint(message, karst_blocks_last_id(blocks));
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++) {
        if (write_change(message, base, find_block(base, id), find_block(blocks, id)))
            write_block(message, find_block(blocks, id));
    }
}

static karst_status check_whole(const byte_reader *message) {
    return message->overrun ? FAIL(KARST_ERROR_CORRUPT, "its block set is cut short") : KARST_OK;
}

/// The text stays in the message.
static const char *read_name(byte_reader *message) {
    const uint8_t *end = memchr(message->bytes + message->at, 0, reader_left(message));
    return (const char *)read_bytes(message, end ? (size_t)(end - message->bytes) - message->at + 1 : SIZE_MAX);
}

static karst_status read_texture(byte_reader *message, karst_blocks *blocks, uint32_t id) {
    karst_texture texture = {.struct_size = sizeof texture, .name = read_name(message)};
    TRY(check_whole(message));
    if (!texture.name[0]) return kst_blocks_put_texture(blocks, id, NULL);
    read_into(message, (uint8_t *)&texture + TEXTURE_FIELDS_OFFSET, TEXTURE_FIELDS_BYTES);
    const uint64_t frame_pixels = MIN((uint64_t)texture.width * texture.height, KARST_TEXTURE_MAX_PIXELS);
    texture.pixels = read_bytes(message, frame_pixels * MAX(texture.frames, 1) * 4);
    TRY(check_whole(message));
    return kst_blocks_define_texture(blocks, id, &texture);
}

static karst_status read_block(byte_reader *message, karst_blocks *blocks, karst_voxel id) {
    karst_block block = {.struct_size = sizeof block, .name = read_name(message)};
    TRY(check_whole(message));
    if (!block.name[0]) return kst_blocks_put(blocks, id, NULL);
    const char *tags[KARST_BLOCK_MAX_PARTS];
    karst_block_variant variants[KARST_BLOCK_MAX_PARTS];
    block.look = read_u32(message);
    read_into(message, (uint8_t *)&block + BLOCK_FIELDS_OFFSET, BLOCK_FIELDS_BYTES);
    // Too many of any is refused below, by its count.
    for (uint32_t i = 0; i < MIN(block.tag_count, KARST_BLOCK_MAX_PARTS); i++) tags[i] = read_name(message);
    block.boxes = (const karst_block_box *)read_bytes(message, (uint64_t)block.box_count * sizeof *block.boxes);
    read_into(message, variants, MIN(block.variant_count, KARST_BLOCK_MAX_PARTS) * sizeof *variants);
    block.tags = tags;
    block.variants = variants;
    TRY(check_whole(message));
    return kst_blocks_define(blocks, id, &block, false);
}

/// Shares the base's definition where their allocators allow.
static karst_status keep_as_in(const karst_blocks *base, karst_blocks *blocks, uint32_t id, bool is_texture) {
    definition *kept = catalog_at(is_texture ? &base->table->textures : &base->table->blocks, id);
    if (!kept) return FAIL(KARST_ERROR_CORRUPT, "its block set keeps what the earlier one lacks");
    if (kst_blocks_are_beside(blocks, base))
        return is_texture ? kst_blocks_put_texture(blocks, id, (texture_def *)kept)
                          : kst_blocks_put(blocks, id, (block_def *)kept);
    return is_texture ? kst_blocks_define_texture(blocks, id, &((texture_def *)kept)->about)
                      : kst_blocks_define(blocks, id, &((block_def *)kept)->about, false);
}

static karst_status read_list(byte_reader *message, const karst_blocks *base, karst_blocks *blocks, bool is_texture) {
    const uint64_t count = read_varint(message);
    for (uint32_t id = 1; id <= count; id++) {
        const bool is_kept = base && read_u8(message);
        TRY(is_kept ? keep_as_in(base, blocks, id, is_texture)
                    : (is_texture ? read_texture : read_block)(message, blocks, id));
    }
    return check_whole(message);
}

static karst_status read_definitions(byte_reader *message, const karst_blocks *base, karst_blocks *blocks) {
    for (uint32_t id = read_u8(message); id; id = read_u8(message)) {
        karst_material material = {.struct_size = sizeof material};
        read_into(message, (uint8_t *)&material + MATERIAL_FIELDS_OFFSET, MATERIAL_FIELDS_BYTES);
        TRY(karst_blocks_set_material(blocks, id, &material));
    }
    const uint32_t seed = read_u32(message);
    if (seed) TRY(karst_blocks_set_seed(blocks, seed));
    TRY(read_list(message, base, blocks, true));
    TRY(read_list(message, base, blocks, false));
    // Only now, as a block may be covered by a later one.
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++) {
        if (find_block(blocks, id)) TRY(kst_blocks_check_names(blocks, id, find_block(blocks, id)));
    }
    return KARST_OK;
}

karst_status kst_blocks_read(byte_reader *message, const karst_blocks *base, karst_blocks *blocks) {
    const karst_status status = read_definitions(message, base, blocks);
    return status == KARST_OK || status == KARST_ERROR_MEMORY ? status : KARST_ERROR_CORRUPT;
}
