// Loads a scene on a thread, and puts it in place once it is whole.
#include "parts.h"

#include "cli/input.h"
#include "cli/output.h"
#include "inspector/inspector.h"
#include "view/view.h"

#include <stdlib.h>
#include <string.h>

static const double progress_seconds = 0.1;

/// More would push each other off the picture. The console has them all.
enum { MOST_NOTES_SHOWN = 2 };

typedef struct opening {
    job task;
    opening_kind kind;
    settings given;
    char path[PATH_MAX];
    origin source;
    struct stat seen;
    karst_scene *scene;
    karst_world_file *world;
} opening;

static void destroy(job *task) {
    opening *load = (opening *)task;
    karst_world_file_close(load->world);
    karst_scene_destroy(load->scene);
    free(load);
}

static bool has_import_options(const settings *given) {
    return given->has_box || given->blocks || given->voxel_size > 0 || given->frame || given->resolution ||
           given->resource_pack || given->color_map || given->white_height || given->load_flags & KARST_LOAD_SOLID;
}

/// One that cannot be opened for writing is loaded as any other file, which also says what is wrong with it.
static bool open_world(opening *load) {
    if (!has_extension(load->path, ".karstworld") || has_import_options(&load->given)) return false;
    const karst_load_desc *desc = KARST_DESC(karst_load_desc, .progress = job_progress, .note = job_note, .user = load);
    return karst_world_file_open(load->path, desc, &load->world, &load->scene) == KARST_OK;
}

/// An import of bare voxels gives one entity with no name, by which neither people nor scripts could know it.
static karst_status name_lone_entity(karst_scene *scene) {
    const karst_entity only = karst_scene_next(scene, (karst_entity){0});
    karst_entity_info info = {.struct_size = sizeof info};
    if (karst_scene_count(scene) != 1 || karst_entity_get(scene, only, &info) != KARST_OK || *info.name)
        return KARST_OK;
    return karst_entity_set_name(scene, only, WORLD_NAME);
}

static exit_code load_scene(job *task) {
    opening *load = (opening *)task;
    if (open_world(load)) return EXIT_DONE;
    const input_reader reader = {
        .given = &load->given, .progress = job_progress, .note = job_note, .user = task, .failed = &task->failed};
    const exit_code code = read_input(&reader, &load->scene);
    if (code != EXIT_DONE || is_native(load->path)) return code;
    return keep_status(&task->failed, load->path, name_lone_entity(load->scene));
}

static void describe_file(opening *load) {
    char folder[PATH_MAX];
    origin *source = &load->source;
    if (is_builtin(load->path) || !realpath(".", folder) || !join_path(source->path, folder, load->path))
        copy_text(source->path, sizeof source->path, load->path);
    for (size_t end = strlen(source->path); end > 1 && source->path[end - 1] == '/';) source->path[--end] = '\0';
    load->seen = file_facts(load->path);
    // Saving what --box has left of a file would lose the rest.
    source->is_own_file = is_native(load->path) && S_ISREG(load->seen.st_mode) && !load->given.has_box;
}

/// If the file was written after the autosave, it counts as never seen, so that saving asks.
static void describe_autosave(opening *load, const files *state) {
    load->source = state->offered_source;
    const struct stat file = file_facts(load->source.path);
    if (compare_ages(file, state->offered_facts) <= 0) load->seen = file;
}

void open_new(studio *app, bool is_terrain) {
    karst_scene *scene = NULL;
    if (!studio_check(app, make_starter(is_terrain, &scene)))
        karst_scene_destroy(scene);
    else if (adopt_scene(app, scene, &(origin){0}, true))
        view_aim(app, NULL);
}

void opening_begin(studio *app, opening_kind kind, const char *path) {
    files *state = app->files;
    opening *load = calloc(1, sizeof *load);
    if (!load) {
        studio_check(app, KARST_ERROR_MEMORY);
        return;
    }
    load->task.work = load_scene;
    load->task.destroy = destroy;
    load->kind = kind;
    if (kind == FROM_COMMAND_LINE) load->given = *app->given;
    if (kind == FROM_USER && state->keeps_objects) load->given.load_flags = KARST_LOAD_KEEP_SCENE;
    load->given.load_flags |= KARST_LOAD_KEEP_INVALID;
    copy_text(load->path, sizeof load->path, path);
    load->given.input = load->path;
    if (kind == FROM_AUTOSAVE)
        describe_autosave(load, state);
    else
        describe_file(load);
    state->opening = load;
    state->dialog = OPENING_DIALOG;
    job_start(&load->task);
}

static void tell_notes(studio *app, const opening *load) {
    const notes *heard = &load->task.heard;
    for (size_t i = 0; i < heard->count && i < MOST_NOTES; i++) {
        const char *line = formatted("%s: %s", name_in(load->path), heard->lines[i]);
        if (i < MOST_NOTES_SHOWN)
            console_tell(app, GUI_PLAIN, line);
        else
            console_log(app, GUI_PLAIN, line);
    }
    if (heard->count > MOST_NOTES) console_log(app, GUI_PLAIN, formatted("And %zu more.", heard->count - MOST_NOTES));
    if (heard->count > MOST_NOTES_SHOWN)
        studio_notify(app, GUI_PLAIN,
                      formatted("The console (%s) has more notes.", describe_action(ACTION_CONSOLE)->keys));
}

static void put_in_place(studio *app, opening *load) {
    files *state = app->files;
    if (!studio_check(app, inspector_admit(app, load->scene))) return;
    karst_scene *scene = load->scene;
    load->scene = NULL;
    if (!adopt_scene(app, scene, &load->source, load->kind != FROM_AUTOSAVE)) return;
    state->seen = state->world_facts = load->seen;
    state->world = load->world;
    load->world = NULL;
    if (load->kind == FROM_AUTOSAVE) {
        state->autosave.place = state->offered;
        state->offered = (slot){0};
    }
    view_aim(app, files_path(app));
    tell_notes(app, load);
}

void opening_update(studio *app) {
    files *state = app->files;
    opening *load = state->opening;
    if (!load || !job_is_done(&load->task)) return;
    state->opening = NULL;
    state->dialog = NO_DIALOG;
    if (load->task.code == EXIT_DONE) {
        put_in_place(app, load);
    } else if (load->kind == FROM_COMMAND_LINE) {
        app->exit_code = report_kept(&load->task.failed, load->task.code);
        app->is_done = true;
    } else {
        show_file_problem(app, formatted("Nothing was opened. %s", load->task.failed.text));
    }
    destroy(&load->task);
}

void opening_cancel(studio *app) {
    if (app->files->opening) job_abandon(&app->files->opening->task);
    app->files->opening = NULL;
}

void opening_dialog(studio *app) {
    const opening *load = app->files->opening;
    const float fraction = load->task.fraction;
    gui_wrapped_text(GUI_PLAIN, name_of_origin(&load->source));
    gui_progress(fraction, formatted("%.0f%%", 100 * fraction));
    studio_wake_in(app, progress_seconds);
    if (!wants_to_cancel(app)) return;
    const bool has_no_scene = load->kind == FROM_COMMAND_LINE;
    opening_cancel(app);
    dismiss_dialog(app->files);
    if (has_no_scene) open_new(app, false);
}
