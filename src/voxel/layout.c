// Decodes whole leaves.
#include "voxel/layout.h"

/// The value of each entry of a coded leaf.
static void decode_entries(node leaf, uint32_t count, karst_voxel entries[NODE_CELLS]) {
    const leaf_code code = code_of(leaf);
    if (!code.colors) {
        for (uint32_t entry = 0; entry < count; entry++) entries[entry] = coded_value(leaf, code, entry);
        return;
    }
    karst_voxel own[MOST_VOXEL_COLORS] = {0};
    for (uint32_t color = 0; color < code.colors; color++) own[color] = coded_value(leaf, code, color);

    const uint32_t choices = code.first + code.colors * code.index_bits, field = (1U << code.width) - 1;
    enum { RUN = 8 }; // Eight choices fit one load at any bit offset.
    entries[0] = own[0];
    for (uint32_t first = 1; first < count; first += RUN) {
        uint64_t run = load_u64((const uint8_t *)leaf.record + (choices + (first - 1) * code.width) / 8) >> choices % 8;
        for (uint32_t entry = first; entry < MIN(first + RUN, count); entry++, run >>= code.width) {
            entries[entry] = own[run & field];
        }
    }
}

static bool is_by_block(node leaf) { return !IS_BY_VOXEL(node_form(leaf)) && node_form(leaf) != FORM_SINGLE; }

/// Gives each cell, air or not, its block's value.
static void decode_blocks(node leaf, karst_voxel cells[NODE_CELLS]) {
    karst_voxel blocks[NODE_CELLS];
    const uint32_t cuts = leaf_cuts(leaf);
    decode_entries(leaf, blocks_cut(cuts), blocks);
    const uint32_t along_x[4] = {0, cell_block(cuts, 1), cell_block(cuts, 2), cell_block(cuts, 3)};
    for (uint32_t first = 0; first < NODE_CELLS; first += 4) {
        const karst_voxel *row = blocks + cell_block(cuts, first);
        for (uint32_t x = 0; x < 4; x++) cells[first + x] = row[along_x[x]];
    }
}

uint32_t kst_leaf_entries(node leaf, karst_voxel entries[NODE_CELLS]) {
    uint64_t mask = record_mask(leaf.record);
    const uint32_t count = bit_count(mask);
    const karst_voxel single = leaf_single_value(leaf);
    if (single) {
        for (uint32_t rank = 0; rank < NODE_CELLS; rank++) entries[rank] = single;
    } else if (node_form(leaf) == FORM_RAW) {
        memcpy(entries, leaf.record + ENTRY_WORD, count * sizeof *entries);
    } else if (is_by_block(leaf)) {
        decode_blocks(leaf, entries);
        for (uint32_t rank = 0; count < NODE_CELLS && mask; rank++) entries[rank] = entries[take_bit(&mask)];
    } else {
        decode_entries(leaf, count, entries);
    }
    return count;
}

void kst_leaf_cells(node leaf, karst_voxel cells[NODE_CELLS]) {
    uint64_t mask = node_mask(leaf);
    if (mask == FULL_MASK) {
        kst_leaf_entries(leaf, cells);
        return;
    }
    if (mask && is_by_block(leaf)) {
        decode_blocks(leaf, cells);
        for (uint64_t air = ~mask; air;) cells[take_bit(&air)] = KARST_AIR;
        return;
    }
    memset(cells, 0, NODE_CELLS * sizeof *cells);
    if (!mask) return;
    karst_voxel entries[NODE_CELLS];
    const uint32_t count = kst_leaf_entries(leaf, entries);
    for (uint32_t rank = 0; rank < count; rank++) cells[take_bit(&mask)] = entries[rank];
}
