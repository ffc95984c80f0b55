// Makes the island: a snowy hill, a cottage, a pond and a desert, cut open on the two sides that face the camera.
#include "showcase.h"

#include "builder.h"
#include "noise.h"

enum { SIDE = 32, LAST = SIDE - 1, MEADOW = 7, WATER_LEVEL = MEADOW - 1, SNOW_LINE = MEADOW + 5 };

static karst_voxel block(const builder *scene, const char *name) {
    return karst_blocks_find(karst_grid_blocks(scene->grid), name);
}

static void fill(builder *scene, karst_ivec3 corner, karst_ivec3 opposite, const char *name) {
    add_box(scene, corner, opposite, block(scene, name));
}

static void put(builder *scene, karst_ivec3 cell, const char *name) { fill(scene, cell, cell, name); }

/// To a place, with some wobble.
static float distance_to(int32_t x, int32_t z, float place_x, float place_z) {
    return length_of((float)x - place_x, (float)z - place_z) + 1.3F * noise((float)x / 4, place_x, (float)z / 4);
}

static int32_t ground_height(int32_t x, int32_t z) {
    const float hill = 8.4F * ramp(16, 2, distance_to(x, z, 3, 3)), dune = 2.2F * ramp(8, 1, distance_to(x, z, 30, 1));
    return (int32_t)(MEADOW + 0.6F + hill + dune - 4.4F * ramp(10.5F, 2, distance_to(x, z, 29, 26)));
}

static const char *surface_at(int32_t x, int32_t z, int32_t height) {
    const float desert = distance_to(x, z, 30, 1);
    if (height >= SNOW_LINE) return height > SNOW_LINE + 1 ? "snow" : "snowy_grass";
    if (height < WATER_LEVEL) return noise((float)x / 3, 5, (float)z / 3) > 0.2F ? "clay" : "mud";
    if (height == WATER_LEVEL) return "sand";
    if (desert < 9) return desert < 4.5F ? "red_sand" : "sand";
    return desert < 12 ? "dry_grass" : "grass";
}

static const char *rock_at(int32_t x, int32_t y, int32_t z) {
    static const char *const ORES[] = {"diamond_ore", "gold_ore", "copper_ore", "iron_ore", "coal_ore"};
    const float depth = (float)y + noise((float)x / 3, 9, (float)z / 3);
    if (y == -1) return "bedrock";
    if (length_of(distance_to(x, z, 13, LAST) / 2.6F, (float)y - 1) < 1.7F) return "lava";
    if (depth < 1) return "deep_stone";
    if (chance(x, y, z) < 0.14F) return ORES[(int32_t)(chance(z, y, x) * 5)];
    return noise((float)x / 4, (float)y / 2, (float)z / 4) > 0.5F ? "gravel" : "stone";
}

static void add_ground(builder *scene, int32_t x, int32_t z) {
    const int32_t height = ground_height(x, z);
    const char *surface = surface_at(x, z, height);
    const bool is_sandy = distance_to(x, z, 30, 1) < 9 || height <= WATER_LEVEL;
    for (int32_t y = -1; y < height; y++) {
        const char *soil = is_sandy ? "sandstone" : "dirt";
        put(scene, (karst_ivec3){x, y, z}, y >= height - 1 - (chance(x, 0, z) < 0.6F) ? soil : rock_at(x, y, z));
    }
    put(scene, (karst_ivec3){x, height, z}, surface);
    for (int32_t y = height + 1; y <= WATER_LEVEL; y++) put(scene, (karst_ivec3){x, y, z}, "water");
}

/// The cell above the ground.
static karst_ivec3 site(int32_t x, int32_t z) { return (karst_ivec3){x, ground_height(x, z) + 1, z}; }

static void add_crown_layer(builder *scene, karst_ivec3 middle, float radius, const char *leaves) {
    for (int32_t i = 0; i < 7 * 7; i++) {
        const int32_t x = i % 7 - 3, z = i / 7 - 3;
        const karst_ivec3 cell = moved(middle, x, 0, z);
        if (length_of((float)x, (float)z) < radius + 0.3F * chance(cell.x, cell.y, cell.z)) put(scene, cell, leaves);
    }
}

/// `radii` are those of its crown's layers, from the lowest, and end in 0.
static void add_tree(builder *scene, karst_ivec3 foot, int32_t bare, const float *radii, const char *log,
                     const char *leaves) {
    int32_t y = bare;
    for (; *radii > 0; radii++) add_crown_layer(scene, moved(foot, 0, y++, 0), *radii, leaves);
    fill(scene, foot, moved(foot, 0, y - 3, 0), log);
}

static void add_trees(builder *scene) {
    static const float OAK[] = {2.3F, 3.1F, 2.7F, 1.5F, 0}, BIRCH[] = {1.5F, 2.2F, 2.0F, 1.4F, 1.0F, 0};
    static const float PINE[] = {2.7F, 1.5F, 2.0F, 1.1F, 1.1F, 0.5F, 0};
    add_tree(scene, site(3, 8), 2, PINE, "pine_log", "pine_leaves");
    add_tree(scene, site(10, 3), 2, PINE, "pine_log", "pine_leaves");
    add_tree(scene, site(4, 27), 3, OAK, "oak_log", "oak_leaves");
    add_tree(scene, site(17, 3), 3, BIRCH, "birch_log", "birch_leaves");
    add_tree(scene, site(2, 18), 4, BIRCH, "birch_log", "birch_leaves");
    fill(scene, site(25, 3), moved(site(25, 3), 0, 2, 0), "cactus");
    fill(scene, site(29, 7), moved(site(29, 7), 0, 1, 0), "cactus");
    fill(scene, site(5, 1), moved(site(5, 1), 1, 0, 1), "ice");
    fill(scene, site(9, 28), moved(site(9, 28), 1, 0, 1), "cobblestone");
    put(scene, moved(site(9, 28), 0, 1, 0), "moss");
}

/// Its door faces +X, and its ridge runs that way.
static void add_cottage(builder *scene, karst_ivec3 corner) {
    fill(scene, moved(corner, 0, -2, 0), moved(corner, 6, 0, 6), "cobblestone");
    fill(scene, moved(corner, 0, 1, 0), moved(corner, 6, 3, 6), "bricks");
    for (int32_t i = 0; i < 4; i++) {
        fill(scene, moved(corner, i % 2 * 6, 0, i / 2 * 6), moved(corner, i % 2 * 6, 3, i / 2 * 6), "oak_log");
        fill(scene, moved(corner, 0, 4 + i, i), moved(corner, 6, 4 + i, 6 - i), "planks");
        fill(scene, moved(corner, -1, 4 + i, i - 1), moved(corner, 7, 4 + i, i - 1), "stairs_south");
        fill(scene, moved(corner, -1, 4 + i, 7 - i), moved(corner, 7, 4 + i, 7 - i), "stairs_north");
    }
    fill(scene, moved(corner, -1, 7, 3), moved(corner, 7, 7, 3), "planks");
    fill(scene, moved(corner, -1, 8, 3), moved(corner, 7, 8, 3), "stone_slab");
    fill(scene, moved(corner, 1, 4, 4), moved(corner, 1, 9, 4), "stone_bricks");
    add_box(scene, moved(corner, 1, 1, 1), moved(corner, 5, 3, 5), KARST_AIR);
    add_box(scene, moved(corner, 6, 1, 3), moved(corner, 6, 2, 3), KARST_AIR);
    fill(scene, moved(corner, 2, 2, 6), moved(corner, 4, 2, 6), "glass");
    put(scene, moved(corner, 6, 5, 3), "lamp");
    put(scene, moved(corner, 7, 0, 3), "stairs_west");
    fill(scene, moved(corner, 8, -1, 3), moved(corner, 11, -1, 3), "gravel");
    fill(scene, moved(corner, 11, -1, 3), moved(corner, 11, -1, 6), "gravel");
}

static void add_jetty(builder *scene, karst_ivec3 start) {
    fill(scene, start, moved(start, 6, 0, 1), "slab");
    for (int32_t z = -1; z <= 2; z += 3) {
        put(scene, moved(start, 3, 0, z), "post");
        fill(scene, moved(start, 6, 0, z), moved(start, 6, z < 0, z), "post");
    }
    put(scene, moved(start, 6, 2, -1), "lamp");
}

static void add_cover(builder *scene, int32_t x, int32_t z) {
    static const char *const FLOWERS[] = {"red_flower", "yellow_flower", "blue_flower"};
    const karst_ivec3 cell = site(x, z);
    const karst_voxel ground = karst_grid_get(scene->grid, moved(cell, 0, -1, 0));
    const float luck = chance(x, 77, z);
    if (karst_grid_is_solid(scene->grid, cell)) return;
    if (ground == block(scene, "snow") && luck < 0.4F) put(scene, cell, "snow_layer");
    if (ground == block(scene, "dry_grass") && luck < 0.3F) put(scene, cell, "dry_tuft");
    if (ground == block(scene, "grass") && luck < 0.27F) put(scene, cell, luck < 0.09F ? FLOWERS[(x + z) % 3] : "tuft");
}

karst_status showcase_build(karst_grid **grid) {
    builder scene = {0};
    scene.status = karst_grid_create(NULL, &scene.grid);
    if (scene.status != KARST_OK) return scene.status;
    scene.status = karst_blocks_add_builtin(karst_grid_blocks(scene.grid));
    for (int32_t i = 0; i < SIDE * SIDE; i++) add_ground(&scene, i % SIDE, i / SIDE);
    add_trees(&scene);
    add_cottage(&scene, (karst_ivec3){11, MEADOW + 1, 13});
    add_jetty(&scene, (karst_ivec3){21, MEADOW, 25});
    for (int32_t i = 0; i < SIDE * SIDE; i++) add_cover(&scene, i % SIDE, i / SIDE);
    if (scene.status == KARST_OK) scene.status = karst_grid_pack(scene.grid);
    if (scene.status == KARST_OK) {
        *grid = scene.grid;
    } else {
        karst_grid_destroy(scene.grid);
    }
    return scene.status;
}
