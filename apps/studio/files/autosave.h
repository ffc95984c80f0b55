// Keeps a copy of unsaved work on the disk.
#ifndef STUDIO_AUTOSAVE_H
#define STUDIO_AUTOSAVE_H

#include "job.h"
#include "slot.h"
#include "studio.h"

typedef struct autosave {
    job task; ///< While it runs, it has the next three.
    slot place;
    karst_scene *written;
    origin source;

    karst_scene *waiting; ///< A frozen copy of the latest edited state, if that is not on its way to the disk yet.
    uint64_t state;       ///< The history's, for the latest copy.
    double started, due;
    bool has_failed;
} autosave;

/// Hears that the edited scene may have changed. It is frozen now, as by the time of writing it may be in play.
/// An edit that is no undo step yet, such as a drag, waits for its end unless `takes_unfinished`.
void autosave_notice(studio *app, bool has_changes, bool takes_unfinished);

void autosave_update(studio *app);

/// Has the next update write without delay.
void autosave_hurry(autosave *keeper);

/// Writes what is waiting, and then leaves the slot behind. Tells whether the work is safe there.
bool autosave_set_aside(studio *app);

/// Removes the copy.
void autosave_drop(autosave *keeper);

#endif
