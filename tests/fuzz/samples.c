// Builds the samples.
#include "samples.h"

#include "base/hash.h"
#include "script/workbench.h"
#include "support/random.h"

#include <karst/karst.h>

#include <string.h>

void sample_edits(karst_grid *grid, uint32_t round) {
    rng random = {round};
    const int32_t shift = (int32_t)round * 3;
    for (int i = 0; i < 40; i++) {
        const karst_ivec3 cell = {rng_between(&random, 0, 5) + shift, rng_between(&random, -9, -6), i % 5};
        const karst_voxel value = i % 3 ? rng_below(&random, 4) : KARST_RGB(rng_below(&random, 20), 9, 9);
        assert_ok(karst_grid_set(grid, cell, value, NULL));
    }
    assert_ok(karst_grid_fill_ball(grid, (karst_ivec3){20, -20, 9 + shift}, 3, 1, NULL));
    const karst_ivec3 corner = {768 + 4096 * shift, 768, 768};
    assert_ok(karst_grid_fill_box(grid, corner, (karst_ivec3){corner.x + 1023, 1791, 1791}, 2, NULL));
}

void sample_blocks(karst_blocks *blocks, uint32_t round) {
    const char name[] = {(char)('a' + round), 0};
    const uint8_t pixels[2 * 2 * 2][4] = {{9, 9, 9, 255}, {200, 0, 0, 0}, {1, 2, 3, 128}};
    uint32_t texture, material;
    assert_ok(karst_blocks_add_texture(
        blocks, KARST_DESC(karst_texture, .name = name, .width = 2, .height = 2, .frames = 2, .pixels = pixels[0]),
        &texture));
    assert_ok(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .emission = (float)round + 1), &material));
    karst_voxel below;
    assert_ok(karst_blocks_add(blocks,
                               KARST_DESC(karst_block, .name = name, .look = KARST_VOXEL(material, 90, 80, 70),
                                          .glow = 1, .textures = {texture, 0, texture}, .render_class = KARST_CUTOUT,
                                          .tag_count = 1, .tags = (const char *[]){"tag"}),
                               &below));
    const karst_block_box boxes[] = {{{0, 0, 0}, {16, 8, 16}}, {{2, 8, 2}, {9, 16, 9}}};
    const karst_block_variant variants[] = {{.weight = 2, .textures = {texture}}, {.look = KARST_RGB(1, 2, 3)}};
    assert_ok(karst_blocks_add(blocks,
                               KARST_DESC(karst_block, .name = (char[]){name[0], '2', 0}, .covered = below,
                                          .box_count = 2, .boxes = boxes, .variant_count = 2, .variants = variants),
                               NULL));
}

/// No edit makes so many so quickly, so this is a difference, as docs/messages.md lays it out.
void sample_dust(karst_grid *grid) {
    enum { LEVELS = 16, DUSTY_LEVELS = 14, ONE_ENTRY = 0x10, MASK_BITS = 8 };
    const uint64_t corners = 0x9009000000009009, middle = 1 << 21;
    // No box, a base hash of 0, a promise to mend, no block set and one value.
    const uint8_t head[] = {'K', 'G', 'D', 'F', 1, [14] = 0xFF, [23] = 1, 9, 9, 9, 0xFF, LEVELS};
    blob message = {0};
    (void)blob_add(&message, head, sizeof head);
    for (int number = 0; number < LEVELS; number++) {
        (void)blob_add(&message, (uint8_t[]){(uint8_t)(number | ONE_ENTRY), MASK_BITS}, 2);
        (void)blob_add(&message, number < DUSTY_LEVELS ? &corners : &middle, sizeof corners);
        (void)blob_add(&message, &(uint8_t){(uint8_t)(number ? 2 * number - 1 : 1)}, 1);
    }
    uint8_t sealed[256];
    assert_ok(karst_grid_clear(grid, NULL));
    for (int tries = 0; tries < 2; tries++) {
        memcpy(sealed, message.data, message.size);
        memcpy(sealed + message.size, &(uint64_t){kst_hash(message.data, message.size, 0)}, sizeof(uint64_t));
        if (karst_grid_apply(grid, sealed, message.size + sizeof(uint64_t)) != KARST_OK) (void)mend_promise(message);
    }
    assert_int_equal(karst_grid_count(grid), (uint64_t)1 << 3 * DUSTY_LEVELS);
    free(message.data);
}

karst_grid *sample_grid(void) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    sample_blocks(karst_grid_blocks(grid), 0);
    sample_edits(grid, 0);
    return grid;
}

karst_status sample_ground(karst_store *store, karst_grid **grid) {
    const karst_setting settings[] = {
        {"relief", "0"}, {"surface", "#40a020"}, {"subsurface", "#604020"}, {"deep", "#808080"}};
    karst_blocks *blocks;
    karst_generator *generator;
    assert_ok(karst_blocks_create(NULL, &blocks));
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered", .settings = settings,
                                                .setting_count = COUNT_OF(settings), .blocks = blocks),
                                     &generator));
    const karst_status status =
        karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator, .store = store), grid);
    karst_generator_destroy(generator);
    karst_blocks_destroy(blocks);
    return status;
}

karst_grid *sample_endless(void) {
    karst_grid *grid;
    assert_ok(sample_ground(NULL, &grid));
    assert_ok(karst_grid_fill_ball(grid, (karst_ivec3){2000, 0, 0}, 900, KARST_AIR, NULL));
    sample_edits(grid, 0);
    return grid;
}

karst_scene *sample_yard(void) {
    static const char *const CALLS[][2] = {
        {"createWorld", "{'palette': {'rock': {'color': '#808080', 'tags': ['hard']}, 'pool': {'liquid': true}}}"},
        {"fillBox", "{'target': 'world', 'from': [0, 0, 0], 'to': [7, 0, 7], 'block': 'rock'}"},
        {"setAnchors", "{'target': 'world', 'boxes': [{'from': [0, 0, 0], 'to': [1, 0, 1]}]}"},
        {"setFlood", "{'target': 'world', 'height': 1.25}"},
        {"setMesher", "{'target': 'world', 'mesher': 'simple'}"},
        {"createShape", "{'name': 'crate', 'position': [5, 1, 5], 'physics': 'dynamic'}"},
        {"fillBox", "{'target': 'crate', 'from': [0, 0, 0], 'to': [1, 1, 1], 'block': '#c08040'}"},
        {"spawn", "{'name': 'ada', 'position': [1, 1, 1]}"},
        {"setCharacter", "{'target': 'ada'}"},
        {"createTilemap", "{'name': 'map', 'size': [8, 8]}"},
        {"setWalls", "{'target': 'map', 'walls': [{'tile': [1, 0], 'side': 'east'}]}"},
        {"occupy", "{'target': 'crate', 'tilemap': 'map', 'footprint': [[1, 0]]}"},
        {"defineComponent", "{'component': 'foe', 'fields': {'hp': 'integer', 'prey': 'entity'}}"},
        {"setComponent", "{'target': 'ada', 'component': 'foe', 'values': {'hp': 3}}"},
        {"setEnvironment", "{'sunColor': '#ff8000'}"},
        {"setGravity", "{'gravity': [0, -9, 0]}"},
        {"step", "{'seconds': 0.03}"},
    };
    karst_toolbox *toolbox = new_toolbox();
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) tool(toolbox, CALLS[i][0], "%s", CALLS[i][1]);
    const blob file = blob_of_scene(karst_toolbox_scene(toolbox));
    karst_toolbox_destroy(toolbox);
    karst_scene *scene = scene_of_blob(file, NULL);
    free(file.data);
    return scene;
}

blob blob_of_grid(const karst_grid *grid) {
    blob file = {0};
    assert_ok(karst_grid_encode(grid, blob_add, &file));
    return file;
}

blob blob_of_scene(const karst_scene *scene) {
    blob file = {0};
    assert_ok(karst_scene_encode(scene, blob_add, &file));
    return file;
}

karst_scene *scene_of_blob(blob file, const karst_allocator *allocator) {
    karst_scene *scene;
    assert_ok(karst_scene_decode(file.data, file.size, KARST_DESC(karst_load_desc, .allocator = allocator), &scene));
    return scene;
}
