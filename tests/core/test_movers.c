// Characters among things that move fast or that the host moves, in steps of any length.
#include "stroll.h"
#include "support/check.h"

#include <math.h>

/// 0.1 thick, with its east face at its own x = 0.
static karst_grid *new_pane(void) { return stone_box((karst_ivec3){-1, -40, -40}, (karst_ivec3){-1, 40, 40}); }

/// Its top is at its own y = 0.
static karst_entity add_deck(const playground *play) {
    return add_voxels(play, NULL, stone_box((karst_ivec3){-8, -1, -8}, (karst_ivec3){7, -1, 7}), 1, NULL);
}

static karst_transform turned_by(double angle) {
    return (karst_transform){{0, 0, 0}, {0, sin(angle / 2), 0, cos(angle / 2)}, {1, 1, 1}};
}

static size_t count_sightings(const playground *play, karst_entity who) {
    const void *items;
    size_t count;
    assert_ok(
        karst_component_list(play->scene, who, karst_component_find(play->scene, "karst.sightings"), &items, &count));
    return count;
}

TEST(a_thin_grid_that_the_host_moves_shoves_it_also_through_a_save) {
    static const double leaps[] = {0.05, 1.3, 7};
    for (size_t i = 0; i < 2 * COUNT_OF(leaps); i++) {
        playground play = open_playground(NULL, NULL);
        add_voxels(&play, NULL, new_field(), 1, NULL);
        const karst_entity pane = add_voxels(&play, KARST_AT(-1, 0, 0), new_pane(), 0.1, NULL);
        const karst_entity who = add_character(&play, character_at(0, 0, 0));
        for (int step = 0; step < 20; step++) {
            const double face = leaps[i / 2] * step - 1;
            assert_ok(karst_entity_set_transform(play.scene, pane, KARST_AT(face, 0, 0)));
            if (i % 2 && step < 3) reopen_playground(&play);
            assert_ok(karst_physics_step(play.physics, i % 2 ? 0.05 : TICK));
            assert_near(character_of(&play, who).position.x, fmax(face + 0.4, 0), 1e-6);
        }
        close_playground(&play);
    }
}

TEST(what_it_has_seen_does_not_depend_on_how_grids_are_stored) {
    uint64_t hashes[2];
    for (int saves = 0; saves < 2; saves++) {
        playground play = open_playground(NULL, NULL);
        add_floor(&play);
        karst_grid *worn = stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){40, 0, 0});
        build(worn, (karst_box){{0, 0, 0}, {39, 0, 0}}, KARST_AIR);
        assert_ok(karst_entity_remove_collider(play.scene, add_voxels(&play, NULL, worn, 1, NULL)));
        add_character(&play, character_at(0, 0, 0));
        if (saves) reopen_playground(&play);
        run_for(&play, TICK);
        hashes[saves] = playground_hash(&play);
        close_playground(&play);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_grid_that_the_host_teleports_shoves_nobody) {
    playground play = open_playground(NULL, NULL);
    add_floor(&play);
    const karst_entity pane = add_voxels(&play, KARST_AT(-1, 0, 0), new_pane(), 0.1, NULL);
    const karst_entity who = add_character(&play, character_at(0, 0, 0));
    run_for(&play, TICK);
    assert_ok(karst_entity_set_transform(play.scene, pane, KARST_AT(7, 0, 0)));
    run_for(&play, TICK);
    assert_true(character_of(&play, who).position.x == 0);
    assert_ok(karst_entity_teleport(play.scene, who, (karst_dvec3){5, 0, 0})); // Nor one who has just arrived.
    assert_ok(karst_entity_set_transform(play.scene, pane, KARST_AT(3, 0, 0)));
    run_for(&play, TICK);
    assert_true(character_of(&play, who).position.x == 5);
    assert_int_equal(count_sightings(&play, who), 2);
    assert_ok(karst_entity_set_character(play.scene, who, NULL));
    assert_int_equal(count_sightings(&play, who), 0);
    close_playground(&play);
}

TEST(a_door_that_swings_fast_never_gets_past_it) {
    for (int by_host = 0; by_host < 2; by_host++) {
        playground play = open_playground(NULL, NULL);
        add_floor(&play);
        const karst_body *motor = KARST_DESC(karst_body, .kind = KARST_BODY_KINEMATIC, .spin = {0, 12, 0});
        karst_grid *leaf = stone_box((karst_ivec3){-1, 0, 0}, (karst_ivec3){-1, 30, 199});
        const karst_entity door = add_voxels(&play, NULL, leaf, 0.1, by_host ? NULL : motor);
        const karst_entity who = add_character(&play, character_at(1, 0, 5));
        if (by_host) run_for(&play, TICK);
        for (int step = 1; step <= 12; step++) {
            const double angle = 12 * TICK * step;
            const karst_transform now = turned_by(angle);
            if (by_host) assert_ok(karst_entity_set_transform(play.scene, door, &now));
            run_for(&play, TICK);
            const karst_dvec3 feet = character_of(&play, who).position;
            assert_true(feet.x * cos(angle) - feet.z * sin(angle) > 0.399);
        }
        close_playground(&play);
    }
}

TEST(it_stays_inside_a_thin_cabin_that_swerves_however_that_is_moved) {
    for (karst_body_kind kind = 0; kind < 3; kind++) {
        playground play = open_playground(NULL, NULL);
        karst_grid *walls = stone_box((karst_ivec3){-40, -1, -40}, (karst_ivec3){39, 40, 39});
        build(walls, (karst_box){{-39, 0, -39}, {38, 39, 38}}, KARST_AIR);
        const karst_entity cabin = add_voxels(&play, NULL, walls, 0.1, NULL);
        const karst_entity screen = add_voxels(
            &play, KARST_AT(2, 0, 0), stone_box((karst_ivec3){0, 0, -10}, (karst_ivec3){0, 30, 10}), 0.1, NULL);
        assert_ok(karst_entity_reparent(play.scene, screen, cabin, NULL));
        const karst_entity who = add_character(&play, character_at(0, 0, 0));
        rng random = {1};
        double east = 0, angle = 0;
        run_for(&play, TICK);
        for (int step = 0; step < 3000; step++) {
            const double seconds = rng_real(&random, 0.004, 0.06), speed = 60 * sin(step * 0.01),
                         spin = 1.5 * sin(step * 0.013);
            karst_transform where = turned_by(angle += spin * seconds);
            where.position.x = east += speed * seconds;
            const karst_body *driven = KARST_DESC(karst_body, .kind = kind, .flags = KARST_BODY_NO_GRAVITY, .mass = 1e9,
                                                  .velocity = {speed, 0, 0}, .spin = {0, spin, 0});
            assert_ok(kind == KARST_BODY_STATIC ? karst_entity_set_transform(play.scene, cabin, &where)
                                                : karst_entity_set_body(play.scene, cabin, driven));
            if (step % 20 == 0) {
                const double x = rng_real(&random, -1, 1), z = rng_real(&random, -1, 1);
                assert_ok(karst_entity_steer(play.scene, who, (karst_dvec3){x, 0, z}, rng_below(&random, 2)));
            }
            assert_ok(karst_physics_step(play.physics, seconds));
            const karst_dvec3 feet = character_of(&play, who).position, middle = pose_of(&play, cabin).position;
            assert_true(hypot(feet.x - middle.x, feet.z - middle.z) < 5.6 && fabs(feet.y - middle.y - 1) < 2);
        }
        close_playground(&play);
    }
}

TEST(a_lone_grid_that_moves_shoves_a_flier) {
    karst_grid *pane = new_pane();
    karst_character who = character_at(0, 0, 0);
    who.mode = KARST_CHARACTER_FLY;
    for (int step = 0; step < 10; step++) {
        const double face = 2.0 * step - 1;
        const karst_grid_site *placed =
            KARST_DESC(karst_grid_site, .transform = KARST_AT(face, 0, 0), .voxel_size = 0.1);
        stroll(&who, pane, TICK, KARST_DESC(karst_character_step_desc, .site = placed));
        assert_near(who.position.x, fmax(face + 0.4, 0), 1e-6);
    }
    karst_grid_destroy(pane);
}

TEST(a_fast_body_hits_it_and_the_two_share_their_momentum) {
    static const double masses[] = {0.05, 20, 4000}, speeds[] = {20, 130, 900};
    for (size_t i = 0; i < 9; i++) {
        const double mass = masses[i / 3], speed = speeds[i % 3];
        playground play = open_playground(NULL, NULL);
        karst_character adrift = character_at(0, -0.9, 0);
        adrift.gravity = adrift.air_acceleration = adrift.strength = 0;
        const karst_entity who = add_character(&play, adrift);
        const karst_entity shot =
            add_crate(&play, (karst_dvec3){-20.3, 0, 0}, 0.2,
                      KARST_DESC(karst_body, .mass = mass, .velocity = {speed, 0, 0}, .flags = KARST_BODY_NO_GRAVITY));
        for (int step = 0; step < 70; step++) {
            run_for(&play, TICK);
            assert_true(character_of(&play, who).position.x - pose_of(&play, shot).position.x > 0.499);
        }
        const double shared = speed * mass / (mass + 80);
        const double own = character_of(&play, who).velocity.x, its = body_of(&play, shot).velocity.x;
        assert_near(80 * own + mass * its, mass * speed, 1e-4 * mass * speed);
        assert_near(its, shared, 0.02 * shared + 0.01);
        close_playground(&play);
    }
}

TEST(what_lands_on_its_head_stays_there_unless_it_is_too_heavy) {
    static const double masses[] = {0.5, 40, 5000};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        playground play = open_playground(NULL, NULL);
        add_floor(&play);
        const karst_entity who = add_character(&play, character_at(0, 0, 0));
        const karst_entity crate =
            add_crate(&play, (karst_dvec3){0.1, 2.4, 0}, 0.5, KARST_DESC(karst_body, .mass = masses[i]));
        run_for(&play, 2);
        assert_near(pose_of(&play, crate).position.y, i < 2 ? 2.05 : 0.25, 0.03);
        assert_near(character_of(&play, who).position.x, i < 2 ? 0 : -0.55, 0.01);
        assert_ok(karst_entity_steer(play.scene, who, (karst_dvec3){-1, 0, 0}, 0));
        run_for(&play, 2);
        assert_near(pose_of(&play, crate).position.y, 0.25, 0.03);
        close_playground(&play);
    }
}

TEST(rubble_neither_wedges_it_out_of_its_place_nor_carries_it_off) {
    rng random = {4};
    for (int round = 0; round < 60; round++) {
        playground play = open_playground(NULL, NULL);
        add_floor(&play);
        add_voxels(&play, KARST_AT(0.5, 0, 0), new_pane(), 0.1, NULL);
        const karst_entity who = add_character(&play, character_at(0, 0, 0));
        const double side = rng_real(&random, 0.1, 0.6), aside = rng_real(&random, -0.4, 0.4);
        const karst_transform where = {round % 2 ? (karst_dvec3){-2, 1.2, aside} : (karst_dvec3){-0.1, 4, aside},
                                       karst_quat_turn((karst_dvec3){1, 2, aside}, 7 * round),
                                       {1, 1, 1}};
        add_shape(&play, &where, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {side, side, side}),
                  KARST_DESC(karst_body, .mass = 0.5, .velocity = {round % 2 * 15, 0, 0}));
        run_for(&play, 1.5);
        assert_near(hypot(character_of(&play, who).position.x, character_of(&play, who).position.z), 0, 0.02);
        close_playground(&play);
    }
    playground play = open_playground(NULL, NULL);
    add_floor(&play);
    add_crate(&play, (karst_dvec3){0.2, 0.1, 0}, 0.2, KARST_DESC(karst_body, .mass = 1, .spin = {0, 30, 0}));
    const karst_entity who = add_character(&play, character_at(0, 0.2, 0));
    run_for(&play, 0.5);
    assert_true(character_of(&play, who).state == KARST_ON_GROUND && pose_of(&play, who).rotation.w == 1);
    assert_near(character_of(&play, who).position.y, 0.2, 0.01);
    close_playground(&play);
}

TEST(a_jump_on_a_ship_that_the_host_moves_lands_where_it_began_at_any_frame_rate) {
    static const double frames[] = {1.0 / 144, 0.03, 0.05, 0.1};
    for (size_t i = 0; i <= COUNT_OF(frames); i++) {
        playground play = open_playground(NULL, NULL);
        const karst_entity ship = add_deck(&play), who = add_character(&play, character_at(0, 0, 0));
        uint32_t seen = 0;
        double time = 0;
        for (size_t frame = 0; time < 2; frame++) {
            const double seconds = frames[(i < COUNT_OF(frames) ? i : frame) % COUNT_OF(frames)];
            time += seconds;
            assert_ok(karst_entity_set_transform(play.scene, ship, KARST_AT(20 * time, 0, 0)));
            if (frame == 0) assert_ok(karst_entity_teleport(play.scene, who, (karst_dvec3){20 * time, 0, 0}));
            assert_ok(karst_entity_steer(play.scene, who, STILL, time > 0.5 ? KARST_BUTTON_JUMP : 0));
            assert_ok(karst_physics_step(play.physics, seconds));
            assert_near(character_of(&play, who).position.x, 20 * time, 1e-6);
            seen |= character_of(&play, who).state;
        }
        assert_int_equal(seen, KARST_ON_GROUND | KARST_JUMPED);
        close_playground(&play);
    }
}

TEST(a_long_step_reports_its_whole_turn) {
    playground play = open_playground(NULL, NULL);
    const karst_entity ship = add_deck(&play), who = add_character(&play, character_at(3, 0, 0));
    run_for(&play, TICK);
    assert_ok(karst_entity_set_body(play.scene, ship,
                                    KARST_DESC(karst_body, .kind = KARST_BODY_KINEMATIC, .spin = {0, 1, 0})));
    for (int step = 1; step <= 2; step++) {
        assert_ok(karst_physics_step(play.physics, 0.5));
        assert_near(character_of(&play, who).turn.y, sin(0.25), 1e-9);
        assert_near(pose_of(&play, who).rotation.y, sin(0.25 * step), 1e-9);
    }
    close_playground(&play);
}

TEST(one_taken_from_a_scene_to_a_lone_grid_forgets_its_ride) {
    playground play = open_playground(NULL, NULL);
    const karst_entity ship = add_deck(&play), entity = add_character(&play, character_at(30, 0, 0));
    assert_ok(karst_entity_set_transform(play.scene, ship, KARST_AT(30, 0, 0)));
    run_for(&play, 0.1);
    karst_character who = character_of(&play, entity);
    karst_grid *field = new_field();
    stroll(&who, field, 0.1, NULL);
    assert_true(who.position.x == 30 && who.state == KARST_ON_GROUND);
    karst_grid_destroy(field);
    close_playground(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thin_grid_that_the_host_moves_shoves_it_also_through_a_save),
        cmocka_unit_test(what_it_has_seen_does_not_depend_on_how_grids_are_stored),
        cmocka_unit_test(a_grid_that_the_host_teleports_shoves_nobody),
        cmocka_unit_test(a_door_that_swings_fast_never_gets_past_it),
        cmocka_unit_test(it_stays_inside_a_thin_cabin_that_swerves_however_that_is_moved),
        cmocka_unit_test(a_lone_grid_that_moves_shoves_a_flier),
        cmocka_unit_test(a_fast_body_hits_it_and_the_two_share_their_momentum),
        cmocka_unit_test(what_lands_on_its_head_stays_there_unless_it_is_too_heavy),
        cmocka_unit_test(rubble_neither_wedges_it_out_of_its_place_nor_carries_it_off),
        cmocka_unit_test(a_jump_on_a_ship_that_the_host_moves_lands_where_it_began_at_any_frame_rate),
        cmocka_unit_test(a_long_step_reports_its_whole_turn),
        cmocka_unit_test(one_taken_from_a_scene_to_a_lone_grid_forgets_its_ride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
