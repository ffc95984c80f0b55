// Viewers decide what is loaded: all within one cylinder, nothing outside a larger one, and no change in between.
#include "realm.h"
#include "scene_calls.h"

#include <math.h>

static bool has_cell(const realm *world, karst_ivec3 cell) {
    return karst_grid_is_loaded(world->grid, between(cell, cell));
}

static double gap(double position, int32_t low) { return fmax(0, fmax(low - position, position - (low + CUBE))); }

static bool reaches(karst_dvec3 from, double radius, double height, karst_box cube) {
    return hypot(gap(from.x, cube.min.x), gap(from.z, cube.min.z)) <= radius && gap(from.y, cube.min.y) <= height;
}

static karst_viewer_desc random_viewer(rng *random) {
    karst_viewer_desc desc = {.struct_size = sizeof desc};
    desc.position.x = rng_real(random, -150, 150);
    desc.position.y = rng_real(random, -150, 150);
    desc.position.z = rng_real(random, -150, 150);
    desc.load_radius = rng_real(random, 1, 120);
    desc.evict_radius = desc.load_radius + rng_real(random, 0, 100);
    desc.load_height = rng_real(random, 1, 120);
    desc.evict_height = desc.load_height + rng_real(random, 0, 100);
    return desc;
}

TEST(viewers_load_and_evict_by_their_two_cylinders) {
    enum { VIEWERS = 3 };
    rng random = {1};
    for (uint32_t workers = 0; workers <= 2; workers += 2) {
        realm *world = realm_create((realm_desc){.workers = workers});
        karst_viewer viewers[VIEWERS];
        karst_viewer_desc descs[VIEWERS];
        for (int i = 0; i < VIEWERS; i++) {
            descs[i] = random_viewer(&random);
            assert_ok(karst_stream_add_viewer(world->stream, &descs[i], &viewers[i]));
        }
        dense loaded = dense_create(cube_around(all(0), 7));
        for (int step = 0; step < 40; step++) {
            karst_viewer_desc *moved = &descs[step % VIEWERS];
            if (rng_one_in(&random, 2))
                *moved = random_viewer(&random);
            else
                moved->position.x += rng_real(&random, -9, 9);
            assert_ok(karst_stream_set_viewer(world->stream, viewers[step % VIEWERS], moved));
            assert_ok(karst_stream_flush(world->stream));
            FOR_EACH_CELL(cube, loaded.box) {
                const karst_box cells = cube_cells(cube);
                bool wanted = false, kept = false;
                for (int i = 0; i < VIEWERS; i++) {
                    wanted |= reaches(descs[i].position, descs[i].load_radius, descs[i].load_height, cells);
                    kept |= reaches(descs[i].position, descs[i].evict_radius, descs[i].evict_height, cells);
                }
                dense_set(&loaded, cube, wanted || (kept && dense_get(&loaded, cube)));
                if (karst_grid_is_loaded(world->grid, cells) != dense_get(&loaded, cube))
                    fail_msg("step %d, cube (%d, %d, %d): wanted %d, kept %d", step, cube.x, cube.y, cube.z, wanted,
                             kept);
            }
            const karst_stream_stats stats = stream_stats(world->stream);
            assert_int_equal(stats.loaded - stats.evicted, dense_count(&loaded));
            assert_int_equal(stats.waiting, 0);
        }
        dense_destroy(&loaded);
        realm_destroy(world);
    }
}

TEST(distances_are_in_world_units) {
    realm *world = realm_create((realm_desc){0});
    const karst_transform placed = {{1000, 50, 0}, karst_quat_turn((karst_dvec3){0, 1, 0}, 90), {2, 2, 2}};
    assert_ok(karst_stream_set_transform(world->stream, &placed, 0.125));
    const karst_viewer_desc *desc =
        KARST_DESC(karst_viewer_desc, .position = {1500, 50, 0}, .load_radius = 32, .load_height = 4);
    assert_ok(karst_stream_add_viewer(world->stream, desc, NULL));
    assert_ok(karst_stream_flush(world->stream));
    assert_true(has_cell(world, at(0, 0, 2000 + 125)) && has_cell(world, at(-125, -15, 2000)));
    assert_false(has_cell(world, at(0, 0, 2000 + 200)) || has_cell(world, at(0, 70, 2000)));
    assert_ok(karst_stream_set_transform(world->stream, NULL, 1));
    assert_ok(karst_stream_flush(world->stream));
    assert_true(has_cell(world, at(1500, 50, 0)));
    assert_false(has_cell(world, at(0, 0, 2000)));
    realm_destroy(world);
}

TEST(a_viewer_follows_a_camera_or_the_ground_that_it_looks_at) {
    realm *world = realm_create((realm_desc){0});
    karst_camera camera = {.struct_size = sizeof camera, .eye = {0, 2000, 0}, .target = {1000, 1000, 0}};
    karst_viewer_desc desc = {sizeof desc, KARST_FOLLOW_CAMERA, .camera = &camera, .load_radius = 100};
    assert_ok(karst_stream_add_viewer(world->stream, &desc, &world->viewer));
    assert_ok(karst_stream_pump(world->stream, NULL));
    assert_true(has_cell(world, at(0, 2000, 0)));
    camera.eye.z = camera.target.z = 900;
    assert_ok(karst_stream_pump(world->stream, NULL));
    assert_true(has_cell(world, at(0, 2000, 900)) && !has_cell(world, at(0, 2000, 0)));

    desc.follow = KARST_FOLLOW_GROUND;
    assert_ok(karst_stream_set_viewer(world->stream, world->viewer, &desc));
    assert_ok(karst_stream_flush(world->stream));
    assert_true(has_cell(world, at(1975, 25, 900)) && !has_cell(world, at(0, 2000, 900)));
    camera.target.y = 3000;
    assert_ok(karst_stream_flush(world->stream));
    assert_true(has_cell(world, at(0, 2000, 900)) && !has_cell(world, at(1975, 25, 900)));
    realm_destroy(world);
}

TEST(bad_viewers_are_refused_with_the_field_and_what_it_accepts) {
    static const struct {
        karst_viewer_desc desc;
        const char *field, *accepted;
    } cases[] = {
        {{.load_radius = 100, .evict_radius = 99}, "evict_radius", "100"},
        {{.load_height = 70, .evict_height = 69}, "evict_height", "70"},
        {{.evict_radius = 99}, "evict_radius", "256"},
        {{.load_radius = -1}, "load_radius", "8192"},
        {{.load_radius = NAN}, "load_radius", "8192"},
        {{.load_height = 8193}, "load_height", "8192"},
        {{.evict_radius = INFINITY}, "evict_radius", "8192"},
        {{.position = {0, NAN, 0}}, "position", "finite"},
        {{.follow = 3}, "follow", "KARST_FOLLOW_"},
        {{.follow = KARST_FOLLOW_GROUND}, "camera", "camera"},
    };
    realm *world = realm_create((realm_desc){0});
    realm_visit(world, all(9), 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        karst_viewer_desc desc = cases[i].desc;
        desc.struct_size = sizeof desc;
        assert_refused(karst_stream_add_viewer(world->stream, &desc, NULL), cases[i].field);
        assert_refused(karst_stream_set_viewer(world->stream, world->viewer, &desc), cases[i].field);
        assert_error_mentions(cases[i].accepted);
    }
    assert_refused(karst_stream_set_transform(world->stream, NULL, 0), "voxel size");
    assert_refused(
        karst_stream_set_transform(world->stream, &(karst_transform){.rotation.w = 1, .scale = {1, 2, 1}}, 1), "scale");
    assert_ok(karst_stream_flush(world->stream));
    assert_int_equal(stream_stats(world->stream).loaded, 1);
    realm_destroy(world);
}

TEST(stale_viewers_and_second_streams_are_refused) {
    realm *world = realm_create((realm_desc){0});
    realm_move(world, all(9), 1);
    const karst_viewer stale = world->viewer;
    realm_leave(world);
    realm_visit(world, all(9), 1);
    assert_refused(karst_stream_set_viewer(world->stream, stale, NULL), "viewer");
    assert_refused(karst_stream_remove_viewer(world->stream, stale), "viewer");
    assert_refused(karst_stream_remove_viewer(world->stream, (karst_viewer){0}), "viewer");

    karst_stream *second;
    karst_grid *frozen = frozen_copy(world->grid);
    assert_refused(karst_stream_create(world->grid, NULL, &second), "stream");
    assert_refused(karst_stream_create(frozen, NULL, &second), "frozen");
    karst_grid_destroy(frozen);
    karst_stream_destroy(world->stream);
    assert_true(has_cell(world, all(9)));
    assert_refused(karst_stream_create(world->grid, KARST_DESC(karst_stream_desc, .far_levels = 13), &second),
                   "far_levels");
    assert_error_mentions("12");
    assert_ok(karst_stream_create(world->grid, NULL, &world->stream));
    realm_destroy(world);
}

TEST(the_nearest_ground_comes_first_and_only_once) {
    for (uint32_t workers = 0; workers <= 3; workers++) {
        realm *world = realm_create((realm_desc){.workers = workers});
        realm_move(world, all(32), 300);
        if (workers) realm_stall(world);
        for (int i = 0; i < 50; i++) {
            assert_ok(karst_stream_pump(world->stream, KARST_DESC(karst_pump_desc, .max_jobs = 1)));
            if (!workers) assert_int_equal(stream_stats(world->stream).jobs, i + 1);
        }
        assert_true(stream_stats(world->stream).waiting > 0);
        hills_hold(&world->ground, false);
        assert_ok(karst_stream_flush(world->stream));
        assert_int_equal(hills_repeats(&world->ground), 0);
        double farthest = 0;
        for (size_t i = 0; i < world->ground.call_count && workers < 2; i++) {
            const karst_ivec3 corner = world->ground.calls[i].box.min;
            farthest = fmax(farthest, hypot(corner.x, corner.z));
            assert_true(hypot(corner.x, corner.z) > farthest - CUBE);
        }
        realm_destroy(world);
    }
}

TEST(a_memory_budget_holds_without_thrashing) {
    realm *free_to_grow = realm_create((realm_desc){.far_levels = 2});
    realm_visit(free_to_grow, all(0), 200);
    const uint64_t budget = stream_stats(free_to_grow->stream).bytes / 3;
    assert_false(stream_stats(free_to_grow->stream).short_of_memory);
    realm_destroy(free_to_grow);
    for (uint32_t workers = 0; workers <= 2; workers += 2) {
        realm *world = realm_create((realm_desc){.far_levels = 2, .workers = workers, .max_bytes = budget});
        for (int32_t x = 0; x < 400; x += 100) {
            realm_move(world, at(x, 0, 0), 200);
            for (int i = 0; i < 20; i++) {
                assert_ok(karst_stream_pump(world->stream, KARST_DESC(karst_pump_desc, .max_jobs = 2)));
                assert_in_range(stream_stats(world->stream).bytes, 0, budget);
            }
            assert_ok(karst_stream_flush(world->stream));
            const karst_stream_stats settled = stream_stats(world->stream);
            assert_in_range(settled.bytes, budget / 3, budget);
            assert_true(settled.short_of_memory && has_cell(world, at(x, 0, 0)));
            for (int i = 0; i < 300; i++) assert_ok(karst_stream_pump(world->stream, NULL));
            assert_int_equal(stream_stats(world->stream).jobs, settled.jobs);
        }
        realm_visit(world, all(0), 20);
        assert_false(stream_stats(world->stream).short_of_memory);
        realm_destroy(world);
    }
}

TEST(memory_is_flat_in_flight_even_with_a_history) {
    realm *world = realm_create((realm_desc){.far_levels = 1, .cache_bytes = 1});
    karst_scene *scene = typed_scene(NULL);
    karst_history *history;
    assert_ok(karst_scene_add_grid(scene, world->grid, NULL, NULL));
    assert_ok(karst_history_create(scene, NULL, &history));
    size_t early = 0;
    for (int32_t step = 0; step < 100; step++) {
        realm_visit(world, at(step * 100, 20, 0), 70);
        if (step < 10) assert_ok(karst_grid_set(world->grid, at(step * 100, -9, 0), RED, NULL));
        assert_ok(karst_history_commit(history, NULL));
        if (step < 50 && world->allocator.live_bytes > early) early = world->allocator.live_bytes;
        assert_in_range(world->allocator.live_bytes, 0, early * 11 / 10);
    }
    karst_history_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_history_measure(history, &stats));
    assert_int_equal(stats.undo_steps, 10);
    karst_history_destroy(history);
    karst_scene_destroy(scene);
    realm_destroy(world);
}

TEST(ground_far_above_or_below_waits_its_turn) {
    for (uint32_t far_levels = 0; far_levels <= 2; far_levels += 2) {
        realm *world = realm_create((realm_desc){.far_levels = far_levels});
        const karst_ivec3 cave = at(32, -4096, 32);
        assert_ok(karst_stream_add_viewer(
            world->stream,
            KARST_DESC(karst_viewer_desc, .position = {cave.x, cave.y, cave.z}, .load_radius = 1, .load_height = 8000),
            NULL));
        assert_ok(karst_stream_pump(world->stream, KARST_DESC(karst_pump_desc, .max_jobs = 3 * (far_levels + 1))));
        assert_true(has_cell(world, cave));
        assert_ok(karst_stream_pump(world->stream, NULL));
        assert_true(karst_grid_is_loaded(world->grid, (karst_box){{32, -12000, 32}, {32, 3900, 32}}));
        realm_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(viewers_load_and_evict_by_their_two_cylinders),
        cmocka_unit_test(distances_are_in_world_units),
        cmocka_unit_test(a_viewer_follows_a_camera_or_the_ground_that_it_looks_at),
        cmocka_unit_test(bad_viewers_are_refused_with_the_field_and_what_it_accepts),
        cmocka_unit_test(stale_viewers_and_second_streams_are_refused),
        cmocka_unit_test(the_nearest_ground_comes_first_and_only_once),
        cmocka_unit_test(a_memory_budget_holds_without_thrashing),
        cmocka_unit_test(memory_is_flat_in_flight_even_with_a_history),
        cmocka_unit_test(ground_far_above_or_below_waits_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
