// Characters in a scene: riding, pushing and being pushed.
#include "stroll.h"
#include "support/allocator.h"
#include "support/check.h"

#include <math.h>

#define KINEMATIC(...) KARST_DESC(karst_body, .kind = KARST_BODY_KINEMATIC, __VA_ARGS__)

/// Its deck is at its own y = 0, and it has a wall at each end.
static karst_entity add_ship(const playground *play, const karst_body *body) {
    karst_grid *hull = stone_box((karst_ivec3){-8, -1, -8}, (karst_ivec3){7, 5, 7});
    build(hull, (karst_box){{-7, 0, -8}, {6, 5, 7}}, KARST_AIR);
    return add_voxels(play, NULL, hull, 1, body);
}

static void steer(const playground *play, karst_entity entity, karst_dvec3 wish, uint32_t buttons) {
    assert_ok(karst_entity_steer(play->scene, entity, wish, buttons));
}

TEST(a_scene_moves_a_character_as_a_lone_grid_does) {
    playground play = open_playground(NULL, NULL);
    const karst_transform where = {{1, 0, 2}, {0.1, 0.3, 0, 0.9}, {1.5, 1.5, 1.5}};
    rng random = {3};
    karst_grid *grid = new_field();
    clutter(grid, &random, 12, 200);
    const karst_entity field = add_voxels(&play, &where, grid, 0.5, NULL);
    assert_ok(karst_entity_remove_collider(play.scene, field));
    karst_character alone = character_at(0, 6, 0);
    const karst_entity who = add_character(&play, alone);
    for (uint32_t i = 0; i < 1500; i++) {
        fidget(&alone, &random);
        steer(&play, who, alone.wish, alone.buttons);
        run_for(&play, TICK);
        stroll(&alone, grid, TICK,
               KARST_DESC(karst_character_step_desc,
                          .site = KARST_DESC(karst_grid_site, .transform = &where, .voxel_size = 0.5)));
        const karst_dvec3 feet = pose_of(&play, who).position;
        assert_memory_equal(&feet, &alone.position, sizeof feet);
    }
    assert_ok(
        karst_entity_set_collider(play.scene, field, KARST_DESC(karst_collider, .flags = KARST_COLLIDER_DISABLED)));
    run_for(&play, 3);
    assert_true(character_of(&play, who).position.y < -40);
    close_playground(&play);
}

TEST(it_rides_a_turning_ship_however_that_is_moved) {
    for (uint32_t variant = 0; variant < 4; variant++) {
        const bool by_host = variant & 1, is_child = variant & 2;
        playground play = open_playground(NULL, NULL);
        const karst_entity ship = add_ship(&play, NULL), who = add_character(&play, character_at(3, 0, 0));
        if (is_child) assert_ok(karst_entity_reparent(play.scene, who, ship, NULL));
        run_for(&play, TICK);
        if (!by_host)
            assert_ok(karst_entity_set_body(play.scene, ship, KINEMATIC(.velocity = {30, -9, 0}, .spin = {0, 1, 0})));
        for (uint32_t i = 1; i <= 120; i++) {
            const double time = i * TICK;
            const karst_transform now = {{30 * time, -9 * time, 0}, {0, sin(time / 2), 0, cos(time / 2)}, {1, 1, 1}};
            if (by_host) assert_ok(karst_entity_set_transform(play.scene, ship, &now));
            run_for(&play, TICK);
            const karst_transform rider = pose_of(&play, who);
            assert_near(rider.position.x, 30 * time + 3 * cos(time), 1e-9);
            assert_near(rider.position.y, -9 * time, 1e-9);
            assert_near(rider.position.z, -3 * sin(time), 1e-9);
            assert_near(rider.rotation.y, now.rotation.y, 1e-9);
            assert_int_equal(character_of(&play, who).state, KARST_ON_GROUND);
        }
        assert_int_equal(character_of(&play, who).ride.id, ship.id);
        close_playground(&play);
    }
}

TEST(a_jump_on_a_ship_lands_where_it_began_and_one_off_it_keeps_its_speed) {
    for (int wall = -1; wall <= 1; wall++) {
        playground play = open_playground(NULL, NULL);
        const karst_entity ship = add_ship(&play, NULL), who = add_character(&play, character_at(6.6 * wall, 0, 0));
        run_for(&play, TICK);
        assert_ok(karst_entity_set_body(play.scene, ship, KINEMATIC(.velocity = {200, 5, 0})));
        steer(&play, who, (karst_dvec3){wall, 0, 0}, KARST_BUTTON_JUMP);
        run_for(&play, 0.5);
        assert_near(character_of(&play, who).position.y - pose_of(&play, ship).position.y, 1.5, 1e-6);
        run_for(&play, 0.5);
        assert_int_equal(character_of(&play, who).state & KARST_ON_GROUND, KARST_ON_GROUND);
        assert_near(character_of(&play, who).position.x - pose_of(&play, ship).position.x, 6.6 * wall, 1e-6);
        steer(&play, who, (karst_dvec3){0, 0, 1}, 0);
        run_for(&play, 3);
        assert_true(character_of(&play, who).position.y < pose_of(&play, ship).position.y - 10);
        assert_near(character_of(&play, who).drift.x, 200, 1e-6);
        close_playground(&play);
    }
}

TEST(it_floats_along_in_a_pool_on_a_ship) {
    playground play = open_playground(NULL, NULL);
    const karst_entity ship = add_ship(&play, NULL), who = add_character(&play, character_at(0, 2, 0));
    assert_ok(karst_entity_set_water(play.scene, ship, &(karst_dbox){{-7, 0, -8}, {7, 4, 8}}, 1));
    run_for(&play, TICK);
    assert_ok(karst_entity_set_body(play.scene, ship, KINEMATIC(.velocity = {0, 2, 20})));
    run_for(&play, 8);
    assert_near(character_of(&play, who).position.z, 160, 1e-9);
    assert_near(character_of(&play, who).position.y, 16 + 4 - 1.35, 1e-3);
    close_playground(&play);
}

TEST(a_thin_fast_wall_shoves_it_along) {
    static const double speeds[] = {1, 40, 3000};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        playground play = open_playground(NULL, NULL);
        add_voxels(&play, NULL, stone_box((karst_ivec3){-9, -1, -9}, (karst_ivec3){9999, -1, 9}), 1, NULL);
        add_voxels(&play, KARST_AT(-1, 0, 0), stone_box((karst_ivec3){-1, 0, -20}, (karst_ivec3){-1, 30, 20}), 0.1,
                   KINEMATIC(.velocity = {speeds[i], 0, 0}));
        const karst_entity who = add_character(&play, character_at(0, 0, 0));
        run_for(&play, 2);
        assert_near(character_of(&play, who).position.x, 2 * speeds[i] - 0.6, 1e-6);
        close_playground(&play);
    }
}

TEST(it_pushes_what_its_strength_can_slide) {
    static const double masses[] = {2, 200, 500};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        playground play = open_playground(NULL, NULL);
        add_floor(&play);
        const karst_entity crate = add_shape(&play, KARST_AT(3, 0.6, 0),
                                             KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {3, 1.2, 3}),
                                             KARST_DESC(karst_body, .mass = masses[i]));
        const karst_entity who = add_character(&play, character_at(1.1, 0, 0));
        run_for(&play, 1);
        assert_true(is_asleep(&play, crate));
        steer(&play, who, EAST, 0);
        run_for(&play, 1);
        const double speed = fmin(fmax(2000 / masses[i] - 0.6 * 9.81, 0), 6);
        assert_near(body_of(&play, crate).velocity.x, speed, 0.2);
        assert_near(pose_of(&play, crate).position.x - character_of(&play, who).position.x, 1.9, 0.25);
        close_playground(&play);
    }
}

TEST(it_rides_a_raft_which_sinks_by_its_weight) {
    playground play = open_playground(NULL, NULL);
    const karst_entity sea =
        add_voxels(&play, KARST_AT(0, 0, 0), stone_box((karst_ivec3){0, -9, 0}, (karst_ivec3){0, -9, 0}), 1,
                   KINEMATIC(.velocity = {1, 0, 0}));
    assert_ok(karst_entity_set_water(play.scene, sea, &(karst_dbox){{-50, -9, -50}, {50, 0, 50}}, 1));
    const karst_entity raft =
        add_shape(&play, NULL, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {2, 0.5, 2}),
                  KARST_DESC(karst_body, .mass = 400));
    const karst_entity who = add_character(&play, character_at(0, 0.25, 0));
    run_for(&play, 8);
    const karst_dvec3 deck = pose_of(&play, raft).position, feet = character_of(&play, who).position;
    assert_near(0.25 - deck.y, (400.0 + 80) / (1025 * 4), 2e-3);
    assert_true(deck.x > 7);
    assert_near(feet.x, deck.x, 0.01);
    assert_near(feet.y, deck.y + 0.25, 2e-3);
    close_playground(&play);
}

static bool passes_entity(void *user, const karst_passage *passage) {
    const karst_entity *pair = user;
    return passage->character.id == pair[0].id && passage->entity.id == pair[1].id;
}

TEST(a_ball_blocks_exactly_unless_the_filter_lets_it_through) {
    playground play = open_playground(NULL, NULL);
    add_floor(&play);
    karst_entity pair[] = {add_character(&play, character_at(0, 0, 0)),
                           add_shape(&play, KARST_AT(9, 4.8, 0),
                                     KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL, .radius = 5), NULL)};
    const karst_entity model =
        add_voxels(&play, NULL, stone_box((karst_ivec3){-1, 0, -1}, (karst_ivec3){0, 3, 0}), 0.5, NULL);
    assert_ok(karst_entity_reparent(play.scene, model, pair[0], NULL));
    steer(&play, pair[0], EAST, 0);
    run_for(&play, 2);
    assert_near(character_of(&play, pair[0]).position.x, 9 - 4 - 0.4, 1e-5);
    assert_ok(karst_physics_set_passable(play.physics, passes_entity, pair));
    run_for(&play, 2);
    assert_true(character_of(&play, pair[0]).position.x > 15);
    close_playground(&play);
}

TEST(random_walks_among_moving_grids_never_end_inside_one) {
    enum { GRIDS = 6 };
    for (uint64_t seed = 0; seed < 6; seed++) {
        rng random = {seed};
        playground play = open_playground(NULL, NULL);
        karst_grid *grids[GRIDS] = {new_field()};
        clutter(grids[0], &random, 12, 40);
        karst_entity shown[GRIDS] = {add_voxels(&play, NULL, grids[0], 1, NULL)};
        for (uint32_t i = 1; i < GRIDS; i++) {
            grids[i] = stone_box((karst_ivec3){-4, -1, -1}, (karst_ivec3){3, 1, 0});
            const karst_body *body = KARST_DESC(karst_body, .kind = i < 3, .density = 20, .spin = {0.3, 1, 0.1 * i});
            shown[i] = add_voxels(&play, KARST_AT(3.0 * i - 9, i < 3 ? 1 : 6, i % 2 * 5.0 - 2), grids[i], 0.6, body);
        }
        const karst_entity entity = add_character(&play, character_at(0, 2, 0));
        for (uint32_t step = 0; step < 1000; step++) {
            karst_character who = character_of(&play, entity);
            fidget(&who, &random);
            steer(&play, entity, who.wish, who.buttons);
            run_for(&play, TICK);
            who = character_of(&play, entity);
            for (uint32_t i = 0; i < GRIDS; i++) {
                const karst_transform where = pose_of(&play, shown[i]);
                assert_false(is_in_solid(&who, 1.1e-6, grids[i], &where, i ? 0.6 : 1));
            }
            assert_true(who.position.y > -3);
        }
        close_playground(&play);
    }
}

TEST(the_host_may_move_disable_and_remove_it) {
    playground play = open_playground(NULL, NULL);
    const karst_entity ship = add_ship(&play, NULL), who = add_character(&play, character_at(0, 0, 0));
    run_for(&play, 0.1);
    assert_ok(karst_entity_set_transform(play.scene, who, KARST_AT(2, 0, 3)));
    run_for(&play, 0.1);
    assert_true(character_of(&play, who).position.z == 3 && character_of(&play, who).state == KARST_ON_GROUND);
    assert_ok(karst_entity_despawn(play.scene, ship, 0));
    run_for(&play, 0.5);
    assert_near(pose_of(&play, who).position.y, -3, 1e-9);
    assert_ok(karst_entity_teleport(play.scene, who, (karst_dvec3){0, 7, 0}));
    assert_ok(karst_entity_set_enabled(play.scene, who, false));
    run_for(&play, 0.5);
    assert_true(pose_of(&play, who).position.y == 7 && character_of(&play, who).velocity.y == 0);
    assert_ok(karst_entity_set_character(play.scene, who, NULL));
    assert_status(karst_entity_steer(play.scene, who, EAST, 0), KARST_ERROR_ARGUMENT);
    assert_error_mentions("no character");
    close_playground(&play);
}

TEST(a_bad_character_stops_the_step_and_nothing_moves) {
    playground play = open_playground(NULL, NULL);
    add_crate(&play, (karst_dvec3){5, 0, 0}, 1, DYNAMIC);
    add_character(&play, character_at(0, 0, 0));
    const karst_entity who = add_character(&play, character_at(0, 0, 0));
    assert_ok(karst_entity_set_body(play.scene, who, KINEMATIC(.flags = 0)));
    uint64_t hash = playground_hash(&play);
    assert_status(karst_entity_steer(play.scene, who, (karst_dvec3){NAN, 0, 0}, 0), KARST_ERROR_ARGUMENT);
    assert_status(karst_entity_teleport(play.scene, who, (karst_dvec3){1e300, 0, 0}), KARST_ERROR_ARGUMENT);
    assert_status(karst_physics_step(play.physics, TICK), KARST_ERROR_ARGUMENT);
    assert_error_mentions("both a character and a body");
    assert_int_equal(playground_hash(&play), hash);
    assert_ok(karst_entity_remove_collider(play.scene, who));
    assert_ok(karst_component_set(play.scene, who, unchecked_type(&play, "karst.character"), NULL));
    hash = playground_hash(&play);
    assert_status(karst_physics_step(play.physics, TICK), KARST_ERROR_ARGUMENT);
    assert_error_mentions("radius");
    assert_int_equal(playground_hash(&play), hash);
    close_playground(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_moves_a_character_as_a_lone_grid_does),
        cmocka_unit_test(it_rides_a_turning_ship_however_that_is_moved),
        cmocka_unit_test(a_jump_on_a_ship_lands_where_it_began_and_one_off_it_keeps_its_speed),
        cmocka_unit_test(it_floats_along_in_a_pool_on_a_ship),
        cmocka_unit_test(a_thin_fast_wall_shoves_it_along),
        cmocka_unit_test(it_pushes_what_its_strength_can_slide),
        cmocka_unit_test(it_rides_a_raft_which_sinks_by_its_weight),
        cmocka_unit_test(a_ball_blocks_exactly_unless_the_filter_lets_it_through),
        cmocka_unit_test(random_walks_among_moving_grids_never_end_inside_one),
        cmocka_unit_test(the_host_may_move_disable_and_remove_it),
        cmocka_unit_test(a_bad_character_stops_the_step_and_nothing_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
