// The toolbar: the tools, and then the options of the one that is chosen.
#include "tools.h"

#include "state.h"

static const float size_width = 70;

static void show_choices(studio *app, action first, action last, action chosen) {
    static const char *const hints[ACTION_COUNT] = {
        [ACTION_SELECT_TOOL] = "Click an entity to select it",
        [ACTION_MOVE_TOOL] = "Drag an arrow or a square to move the selection",
        [ACTION_ROTATE_TOOL] = "Drag a ring to rotate the selection",
        [ACTION_SCALE_TOOL] = "Drag a knob to scale the selection",
        [ACTION_VOXEL_BRUSH] = "A brush of one voxel",
        [ACTION_BOX_BRUSH] = "Drag a box's base, then hold Shift to pull its height",
        [ACTION_BALL_BRUSH] = "A round brush",
        [ACTION_ADD] = "Fill air with the palette's choice",
        [ACTION_CARVE] = "Take voxels away",
        [ACTION_PAINT] = "Turn voxels into the palette's choice",
        [ACTION_PICK] = "Choose what a voxel is made of",
    };
    for (action each = first; each <= last; each++) {
        const action_info *info = describe_action(each);
        if (gui_toggle(info->label, each == chosen)) studio_ask(app, each);
        gui_tooltip(formatted("%s (%s)", hints[each], info->keys));
        gui_same_line();
    }
    gui_gap(4, 0);
    gui_same_line();
}

static void show_size(const char *label, int *size) {
    double value = *size;
    gui_next_width(size_width);
    // The field keeps a drag's fractions itself.
    if (gui_numbers(label, &value, 1, 0.1, "%.0f") & GUI_CHANGED)
        *size = (int)fmin(fmax(round(value), 1), LARGEST_BRUSH);
    gui_tooltip("In voxels. Drag, click to type, or press Comma and Full stop");
}

static void show_handle_options(tools *kit) {
    if (gui_toggle("Snap", kit->snaps)) kit->snaps = !kit->snaps;
    gui_tooltip("Go by whole voxels, 15 degrees or quarters. Holding Ctrl does the opposite");
    if (kit->tool == ACTION_SCALE_TOOL) return;
    gui_same_line();
    if (gui_toggle("Local", kit->is_local)) kit->is_local = !kit->is_local;
    gui_tooltip("Use the entity's own axes instead of the world's");
}

void tools_bar(studio *app) {
    tools *kit = app->tools;
    show_choices(app, ACTION_SELECT_TOOL, ACTION_SCALE_TOOL, kit->tool);
    show_choices(app, ACTION_VOXEL_BRUSH, ACTION_BALL_BRUSH, kit->tool);
    if (is_brush(kit->tool)) {
        show_choices(app, ACTION_ADD, ACTION_PICK, kit->brush.mode);
    } else if (kit->tool != ACTION_SELECT_TOOL) {
        show_handle_options(kit);
    }
    int *size = size_of_brush(kit);
    if (size) show_size(kit->tool == ACTION_BOX_BRUSH ? "Height" : "Radius", size);
}
