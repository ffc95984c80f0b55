// Decides when to autosave, and does it on a thread.
#include "parts.h"

#include <math.h>

/// From a change to its autosave.
static const double delay_seconds = 2;

/// A large scene rests this many times as long as its last autosave took, so that it does not keep the disk busy.
static const double rest_factor = 10;

static exit_code write_copy(job *task) {
    autosave *keeper = (autosave *)task;
    return slot_write(&keeper->place, keeper->written, &keeper->source, job_progress, task, &task->failed);
}

static void begin(studio *app) {
    autosave *keeper = &app->files->autosave;
    keeper->task = (job){.work = write_copy};
    keeper->written = keeper->waiting;
    keeper->waiting = NULL;
    keeper->source = app->files->source;
    keeper->started = app->now;
    keeper->due = app->now + delay_seconds;
    job_start(&keeper->task);
}

static void await_write(autosave *keeper) {
    job_wait(&keeper->task);
    karst_scene_destroy(keeper->written);
    keeper->written = NULL;
}

static void finish(studio *app) {
    autosave *keeper = &app->files->autosave;
    if (!keeper->written) return;
    await_write(keeper);
    const bool has_failed = keeper->task.code != EXIT_DONE;
    if (has_failed && !keeper->has_failed)
        console_tell(app, GUI_BAD, formatted("The autosave failed: %s", keeper->task.failed.text));
    keeper->has_failed = has_failed;
    if (has_failed) keeper->state = 0;
    if (keeper->due > 0) keeper->due = fmax(keeper->due, app->now + rest_factor * (app->now - keeper->started));
}

void autosave_notice(studio *app, bool has_changes, bool takes_unfinished) {
    autosave *keeper = &app->files->autosave;
    if (!has_changes) {
        autosave_drop(keeper);
        return;
    }
    const karst_history_stats history = document_history(&app->document);
    karst_scene *frozen = NULL;
    if (history.is_open ? !takes_unfinished : history.state == keeper->state) return;
    if (!studio_check(app, karst_scene_freeze(document_scene(&app->document), &frozen))) return;
    if (!keeper->waiting) keeper->due = fmax(keeper->due, app->now + delay_seconds);
    karst_scene_destroy(keeper->waiting);
    keeper->waiting = frozen;
    keeper->state = history.is_open ? 0 : history.state;
}

void autosave_update(studio *app) {
    autosave *keeper = &app->files->autosave;
    if (keeper->written && job_is_done(&keeper->task)) finish(app);
    if (keeper->written || !keeper->waiting) return;
    if (app->now >= keeper->due)
        begin(app);
    else
        studio_wake_in(app, keeper->due - app->now);
}

void autosave_hurry(autosave *keeper) { keeper->due = 0; }

bool autosave_set_aside(studio *app) {
    autosave *keeper = &app->files->autosave;
    finish(app);
    if (keeper->waiting) begin(app);
    finish(app);
    const bool is_safe = slot_is_held(&keeper->place) && !keeper->has_failed;
    slot_release(&keeper->place);
    return is_safe;
}

void autosave_drop(autosave *keeper) {
    keeper->task.is_cancelled = true;
    await_write(keeper);
    karst_scene_destroy(keeper->waiting);
    keeper->waiting = NULL;
    keeper->state = 0;
    keeper->due = 0;
    slot_remove(&keeper->place);
}
