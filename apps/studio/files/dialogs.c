// Shows the one dialog that is open, and holds those that only ask or tell.
#include "parts.h"

#include "play/play.h"

void dismiss_dialog(files *state) {
    state->dialog = NO_DIALOG;
    state->intent = NO_INTENT;
}

static bool is_pressed(const studio *app, SDL_Keycode key) {
    return app->input.now.key.sym == key && !app->files->has_open_chooser;
}

bool wants_to_cancel(const studio *app) { return gui_button("Cancel") || is_pressed(app, SDLK_ESCAPE); }

static bool is_confirmed(const studio *app, const char *label) {
    const bool is_clicked = gui_button(label);
    gui_same_line();
    return is_clicked || is_pressed(app, SDLK_RETURN) || is_pressed(app, SDLK_KP_ENTER);
}

static void await_ok(studio *app) {
    if (is_confirmed(app, "OK") || is_pressed(app, SDLK_ESCAPE)) dismiss_dialog(app->files);
}

void show_file_problem(studio *app, const char *text) {
    files *state = app->files;
    copy_text(state->message.text, sizeof state->message.text, text);
    console_log(app, GUI_BAD, state->message.text);
    state->intent = NO_INTENT;
    state->dialog = PROBLEM_DIALOG;
}

void ask_to_replace(studio *app, const char *path, const char *question) {
    files *state = app->files;
    copy_text(state->message.text, sizeof state->message.text, question);
    copy_text(state->target, sizeof state->target, path);
    state->asking_dialog = state->dialog;
    state->dialog = REPLACE_DIALOG;
}

static void problem_dialog(studio *app) {
    gui_wrapped_text(GUI_BAD, app->files->message.text);
    await_ok(app);
}

static void exported_dialog(studio *app) {
    const notes *losses = &app->files->losses;
    gui_wrapped_text(GUI_PLAIN,
                     formatted("%s is written, but its format cannot hold everything:", name_in(app->files->target)));
    for (size_t i = 0; i < losses->count && i < MOST_NOTES; i++)
        gui_wrapped_text(GUI_FAINT, formatted("- %s", losses->lines[i]));
    await_ok(app);
}

static void replace_dialog(studio *app) {
    files *state = app->files;
    gui_wrapped_text(GUI_PLAIN, state->message.text);
    if (gui_button("Replace")) {
        state->dialog = NO_DIALOG;
        saving_begin(app, state->target, state->asking_dialog == EXPORT_DIALOG ? &state->export : NULL);
    }
    gui_same_line();
    if (gui_button("Choose another name")) {
        if (state->asking_dialog == NO_DIALOG) choose_file(app, SAVE_AS_DIALOG);
        if (state->asking_dialog != NO_DIALOG) state->dialog = state->asking_dialog;
        browser_refuse(&state->browser, "");
    }
    gui_same_line();
    if (wants_to_cancel(app)) dismiss_dialog(state);
}

static void changes_dialog(studio *app) {
    files *state = app->files;
    gui_wrapped_text(GUI_PLAIN, formatted("Save the changes to %s?", name_of_origin(&state->source)));
    if (is_confirmed(app, "Save")) {
        state->dialog = NO_DIALOG;
        save_in_place(app);
    }
    if (gui_button("Discard")) carry_out_intent(app);
    gui_same_line();
    if (wants_to_cancel(app)) dismiss_dialog(state);
}

static const struct {
    const char *label;
    float width;
    void (*contents)(studio *app);
} DIALOGS[] = {
    [CHANGES_DIALOG] = {"Unsaved changes", 380, changes_dialog},
    [OPEN_DIALOG] = {"Open a file", 560, open_dialog},
    [OPENING_DIALOG] = {"Opening", 380, opening_dialog},
    [SAVE_AS_DIALOG] = {"Save the scene", 560, save_dialog},
    [EXPORT_DIALOG] = {"Export the scene", 560, save_dialog},
    [REPLACE_DIALOG] = {"Replace the file?", 440, replace_dialog},
    [EXPORTED_DIALOG] = {"Exported", 520, exported_dialog},
    [PROBLEM_DIALOG] = {"Problem", 520, problem_dialog},
};

/// A dialog can only close itself, but opening any other popup closes it too.
static void close_any_dialog(void) {
    gui_open_popup("##None");
    if (!gui_begin_popup("##None")) return;
    gui_close_popup();
    gui_end_popup();
}

void show_file_dialog(studio *app) {
    files *state = app->files;
    const dialog wanted = state->dialog;
    state->has_open_chooser = false;
    if (wanted != state->shown_dialog) {
        close_any_dialog();
        if (wanted) play_end(app); // In play, no widget has the mouse.
        state->shown_dialog = wanted;
        app->input.quiet_frames = 0; // It takes frames to find its size.
    } else if (wanted) {
        gui_open_popup(DIALOGS[wanted].label);
        if (!gui_begin_dialog(DIALOGS[wanted].label, DIALOGS[wanted].width)) return;
        DIALOGS[wanted].contents(app);
        gui_end_popup();
        if (state->dialog != wanted) app->input.quiet_frames = 0;
    }
}
