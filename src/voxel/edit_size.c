// Refuses at once an edit that the walk would only refuse after gigabytes.
#include "base/error.h"
#include "voxel/edit.h"

#include <inttypes.h>

enum {
    /// A thick shape's surface passes through about this many leaves of each chunk that it crosses.
    LEAVES_A_CHUNK = 194,
    /// And through a leaf for a little over this much of its area.
    AREA_A_LEAF = 14,
    /// A shape is thick if it has this much volume for its area.
    THICK = 64,
    /// The survey gives up after this many, and leaves the judging to the walk.
    MOST_SURVEYED_NODES = 1 << 18,
};

typedef struct survey {
    const edit *current;
    const brush *tool;
    uint64_t nodes, leaves;
} survey;

/// Counts the leaves that the shape's surface must make in chunks that hold one value, which may be air.
static void survey_node(survey *job, const place *at) {
    const tree *voxels = &job->current->grid->state.tree;
    const region cube = place_region(at);
    const node old = kst_tree_find(voxels, at);
    const karst_voxel value = node_solid_value(old);
    const region root = place_region(&voxels->at);
    const bool is_plain = value || (!old.record && !region_contains(&cube, &root));
    if (is_plain && (value == job->tool->value || !mode_allows(&job->current->rules, value))) return;
    if (at->level == SMALL_CHUNK_LEVEL) {
        if (is_plain && region_contains(&job->tool->bounds, &cube)) job->leaves += LEAVES_A_CHUNK;
        return;
    }
    if (++job->nodes > MOST_SURVEYED_NODES) return;
    const coverage covered = job->tool->cover(job->tool, at, 0);
    uint64_t crossed = covered.touched & ~covered.inside & region_touches(&job->tool->bounds, at);
    while (crossed && job->leaves <= EDIT_MAX_LEAVES) {
        const place below = place_child(at, take_bit(&crossed));
        survey_node(job, &below);
    }
}

/// What a curved shape costs depends on what it meets, so one that is large enough to pass the limit is surveyed.
static double leaves_of_curve(const edit *current, const brush *tool) {
    if (tool->area / AREA_A_LEAF <= (double)EDIT_MAX_LEAVES || tool->volume < THICK * tool->area) return 0;
    const place top = place_holding(&tool->bounds);
    if (!tool->cover || tool->values || top.level <= SMALL_CHUNK_LEVEL) return 0;
    survey job = {.current = current, .tool = tool};
    survey_node(&job, &top);
    return (double)job.leaves;
}

/// The least that an edit which fills air must write, whatever it meets.
static double leaves_of_fill(const edit *current, const brush *tool) {
    const double volume = region_volume(&tool->bounds);
    const int64_t thinnest =
        MIN(region_size(&tool->bounds, 0), MIN(region_size(&tool->bounds, 1), region_size(&tool->bounds, 2)));
    const double surface_leaves = MIN(tool->area, volume / (double)thinnest) / 16;
    return MAX(surface_leaves, current->rules.color ? MIN(tool->volume, volume) / NODE_CELLS : 0);
}

karst_status kst_edit_check_size(const edit *current, const brush *tool, bool inserts) {
    const double most = (double)EDIT_MAX_LEAVES;
    if (!(inserts && leaves_of_fill(current, tool) > most) && leaves_of_curve(current, tool) <= most) return KARST_OK;
    return FAIL(KARST_ERROR_LIMIT, "the edit is too large: it would write over %" PRIu64 " leaves of 4x4x4 voxels",
                EDIT_MAX_LEAVES);
}
