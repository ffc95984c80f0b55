// The tools that work on entities: select, move, rotate and scale.
#include "state.h"

void continue_drag(studio *app, turn_of_events next) {
    tools *kit = app->tools;
    if (!kit->drag.held.kind) return;
    static const char *const labels[] = {"move", "rotate", "scale"};
    const bool snaps = kit->snaps != ((app->input.modifiers & WITH_CTRL) != 0);
    const karst_status status = next == GOES_ON ? drag_follow(app, &kit->drag, snaps) : KARST_OK;
    if (status == KARST_OK && next == GOES_ON) return;
    const bool is_back_at_start = status == KARST_OK && next == RELEASED && length_of(kit->drag.amount) == 0;
    if (next == CANCELLED || is_back_at_start) {
        studio_check(app, document_cancel(&app->document));
    } else {
        studio_commit(app, status, labels[kit->drag.start.tool - ACTION_MOVE_TOOL]);
    }
    kit->drag = (drag){0};
}

static void explain_handles(const studio *app) {
    const karst_entity selected = app->document.selected;
    point at;
    if (app->tools->drag.held.kind) {
        show_status(app, drag_text(&app->tools->drag));
    } else if (!selected.id) {
        show_status(app, "Click an entity to get its handles");
    } else if (!lens_project(app, space_of(document_scene(&app->document), selected).position, &at) ||
               !rect_holds(app->picture, at)) {
        show_status(app, "The handles are at the origin, out of view");
    }
}

void use_handles(studio *app, bool has_mouse) {
    tools *kit = app->tools;
    const point at = app->input.pointer;
    const bool is_held = kit->drag.held.kind;
    outline_update(app, &kit->outline);
    outline_draw(app, &kit->outline);
    // Without the panels, the picture is left clear.
    if (app->hides_panels) {
        marks_free(&kit->marks);
    } else {
        marks_update(app, &kit->marks);
        marks_draw(app, &kit->marks);
    }

    gizmo shown;
    handle lit = kit->drag.held;
    if (kit->tool != ACTION_SELECT_TOOL && gizmo_of(app, kit->tool, kit->is_local, &shown)) {
        if (!is_held && has_mouse) lit = gizmo_pick(app, &shown, at);
        gizmo_draw(app, &shown, lit, is_held);
    }
    if (kit->tool != ACTION_SELECT_TOOL) explain_handles(app);
    if (is_held || !has_mouse || !app->input.now.pressed[MOUSE_LEFT]) return;
    if (lit.kind) {
        kit->drag = drag_begin(app, &shown, lit, kit->outline.holds_grid);
    } else {
        app->document.selected = marks_pick(app, &kit->marks, at);
    }
}
