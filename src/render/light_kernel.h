// The steps that light all of a tile's samples, or many paths, at once in SIMD lanes. Every instruction set gives the
// same bits.
#ifndef KARST_RENDER_LIGHT_KERNEL_H
#define KARST_RENDER_LIGHT_KERNEL_H

#include "render/wading.h"

/// Three numbers for each sample of a tile.
typedef struct tile_planes {
    float of[3][TILE_PIXELS];
} tile_planes;

HOT float3 planes_get(const tile_planes *planes, uint32_t sample) {
    return float3_of(planes->of[0][sample], planes->of[1][sample], planes->of[2][sample]);
}

HOT void planes_set(tile_planes *planes, uint32_t sample, float3 value) {
    for (uint32_t c = 0; c < 3; c++) planes->of[c][sample] = value[c];
}

struct lit_tile;
struct path_picks;
struct path_wave;

typedef struct light_kernel {
    /// Takes those of some samples that are on one layer, or that miss for a layer of UINT32_MAX.
    pixel_set (*select)(const tile_samples *samples, const pixel_set *among, uint32_t number);
    /// Gives some samples of a layer that has a frame their openness and their rays to the sun.
    void (*survey)(struct lit_tile *all, uint32_t number, const pixel_set *chosen);
    /// Lights those of them whose looks are matte, and adds the rest to `others`.
    void (*shade)(struct lit_tile *all, uint32_t number, const pixel_set *chosen, pixel_set *others);
    /// Lights those of them in `others` that are of opaque materials, notes them in `polished` and takes them out.
    void (*polish)(struct lit_tile *all, uint32_t number, const pixel_set *chosen, pixel_set *others);
    /// Weighs the light that the reflecting samples' rays have found, and adds their own.
    void (*add_mirrors)(struct lit_tile *all, const tile_planes *direct);
    /// Gives the sky to some samples.
    void (*sky)(struct lit_tile *all, const pixel_set *chosen);
    /// Fades some samples' light, by their distances, into that of the fog.
    void (*fog)(struct lit_tile *all, const pixel_set *chosen, const tile_planes *fog);
    /// Fills planes from what their corners have, in rows.
    void (*blend)(const float3 corners[4], tile_planes *planes);
    /// The box around some points.
    stage_box (*bound)(const tile_planes *points, const pixel_set *chosen);
    /// Gives a sheaf its offsets, and the box around those that it wants.
    void (*place)(const actor_frame *frame, const tile_planes *points, sheaf *rays);
    /// As kst_develop_pixel, into whole rows of a tile that lie so many bytes apart.
    void (*develop)(const stage *set, const tile_planes *light, uint32_t height, uint8_t *pixels, size_t stride);
    wade_fn *wade;
    /// As path_advance, for paths of which escapes_in_air holds.
    void (*escape)(struct path_wave *wave, const struct path_picks *picks);
    /// Likewise for bounces_off_matte, and queues their shadow rays.
    void (*bounce)(struct path_wave *wave, const struct path_picks *picks);
} light_kernel;

extern const light_kernel kst_light_plain, kst_light_sse41, kst_light_avx2, kst_light_avx512, kst_light_neon,
    kst_light_wasm;

/// Those for the instruction set of a tracer.
const light_kernel *kst_lanes_for(const kernel *tracer);

#endif
