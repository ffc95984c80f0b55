// A blast: a carve that spares what is too strong for it, and notes its cuts.
#include "base/error.h"
#include "physics/cuts.h"
#include "physics/matter.h"
#include "scene/carve.h"
#include "scene/search.h"

#include <karst/destruction.h>

/// The crater, less the voxels that withstand it.
typedef struct blast_brush {
    brush base;
    const brush *crater;
    const karst_blocks *blocks;
    const tree *before;
    double power;
} blast_brush;

static bool withstands(const blast_brush *blast, karst_voxel value) {
    const karst_material *material = material_of(blast->blocks, value);
    return (material ? (double)material->strength : 0) >= blast->power;
}

static bool spares_any(const blast_brush *blast) {
    for (uint32_t id = 1; id <= KARST_MATTE; id++) {
        if (withstands(blast, KARST_VOXEL(id, 0, 0, 0))) return true;
    }
    return false;
}

static uint64_t weak_voxels(const blast_brush *blast, node leaf, uint64_t cells) {
    karst_voxel values[NODE_CELLS];
    uint64_t weak = 0;
    kst_leaf_cells(leaf, values);
    while (cells) {
        const karst_voxel value = values[lowest_bit(cells)];
        const uint64_t alike = cells & cells_holding(values, value);
        weak |= withstands(blast, value) ? 0 : alike;
        cells &= ~alike;
    }
    return weak;
}

static coverage cover_weak(const brush *self, const place *at, int64_t margin) {
    const blast_brush *blast = (const blast_brush *)self;
    const coverage ball = blast->crater->cover(blast->crater, at, margin);
    if (margin || at->level > blast->before->at.level) return (coverage){ball.touched, 0};
    const node old = kst_tree_find(blast->before, at);
    coverage weak = {ball.touched & node_mask(old), 0};
    if (at->level == LEAF_LEVEL) return (coverage){weak_voxels(blast, old, weak.touched), 0};
    for (uint64_t cells = weak.touched; cells;) {
        const uint32_t cell = take_bit(&cells);
        const karst_voxel value = node_solid_value(node_child(old, cell));
        if (value && withstands(blast, value)) weak.touched &= ~bit(cell);
        if (value) weak.inside |= ball.inside & weak.touched & bit(cell);
    }
    return weak;
}

typedef struct blasting {
    carver base;
    karst_scene *scene;
    double power;
} blasting;

static karst_status blast_grid(const carver *self, karst_entity entity, edit *current, brush *crater) {
    const blasting *job = (const blasting *)self;
    const karst_grid *grid = current->grid;
    const region box = region_intersect(crater->bounds, &grid->extent);
    if (region_is_empty(&box)) return KARST_OK;
    grid_state before = grid->state;
    TRY(grid_gather(grid, &box, &before.tree));
    blast_brush weak = {{.bounds = box, .cover = cover_weak, .area = crater->area, .volume = crater->volume},
                        crater,
                        grid->blocks,
                        &before.tree,
                        job->power};
    karst_status status = kst_edit_stroke(current, spares_any(&weak) ? &weak.base : crater);
    if (status == KARST_OK && edit_has_changed(current))
        status = kst_cuts_note(job->scene, slot_of(entity), &before, grid, &box);
    kst_node_drop(grid->memory, before.tree.root);
    return status;
}

karst_status karst_scene_blast(karst_scene *scene, karst_dvec3 center, double radius, double power,
                               const karst_carve_desc *desc) {
    const blasting job = {{blast_grid}, scene, power};
    fallback held;
    aabb unused;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_read_ball(center, radius, &unused));
    if (!(power >= 0)) return FAIL(KARST_ERROR_ARGUMENT, "the blast's power is %g; it must be 0 or more", power);
    TRY(kst_cuts_begin(&held, scene));
    return kst_fallback_end(&held, kst_scene_carve(scene, center, radius, desc, &job.base));
}
