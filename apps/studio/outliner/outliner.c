// The hierarchy panel: keeps its list in step with the scene and the selection.
#include "outliner.h"

#include "branch.h"
#include "edits.h"
#include "state.h"

#include <stdlib.h>

exit_code outliner_start(studio *app) {
    app->outliner = calloc(1, sizeof *app->outliner);
    return app->outliner ? EXIT_DONE : report_failure("there is not enough memory");
}

void outliner_stop(studio *app) {
    outliner_leave_scene(app);
    free(app->outliner);
    app->outliner = NULL;
}

void outliner_leave_scene(studio *app) {
    if (!app->outliner) return;
    tree_free(&app->outliner->list);
    *app->outliner = (outliner){0};
}

void begin_renaming(studio *app) {
    struct renaming *field = &app->outliner->renaming;
    *field = (struct renaming){.entity = app->document.selected};
    copy_text(field->name, sizeof field->name, facts_of(document_scene(&app->document), field->entity).name);
    app->hides_panels = false;
    reveal_selection(app->outliner);
}

void outliner_update(studio *app) {
    const karst_entity selected = app->document.selected;
    if (!selected.id || app->is_playing) return;
    if (app->action == ACTION_RENAME && !app->outliner->renaming.entity.id) begin_renaming(app);
    if (app->action == ACTION_DUPLICATE) duplicate_entity(app, selected);
    if (app->action == ACTION_DELETE) delete_entity(app, selected);
}

static void list_rows(studio *app) {
    outliner *panel = app->outliner;
    studio_check(app, tree_build(&panel->list, document_scene(&app->document), panel->filter));
    panel->revision = app->document.revision;
    panel->is_listed = true;
}

/// Takes away whatever folds and filter hide the selection, and gives its row.
static size_t uncover_selection(studio *app) {
    outliner *panel = app->outliner;
    const karst_scene *scene = document_scene(&app->document);
    const karst_entity selected = app->document.selected;
    const size_t row = tree_find(&panel->list, selected);
    if (row != SIZE_MAX) return row;
    for (karst_entity each = selected; (each = facts_of(scene, each).parent).id;) tree_fold(&panel->list, each, false);
    panel->filter[0] = '\0';
    list_rows(app);
    return tree_find(&panel->list, selected);
}

static void show_heading(studio *app) {
    outliner *panel = app->outliner;
    if (gui_button("New")) gui_open_popup("New");
    gui_tooltip("Add an entity to the scene");
    if (gui_begin_popup("New")) {
        show_add_menu(app, (karst_entity){0});
        gui_end_popup();
    }
    gui_same_line();
    if (gui_text_field("##Filter", panel->filter, sizeof panel->filter, "Filter by name") & GUI_CHANGED) {
        panel->is_listed = false;
        if (!*panel->filter) reveal_selection(panel);
    }
}

void outliner_panel(studio *app) {
    outliner *panel = app->outliner;
    show_heading(app);
    if (!panel->is_listed || is_due_for_a_walk(app, panel->revision)) list_rows(app);
    if (panel->revealed.id != app->document.selected.id && app->document.selected.id)
        panel->row_to_reveal = uncover_selection(app);
    panel->revealed = app->document.selected;

    if (show_rows(app)) gui_open_popup("Entity");
    if (gui_begin_popup("Entity")) {
        show_entity_menu(app);
        gui_end_popup();
    }
}
