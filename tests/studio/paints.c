// Gives the yard its blocks and its metal.
#include "paints.h"

#include <karst/edit.h>

void save_paints(void) {
    const karst_voxel matte = KARST_RGB(0, 0, 0);
    karst_scene *scene = NULL;
    save_yard();
    assert_ok(karst_scene_load(YARD_PATH, NULL, &scene));
    karst_grid *ground = grid_of(scene, "ground"), *crate = grid_of(scene, "crate");
    assert_ok(karst_blocks_set_material(karst_grid_blocks(ground), METAL, KARST_DESC(karst_material, .metal = 1)));
    assert_ok(karst_grid_fill_box(ground, (karst_ivec3){-16, -1, -16}, (karst_ivec3){-10, -1, -16},
                                  KARST_VOXEL(METAL, 0, 0, 0) | TRIM_COLOR, NULL));

    karst_blocks *blocks = karst_grid_blocks(crate);
    assert_ok(karst_blocks_set(blocks, UNDER_BLOCK,
                               KARST_DESC(karst_block, .name = UNDER_NAME, .look = matte | CRATE_COLOR)));
    assert_ok(karst_blocks_set(blocks, SPARE_BLOCK,
                               KARST_DESC(karst_block, .name = SPARE_NAME, .look = matte | SPARE_COLOR, .box_count = 1,
                                          .boxes = &(karst_block_box){{0, 0, 0}, {16, 2, 16}})));
    assert_ok(karst_blocks_set(
        blocks, CRATE_BLOCK,
        KARST_DESC(karst_block, .name = CRATE_NAME, .look = matte | CRATE_COLOR, .covered = UNDER_BLOCK)));
    assert_ok(karst_grid_fill_box(crate, (karst_ivec3){0, 0, 0}, (karst_ivec3){3, 3, 3}, CRATE_BLOCK, NULL));
    assert_ok(karst_scene_save(scene, YARD_PATH, NULL));
    karst_scene_destroy(scene);
}

karst_block block_named(const karst_blocks *blocks, const char *name) {
    karst_block block = {.struct_size = sizeof block};
    if (!karst_blocks_get(blocks, karst_blocks_find(blocks, name), &block)) fail_msg("no block is named '%s'", name);
    return block;
}
