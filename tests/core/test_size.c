// What a grid costs: nothing for air, little for uniform or repeated content, and no more for a long history.
#include "twin.h"

enum { KB = 1000, HUGE_SIDE = 100000 };

TEST(carving_air_allocates_nothing) {
    for (form storage = 0; storage < FORM_COUNT; storage++) {
        twin *pair = twin_create_scene(between(all(0), all(31)), storage, 1);
        karst_grid *frozen = frozen_copy(pair->grid);
        const size_t calls = pair->allocator.calls;
        assert_ok(karst_grid_set(pair->grid, all(33), KARST_AIR, NULL));
        assert_ok(karst_grid_set(pair->grid, all(-KARST_COORD_MAX), KARST_AIR, NULL));
        assert_ok(karst_grid_fill_box(pair->grid, all(32), all(HUGE_SIDE), KARST_AIR, NULL));
        assert_ok(karst_grid_fill_ball(pair->grid, at(-500, 0, 0), 499, KARST_AIR, NULL));
        assert_ok(karst_grid_fill_capsule(pair->grid, at(-900, 40, 0), at(900, 40, 0), 8, KARST_AIR, NULL));
        assert_int_equal(pair->allocator.calls, calls);
        karst_grid_destroy(frozen);
        twin_destroy(pair);
    }
}

/// These boxes have more cells than a size_t of 32 bits can count.
static uint64_t huge_volume(karst_box box) {
    const karst_ivec3 size = box_size(box);
    return (uint64_t)size.x * (uint64_t)size.y * (uint64_t)size.z;
}

static bool add_volume(void *user, karst_box cells, karst_voxel value) {
    if (value == RED) *(uint64_t *)user += huge_volume(cells);
    return true;
}

TEST(a_huge_box_stays_small_through_saving_carving_and_painting) {
    const karst_ivec3 corner = at(-31234, 77, -50001);
    const karst_box box = between(corner, plus(corner, all(HUGE_SIDE - 1)));
    twin *pair = twin_create(empty_box(), NULL);
    karst_edit_report report = {.struct_size = sizeof report};
    assert_ok(karst_grid_fill_box(pair->grid, box.min, box.max, RED, KARST_DESC(karst_edit_desc, .report = &report)));
    assert_int_equal(report.added, huge_volume(box));
    assert_in_range(stats_of(pair->grid).bytes, 1, 200 * KB);

    assert_ok(karst_grid_pack(pair->grid));
    reload(&pair->grid, &pair->allocator.interface);
    assert_box_equal(bounds_of(pair->grid), box);
    assert_in_range(stats_of(pair->grid).bytes, 1, 200 * KB);
    uint64_t visited = 0;
    assert_true(
        karst_grid_visit(pair->grid, &(karst_box){minus(corner, all(9)), plus(corner, all(99))}, add_volume, &visited));
    assert_int_equal(visited, 100 * 100 * 100);

    const karst_box hollow = box_grown(box, -1001);
    assert_ok(karst_grid_fill_box(pair->grid, hollow.min, hollow.max, KARST_AIR, NULL));
    assert_ok(karst_grid_fill_box(pair->grid, all(-KARST_COORD_MAX), all(KARST_COORD_MAX), BLUE,
                                  KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT, .report = &report)));
    assert_int_equal(report.changed, huge_volume(box) - huge_volume(hollow));
    assert_int_equal(karst_grid_count(pair->grid), report.changed);
    assert_int_equal(karst_grid_get(pair->grid, box.max), BLUE);
    assert_int_equal(stats_of(pair->grid).values, 1);
    assert_in_range(pair->allocator.peak_bytes, 1, 4000 * KB);
    twin_destroy(pair);
}

static void expect_huge_red_box(void *user, karst_voxel value, uint64_t count) {
    assert_int_equal(value, RED);
    *(uint64_t *)user += count;
}

TEST(changes_to_a_huge_box_are_found_and_tallied_without_visiting_its_cells) {
    const karst_box box = between(all(-3), all(HUGE_SIDE - 4));
    karst_grid *grid = new_grid(NULL);
    karst_grid *empty = frozen_copy(grid);
    assert_ok(karst_grid_fill_box(grid, box.min, box.max, RED, NULL));
    karst_grid *full = frozen_copy(grid);
    assert_ok(karst_grid_set(grid, at(-3, 5000, 777), BLUE, NULL));
    assert_ok(karst_grid_pack(grid));

    karst_box regions[32];
    size_t count;
    assert_ok(karst_grid_changes(full, grid, regions, COUNT_OF(regions), &count));
    assert_int_equal(count, 1);
    assert_box_equal(regions[0], cube_around(at(-3, 5000, 777), 0));
    assert_ok(karst_grid_changes(empty, grid, regions, COUNT_OF(regions), &count));
    uint64_t covered = 0;
    for (size_t i = 0; i < count; i++) covered += huge_volume(regions[i]);
    assert_int_equal(covered, huge_volume(box));

    uint64_t removed = 0;
    assert_ok(karst_grid_set(grid, at(-3, 5000, 777), KARST_AIR, NULL));
    assert_ok(karst_grid_clear(grid, KARST_DESC(karst_edit_desc, .removed = expect_huge_red_box, .user = &removed)));
    assert_int_equal(removed, huge_volume(box) - 1);
    karst_grid_destroy(empty);
    karst_grid_destroy(full);
    karst_grid_destroy(grid);
}

TEST(a_packed_ball_costs_only_its_surface) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_fill_ball(grid, all(0), 128, RED, NULL));
    assert_ok(karst_grid_pack(grid));
    assert_in_range(stats_of(grid).bytes, 1, 200 * KB);
    karst_grid_destroy(grid);
}

TEST(identical_content_is_stored_once) {
    rng random = {2};
    dense tile = dense_create(between(all(0), all(15)));
    FOR_EACH_CELL(cell, tile.box) { dense_set(&tile, cell, random_value(&random)); }
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_write(grid, tile.box, tile.values, box_volume(tile.box), NULL));
    assert_ok(karst_grid_pack(grid));
    const uint64_t one_tile = stats_of(grid).bytes;

    const karst_box places = between(all(0), all(3));
    FOR_EACH_CELL(place, places) {
        const karst_ivec3 min = at(place.x * 16, place.y * 16, place.z * 16);
        assert_ok(karst_grid_write(grid, between(min, plus(min, all(15))), tile.values, box_volume(tile.box), NULL));
    }
    assert_ok(karst_grid_pack(grid));
    assert_int_equal(karst_grid_count(grid), 64 * dense_count(&tile));
    assert_in_range(stats_of(grid).bytes, one_tile, one_tile * 3 / 2);
    karst_grid_destroy(grid);
    dense_destroy(&tile);
}

TEST(identical_content_far_apart_is_stored_once) {
    twin *scene = twin_create_scene(between(all(0), all(63)), FORM_PACKED, 5);
    const uint64_t one_scene = stats_of(scene->grid).bytes;
    for (int32_t i = 1; i < 8; i++) {
        const karst_box place = between(at(1024 * i, 0, 0), at(1024 * i + 63, 63, 63));
        assert_ok(karst_grid_write(scene->grid, place, scene->array.values, box_volume(place), NULL));
    }
    assert_ok(karst_grid_pack(scene->grid));
    assert_int_equal(karst_grid_count(scene->grid), 8 * dense_count(&scene->array));
    assert_in_range(stats_of(scene->grid).bytes, one_scene, one_scene * 5 / 2);
    twin_destroy(scene);
}

TEST(a_region_filled_cell_by_cell_packs_as_small_as_a_box) {
    const karst_box box = between(all(0), all(63));
    karst_grid *by_cell = new_grid(NULL);
    karst_grid *by_box = new_grid(NULL);
    FOR_EACH_CELL(cell, box) { assert_ok(karst_grid_set(by_cell, cell, RED, NULL)); }
    assert_ok(karst_grid_fill_box(by_box, box.min, box.max, RED, NULL));
    assert_ok(karst_grid_pack(by_cell));
    assert_ok(karst_grid_pack(by_box));
    assert_int_equal(stats_of(by_cell).bytes, stats_of(by_box).bytes);
    assert_in_range(stats_of(by_cell).bytes, 1, KB);
    karst_grid_destroy(by_cell);
    karst_grid_destroy(by_box);
}

TEST(a_long_run_of_small_edits_keeps_memory_bounded) {
    rng random = {3};
    twin *pair = twin_create(site_room(0, 32), NULL);
    karst_grid *reader = NULL;
    for (int i = 0; i < 100000; i++) {
        const karst_ivec3 cell = random_cell(&random, pair->array.box);
        const karst_voxel value = random_value(&random);
        assert_ok(i % 16 ? karst_grid_set(pair->grid, cell, value, NULL)
                         : karst_grid_fill_ball(pair->grid, cell, 2, value, NULL));
        if (i % 8 == 0) {
            karst_grid_destroy(reader);
            reader = frozen_copy(pair->grid);
        }
    }
    const size_t as_dense = box_volume(box_grown(pair->array.box, 2)) * sizeof(karst_voxel);
    assert_in_range(pair->allocator.peak_bytes, 1, 16 * as_dense);
    karst_grid_destroy(reader);
    twin_destroy(pair);
}

TEST(voxels_that_are_erased_give_their_memory_back) {
    rng random = {4};
    twin *pair = twin_create(empty_box(), NULL);
    for (int i = 0; i < 5000; i++) {
        const karst_ivec3 cell = random_cell(&random, cube_around(all(0), 100000));
        assert_ok(karst_grid_set(pair->grid, cell, RED, NULL));
        assert_ok(karst_grid_set(pair->grid, cell, KARST_AIR, NULL));
    }
    assert_in_range(pair->allocator.live_bytes, 1, 100 * KB);
    twin_destroy(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(carving_air_allocates_nothing),
        cmocka_unit_test(a_huge_box_stays_small_through_saving_carving_and_painting),
        cmocka_unit_test(changes_to_a_huge_box_are_found_and_tallied_without_visiting_its_cells),
        cmocka_unit_test(a_packed_ball_costs_only_its_surface),
        cmocka_unit_test(identical_content_is_stored_once),
        cmocka_unit_test(identical_content_far_apart_is_stored_once),
        cmocka_unit_test(a_region_filled_cell_by_cell_packs_as_small_as_a_box),
        cmocka_unit_test(a_long_run_of_small_edits_keeps_memory_bounded),
        cmocka_unit_test(voxels_that_are_erased_give_their_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
