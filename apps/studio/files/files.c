// Answers the File menu, and never gives up a scene that has changes without asking.
#include "parts.h"

#include "play/play.h"

#include <stdlib.h>
#include <string.h>

const char *name_of_origin(const origin *source) { return *source->path ? name_in(source->path) : "Untitled"; }

const char *files_path(const studio *app) {
    return app->files && *app->files->source.path ? app->files->source.path : NULL;
}

bool files_is_loading(const studio *app) { return app->files && app->files->opening; }

/// In play the answer stays what it was for the edited scene. `is_final` is for a scene that is about to be given up.
static void judge_changes(studio *app, bool is_final) {
    files *state = app->files;
    document *open = &app->document;
    if (open->is_provisional) return;
    if (state->newly_saved) open->saved_state = state->newly_saved;
    state->newly_saved = 0;
    if (!is_final && open->revision == state->judged_revision && open->saved_state == state->judged_saved_state) return;
    state->judged_revision = open->revision;
    state->judged_saved_state = open->saved_state;
    state->has_changes = document_has_changes(open);
    autosave_notice(app, state->has_changes, is_final);
}

static void show_title(const studio *app) {
    const char *title =
        formatted("%s%s - Karst", name_of_origin(&app->files->source), app->files->has_changes ? "*" : "");
    if (strcmp(title, SDL_GetWindowTitle(app->window.handle)) != 0) SDL_SetWindowTitle(app->window.handle, title);
}

static void rescue_from_lua(studio *app) {
    files *state = app->files;
    judge_changes(app, true); // The line that loads may have made changes first.
    if (!state->has_changes) return;
    const char *name = name_of_origin(&state->source);
    if (autosave_set_aside(app))
        console_tell(app, GUI_PLAIN,
                     formatted("Lua replaced %s, which had changes. File > Recover brings them back.", name));
    else
        console_tell(app, GUI_BAD, formatted("Lua replaced %s, whose changes could not be autosaved.", name));
}

void files_leave_scene(studio *app) {
    files *state = app->files;
    if (!state) return;
    saving_wait(app);
    if (!state->is_replacing) rescue_from_lua(app);
    autosave_drop(&state->autosave);
    karst_world_file_close(state->world);
    state->world = NULL;
    state->source = (origin){0};
    state->has_changes = false;
    state->newly_saved = 0;
}

bool adopt_scene(studio *app, karst_scene *scene, const origin *source, bool is_saved) {
    files *state = app->files;
    play_end(app);
    state->is_replacing = true;
    const bool is_in = studio_check(app, document_replace(&app->document, scene, is_saved));
    state->is_replacing = false;
    if (is_in) state->source = *source;
    return is_in;
}

void intend(studio *app, intent wanted, const char *path) {
    files *state = app->files;
    play_end(app);
    opening_cancel(app);
    state->dialog = NO_DIALOG;
    state->intent = wanted;
    copy_text(state->intended_path, sizeof state->intended_path, path ? path : "");
}

void carry_out_intent(studio *app) {
    files *state = app->files;
    const intent wanted = state->intent;
    dismiss_dialog(state);
    if (wanted == TO_QUIT) app->is_done = true;
    if (wanted == TO_START_ANEW || wanted == TO_START_TERRAIN) open_new(app, wanted == TO_START_TERRAIN);
    if (wanted == TO_OPEN) opening_begin(app, FROM_USER, state->intended_path);
    if (wanted == TO_RECOVER && slot_is_held(&state->offered))
        opening_begin(app, FROM_AUTOSAVE, state->offered.scene_path);
}

static void pursue_intent(studio *app) {
    files *state = app->files;
    if (!state->intent || state->dialog || state->savings) return;
    play_end(app);
    judge_changes(app, true);
    if (!state->has_changes) {
        carry_out_intent(app);
        return;
    }
    // The question may never be answered, as when the machine is shutting down.
    autosave_hurry(&state->autosave);
    state->dialog = CHANGES_DIALOG;
}

static void answer_requests(studio *app) {
    if (app->files->dialog && app->action != ACTION_SCREENSHOT) app->action = NO_ACTION;
    if (app->input.now.dropped_path) intend(app, TO_OPEN, app->input.now.dropped_path);
    if (app->input.now.asks_to_close || app->action == ACTION_QUIT) intend(app, TO_QUIT, NULL);
    if (app->action == ACTION_NEW) intend(app, TO_START_ANEW, NULL);
    if (app->action == ACTION_OPEN) choose_file(app, OPEN_DIALOG);
    if (app->action == ACTION_SAVE) save_in_place(app);
    if (app->action == ACTION_SAVE_AS) choose_file(app, SAVE_AS_DIALOG);
    if (app->action == ACTION_EXPORT) choose_file(app, EXPORT_DIALOG);
}

void files_update(studio *app) {
    opening_update(app);
    saving_update(app);
    answer_requests(app);
    pursue_intent(app);
    show_file_dialog(app);
    show_offer(app);
    judge_changes(app, false);
    autosave_update(app);
    show_title(app);
}

void files_menu(studio *app) {
    studio_menu_item(app, ACTION_NEW, false, true);
    if (gui_menu_item("New endless terrain", NULL, false, true)) intend(app, TO_START_TERRAIN, NULL);
    studio_menu_item(app, ACTION_OPEN, false, true);
    if (gui_menu_item("Recover", NULL, false, true) && !offer_first(app->files))
        studio_notify(app, GUI_PLAIN, "There is no autosave to recover.");
    gui_separator();
    for (action each = ACTION_SAVE; each <= ACTION_SCREENSHOT; each++) studio_menu_item(app, each, false, true);
    gui_separator();
    studio_menu_item(app, ACTION_QUIT, false, true);
}

exit_code files_start(studio *app) {
    files *state = app->files = calloc(1, sizeof *state);
    if (!state) return report_failure("out of memory");
    state->keeps_objects = true;
    state->export_extension = ".glb";
    // The toolbox's empty scene stands in until the first is there, and is nothing to save.
    app->document.saved_state = document_history(&app->document).state;
    if (app->given->input)
        opening_begin(app, FROM_COMMAND_LINE, app->given->input);
    else
        open_new(app, false);
    (void)offer_first(state);
    return EXIT_DONE;
}

void files_stop(studio *app) {
    files *state = app->files;
    if (!state) return;
    opening_cancel(app);
    saving_wait(app);
    autosave_drop(&state->autosave);
    slot_release(&state->offered);
    karst_world_file_close(state->world);
    browser_free(&state->browser);
    free(state);
    app->files = NULL;
}
