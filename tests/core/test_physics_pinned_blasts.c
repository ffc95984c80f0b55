// A demolition is the same bits with any compiler, processor and number of threads, and through saves.
#include "quarry.h"

enum { POSTS = 4, STEPS = 90 };

static uint64_t demolish(const karst_tasks *tasks, bool reopens) {
    playground play = open_playground(NULL, tasks);
    karst_grid *grid = stone_box(at(-40, -2, -40), at(80, -1, 40));
    rng random = {5};
    for (int32_t i = 0; i < POSTS; i++) {
        fill(grid, at(12 * i, 0, 0), at(12 * i + 2, 20 + 5 * i, 2), RED);
        assert_ok(karst_grid_fill_ball(grid, at(12 * i + 2, 20 + 5 * i, 3), 4, GREEN, NULL));
    }
    add_voxels(&play, NULL, grid, 0.25, NULL);
    assert_ok(karst_scene_set_destruction(play.scene, KARST_DESC(karst_destruction_settings, .budget = 12)));
    for (uint32_t step = 0; step < STEPS; step++) {
        const double x = 3.0 * (step / 8 % POSTS) + 0.4, y = rng_real(&random, 0.5, 4);
        if (step % 8 == 0) blast(&play, (karst_dvec3){x, y, 0.4}, 0.7, 1);
        if (reopens && step % 3 == 0) reopen_playground(&play);
        run_for(&play, TICK);
    }
    assert_true(karst_scene_count(play.scene) > POSTS + 2);
    const uint64_t hash = playground_hash(&play);
    close_playground(&play);
    return hash;
}

TEST(a_demolition_has_its_pinned_hash) {
    const uint64_t pinned = 0x82EF7CFB8141869FU;
    karst_pool *pool;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 3), &pool));
    assert_int_equal(demolish(NULL, false), pinned);
    assert_int_equal(demolish(karst_pool_tasks(pool), false), pinned);
    assert_int_equal(demolish(NULL, true), pinned);
    karst_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_demolition_has_its_pinned_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
