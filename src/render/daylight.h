// The sun, the sky, the fog and the tone maps, for C and GLSL. Light is linear radiance, of which a white matte
// surface under a sky of 1 has 1. Positions are in world units from the camera's eye.
#ifndef KARST_RENDER_DAYLIGHT_H
#define KARST_RENDER_DAYLIGHT_H

#include "base/float3.h"

CONSTANT(TONE_NEUTRAL, 0);
CONSTANT(TONE_FILMIC, 1);

/// No light is brighter, so that no sum of it overflows.
SHARED_DATA float brightest = 1e12F;

/// An environment and a picture's settings, worked out once. Its numbers come first and in fours, so that C and a
/// shader's block lay it out alike.
STRUCT(outdoors) {
    float sun_chord_squared;
    float fog_density, fog_thinning; ///< At the eye, and for each unit of height.
    float exposure;                  ///< As a factor.
    uint32_t tone_map, bounces;
    uint32_t has_sun, has_sky;
    float emitter_reach;   ///< Emitters within this distance are sampled directly. 0 if there are none.
    float emitter_crowd;   ///< Roughly how many faces compete to be sampled at a point.
    float emitter_neglect; ///< The share of its chances to sample one that a path lets go by.
    float unused;
    float3 to_sun;
    float3 sun; ///< What it makes of a white matte surface that faces it.
    float3 zenith, horizon, sunward, halo, ground;
    float3 ambient[6]; ///< What the open sky makes of one that faces -X to +Z.
};

/// Without the sun's disc, and with a share of its halo.
SHARED float3 sky_with_halo(IN(outdoors, day), float3 direction, float share) {
    const float towards = 0.5F + 0.5F * float3_dot(direction, AT(day).to_sun), haze = 1.0F - fabsf(direction[1]);
    const float3 rim = float3_blend(AT(day).horizon, AT(day).sunward, squared(towards) * towards);
    const float band = squared(squared(haze));
    if (direction[1] < 0.0F) return float3_blend(AT(day).ground, rim, squared(band));
    const float halo = 0.012F / (1.012F - towards) * MIN(direction[1] * 30.0F, 1.0F);
    return float3_blend(AT(day).zenith, rim, band) + AT(day).halo * (halo * share);
}

SHARED float3 sky_light_in(IN(outdoors, day), float3 direction) { return sky_with_halo(day, direction, 1.0F); }

SHARED bool is_in_sun(IN(outdoors, day), float3 direction) {
    const float3 chord = direction - AT(day).to_sun;
    return float3_dot(chord, chord) < AT(day).sun_chord_squared;
}

/// Of the sun's disc.
SHARED float3 sun_radiance(IN(outdoors, day)) { return AT(day).sun / AT(day).sun_chord_squared; }

/// What the open sky makes of a white matte surface with any normal.
SHARED float3 sky_ambient(IN(outdoors, day), float3 normal) {
    const float3 shares = normal * normal;
    return AT(day).ambient[normal[0] < 0.0F ? 0 : 1] * shares[0] +
           AT(day).ambient[normal[1] < 0.0F ? 2 : 3] * shares[1] +
           AT(day).ambient[normal[2] < 0.0F ? 4 : 5] * shares[2];
}

/// The share of light from a distance that the fog lets through to the eye.
SHARED float fog_clearness(IN(outdoors, day), float3 direction, float away) {
    if (AT(day).fog_density == 0.0F) return 1.0F;
    const float thinned = MAX(AT(day).fog_thinning * direction[1] * away, -60.0F);
    const float mean = fabsf(thinned) < 0.01F ? 1.0F - thinned / 2.0F : (1.0F - expf(-thinned)) / thinned;
    return expf(-MIN(MIN(AT(day).fog_density * away, 1e10F) * mean, 80.0F));
}

/// Fog has the colour of the sky behind it, or of the horizon, so that far land fades into that. From above it has the
/// whole sky's, which keeps a sunset's glow off the foreground.
SHARED float3 fog_light(IN(outdoors, day), float3 direction) {
    const float3 behind = float3_unit(float3_of(direction[0], MAX(direction[1], 0.0F), direction[2]));
    const float level = squared(squared(1.0F + MIN(direction[1], 0.0F)));
    return float3_blend(AT(day).ambient[3], sky_with_halo(day, behind, 0.0F), squared(level));
}

/// Neither negative, infinite nor NaN.
SHARED float3 sane_light(float3 light) {
    return float3_of(light[0] > 0.0F ? MIN(light[0], brightest) : 0.0F,
                     light[1] > 0.0F ? MIN(light[1], brightest) : 0.0F,
                     light[2] > 0.0F ? MIN(light[2], brightest) : 0.0F);
}

/// Takes exposed light to what a display shows, from 0 to 1 but for TONE_CLIP.
SHARED float3 tone_mapped(uint32_t tone_map, float3 light) {
    if (tone_map == TONE_FILMIC) return light * (light * 1.5F + 0.35F) / (light * (light * 1.5F + 0.75F) + 0.4F);
    const float knee = 0.7F, room = 1.0F - knee, peak = float3_largest(light);
    if (tone_map != TONE_NEUTRAL || peak <= knee) return light;
    const float eased = 1.0F - room * room / (peak - knee + room), excess = peak - eased;
    // Far above white each part is eased alone, which takes a flame through yellow and not through pink.
    const float3 over = float3_max(light - knee, float3_all(0.0F));
    const float3 alone = knee - float3_max(knee - light, float3_all(0.0F)) + over * room / (over + room);
    return float3_blend(light * (eased / peak), alone, excess / (excess + 2.0F));
}

#endif
