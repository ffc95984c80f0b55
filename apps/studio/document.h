// The scene that is open: its selection, its undo steps, and whether it is saved.
//
// Every change to the scene is followed by document_touch or document_commit, which is how the picture and the panels
// hear of it.
#ifndef STUDIO_DOCUMENT_H
#define STUDIO_DOCUMENT_H

#include <karst/toolbox.h>

typedef struct document {
    karst_toolbox *toolbox; ///< Owns the scene and its history, so that Lua works on the same ones.
    karst_entity selected;  ///< None, or one that exists.
    uint64_t revision;      ///< Rises whenever the scene may have changed.
    uint64_t saved_state;   ///< Of the history, or 0 if no state of it is in a file.
    /// While this is set nothing becomes an undo step, as in play.
    bool is_provisional;
} document;

/// Ask anew after Lua has run, which may replace it.
karst_scene *document_scene(const document *open);

/// Takes over a scene, also on failure, and starts its history.
karst_status document_replace(document *open, karst_scene *scene, bool is_saved);

/// After a change that is still going on, as in a drag.
void document_touch(document *open);

/// Makes all that has changed one undo step. The label is shown as in "Undo paint".
karst_status document_commit(document *open, const char *label);

/// Takes back all that has changed since the last step.
karst_status document_cancel(document *open);

karst_status document_undo(document *open);
karst_status document_redo(document *open);

/// Zeros if memory runs out.
karst_history_stats document_history(const document *open);

bool document_has_changes(const document *open);

#endif
