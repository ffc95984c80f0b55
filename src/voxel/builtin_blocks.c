// Lists the built-in blocks, and adds them to a set. New ones go at the end, so that the others keep their ids.
#include "base/error.h"
#include "voxel/blocks.h"
#include "voxel/builtin_shapes.h"
#include "voxel/builtin_textures.h"

static const named_shape NAMED_SHAPES[SHAPE_COUNT] = {
    [CUBE] = {.name = "cube"},
    [SLAB] = {"slab", 1, {{{0, 0, 0}, {16, 8, 16}}}},
    [TOP_SLAB] = {"top_slab", 1, {{{0, 8, 0}, {16, 16, 16}}}},
    [LAYER] = {"layer", 1, {{{0, 0, 0}, {16, 2, 16}}}},
    [POST] = {"post", 1, {{{6, 0, 6}, {10, 16, 10}}}},
    [COLUMN] = {"column", 1, {{{1, 0, 1}, {15, 16, 15}}}},
    [CROSS] = {"cross", 2, {{{0, 0, 7}, {16, 16, 8}}, {{7, 0, 0}, {8, 16, 16}}}},
    [STAIRS_NORTH] = {"stairs_north", 2, {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {16, 16, 8}}}},
    [STAIRS_EAST] = {"stairs_east", 2, {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}},
    [STAIRS_SOUTH] = {"stairs_south", 2, {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 8}, {16, 16, 16}}}},
    [STAIRS_WEST] = {"stairs_west", 2, {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {8, 16, 16}}}},
};

const named_shape *kst_named_shapes(void) { return NAMED_SHAPES; }

enum { MAX_TAGS = 2, MAX_TAKES = 3 };

typedef struct builtin {
    const char *name;
    uint32_t material;
    float glow;
    const char *tags[MAX_TAGS];
    const char *side, *top, *bottom; ///< Textures. By default the side has the block's name, and each the one before's.
    uint32_t takes;                  ///< How many variants there are, each with other takes of the textures.
    uint32_t shape, flags;
    karst_render_class render_class;
    const char *covered; ///< An earlier block.
} builtin;

/// Those that do not look matte come first.
enum {
    MUD,
    ICE,
    WATER,
    GLASS,
    LAST_SHOWING = GLASS,
    EARTH,
    LOOSE,
    SNOW,
    LAVA,
    FOLIAGE,
    WOOD,
    SOFT_ROCK,
    ROCK,
    HARD_ROCK,
    ORE,
    BEDROCK,
    MATERIAL_COUNT
};

static const karst_material MATERIALS[MATERIAL_COUNT] = {
    [MUD] = {.smoothness = 0.45F, .strength = 0.75F, .weight = 1.7F},
    [ICE] = {.smoothness = 0.9F, .transparency = 0.2F, .ior = 1.31F, .strength = 1, .weight = 0.9F},
    [WATER] = {.smoothness = 0.95F, .transparency = 0.3F, .ior = 1.33F, .density = 0.09F, .scattering = 0.22F},
    [GLASS] = {.smoothness = 1, .transparency = 0.1F, .strength = 0.5F, .weight = 2.5F},
    [EARTH] = {.strength = 1, .weight = 1.5F},
    [LOOSE] = {.strength = 0.75F, .weight = 1.6F},
    [SNOW] = {.strength = 0.25F, .weight = 0.3F},
    [LAVA] = {.weight = 2.5F},
    [FOLIAGE] = {.strength = 0.25F, .weight = 0.1F},
    [WOOD] = {.strength = 2, .weight = 0.6F},
    [SOFT_ROCK] = {.strength = 3, .weight = 2},
    [ROCK] = {.strength = 4, .weight = 2.5F},
    [HARD_ROCK] = {.strength = 6, .weight = 2.9F},
    [ORE] = {.strength = 5, .weight = 3.5F},
    [BEDROCK] = {.strength = 1e9F, .weight = 3},
};

#define INTANGIBLE (KARST_BLOCK_NO_COLLISION | KARST_BLOCK_NO_SUPPORT | KARST_BLOCK_NO_WALKING)
#define GROUND(kind) .tags = {"ground", kind}, .flags = KARST_BLOCK_SMOOTH
#define TURF GROUND("soil"), .bottom = "dirt", .takes = 3, .covered = "dirt"
#define LIQUID .tags = {"liquid"}, .flags = INTANGIBLE | KARST_BLOCK_LIQUID
#define LOG(tree) .tags = {"log", "wood"}, .side = tree "_bark", .top = tree "_rings"
#define LEAVES .tags = {"leaves"}, .render_class = KARST_CUTOUT, .flags = KARST_BLOCK_NO_SUPPORT
#define PLANT(kind) .tags = {"plant", kind}, .shape = CROSS, .render_class = KARST_CUTOUT, .flags = INTANGIBLE
#define TIMBER .tags = {"building", "wood"}, .side = "planks"
#define MASONRY .tags = {"building", "rock"}

static const builtin BUILTINS[] = {
    {"stone", ROCK, GROUND("rock"), .takes = 3},
    {"dirt", EARTH, GROUND("soil"), .takes = 2},
    {"grass", EARTH, TURF, .side = "grass_side", .top = "grass_top"},
    {"dry_grass", EARTH, TURF, .side = "dry_grass_side", .top = "dry_grass_top"},
    {"snowy_grass", EARTH, TURF, .side = "snowy_grass_side", .top = "snow"},
    {"deep_stone", HARD_ROCK, GROUND("rock")},
    {"bedrock", BEDROCK, GROUND("rock")},
    {"sandstone", SOFT_ROCK, GROUND("rock")},
    {"gravel", LOOSE, GROUND("loose")},
    {"sand", LOOSE, GROUND("loose"), .takes = 2},
    {"red_sand", LOOSE, GROUND("loose"), .takes = 2},
    {"clay", EARTH, GROUND("soil")},
    {"mud", MUD, GROUND("soil")},
    {"moss", EARTH, GROUND("soil")},
    {"snow", SNOW, GROUND("frozen")},
    {"snow_layer", SNOW, .tags = {"frozen"}, .side = "snow", .shape = LAYER, .flags = INTANGIBLE},
    {"ice", ICE, .tags = {"frozen"}, .render_class = KARST_TRANSPARENT},
    {"water", WATER, LIQUID, .render_class = KARST_TRANSPARENT},
    {"lava", LAVA, LIQUID, .glow = 1},
    {"coal_ore", ROCK, GROUND("ore")},
    {"iron_ore", ORE, GROUND("ore")},
    {"copper_ore", ORE, GROUND("ore")},
    {"gold_ore", ORE, GROUND("ore")},
    {"diamond_ore", ORE, GROUND("ore")},
    {"oak_log", WOOD, LOG("oak")},
    {"birch_log", WOOD, LOG("birch")},
    {"pine_log", WOOD, LOG("pine")},
    {"oak_leaves", FOLIAGE, LEAVES},
    {"birch_leaves", FOLIAGE, LEAVES},
    {"pine_leaves", FOLIAGE, LEAVES},
    {"cactus", FOLIAGE, .tags = {"plant"}, .top = "cactus_top", .shape = COLUMN, .flags = KARST_BLOCK_NO_WALKING},
    {"tuft", FOLIAGE, PLANT("grass"), .top = "plant_top", .takes = 3},
    {"dry_tuft", FOLIAGE, PLANT("grass"), .top = "dry_plant_top", .takes = 2},
    {"red_flower", FOLIAGE, PLANT("flower"), .top = "plant_top"},
    {"yellow_flower", FOLIAGE, PLANT("flower"), .top = "plant_top"},
    {"blue_flower", FOLIAGE, PLANT("flower"), .top = "plant_top"},
    {"planks", WOOD, TIMBER},
    {"slab", WOOD, TIMBER, .shape = SLAB},
    {"post", WOOD, TIMBER, .shape = POST},
    {"stairs_north", WOOD, TIMBER, .shape = STAIRS_NORTH},
    {"stairs_east", WOOD, TIMBER, .shape = STAIRS_EAST},
    {"stairs_south", WOOD, TIMBER, .shape = STAIRS_SOUTH},
    {"stairs_west", WOOD, TIMBER, .shape = STAIRS_WEST},
    {"cobblestone", ROCK, MASONRY},
    {"bricks", SOFT_ROCK, MASONRY},
    {"stone_bricks", ROCK, MASONRY},
    {"stone_slab", ROCK, MASONRY, .side = "stone_bricks", .shape = SLAB},
    {"glass", GLASS, .tags = {"building"}, .render_class = KARST_TRANSPARENT},
    {"lamp", WOOD, .tags = {"building", "light"}, .glow = 1},
};

static karst_status find_textures(karst_blocks *blocks, const builtin *row, uint32_t take, uint32_t ids[6]) {
    const char *side = row->side ? row->side : row->name, *top = row->top ? row->top : side;
    const char *const names[6] = {side, side, row->bottom ? row->bottom : top, top, side, side};
    for (uint32_t face = 0; face < 6; face++) TRY(kst_builtin_texture(blocks, names[face], take, &ids[face]));
    return KARST_OK;
}

static karst_status add_material(karst_blocks *blocks, const builtin *row, uint32_t *id) {
    karst_material material = MATERIALS[row->material];
    material.struct_size = sizeof material;
    return karst_blocks_add_material(blocks, &material, id);
}

static karst_status add_block(karst_blocks *blocks, const builtin *row) {
    karst_block_variant variants[MAX_TAKES] = {0};
    karst_block block = {
        .struct_size = sizeof block,
        .name = row->name,
        .render_class = row->render_class,
        .flags = row->flags,
        .glow = row->glow,
        .covered = row->covered ? karst_blocks_find(blocks, row->covered) : KARST_AIR,
        .tag_count = row->tags[1] ? 2 : 1,
        .tags = row->tags,
        .box_count = NAMED_SHAPES[row->shape].box_count,
        .boxes = NAMED_SHAPES[row->shape].boxes,
        .variant_count = row->takes,
        .variants = variants,
    };
    uint32_t material;
    TRY(add_material(blocks, row, &material));
    block.look = KARST_VOXEL(material, 255, 255, 255);
    TRY(find_textures(blocks, row, 0, block.textures));
    for (uint32_t take = 1; take < row->takes; take++) TRY(find_textures(blocks, row, take, variants[take].textures));
    karst_voxel id;
    return karst_blocks_add(blocks, &block, &id);
}

static karst_status add_missing(karst_blocks *blocks) {
    const builtin *end = BUILTINS + sizeof BUILTINS / sizeof *BUILTINS;
    // The materials that show take the low ids, so that shaders need not fetch the others.
    for (const builtin *row = BUILTINS; row < end; row++) {
        uint32_t id;
        if (row->material <= LAST_SHOWING && !karst_blocks_find(blocks, row->name)) TRY(add_material(blocks, row, &id));
    }
    for (const builtin *row = BUILTINS; row < end; row++) {
        if (!karst_blocks_find(blocks, row->name)) TRY(add_block(blocks, row));
    }
    return KARST_OK;
}

karst_status karst_blocks_add_builtin(karst_blocks *blocks) {
    REQUIRE(blocks);
    if (kst_blocks_is_frozen(blocks)) return FAIL(KARST_ERROR_ARGUMENT, "the block set of a frozen grid cannot change");
    karst_blocks *draft;
    TRY(kst_blocks_copy(blocks, false, &draft));
    const karst_status status = add_missing(draft);
    if (status == KARST_OK) kst_blocks_assign(blocks, draft);
    karst_blocks_destroy(draft);
    return status;
}
