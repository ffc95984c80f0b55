// Refuses each allocation of a call on an endless grid in turn. It must fail cleanly, and leak and lose nothing.
#include "realm.h"
#include "refusals.h"

/// Across two cubes.
static const karst_box ROOM = {{-8, 10, 10}, {7, 25, 25}};

/// Something to lose: a shape, and records that are in the store.
static realm *edited_realm(realm_desc desc, dense *model) {
    realm *world = realm_create(desc);
    const edit edits[] = {
        {.kind = EDIT_BOX, .start = at(-3000, -3000, -3000), .end = at(3000, 12, 14), .value = RED},
        {.kind = EDIT_BALL, .start = at(0, 16, 16), .end = at(0, 16, 16), .radius = 4, .value = BLUE}};
    *model = hills_dense(&world->ground, box_grown(ROOM, 2));
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_ok(edit_apply_to_grid(&edits[i], world->grid, NULL));
        edit_apply_to_dense(&edits[i], model);
    }
    realm_leave(world);
    return world;
}

TEST(a_failed_edit_or_undo_changes_nothing) {
    rng random = {1};
    size_t refusals = 0;
    for (int round = 0; round < 2 * EDIT_KINDS; round++) {
        dense model;
        realm *world = edited_realm((realm_desc){0}, &model);
        if (round % 2) realm_visit(world, at(9, 16, 16), round % 4 == 1 ? 1 : 12);
        karst_grid *before = frozen_copy(world->grid);
        const edit_kind kind = (edit_kind)(round / 2);
        edit change = kind == EDIT_CLEAR ? world_shape_random(&random, ROOM) : world_edit_random(&random, kind, ROOM);
        FOR_EACH_REFUSAL(&world->allocator, edit_apply_to_grid(&change, world->grid, NULL)) {
            assert_int_equal(world_hash(world->grid, NULL), world_hash(before, NULL));
            assert_int_equal(karst_grid_version(world->grid), karst_grid_version(before));
            assert_world_matches(world->grid, &model);
            refusals++;
        }
        edit_apply_to_dense(&change, &model);
        FOR_EACH_REFUSAL(&world->allocator, karst_grid_restore(world->grid, before)) {
            assert_world_matches(world->grid, &model);
        }
        assert_int_equal(world_hash(world->grid, NULL), world_hash(before, NULL));
        edit_destroy(&change);
        karst_grid_destroy(before);
        dense_destroy(&model);
        realm_destroy(world);
    }
    assert_true(refusals > 50);
}

TEST(a_failed_query_leaves_no_wrong_answer_behind) {
    dense model;
    realm *world = edited_realm((realm_desc){.cache_bytes = 1}, &model);
    test_allocator *allocator = &world->allocator;
    dense found = dense_create(model.box);
    karst_ground ground = {.struct_size = sizeof ground};
    karst_grid *copy;
    karst_hit hit;
    FOR_EACH_REFUSAL(allocator, karst_grid_read(world->grid, found.box, found.values, box_volume(found.box))) continue;
    assert_memory_equal(found.values, model.values, box_volume(found.box) * sizeof(karst_voxel));
    FOR_EACH_REFUSAL(allocator, karst_grid_ground(world->grid, at(0, 20, 16), &ground)) continue;
    assert_int_equal(ground.top, BLUE);
    FOR_EACH_REFUSAL(allocator, karst_grid_raycast(world->grid, &(karst_ray){{-1, 20.5, 16}, {1, -1, 0}, 0}, &hit))
    continue;
    assert_true(hit.value && hit.value == dense_get(&model, hit.cell));
    FOR_EACH_REFUSAL(allocator, karst_grid_copy(world->grid, &model.box, &copy)) continue;
    assert_true(grid_matches(copy, &model));
    karst_grid *coarse;
    FOR_EACH_REFUSAL(allocator, karst_grid_coarsen(copy, KARST_DESC(karst_level_desc, .level = 2), &coarse)) continue;
    assert_true(karst_grid_is_solid(coarse, at(0, 4, 4)));
    karst_grid_destroy(coarse);
    karst_grid_destroy(copy);
    dense_destroy(&found);
    dense_destroy(&model);
    realm_destroy(world);
}

static uint64_t far_hash(const karst_grid *grid) {
    karst_grid *far = level_of(grid, 1);
    const uint64_t hash = world_hash(far, NULL);
    karst_grid_destroy(far);
    return hash;
}

TEST(a_failed_pump_is_made_good_by_the_next_flush) {
    // One cube high, and just wide enough for a second level, to keep the number of allocations down.
    const karst_box extent = {at(-64, 0, 0), at(63, 63, 63)};
    realm *world = realm_create((realm_desc){.extent = &extent, .far_levels = 1});
    dense model = hills_dense(&world->ground, ROOM);
    assert_ok(karst_grid_set(world->grid, at(-40, 60, 9), RED, NULL));
    realm_visit(world, at(40, 9, 9), 30);
    const uint64_t expected = far_hash(world->grid);
    bool refused = true;
    for (size_t granted = 0; refused; granted++) {
        realm_visit(world, at(-40, 9, 9), 30);
        assert_ok(karst_grid_set(world->grid, at(-3, 10, 10), KARST_RGB(0, 0, granted % 256), NULL));
        assert_ok(karst_grid_set(world->grid, at(-3, 10, 10), dense_get(&model, at(-3, 10, 10)), NULL));
        realm_move(world, at(40, 9, 9), 30);
        test_allocator_refuse_after(&world->allocator, granted);
        const karst_status status = karst_stream_pump(world->stream, NULL);
        refused = test_allocator_disarm(&world->allocator);
        if (status != KARST_OK) assert_status(status, refused ? KARST_ERROR_MEMORY : KARST_OK);
        assert_world_matches(world->grid, &model);
        assert_ok(karst_stream_flush(world->stream));
        assert_true(karst_grid_is_loaded(world->grid, cube_cells(all(0))));
        assert_int_equal(far_hash(world->grid), expected);
    }
    dense_destroy(&model);
    realm_destroy(world);
}

TEST(a_failed_commit_or_opening_loses_nothing) {
    shelf *disk = shelf_create();
    dense model;
    realm *world = edited_realm((realm_desc){.disk = disk}, &model);
    test_allocator *allocator = &world->allocator;
    assert_ok(karst_grid_set(world->grid, all(999), RED, NULL));
    FOR_EACH_REFUSAL(allocator, karst_store_commit(world->store, world->grid)) continue;
    const karst_endless_desc *desc =
        KARST_DESC(karst_endless_desc, .generator = karst_grid_generator(world->grid), .store = world->store);
    karst_grid *opened;
    karst_stream *stream;
    karst_store *store;
    FOR_EACH_REFUSAL(allocator, karst_grid_create_endless(desc, &opened)) continue;
    FOR_EACH_REFUSAL(allocator,
                     karst_stream_create(opened, KARST_DESC(karst_stream_desc, .far_levels = 1, .workers = 2), &stream))
    continue;
    FOR_EACH_REFUSAL(allocator, karst_stream_add_viewer(stream, KARST_DESC(karst_viewer_desc, .load_radius = 30), NULL))
    continue;
    FOR_EACH_REFUSAL(allocator,
                     karst_store_create(KARST_DESC(karst_store_desc, .allocator = &allocator->interface), &store))
    continue;
    FOR_EACH_REFUSAL(allocator, karst_store_commit(store, opened)) continue;
    FOR_EACH_REFUSAL(allocator, karst_stream_flush(stream)) continue;
    assert_true(karst_grid_is_loaded(opened, ROOM));
    assert_world_matches(opened, &model);
    assert_int_equal(world_hash(opened, NULL), world_hash(world->grid, NULL));
    karst_store_destroy(store);
    karst_stream_destroy(stream);
    karst_grid_destroy(opened);
    dense_destroy(&model);
    realm_destroy(world);
    shelf_destroy(disk);
}

/// Forgets what a failed call has written.
static bytes *emptied(bytes *message) {
    message->size = 0;
    return message;
}

TEST(a_failed_message_changes_nothing) {
    for (int boxed = 0; boxed < 2; boxed++) {
        dense model;
        realm *sender = edited_realm((realm_desc){0}, &model), *peer = realm_create((realm_desc){0});
        const karst_box *box = boxed ? &model.box : NULL;
        bytes summary = {0}, repair = {0}, whole = {0};
        realm_visit(peer, at(9, 16, 16), 1);
        assert_ok(karst_grid_set(peer->grid, ROOM.max, RED, NULL));
        const uint64_t drifted = world_hash(peer->grid, NULL);
        FOR_EACH_REFUSAL(&peer->allocator, karst_grid_summarize(peer->grid, box, append_bytes, emptied(&summary)))
        continue;
        FOR_EACH_REFUSAL(&sender->allocator,
                         karst_grid_repair(sender->grid, summary.data, summary.size, append_bytes, emptied(&repair)))
        continue;
        FOR_EACH_REFUSAL(&sender->allocator, karst_grid_diff(NULL, sender->grid, box, append_bytes, emptied(&whole)))
        continue;
        FOR_EACH_REFUSAL(&peer->allocator, karst_grid_apply(peer->grid, repair.data, repair.size)) {
            assert_int_equal(world_hash(peer->grid, NULL), drifted);
        }
        assert_world_matches(peer->grid, &model);
        assert_ok(karst_grid_set(peer->grid, ROOM.max, RED, NULL));
        FOR_EACH_REFUSAL(&peer->allocator, karst_grid_apply(peer->grid, whole.data, whole.size)) {
            assert_int_equal(karst_grid_get(peer->grid, ROOM.max), RED);
        }
        assert_int_equal(world_hash(peer->grid, box), world_hash(sender->grid, box));
        free(summary.data), free(repair.data), free(whole.data);
        dense_destroy(&model);
        realm_destroy(sender);
        realm_destroy(peer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_edit_or_undo_changes_nothing),
        cmocka_unit_test(a_failed_query_leaves_no_wrong_answer_behind),
        cmocka_unit_test(a_failed_pump_is_made_good_by_the_next_flush),
        cmocka_unit_test(a_failed_commit_or_opening_loses_nothing),
        cmocka_unit_test(a_failed_message_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
