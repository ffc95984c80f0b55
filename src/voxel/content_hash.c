// Computes the content hash, as the change between two trees.
#include "voxel/content_hash.h"

#include "base/error.h"
#include "voxel/residue.h"

#include <karst/diff.h>

#include <pthread.h>

/// Constants that are too many to write out.
static struct {
    uint64_t cells[TOP_LEVEL + 1][NODE_CELLS]; ///< By level: a^x b^y c^z for the corner of each cell in its node.
    uint64_t solids[TOP_LEVEL + 1];            ///< By level: the sum of that over every voxel of a node.
    uint64_t rows[NODE_CELLS / 8][256];        ///< For each byte of a leaf's mask: the sum over its cells.
    uint64_t top;                              ///< For the corner of the top place.
} weights;

static pthread_once_t weights_once = PTHREAD_ONCE_INIT;

static void compute_weights(void) {
    // From the fractions of the square roots of 2, 3 and 5: each is the next primitive root, so no power repeats.
    uint64_t steps[3] = {0x0D413CCCFE779921U, 0x176CF5D0B09954E7U, 0x078DDE6E5FD29F0AU};
    // Exponents count from -2^31, so that the hash does not depend on how the tree is aligned.
    const uint64_t exponent = (uint64_t)(place_top().corner[0] - INT32_MIN), top[3] = {exponent, exponent, exponent};
    weights.solids[0] = weights.top = 1;
    for (uint32_t level = LEAF_LEVEL; level <= TOP_LEVEL; level++) {
        uint64_t *cells = weights.cells[level], sum = 1;
        cells[0] = 1;
        for (uint32_t cell = 1; cell < NODE_CELLS; cell++) {
            const uint32_t axis = lowest_bit(cell) / 2;
            cells[cell] = residue_product(cells[cell - axis_stride(axis)], steps[axis]);
            sum = residue_sum(sum, cells[cell]);
        }
        weights.solids[level] = residue_product(weights.solids[level - 1], sum);
        weights.top = residue_product(weights.top, cells[cell_at(top, level)]);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t last = 3 * axis_stride(axis);
            steps[axis] = residue_product(cells[last], steps[axis]);
        }
    }
    for (uint32_t byte = 0; byte < NODE_CELLS / 8; byte++) {
        uint64_t *sums = weights.rows[byte];
        for (uint32_t cells = 1; cells < 256; cells++)
            sums[cells] =
                residue_sum(sums[cells & (cells - 1)], weights.cells[LEAF_LEVEL][8 * byte + lowest_bit(cells)]);
    }
}

/// SplitMix64's finaliser, which leaves air at 0.
HOT uint64_t value_hash(karst_voxel value) {
    uint64_t mixed = value;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return residue_of(mixed ^ mixed >> 31);
}

/// Of some cells of a leaf that all hold one value. Eight residues fit 64 bits.
HOT uint64_t alike_hash(uint64_t cells, karst_voxel value) {
    uint64_t sum = 0;
    for (uint32_t byte = 0; byte < NODE_CELLS / 8; byte++) sum += weights.rows[byte][cells >> 8 * byte & 0xFF];
    return residue_product(residue_of(sum), value_hash(value));
}

/// A leaf has few values, so each is multiplied once.
static uint64_t cells_hash(uint64_t cells, const karst_voxel values[NODE_CELLS]) {
    uint64_t hash = 0;
    while (cells) {
        const karst_voxel value = values[lowest_bit(cells)];
        const uint64_t alike = cells & cells_holding(values, value);
        hash = residue_sum(hash, alike_hash(alike, value));
        cells ^= alike;
    }
    return hash;
}

/// Of all of a node just above the leaves, which is where a first hash spends its time.
static uint64_t leaves_hash(node parent) {
    uint64_t hash = 0, inner = 0, left = node_mask(parent);
    node previous = {0};
    for (uint32_t rank = 0; left; rank++) {
        const node leaf = node_entry(parent, rank);
        if (!node_equal(leaf, previous)) {
            const karst_voxel single = leaf_single_value(leaf);
            karst_voxel values[NODE_CELLS];
            if (!single) kst_leaf_cells(leaf, values);
            inner = single ? alike_hash(node_mask(leaf), single) : cells_hash(node_mask(leaf), values);
        }
        previous = leaf;
        hash = residue_sum(hash, residue_product(inner, weights.cells[LEAF_LEVEL + 1][take_bit(&left)]));
    }
    return hash;
}

static uint64_t leaf_change(node before, node after, uint64_t cells) {
    karst_voxel old_values[NODE_CELLS], new_values[NODE_CELLS];
    cells &= leaves_compare(before, after, old_values, new_values);
    return residue_difference(cells_hash(cells & node_mask(after), new_values),
                              cells_hash(cells & node_mask(before), old_values));
}

hasher kst_hasher_of(const karst_allocator *allocator, const region *box) {
    pthread_once(&weights_once, compute_weights);
    return (hasher){*box, MEMO(allocator, clipped_pair, uint64_t)};
}

static karst_status children_change(hasher *job, side before, side after, const place *at, uint64_t *change) {
    uint64_t cells = (side_mask(before, at) | side_mask(after, at)) & region_touches(&job->box, at);
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        const place child = place_child(at, cell);
        uint64_t inner;
        TRY(kst_hash_change(job, side_child(before, at, cell, &child), side_child(after, at, cell, &child), &child,
                            &inner));
        if (inner) *change = residue_sum(*change, residue_product(inner, weights.cells[at->level][cell]));
    }
    return KARST_OK;
}

karst_status kst_hash_change(hasher *job, side before, side after, const place *at, uint64_t *change) {
    *change = 0;
    if (sides_known_equal(before, after)) return KARST_OK;
    const region cube = place_region(at);
    if (side_is_plain(before) && side_is_plain(after) && region_contains(&job->box, &cube)) {
        const uint64_t each =
            residue_difference(value_hash(node_solid_value(after.n)), value_hash(node_solid_value(before.n)));
        *change = residue_product(each, weights.solids[at->level]);
        return KARST_OK;
    }
    if (at->level == LEAF_LEVEL) {
        *change = leaf_change(before.n, after.n, region_touches(&job->box, at));
        return KARST_OK;
    }
    if (at->level == LEAF_LEVEL + 1 && !before.n.record && region_contains(&job->box, &cube)) {
        *change = leaves_hash(after.n);
        return KARST_OK;
    }
    if (!sides_may_recur(before, after, at)) return children_change(job, before, after, at, change);
    const clipped_pair key = clipped_pair_of(before, after, at, &job->box);
    if (kst_memo_get(&job->changes, &key, change)) return KARST_OK;
    TRY(children_change(job, before, after, at, change));
    return kst_memo_put(&job->changes, &key, change);
}

karst_status kst_hash_replace(hasher *job, node before, node after, const place *at, uint64_t *hash) {
    INVARIANT(at->level >= SMALL_CHUNK_LEVEL);
    uint64_t change;
    TRY(kst_hash_change(job, (side){.n = before}, (side){.n = after}, at, &change));
    for (uint32_t level = at->level + 1; level <= TOP_LEVEL; level++) {
        const place above = place_around(at->corner, level);
        change = residue_product(change, weights.cells[level][place_cell(&above, at->corner)]);
    }
    *hash = residue_sum(*hash, residue_product(change, weights.top));
    return KARST_OK;
}

karst_status kst_hash_update(const karst_allocator *allocator, const tree *before, const tree *after, const region *box,
                             uint64_t *hash) {
    const place top = place_top();
    hasher job = kst_hasher_of(allocator, box);
    uint64_t change;
    const karst_status status = kst_hash_change(&job, side_at(before, &top), side_at(after, &top), &top, &change);
    hasher_free(&job);
    if (status == KARST_OK) *hash = residue_sum(*hash, residue_product(change, weights.top));
    return status;
}

void kst_grid_note_hash(const karst_grid *grid, const region *box, uint64_t hash) {
    if (!region_contains(box, &grid->state.reach)) return;
    kst_hash_cache_put(grid->memory, grid->hashes, &grid->state.tree, hash);
}

static karst_status whole_hash(const karst_grid *grid, uint64_t *hash) {
    const tree *current = &grid->state.tree;
    hashed_tree known = kst_hash_cache_get(grid->hashes);
    karst_status status = KARST_OK;
    if (!tree_equal(&known.tree, current)) {
        const region everywhere = region_of_scope(NULL);
        status = kst_hash_update(grid_allocator(grid), &known.tree, current, &everywhere, &known.hash);
        if (status == KARST_OK) kst_grid_note_hash(grid, &everywhere, known.hash);
    }
    kst_node_drop(grid->memory, known.tree.root);
    if (status == KARST_OK) *hash = known.hash;
    return status;
}

karst_status karst_grid_hash(const karst_grid *grid, const karst_box *box, uint64_t *hash) {
    REQUIRE(grid);
    REQUIRE(hash);
    if (grid->endless) return grid->endless->calls->hash(grid, box, hash);
    const region scope = region_of_scope(box);
    if (region_contains(&scope, &grid->state.reach)) return whole_hash(grid, hash);
    const tree nothing = tree_empty();
    uint64_t sum = 0;
    TRY(kst_hash_update(grid_allocator(grid), &nothing, &grid->state.tree, &scope, &sum));
    *hash = sum;
    return KARST_OK;
}
