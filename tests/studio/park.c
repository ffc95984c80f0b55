// Builds the park, and drives its player.
#include "park.h"

#include "robot.h"

#include <karst/edit.h>
#include <karst/history.h>
#include <karst/physics.h>

static void fill(karst_grid *grid, karst_box cells, karst_voxel value) {
    assert_ok(karst_grid_fill_box(grid, cells.min, cells.max, value, NULL));
}

static karst_entity add(karst_scene *scene, karst_grid *grid, const karst_entity_desc *desc, double voxel_size) {
    karst_grid_id id = {0};
    karst_entity entity = {0};
    assert_ok(karst_scene_add_grid(scene, grid, NULL, &id));
    assert_ok(karst_entity_spawn(scene, desc, &entity));
    assert_ok(karst_entity_show(scene, entity, id, voxel_size));
    karst_grid_destroy(grid);
    return entity;
}

static karst_grid *make_land(void) {
    const karst_voxel matte = KARST_RGB(0, 0, 0);
    karst_grid *land = NULL;
    karst_voxel water = KARST_AIR;
    assert_ok(karst_grid_create(NULL, &land));
    assert_ok(karst_blocks_add(karst_grid_blocks(land),
                               KARST_DESC(karst_block, .name = "water", .look = matte | 0x8090A0,
                                          .flags = KARST_BLOCK_LIQUID | KARST_BLOCK_NO_COLLISION),
                               &water));
    fill(land, (karst_box){{-16, -8, -1}, {16, -1, 30}}, matte | GROUND_COLOR);
    fill(land, (karst_box){{6, -5, 0}, {15, -1, 9}}, water);
    fill(land, (karst_box){{-16, 0, -1}, {16, 5, -1}}, matte | WALL_COLOR);
    fill(land, (karst_box){{16, 0, 0}, {16, 5, 9}}, matte | WALL_COLOR);
    fill(land, (karst_box){{1, 0, 14}, {3, 8, 14}}, matte | WALL_COLOR);
    fill(land, (karst_box){{-10, 9, 14}, {14, 11, 16}}, matte | BEAM_COLOR);
    return land;
}

uint64_t save_park(double scale) {
    karst_scene *scene = NULL;
    karst_grid *crate = NULL;
    uint64_t hash = 0;
    assert_ok(karst_scene_create(NULL, &scene));
    const karst_transform sized = {.rotation.w = 1, .scale = {scale, scale, scale}};
    const karst_entity land =
        add(scene, make_land(), KARST_DESC(karst_entity_desc, .name = "land", .transform = &sized), 1);
    assert_ok(karst_grid_create(NULL, &crate));
    fill(crate, (karst_box){{0, 0, 0}, {7, 3, 7}}, KARST_RGB(0, 0, 0) | CRATE_COLOR);
    const karst_entity body =
        add(scene, crate,
            KARST_DESC(karst_entity_desc, .name = "crate", .parent = land, .transform = KARST_AT(1.1, 4, 0.1)), 0.35);
    assert_ok(karst_entity_set_body(scene, body, NULL));
    assert_ok(karst_scene_save(scene, PARK_PATH, NULL));
    assert_ok(karst_scene_hash(scene, NULL, &hash));
    karst_scene_destroy(scene);
    return hash;
}

void await_status(const char *text) { await_value("Status", text); }

void hold_until(const char *key, const char *text) {
    set_key(key, true);
    await_status(text);
    set_key(key, false);
}

void turn_by(int right, int up) { move_by(right * 20 / 3, -up * 20 / 3); }

typedef struct sought {
    spot at;
    uint32_t color;
    bool is_wanted;
} sought;

static bool is_seen(void *user) {
    const sought *pixel = user;
    return (pixel_at(pixel->at) == pixel->color) == pixel->is_wanted;
}

void await_color(double across, double down, uint32_t color, bool is_wanted) {
    await_true(is_seen, &(sought){in_picture(across, down), color, is_wanted}, "a pixel to change");
}
