// Keeps the selection and the revision in step with the scene's history.
#include "document.h"

karst_scene *document_scene(const document *open) { return karst_toolbox_scene(open->toolbox); }

void document_touch(document *open) {
    open->revision++;
    if (!karst_entity_exists(document_scene(open), open->selected)) open->selected = (karst_entity){0};
}

karst_status document_replace(document *open, karst_scene *scene, bool is_saved) {
    const karst_status status = karst_toolbox_set_scene(open->toolbox, scene);
    if (status != KARST_OK) {
        karst_scene_destroy(scene);
        return status;
    }
    const uint64_t state = document_history(open).state;
    open->saved_state = is_saved ? state : 0;
    document_touch(open);
    return state ? KARST_OK : KARST_ERROR_MEMORY;
}

static karst_status move_history(document *open, karst_status (*move)(karst_history *history)) {
    karst_history *history = NULL;
    karst_status status = karst_toolbox_history(open->toolbox, &history);
    if (status == KARST_OK) status = move(history);
    document_touch(open);
    return status;
}

karst_status document_commit(document *open, const char *label) {
    document_touch(open);
    if (open->is_provisional) return KARST_OK;
    karst_history *history = NULL;
    const karst_status status = karst_toolbox_history(open->toolbox, &history);
    return status == KARST_OK ? karst_history_commit(history, label) : status;
}

karst_status document_cancel(document *open) { return move_history(open, karst_history_cancel); }

karst_status document_undo(document *open) { return move_history(open, karst_history_undo); }

karst_status document_redo(document *open) { return move_history(open, karst_history_redo); }

karst_history_stats document_history(const document *open) {
    karst_history *history = NULL;
    karst_history_stats stats = {.struct_size = sizeof stats};
    if (karst_toolbox_history(open->toolbox, &history) == KARST_OK) (void)karst_history_measure(history, &stats);
    return stats;
}

bool document_has_changes(const document *open) {
    const karst_history_stats stats = document_history(open);
    return stats.state != open->saved_state || (stats.is_open && !open->is_provisional);
}
