// Chooses one of any number of things that exist: words, entities, grids or blocks.
#ifndef STUDIO_INSPECTOR_CHOOSER_H
#define STUDIO_INSPECTOR_CHOOSER_H

#include "values.h"

typedef struct entry {
    char value[KARST_NAME_MAX + 1]; ///< What the field then takes.
    phrase label;
} entry;

typedef struct options {
    /// The id after this one: the first for 0, and 0 after the last.
    uint64_t (*next)(const void *source, uint64_t id);
    /// Describes an id, or 0 if `has_none`.
    entry (*describe)(const void *source, uint64_t id);
    const void *source;
    bool has_none;
    const char *typing_hint; ///< If set, Enter chooses whatever has been typed.
} options;

options entity_options(const karst_scene *scene);
options grid_options(const karst_scene *scene);
options block_options(const karst_blocks *blocks);

/// The words of a list of choices. A value is the word itself or, if `by_number`, its index.
options word_options(const char *choices, bool by_number);

/// The one list that is open. Zeros are closed.
typedef struct chooser {
    uint64_t *ids; ///< Those that match the filter.
    size_t count, capacity;
    char filter[KARST_NAME_MAX + 1];
    bool has_filter;
    uint64_t frame; ///< In which it was last drawn.
} chooser;

/// Fills a chooser that has been begun, and tells whether something was chosen.
bool chooser_list(chooser *open, uint64_t frame, const options *offered, const char *value, entry *chosen);

#endif
