// From a camera to its paths and rays, and from their light to a film, for C and GLSL.
#ifndef KARST_RENDER_EXPOSURE_H
#define KARST_RENDER_EXPOSURE_H

#include "render/daylight.h"
#include "render/scatter.h"

/// A camera_view, from its eye. Laid out as `outdoors` is.
STRUCT(lens) {
    float middle_x, middle_y; ///< Of the picture, in samples.
    float radius, focus;      ///< In world units.
    uint32_t is_parallel, width, seed, unused;
    float3 forward, right, down;
};

STRUCT(lens_ray) { float3 origin, direction; };

/// Through a point of the picture and the middle of the lens.
SHARED lens_ray ray_through(IN(lens, glass), float x, float y) {
    const float3 aside = AT(glass).right * (x - AT(glass).middle_x) + AT(glass).down * (y - AT(glass).middle_y);
    const lens_ray parallel = {aside, AT(glass).forward},
                   spread = {float3_all(0.0F), float3_unit(AT(glass).forward + aside)};
    if (AT(glass).is_parallel != 0U) return parallel;
    return spread;
}

/// Through a random point of a pixel, and of the lens.
SHARED lens_ray ray_of_pixel(IN(lens, glass), uint32_t x, uint32_t y, dice thrower) {
    lens_ray ray = ray_through(glass, to_float(x) + throw_even(thrower, THROW_PIXEL),
                               to_float(y) + throw_even(thrower, THROW_PIXEL + 1));
    if (AT(glass).radius == 0.0F) return ray;
    const float3 spot =
        round_circle(throw_even(thrower, THROW_LENS)) * (AT(glass).radius * sqrtf(throw_even(thrower, THROW_LENS + 1)));
    const float3 aside = float3_unit(AT(glass).right) * spot[0] + float3_unit(AT(glass).down) * spot[1];
    ray.origin += aside;
    ray.direction =
        float3_unit(ray.direction * (AT(glass).focus / float3_dot(ray.direction, AT(glass).forward)) - aside);
    return ray;
}

/// Light from a distance, which is no_end for the sky, as it reaches the eye.
SHARED float3 through_fog(IN(outdoors, day), float3 light, float3 direction, float away) {
    if (AT(day).fog_density == 0.0F || away >= no_end) return light;
    return float3_blend(fog_light(day, direction), light, fog_clearness(day, direction, away));
}

/// Sums over the paths of a pixel. Laid out as `outdoors` is.
STRUCT(grain) {
    float squares; ///< Of the largest part of each path's light.
    float depth;   ///< The nearest along the camera's axis, or no_end.
    float away;    ///< To each hit.
    float hits;
    float3 light, guide, normal;
};

/// The normal for a grain. A cloud's faces do not show, and must not stop the denoiser.
SHARED float3 normal_seen(IN(meeting, met), float3 direction) {
    const bool is_cloud = AT(met).away < no_end && AT(met).beyond.transparency == 1.0F && AT(met).beyond.ior == 1.0F;
    return is_cloud ? -direction : AT(met).normal;
}

SHARED void grain_add(INOUT(grain, sums), IN(outdoors, day), IN(lens, glass), float3 light, float3 guide,
                      float3 direction, float3 normal, float away) {
    const float3 seen = sane_light(through_fog(day, light, direction, away));
    AT(sums).squares += squared(float3_largest(seen));
    AT(sums).light += seen;
    AT(sums).guide += sane_light(through_fog(day, guide, direction, away));
    if (away >= no_end) return;
    AT(sums).depth = MIN(AT(sums).depth, away * float3_dot(direction, AT(glass).forward));
    AT(sums).away += away;
    AT(sums).hits += 1.0F;
    AT(sums).normal += normal;
}

#endif
