// Builds the garden. Its textures are noise, so that a texel from the wrong place shows.
#include "garden.h"

enum { EARTH = 1, TURF, PAVING, SLAB, STAIRS, HEDGE, TRELLIS, LAMP, FIRE };
enum { NOISE = 1, HOLED = NOISE + 8, FLAMES, TEXTURE_END };
enum { TEXELS_ACROSS = 4, TEXELS_DOWN = 3, FLAME_FRAMES = 3 };

static uint8_t noise(uint32_t texture, uint32_t x, uint32_t y, uint32_t channel) {
    const uint32_t mixed = (((texture * 16 + x) * 16 + y) * 4 + channel) * 0x9E3779B1U;
    return (uint8_t)((mixed ^ mixed >> 15) * 0x85EBCA77U >> 24);
}

static void define_texture(karst_blocks *blocks, uint32_t id, flaw wrong) {
    uint8_t pixels[FLAME_FRAMES * TEXELS_DOWN][TEXELS_ACROSS][4];
    for (uint32_t y = 0; y < FLAME_FRAMES * TEXELS_DOWN; y++) {
        for (uint32_t x = 0; x < TEXELS_ACROSS; x++) {
            uint8_t *texel = pixels[y][wrong == MIRRORED_TEXTURES ? TEXELS_ACROSS - 1 - x : x];
            // Each has a hue of its own, so that a person can read the picture.
            for (uint32_t c = 0; c < 3; c++)
                texel[c] = (uint8_t)(noise(id, 15, 15, c) * 3 / 4 + noise(id, x, y, c) / 4);
            texel[3] = (x + 2 * y) % 3 ? 128 : 127; // Either side of a hole, which opaque blocks must ignore.
        }
    }
    const char name[] = {(char)('a' + id), '\0'};
    const karst_texture *texture =
        KARST_DESC(karst_texture, .width = TEXELS_ACROSS, .height = TEXELS_DOWN, .name = name,
                   .frames = id == FLAMES && wrong != STILL_TEXTURES ? FLAME_FRAMES : 1, .pixels = (uint8_t *)pixels);
    uint32_t added = id;
    assert_ok(id > karst_blocks_last_texture_id(blocks) ? karst_blocks_add_texture(blocks, texture, &added)
                                                        : karst_blocks_set_texture(blocks, id, texture));
    assert_int_equal(added, id);
}

#define ALL_FACES(id)                                                                                                  \
    { id, id, id, id, id, id }
#define DEFINE(id, ...) assert_ok(karst_blocks_set(blocks, id, KARST_DESC(karst_block, .name = #id, __VA_ARGS__)))

void define_garden_blocks(karst_blocks *blocks, flaw wrong) {
    for (uint32_t id = NOISE; id < TEXTURE_END; id++) define_texture(blocks, id, wrong);
    assert_ok(karst_blocks_set_seed(blocks, wrong == OTHER_SEED ? 8 : 7));

    const karst_block_variant pavings[] = {
        {.weight = 2}, {.look = KARST_RGB(250, 170, 120)}, {.textures = ALL_FACES(NOISE + 7)}};
    const karst_block_box slab = {{0, 0, 0}, {16, wrong == TALLER_SLABS ? 10 : 8, 16}};
    const karst_block_box trellis = {{0, 0, 6}, {16, 16, 9}};
    const karst_block_box stairs[] = {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {16, 16, 8}}};
    const karst_block_box turned[] = {stairs[0], {{0, 8, 0}, {8, 16, 16}}};
    const karst_render_class cutout = wrong == NO_HOLES ? KARST_OPAQUE : KARST_CUTOUT;

    DEFINE(EARTH, .textures = ALL_FACES(NOISE));
    DEFINE(TURF, .textures = {NOISE + 1, NOISE + 2, NOISE + 3, NOISE + 4, NOISE + 5, NOISE + 6},
           .covered = wrong == NEVER_COVERED ? 0 : EARTH);
    DEFINE(PAVING, .textures = ALL_FACES(NOISE + 6), .variants = pavings, .variant_count = COUNT_OF(pavings));
    DEFINE(SLAB, .textures = ALL_FACES(NOISE + 2), .boxes = &slab, .box_count = 1,
           .look = wrong == NO_TINT ? 0 : KARST_RGB(255, 200, 90));
    DEFINE(STAIRS, .textures = ALL_FACES(NOISE + 3), .boxes = wrong == TURNED_STAIRS ? turned : stairs, .box_count = 2);
    DEFINE(HEDGE, .textures = ALL_FACES(HOLED), .render_class = cutout);
    DEFINE(TRELLIS, .textures = ALL_FACES(HOLED), .render_class = cutout, .boxes = &trellis, .box_count = 1);
    DEFINE(LAMP, .look = KARST_RGB(200, 150, 60), .glow = wrong == NO_GLOW ? 0 : 0.75F);
    DEFINE(FIRE, .textures = ALL_FACES(FLAMES));
}

karst_scene *new_garden(int32_t x, karst_grid **grid, karst_entity *entity) {
    static const struct {
        karst_box box;
        karst_voxel value;
    } parts[] = {
        {{{-6, -2, -6}, {5, -1, 5}}, TURF}, {{{-4, -1, -4}, {3, -1, 3}}, PAVING}, {{{-5, 0, 3}, {-2, 0, 4}}, SLAB},
        {{{2, 0, -5}, {4, 0, -3}}, SLAB},   {{{0, 0, 4}, {4, 0, 4}}, STAIRS},     {{{-5, 0, -5}, {-1, 0, -4}}, STAIRS},
        {{{3, 0, -1}, {4, 1, 1}}, HEDGE},   {{{-2, 2, -1}, {1, 3, -1}}, TRELLIS}, {{{-1, 0, -1}, {0, 1, 0}}, FIRE},
        {{{-5, 0, -1}, {-4, 2, 0}}, LAMP},  {{{5, 0, 5}, {5, 0, 5}}, 0xFF3070C0}, {{{-2, 4, -1}, {1, 4, -1}}, TURF},
    };
    karst_scene *scene = new_scene(grid, entity);
    define_garden_blocks(karst_grid_blocks(*grid), FLAWLESS);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        karst_box box = parts[i].box;
        box.min.x += x;
        box.max.x += x;
        fill(*grid, box, parts[i].value);
    }
    return scene;
}
