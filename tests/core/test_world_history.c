// Scenes undo and replicate their endless grids, whatever is loaded.
#include "realm.h"
#include "scene_calls.h"
#include "terrain.h"

static const karst_box ROOM = {{-20, -20, -20}, {19, 19, 19}};

static karst_scene *scene_of(karst_grid *grid) {
    karst_scene *scene = typed_scene(NULL);
    karst_grid_id id;
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = "land"), &id));
    assert_ok(karst_entity_show(scene, spawn_under(scene, NO_ENTITY, "land", NULL), id, 1));
    return scene;
}

static karst_grid *land_of(const karst_scene *scene) {
    return karst_scene_grid(scene, karst_scene_find_grid(scene, "land"));
}

TEST(undo_and_redo_work_whatever_is_loaded) {
    enum { STEPS = 14 };
    rng random = {1};
    for (uint32_t workers = 0; workers < 2; workers++) {
        shelf *disk = shelf_create();
        realm *world = realm_create((realm_desc){.base = ACROSS_CUBES, .disk = disk, .workers = workers});
        karst_scene *scene = scene_of(world->grid);
        karst_history *history;
        assert_ok(karst_history_create(scene, NULL, &history));
        dense models[STEPS + 1] = {hills_dense(&world->ground, ROOM)};
        uint64_t hashes[STEPS + 1] = {scene_hash(scene, NULL)};
        for (uint32_t step = 1; step <= STEPS; step++) {
            const karst_ivec3 cell = random_cell(&random, ROOM);
            models[step] = dense_copy(&models[step - 1], ROOM);
            edit_world_and_model(&random, world->grid, &models[step]);
            assert_ok(karst_grid_set(world->grid, cell, KARST_RGB(1, 2, step), NULL));
            dense_set(&models[step], cell, KARST_RGB(1, 2, step));
            assert_ok(karst_history_commit(history, NULL));
            hashes[step] = scene_hash(scene, NULL);
            realm_wander(world, &random, ROOM);
        }
        for (int move = 1; move <= 2 * STEPS; move++) {
            const bool was_loaded = karst_grid_is_loaded(world->grid, ROOM);
            assert_ok(move <= STEPS ? karst_history_undo(history) : karst_history_redo(history));
            assert_int_equal(karst_grid_is_loaded(world->grid, ROOM), was_loaded);
            assert_world_matches(world->grid, &models[abs(STEPS - move)]);
            realm_wander(world, &random, ROOM); // Which is no transaction, or redo would be refused.
            assert_int_equal(scene_hash(scene, NULL), hashes[abs(STEPS - move)]);
        }
        assert_ok(karst_grid_clear(world->grid, NULL));
        assert_ok(karst_history_cancel(history));
        assert_world_matches(world->grid, &models[STEPS]);
        for (int step = 0; step <= STEPS; step++) dense_destroy(&models[step]);
        karst_history_destroy(history);
        karst_scene_destroy(scene);
        realm_destroy(world);
        shelf_destroy(disk);
    }
}

TEST(an_undo_beats_the_job_that_was_loading_the_edit) {
    realm *world = realm_create((realm_desc){.workers = 1});
    karst_grid *untouched = frozen_copy(world->grid);
    dense model = hills_dense(&world->ground, ROOM);
    assert_ok(
        karst_grid_fill_ball(world->grid, all(0), 3000, RED, KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT)));
    realm_move(world, all(0), 30);
    realm_stall(world);
    assert_ok(karst_grid_restore(world->grid, untouched));
    hills_hold(&world->ground, false);
    assert_ok(karst_stream_flush(world->stream));
    assert_world_matches(world->grid, &model);
    dense_destroy(&model);
    karst_grid_destroy(untouched);
    realm_destroy(world);
}

static bytes scene_repair(const karst_scene *sender, const karst_scene *peer, const karst_scope *scope) {
    bytes summary = {0}, message = {0};
    assert_ok(karst_scene_summarize(peer, scope, append_bytes, &summary));
    assert_ok(karst_scene_repair(sender, summary.data, summary.size, append_bytes, &message));
    free(summary.data);
    return message;
}

TEST(scenes_far_apart_stay_in_step_whole_or_within_a_box) {
    const karst_scope *scopes[] = {NULL, KARST_DESC(karst_scope, .box = &ROOM)};
    rng random = {2};
    for (size_t i = 0; i < 2; i++) {
        realm *here = realm_create((realm_desc){.base = ACROSS_CUBES}),
              *there = realm_create((realm_desc){.base = ACROSS_CUBES});
        karst_scene *sender = scene_of(here->grid), *peer = scene_of(there->grid);
        dense model = hills_dense(&here->ground, ROOM);
        for (uint32_t round = 0; round < 24; round++) {
            karst_scene *sent = frozen_scene(sender);
            edit_world_and_model(&random, here->grid, &model);
            spawn_under(sender, NO_ENTITY, "marker", NULL);
            realm_wander(round % 2 ? here : there, &random, ROOM);
            if (round % 4) {
                deliver(peer, scene_difference(sent, sender, scopes[i]));
            } else {
                assert_ok(karst_grid_set(there->grid, all(3), KARST_RGB(1, 2, round), NULL));
                assert_int_not_equal(scene_hash(peer, scopes[i]), scene_hash(sent, scopes[i]));
                deliver(peer, scene_repair(sender, peer, scopes[i]));
            }
            assert_int_equal(scene_hash(peer, scopes[i]), scene_hash(sender, scopes[i]));
            assert_ptr_equal(land_of(peer), there->grid);
            assert_world_matches(there->grid, &model);
            karst_scene_destroy(sent);
        }
        dense_destroy(&model);
        karst_scene_destroy(sender);
        karst_scene_destroy(peer);
        realm_destroy(here);
        realm_destroy(there);
    }
}

TEST(a_late_joiner_gets_the_endless_grid) {
    karst_generator *generator = terrain_create("layered", "seed=3");
    karst_grid *grid;
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    karst_scene *sender = scene_of(grid);
    dense model = dense_create(ROOM);
    rng random = {3};
    for (int by_repair = 0; by_repair < 2; by_repair++) {
        for (int i = 0; i < 8; i++) edit_world_and_model(&random, grid, &model);
        assert_ok(karst_grid_read(grid, ROOM, model.values, box_volume(ROOM)));
        karst_scene *joiner = typed_scene(NULL);
        deliver(joiner, by_repair ? scene_repair(sender, joiner, NULL) : scene_difference(NULL, sender, NULL));
        assert_int_equal(scene_hash(joiner, NULL), scene_hash(sender, NULL));
        assert_non_null(karst_grid_generator(land_of(joiner)));
        assert_world_matches(land_of(joiner), &model);
        karst_scene_destroy(joiner);
    }
    dense_destroy(&model);
    karst_scene_destroy(sender);
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
}

TEST(a_hosts_generator_is_bound_after_joining) {
    realm *world = realm_create((realm_desc){0});
    karst_scene *sender = scene_of(world->grid), *joiner = typed_scene(NULL);
    karst_generator *other = terrain_create("layered", "");
    dense model = hills_dense(&world->ground, ROOM);
    rng random = {5};
    for (int i = 0; i < 6; i++) edit_world_and_model(&random, world->grid, &model);
    deliver(joiner, scene_difference(NULL, sender, NULL));
    assert_int_not_equal(karst_grid_set(land_of(joiner), at(9999, 9, 9), RED, NULL), KARST_OK);
    assert_error_mentions("hills");
    assert_status(karst_grid_bind_generator(land_of(joiner), other), KARST_ERROR_CONFLICT);
    assert_ok(karst_grid_bind_generator(land_of(joiner), karst_grid_generator(world->grid)));
    assert_world_matches(land_of(joiner), &model);
    karst_scene_destroy(joiner);
    karst_scene_destroy(sender);
    karst_generator_destroy(other);
    dense_destroy(&model);
    realm_destroy(world);
}

TEST(a_copy_is_edited_and_streamed_apart_from_its_original) {
    rng random = {4};
    realm *world = realm_create((realm_desc){.base = ACROSS_CUBES, .far_levels = 1});
    dense model = hills_dense(&world->ground, ROOM);
    realm_visit(world, all(0), 30);
    for (int i = 0; i < 4; i++) edit_world_and_model(&random, world->grid, &model);
    karst_grid *copy;
    karst_stream *stream;
    assert_ok(karst_grid_copy(world->grid, NULL, &copy));
    dense copied = dense_copy(&model, ROOM);
    assert_ok(karst_stream_create(copy, NULL, &stream));
    assert_ok(karst_stream_add_viewer(stream, KARST_DESC(karst_viewer_desc, .load_radius = 30), NULL));
    for (int i = 0; i < 8; i++) {
        edit_world_and_model(&random, world->grid, &model);
        edit_world_and_model(&random, copy, &copied);
        realm_wander(world, &random, ROOM);
        assert_ok(karst_stream_flush(stream));
        assert_world_matches(world->grid, &model);
        assert_world_matches(copy, &copied);
    }
    assert_ok(karst_grid_restore(world->grid, copy));
    karst_grid_destroy(copy);
    karst_stream_destroy(stream);
    assert_world_matches(world->grid, &copied);
    dense_destroy(&model);
    dense_destroy(&copied);
    realm_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_work_whatever_is_loaded),
        cmocka_unit_test(an_undo_beats_the_job_that_was_loading_the_edit),
        cmocka_unit_test(scenes_far_apart_stay_in_step_whole_or_within_a_box),
        cmocka_unit_test(a_late_joiner_gets_the_endless_grid),
        cmocka_unit_test(a_hosts_generator_is_bound_after_joining),
        cmocka_unit_test(a_copy_is_edited_and_streamed_apart_from_its_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
