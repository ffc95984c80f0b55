// The hierarchy as a list of rows.
#ifndef STUDIO_OUTLINER_TREE_H
#define STUDIO_OUTLINER_TREE_H

#include <karst/scene.h>

typedef struct tree_row {
    karst_entity entity; ///< None in the first row, which stands for the scene.
    uint32_t depth;      ///< 0 for the scene and the roots.
    bool can_fold, is_folded;
    bool is_dimmed; ///< It or an ancestor is disabled.
} tree_row;

/// Zeros are an empty one.
typedef struct tree {
    tree_row *rows;
    size_t count;
    struct tree_node *nodes; ///< By the entities' indices.
    size_t capacity;         ///< Of both arrays.
} tree;

void tree_free(tree *list);

/// Lists what no fold hides or, if there is a filter, a flat list of all whose names hold it.
karst_status tree_build(tree *list, const karst_scene *scene, const char *filter);

/// It shows at the next build.
void tree_fold(tree *list, karst_entity entity, bool is_folded);

/// SIZE_MAX if it has no row.
size_t tree_find(const tree *list, karst_entity entity);

#endif
