// Walks two states of a grid where they differ, and touches the sections that hold or border a changed voxel. One
// whose value is restyled counts as changed.
#include "base/error.h"
#include "mesh/cache_restyle.h"
#include "mesh/cache_touches.h"
#include "voxel/memo.h"
#include "voxel/pair.h"

/// A node of this level lies within one section, and one of any higher level is made of whole sections.
enum { WITHIN_SECTION_LEVEL = 2 };

/// Of the 3x3x3 sections around one: the bit x + 3y + 9z for each, so that 13 is itself.
typedef uint32_t neighbourhood;

enum { DIRECT_NEIGHBOURS = 1 << 4 | 1 << 10 | 1 << 12 | 1 << 13 | 1 << 14 | 1 << 16 | 1 << 22 };

typedef struct change_walk {
    touch_list *touches;
    const karst_grid *before;
    region within, with_halo;
    restyled_values restyled;
    memo unchanged; ///< Pairs of subtrees in which nothing was found.
    size_t found;   ///< It rises with each change.
} change_walk;

/// The sections that hold or border some cells of a leaf.
static neighbourhood reach_of(uint64_t cells, const place *leaf, uint32_t section_side) {
    uint64_t seen_from[3][3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int64_t offset = leaf->corner[axis] & (section_side - 1);
        seen_from[axis][0] = offset == 0 ? slab_mask(axis, 0) : 0;
        seen_from[axis][1] = FULL_MASK;
        seen_from[axis][2] = offset == section_side - 4 ? slab_mask(axis, 3) : 0;
    }
    neighbourhood reach = 0;
    for (uint32_t z = 0; z < 3; z++) {
        for (uint32_t y = 0; y < 3; y++) {
            const uint64_t row = cells & seen_from[2][z] & seen_from[1][y];
            for (uint32_t x = 0; row && x < 3; x++) reach |= row & seen_from[0][x] ? 1U << (x + 3 * y + 9 * z) : 0;
        }
    }
    return reach;
}

static bool leaf_is_restyled(const restyled_values *restyled, node leaf) {
    const leaf_list list = list_of(leaf);
    for (uint32_t i = 0; i < list.count; i++) {
        if (is_restyled(restyled, listed_value(leaf, list, i))) return true;
    }
    return false;
}

static bool any_leaf_is_restyled(const restyled_values *restyled, node parent) {
    const uint32_t count = bit_count(node_mask(parent));
    for (uint32_t rank = 0; rank < count; rank++) {
        if (leaf_is_restyled(restyled, node_entry(parent, rank))) return true;
    }
    return false;
}

static uint64_t changed_cells(const restyled_values *restyled, node before, node after) {
    if (!before.record || !after.record) return node_mask(before) | node_mask(after);
    const bool has_restyled = restyled->any && after.record && leaf_is_restyled(restyled, after);
    if (node_equal(before, after) && !has_restyled) return 0;
    karst_voxel old_values[NODE_CELLS], new_values[NODE_CELLS];
    uint64_t changed = leaves_compare(before, after, old_values, new_values);
    for (uint32_t cell = 0; has_restyled && cell < NODE_CELLS; cell++) {
        if (is_restyled(restyled, new_values[cell])) changed |= bit(cell);
    }
    return changed;
}

static neighbourhood compare_leaves(const change_walk *walk, side before, side after, const place *at, uint64_t cells) {
    if (node_equal(before.n, after.n) && !any_leaf_is_restyled(&walk->restyled, after.n)) return 0;
    const uint32_t section_side = walk->touches->side;
    neighbourhood reach = 0;
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        const place leaf = place_child(at, cell);
        // Once something has changed, only leaves on the section's border can add to that.
        if (reach && !(reach_of(FULL_MASK, &leaf, section_side) & ~reach)) continue;
        const uint64_t changed =
            changed_cells(&walk->restyled, side_child(before, at, cell, &leaf).n, side_child(after, at, cell, &leaf).n);
        if (changed) reach |= reach_of(changed, &leaf, section_side);
    }
    return reach;
}

static karst_status touch_neighbourhood(change_walk *walk, const place *at, uint64_t reach) {
    const int32_t step = (int32_t)walk->touches->side;
    while (reach) {
        const int32_t index = (int32_t)take_bit(&reach);
        const karst_ivec3 corner = {((int32_t)at->corner[0] & -step) + (index % 3 - 1) * step,
                                    ((int32_t)at->corner[1] & -step) + (index / 3 % 3 - 1) * step,
                                    ((int32_t)at->corner[2] & -step) + (index / 9 - 1) * step};
        walk->found++;
        if (!region_holds_corner(&walk->within, corner)) continue;
        TRY(kst_touch_section(walk->touches, corner, DIRECT_NEIGHBOURS >> index & 1 ? TOUCH_DIRECT : TOUCH_DIAGONAL));
    }
    return KARST_OK;
}

static bool known_unchanged(const change_walk *walk, side before, side after) {
    if (!sides_known_equal(before, after)) return false;
    return !walk->restyled.any || (side_is_plain(after) && !is_restyled(&walk->restyled, node_solid_value(after.n)));
}

static karst_status compare(change_walk *walk, side before, side after, const place *at) {
    if (known_unchanged(walk, before, after)) return KARST_OK;
    uint64_t cells = (side_mask(before, at) | side_mask(after, at)) & region_touches(&walk->with_halo, at);
    if (at->level == WITHIN_SECTION_LEVEL) {
        return touch_neighbourhood(walk, at, compare_leaves(walk, before, after, at, cells));
    }
    const region covered = place_region(at);
    if (side_is_plain(before) && side_is_plain(after)) {
        walk->found++;
        return kst_touch_around(walk->touches, walk->before, &covered, &walk->within);
    }
    const record_pair key = record_pair_of(before, after, at);
    const bool may_recur = sides_may_recur(before, after, at);
    if (may_recur && kst_memo_get(&walk->unchanged, &key, NULL)) return KARST_OK;
    const size_t found_before = walk->found;
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        const place child = place_child(at, cell);
        TRY(compare(walk, side_child(before, at, cell, &child), side_child(after, at, cell, &child), &child));
    }
    if (!may_recur || walk->found != found_before || !region_contains(&walk->with_halo, &covered)) return KARST_OK;
    return kst_memo_put(&walk->unchanged, &key, &(bool){true});
}

karst_status kst_touch_changes(touch_list *list, const karst_grid *before, const region *within) {
    change_walk walk = {.touches = list, .before = before, .within = *within, .with_halo = region_grow(*within, 1)};
    walk.unchanged = MEMO(list->allocator, record_pair, bool);
    karst_status status =
        kst_find_restyled(list->allocator, before->blocks, list->grid->blocks, list->level > 0, &walk.restyled);
    if (status == KARST_OK) {
        const place top = place_top();
        status = compare(&walk, side_at(&before->state.tree, &top), side_at(&list->grid->state.tree, &top), &top);
    }
    ARRAY_FREE(list->allocator, &walk.restyled.blocks);
    kst_memo_free(&walk.unchanged);
    return status;
}
