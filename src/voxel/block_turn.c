// Turns and mirrors a block: its boxes, and which face has which texture.
#include "base/error.h"
#include "voxel/block_table.h"
#include "voxel/translator.h"

/// Tells whether any face gets another texture.
static bool turn_faces(const axis_turn *turn, const uint32_t given[6], uint32_t turned[6]) {
    for (uint32_t face = 0; face < 6; face++)
        turned[face] = given[2 * turn->from[face / 2] + ((face ^ turn->flips >> face / 2) & 1)];
    return memcmp(given, turned, 6 * sizeof *given) != 0;
}

static karst_block_box turn_box(const axis_turn *turn, const karst_block_box *box) {
    karst_block_box turned;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint8_t min = box->min[turn->from[axis]], max = box->max[turn->from[axis]];
        const bool flipped = turn->flips >> axis & 1;
        turned.min[axis] = flipped ? (uint8_t)(SIXTEENTHS - max) : min;
        turned.max[axis] = flipped ? (uint8_t)(SIXTEENTHS - min) : max;
    }
    return turned;
}

/// The block that `*id` names comes first, so that it keeps its id even if the set has its double.
static bool find_match(const karst_blocks *blocks, const block_def *wanted, karst_voxel *id) {
    if (kst_blocks_match(blocks, find_block(blocks, *id), blocks, wanted)) return true;
    for (karst_voxel other = 1; other <= karst_blocks_last_id(blocks); other++) {
        if (!kst_blocks_match(blocks, find_block(blocks, other), blocks, wanted)) continue;
        *id = other;
        return true;
    }
    return false;
}

static karst_status find_or_add(karst_blocks *blocks, karst_block block, karst_voxel *id) {
    block_def *wanted;
    TRY(kst_block_create(&blocks->allocator, &block, &wanted));
    const bool found = find_match(blocks, wanted, id);
    uint32_t number = (uint32_t)wanted->head.hash;
    kst_definition_drop(&blocks->allocator, &wanted->head);
    if (found) return KARST_OK;
    char name[KARST_NAME_MAX + 1];
    do {
        kst_derive_name(block.name, number++, name);
    } while (karst_blocks_find(blocks, name));
    block.name = name;
    return karst_blocks_add(blocks, &block, id);
}

static karst_status turn_block(karst_blocks *blocks, const axis_turn *turn, karst_voxel covered, karst_voxel *id) {
    const karst_block *given = &find_block(blocks, *id)->about;
    karst_block_box boxes[KARST_BLOCK_MAX_PARTS];
    karst_block_variant variants[KARST_BLOCK_MAX_PARTS];
    karst_block block = *given;
    block.boxes = boxes;
    block.variants = variants;
    block.covered = covered;
    bool may_differ =
        turn_faces(turn, given->textures, block.textures) || given->box_count || covered != given->covered;
    for (uint32_t i = 0; i < given->box_count; i++) boxes[i] = turn_box(turn, &given->boxes[i]);
    for (uint32_t i = 0; i < given->variant_count; i++) {
        variants[i] = given->variants[i];
        may_differ |= turn_faces(turn, given->variants[i].textures, variants[i].textures);
    }
    return may_differ ? find_or_add(blocks, block, id) : KARST_OK;
}

karst_status kst_blocks_turn(karst_blocks *blocks, karst_orientation orientation, karst_voxel *id) {
    const axis_turn turn = turn_of(orientation);
    // A covered look's own covered look never shows, so it need not turn.
    karst_voxel covered = find_block(blocks, *id)->about.covered;
    if (covered) TRY(turn_block(blocks, &turn, find_block(blocks, covered)->about.covered, &covered));
    return turn_block(blocks, &turn, covered, id);
}
