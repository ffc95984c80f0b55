// An edit from its beginning to its end: rules, extent, account and report.
#include "voxel/edit.h"

#include "base/desc.h"
#include "base/error.h"
#include "voxel/figure.h"

#include <inttypes.h>
#include <stdlib.h>

karst_status kst_edit_read_rules(karst_edit_desc *rules, const karst_edit_desc *desc) {
    TRY(DESC_READ(karst_edit_desc, rules, desc));
    if (rules->mode < KARST_EDIT_SET || rules->mode > KARST_EDIT_REPLACE) {
        return FAIL(KARST_ERROR_ARGUMENT, "the edit's mode is %d; use KARST_EDIT_SET, _INTO_AIR, _PAINT or _REPLACE",
                    rules->mode);
    }
    if (rules->flags & ~(uint32_t)(KARST_EDIT_CLIP | KARST_EDIT_SKIP_AIR)) {
        return FAIL(KARST_ERROR_ARGUMENT, "the edit's flags are 0x%x; use KARST_EDIT_CLIP and KARST_EDIT_SKIP_AIR",
                    rules->flags);
    }
    return rules->report ? kst_desc_check(rules->report, "karst_edit_report") : KARST_OK;
}

karst_status kst_edit_begin(edit *current, karst_grid *grid, const karst_edit_desc *desc) {
    TRY(kst_grid_check_editable(grid));
    *current = (edit){.grid = grid};
    TRY(kst_edit_read_rules(&current->rules, desc));
    current->before = grid_snapshot(grid);
    current->endless_before = endless_retain(grid->endless);
    return KARST_OK;
}

static void report(edit *current) {
    const karst_edit_desc *rules = &current->rules;
    if (rules->report) {
        const karst_edit_report made = {.clipped = current->clipped,
                                        .changed = tally_saturated(current->counts.changed),
                                        .added = tally_saturated(current->counts.added),
                                        .removed = tally_saturated(current->counts.removed),
                                        .uncounted = current->changed_uncounted};
        kst_desc_fill(rules->report, &made, sizeof made);
    }
    if (!rules->removed) return;
    kst_edit_merge_removals(current, 0);
    for (size_t i = 0; i < current->removals.count; i++) {
        const removal *taken = &current->removals.items[i];
        rules->removed(rules->user, taken->value, tally_saturated(taken->count));
    }
}

karst_status kst_edit_end(edit *current, karst_status status) {
    karst_grid *grid = current->grid;
    if (status == KARST_OK) {
        const edit_counts *counts = &current->counts;
        if (!grid->endless)
            grid->state.count = tally_difference(tally_sum(current->before.count, counts->added), counts->removed);
        grid->state.version = current->before.version + edit_has_changed(current);
        if (!grid->state.tree.root.record) grid_set_reach(grid, region_none());
        kst_node_drop(grid->memory, current->before.tree.root);
        endless_drop(current->endless_before);
        report(current);
    } else {
        grid_restore(grid, &current->before);
        grid_use_endless(grid, current->endless_before);
    }
    ARRAY_FREE(grid_allocator(grid), &current->removals);
    return status;
}

karst_status kst_edit_clip(edit *current, region *bounds, bool inserts) {
    const region *extent = &current->grid->extent;
    if (region_contains(extent, bounds)) return KARST_OK;
    if (inserts && !(current->rules.flags & KARST_EDIT_CLIP)) {
        uint32_t axis = 0;
        while (bounds->min[axis] >= extent->min[axis] && bounds->max[axis] <= extent->max[axis]) axis++;
        return FAIL(KARST_ERROR_LIMIT,
                    "the edit reaches %c = %" PRId64 ", outside the grid's extent of %" PRId64 " to %" PRId64,
                    "xyz"[axis], bounds -> min[axis] < extent -> min[axis] ? bounds -> min[axis] : bounds -> max[axis],
                    extent -> min[axis], extent -> max[axis]);
    }
    current->clipped |= inserts;
    *bounds = region_intersect(*bounds, extent);
    return KARST_OK;
}

karst_status kst_edit_account(edit *current, karst_voxel from, karst_voxel to, tally count) {
    edit_counts *counts = &current->counts;
    counts->changed = tally_sum(counts->changed, count);
    if (from == KARST_AIR) counts->added = tally_sum(counts->added, count);
    if (to == KARST_AIR) counts->removed = tally_sum(counts->removed, count);
    if (!current->rules.removed || from == KARST_AIR) return KARST_OK;
    return ARRAY_PUSH(grid_allocator(current->grid), &current->removals, (removal){from, count});
}

static int compare_removals(const void *a, const void *b) {
    const karst_voxel first = ((const removal *)a)->value, second = ((const removal *)b)->value;
    return (first > second) - (first < second);
}

void kst_edit_merge_removals(edit *current, size_t first) {
    if (current->removals.count <= first + 1) return;
    removal *items = current->removals.items;
    qsort(items + first, current->removals.count - first, sizeof *items, compare_removals);
    size_t last = first;
    for (size_t i = first + 1; i < current->removals.count; i++) {
        if (items[i].value == items[last].value) {
            items[last].count = tally_sum(items[last].count, items[i].count);
        } else {
            items[++last] = items[i];
        }
    }
    current->removals.count = last + 1;
}

static bool may_insert(const edit *current, const brush *tool) {
    return (tool->values || tool->value) && mode_allows(&current->rules, KARST_AIR);
}

static karst_status run_stroke(edit *current, const edit_work *work) {
    brush *tool = work->tool;
    TRY(kst_edit_check_size(current, tool, may_insert(current, tool)));
    TRY(kst_edit_walk(current, tool));
    const bool exposed = current->rules.wall_color && !tally_is_zero(current->counts.removed);
    return exposed ? kst_edit_walls(current, tool) : KARST_OK;
}

karst_status kst_edit_stroke(edit *current, brush *tool) {
    if (region_is_empty(&tool->bounds)) return KARST_OK;
    TRY(kst_edit_clip(current, &tool->bounds, may_insert(current, tool)));
    if (region_is_empty(&tool->bounds)) return KARST_OK;
    return edit_run(current, &(edit_work){.run = run_stroke, .tool = tool});
}

karst_status kst_tree_stroke(heap *memory, tree *stroked, brush *tool, const karst_edit_desc *rules) {
    if (region_is_empty(&tool->bounds)) return KARST_OK;
    karst_grid bare = {.state.tree = *stroked, .memory = memory};
    edit current = {.grid = &bare, .uncounted = !rules || rules->mode == KARST_EDIT_SET};
    if (rules) current.rules = *rules;
    const karst_status status = kst_edit_walk(&current, tool);
    *stroked = bare.state.tree;
    return status;
}

karst_status kst_grid_stroke(karst_grid *grid, brush *tool, const karst_edit_desc *desc) {
    edit current;
    TRY(kst_edit_begin(&current, grid, desc));
    return kst_edit_end(&current, kst_edit_stroke(&current, tool));
}

karst_status karst_grid_clear(karst_grid *grid, const karst_edit_desc *desc) {
    edit current;
    TRY(kst_edit_begin(&current, grid, desc));
    if (grid->endless) {
        const figure all = figure_of_region(&grid->extent, KARST_AIR);
        figure_brush tool = kst_figure_brush(&all);
        current.rules.color = current.rules.wall_color = NULL;
        return kst_edit_end(&current, kst_edit_stroke(&current, &tool.base));
    }
    if (current.rules.mode != KARST_EDIT_SET || current.rules.removed) {
        return kst_edit_end(&current, kst_edit_walk(&current, &(brush){.bounds = grid->extent}));
    }
    current.counts.changed = current.counts.removed = grid->state.count;
    grid_restore(grid, &(grid_state){.tree = tree_empty()});
    return kst_edit_end(&current, KARST_OK);
}

karst_status kst_grid_crop(karst_grid *grid, region kept) {
    edit current;
    TRY(kst_edit_begin(&current, grid, NULL));
    current.uncounted = true;
    karst_status status = KARST_OK;
    for (uint32_t side = 0; side < 6 && status == KARST_OK; side++) {
        const uint32_t axis = side / 2;
        // Not the extent: past the root's own sides, whole nodes go at once.
        brush outside = {.bounds = place_region(&grid->state.tree.at)};
        if (side % 2) {
            outside.bounds.min[axis] = kept.max[axis] + 1;
        } else {
            outside.bounds.max[axis] = kept.min[axis] - 1;
        }
        if (!region_is_empty(&outside.bounds)) status = kst_edit_walk(&current, &outside);
    }
    tally count = {0};
    if (status == KARST_OK) status = kst_tree_count(grid_allocator(grid), &grid->state.tree, &count);
    current.counts = (edit_counts){.removed = tally_difference(current.before.count, count)};
    grid_set_reach(grid, region_intersect(grid->state.reach, &kept));
    return kst_edit_end(&current, status);
}
