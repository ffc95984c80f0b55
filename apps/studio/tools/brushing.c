// The tools that work on voxels.
#include "state.h"

#include "branch.h"
#include "palette/palette.h"

void continue_stroke(studio *app, turn_of_events next) {
    tools *kit = app->tools;
    if (!kit->stroke.frozen) return;
    static const char *const labels[] = {"add voxels", "carve", "paint"};
    karst_status status = KARST_OK;
    if (next == GOES_ON) status = stroke_follow(app, &kit->stroke, &kit->brush);
    if (next == RELEASED) status = stroke_finish(app, &kit->stroke, &kit->brush);
    if (status == KARST_OK && next == GOES_ON) return;
    if (kit->stroke.is_clipped) studio_notify(app, GUI_PLAIN, "What lies outside the grid's extent was left out.");
    // A stroke that changed no voxel may still have added its block to the grid's set.
    if (next == CANCELLED || (status == KARST_OK && !kit->stroke.has_changed)) {
        studio_check(app, document_cancel(&app->document));
    } else {
        studio_commit(app, status, labels[kit->brush.mode - ACTION_ADD]);
    }
    stroke_free(&kit->stroke);
}

static size_t count_sharers(const studio *app, sharing *known, karst_entity entity) {
    const karst_scene *scene = document_scene(&app->document);
    const karst_grid_id grid = grid_shown_by(scene, entity).grid;
    if (grid.id == known->grid.id && !is_due_for_a_walk(app, known->revision)) return known->count;
    *known = (sharing){grid, app->document.revision, 0};
    karst_entity each = {0};
    while (grid.id && karst_scene_next_with(scene, &KARST_PLACED_GRID, 1, &each) == KARST_OK && each.id)
        known->count += grid_shown_by(scene, each).grid.id == grid.id;
    return known->count;
}

static void offer_own_grid(studio *app) {
    const karst_entity selected = app->document.selected;
    const size_t sharers = count_sharers(app, &app->tools->selected_sharing, selected);
    if (sharers < 2 || app->tools->stroke.frozen) return;
    gui_begin_overlay("Shared grid", (point){app->picture.x + app->picture.width - 8, app->picture.y + 8},
                      (point){1, 0}, true);
    gui_text(GUI_PLAIN, formatted("%zu entities show the selected grid.\nA brush changes them all.", sharers));
    if (gui_button("Make unique"))
        studio_commit(app, give_own_grid(document_scene(&app->document), selected), "make unique");
    gui_tooltip("Give the selected entity a copy of its own");
    gui_end_panel();
}

static void describe_place(studio *app, const aim *aimed, stamp covered) {
    tools *kit = app->tools;
    const karst_dbox room = box_around(covered.box);
    const vector size = minus(room.max, room.min);
    if (kit->stroke.frozen && kit->tool == ACTION_BOX_BRUSH) {
        show_status(app, formatted("%.0f × %.0f × %.0f%s", size.x, size.y, size.z,
                                   kit->stroke.is_pulling ? "" : "    Hold Shift to pull the height"));
        return;
    }
    char name[40];
    copy_text(name, sizeof name, caption_of(document_scene(&app->document), aimed->entity));
    const karst_ivec3 cell = cell_at(target_of(&kit->brush, aimed->at));
    const size_t sharers = count_sharers(app, &kit->aimed_sharing, aimed->entity);
    const uint64_t cells = kit->preview.cells;
    const bool is_counted = kit->preview.is_exact && (covered.is_ball || size.x * size.y * size.z > 1);
    show_status(app, formatted("%s%s    %d, %d, %d%s", name, sharers > 1 ? formatted(" (shared by %zu)", sharers) : "",
                               cell.x, cell.y, cell.z,
                               is_counted ? formatted("    %" PRIu64 " voxel%s", cells, cells == 1 ? "" : "s") : ""));
}

static void show_brush(studio *app, const karst_grid *grid, const aim *aimed, stamp covered) {
    if (!aimed->at.face) {
        show_status(app, "No surface is in reach");
        return;
    }
    preview_show(app, &app->tools->preview, grid, aimed, covered, app->tools->brush.mode);
    describe_place(app, aimed, covered);
}

static void press_brush(studio *app, const karst_grid *grid, aim aimed) {
    tools *kit = app->tools;
    if (kit->brush.mode == ACTION_PICK) {
        if (aimed.at.value) palette_choose(app, grid, aimed.at.value);
        return;
    }
    if (kit->tool == ACTION_BOX_BRUSH && !aimed.at.face) return;
    app->document.selected = aimed.entity;
    const karst_status status = stroke_begin(app, &kit->stroke, &kit->brush, aimed);
    if (status == KARST_OK) return;
    studio_commit(app, status, "");
    stroke_free(&kit->stroke);
}

void use_brush(studio *app, bool has_mouse) {
    tools *kit = app->tools;
    offer_own_grid(app);
    if (kit->stroke.frozen) show_brush(app, kit->stroke.frozen, &kit->stroke.aimed, kit->stroke.covered);
    if (kit->stroke.frozen || !has_mouse) return;

    const karst_scene *scene = document_scene(&app->document);
    const aim aimed = aim_through(app, app->input.pointer);
    const karst_grid *grid = karst_scene_grid(scene, grid_shown_by(scene, aimed.entity).grid);
    if (!grid) {
        show_status(app, "Select a grid, or make one with New in the hierarchy");
        return;
    }
    if (aimed.at.value || kit->brush.mode != ACTION_PICK)
        show_brush(app, grid, &aimed, stamp_at(&kit->brush, aimed.at));
    if (app->input.now.pressed[MOUSE_LEFT]) press_brush(app, grid, aimed);
}
