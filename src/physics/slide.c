// Builds a character's moves from sweeps.
#include "physics/slide.h"

#include "base/error.h"

enum { NUDGES = 8, STRIDES_TO_EXIT = 4 };

static const dvec3 up = {0, 1, 0};

static void start_trail(trail *passed, dvec3 feet) {
    passed->feet = feet;
    passed->count = 0;
    passed->wall_leans = false;
}

static bool clears_all(dvec3 way, const trail *passed, double rounding) {
    bool clears = true;
    for (uint32_t i = 0; i < passed->count; i++) clears &= dvec3_dot(way, passed->bumps[i].normal) >= -rounding;
    return clears;
}

dvec3 kst_deflect(dvec3 wanted, const trail *passed) {
    if (clears_all(wanted, passed, 0)) return wanted;
    const double rounding = 1e-12 * (fabs(wanted.x) + fabs(wanted.y) + fabs(wanted.z));
    for (uint32_t i = 0; i < passed->count; i++) {
        const dvec3 normal = passed->bumps[i].normal, along = dvec3_along(wanted, normal, -dvec3_dot(wanted, normal));
        if (dvec3_dot(wanted, normal) < 0 && clears_all(along, passed, rounding)) return along;
    }
    for (uint32_t i = 1; i < passed->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const dvec3 crease = dvec3_cross(passed->bumps[i].normal, passed->bumps[j].normal);
            const double squared = dvec3_dot(crease, crease);
            if (squared < 1e-12) continue;
            const dvec3 along = dvec3_scale(crease, dvec3_dot(wanted, crease) / squared);
            if (clears_all(along, passed, rounding)) return along;
        }
    }
    return (dvec3){0, 0, 0};
}

karst_status kst_slide(surroundings *around, const footing *legs, dvec3 feet, dvec3 way, trail *passed) {
    start_trail(passed, feet);
    for (dvec3 left = way; passed->count < MOST_BUMPS && !dvec3_is_zero(left); left = kst_deflect(way, passed)) {
        stop at;
        TRY(kst_sweep_feet(around, passed->feet, left, &at));
        passed->feet = at.feet;
        if (!at.is_blocked) break;
        passed->bumps[passed->count++] = at.met;
        if (legs && is_ground(legs, at.met.normal)) break;
        way = dvec3_scale(way, 1 - at.share);
    }
    return KARST_OK;
}

/// Ground that is met tilts the way, and so turns the level direction in which a later wall or ceiling blocks it.
static karst_status slide_level(surroundings *around, const footing *legs, dvec3 feet, dvec3 way, trail *passed) {
    dvec3 rise = {0, 0, 0}, left = way;
    start_trail(passed, feet);
    for (uint32_t i = 0; i < MOST_BUMPS && !dvec3_is_zero(left); i++) {
        stop at;
        TRY(kst_sweep_feet(around, passed->feet, (dvec3){left.x, dvec3_dot(left, rise), left.z}, &at));
        passed->feet = at.feet;
        if (!at.is_blocked) break;
        const dvec3 normal = at.met.normal, level = {normal.x + normal.y * rise.x, 0, normal.z + normal.y * rise.z};
        if (is_ground(legs, normal)) {
            rise = (dvec3){-normal.x / normal.y, 0, -normal.z / normal.y};
        } else {
            const double length = dvec3_length(level);
            if (length == 0) break;
            passed->bumps[passed->count++] = (bump){at.met.entity, at.met.point, dvec3_divide(level, length)};
            passed->wall_leans |= normal.y > 0;
        }
        way = dvec3_scale(way, 1 - at.share);
        left = kst_deflect(way, passed);
    }
    return KARST_OK;
}

typedef struct climbing {
    surroundings *around;
    const footing *legs;
    dvec3 feet;
    trail *best;
    bool has_climbed;
} climbing;

/// Goes up, across and down, and keeps that if it ends on ground and has come farther.
static karst_status try_ledge(climbing *job, double lift, dvec3 way) {
    const double slop = job->around->slop;
    stop raised, landed;
    trail over;
    TRY(kst_sweep_feet(job->around, job->feet, (dvec3){0, lift, 0}, &raised));
    TRY(slide_level(job->around, job->legs, raised.feet, way, &over));
    if (dvec3_dot(dvec3_sub(over.feet, job->best->feet), way) <= slop * dvec3_length(way)) return KARST_OK;
    TRY(kst_sweep_feet(job->around, over.feet, (dvec3){0, job->feet.y - over.feet.y, 0}, &landed));
    if (!landed.is_blocked || !is_ground(job->legs, landed.met.normal)) return KARST_OK;
    over.feet = landed.feet;
    *job->best = over;
    job->has_climbed = true;
    return KARST_OK;
}

karst_status kst_stride(surroundings *around, const footing *legs, dvec3 feet, dvec3 way, trail *passed) {
    TRY(slide_level(around, legs, feet, way, passed));
    if (passed->count == 0 || legs->max_step == 0) return KARST_OK;
    climbing job = {around, legs, feet, passed, false};
    TRY(try_ledge(&job, legs->max_step, way));
    if (job.has_climbed) return KARST_OK;
    // A lintel may leave room for the ledge's own height, though not for a whole step's.
    double lift;
    const dvec3 within = dvec3_along(passed->feet, passed->bumps[0].normal, -4 * around->slop);
    TRY(kst_find_exit(around, within, up, legs->max_step, &lift));
    lift += passed->feet.y - feet.y;
    if (lift > 0 && lift < legs->max_step) TRY(try_ledge(&job, lift, way));
    // The top of a ledge that leans away is beyond a short stride.
    const double length = dvec3_length(way);
    for (uint32_t eighths = 1; eighths <= 8 && passed->wall_leans && !job.has_climbed; eighths *= 2) {
        const double reach = around->radius * eighths / 8;
        if (reach > length) TRY(try_ledge(&job, legs->max_step, dvec3_scale(way, reach / length)));
    }
    return KARST_OK;
}

/// Undoes shallow overlaps one at a time. Ground lifts straight up, so that a deck that rocks moves nobody along it.
static karst_status nudge_free(surroundings *around, const footing *legs, trail *passed, bool *is_free) {
    double moved = 0;
    for (uint32_t i = 0; i < NUDGES && moved <= around->radius; i++) {
        bump met;
        double depth;
        TRY(kst_find_overlap(around, passed->feet, &met, &depth));
        *is_free = depth == 0;
        if (*is_free) break;
        const bool lifts = is_ground(legs, met.normal);
        passed->feet = dvec3_along(passed->feet, lifts ? up : met.normal, lifts ? depth / met.normal.y : depth);
        moved += depth;
        if (!lifts && passed->count < MOST_BUMPS) passed->bumps[passed->count++] = met;
    }
    return KARST_OK;
}

karst_status kst_come_free(surroundings *around, const footing *legs, dvec3 feet, trail *passed, bool *is_buried) {
    static const dvec3 ways_out[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}};
    bool is_free = false;
    start_trail(passed, feet);
    TRY(nudge_free(around, legs, passed, &is_free));
    *is_buried = !is_free;
    if (is_free) return KARST_OK;
    double nearest = STRIDES_TO_EXIT * around->stride;
    start_trail(passed, dvec3_along(feet, up, nearest));
    for (size_t i = 0; i < sizeof ways_out / sizeof *ways_out; i++) {
        double distance;
        TRY(kst_find_exit(around, feet, ways_out[i], nearest - around->slop, &distance));
        if (distance >= nearest) continue;
        nearest = distance;
        passed->feet = dvec3_along(feet, ways_out[i], distance);
        *is_buried = false;
    }
    return KARST_OK;
}
