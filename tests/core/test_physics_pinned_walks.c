// Characters and floating bodies give the same bits on any machine, however voxels are stored, and through a save.
#include "stroll.h"
#include "support/allocator.h"
#include "support/check.h"

#include <string.h>

enum { WALKERS = 6 };

/// A cluttered quay, a pond with a raft and crates, and a ferry that turns.
static void fill_harbour(const playground *play, karst_entity walkers[WALKERS]) {
    rng random = {8};
    karst_grid *quay = new_field();
    clutter(quay, &random, 12, 90);
    build(quay, (karst_box){{-5, 0, -5}, {4, 5, 4}}, KARST_AIR);
    build(quay, (karst_box){{-5, -5, -5}, {4, -1, 4}}, FIELD_WATER);
    add_voxels(play, NULL, quay, 1, NULL);
    add_voxels(play, KARST_AT(-3, 0, -3), stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){5, 0, 5}), 0.5,
               KARST_DESC(karst_body, .density = 300));
    for (int i = 0; i < 3; i++)
        add_crate(play, (karst_dvec3){3, 1, 2.0 * i - 3}, 1.2, KARST_DESC(karst_body, .density = 200));
    const karst_entity ferry = add_voxels(
        play, &(karst_transform){{0, 3, 6}, {0.05, 0.2, 0, 1}, {1, 1, 1}},
        stone_box((karst_ivec3){-3, 0, -3}, (karst_ivec3){2, 0, 2}), 0.7,
        KARST_DESC(karst_body, .kind = KARST_BODY_KINEMATIC, .velocity = {0, -0.3, -1}, .spin = {0, 0.4, 0}));
    assert_ok(karst_entity_set_water(play->scene, ferry, &(karst_dbox){{-3, 1, -3}, {0, 3.5, 3}}, 1));
    for (int i = 0; i < WALKERS; i++) walkers[i] = add_character(play, character_at(i - 2.5, 5, 2.0 * i - 3));
}

/// Gives all the state that the walkers report.
static uint32_t stir_walkers(const playground *play, const karst_entity walkers[WALKERS], uint32_t step) {
    rng random = {step};
    uint32_t seen = 0;
    for (int i = 0; i < WALKERS; i++) {
        karst_character who = character_of(play, walkers[i]);
        fidget(&who, &random);
        assert_ok(karst_entity_steer(play->scene, walkers[i], who.wish, who.buttons));
        seen |= who.state;
    }
    return seen;
}

TEST(walks_on_a_tilted_grid_have_their_pinned_hash) {
    const karst_transform where = {{0.3, 0, -0.7}, {0.08, 0.3, -0.05, 0.9}, {1.25, 1.25, 1.25}};
    rng random = {5};
    karst_grid *grid = new_field();
    clutter(grid, &random, 12, 200);
    karst_character who = character_at(0, 6, 0);
    uint64_t hash = 0;
    for (uint32_t step = 0; step < 4000; step++) {
        const karst_grid_site *placed = KARST_DESC(karst_grid_site, .transform = step < 2000 ? NULL : &where);
        uint64_t bits[3];
        fidget(&who, &random);
        stroll(&who, grid, TICK, KARST_DESC(karst_character_step_desc, .site = placed));
        memcpy(bits, &who.position, sizeof bits);
        for (int i = 0; i < 3; i++) hash = rng_next(&(rng){hash ^ bits[i]});
    }
    assert_int_equal(hash, 0x5A48B004062A4DADU);
    karst_grid_destroy(grid);
}

TEST(a_harbour_has_its_pinned_hash_at_any_thread_count_and_through_saves) {
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        karst_pool *pool;
        karst_entity walkers[WALKERS];
        assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = threads), &pool));
        playground play = open_playground(NULL, karst_pool_tasks(pool));
        fill_harbour(&play, walkers);
        uint32_t seen = 0;
        for (uint32_t step = 0; step < 400; step++) {
            seen |= stir_walkers(&play, walkers, step);
            if (threads == 1 && step % 37 == 0) reopen_playground(&play); // That also packs the voxels.
            run_for(&play, TICK);
        }
        assert_int_equal(seen, KARST_BURIED - 1);
        assert_int_equal(playground_hash(&play), 0x6692AA7D3DEC5B9EU);
        close_playground(&play);
        karst_pool_destroy(pool);
    }
}

TEST(running_out_of_memory_leaves_characters_and_floats_as_they_were) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    playground play = open_playground(&allocator.interface, NULL), spared = open_playground(NULL, NULL);
    karst_entity walkers[WALKERS];
    fill_harbour(&play, walkers);
    fill_harbour(&spared, walkers);
    size_t failures = 0;
    for (uint32_t step = 0; step < 31; step++) {
        stir_walkers(&play, walkers, step);
        stir_walkers(&spared, walkers, step);
        const uint64_t hash = playground_hash(&play);
        karst_status status = KARST_ERROR_MEMORY;
        for (size_t granted = 0; status == KARST_ERROR_MEMORY; granted++) {
            assert_int_equal(playground_hash(&play), hash);
            if (step % 30 == 0) test_allocator_refuse_after(&allocator, granted);
            status = karst_physics_step(play.physics, TICK);
            test_allocator_disarm(&allocator);
            failures += status != KARST_OK;
        }
        assert_ok(status);
        run_for(&spared, TICK);
    }
    assert_true(failures > 50);
    assert_int_equal(playground_hash(&play), playground_hash(&spared));
    close_playground(&play);
    close_playground(&spared);
    assert_int_equal(allocator.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_on_a_tilted_grid_have_their_pinned_hash),
        cmocka_unit_test(a_harbour_has_its_pinned_hash_at_any_thread_count_and_through_saves),
        cmocka_unit_test(running_out_of_memory_leaves_characters_and_floats_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
