// What every edit shares: its rules, its account of what changed, and the walk that applies a brush.
#ifndef KARST_VOXEL_EDIT_H
#define KARST_VOXEL_EDIT_H

#include "base/array.h"
#include "voxel/grid.h"

#include <karst/edit.h>

/// An edit that has to visit more leaves than this is refused: it would take gigabytes.
#define EDIT_MAX_LEAVES (UINT64_C(1) << 26)

typedef struct edit_counts {
    tally changed, added, removed;
} edit_counts;

typedef struct removal {
    karst_voxel value;
    tally count;
} removal;

typedef ARRAY(removal) removal_array;

/// One call of the public API. It ends in kst_edit_end, which either reports or puts the grid back.
typedef struct edit {
    karst_grid *grid;
    karst_edit_desc rules;
    grid_state before; ///< Holding its root makes the whole tree shared, so that nothing old is changed in place.
    endless *endless_before;
    edit_counts counts;
    removal_array removals; ///< Only if the rules ask. A value may repeat.
    bool clipped;
    bool uncounted;         ///< The caller counts afterwards, so the walk need not look into what it replaces.
    bool changed_uncounted; ///< An endless grid has changed by more than the counts say.
} edit;

static inline bool edit_has_changed(const edit *current) {
    return current->changed_uncounted || !tally_is_zero(current->counts.changed);
}

karst_status kst_edit_begin(edit *current, karst_grid *grid, const karst_edit_desc *desc);

karst_status kst_edit_end(edit *current, karst_status status);

static inline karst_status edit_run(edit *current, const edit_work *work) {
    const endless *ground = current->grid->endless;
    return ground ? ground->calls->edit(current, work) : work->run(current, work);
}

/// Checks a caller's rules.
karst_status kst_edit_read_rules(karst_edit_desc *rules, const karst_edit_desc *desc);

/// Cuts a region down to the grid's extent. If the edit may insert voxels, losing any is an error or is reported.
karst_status kst_edit_clip(edit *current, region *bounds, bool inserts);

/// Accounts for `count` cells that went from one value to another.
karst_status kst_edit_account(edit *current, karst_voxel from, karst_voxel to, tally count);

/// Sorts and merges the removals from `first` on.
void kst_edit_merge_removals(edit *current, size_t first);

/// Whether the mode lets a cell that holds `old` change.
static inline bool mode_allows(const karst_edit_desc *rules, karst_voxel old) {
    switch (rules->mode) {
    case KARST_EDIT_INTO_AIR:
        return old == KARST_AIR;
    case KARST_EDIT_PAINT:
        return old != KARST_AIR;
    case KARST_EDIT_REPLACE:
        return old == rules->match;
    default:
        return true;
    }
}

/// Which cells of a node a shape reaches, and which of those it covers whole.
typedef struct coverage {
    uint64_t touched, inside;
} coverage;

/// A shape and what to fill it with. Particular brushes start with this struct.
typedef struct brush {
    region bounds;
    /// NULL if the shape is its bounds. With a margin, `touched` is for the shape grown by that much. `touched` may
    /// say too much and `inside` too little, except for a leaf with no margin, where `touched` is the shape.
    coverage (*cover)(const struct brush *self, const place *at, int64_t margin);
    /// NULL if the brush has one `value`. Gives the values for some cells of a leaf, and takes out of `cells` those
    /// that it leaves alone.
    karst_status (*values)(struct brush *self, const place *at, uint64_t *cells, karst_voxel values[NODE_CELLS]);
    /// Optional, beside `values`: tells whether a region gets one value throughout.
    karst_status (*uniform)(struct brush *self, const region *box, bool *is_uniform, karst_voxel *value);
    /// Optional: a number that is the same wherever the brush does the same within a node, or 0 if it cannot tell.
    uint64_t (*pattern)(const struct brush *self, const place *at);
    karst_voxel value;
    bool is_figure;      ///< It is a figure_brush.
    bool skips_air;      ///< Where `uniform` finds air, nothing is to change.
    double area, volume; ///< Roughly, in voxels; 0 if not known. They let a hopeless edit be refused at once.
} brush;

/// Refuses a brush that would plainly pass EDIT_MAX_LEAVES. `inserts` says whether it may fill air.
karst_status kst_edit_check_size(const edit *current, const brush *tool, bool inserts);

/// Applies a brush under the edit's rules, colours the walls, and leaves the result in the grid.
karst_status kst_edit_stroke(edit *current, brush *tool);

/// The walk alone: no checks and no walls. The brush's bounds must be within the grid's extent.
karst_status kst_edit_walk(edit *current, brush *tool);

/// The same walk on a tree that is no grid's. `rules` may be NULL. After a failure the tree is as it was.
karst_status kst_tree_stroke(heap *memory, tree *stroked, brush *tool, const karst_edit_desc *rules);

/// Likewise on a lone chunk, or air, which the brush's bounds must lie within.
static inline karst_status chunk_stroke(heap *memory, node *stroked, const place *at, brush *tool,
                                        const karst_edit_desc *rules) {
    tree lone = {*stroked, *at};
    const karst_status status = kst_tree_stroke(memory, &lone, tool, rules);
    *stroked = lone.root;
    return status;
}

/// Recolours what a brush has exposed since the edit began.
karst_status kst_edit_walls(edit *current, const brush *carver);

/// Removes all that lies outside a region, at a cost that follows what is kept.
karst_status kst_grid_crop(karst_grid *grid, region kept);

/// Begins an edit, strokes and ends it.
karst_status kst_grid_stroke(karst_grid *grid, brush *tool, const karst_edit_desc *desc);

#endif
