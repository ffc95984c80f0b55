// Frozen and editable copies, which share storage yet never see each other's edits.
#include "twin.h"

TEST(frozen_copies_keep_what_they_saw_and_outlive_the_original) {
    enum { COPIES = 24 };
    rng random = {1};
    twin *pair = twin_create_scene(site_room(1, 32), FORM_PACKED, 1);
    karst_grid *frozen[COPIES];
    dense expected[COPIES];
    for (int i = 0; i < COPIES; i++) {
        frozen[i] = frozen_copy(pair->grid);
        expected[i] = dense_copy(&pair->array, pair->array.box);
        assert_int_equal(karst_grid_version(frozen[i]), karst_grid_version(pair->grid));
        for (int k = 0; k < 5; k++) twin_edit_at_random(pair, &random, i % 2 ? EDIT_VOXEL : edit_random_kind(&random));
        if (i % 7 == 0) assert_ok(karst_grid_pack(pair->grid));
    }
    karst_grid_destroy(pair->grid);
    pair->grid = NULL;
    for (int i = 0; i < COPIES; i++) {
        const int shuffled = i * 7 % COPIES;
        assert_true(grid_matches(frozen[shuffled], &expected[shuffled]));
        karst_grid_destroy(frozen[shuffled]);
        dense_destroy(&expected[shuffled]);
    }
    twin_destroy(pair);
}

TEST(a_frozen_copy_refuses_every_edit) {
    rng random = {2};
    twin *pair = twin_create_scene(site_room(0, 16), FORM_EDITED, 2);
    karst_grid *frozen = frozen_copy(pair->grid);
    for (edit_kind kind = 0; kind < EDIT_KINDS; kind++) {
        edit change = edit_random(&random, kind, pair->array.box);
        assert_status(edit_apply_to_grid(&change, frozen, NULL), KARST_ERROR_ARGUMENT);
        assert_error_mentions("frozen");
        edit_destroy(&change);
    }
    assert_status(karst_grid_set(frozen, all(0), RED, NULL), KARST_ERROR_ARGUMENT);
    assert_true(grid_matches(frozen, &pair->array));
    karst_grid_destroy(frozen);
    twin_destroy(pair);
}

TEST(editable_copies_of_copies_go_their_own_ways) {
    enum { BRANCHES = 4 };
    rng random = {3};
    twin *origin = twin_create_scene(site_room(0, 24), FORM_PACKED_THEN_EDITED, 3);
    twin branches[BRANCHES];
    for (int i = 0; i < BRANCHES; i++) {
        assert_ok(karst_grid_copy(origin->grid, NULL, &branches[i].grid));
        branches[i].array = dense_copy(&origin->array, origin->array.box);
    }
    for (int step = 0; step < 500; step++) {
        twin *branch = &branches[rng_below(&random, BRANCHES)];
        twin *other = &branches[rng_below(&random, BRANCHES)];
        twin_edit_at_random(branch, &random, rng_one_in(&random, 2) ? EDIT_VOXEL : edit_random_kind(&random));
        if (rng_one_in(&random, 30)) assert_ok(karst_grid_pack(branch->grid));
        if (other != branch && rng_one_in(&random, 4)) {
            karst_grid_destroy(other->grid);
            dense_destroy(&other->array);
            assert_ok(karst_grid_copy(branch->grid, NULL, &other->grid));
            other->array = dense_copy(&branch->array, branch->array.box);
        }
        for (int i = 0; i < BRANCHES; i++) assert_twins_match(&branches[i]);
    }
    for (int i = 0; i < BRANCHES; i++) {
        karst_grid_destroy(branches[i].grid);
        dense_destroy(&branches[i].array);
    }
    assert_twins_match(origin);
    twin_destroy(origin);
}

TEST(a_copy_of_a_box_holds_that_box_in_place) {
    rng random = {4};
    for (int site = 0; site < SITE_COUNT; site++) {
        twin *pair = twin_create_scene(site_room(site, 32), (form)(site % FORM_COUNT), 4);
        for (int i = 0; i < 10; i++) {
            const karst_box box = random_box(&random, box_grown(pair->array.box, 4));
            dense expected = dense_copy(&pair->array, box);
            karst_grid *copy;
            assert_ok(karst_grid_copy(pair->grid, &(karst_box){box.max, box.min}, &copy));
            assert_true(grid_matches(copy, &expected));
            karst_grid_destroy(copy);
            dense_destroy(&expected);
        }
        assert_twins_match(pair);
        twin_destroy(pair);
    }
}

TEST(copying_a_whole_grid_copies_no_voxels) {
    twin *pair = twin_create_scene(site_room(0, 100), FORM_PACKED_THEN_EDITED, 5);
    const size_t before = pair->allocator.live_bytes;
    karst_grid *frozen = frozen_copy(pair->grid);
    karst_grid *copy;
    assert_ok(karst_grid_copy(pair->grid, NULL, &copy));
    assert_in_range(pair->allocator.live_bytes - before, 0, 1024);
    karst_grid_destroy(copy);
    karst_grid_destroy(frozen);
    twin_destroy(pair);
}

TEST(a_frozen_block_set_stays_as_it_was_and_a_copied_one_is_shared) {
    const karst_block *stone = KARST_DESC(karst_block, .name = "stone");
    karst_grid *grid = new_grid(NULL);
    karst_grid *frozen = frozen_copy(grid);
    karst_grid *copy;
    karst_grid *thawed;
    assert_ok(karst_grid_copy(grid, NULL, &copy));
    assert_ok(karst_grid_copy(frozen, NULL, &thawed));

    karst_voxel id;
    assert_ok(karst_blocks_add(karst_grid_blocks(grid), stone, &id));
    assert_int_equal(karst_blocks_find(karst_grid_blocks(copy), "stone"), id);
    assert_ok(karst_blocks_add(karst_grid_blocks(thawed), stone, &id));
    assert_ok(karst_grid_set(thawed, all(0), id, NULL));
    assert_status(karst_blocks_add(karst_grid_blocks(frozen), stone, &id), KARST_ERROR_ARGUMENT);
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(frozen)), 0);
    karst_grid_destroy(grid);
    karst_grid_destroy(frozen);
    karst_grid_destroy(copy);
    karst_grid_destroy(thawed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frozen_copies_keep_what_they_saw_and_outlive_the_original),
        cmocka_unit_test(a_frozen_copy_refuses_every_edit),
        cmocka_unit_test(editable_copies_of_copies_go_their_own_ways),
        cmocka_unit_test(a_copy_of_a_box_holds_that_box_in_place),
        cmocka_unit_test(copying_a_whole_grid_copies_no_voxels),
        cmocka_unit_test(a_frozen_block_set_stays_as_it_was_and_a_copied_one_is_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
