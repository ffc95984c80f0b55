// Frozen copies, undo and redo, against lists of the model's states.
#include "scene_twin.h"

#include <time.h>

static karst_history *new_history(karst_scene *scene, uint64_t max_bytes) {
    karst_history *history;
    assert_ok(karst_history_create(scene, KARST_DESC(karst_history_desc, .max_bytes = max_bytes), &history));
    return history;
}

static karst_history_stats steps_of(const karst_history *history) {
    karst_history_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_history_measure(history, &stats));
    return stats;
}

TEST(frozen_copies_stay_intact_outlive_their_scene_and_restore_it) {
    enum { COPIES = 16 };
    static model states[COPIES];
    karst_scene *copies[COPIES];
    scene_twin *pair = scene_twin_create(1, 130);
    for (size_t i = 0; i < COPIES; i++) {
        copies[i] = frozen_scene(pair->scene);
        states[i] = pair->state;
        scene_twin_run(pair, 2 * i);
    }
    for (int round = 0; round < 40; round++) {
        const size_t chosen = rng_below(&pair->random, COPIES);
        assert_ok(karst_scene_restore(pair->scene, copies[chosen]));
        pair->state = states[chosen];
        assert_scene_matches(pair->scene, &pair->state);
        scene_twin_run(pair, 20);
    }
    karst_scene_destroy(pair->scene);
    pair->scene = NULL;
    for (size_t i = 0; i < COPIES; i++) {
        assert_scene_matches(copies[i], &states[i]);
        karst_scene_destroy(copies[i]);
    }
    scene_twin_destroy(pair);
}

TEST(a_frozen_copy_refuses_changes_and_restores_no_other_scene) {
    scene_twin *pair = scene_twin_create(2, 20);
    karst_scene *frozen = frozen_scene(pair->scene), *other = typed_scene(NULL);
    const karst_entity entity = pair->state.entities[0].id;
    karst_history *history;
    assert_refused(karst_entity_spawn(frozen, NULL, NULL), "frozen");
    assert_refused(karst_entity_despawn(frozen, entity, 0), "frozen");
    assert_refused(karst_component_set(frozen, entity, mark_type(frozen), NULL), "frozen");
    assert_refused(karst_grid_set(karst_scene_grid(frozen, pair->state.grids[0].id), all(0), RED, NULL), "frozen");
    assert_refused(karst_history_create(frozen, NULL, &history), "frozen");
    assert_refused(karst_scene_restore(other, frozen), "copy");
    assert_scene_matches(frozen, &pair->state);
    karst_scene_destroy(other);
    karst_scene_destroy(frozen);
    scene_twin_destroy(pair);
}

enum { TIMELINE_ACTIONS = 120 };

/// A history, and the model's state after each of its steps.
typedef struct timeline {
    scene_twin *pair;
    karst_history *history;
    model states[TIMELINE_ACTIONS + 1];
    uint64_t names[TIMELINE_ACTIONS + 1], latest_name; ///< Each state's number, or 0 until it is seen.
    size_t now, last;
    bool open;
} timeline;

static void record_commit(timeline *line) {
    if (!line->open) return;
    line->last = ++line->now;
    line->names[line->now] = 0;
    line->states[line->now] = line->pair->state;
}

static void act_at_random(timeline *line) {
    const uint32_t action = rng_below(&line->pair->random, 10);
    if (action < 3) {
        do scene_twin_change(line->pair);
        while (models_equal(&line->pair->state, &line->states[line->now]));
        line->open = true;
        return;
    }
    if (action < 5) {
        assert_ok(karst_history_commit(line->history, NULL));
        record_commit(line);
    } else if (action < 7) {
        record_commit(line);
        assert_status(karst_history_undo(line->history), line->now ? KARST_OK : KARST_ERROR_ARGUMENT);
        line->now -= line->now > 0;
    } else if (action < 9) {
        const bool possible = !line->open && line->now < line->last;
        assert_status(karst_history_redo(line->history), possible ? KARST_OK : KARST_ERROR_ARGUMENT);
        if (!possible) return;
        line->now++;
    } else {
        assert_ok(karst_history_cancel(line->history));
    }
    line->open = false;
    line->pair->state = line->states[line->now];
}

/// A state keeps its number, and a new one has a number above all before it, those of dropped steps included.
static void assert_state_is_named(timeline *line) {
    const karst_history_stats stats = steps_of(line->history);
    assert_int_equal(stats.is_open, line->open);
    if (!line->names[line->now]) {
        assert_true(stats.state > line->latest_name);
        line->names[line->now] = line->latest_name = stats.state;
    }
    assert_int_equal(stats.state, line->names[line->now]);
}

TEST(commit_undo_redo_and_cancel_follow_a_list_of_states) {
    static timeline line;
    for (uint64_t seed = 0; seed < 16; seed++) {
        line.pair = scene_twin_create(seed, 6 * (size_t)seed);
        line.history = new_history(line.pair->scene, 0);
        line.states[0] = line.pair->state;
        line.now = line.last = line.names[0] = line.latest_name = 0;
        line.open = false;
        for (int i = 0; i < TIMELINE_ACTIONS; i++) {
            act_at_random(&line);
            assert_scene_matches(line.pair->scene, &line.pair->state);
            assert_state_is_named(&line);
            if (line.open) continue;
            assert_int_equal(steps_of(line.history).undo_steps, line.now);
            assert_int_equal(steps_of(line.history).redo_steps, line.last - line.now);
        }
        karst_history_destroy(line.history);
        scene_twin_destroy(line.pair);
    }
}

TEST(undo_keeps_labels_and_grid_pointers_and_never_hands_an_id_out_twice) {
    karst_scene *scene = typed_scene(NULL);
    const karst_grid_id id = add_empty_grid(scene, NULL);
    karst_grid *grid = karst_scene_grid(scene, id);
    karst_history *history = new_history(scene, 0);
    assert_ok(karst_grid_set(grid, all(1), RED, NULL));
    assert_ok(karst_history_commit(history, "paint"));
    const karst_entity undone = spawn_under(scene, NO_ENTITY, NULL, NULL);
    assert_ok(karst_history_commit(history, "spawn"));

    assert_ok(karst_history_undo(history));
    assert_string_equal(steps_of(history).undo_label, "paint");
    assert_string_equal(steps_of(history).redo_label, "spawn");
    const uint64_t version = karst_grid_version(grid);
    assert_ok(karst_history_undo(history));
    assert_null(steps_of(history).undo_label);
    assert_ptr_equal(karst_scene_grid(scene, id), grid);
    assert_true(karst_grid_count(grid) == 0 && karst_grid_version(grid) > version);
    assert_int_not_equal(spawn_under(scene, NO_ENTITY, NULL, NULL).id, undone.id);
    karst_history_destroy(history);
    karst_scene_destroy(scene);
}

TEST(the_budget_forgets_the_oldest_steps_but_never_the_latest) {
    enum { STEPS = 100 };
    static model states[STEPS];
    const uint64_t budgets[] = {1, 100000};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        scene_twin *pair = scene_twin_create(3, 150);
        karst_history *history = new_history(pair->scene, budgets[i]);
        for (size_t step = 0; step < STEPS; step++) {
            states[step] = pair->state;
            scene_twin_change(pair);
            assert_ok(karst_history_commit(history, NULL));
            assert_true(steps_of(history).bytes <= budgets[i] || steps_of(history).undo_steps == 1);
        }
        const uint64_t kept = steps_of(history).undo_steps;
        assert_in_range(kept, i ? 4 : 1, i ? STEPS - 1 : 1);
        for (uint64_t step = 1; step <= kept; step++) {
            assert_ok(karst_history_undo(history));
            assert_scene_matches(pair->scene, &states[STEPS - step]);
        }
        assert_refused(karst_history_undo(history), "undo");
        karst_history_destroy(history);
        scene_twin_destroy(pair);
    }
}

static karst_voxel speckle(void *seed, karst_ivec3 cell, karst_voxel value) {
    rng random = {*(const uint64_t *)seed << 32 | (uint64_t)(cell.x << 16 | cell.y << 8 | cell.z)};
    return value ^ rng_below(&random, 256);
}

TEST(the_budget_bounds_the_memory_that_old_voxels_really_hold) {
    enum { BUDGET = 500000 };
    scene_twin *pair = scene_twin_create(4, 1);
    karst_grid *grid = karst_scene_grid(pair->scene, pair->state.grids[0].id);
    karst_history *history = new_history(pair->scene, BUDGET);
    for (uint64_t step = 0; step < 100; step++) {
        const karst_edit_desc *speckled = KARST_DESC(karst_edit_desc, .color = speckle, .user = &step);
        assert_ok(karst_grid_fill_box(grid, all(0), all(23), RED, speckled));
        assert_ok(karst_history_commit(history, NULL));
    }
    const size_t with_history = pair->allocator.live_bytes;
    karst_history_destroy(history);
    assert_in_range(with_history - pair->allocator.live_bytes, BUDGET / 4, BUDGET * 3);
    scene_twin_destroy(pair);
}

TEST(a_history_that_runs_out_of_memory_changes_nothing) {
    scene_twin *pair = scene_twin_create(5, 80);
    test_allocator *allocator = &pair->allocator;
    karst_history *history = NULL;
    FOR_EACH_SHORTAGE(allocator, karst_history_create(pair->scene, NULL, &history)) { assert_null(history); }
    for (uint64_t round = 0; round < 12; round++) {
        const model before = pair->state;
        scene_twin_change(pair);
        scene_twin_run(pair, 20);
        const model after = pair->state;
        FOR_EACH_SHORTAGE(allocator, karst_history_commit(history, "step")) {
            assert_int_equal(steps_of(history).undo_steps, round);
        }
        FOR_EACH_SHORTAGE(allocator, karst_history_undo(history)) { assert_scene_matches(pair->scene, &after); }
        FOR_EACH_SHORTAGE(allocator, karst_history_redo(history)) { assert_scene_matches(pair->scene, &before); }
        scene_twin_run(pair, 20);
        FOR_EACH_SHORTAGE(allocator, karst_history_cancel(history)) { assert_scene_matches(pair->scene, &pair->state); }
        assert_scene_matches(pair->scene, &after);
        pair->state = after;
    }
    karst_history_destroy(history);
    scene_twin_destroy(pair);
}

/// Takes a chain through everything that walks the tree, and returns the processor time.
static clock_t exercise_chain(size_t depth) {
    const clock_t start = clock();
    karst_scene *scene = typed_scene(NULL), *peer = typed_scene(NULL);
    const karst_entity root = spawn_under(scene, NO_ENTITY, "root", KARST_AT(1, 0, 0));
    karst_entity tip = root;
    for (size_t i = 2; i <= depth; i++) tip = spawn_under(scene, tip, i == depth ? "tip" : NULL, KARST_AT(1, 0, 0));
    assert_ok(karst_entity_show(scene, tip, add_empty_grid(scene, NULL), 1));
    assert_refused(karst_entity_reparent(scene, root, tip, NULL), "cycle");

    karst_transform *worlds = worlds_of(scene);
    assert_true(worlds[karst_entity_index(tip)].position.x == (double)depth);
    free(worlds);
    deliver(peer, scene_difference(NULL, scene, NULL));
    assert_true(world_of(peer, karst_scene_find(peer, "tip", NO_ENTITY)).position.x == (double)depth);

    karst_history *history = new_history(scene, 0);
    assert_ok(karst_entity_despawn(scene, root, 0));
    karst_scene *emptied = frozen_scene(scene);
    assert_ok(karst_history_undo(history));
    assert_int_equal(scene_hash(scene, NULL), scene_hash(peer, NULL));
    deliver(peer, scene_difference(scene, emptied, NULL));
    assert_int_equal(karst_scene_count(peer), 0);

    karst_history_destroy(history);
    karst_scene_destroy(emptied);
    karst_scene_destroy(peer);
    karst_scene_destroy(scene);
    return clock() - start;
}

TEST(a_chain_100000_deep_needs_no_stack_and_only_linear_time) {
    // Twenty times the depth would take 400 times as long if anything were quadratic.
    const clock_t shallow = exercise_chain(5000), deep = exercise_chain(100000);
    assert_in_range(deep, 0, 100 * shallow + CLOCKS_PER_SEC / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frozen_copies_stay_intact_outlive_their_scene_and_restore_it),
        cmocka_unit_test(a_frozen_copy_refuses_changes_and_restores_no_other_scene),
        cmocka_unit_test(commit_undo_redo_and_cancel_follow_a_list_of_states),
        cmocka_unit_test(undo_keeps_labels_and_grid_pointers_and_never_hands_an_id_out_twice),
        cmocka_unit_test(the_budget_forgets_the_oldest_steps_but_never_the_latest),
        cmocka_unit_test(the_budget_bounds_the_memory_that_old_voxels_really_hold),
        cmocka_unit_test(a_history_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_chain_100000_deep_needs_no_stack_and_only_linear_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
