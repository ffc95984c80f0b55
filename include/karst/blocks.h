// Voxel values, and the block set that says what they mean.
//
// Any number of threads may read a set that nobody is changing. Changing one changes every grid that shares it, so
// nobody may be reading those. A frozen grid keeps the set as it was when frozen.
#ifndef KARST_BLOCKS_H
#define KARST_BLOCKS_H

#include "base.h"

/// 0 is air. With a top byte of 0 the rest is a block id; otherwise the top byte is a material and the rest is sRGB.
typedef uint32_t karst_voxel;

/// An empty cell.
#define KARST_AIR 0U
/// The material of an ordinary colour. It cannot be changed.
#define KARST_MATTE 255U
/// A colour of a material from 1 to 255.
#define KARST_VOXEL(material, r, g, b)                                                                                 \
    ((karst_voxel)(material) << 24 | (karst_voxel)(r) << 16 | (karst_voxel)(g) << 8 | (karst_voxel)(b))
/// An ordinary colour. Black is not air.
#define KARST_RGB(r, g, b) KARST_VOXEL(KARST_MATTE, r, g, b)
/// The greatest block id.
#define KARST_BLOCK_MAX 0xFFFFFFU
/// The longest name or tag, in bytes.
#define KARST_NAME_MAX 1023

/// How a surface answers light, and how the matter behind it answers force. All zeros is plain matte.
typedef struct karst_material {
    uint32_t struct_size;
    float smoothness;   ///< 0 (rough) to 1 (a mirror finish).
    float metal;        ///< 0 to 1.
    float emission;     ///< Radiance as a multiple of the voxel's colour; 0 or more.
    float transparency; ///< 0 (opaque) to 1.
    float ior;          ///< Index of refraction, 1 to 4. Default: 1.5.
    float density;      ///< Extinction per voxel inside glass or a medium; 0 or more.
    float scattering;   ///< The share of that extinction which scatters, 0 (glass) to 1 (cloud).
    float strength;     ///< What a blast's power must exceed to remove it; 0 or more. Earth is 1, wood 2 and stone 4.
    float weight;       ///< Its mass relative to ordinary matter, such as water; 1/1024 to 1024. Default: 1.
} karst_material;

/// The greatest width or height of a texture, in pixels.
#define KARST_TEXTURE_MAX_SIDE 4096
/// The most pixels in all the frames of one texture.
#define KARST_TEXTURE_MAX_PIXELS 0x1000000U

/// A picture for blocks' faces. It is drawn with no filtering, once across each voxel: upright on the sides, and with
/// its top towards -Z on top and +Z below.
typedef struct karst_texture {
    uint32_t struct_size;
    uint32_t width, height; ///< Of one frame, up to KARST_TEXTURE_MAX_SIDE.
    uint32_t frames; ///< More than one make it animated; all together have up to KARST_TEXTURE_MAX_PIXELS. Default: 1.
    uint32_t frame_ms; ///< How long each shows. Default: 100.
    uint32_t reserved;
    const char *name;      ///< Not empty, and unique among its set's textures.
    const uint8_t *pixels; ///< sRGB red, green, blue and alpha, from the top row, frame after frame.
} karst_texture;

/// A part of a block's shape, in sixteenths of its cell: each `min` is below its `max`, which is up to 16.
typedef struct karst_block_box {
    uint8_t min[3], max[3]; ///< Its corners, as x, y and z.
} karst_block_box;

/// One of several ways that a block may look. Each cell takes one by its position and the set's seed.
typedef struct karst_block_variant {
    uint32_t weight;      ///< Up to 65,535. Default: 1.
    karst_voxel look;     ///< Its colour; the material stays the block's. Default: the block's.
    uint32_t textures[6]; ///< Default, face by face: the block's.
} karst_block_variant;

/// How a block is drawn, which is also the order of a rasteriser's passes.
typedef int32_t karst_render_class;
enum {
    KARST_OPAQUE = 0,      ///< Alpha is ignored.
    KARST_CUTOUT = 1,      ///< Texels with an alpha below 128 are holes.
    KARST_TRANSPARENT = 2, ///< Blended, by the texel's alpha times 1 - the material's transparency.
};

/// Which neighbours' faces a block hides, where it covers all of one.
typedef int32_t karst_hiding;
enum {
    KARST_HIDES_DEFAULT = 0, ///< All if it is opaque, none if cutout, and its like if transparent.
    KARST_HIDES_ALL = 1,     ///< Those of any voxel.
    KARST_HIDES_LIKE = 2,    ///< Only those of the same block.
    KARST_HIDES_NONE = 3,    ///< No neighbour's.
};

/// With no flags a block collides, supports what rests on it, and can be walked on.
enum {
    KARST_BLOCK_NO_COLLISION = 1 << 0, ///< Bodies and characters pass through it.
    KARST_BLOCK_NO_SUPPORT = 1 << 1,   ///< It is no column's surface, and after a cut holds up only its kind.
    KARST_BLOCK_NO_WALKING = 1 << 2,   ///< No path leads over it.
    KARST_BLOCK_LIQUID = 1 << 3,       ///< Characters swim in it, and bodies float.
    KARST_BLOCK_SMOOTH = 1 << 4,       ///< The hybrid mesher rounds it off.
};

/// The most tags, boxes and variants that one block may have, each.
#define KARST_BLOCK_MAX_PARTS 64

/// A named kind of voxel.
typedef struct karst_block {
    uint32_t struct_size;
    /// Its colour and material, as from KARST_RGB or KARST_VOXEL. The colour multiplies the textures. Default: matte
    /// white if it has any, and otherwise grey.
    karst_voxel look;
    const char *name;                ///< Not empty, and unique in its set.
    uint32_t textures[6];            ///< Their ids, or 0 for none, on the faces -X, +X, -Y, +Y, -Z and +Z.
    karst_render_class render_class; ///< Default: opaque.
    karst_hiding hides;              ///< Which of its neighbours' faces are left out.
    uint32_t flags;                  ///< KARST_BLOCK_NO_COLLISION and the rest.
    float glow;                      ///< It shines with this many times its own colour, from 0 to 1000.
    /// Another block, whose colours and textures this one shows while the voxel above has a full underside.
    karst_voxel covered;
    uint32_t tag_count, box_count, variant_count; ///< The lengths of the three arrays below.
    const char *const *tags;                      ///< Words for the host's own use, like names.
    const karst_block_box *boxes;                 ///< Its shape; they may overlap. Default: the whole cell.
    const karst_block_variant *variants;          ///< If there are any, every cell shows one of them.
} karst_block;

/// A block set: the blocks, textures and materials of any number of grids.
typedef struct karst_blocks karst_blocks;

/// The options of karst_blocks_create.
typedef struct karst_blocks_desc {
    uint32_t struct_size;
    uint32_t reserved;
    const karst_allocator *allocator;
} karst_blocks_desc;

/// Makes a set with no blocks and only the matte material. The caller owns one reference; each grid takes its own.
KARST_API karst_status karst_blocks_create(const karst_blocks_desc *desc, karst_blocks **blocks);

/// Gives up the caller's reference. NULL is ignored. Any thread.
KARST_API void karst_blocks_destroy(karst_blocks *blocks);

/// Gives the id of an equal material, adding it if there is none. Fails when ids 1 to 254 are all taken.
KARST_API karst_status karst_blocks_add_material(karst_blocks *blocks, const karst_material *material, uint32_t *id);

/// Defines or changes the material with an id from 1 to 254.
KARST_API karst_status karst_blocks_set_material(karst_blocks *blocks, uint32_t id, const karst_material *material);

/// Frees a material's id for another. Refuses one that a block has, or that a colour voxel has, as karst_blocks_remove
/// finds those.
KARST_API karst_status karst_blocks_remove_material(karst_blocks *blocks, uint32_t id);

/// Fills in `material`, whose `struct_size` the caller sets, and tells whether the id is defined. An undefined
/// material reads, and is drawn, as matte.
KARST_API bool karst_blocks_material(const karst_blocks *blocks, uint32_t id, karst_material *material);

/// Adds a copy of a texture, and gives its id. Ids count up from 1, and none is given twice.
KARST_API karst_status karst_blocks_add_texture(karst_blocks *blocks, const karst_texture *texture, uint32_t *id);

/// Changes a texture, on every block that has it.
KARST_API karst_status karst_blocks_set_texture(karst_blocks *blocks, uint32_t id, const karst_texture *texture);

/// Refuses a texture that a block still has.
KARST_API karst_status karst_blocks_remove_texture(karst_blocks *blocks, uint32_t id);

/// The id of the texture with this name, or 0.
KARST_API uint32_t karst_blocks_find_texture(const karst_blocks *blocks, const char *name);

/// As karst_blocks_get, for a texture.
KARST_API bool karst_blocks_texture(const karst_blocks *blocks, uint32_t id, karst_texture *texture);

/// The highest id that a texture has had.
KARST_API uint32_t karst_blocks_last_texture_id(const karst_blocks *blocks);

/// Adds a copy of a block, and gives its id, which is also its voxel value. That is above all that the set has had.
KARST_API karst_status karst_blocks_add(karst_blocks *blocks, const karst_block *block, karst_voxel *id);

/// Defines or changes the block with an id, which may be up to 65,536 above all others. No voxel is touched, yet all
/// with that value change.
KARST_API karst_status karst_blocks_set(karst_blocks *blocks, karst_voxel id, const karst_block *block);

/// Refuses a block that another shows when covered, or that a voxel holds in any editable grid of this set. An endless
/// grid counts as holding every block that its edits or its built-in generator use, loaded or not. It reads those
/// grids, so nobody may be editing them.
KARST_API karst_status karst_blocks_remove(karst_blocks *blocks, karst_voxel id);

/// Gives a set all the blocks, textures, materials and the seed of another, id for id, and no others. Like
/// karst_blocks_remove, it refuses to leave a voxel without its block. Materials that `source` lacks are kept.
KARST_API karst_status karst_blocks_replace(karst_blocks *blocks, const karst_blocks *source);

/// Gives the value that means in `blocks` what `value` does in `source`, as a paste would: a block goes by its name,
/// and a material by its properties. What the set lacks is added, with its textures and the block that it shows when
/// covered. If it lacks nothing, it does not change.
KARST_API karst_status karst_blocks_translate(karst_blocks *blocks, const karst_blocks *source, karst_voxel value,
                                              karst_voxel *translated);

/// A hash of all that the set defines, to tell when it has changed. It is only worked out anew after a change.
KARST_API uint64_t karst_blocks_hash(const karst_blocks *blocks);

/// Adds the built-in blocks and their textures, listed in docs/block-files.md. Names that the set has already are kept.
KARST_API karst_status karst_blocks_add_builtin(karst_blocks *blocks);

/// The id of the block with this name, or KARST_AIR.
KARST_API karst_voxel karst_blocks_find(const karst_blocks *blocks, const char *name);

/// Fills in `block`, whose `struct_size` the caller sets, with its look, its hiding and its weights resolved, and tells
/// whether the id is defined. What it points to lasts until the set next changes, and may be passed to that change.
KARST_API bool karst_blocks_get(const karst_blocks *blocks, karst_voxel id, karst_block *block);

/// The highest id that a block has had. Lower ones may be undefined.
KARST_API uint32_t karst_blocks_last_id(const karst_blocks *blocks);

/// Whether a value is a block with this tag.
KARST_API bool karst_blocks_has_tag(const karst_blocks *blocks, karst_voxel value, const char *tag);

/// Sets the number from which cells choose their variants. It starts as 0.
KARST_API karst_status karst_blocks_set_seed(karst_blocks *blocks, uint32_t seed);

/// The number from which cells choose their variants.
KARST_API uint32_t karst_blocks_seed(const karst_blocks *blocks);

/// The colour and material of any value from afar: a block's look times the mean of its top texture, or the value
/// itself if it is a colour or air. A block id that the set does not define is matte magenta.
KARST_API karst_voxel karst_blocks_look(const karst_blocks *blocks, karst_voxel value);

#endif
