// Far levels tile space, are generated coarse, and show edits. Static grids get them too.
#include "realm.h"

#include <math.h>

enum { FAR_LEVELS = 3 };

static karst_ivec3 coarser(karst_ivec3 cell, uint32_t level) {
    return at(cell.x >> level, cell.y >> level, cell.z >> level);
}

/// What is drawn at a voxel. Fails the test if two levels have something there.
static karst_voxel drawn_at(const karst_grid *grid, karst_ivec3 voxel) {
    karst_voxel drawn = KARST_AIR;
    for (uint32_t level = 0; level < karst_grid_levels(grid); level++) {
        karst_grid *part = level_of(grid, level);
        const karst_voxel value = karst_grid_get(part, coarser(voxel, level));
        karst_grid_destroy(part);
        if (drawn && value) fail_msg("levels overlap at (%d, %d, %d)", voxel.x, voxel.y, voxel.z);
        drawn |= value;
    }
    return drawn;
}

/// Rock is solid at every level, so each cube of it must be drawn by exactly one.
static void assert_rock_is_drawn(const karst_grid *grid) {
    const karst_box cubes = {at(-4, -3, -4), at(3, -1, 3)};
    FOR_EACH_CELL(cube, cubes) {
        if (drawn_at(grid, cube_cells(cube).min) != HILLS_ROCK)
            fail_msg("a gap at cube (%d, %d, %d)", cube.x, cube.y, cube.z);
    }
}

TEST(levels_tile_space_after_every_pump) {
    rng random = {1};
    for (uint32_t workers = 0; workers <= 2; workers += 2) {
        realm *world = realm_create((realm_desc){.far_levels = FAR_LEVELS, .workers = workers});
        realm_visit(world, all(0), 90);
        assert_int_equal(karst_grid_levels(world->grid), FAR_LEVELS + 1);
        for (int move = 0; move < 10; move++) {
            const karst_ivec3 place = random_cell(&random, cube_around(all(0), 200));
            realm_move(world, place, 90);
            if (move % 2) assert_ok(karst_grid_set(world->grid, at(place.z, 30, place.x), RED, NULL));
            for (uint32_t pumps = rng_below(&random, 30); pumps; pumps--) {
                assert_ok(karst_stream_pump(world->stream, KARST_DESC(karst_pump_desc, .max_jobs = 1 + pumps % 3)));
                assert_rock_is_drawn(world->grid);
            }
        }
        assert_ok(karst_stream_flush(world->stream));
        assert_rock_is_drawn(world->grid);
        realm_leave(world);
        assert_int_equal(drawn_at(world->grid, all(-9)), KARST_AIR);
        realm_destroy(world);
    }
}

TEST(far_terrain_is_never_generated_in_full_detail) {
    enum { RADIUS = 64, LEVELS = 8 };
    realm *world = realm_create((realm_desc){.far_levels = LEVELS});
    realm_visit(world, all(0), RADIUS);
    assert_int_equal(drawn_at(world->grid, at((RADIUS << LEVELS) - 1, -300, 0)), HILLS_ROCK);
    assert_int_equal(hills_repeats(&world->ground), 0);
    uint64_t coarse = 0;
    for (size_t i = 0; i < world->ground.call_count; i++) {
        const hills_call call = world->ground.calls[i];
        assert_true(hypot(call.box.min.x, call.box.min.z) < RADIUS + 3 * CUBE);
        coarse += call.level > 0;
    }
    assert_true(coarse > 0 && world_stats(world->grid).generated_coarse >= coarse);
    realm_destroy(world);
}

static uint64_t hash_of_levels(const karst_grid *grid) {
    uint64_t hash = 0;
    for (uint32_t level = 0; level < karst_grid_levels(grid); level++) {
        karst_grid *part = level_of(grid, level);
        hash = hash * 31 + world_hash(part, NULL);
        karst_grid_destroy(part);
    }
    return hash;
}

TEST(edits_and_shapes_show_from_afar_and_vanish_on_undo) {
    for (uint32_t workers = 0; workers <= 2; workers += 2) {
        realm *world = realm_create((realm_desc){.far_levels = FAR_LEVELS + 1, .workers = workers});
        karst_grid *grid = world->grid, *untouched = frozen_copy(grid);
        const karst_ivec3 tower = at(600, 200, 0), pit = at(0, -20, -300), crater = at(-900, -100, 0);
        realm_visit(world, all(0), 64);
        const uint64_t before = hash_of_levels(grid);
        assert_ok(karst_grid_fill_ball(grid, tower, 30, RED, NULL));
        assert_ok(karst_grid_fill_ball(grid, pit, 30, KARST_AIR, NULL));
        assert_ok(karst_stream_flush(world->stream));
        assert_int_equal(drawn_at(grid, tower), RED);
        assert_int_equal(drawn_at(grid, pit), KARST_AIR);
        assert_int_equal(drawn_at(grid, plus(pit, at(0, -50, 0))), HILLS_ROCK);

        world->ground.call_count = 0;
        assert_ok(karst_grid_fill_ball(grid, at(-100700, 0, 0), 100000, KARST_AIR, NULL));
        assert_ok(karst_stream_flush(world->stream));
        assert_int_equal(drawn_at(grid, crater), KARST_AIR);
        assert_int_equal(drawn_at(grid, plus(crater, at(300, 0, 0))), HILLS_ROCK);
        for (size_t i = 0; i < world->ground.call_count; i++) assert_true(world->ground.calls[i].level > 0);

        const uint64_t edited = hash_of_levels(grid);
        realm_leave(world);
        realm_visit(world, all(0), 64);
        assert_int_equal(hash_of_levels(grid), edited);
        assert_ok(karst_grid_restore(grid, untouched));
        assert_ok(karst_stream_flush(world->stream));
        assert_int_equal(hash_of_levels(grid), before);
        karst_grid_destroy(untouched);
        realm_destroy(world);
    }
}

TEST(what_is_drawn_does_not_depend_on_when_an_edit_was_made) {
    rng random = {2};
    realm *watched = realm_create((realm_desc){.far_levels = FAR_LEVELS, .workers = 1});
    realm *unwatched = realm_create((realm_desc){.far_levels = FAR_LEVELS});
    for (int i = 0; i < 30; i++) {
        const karst_box room = cube_around(random_cell(&random, (karst_box){{-300, 0, -40}, {300, 30, 40}}), 15);
        edit change = i % 8 == 5 ? world_shape_random(&random, room)
                                 : world_edit_random(&random, edit_random_kind(&random), room);
        realm_move(watched, at(i * 10 - 290, 0, 0), 50);
        assert_ok(karst_stream_pump(watched->stream, NULL));
        if (i % 3 == 0) assert_ok(karst_stream_flush(watched->stream));
        assert_ok(edit_apply_to_grid(&change, watched->grid, NULL));
        assert_ok(edit_apply_to_grid(&change, unwatched->grid, NULL));
        edit_destroy(&change);
    }
    realm_visit(watched, all(0), 50);
    realm_visit(unwatched, all(0), 50);
    assert_int_equal(hash_of_levels(watched->grid), hash_of_levels(unwatched->grid));
    realm_destroy(watched);
    realm_destroy(unwatched);
}

TEST(a_static_grid_stays_whole_and_is_drawn_by_levels) {
    karst_grid *grid = new_grid(NULL);
    karst_stream *stream;
    karst_viewer viewer;
    assert_ok(karst_grid_fill_box(grid, at(-700, -256, -700), at(700, -1, 700), HILLS_ROCK, NULL));
    const uint64_t whole = world_hash(grid, NULL), version = karst_grid_version(grid);
    assert_ok(karst_stream_create(grid, KARST_DESC(karst_stream_desc, .far_levels = FAR_LEVELS), &stream));
    assert_ok(karst_stream_add_viewer(stream, NULL, &viewer));
    for (int x = -200; x <= 200; x += 100) {
        assert_ok(karst_stream_set_viewer(stream, viewer,
                                          KARST_DESC(karst_viewer_desc, .position = {x, 0, 0}, .load_radius = 90)));
        assert_ok(karst_stream_flush(stream));
        assert_rock_is_drawn(grid);
    }
    karst_grid *near = level_of(grid, 0);
    assert_true(karst_grid_get(near, at(200, -1, 0)) && !karst_grid_get(near, at(-300, -1, 0)));
    karst_grid_destroy(near);
    assert_true(karst_grid_is_loaded(grid, cube_around(all(0), 9999)));
    assert_true(world_hash(grid, NULL) == whole && karst_grid_version(grid) == version);

    const karst_ivec3 cells[] = {at(200, 9, 0), at(-400, 99, 0)};
    for (int pass = 0; pass < 2; pass++) {
        const karst_voxel value = pass ? KARST_AIR : RED;
        for (size_t i = 0; i < 2; i++) assert_ok(karst_grid_set(grid, cells[i], value, NULL));
        assert_ok(karst_stream_flush(stream));
        for (size_t i = 0; i < 2; i++) assert_int_equal(drawn_at(grid, cells[i]), value);
    }
    karst_grid *frozen = frozen_copy(grid);
    karst_stream_destroy(stream);
    assert_int_equal(karst_grid_levels(grid), 1);
    assert_status(karst_grid_freeze_level(grid, 1, &near), KARST_ERROR_ARGUMENT);
    karst_grid_destroy(grid);
    assert_rock_is_drawn(frozen);
    karst_grid_destroy(frozen);
}

static void check_coarse(const karst_grid *coarse, const dense *fine, uint32_t level) {
    const karst_box box = {coarser(fine->box.min, level), coarser(fine->box.max, level)};
    dense heights = dense_create(box), matches = dense_create(box);
    FOR_EACH_CELL(voxel, fine->box) {
        const karst_ivec3 cell = coarser(voxel, level);
        const uint32_t height = (uint32_t)(voxel.y - fine->box.min.y + 1);
        if (!dense_get(fine, voxel) || height < dense_get(&heights, cell)) continue;
        const bool had_match = height == dense_get(&heights, cell) && dense_get(&matches, cell);
        dense_set(&matches, cell, had_match || karst_grid_get(coarse, cell) == dense_get(fine, voxel));
        dense_set(&heights, cell, height);
    }
    assert_int_equal(dense_count(&matches), dense_count(&heights));
    assert_int_equal(karst_grid_count(coarse), dense_count(&heights));
    dense_destroy(&heights);
    dense_destroy(&matches);
}

TEST(a_coarse_cell_takes_one_of_its_highest_voxels) {
    rng random = {3};
    for (uint32_t round = 0; round < 2 * (KARST_LEVEL_MAX + 1); round++) {
        const uint32_t level = round / 2;
        dense model = dense_create(cube_around(all(round % 2 ? 0 : 30 - KARST_COORD_MAX), 22));
        karst_grid *grid = new_grid(NULL), *coarse;
        for (int i = 0; i < 6; i++) {
            edit change = edit_random(&random, edit_random_kind(&random), box_grown(model.box, -2));
            assert_ok(edit_apply_to_grid(&change, grid, NULL));
            edit_apply_to_dense(&change, &model);
            edit_destroy(&change);
        }
        assert_ok(karst_grid_coarsen(grid, KARST_DESC(karst_level_desc, .level = level), &coarse));
        check_coarse(coarse, &model, level);
        karst_grid_destroy(coarse);
        karst_grid_destroy(grid);
        dense_destroy(&model);
    }
}

TEST(coarsening_skips_the_space_between_voxels) {
    karst_grid *grid = new_grid(NULL), *coarse;
    assert_ok(karst_grid_fill_box(grid, all(-KARST_COORD_MAX), all(65535 - KARST_COORD_MAX), RED, NULL));
    assert_ok(karst_grid_set(grid, all(KARST_COORD_MAX), BLUE, NULL));
    assert_ok(karst_grid_coarsen(grid, KARST_DESC(karst_level_desc, .level = 1), &coarse));
    assert_int_equal(karst_grid_count(coarse), 32768ULL * 32768 * 32768 + 1);
    assert_int_equal(karst_grid_get(coarse, all(KARST_COORD_MAX / 2)), BLUE);
    karst_grid_destroy(coarse);
    karst_grid_destroy(grid);
}

TEST(a_far_edit_reads_no_other_record) {
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk, .far_levels = 3});
    for (int32_t i = 0; i < 64; i++)
        assert_ok(karst_grid_fill_ball(world->grid, at(544 + i % 8 * CUBE, 96, 32 + i / 8 * CUBE), 9, RED, NULL));
    realm_visit(world, all(0), 70);
    const size_t gets = disk->gets;
    assert_ok(karst_grid_fill_ball(world->grid, at(800, 300, 100), 20, BLUE, NULL));
    assert_ok(karst_stream_flush(world->stream));
    assert_in_range(disk->gets - gets, 0, 2);
    assert_int_equal(drawn_at(world->grid, at(800, 300, 100)), BLUE);
    assert_int_equal(drawn_at(world->grid, at(800, 96, 96)), RED);
    realm_destroy(world);
    shelf_destroy(disk);
}

TEST(an_edit_that_could_not_be_read_shows_from_afar_once_it_can) {
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk, .far_levels = 3});
    const karst_ivec3 tower = at(400, 200, 0);
    assert_ok(karst_grid_fill_ball(world->grid, tower, 30, RED, NULL));
    assert_ok(karst_stream_flush(world->stream));
    disk->unreadable = true;
    realm_move(world, all(0), 64);
    assert_status(karst_stream_flush(world->stream), KARST_ERROR_IO);
    assert_true(karst_grid_is_loaded(world->grid, cube_around(all(0), 20)));
    disk->unreadable = false;
    assert_ok(karst_stream_flush(world->stream));
    assert_int_equal(drawn_at(world->grid, tower), RED);
    realm_destroy(world);
    shelf_destroy(disk);
}

TEST(coarsening_does_what_recurs_once) {
    const karst_box box = {{-50001, 3, 77}, {49998, 100002, 100076}};
    const karst_ivec3 mark = at(4000, box.max.y, 4000);
    karst_grid *grid = new_grid(NULL), *expected = new_grid(NULL), *coarse;
    assert_ok(karst_grid_fill_box(grid, box.min, box.max, RED, NULL));
    assert_ok(karst_grid_set(grid, plus(mark, at(0, 1, 0)), BLUE, NULL));
    assert_ok(karst_grid_fill_box(expected, coarser(box.min, 1), coarser(box.max, 1), RED, NULL));
    assert_ok(karst_grid_set(expected, coarser(mark, 1), BLUE, NULL));
    assert_ok(karst_grid_coarsen(grid, KARST_DESC(karst_level_desc, .level = 1), &coarse));
    assert_int_equal(karst_grid_count(coarse), karst_grid_count(expected));
    assert_int_equal(world_hash(coarse, NULL), world_hash(expected, NULL));
    karst_grid_destroy(expected);
    karst_grid_destroy(coarse);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_tile_space_after_every_pump),
        cmocka_unit_test(far_terrain_is_never_generated_in_full_detail),
        cmocka_unit_test(edits_and_shapes_show_from_afar_and_vanish_on_undo),
        cmocka_unit_test(what_is_drawn_does_not_depend_on_when_an_edit_was_made),
        cmocka_unit_test(a_static_grid_stays_whole_and_is_drawn_by_levels),
        cmocka_unit_test(a_coarse_cell_takes_one_of_its_highest_voxels),
        cmocka_unit_test(coarsening_skips_the_space_between_voxels),
        cmocka_unit_test(a_far_edit_reads_no_other_record),
        cmocka_unit_test(an_edit_that_could_not_be_read_shows_from_afar_once_it_can),
        cmocka_unit_test(coarsening_does_what_recurs_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
