// A character in water.
#include "stroll.h"
#include "support/check.h"

#include <math.h>

/// Its surface is level with the field, and its bank is at x = 10.
static karst_grid *field_with_pool(int32_t depth) {
    karst_grid *grid = new_field();
    build(grid, (karst_box){{-99, -depth, -99}, {9, -1, 99}}, FIELD_WATER);
    return grid;
}

static uint32_t count_jumps(karst_character *who, const karst_grid *grid, uint32_t steps) {
    uint32_t jumps = 0;
    while (steps--) jumps += !!(stroll(who, grid, TICK, NULL) & KARST_JUMPED);
    return jumps;
}

TEST(at_rest_it_bobs_with_dry_eyes_in_voxels_and_in_boxes) {
    karst_grid *pool = field_with_pool(12), *dry = new_field();
    const karst_transform upside_down = {{0, -40, 0}, {1, 0, 0, 0}, {2, 2, 2}};
    const karst_grid_site *boxed = KARST_DESC(karst_grid_site, .transform = &upside_down, .water_count = 1,
                                              .water = &(karst_dbox){{-9, -20, -9}, {9, 0, 9}});
    build(dry, (karst_box){{-20, -16, -20}, {20, -1, 20}}, KARST_AIR);
    karst_character who = character_at(0, 3, 0), twin = who;
    uint32_t turns = 0;
    for (uint32_t i = 0; i < 900; i++) {
        const bool was_rising = who.velocity.y > 0;
        stroll(&who, pool, TICK, NULL);
        stroll(&twin, dry, TICK, KARST_DESC(karst_character_step_desc, .site = boxed));
        assert_near(twin.position.y, who.position.y, 1e-9);
        turns += was_rising != (who.velocity.y > 0);
    }
    assert_true(turns > 4);
    assert_int_equal(who.state, KARST_SWIMMING);
    assert_near(who.submersion, 24.0 / 32, 1e-4);
    assert_near(who.position.y, -1.8 * 24 / 32, 1e-4);
    karst_grid_destroy(pool);
    karst_grid_destroy(dry);
}

TEST(it_swims_past_one_share_and_until_another) {
    static const struct {
        double share;
        uint32_t state;
    } tides[] = {{0.59, 0},
                 {0.61, KARST_SWIMMING},
                 {0.36, KARST_SWIMMING},
                 {0.34, 0},
                 {0.5, 0},
                 {0.89, KARST_SWIMMING},
                 {0.91, KARST_SWIMMING | KARST_EYES_UNDER_WATER}};
    karst_grid *grid = new_field();
    karst_character who = character_at(0, 0, 0);
    who.buoyancy = 0;
    for (size_t i = 0; i < COUNT_OF(tides); i++) {
        const karst_dbox water = {{-9, -1, -9}, {9, 1.8 * tides[i].share, 9}};
        const karst_grid_site *flooded = KARST_DESC(karst_grid_site, .water = &water, .water_count = 1);
        stroll(&who, grid, 0.1, KARST_DESC(karst_character_step_desc, .site = flooded));
        assert_near(who.submersion, tides[i].share, 1e-12);
        assert_int_equal(who.state, tides[i].state | KARST_ON_GROUND);
    }
    karst_grid_destroy(grid);
}

TEST(buoyancy_and_drag_scale_with_submersion_for_waders_too) {
    karst_grid *shallow = field_with_pool(1), *deep = field_with_pool(15);
    karst_character who = character_at(0, -0.45, 0);
    assert_ok(karst_character_step(&who, shallow, 1e-6, NULL));
    who.velocity = (karst_dvec3){2, -1, 0};
    who.air_acceleration = 0;
    assert_ok(karst_character_step(&who, shallow, 1e-5, NULL));
    assert_near((who.velocity.y + 1) / 1e-5, -24 + 0.25 * (32 + 3), 1e-3);
    assert_near((who.velocity.x - 2) / 1e-5, -0.25 * 3 * 2, 1e-3);
    who.wish.x = -1;
    stroll(&who, shallow, 2, NULL);
    assert_int_equal(who.state, KARST_ON_GROUND);
    assert_near(who.velocity.x, -(6 - 2 / 1.8), 1e-9);

    who = character_at(0, -15, 0);
    stroll(&who, deep, 4, NULL);
    assert_near(who.velocity.y, (32.0 - 24) / 3, 1e-4);
    karst_grid_destroy(shallow);
    karst_grid_destroy(deep);
}

TEST(sink_dives_and_jump_strokes_up_and_leaps_once_a_press) {
    karst_grid *grid = field_with_pool(12);
    karst_character who = character_at(0, -1.35, 0);
    who.buttons = KARST_BUTTON_SINK;
    stroll(&who, grid, 4, NULL);
    assert_int_equal(who.state, KARST_ON_GROUND | KARST_SWIMMING | KARST_EYES_UNDER_WATER);
    assert_ok(karst_character_teleport(&who, (karst_dvec3){0, -8, 0}));
    who.buttons = KARST_BUTTON_JUMP;
    assert_int_equal(count_jumps(&who, grid, 60), 0);
    assert_near(who.velocity.y, 4, 1e-9);
    assert_int_equal(count_jumps(&who, grid, 600), 1);
    assert_int_equal(who.state, KARST_SWIMMING);

    who.buttons = 0;
    who.wish = EAST;
    stroll(&who, grid, 8, NULL);
    assert_near(who.position.x, 9.6, 1e-9);
    who.buttons = KARST_BUTTON_JUMP;
    assert_int_equal(count_jumps(&who, grid, 120), 1);
    assert_true(who.position.x > 12 && who.position.y == 0 && who.state == KARST_ON_GROUND);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_rest_it_bobs_with_dry_eyes_in_voxels_and_in_boxes),
        cmocka_unit_test(it_swims_past_one_share_and_until_another),
        cmocka_unit_test(buoyancy_and_drag_scale_with_submersion_for_waders_too),
        cmocka_unit_test(sink_dives_and_jump_strokes_up_and_leaps_once_a_press),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
