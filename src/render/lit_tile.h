// What the parts of the real-time mode on the CPU share: a picture's plan, and one tile of samples at a time.
#ifndef KARST_RENDER_LIT_TILE_H
#define KARST_RENDER_LIT_TILE_H

#include "render/cache.h"
#include "render/drawing.h"
#include "render/lit.h"
#include "render/occlusion.h"
#include "render/sunlight.h"
#include "voxel/block_table.h"

/// A layer that the camera sees. Its tables are by karst_face, and as long as a vector.
typedef struct lit_layer {
    uint32_t actor;
    float voxel_size;
    bool has_frame, has_blocks;
    actor_frame frame;
    float normal[3][8];
    float sky[3][8]; ///< What the open sky makes of a white matte face.
    float facing[8]; ///< The share of the sun that falls on it.
} lit_layer;

typedef struct lit_plan {
    const light_kernel *lanes;
    float corners[1 << 9][4]; ///< Their openness, for each `around`.
    lit_layer layers[];
} lit_plan;

/// The samples whose rays go on from meeting to meeting.
typedef struct lit_wave {
    uint32_t count;
    uint8_t going[TILE_PIXELS];
    meeting met[TILE_PIXELS]; ///< In the order of `going`, like the light that falls there.
    float3 sunlit[TILE_PIXELS], ambient[TILE_PIXELS];
    lit_ray rays[TILE_PIXELS], mirrored[TILE_PIXELS]; ///< For each sample, like the light so far.
    float3 light[TILE_PIXELS];
} lit_wave;

/// The samples of opaque materials, and the rays that they reflect.
typedef struct polished_samples {
    pixel_set lit, reflecting;
    tile_planes sunlit; ///< What the whole sun would add.
    tile_planes origins, directions, weights;
} polished_samples;

/// One thread's room to work in. It starts as zeros, up to the shares of the sun.
typedef struct lit_tile {
    const drawing *job;
    uint32_t x, y; ///< Of the first sample.
    uint64_t ray_count;
    bool shows_mirrors;             ///< The samples are for now those of the reflected rays.
    tile_planes light;              ///< That reaches the eye, once the tile is done.
    tile_samples samples;           ///< By then the distances are those of the first meetings ahead.
    karst_voxel looks[TILE_PIXELS]; ///< A matte colour, unless the sample needs the wave.
    float openness[TILE_PIXELS];
    tile_planes ambient; ///< The cache's light, if there is one, and later the fog's.
    polished_samples polished;
    occlusion_memory occlusion;
    cache_recall recall;
    sun_rays to_sun;
    waders in_media; ///< Zeros too, if anything is clear.
    lit_wave wave;
} lit_tile;

HOT lens_ray sample_ray(const lit_tile *all, uint32_t sample) {
    if (all->shows_mirrors)
        return (lens_ray){planes_get(&all->polished.origins, sample), planes_get(&all->polished.directions, sample)};
    return ray_through(&all->job->glass, to_float(all->x + sample % TILE_SIDE) + 0.5F,
                       to_float(all->y + sample / TILE_SIDE) + 0.5F);
}

/// NULL for a block, and for a material that is undefined or may be clear.
HOT const karst_material *opaque_material(const karst_blocks *blocks, uint32_t id) {
    const karst_material *material = id ? kst_find_material(blocks, id) : NULL;
    return material && material->transparency == 0 ? material : NULL;
}

/// As kst_stage_meet, for up to TILE_PIXELS rays.
HOT void meet_in_tile(lit_tile *all, const stage_ray *rays, uint32_t count, meeting *met) {
    kst_wade(&all->job->set, all->job->lit->lanes->wade, &all->occlusion, &all->in_media, rays, count, met);
    kst_stage_meet_together(&all->job->set, rays, count, met);
    all->ray_count += count;
}

/// All light but the sun's, as it makes a white matte surface look.
HOT float3 ambient_light(lit_tile *all, const meeting *met, float3 open_sky, float openness) {
    return all->job->cache ? kst_cache_ambient(all->job, &all->recall, met, open_sky, openness) : open_sky * openness;
}

/// What stands for that where the eye is in a medium.
HOT float3 ambient_in_view(const lit_tile *all) {
    return kst_cache_light_in_view(all->job, all->job->set.day.ambient[3]);
}

/// Gives the sky to some samples. Others may get it too.
void kst_lit_sky(lit_tile *all, const pixel_set *misses);

/// Fades some samples into the fog.
void kst_lit_fog(lit_tile *all, const pixel_set *hits);

/// Lights the tile of samples that starts at (x, y) in the view.
void kst_lit_samples(lit_tile *all, uint32_t x, uint32_t y);

/// Lights some samples that have hit something.
void kst_lit_hits(lit_tile *all, pixel_set hits);

/// Adds what the polished samples reflect.
void kst_lit_mirrors(lit_tile *all);

/// Adds some samples' rays to the wave, in order.
void kst_lit_wave_join(lit_tile *all, const pixel_set *chosen);

/// Follows the wave's rays to their ends. So many have their first meetings, and the light there.
void kst_lit_wave_follow(lit_tile *all, uint32_t ready);

#endif
