// Facts about a whole tree: its bounds, its count, its size and its distinct values.
#include "base/desc.h"
#include "base/error.h"
#include "voxel/blocks.h"
#include "voxel/chunk.h"
#include "voxel/grid.h"
#include "voxel/memo.h"

static node_key key_of(node n, uint32_t level) { return (node_key){(uintptr_t)n.record, level}; }

/// A search for the voxel nearest to one side of the tree.
typedef struct side_search {
    memo gaps;
    uint32_t axis;
    bool from_above;
} side_search;

/// The number of empty layers of voxels at the searched side of a node, which is known to be at least `known`.
static karst_status side_gap(side_search *search, node n, uint32_t level, int64_t known, int64_t *gap) {
    const uint64_t mask = node_mask(n);
    const mask_box box = mask_bounds(mask);
    const uint32_t slab = search->from_above ? box.last[search->axis] : box.first[search->axis];
    *gap = (search->from_above ? 3 - slab : slab) * level_span(level - 1);
    if (level == LEAF_LEVEL || node_solid_value(n)) return KARST_OK;
    const node_key key = key_of(n, level);
    if (level >= SMALL_CHUNK_LEVEL && kst_memo_get(&search->gaps, &key, gap)) return KARST_OK;

    int64_t least = INT64_MAX;
    for (uint64_t cells = mask & slab_mask(search->axis, slab); cells && least > MAX(known - *gap, 0);) {
        int64_t inner;
        TRY(side_gap(search, node_child(n, take_bit(&cells)), level - 1, known - *gap, &inner));
        least = MIN(least, inner);
    }
    *gap += least;
    return level >= SMALL_CHUNK_LEVEL ? kst_memo_put(&search->gaps, &key, gap) : KARST_OK;
}

karst_status kst_tree_bounds(const karst_allocator *allocator, const tree *measured, const region *reach,
                             region *bounds) {
    if (!measured->root.record) {
        *bounds = region_none();
        return KARST_OK;
    }
    region found = place_region(&measured->at);
    side_search search = {.gaps = MEMO(allocator, node_key, int64_t)};
    karst_status status = KARST_OK;
    for (uint32_t side = 0; side < 6 && status == KARST_OK; side++) {
        search.axis = side / 2;
        search.from_above = side % 2;
        int64_t gap;
        const uint32_t axis = search.axis;
        const int64_t known = !reach              ? 0
                              : search.from_above ? found.max[axis] - reach->max[axis]
                                                  : reach->min[axis] - found.min[axis];
        status = side_gap(&search, measured->root, measured->at.level, known, &gap);
        if (search.from_above) {
            found.max[search.axis] -= gap;
        } else {
            found.min[search.axis] += gap;
        }
        kst_memo_clear(&search.gaps);
    }
    kst_memo_free(&search.gaps);
    if (status == KARST_OK) *bounds = found;
    return status;
}

karst_status karst_grid_bounds(const karst_grid *grid, karst_box *bounds) {
    REQUIRE(grid);
    REQUIRE(bounds);
    region found;
    TRY(grid_bounds(grid, &found));
    *bounds = box_of_region(&found);
    return KARST_OK;
}

static karst_status count_node(memo *counts, node n, uint32_t level, tally *count) {
    const uint32_t children = bit_count(node_mask(n));
    *count = node_solid_value(n) ? tally_of_level(level) : tally_of(level == LEAF_LEVEL ? children : 0);
    if (level == LEAF_LEVEL || !children || node_solid_value(n)) return KARST_OK;
    const node_key key = key_of(n, level);
    if (level >= SMALL_CHUNK_LEVEL && kst_memo_get(counts, &key, count)) return KARST_OK;
    for (uint32_t rank = 0; rank < children; rank++) {
        tally inner;
        TRY(count_node(counts, node_entry(n, rank), level - 1, &inner));
        *count = tally_sum(*count, inner);
    }
    return level >= SMALL_CHUNK_LEVEL ? kst_memo_put(counts, &key, count) : KARST_OK;
}

karst_status kst_tree_count(const karst_allocator *allocator, const tree *counted, tally *count) {
    memo counts = MEMO(allocator, node_key, tally);
    const karst_status status = count_node(&counts, counted->root, counted->at.level, count);
    kst_memo_free(&counts);
    return status;
}

typedef struct census {
    const karst_grid *grid;
    hash_map parts, records, values, colors;
    karst_grid_stats stats;
} census;

/// Adds a key to a set, and tells whether it is new.
static karst_status note(const census *taken, hash_map *set, uint64_t key, bool *is_new) {
    uint32_t unused;
    *is_new = !map_get(set, key, &unused);
    return *is_new ? kst_map_add(grid_allocator(taken->grid), set, key, 0) : KARST_OK;
}

static karst_status census_value(census *taken, karst_voxel value) {
    bool is_new;
    TRY(note(taken, &taken->values, value, &is_new));
    if (!is_new) return KARST_OK;
    return note(taken, &taken->colors, voxel_rgb(karst_blocks_look(taken->grid->blocks, value)), &is_new);
}

static karst_status census_leaf(census *taken, node leaf) {
    const leaf_list list = list_of(leaf);
    for (uint32_t i = 0; i < list.count; i++) TRY(census_value(taken, listed_value(leaf, list, i)));
    return KARST_OK;
}

static karst_status census_part(census *taken, const part *owner) {
    bool is_new;
    TRY(note(taken, &taken->parts, (uintptr_t)owner, &is_new));
    if (!is_new) return KARST_OK;
    if (owner->is_branch) {
        taken->stats.bytes += branch_bytes(record_mask(((const branch *)owner)->record));
        return KARST_OK;
    }
    const chunk *counted = (const chunk *)owner;
    if (!counted->tail) {
        taken->stats.bytes += packed_chunk_bytes(&counted->shape);
        return KARST_OK;
    }
    const size_t bytes = sizeof(chunk) + counted->edited.end * sizeof(uint32_t);
    taken->stats.bytes += bytes;
    taken->stats.unpacked_bytes += bytes;
    return counted->edited.base ? census_part(taken, &counted->edited.base->view.head) : KARST_OK;
}

static karst_status census_node(census *taken, node n, uint32_t level) {
    if (level >= SMALL_CHUNK_LEVEL) TRY(census_part(taken, n.owner));
    if (level == LEAF_LEVEL || node_solid_value(n)) return census_leaf(taken, n);
    bool is_new;
    TRY(note(taken, &taken->records, (uintptr_t)n.record, &is_new));
    for (uint32_t rank = 0; is_new && rank < bit_count(node_mask(n)); rank++) {
        TRY(census_node(taken, node_entry(n, rank), level - 1));
    }
    return KARST_OK;
}

/// Leaves the values for the caller to free.
static karst_status take_census(census *taken) {
    const tree *measured = &taken->grid->state.tree;
    const karst_status status =
        measured->root.record ? census_node(taken, measured->root, measured->at.level) : KARST_OK;
    taken->stats.values = taken->values.count;
    taken->stats.colors = taken->colors.count;
    kst_map_free(grid_allocator(taken->grid), &taken->parts);
    kst_map_free(grid_allocator(taken->grid), &taken->records);
    kst_map_free(grid_allocator(taken->grid), &taken->colors);
    return status;
}

karst_status kst_grid_values(const karst_grid *grid, hash_map *values) {
    census taken = {.grid = grid, .values = *values};
    const karst_status status = take_census(&taken);
    *values = taken.values;
    return status;
}

karst_status karst_grid_measure(const karst_grid *grid, karst_grid_stats *stats) {
    REQUIRE(grid);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_grid_stats"));
    census taken = {.grid = grid};
    const karst_status status = take_census(&taken);
    taken.stats.allocated_bytes = atomic_load(&grid->memory->used);
    if (status == KARST_OK) kst_desc_fill(stats, &taken.stats, sizeof taken.stats);
    kst_map_free(grid_allocator(grid), &taken.values);
    return status;
}
