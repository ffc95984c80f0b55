// Trajectories are the same bits with any compiler, processor and number of threads.
#include "junkyard.h"
#include "support/check.h"

TEST(a_junkyard_has_its_pinned_hash_at_any_thread_count) {
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        karst_pool *pool;
        assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = threads), &pool));
        playground play = open_playground(NULL, karst_pool_tasks(pool));
        fill_junkyard(&play, 1, 200);
        play_junkyard(&play, 0, 80);
        assert_true(physics_stats(&play).contacts > 300); // Enough for several tasks.
        assert_int_equal(playground_hash(&play), 0x36C9B6E273A91A04U);
        close_playground(&play);
        karst_pool_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_junkyard_has_its_pinned_hash_at_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
