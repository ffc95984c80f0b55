// The content hash: the sum, over all voxels, of h(value) a^x b^y c^z modulo 2^61 - 1. docs/messages.md has the terms.
//
// Being a sum, it changes by what an edit changed. Being a polynomial, a node's share is the same anywhere but for one
// factor, so a subtree that is stored once is hashed once.
#ifndef KARST_VOXEL_CONTENT_HASH_H
#define KARST_VOXEL_CONTENT_HASH_H

#include "voxel/grid.h"
#include "voxel/memo.h"
#include "voxel/pair.h"

/// Hashes nodes within a box. The trees must outlive it.
typedef struct hasher {
    region box;
    memo changes;
} hasher;

hasher kst_hasher_of(const karst_allocator *allocator, const region *box);

static inline void hasher_free(hasher *job) { kst_memo_free(&job->changes); }

/// The hash of `after` less that of `before`, with coordinates taken from the node's corner.
karst_status kst_hash_change(hasher *job, side before, side after, const place *at, uint64_t *change);

/// Turns the share of the whole hash that one node has at a place into the one that another has there.
karst_status kst_hash_replace(hasher *job, node before, node after, const place *at, uint64_t *hash);

/// Turns the hash that `before` has within a box into the one that `after` has.
karst_status kst_hash_update(const karst_allocator *allocator, const tree *before, const tree *after, const region *box,
                             uint64_t *hash);

/// Tells a grid the hash that it has within a box, which it remembers if that is all of it.
void kst_grid_note_hash(const karst_grid *grid, const region *box, uint64_t hash);

#endif
