// The samples of lone grids: every form of record, and every part of a block set.
#include "sample.h"

static karst_voxel color(uint32_t number) { return KARST_RGB(0, 0, 0) | number; }

/// Fills a leaf of the first 64 voxels a side with runs of `colors` in a row, and may give its last run two of its own.
static void fill_leaf(karst_grid *grid, int32_t leaf, uint32_t colors, uint32_t run, uint32_t own) {
    karst_voxel values[64];
    for (uint32_t i = 0; i < 64; i++) values[i] = color(own && i + run >= 63 ? own + i % 2 : i / run % colors);
    const karst_ivec3 at = {leaf % 16 * 4, leaf / 256 * 4, leaf / 16 % 16 * 4};
    OK(karst_grid_write(grid, (karst_box){at, {at.x + 3, at.y + 3, at.z + 3}}, values, 64, NULL));
}

/// So many leaves need wide references, and so many colours make a leaf's own palette pay at every width.
static void write_wide(void) {
    karst_grid *grid;
    OK(karst_grid_create(NULL, &grid));
    for (uint32_t leaf = 0; leaf < 64; leaf++) fill_leaf(grid, (int32_t)leaf, leaf % 16 + 1, leaf / 16 + 1, 0);
    for (uint32_t leaf = 64; leaf < 2800; leaf++) {
        const bool is_layered = leaf % 16 == 0;
        fill_leaf(grid, (int32_t)leaf, is_layered ? 1 : 62, is_layered ? 15 : 1, 2 * leaf);
    }
    write_sample("wide.karst.zst", (opened){grid, NULL});
    karst_grid_destroy(grid);
}

/// A leaf for each way to cut one into blocks, with from 2 to 8 colours, and holes in every third.
static void write_cuts(void) {
    karst_grid *grid;
    OK(karst_grid_create(NULL, &grid));
    for (uint32_t cuts = 0; cuts < 512; cuts++) {
        for (uint32_t cell = 0; cell < 64; cell++) {
            const uint32_t x = cell % 4, y = cell / 4 % 4, z = cell / 16;
            const uint32_t cuts_before = cuts & (((1U << x) - 1) | ((1U << y) - 1) << 3 | ((1U << z) - 1) << 6);
            if (cuts % 3 == 0 && (cell + cuts) % 5 == 0) continue;
            const karst_ivec3 at = {(int32_t)(cuts % 8 * 4 + x), (int32_t)(cuts / 8 % 8 * 4 + y),
                                    (int32_t)(cuts / 64 * 4 + z)};
            OK(karst_grid_set(grid, at, color((cuts_before * 2654435761U >> 20) % (2 + cuts % 7)), NULL));
        }
    }
    write_sample("cuts.karst.zst", (opened){grid, NULL});
    karst_grid_destroy(grid);
}

static void define_blocks(karst_blocks *blocks) {
    static const uint8_t pixels[] = {9, 8, 7, 255, 200, 0, 0, 255, 0, 200, 0, 0, 0, 0, 200, 128};
    uint32_t glass, still, moving, gone;
    karst_voxel dirt, removed, grass;
    OK(karst_blocks_set_seed(blocks, 77));
    OK(karst_blocks_add_material(blocks,
                                 KARST_DESC(karst_material, .smoothness = 0.5F, .metal = 0.25F, .emission = 2,
                                            .transparency = 0.75F, .ior = 1.25F, .density = 3, .scattering = 0.125F,
                                            .strength = 4, .weight = 8),
                                 &glass));
    karst_texture *texture = KARST_DESC(karst_texture, .name = "gone", .width = 2, .height = 2, .pixels = pixels);
    OK(karst_blocks_add_texture(blocks, texture, &gone));
    texture->name = "still";
    OK(karst_blocks_add_texture(blocks, texture, &still));
    *texture = *KARST_DESC(karst_texture, .name = "moving", .width = 2, .height = 1, .frames = 2, .frame_ms = 40,
                           .pixels = pixels);
    OK(karst_blocks_add_texture(blocks, texture, &moving));
    OK(karst_blocks_remove_texture(blocks, gone));

    OK(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "dirt", .look = KARST_RGB(90, 60, 30)), &dirt));
    OK(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "removed"), &removed));
    const karst_block_box boxes[] = {{{0, 0, 0}, {16, 8, 16}}, {{2, 8, 3}, {9, 15, 11}}};
    const karst_block_variant variants[] = {{.weight = 3}, {1, KARST_RGB(1, 2, 3), {moving, 0, 0, still, 0, 0}}};
    OK(karst_blocks_add(blocks,
                        KARST_DESC(karst_block, .name = "gräs", .look = KARST_VOXEL(glass, 40, 160, 50),
                                   .textures = {still, still, 0, moving, still, still}, .render_class = KARST_CUTOUT,
                                   .hides = KARST_HIDES_LIKE, .flags = KARST_BLOCK_NO_WALKING | KARST_BLOCK_SMOOTH,
                                   .glow = 1.5F, .covered = dirt, .tags = (const char *[]){"soft", "green"},
                                   .tag_count = 2, .boxes = boxes, .box_count = 2, .variants = variants,
                                   .variant_count = 2),
                        &grass));
    OK(karst_blocks_remove(blocks, removed));
}

static void write_varied(void) {
    karst_grid *grid, *before;
    OK(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    define_blocks(blocks);
    OK(karst_grid_fill_ball(grid, (karst_ivec3){12, 12, 12}, 9, karst_blocks_find(blocks, "dirt"), NULL));
    OK(karst_grid_fill_box(grid, (karst_ivec3){0, -1024, 0}, (karst_ivec3){1023, -1, 1023}, KARST_VOXEL(1, 5, 6, 7),
                           NULL));
    OK(karst_grid_freeze(grid, &before));

    OK(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "late"), &(karst_voxel){0}));
    OK(karst_grid_fill_box(grid, (karst_ivec3){0, 14, 0}, (karst_ivec3){30, 15, 9}, karst_blocks_find(blocks, "gräs"),
                           NULL));
    OK(karst_grid_fill_ball(grid, (karst_ivec3){18, 2, 18}, 7, KARST_AIR, NULL));
    OK(karst_grid_set(grid, (karst_ivec3){KARST_COORD_MAX, -KARST_COORD_MAX, 5}, color(0), NULL));
    for (int32_t i = 0; i < 64; i++) // A chunk in which a palette would not pay.
        OK(karst_grid_set(grid, (karst_ivec3){-1 - i % 4, i / 4 % 4, i / 16}, color((uint32_t)i * 999), NULL));
    write_exchange("grid", (opened){before, NULL}, (opened){grid, NULL});
    karst_grid_destroy(before);
    karst_grid_destroy(grid);
}

void write_grids(void) {
    karst_grid *empty;
    OK(karst_grid_create(KARST_DESC(karst_grid_desc, .extent = &(karst_box){{-1, -2, -3}, {4, 5, 6}}), &empty));
    write_sample("empty.karst", (opened){empty, NULL});
    karst_grid_destroy(empty);
    write_varied();
    write_wide();
    write_cuts();
}
