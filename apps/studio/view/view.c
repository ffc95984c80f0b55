// Decides in each frame whether the picture must be drawn anew, and refines it in the time between frames.
#include "view.h"

#include "framing.h"
#include "lens.h"
#include "state.h"

#include <string.h>

/// How long refining may go on without a frame, and how long after a move a change no longer counts as part of it.
static const double longest_refining_seconds = 0.1, stillness_seconds = 0.25;

/// A drag has frames in which nothing moves. They should not start a slice that the next move has to wait for.
static const double pause_seconds = 0.04;

enum { PUMP_MILLISECONDS = 2 };

exit_code view_start(studio *app) {
    view *seen = app->view = calloc(1, sizeof *seen);
    if (!seen) return report_failure("out of memory");
    seen->mode = app->given->mode;
    seen->wants_meshes = app->given->rasterises;
    seen->land = ground_plan(app);
    seen->shot.slow.use = FOR_SCREENSHOT;
    seen->shown.light.struct_size = sizeof seen->shown.light;
    (void)karst_environment_init(&seen->shown.light);
    steering_reset(&seen->hands, &app->camera);
    exit_code code = screen_open(&seen->glass);
    if (code == EXIT_DONE) code = counters_start(&seen->count);
    return code == EXIT_DONE ? tracer_open(&seen->rays, app) : code;
}

void view_leave_scene(studio *app) {
    view *seen = app->view;
    if (!seen) return;
    ground_release(&seen->land);
    tracer_forget(&seen->rays, FOR_WINDOW);
    meshes_release(&seen->raster);
    chart_release(&seen->plan);
    seen->plan.scale = 0;
    seen->drawn_by = BY_NOTHING;
    seen->glass.shown = seen->glass.texture;
    seen->complaint[0] = '\0';
    (void)karst_environment_init(&seen->shown.light);
}

void view_stop(studio *app) {
    view *seen = app->view;
    if (!seen) return;
    view_leave_scene(app);
    screenshot_drop(seen);
    tracer_close(&seen->rays);
    screen_close(&seen->glass);
    counters_stop(&seen->count);
    free(seen->quick.sheet.pixels);
    free(seen->slow.sheet.pixels);
    free(seen);
    app->view = NULL;
}

void view_aim(studio *app, const char *input) {
    view *seen = app->view;
    frame_new_scene(app, input, !seen->has_aimed);
    steering_reset(&seen->hands, &app->camera);
    seen->has_aimed = true;
    seen->aimed_blindly = app->picture.width == 0;
}

void view_steer(studio *app) {
    view *seen = app->view;
    if (seen->aimed_blindly && !seen->count.frames) frame_new_scene(app, app->given->input, true);
    if (seen->plan.is_shown) return;
    if (app->action == ACTION_FRAME) {
        frame_selection(app);
        steering_reset(&seen->hands, &app->camera);
    }
    steering_update(&seen->hands, app);
}

bool view_shows_map(const studio *app) { return app->view->plan.is_shown; }

bool view_is_busy(const studio *app) { return app->view->hands.held || app->view->plan.is_shown; }

/// Says what went wrong, unless that was also the last thing to. Tells whether all is well.
static bool tolerate(studio *app, const char *what, problem cause) {
    if (!cause) return true;
    view *seen = app->view;
    char text[sizeof seen->complaint];
    copy_text(text, sizeof text, formatted("Cannot %s: %s", what, cause));
    if (strcmp(text, seen->complaint) != 0) studio_notify(app, GUI_BAD, text);
    memcpy(seen->complaint, text, sizeof text);
    return false;
}

static problem cause_of(karst_status status) {
    return status == KARST_ERROR_MEMORY ? OUT_OF_MEMORY : problem_of(status);
}

static void follow_scene(studio *app) {
    view *seen = app->view;
    const karst_scene *scene = document_scene(&app->document);
    if (seen->revision != app->document.revision) {
        tolerate(app, "stream the ground", cause_of(ground_follow(&seen->land, scene)));
        // The inspector says what is wrong with an environment.
        karst_environment light = {.struct_size = sizeof light};
        const karst_status status = seen->land.count ? karst_vista_environment(scene, &seen->land.reach, &light)
                                                     : karst_scene_environment(scene, &light);
        if (status == KARST_OK) seen->shown.light = light;
    }
    tolerate(app, "stream the ground", cause_of(ground_pump(&seen->land, &app->camera, false)));
}

static bool is_same_vector(vector a, vector b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static bool is_same_camera(const karst_camera *a, const karst_camera *b) {
    return a->projection == b->projection && is_same_vector(a->eye, b->eye) && is_same_vector(a->target, b->target) &&
           is_same_vector(a->up, b->up) && a->fov_degrees == b->fov_degrees && a->view_height == b->view_height;
}

/// What has changed since the last frame.
typedef struct changes {
    bool of_layout; ///< The size, the mode or the method.
    bool of_scene;
    bool of_any;
} changes;

static changes take_changes(studio *app, method wanted) {
    view *seen = app->view;
    subject *shown = &seen->shown;
    const extent size = screen_size(app);
    const bool has_moved = !is_same_camera(&shown->camera, &app->camera);
    const bool has_streamed = seen->land_revision != seen->land.revision;
    // In play, textures are animated. Paths would never gather if that counted.
    const bool time_runs = app->is_playing && seen->mode != KARST_RENDER_PATH;
    changes found = {.of_layout =
                         wanted != seen->drawn_by || shown->mode != seen->mode || !is_same_extent(size, shown->size),
                     .of_scene = seen->revision != app->document.revision};
    found.of_any = found.of_layout || found.of_scene || has_moved || has_streamed || time_runs;

    if (has_moved || app->is_playing) seen->moved_at = app->now;
    if (found.of_any) seen->changed_at = app->now;
    if (shown->mode != seen->mode) seen->quick.plain_cost = 0;
    if (time_runs) shown->seconds += app->elapsed;
    if (!app->is_playing) shown->seconds = 0;
    shown->scene = document_scene(&app->document);
    shown->camera = app->camera;
    shown->mode = seen->mode;
    shown->size = size;
    seen->drawn_by = wanted;
    seen->revision = app->document.revision;
    seen->land_revision = seen->land.revision;
    return found;
}

static void draw_by_rays(studio *app, changes found) {
    view *seen = app->view;
    if (seen->slow.generation != seen->rays.generation) seen->quick.plain_cost = seen->quick.bounced_cost = 0;
    if (found.of_any || seen->slow.generation != seen->rays.generation) {
        const bool is_edit = found.of_scene && app->now - seen->moved_at > stillness_seconds;
        const karst_status status = draft_draw(&seen->quick, &seen->rays, &seen->shown, is_edit);
        seen->is_fresh = tolerate(app, "draw the picture", cause_of(status));
        if (seen->is_fresh) screen_take_pixels(&seen->glass, &seen->quick.sheet, seen->shown.size);
        exposure_restart(&seen->slow, &seen->rays);
        seen->slow.is_done = seen->slow.has_failed = !seen->is_fresh;
    } else if (seen->slow.has_news) {
        screen_take_pixels(&seen->glass, &seen->slow.sheet, seen->shown.size);
        if (seen->slow.bounced_cost > 0) seen->quick.bounced_cost = seen->slow.bounced_cost;
        seen->slow.has_news = false;
    }
}

static void draw_by_meshes(studio *app, changes found) {
    view *seen = app->view;
    meshes *raster = &seen->raster;
    if (!found.of_any && raster->latest.pending == 0) return;
    // If all else is meshed, an edit's few sections are worth the wait.
    const bool waits = found.of_scene && raster->brush && raster->latest.pending == 0 && !seen->land.total.waiting;
    seen->is_fresh = tolerate(app, "draw the meshes", meshes_draw(raster, &seen->shown, &seen->land, waits));
    if (seen->is_fresh) screen_take_texture(&seen->glass, raster->colors, raster->size);
    if (raster->latest.pending) studio_wake_in(app, 0);
}

static void draw_by_map(studio *app, changes found) {
    view *seen = app->view;
    chart *plan = &seen->plan;
    tolerate(app, "make the map", cause_of(chart_update(plan, app)));
    if (!found.of_layout && !plan->is_stale && !plan->is_partial) return;
    seen->is_fresh = tolerate(app, "draw the map", cause_of(chart_draw(plan, seen->shown.size, app->picture, false)));
    if (seen->is_fresh) screen_take_pixels(&seen->glass, &plan->sheet, seen->shown.size);
    if (plan->is_partial) studio_wake_in(app, 0);
}

void view_draw(studio *app) {
    view *seen = app->view;
    menu_update(app);
    follow_scene(app);
    const bool rasterises = seen->wants_meshes && meshes_can_show(seen->mode);
    const changes found = take_changes(app, seen->plan.is_shown ? BY_MAP : rasterises ? BY_MESHES : BY_RAYS);
    if (app->is_playing) seen->hands.held = NO_GRIP;
    seen->is_fresh = false;
    if (seen->drawn_by == BY_RAYS) draw_by_rays(app, found);
    if (seen->drawn_by == BY_MESHES) draw_by_meshes(app, found);
    if (seen->drawn_by == BY_MAP) draw_by_map(app, found);
    screenshot_update(app);
    screen_draw(&seen->glass, app);
    if (!seen->wants_meshes && seen->raster.brush && seen->is_fresh) meshes_release(&seen->raster);
    counters_update(app);
}

static bool is_refining(const view *seen) { return seen->drawn_by == BY_RAYS && !seen->slow.is_done; }

static bool has_event_within(int milliseconds) {
    if (milliseconds > 0) return SDL_WaitEventTimeout(NULL, milliseconds);
    SDL_PumpEvents();
    return SDL_HasEvents(SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1) || SDL_HasEvent(SDL_USEREVENT);
}

/// Does a little of what is most urgent, and tells whether more could follow without a frame.
static bool work_once(studio *app) {
    view *seen = app->view;
    if (seen->shot.frozen) {
        screenshot_advance(app);
        return seen->shot.frozen != NULL;
    }
    if (seen->land.total.waiting > 0) {
        if (app->sleep == 0 || has_event_within(PUMP_MILLISECONDS)) return false;
        return tolerate(app, "stream the ground", cause_of(ground_pump(&seen->land, &app->camera, false)));
    }
    if (!is_refining(seen) || seen->is_fresh || seen->land_revision != seen->land.revision) return false;
    const bool is_dragging = view_is_busy(app) || app->input.buttons[MOUSE_LEFT];
    if (is_dragging && studio_clock() - seen->changed_at < pause_seconds) return !has_event_within(PUMP_MILLISECONDS);
    return tolerate(app, "draw the picture", cause_of(exposure_advance(&seen->slow, &seen->rays, &seen->shown))) &&
           !seen->slow.has_news;
}

bool view_has_work(const studio *app) {
    const view *seen = app->view;
    return is_refining(seen) || seen->shot.frozen || seen->land.total.waiting > 0;
}

void view_work(studio *app) {
    counters *count = &app->view->count;
    const double start = studio_clock();
    count->frame_seconds += (start - app->now - count->frame_seconds) / (count->frames > 1 ? 4 : 1);
    if (!view_has_work(app)) return;
    const double deadline = start + fmin(app->sleep, longest_refining_seconds);
    while (work_once(app) && studio_clock() < deadline && !has_event_within(0)) continue;
    studio_wake_in(app, 0);
}

const gesture VIEW_GESTURES[] = {
    {"Right or Alt+left drag", "Orbit, or look about when flying"},
    {"Middle or Shift+right drag", "Pan"},
    {"Wheel", "Zoom, or change the speed of flying"},
    {"W, A, S, D, Q, E", "Fly; faster with Shift"},
    {"Drag, wheel", "On the map: pan and zoom"},
    {"Page Up, Page Down", "On the map: move the flood"},
    {0},
};
