// The console's panel, and the lives of its script and of those of the command line.
#include "console.h"

#include "lines.h"
#include "session.h"
#include "view/view.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TYPED_CAPACITY = 16384, MOST_LINE_BYTES = 1000 };

typedef struct console {
    karst_script *script;
    karst_script *play_script;
    lines shown, history;
    size_t recalled; ///< How far back in the history the field is, or 0.
    char typed[TYPED_CAPACITY], draft[TYPED_CAPACITY];
    char *unfinished; ///< The lines so far of a statement that lacks its end.
    bool is_shown, wants_focus;
} console;

static exit_code check_scripts(const studio *app) {
    for (uint32_t i = 0; i < app->given->script_count; i++) {
        if (karst_script_check_file(app->console->script, app->given->scripts[i]) != KARST_OK)
            return report_failure("%s", karst_last_error());
    }
    return EXIT_DONE;
}

exit_code console_start(studio *app) {
    app->console = calloc(1, sizeof *app->console);
    if (!app->console) return report_failure("out of memory");
    if (session_create(app, FOR_CONSOLE, &app->console->script) != KARST_OK)
        return report_failure("%s", karst_last_error());
    console_log(app, GUI_FAINT,
                "Lua, with Voxel, world, selected and grids(). Try: world:fillSphere({0, 4, 0}, 3, \"#d04030\")");
    return check_scripts(app);
}

void console_stop(studio *app) {
    console *state = app->console;
    if (!state) return;
    karst_script_destroy(state->play_script);
    karst_script_destroy(state->script);
    lines_clear(&state->shown);
    lines_clear(&state->history);
    free(state->unfinished);
    free(state);
    app->console = NULL;
}

bool console_is_shown(const studio *app) { return app->console->is_shown; }

void console_update(studio *app) {
    console *state = app->console;
    if (app->action == ACTION_CONSOLE) state->wants_focus = state->is_shown = !state->is_shown;
}

/// Up to a line break, or as many whole UTF-8 characters as a line may have.
static size_t line_length(const char *text) {
    size_t length = 0;
    while (text[length] && text[length] != '\n' && length < MOST_LINE_BYTES) length++;
    while (length > MOST_LINE_BYTES - 3 && (text[length] & 0xC0) == 0x80) length--;
    return length;
}

void console_log(studio *app, gui_tone tone, const char *text) {
    if (!app->console) return;
    do {
        const size_t length = line_length(text);
        lines_add(&app->console->shown, tone, text, length);
        text += length + (text[length] == '\n');
    } while (*text);
}

void console_tell(studio *app, gui_tone tone, const char *text) {
    console_log(app, tone, text);
    if (!app->console || !app->console->is_shown) studio_notify(app, tone, text);
}

static const char *recall(void *user, int direction) {
    console *state = user;
    if (state->recalled == (direction < 0 ? state->history.count : 0)) return NULL;
    if (state->recalled == 0) copy_text(state->draft, sizeof state->draft, state->typed);
    state->recalled = direction < 0 ? state->recalled + 1 : state->recalled - 1;
    return state->recalled ? lines_at(&state->history, state->history.count - state->recalled)->text : state->draft;
}

static void remember_typed(console *state) {
    lines *history = &state->history;
    const bool is_repeated = history->count && strcmp(lines_at(history, history->count - 1)->text, state->typed) == 0;
    if (*state->typed && !is_repeated) lines_add(history, GUI_PLAIN, state->typed, sizeof state->typed);
    state->recalled = 0;
}

static void drop_unfinished(console *state) {
    free(state->unfinished);
    state->unfinished = NULL;
}

static bool add_typed_to_statement(console *state) {
    const size_t kept = state->unfinished ? strlen(state->unfinished) : 0, added = strlen(state->typed) + sizeof "\n";
    char *joined = realloc(state->unfinished, kept + added);
    if (!joined) return false;
    (void)snprintf(joined + kept, added, "%s%s", kept ? "\n" : "", state->typed);
    state->unfinished = joined;
    return true;
}

/// What a line did before an error stays, as Lua's variables do, and can be undone.
static void run_statement(studio *app) {
    console *state = app->console;
    const karst_scene *before = document_scene(&app->document);
    bool lacks_end = false;
    karst_status status = session_refresh(app, state->script);
    if (status == KARST_OK) status = karst_script_evaluate(state->script, state->unfinished, &lacks_end);
    session_report(app, state->script, status);
    if (lacks_end) return;
    drop_unfinished(state);
    studio_check(app, document_commit(&app->document, "Lua"));
    if (document_scene(&app->document) != before) view_aim(app, NULL);
}

static void enter_line(studio *app) {
    console *state = app->console;
    if (!*state->typed && !state->unfinished) return;
    console_log(app, GUI_FAINT, formatted("%s %s", state->unfinished ? ">>" : ">", state->typed));
    remember_typed(state);
    if (add_typed_to_statement(state))
        run_statement(app);
    else
        studio_check(app, KARST_ERROR_MEMORY);
    state->typed[0] = '\0';
}

void console_panel(studio *app) {
    console *state = app->console;
    gui_begin_scroll("Output", -(gui_row_height() + 4));
    for (size_t i = 0; i < state->shown.count; i++)
        gui_wrapped_text(lines_at(&state->shown, i)->tone, lines_at(&state->shown, i)->text);
    gui_follow_end();
    gui_end_scroll();

    const char *button = state->unfinished ? "Drop" : "Clear";
    if (state->wants_focus) gui_focus_next();
    state->wants_focus = false;
    gui_next_width(-(gui_text_width("Clear") + gui_row_height()));
    if (gui_prompt("##Lua", state->typed, sizeof state->typed, recall, state) & GUI_ENTERED) enter_line(app);
    gui_same_line();
    if (gui_button(button)) {
        if (!state->unfinished) lines_clear(&state->shown);
        drop_unfinished(state);
        state->wants_focus = true;
    }
    gui_tooltip(state->unfinished ? "Forget the unfinished statement" : "Empty the console");
}

void console_begin_play(studio *app) {
    console *state = app->console;
    console_end_play(app);
    session_report(app, state->script, session_refresh(app, state->script));
    if (!app->given->script_count) return;
    karst_status status = session_create(app, FOR_PLAY, &state->play_script);
    if (status == KARST_OK) status = session_refresh(app, state->play_script);
    session_report(app, state->play_script, status);
    for (uint32_t i = 0; i < app->given->script_count && status == KARST_OK; i++)
        session_report(app, state->play_script,
                       karst_script_run_file(state->play_script, app->given->scripts[i], NULL));
    document_touch(&app->document);
}

static void run_frame(studio *app, karst_script *script, double seconds) {
    if (script) session_report(app, script, karst_script_run_frame(script, seconds));
}

void console_play_frame(studio *app, double seconds) {
    run_frame(app, app->console->play_script, seconds);
    run_frame(app, app->console->script, seconds);
}

void console_end_play(studio *app) {
    if (!app->console) return;
    karst_script_destroy(app->console->play_script);
    app->console->play_script = NULL;
}
