// Meshes of streamed grids: what arrives and leaves, and that no holes open meanwhile.
#include "mesh_flight.h"
#include "support/allocator.h"

#include <karst/karst.h>

static void fly_and_load(mesh_flight *trip, double x, double z) {
    mesh_flight_move(trip, x, z);
    assert_ok(karst_stream_flush(trip->stream));
}

static mesh_flight start_meshed(bool is_endless, const karst_mesh_cache_desc *desc) {
    mesh_flight trip = mesh_flight_start(new_hills(is_endless), 0, desc);
    host_flush(&trip.host, trip.grid);
    return trip;
}

static void catch_up(mesh_flight *trip) {
    for (int frame = 0; frame < 3; frame++) mesh_flight_update(trip, 0);
    assert_false(mesh_flight_is_behind(trip));
    mesh_flight_check(trip);
}

static size_t meshes_at(const cache_host *host, uint32_t level) {
    size_t count = 0;
    for (size_t i = 0; i < host->count; i++) count += host->held[i].level == level;
    return count;
}

TEST(arrival_adds_and_eviction_removes) {
    for (int is_endless = 0; is_endless < 2; is_endless++) {
        mesh_flight trip = start_meshed(is_endless, NULL);
        for (uint32_t level = 0; level <= FLIGHT_FAR_LEVELS; level++) assert_true(meshes_at(&trip.host, level) > 0);
        mesh_flight_check(&trip);

        fly_and_load(&trip, 200, -70);
        host_flush(&trip.host, trip.grid);
        assert_true(trip.host.changes[KARST_SECTION_ADDED] && trip.host.changes[KARST_SECTION_REMOVED]);
        mesh_flight_check(&trip);
        assert_ok(karst_stream_pump(trip.stream, NULL));
        assert_int_equal(host_flush(&trip.host, trip.grid), 0);

        karst_stream_destroy(trip.stream);
        trip.stream = NULL;
        catch_up(&trip);
        mesh_flight_end(&trip);
    }
}

/// Tells sets of meshes apart, whatever their order.
static uint64_t print_of(const cache_host *host) {
    uint64_t sum = 0;
    for (size_t i = 0; i < host->count; i++) {
        const karst_mesh *mesh = host->held[i].mesh;
        const karst_ivec3 corner = mesh->section.min;
        const int64_t facts[] = {corner.x, corner.y, corner.z, host->held[i].level, mesh->vertex_count};
        rng mixer = {0};
        for (size_t f = 0; f < COUNT_OF(facts); f++) mixer.state = rng_next(&mixer) + (uint64_t)facts[f];
        sum += rng_next(&mixer);
    }
    return sum;
}

TEST(a_lagging_host_always_has_one_whole_state) {
    enum { FRAMES = 90 };
    for (int is_endless = 0; is_endless < 2; is_endless++) {
        const karst_mesh_cache_desc *desc = KARST_DESC(karst_mesh_cache_desc, .section_side = 64);
        mesh_flight trip = start_meshed(is_endless, desc);
        cache_host prompt = host_create(desc);
        host_add_profile(&prompt, NULL);
        uint64_t prints[FRAMES];
        size_t shown = 0, steps = 0, most_lag = 0;
        for (size_t frame = 0; frame < FRAMES; frame++) {
            mesh_flight_move(&trip, 2.5 * (double)frame, (double)frame);
            assert_ok(karst_stream_pump(trip.stream, KARST_DESC(karst_pump_desc, .max_jobs = 2)));
            host_flush(&prompt, trip.grid);
            prints[frame] = print_of(&prompt);
            steps += mesh_flight_update(&trip, 3) > 0;
            while (prints[shown] != print_of(&trip.host)) assert_true(++shown <= frame);
            if (frame - shown > most_lag) most_lag = frame - shown;
        }
        assert_true(steps >= 3 && most_lag >= 10);
        catch_up(&trip);
        host_destroy(&prompt);
        mesh_flight_end(&trip);
    }
}

TEST(no_ray_falls_through_while_meshing_lags_and_the_ground_is_edited) {
    rng random = {3};
    for (uint32_t side = 16; side <= 32; side *= 2) {
        mesh_flight trip = start_meshed(true, KARST_DESC(karst_mesh_cache_desc, .section_side = side));
        size_t frames_behind = 0;
        for (int frame = 0; frame < 40; frame++) {
            fly_and_load(&trip, 4 * frame, -2 * frame);
            const karst_ivec3 below = at(4 * frame, rng_between(&random, -10, 10), -2 * frame);
            if (frame % 3 == 0) assert_ok(karst_grid_fill_ball(trip.grid, below, 2, RED, NULL));
            mesh_flight_update(&trip, side == 16 ? 80 : 12);
            frames_behind += mesh_flight_is_behind(&trip);
            assert_int_equal(mesh_flight_holes(&trip, &random, 60), 0);
        }
        assert_true(frames_behind > 20);
        catch_up(&trip);

        // The rays do find a level that is missing.
        for (size_t i = trip.host.count; i-- > 0;) {
            if (trip.host.held[i].level == 1) trip.host.held[i] = trip.host.held[--trip.host.count];
        }
        assert_true(mesh_flight_holes(&trip, &random, 200) > 0);
        mesh_flight_end(&trip);
    }
}

static bool shows_value(const cache_host *host, karst_voxel value) {
    for (size_t i = 0; i < host->count; i++) {
        const karst_mesh *mesh = host->held[i].mesh;
        for (uint32_t v = 0; v < mesh->vertex_count; v += 4) {
            if (mesh->vertices[v].identity.value == value) return true;
        }
    }
    return false;
}

TEST(edits_do_not_wait_for_a_step) {
    mesh_flight trip = start_meshed(true, NULL);
    fly_and_load(&trip, 70, 0);
    trip.eye = (karst_dvec3){16, 48, 16};
    assert_ok(karst_grid_set(trip.grid, at(16, 48, 16), RED, NULL)); // In the frame that starts the step.
    assert_int_equal(mesh_flight_update(&trip, 1), 1);
    assert_true(shows_value(&trip.host, RED));

    fly_and_load(&trip, 74, 0);
    trip.eye = (karst_dvec3){16, 80, 16};
    assert_ok(karst_grid_set(trip.grid, at(16, 80, 16), BLUE, NULL)); // During it, and into a chunk of air.
    assert_int_equal(mesh_flight_update(&trip, 1), 1);
    assert_true(shows_value(&trip.host, BLUE) && mesh_flight_is_behind(&trip));
    catch_up(&trip);
    mesh_flight_end(&trip);
}

TEST(each_level_starts_with_the_sections_that_are_nearest_in_its_own_cells) {
    mesh_flight trip = mesh_flight_start(new_hills(true), 0, NULL);
    fly_and_load(&trip, 5000, 0);
    double farthest = 0;
    for (size_t seen = 0; seen < 150;) {
        for (mesh_flight_update(&trip, 1); seen < trip.host.count; seen++) {
            const karst_ivec3 center = plus(trip.host.held[seen].mesh->section.min, all(16));
            const double size = 1 << trip.host.held[seen].level;
            const double x = center.x - trip.eye.x / size, y = center.y - trip.eye.y / size, z = center.z;
            assert_true(x * x + y * y + z * z >= farthest);
            farthest = x * x + y * y + z * z;
        }
        assert_true(mesh_flight_is_behind(&trip));
    }
    assert_true(meshes_at(&trip.host, FLIGHT_FAR_LEVELS) > 0);
    mesh_flight_end(&trip);
}

TEST(a_region_is_in_voxels_at_every_level) {
    mesh_flight trip = start_meshed(true, NULL);
    fly_and_load(&trip, 90, 0);
    mesh_flight_update(&trip, 20);
    const karst_box box = {{-200, -100, 5}, {500, 100, 9}};
    assert_ok(karst_mesh_cache_set_region(trip.host.cache, &box));
    host_flush(&trip.host, trip.grid);
    assert_true(meshes_at(&trip.host, FLIGHT_FAR_LEVELS) > 0);
    for (size_t i = 0; i < trip.host.count; i++) {
        const karst_box section = trip.host.held[i].mesh->section;
        assert_true(section.min.z == 0 && (section.max.x + 1) * (1 << trip.host.held[i].level) > box.min.x);
    }
    assert_ok(karst_mesh_cache_set_region(trip.host.cache, NULL));
    catch_up(&trip);
    mesh_flight_end(&trip);
}

TEST(far_meshes_follow_the_mean_of_a_texture) {
    mesh_flight trip = start_meshed(true, NULL);
    karst_blocks *blocks = karst_grid_blocks(trip.grid);
    karst_block grass = {.struct_size = sizeof grass};
    assert_true(karst_blocks_get(blocks, karst_blocks_find(blocks, "grass"), &grass));
    const uint32_t top =
        grass.variant_count && grass.variants[0].textures[3] ? grass.variants[0].textures[3] : grass.textures[3];
    const uint8_t pink[] = {255, 0, 255, 255};
    assert_ok(karst_blocks_set_texture(
        blocks, top, KARST_DESC(karst_texture, .name = "pink", .width = 1, .height = 1, .pixels = pink)));
    assert_in_range(mesh_flight_update(&trip, 0), 1, trip.host.count - meshes_at(&trip.host, 0));
    mesh_flight_check(&trip);
    mesh_flight_end(&trip);
}

TEST(from_afar_blocks_are_meshed_as_their_colours_are) {
    rng random = {5};
    karst_grid *built = new_grid(NULL), *colored = new_grid(NULL);
    karst_blocks *blocks = karst_grid_blocks(built);
    assert_ok(karst_blocks_add_builtin(blocks));
    const karst_box section = {{0, 0, 0}, {15, 15, 15}};
    for (int i = 0; i < 2000; i++) {
        const karst_ivec3 cell = random_cell(&random, box_grown(section, 1));
        const karst_voxel id = 1 + rng_below(&random, karst_blocks_last_id(blocks));
        assert_ok(karst_grid_set(built, cell, id, NULL));
        assert_ok(karst_grid_set(colored, cell, karst_blocks_look(blocks, id) | KARST_RGB(0, 0, 0), NULL));
    }
    for (karst_mesher mesher = KARST_MESHER_SIMPLE; mesher <= KARST_MESHER_SMOOTH; mesher++) {
        karst_mesh *far, *plain;
        karst_mesh_desc desc = {.struct_size = sizeof desc, .mesher = mesher, .flags = KARST_MESH_OCCLUSION};
        assert_ok(karst_grid_mesh(colored, section, &desc, &plain));
        desc.flags |= KARST_MESH_FROM_AFAR;
        assert_ok(karst_grid_mesh(built, section, &desc, &far));
        assert_true(far->batch_count == 1 && far->batches[0].texture == 0 &&
                    far->batches[0].render_class == KARST_OPAQUE);
        assert_int_equal(far->index_count, plain->index_count);
        for (uint32_t i = 0; i < far->index_count; i++) {
            assert_memory_equal(&far->vertices[far->indices[i]], &plain->vertices[plain->indices[i]],
                                offsetof(karst_mesh_vertex, identity));
        }
        karst_mesh_destroy(far);
        karst_mesh_destroy(plain);
    }
    karst_grid_destroy(built);
    karst_grid_destroy(colored);
}

static bool count_section(void *count, karst_box section) {
    (void)section;
    return ++*(int *)count;
}

TEST(the_pure_meshers_generate_nothing) {
    karst_grid *grid = new_hills(true);
    int sections = 0;
    assert_ok(karst_grid_sections(grid, NULL, 32, count_section, &sections));
    assert_int_equal(sections, 0);
    for (karst_mesher mesher = KARST_MESHER_GREEDY; mesher <= KARST_MESHER_HYBRID; mesher++) {
        karst_mesh *mesh;
        assert_ok(karst_grid_mesh(grid, cube_around(all(0), 20), KARST_DESC(karst_mesh_desc, .mesher = mesher), &mesh));
        assert_int_equal(mesh->batch_count, 0);
        karst_mesh_destroy(mesh);
    }
    karst_endless_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_grid_measure_endless(grid, &stats));
    assert_int_equal(stats.generated, 0);
    karst_grid_destroy(grid);
}

TEST(memory_stays_flat_and_no_refusal_loses_anything) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    mesh_flight trip = start_meshed(true, KARST_DESC(karst_mesh_cache_desc, .allocator = &allocator.interface));
    size_t early_peak = 0, refusals = 0;
    for (int frame = 1; frame <= 60; frame++) {
        fly_and_load(&trip, 40 * frame, 0);
        if (frame % 7 == 0) assert_ok(karst_grid_set(trip.grid, at(40 * frame, 40, 0), RED, NULL));
        test_allocator_refuse_after(&allocator, (size_t)frame - 1);
        const karst_status status = karst_mesh_cache_update(trip.host.cache, trip.grid, NULL);
        refusals += status != KARST_OK;
        assert_status(status, test_allocator_disarm(&allocator) ? KARST_ERROR_MEMORY : KARST_OK);
        mesh_flight_update(&trip, 60);
        if (frame == 20) early_peak = allocator.peak_bytes;
    }
    assert_true(refusals > 30 && allocator.peak_bytes < early_peak * 3 / 2);
    catch_up(&trip);
    mesh_flight_end(&trip);
    assert_int_equal(allocator.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrival_adds_and_eviction_removes),
        cmocka_unit_test(a_lagging_host_always_has_one_whole_state),
        cmocka_unit_test(no_ray_falls_through_while_meshing_lags_and_the_ground_is_edited),
        cmocka_unit_test(edits_do_not_wait_for_a_step),
        cmocka_unit_test(each_level_starts_with_the_sections_that_are_nearest_in_its_own_cells),
        cmocka_unit_test(a_region_is_in_voxels_at_every_level),
        cmocka_unit_test(far_meshes_follow_the_mean_of_a_texture),
        cmocka_unit_test(from_afar_blocks_are_meshed_as_their_colours_are),
        cmocka_unit_test(the_pure_meshers_generate_nothing),
        cmocka_unit_test(memory_stays_flat_and_no_refusal_loses_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
