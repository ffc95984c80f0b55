// A character on a lone grid: its moves against closed forms, and its contacts against a test of overlap.
#include "grids.h"
#include "stroll.h"
#include "support/allocator.h"
#include "support/check.h"

#include <math.h>

#define PLACED(where, size)                                                                                            \
    KARST_DESC(karst_character_step_desc,                                                                              \
               .site = KARST_DESC(karst_grid_site, .transform = (where), .voxel_size = (size)))

static const double margin = 1.1e-6, degree = 3.141592653589793 / 180;

static karst_transform turned(karst_dvec3 axis, double degrees) {
    return (karst_transform){{0, 0, 0}, karst_quat_turn(axis, degrees), {1, 1, 1}};
}

TEST(free_fall_is_a_parabola_and_then_a_line_at_any_rate) {
    static const double steps[] = {1.0 / 240, TICK, 0.031, 0.7};
    karst_grid *grid = new_grid(NULL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        karst_character who = character_at(0, 0, 0);
        for (uint32_t count = 1; count * steps[i] < 4; count++) {
            const double time = count * steps[i];
            assert_ok(karst_character_step(&who, grid, steps[i], NULL));
            assert_near(who.position.y, time < 2.5 ? -12 * time * time : -75 - 60 * (time - 2.5), 1e-9);
        }
        assert_near(who.velocity.y, -60, 0);
    }
    karst_grid_destroy(grid);
}

TEST(a_jump_has_its_closed_height_and_comes_once_a_press) {
    karst_grid *grid = new_field();
    karst_character who = character_at(0, 0, 0);
    assert_int_equal(stroll(&who, grid, TICK, NULL), KARST_ON_GROUND);
    who.buttons = KARST_BUTTON_JUMP;
    assert_ok(karst_character_step(&who, grid, 9.0 / 24, NULL));
    assert_int_equal(who.state, KARST_JUMPED);
    assert_near(who.position.y, 9.0 * 9 / (2 * 24), 1e-12);
    assert_near(karst_character_eye(&who).y, who.position.y + 1.62, 0);
    assert_int_equal(stroll(&who, grid, 2, NULL), KARST_ON_GROUND);
    assert_near(who.position.y, 0, 0);

    build(grid, (karst_box){{-1, 3, -1}, {1, 3, 1}}, STONE);
    who.buttons = 0;
    stroll(&who, grid, TICK, NULL);
    who.buttons = KARST_BUTTON_JUMP;
    for (int i = 0; i < 20 && !(who.state & KARST_HIT_HEAD); i++) stroll(&who, grid, TICK, NULL);
    assert_near(who.position.y, 3 - 1.8, 1e-12);
    assert_near(who.velocity.y, 0, 0);
    karst_grid_destroy(grid);
}

TEST(jumps_are_buffered_and_have_coyote_time) {
    karst_grid *grid = new_field();
    for (uint32_t ticks = 1; ticks < 12; ticks++) {
        karst_character early = character_at(0, 2.99, 0); // It lands in its 30th step, and may jump in the next.
        stroll(&early, grid, (30 - ticks) * TICK, NULL);
        early.buttons = KARST_BUTTON_JUMP;
        stroll(&early, grid, TICK, NULL);
        early.buttons = 0;
        assert_int_equal(!!(stroll(&early, grid, 0.5, NULL) & KARST_JUMPED), ticks * TICK < 0.12);

        karst_character late = character_at(255, 0, 0);
        late.wish = EAST;
        while (stroll(&late, grid, TICK, NULL) & KARST_ON_GROUND) continue;
        stroll(&late, grid, (ticks - 1) * TICK, NULL);
        late.buttons = KARST_BUTTON_JUMP;
        assert_int_equal(!!(stroll(&late, grid, 0.5, NULL) & KARST_JUMPED), ticks * TICK < 0.12);
    }
    karst_grid_destroy(grid);
}

TEST(wishes_are_clamped_and_reached_at_the_stated_rates) {
    karst_grid *grid = new_field();
    karst_character who = character_at(0, 0, 0), falling = character_at(0, 500, 0);
    stroll(&who, grid, TICK, NULL);
    who.wish = falling.wish = (karst_dvec3){3e300, 7e300, 4e300};
    stroll(&who, grid, 0.1, NULL);
    stroll(&falling, grid, 0.1, NULL);
    assert_near(who.velocity.x, 0.6 * 4, 1e-12);
    assert_near(falling.velocity.z, 0.8 * 0.8, 1e-12);
    stroll(&who, grid, 1, NULL);
    assert_near(hypot(who.velocity.x, who.velocity.z), 6, 1e-12);
    who.wish = (karst_dvec3){0.5, 0, 0};
    stroll(&who, grid, 1, NULL);
    assert_near(who.velocity.x, 3, 0);
    karst_grid_destroy(grid);
}

TEST(no_seam_of_a_floor_or_a_wall_catches_it) {
    karst_grid *grid = new_field();
    build(grid, (karst_box){{-256, 0, 1}, {255, 3, 1}}, STONE);
    for (uint32_t degrees = 0; degrees < 100; degrees += 33) {
        const karst_transform where = turned((karst_dvec3){0, 1, 0}, degrees);
        const double along_x = cos(degrees * degree), along_z = -sin(degrees * degree);
        karst_character who = character_at(-100 * along_x, 0, -100 * along_z);
        who.wish = (karst_dvec3){0.8 * along_x - 0.6 * along_z, 0, 0.8 * along_z + 0.6 * along_x};
        stroll(&who, grid, 2, PLACED(&where, 1));
        for (uint32_t i = 0; i < 2600; i++) { // Over 200 voxels, and across chunks.
            const karst_dvec3 from = who.position;
            assert_int_equal(stroll(&who, grid, TICK, PLACED(&where, 1)), KARST_ON_GROUND | KARST_HIT_WALL);
            assert_near((who.position.x - from.x) * along_x + (who.position.z - from.z) * along_z, 4.8 * TICK, 1e-9);
        }
        assert_near(who.position.y, 0, 1e-12);
        assert_near(who.position.z * along_x - who.position.x * along_z, 1 - 0.4 * (fabs(along_x) + fabs(along_z)),
                    1e-9);
    }
    karst_grid_destroy(grid);
}

TEST(it_fits_a_passage_of_exactly_its_size) {
    karst_grid *grid = new_field();
    build(grid, (karst_box){{0, -5, 0}, {40, -4, 0}}, KARST_AIR);
    karst_character who = character_at(0.5, -5, 0.5);
    who.radius = 0.5;
    who.height = 2;
    who.wish = (karst_dvec3){1, 0, 0.3};
    stroll(&who, grid, 10, NULL);
    assert_true(who.position.x == 40.5 && who.position.y == -5 && who.position.z == 0.5);
    karst_grid_destroy(grid);
}

static karst_dvec3 walk_east(const karst_grid *grid, const karst_character_step_desc *desc) {
    karst_character who = character_at(0.5, 0.3, 0.5);
    who.wish = EAST;
    stroll(&who, grid, 3, desc);
    return who.position;
}

TEST(it_steps_up_ledges_and_reads_block_shapes) {
    karst_grid *grid = new_field();
    build(grid, (karst_box){{2, 0, -9}, {2, 5, 9}}, FIELD_WEED);
    build(grid, (karst_box){{4, 0, -9}, {40, 0, 9}}, STONE);
    assert_near(walk_east(grid, PLACED(NULL, 1.05)).y, 1.05, 1e-12);
    assert_near(walk_east(grid, PLACED(NULL, 1.06)).x, 4 * 1.06 - 0.4, 1e-12);
    for (int degrees = -12; degrees <= 12; degrees += 8) {
        const karst_transform tilted = turned((karst_dvec3){0.3, 0, 1}, degrees);
        assert_true(walk_east(grid, PLACED(&tilted, 0.8)).x > 12);
    }
    build(grid, (karst_box){{9, 1, 0}, {9, 2, 0}}, FIELD_POST);
    assert_near(walk_east(grid, NULL).x, 9 + 6.0 / 16 - 0.4, 1e-12);

    build(grid, (karst_box){{4, 0, -9}, {40, 0, 9}}, FIELD_SLAB);
    build(grid, (karst_box){{4, 1, -9}, {40, 2, 9}}, KARST_AIR);
    build(grid, (karst_box){{4, 3, -9}, {40, 3, 9}}, STONE); // Lower than a whole step would lift its head.
    assert_near(walk_east(grid, PLACED(NULL, 0.8)).y, 0.4, 1e-12);
    karst_grid_destroy(grid);
}

TEST(it_holds_to_gentle_slopes_and_slides_off_steep_ones) {
    karst_grid *grid = new_field();
    const karst_transform gentle = turned((karst_dvec3){0, 0, 1}, 40), steep = turned((karst_dvec3){0, 0, 1}, 60);
    karst_character who = character_at(0, 1, 0);
    stroll(&who, grid, 1, PLACED(&gentle, 1));
    assert_near(who.position.x, 0, 0);
    for (int way = 1; way >= -1; way -= 2) {
        who.wish.x = way;
        for (int i = 0; i < 120; i++) {
            assert_int_equal(stroll(&who, grid, TICK, PLACED(&gentle, 1)), KARST_ON_GROUND);
            assert_near(who.position.y, (who.position.x + 0.4) * tan(40 * degree), 1e-6);
        }
        assert_near(who.velocity.x, 6 * way, 0);
    }
    who = character_at(0, 1, 0);
    who.wish = EAST;
    assert_false(stroll(&who, grid, 2, PLACED(&steep, 1)) & KARST_ON_GROUND);
    assert_true(who.position.y < -10);
    karst_grid_destroy(grid);
}

TEST(no_speed_takes_it_through_a_thin_wall) {
    karst_grid *wall = stone_box((karst_ivec3){0, -9000, -9000}, (karst_ivec3){0, 9000, 9000});
    rng random = {4};
    for (int i = 0; i < 60; i++) {
        const karst_transform where = turned((karst_dvec3){0, 1, 0}, i % 2 * 10);
        karst_character who = character_at(-rng_real(&random, 1, 150), 0, 0);
        who.mode = i % 3 ? KARST_CHARACTER_WALK : KARST_CHARACTER_FLY;
        who.velocity.x = KARST_SPEED_MAX;
        assert_true(stroll(&who, wall, TICK, PLACED(&where, 0.05)) & KARST_HIT_WALL);
        assert_true(who.position.x * cos(i % 2 * 10 * degree) - who.position.z * sin(i % 2 * 10 * degree) < -0.39);
    }
    karst_grid_destroy(wall);
}

TEST(random_walks_never_end_inside_solid) {
    rng random = {1};
    uint32_t seen = 0, touching = 0;
    for (uint32_t round = 0; round < 36; round++) {
        karst_grid *grid = new_field();
        clutter(grid, &random, 12, 220);
        const karst_dvec3 any = {rng_real(&random, -1, 1), rng_real(&random, -1, 1), rng_real(&random, -1, 1)};
        karst_transform where =
            turned(round % 3 == 1 ? (karst_dvec3){0, 1, 0} : any, round % 3 ? rng_real(&random, 0, 50) : 0);
        const double size = round % 2 ? rng_real(&random, 0.4, 2) : 1;
        karst_character who = character_at(0, rng_real(&random, -1, 4), 0);
        who.mode = round % 7 == 6 ? KARST_CHARACTER_FLY : KARST_CHARACTER_WALK;
        for (uint32_t i = 0; i < 1200; i++) {
            fidget(&who, &random);
            if (round % 5 == 4) where.position.y = 0.3 * sin(i * 0.05);
            assert_ok(
                karst_character_step(&who, grid, i % 50 ? TICK : rng_real(&random, 0, 0.2), PLACED(&where, size)));
            assert_false(is_in_solid(&who, margin, grid, &where, size));
            if (who.state & KARST_ON_GROUND && i % 16 == 0) {
                assert_true(is_in_solid(&who, -1e-3, grid, &where, size));
                touching++;
            }
            seen |= who.state;
        }
        karst_grid_destroy(grid);
    }
    assert_int_equal(seen | KARST_BURIED, 2 * KARST_BURIED - 1);
    assert_true(touching > 800);
}

TEST(a_walk_is_the_same_far_from_the_origin) {
    const int32_t far = -12345678;
    karst_grid *grids[] = {new_grid(NULL), new_grid(NULL)};
    for (int32_t i = 0; i < 2; i++) {
        build(grids[i], (karst_box){{i * far - 9, -1, -99}, {i * far + 99, -1, 99}}, STONE);
        for (int32_t x = 3; x < 90; x += 7)
            build(grids[i], (karst_box){{i * far + x, 0, -99}, {i * far + x + 1, x % 2, x / 3}}, STONE);
    }
    karst_character near = character_at(0.5, 0, 0.5), distant = character_at(far + 0.5, 0, 0.5);
    near.wish = distant.wish = (karst_dvec3){1, 0, 0.25};
    for (uint32_t i = 0; i < 600; i++) {
        near.buttons = distant.buttons = i % 97 == 0;
        assert_int_equal(stroll(&distant, grids[1], TICK, NULL), stroll(&near, grids[0], TICK, NULL));
        assert_near(distant.position.x - far, near.position.x, 1e-6);
        assert_near(distant.position.y, near.position.y, 1e-9);
    }
    assert_true(near.position.x > 20);
    for (int i = 0; i < 2; i++) karst_grid_destroy(grids[i]);
}

TEST(it_frees_itself_by_the_nearest_way) {
    karst_grid *grid = new_field();
    build(grid, (karst_box){{10, 0, -20}, {19, 99, 20}}, STONE);
    karst_character who = character_at(0, -3, 0);
    stroll(&who, grid, TICK, NULL);
    assert_true(who.position.x == 0 && who.position.y == 0 && who.state == KARST_ON_GROUND);
    assert_ok(karst_character_teleport(&who, (karst_dvec3){12, 0, 0}));
    stroll(&who, grid, TICK, NULL);
    assert_near(who.position.x, 9.6, 1e-12);
    build(grid, (karst_box){{-20, 0, -20}, {20, 99, 20}}, STONE);
    assert_int_equal(stroll(&who, grid, TICK, NULL), KARST_BURIED);
    stroll(&who, grid, 0.5, NULL);
    assert_true(who.position.y == 100 && who.state == KARST_ON_GROUND);
    karst_grid_destroy(grid);
}

static bool is_mist(void *user, const karst_passage *passage) {
    return passage->value == *(const karst_voxel *)user && passage->cell.x < 600;
}

TEST(a_filter_makes_voxels_passable_at_any_thickness) {
    karst_voxel mist = KARST_RGB(1, 2, 3);
    karst_grid *grid = stone_box((karst_ivec3){-50, -1, -50}, (karst_ivec3){999, -1, 50});
    build(grid, (karst_box){{10, 0, -50}, {999, 50, 50}}, mist);
    karst_character who = character_at(0, 0, 0);
    who.wish = EAST;
    who.walk_speed = 60;
    stroll(&who, grid, 4,
           KARST_DESC(karst_character_step_desc, .site = KARST_DESC(karst_grid_site, .voxel_size = 0.2),
                      .passable = is_mist, .user = &mist));
    assert_near(who.position.x, 120 - 0.4, 1e-9);
    assert_near(who.position.y, 0, 1e-12);
    karst_grid_destroy(grid);
}

TEST(flight_collides_and_noclip_does_not) {
    karst_grid *grid = new_field();
    karst_character who = character_at(0, 5, 0);
    who.mode = KARST_CHARACTER_FLY;
    stroll(&who, grid, 1, NULL);
    assert_near(who.position.y, 5, 0);
    who.buttons = KARST_BUTTON_SINK;
    stroll(&who, grid, 1, NULL);
    assert_true(who.position.y == 0 && who.state == KARST_ON_GROUND);
    who.mode = KARST_CHARACTER_NOCLIP;
    assert_int_equal(stroll(&who, grid, 1, NULL), 0);
    assert_true(who.position.y < -9 && who.velocity.y == -12);
    karst_grid_destroy(grid);
}

TEST(unloaded_ground_is_what_it_will_be) {
    karst_grid *land, *baked;
    assert_ok(karst_grid_create_endless(NULL, &land));
    karst_ground ground = {.struct_size = sizeof ground};
    assert_ok(karst_grid_ground(land, (karst_ivec3){0, KARST_COORD_MAX, 0}, &ground));
    const karst_box around = {{-64, ground.top_y - 64, -64}, {63, ground.top_y + 64, 63}};
    assert_ok(karst_grid_generate(karst_grid_generator(land), around, NULL, &baked));
    karst_character who = character_at(0.5, ground.top_y + 3, 0.5);
    rng random = {2};
    uint32_t seen = 0;
    for (uint32_t i = 0; i < 2000; i++) {
        fidget(&who, &random);
        karst_character twin = who;
        seen |= stroll(&who, land, TICK, NULL);
        stroll(&twin, baked, TICK, NULL);
        assert_memory_equal(&who, &twin, sizeof who);
    }
    assert_true(seen & KARST_ON_GROUND);
    assert_false(karst_grid_is_loaded(land, (karst_box){{0, ground.top_y, 0}, {0, ground.top_y, 0}}));
    karst_grid_destroy(land);
    karst_grid_destroy(baked);
}

static void assert_step_refused(karst_character who, const karst_grid *grid, double seconds,
                                const karst_character_step_desc *desc, karst_status status, const char *text) {
    const karst_character before = who;
    assert_status(karst_character_step(&who, grid, seconds, desc), status);
    assert_error_mentions(text);
    assert_memory_equal(&who, &before, sizeof who);
}

TEST(bad_input_is_refused_before_anything_moves) {
    karst_grid *grid = new_field();
    const karst_character good = character_at(0, 0, 0);
    karst_character bad[] = {good, good, good, good, good, good};
    static const char *const named[] = {"wish", "velocity", "position", "radius", "mode", "buttons"};
    bad[0].wish.z = NAN;
    bad[1].velocity.y = -1e9;
    bad[2].position.x = INFINITY;
    bad[3].radius = 0;
    bad[4].mode = -1;
    bad[5].buttons = 4;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_step_refused(bad[i], grid, TICK, NULL, KARST_ERROR_ARGUMENT, named[i]);
    assert_step_refused(good, grid, -TICK, NULL, KARST_ERROR_ARGUMENT, "from 0 to 60");
    assert_step_refused(good, grid, NAN, NULL, KARST_ERROR_ARGUMENT, "nan");
    assert_step_refused(good, NULL, TICK, NULL, KARST_ERROR_ARGUMENT, "grid");
    assert_step_refused(good, grid, TICK, PLACED(NULL, -1), KARST_ERROR_ARGUMENT, "voxel size");
    assert_step_refused(good, grid, TICK, PLACED(KARST_AT(NAN, 0, 0), 1), KARST_ERROR_ARGUMENT, "nan");
    build(grid, (karst_box){{-4096, -4096, -4096}, {4095, -1, 4095}}, STONE);
    assert_step_refused(good, grid, TICK, PLACED(NULL, 1e-4), KARST_ERROR_LIMIT, "too fine");
    karst_character who = good;
    assert_status(karst_character_teleport(&who, (karst_dvec3){0, NAN, 0}), KARST_ERROR_ARGUMENT);
    assert_memory_equal(&who, &good, sizeof who);
    karst_grid_destroy(grid);
}

TEST(only_fine_voxels_need_memory_and_its_lack_changes_nothing) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .allocator = &allocator.interface));
    build(grid, (karst_box){{-99, -9, -99}, {99, -1, 99}}, STONE);
    karst_character who = character_at(0, 0, 0);
    test_allocator_refuse_after(&allocator, 0);
    assert_int_equal(stroll(&who, grid, 1, NULL), KARST_ON_GROUND);
    assert_step_refused(who, grid, TICK, PLACED(NULL, 0.01), KARST_ERROR_MEMORY, "memory");
    test_allocator_disarm(&allocator);
    assert_int_equal(stroll(&who, grid, TICK, PLACED(NULL, 0.01)), KARST_ON_GROUND);
    karst_grid_destroy(grid);
    assert_int_equal(allocator.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_is_a_parabola_and_then_a_line_at_any_rate),
        cmocka_unit_test(a_jump_has_its_closed_height_and_comes_once_a_press),
        cmocka_unit_test(jumps_are_buffered_and_have_coyote_time),
        cmocka_unit_test(wishes_are_clamped_and_reached_at_the_stated_rates),
        cmocka_unit_test(no_seam_of_a_floor_or_a_wall_catches_it),
        cmocka_unit_test(it_fits_a_passage_of_exactly_its_size),
        cmocka_unit_test(it_steps_up_ledges_and_reads_block_shapes),
        cmocka_unit_test(it_holds_to_gentle_slopes_and_slides_off_steep_ones),
        cmocka_unit_test(no_speed_takes_it_through_a_thin_wall),
        cmocka_unit_test(random_walks_never_end_inside_solid),
        cmocka_unit_test(a_walk_is_the_same_far_from_the_origin),
        cmocka_unit_test(it_frees_itself_by_the_nearest_way),
        cmocka_unit_test(a_filter_makes_voxels_passable_at_any_thickness),
        cmocka_unit_test(flight_collides_and_noclip_does_not),
        cmocka_unit_test(unloaded_ground_is_what_it_will_be),
        cmocka_unit_test(bad_input_is_refused_before_anything_moves),
        cmocka_unit_test(only_fine_voxels_need_memory_and_its_lack_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
