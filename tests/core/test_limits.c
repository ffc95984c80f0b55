// A grid's extent and memory limit.
#include "twin.h"

TEST(a_write_beyond_the_extent_fails_whole) {
    const karst_box extent = between(all(-10), all(10));
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .extent = &(karst_box){extent.max, extent.min}));
    assert_status(karst_grid_set(grid, at(11, 0, 0), RED, NULL), KARST_ERROR_LIMIT);
    assert_error_mentions("extent");
    assert_status(karst_grid_fill_box(grid, all(0), at(0, -11, 0), RED, NULL), KARST_ERROR_LIMIT);
    assert_status(karst_grid_fill_ball(grid, all(0), 11, RED, NULL), KARST_ERROR_LIMIT);
    assert_status(karst_grid_fill_capsule(grid, all(0), all(10), 1, RED, NULL), KARST_ERROR_LIMIT);
    const karst_voxel values[] = {RED, RED};
    assert_status(karst_grid_set_many(grid, (karst_ivec3[]){all(0), all(11)}, values, 2, NULL), KARST_ERROR_LIMIT);
    assert_status(karst_grid_write(grid, between(all(10), at(10, 10, 11)), values, 2, NULL), KARST_ERROR_LIMIT);
    assert_int_equal(karst_grid_count(grid), 0);

    assert_ok(karst_grid_fill_ball(grid, all(0), 10.9, RED, NULL));
    assert_box_equal(bounds_of(grid), extent);
    assert_status(karst_grid_paste(grid, grid, KARST_DESC(karst_paste_desc, .offset = {1, 0, 0}), NULL),
                  KARST_ERROR_LIMIT);
    karst_grid_destroy(grid);
}

TEST(carving_and_painting_may_reach_beyond_the_extent) {
    const karst_box extent = between(all(0), all(9));
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .extent = &extent));
    assert_ok(karst_grid_fill_box(grid, extent.min, extent.max, RED, NULL));
    assert_ok(karst_grid_fill_ball(grid, all(0), 99, BLUE, KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT)));
    assert_ok(karst_grid_fill_box(grid, all(INT32_MIN), at(4, INT32_MAX, INT32_MAX), KARST_AIR, NULL));
    assert_int_equal(karst_grid_get(grid, all(9)), BLUE);
    assert_int_equal(karst_grid_count(grid), 500);
    karst_grid_destroy(grid);
}

TEST(clipped_edits_match_a_dense_array) {
    rng random = {1};
    for (int site = 0; site < SITE_COUNT; site++) {
        const karst_box extent = site_room(site, 22);
        twin *pair = twin_create(extent, &extent);
        for (int i = 0; i < 150; i++) {
            edit change = edit_random(&random, edit_random_kind(&random), box_grown(extent, 6));
            change.desc.flags |= KARST_EDIT_CLIP;
            twin_edit(pair, &change, i % 2);
            assert_twins_match(pair);
            edit_destroy(&change);
        }
        twin_destroy(pair);
    }
}

TEST(the_report_tells_whether_anything_was_clipped) {
    karst_edit_report report = {.struct_size = sizeof report};
    const karst_edit_desc *clip = KARST_DESC(karst_edit_desc, .flags = KARST_EDIT_CLIP, .report = &report);
    const karst_box extent = between(all(0), all(9));
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .extent = &extent));
    assert_ok(karst_grid_fill_box(grid, all(5), all(50), RED, clip));
    assert_true(report.clipped == 1 && report.added == 125);
    assert_ok(karst_grid_fill_box(grid, all(0), all(9), RED, clip));
    assert_true(report.clipped == 0 && report.added == 875);
    assert_ok(karst_grid_set(grid, all(-1), RED, clip));
    assert_true(report.clipped == 1 && report.changed == 0);
    karst_grid_destroy(grid);
}

TEST(the_default_extent_is_all_usable_space) {
    karst_grid *grid = new_grid(NULL);
    assert_status(karst_grid_set(grid, at(KARST_COORD_MAX + 1, 0, 0), RED, NULL), KARST_ERROR_LIMIT);
    assert_status(karst_grid_set(grid, at(0, 0, -KARST_COORD_MAX - 1), RED, NULL), KARST_ERROR_LIMIT);
    assert_status(karst_grid_fill_ball(grid, all(INT32_MAX), 5, RED, NULL), KARST_ERROR_LIMIT);
    assert_ok(karst_grid_fill_box(grid, all(INT32_MIN), all(INT32_MAX), RED,
                                  KARST_DESC(karst_edit_desc, .flags = KARST_EDIT_CLIP)));
    assert_box_equal(bounds_of(grid), cube_around(all(0), KARST_COORD_MAX));
    assert_int_equal(karst_grid_count(grid), UINT64_MAX);

    // A count that has stopped at its ceiling must come back exact.
    assert_ok(
        karst_grid_fill_box(grid, at(INT32_MIN, 1 - KARST_COORD_MAX, INT32_MIN), all(INT32_MAX), KARST_AIR, NULL));
    const uint64_t side = 2 * (uint64_t)KARST_COORD_MAX + 1;
    assert_int_equal(karst_grid_count(grid), side * side);
    karst_grid_destroy(grid);
}

TEST(copies_and_files_keep_the_extent) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .extent = &(karst_box){all(0), all(9)}));
    karst_grid *copy;
    assert_ok(karst_grid_copy(grid, NULL, &copy));
    reload(&copy, NULL);
    assert_ok(karst_grid_set(copy, all(9), RED, NULL));
    assert_status(karst_grid_set(copy, all(10), RED, NULL), KARST_ERROR_LIMIT);
    karst_grid_destroy(copy);
    karst_grid_destroy(grid);
}

/// Adds specks far apart until one is refused, and returns how many fitted.
static uint64_t fill_until_refused(karst_grid *grid, rng *random) {
    const uint64_t before = karst_grid_count(grid);
    karst_status status = KARST_OK;
    uint64_t written = 0;
    for (; written < 100000; written++) {
        status = karst_grid_set(grid, random_cell(random, cube_around(all(0), 5000)), RED, NULL);
        if (status != KARST_OK) break;
    }
    assert_status(status, KARST_ERROR_LIMIT);
    assert_int_equal(karst_grid_count(grid), before + written);
    return written;
}

TEST(a_grid_and_its_copies_share_one_memory_limit) {
    enum { LIMIT = 200000 };
    rng random = {2};
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .max_bytes = LIMIT));
    karst_grid *copy;
    assert_ok(karst_grid_copy(grid, NULL, &copy));
    const uint64_t capacity = fill_until_refused(grid, &random);
    assert_in_range(stats_of(grid).allocated_bytes, LIMIT / 2, LIMIT);
    assert_in_range(fill_until_refused(copy, &random), 0, capacity / 4);

    assert_ok(karst_grid_clear(grid, NULL));
    assert_in_range(fill_until_refused(copy, &random), capacity / 2, capacity * 2);
    karst_grid_destroy(copy);
    karst_grid_destroy(grid);
}

TEST(an_edit_past_the_memory_limit_changes_nothing) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .max_bytes = 100000));
    assert_ok(karst_grid_fill_box(grid, all(0), all(9), RED, NULL));
    assert_status(karst_grid_fill_ball(grid, all(0), 5000, BLUE, NULL), KARST_ERROR_LIMIT);
    assert_error_mentions("100000");
    assert_int_equal(karst_grid_count(grid), 1000);
    assert_int_equal(karst_grid_get(grid, all(0)), RED);
    karst_grid_destroy(grid);
}

TEST(an_edit_that_no_machine_could_hold_is_refused_before_it_allocates) {
    twin *pair = twin_create(empty_box(), NULL);
    const size_t calls = pair->allocator.calls;
    assert_status(karst_grid_fill_ball(pair->grid, all(0), KARST_COORD_MAX, RED, NULL), KARST_ERROR_LIMIT);
    assert_error_mentions("too large");
    assert_int_equal(pair->allocator.calls, calls);
    twin_destroy(pair);
}

TEST(a_vast_ball_that_meets_little_is_not_refused) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_fill_box(grid, all(-300), all(300), RED, NULL));
    assert_ok(karst_grid_fill_ball(grid, at(0, 1000000, 0), 1000000, KARST_AIR, NULL));
    assert_int_equal(karst_grid_get(grid, at(0, -1, 0)), RED);
    assert_int_equal(karst_grid_get(grid, all(0)), KARST_AIR);
    karst_grid_destroy(grid);
}

TEST(an_extent_outside_usable_space_is_refused) {
    const karst_box beyond = between(all(KARST_COORD_MAX + 1), all(INT32_MAX));
    karst_grid *grid;
    assert_status(karst_grid_create(KARST_DESC(karst_grid_desc, .extent = &beyond), &grid), KARST_ERROR_ARGUMENT);
}

TEST(the_memory_limit_applies_while_loading) {
    twin *scene = twin_create_scene(site_room(0, 64), FORM_PACKED, 3);
    const bytes file = encoded(scene->grid);
    karst_grid *grid;
    assert_status(
        karst_grid_decode(file.data, file.size, KARST_DESC(karst_load_desc, .max_bytes = file.size / 2), &grid),
        KARST_ERROR_LIMIT);
    assert_ok(karst_grid_decode(file.data, file.size, KARST_DESC(karst_load_desc, .max_bytes = file.size * 8), &grid));
    fill_until_refused(grid, &(rng){3});
    karst_grid_destroy(grid);
    free(file.data);
    twin_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_beyond_the_extent_fails_whole),
        cmocka_unit_test(carving_and_painting_may_reach_beyond_the_extent),
        cmocka_unit_test(clipped_edits_match_a_dense_array),
        cmocka_unit_test(the_report_tells_whether_anything_was_clipped),
        cmocka_unit_test(the_default_extent_is_all_usable_space),
        cmocka_unit_test(copies_and_files_keep_the_extent),
        cmocka_unit_test(a_grid_and_its_copies_share_one_memory_limit),
        cmocka_unit_test(an_edit_past_the_memory_limit_changes_nothing),
        cmocka_unit_test(an_edit_that_no_machine_could_hold_is_refused_before_it_allocates),
        cmocka_unit_test(a_vast_ball_that_meets_little_is_not_refused),
        cmocka_unit_test(an_extent_outside_usable_space_is_refused),
        cmocka_unit_test(the_memory_limit_applies_while_loading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
