// How the CPU reads the stored form, which record.h draws.
#ifndef KARST_VOXEL_LAYOUT_H
#define KARST_VOXEL_LAYOUT_H

#include "base/bits.h"
#include "base/refs.h"
#include "voxel/leaf_tables.h"
#include "voxel/mask.h"
#include "voxel/record.h"

#include <karst/blocks.h>

enum {
    NODE_CELLS = 64,
    LEAF_LEVEL = 1,
    SMALL_CHUNK_LEVEL = 3, ///< 64 voxels a side. Edits always work on chunks of this level.
    LARGE_CHUNK_LEVEL = 4, ///< 256 voxels a side. Packing prefers these, which share more.
    TOP_LEVEL = 16,
};

enum {
    SMALLEST_RECORD_WORDS = 3,
    UNIFORM_WORDS = 4,
    LARGEST_RECORD_WORDS = ENTRY_WORD + NODE_CELLS,
    NARROW_REACH_WORDS = 1 << 16,
    MOST_INDEX_BITS = 32 - SINGLE_INDEX_SHIFT, ///< Enough for every voxel of a small chunk.
    OVERREAD_WORDS = 4,                        ///< Readers may load, and ignore, this much past a record.
};

#define FULL_MASK UINT64_MAX

/// The head of each counted allocation that nodes live in.
typedef struct part {
    ref_count refs;
    uint32_t is_branch;
} part;

/// A node, and the part that keeps it alive. Air has neither.
typedef struct node {
    const uint32_t *record;
    part *owner;
} node;

/// What a reader needs of a chunk; chunk.h has the rest.
typedef struct chunk_view {
    part head;
    const uint32_t *words[2]; ///< The packed words and the tail, chosen by a reference's top bit.
    const karst_voxel *palette;
    uint32_t index_bits;
} chunk_view;

_Static_assert(BRANCH_ENTRY_WORD * sizeof(uint32_t) % _Alignof(node) == 0, "a branch's children are aligned");
_Static_assert(sizeof(node) <= OVERREAD_WORDS * sizeof(uint32_t), "any entry may be loaded as if it were a branch's");

HOT uint64_t record_mask(const uint32_t *record) {
    INVARIANT(record);
    return load_u64(record);
}

HOT uint32_t record_form(const uint32_t *record) {
    INVARIANT(record);
    return record[HEADER_WORD] & 0xFF;
}

HOT uint32_t record_level(const uint32_t *record) { return record[HEADER_WORD] >> 8 & 0xFF; }

HOT uint32_t record_room(const uint32_t *record) {
    INVARIANT(record);
    return record[HEADER_WORD] >> 16 & 0xFF;
}

HOT void record_begin(uint32_t *record, uint64_t mask, uint32_t form, uint32_t level, uint32_t room) {
    store_u64(record, mask);
    record[HEADER_WORD] = form | level << 8 | room << 16;
}

HOT void record_uniform(uint32_t *record, uint64_t mask, karst_voxel value) {
    record_begin(record, mask, FORM_UNIFORM, 0, 0);
    record[ENTRY_WORD] = value;
}

/// Which entry belongs to a cell.
HOT uint32_t rank_of(uint64_t mask, uint32_t cell) { return bit_count(mask & (bit(cell) - 1)); }

HOT uint64_t node_mask(node n) { return n.record ? record_mask(n.record) : 0; }

HOT bool node_equal(node a, node b) { return a.record == b.record; }

/// The one value that fills the whole node, or air if there is none.
HOT karst_voxel node_solid_value(node n) {
    const bool solid = n.record && record_form(n.record) == FORM_UNIFORM && record_mask(n.record) == FULL_MASK;
    return solid ? n.record[ENTRY_WORD] : KARST_AIR;
}

HOT const chunk_view *node_chunk(node n) { return (const chunk_view *)n.owner; }

HOT const node *branch_children(const uint32_t *record) { return (const node *)(record + BRANCH_ENTRY_WORD); }

HOT const uint32_t *chunk_record(const chunk_view *chunk, uint32_t ref) {
    return chunk->words[ref >> 31] + (ref & ~TAIL_REF);
}

HOT uint32_t narrow_ref(const uint32_t *record, size_t rank) {
    INVARIANT(record);
    return load_u16((const uint8_t *)record + NARROW_ENTRY_BYTE + rank * sizeof(uint16_t));
}

/// For NARROW and WIDE records.
HOT uint32_t record_ref(const uint32_t *record, uint32_t rank) {
    INVARIANT(record);
    return record_form(record) == FORM_WIDE ? record[ENTRY_WORD + rank] : narrow_ref(record, rank);
}

HOT node node_entry(node parent, uint32_t rank) {
    INVARIANT(parent.record);
    const uint32_t form = record_form(parent.record);
    if (form == FORM_NARROW)
        return (node){node_chunk(parent)->words[0] + narrow_ref(parent.record, rank), parent.owner};
    if (form == FORM_BRANCH) return branch_children(parent.record)[rank];
    if (form == FORM_UNIFORM) return parent;
    return (node){chunk_record(node_chunk(parent), parent.record[ENTRY_WORD + rank]), parent.owner};
}

HOT node node_child(node parent, uint32_t cell) {
    INVARIANT(node_mask(parent) >> cell & 1);
    return node_entry(parent, rank_of(record_mask(parent.record), cell));
}

/// The child in any cell of any node, air included.
HOT node node_child_or_air(node parent, uint32_t cell) {
    return node_mask(parent) >> cell & 1 ? node_child(parent, cell) : (node){0};
}

/// A field of up to 24 bits.
HOT uint32_t record_bits(const uint32_t *record, uint32_t first, uint32_t width) {
    INVARIANT(record);
    return load_u32((const uint8_t *)record + first / 8) >> first % 8 & ((1U << width) - 1);
}

HOT uint32_t node_form(node n) { return record_form(n.record); }

HOT uint32_t node_word(node n, uint32_t index) { return n.record[index]; }

HOT uint32_t node_bits(node n, uint32_t first, uint32_t width) { return record_bits(n.record, first, width); }

HOT uint32_t node_rank(node n, uint32_t cell) {
    INVARIANT(node_mask(n) >> cell & 1);
    return rank_of(record_mask(n.record), cell);
}

HOT uint32_t node_index_bits(node n) { return node_chunk(n)->index_bits; }

HOT karst_voxel node_palette(node n, uint32_t index) { return node_chunk(n)->palette[index]; }

/// A choice that no predictor could learn, and that the compiler must therefore not turn into a jump.
HOT uint32_t either(bool which, uint32_t if_so, uint32_t if_not) {
    __asm__("" : "+r"(if_so), "+r"(if_not));
    return which ? if_so : if_not;
}

#include "voxel/leaf_value.inc"

/// The value of every voxel in a leaf whose form says that they are alike, or else air.
HOT karst_voxel leaf_single_value(node leaf) {
    const uint32_t form = record_form(leaf.record);
    if (form == FORM_SINGLE) return node_palette(leaf, leaf.record[HEADER_WORD] >> SINGLE_INDEX_SHIFT);
    return form == FORM_UNIFORM ? leaf.record[ENTRY_WORD] : KARST_AIR;
}

/// How many entries a coded leaf has.
HOT uint32_t coded_entry_count(node leaf, leaf_code code) {
    return either(code.by_voxel, bit_count(node_mask(leaf)), blocks_cut(leaf_cuts(leaf)));
}

HOT uint32_t coded_index_count(leaf_code code, uint32_t entries) { return either(code.colors, code.colors, entries); }

HOT uint32_t coded_words(leaf_code code, uint32_t entries) {
    return (code.first + coded_index_count(code, entries) * code.index_bits + (entries - 1) * code.width + 31) / 32;
}

/// Each of a leaf's values at least once, for those who need not know which voxels have it.
typedef struct leaf_list {
    leaf_code code;
    uint32_t count;
    bool is_coded;
} leaf_list;

HOT leaf_list list_of(node leaf) {
    const uint32_t form = node_form(leaf);
    if (!form_is_coded(form)) return (leaf_list){.count = form == FORM_RAW ? bit_count(node_mask(leaf)) : 1};
    const leaf_code code = code_of(leaf);
    return (leaf_list){code, code.colors ? code.colors : coded_entry_count(leaf, code), true};
}

HOT karst_voxel listed_value(node leaf, leaf_list list, uint32_t index) {
    return list.is_coded ? coded_value(leaf, list.code, index) : leaf.record[ENTRY_WORD + index];
}

HOT uint32_t narrow_words(uint32_t children) { return (NARROW_ENTRY_BYTE + 2 * children + 3) / 4; }

/// The cells, of a value for each, that hold `value`.
HOT uint64_t cells_holding(const karst_voxel cells[NODE_CELLS], karst_voxel value) {
    uint8_t flags[NODE_CELLS]; // In two steps, so that compilers vectorise the first.
    for (uint32_t cell = 0; cell < NODE_CELLS; cell++) flags[cell] = cells[cell] == value;
    return mask_of_flags(flags);
}

/// Lists the solid ones of a value for each cell, in order of rank, and gives their mask.
HOT uint64_t compact_cells(const karst_voxel cells[NODE_CELLS], karst_voxel entries[NODE_CELLS]) {
    const uint64_t mask = ~cells_holding(cells, KARST_AIR);
    if (mask == FULL_MASK) {
        memcpy(entries, cells, NODE_CELLS * sizeof *cells);
    } else {
        for (uint64_t left = mask; left;) *entries++ = cells[take_bit(&left)];
    }
    return mask;
}

/// Decodes a leaf's values in order of rank, and gives their number.
uint32_t kst_leaf_entries(node leaf, karst_voxel entries[NODE_CELLS]);

/// Decodes a leaf, or air, into a value for each cell.
void kst_leaf_cells(node leaf, karst_voxel cells[NODE_CELLS]);

#endif
