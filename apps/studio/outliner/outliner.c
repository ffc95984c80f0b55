// The hierarchy panel.
#include "outliner.h"

exit_code outliner_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void outliner_stop(studio *app) { (void)app; }

void outliner_leave_scene(studio *app) { (void)app; }

void outliner_update(studio *app) { (void)app; }

static void show_row(studio *app, karst_entity entity, const char *name) {
    const bool is_selected = entity.id == app->document.selected.id;
    const gui_area row = gui_make_area(formatted("%" PRIu64, entity.id), "", (point){0, gui_row_height() - 4});
    gui_mark(formatted("Row/%s", name), is_selected ? "selected" : "", row.place);
    if (is_selected) gui_draw_rect(row.place, GUI_ACCENT, 3);
    gui_draw_text((point){row.place.x + 4, row.place.y + 1}, GUI_INK, name);
    if (row.is_clicked) app->document.selected = entity;
}

void outliner_panel(studio *app) {
    const karst_scene *scene = document_scene(&app->document);
    gui_begin_scroll("Rows", 0);
    karst_entity each = {0};
    show_row(app, each, "Scene");
    while ((each = karst_scene_next(scene, each)).id) {
        karst_entity_info info = {.struct_size = sizeof info};
        if (karst_entity_get(scene, each, &info) == KARST_OK) show_row(app, each, info.name);
    }
    gui_end_scroll();
}
