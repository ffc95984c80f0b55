// The stored form, for C and GLSL.
//
// A grid is a tree in which each node has 4x4x4 cells. A node of level L spans 4^L voxels, so a leaf has level 1. Cell
// (x, y, z) is bit x + 4y + 16z of the node's mask; a set bit has one entry, found by counting the set bits below it.
// No stored node is empty.
//
// Each node is a record of 32-bit words:
//
//   words 0, 1   the mask
//   word 2       byte 0: the form; byte 1: the level (NARROW, WIDE); byte 2: room for entries (RAW, WIDE)
//
//   form         stands for        entries
//   RAW          a leaf            from word 3: a value for each voxel
//   UNIFORM      a leaf, or with   word 3: the one value. Above level 1, it is its own child.
//                a full mask any node
//   NARROW       a node            from byte 10: a 16-bit reference for each child
//   WIDE         a node            from word 3: a 32-bit reference for each child
//   BRANCH       a node above the  from word 4: for each child, where its record and its chunk are
//                chunks
//   any other    a coded leaf      bit fields, as below
//
// A reference counts words from the start of the chunk's packed words or, if its top bit is set, of its tail.
//
// A coded leaf has an entry for each voxel or, where its colours lie in layers or boxes, for each block that some cuts
// divide it into. A cut is a plane inside the leaf: three cross x, then three y, then three z. Blocks are numbered as
// cells are. From word 2 on, lowest bit first:
//
//   by block     last colour (3 bits, 0 to 5), narrowing (2 bits), cuts (9 bits), fields
//   by voxel     6 + last colour / 8 (3 bits), narrowing (2 bits), last colour % 8 (3 bits), fields
//
// If the last colour is 0, the fields are an index into the chunk's palette for each entry. Otherwise they are an index
// for each of the leaf's own colours, and then each entry's choice of those, in bit_width(last colour) bits. The first
// entry's choice is 0, and is left out. An index has as many bits as the chunk's palette needs, less the narrowing.
// The form SINGLE has no cuts, so the rest of word 2 is its one index.
#ifndef KARST_VOXEL_RECORD_H
#define KARST_VOXEL_RECORD_H

#include "base/shared.h"

CONSTANT(FORM_SINGLE, 0);
// These would be leaves by voxel with more than MOST_VOXEL_COLORS. The GPU relies on their order.
CONSTANT(FORM_RAW, 0xC7);
CONSTANT(FORM_UNIFORM, 0xCF);
CONSTANT(FORM_NARROW, 0xD7);
CONSTANT(FORM_WIDE, 0xDF);
CONSTANT(FORM_BRANCH, 0xE7);

CONSTANT(HEADER_WORD, 2);
CONSTANT(ENTRY_WORD, 3);
CONSTANT(BRANCH_ENTRY_WORD, 4);
CONSTANT(NARROW_ENTRY_BYTE, 10);

#define TAIL_REF 0x80000000U

// A coded leaf's word 2.
CONSTANT(BY_VOXEL, 6);
CONSTANT(NARROWING_SHIFT, 3);
CONSTANT(CUTS_SHIFT, 5);
CONSTANT(SINGLE_INDEX_SHIFT, 14);

CONSTANT(MOST_NARROWING, 3);
CONSTANT(MOST_VOXEL_COLORS, 14);
CONSTANT(MOST_BLOCK_COLORS, 6);
CONSTANT(ALL_CUTS, 0x1FF);

// Where its fields start in the record.
CONSTANT(VOXEL_FIELDS_BIT, 72);
CONSTANT(BLOCK_FIELDS_BIT, 78);

// What its form says. These are macros so that C can make a table of them.
#define IS_BY_VOXEL(form) (((form)&BY_VOXEL) == BY_VOXEL)
#define NARROWING_OF(form) ((form) >> NARROWING_SHIFT & MOST_NARROWING)
#define LAST_COLOR_OF(form) (IS_BY_VOXEL(form) ? ((form)&1) * 8 + ((form) >> CUTS_SHIFT) : (form)&7)
#define FIELDS_BIT_OF(form) (IS_BY_VOXEL(form) ? VOXEL_FIELDS_BIT : BLOCK_FIELDS_BIT)

/// How to read a coded leaf's fields.
STRUCT(leaf_code) {
    uint32_t first;      ///< The bit at which they start.
    uint32_t index_bits; ///< Of an index.
    uint32_t colors;     ///< In its own palette, or 0 if it has none.
    uint32_t width;      ///< Of a choice.
    bool by_voxel;
};

SHARED bool form_is_coded(uint32_t form) { return (form & FORM_RAW) != FORM_RAW; }

#endif
