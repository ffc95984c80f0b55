// What is loaded at each level, and an edited world's hash, are the same for any route, thread count and kernel.
#include "kernels.h"
#include "realm.h"
#include "terrain.h"

#include <inttypes.h>

static const uint64_t LEVEL_HASHES[] = {0x0B5A126E3DA8DE2E, 0x10B1AC0D0DB8762F, 0x0751824599DCB377};
static const uint64_t WORLD_HASH = 0x0192B9DEC02DC123;

static void assert_pinned(const karst_grid *grid, uint64_t pinned) {
    const uint64_t hash = world_hash(grid, NULL);
    if (hash != pinned) fail_msg("the hash is 0x%016" PRIx64 ", not 0x%016" PRIx64, hash, pinned);
}

static void edit_world(karst_grid *grid) {
    assert_ok(karst_grid_fill_ball(grid, at(10, 10, 10), 25, KARST_AIR, NULL));
    assert_ok(karst_grid_fill_ball(grid, at(-5100, 0, 0), 5000, KARST_AIR, NULL));
    assert_ok(karst_grid_fill_capsule(grid, at(0, 40, 0), at(150, 60, 90), 6, RED, NULL));
}

/// Arrives at the origin by way of a random place, and edits before setting out or on arrival.
static void travel(karst_kernel kernel, uint32_t workers, const karst_tasks *tasks, uint64_t seed) {
    rng random = {seed};
    karst_generator *generator;
    karst_grid *grid;
    karst_stream *stream;
    karst_viewer viewer;
    assert_ok(terrain_try((karst_generator_desc){.kernel = kernel}, "seed=7", &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    assert_ok(karst_stream_create(
        grid, KARST_DESC(karst_stream_desc, .far_levels = 2, .workers = workers, .tasks = tasks), &stream));
    if (seed % 2) edit_world(grid);
    karst_viewer_desc desc = {sizeof desc, .load_radius = 60, .evict_radius = 60, .evict_height = 60};
    desc.position.x = rng_real(&random, -200, 200);
    assert_ok(karst_stream_add_viewer(stream, &desc, &viewer));
    assert_ok(karst_stream_pump(stream, KARST_DESC(karst_pump_desc, .max_jobs = 1 + rng_below(&random, 40))));
    desc.position.x = 0;
    assert_ok(karst_stream_set_viewer(stream, viewer, &desc));
    assert_ok(karst_stream_flush(stream));
    if (seed % 2 == 0) edit_world(grid);
    assert_ok(karst_stream_flush(stream));
    for (uint32_t level = 0; level < COUNT_OF(LEVEL_HASHES); level++) {
        karst_grid *part = level_of(grid, level);
        assert_true(karst_grid_count(part) > 0);
        assert_pinned(part, LEVEL_HASHES[level]);
        karst_grid_destroy(part);
    }
    assert_pinned(grid, WORLD_HASH);
    karst_stream_destroy(stream);
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
}

TEST(every_kernel_loads_the_same) {
    FOR_EACH_KERNEL(kernel) { travel(kernel, 0, NULL, (uint64_t)kernel); }
}

TEST(any_number_of_threads_loads_the_same) {
    karst_pool *pool;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 3), &pool));
    travel(KARST_KERNEL_AUTO, 0, karst_pool_tasks(pool), 10);
    travel(KARST_KERNEL_AUTO, 1, karst_pool_tasks(pool), 11);
    travel(KARST_KERNEL_AUTO, 3, NULL, 12);
    karst_pool_destroy(pool);
}

TEST(budgeted_pumps_load_the_same_with_or_without_tasks) {
    karst_pool *pool;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 3), &pool));
    realm *alone = realm_create((realm_desc){.far_levels = 1}), *helped = realm_create((realm_desc){0});
    karst_stream_destroy(helped->stream);
    assert_ok(karst_stream_create(helped->grid,
                                  KARST_DESC(karst_stream_desc, .far_levels = 1, .tasks = karst_pool_tasks(pool)),
                                  &helped->stream));
    realm *const worlds[] = {alone, helped};
    for (int32_t step = 0; step < 24; step++) {
        uint64_t hashes[2];
        for (size_t i = 0; i < 2; i++) {
            realm_move(worlds[i], at(step * 9, 0, 0), 60);
            assert_ok(karst_stream_pump(worlds[i]->stream, KARST_DESC(karst_pump_desc, .max_jobs = 3)));
            karst_grid *part = level_of(worlds[i]->grid, (uint32_t)step % 2);
            hashes[i] = world_hash(part, NULL);
            karst_grid_destroy(part);
        }
        assert_int_equal(hashes[0], hashes[1]);
    }
    realm_destroy(alone);
    realm_destroy(helped);
    karst_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_loads_the_same),
        cmocka_unit_test(any_number_of_threads_loads_the_same),
        cmocka_unit_test(budgeted_pumps_load_the_same_with_or_without_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
