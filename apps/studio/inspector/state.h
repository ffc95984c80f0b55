// The inspector's state, and the sections that its panel is made of.
#ifndef STUDIO_INSPECTOR_STATE_H
#define STUDIO_INSPECTOR_STATE_H

#include "form.h"

#include <karst/world.h>

#define GRID_TYPE "karst.grid"
#define MESHER_TYPE "karst.mesher"
#define COLLIDER_TYPE "karst.collider"
#define BODY_TYPE "karst.body"
#define ENVIRONMENT_TYPE "karst.environment"
#define GENERATOR_SECTION "Generator"

/// Many angles give one rotation. Those that were typed are shown for as long as the entity has theirs.
typedef struct angles {
    karst_entity entity;
    karst_quat rotation;
    double degrees[3];
} angles;

/// What takes a walk of a grid to find.
typedef struct grid_facts {
    karst_grid_id grid;
    uint64_t version;
    karst_box bounds;
    karst_grid_stats stored;
    karst_endless_stats world;
} grid_facts;

typedef struct inspector {
    form sheet;
    karst_scene *builtins; ///< Has each built-in type, so that looking at one changes nothing in the open scene.
    drafts arriving;       ///< Of a scene that is about to be opened.
    uint64_t revision;     ///< Of the document, when last seen.
    karst_component added; ///< Its section is new, and has yet to be scrolled into view.
    angles angles;
    grid_facts facts;
} inspector;

bool is_library_type(const char *name);

/// Has the library check each built-in type that a scene has, however it came by that.
void adopt_builtins(karst_scene *scene);

/// The name, the enabled flag and the transform.
void entity_sections(inspector *self);

/// The grid that the entity shows, if any, and its generator.
void grid_sections(inspector *self);
void generator_section(inspector *self, karst_grid_id id);

/// NULL if it shows none.
const karst_placed_grid *placed_grid(const inspector *self);

/// A component's fields, from its description. One that the entity lacks shows its defaults, and a change adds it.
void component_rows(inspector *self, const char *name);

/// Those rows under a heading, whose cross removes the component.
void component_section(inspector *self, const char *name, const char *note);

/// The number of items that the entity has of a type: for any but a list, 0 or 1.
size_t component_count(const inspector *self, const char *name);

/// Gives the entity a component, or one more item of a list, with its defaults.
karst_status component_add(inspector *self, const char *name);

void component_remove(inspector *self, const char *name);

/// The button that adds a component, and its menu.
void adding_menu(inspector *self);

#endif
