// Defining, removing, replacing, saving, sending and pasting blocks that have every feature.
#include "garden.h"
#include "sealing.h"
#include "support/allocator.h"

#include <karst/diff.h>
#include <karst/history.h>
#include <karst/render.h>
#include <math.h>
#include <string.h>

static const karst_box ROOM = {{-3, -3, -3}, {3, 3, 3}};

static karst_block block_of(const karst_blocks *blocks, karst_voxel id) {
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(blocks, id, &block));
    return block;
}

static void assert_same_bytes(const karst_grid *a, const karst_grid *b) {
    const bytes first = encoded(a), second = encoded(b);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    free(first.data);
    free(second.data);
}

static void assert_same_picture(const karst_grid *a, const karst_grid *b) {
    enum { SIDE = 48 };
    static uint8_t pixels[2][SIDE * SIDE * 4];
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(NULL, &renderer));
    for (int i = 0; i < 2; i++) {
        assert_ok(karst_renderer_draw(renderer, i ? b : a, KARST_DESC(karst_camera, .eye = {5.1, 6.2, 7.3}),
                                      KARST_DESC(karst_picture, .mode = KARST_RENDER_SHADED, .width = SIDE,
                                                 .height = SIDE, .pixels = pixels[i], .seconds = 0.3)));
    }
    assert_memory_equal(pixels[0], pixels[1], sizeof *pixels);
    karst_renderer_destroy(renderer);
}

TEST(a_block_reads_back_with_its_defaults_resolved) {
    karst_grid *grid = garden_create(ROOM, 2, 1);
    karst_blocks *blocks = karst_grid_blocks(grid);
    const karst_block turf = block_of(blocks, TURF);
    assert_true(turf.look == KARST_RGB(255, 255, 255) && turf.hides == KARST_HIDES_ALL && turf.covered == SOIL);
    assert_true(turf.variant_count == 2 && turf.variants[0].weight == 3 && turf.variants[1].weight == 1);
    assert_int_equal(block_of(blocks, LEAVES).hides, KARST_HIDES_NONE);
    assert_int_equal(block_of(blocks, SLAB).boxes[0].max[1], 8);
    assert_true(karst_blocks_has_tag(blocks, SOIL, "soft") && !karst_blocks_has_tag(blocks, TURF, "soft"));

    const karst_block_box halves[] = {{{0, 0, 0}, {16, 9, 16}}, {{0, 8, 0}, {16, 16, 16}}};
    karst_voxel whole;
    assert_ok(
        karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "whole", .boxes = halves, .box_count = 2), &whole));
    assert_int_equal(block_of(blocks, whole).box_count, 0);
    karst_grid_destroy(grid);
}

TEST(a_bad_block_is_refused_with_its_name_the_field_and_the_range) {
    karst_grid *grid = garden_create(ROOM, 2, 1), *before = frozen_copy(grid);
    const uint32_t size = sizeof(karst_block);
    const struct {
        karst_block block;
        const char *message;
    } cases[] = {
        {{size, .name = "odd", .textures = {[2] = 99}}, "\"odd\": its textures[2] is 99"},
        {{size, .name = "odd", .variants = &(karst_block_variant){.textures = {9}}, .variant_count = 1},
         "variant's textures[0]"},
        {{size, .name = "odd", .variants = &(karst_block_variant){.weight = 70000}, .variant_count = 1},
         "from 1 to 65535"},
        {{size, .name = "odd", .boxes = &(karst_block_box){{0, 0, 0}, {16, 17, 16}}, .box_count = 1},
         "\"odd\": boxes[0] runs from 0 to 17 along y"},
        {{size, .name = "odd", .boxes = &(karst_block_box){{4, 0, 0}, {4, 1, 1}}, .box_count = 1}, "within 0 to 16"},
        {{size, .name = "odd", .box_count = 65}, "up to 64"},
        {{size, .name = "odd", .tag_count = 1}, "NULL"},
        {{size, .name = "odd", .covered = SLAB}, "another of the set's blocks"},
        {{size, .name = "odd", .covered = 99}, "covered is 99"},
        {{size, .name = "odd", .glow = NAN}, "from 0 to 1000"},
        {{size, .name = "odd", .render_class = 3}, "KARST_CUTOUT"},
        {{size, .name = "odd", .hides = -1}, "KARST_HIDES_"},
        {{size, .name = "odd", .flags = 64}, "KARST_BLOCK_"},
        {{size, .name = "soil"}, "already has a block named \"soil\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(karst_blocks_set(karst_grid_blocks(grid), SLAB, &cases[i].block), KARST_ERROR_ARGUMENT);
        assert_error_mentions(cases[i].message);
    }
    const karst_texture *huge =
        KARST_DESC(karst_texture, .name = "huge", .width = 4097, .height = 1, .pixels = (uint8_t[4]){0});
    assert_status(karst_blocks_add_texture(karst_grid_blocks(grid), huge, NULL), KARST_ERROR_ARGUMENT);
    assert_error_mentions("from 1 to 4096");
    assert_status(karst_blocks_remove(karst_grid_blocks(before), EMBER), KARST_ERROR_ARGUMENT);
    assert_same_bytes(grid, before);
    karst_grid_destroy(before);
    karst_grid_destroy(grid);
}

TEST(only_what_nothing_names_can_be_removed_and_its_id_is_not_given_again) {
    karst_grid *grid = garden_create(cube_around(all(0), 0), 1, 0), *copy;
    karst_blocks *blocks = karst_grid_blocks(grid);
    assert_ok(karst_grid_set(grid, all(0), EMBER, NULL));
    assert_ok(karst_grid_copy(grid, NULL, &copy));
    karst_grid *frozen = frozen_copy(grid);
    assert_status(karst_blocks_remove(blocks, SOIL), KARST_ERROR_ARGUMENT);
    assert_error_mentions("\"turf\" shows it when covered");
    assert_status(karst_blocks_remove_texture(blocks, LACE), KARST_ERROR_ARGUMENT);
    assert_error_mentions("block \"leaves\" has it");

    assert_ok(karst_grid_set(grid, all(0), RED, NULL));
    assert_status(karst_blocks_remove(blocks, EMBER), KARST_ERROR_ARGUMENT);
    assert_error_mentions("\"ember\" cannot be removed: voxels still hold it");
    karst_grid_destroy(copy);
    assert_ok(karst_blocks_remove(blocks, EMBER));
    assert_ok(karst_blocks_remove(blocks, FENCE));
    assert_ok(karst_blocks_remove_texture(blocks, FLICKER));
    assert_true(!karst_blocks_find(blocks, "ember") && karst_blocks_find(karst_grid_blocks(frozen), "ember") == EMBER);

    karst_voxel id;
    reload(&grid, NULL);
    assert_ok(karst_blocks_add(karst_grid_blocks(grid), KARST_DESC(karst_block, .name = "ember"), &id));
    assert_int_equal(id, EMBER + 1);
    karst_grid_destroy(frozen);
    karst_grid_destroy(grid);
}

TEST(a_set_is_replaced_whole_or_not_at_all) {
    karst_grid *grid = garden_create(ROOM, 2, 1), *before = frozen_copy(grid),
               *other = garden_create(cube_around(all(0), 0), 1, 2);
    karst_blocks *blocks = karst_grid_blocks(grid), *source = karst_grid_blocks(other);
    const char *renamed[] = {"spare", "slab", "cairn"}; // Two blocks trade names.
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        karst_block block = block_of(source, i == 1 ? CAIRN : SLAB);
        block.name = renamed[i];
        assert_ok(karst_blocks_set(source, i == 1 ? CAIRN : SLAB, &block));
    }
    assert_ok(karst_blocks_replace(blocks, source));
    assert_true(karst_blocks_find(blocks, "slab") == CAIRN && karst_blocks_seed(blocks) == 2);
    assert_ok(karst_blocks_replace(blocks, karst_grid_blocks(before)));
    assert_same_bytes(grid, before);

    assert_ok(karst_blocks_remove(source, EMBER));
    assert_status(karst_blocks_replace(blocks, source), KARST_ERROR_ARGUMENT);
    assert_error_mentions("\"ember\"");
    assert_same_bytes(grid, before);
    karst_grid_destroy(other);
    karst_grid_destroy(before);
    karst_grid_destroy(grid);
}

TEST(files_and_differences_carry_every_feature) {
    karst_grid *grid = garden_create(ROOM, 2, 1), *original = frozen_copy(grid), *empty = new_grid(NULL);
    reload(&grid, NULL);
    assert_same_bytes(grid, original);
    assert_same_picture(grid, original);

    bytes message = {0};
    assert_ok(karst_grid_diff(empty, grid, NULL, append_bytes, &message));
    assert_ok(karst_grid_apply(empty, message.data, message.size));
    assert_same_picture(empty, original);
    free(message.data);
    karst_grid_destroy(empty);
    karst_grid_destroy(original);
    karst_grid_destroy(grid);
}

static void add_user(karst_scene *scene, karst_blocks *blocks) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .blocks = blocks));
    assert_ok(karst_grid_set(grid, all(0), SOIL, NULL));
    assert_ok(karst_scene_add_grid(scene, grid, NULL, NULL));
    karst_grid_destroy(grid);
}

static void paint_large_texture(karst_blocks *blocks, uint8_t shade) {
    static uint8_t pixels[128 * 128 * 4];
    memset(pixels, shade, sizeof pixels);
    assert_ok(karst_blocks_set_texture(
        blocks, LACE, KARST_DESC(karst_texture, .name = "lace", .width = 128, .height = 128, .pixels = pixels)));
}

/// Brings a peer up to date, and gives the size of the message.
static size_t send_changes(const karst_scene *scene, karst_scene **sent, karst_scene *peer) {
    bytes message = {0};
    uint64_t ours, theirs;
    assert_ok(karst_scene_diff(*sent, scene, NULL, append_bytes, &message));
    assert_ok(karst_scene_apply(peer, message.data, message.size));
    assert_ok(karst_scene_hash(scene, NULL, &ours));
    assert_ok(karst_scene_hash(peer, NULL, &theirs));
    assert_int_equal(ours, theirs);
    karst_scene_destroy(*sent);
    assert_ok(karst_scene_freeze(scene, sent));
    free(message.data);
    return message.size;
}

TEST(a_scene_sends_a_shared_set_once_and_then_only_what_changes) {
    karst_grid *garden = garden_create(ROOM, 2, 1);
    karst_blocks *blocks = karst_grid_blocks(garden);
    karst_scene *scene, *peer, *sent = NULL;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_create(NULL, &peer));
    paint_large_texture(blocks, 1);
    for (int i = 0; i < 20; i++) add_user(scene, blocks);
    assert_in_range(send_changes(scene, &sent, peer), 65536, 75000);
    karst_block ember = block_of(blocks, EMBER);
    ember.glow = 2;
    assert_ok(karst_blocks_set(blocks, EMBER, &ember));
    assert_in_range(send_changes(scene, &sent, peer), 100, 2000);
    add_user(scene, blocks);
    assert_in_range(send_changes(scene, &sent, peer), 50, 400);
    karst_scene_destroy(sent);
    karst_scene_destroy(peer);
    karst_scene_destroy(scene);
    karst_grid_destroy(garden);
}

TEST(a_history_weighs_textures_and_an_undone_id_is_not_given_again) {
    karst_grid *garden = garden_create(ROOM, 2, 1);
    karst_blocks *blocks = karst_grid_blocks(garden);
    karst_scene *scene;
    karst_history *history;
    assert_ok(karst_scene_create(NULL, &scene));
    add_user(scene, blocks);
    assert_ok(karst_history_create(scene, KARST_DESC(karst_history_desc, .max_bytes = 400000), &history));
    for (uint8_t shade = 0; shade < 20; shade++) {
        paint_large_texture(blocks, shade);
        assert_ok(karst_history_commit(history, "paint"));
    }
    karst_history_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_history_measure(history, &stats));
    assert_in_range(stats.undo_steps, 4, 6);

    karst_voxel undone, later;
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "ruby"), &undone));
    assert_ok(karst_history_commit(history, "define"));
    assert_ok(karst_history_undo(history));
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "powder"), &later));
    assert_true(!karst_blocks_find(blocks, "ruby") && later > undone);
    karst_history_destroy(history);
    karst_scene_destroy(scene);
    karst_grid_destroy(garden);
}

TEST(pasting_brings_textures_and_covered_looks_along) {
    karst_grid *source = garden_create(ROOM, 2, 1), *target = new_grid(NULL);
    karst_blocks *blocks = karst_grid_blocks(target);
    const karst_texture *namesake =
        KARST_DESC(karst_texture, .name = "speckle", .width = 1, .height = 1, .pixels = (uint8_t[4]){0});
    karst_block soil = block_of(karst_grid_blocks(source), SOIL);
    soil.covered = TURF; // Each now names the other.
    assert_ok(karst_blocks_set(karst_grid_blocks(source), SOIL, &soil));
    assert_ok(karst_blocks_add_texture(blocks, namesake, NULL));
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "ours"), NULL));
    assert_ok(karst_blocks_set_seed(blocks, 1));
    assert_ok(karst_grid_paste(target, source, NULL, NULL));
    assert_same_picture(target, source);
    assert_int_equal(karst_blocks_last_texture_id(blocks), FLICKER + 1);
    assert_int_equal(karst_blocks_last_id(blocks), GARDEN_BLOCKS + 1);
    karst_grid_destroy(target);
    karst_grid_destroy(source);
}

TEST(a_file_with_any_byte_of_its_set_changed_is_refused_or_can_be_drawn) {
    karst_grid *grid = garden_create(cube_around(all(0), 2), 1, 1), *loaded;
    const bytes file = encoded(grid);
    int refused = 0;
    for (size_t i = 16; i < 1300; i++) {
        const uint8_t change = (uint8_t)(1U << i % 7);
        file.data[i] ^= change;
        reseal(file);
        const karst_status status = karst_grid_decode(file.data, file.size, NULL, &loaded);
        refused += status != KARST_OK;
        if (status == KARST_OK && i % 4 == 0) assert_same_picture(loaded, loaded);
        if (status == KARST_OK) karst_grid_destroy(loaded);
        file.data[i] ^= change;
    }
    assert_in_range(refused, 300, 1000);
    free(file.data);
    karst_grid_destroy(grid);
}

TEST(running_out_of_memory_leaks_nothing) {
    karst_grid *other = garden_create(ROOM, 2, 2);
    test_allocator memory;
    test_allocator_init(&memory);
    for (size_t granted = 0;; granted++) {
        karst_blocks *blocks = NULL;
        test_allocator_refuse_after(&memory, granted);
        karst_status status =
            karst_blocks_create(KARST_DESC(karst_blocks_desc, .allocator = &memory.interface), &blocks);
        if (status == KARST_OK) status = garden_define(blocks, 1);
        if (status == KARST_OK) status = karst_blocks_replace(blocks, karst_grid_blocks(other));
        assert_int_equal(karst_blocks_seed(blocks) == 2, status == KARST_OK);
        if (status == KARST_OK) status = karst_blocks_remove(blocks, EMBER);
        karst_blocks_destroy(blocks);
        assert_int_equal(memory.live_bytes, 0);
        assert_int_equal(status, test_allocator_disarm(&memory) ? KARST_ERROR_MEMORY : KARST_OK);
        if (status == KARST_OK) break;
    }
    karst_grid_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_reads_back_with_its_defaults_resolved),
        cmocka_unit_test(a_bad_block_is_refused_with_its_name_the_field_and_the_range),
        cmocka_unit_test(only_what_nothing_names_can_be_removed_and_its_id_is_not_given_again),
        cmocka_unit_test(a_set_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(files_and_differences_carry_every_feature),
        cmocka_unit_test(a_scene_sends_a_shared_set_once_and_then_only_what_changes),
        cmocka_unit_test(a_history_weighs_textures_and_an_undone_id_is_not_given_again),
        cmocka_unit_test(pasting_brings_textures_and_covered_looks_along),
        cmocka_unit_test(a_file_with_any_byte_of_its_set_changed_is_refused_or_can_be_drawn),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
