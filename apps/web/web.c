// The page's calls: each goes to the part that the mode uses.
#include "page.h"

page the_page;
static page *const app = &the_page;

static const char *const BLOCKS[] = {"planks", "bricks", "cobblestone", "sand", "glass", "lamp"};

/// For a drag across the screen's shorter side.
static const double orbit_degrees = 200, look_degrees = 130;

/// A longer frame slows the world down, rather than make the next one longer still.
static const double least_step = 0.002, most_step = 0.2;

/// Streaming and meshing each take a share of the last frame's time, so a slow display does not starve them.
static const double work_share = 0.3, least_work = 0.004, most_work = 0.25;

problem web_start(void) {
    TRY_KARST(karst_blocks_create(NULL, &app->stock));
    return problem_of(karst_blocks_add_builtin(app->stock));
}

void web_resize(uint32_t width, uint32_t height, double density) {
    app->view = (screen){width ? width : 1, height ? height : 1, density};
    app->set.revision++;
}

static void stop_walking(void) {
    painter_destroy(app->brush);
    app->brush = NULL;
    app->painted = (painter_counters){0};
    walker_leave(&app->set);
}

problem web_open(const uint8_t *bytes, size_t size) {
    stage set = {0};
    orbit path;
    problem refusal = stage_open(&set, bytes, size);
    if (!refusal) refusal = orbit_start(&path, &set);
    if (refusal) {
        stage_release(&set);
        return refusal;
    }
    stop_walking();
    tracer_release(&app->rays);
    chart_release(&app->plan);
    stage_release(&app->set);
    *app = (page){.view = app->view, .stock = app->stock, .set = set, .path = path, .frames = app->frames};
    return NULL;
}

problem web_save(web_format format, web_file *file) {
    walker_leave(&app->set); // Its next step brings it back.
    return stage_save(&app->set, format, file);
}

static void place_camera(void) {
    app->camera =
        app->has_walked_last ? walker_camera(&app->walks, app->view) : orbit_camera(&app->path, &app->set, app->view);
}

/// The walker goes on from where it was, unless the orbit has since moved off over endless ground.
static problem start_walking(void) {
    const double apart = length_of(minus(app->path.pivot, app->walks.is.position));
    const bool is_left_behind = !app->has_walked_last && app->set.land_count && apart > EYE_DETAIL * app->set.pace;
    if (!app->walks.has_home || is_left_behind) TRY(walker_land(&app->walks, &app->set, &app->camera));
    TRY(painter_create(&(painter_desc){.mesh_flags = KARST_MESH_OCCLUSION | KARST_MESH_WATERTIGHT}, &app->brush));
    app->has_walked_last = true;
    return NULL;
}

static void start_orbiting(void) {
    const double distance = 60, pitch = -25;
    if (app->has_walked_last && app->set.land_count)
        app->path =
            (orbit){app->camera.eye, {app->walks.way.heading, pitch}, distance * app->set.pace, app->path.farthest};
    app->has_walked_last = false;
    app->set.revision++;
}

static vector whereabouts(void) { return app->has_walked_last ? app->walks.is.position : app->path.pivot; }

problem web_set_mode(web_mode mode) {
    if (mode == app->mode) return NULL;
    place_camera();
    if (mode == WEB_WALK) TRY(start_walking());
    if (mode == WEB_MAP) TRY(chart_start(&app->plan, &app->set, app->view, whereabouts()));
    if (mode == WEB_ORBIT) start_orbiting();
    if (app->mode == WEB_WALK) stop_walking();
    app->mode = mode;
    return NULL;
}

void web_drag(double right, double down) {
    const double degrees =
        (app->mode == WEB_ORBIT ? orbit_degrees : look_degrees) / fmin(app->view.width, app->view.height);
    if (app->mode == WEB_MAP) {
        chart_pan(&app->plan, right, down);
    } else {
        bearing_turn(app->mode == WEB_ORBIT ? &app->path.way : &app->walks.way, right * degrees, -down * degrees);
    }
}

void web_pan(double right, double down) {
    if (app->mode == WEB_ORBIT) orbit_pan(&app->path, app->view, right, down);
    if (app->mode == WEB_MAP) chart_pan(&app->plan, right, down);
}

void web_zoom(double factor) {
    if (app->mode == WEB_ORBIT) orbit_zoom(&app->path, &app->set, factor);
    if (app->mode == WEB_MAP) app->plan.scale *= factor;
}

void web_steer(double ahead, double right, bool runs, bool jumps) {
    app->walks.ahead = ahead;
    app->walks.right = right;
    app->walks.runs = runs;
    app->walks.jumps = jumps;
}

const char *web_block_name(uint32_t block) { return block < COUNT_OF(BLOCKS) ? BLOCKS[block] : NULL; }

const web_image *web_block_icon(uint32_t block) {
    static web_image icon;
    karst_block about = {.struct_size = sizeof about};
    karst_texture side = {.struct_size = sizeof side};
    if (block >= COUNT_OF(BLOCKS) ||
        !karst_blocks_get(app->stock, karst_blocks_find(app->stock, BLOCKS[block]), &about) ||
        !karst_blocks_texture(app->stock, about.textures[0], &side))
        return NULL;
    icon = (web_image){(uint8_t *)side.pixels, side.width, side.height};
    return &icon;
}

problem web_act(web_action action, uint32_t block) {
    if (app->mode == WEB_MAP) return "the map is only for looking; switch to Orbit or Walk";
    if (block >= COUNT_OF(BLOCKS)) return "there is no such block";
    place_camera();
    const hands with = {app->stock, karst_blocks_find(app->stock, BLOCKS[block]), app->camera,
                        app->mode == WEB_WALK ? &app->walks.is : NULL};
    return hands_act(&with, &app->set, action);
}

static problem paint(double work) {
    const double voxel = app->set.land_count ? app->set.lands->voxel_size : 0;
    const painter_frame frame = {.camera = app->camera,
                                 .width = (uint32_t)round(app->view.width * app->view.density),
                                 .height = (uint32_t)round(app->view.height * app->view.density),
                                 .seconds = app->seconds,
                                 .fog = EYE_DISTANCE * voxel,
                                 .clarity = EYE_DETAIL * voxel,
                                 .meshing_seconds = (float)work};
    TRY(painter_draw(app->brush, app->set.scene, &frame, &app->painted));
    app->remeshed += app->painted.events;
    return NULL;
}

problem web_frame(double seconds) {
    const double step = clamped(seconds, least_step, most_step);
    const double work = clamped(seconds * work_share, least_work, most_work);
    app->frames++;
    app->seconds += step;
    app->finished = NULL;
    if (app->mode == WEB_WALK) {
        TRY(walker_step(&app->walks, &app->set, step));
    } else if (app->set.is_moving) {
        TRY(stage_step(&app->set, step));
    }
    if (app->mode == WEB_MAP) {
        TRY(chart_draw(&app->plan, &app->set, app->view, work));
        app->finished = &app->plan.image;
        return NULL;
    }
    place_camera();
    TRY(lands_stream(&app->set, app->camera.eye, app->mode == WEB_ORBIT ? &app->path.pivot : NULL, work));
    if (app->mode == WEB_WALK) return paint(work);
    return tracer_advance(&app->rays, &app->set, &app->camera, app->view, step, &app->finished);
}

bool web_is_busy(void) {
    if (app->set.is_moving) return true;
    if (app->mode == WEB_MAP) return app->plan.stats.pending > 0;
    if (app->set.streamed.waiting) return true;
    return app->mode == WEB_WALK ? app->walks.is_moving || app->painted.pending : !app->rays.is_done;
}

const web_image *web_picture(void) { return app->finished; }
