// Questions about entities that the hierarchy and the tools both ask.
#ifndef STUDIO_BRANCH_H
#define STUDIO_BRANCH_H

#include "studio.h"

#include <karst/component.h>

/// An entity and all below it, each after its parent and its earlier siblings. The caller frees `entities`.
typedef struct branch {
    karst_entity *entities;
    size_t count;
} branch;

karst_status branch_of(const karst_scene *scene, karst_entity root, branch *found);

/// Zeros and an empty name for none, or for one that is gone.
karst_entity_info facts_of(const karst_scene *scene, karst_entity entity);

/// Its name or, in brackets, what tells apart one that has none. It lasts as what `formatted` gives does.
const char *caption_of(const karst_scene *scene, karst_entity entity);

/// Zeros if it shows no grid.
karst_placed_grid grid_shown_by(const karst_scene *scene, karst_entity entity);

/// Has an entity show a copy of its grid.
karst_status give_own_grid(karst_scene *scene, karst_entity entity);

/// Whether to walk the whole scene again, for something that was made from it at revision `seen`. Each frame of a drag
/// is a revision, so in a large scene that waits for the drag's end.
bool is_due_for_a_walk(const studio *app, uint64_t seen);

#endif
