// Hashes, differences and repairs of whole scenes and of scopes, on good messages and on damaged ones.
#include "scene_twin.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CHECKSUM_SIZE = 8, CHOSEN = 12 };

/// It holds the first half of the model's cells.
static const karst_box west = {{-1000, -1000, -1000}, {-1, 1000, 1000}};

static bytes summary_of(const karst_scene *scene, const karst_scope *scope) {
    bytes summary = {0};
    assert_ok(karst_scene_summarize(scene, scope, append_bytes, &summary));
    return summary;
}

static bytes repair_for(const karst_scene *peer, const karst_scene *source, const karst_scope *scope) {
    const bytes summary = summary_of(peer, scope);
    bytes repair = {0};
    assert_ok(karst_scene_repair(source, summary.data, summary.size, append_bytes, &repair));
    free(summary.data);
    return repair;
}

/// Runs some operations, and gives the difference that they made.
static bytes advance(scene_twin *pair, size_t operations, const karst_scope *scope) {
    karst_scene *before = frozen_scene(pair->scene);
    scene_twin_run(pair, operations);
    const bytes message = scene_difference(before, pair->scene, scope);
    karst_scene_destroy(before);
    return message;
}

static void assert_caught_up(scene_twin *peer, const scene_twin *source) {
    peer->state = source->state;
    assert_scene_matches(peer->scene, &peer->state);
    assert_int_equal(scene_hash(peer->scene, NULL), scene_hash(source->scene, NULL));
}

/// Each entity is reached once, from its own parent, and whatever grid it shows exists.
static void assert_sound(const karst_scene *scene) {
    size_t reached = 0, children;
    assert_ok(karst_entity_children(scene, NO_ENTITY, NULL, 0, &children));
    for (karst_entity id = karst_scene_next(scene, NO_ENTITY); id.id; id = karst_scene_next(scene, id)) {
        assert_true(++reached <= karst_scene_count(scene));
        children += info_of(scene, id).child_count;
        const karst_placed_grid *placed = component_of(scene, id, KARST_PLACED_GRID);
        assert_true(!placed || (karst_scene_grid(scene, placed->grid) && placed->voxel_size > 0));
    }
    assert_true(reached == karst_scene_count(scene) && children == reached);
}

TEST(hashes_are_equal_exactly_when_the_models_are) {
    enum { STATES = 80 };
    static model states[STATES];
    uint64_t hashes[STATES];
    size_t revisits = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        scene_twin *pair = scene_twin_create(seed, seed % 4 ? seed % 4 : 100);
        for (size_t i = 0; i < STATES; i++) {
            scene_twin_run(pair, 1);
            states[i] = pair->state;
            hashes[i] = scene_hash(pair->scene, NULL);
            for (size_t j = 0; j < i; j++) {
                assert_int_equal(hashes[i] == hashes[j], models_equal(&states[i], &states[j]));
                revisits += hashes[i] == hashes[j] && hashes[i] != hashes[i - 1];
            }
        }
        scene_twin_destroy(pair);
    }
    assert_true(revisits > 10);
}

TEST(a_hash_ignores_packing_and_unused_types_but_not_materials) {
    scene_twin *pair = scene_twin_create(30, 60);
    karst_grid *grid = karst_scene_grid(pair->scene, pair->state.grids[0].id);
    assert_ok(karst_grid_fill_ball(grid, all(0), 20, GREEN, NULL));
    const uint64_t hash = scene_hash(pair->scene, NULL);
    assert_ok(karst_grid_pack(grid));
    assert_ok(karst_component_register(pair->scene, KARST_DESC(karst_component_desc, .name = "unused"), NULL));
    assert_int_equal(scene_hash(pair->scene, NULL), hash);
    assert_ok(
        karst_blocks_set_material(karst_grid_blocks(grid), 1, KARST_DESC(karst_material, .metal = 1, .weight = 8)));
    assert_int_not_equal(scene_hash(pair->scene, NULL), hash);
    scene_twin_destroy(pair);
}

TEST(a_peer_follows_a_stream_of_differences_and_can_carry_on_alone) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        scene_twin *source = scene_twin_create(seed, 20 * (size_t)seed), *peer = scene_twin_join(source, seed + 100);
        for (size_t round = 0; round < 40; round++) {
            deliver(peer->scene, advance(source, round % 13, NULL));
            assert_caught_up(peer, source);
        }
        scene_twin_run(peer, 100);
        assert_scene_matches(peer->scene, &peer->state);
        scene_twin_destroy(peer);
        scene_twin_destroy(source);
    }
}

TEST(a_difference_leads_from_any_state_to_any_other) {
    scene_twin *peer = scene_twin_create(0, 0), *before = scene_twin_create(0, 0);
    for (uint64_t seed = 1; seed < 24; seed++) {
        scene_twin *after = scene_twin_create(seed, seed * 37 % MODEL_ENTITIES);
        scene_twin_run(after, 60);
        deliver(peer->scene, scene_difference(before->scene, after->scene, NULL));
        assert_caught_up(peer, after);
        scene_twin_destroy(before);
        before = after;
    }
    scene_twin_destroy(before);
    scene_twin_destroy(peer);
}

TEST(a_late_joiner_learns_the_types_too) {
    scene_twin *source = scene_twin_create(1, 150);
    karst_scene *peer;
    assert_ok(karst_scene_create(NULL, &peer));
    deliver(peer, scene_difference(NULL, source->scene, NULL));
    assert_int_equal(scene_hash(peer, NULL), scene_hash(source->scene, NULL));
    register_test_types(peer);
    assert_scene_matches(peer, &source->state);
    karst_scene_destroy(peer);
    scene_twin_destroy(source);
}

TEST(a_drifted_peer_refuses_a_difference_and_takes_a_repair) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        scene_twin *source = scene_twin_create(seed, 4 * (size_t)seed), *peer = scene_twin_join(source, seed + 100);
        scene_twin_run(peer, seed % 4 * 15);
        if (models_equal(&peer->state, &source->state)) scene_twin_change(peer);
        const bytes message = advance(source, seed % 3 * 10, NULL);
        assert_status(karst_scene_apply(peer->scene, message.data, message.size), KARST_ERROR_CONFLICT);
        assert_scene_matches(peer->scene, &peer->state);
        free(message.data);

        deliver(peer->scene, repair_for(peer->scene, source->scene, NULL));
        assert_caught_up(peer, source);
        scene_twin_run(peer, 20);
        scene_twin_destroy(peer);
        scene_twin_destroy(source);
    }
}

TEST(differences_and_repairs_are_small_when_the_change_is) {
    karst_scene *scene = typed_scene(NULL), *peer = typed_scene(NULL);
    karst_entity entities[5000];
    const karst_grid_id id = add_empty_grid(scene, NULL);
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        entities[i] = spawn_under(scene, NO_ENTITY, "prop", KARST_AT(rng_real(&random, 0, 1), 0, 0));
        const karst_ivec3 cell = random_cell(&random, (karst_box){all(0), all(511)});
        assert_ok(karst_grid_set(karst_scene_grid(scene, id), cell, RED, NULL));
    }
    const size_t whole = deliver(peer, scene_difference(NULL, scene, NULL));
    assert_ok(karst_entity_set_transform(peer, entities[1234], KARST_AT(0, 5, 0)));
    assert_ok(karst_grid_set(karst_scene_grid(peer, id), all(99), BLUE, NULL));
    const bytes change = scene_difference(scene, peer, NULL);
    assert_in_range(change.size, 1, 300);
    free(change.data);
    assert_in_range(deliver(peer, repair_for(peer, scene, NULL)), 1, whole / 30);
    assert_int_equal(scene_hash(peer, NULL), scene_hash(scene, NULL));
    karst_scene_destroy(peer);
    karst_scene_destroy(scene);
}

/// What a peer holds if it takes the western cells, and all else, from `source`, and its eastern cells from `east`.
static model with_eastern_cells(const model *source, const model *east) {
    model mixed = *source;
    for (model_grid *grid = mixed.grids; grid < mixed.grids + mixed.grid_count; grid++) {
        model_grid kept = {0};
        for (size_t i = 0; i < east->grid_count; i++) {
            if (east->grids[i].id.id == grid->id.id) kept = east->grids[i];
        }
        for (size_t i = MODEL_CELLS / 2; i < MODEL_CELLS; i++) grid->values[i] = kept.values[i];
    }
    return mixed;
}

TEST(a_box_carries_the_cells_inside_it_and_leaves_the_others_alone) {
    const karst_scope *scope = KARST_DESC(karst_scope, .box = &west);
    for (uint64_t seed = 0; seed < 8; seed++) {
        scene_twin *source = scene_twin_create(seed, 60);
        scene_twin *peer = seed % 2 ? scene_twin_join(source, 0) : scene_twin_create(0, 0);
        if (seed % 2 == 0) deliver(peer->scene, scene_difference(NULL, source->scene, scope));
        for (int round = 0; round < 20; round++) {
            bytes message = advance(source, 12, scope);
            if (round % 4 == 3) {
                free(message.data);
                message = repair_for(peer->scene, source->scene, scope);
            }
            deliver(peer->scene, message);
            peer->state = with_eastern_cells(&source->state, &peer->state);
            assert_scene_matches(peer->scene, &peer->state);
            assert_int_equal(scene_hash(peer->scene, scope), scene_hash(source->scene, scope));
        }
        scene_twin_destroy(peer);
        scene_twin_destroy(source);
    }
}

/// A fleet, of which a peer is interested in one ship, and a rock that shows another grid.
typedef struct fleet {
    karst_scene *scene;
    karst_entity chosen[3], rock; ///< The ship, its mast, and a flag that has yet to be spawned.
    karst_grid_id hull, stone;
    karst_scope scope;
} fleet;

static void launch_fleet(fleet *ships) {
    karst_scene *scene = ships->scene = typed_scene(NULL);
    ships->hull = add_empty_grid(scene, "hull");
    ships->stone = add_empty_grid(scene, "stone");
    ships->rock = spawn_under(scene, NO_ENTITY, "rock", NULL);
    ships->chosen[0] = spawn_under(scene, NO_ENTITY, "ship", KARST_AT(5, 0, 0));
    ships->chosen[1] = spawn_under(scene, ships->chosen[0], "mast", NULL);
    ships->chosen[2] = spawn_under(scene, ships->chosen[1], "flag", NULL);
    assert_ok(karst_entity_despawn(scene, ships->chosen[2], 0));
    assert_ok(karst_entity_show(scene, ships->rock, ships->stone, 1));
    assert_ok(karst_entity_show(scene, ships->chosen[0], ships->hull, 0.25));
    assert_ok(karst_grid_set(karst_scene_grid(scene, ships->hull), all(1), RED, NULL));
    ships->scope = *KARST_DESC(karst_scope, .entities = ships->chosen, .entity_count = 3);
}

static void change_outside_the_scope(const fleet *ships, karst_scene *scene) {
    assert_ok(karst_entity_set_name(scene, ships->rock, "reef"));
    assert_ok(karst_entity_reparent(scene, ships->rock, NO_ENTITY, NULL));
    assert_ok(karst_grid_set(karst_scene_grid(scene, ships->stone), all(0), GREEN, NULL));
    assert_ok(karst_component_set(scene, KARST_SCENE_SETTINGS, mark_type(scene), NULL));
}

TEST(chosen_entities_reach_peers_that_hold_only_them_or_more) {
    fleet ships;
    launch_fleet(&ships);
    karst_scene *scene = ships.scene, *before = frozen_scene(scene), *narrow = typed_scene(NULL),
                *wide = typed_scene(NULL);
    deliver(narrow, scene_difference(NULL, scene, &ships.scope));
    deliver(wide, scene_difference(NULL, scene, NULL));
    change_outside_the_scope(&ships, wide);
    assert_int_equal(scene_hash(wide, &ships.scope), scene_hash(scene, &ships.scope));

    assert_ok(karst_entity_despawn(scene, ships.rock, 0));
    assert_ok(karst_entity_despawn(scene, ships.chosen[1], 0));
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .id = ships.chosen[2], .parent = ships.chosen[0]),
                                 NULL));
    assert_ok(karst_grid_set(karst_scene_grid(scene, ships.hull), all(2), BLUE, NULL));
    karst_scene *peers[2] = {narrow, wide};
    for (size_t i = 0; i < 2; i++) {
        assert_int_not_equal(scene_hash(peers[i], &ships.scope), scene_hash(scene, &ships.scope));
        deliver(peers[i], scene_difference(before, scene, &ships.scope));
        assert_int_equal(scene_hash(peers[i], &ships.scope), scene_hash(scene, &ships.scope));
        assert_int_equal(info_of(peers[i], ships.chosen[2]).parent.id, ships.chosen[0].id);
        assert_int_equal(karst_grid_get(karst_scene_grid(peers[i], ships.hull), all(2)), BLUE);
    }
    assert_true(karst_scene_count(narrow) == 2 && !karst_scene_grid(narrow, ships.stone));
    assert_true(karst_scene_count(wide) == 3 && karst_grid_count(karst_scene_grid(wide, ships.stone)) == 1);
    assert_string_equal(info_of(wide, ships.rock).name, "reef");
    karst_scene_destroy(wide);
    karst_scene_destroy(narrow);
    karst_scene_destroy(before);
    karst_scene_destroy(scene);
}

/// The first entities in pre-order, among which are all their ancestors.
static size_t choose_first(const model *state, karst_entity *chosen) {
    const size_t count = state->count < CHOSEN ? state->count : CHOSEN;
    for (size_t i = 0; i < count; i++) chosen[i] = state->entities[i].id;
    return count;
}

TEST(a_repair_of_chosen_entities_takes_a_peer_from_any_state_of_them) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        scene_twin *source = scene_twin_create(seed, 40);
        karst_entity chosen[CHOSEN];
        const karst_scope *scope =
            KARST_DESC(karst_scope, .entities = chosen, .entity_count = choose_first(&source->state, chosen));
        scene_twin *peer = scene_twin_create(seed + 100, 0);
        deliver(peer->scene, scene_difference(NULL, source->scene, scope));
        assert_int_equal(karst_scene_count(peer->scene), CHOSEN);
        assert_ok(karst_entity_set_name(peer->scene, chosen[0], "adrift"));
        assert_ok(karst_entity_despawn(peer->scene, chosen[1 + seed % (CHOSEN - 1)], 0));

        deliver(peer->scene, repair_for(peer->scene, source->scene, scope));
        assert_int_equal(karst_scene_count(peer->scene), CHOSEN);
        for (size_t i = 0; i < CHOSEN; i++) assert_entity_matches(peer->scene, &source->state.entities[i]);
        assert_int_equal(scene_hash(peer->scene, scope), scene_hash(source->scene, scope));
        scene_twin_destroy(peer);
        scene_twin_destroy(source);
    }
}

static void choose(karst_scope *scope, karst_entity *chosen, karst_entity id) {
    for (size_t i = 0; i < scope->entity_count; i++) {
        if (chosen[i].id == id.id) return;
    }
    if (id.id) chosen[scope->entity_count++] = id;
}

/// Some entities of two states, with the ancestors that they have in either.
static karst_scope choose_branches(const model states[2], karst_entity *chosen) {
    karst_scope scope = {.struct_size = sizeof scope, .entities = chosen};
    for (const model *state = states; state < states + 2; state++) {
        for (size_t i = 0; i < state->count; i += 7) choose(&scope, chosen, state->entities[i].id);
    }
    for (size_t i = 0; i < scope.entity_count; i++) {
        for (const model *state = states; state < states + 2; state++) {
            const model_entity *entity = model_find(state, chosen[i]);
            if (entity) choose(&scope, chosen, entity->parent);
        }
    }
    return scope;
}

static void assert_scope_matches(const karst_scene *peer, const scene_twin *source, const karst_scope *scope) {
    for (size_t i = 0; i < scope->entity_count; i++) {
        const model_entity *entity = model_find(&source->state, scope->entities[i]);
        assert_int_equal(karst_entity_exists(peer, scope->entities[i]), entity != NULL);
        if (entity) assert_entity_matches(peer, entity);
    }
    assert_int_equal(scene_hash(peer, scope), scene_hash(source->scene, scope));
    assert_sound(peer);
}

TEST(random_changes_to_chosen_entities_reach_narrow_and_wide_peers) {
    size_t accepted = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        scene_twin *source = scene_twin_create(seed, 30 + (size_t)seed), *wide = scene_twin_join(source, 0);
        karst_scene *before = frozen_scene(source->scene), *narrow = typed_scene(NULL);
        scene_twin_run(source, 1 + seed % 40);
        karst_entity chosen[2 * MODEL_ENTITIES];
        const karst_scope scope = choose_branches((model[]){wide->state, source->state}, chosen);
        const bytes message = scene_difference(before, source->scene, &scope);

        // A peer that holds more may find that an entity outside the scope is in the way.
        const karst_status status = karst_scene_apply(wide->scene, message.data, message.size);
        if (status == KARST_OK) {
            assert_scope_matches(wide->scene, source, &scope);
            accepted++;
        } else {
            assert_status(status, KARST_ERROR_CONFLICT);
            assert_scene_matches(wide->scene, &wide->state);
        }
        deliver(narrow, scene_difference(NULL, before, &scope));
        deliver(narrow, message);
        assert_scope_matches(narrow, source, &scope);
        karst_scene_destroy(narrow);
        karst_scene_destroy(before);
        scene_twin_destroy(wide);
        scene_twin_destroy(source);
    }
    assert_true(accepted > 50);
}

static void reseal(bytes message) {
    const uint64_t checksum = XXH3_64bits(message.data, message.size - CHECKSUM_SIZE);
    for (size_t i = 0; i < CHECKSUM_SIZE; i++)
        message.data[message.size - CHECKSUM_SIZE + i] = (uint8_t)(checksum >> 8 * i);
}

/// A copy in a block of exactly its size, so that a sanitizer sees any read past the end.
static bytes first_bytes(bytes message, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    assert_non_null(copy);
    return (bytes){memcpy(copy, message.data, size), size};
}

TEST(a_message_that_is_cut_or_damaged_is_refused) {
    scene_twin *source = scene_twin_create(3, 20), *peer = scene_twin_join(source, 0);
    const bytes message = advance(source, 25, NULL);
    for (size_t i = 0; i < message.size; i++) {
        const bytes cut = first_bytes(message, i), damaged = first_bytes(message, message.size);
        assert_status(karst_scene_apply(peer->scene, cut.data, cut.size), KARST_ERROR_CORRUPT);
        assert_error_mentions("difference");
        if (cut.size >= CHECKSUM_SIZE) reseal(cut);
        assert_status(karst_scene_apply(peer->scene, cut.data, cut.size), KARST_ERROR_CORRUPT);
        damaged.data[i] ^= (uint8_t)(1 << i % 8);
        const karst_status status = karst_scene_apply(peer->scene, damaged.data, damaged.size);
        assert_true(status == KARST_ERROR_CORRUPT || status == KARST_ERROR_UNSUPPORTED);
        free(cut.data);
        free(damaged.data);
    }
    assert_scene_matches(peer->scene, &peer->state);
    deliver(peer->scene, message);
    assert_caught_up(peer, source);
    scene_twin_destroy(peer);
    scene_twin_destroy(source);
}

static bytes damaged_and_resealed(bytes message, rng *random) {
    const bytes copy = first_bytes(message, message.size);
    uint8_t *victim = &copy.data[rng_below(random, (uint32_t)(copy.size - CHECKSUM_SIZE))];
    *victim ^= (uint8_t)(rng_one_in(random, 2) ? 1U << rng_below(random, 8) : 1 + rng_below(random, 255));
    reseal(copy);
    return copy;
}

TEST(damage_behind_a_good_checksum_is_refused_or_leaves_a_sound_scene) {
    scene_twin *source = scene_twin_create(4, 12), *peer = scene_twin_join(source, 0);
    karst_scene *base = frozen_scene(peer->scene);
    const bytes difference = advance(source, 30, NULL);
    const bytes messages[] = {difference, repair_for(peer->scene, source->scene, NULL)};
    size_t refusals = 0;
    for (size_t i = 0; i < 4000; i++) {
        const bytes message = damaged_and_resealed(messages[i % 2], &peer->random);
        if (karst_scene_apply(peer->scene, message.data, message.size) == KARST_OK) {
            assert_sound(peer->scene);
            assert_ok(karst_scene_restore(peer->scene, base));
        } else {
            assert_scene_matches(peer->scene, &peer->state);
            refusals++;
        }
        free(message.data);
    }
    assert_true(refusals > 1000);
    for (size_t i = 0; i < COUNT_OF(messages); i++) free(messages[i].data);
    karst_scene_destroy(base);
    scene_twin_destroy(peer);
    scene_twin_destroy(source);
}

TEST(a_damaged_summary_is_refused_or_answered_in_whole) {
    scene_twin *source = scene_twin_create(5, 100), *peer = scene_twin_join(source, 0);
    scene_twin_run(peer, 10);
    const bytes summary = summary_of(peer->scene, NULL);
    assert_status(karst_scene_apply(peer->scene, summary.data, summary.size), KARST_ERROR_CORRUPT);
    for (size_t i = 0; i < 600; i++) {
        const bool cut = i < summary.size;
        const bytes message = cut ? first_bytes(summary, i) : damaged_and_resealed(summary, &peer->random);
        bytes repair = {0};
        const karst_status status =
            karst_scene_repair(source->scene, message.data, message.size, append_bytes, &repair);
        if (cut) assert_status(status, KARST_ERROR_CORRUPT);
        assert_int_equal(repair.size > 0, status == KARST_OK);
        free(repair.data);
        free(message.data);
    }
    free(summary.data);
    scene_twin_destroy(peer);
    scene_twin_destroy(source);
}

TEST(an_exchange_that_runs_out_of_memory_changes_nothing) {
    scene_twin *source = scene_twin_create(6, 70), *peer = scene_twin_create(0, 0);
    test_allocator *sender = &source->allocator, *receiver = &peer->allocator;
    for (int round = 0; round < 6; round++) {
        karst_scene *before = round ? frozen_scene(source->scene) : NULL;
        scene_twin_run(source, 30);
        bytes summary = {0}, message = {0};
        uint64_t hash = 0;
        FOR_EACH_SHORTAGE(sender, karst_scene_hash(source->scene, NULL, &hash)) { assert_error_mentions("memory"); }
        if (round % 2) {
            FOR_EACH_SHORTAGE(receiver, karst_scene_summarize(peer->scene, NULL, append_bytes, &summary)) {
                assert_int_equal(summary.size, 0);
            }
            FOR_EACH_SHORTAGE(sender,
                              karst_scene_repair(source->scene, summary.data, summary.size, append_bytes, &message)) {
                assert_int_equal(message.size, 0);
            }
        } else {
            FOR_EACH_SHORTAGE(sender, karst_scene_diff(before, source->scene, NULL, append_bytes, &message)) {
                assert_int_equal(message.size, 0);
            }
        }
        FOR_EACH_SHORTAGE(receiver, karst_scene_apply(peer->scene, message.data, message.size)) {
            assert_scene_matches(peer->scene, &peer->state);
        }
        assert_caught_up(peer, source);
        assert_int_equal(scene_hash(peer->scene, NULL), hash);
        free(summary.data);
        free(message.data);
        karst_scene_destroy(before);
    }
    scene_twin_destroy(peer);
    scene_twin_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hashes_are_equal_exactly_when_the_models_are),
        cmocka_unit_test(a_hash_ignores_packing_and_unused_types_but_not_materials),
        cmocka_unit_test(a_peer_follows_a_stream_of_differences_and_can_carry_on_alone),
        cmocka_unit_test(a_difference_leads_from_any_state_to_any_other),
        cmocka_unit_test(a_late_joiner_learns_the_types_too),
        cmocka_unit_test(a_drifted_peer_refuses_a_difference_and_takes_a_repair),
        cmocka_unit_test(differences_and_repairs_are_small_when_the_change_is),
        cmocka_unit_test(a_box_carries_the_cells_inside_it_and_leaves_the_others_alone),
        cmocka_unit_test(chosen_entities_reach_peers_that_hold_only_them_or_more),
        cmocka_unit_test(a_repair_of_chosen_entities_takes_a_peer_from_any_state_of_them),
        cmocka_unit_test(random_changes_to_chosen_entities_reach_narrow_and_wide_peers),
        cmocka_unit_test(a_message_that_is_cut_or_damaged_is_refused),
        cmocka_unit_test(damage_behind_a_good_checksum_is_refused_or_leaves_a_sound_scene),
        cmocka_unit_test(a_damaged_summary_is_refused_or_answered_in_whole),
        cmocka_unit_test(an_exchange_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
