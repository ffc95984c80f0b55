// Measures and draws the selection's bounds.
#include "marks.h"

#include "branch.h"
#include "space.h"

#include <karst/world.h>
#include <stdlib.h>

static const uint32_t shadow_color = 0x60000000U;

static void widen(outline *around, vector at) {
    karst_dbox *box = &around->box;
    if (!around->has_box) *box = (karst_dbox){at, at};
    box->min = (vector){fmin(box->min.x, at.x), fmin(box->min.y, at.y), fmin(box->min.z, at.z)};
    box->max = (vector){fmax(box->max.x, at.x), fmax(box->max.y, at.y), fmax(box->max.z, at.z)};
    around->has_box = true;
}

static void add_grid(outline *around, const karst_scene *scene, karst_entity entity, const karst_transform *world,
                     const karst_transform *frame) {
    const karst_placed_grid placed = grid_shown_by(scene, entity);
    const karst_grid *grid = karst_scene_grid(scene, placed.grid);
    if (!grid) return;
    around->holds_grid = true;
    karst_box cells;
    if (karst_grid_generator(grid) || karst_grid_bounds(grid, &cells) != KARST_OK || cells.min.x > cells.max.x) return;
    for (int corner = 0; corner < 8; corner++) {
        const vector at = to_world(world, scaled(corner_of(box_around(cells), corner), placed.voxel_size));
        widen(around, offset_from_world(frame, minus(at, frame->position)));
    }
}

/// Asking for each entity's world transform would cost its depth.
static karst_status add_branch(outline *around, const karst_scene *scene, const karst_transform *frame) {
    const size_t limit = karst_scene_index_limit(scene);
    karst_transform *worlds = malloc(limit * sizeof *worlds);
    if (!worlds) return KARST_ERROR_MEMORY;
    branch all;
    karst_status status = branch_of(scene, around->entity, &all);
    if (status == KARST_OK) status = karst_scene_world_transforms(scene, worlds, limit);
    for (size_t i = 0; i < all.count && status == KARST_OK; i++)
        add_grid(around, scene, all.entities[i], &worlds[karst_entity_index(all.entities[i])], frame);
    free(all.entities);
    free(worlds);
    return status;
}

void outline_update(studio *app, outline *around) {
    const karst_entity selected = app->document.selected;
    if (around->entity.id == selected.id && !is_due_for_a_walk(app, around->revision)) return;
    *around = (outline){.entity = selected, .revision = app->document.revision};
    const karst_scene *scene = document_scene(&app->document);
    const karst_transform frame = space_of(scene, selected);
    if (facts_of(scene, selected).child_count > 0) {
        studio_check(app, add_branch(around, scene, &frame));
    } else {
        add_grid(around, scene, selected, &frame, &frame);
    }
}

void outline_draw(const studio *app, const outline *around) {
    if (!around->has_box) return;
    const karst_transform frame = space_of(document_scene(&app->document), around->entity);
    draw_box(app, &frame, around->box, shadow_color, 3);
    draw_box(app, &frame, around->box, SELECTION_COLOR, 1.5F);
}
