// Tilemaps: what is drawn is what is picked, however the map lies.
#include "refusals.h"
#include "table_top.h"

#include <karst/history.h>
#include <karst/sprites.h>

#include <math.h>
#include <string.h>

enum { WIDTH = 64, HEIGHT = 48 };

static const karst_tile_rect BOUNDS = {{-7, -4}, {5, 9}};
static uint8_t pixels[HEIGHT][WIDTH][4];

static karst_voxel color_of(karst_tile tile) { return KARST_RGB(tile.x + 100, tile.y + 100, 7); }

/// Every tile has a colour of its own, also beyond the bounds.
static table_top colored_table(karst_tile_space space, const karst_allocator *allocator) {
    const table_top table = table_create(BOUNDS, space, allocator);
    FOR_EACH_CELL(cell, between(at(-9, 0, -9), at(11, 0, 11)))
    assert_ok(karst_grid_set(table.tiles, cell, color_of((karst_tile){cell.x, cell.z}), NULL));
    return table;
}

static karst_camera framing(const table_top *table) {
    karst_camera camera = {.struct_size = sizeof camera};
    assert_ok(karst_tilemap_frame(table->scene, table->map, WIDTH, HEIGHT, &camera));
    return camera;
}

static karst_sprites *listed(const karst_scene *scene, const karst_camera *camera) {
    karst_sprites *sprites;
    assert_ok(karst_sprites_create(NULL, &sprites));
    assert_ok(karst_sprites_begin(sprites, camera, WIDTH, HEIGHT));
    assert_ok(karst_sprites_add_tilemaps(sprites, scene));
    return sprites;
}

/// Gives the number of sprites.
static size_t draw(const karst_scene *scene, const karst_camera *camera) {
    karst_sprites *sprites = listed(scene, camera);
    memset(pixels, 0, sizeof pixels);
    assert_ok(karst_sprites_draw(sprites, 0, pixels[0][0]));
    const karst_sprite_batch *batches;
    size_t count, total = 0;
    assert_ok(karst_sprites_batches(sprites, &batches, &count));
    while (count--) total += batches[count].count;
    karst_sprites_destroy(sprites);
    return total;
}

static karst_voxel shown_at(int x, int y) {
    return KARST_VOXEL(pixels[y][x][3], pixels[y][x][0], pixels[y][x][1], pixels[y][x][2]);
}

static bool is_near_edge(double coordinate) { return fabs(coordinate - floor(coordinate) - 0.5) < 1e-4; }

/// Gives the number of pixels that show the map.
static size_t assert_drawn_as_picked(const table_top *table, const karst_camera *camera) {
    size_t shown = 0;
    draw(table->scene, camera);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        karst_ray ray;
        karst_tile_hit hit;
        assert_ok(karst_camera_ray(camera, WIDTH, HEIGHT, x + 0.5, y + 0.5, &ray));
        assert_ok(karst_tilemap_pick(table->scene, table->map, &ray, &hit));
        if (is_near_edge(hit.point.x) || is_near_edge(hit.point.y)) continue;
        assert_int_equal(shown_at(x, y), hit.distance < INFINITY ? color_of(hit.tile) : 0);
        shown += hit.distance < INFINITY;
    }
    return shown;
}

TEST(drawing_and_picking_agree_when_the_map_is_moved_turned_and_scaled) {
    rng random = {3};
    for (int i = 0; i < 16; i++) {
        const table_top table = colored_table((karst_tile_space){i & 1, i >> 1 & 1, 3, 1.7, {5.1, -2.3}}, NULL);
        karst_transform transform = askew_transform(&random);
        if (i & 8) transform.scale.x = -transform.scale.x;
        assert_ok(karst_entity_set_transform(table.scene, table.map, &transform));
        karst_camera camera = framing(&table);
        assert_true(assert_drawn_as_picked(&table, &camera) > WIDTH * HEIGHT / 12);
        assert_int_equal(draw(table.scene, &camera), 13 * 14);

        // From close by and aslant, so that some of the map is out of view, or behind the eye.
        camera.projection = i & 4 ? KARST_PERSPECTIVE : KARST_ORTHOGRAPHIC;
        camera.view_height = 5;
        camera.eye =
            (karst_dvec3){camera.target.x + 2, camera.target.y + rng_real(&random, -3, 3), camera.target.z - 1.5};
        assert_true(assert_drawn_as_picked(&table, &camera) > 100);
        assert_true(draw(table.scene, &camera) < 13 * 14);
        karst_scene_destroy(table.scene);
    }
}

TEST(a_map_looks_the_same_whichever_way_its_y_points_and_has_no_cracks) {
    static uint8_t first[sizeof pixels];
    for (karst_plane_y way = KARST_PLANE_Y_DOWN; way <= KARST_PLANE_Y_UP; way++) {
        const table_top table =
            colored_table((karst_tile_space){.plane_y = way, .tile_width = 0.1, .tile_height = 0.1}, NULL);
        karst_camera camera = framing(&table);
        camera.view_height = 0.8; // Six pixels a tile, and then a shift that puts their centres on the edges.
        camera.eye.x = camera.target.x += 0.1 / 12;
        draw(table.scene, &camera);
        for (int i = 0; i < WIDTH * HEIGHT; i++) assert_int_equal(pixels[i / WIDTH][i % WIDTH][3], 255);
        assert_int_equal(shown_at(0, 0), color_of((karst_tile){-6, -1}));
        if (way) assert_memory_equal(pixels, first, sizeof first);
        memcpy(first, pixels, sizeof first);
        karst_scene_destroy(table.scene);
    }
}

TEST(an_entity_is_read_and_set_on_a_map_under_any_parent) {
    rng random = {5};
    for (int i = 0; i < 40; i++) {
        const table_top table = table_create(BOUNDS, (karst_tile_space){i & 1, i >> 1 & 1, 3, 2, {1, -8}}, NULL);
        const karst_transform lying = askew_transform(&random), hanging = askew_transform(&random),
                              own = askew_transform(&random);
        karst_entity parent, piece;
        assert_ok(karst_entity_set_transform(table.scene, table.map, &lying));
        assert_ok(karst_entity_spawn(table.scene, KARST_DESC(karst_entity_desc, .transform = &hanging), &parent));
        assert_ok(karst_entity_spawn(
            table.scene, KARST_DESC(karst_entity_desc, .parent = i & 4 ? parent : table.map, .transform = &own),
            &piece));
        karst_transform worlds[2];
        karst_dvec3 feet[2];
        for (int moved = 0; moved < 2; moved++) {
            const karst_tile_point wanted = {rng_real(&random, -50, 50), rng_real(&random, -50, 50)};
            karst_tile_point found;
            assert_ok(karst_tilemap_set_position(table.scene, table.map, piece, wanted));
            assert_ok(karst_tilemap_position(table.scene, table.map, piece, &found));
            assert_true(fabs(found.x - wanted.x) + fabs(found.y - wanted.y) < 1e-7);
            assert_ok(karst_entity_world_transform(table.scene, piece, &worlds[moved]));
            assert_ok(karst_tilemap_to_world(table.scene, table.map, wanted, &feet[moved]));
        }
        assert_true(fabs(worlds[0].position.y - feet[0].y - (worlds[1].position.y - feet[1].y)) < 1e-7);
        assert_memory_equal(&worlds[0].rotation, &worlds[1].rotation, sizeof(karst_quat));
        karst_scene_destroy(table.scene);
    }
}

TEST(upright_tiles_rise_from_their_feet_and_the_nearer_covers_the_farther) {
    table_top table = table_create((karst_tile_rect){{0, 0}, {7, 7}},
                                   (karst_tile_space){KARST_TILING_ISOMETRIC, .tile_width = 8, .tile_height = 4}, NULL);
    table.about.upright_layers = 1 << 1;
    assert_ok(karst_entity_set_tilemap(table.scene, table.map, &table.about));
    karst_blocks *blocks = karst_grid_blocks(table.tiles);
    const uint8_t pole[] = {255, 0, 0, 255, 0, 0, 0, 0, 0, 255, 0, 255};
    uint32_t texture;
    karst_voxel tall;
    assert_ok(karst_blocks_add_texture(
        blocks, KARST_DESC(karst_texture, .name = "pole", .width = 1, .height = 3, .pixels = pole), &texture));
    assert_ok(karst_blocks_add(
        blocks, KARST_DESC(karst_block, .name = "pole", .textures[5] = texture, .render_class = KARST_CUTOUT), &tall));
    assert_ok(karst_grid_set(table.tiles, at(7, 1, 7), tall, NULL));
    assert_ok(karst_grid_set(table.tiles, at(6, 1, 6), BLUE, NULL));
    assert_ok(karst_grid_set(table.tiles, at(7, 0, 7), RED, NULL));

    // One pixel a unit, with the foot of tile (7, 7), at (0, 30), in the middle of the bottom edge.
    karst_camera camera = *KARST_DESC(karst_camera, .projection = KARST_ORTHOGRAPHIC, .eye = {0, 9, 6},
                                      .target = {0, 0, 6}, .view_height = HEIGHT);
    assert_int_equal(draw(table.scene, &camera), 3);
    for (int up = 0; up < 25; up++) {
        const karst_voxel expected = up < 8                ? KARST_RGB(0, 255, 0)
                                     : up < 12             ? BLUE
                                     : up >= 16 && up < 24 ? KARST_RGB(255, 0, 0)
                                                           : 0;
        assert_int_equal(shown_at(WIDTH / 2, HEIGHT - 1 - up), expected);
    }
    camera.eye.z = camera.target.z = -16; // Only the tip reaches into view.
    draw(table.scene, &camera);
    assert_int_equal(shown_at(WIDTH / 2, HEIGHT - 1), KARST_RGB(255, 0, 0));
    karst_scene_destroy(table.scene);
}

TEST(sprites_are_sorted_and_batched_by_block_set) {
    table_top table = table_create(BOUNDS, UNIT_SQUARES, NULL);
    assert_ok(karst_grid_fill_box(table.tiles, at(0, 0, 0), at(3, 1, 3), named_block(table.tiles, "sand"), NULL));
    karst_entity second, hidden;
    assert_ok(karst_entity_spawn(table.scene, KARST_DESC(karst_entity_desc, .disabled = 1), &hidden));
    assert_ok(karst_entity_spawn(table.scene, KARST_DESC(karst_entity_desc, .parent = hidden), &hidden));
    assert_ok(karst_entity_spawn(table.scene, NULL, &second));
    table.about.order = -4;
    assert_ok(karst_entity_set_tilemap(table.scene, second, &table.about));
    assert_ok(karst_entity_set_tilemap(table.scene, hidden, &table.about));
    const karst_camera camera = framing(&table);
    karst_sprites *sprites = listed(table.scene, &camera);
    karst_grid *other = block_grid(NULL);
    const karst_sprite own[] = {{.layer = 1, .depth = 2, .texture = 1}, {.layer = 1, .depth = 1}, {.order = -9}};
    assert_ok(karst_sprites_add(sprites, karst_grid_blocks(other), own, COUNT_OF(own)));

    const karst_sprite_batch *batches;
    size_t count;
    assert_ok(karst_sprites_batches(sprites, &batches, &count));
    assert_true(count == 2 && batches[0].count == 66 && batches[1].count == 1);
    assert_true(batches[0].blocks == karst_grid_blocks(table.tiles) && batches[1].blocks == karst_grid_blocks(other));
    const karst_sprite *all = batches[0].sprites;
    assert_true(all[0].order == -9 && all[65].depth == 1 && all[66].depth == 2);
    for (int i = 0; i < 64; i++) {
        const int row = i / 4 % 4;
        assert_true(all[i + 1].order == (i < 32 ? -4 : 0) && all[i + 1].layer == i / 16 % 2);
        assert_true(all[i + 1].corner.x == i % 4 - 0.5 && all[i + 1].corner.z == row - 0.5);
    }
    assert_status(karst_sprites_add(sprites, NULL, own, 1), KARST_ERROR_ARGUMENT);
    assert_error_mentions("texture 1");
    karst_sprites_destroy(sprites);
    karst_grid_destroy(other);
    karst_scene_destroy(table.scene);
}

TEST(only_the_tiles_in_view_of_a_vast_map_are_listed) {
    const int32_t far = KARST_COORD_MAX;
    const table_top table = table_create((karst_tile_rect){{-far, -far}, {far, far}}, UNIT_SQUARES, NULL);
    assert_ok(karst_grid_fill_box(table.tiles, at(far - 9000, 0, -9000), at(far, 0, 9000), RED, NULL));
    const karst_camera near =
        *KARST_DESC(karst_camera, .projection = KARST_ORTHOGRAPHIC, .eye = {far - 100.25, 9, 0.25},
                    .target = {far - 100.25, 0, 0.25}, .view_height = 12);
    assert_int_equal(draw(table.scene, &near), 17 * 13);
    karst_sprites *sprites = listed(table.scene, &near);
    const karst_camera whole = framing(&table);
    assert_ok(karst_sprites_begin(sprites, &whole, WIDTH, HEIGHT));
    assert_status(karst_sprites_add_tilemaps(sprites, table.scene), KARST_ERROR_LIMIT);
    karst_sprites_destroy(sprites);
    karst_scene_destroy(table.scene);
}

TEST(a_tilemap_is_saved_with_its_tiles) {
    const table_top table =
        colored_table((karst_tile_space){KARST_TILING_ISOMETRIC, KARST_PLANE_Y_UP, 2, 1, {3, 4}}, NULL);
    bytes saved = {0};
    table_top loaded = {.map = table.map, .about.struct_size = sizeof loaded.about};
    assert_ok(karst_scene_encode(table.scene, append_bytes, &saved));
    assert_ok(karst_scene_decode(saved.data, saved.size, NULL, &loaded.scene));
    assert_ok(karst_entity_tilemap(loaded.scene, loaded.map, &loaded.about));
    assert_memory_equal(&loaded.about, &table.about, sizeof table.about);
    const karst_camera camera = framing(&loaded);
    assert_true(assert_drawn_as_picked(&loaded, &camera) > 500);
    free(saved.data);
    karst_scene_destroy(loaded.scene);
    karst_scene_destroy(table.scene);
}

TEST(bad_input_is_named_and_changes_nothing) {
    test_allocator memory;
    test_allocator_init(&memory);
    const table_top table = colored_table(UNIT_SQUARES, &memory.interface);
    karst_tilemap wrong = table.about;
    wrong.space.tile_width = 0;
    assert_status(karst_entity_set_tilemap(table.scene, table.map, &wrong), KARST_ERROR_ARGUMENT);
    assert_error_mentions("tile_width is 0");
    wrong = table.about;
    wrong.bounds.max.x = INT32_MAX;
    assert_status(karst_entity_set_tilemap(table.scene, table.map, &wrong), KARST_ERROR_ARGUMENT);
    assert_error_mentions("bounds");
    assert_status(karst_tilemap_set_position(table.scene, table.map, table.map, (karst_tile_point){0, 0}),
                  KARST_ERROR_ARGUMENT);
    const karst_entity piece = table_occupy(&table, (karst_tile){0, 0}, NULL, 0);
    assert_status(karst_tilemap_set_position(table.scene, table.map, piece, (karst_tile_point){NAN, 0}),
                  KARST_ERROR_ARGUMENT);
    assert_status(karst_tilemap_position(table.scene, piece, piece, &(karst_tile_point){0}), KARST_ERROR_ARGUMENT);
    assert_error_mentions("no tilemap");

    karst_sprites *sprites;
    const karst_camera camera = framing(&table);
    assert_ok(karst_sprites_create(KARST_DESC(karst_sprites_desc, .allocator = &memory.interface), &sprites));
    assert_status(karst_sprites_add_tilemaps(sprites, table.scene), KARST_ERROR_ARGUMENT);
    assert_ok(karst_sprites_begin(sprites, &camera, WIDTH, HEIGHT));
    FOR_EACH_REFUSAL(&memory, karst_sprites_add_tilemaps(sprites, table.scene)) {
        const karst_sprite_batch *batches;
        size_t count;
        assert_ok(karst_sprites_batches(sprites, &batches, &count));
        assert_int_equal(count, 0);
    }
    karst_sprites_destroy(sprites);
    karst_scene_destroy(table.scene);
    assert_int_equal(memory.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawing_and_picking_agree_when_the_map_is_moved_turned_and_scaled),
        cmocka_unit_test(a_map_looks_the_same_whichever_way_its_y_points_and_has_no_cracks),
        cmocka_unit_test(an_entity_is_read_and_set_on_a_map_under_any_parent),
        cmocka_unit_test(upright_tiles_rise_from_their_feet_and_the_nearer_covers_the_farther),
        cmocka_unit_test(sprites_are_sorted_and_batched_by_block_set),
        cmocka_unit_test(only_the_tiles_in_view_of_a_vast_map_are_listed),
        cmocka_unit_test(a_tilemap_is_saved_with_its_tiles),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
