// Saves and exports frozen copies on a thread, one after another.
#include "parts.h"

#include "cli/cut.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A save that is quicker than this shows no progress.
static const double patience_seconds = 0.25;

typedef struct saving {
    job task;
    struct saving *next;
    char path[PATH_MAX];
    karst_scene *frozen;
    uint64_t state; ///< The history's.
    karst_world_file *world;
    bool is_export;
    export_options export;
    double started;
} saving;

static karst_status append_to(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? KARST_OK : KARST_ERROR_MEMORY;
}

/// Makes a copy that can be changed.
static karst_status thaw(const karst_scene *frozen, karst_scene **copy) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream) return KARST_ERROR_MEMORY;
    karst_status status = karst_scene_encode(frozen, append_to, stream);
    if (fclose(stream) != 0) status = KARST_ERROR_MEMORY;
    if (status == KARST_OK) status = karst_scene_decode(bytes, size, NULL, copy);
    free(bytes);
    return status;
}

static exit_code write_whole(saving *save, const karst_scene *scene) {
    const export_options *chosen = &save->export;
    const uint32_t flags = (chosen->is_flat ? KARST_SAVE_FLATTEN : 0U) |
                           (chosen->is_watertight ? KARST_SAVE_WATERTIGHT : 0U) |
                           (chosen->is_centered ? KARST_SAVE_CENTER : 0U);
    const karst_save_desc *desc = KARST_DESC(karst_save_desc, .flags = flags, .mesher = chosen->mesher,
                                             .progress = job_progress, .note = job_note, .user = save);
    return keep_status(&save->task.failed, NULL, karst_scene_save(scene, save->path, desc));
}

static exit_code write_file(job *task) {
    saving *save = (saving *)task;
    if (save->world) return keep_status(&task->failed, NULL, karst_world_file_save(save->world, save->frozen));
    if (!save->export.has_region) return write_whole(save, save->frozen);
    karst_scene *part = NULL;
    exit_code code = keep_status(&task->failed, save->path, thaw(save->frozen, &part));
    if (code == EXIT_DONE) code = cut_to_box(part, &save->export.region, save->path, &task->failed);
    if (code == EXIT_DONE) code = write_whole(save, part);
    karst_scene_destroy(part);
    return code;
}

static bool is_open_world(const files *state, const char *path) {
    return state->world && is_same_file(state->world_facts, file_facts(path));
}

static void start_first(studio *app) {
    saving *save = app->files->savings;
    if (!save) return;
    if (!save->is_export && is_open_world(app->files, save->path)) save->world = app->files->world;
    save->started = app->now;
    job_start(&save->task);
}

void saving_begin(studio *app, const char *path, const export_options *export) {
    saving *save = calloc(1, sizeof *save);
    karst_status status = save ? document_commit(&app->document, "edit") : KARST_ERROR_MEMORY;
    if (status == KARST_OK) status = karst_scene_freeze(document_scene(&app->document), &save->frozen);
    if (status != KARST_OK) {
        free(save);
        show_file_problem(app, "Nothing was saved. There is not enough memory.");
        return;
    }
    save->task.work = write_file;
    save->state = document_history(&app->document).state;
    save->is_export = export;
    if (export) save->export = *export;
    copy_text(save->path, sizeof save->path, path);
    saving **last = &app->files->savings;
    while (*last) last = &(*last)->next;
    *last = save;
    if (app->files->savings == save) start_first(app);
}

static bool was_changed_by_others(const files *state, const char *path) {
    const struct stat now = file_facts(path);
    if (!now.st_mode || is_open_world(state, path)) return false;
    return !is_same_file(now, state->seen) || compare_ages(now, state->seen) != 0;
}

/// The file that the scene will have once the queue is done, if the queue gives it one.
static const char *path_being_saved(const files *state) {
    const char *path = NULL;
    for (const saving *each = state->savings; each; each = each->next) {
        if (!each->is_export) path = each->path;
    }
    return path;
}

void save_in_place(studio *app) {
    const files *state = app->files;
    const char *path = state->source.path, *coming = path_being_saved(state);
    if (coming)
        saving_begin(app, coming, NULL);
    else if (!state->source.is_own_file)
        choose_file(app, SAVE_AS_DIALOG);
    else if (was_changed_by_others(state, path))
        ask_to_replace(app, path,
                       formatted("%s has changed on the disk since it was opened or saved here.", name_in(path)));
    else
        saving_begin(app, path, NULL);
}

static void take_as_own(studio *app, const saving *save) {
    files *state = app->files;
    copy_text(state->source.path, sizeof state->source.path, save->path);
    state->source.is_own_file = true;
    state->seen = file_facts(save->path);
    state->newly_saved = save->state;
    studio_notify(app, GUI_GOOD, formatted("Saved %s", name_in(save->path)));
}

static void tell_of_export(studio *app, const saving *save) {
    files *state = app->files;
    const notes *heard = &save->task.heard;
    studio_notify(app, GUI_GOOD, formatted("Exported %s", name_in(save->path)));
    for (size_t i = 0; i < heard->count && i < MOST_NOTES; i++)
        console_log(app, GUI_PLAIN, formatted("%s: %s", name_in(save->path), heard->lines[i]));
    if (!heard->count || state->dialog || state->intent || app->is_playing) return;
    state->losses = *heard;
    copy_text(state->target, sizeof state->target, save->path);
    state->dialog = EXPORTED_DIALOG;
}

static void finish_first(studio *app) {
    files *state = app->files;
    saving *save = state->savings;
    job_wait(&save->task);
    if (save->task.code == EXIT_DONE) {
        (save->is_export ? tell_of_export : take_as_own)(app, save);
    } else if (save->task.is_cancelled) {
        state->intent = NO_INTENT;
        studio_notify(app, GUI_PLAIN, formatted("%s was not written.", name_in(save->path)));
    } else {
        show_file_problem(
            app, formatted("Nothing was %s. %s", save->is_export ? "exported" : "saved", save->task.failed.text));
    }
    state->savings = save->next;
    karst_scene_destroy(save->frozen);
    free(save);
    start_first(app);
}

static void show_progress(studio *app, saving *save) {
    const float fraction = save->task.fraction, width = 260, margin = 8;
    const rect picture = app->picture;
    gui_begin_overlay("Saving", (point){picture.x + picture.width - margin, picture.y + picture.height - margin},
                      (point){1, 1}, true);
    gui_wrapped_text(GUI_PLAIN, formatted("%s %s", save->is_export ? "Exporting" : "Saving", name_in(save->path)));
    gui_next_width(width);
    gui_progress(fraction, formatted("%.0f%%", 100 * fraction));
    if (gui_button("Cancel")) save->task.is_cancelled = true;
    gui_end_panel();
}

void saving_update(studio *app) {
    files *state = app->files;
    if (state->savings && job_is_done(&state->savings->task)) finish_first(app);
    if (!state->savings) return;
    if (app->now - state->savings->started >= patience_seconds) show_progress(app, state->savings);
    studio_wake_in(app, patience_seconds);
}

void saving_wait(studio *app) {
    while (app->files->savings) finish_first(app);
}
