// The packer's first half: gives each distinct leaf and node an id.
#include "base/error.h"
#include "base/hash.h"
#include "voxel/packer.h"

static void seal(const packer *packing, record_draft *record, uint64_t mask, uint32_t size, uint32_t level) {
    store_u64(record->words, mask);
    record->size = size;
    record->level = level;
    record->hash = kst_hash(record->words, size * sizeof *record->words, 0) + level;
    map_prefetch(&packing->ids, record->hash);
}

karst_status kst_stage_draft(packer *packing, const record_draft *record, uint32_t *id) {
    const size_t bytes = record->size * sizeof *record->words;
    for (map_search search = map_find(&packing->ids, record->hash); map_next(&search, id);) {
        const staged *item = &packing->items.items[*id];
        if (item->size != record->size || item->level != record->level) continue;
        if (memcmp(staged_words(packing, *id), record->words, bytes) == 0) return KARST_OK;
    }
    *id = (uint32_t)packing->items.count;
    TRY(ARRAY_RESERVE(packing->allocator, &packing->words, record->size + NODE_CELLS / 4)); // See leaf_parts.
    TRY(ARRAY_PUSH(packing->allocator, &packing->items,
                   (staged){.first = (uint32_t)packing->words.count, .size = record->size, .level = record->level}));
    memcpy(packing->words.items + packing->words.count, record->words, bytes);
    packing->words.count += record->size;
    return kst_map_add(packing->allocator, &packing->ids, record->hash, *id);
}

static void draft_single(const packer *packing, uint64_t mask, karst_voxel value, record_draft *leaf) {
    leaf->words[STAGED_COLORS_WORD] = 1;
    leaf->words[STAGED_VALUES_WORD] = value;
    seal(packing, leaf, mask, STAGED_VALUES_WORD + 1, mask == FULL_MASK ? 0 : LEAF_LEVEL);
}

/// The values are in place already.
HOT void draft_several(const packer *packing, uint64_t mask, uint32_t colors, const uint8_t choices[NODE_CELLS],
                       record_draft *leaf) {
    leaf->words[STAGED_COLORS_WORD] = colors;
    memcpy(leaf->words + STAGED_VALUES_WORD + colors, choices, NODE_CELLS);
    seal(packing, leaf, mask, STAGED_VALUES_WORD + colors + (bit_count(mask) + 3) / 4, LEAF_LEVEL);
}

/// Lists the distinct values in order of appearance, says which each entry is, and gives their number.
static uint32_t find_distinct(const karst_voxel *entries, uint32_t count, karst_voxel *distinct, uint8_t *choices) {
    // A guess for each value's place, by its hash. It is nearly always right, which a search's exit branch is not.
    uint8_t guesses[256] = {0};
    uint32_t colors = 1;
    distinct[0] = entries[0];
    for (uint32_t rank = 0; rank < count; rank++) {
        const karst_voxel value = entries[rank];
        uint8_t *guess = &guesses[value * 0x9E3779B1U >> 24];
        if (distinct[*guess] != value) {
            uint32_t choice = 0;
            distinct[colors] = value;
            while (distinct[choice] != value) choice++;
            colors += choice == colors;
            *guess = (uint8_t)choice;
        }
        choices[rank] = *guess;
    }
    return colors;
}

void kst_draft_leaf(const packer *packing, uint64_t mask, const karst_voxel *entries, record_draft *leaf) {
    const uint32_t count = bit_count(mask);
    karst_voxel differences = 0;
    for (uint32_t rank = 0; rank < count; rank++) differences |= entries[rank] ^ entries[0];
    if (!differences) {
        draft_single(packing, mask, entries[0], leaf);
        return;
    }
    uint8_t choices[NODE_CELLS] = {0};
    draft_several(packing, mask, find_distinct(entries, count, leaf->words + STAGED_VALUES_WORD, choices), choices,
                  leaf);
}

void kst_draft_indexed_leaf(const packer *packing, uint64_t mask, const uint8_t indices[NODE_CELLS],
                            const karst_voxel *palette, record_draft *leaf) {
    const uint32_t count = bit_count(mask);
    uint8_t choices[NODE_CELLS] = {0};
    uint32_t colors = 0;
    // Bytes are compared all at once, so this costs by the colour and not by the voxel.
    for (uint64_t left = FULL_MASK >> (NODE_CELLS - count); left; colors++) {
        const uint8_t index = indices[lowest_bit(left)];
        uint8_t flags[NODE_CELLS];
        for (uint32_t rank = 0; rank < NODE_CELLS; rank++) flags[rank] = indices[rank] == index;
        for (uint32_t rank = 0; rank < NODE_CELLS; rank++) choices[rank] |= (uint8_t)(-flags[rank] & colors);
        left &= ~mask_of_flags(flags);
        leaf->words[STAGED_VALUES_WORD + colors] = palette[index];
    }
    if (colors == 1) {
        draft_single(packing, mask, palette[indices[0]], leaf);
    } else {
        draft_several(packing, mask, colors, choices, leaf);
    }
}

karst_status kst_stage_leaf(packer *packing, uint64_t mask, const karst_voxel *entries, uint32_t *id) {
    record_draft leaf;
    kst_draft_leaf(packing, mask, entries, &leaf);
    return kst_stage_draft(packing, &leaf, id);
}

karst_status kst_stage_node(packer *packing, uint32_t level, uint64_t mask, const uint32_t *children, uint32_t *id) {
    const uint32_t count = bit_count(mask);
    INVARIANT(count > 0);
    if (mask == FULL_MASK && packing->items.items[children[0]].level == 0 &&
        memcmp(children, children + 1, (count - 1) * sizeof *children) == 0) {
        *id = children[0];
        return KARST_OK;
    }
    record_draft record;
    memcpy(record.words + STAGED_CHILDREN_WORD, children, count * sizeof *children);
    seal(packing, &record, mask, STAGED_CHILDREN_WORD + count, level);
    return kst_stage_draft(packing, &record, id);
}

static karst_status stage_stored_leaf(packer *packing, node leaf, uint32_t *id) {
    const karst_voxel single = leaf_single_value(leaf);
    if (single) {
        record_draft record;
        draft_single(packing, node_mask(leaf), single, &record);
        return kst_stage_draft(packing, &record, id);
    }
    karst_voxel entries[NODE_CELLS];
    kst_leaf_entries(leaf, entries);
    return kst_stage_leaf(packing, node_mask(leaf), entries, id);
}

karst_status kst_stage_stored(packer *packing, node stored, uint32_t level, uint32_t *id) {
    if (level == LEAF_LEVEL || node_solid_value(stored)) return stage_stored_leaf(packing, stored, id);
    if (map_get(&packing->source_ids, (uintptr_t)stored.record, id)) return KARST_OK;
    uint32_t children[NODE_CELLS] = {0};
    node previous = {0};
    for (uint32_t rank = 0; rank < bit_count(node_mask(stored)); rank++) {
        const node child = node_entry(stored, rank);
        if (rank > 0 && node_equal(child, previous)) {
            children[rank] = children[rank - 1];
        } else {
            TRY(kst_stage_stored(packing, child, level - 1, &children[rank]));
        }
        previous = child;
    }
    TRY(kst_stage_node(packing, level, node_mask(stored), children, id));
    return kst_map_add(packing->allocator, &packing->source_ids, (uintptr_t)stored.record, *id);
}

void kst_stage_clear(packer *packing) {
    packing->words.count = 0;
    packing->items.count = 0;
    kst_map_clear(packing->allocator, &packing->ids);
    kst_map_clear(packing->allocator, &packing->source_ids);
}
