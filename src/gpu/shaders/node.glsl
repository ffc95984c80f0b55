// Reads the stored form in the pool.
#include "voxel/record.h"

/// Its mask and form are read when needed: that takes fewer instructions than keeping them, and makes climbing free.
struct node {
    uint record;
    uint head, packed_words; ///< Of its chunk. Climbing leaves them alone, as only a branch leads to another chunk.
};

/// A cell of a node, with the half of the mask that holds it, and its bit there.
struct node_cell {
    uint number, mask_half, bit;
};

/// The size of a node's cells: the shift to them, and a mask of the bits that are the same throughout one.
struct cell_size {
    uint shift, shared_bits;
};

cell_size size_at(uint shift) { return cell_size(shift, ~0U << shift); }

cell_size size_below(cell_size size) { return cell_size(size.shift - 2, int(size.shared_bits) >> 2); }

node node_at(uint record, uint head) { return node(record, head, pool_word(head + HEAD_PACKED)); }

node root_node(uvec4 root) { return node_at(root.x, root.y); }

uint node_word(node n, uint index) { return pool_word(n.record + index); }

uvec2 node_mask(node n) { return uvec2(node_word(n, 0), node_word(n, 1)); }

uint node_form(node n) { return node_word(n, HEADER_WORD) & 0xFF; }

node_cell cell_in_node(node n, uvec3 position, cell_size size) {
    // One shift serves all three axes, but in a deep tree their sum would overflow.
    const uvec3 bits = DEEP ? position >> size.shift & 3 : position & -size.shared_bits * 3;
    const uint number = (bits.x + bits.y * 4 + bits.z * 16) >> (DEEP ? 0 : size.shift);
    return node_cell(number, node_word(n, number / 32), 1U << number % 32);
}

bool is_occupied(node_cell cell) { return (cell.mask_half & cell.bit) != 0; }

uint rank_of(node n, node_cell cell) {
    uint rank = bitCount(cell.mask_half & (cell.bit - 1));
    if (cell.number >= 32) rank += bitCount(node_word(n, 0));
    return rank;
}

void descend(inout node n, node_cell cell) {
    const uint form = node_form(n), rank = rank_of(n, cell);
    // Three tests for equality would be compiled to a table of jumps, which is slower.
    if (form == FORM_NARROW) {
        const uint half_word = NARROW_ENTRY_BYTE / 2 + rank;
        n.record = n.packed_words + (node_word(n, half_word / 2) << 16 * (half_word + 1) % 32 >> 16);
    } else if (form > FORM_WIDE) {
        const uint link = BRANCH_ENTRY_WORD + LINK_WORDS * rank;
        n = node_at(node_word(n, link), node_word(n, link + 1));
    } else if (form > FORM_UNIFORM) {
        const uint ref = node_word(n, ENTRY_WORD + rank);
        n.record = ref + (ref >= TAIL_REF ? n.head + HEAD_WORDS - TAIL_REF : n.packed_words);
    }
}

/// Goes down from a node to the leaf that holds a position, and tells whether there is one.
bool find_leaf(inout node n, uint shift, uvec3 position) {
    for (; shift > 0; shift -= 2) {
        const node_cell cell = cell_in_node(n, position, size_at(shift));
        if (!is_occupied(cell)) return false;
        descend(n, cell);
    }
    return true;
}

uint node_rank(node n, uint cell) { return rank_of(n, node_cell(cell, node_word(n, cell / 32), 1U << cell % 32)); }

uint node_bits(node n, uint first, uint width) {
    const uint low = node_word(n, first / 32), high = node_word(n, first / 32 + 1), shift = first % 32;
    return (low >> shift | high << 1 << (31 - shift)) & ~(~0U << width);
}

uint node_index_bits(node n) { return pool_word(n.head + HEAD_INDEX_BITS); }

uint node_palette(node n, uint index) { return pool_word(pool_word(n.head + HEAD_PALETTE) + index); }

uint either(bool which, uint if_so, uint if_not) { return which ? if_so : if_not; }

leaf_code code_of_form(uint form, uint chunk_index_bits) {
    const uint last = LAST_COLOR_OF(form);
    return leaf_code(FIELDS_BIT_OF(form), chunk_index_bits - NARROWING_OF(form), last + min(last, 1), bit_width(last),
                     IS_BY_VOXEL(form));
}

uint cell_block(uint cuts, uint cell) {
    const uvec3 by_axis = uvec3(cuts) >> uvec3(0, 3, 6) & 7, place = uvec3(cell) >> uvec3(0, 2, 4) & 3;
    const uvec3 before = bitCount(by_axis & ~(uvec3(~0U) << place)), blocks = bitCount(by_axis) + 1;
    return before.x + blocks.x * (before.y + blocks.y * before.z);
}

#include "voxel/leaf_value.inc"
