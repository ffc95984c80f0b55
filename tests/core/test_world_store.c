// Edits go to a store when nobody is near, and come back from it. None is lost, whatever the store does.
#include "realm.h"
#include "terrain.h"

static const karst_box ROOM = {{-20, -20, -20}, {19, 19, 19}};

/// Leaves a record in each of the room's eight cubes.
static dense dig(realm *world, karst_voxel value) {
    const edit ball = {.kind = EDIT_BALL, .radius = 15, .value = value};
    dense model = hills_dense(&world->ground, ROOM);
    assert_ok(edit_apply_to_grid(&ball, world->grid, NULL));
    edit_apply_to_dense(&ball, &model);
    return model;
}

TEST(eviction_stores_edits_off_the_calling_thread) {
#ifdef __EMSCRIPTEN__
    skip(); // It has no threads.
#endif
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk, .workers = 1});
    realm_visit(world, all(0), 30);
    dense model = dig(world, RED);
    assert_ok(karst_stream_flush(world->stream));
    assert_true(world_stats(world->grid).resident_bytes > 0 && disk->puts == 0);
    realm_move(world, at(9000, 0, 0), 30);
    while (stream_stats(world->stream).stored < 8) assert_ok(karst_stream_pump(world->stream, NULL));
    assert_ok(karst_stream_flush(world->stream));
    assert_true(disk->puts > 0 && disk->puts_by_owner == 0);
    assert_int_equal(world_stats(world->grid).resident_bytes, 0);

    const size_t puts = disk->puts, gets = disk->gets;
    realm_visit(world, all(0), 30);
    assert_true(disk->gets > gets);
    assert_world_matches(world->grid, &model);
    realm_leave(world);
    assert_int_equal(disk->puts, puts); // Nothing has changed.
    dense_destroy(&model);
    realm_destroy(world);
    shelf_destroy(disk);
}

TEST(a_failed_write_keeps_the_edit_and_is_tried_again) {
    for (uint32_t workers = 0; workers < 2; workers++) {
        shelf *disk = shelf_create();
        realm *world = realm_create((realm_desc){.disk = disk, .workers = workers});
        dense model = dig(world, RED);
        disk->puts_left = 3;
        realm_move(world, at(9000, 0, 0), 30);
        assert_status(karst_stream_flush(world->stream), KARST_ERROR_IO);
        assert_error_mentions("store");
        assert_true(karst_grid_is_loaded(world->grid, cube_around(at(9000, 0, 0), 9)));
        assert_true(world_stats(world->grid).resident_bytes > 0);
        assert_world_matches(world->grid, &model);
        assert_status(karst_stream_flush(world->stream), KARST_ERROR_IO);

        disk->puts_left = SIZE_MAX;
        if (workers) assert_ok(karst_stream_flush(world->stream));
        for (int i = 0; i < 256; i++) assert_ok(karst_stream_pump(world->stream, NULL));
        assert_int_equal(world_stats(world->grid).resident_bytes, 0);
        realm_visit(world, all(0), 30);
        assert_world_matches(world->grid, &model);
        dense_destroy(&model);
        realm_destroy(world);
        shelf_destroy(disk);
    }
}

typedef enum harm { HARM_BIT, HARM_CUT, HARM_LOST, HARM_SWAPPED, HARMS } harm;

/// Doing it twice undoes it.
static void toggle_harm(shelf *disk, size_t index, harm kind) {
    shelf_entry *entry = &disk->entries[index], *other = &disk->entries[(index + 1) % disk->count];
    const bytes value = entry->value;
    if (kind == HARM_BIT) value.data[value.size / 2] ^= 4;
    if (kind == HARM_CUT) entry->value.size ^= 1; // append_bytes leaves room for one more.
    if (kind == HARM_LOST) entry->key.words[0] ^= 1;
    if (kind == HARM_SWAPPED) entry->value = other->value, other->value = value;
}

TEST(a_damaged_record_is_reported_and_never_regenerated) {
    for (harm kind = 0; kind < HARMS; kind++) {
        shelf *disk = shelf_create();
        realm *world = realm_create((realm_desc){.disk = disk, .workers = kind % 2, .cache_bytes = 1});
        dense model = dig(world, RED), scratch = dense_create(ROOM);
        realm_leave(world);
        const uint64_t hash = world_hash(world->grid, NULL);
        toggle_harm(disk, 0, kind);
        realm_move(world, all(0), 100);
        assert_status(karst_stream_flush(world->stream), KARST_ERROR_CORRUPT);
        assert_error_mentions("record");
        assert_false(karst_grid_is_loaded(world->grid, ROOM));
        assert_true(karst_grid_is_loaded(world->grid, cube_around(at(80, 0, 0), 5)));
        assert_status(karst_grid_read(world->grid, ROOM, scratch.values, box_volume(ROOM)), KARST_ERROR_CORRUPT);
        assert_status(karst_grid_fill_ball(world->grid, all(0), 5, BLUE, NULL), KARST_ERROR_CORRUPT);
        assert_int_equal(world_hash(world->grid, NULL), hash);

        toggle_harm(disk, 0, kind);
        assert_ok(karst_stream_flush(world->stream));
        assert_true(karst_grid_is_loaded(world->grid, ROOM));
        assert_world_matches(world->grid, &model);
        dense_destroy(&model);
        dense_destroy(&scratch);
        realm_destroy(world);
        shelf_destroy(disk);
    }
}

TEST(a_commit_that_is_cut_off_leaves_the_last_one) {
    rng random = {1};
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk});
    dense saved = dig(world, RED);
    assert_ok(karst_store_commit(world->store, world->grid));
    uint64_t saved_hash = world_hash(world->grid, NULL);
    size_t cuts = 0;
    for (size_t round = 0; round < 32; round++) {
        dense model = dense_copy(&saved, ROOM);
        for (int i = 0; i < 2; i++) edit_world_and_model(&random, world->grid, &model);
        realm_wander(world, &random, ROOM);
        disk->puts_left = round % 16;
        const karst_status status = karst_store_commit(world->store, world->grid);
        if (status == KARST_OK)
            saved_hash = world_hash(world->grid, NULL);
        else
            assert_status(status, KARST_ERROR_IO);
        cuts += status != KARST_OK;
        dense_destroy(status == KARST_OK ? &saved : &model);
        if (status == KARST_OK) saved = model;

        realm_destroy(world);
        disk->puts_left = SIZE_MAX;
        world = realm_create((realm_desc){.disk = disk});
        assert_int_equal(world_hash(world->grid, NULL), saved_hash);
        assert_world_matches(world->grid, &saved);
    }
    assert_in_range(cuts, 4, 28);
    dense_destroy(&saved);
    realm_destroy(world);
    shelf_destroy(disk);
}

TEST(a_commit_that_is_cut_off_spares_one_that_was_never_opened) {
    for (size_t puts = 0; puts < 14; puts++) {
        shelf *disk = shelf_create();
        realm *first = realm_create((realm_desc){.disk = disk}), *second = realm_create((realm_desc){0});
        const karst_ivec3 cells[] = {all(-99), at(-199, -99, -99)};
        for (size_t i = 0; i < 2; i++) {
            assert_ok(karst_grid_set(first->grid, cells[i], RED + (karst_voxel)i, NULL));
            assert_ok(karst_grid_set(second->grid, cells[i], RED + (karst_voxel)i, NULL));
        }
        assert_ok(karst_store_commit(first->store, first->grid));
        realm_destroy(first);
        second->store = shelf_open(disk, NULL);
        disk->puts_left = puts;
        assert_status(karst_store_commit(second->store, second->grid), KARST_ERROR_IO);
        assert_ok(karst_grid_clear(second->grid, NULL));
        realm_destroy(second);
        first = realm_create((realm_desc){.disk = disk});
        for (size_t i = 0; i < 2; i++) assert_int_equal(karst_grid_get(first->grid, cells[i]), RED + i);
        realm_destroy(first);
        shelf_destroy(disk);
    }
}

TEST(a_store_that_works_leaves_the_last_error_alone) {
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk, .cache_bytes = 1});
    assert_status(karst_stream_remove_viewer(world->stream, world->viewer), KARST_ERROR_ARGUMENT);
    assert_ok(karst_grid_set(world->grid, all(9), RED, NULL));
    realm_leave(world);
    assert_int_equal(karst_grid_get(world->grid, all(9)), RED);
    assert_error_mentions("viewer");
    realm_destroy(world);
    shelf_destroy(disk);
}

TEST(damage_to_any_key_of_a_commit_is_reported) {
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk});
    dense model = dig(world, RED);
    assert_ok(karst_store_commit(world->store, world->grid));
    realm_destroy(world);
    hills ground;
    hills_init(&ground, 0);
    karst_generator *generator = hills_generator(&ground, NULL);
    for (size_t i = 0; i <= disk->count; i++) {
        disk->unreadable = i == disk->count;
        if (!disk->unreadable) toggle_harm(disk, i, HARM_BIT);
        karst_store *store = shelf_open(disk, NULL);
        karst_grid *grid = NULL;
        karst_status status =
            karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator, .store = store), &grid);
        if (status == KARST_OK) status = karst_grid_read(grid, ROOM, model.values, box_volume(ROOM));
        assert_status(status, disk->unreadable ? KARST_ERROR_IO : KARST_ERROR_CORRUPT);
        karst_store_destroy(store);
        karst_grid_destroy(grid);
        if (!disk->unreadable) toggle_harm(disk, i, HARM_BIT);
    }
    karst_generator_destroy(generator);
    hills_free(&ground);
    dense_destroy(&model);
    shelf_destroy(disk);
}

TEST(a_commit_is_refused_to_another_generator_or_extent) {
    karst_generator *first = terrain_create("layered", "seed=1"), *second = terrain_create("layered", "seed=2");
    karst_store *store;
    karst_grid *grid;
    assert_ok(karst_store_create(NULL, &store));
    karst_endless_desc desc = {sizeof desc, .generator = first, .store = store};
    assert_ok(karst_grid_create_endless(&desc, &grid));
    assert_ok(karst_grid_set(grid, all(7), RED, NULL));
    assert_ok(karst_store_commit(store, grid));
    karst_grid_destroy(grid);
    desc.generator = second;
    assert_int_not_equal(karst_grid_create_endless(&desc, &grid), KARST_OK);
    assert_error_mentions("generator");
    desc.generator = first, desc.extent = &ROOM;
    assert_int_not_equal(karst_grid_create_endless(&desc, &grid), KARST_OK);
    assert_error_mentions("extent");
    desc.extent = NULL;
    assert_ok(karst_grid_create_endless(&desc, &grid));
    assert_int_equal(karst_grid_get(grid, all(7)), RED);
    karst_grid_destroy(grid);
    karst_store_destroy(store);
    karst_generator_destroy(first);
    karst_generator_destroy(second);
}

static size_t puts_after_one_edit(int32_t records) {
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk});
    for (int32_t i = 0; i < records; i++)
        assert_ok(karst_grid_set(world->grid, at(i % 32 * CUBE + i / 32, 100 + i % 32, i / 32 * CUBE), RED, NULL));
    assert_ok(karst_store_commit(world->store, world->grid));
    realm_destroy(world);
    world = realm_create((realm_desc){.disk = disk});
    assert_int_equal(world_stats(world->grid).records, records);
    assert_ok(karst_grid_set(world->grid, at(1, 101, 1), BLUE, NULL));
    disk->puts = 0;
    assert_ok(karst_store_commit(world->store, world->grid));
    const size_t puts = disk->puts;
    realm_destroy(world);
    shelf_destroy(disk);
    return puts;
}

TEST(a_commit_costs_what_has_changed) { assert_in_range(puts_after_one_edit(1000), 2, puts_after_one_edit(100) + 1); }

TEST(keys_are_erased_only_when_no_state_needs_them) {
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk});
    dense first = dig(world, RED);
    karst_grid *undo = frozen_copy(world->grid);
    size_t settled = 0;
    for (uint32_t i = 0; i < 20; i++) {
        realm_leave(world);
        assert_ok(karst_store_commit(world->store, world->grid));
        if (i == 3) settled = disk->count;
        assert_ok(karst_grid_fill_ball(world->grid, all(0), 15, KARST_RGB(i, 0, 0), NULL));
    }
    assert_true(disk->erasures > 0 && disk->count <= settled);
    assert_ok(karst_grid_restore(world->grid, undo));
    realm_visit(world, all(0), 30);
    assert_world_matches(world->grid, &first);

    assert_ok(karst_store_commit(world->store, world->grid));
    karst_store_destroy(world->store);
    world->store = NULL;
    const size_t erasures = disk->erasures;
    assert_ok(karst_grid_fill_ball(world->grid, all(0), 15, BLUE, NULL));
    realm_leave(world);
    assert_world_matches(undo, &first);
    assert_true(disk->is_open);
    karst_grid_destroy(undo);
    realm_destroy(world);
    assert_int_equal(disk->erasures, erasures);
    dense_destroy(&first);
    shelf_destroy(disk);
}

TEST(a_commit_outlasts_its_grid_while_others_use_the_store) {
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk});
    dense model = dig(world, RED);
    assert_ok(karst_store_commit(world->store, world->grid));
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < 3; i++) {
            assert_ok(karst_grid_fill_ball(world->grid, all(0), 15, KARST_RGB(i, 0, 0), NULL));
            realm_leave(world);
        }
        realm_destroy(world);
        world = realm_create((realm_desc){.disk = disk});
        assert_world_matches(world->grid, &model);
    }
    dense_destroy(&model);
    realm_destroy(world);
    shelf_destroy(disk);
}

TEST(ground_does_not_wait_for_a_backlog_of_records) {
    enum { RECORDS = 700 };
    shelf *disk = shelf_create();
    realm *world = realm_create((realm_desc){.disk = disk, .workers = 1});
    for (int32_t i = 0; i < RECORDS; i++)
        assert_ok(karst_grid_set(world->grid, at(i * CUBE, 9000, 0), RED + (karst_voxel)i, NULL));
    realm_move(world, all(0), 30);
    realm_stall(world);
    const size_t puts = disk->puts;
    hills_hold(&world->ground, false);
    assert_ok(karst_stream_flush(world->stream));
    assert_in_range(puts, 0, RECORDS / 2);
    assert_int_equal(disk->puts, RECORDS);
    assert_int_equal(world_stats(world->grid).resident_bytes, 0);
    realm_destroy(world);
    shelf_destroy(disk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eviction_stores_edits_off_the_calling_thread),
        cmocka_unit_test(a_failed_write_keeps_the_edit_and_is_tried_again),
        cmocka_unit_test(a_damaged_record_is_reported_and_never_regenerated),
        cmocka_unit_test(a_commit_that_is_cut_off_leaves_the_last_one),
        cmocka_unit_test(a_commit_that_is_cut_off_spares_one_that_was_never_opened),
        cmocka_unit_test(a_store_that_works_leaves_the_last_error_alone),
        cmocka_unit_test(damage_to_any_key_of_a_commit_is_reported),
        cmocka_unit_test(a_commit_is_refused_to_another_generator_or_extent),
        cmocka_unit_test(a_commit_costs_what_has_changed),
        cmocka_unit_test(keys_are_erased_only_when_no_state_needs_them),
        cmocka_unit_test(a_commit_outlasts_its_grid_while_others_use_the_store),
        cmocka_unit_test(ground_does_not_wait_for_a_backlog_of_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
