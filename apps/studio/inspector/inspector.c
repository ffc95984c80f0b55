// The inspector's panel: the selected entity's components or, with none, the scene's settings.
#include "inspector.h"

#include "items.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

exit_code inspector_start(studio *app) {
    inspector *self = app->inspector = calloc(1, sizeof *self);
    if (!self) return report_failure("out of memory");
    self->sheet.app = app;
    karst_status status = karst_scene_create(NULL, &self->builtins);
    for (size_t i = 0; karst_builtin_name(i) && status == KARST_OK; i++)
        status = karst_builtin_register(self->builtins, karst_builtin_name(i), NULL);
    return status == KARST_OK ? EXIT_DONE : report_failure("%s", karst_last_error());
}

void inspector_stop(studio *app) {
    inspector *self = app->inspector;
    if (!self) return;
    drafts_free(&self->sheet.drafts);
    drafts_free(&self->arriving);
    free(self->sheet.chooser.ids);
    karst_scene_destroy(self->builtins);
    free(self);
    app->inspector = NULL;
}

void inspector_leave_scene(studio *app) {
    inspector *self = app->inspector;
    if (!self) return;
    drafts_free(&self->sheet.drafts);
    free(self->sheet.chooser.ids);
    *self = (inspector){{.app = app, .frame = self->sheet.frame, .drafts = self->arriving}, .builtins = self->builtins};
}

const char *inspector_fault(studio *app, karst_entity entity) {
    size_t count;
    const draft *own = drafts_of(&app->inspector->sheet.drafts, entity, &count);
    return own ? formatted("%s, %s: %s", readable(own->at.section).text, own->at.field, own->error) : NULL;
}

bool is_library_type(const char *name) { return strncmp(name, "karst.", strlen("karst.")) == 0; }

void adopt_builtins(karst_scene *scene) {
    for (size_t i = 0; karst_builtin_name(i); i++) {
        // One from a later release may not fit. It is then edited as it is.
        if (karst_component_find(scene, karst_builtin_name(i)).id)
            (void)karst_builtin_register(scene, karst_builtin_name(i), NULL);
    }
}

bool inspector_undo_draft(studio *app) {
    inspector *self = app->inspector;
    draft *latest = drafts_latest(&self->sheet.drafts, document_history(&app->document).state);
    if (latest) drafts_drop(&self->sheet.drafts, latest);
    return latest != NULL;
}

static void keep_up(inspector *self) {
    const document *open = &self->sheet.app->document;
    if (self->revision == open->revision) return;
    adopt_builtins(document_scene(open));
    self->revision = open->revision;
}

/// A click that selects another entity also ends typing, and what was typed belongs to the last one.
static karst_entity entity_to_show(const inspector *self) {
    const form *sheet = &self->sheet;
    const bool lasts =
        sheet->entity.id == KARST_SCENE_SETTINGS.id || karst_entity_exists(form_scene(sheet), sheet->entity);
    if (sheet->is_in_use && lasts) return sheet->entity;
    return sheet->app->document.selected.id ? sheet->app->document.selected : KARST_SCENE_SETTINGS;
}

static void show_builtins(inspector *self, bool is_entity) {
    for (size_t i = 0; karst_builtin_name(i); i++) {
        const char *name = karst_builtin_name(i);
        const uint32_t hints = karst_builtin_hints(name);
        if (hints & KARST_HINT_INTERNAL || strcmp(name, MESHER_TYPE) == 0) continue;
        if (!component_count(self, name) && (is_entity || !(hints & KARST_HINT_SETTING))) continue;
        const bool is_body = strcmp(name, BODY_TYPE) == 0;
        component_section(self, name, is_body ? "It moves in play (F5), where every grid is solid." : NULL);
    }
}

static void show_others(inspector *self) {
    const karst_scene *scene = form_scene(&self->sheet);
    for (karst_component type = {0}; (type = karst_component_next(scene, type)).id;) {
        const items held = items_of(scene, self->sheet.entity, type);
        if (!held.count || is_library_type(held.desc.name)) continue;
        gui_push_number(type.id);
        component_section(self, held.desc.name, NULL);
        gui_pop_number();
    }
}

void inspector_panel(studio *app) {
    inspector *self = app->inspector;
    form *sheet = &self->sheet;
    keep_up(self);
    const karst_entity entity = entity_to_show(self);
    const bool is_entity = entity.id != KARST_SCENE_SETTINGS.id, was_shown = entity.id == sheet->entity.id;
    form_begin(sheet, entity);
    if (was_shown) form_hidden_drafts(sheet);
    if (is_entity) {
        entity_sections(self);
        grid_sections(self);
    }
    show_builtins(self, is_entity);
    show_others(self);
    gui_separator();
    adding_menu(self);
    form_end(sheet);
    keep_up(self);
}
