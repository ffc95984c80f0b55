// What the CPU writes and the shaders read, for C and GLSL. Structs are rows of four words, so both lay them out alike.
//
// All that lasts between calls lies in the pool, one array of words that an address indexes:
//
//   a packed chunk   a head, then its words as they are
//   a tail           a head, then its words as they are
//   a head           where the packed words are; where the palette is; the bits in a palette index; nothing
//   a branch         as in record.h, with two addresses for each child: its record and its chunk's head
//   the tables       of a scene: instances, boxes, block sets (looks.h), emitters, the renderer's `lighting`, and leaps
//
// A coordinate here is a cell's plus TREE_BIAS, so that its bits say which cell of each node holds it. A world position
// is counted from an anchor near the camera, as the sum of a high and a low f32.
#ifndef KARST_GPU_CONTRACT_H
#define KARST_GPU_CONTRACT_H

#include "base/shared.h"

#ifndef VULKAN
typedef struct vec4 {
    float x, y, z, w;
} vec4;

typedef struct uvec4 {
    uint32_t x, y, z, w;
} uvec4;

typedef struct gpu_instance gpu_instance;
typedef struct gpu_box gpu_box;
typedef struct gpu_ray gpu_ray;
typedef struct gpu_hit gpu_hit;
typedef struct gpu_depth_map gpu_depth_map;
typedef struct gpu_frame gpu_frame;
#endif

CONSTANT(FRAME_BINDING, 0);
CONSTANT(POOL_BINDING, 1);
CONSTANT(WORK_BINDING, 2);
CONSTANT(LIGHT_BINDING, 3);
CONSTANT(CACHE_BINDING, 4);
CONSTANT(POOL_BUFFERS, 8);
CONSTANT(GROUP_SIDE, 8);
CONSTANT(GROUP_THREADS, 64);
CONSTANT(PICTURE_GROUP_ROWS, 16); ///< Without light, threads are so brief that larger groups start them sooner.

/// The bits that choose a shader's pipeline. They are also its one specialisation constant.
CONSTANT(VARIANT_PAGED, 1);    ///< The pool is more than one buffer.
CONSTANT(VARIANT_DEEP, 2);     ///< Some root is above SHALLOW_LEVELS.
CONSTANT(VARIANT_LONE, 4);     ///< One grid, in perspective, with the camera given in its space.
CONSTANT(VARIANT_DETAILED, 8); ///< Some block has one of the DRAWN_TRAITS.
/// The rest, for pictures without light.
CONSTANT(VARIANT_ANTIALIASED, 16); ///< More than one sample a pixel.
CONSTANT(VARIANT_READS, 32);       ///< The heat map.
CONSTANT(VARIANT_TIES, 64);        ///< A lone grid's camera is so placed that many rays run exactly through edges.
/// The rest, for the shaders with light.
CONSTANT(VARIANT_MATERIALS, 16); ///< Some set has a material.
CONSTANT(VARIANT_CLEAR, 32);     ///< Some material or block may let light through.
CONSTANT(VARIANT_EMITTERS, 64);  ///< Some are sampled directly.
CONSTANT(VARIANT_CACHED, 64);    ///< In its place for `lit`, which seeks no emitters: there is a cache to read.
/// The only one for the shader that ages the cache.
CONSTANT(VARIANT_NEWS, 1); ///< It tells the news, and ends no frame.
CONSTANT(VARIANT_COUNT, 128);
CONSTANT(SHALLOW_LEVELS, 8);

CONSTANT(HEAD_PACKED, 0);
CONSTANT(HEAD_PALETTE, 1);
CONSTANT(HEAD_INDEX_BITS, 2);
CONSTANT(HEAD_WORDS, 4);
CONSTANT(LINK_WORDS, 2);

/// The words in a row of leaps.h's table, by the sides of their blocks along X, Y and Z. Each holds the one before.
CONSTANT(LEAP_2_1_2, 0);
CONSTANT(LEAP_2_2_2, 1);
CONSTANT(LEAP_4_2_2, 2);
CONSTANT(LEAP_4_4_2, 3);
CONSTANT(LEAP_CELLS, 64);

/// Where the renderer's tables start in `lighting`, in words.
CONSTANT(DECODE_WORD, 0);
CONSTANT(ENCODE_WORD, 256);
CONSTANT(SKY_WORD, 1281);

/// The values of karst_render_mode that no variant stands for.
CONSTANT(MODE_SHADED, 5);
CONSTANT(MODE_FLAT, 1);
CONSTANT(MODE_NORMAL, 2);

/// How a ray ended. A ray is unfinished until proved otherwise, so a driver that cuts a loop short lets no sky through.
CONSTANT(OUTCOME_UNFINISHED, 0);
CONSTANT(OUTCOME_MISS, 1);
CONSTANT(OUTCOME_HIT, 2);

/// A picture's work buffer starts with several counts of its rays. Then unfinished pixels mark their tile, in one bit.
CONSTANT(RAY_COUNTS, 32);
CONSTANT(MARKED_SIDE, 16);

/// A trait that blocks have only in the pool: their render class is KARST_TRANSPARENT.
CONSTANT(TRAIT_BLENDED, 0x100);

CONSTANT(MATERIAL_SMOOTHNESS, 0);
CONSTANT(MATERIAL_METAL, 1);
CONSTANT(MATERIAL_EMISSION, 2);
CONSTANT(MATERIAL_TRANSPARENCY, 3);
CONSTANT(MATERIAL_IOR, 4);
CONSTANT(MATERIAL_DENSITY, 5);
CONSTANT(MATERIAL_SCATTERING, 6);
CONSTANT(MATERIAL_WORDS, 7);

/// Farther than anything, yet safe to multiply by a margin. Vulkan does not promise infinities.
#define FAR_AWAY 1e37F

struct gpu_instance {
    uvec4 root;                     ///< Its record, its chunk's head, and the shift to its cells; w: the entity's slot.
    uvec4 first, last;              ///< The reach. w: where its looks start in their table, and how many blocks it has.
    uvec4 pivot;                    ///< The corner, within the reach, that is nearest the anchor. w: its level.
    vec4 pivot_high, pivot_low;     ///< Where that is in the world. w: voxels in a world unit.
    vec4 axes_high[3], axes_low[3]; ///< The grid's, in the world.
    uvec4 names; ///< Its number; its `owner` in the light cache; 1 if it is a level of a grid that is drawn as several.
};

CONSTANT(INSTANCE_QUADS, 13);

/// A node of the tree of boxes: two children, or in a leaf an instance and 0.
struct gpu_box {
    float min[3];
    uint32_t first;
    float max[3];
    uint32_t second;
};

struct gpu_ray {
    vec4 origin_high; ///< w: the most multiples of the direction to go, or below 0 to leave it unfinished.
    vec4 origin_low;
    vec4 direction; ///< Its longest component is from 1 to 2.
};

struct gpu_hit {
    uvec4 cell;   ///< w: its value.
    uvec4 result; ///< The outcome, the face as in a strike, the instance, and the face's inset.
};

/// How depths are stored.
struct gpu_depth_map {
    float offset, times, over; ///< A hit gives offset + times * depth + over / depth...
    float least, most;         ///< ...where the depth is first held above this, and the result below this.
    uint32_t miss;             ///< The bits of a float.
    uint32_t unused_first, unused_second;
};

/// All that one dispatch needs besides the pool.
struct gpu_frame {
    vec4 forward, right, down; ///< A camera_view of samples. forward.w: 1 for parallel rays.
    vec4 forward_low, right_low, down_low;
    vec4 eye_high, eye_low;
    vec4 sky;         ///< How much of `right`, `down` and `forward` is the world's +Y; w: a sample's step, squared.
    uvec4 lone_plane; ///< With VARIANT_LONE, the eye is this corner...
    vec4 lone_offset; ///< ...and this much more, up to a half. w: world units in a voxel.
    vec4 middle;      ///< The picture's, in samples; z: a sample's share of a pixel.
    gpu_depth_map depth_map;
    gpu_instance lone;
    uint32_t instances, boxes, looks, lighting; ///< The tables' addresses.
    uint32_t root_box, page_shift, mode, antialias;
    uint32_t width, first_row, end_row, swaps_red_and_blue; ///< In a batch, the width is the number of rays.
    uint32_t colors, depths; ///< Where they go in the work buffer, or 0. Hits are colours.
    float nearest, depth_span;
    uint32_t milliseconds;
    uint32_t radiance;                   ///< Like `colors`.
    uint32_t emitter_top, emitter_grids; ///< The addresses of the two parts of render/emitter_sample.h's list.
    uint32_t leaps;                      ///< That table's address.
};

SHARED uint32_t swapped_red_and_blue(uint32_t color) {
    return (color & 0xFF00FF00U) | (color >> 16 & 0xFFU) | (color & 0xFFU) << 16;
}

SHARED float mapped_depth(float depth, gpu_depth_map map) {
    const float held = MAX(depth, map.least);
    const float mapped = map.offset + map.times * held + (map.over != 0.0F ? map.over / held : 0.0F);
    return MIN(MAX(mapped, 0.0F), map.most);
}

#endif
