// What an editor asks of a set: removing materials, carrying values between sets, seeing changes, and undoing them.
#include "garden.h"
#include "refusals.h"

#include <karst/history.h>
#include <karst/stream.h>
#include <karst/world.h>

static uint32_t add_glass(karst_blocks *blocks, float transparency) {
    uint32_t id = 0;
    assert_ok(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .transparency = transparency), &id));
    return id;
}

static void assert_kept(karst_blocks *blocks, uint32_t id, const char *reason) {
    assert_status(karst_blocks_remove_material(blocks, id), KARST_ERROR_ARGUMENT);
    assert_error_mentions(reason);
    assert_true(karst_blocks_material(blocks, id, NULL));
}

TEST(a_material_is_removed_only_when_no_block_and_no_voxel_has_it) {
    karst_grid *grid, *sharer;
    karst_voxel pane;
    assert_ok(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    assert_ok(karst_grid_create(KARST_DESC(karst_grid_desc, .blocks = blocks), &sharer));
    const uint32_t glass = add_glass(blocks, 0.5F), other = add_glass(blocks, 0.25F);
    assert_ok(
        karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "pane", .look = KARST_VOXEL(glass, 1, 2, 3)), &pane));
    assert_ok(karst_grid_set(sharer, all(9), KARST_VOXEL(glass, 4, 5, 6), NULL));
    assert_ok(karst_grid_set(grid, all(0), KARST_VOXEL(other, 0, 0, glass), NULL));
    karst_grid *frozen = frozen_copy(sharer);

    assert_kept(blocks, KARST_MATTE, "plain matte");
    assert_kept(blocks, glass, "material 1 cannot be removed: block \"pane\" has it");
    assert_ok(karst_blocks_remove(blocks, pane));
    assert_kept(blocks, glass, "voxels still have it");
    assert_kept(karst_grid_blocks(frozen), glass, "pane");
    karst_grid_destroy(sharer);
    assert_ok(karst_blocks_remove_material(blocks, glass));
    assert_false(karst_blocks_material(blocks, glass, NULL));
    assert_kept(karst_grid_blocks(frozen), other, "frozen");

    const uint32_t undefined[] = {0, glass, 256, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(undefined); i++) {
        assert_status(karst_blocks_remove_material(blocks, undefined[i]), KARST_ERROR_ARGUMENT);
        assert_error_mentions("no material with the id");
    }
    reload(&grid, NULL);
    assert_int_equal(add_glass(karst_grid_blocks(grid), 0.75F), glass);
    karst_grid_destroy(frozen);
    karst_grid_destroy(grid);
}

TEST(an_endless_grid_keeps_what_its_generator_and_its_stored_edits_name) {
    karst_grid *grid;
    karst_stream *stream;
    assert_ok(karst_grid_create_endless(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    const uint32_t in_record = add_glass(blocks, 0.123F), in_shape = add_glass(blocks, 0.456F);
    assert_ok(karst_grid_set(grid, at(7777, 5000, 0), KARST_VOXEL(in_record, 1, 2, 3), NULL));
    assert_ok(karst_grid_fill_ball(grid, at(0, 90000, 0), 5000, KARST_VOXEL(in_shape, 1, 2, 3), NULL));
    assert_ok(karst_stream_create(grid, NULL, &stream));
    assert_ok(karst_stream_flush(stream));
    assert_int_equal(karst_grid_count(grid), 0);

    assert_kept(blocks, in_record, "voxels still have it");
    assert_kept(blocks, in_shape, "voxels still have it");
    assert_status(karst_blocks_remove(blocks, karst_blocks_find(blocks, "cactus")), KARST_ERROR_ARGUMENT);
    assert_ok(karst_blocks_remove(blocks, karst_blocks_find(blocks, "bricks")));
    assert_ok(karst_grid_set(grid, at(7777, 5000, 0), KARST_AIR, NULL));
    assert_ok(karst_blocks_remove_material(blocks, in_record));
    karst_stream_destroy(stream);
    karst_grid_destroy(grid);
}

TEST(translating_adds_only_what_is_missing_or_else_nothing) {
    test_allocator memory;
    test_allocator_init(&memory);
    karst_blocks *garden, *blocks;
    assert_ok(karst_blocks_create(NULL, &garden));
    assert_ok(garden_define(garden, 1));
    assert_ok(karst_blocks_create(KARST_DESC(karst_blocks_desc, .allocator = &memory.interface), &blocks));
    const uint32_t ours = add_glass(blocks, 0.125F);
    add_glass(garden, 0.375F);
    const uint32_t theirs = add_glass(garden, 0.125F);
    const uint64_t before = karst_blocks_hash(blocks);

    karst_voxel turf = KARST_AIR, value = KARST_AIR;
    FOR_EACH_REFUSAL(&memory, karst_blocks_translate(blocks, garden, TURF, &turf)) {
        assert_int_equal(karst_blocks_hash(blocks), before);
    }
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(blocks, turf, &block));
    assert_string_equal(block.name, "turf");
    assert_int_equal(karst_blocks_last_id(blocks), 2);
    assert_int_equal(karst_blocks_look(blocks, turf), karst_blocks_look(garden, TURF));

    const uint64_t after = karst_blocks_hash(blocks);
    assert_int_not_equal(after, before);
    assert_ok(karst_blocks_translate(blocks, garden, SOIL, &value));
    assert_int_equal(value, block.covered);
    assert_ok(karst_blocks_translate(blocks, garden, KARST_VOXEL(theirs, 7, 8, 9), &value));
    assert_int_equal(value, KARST_VOXEL(ours, 7, 8, 9));
    assert_int_equal(karst_blocks_hash(blocks), after);
    karst_blocks_destroy(blocks);
    karst_blocks_destroy(garden);
    assert_int_equal(memory.live_bytes, 0);
}

static void undo_and_redo_each_change(karst_grid *grid) {
    enum { STEPS = 4 };
    karst_scene *scene;
    karst_history *history;
    karst_blocks *blocks = karst_grid_blocks(grid);
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_add_grid(scene, grid, NULL, NULL));
    assert_ok(karst_history_create(scene, NULL, &history));
    uint64_t hashes[STEPS + 1] = {karst_blocks_hash(blocks)};
    karst_voxel id = KARST_AIR;
    for (size_t step = 1; step <= STEPS; step++) {
        if (step == 1) assert_ok(karst_blocks_set_material(blocks, 200, KARST_DESC(karst_material, .metal = 1)));
        if (step == 2) assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "new"), &id));
        if (step == 3) assert_ok(karst_blocks_remove_material(blocks, 200));
        if (step == 4) assert_ok(karst_blocks_remove(blocks, id));
        assert_ok(karst_history_commit(history, NULL));
        hashes[step] = karst_blocks_hash(blocks);
        assert_int_not_equal(hashes[step], hashes[step - 1]);
    }
    for (size_t step = STEPS; step--;) {
        assert_ok(karst_history_undo(history));
        assert_int_equal(karst_blocks_hash(karst_grid_blocks(grid)), hashes[step]);
        assert_int_equal(karst_blocks_material(blocks, 200, NULL), step == 1 || step == 2);
    }
    for (size_t step = 1; step <= STEPS; step++) {
        assert_ok(karst_history_redo(history));
        assert_int_equal(karst_blocks_hash(karst_grid_blocks(grid)), hashes[step]);
    }
    karst_history_destroy(history);
    karst_scene_destroy(scene);
    karst_grid_destroy(grid);
}

TEST(a_change_to_the_set_alone_is_an_undo_step) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    undo_and_redo_each_change(grid);
    assert_ok(karst_grid_create_endless(NULL, &grid));
    undo_and_redo_each_change(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_material_is_removed_only_when_no_block_and_no_voxel_has_it),
        cmocka_unit_test(an_endless_grid_keeps_what_its_generator_and_its_stored_edits_name),
        cmocka_unit_test(translating_adds_only_what_is_missing_or_else_nothing),
        cmocka_unit_test(a_change_to_the_set_alone_is_an_undo_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
