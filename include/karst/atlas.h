// A block set's textures in one picture, so that a rasteriser binds one. One thread at a time may use an atlas.
#ifndef KARST_ATLAS_H
#define KARST_ATLAS_H

#include "blocks.h"

/// Holds its own copy of the pixels.
typedef struct karst_atlas karst_atlas;

/// The options of karst_atlas_create.
typedef struct karst_atlas_desc {
    uint32_t struct_size;
    uint32_t max_side; ///< In pixels; more than 32,768 counts as that. Default: 8192.
    const karst_allocator *allocator;
} karst_atlas_desc;

/// Makes an atlas of no textures, which the caller owns.
KARST_API karst_status karst_atlas_create(const karst_atlas_desc *desc, karst_atlas **atlas);

/// NULL is ignored.
KARST_API void karst_atlas_destroy(karst_atlas *atlas);

/// Lays out every frame of a set's textures. If those have not changed, it does nothing, so call it each frame.
/// If they do not fit, it fails with KARST_ERROR_LIMIT and the atlas stays as it was.
KARST_API karst_status karst_atlas_update(karst_atlas *atlas, const karst_blocks *blocks);

/// An atlas as a picture to upload.
typedef struct karst_atlas_image {
    uint64_t revision;      ///< It rises when the pixels change, and only then.
    uint32_t width, height; ///< In pixels.
    const uint8_t *pixels;  ///< As in karst_texture. They last until the next update.
    const void *reserved_pointer;
} karst_atlas_image;

/// The picture as of the last update. The atlas owns it.
KARST_API karst_atlas_image karst_atlas_pixels(const karst_atlas *atlas);

/// In pixels, from the top left. Sample it at (x, y) + fract(uv) * (width, height), with no filtering.
typedef struct karst_atlas_region {
    uint32_t x, y, width, height; ///< Its corner, and its size.
} karst_atlas_region;

/// Where the frame is that a texture shows at a time, which is as in karst_picture. For the texture 0, or one that is
/// not defined, it is one white pixel.
KARST_API karst_atlas_region karst_atlas_find(const karst_atlas *atlas, uint32_t texture, double seconds);

#endif
