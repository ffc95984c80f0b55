// Refuses each allocation of a call in turn. The call must fail cleanly: an error, no leak, and nothing changed.
#include "refusals.h"
#include "twin.h"

#include <karst/render.h>

TEST(a_failed_edit_changes_nothing) {
    rng random = {1};
    size_t refusals = 0;
    for (int round = 0; round < 16 * EDIT_KINDS; round++) {
        twin *pair = twin_create_scene(site_room(round % 4, 20), (form)rng_below(&random, FORM_COUNT), 1);
        karst_grid *reader = rng_one_in(&random, 2) ? frozen_copy(pair->grid) : NULL;
        const uint64_t version = karst_grid_version(pair->grid);
        edit change = edit_random(&random, (edit_kind)(round % EDIT_KINDS), pair->array.box);
        edit_outcome outcome = {0};
        edit_outcome *wanted = rng_one_in(&random, 2) ? &outcome : NULL;
        FOR_EACH_REFUSAL(&pair->allocator, edit_apply_to_grid(&change, pair->grid, wanted)) {
            assert_twins_match(pair);
            assert_int_equal(karst_grid_version(pair->grid), version);
            assert_true(!outcome.report.changed && !outcome.last_removed);
            refusals++;
        }
        edit_apply_to_dense(&change, &pair->array);
        assert_twins_match(pair);
        edit_destroy(&change);
        karst_grid_destroy(reader);
        twin_destroy(pair);
    }
    assert_true(refusals > 100);
}

TEST(a_failed_write_far_away_leaves_the_bounds_alone) {
    twin *pair = twin_create_scene(site_room(0, 16), FORM_PACKED, 2);
    FOR_EACH_REFUSAL(&pair->allocator, karst_grid_set(pair->grid, all(-KARST_COORD_MAX), RED, NULL)) {
        assert_twins_match(pair);
        assert_box_equal(bounds_of(pair->grid), dense_bounds(&pair->array));
    }
    assert_cell_equal(bounds_of(pair->grid).min, all(-KARST_COORD_MAX));
    twin_destroy(pair);
}

TEST(a_refusal_amid_many_small_edits_loses_none_of_them) {
    rng random = {3};
    twin *pair = twin_create_scene(site_room(0, 24), FORM_PACKED, 3);
    for (int i = 0; i < 20000; i++) {
        const karst_ivec3 cell = random_cell(&random, pair->array.box);
        const karst_voxel value = random_value(&random);
        karst_grid *reader = frozen_copy(pair->grid);
        test_allocator_refuse_after(&pair->allocator, rng_below(&random, 12));
        if (!was_refused(&pair->allocator, karst_grid_set(pair->grid, cell, value, NULL))) {
            dense_set(&pair->array, cell, value);
        }
        karst_grid_destroy(reader);
    }
    assert_twins_match(pair);
    twin_destroy(pair);
}

TEST(failed_packing_keeps_the_voxels) {
    twin *pair = twin_create_scene(site_room(0, 24), FORM_PACKED_THEN_EDITED, 4);
    FOR_EACH_REFUSAL(&pair->allocator, karst_grid_pack(pair->grid)) { assert_twins_match(pair); }
    assert_twins_match(pair);
    assert_int_equal(stats_of(pair->grid).unpacked_bytes, 0);
    twin_destroy(pair);
}

TEST(failed_reads_and_copies_leak_nothing) {
    twin *pair = twin_create_scene(site_room(0, 24), FORM_PACKED_THEN_EDITED, 5);
    test_allocator *allocator = &pair->allocator;
    karst_grid *frozen = NULL;
    karst_grid *part = NULL;
    const karst_box box = cube_around(all(0), 7);
    FOR_EACH_REFUSAL(allocator, karst_grid_freeze(pair->grid, &frozen)) { assert_null(frozen); }
    FOR_EACH_REFUSAL(allocator, karst_grid_copy(frozen, &box, &part)) { assert_null(part); }

    const size_t live_bytes = allocator->live_bytes;
    karst_box regions[16];
    size_t count;
    karst_grid_stats stats = {.struct_size = sizeof stats};
    FOR_EACH_REFUSAL(allocator, karst_grid_measure(frozen, &stats)) { assert_int_equal(stats.bytes, 0); }
    FOR_EACH_REFUSAL(allocator, karst_grid_changes(frozen, part, regions, COUNT_OF(regions), &count)) continue;
    FOR_EACH_REFUSAL(allocator, karst_grid_bounds(frozen, regions)) continue;
    assert_box_equal(regions[0], dense_bounds(&pair->array));
    assert_int_equal(allocator->live_bytes, live_bytes);
    karst_grid_destroy(frozen);
    karst_grid_destroy(part);
    twin_destroy(pair);
}

TEST(failed_encoding_and_decoding_leak_nothing) {
    twin *pair = twin_create_scene(site_room(0, 24), FORM_PACKED_THEN_EDITED, 6);
    karst_voxel id;
    assert_ok(karst_blocks_add(karst_grid_blocks(pair->grid), KARST_DESC(karst_block, .name = "stone"), &id));
    bytes file = {0};
    FOR_EACH_REFUSAL(&pair->allocator, karst_grid_encode(pair->grid, append_bytes, &file)) { file.size = 0; }
    karst_grid_destroy(pair->grid);

    const karst_load_desc *desc = KARST_DESC(karst_load_desc, .allocator = &pair->allocator.interface);
    FOR_EACH_REFUSAL(&pair->allocator, karst_grid_decode(file.data, file.size, desc, &pair->grid)) {
        assert_int_equal(pair->allocator.live_bytes, 0);
    }
    assert_twins_match(pair);
    free(file.data);
    twin_destroy(pair);
}

TEST(a_failed_paste_leaves_the_block_set_alone) {
    karst_grid *source = new_grid(NULL);
    uint32_t metal;
    karst_voxel gold;
    assert_ok(karst_blocks_add_material(karst_grid_blocks(source), KARST_DESC(karst_material, .metal = 1), &metal));
    assert_ok(karst_blocks_add(karst_grid_blocks(source),
                               KARST_DESC(karst_block, .name = "gold", .look = KARST_VOXEL(metal, 9, 9, 0)), &gold));
    assert_ok(karst_grid_fill_ball(source, all(0), 5, gold, NULL));

    twin *pair = twin_create(empty_box(), NULL);
    karst_grid *reader = frozen_copy(pair->grid);
    const karst_blocks *blocks = karst_grid_blocks(pair->grid);
    FOR_EACH_REFUSAL(&pair->allocator, karst_grid_paste(pair->grid, source, NULL, NULL)) {
        assert_int_equal(karst_grid_count(pair->grid), 0);
        assert_int_equal(karst_blocks_last_id(blocks), 0);
        assert_false(karst_blocks_material(blocks, metal, &(karst_material){.struct_size = sizeof(karst_material)}));
    }
    assert_int_equal(karst_grid_get(pair->grid, all(0)), karst_blocks_find(blocks, "gold"));
    karst_grid_destroy(reader);
    karst_grid_destroy(source);
    twin_destroy(pair);
}

TEST(a_failed_addition_leaves_a_block_set_as_it_was) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_blocks *blocks;
    const karst_blocks_desc *desc = KARST_DESC(karst_blocks_desc, .allocator = &allocator.interface);
    FOR_EACH_REFUSAL(&allocator, karst_blocks_create(desc, &blocks)) { assert_int_equal(allocator.live_bytes, 0); }
    for (uint32_t i = 0; i < 90; i++) {
        const char name[] = {'b', (char)('!' + i), '\0'};
        karst_voxel id;
        FOR_EACH_REFUSAL(&allocator, karst_blocks_add(blocks, KARST_DESC(karst_block, .name = name), &id)) {
            assert_int_equal(karst_blocks_last_id(blocks), i);
            assert_int_equal(karst_blocks_find(blocks, name), KARST_AIR);
        }
        assert_int_equal(karst_blocks_find(blocks, name), i + 1);
    }
    karst_blocks_destroy(blocks);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(a_failed_creation_leaks_nothing) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    const karst_allocator *interface = &allocator.interface;
    karst_grid *grid;
    FOR_EACH_REFUSAL(&allocator, karst_grid_create(KARST_DESC(karst_grid_desc, .allocator = interface), &grid)) {
        assert_int_equal(allocator.live_bytes, 0);
    }
    karst_grid_destroy(grid);

    karst_pool *pool;
    FOR_EACH_REFUSAL(&allocator, karst_pool_create(KARST_DESC(karst_pool_desc, .allocator = interface), &pool)) {
        assert_int_equal(allocator.live_bytes, 0);
    }
    karst_pool_destroy(pool);

    karst_renderer *renderer;
    const karst_renderer_desc *desc = KARST_DESC(karst_renderer_desc, .allocator = interface);
    FOR_EACH_REFUSAL(&allocator, karst_renderer_create(desc, &renderer)) { assert_int_equal(allocator.live_bytes, 0); }
    karst_renderer_destroy(renderer);
    assert_int_equal(allocator.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_edit_changes_nothing),
        cmocka_unit_test(a_failed_write_far_away_leaves_the_bounds_alone),
        cmocka_unit_test(a_refusal_amid_many_small_edits_loses_none_of_them),
        cmocka_unit_test(failed_packing_keeps_the_voxels),
        cmocka_unit_test(failed_reads_and_copies_leak_nothing),
        cmocka_unit_test(failed_encoding_and_decoding_leak_nothing),
        cmocka_unit_test(a_failed_paste_leaves_the_block_set_alone),
        cmocka_unit_test(a_failed_addition_leaves_a_block_set_as_it_was),
        cmocka_unit_test(a_failed_creation_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
