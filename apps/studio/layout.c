// Lays the window out:
//
//     ┌ menus ─────────────────────────────┐
//     ├ tools ─────────────────────────────┤
//     │ hierarchy │ picture   │ inspector  │
//     ├───────────┤           │            │
//     │ palette   ├ console ──┤            │
//     └───────────┴───────────┴────────────┘
#include "layout.h"

#include "console/console.h"
#include "files/files.h"
#include "help.h"
#include "inspector/inspector.h"
#include "outliner/outliner.h"
#include "palette/palette.h"
#include "play/play.h"
#include "tools/tools.h"
#include "view/view.h"

#include <math.h>

static const float left_width = 220, right_width = 300, console_height = 190;

static rect cut_top(rect *rest, float height) {
    const rect part = {rest->x, rest->y, rest->width, height};
    rest->y += height;
    rest->height -= height;
    return part;
}

static rect cut_bottom(rect *rest, float height) {
    rest->height -= height;
    return (rect){rest->x, rest->y + rest->height, rest->width, height};
}

static rect cut_left(rect *rest, float width) {
    const rect part = {rest->x, rest->y, width, rest->height};
    rest->x += width;
    rest->width -= width;
    return part;
}

static rect cut_right(rect *rest, float width) {
    rest->width -= width;
    return (rect){rest->x + rest->width, rest->y, width, rest->height};
}

static void show_menu(studio *app, const char *label, void (*items)(studio *app)) {
    if (!gui_begin_menu(label)) return;
    items(app);
    gui_end_menu();
}

static void edit_items(studio *app) {
    const karst_history_stats history = document_history(&app->document);
    studio_menu_item(app, ACTION_UNDO, false, history.undo_steps);
    if (history.undo_label && *history.undo_label) gui_tooltip(history.undo_label);
    studio_menu_item(app, ACTION_REDO, false, history.redo_steps);
    if (history.redo_label && *history.redo_label) gui_tooltip(history.redo_label);
    gui_separator();
    for (action each = ACTION_RENAME; each <= ACTION_DELETE; each++)
        studio_menu_item(app, each, false, app->document.selected.id);
    gui_separator();
    studio_menu_item(app, ACTION_BLOCK_EDITOR, false, true);
}

static void window_items(studio *app) {
    studio_menu_item(app, ACTION_PANELS, !app->hides_panels, true);
    studio_menu_item(app, ACTION_CONSOLE, console_is_shown(app), true);
    studio_menu_item(app, ACTION_HELP, app->shows_help, true);
}

static float show_menus(studio *app) {
    const float height = gui_begin_menu_bar();
    if (height == 0) return 0;
    show_menu(app, "File", files_menu);
    show_menu(app, "Edit", edit_items);
    show_menu(app, "View", view_menu);
    show_menu(app, "Window", window_items);
    gui_end_menu_bar();
    return height;
}

static void show_panel(studio *app, const char *label, rect area, void (*contents)(studio *app)) {
    gui_begin_panel(label, area, false);
    contents(app);
    gui_end_panel();
}

static void show_toolbar(studio *app, rect area) {
    gui_begin_panel("Tools", area, true);
    if (gui_toggle("Play", false)) studio_ask(app, ACTION_PLAY);
    gui_tooltip(formatted("Start the simulation (%s)", describe_action(ACTION_PLAY)->keys));
    gui_same_line();
    gui_gap(8, 0);
    gui_same_line();
    tools_bar(app);
    gui_end_panel();
}

static void show_editor(studio *app, rect *rest) {
    // In a narrow window the picture keeps a third.
    const float squeeze = fminf(1, rest->width * 2 / 3 / (left_width + right_width));
    show_toolbar(app, cut_top(rest, gui_row_height() + 8));
    rect left = cut_left(rest, floorf(left_width * squeeze));
    show_panel(app, "Hierarchy", cut_top(&left, floorf(left.height * 0.42F)), outliner_panel);
    show_panel(app, "Palette", left, palette_panel);
    show_panel(app, "Inspector", cut_right(rest, floorf(right_width * squeeze)), inspector_panel);
}

void layout_show(studio *app) {
    if (app->action == ACTION_PANELS) app->hides_panels = !app->hides_panels;
    if (app->action == ACTION_HELP) app->shows_help = !app->shows_help;
    console_update(app);
    outliner_update(app);
    palette_update(app);

    int width = 0, height = 0;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    rect rest = {0, 0, (float)width, (float)height};
    if (!app->is_playing) cut_top(&rest, show_menus(app));
    if (!app->is_playing && !app->hides_panels) show_editor(app, &rest);
    if (console_is_shown(app))
        show_panel(app, "Console", cut_bottom(&rest, fminf(console_height, floorf(rest.height / 2))), console_panel);
    app->picture = rest;
    gui_mark("Picture", "", rest);
    help_window(app);
}
