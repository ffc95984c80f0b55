// What the shaders with light read besides contract.h, for C and GLSL.
//
// A table of bounce light is three arrays, each with an item for every slot: tallies, check words and cache_showns.
// All of a free slot is zeros.
#ifndef KARST_GPU_LIGHT_CONTRACT_H
#define KARST_GPU_LIGHT_CONTRACT_H

#ifdef VULKAN
// GLSL keeps `.length` for arrays.
#define length length_left
#endif

#include "gpu/contract.h"
#include "render/cache_patch.h"
#include "render/exposure.h"

/// A film lies in the work buffer as the CPU's does.
CONSTANT(GRAIN_QUADS, 4);

/// A frame's sums are whole numbers of 64 bits, as Vulkan promises no atomic floats. So their order does not matter.
STRUCT(gpu_tally) {
    cache_history past;
    uint32_t low[CACHE_PARTS], high[CACHE_PARTS];
};

/// A path's light, on its way to the patches that it began in. Laid out as `outdoors` is.
STRUCT(gpu_gift) {
    cache_spot spot;
    float voxel_size, openness;
    uint32_t tiers; ///< 0 if the path was cut short.
    uint32_t unused;
    float3 point, normal, light;
};

/// While the cache is filled, the work buffer is an array of gifts, but for the counts of rays and of gifts.
CONSTANT(GIFT_COUNT_WORD, RAY_COUNTS);
CONSTANT(FIRST_GIFT, 2);

STRUCT(gpu_light) {
    outdoors day;
    lens glass;
    uint32_t first_turn, end_turn; ///< Which of each pixel's paths to follow, or which of a frame's probers to run.
    uint32_t probers;              ///< The threads that share a frame's rays for the cache.
    uint32_t prober_rays;          ///< Each may trace this many...
    uint32_t probe_rays;           ///< ...and begins no probe with fewer than this left.
    uint32_t checks, showns;       ///< Where those arrays start in the table, in words.
    uint32_t tally_words;
    cache_frame cache;
    cache_news news;
};

#endif
