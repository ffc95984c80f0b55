// Sprites: one frame's tilemaps, map views and whatever else is flat, as sorted quads in batches. A host rasterises
// them with atlas.h, or has them drawn here. One thread at a time may use a list.
#ifndef KARST_SPRITES_H
#define KARST_SPRITES_H

#include "tilemap.h"

/// A list of sprites for one frame.
typedef struct karst_sprites karst_sprites;

/// The most sprites in a list.
#define KARST_SPRITES_MAX 0x400000U

enum {
    KARST_SPRITE_OPAQUE = 1 << 0, ///< Its texture's alpha is ignored.
    KARST_SPRITE_CUTOUT = 1 << 1, ///< Its texels with an alpha below 128 are holes, and the others opaque.
};

/// A parallelogram in the world. Byte by byte, in sRGB, it shows mix(texel * tint, wash, the wash's alpha), which is
/// blended by the texel's alpha times the tint's.
typedef struct karst_sprite {
    karst_dvec3 corner;       ///< Where the top left of its texture is.
    karst_dvec3 across, down; ///< From there to the top right, and to the bottom left.
    /// Sprites are drawn by rising `order`, then `layer`, then `depth`, and then as they were added. The depth of an
    /// upright tile is how far down its plane its centre lies: its Y, or minus that if Y points up. Others have 0.
    double depth;
    int32_t order, layer;     ///< See `depth`.
    uint32_t texture;         ///< Its id in the batch's block set, or 0 for plain white.
    uint32_t flags;           ///< Any of KARST_SPRITE_*.
    uint8_t tint[4], wash[4]; ///< Each is sRGB and alpha.
} karst_sprite;

/// A run of sprites that need the same atlas, and so one draw call.
typedef struct karst_sprite_batch {
    const karst_blocks *blocks;  ///< NULL if none of them has a texture.
    const karst_sprite *sprites; ///< The list owns them.
    size_t count;                ///< The length of `sprites`.
} karst_sprite_batch;

/// The options of karst_sprites_create.
typedef struct karst_sprites_desc {
    uint32_t struct_size;
    uint32_t reserved;
    const karst_allocator *allocator;
} karst_sprites_desc;

/// Makes a list, which the caller owns.
KARST_API karst_status karst_sprites_create(const karst_sprites_desc *desc, karst_sprites **sprites);

/// NULL is ignored.
KARST_API void karst_sprites_destroy(karst_sprites *sprites);

/// Empties the list for a picture of this size. Only tiles that the camera may see are added from then on. The list
/// borrows the block sets of all that is added, until it is next begun.
KARST_API karst_status karst_sprites_begin(karst_sprites *sprites, const karst_camera *camera, uint32_t width,
                                           uint32_t height);

/// Adds the tiles of all a scene's tilemaps, but for those in disabled subtrees.
KARST_API karst_status karst_sprites_add_tilemaps(karst_sprites *sprites, const karst_scene *scene);

/// Adds copies of the host's own. `blocks` may be NULL if none has a texture.
KARST_API karst_status karst_sprites_add(karst_sprites *sprites, const karst_blocks *blocks, const karst_sprite *added,
                                         size_t count);

/// Sorts the list, and points `*batches` at all of it, from back to front, until it next changes.
KARST_API karst_status karst_sprites_batches(karst_sprites *sprites, const karst_sprite_batch **batches, size_t *count);

/// Draws the list over the caller's picture, whose pixels are as in karst_picture and whose size was given to
/// karst_sprites_begin. Animated textures show the time `seconds`.
KARST_API karst_status karst_sprites_draw(karst_sprites *sprites, double seconds, uint8_t *pixels);

#endif
