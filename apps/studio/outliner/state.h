// What the files of the hierarchy panel share.
#ifndef STUDIO_OUTLINER_STATE_H
#define STUDIO_OUTLINER_STATE_H

#include "studio.h"
#include "tree.h"

typedef struct outliner {
    tree list;
    uint64_t revision; ///< That the list shows.
    bool is_listed;    ///< False after a change of the folds or the filter.
    char filter[128];
    karst_entity revealed; ///< The selection, when it was last brought into view.
    size_t row_to_reveal;  ///< Or SIZE_MAX.
    karst_entity cut;      ///< Waits to be pasted.

    struct renaming {
        karst_entity entity;
        bool has_asked_for_keys, has_keys;
        char name[KARST_NAME_MAX + 1];
    } renaming;

    struct dragging {
        karst_entity entity; ///< Whose row the button went down on.
        point start;
        bool has_moved;
        double next_scroll;
    } dragging;
} outliner;

/// Has the next frame unfold and scroll to the selection.
static inline void reveal_selection(outliner *panel) { panel->revealed = (karst_entity){0}; }

/// Shows the rows in what is left of the panel. Tells whether a right click asks for the menu.
bool show_rows(studio *app);

void begin_renaming(studio *app);

/// The popups' contents: what can be added, and what can be done to the selection.
void show_add_menu(studio *app, karst_entity parent);
void show_entity_menu(studio *app);

#endif
