// A ray in one grid's space, and when it crosses the planes between cells, by the rule of trace/course.h.
//
// If the includer sets FOLLOWS_TIES, the cell after each step is checked against the planes' times, which settles exact
// ties as the CPU does.
#include "trace/rules.h"
#include "wide.glsl"

/// Coordinates are mirrored, by flipping all their bits, until the ray moves up each axis.
struct course {
    uvec3 flip;
    uvec3 origin;
    vec3 gap, pace, speed;
    vec3 lead;     ///< The rest of its first cell, behind the gap.
    vec3 true_gap; ///< Where it is on an axis along which it does not move.
};

/// Vulkan's division may be a few units out in the last place. One correction nearly always rounds as the CPU does, but
/// only an exact product makes sure of it on a device that does not fuse.
vec3 divided(float dividend, vec3 divisor) {
    const vec3 inverse = 1.0 / divisor;
    precise vec3 guess = dividend * inverse;
    const wide product = exact_product(guess, divisor);
    precise vec3 left = FOLLOWS_TIES ? (dividend - product.high) - product.low : fma(-guess, divisor, vec3(dividend));
    precise vec3 quotient = fma(left, inverse, guess);
    return quotient;
}

/// The origin is `offset`, up to a half, from the corner `plane`. In a time of 1 it moves by direction / unit.
course plot_course(uvec3 plane, vec3 offset, vec3 direction, float unit) {
    course ray;
    const bvec3 mirrored = lessThan(direction, vec3(0));
    const vec3 past = mix(offset, -offset, mirrored);
    const bvec3 before = lessThan(past, vec3(0));
    ray.flip = -uvec3(mirrored);
    ray.origin = mix(plane, -plane, mirrored) - uvec3(before);
    ray.true_gap = mix(mix(min(1.0 - past, ALMOST_ONE), vec3(1), equal(past, vec3(0))), -past, before);
    ray.gap = mix(ray.true_gap, vec3(STILL_GAP), equal(direction, vec3(0)));
    ray.lead = mix(past + vec3(before), vec3(1 - STILL_GAP), equal(direction, vec3(0)));
    ray.pace = divided(unit, max(abs(direction), unit / STILL_PACE));
    ray.speed = abs(direction) / unit;
    return ray;
}

/// When the ray leaves cells, none of which is behind its origin.
vec3 times_after(course ray, uvec3 cells) {
    precise vec3 times = (vec3(cells - ray.origin) + ray.gap) * ray.pace;
    return times;
}

vec3 times_before(course ray, uvec3 cells) {
    precise vec3 times = ((vec3(cells - ray.origin) - 1.0) + ray.gap) * ray.pace;
    return times;
}

bvec3 is_axis(uint axis) { return equal(uvec3(0, 1, 2), uvec3(axis)); }

/// When a ray crosses the first of three planes. Loops keep their times, as naming the axis would cost them more.
struct crossing {
    float time;
    vec3 times;
};

crossing first_crossing(vec3 times) { return crossing(min(min(times.x, times.y), times.z), times); }

crossing last_crossing(vec3 times) {
    const float time = max(max(times.x, times.y), times.z);
    const uint axis = times.z == time ? 2 : times.y == time ? 1 : 0;
    return crossing(time, mix(vec3(FAR_AWAY), times, is_axis(axis)));
}

uint axis_of(crossing at) { return at.times.x == at.time ? 0 : at.times.y == at.time ? 1 : 2; }

/// Likewise, as one true part.
bvec3 crossed_axis(crossing at) {
    return bvec3(at.times.x == at.time, at.times.y == at.time && at.times.x != at.time,
                 at.times.z < min(at.times.x, at.times.y));
}

/// Whether a time is past a limit. If they are equal, only the order of the axes can tell.
bool is_late(float time, float limit) { return !(FOLLOWS_TIES ? time <= limit : time < limit); }

/// Which planes with these times have been crossed once that one has been.
bvec3 crossed_by(crossing at, vec3 times) {
    return mix(lessThan(times, vec3(at.time)), lessThanEqual(times, vec3(at.time)),
               lessThanEqual(uvec3(0, 1, 2), uvec3(axis_of(at))));
}

/// The cell, between two, that the ray is in as it crosses a plane.
uvec3 cell_at_crossing(course ray, crossing at, uvec3 first, uvec3 last) {
    uvec3 cell = ray.origin + uvec3(fma(ray.speed, vec3(at.time), ray.lead));
    if (FOLLOWS_TIES)
        cell += uvec3(crossed_by(at, times_after(ray, cell))) - uvec3(not(crossed_by(at, times_before(ray, cell))));
    return min(max(cell, first), last);
}
