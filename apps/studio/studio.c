// Makes the studio's parts, and runs them frame by frame.
#include "studio.h"

#include "console/console.h"
#include "files/files.h"
#include "inspector/inspector.h"
#include "layout.h"
#include "outliner/outliner.h"
#include "palette/palette.h"
#include "play/play.h"
#include "tools/tools.h"
#include "view/view.h"

#include <math.h>
#include <stdio.h>

enum { DEFAULT_WINDOW_WIDTH = 1280, DEFAULT_WINDOW_HEIGHT = 720 };

/// Dear ImGui takes up to this many frames to finish answering an event.
enum { SETTLING_FRAMES = 3 };

/// For one line or frame of Lua, during which the window stands still.
static const double script_seconds = 10;

double studio_clock(void) { return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency(); }

static void hear_note(void *app, const char *text) { studio_notify(app, GUI_PLAIN, text); }

static void leave_scene(void *user) {
    studio *app = user;
    play_leave_scene(app);
    files_leave_scene(app);
    tools_leave_scene(app);
    palette_leave_scene(app);
    inspector_leave_scene(app);
    outliner_leave_scene(app);
    view_leave_scene(app);
    app->document.selected = (karst_entity){0};
    app->document.saved_state = 0;
    app->document.revision++;
}

static karst_status start_engine(studio *app) {
    const karst_status status =
        karst_pool_create(KARST_DESC(karst_pool_desc, .threads = app->given->threads), &app->pool);
    if (status != KARST_OK) return status;
    return karst_toolbox_create(KARST_DESC(karst_toolbox_desc,
                                           .flags = app->given->is_unsafe ? KARST_TOOLBOX_UNSAFE : 0,
                                           .tasks = karst_pool_tasks(app->pool), .max_seconds = script_seconds,
                                           .note = hear_note, .leaving = leave_scene, .user = app),
                                &app->document.toolbox);
}

exit_code studio_open(studio *app, const settings *given) {
    *app = (studio){.given = given,
                    .camera = {.struct_size = sizeof app->camera, .eye = {40, 30, 40}},
                    .tint = {1, 1, 1},
                    .transcript_path = SDL_getenv("KARST_STUDIO_TRANSCRIPT")};
    exit_code code = window_open(&app->window, given->width ? given->width : DEFAULT_WINDOW_WIDTH,
                                 given->height ? given->height : DEFAULT_WINDOW_HEIGHT);
    if (code != EXIT_DONE) return code;
    if (!gui_start(app->window.handle, app->window.context)) return report_failure("cannot start Dear ImGui");
    if (app->transcript_path) gui_keep_transcript();
    if (start_engine(app) != KARST_OK) return report_failure("%s", karst_last_error());
    app->now = studio_clock();

    // Files come last, since opening one tells all the others.
    exit_code (*const starts[])(studio *) = {view_start,  outliner_start, inspector_start, palette_start,
                                             tools_start, console_start,  play_start,      files_start};
    for (size_t i = 0; i < COUNT_OF(starts) && code == EXIT_DONE; i++) code = starts[i](app);
    return code;
}

void studio_close(studio *app) {
    play_stop(app);
    files_stop(app);
    console_stop(app);
    tools_stop(app);
    palette_stop(app);
    inspector_stop(app);
    outliner_stop(app);
    view_stop(app);
    karst_toolbox_destroy(app->document.toolbox);
    karst_pool_destroy(app->pool);
    SDL_free(app->input.now.dropped_path);
    gui_stop();
    window_close(&app->window);
}

/// A field that is being typed in gets this frame to take its text, and the action comes in the next.
static void choose_action(studio *app) {
    const keyboard_user user = gui_is_typing() ? FIELD_HAS_KEYS : gui_wants_keys() ? POPUP_HAS_KEYS : WINDOW_HAS_KEYS;
    app->action = app->next_action ? app->next_action : action_of_key(&app->input, user, app->is_playing);
    app->next_action = NO_ACTION;
    if (user != FIELD_HAS_KEYS || (!app->action && !app->input.now.asks_to_close)) return;
    gui_leave_field();
    studio_ask(app, app->input.now.asks_to_close ? ACTION_QUIT : app->action);
    app->action = NO_ACTION;
    app->input.now.asks_to_close = false;
}

static void await_frame(studio *app) {
    const double before = studio_clock();
    controls_poll(&app->input, app->input.quiet_frames < SETTLING_FRAMES ? 0 : app->sleep);
    const double after = studio_clock();
    gui_begin_frame(&app->input, after - app->now);
    app->elapsed = before - app->now;
    app->now = after;
    app->sleep = INFINITY;
    choose_action(app);
}

static void move_in_history(studio *app) {
    const karst_history_stats history = document_history(&app->document);
    if (app->action == ACTION_UNDO && !inspector_undo_draft(app) && (history.undo_steps || history.is_open))
        studio_check(app, document_undo(&app->document));
    if (app->action == ACTION_REDO && history.redo_steps) studio_check(app, document_redo(&app->document));
}

/// Written whole and then renamed, so that a reader never sees half of one.
static void write_transcript(const studio *app) {
    const char *temporary = formatted("%s.new", app->transcript_path);
    FILE *file = fopen(temporary, "w");
    if (!file) return;
    const controls *input = &app->input;
    (void)fprintf(file, "%" PRIu64 "\t%" PRIu64 "\t%.0f\t%.0f\t%d\n%s", input->taken, input->quiet_frames,
                  input->pointer.x, input->pointer.y, app->sleep > 0 && !view_has_work(app), gui_transcript());
    if (fclose(file) == 0) (void)rename(temporary, app->transcript_path);
}

void studio_frame(studio *app) {
    await_frame(app);
    files_update(app);
    move_in_history(app);
    layout_show(app);
    play_update(app);
    if (!app->is_playing) {
        view_steer(app);
        tools_update(app);
    }
    view_draw(app);
    studio_wake_in(app, notices_draw(&app->notices, app->picture, app->now));
    gui_end_frame();
    SDL_GL_SwapWindow(app->window.handle);
    if (app->transcript_path) write_transcript(app);
    if (app->input.quiet_frames < SETTLING_FRAMES) studio_wake_in(app, 0);
    view_work(app);
}

void studio_wake_in(studio *app, double seconds) { app->sleep = fmin(app->sleep, seconds); }

void studio_ask(studio *app, action wanted) {
    app->next_action = wanted;
    app->input.quiet_frames = 0;
}

void studio_menu_item(studio *app, action wanted, bool is_ticked, bool is_enabled) {
    const action_info *info = describe_action(wanted);
    if (gui_menu_item(info->label, info->keys, is_ticked, is_enabled && (info->works_in_play || !app->is_playing)))
        studio_ask(app, wanted);
}

void studio_notify(studio *app, gui_tone tone, const char *text) {
    notices_add(&app->notices, tone, text, app->now);
    // An overlay takes a frame to find its size.
    if (app->input.quiet_frames >= SETTLING_FRAMES) app->input.quiet_frames = 0;
}

bool studio_check(studio *app, karst_status status) {
    if (status != KARST_OK)
        studio_notify(app, GUI_BAD, status == KARST_ERROR_MEMORY ? "There is not enough memory." : karst_last_error());
    return status == KARST_OK;
}

bool studio_commit(studio *app, karst_status status, const char *label) {
    if (studio_check(app, status)) return studio_check(app, document_commit(&app->document, label));
    if (!app->document.is_provisional) studio_check(app, document_cancel(&app->document));
    return false;
}

bool studio_points_at_picture(const studio *app) {
    return !gui_wants_mouse() && rect_holds(app->picture, app->input.pointer);
}
