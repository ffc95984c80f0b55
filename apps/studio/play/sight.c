// The camera: where the player looks, from its eyes or from behind it, and whether that is under water.
#include "game.h"

#include <string.h>

static const double degrees_a_point = 0.15, degrees_a_second = 110, most_pitch = 89, fov_degrees = 70;

/// In paces, from the eyes. It is over the right shoulder, so that the figure leaves the crosshair free.
static const double boom_back = 4.2, boom_right = 0.8, boom_up = 0.5, wall_margin = 0.3;

static const float clear[3] = {1, 1, 1}, watery[3] = {0.5F, 0.85F, 1};

vector sight_forward(const sight *view) {
    const double heading = view->heading * RADIANS_PER_DEGREE, pitch = view->pitch * RADIANS_PER_DEGREE;
    return (vector){sin(heading) * cos(pitch), sin(pitch), -cos(heading) * cos(pitch)};
}

void sight_turn(game *now, double seconds) {
    sight *view = &now->sight;
    const point motion = now->has_input ? now->app->input.now.motion : (point){0};
    const int right = is_key_held(now, SDL_SCANCODE_RIGHT) - is_key_held(now, SDL_SCANCODE_LEFT);
    const int up = is_key_held(now, SDL_SCANCODE_UP) - is_key_held(now, SDL_SCANCODE_DOWN);
    view->heading += motion.x * degrees_a_point + right * degrees_a_second * seconds;
    view->heading -= 360 * floor(view->heading / 360);
    view->pitch += up * degrees_a_second * seconds - motion.y * degrees_a_point;
    view->pitch = fmax(-most_pitch, fmin(view->pitch, most_pitch));
    if (is_key_pressed(now, SDL_SCANCODE_V)) view->is_behind = !view->is_behind;
}

/// A wall pushes the camera in at once, and it eases out again.
static vector swing_boom(game *now, vector forward, double seconds) {
    sight *view = &now->sight;
    const double pace = now->player.pace, wanted = view->is_behind;
    view->boom += (wanted - view->boom) * eased(10, seconds);
    if (fabs(wanted - view->boom) < 0.002) view->boom = wanted;
    if (view->boom == 0) return view->eye;
    const vector right = unit(cross(forward, UPWARDS));
    const vector arm = scaled(
        plus(scaled(forward, -boom_back), plus(scaled(right, boom_right), scaled(cross(right, forward), boom_up))),
        pace);
    const double length = length_of(arm), margin = wall_margin * pace;
    const double room = look_along(now, view->eye, arm, length + margin, 0).distance - margin;
    view->boom = fmax(0, fmin(view->boom, room / length));
    return plus(view->eye, scaled(arm, view->boom));
}

karst_status sight_place(game *now, double seconds) {
    sight *view = &now->sight;
    const player *self = &now->player;
    view->lag = view->lag > 1e-3 * self->pace ? view->lag * (1 - eased(14, seconds)) : 0;
    view->shake = view->shake > 1e-3 ? view->shake * (1 - eased(7, seconds)) : 0;
    view->feet = plus(self->before, scaled(minus(self->is.position, self->before), now->owed / STEP_SECONDS));
    view->feet.y -= view->lag;
    view->eye = plus(view->feet, scaled(UPWARDS, self->is.eye_height));

    const vector forward = sight_forward(view), eye = swing_boom(now, forward, seconds);
    const vector tremor = {sin(now->seen * 71), sin(now->seen * 59), sin(now->seen * 83)};
    const vector gaze = scaled(plus(scaled(forward, 8), scaled(tremor, view->shake)), self->pace);
    now->app->camera = (karst_camera){
        .struct_size = sizeof(karst_camera), .eye = eye, .target = plus(eye, gaze), .fov_degrees = fov_degrees};

    karst_water_sample water;
    ATTEMPT(karst_scene_sample_water(now->scene, &eye, 1, &water));
    view->is_under_water = water.in_water;
    memcpy(now->app->tint, water.in_water ? watery : clear, sizeof clear);
    speaker_muffle(now->speaker, water.in_water);
    return KARST_OK;
}
