// Flattens the hierarchy in one pass. A parent comes before its children, so its node stands in for a stack.
#include "tree.h"

#include "branch.h"

#include <stdlib.h>
#include <string.h>

typedef struct tree_node {
    karst_entity folded; ///< The whole id, so that a new entity at this index does not start folded.
    uint32_t child_depth;
    bool hides_children, is_dimmed;
} tree_node;

void tree_free(tree *list) {
    free(list->rows);
    free(list->nodes);
    *list = (tree){0};
}

static bool reserve(tree *list, size_t capacity) {
    if (capacity <= list->capacity) return true;
    tree_row *rows = realloc(list->rows, capacity * sizeof *rows);
    if (!rows) return false;
    list->rows = rows;
    tree_node *nodes = realloc(list->nodes, capacity * sizeof *nodes);
    if (!nodes) return false;
    memset(nodes + list->capacity, 0, (capacity - list->capacity) * sizeof *nodes);
    list->nodes = nodes;
    list->capacity = capacity;
    return true;
}

static bool name_holds(const char *name, const char *part) {
    const size_t length = strlen(part);
    for (; *name; name++) {
        if (SDL_strncasecmp(name, part, length) == 0) return true;
    }
    return false;
}

karst_status tree_build(tree *list, const karst_scene *scene, const char *filter) {
    list->count = 0;
    if (!reserve(list, karst_scene_index_limit(scene) + 1)) return KARST_ERROR_MEMORY;
    list->rows[list->count++] = (tree_row){0};
    for (karst_entity each = {0}; (each = karst_scene_next(scene, each)).id;) {
        const karst_entity_info info = facts_of(scene, each);
        const tree_node parent = info.parent.id ? list->nodes[karst_entity_index(info.parent)] : (tree_node){0};
        tree_node *node = &list->nodes[karst_entity_index(each)];
        const bool is_folded = node->folded.id == each.id;
        node->child_depth = parent.child_depth + 1;
        node->hides_children = parent.hides_children || is_folded;
        node->is_dimmed = parent.is_dimmed || !info.enabled;
        if (*filter ? !name_holds(info.name, filter) : parent.hides_children) continue;
        list->rows[list->count++] =
            *filter ? (tree_row){.entity = each, .is_dimmed = node->is_dimmed}
                    : (tree_row){each, parent.child_depth, info.child_count > 0, is_folded, node->is_dimmed};
    }
    return KARST_OK;
}

void tree_fold(tree *list, karst_entity entity, bool is_folded) {
    const size_t index = karst_entity_index(entity);
    if (index < list->capacity) list->nodes[index].folded = is_folded ? entity : (karst_entity){0};
}

size_t tree_find(const tree *list, karst_entity entity) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->rows[i].entity.id == entity.id) return i;
    }
    return SIZE_MAX;
}
