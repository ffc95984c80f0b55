// The player: a character of the scene, steered by the keys, and the sounds that it makes.
#include "game.h"

static const double usual_height = 1.8, run_factor = 1.75, fly_speed = 20, air_acceleration = 16, stride_length = 2.1;

/// In paces: how far it falls before it looks for ground, and how far down it then looks.
static const double fall_margin = 24, deepest_ground = 2048;

static karst_status read_player(game *now) {
    now->player.is.struct_size = sizeof now->player.is;
    return karst_entity_character(now->scene, now->player.entity, &now->player.is);
}

static karst_status write_player(game *now) {
    return karst_entity_set_character(now->scene, now->player.entity, &now->player.is);
}

static vector waist_of(const player *self, vector feet) { return plus(feet, scaled(UPWARDS, self->pace)); }

static bool has_ground_below(game *now, vector feet) {
    const double depth = deepest_ground * now->player.pace;
    return look_along(now, waist_of(&now->player, feet), scaled(UPWARDS, -1), depth, KARST_AIM_AT_LIQUIDS).entity.id;
}

/// If the ground there is gone it takes some nearby, and failing that it flies.
static karst_status go_home(game *now) {
    player *self = &now->player;
    if (!has_ground_below(now, self->home) && !find_footing(now, waist_of(self, self->home), &self->home))
        self->is.mode = KARST_CHARACTER_FLY;
    ATTEMPT(karst_character_teleport(&self->is, self->home));
    self->before = self->home;
    self->floor = self->home.y - fall_margin * self->pace;
    return write_player(now);
}

static void resize(karst_character *is, double factor) {
    double *const lengths[] = {&is->radius,     &is->height,           &is->eye_height,       &is->max_step,
                               &is->gravity,    &is->jump_speed,       &is->fall_speed,       &is->walk_speed,
                               &is->swim_speed, &is->fly_speed,        &is->air_acceleration, &is->ground_acceleration,
                               &is->buoyancy,   &is->swim_acceleration};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) *lengths[i] *= factor;
    is->mass *= pow(factor, 3);
    is->strength *= pow(factor, 4);
}

static karst_status spawn_player(game *now) {
    player *self = &now->player;
    discard(now->scene, now->figure.root);
    now->figure = (figure){.heading = now->sight.heading};
    self->is = (karst_character){.struct_size = sizeof self->is};
    self->is_running = false;
    ATTEMPT(karst_character_init(&self->is, self->home));
    self->is.fly_speed = fly_speed;
    self->is.air_acceleration = air_acceleration;
    resize(&self->is, self->pace);
    ATTEMPT(karst_entity_spawn(now->scene, KARST_DESC(karst_entity_desc, .name = "player"), &self->entity));
    return go_home(now);
}

static bool is_active(const karst_scene *scene, karst_entity entity) {
    karst_entity_info info = {.struct_size = sizeof info, .parent = entity};
    while (info.parent.id) {
        if (karst_entity_get(scene, info.parent, &info) != KARST_OK || !info.enabled) return false;
    }
    return true;
}

/// The one that is named "player", or else the first.
static karst_entity own_character(const karst_scene *scene) {
    karst_entity each = karst_scene_find(scene, "player", (karst_entity){0});
    if (has_component(scene, each, "karst.character") && is_active(scene, each)) return each;
    for (each = (karst_entity){0}; (each = next_with(scene, "karst.character", each)).id;) {
        if (is_active(scene, each)) break;
    }
    return each;
}

karst_status player_enter(game *now) {
    player *self = &now->player;
    const vector right = lens_axes_of(&now->app->camera).right;
    now->sight.heading = atan2(right.z, right.x) / RADIANS_PER_DEGREE;
    self->entity = own_character(now->scene);
    if (!self->entity.id) {
        choose_landing(now);
        return spawn_player(now);
    }
    ATTEMPT(read_player(now));
    self->pace = self->is.height / usual_height;
    self->before = self->home = self->is.position;
    self->floor = self->home.y - fall_margin * self->pace;
    figure_adopt(now);
    return KARST_OK;
}

static karst_status change_gait(game *now, bool holds_shift) {
    player *self = &now->player;
    const bool switches = is_key_pressed(now, SDL_SCANCODE_F);
    if (!switches && holds_shift == self->is_running) return KARST_OK;
    if (switches) self->is.mode = self->is.mode == KARST_CHARACTER_WALK ? KARST_CHARACTER_FLY : KARST_CHARACTER_WALK;
    if (holds_shift != self->is_running)
        self->is.walk_speed = fmin(self->is.walk_speed * (holds_shift ? run_factor : 1 / run_factor), KARST_SPEED_MAX);
    self->is_running = holds_shift;
    return write_player(now);
}

/// A model does not say how large its people are.
static karst_status change_size(game *now) {
    player *self = &now->player;
    const int doublings = is_key_pressed(now, SDL_SCANCODE_PERIOD) - is_key_pressed(now, SDL_SCANCODE_COMMA);
    if (!doublings || self->voxel == 0) return KARST_OK;
    const double pace = fitting_pace(ldexp(self->pace, doublings), self->voxel);
    resize(&self->is, pace / self->pace);
    self->pace = pace;
    return write_player(now);
}

karst_status player_steer(game *now) {
    player *self = &now->player;
    if (!has_component(now->scene, self->entity, "karst.character")) ATTEMPT(spawn_player(now));
    const vector stepped_to = self->is.position;
    ATTEMPT(read_player(now));
    if (length_of(minus(self->is.position, stepped_to)) > 0) self->before = self->is.position; // A script has moved it.
    const bool holds_shift = is_key_held(now, SDL_SCANCODE_LSHIFT) || is_key_held(now, SDL_SCANCODE_RSHIFT);
    ATTEMPT(change_gait(now, holds_shift));
    ATTEMPT(change_size(now));

    const bool flies = self->is.mode != KARST_CHARACTER_WALK, swims = self->is.state & KARST_SWIMMING;
    const vector forward = sight_forward(&now->sight), right = unit(cross(forward, UPWARDS));
    const int ahead = is_key_held(now, SDL_SCANCODE_W) - is_key_held(now, SDL_SCANCODE_S);
    const int aside = is_key_held(now, SDL_SCANCODE_D) - is_key_held(now, SDL_SCANCODE_A);
    const vector wish = plus(scaled(flies ? forward : cross(UPWARDS, right), ahead), scaled(right, aside));
    // A tap may be over before the next step.
    self->wants_jump |= is_key_pressed(now, SDL_SCANCODE_SPACE);
    const bool rises = self->wants_jump || is_key_held(now, SDL_SCANCODE_SPACE);
    const bool sinks = (holds_shift && (flies || swims)) || (swims && forward.y * ahead < -0.5);
    return karst_entity_steer(now->scene, self->entity, wish,
                              (rises ? KARST_BUTTON_JUMP : 0) | (sinks ? KARST_BUTTON_SINK : 0));
}

static void splash(game *now, double speed) {
    const player *self = &now->player;
    speaker_play(now->speaker, SOUND_SPLASH, 0.3 + speed / 16);
    const particle drop = {
        PARTICLE_CHIP, 0xD8ECFF, self->is.position, scaled(UPWARDS, 4 * self->pace), .size = 0.08 * self->pace,
        .life = 0.7};
    particles_scatter(now, drop, 6 + (size_t)fmin(speed, 24), 3 * self->pace);
}

static void make_noises(game *now, const karst_character *was) {
    player *self = &now->player;
    const karst_character *is = &self->is;
    const double fall = fmax(0, -was->velocity.y / self->pace);
    if (is->state & KARST_JUMPED) speaker_play(now->speaker, SOUND_JUMP, 1);
    if (is->state & ~was->state & KARST_ON_GROUND && fall > 5) speaker_play(now->speaker, SOUND_LAND, fall / 14);
    if (is->submersion > 0 && was->submersion == 0) splash(now, fall);
    if (!(is->state & (KARST_ON_GROUND | KARST_SWIMMING))) return;
    const double before = self->stride;
    self->stride += hypot(is->velocity.x, is->velocity.z) * STEP_SECONDS / (stride_length * self->pace);
    if (floor(self->stride) > floor(before))
        speaker_play(now->speaker, is->submersion > 0 ? SOUND_SPLASH : SOUND_STEP, is->submersion > 0 ? 0.25 : 1);
}

/// A deep pit is no fall out of the world, so it looks for ground first.
static karst_status catch_fall(game *now) {
    player *self = &now->player;
    if (self->is.position.y >= self->floor || self->is.mode != KARST_CHARACTER_WALK) return KARST_OK;
    self->floor = self->is.position.y - fall_margin * self->pace;
    return has_ground_below(now, self->is.position) ? KARST_OK : go_home(now);
}

karst_status player_follow(game *now) {
    player *self = &now->player;
    const karst_character was = self->is;
    ATTEMPT(read_player(now));
    self->before = was.position;
    self->wants_jump = false;
    now->sight.heading -= 2 * atan2(self->is.turn.y, self->is.turn.w) / RADIANS_PER_DEGREE;

    // It mounts a ledge at once, and its eyes follow.
    const double climb = self->is.position.y - was.position.y - self->is.drift.y * STEP_SECONDS;
    if (self->is.state & KARST_ON_GROUND && climb > 0) {
        now->sight.lag = fmin(now->sight.lag + climb, self->is.eye_height * 0.8);
        self->before.y += climb;
    }
    make_noises(now, &was);
    return catch_fall(now);
}
