// A character's step: what it wants, what gravity and water do to it, and what it then reports.
#include "physics/character.h"

#include "base/error.h"
#include "base/scratch.h"

enum { SCRATCH_BYTES = 16384, USUAL_PIECES = 48 };
enum { LASTING_STATE = KARST_ON_GROUND | KARST_SWIMMING | KARST_EYES_UNDER_WATER };

static void set_state(karst_character *is, uint32_t flag, bool value) {
    is->state = value ? is->state | flag : is->state & ~flag;
}

static double clamped(double value, double most) { return MIN(MAX(value, -most), most); }

static dvec3 clamped_axes(dvec3 v, double most) {
    return (dvec3){clamped(v.x, most) + 0, clamped(v.y, most) + 0, clamped(v.z, most) + 0};
}

static dvec3 level_part(dvec3 v) { return (dvec3){v.x, 0, v.z}; }

static dvec3 at_most_unit(dvec3 wish) { return dvec3_dot(wish, wish) > 1 ? dvec3_unit(wish) : wish; }

static dvec3 approach(dvec3 from, dvec3 to, double most) {
    const dvec3 change = dvec3_sub(to, from);
    const double squared = dvec3_dot(change, change);
    return squared <= most * most ? to : dvec3_along(from, change, most / sqrt(squared));
}

/// 1 for up, -1 for down, or 0.
static double button_direction(const karst_character *is) {
    return (is->buttons & KARST_BUTTON_JUMP ? 1 : 0) - (is->buttons & KARST_BUTTON_SINK ? 1 : 0);
}

/// Takes from a velocity what goes into the things that were met, but for as much as they give way when pushed.
static karst_status meet(walker *who, const trail *passed, dvec3 wanted, double seconds, dvec3 *velocity) {
    const venue *where = who->around.where;
    const karst_character *is = who->is;
    const dvec3 before = *velocity;
    *velocity = kst_deflect(before, passed);
    for (const bump *met = passed->bumps; met < passed->bumps + passed->count && where->push; met++) {
        if (met->entity.id == is->ride.id && is->state & KARST_ON_GROUND) continue; // Nobody pushes their own boat.
        const double drift = -dvec3_dot(is->drift, met->normal), own = -dvec3_dot(before, met->normal);
        double giving;
        TRY(where->push(where, met, drift - dvec3_dot(wanted, met->normal), is->strength * seconds / passed->count,
                        &giving));
        if (giving > 0) *velocity = dvec3_along(*velocity, met->normal, -MAX(MIN(giving - drift, own), 0));
    }
    return KARST_OK;
}

static void note_bumps(walker *who, const trail *passed) {
    for (const bump *met = passed->bumps; met < passed->bumps + passed->count; met++) {
        const bool stands = is_ground(&who->legs, met->normal);
        const bool is_overhead = is_ground(&who->legs, dvec3_scale(met->normal, -1));
        who->is->state |= stands ? KARST_ON_GROUND : is_overhead ? KARST_HIT_HEAD : KARST_HIT_WALL;
        if (stands) who->ground = met->entity;
    }
    who->feet = passed->feet;
}

/// Gathers for all that a move is likely to need, so that the tree is walked once.
static karst_status prepare(walker *who, dvec3 way, double below) {
    const dvec3 near = clamped_axes(way, who->around.stride);
    aabb feet = aabb_grow(aabb_between(who->feet, dvec3_add(who->feet, near)), 8 * who->around.slop);
    feet.min[1] -= MIN(below, who->around.stride);
    return cover(&who->around, &feet);
}

static karst_status fly(walker *who, double seconds) {
    karst_character *is = who->is;
    const dvec3 wish = at_most_unit(dvec3_add(at_most_unit(is->wish), (dvec3){0, button_direction(is), 0}));
    const dvec3 wanted = dvec3_scale(wish, is->fly_speed);
    is->velocity = approach(is->velocity, wanted, is->ground_acceleration * seconds);
    is->state &= ~(uint32_t)KARST_ON_GROUND;
    memory_of(is)->buffer_left = memory_of(is)->coyote_left = 0;
    if (is->mode == KARST_CHARACTER_NOCLIP) {
        who->feet = dvec3_along(who->feet, is->velocity, seconds);
        return KARST_OK;
    }
    trail passed;
    TRY(kst_slide(&who->around, NULL, who->feet, dvec3_scale(is->velocity, seconds), &passed));
    note_bumps(who, &passed);
    return meet(who, &passed, wanted, seconds, &is->velocity);
}

/// A press that is held under water leaps once the eyes are out.
static void try_jump(karst_character *is, double seconds) {
    const bool is_held = is->buttons & KARST_BUTTON_JUMP,
               is_new = is_held && !(recalled(is)->old_buttons & KARST_BUTTON_JUMP);
    const bool floats = (is->state & (KARST_SWIMMING | KARST_EYES_UNDER_WATER)) == KARST_SWIMMING;
    if (is_new) memory_of(is)->buffer_left = is->jump_buffer;
    if (!is_held || is_new) memory_of(is)->press_spent = 0;
    const bool wants = is_new || recalled(is)->buffer_left > 0 || (floats && is_held && !recalled(is)->press_spent);
    const bool jumps = wants && (floats || is->state & KARST_ON_GROUND || recalled(is)->coyote_left > 0);
    memory_of(is)->buffer_left = jumps ? 0 : MAX(recalled(is)->buffer_left - seconds, 0);
    memory_of(is)->coyote_left = jumps ? 0 : MAX(recalled(is)->coyote_left - seconds, 0);
    if (!jumps) return;
    is->velocity.y = MAX(is->velocity.y, is->jump_speed);
    memory_of(is)->press_spent = is_held;
    is->state = (is->state | KARST_JUMPED) & ~(uint32_t)KARST_ON_GROUND;
}

/// Changes the upward speed, and gives the rise: exactly that of a parabola which turns into a line at the cap.
static double fall(karst_character *is, double kept, double seconds) {
    const double from = is->velocity.y, cap = -is->fall_speed, stroke = button_direction(is);
    double to = (from + (is->buoyancy * is->submersion - is->gravity) * seconds) * kept;
    // Strokes end short of the surface, so that they alone never lift it out.
    const bool strokes = is->state & KARST_SWIMMING && (stroke < 0 || (stroke > 0 && is->submersion > is->swim_from));
    if (strokes && stroke * to < is->swim_speed)
        to = stroke * MIN(stroke * to + is->swim_acceleration * seconds, is->swim_speed);
    is->velocity.y = MAX(to, cap);
    if (to >= cap) return (MAX(from, cap) + to) / 2 * seconds;
    const double uncapped = from > cap ? seconds * (from - cap) / (from - to) : 0;
    return (from + cap) / 2 * uncapped + cap * (seconds - uncapped);
}

/// Water slows a wader's pace as well, or its legs would simply outdo the drag.
static dvec3 steer(karst_character *is, double kept, double seconds) {
    const bool swims = is->state & KARST_SWIMMING;
    const double wading = is->walk_speed + (is->swim_speed - is->walk_speed) * is->submersion;
    const double acceleration = is->state & KARST_ON_GROUND ? is->ground_acceleration
                                : swims                     ? is->swim_acceleration
                                                            : is->air_acceleration;
    const dvec3 wanted = dvec3_scale(at_most_unit(level_part(is->wish)), swims ? is->swim_speed : wading);
    const dvec3 level = approach(dvec3_scale(level_part(is->velocity), kept), wanted, acceleration * seconds);
    is->velocity = (dvec3){level.x, is->velocity.y, level.z};
    return wanted;
}

static karst_status go_across(walker *who, dvec3 way, dvec3 wanted, double seconds) {
    karst_character *is = who->is;
    const footing legs = {is->steepest, is->state & (KARST_ON_GROUND | KARST_SWIMMING) ? is->max_step : 0};
    trail passed;
    TRY(kst_stride(&who->around, &legs, who->feet, way, &passed));
    note_bumps(who, &passed);
    return passed.count ? meet(who, &passed, wanted, seconds, &is->velocity) : KARST_OK;
}

static karst_status go_up(walker *who, double rise, double seconds) {
    trail passed;
    TRY(kst_slide(&who->around, NULL, who->feet, (dvec3){0, rise, 0}, &passed));
    note_bumps(who, &passed);
    return meet(who, &passed, who->is->velocity, seconds, &who->is->velocity);
}

static karst_status land(walker *who, const bump *met, double seconds) {
    karst_character *is = who->is;
    const venue *where = who->around.where;
    const double weight = is->mass * MAX(is->gravity - is->buoyancy * is->submersion, 0) / is->gravity;
    is->state |= KARST_ON_GROUND;
    is->velocity.y = 0;
    memory_of(is)->coyote_left = is->coyote_time;
    who->ground = met->entity;
    return where->weigh && is->gravity > 0 ? where->weigh(where, met, weight, seconds) : KARST_OK;
}

/// Ground within `cling` holds it, so that it walks down a slope rather than skipping.
static karst_status go_down(walker *who, double drop, double cling, double seconds) {
    stop at;
    TRY(kst_sweep_feet(&who->around, who->feet, (dvec3){0, -MAX(drop, cling), 0}, &at));
    if (at.is_blocked && is_ground(&who->legs, at.met.normal)) {
        who->feet = at.feet;
        return land(who, &at.met, seconds);
    }
    if (!at.is_blocked) {
        who->feet.y -= drop;
        return KARST_OK;
    }
    trail passed;
    const double start = who->feet.y;
    TRY(kst_slide(&who->around, &who->legs, who->feet, (dvec3){0, -drop, 0}, &passed));
    who->feet = passed.feet;
    if (passed.count == 0) return KARST_OK;
    const bump *last = &passed.bumps[passed.count - 1];
    const bool is_wedged = passed.count > 1 && start - passed.feet.y < drop / 64;
    if (is_wedged || is_ground(&who->legs, last->normal)) return land(who, last, seconds);
    who->is->velocity = kst_deflect(who->is->velocity, &passed);
    return KARST_OK;
}

static karst_status walk(walker *who, double seconds) {
    karst_character *is = who->is;
    const double kept = 1 / (1 + is->drag * is->submersion * seconds);
    const dvec3 wanted = steer(is, kept, seconds), way = dvec3_scale(level_part(is->velocity), seconds);
    try_jump(is, seconds);
    const double rise = fall(is, kept, seconds);
    const bool clings = is->state & KARST_ON_GROUND && rise <= 0;
    const double cling = clings ? dvec3_length(way) * is->steepest + 4 * who->around.slop : 0;
    TRY(prepare(who, (dvec3){way.x, rise, way.z}, cling));
    if (rise > 0) TRY(go_up(who, rise, seconds));
    TRY(go_across(who, way, wanted, seconds));
    is->state &= ~(uint32_t)KARST_ON_GROUND;
    return rise > 0 ? KARST_OK : go_down(who, -rise, cling, seconds);
}

/// By the line from its feet to the top of its head.
static karst_status feel_water(walker *who, span_array *spans) {
    karst_character *is = who->is;
    surroundings *around = &who->around;
    const plumb_line line = {dvec3_add(around->anchor, who->feet), {0, 1, 0}, is->height};
    const aabb point = aabb_between(who->feet, who->feet);
    TRY(cover(around, &point));
    spans->count = 0;
    for (size_t i = 0; i < around->obstacles.count; i++) {
        const waters *source = &around->obstacles.items[i].water;
        if (spans->count == 0) who->pool = source->placed->entity;
        if (source->has_liquid || source->box_count) TRY(kst_water_add_spans(around->allocator, source, &line, spans));
    }
    if (spans->count > 1) kst_spans_join(spans, &line);
    double wet = 0;
    bool eyes_are_wet = false;
    for (size_t i = 0; i < spans->count; i++) {
        const interval span = spans->items[i];
        wet += span.high - span.low;
        eyes_are_wet |= span.low <= is->eye_height && (is->eye_height < span.high || span.high == line.length);
    }
    is->submersion = MIN(wet / is->height, 1);
    const bool swims =
        is->submersion > is->swim_from || (is->state & KARST_SWIMMING && is->submersion >= is->swim_until);
    set_state(is, KARST_SWIMMING, swims && wet > 0 && is->mode == KARST_CHARACTER_WALK);
    set_state(is, KARST_EYES_UNDER_WATER, eyes_are_wet);
    return KARST_OK;
}

static karst_status come_free(walker *who, double seconds) {
    karst_character *is = who->is;
    trail passed;
    bool is_buried;
    // Most steps then need no other gathering.
    const double spare = MIN(MAX(is->ground_acceleration, is->gravity) * seconds * seconds, is->radius);
    const dvec3 likely = clamped_axes(dvec3_scale(is->velocity, seconds), who->around.stride);
    aabb feet = aabb_grow(aabb_between(who->feet, dvec3_add(who->feet, likely)), spare + 16 * who->around.slop);
    feet.min[1] -= MIN((fabs(likely.x) + fabs(likely.z) + spare) * is->steepest, who->around.stride);
    TRY(cover(&who->around, &feet));
    TRY(kst_come_free(&who->around, &who->legs, who->feet, &passed, &is_buried));
    who->feet = passed.feet;
    if (is_buried) {
        is->state = KARST_BURIED;
        is->velocity = is->drift = (dvec3){0, 0, 0};
        kst_ride_leave(is);
    }
    dvec3 unchanged = is->velocity;
    return meet(who, &passed, (dvec3){0, 0, 0}, seconds, &unchanged);
}

static karst_status move(walker *who, span_array *spans, double seconds, int64_t parts) {
    karst_character *is = who->is;
    const bool walks = is->mode == KARST_CHARACTER_WALK;
    const double each = seconds / (double)parts;
    TRY(ARRAY_RESERVE(who->around.allocator, &who->around.pieces, USUAL_PIECES));
    if (!walks) {
        is->velocity = dvec3_add(is->velocity, is->drift);
        is->drift = (dvec3){0, 0, 0};
        kst_ride_leave(is);
    }
    if (is->mode != KARST_CHARACTER_NOCLIP) {
        TRY(kst_ride_along(who, seconds));
        TRY(come_free(who, each));
    }
    for (int64_t i = 0; i < parts && !(is->state & KARST_BURIED); i++) {
        TRY(walks ? walk(who, each) : fly(who, each));
        TRY(feel_water(who, spans));
        memory_of(is)->old_buttons = is->buttons;
    }
    if (walks && is->state & (KARST_ON_GROUND | KARST_SWIMMING))
        kst_ride_mount(who, is->state & KARST_ON_GROUND ? who->ground : who->pool);
    return KARST_OK;
}

karst_status kst_character_move(karst_character *moved, const venue *where, double seconds, int64_t parts) {
    _Alignas(8) uint8_t bytes[SCRATCH_BYTES];
    scratch memory;
    span_array spans = {0};
    kst_scratch_begin(&memory, where->allocator, bytes, sizeof bytes);
    walker who = {.is = moved,
                  .around = kst_surroundings_begin(where, &memory.allocator, moved),
                  .legs = {moved->steepest, moved->max_step}};
    who.feet = dvec3_sub(moved->position, who.around.anchor);
    moved->state &= LASTING_STATE;
    moved->turn = (karst_quat){0, 0, 0, 1};
    const karst_status status = move(&who, &spans, seconds, parts);
    moved->position = clamped_axes(dvec3_add(who.around.anchor, who.feet), CHARACTER_FARTHEST);
    memory_of(moved)->has_looked = 1;
    moved->velocity = clamped_axes(moved->velocity, KARST_SPEED_MAX);
    moved->drift = clamped_axes(moved->drift, KARST_SPEED_MAX);
    ARRAY_FREE(&memory.allocator, &spans);
    kst_surroundings_end(&who.around);
    return status;
}
