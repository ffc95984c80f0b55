// Where autosaves lie. Each has a folder of its own, and whoever uses one holds its lock, so a slot that can be locked
// was left behind:
//
//     STATE/karst/autosave/XXXXXX/lock
//                                 origin        "file PATH" or "import PATH"
//                                 scene.karst
#ifndef STUDIO_SLOT_H
#define STUDIO_SLOT_H

#include "cli/report.h"
#include "paths.h"

/// Where a scene came from.
typedef struct origin {
    char path[PATH_MAX]; ///< Empty for an untitled scene.
    bool is_own_file;    ///< Whether saving there loses nothing of the scene or of the file.
} origin;

/// Zeros are no slot.
typedef struct slot {
    char folder[PATH_MAX];
    char scene_path[PATH_MAX];
    int lock;
} slot;

static inline bool slot_is_held(const slot *place) { return place->folder[0]; }

/// First makes the slot, if it is none. Any thread.
exit_code slot_write(slot *place, const karst_scene *scene, const origin *source, karst_progress_fn *progress,
                     void *user, kept_error *failed);

/// Takes the newest slot that was left behind, or if `before` is given, the newest that was written before that.
bool slot_take_abandoned(slot *place, const struct stat *before);

void slot_read_origin(const slot *place, origin *source);

/// Leaves it behind, to be offered.
void slot_release(slot *place);

void slot_remove(slot *place);

#endif
