// Works out the colours of a day from the height of its sun. They follow the eye's idea of a sky more than physics.
#include "render/environment.h"

_Static_assert((int)TONE_NEUTRAL == KARST_TONE_NEUTRAL && (int)TONE_FILMIC == KARST_TONE_FILMIC,
               "the shaders know the tone maps by number");

static const float degree = 3.14159265F / 180;

static float3 color_of(const float parts[3], float strength) {
    return float3_of(parts[0], parts[1], parts[2]) * strength;
}

static float eased(float from, float to, float value) {
    const float share = saturated((value - from) / (to - from));
    return share * share * (3 - 2 * share);
}

/// What the air leaves of the sun, as a share of what it leaves at noon. Blue goes first.
static float3 sun_through_air(float height) {
    const float air_masses = 1.09F / (MAX(height, 0.0F) + 0.09F);
    return float3_exp(float3_of(0.035F, 0.115F, 0.25F) * (1 - air_masses)) * float3_of(1, 0.97F, 0.9F) *
           eased(-0.03F, 0.02F, height);
}

static void paint_day(outdoors *day, const karst_environment *about) {
    const float height = day->to_sun[1], dusk = 1 - eased(0, 0.45F, height), night = 1 - eased(-0.25F, 0.08F, height);
    const float3 tint = color_of(about->sky_color, about->sky_strength), dark = float3_of(0.002F, 0.004F, 0.012F);
    const float3 zenith = float3_blend(float3_of(0.17F, 0.34F, 0.76F), float3_of(0.10F, 0.15F, 0.34F), dusk);
    const float3 horizon = float3_blend(float3_of(0.62F, 0.74F, 0.90F), float3_of(0.42F, 0.35F, 0.45F), dusk);
    const float3 sunward = float3_blend(float3_of(0.82F, 0.86F, 0.92F), float3_of(1.35F, 0.58F, 0.22F), dusk);
    const float3 halo = float3_blend(float3_of(0.7F, 0.62F, 0.45F), float3_of(1.4F, 0.72F, 0.25F), dusk);
    day->sun *= sun_through_air(height);
    day->zenith = float3_blend(zenith, dark, night) * tint;
    day->horizon = float3_blend(horizon, dark, night) * tint;
    day->sunward = float3_blend(sunward, dark, night * night) * tint;
    day->halo = halo * tint * (1 - night);
    const float3 falling = float3_blend(day->zenith, day->horizon, 0.4F) + day->sun * MAX(height, 0.0F);
    day->ground = color_of(about->ground_color, 1) * falling;
}

/// Sums the sky over rings of equal area, and divides by the sum of the weights, so a plain sky gives just itself.
static void sum_ambient(outdoors *day) {
    enum { RINGS = 16, SPOKES = 12 };
    float weights[6] = {0};
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        const float height = ((float)ring + 0.5F) * 2 / RINGS - 1, radius = sqrtf(1 - height * height);
        for (uint32_t spoke = 0; spoke < SPOKES; spoke++) {
            const float angle = ((float)spoke + (ring % 2 ? 0.25F : 0.75F)) * 2 * pi_f32 / SPOKES;
            const float3 direction = float3_of(radius * cosf(angle), height, radius * sinf(angle));
            const float3 light = sky_light_in(day, direction);
            for (uint32_t axis = 0; axis < 3; axis++) {
                const uint32_t face = 2 * axis + (direction[axis] > 0);
                day->ambient[face] += light * fabsf(direction[axis]);
                weights[face] += fabsf(direction[axis]);
            }
        }
    }
    for (uint32_t face = 0; face < 6; face++) day->ambient[face] /= weights[face];
}

outdoors kst_daylight_of(const karst_environment *checked, double eye_height) {
    const float azimuth = checked->sun_azimuth * degree, elevation = checked->sun_elevation * degree;
    const double thinning = checked->fog_height > 0 ? 1 / MAX((double)checked->fog_height, 1e-9) : 0;
    const double density =
        checked->fog_distance > 0 ? exp(MIN(MAX(-eye_height * thinning, -50), 50)) / checked->fog_distance : 0;
    outdoors day = {.sun_chord_squared = squared(2 * sinf(checked->sun_size * degree / 4)),
                    .fog_density = (float)MIN(density, 1e6),
                    .fog_thinning = (float)thinning,
                    .exposure = exp2f(checked->exposure),
                    .tone_map = (uint32_t)checked->tone_map,
                    .to_sun =
                        float3_of(cosf(elevation) * sinf(azimuth), sinf(elevation), -cosf(elevation) * cosf(azimuth)),
                    .sun = color_of(checked->sun_color, checked->sun_strength)};
    if (checked->sky == KARST_SKY_DAY) {
        paint_day(&day, checked);
    } else {
        day.zenith = day.horizon = day.sunward = day.ground = color_of(checked->sky_color, checked->sky_strength);
    }
    sum_ambient(&day);
    day.has_sun = float3_largest(day.sun) > 0;
    day.has_sky = float3_largest(day.ambient[3]) > 0;
    return day;
}
