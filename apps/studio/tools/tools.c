// Chooses the tool, and gives it the mouse.
#include "tools.h"

#include "state.h"
#include "view/view.h"

#include <stdlib.h>

exit_code tools_start(studio *app) {
    tools *kit = app->tools = calloc(1, sizeof *kit);
    if (!kit) return report_failure("there is not enough memory");
    kit->tool = ACTION_SELECT_TOOL;
    kit->brush = (brush){ACTION_VOXEL_BRUSH, ACTION_ADD, .radius = 3, .height = 1};
    kit->snaps = true;
    return EXIT_DONE;
}

void tools_stop(studio *app) {
    tools_leave_scene(app);
    free(app->tools);
    app->tools = NULL;
}

void tools_leave_scene(studio *app) {
    if (!app->tools) return;
    app->tools->drag = (drag){0};
    app->tools->outline = (outline){0};
    stroke_free(&app->tools->stroke);
    marks_free(&app->tools->marks);
}

int *size_of_brush(tools *kit) {
    if (kit->brush.mode == ACTION_PICK) return NULL;
    if (kit->tool == ACTION_BOX_BRUSH) return &kit->brush.height;
    return kit->tool == ACTION_BALL_BRUSH ? &kit->brush.radius : NULL;
}

void show_status(const studio *app, const char *text) {
    const float height = gui_row_height();
    const rect area = {app->picture.x + 8, app->picture.y + app->picture.height - 8 - height, gui_text_width(text) + 12,
                       height};
    gui_draw_rect(area, GUI_PAPER & 0xD8FFFFFFU, 4);
    gui_draw_text((point){area.x + 6, area.y + 3}, GUI_INK, text);
    gui_mark("Tool status", text, area);
}

static void answer_action(tools *kit, action wanted) {
    if (wanted >= ACTION_SELECT_TOOL && wanted <= ACTION_BALL_BRUSH) kit->tool = wanted;
    if (is_brush(wanted)) kit->brush.shape = wanted;
    if (wanted >= ACTION_ADD && wanted <= ACTION_PICK) {
        kit->brush.mode = wanted;
        kit->tool = kit->brush.shape;
    }
    int *size = size_of_brush(kit);
    if (size && wanted == ACTION_SMALLER) *size = SDL_max(*size - 1 - *size / 9, 1);
    if (size && wanted == ACTION_LARGER) *size = SDL_min(*size + 1 + *size / 8, LARGEST_BRUSH);
}

static turn_of_events next_for_gesture(const studio *app) {
    const bool is_command = app->action && app->action != ACTION_SMALLER && app->action != ACTION_LARGER;
    if (is_command || document_history(&app->document).state != app->tools->history_state) return INTERRUPTED;
    if (app->input.now.key.sym == SDLK_ESCAPE) return CANCELLED;
    if (view_is_busy(app)) return INTERRUPTED;
    if (app->input.buttons[MOUSE_LEFT]) return GOES_ON;
    // A release that was not seen, as in play, says nothing of where the pointer was.
    return app->input.now.released[MOUSE_LEFT] ? RELEASED : INTERRUPTED;
}

void tools_update(studio *app) {
    tools *kit = app->tools;
    if (kit->drag.held.kind || kit->stroke.frozen) {
        const turn_of_events next = next_for_gesture(app);
        continue_drag(app, next);
        continue_stroke(app, next);
    }
    answer_action(kit, app->action);
    if (view_shows_map(app)) return;

    const bool has_mouse = !view_is_busy(app) && studio_points_at_picture(app) && !(app->input.modifiers & WITH_ALT);
    if (has_mouse && app->input.now.pressed[MOUSE_LEFT]) kit->history_state = document_history(&app->document).state;
    (is_brush(kit->tool) ? use_brush : use_handles)(app, has_mouse);
}

const gesture TOOL_GESTURES[] = {
    {"Click", "Select, or use the brush"},
    {"Drag a handle", "Move, rotate or scale"},
    {"Ctrl, on a handle", "Turn snapping the other way"},
    {"Drag a brush", "Make a stroke, or a box's base"},
    {"Shift, in a box", "Pull its height"},
    {"Escape", "Cancel the drag or the stroke"},
    {"Drag a row", "Reparent it, or reorder between rows"},
    {"Double-click a row", "Rename it"},
    {"Right-click a row", "Open its menu"},
    {0},
};
