// Hashes, differences and repairs keep endless grids in step, whatever each has loaded.
#include "realm.h"
#include "sealing.h"
#include "terrain.h"

static const karst_box ROOM = {{-20, -20, -20}, {19, 19, 19}};

static bytes difference(const karst_grid *before, const karst_grid *after, const karst_box *box) {
    bytes message = {0};
    assert_ok(karst_grid_diff(before, after, box, append_bytes, &message));
    return message;
}

static bytes repair_of(const karst_grid *sender, const karst_grid *peer, const karst_box *box) {
    bytes summary = {0}, message = {0};
    assert_ok(karst_grid_summarize(peer, box, append_bytes, &summary));
    assert_ok(karst_grid_repair(sender, summary.data, summary.size, append_bytes, &message));
    free(summary.data);
    return message;
}

static size_t apply_and_free(karst_grid *peer, bytes message) {
    assert_ok(karst_grid_apply(peer, message.data, message.size));
    free(message.data);
    return message.size;
}

TEST(peers_far_apart_stay_in_step) {
    rng random = {1};
    realm *sender = realm_create((realm_desc){.base = ACROSS_CUBES}),
          *peer = realm_create((realm_desc){.base = ACROSS_CUBES});
    dense model = hills_dense(&sender->ground, ROOM);
    karst_grid *start = frozen_copy(sender->grid);
    for (int round = 0; round < 60; round++) {
        karst_grid *sent = frozen_copy(sender->grid);
        for (int i = 0; i < 2; i++) edit_world_and_model(&random, sender->grid, &model);
        if (round % 20 == 19) {
            assert_ok(karst_grid_restore(sender->grid, start));
            dense_destroy(&model);
            model = hills_dense(&sender->ground, ROOM);
        }
        realm_wander(round % 2 ? sender : peer, &random, ROOM);
        apply_and_free(peer->grid, difference(sent, sender->grid, NULL));
        assert_int_equal(world_hash(peer->grid, NULL), world_hash(sender->grid, NULL));
        assert_world_matches(peer->grid, &model);
        karst_grid_destroy(sent);
    }
    karst_grid_destroy(start);
    dense_destroy(&model);
    realm_destroy(sender);
    realm_destroy(peer);
}

TEST(a_drifted_peer_conflicts_and_is_repaired) {
    rng random = {2};
    realm *sender = realm_create((realm_desc){.base = ACROSS_CUBES}),
          *peer = realm_create((realm_desc){.base = ACROSS_CUBES});
    dense model = hills_dense(&sender->ground, ROOM), drifted = dense_create(ROOM);
    for (int round = 0; round < 20; round++) {
        karst_grid *sent = frozen_copy(sender->grid);
        edit_world_and_model(&random, sender->grid, &model);
        edit_world_and_model(&random, peer->grid, &drifted);
        assert_ok(karst_grid_set(peer->grid, at(round * 9999, 5000, 0), RED, NULL));
        realm_wander(round % 2 ? sender : peer, &random, ROOM);
        const bytes message = difference(sent, sender->grid, NULL);
        assert_status(karst_grid_apply(peer->grid, message.data, message.size), KARST_ERROR_CONFLICT);
        apply_and_free(peer->grid, repair_of(sender->grid, peer->grid, NULL));
        assert_int_equal(world_hash(peer->grid, NULL), world_hash(sender->grid, NULL));
        assert_int_equal(karst_grid_get(peer->grid, at(round * 9999, 5000, 0)), KARST_AIR);
        assert_world_matches(peer->grid, &model);
        free(message.data);
        karst_grid_destroy(sent);
    }
    dense_destroy(&model);
    dense_destroy(&drifted);
    realm_destroy(sender);
    realm_destroy(peer);
}

TEST(a_box_limits_hashes_differences_and_repairs) {
    const karst_box box = {at(-9, -12, -5), at(7, 8, 11)};
    rng random = {3};
    realm *sender = realm_create((realm_desc){.base = ACROSS_CUBES}),
          *peer = realm_create((realm_desc){.base = ACROSS_CUBES});
    dense model = hills_dense(&sender->ground, ROOM), expected = dense_copy(&model, ROOM);
    for (int round = 0; round < 30; round++) {
        karst_grid *sent = frozen_copy(sender->grid);
        edit_world_and_model(&random, sender->grid, &model);
        realm_wander(round % 2 ? sender : peer, &random, ROOM);
        if (round % 3 == 0) edit_world_and_model(&random, peer->grid, &expected);
        const bool had_shapes = world_stats(peer->grid).shapes == world_stats(sent).shapes &&
                                world_stats(sent).shapes == world_stats(sender->grid).shapes;
        apply_and_free(peer->grid,
                       round % 3 ? difference(sent, sender->grid, &box) : repair_of(sender->grid, peer->grid, &box));
        // Shapes travel whole, so a new one also changes what is outside the box.
        if (!had_shapes) assert_ok(karst_grid_read(peer->grid, ROOM, expected.values, box_volume(ROOM)));
        FOR_EACH_CELL(cell, box) { dense_set(&expected, cell, dense_get(&model, cell)); }
        assert_world_matches(peer->grid, &expected);
        assert_int_equal(world_hash(peer->grid, &box), world_hash(sender->grid, &box));
        karst_grid_destroy(sent);
    }
    assert_int_not_equal(world_hash(peer->grid, NULL), world_hash(sender->grid, NULL));
    dense_destroy(&model);
    dense_destroy(&expected);
    realm_destroy(sender);
    realm_destroy(peer);
}

TEST(a_hash_depends_on_neither_the_order_of_edits_nor_loading) {
    realm *first = realm_create((realm_desc){0}), *second = realm_create((realm_desc){0});
    realm_visit(first, all(0), 30);
    assert_ok(karst_grid_fill_box(first->grid, all(-9), all(9), RED, NULL));
    for (int32_t y = 9; y >= -9; y--) {
        assert_int_not_equal(world_hash(first->grid, NULL), world_hash(second->grid, NULL));
        assert_int_not_equal(world_hash(first->grid, &ROOM), world_hash(second->grid, &ROOM));
        assert_ok(karst_grid_fill_box(second->grid, at(-9, y, -9), at(9, y, 9), RED, NULL));
        realm_leave(second);
    }
    assert_int_equal(world_hash(first->grid, NULL), world_hash(second->grid, NULL));
    assert_int_equal(world_hash(first->grid, &ROOM), world_hash(second->grid, &ROOM));
    realm_destroy(first);
    realm_destroy(second);
}

TEST(messages_are_as_small_as_the_change) {
    realm *sender = realm_create((realm_desc){0}), *peer = realm_create((realm_desc){0});
    rng random = {4};
    for (uint32_t i = 0; i < 2000; i++)
        assert_ok(karst_grid_set(sender->grid, random_cell(&random, cube_around(at(0, 999, 0), 100)),
                                 KARST_RGB(i % 256, 0, 0), NULL));
    const size_t everything = apply_and_free(peer->grid, repair_of(sender->grid, peer->grid, NULL));
    karst_grid *sent = frozen_copy(sender->grid);
    assert_ok(karst_grid_set(sender->grid, at(0, 999, 0), BLUE, NULL));
    assert_ok(karst_grid_fill_ball(sender->grid, at(900000, 0, 0), 100000, KARST_AIR, NULL));
    assert_in_range(apply_and_free(peer->grid, difference(sent, sender->grid, NULL)), 1, 400);
    assert_ok(karst_grid_set(peer->grid, at(1, 999, 0), GREEN, NULL));
    assert_in_range(apply_and_free(peer->grid, repair_of(sender->grid, peer->grid, NULL)), 1, everything / 8);
    assert_int_equal(world_hash(peer->grid, NULL), world_hash(sender->grid, NULL));
    karst_grid_destroy(sent);
    realm_destroy(sender);
    realm_destroy(peer);
}

static karst_grid *layered_world(const char *settings) {
    karst_generator *generator = terrain_create("layered", settings);
    karst_grid *grid;
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    karst_generator_destroy(generator);
    return grid;
}

TEST(a_late_joiner_needs_the_same_generator) {
    karst_grid *sender = layered_world("seed=3");
    dense model = dense_create(ROOM);
    rng random = {5};
    for (int i = 0; i < 12; i++) edit_world_and_model(&random, sender, &model);
    assert_ok(karst_grid_read(sender, ROOM, model.values, box_volume(ROOM)));
    const bytes everything = difference(NULL, sender, NULL);
    karst_grid *const joiners[] = {layered_world("seed=3"), layered_world("seed=4"), new_grid(NULL)};
    assert_ok(karst_grid_set(joiners[0], all(9999), RED, NULL));
    assert_ok(karst_grid_apply(joiners[0], everything.data, everything.size));
    assert_int_equal(world_hash(joiners[0], NULL), world_hash(sender, NULL));
    assert_world_matches(joiners[0], &model);
    assert_status(karst_grid_apply(joiners[1], everything.data, everything.size), KARST_ERROR_CONFLICT);
    assert_error_mentions("generator");
    assert_status(karst_grid_apply(joiners[2], everything.data, everything.size), KARST_ERROR_CONFLICT);
    assert_error_mentions("endless");
    for (size_t i = 0; i < 3; i++) karst_grid_destroy(joiners[i]);
    free(everything.data);
    dense_destroy(&model);
    karst_grid_destroy(sender);
}

/// Cut at `place`, or with a bit turned there, under its old checksum or a true one.
static bytes spoiled(bytes message, size_t place, int how) {
    const bool is_cut = how % 2, is_resealed = how / 2;
    const bytes bad = first_bytes(message, is_cut ? place : message.size);
    if (!is_cut) bad.data[place] ^= (uint8_t)(1U << place % 8);
    if (is_resealed && bad.size >= CHECKSUM_SIZE) reseal(bad);
    return bad;
}

TEST(damaged_messages_are_refused_and_change_nothing) {
    realm *sender = realm_create((realm_desc){0}), *peer = realm_create((realm_desc){0});
    assert_ok(karst_grid_set(peer->grid, at(300, -9, 0), BLUE, NULL));
    assert_ok(karst_grid_fill_ball(sender->grid, at(0, -2000, 0), 1000, RED, NULL));
    assert_ok(karst_grid_fill_ball(sender->grid, at(9, -9, 9), 2, KARST_AIR, NULL));
    karst_grid *start = frozen_copy(peer->grid);
    const bytes message = difference(start, sender->grid, NULL);
    bytes summary = {0};
    assert_ok(karst_grid_summarize(start, NULL, append_bytes, &summary));
    for (size_t i = 0; i < 4 * message.size; i++) {
        const bytes bad = spoiled(message, i / 4, (int)(i % 4));
        const karst_status status = karst_grid_apply(peer->grid, bad.data, bad.size);
        assert_true(status != KARST_OK || i % 4 == 2);
        assert_int_equal(world_hash(peer->grid, NULL), world_hash(status == KARST_OK ? sender->grid : start, NULL));
        assert_ok(karst_grid_restore(peer->grid, start));
        free(bad.data);
    }
    for (size_t i = 0; i < 4 * summary.size; i++) {
        bytes bad = spoiled(summary, i / 4, (int)(i % 4)), answer = {0};
        const karst_status status = karst_grid_repair(sender->grid, bad.data, bad.size, append_bytes, &answer);
        assert_true(status != KARST_OK || i % 4 == 2);
        if (status == KARST_OK && karst_grid_apply(peer->grid, answer.data, answer.size) == KARST_OK)
            assert_int_equal(world_hash(peer->grid, NULL), world_hash(sender->grid, NULL));
        assert_ok(karst_grid_restore(peer->grid, start));
        free(bad.data);
        free(answer.data);
    }
    free(summary.data);
    apply_and_free(peer->grid, message);
    karst_grid_destroy(start);
    realm_destroy(sender);
    realm_destroy(peer);
}

TEST(a_block_that_the_world_names_cannot_be_removed) {
    karst_grid *grid = layered_world("");
    karst_blocks *blocks = karst_grid_blocks(grid);
    const char *const names[] = {"dirt", "sand", "gravel"};
    karst_stream *stream;
    assert_ok(karst_grid_fill_ball(grid, at(0, 90000, 0), 5000, karst_blocks_find(blocks, "sand"), NULL));
    assert_ok(karst_grid_set(grid, at(7777, 0, 0), karst_blocks_find(blocks, "gravel"), NULL));
    assert_ok(karst_stream_create(grid, NULL, &stream));
    assert_ok(karst_stream_flush(stream));
    assert_int_equal(world_stats(grid).resident_bytes, 0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_status(karst_blocks_remove(blocks, karst_blocks_find(blocks, names[i])), KARST_ERROR_ARGUMENT);
        assert_error_mentions(names[i]);
    }
    assert_ok(karst_grid_set(grid, at(7777, 0, 0), RED, NULL));
    assert_ok(karst_blocks_remove(blocks, karst_blocks_find(blocks, "gravel")));
    karst_stream_destroy(stream);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peers_far_apart_stay_in_step),
        cmocka_unit_test(a_drifted_peer_conflicts_and_is_repaired),
        cmocka_unit_test(a_box_limits_hashes_differences_and_repairs),
        cmocka_unit_test(a_hash_depends_on_neither_the_order_of_edits_nor_loading),
        cmocka_unit_test(messages_are_as_small_as_the_change),
        cmocka_unit_test(a_late_joiner_needs_the_same_generator),
        cmocka_unit_test(damaged_messages_are_refused_and_change_nothing),
        cmocka_unit_test(a_block_that_the_world_names_cannot_be_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
