// The edits that must follow the ids in components: copying a branch, and removing one.
#ifndef STUDIO_OUTLINER_REFERENCES_H
#define STUDIO_OUTLINER_REFERENCES_H

#include <karst/scene.h>

/// The copy of the root is its last sibling. What named an entity of the branch names its copy. Grids are shared, but
/// for endless ones, which are streamed around one place. A failure leaves part of the copy behind.
karst_status copy_branch(karst_scene *scene, karst_entity root, const char *name, karst_entity *copy);

/// Also removes the grids that only the branch used. One that nothing used before stays: a host may find it by name.
karst_status remove_branch(karst_scene *scene, karst_entity root);

#endif
