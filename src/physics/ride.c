// Moves a character with the things around it. It remembers where its ride was, and so follows however that is moved.
#include "physics/character.h"

#include "base/error.h"

enum { BACKINGS = 4 };

static const karst_quat no_turn = {0, 0, 0, 1};

void kst_ride_leave(karst_character *is) {
    is->velocity.y += is->drift.y;
    is->drift.y = memory_of(is)->ride_scale = 0;
    is->ride = (karst_entity){0};
    memory_of(is)->ride_origin = (dvec3){0, 0, 0};
    memory_of(is)->ride_rotation = no_turn;
}

static void note_ride(karst_character *is, const obstacle *ride) {
    const instance *placed = ride->water.placed;
    is->ride = placed->entity;
    memory_of(is)->ride_origin = placed->origin;
    memory_of(is)->ride_rotation = ride->rotation;
    memory_of(is)->ride_scale = fabs(placed->size);
}

void kst_ride_mount(walker *who, karst_entity entity) {
    obstacle ride;
    if (recalled(who->is)->ride_scale > 0 && who->is->ride.id == entity.id) return;
    if (who->around.where->find(who->around.where, entity, &ride) && !ride.is_rubble) note_ride(who->is, &ride);
}

static bool has_turned(const sighting *was, const obstacle *now) {
    const karst_quat a = was->rotation, b = now->rotation;
    return a.x != b.x || a.y != b.y || a.z != b.z || a.w != b.w;
}

static karst_quat turn_since(const sighting *was, const obstacle *now) {
    return has_turned(was, now) ? quat_multiply(now->rotation, quat_inverse(was->rotation)) : no_turn;
}

dvec3 kst_carry_since(const sighting *was, const obstacle *now, dvec3 point) {
    const instance *placed = now->water.placed;
    const dvec3 shift = dvec3_sub(placed->origin, was->origin), arm = dvec3_sub(point, was->origin);
    if (!has_turned(was, now) && fabs(placed->size) == was->scale) return shift;
    const dvec3 swung = dvec3_scale(quat_rotate(turn_since(was, now), arm), fabs(placed->size) / was->scale);
    return dvec3_add(shift, dvec3_sub(swung, arm));
}

dvec3 kst_shove_since(const sighting *was, const obstacle *now, const karst_character *is) {
    const dvec3 moved = kst_carry_since(was, now, dvec3_add(is->position, (dvec3){0, is->height / 2, 0}));
    return dvec3_dot(moved, moved) <= sight_of(is) * sight_of(is) ? moved : (dvec3){0, 0, 0};
}

static karst_quat yaw_of(karst_quat turn) {
    const double length = sqrt(turn.y * turn.y + turn.w * turn.w);
    return length > 1e-6 ? (karst_quat){0, turn.y / length, 0, turn.w / length} : no_turn;
}

/// In the air it stays with its ride only while the two keep pace, as when it jumps on a ship.
static dvec3 follow_ride(karst_character *is, const obstacle *ride, bool is_held, double seconds) {
    const sighting was = {is->ride, recalled(is)->ride_origin, recalled(is)->ride_rotation, recalled(is)->ride_scale};
    const dvec3 carry = kst_carry_since(&was, ride, is->position);
    const double apart = dvec3_length(dvec3_along(carry, is->drift, -seconds));
    if (!(apart <= (is_held ? KARST_SPEED_MAX * seconds : is->radius / 2))) {
        kst_ride_leave(is);
        return (dvec3){0, 0, 0};
    }
    note_ride(is, ride);
    if (is_held) {
        is->drift = dvec3_divide(carry, seconds);
        is->turn = yaw_of(turn_since(&was, ride));
        is->velocity = quat_rotate(is->turn, is->velocity);
    }
    return carry;
}

/// Gives the carry, and changes `seconds` to the time that it stands for. What the host has moved has gone a whole
/// step's way at once, so the first part takes all of that and the others none.
static dvec3 take_ride(walker *who, bool is_held, double *seconds) {
    karst_character *is = who->is;
    const venue *where = who->around.where;
    obstacle ride;
    if (!where->find(where, is->ride, &ride)) {
        kst_ride_leave(is);
        return (dvec3){0, 0, 0};
    }
    const double span = ride.is_stepped ? *seconds : where->is_later_part ? 0 : where->whole_seconds;
    const dvec3 carry = span > 0 ? follow_ride(is, &ride, is_held, span) : (dvec3){0, 0, 0};
    if (recalled(is)->ride_scale > 0) *seconds = span;
    return carry;
}

static bool is_another(const obstacle *met, karst_entity named) { return met->water.placed->entity.id != named.id; }

static bool has_moved(const obstacle *met, __attribute__((unused)) karst_entity named) {
    return !dvec3_is_zero(met->moved);
}

static bool has_moved_or_is(const obstacle *met, karst_entity named) {
    return has_moved(met, named) || !is_another(met, named);
}

/// Slides the feet as the obstacle saw them go by, so that however thin and fast it is, it cannot pass through.
static karst_status add_shove(walker *who, const obstacle *mover, dvec3 *carry) {
    const dvec3 end = dvec3_add(who->feet, *carry);
    dvec3 start = dvec3_add(who->feet, mover->moved);
    const aabb way = aabb_between(start, end), space = space_of(&who->around, &way);
    if (mover->box && !aabb_touch(mover->box, &space)) return KARST_OK;
    who->around.ignores = is_another;
    who->around.named = mover->water.placed->entity;
    // The box does not turn with the obstacle, so one that was flush starts a little inside.
    for (uint32_t i = 0; i < BACKINGS; i++) {
        bump met;
        double depth;
        TRY(kst_find_overlap(&who->around, start, &met, &depth));
        if (depth == 0) break;
        start = dvec3_along(start, met.normal, depth);
    }
    trail passed;
    TRY(kst_slide(&who->around, NULL, start, dvec3_sub(end, start), &passed));
    if (passed.count) *carry = dvec3_sub(passed.feet, who->feet);
    return KARST_OK;
}

static karst_status add_shoves(walker *who, dvec3 *carry) {
    const venue *where = who->around.where;
    const aabb feet = aabb_between(who->feet, dvec3_add(who->feet, *carry));
    const aabb space = aabb_grow(space_of(&who->around, &feet), where->most_moved);
    obstacle_array near = {0};
    karst_status status = where->list(where, &space, who->around.allocator, &near);
    for (size_t i = 0; i < near.count && status == KARST_OK; i++) {
        const obstacle *met = &near.items[i];
        if (!dvec3_is_zero(met->moved) && (recalled(who->is)->ride_scale == 0 || is_another(met, who->is->ride)))
            status = add_shove(who, met, carry);
    }
    ARRAY_FREE(who->around.allocator, &near);
    return status;
}

/// Only the part of its drift that is not the ride's own can be stopped by the ride.
static void stop_drift(karst_character *is, const trail *passed, dvec3 ride_velocity) {
    bool met_another = false;
    for (uint32_t i = 0; i < passed->count; i++) met_another |= passed->bumps[i].entity.id != is->ride.id;
    const dvec3 kept = met_another || recalled(is)->ride_scale == 0 ? (dvec3){0, 0, 0} : ride_velocity;
    if (passed->count) is->drift = dvec3_add(kept, kst_deflect(dvec3_sub(is->drift, kept), passed));
}

karst_status kst_ride_along(walker *who, double seconds) {
    karst_character *is = who->is;
    surroundings *around = &who->around;
    const bool is_held = is->state & (KARST_ON_GROUND | KARST_SWIMMING);
    const dvec3 ridden = recalled(is)->ride_scale > 0 ? take_ride(who, is_held, &seconds) : (dvec3){0, 0, 0};
    const bool rides = recalled(is)->ride_scale > 0;
    const dvec3 drifted = dvec3_scale(is->drift, seconds),
                ride_velocity = seconds > 0 ? dvec3_divide(ridden, seconds) : is->drift;
    dvec3 carry = rides ? ridden : drifted;
    trail passed;
    if (around->where->most_moved > 0) TRY(add_shoves(who, &carry));
    around->ignores = NULL;
    if (dvec3_is_zero(carry) && dvec3_is_zero(drifted)) return KARST_OK;
    around->ignores = rides ? has_moved_or_is : has_moved;
    around->named = is->ride;
    TRY(kst_slide(around, NULL, who->feet, carry, &passed));
    around->ignores = NULL;
    who->feet = passed.feet;
    stop_drift(is, &passed, ride_velocity);
    if (!rides || is_held) return KARST_OK;
    if (passed.count) {
        kst_ride_leave(is);
        return KARST_OK;
    }
    TRY(kst_slide(around, NULL, who->feet, dvec3_sub(drifted, ridden), &passed));
    who->feet = passed.feet;
    stop_drift(is, &passed, ride_velocity);
    return KARST_OK;
}
