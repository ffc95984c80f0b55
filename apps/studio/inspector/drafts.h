// Drafts: values that were refused. Each stays in its field, while the scene keeps the last that it accepted.
#ifndef STUDIO_INSPECTOR_DRAFTS_H
#define STUDIO_INSPECTOR_DRAFTS_H

#include <karst/scene.h>

/// Where one value is.
typedef struct address {
    karst_entity entity;
    const char *section; ///< A component's name, or the title of what is none.
    size_t item;         ///< Of a list.
    const char *field;
    uint32_t element; ///< Of an array.
} address;

typedef struct draft {
    address at;
    const char *text, *error;
    const char *kept; ///< What the scene held instead. Once that changes, the draft is out of date.
    uint64_t state;   ///< Of the history when it was typed, or 0 if it came from a file.
    uint64_t order;   ///< A later draft has a greater one.
    uint64_t shown;   ///< The last frame in which its field was drawn.
    char *bytes;      ///< Holds all its texts.
} draft;

/// Zeros are an empty set. A pointer to a draft lasts until one is added or dropped.
typedef struct drafts {
    draft *items;
    size_t count, capacity, sorted_count;
    uint64_t last_order;
} drafts;

void drafts_free(drafts *all);

/// Copies a draft for an address that has none. It fails only for lack of memory.
bool drafts_add(drafts *all, const draft *added);

/// An entity's drafts, which lie side by side.
draft *drafts_of(drafts *all, karst_entity entity, size_t *count);

draft *drafts_find(drafts *all, const address *at);

/// NULL is ignored.
void drafts_drop(drafts *all, draft *dropped);

void drafts_drop_section(drafts *all, karst_entity entity, const char *section);

/// The last that was typed in a state of the history, or NULL.
draft *drafts_latest(drafts *all, uint64_t state);

#endif
