// Reads a PNG picture as heights, and another picture as their colours. The pixel (x, y) is the column (x, z).
#include "io/import_heightmap.h"

#include "base/bits.h"
#include "base/error.h"
#include "io/image.h"
#include "io/imports.h"
#include "io/input.h"
#include "io/loading.h"
#include "io/png.h"

enum {
    MAX_PIXELS = 1 << 29,
    LONGEST_SIDE = 1 << 16,
    WHITE = UINT16_MAX,
    DEFAULT_WHITE_HEIGHT = 255,
    MAX_WHITE_HEIGHT = WHITE,
    NO_GROUND = -1,
    BORDERED_SPAN = BUILD_SPAN + 2,
};

/// Noise under a tall white has walls that no memory would hold.
#define MAX_SURFACE (1ULL << 31)

typedef struct heightmap {
    const karst_load_desc *desc;
    uint32_t white_height;
    png_samples heights;
    rgba_picture colors; ///< It has no pixels without a colour map.
    byte_array height_bytes, color_bytes;

    // What the pixels have shown so far.
    uint32_t darkest, brightest;
    bool has_hues;

    height_ramp ramp;
    int32_t tops[BORDERED_SPAN][BORDERED_SPAN]; ///< The y of each top voxel, in the tile and one column around it.
    terrain_tile tile;
} heightmap;

HOT uint32_t channel_of(const png_samples *picture, const uint8_t *pixel, uint32_t channel) {
    return picture->channel_bytes == 1 ? pixel[channel] : load_u16(pixel + 2 * channel);
}

static int32_t height_of(const heightmap *map, uint32_t level) {
    return (int32_t)((level * map->white_height + WHITE / 2) / WHITE);
}

HOT int32_t read_top(heightmap *map, uint32_t x, uint32_t z) {
    const png_samples *picture = &map->heights;
    if (x >= picture->width || z >= picture->height) return NO_GROUND;
    const uint8_t *pixel =
        picture->bytes + ((size_t)z * picture->width + x) * picture->channels * picture->channel_bytes;
    if (picture->channels % 2 == 0 && channel_of(picture, pixel, picture->channels - 1) == 0) return NO_GROUND;
    const uint32_t step = picture->channels > 2;
    const uint32_t red = channel_of(picture, pixel, 0), green = channel_of(picture, pixel, step),
                   blue = channel_of(picture, pixel, 2 * step);
    const uint16_t *clear = picture->clear_color;
    if (picture->has_clear_color && red == clear[0] && green == clear[1] && blue == clear[2]) return NO_GROUND;

    const uint32_t brightness = (54 * red + 183 * green + 19 * blue + 128) >> 8; // Rec. 709, and exact for grey.
    const uint32_t level = picture->channel_bytes == 1 ? brightness * (WHITE / UINT8_MAX) : brightness;
    map->has_hues |= red != green || green != blue;
    map->darkest = MIN(map->darkest, level);
    map->brightest = MAX(map->brightest, level);
    return height_of(map, level);
}

/// A column is surface as far down as a lower neighbour bares it. Gives how many voxels of surface the tile has.
static uint64_t read_columns(heightmap *map) {
    terrain_tile *tile = &map->tile;
    for (uint32_t z = 0; z < BORDERED_SPAN; z++) {
        for (uint32_t x = 0; x < BORDERED_SPAN; x++)
            map->tops[z][x] = read_top(map, (uint32_t)tile->x + x - 1, (uint32_t)tile->z + z - 1);
    }
    uint64_t surface = 0;
    for (uint32_t z = 0; z < BUILD_SPAN; z++) {
        for (uint32_t x = 0; x < BUILD_SPAN; x++) {
            const int32_t y = map->tops[z + 1][x + 1];
            const int32_t around[] = {map->tops[z][x + 1], map->tops[z + 2][x + 1], map->tops[z + 1][x],
                                      map->tops[z + 1][x + 2]};
            int32_t buried = MAX(y, 0), lowest = y;
            for (int i = 0; i < 4; i++) {
                if (around[i] != NO_GROUND) buried = MIN(buried, around[i] + 1);
                lowest = MIN(lowest, around[i]);
            }
            tile->columns[z][x] = (column_heights){buried, y + 1};
            surface += (uint32_t)(y - lowest);
        }
    }
    return surface;
}

/// The pixels, of `pixels` along a side, that lie over one of its `columns`: at least the one over its middle.
static void cover(uint64_t column, uint64_t columns, uint64_t pixels, size_t *first, size_t *end) {
    const bool is_finer = pixels > columns;
    *first = (size_t)(is_finer ? column * pixels / columns : (2 * column + 1) * pixels / (2 * columns));
    *end = is_finer ? (size_t)((column + 1) * pixels / columns) : *first + 1;
}

static karst_voxel mean_color(const rgba_picture *picture, size_t left, size_t right, size_t top, size_t bottom) {
    uint64_t sums[3] = {0};
    for (size_t y = top; y < bottom; y++) {
        for (size_t x = left; x < right; x++) {
            for (size_t c = 0; c < 3; c++) sums[c] += picture->pixels[4 * (y * picture->width + x) + c];
        }
    }
    const uint64_t count = (uint64_t)(right - left) * (bottom - top);
    for (size_t c = 0; c < 3 && count > 1; c++) sums[c] = (sums[c] + count / 2) / count;
    return KARST_RGB(sums[0], sums[1], sums[2]);
}

static void read_colors(heightmap *map) {
    terrain_tile *tile = &map->tile;
    const uint32_t width = MIN(map->heights.width - (uint32_t)tile->x, BUILD_SPAN),
                   length = MIN(map->heights.height - (uint32_t)tile->z, BUILD_SPAN);
    size_t lefts[BUILD_SPAN], rights[BUILD_SPAN], top, bottom;
    for (uint32_t x = 0; x < width; x++)
        cover((uint32_t)tile->x + x, map->heights.width, map->colors.width, &lefts[x], &rights[x]);
    for (uint32_t z = 0; z < length; z++) {
        cover((uint32_t)tile->z + z, map->heights.height, map->colors.height, &top, &bottom);
        for (uint32_t x = 0; x < width; x++)
            tile->colors[z][x] = mean_color(&map->colors, lefts[x], rights[x], top, bottom);
    }
}

static uint32_t tiles_along(uint32_t pixels) { return (pixels + BUILD_SPAN - 1) / BUILD_SPAN; }

static uint32_t tile_count(const heightmap *map) {
    return tiles_along(map->heights.width) * tiles_along(map->heights.height);
}

/// Tells whether any of the tile is in the options' box.
static bool turn_to_tile(heightmap *map, uint32_t number) {
    const int32_t x = map->tile.x = (int32_t)(number % tiles_along(map->heights.width) * BUILD_SPAN);
    const int32_t z = map->tile.z = (int32_t)(number / tiles_along(map->heights.width) * BUILD_SPAN);
    const karst_box *box = map->desc->box;
    return !box || (cube_meets(x, box->min.x, box->max.x) && cube_meets(z, box->min.z, box->max.z));
}

static void note_surprises(const heightmap *map) {
    enum { LEAST_RELIEF = 32 };
    const png_samples *heights = &map->heights;
    if (map->has_hues) NOTE(map->desc, "the heightmap is not grey, so its brightness is taken for the height");
    const int32_t relief = map->ramp.highest - map->ramp.lowest;
    if (heights->channel_bytes == 2 && !map->desc->white_height && map->darkest < map->brightest &&
        relief < LEAST_RELIEF) {
        NOTE(map->desc,
             "its levels, from %u to %u, make only %d voxels of relief; a white height of %d gives a voxel for each",
             map->darkest, map->brightest, relief, MAX_WHITE_HEIGHT);
    }
    const uint64_t one = (uint64_t)map->colors.width * heights->height,
                   other = (uint64_t)map->colors.height * heights->width;
    if (MAX(one, other) - MIN(one, other) > one / 50) {
        NOTE(map->desc, "the colour map is stretched from %u by %u pixels to %u by %u", map->colors.width,
             map->colors.height, heights->width, heights->height);
    }
}

/// The ramp follows the whole map, so that a box of it keeps its colours.
static karst_status survey(heightmap *map) {
    uint64_t surface = 0;
    map->darkest = WHITE;
    for (uint32_t number = 0; number < tile_count(map); number++) {
        TRY(report_progress(map->desc->progress, map->desc->user, 0.1 * number / tile_count(map)));
        const bool is_kept = turn_to_tile(map, number);
        const uint64_t bared = read_columns(map);
        if (is_kept) surface += bared;
    }
    if (surface > MAX_SURFACE) {
        return FAIL(KARST_ERROR_LIMIT,
                    "with white at %u its slopes have %llu voxels, past the limit of %llu; lower that, or give a box",
                    map->white_height, (unsigned long long)surface, MAX_SURFACE);
    }
    kst_height_ramp_make(&map->ramp, height_of(map, map->darkest), height_of(map, map->brightest));
    map->tile.ramp = map->colors.pixels ? NULL : &map->ramp;
    note_surprises(map);
    return KARST_OK;
}

static karst_status build(heightmap *map, grid_builder *builder) {
    for (uint32_t number = 0; number < tile_count(map); number++) {
        TRY(report_progress(map->desc->progress, map->desc->user, 0.1 + 0.9 * number / tile_count(map)));
        if (!turn_to_tile(map, number)) continue;
        (void)read_columns(map);
        if (map->colors.pixels) read_colors(map);
        TRY(kst_terrain_tile_build(&map->tile, builder));
    }
    TRY(kst_builder_finish(builder));
    return report_progress(map->desc->progress, map->desc->user, 1);
}

static karst_status read_color_map(heightmap *map) {
    const karst_allocator *allocator = map->desc->allocator;
    byte_array file = {0};
    karst_status status = kst_input_read_plain(map->desc->color_map, allocator, &file);
    if (status == KARST_OK) status = kst_picture_decode(&file, MAX_PIXELS, allocator, &map->color_bytes, &map->colors);
    ARRAY_FREE(allocator, &file);
    if (status != KARST_OK) kst_error_prefix("the colour map %s", map->desc->color_map);
    return status;
}

static karst_status read_pictures(heightmap *map, const byte_array *bytes) {
    if (map->white_height > MAX_WHITE_HEIGHT) {
        return FAIL(KARST_ERROR_ARGUMENT, "the white height is %u; it may be up to %d", map->white_height,
                    MAX_WHITE_HEIGHT);
    }
    TRY(kst_png_decode_samples(bytes, MAX_PIXELS, LONGEST_SIDE, map->desc->allocator, &map->height_bytes,
                               &map->heights));
    return map->desc->color_map ? read_color_map(map) : KARST_OK;
}

karst_status kst_heightmap_import(const char *path, const byte_array *bytes, const karst_load_desc *desc,
                                  karst_grid **grid) {
    (void)path;
    heightmap *map = kst_allocate_zeroed(desc->allocator, sizeof *map);
    if (!map) return KARST_ERROR_MEMORY;
    map->desc = desc;
    map->white_height = desc->white_height ? desc->white_height : DEFAULT_WHITE_HEIGHT;
    karst_grid *made = NULL;
    grid_builder *builder = NULL;
    karst_status status = read_pictures(map, bytes);
    if (status == KARST_OK) status = survey(map);
    if (status == KARST_OK) status = kst_grid_for_loading(desc, &made);
    if (status == KARST_OK) status = kst_builder_create(made, &builder);
    if (status == KARST_OK) status = build(map, builder);
    kst_builder_destroy(builder);
    ARRAY_FREE(desc->allocator, &map->color_bytes);
    ARRAY_FREE(desc->allocator, &map->height_bytes);
    kst_release(desc->allocator, map, sizeof *map);
    return grid_hand_over(made, status, grid);
}
