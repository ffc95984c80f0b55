// Starts and stops a game, and runs its frames. A game is a trial of the toolbox, which is what restores the scene.
#include "play.h"

#include "game.h"

#include "console/console.h"
#include "files/files.h"
#include "palette/palette.h"
#include "view/view.h"

#include <stdlib.h>

/// A slower frame slows the game down, or catching up would make the next one slower still.
static const double most_seconds_a_frame = 6 * STEP_SECONDS;

typedef struct play {
    game game;
    bool is_awaited;  ///< It has been asked for, and has yet to start.
    bool has_scripts; ///< console_end_play is owed.
    bool is_captured;
    bool was_covered; ///< Something else had the keyboard in the last frame, and so the first claim on Escape.

    // What stopping puts back, besides the scene.
    karst_camera camera;
    karst_entity selected;
} play;

exit_code play_start(studio *app) {
    app->play = calloc(1, sizeof *app->play);
    if (!app->play) return report_failure("there is not enough memory");
    app->play->is_awaited = app->given->plays;
    return EXIT_DONE;
}

static void capture(studio *app, bool captures) {
    if (app->play->is_captured == captures) return;
    app->play->is_captured = captures;
    SDL_SetRelativeMouseMode(captures);
    gui_ignore_input(captures);
}

void play_leave_scene(studio *app) {
    play *self = app->play;
    if (!app->is_playing) return;
    capture(app, false);
    speaker_close(self->game.speaker);
    self->game.speaker = NULL;
    studio_check(app, karst_toolbox_end_trial(app->document.toolbox));
    app->is_playing = app->document.is_provisional = false;
    app->camera = self->camera;
    app->tint[0] = app->tint[1] = app->tint[2] = 1;
    app->document.selected = self->selected;
    document_touch(&app->document);
    app->input.quiet_frames = 0; // The panels need frames to come back.
}

/// Apart from leaving, which may come while a script runs.
static void end_scripts(studio *app) {
    if (app->play->has_scripts) console_end_play(app);
    app->play->has_scripts = false;
}

void play_end(studio *app) {
    end_scripts(app);
    play_leave_scene(app);
}

void play_stop(studio *app) {
    if (!app->play) return;
    play_end(app);
    free(app->play);
    app->play = NULL;
}

static karst_status begin(studio *app) {
    play *self = app->play;
    ATTEMPT(karst_toolbox_begin_trial(app->document.toolbox));
    self->camera = app->camera;
    self->selected = app->document.selected;
    app->is_playing = app->document.is_provisional = self->has_scripts = true;
    app->input.quiet_frames = 0;
    self->game = (game){.app = app, .scene = document_scene(&app->document), .began = app->now, .seen = app->now};
    ATTEMPT(karst_toolbox_physics(app->document.toolbox, &self->game.physics));
    // Scripts come first, since they may build the ground or the player.
    console_begin_play(app);
    if (!app->is_playing) return KARST_OK;
    self->game.speaker = speaker_open();
    return player_enter(&self->game);
}

static karst_status take_steps(game *now, double seconds) {
    now->owed += seconds;
    const int steps = (int)(now->owed / STEP_SECONDS);
    now->owed -= steps * STEP_SECONDS;
    if (steps) console_play_frame(now->app, steps * STEP_SECONDS);
    ATTEMPT(player_steer(now));
    ATTEMPT(make_ground_solid(now));
    for (int i = 0; i < steps; i++) {
        ATTEMPT(karst_physics_step(now->physics, STEP_SECONDS));
        ATTEMPT(karst_scene_place(now->scene, NULL));
        ATTEMPT(player_follow(now));
        ATTEMPT(wreckage_follow(now));
    }
    return KARST_OK;
}

/// While nothing moves, the picture may refine, and frames need come no faster than steps.
static karst_status tell_picture(game *now, const karst_camera *before) {
    studio *app = now->app;
    uint64_t hash = 0;
    ATTEMPT(karst_scene_hash(now->scene, NULL, &hash));
    if (hash != now->hash) document_touch(&app->document);
    const bool has_moved = hash != now->hash || length_of(minus(app->camera.target, before->target)) > 0;
    now->hash = hash;
    studio_wake_in(app, has_moved ? 0 : STEP_SECONDS - now->owed);
    return KARST_OK;
}

static karst_status run_frame(game *now) {
    studio *app = now->app;
    const karst_camera before = app->camera;
    const double seconds = fmin(app->now - now->seen, most_seconds_a_frame);
    const bool shows_map = view_is_busy(app);
    now->seen = app->now;
    sight_turn(now, seconds);
    ATTEMPT(take_steps(now, seconds));
    ATTEMPT(sight_place(now, seconds));
    ATTEMPT(figure_pose(now, seconds));
    if (!shows_map) {
        // An edit that is refused changes nothing, so the game goes on.
        studio_check(app, hands_work(now, seconds));
        if (is_key_pressed(now, SDL_SCANCODE_B)) studio_check(app, bombs_throw(now));
        particles_draw(now, seconds);
        hud_draw(now);
        palette_hotbar(app);
    }
    return tell_picture(now, &before);
}

static void share_input(studio *app) {
    play *self = app->play;
    const bool was_captured = self->is_captured;
    self->was_covered = console_is_shown(app) || app->shows_help || gui_wants_keys();
    capture(app, !self->was_covered && SDL_GetKeyboardFocus() == app->window.handle);
    self->game.has_input = was_captured && self->is_captured;
}

static bool asks_to_stop(studio *app) {
    if (app->input.now.key.sym != SDLK_ESCAPE) return app->action == ACTION_PLAY;
    if (app->shows_help) {
        app->shows_help = false;
    } else if (console_is_shown(app)) {
        studio_ask(app, ACTION_CONSOLE);
    }
    return !app->play->was_covered;
}

static bool is_due(studio *app) {
    play *self = app->play;
    if (files_is_loading(app) || (!self->is_awaited && app->action != ACTION_PLAY)) return false;
    self->is_awaited = false;
    return true;
}

void play_update(studio *app) {
    play *self = app->play;
    karst_status status = KARST_OK;
    if (!app->is_playing) {
        end_scripts(app);
        if (!is_due(app)) return;
        status = begin(app);
    } else if (asks_to_stop(app)) {
        play_end(app);
    }
    if (status == KARST_OK && app->is_playing) {
        share_input(app);
        status = run_frame(&self->game);
    }
    if (status == KARST_OK) return;
    studio_notify(app, GUI_BAD, formatted("Play has stopped: %s", karst_last_error()));
    play_end(app);
}
