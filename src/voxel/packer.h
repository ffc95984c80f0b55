// Turns leaves and nodes into packed chunks.
//
// Callers first stage a subtree from the bottom up. Staging gives equal content the same id, which is all that sharing
// takes. Emitting then chooses a palette and codings, and writes each distinct record once.
#ifndef KARST_VOXEL_PACKER_H
#define KARST_VOXEL_PACKER_H

#include "base/array.h"
#include "base/map.h"
#include "voxel/leaf_coder.h"
#include "voxel/memo.h"
#include "voxel/tree.h"

/// A staged record. Its words start with the mask. A leaf then has the number of its distinct values, those values, and
/// (if there are several) a byte for each voxel saying which. A node has an id for each child.
typedef struct staged {
    uint32_t first, size;
    uint32_t level; ///< 0 for a full record of one value, which stands at any level.
    uint32_t pass;  ///< The last emission that met it.
    uint32_t ref;   ///< Where that emission put it.
} staged;

enum { STAGED_COLORS_WORD = 2, STAGED_VALUES_WORD = 3, STAGED_CHILDREN_WORD = 2 };

enum { LARGEST_STAGED_WORDS = STAGED_VALUES_WORD + NODE_CELLS + NODE_CELLS / 4 };

/// A record that is put together but not yet staged.
typedef struct record_draft {
    uint64_t hash;
    uint32_t size, level;
    uint32_t words[LARGEST_STAGED_WORDS];
} record_draft;

typedef struct packer {
    heap *memory;
    const karst_allocator *allocator;

    word_array words;
    ARRAY(staged) items;
    hash_map ids;        ///< By the hash of a record's words.
    hash_map source_ids; ///< By the address of a stored node that has been staged.

    // One emission's plan.
    uint32_t pass;
    word_array leaves, nodes, palette;
    word_array indices; ///< For each leaf in turn, where its values are in the palette.
    word_array uses;    ///< For each value of the palette, how many leaves of several colours have it.
    hash_map palette_indices;
    ARRAY(leaf_plan) plans; ///< For each leaf.

    // Everything emitted so far, so that equal chunks and branches are stored once too.
    ARRAY(node) parts;
    hash_map part_numbers;
} packer;

static inline packer packer_of(heap *memory) { return (packer){.memory = memory, .allocator = &memory->allocator}; }

static inline const uint32_t *staged_words(const packer *packing, uint32_t id) {
    return packing->words.items + packing->items.items[id].first;
}

void kst_packer_free(packer *packing);

/// Stages a leaf from its values in order of rank.
karst_status kst_stage_leaf(packer *packing, uint64_t mask, const karst_voxel *entries, uint32_t *id);

/// The same in two steps. Drafting many leaves before staging them hides the cache misses of a large table.
void kst_draft_leaf(const packer *packing, uint64_t mask, const karst_voxel *entries, record_draft *leaf);
karst_status kst_stage_draft(packer *packing, const record_draft *record, uint32_t *id);

/// Drafts a leaf from indices into distinct values, in order of rank. Those past the last rank repeat the first.
void kst_draft_indexed_leaf(const packer *packing, uint64_t mask, const uint8_t indices[NODE_CELLS],
                            const karst_voxel *palette, record_draft *leaf);

/// Stages a node from its children in order of rank.
karst_status kst_stage_node(packer *packing, uint32_t level, uint64_t mask, const uint32_t *children, uint32_t *id);

/// Stages a stored subtree of at most a large chunk's level.
karst_status kst_stage_stored(packer *packing, node stored, uint32_t level, uint32_t *id);

/// Forgets what was staged.
void kst_stage_clear(packer *packing);

/// Writes a staged subtree as one chunk or, if it is too much for a large one, as a branch of small ones. The result
/// is the packer's until retained.
karst_status kst_packer_emit(packer *packing, uint32_t id, node *packed);

/// Makes a packed branch, or finds an equal one. The result is the packer's until retained.
karst_status kst_packer_branch(packer *packing, uint64_t mask, const node cells[NODE_CELLS], uint32_t flags,
                               node *packed);

/// Stages, emits and clears.
karst_status kst_packer_repack(packer *packing, node stored, uint32_t level, node *packed);

/// Replaces a reference to a small chunk, or air, with one to its packed form.
karst_status kst_chunk_pack(packer *packing, node *held);

/// A hash of a packed chunk's content, or of which children a branch has; and the matching comparison.
uint64_t kst_part_hash(node n);
bool kst_part_equal(node a, node b);

/// Gives a packed tree with the same voxels, which the caller owns. The heap's limit does not apply, since packing is
/// how a full grid gets smaller or gets saved.
karst_status kst_tree_pack(heap *memory, const tree *edited, tree *packed);

#endif
