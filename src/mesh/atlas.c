// Packs every frame of a set's textures onto shelves, tallest first, in one picture.
#include "base/array.h"
#include "base/bits.h"
#include "base/desc.h"
#include "base/error.h"
#include "voxel/appearance.h"

#include <karst/atlas.h>
#include <stdlib.h>

enum { DEFAULT_MAX_SIDE = 8192, LARGEST_SIDE = 1 << 15, PIXEL_BYTES = 4 };

typedef struct atlas_texture {
    uint64_t hash; ///< Of its definition, to notice a change by.
    uint32_t id, width, height, frame_ms;
    uint32_t frames; ///< 0 if it is not defined.
    size_t first_spot;
} atlas_texture;

/// A frame's top left corner.
typedef struct atlas_spot {
    uint16_t x, y;
} atlas_spot;

typedef struct atlas_layout {
    ARRAY(atlas_texture) textures; ///< By id. The first is the white pixel.
    ARRAY(atlas_spot) spots;
    uint32_t width, height;
    uint8_t *pixels;
} atlas_layout;

struct karst_atlas {
    karst_allocator allocator;
    uint32_t max_side;
    uint64_t revision;
    atlas_layout layout;
};

static const uint8_t white_pixel[PIXEL_BYTES] = {255, 255, 255, 255};
static const texture_def white = {
    .about = {.width = 1, .height = 1, .frames = 1, .frame_ms = 1, .pixels = white_pixel}};

static const texture_def *texture_to_pack(const karst_blocks *blocks, uint32_t id) {
    return id ? kst_texture_def(blocks, id) : &white;
}

static size_t picture_bytes(const atlas_layout *layout) { return (size_t)layout->width * layout->height * PIXEL_BYTES; }

static void free_layout(const karst_allocator *allocator, atlas_layout *layout) {
    ARRAY_FREE(allocator, &layout->textures);
    ARRAY_FREE(allocator, &layout->spots);
    kst_release(allocator, layout->pixels, picture_bytes(layout));
}

static int by_id(const void *a, const void *b) {
    const atlas_texture *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static int tallest_first(const void *a, const void *b) {
    const atlas_texture *first = a, *second = b;
    if (first->height != second->height) return first->height > second->height ? -1 : 1;
    if (first->width != second->width) return first->width > second->width ? -1 : 1;
    return by_id(a, b);
}

/// Gives the number of pixels in all their frames.
static karst_status list_textures(const karst_allocator *allocator, const karst_blocks *blocks, atlas_layout *layout,
                                  uint64_t *area) {
    const uint32_t last = blocks ? karst_blocks_last_texture_id(blocks) : 0;
    size_t spots = 0;
    for (uint32_t id = 0; id <= last; id++) {
        const texture_def *def = texture_to_pack(blocks, id);
        atlas_texture listed = {.id = id};
        if (def) {
            const karst_texture *about = &def->about;
            listed =
                (atlas_texture){def->head.hash, id, about->width, about->height, about->frame_ms, about->frames, spots};
        }
        TRY(ARRAY_PUSH(allocator, &layout->textures, listed));
        spots += listed.frames;
        *area += (uint64_t)listed.width * listed.height * listed.frames;
    }
    return ARRAY_RESERVE(allocator, &layout->spots, spots);
}

/// Tells whether the textures, tallest first, fit a square.
static bool shelve(atlas_layout *layout, uint32_t side) {
    uint32_t x = side, y = 0;
    layout->width = side;
    layout->height = 0;
    for (size_t i = 0; i < layout->textures.count; i++) {
        const atlas_texture *texture = &layout->textures.items[i];
        for (uint32_t frame = 0; frame < texture->frames; frame++, x += texture->width) {
            if (x + texture->width > side) {
                x = 0;
                y = layout->height;
                layout->height += texture->height;
                if (texture->width > side || layout->height > side) return false;
            }
            layout->spots.items[texture->first_spot + frame] = (atlas_spot){(uint16_t)x, (uint16_t)y};
        }
    }
    return true;
}

/// Takes the least power of two that is wide enough, or else `max_side`.
static karst_status arrange(atlas_layout *layout, uint64_t area, uint32_t max_side) {
    qsort(layout->textures.items, layout->textures.count, sizeof(atlas_texture), tallest_first);
    for (uint32_t side = 1; (uint64_t)side * side < area || !shelve(layout, side); side = MIN(2 * side, max_side)) {
        if (side < max_side) continue;
        return FAIL(KARST_ERROR_LIMIT,
                    "the textures' frames and one white pixel, %llu pixels in all, do not fit an atlas of %u by %u; "
                    "raise max_side",
                    (unsigned long long)area, max_side, max_side);
    }
    qsort(layout->textures.items, layout->textures.count, sizeof(atlas_texture), by_id);
    return KARST_OK;
}

static void paint(const atlas_layout *layout, const atlas_texture *texture, const uint8_t *source) {
    const size_t row_bytes = (size_t)texture->width * PIXEL_BYTES;
    for (uint32_t frame = 0; frame < texture->frames; frame++) {
        const atlas_spot spot = layout->spots.items[texture->first_spot + frame];
        for (size_t y = spot.y; y < spot.y + texture->height; y++, source += row_bytes) {
            memcpy(layout->pixels + (y * layout->width + spot.x) * PIXEL_BYTES, source, row_bytes);
        }
    }
}

static karst_status lay_out(const karst_atlas *atlas, const karst_blocks *blocks, atlas_layout *layout) {
    uint64_t area = 0;
    TRY(list_textures(&atlas->allocator, blocks, layout, &area));
    TRY(arrange(layout, area, atlas->max_side));
    layout->pixels = kst_allocate_zeroed(&atlas->allocator, picture_bytes(layout));
    if (!layout->pixels) return KARST_ERROR_MEMORY;
    for (uint32_t id = 0; id < layout->textures.count; id++) {
        const texture_def *def = texture_to_pack(blocks, id);
        if (def) paint(layout, &layout->textures.items[id], def->about.pixels);
    }
    return KARST_OK;
}

static bool same_picture(const atlas_layout *a, const atlas_layout *b) {
    return a->pixels && a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, picture_bytes(a)) == 0;
}

static karst_status rebuild(karst_atlas *atlas, const karst_blocks *blocks) {
    atlas_layout fresh = {0};
    const karst_status status = lay_out(atlas, blocks, &fresh);
    if (status != KARST_OK) {
        free_layout(&atlas->allocator, &fresh);
        return status;
    }
    atlas->revision += !same_picture(&atlas->layout, &fresh);
    free_layout(&atlas->allocator, &atlas->layout);
    atlas->layout = fresh;
    return KARST_OK;
}

karst_status karst_atlas_create(const karst_atlas_desc *desc, karst_atlas **atlas) {
    REQUIRE(atlas);
    karst_atlas_desc options;
    karst_atlas draft = {0};
    TRY(DESC_READ(karst_atlas_desc, &options, desc));
    TRY(kst_allocator_read(&draft.allocator, options.allocator));
    // A host may pass on whatever its device allows.
    draft.max_side = options.max_side ? MIN(options.max_side, LARGEST_SIDE) : DEFAULT_MAX_SIDE;
    TRY(rebuild(&draft, NULL));
    karst_atlas *made = kst_allocate(&draft.allocator, sizeof *made);
    if (!made) {
        free_layout(&draft.allocator, &draft.layout);
        return KARST_ERROR_MEMORY;
    }
    *made = draft;
    *atlas = made;
    return KARST_OK;
}

void karst_atlas_destroy(karst_atlas *atlas) {
    if (!atlas) return;
    free_layout(&atlas->allocator, &atlas->layout);
    kst_release(&atlas->allocator, atlas, sizeof *atlas);
}

static bool holds_textures(const atlas_layout *layout, const karst_blocks *blocks) {
    if (layout->textures.count - 1 != karst_blocks_last_texture_id(blocks)) return false;
    for (uint32_t id = 1; id < layout->textures.count; id++) {
        const texture_def *def = kst_texture_def(blocks, id);
        if (layout->textures.items[id].hash != (def ? def->head.hash : 0)) return false;
    }
    return true;
}

karst_status karst_atlas_update(karst_atlas *atlas, const karst_blocks *blocks) {
    REQUIRE(atlas);
    REQUIRE(blocks);
    return holds_textures(&atlas->layout, blocks) ? KARST_OK : rebuild(atlas, blocks);
}

karst_atlas_image karst_atlas_pixels(const karst_atlas *atlas) {
    if (!atlas) return (karst_atlas_image){0};
    return (karst_atlas_image){atlas->revision, atlas->layout.width, atlas->layout.height, atlas->layout.pixels, NULL};
}

karst_atlas_region karst_atlas_find(const karst_atlas *atlas, uint32_t texture, double seconds) {
    if (!atlas) return (karst_atlas_region){0};
    const atlas_layout *layout = &atlas->layout;
    const bool is_defined = texture < layout->textures.count && layout->textures.items[texture].frames;
    const atlas_texture *found = &layout->textures.items[is_defined ? texture : 0];
    const uint32_t frame = frame_at(milliseconds_of(seconds), found->frame_ms, found->frames);
    const atlas_spot spot = layout->spots.items[found->first_spot + frame];
    return (karst_atlas_region){spot.x, spot.y, found->width, found->height};
}
