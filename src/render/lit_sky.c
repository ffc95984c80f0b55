// The sky behind a tile, and the fog before it. Nearly everywhere they are so smooth that its corners give the rest.
#include "render/lit_tile.h"

/// As a share of the light. This is a fifth of a step of an 8-bit pixel, at most.
static const float unseen_error = 0.002F;

/// Whether the horizon or the sun's disc, which are edges, may cross a tile with these corners.
static bool has_edge(const outdoors *day, const float3 corners[4], float3 middle) {
    float radius_squared = 0;
    for (uint32_t i = 0; i < 4; i++)
        radius_squared = MAX(radius_squared, float3_dot(corners[i] - middle, corners[i] - middle));
    const float radius = sqrtf(radius_squared),
                sun_distance = sqrtf(float3_dot(middle - day->to_sun, middle - day->to_sun));
    const float haze = 0.04F; // The halo sets in just above the horizon.
    return (middle[1] > -radius && middle[1] < haze + radius) || sun_distance < sqrtf(day->sun_chord_squared) + radius;
}

typedef float3 light_by_direction(const outdoors *day, float3 direction);

/// Fills the whole tile with the blend of its corners. If it `is_checked`, that must be right in its middle and halfway
/// along two sides.
HOT bool blend_light(const lit_tile *all, light_by_direction *light_in, bool is_checked, tile_planes *planes) {
    enum { CORNERS = 4, MIDDLE = CORNERS, TOP, LEFT, PROBES };
    static const float places[PROBES][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.5F, 0.5F}, {0.5F, 0}, {0, 0.5F}};
    const outdoors *day = &all->job->set.day;
    const float last = TILE_SIDE - 1;
    float3 directions[PROBES], light[PROBES];
    for (uint32_t i = 0; i < PROBES; i++) {
        const float x = to_float(all->x) + 0.5F + places[i][0] * last,
                    y = to_float(all->y) + 0.5F + places[i][1] * last;
        directions[i] = ray_through(&all->job->glass, x, y).direction;
        light[i] = light_in(day, directions[i]);
    }
    if (is_checked && has_edge(day, directions, directions[MIDDLE])) return false;
    for (uint32_t i = CORNERS; is_checked && i < PROBES; i++) {
        const float3 blended = float3_blend(float3_blend(light[0], light[1], places[i][0]),
                                            float3_blend(light[2], light[3], places[i][0]), places[i][1]);
        if (!(float3_largest(float3_abs(blended - light[i]) - light[i] * unseen_error) <= 0)) return false;
    }
    all->job->lit->lanes->blend(light, planes);
    return true;
}

static float3 sky_in(const outdoors *day, float3 direction) { return sane_light(open_light(day, direction, true)); }

static float3 fog_in(const outdoors *day, float3 direction) { return sane_light(fog_light(day, direction)); }

void kst_lit_sky(lit_tile *all, const pixel_set *misses) {
    if (!blend_light(all, sky_in, true, &all->light)) all->job->lit->lanes->sky(all, misses);
}

void kst_lit_fog(lit_tile *all, const pixel_set *hits) {
    uint8_t samples[TILE_PIXELS];
    const uint32_t count =
        blend_light(all, fog_in, !all->job->set.is_rough, &all->ambient) ? 0 : pixel_set_list(hits, samples);
    for (uint32_t i = 0; i < count; i++)
        planes_set(&all->ambient, samples[i], fog_in(&all->job->set.day, sample_ray(all, samples[i]).direction));
    all->job->lit->lanes->fog(all, hits, &all->ambient);
}
