// The walker: a character of the scene, and the view from its eyes.
#include "parts.h"

#include "demo/demo.h"

static const double fov_degrees = 70, run_factor = 1.75, model_pitch = -20;

/// In paces.
static const double walk_speed = 6, search_depth = 4096, lost_depth = 24, stillness = 1e-5;

/// The rate at which the eyes catch up with a step, a second.
static const double eye_rate = 14;

static void resize(karst_character *is, double pace) {
    double *const in_paces[] = {&is->radius,   &is->height,           &is->eye_height,          &is->max_step,
                                &is->gravity,  &is->air_acceleration, &is->ground_acceleration, &is->swim_acceleration,
                                &is->buoyancy, &is->jump_speed,       &is->fall_speed,          &is->swim_speed};
    for (size_t i = 0; i < COUNT_OF(in_paces); i++) *in_paces[i] *= pace;
    is->mass *= pow(pace, 3);
    is->strength *= pow(pace, 4);
}

static bool find_ground(const stage *set, vector from, vector *feet) {
    const vector down = scaled(UPWARDS, -1);
    const karst_aim ground = stage_aim(set, from, down, search_depth * set->pace, KARST_AIM_AT_LIQUIDS);
    if (ground.entity.id) *feet = plus(from, scaled(down, ground.distance));
    return ground.entity.id;
}

/// Just before what the camera sees, or else on top of the scene, in a spiral from its middle.
static bool find_home(const stage *set, const karst_camera *camera, vector *home) {
    enum { MOST_SPOTS = 256 };
    const double golden_angle = 2.39996;
    const vector sight = minus(camera->target, camera->eye), forward = unit(sight);
    const karst_aim seen = stage_aim(set, camera->eye, forward, 2 * length_of(sight), KARST_AIM_AT_LIQUIDS);
    const vector before = plus(camera->eye, scaled(forward, fmax(seen.distance - 3 * set->pace, 0)));
    if (seen.entity.id && find_ground(set, before, home)) return true;
    if (set->land_count) return find_ground(set, camera->eye, home);

    const vector half = scaled(minus(set->bounds.max, set->bounds.min), 0.5);
    for (int i = 0; i < MOST_SPOTS; i++) {
        const double out = 1.4 * sqrt((double)i / MOST_SPOTS), angle = i * golden_angle;
        const vector spot = {half.x * (1 + out * cos(angle)), 2 * half.y + set->pace, half.z * (1 + out * sin(angle))};
        if (find_ground(set, plus(set->bounds.min, spot), home)) return true;
    }
    return false;
}

problem walker_land(walker *self, const stage *set, const karst_camera *camera) {
    walker fresh = {.is.struct_size = sizeof fresh.is, .has_home = true, .is_moving = true};
    if (set->is_demo && !self->has_home && find_ground(set, DEMO_SHORE, &fresh.home)) {
        fresh.way = (bearing){DEMO_SHORE_HEADING, DEMO_SHORE_PITCH};
    } else {
        if (!find_home(set, camera, &fresh.home)) return "there is no ground to walk on";
        fresh.way = (bearing){bearing_of(minus(camera->target, camera->eye)).heading, model_pitch};
    }
    TRY_KARST(karst_character_init(&fresh.is, fresh.home));
    resize(&fresh.is, set->pace);
    fresh.eye_y = karst_character_eye(&fresh.is).y;
    *self = fresh;
    return NULL;
}

static void steer(walker *self, double pace) {
    const vector right = bearing_right(self->way), ahead = cross(UPWARDS, right);
    const bool dives = self->is.state & KARST_SWIMMING && bearing_forward(self->way).y * self->ahead < -0.5;
    self->is.wish = plus(scaled(ahead, self->ahead), scaled(right, self->right));
    self->is.buttons = (self->jumps ? KARST_BUTTON_JUMP : 0) | (dives ? KARST_BUTTON_SINK : 0);
    self->is.walk_speed = walk_speed * pace * (self->runs ? run_factor : 1);
}

problem walker_step(walker *self, stage *set, double seconds) {
    const vector before = self->is.position;
    if (!set->land_count && before.y < set->bounds.min.y - lost_depth * set->pace)
        TRY_KARST(karst_character_teleport(&self->is, self->home));
    steer(self, set->pace);
    if (!set->walker.id) TRY_KARST(karst_entity_spawn(set->scene, NULL, &set->walker));
    TRY_KARST(karst_entity_set_character(set->scene, set->walker, &self->is));
    TRY(stage_step(set, seconds));
    TRY_KARST(karst_entity_character(set->scene, set->walker, &self->is));

    const double eye_y = karst_character_eye(&self->is).y;
    const double lag = clamped(eye_y - self->eye_y, 0, self->is.max_step) * exp(-eye_rate * seconds);
    self->eye_y = lag > 0.01 * set->pace ? eye_y - lag : eye_y;
    self->is_moving = self->eye_y != eye_y || length_of(minus(self->is.position, before)) > stillness * set->pace ||
                      !(self->is.state & (KARST_ON_GROUND | KARST_SWIMMING));
    return NULL;
}

void walker_leave(stage *set) {
    if (set->walker.id && karst_entity_despawn(set->scene, set->walker, 0) == KARST_OK) set->walker.id = 0;
}

karst_camera walker_camera(const walker *self, screen view) {
    const vector eye = {self->is.position.x, self->eye_y, self->is.position.z};
    return screen_camera(view, eye, plus(eye, bearing_forward(self->way)), fov_degrees);
}
