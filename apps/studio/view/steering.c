// Turns, pans, zooms and flies the camera.
#include "steering.h"

#include "lens.h"

static const double radians_a_point = 0.006, steepest_pitch = 89.5 * RADIANS_PER_DEGREE;
static const double zoom_a_notch = 0.85, speed_a_notch = 1.25, haste = 4, speed_shown_seconds = 1.5;
static const double usual_fov_degrees = 60, farthest = 1e10, longest_step_seconds = 0.25;

/// Parallel rays start on the plane of the eye, so it stays this many picture heights back.
static const double parallel_clearance = 2;

double field_of_view(const karst_camera *camera) {
    return camera->fov_degrees > 0 ? camera->fov_degrees : usual_fov_degrees;
}

/// The picture's height at a distance of 1.
static double spread_of(const karst_camera *camera) { return 2 * tan(field_of_view(camera) / 2 * RADIANS_PER_DEGREE); }

static double distance_of(const karst_camera *camera) { return length_of(minus(camera->target, camera->eye)); }

static double height_of(const karst_camera *camera) {
    const bool is_set = camera->projection == KARST_ORTHOGRAPHIC && camera->view_height > 0;
    return is_set ? camera->view_height : spread_of(camera) * distance_of(camera);
}

/// With the target any nearer, rounding would make the direction jump.
static double least_distance(const karst_camera *camera) { return fmax(1e-3, length_of(camera->eye) * 1e-10); }

static vector upwards(const karst_camera *camera) {
    return dot(camera->up, camera->up) > 0 ? unit(camera->up) : (vector){0, 1, 0};
}

static void shift(karst_camera *camera, vector step) {
    camera->eye = plus(camera->eye, step);
    camera->target = plus(camera->target, step);
}

static void stand_back(karst_camera *camera, double distance) {
    camera->eye = minus(camera->target, scaled(lens_axes_of(camera).forward, distance));
}

void steering_reset(steering *hands, const karst_camera *camera) {
    hands->speed = distance_of(camera) / 4;
    hands->held = NO_GRIP;
}

/// How far along the camera's axis the picture shows something under the pointer, or else the target's distance. Unlike
/// a pick, this sees far levels and generates no ground.
static double depth_at_pointer(const studio *app) {
    const karst_ray ray = lens_ray(app, app->input.pointer);
    const vector along = {ray.direction.x, ray.direction.y, ray.direction.z};
    const karst_camera probe = {.struct_size = sizeof probe,
                                .eye = ray.origin,
                                .target = plus(ray.origin, scaled(along, 1 + distance_of(&app->camera)))};
    float distance = INFINITY;
    (void)karst_scene_trace_camera(document_scene(&app->document), &probe,
                                   KARST_DESC(karst_hit_planes, .width = 1, .height = 1, .distances = &distance), NULL,
                                   NULL);
    const bool has_hit = isfinite(distance) && distance > 0;
    return has_hit ? distance * dot(along, lens_axes_of(&app->camera).forward) : distance_of(&app->camera);
}

static void turn(karst_camera *camera, point motion, bool about_eye) {
    // A long lens shows a turn of the head all the more.
    const double rate = radians_a_point * (about_eye ? field_of_view(camera) / usual_fov_degrees / 2 : 1);
    const lens_axes axes = lens_axes_of(camera);
    const vector up = upwards(camera), ahead = cross(up, axes.right);
    const double yaw = motion.x * rate, was = atan2(dot(axes.forward, up), dot(axes.forward, ahead));
    const double pitch = fmin(fmax(was - motion.y * rate, -steepest_pitch), steepest_pitch);
    const vector level = plus(scaled(ahead, cos(yaw)), scaled(axes.right, sin(yaw)));
    const vector sight = scaled(unit(plus(scaled(level, cos(pitch)), scaled(up, sin(pitch)))), distance_of(camera));
    if (about_eye) {
        camera->target = plus(camera->eye, sight);
    } else {
        camera->eye = minus(camera->target, sight);
    }
}

static void pan(karst_camera *camera, point motion, double scale) {
    const lens_axes axes = lens_axes_of(camera);
    shift(camera, plus(scaled(axes.right, -motion.x * scale), scaled(axes.up, motion.y * scale)));
}

/// What is under the pointer stays there, and in perspective the target comes to its depth.
static void zoom(studio *app, double factor) {
    karst_camera *camera = &app->camera;
    const bool is_parallel = camera->projection == KARST_ORTHOGRAPHIC;
    const double span = is_parallel ? height_of(camera) : depth_at_pointer(app);
    const double wanted = fmin(fmax(span * factor, least_distance(camera)), farthest);
    const double scale = (span - wanted) * (is_parallel ? 1 : spread_of(camera)) / app->picture.height;
    const point middle = {app->picture.x + app->picture.width / 2, app->picture.y + app->picture.height / 2};
    pan(camera, (point){middle.x - app->input.pointer.x, middle.y - app->input.pointer.y}, scale);
    if (is_parallel) {
        camera->view_height = wanted;
        stand_back(camera, fmax(distance_of(camera), parallel_clearance * wanted));
    } else {
        camera->target = plus(camera->eye, scaled(lens_axes_of(camera).forward, span));
        stand_back(camera, wanted);
    }
}

static void fly(const steering *hands, studio *app) {
    const bool *keys = app->input.keys;
    const lens_axes axes = lens_axes_of(&app->camera);
    const vector way = plus(plus(scaled(axes.forward, keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S]),
                                 scaled(axes.right, keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A])),
                            scaled(upwards(&app->camera), keys[SDL_SCANCODE_E] - keys[SDL_SCANCODE_Q]));
    if (length_of(way) < 1e-6 || gui_wants_keys() || app->input.modifiers & WITH_CTRL) return;
    const double speed = hands->speed * (app->input.modifiers & WITH_SHIFT ? haste : 1);
    shift(&app->camera, scaled(unit(way), speed * fmin(app->elapsed, longest_step_seconds)));
    studio_wake_in(app, 0);
}

static void switch_projection(karst_camera *camera) {
    const double height = height_of(camera);
    const bool becomes_parallel = camera->projection == KARST_PERSPECTIVE;
    stand_back(camera,
               becomes_parallel ? fmax(distance_of(camera), parallel_clearance * height) : height / spread_of(camera));
    camera->projection = becomes_parallel ? KARST_ORTHOGRAPHIC : KARST_PERSPECTIVE;
    camera->view_height = becomes_parallel ? height : 0;
}

static void switch_camera(steering *hands, studio *app) {
    karst_camera *camera = &app->camera;
    hands->flies = !hands->flies;
    // The long lens that frames a scene is no good for flying in it. The target keeps its size.
    if (hands->flies && camera->projection == KARST_PERSPECTIVE && app->given->fov_degrees == 0 &&
        field_of_view(camera) < usual_fov_degrees) {
        const double height = height_of(camera);
        camera->fov_degrees = usual_fov_degrees;
        stand_back(camera, height / spread_of(camera));
    }
    steering_reset(hands, camera);
    studio_notify(app, GUI_PLAIN,
                  hands->flies ? "Fly camera: right drag looks, and W, A, S, D, Q and E move."
                               : "Orbit camera: right drag turns, and the wheel zooms.");
}

static void take_grip(steering *hands, const studio *app) {
    const controls *input = &app->input;
    for (mouse_button button = 0; button < MOUSE_BUTTONS; button++) {
        if (!input->now.pressed[button] || (button == MOUSE_LEFT && !(input->modifiers & WITH_ALT))) continue;
        hands->button = button;
        hands->held = button == MOUSE_MIDDLE || (input->modifiers & WITH_SHIFT && !hands->flies) ? GRIP_PAN : GRIP_TURN;
    }
    if (hands->held != GRIP_PAN) return;
    const bool is_parallel = app->camera.projection == KARST_ORTHOGRAPHIC;
    const double height = is_parallel ? height_of(&app->camera) : spread_of(&app->camera) * depth_at_pointer(app);
    hands->pan_scale = height / app->picture.height;
}

static void answer_wheel(steering *hands, studio *app) {
    const double notches = app->input.now.wheel;
    if (!hands->flies || app->camera.projection == KARST_ORTHOGRAPHIC) {
        zoom(app, pow(zoom_a_notch, notches));
        return;
    }
    hands->speed = fmin(fmax(hands->speed * pow(speed_a_notch, notches), 0.01), farthest / 100);
    hands->speed_shown_until = app->now + speed_shown_seconds;
}

static void show_speed(const steering *hands, studio *app) {
    if (app->now >= hands->speed_shown_until) return;
    gui_begin_overlay("Speed", (point){app->picture.x + app->picture.width / 2, app->picture.y + 48}, (point){0.5F, 0},
                      false);
    gui_text(GUI_PLAIN, formatted("%.*f units a second", hands->speed < 10 ? 2 : 0, hands->speed));
    gui_end_panel();
    studio_wake_in(app, hands->speed_shown_until - app->now);
}

void steering_update(steering *hands, studio *app) {
    const controls *input = &app->input;
    if (app->action == ACTION_SWITCH_CAMERA) switch_camera(hands, app);
    if (app->action == ACTION_ORTHOGRAPHIC) switch_projection(&app->camera);
    if (input->now.motion.x != 0 || input->now.motion.y != 0) {
        if (hands->held == GRIP_TURN) turn(&app->camera, input->now.motion, hands->flies);
        if (hands->held == GRIP_PAN) pan(&app->camera, input->now.motion, hands->pan_scale);
    }
    if (!input->buttons[hands->button]) hands->held = NO_GRIP;
    if (!hands->held && studio_points_at_picture(app)) take_grip(hands, app);
    if (input->now.wheel != 0 && (hands->held || studio_points_at_picture(app))) answer_wheel(hands, app);
    if (hands->flies) fly(hands, app);
    show_speed(hands, app);
}
