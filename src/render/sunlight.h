// How much of the sun reaches a point for each of some samples of a tile.
#ifndef KARST_RENDER_SUNLIGHT_H
#define KARST_RENDER_SUNLIGHT_H

#include "render/light_kernel.h"

/// The caller fills in the rays: `wanted` and their `origins` for those in the open, and the list for those in media.
typedef struct sun_rays {
    pixel_set wanted;
    pixel_set open, dimmed; ///< The results: those that get all of the sun, and those that get their `shares`.
    uint32_t alone_count;
    tile_planes origins;
    tile_planes exits; ///< Where rays came out of media.
    float3 shares[TILE_PIXELS];
    uint8_t owners[TILE_PIXELS]; ///< The sample of each ray in the list.
    shadow_ray alone[TILE_PIXELS];
    meeting met[TILE_PIXELS];
} sun_rays;

HOT void sun_rays_add_alone(sun_rays *rays, uint32_t sample, const shadow_ray *shadow) {
    rays->owners[rays->alone_count] = (uint8_t)sample;
    rays->alone[rays->alone_count++] = *shadow;
}

struct lit_tile;

/// Finds the share of the sun for each of a tile's rays to it, and empties their list.
void kst_sun_rays_trace(struct lit_tile *all);

HOT float3 sun_share(const sun_rays *rays, uint32_t sample) {
    return pixel_set_has(&rays->dimmed, sample) ? rays->shares[sample] : float3_all(pixel_set_has(&rays->open, sample));
}

#endif
