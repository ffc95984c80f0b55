// The hierarchy's menus.
#include "branch.h"
#include "edits.h"
#include "state.h"

static bool is_chosen(const char *label, bool is_enabled) { return gui_menu_item(label, NULL, false, is_enabled); }

void show_add_menu(studio *app, karst_entity parent) {
    if (is_chosen("Empty entity", true)) add_entity(app, EMPTY_ENTITY, parent);
    if (is_chosen("Grid", true)) add_entity(app, GRID_ENTITY, parent);
    if (is_chosen("Endless terrain", true)) add_entity(app, TERRAIN_ENTITY, parent);
}

static void move_and_reveal(studio *app, karst_entity entity, slot to) {
    move_entity(app, entity, to);
    app->document.selected = entity;
    reveal_selection(app->outliner);
}

static void show_moves(studio *app, karst_entity entity) {
    const karst_scene *scene = document_scene(&app->document);
    const karst_entity parent = facts_of(scene, entity).parent;
    const karst_entity above = sibling_of(scene, entity, -1), below = sibling_of(scene, entity, 1);
    if (is_chosen("Move up", above.id)) move_and_reveal(app, entity, (slot){parent, above});
    if (is_chosen("Move down", below.id)) move_and_reveal(app, entity, slot_after(scene, below));
    if (is_chosen("Move into the one above", above.id)) move_and_reveal(app, entity, (slot){.parent = above});
    if (is_chosen("Move out of its parent", parent.id)) move_and_reveal(app, entity, slot_after(scene, parent));
    if (is_chosen("Cut", true)) app->outliner->cut = entity;
    gui_tooltip("It stays until you paste it on another row");
}

void show_entity_menu(studio *app) {
    outliner *panel = app->outliner;
    const karst_scene *scene = document_scene(&app->document);
    const karst_entity entity = app->document.selected;
    if (!entity.id) {
        show_add_menu(app, entity);
    } else {
        for (action each = ACTION_RENAME; each <= ACTION_DELETE; each++) studio_menu_item(app, each, false, true);
        if (gui_menu_item("Enabled", NULL, facts_of(scene, entity).enabled, true)) toggle_entity(app, entity);
        if (gui_begin_menu("New child")) {
            show_add_menu(app, entity);
            gui_end_menu();
        }
    }
    gui_separator();
    if (entity.id) show_moves(app, entity);
    if (is_chosen("Paste as a child", karst_entity_exists(scene, panel->cut))) {
        move_and_reveal(app, panel->cut, (slot){.parent = entity});
        panel->cut = (karst_entity){0};
    }
}
