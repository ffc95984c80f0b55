// The menu of the components that an entity, or the scene's settings, may be given.
#include "items.h"
#include "state.h"

#include <karst/physics.h>

#include <string.h>

#define CHARACTER_TYPE "karst.character"

static bool is_type(const char *name, const char *wanted) { return strcmp(name, wanted) == 0; }

/// Why the entity has no use for a component, or NULL.
static const char *objection(const inspector *self, const char *name) {
    const karst_placed_grid *placed = placed_grid(self);
    if (is_type(name, BODY_TYPE) && placed &&
        karst_grid_generator(karst_scene_grid(form_scene(&self->sheet), placed->grid)))
        return "An endless grid cannot fall.";
    if ((is_type(name, BODY_TYPE) && component_count(self, CHARACTER_TYPE)) ||
        (is_type(name, CHARACTER_TYPE) && component_count(self, BODY_TYPE)))
        return "An entity cannot be both a character and a body.";
    if ((is_type(name, "karst.water") || is_type(name, "karst.anchors")) && !placed) return "It needs a grid.";
    if (is_type(name, "karst.tile_ground") && !component_count(self, "karst.tilemap")) return "It needs a tilemap.";
    return NULL;
}

static karst_status add_empty_grid(karst_scene *scene, karst_entity entity) {
    karst_entity_info info = {.struct_size = sizeof info};
    karst_grid *grid = NULL;
    karst_grid_id id = {0};
    karst_status status = karst_entity_get(scene, entity, &info);
    if (status == KARST_OK) status = karst_grid_create(NULL, &grid);
    if (status == KARST_OK)
        status = karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = info.name), &id);
    karst_grid_destroy(grid);
    return status == KARST_OK ? karst_entity_show(scene, entity, id, 1) : status;
}

static karst_status add(inspector *self, const char *name) {
    karst_scene *scene = form_scene(&self->sheet);
    const karst_entity entity = self->sheet.entity;
    if (is_type(name, GRID_TYPE)) return add_empty_grid(scene, entity);
    const bool had_collider = component_count(self, COLLIDER_TYPE);
    const karst_status status = component_add(self, name);
    if (status != KARST_OK || had_collider || !component_count(self, COLLIDER_TYPE) || placed_grid(self)) return status;
    // With no voxels, the default collider would touch nothing.
    return karst_entity_set_collider(scene, entity, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX));
}

/// Tells whether it has a line for the type.
static bool offer(inspector *self, const char *name) {
    if (component_count(self, name)) return false;
    const char *reason = objection(self, name);
    gui_begin_disabled(reason != NULL);
    const bool is_chosen = gui_choice(readable(name).text, false);
    gui_end_disabled();
    if (reason) gui_tooltip(reason);
    if (!is_chosen) return true;
    const karst_status status = add(self, name);
    if (studio_commit(self->sheet.app, status, formatted("add %s", readable(name).text)) && !is_type(name, GRID_TYPE))
        self->added = karst_component_find(form_scene(&self->sheet), name);
    return true;
}

void adding_menu(inspector *self) {
    if (gui_button("Add component")) gui_open_popup("Components");
    if (!gui_begin_popup("Components")) return;
    const karst_scene *scene = form_scene(&self->sheet);
    const bool is_entity = self->sheet.entity.id != KARST_SCENE_SETTINGS.id;
    bool has_offer = is_entity && offer(self, GRID_TYPE);
    for (size_t i = 0; is_entity && karst_builtin_name(i); i++) {
        const char *name = karst_builtin_name(i);
        const bool is_offered = !(karst_builtin_hints(name) & (KARST_HINT_INTERNAL | KARST_HINT_SETTING));
        if (is_offered && !is_type(name, MESHER_TYPE)) has_offer |= offer(self, name);
    }
    for (karst_component type = {0}; (type = karst_component_next(scene, type)).id;) {
        const char *name = items_of(scene, (karst_entity){0}, type).desc.name;
        if (!is_library_type(name)) has_offer |= offer(self, name);
    }
    if (!has_offer) gui_text(GUI_FAINT, "There are no more. Lua's defineComponent makes new types.");
    gui_end_popup();
}
