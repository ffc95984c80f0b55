// Huge edits are kept as shapes: they give the voxels of any other edit, and cost nothing until somebody comes near.
#include "realm.h"

static const karst_box ROOM = {{-20, -20, -20}, {19, 19, 19}};

TEST(shapes_in_every_mode_mix_with_small_edits) {
    rng random = {1};
    for (uint32_t round = 0; round < 10; round++) {
        realm *world = realm_create((realm_desc){.base = ACROSS_CUBES, .far_levels = round % 2});
        dense model = hills_dense(&world->ground, box_grown(ROOM, 2));
        for (int i = 0; i < 16; i++) {
            if (rng_one_in(&random, 2)) realm_wander(world, &random, ROOM);
            edit change =
                i % 2 ? world_shape_random(&random, ROOM) : world_edit_random(&random, edit_random_kind(&random), ROOM);
            karst_edit_report report = {.struct_size = sizeof report};
            change.desc.report = &report;
            change.desc.flags |= KARST_EDIT_CLIP; // Any flag makes edit_apply_to_grid pass the report on.
            assert_ok(edit_apply_to_grid(&change, world->grid, NULL));
            if (edit_apply_to_dense(&change, &model).report.changed) assert_int_equal(report.uncounted, i % 2);
            assert_world_matches(world->grid, &model);
            edit_destroy(&change);
        }
        assert_in_range(world_stats(world->grid).shapes, 1, 8);
        dense_destroy(&model);
        realm_destroy(world);
    }
}

TEST(a_ball_of_radius_100000_generates_nothing_and_is_exact) {
    enum { RADIUS = 100000 };
    realm *world = realm_create((realm_desc){.far_levels = 2});
    const karst_ivec3 center = at(3000000, 0, -500000);
    realm_visit(world, all(0), 40);
    const size_t calls = world->ground.call_count, held = world->allocator.live_bytes;
    assert_ok(karst_grid_fill_ball(world->grid, center, RADIUS, KARST_AIR, NULL));
    assert_ok(karst_stream_flush(world->stream));
    assert_int_equal(world->ground.call_count, calls);
    assert_true(world->allocator.live_bytes < held + 16384);
    assert_int_equal(world_stats(world->grid).shapes, 1);
    assert_int_equal(world_stats(world->grid).records, 0);

    const karst_ivec3 rim[] = {at(RADIUS, 0, 0), at(0, -RADIUS, 0), at(-48000, -60000, 64000)};
    for (size_t i = 0; i < COUNT_OF(rim); i++) {
        dense model = hills_dense(&world->ground, cube_around(plus(center, rim[i]), 20));
        edit_apply_to_dense(&(edit){.kind = EDIT_BALL, .start = center, .end = center, .radius = RADIUS}, &model);
        assert_in_range(dense_count(&model), 1, box_volume(model.box) - 1);
        assert_world_matches(world->grid, &model);
        realm_visit(world, plus(center, rim[i]), 30);
        assert_world_matches(world->grid, &model);
        dense_destroy(&model);
    }
    karst_ground ground = {.struct_size = sizeof ground};
    assert_ok(karst_grid_ground(world->grid, at(center.x, KARST_COORD_MAX, center.z), &ground));
    assert_int_equal(ground.top_y, -RADIUS - 1);
    realm_destroy(world);
}

TEST(a_shape_over_an_edit_erases_its_record) {
    realm *world = realm_create((realm_desc){0});
    assert_ok(karst_grid_fill_ball(world->grid, all(0), 9, RED, NULL));
    realm_leave(world);
    assert_ok(karst_grid_fill_ball(world->grid, all(0), 3000, BLUE, NULL));
    assert_int_equal(world_stats(world->grid).records, 0);
    assert_ok(karst_grid_set(world->grid, all(0), HILLS_ROCK, NULL)); // As generated, but no longer as it was.
    assert_int_equal(world_stats(world->grid).records, 1);
    assert_int_equal(karst_grid_get(world->grid, all(0)), HILLS_ROCK);
    assert_ok(karst_grid_set(world->grid, all(0), BLUE, NULL));
    assert_int_equal(world_stats(world->grid).records, 0);
    realm_destroy(world);
}

TEST(clearing_empties_the_ground_everywhere) {
    rng random = {2};
    for (karst_edit_mode mode = KARST_EDIT_SET; mode <= KARST_EDIT_REPLACE; mode++) {
        realm *world = realm_create((realm_desc){.base = ACROSS_CUBES});
        dense near = hills_dense(&world->ground, ROOM);
        dense far = hills_dense(&world->ground, cube_around(at(KARST_COORD_MAX - 9, 0, -77777), 9));
        realm_visit(world, all(9), 1);
        for (int i = 0; i < 4; i++) edit_world_and_model(&random, world->grid, &near);
        const edit clear = {.kind = EDIT_CLEAR, .desc = {.mode = mode, .match = HILLS_ROCK}};
        assert_ok(edit_apply_to_grid(&clear, world->grid, NULL));
        edit_apply_to_dense(&clear, &near);
        edit_apply_to_dense(&clear, &far);
        assert_world_matches(world->grid, &near);
        assert_world_matches(world->grid, &far);
        for (int i = 0; i < 4; i++) edit_world_and_model(&random, world->grid, &near);
        realm_visit(world, all(0), 30);
        assert_world_matches(world->grid, &near);
        dense_destroy(&near);
        dense_destroy(&far);
        realm_destroy(world);
    }
}

static void add_up(void *user, karst_voxel value, uint64_t count) {
    *(uint64_t *)user += value == HILLS_ROCK ? count : 0;
}

TEST(a_callback_makes_a_huge_edit_count_its_voxels) {
    realm *world = realm_create((realm_desc){0});
    uint64_t rock = 0;
    const karst_edit_desc *counted = KARST_DESC(karst_edit_desc, .removed = add_up, .user = &rock);
    assert_ok(karst_grid_fill_box(world->grid, at(1, -9, 0), at(20000, -9, 1), KARST_AIR, counted));
    assert_int_equal(rock, 40000);
    assert_int_equal(world_stats(world->grid).shapes, 0);
    assert_int_equal(world_stats(world->grid).records, 20000 / CUBE + 1);
    realm_destroy(world);
}

static void keep_slab(karst_grid *grid, int32_t y, karst_voxel value) {
    assert_ok(karst_grid_fill_box(grid, at(-50000, y, -50000), at(50000, y, 50000), value, NULL));
}

TEST(each_state_with_one_more_shape_costs_little_and_goes_on_by_itself) {
    enum { STATES = 2000, HIGH = 1000 };
    static karst_grid *states[STATES];
    realm *world = realm_create((realm_desc){0}), *other = realm_create((realm_desc){0});
    const size_t start = world->allocator.live_bytes;
    for (int32_t i = 0; i < STATES; i++) {
        keep_slab(world->grid, HIGH + i, RED);
        states[i] = frozen_copy(world->grid);
    }
    assert_in_range(world->allocator.live_bytes - start, 1, STATES * 2000);

    assert_ok(karst_grid_restore(world->grid, states[STATES - 2]));
    keep_slab(world->grid, HIGH + STATES - 1, BLUE);
    assert_int_equal(karst_grid_get(world->grid, at(0, HIGH + STATES - 1, 0)), BLUE);
    assert_int_equal(karst_grid_get(states[STATES - 1], at(0, HIGH + STATES - 1, 0)), RED);
    for (int32_t i = 0; i < STATES; i++) keep_slab(other->grid, HIGH + i, i < STATES - 1 ? RED : BLUE);
    assert_int_equal(world_hash(other->grid, NULL), world_hash(world->grid, NULL));
    assert_int_not_equal(world_hash(states[STATES - 1], NULL), world_hash(world->grid, NULL));
    for (int32_t i = 0; i < STATES; i++) karst_grid_destroy(states[i]);
    realm_destroy(other);
    realm_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_in_every_mode_mix_with_small_edits),
        cmocka_unit_test(a_ball_of_radius_100000_generates_nothing_and_is_exact),
        cmocka_unit_test(a_shape_over_an_edit_erases_its_record),
        cmocka_unit_test(clearing_empties_the_ground_everywhere),
        cmocka_unit_test(a_callback_makes_a_huge_edit_count_its_voxels),
        cmocka_unit_test(each_state_with_one_more_shape_costs_little_and_goes_on_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
