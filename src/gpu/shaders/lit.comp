// A picture in the real-time mode, one pixel a thread.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "gpu/contract.h"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;

#include "stage.glsl"

#include "around.glsl"

#define TABLE_ACCESS readonly
#include "table.glsl"

/// There is only the frame's.
#define cache_table uint

cache_shown cache_read(cache_table unused, cache_key key) { return shown_in(slot_of(key)); }

#include "render/cache.inc"

vec3 ambient_at(lit_ray ray, meeting met) {
    if (!has_face(met)) {
        const vec3 open_sky = stage.day.ambient[3];
        return (VARIANT & VARIANT_CACHED) != 0 && HAS_CLEAR && met.away == 0 ? light_in_view(0, stage.cache, open_sky)
                                                                             : open_sky;
    }
    const float openness = openness_at(met);
    const vec3 unknown = sky_ambient(stage.day, met.normal) * openness;
    if ((VARIANT & VARIANT_CACHED) == 0) return unknown;
    return cached_light(0, stage.cache, met, instance_numbered(met.instance).names.y,
                        distance(ray.origin + ray.direction * met.away, vec3(0)), openness, unknown);
}

/// Finds what a ray meets, and how much of the sun reaches that.
meeting meet_in_sun(lit_ray ray, out vec3 sunlit) {
    meeting met = no_meeting(no_end);
    shadow_ray traced = no_shadow();
    traced.origin = ray.origin;
    traced.direction = ray.direction;
    traced.inside = ray.inside;
    traced.length = no_end;
    sunlit = vec3(0);
    for (bool is_shadow = false; traced.length > 0; is_shadow = true) {
        const meeting found = meet(traced.origin, traced.direction, traced.inside, traced.length, is_shadow);
        if (is_shadow) {
            sunlit = shadow_advance(traced, found);
        } else {
            met = found;
            traced = lit_shadow(stage.day, ray, met);
        }
    }
    return met;
}

lens_ray ray_of_sample(uvec2 pixel, uint number) {
    const uint side = frame.antialias;
    const vec2 spot =
        vec2(uvec2(pixel.x, frame.first_row + pixel.y) * side + uvec2(number % side, number / side)) + 0.5;
    return ray_through(stage.glass, spot.x, spot.y);
}

bool goes_on(lit_ray ray) { return (VARIANT & (VARIANT_MATERIALS | VARIANT_CLEAR)) != 0 && lit_ray_goes_on(ray); }

/// Sums a pixel's samples, and finds the nearest depth. It begins each sample as soon as the last has ended.
vec3 light_of(uvec2 pixel, inout float depth) {
    lit_ray ray = lit_ray_from(vec3(0), vec3(0)), mirrored = ray;
    ray.weight = mirrored.weight = vec3(0);
    vec3 sum = vec3(0), light = vec3(0), from_eye = vec3(0);
    float away = 0;
    for (uint number = 0; number < frame.antialias * frame.antialias;) {
        if (!goes_on(ray)) {
            const lens_ray begun = ray_of_sample(pixel, number);
            ray = lit_ray_from(begun.origin, begun.direction);
            from_eye = begun.direction;
            light = vec3(0);
            away = 0;
            steps_left = MOST_LIGHT_STEPS;
        }
        if (!HAS_CLEAR) ray.inside = open_air();
        vec3 sunlit;
        const meeting met = meet_in_sun(ray, sunlit);
        if (away == 0) away = met.away;
        const vec3 ambient = ambient_at(ray, met);
        light += lit_advance(stage.day, ray, met, lit_lobes(ray, met), sunlit, ambient, mirrored);
        if (HAS_CLEAR && !lit_ray_goes_on(ray)) {
            ray = mirrored;
            mirrored.weight = vec3(0);
        }
        if (goes_on(ray)) continue;
        sum += sane_light(through_fog(stage.day, light, from_eye, away));
        if (away < no_end) depth = min(depth, away * dot(from_eye, stage.glass.forward));
        number++;
    }
    return sum;
}

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= frame.width || frame.first_row + pixel.y >= frame.end_row) return;
    float depth = FAR_AWAY;
    const vec3 light = light_of(pixel, depth);
    if (!settle_rays()) mark_unfinished(pixel);

    const vec3 exposed = light * frame.middle.z * stage.day.exposure;
    store_pixel(pixel, encoded(tone_mapped(stage.day.tone_map, sane_light(exposed))), depth);
    if (frame.radiance == 0) return;
    const uint first = frame.radiance + 3 * (pixel.y * frame.width + pixel.x);
    work[first] = floatBitsToUint(exposed.r);
    work[first + 1] = floatBitsToUint(exposed.g);
    work[first + 2] = floatBitsToUint(exposed.b);
}
