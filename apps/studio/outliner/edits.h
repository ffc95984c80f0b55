// What the hierarchy does to the scene. Each edit is one undo step, and reports its own failure.
#ifndef STUDIO_OUTLINER_EDITS_H
#define STUDIO_OUTLINER_EDITS_H

#include "studio.h"

typedef enum entity_kind { EMPTY_ENTITY, GRID_ENTITY, TERRAIN_ENTITY } entity_kind;

/// These two select what they make. A new root stands on what is in the middle of the picture.
void add_entity(studio *app, entity_kind kind, karst_entity parent);
void duplicate_entity(studio *app, karst_entity entity);

void delete_entity(studio *app, karst_entity entity);
void rename_entity(studio *app, karst_entity entity, const char *name);
void toggle_entity(studio *app, karst_entity entity);

/// A place in the hierarchy: in front of a child of `parent`, or after all of them if that is none.
typedef struct slot {
    karst_entity parent, before;
} slot;

/// It stays where it is in the world.
void move_entity(studio *app, karst_entity entity, slot to);

/// The sibling that is so many places later or earlier, or none.
karst_entity sibling_of(const karst_scene *scene, karst_entity entity, int places);

slot slot_after(const karst_scene *scene, karst_entity entity);

#endif
