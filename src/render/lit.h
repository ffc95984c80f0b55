// One step of a ray in the real-time mode, for C and GLSL. Nothing is random: a ray goes on through what is clear, and
// its first sharp reflection is one more ray.
//
// At each meeting the back end follows lit_shadow's ray, finds the ambient light (for an eye in a medium, the mean in
// view), and calls lit_advance with lit_lobes.
#ifndef KARST_RENDER_LIT_H
#define KARST_RENDER_LIT_H

#include "render/daylight.h"
#include "render/scatter.h"

CONSTANT(MOST_LAYERS, 12);

/// A ray that adds less than this share of what it finds is not traced.
SHARED_DATA float least_weight = 0.002F;

STRUCT(lit_ray) {
    float3 origin, direction;
    float3 weight;   ///< Zero once it has ended.
    float3 surround; ///< The light where it entered its medium, which that scatters.
    medium inside;
    uint32_t layers;
    bool is_reflection;
};

SHARED lit_ray lit_ray_from(float3 origin, float3 direction) {
    const lit_ray begun = {origin, direction, float3_all(1.0F), float3_all(0.0F), open_air(), 0U, false};
    return begun;
}

SHARED bool lit_ray_goes_on(IN(lit_ray, ray)) { return float3_largest(AT(ray).weight) > least_weight; }

SHARED bool has_face(IN(meeting, met)) { return AT(met).away < no_end && !is_faceless(met); }

SHARED bool faces_sun(IN(outdoors, day), float3 normal) {
    return AT(day).has_sun != 0U && float3_dot(normal, AT(day).to_sun) > 0.0F;
}

SHARED shadow_ray ray_to_sun(IN(outdoors, day), float3 origin, medium inside, float reach) {
    const shadow_ray shadow = {origin, AT(day).to_sun, float3_all(1.0F), inside, reach, 1.0F, 0U, false, 0.0F};
    return shadow;
}

/// Whether the sun could show on a face that a ray meets within a medium. The inner side of a clear face has no colour.
SHARED bool shows_sun_within(IN(outdoors, day), IN(lit_ray, ray), IN(meeting, met)) {
    if (AT(met).beyond.transparency == 1.0F) return false;
    const float extinction = AT(ray).inside.scattering - float3_largest(-AT(ray).inside.absorption);
    const float weight = float3_largest(AT(ray).weight) * expf(-MIN(extinction * AT(met).away, 80.0F));
    return weight * float3_dot(AT(met).normal, AT(day).to_sun) > least_weight;
}

/// The ray that brings the share of the sun that reaches a meeting. It has a length of 0 if none can, or would show.
SHARED shadow_ray lit_shadow(IN(outdoors, day), IN(lit_ray, ray), IN(meeting, met)) {
    const bool may_be_lit = has_face(met) && faces_sun(day, AT(met).normal) &&
                            (AT(ray).inside.value == 0U || shows_sun_within(day, ray, met));
    const float3 point = AT(ray).origin + AT(ray).direction * (may_be_lit ? AT(met).away : 0.0F);
    return ray_to_sun(day, step_off(point, AT(met).normal, met), AT(ray).inside, may_be_lit ? no_end : 0.0F);
}

/// How open each corner of a face is, by the cells that touch it in the layer in front. Bit i + 3j of `around` is the
/// one that is i - 1 along the face's u and j - 1 along its v. Only whole blocks that are not clear count.
SHARED float corner_openness(uint32_t around, uint32_t u, uint32_t v) {
    const uint32_t along_u = around >> (2U * u + 3U) & 1U, along_v = around >> (1U + 6U * v) & 1U;
    const uint32_t across = around >> (2U * u + 6U * v) & 1U;
    return 1.0F - 0.2F * to_float(along_u + along_v + (across | (along_u & along_v)));
}

SHARED float between_corners(float first, float along_u, float along_v, float last, float u, float v) {
    const float near = first + (along_u - first) * u, far = along_v + (last - along_v) * u;
    return near + (far - near) * v;
}

SHARED float face_openness(uint32_t around, float u, float v) {
    return between_corners(corner_openness(around, 0U, 0U), corner_openness(around, 1U, 0U),
                           corner_openness(around, 0U, 1U), corner_openness(around, 1U, 1U), u, v);
}

/// What a ray that meets nothing sees.
SHARED float3 open_light(IN(outdoors, day), float3 direction, bool may_see_sun) {
    const float3 sky = sky_light_in(day, direction);
    return may_see_sun && is_in_sun(day, direction) ? sky + sun_radiance(day) : sky;
}

/// What a white matte surface shows, given the share of the sun that reaches it and all other light.
SHARED float3 white_light(IN(outdoors, day), float3 normal, float3 sunlit, float3 ambient) {
    return ambient + AT(day).sun * sunlit * MAX(float3_dot(normal, AT(day).to_sun), 0.0F);
}

/// The light about an eye that is in a medium, from the ambient light in view. The less that is, the less sun gets
/// there.
SHARED float3 light_about_eye(IN(outdoors, day), float3 ambient) {
    const float open =
        saturated((2.5F * float3_largest(ambient) + 1e-9F) / (float3_largest(AT(day).ambient[3]) + 1e-9F));
    return ambient + AT(day).sun * (MAX(AT(day).to_sun[1], 0.0F) * open * open);
}

/// Takes a ray through its medium, and gives the light that this scatters into it.
SHARED float3 lit_travel(INOUT(lit_ray, ray), float away) {
    const medium inside = AT(ray).inside;
    if (inside.value == 0U) return float3_all(0.0F);
    const float3 extinction = inside.absorption + inside.scattering, left = surviving(extinction, away);
    // A thick medium of albedo a reflects about a / (3 - 2a), counting all that scatters again within it.
    const float3 scattered = inside.albedo * inside.scattering;
    const float3 reflects = scattered / (extinction * 3.0F - scattered * 2.0F + 1e-20F);
    const float3 light = AT(ray).weight * AT(ray).surround * (1.0F - left) * reflects;
    AT(ray).weight *= left;
    return light;
}

SHARED void lit_reflect(INOUT(lit_ray, ray), IN(meeting, met), float3 point, float3 weight) {
    AT(ray).origin = step_off(point, AT(met).normal, met);
    AT(ray).direction = reflected(AT(ray).direction, AT(met).normal);
    AT(ray).weight = weight;
    AT(ray).is_reflection = true;
}

/// How the face that a ray meets splits its light. This is a step of its own, as a loop of only these overlaps them.
SHARED lobes lit_lobes(IN(lit_ray, ray), IN(meeting, met)) {
    return lobes_at(met, AT(ray).inside.ior, MAX(-float3_dot(AT(ray).direction, AT(met).normal), 1e-4F));
}

/// Gives the light that a meeting adds to the pixel, and takes the ray on. `mirrored` gets a weight if it branches.
SHARED float3 lit_advance(IN(outdoors, day), INOUT(lit_ray, ray), IN(meeting, met), IN(lobes, split), float3 sunlit,
                          float3 ambient, INOUT(lit_ray, mirrored)) {
    float3 light = lit_travel(ray, AT(met).away);
    const float3 weight = AT(ray).weight, direction = AT(ray).direction, normal = AT(met).normal;
    AT(ray).weight = float3_all(0.0F);
    // A highlight stands for the sun's image.
    if (AT(met).away >= no_end) return light + weight * open_light(day, direction, !AT(ray).is_reflection);
    const float3 point = AT(ray).origin + direction * AT(met).away;
    const bool may_go_on = ++AT(ray).layers < MOST_LAYERS;
    if (!has_face(met)) {
        if (AT(met).beyond.transparency > 0.0F && may_go_on) AT(ray).weight = weight;
        if (AT(ray).layers == 1U) AT(ray).surround = light_about_eye(day, ambient);
        AT(ray).origin = step_off(point, -normal, met);
        AT(ray).inside = medium_beyond(met);
        return light;
    }

    const float3 white = white_light(day, normal, sunlit, ambient);
    light += weight * (AT(split).diffuse * white + AT(met).beyond.color * MIN(AT(met).beyond.emission, brightest));
    if (!AT(split).is_glossy && AT(met).beyond.transparency == 0.0F) return light;
    if (float3_largest(sunlit) > 0.0F) {
        const float highlight = glossy_density(direction, normal, MAX(AT(split).width, 0.03F), AT(day).to_sun);
        light += weight * AT(split).glossy * AT(day).sun * sunlit * (pi_f32 * highlight);
    }

    // A rough reflection is of the ambient light, and so is any after the first, unless nothing else goes on.
    const bool passes = float3_largest(AT(split).passed) > 0.0F,
               has_branched = AT(ray).is_reflection || lit_ray_goes_on(mirrored);
    const float sharp = may_go_on && !(passes && has_branched) ? saturated(1.0F - AT(split).width * 4.0F) : 0.0F;
    light += weight * (AT(split).glossy * (1.0F - sharp) + AT(split).passed * (may_go_on ? 0.0F : 1.0F)) * ambient;
    if (!passes) {
        lit_reflect(ray, met, point, weight * AT(split).glossy * sharp);
        return light;
    }
    if (!has_branched) {
        AT(mirrored) = AT(ray);
        lit_reflect(mirrored, met, point, weight * AT(split).glossy * sharp);
    }
    AT(ray).origin = step_off(point, -normal, met);
    if (AT(split).ratio != 1.0F) AT(ray).direction = refracted(direction, normal, AT(split).ratio);
    if (may_go_on) AT(ray).weight = weight * AT(split).passed;
    if (AT(ray).inside.value == 0U) AT(ray).surround = white;
    AT(ray).inside = medium_beyond(met);
    return light;
}

#endif
