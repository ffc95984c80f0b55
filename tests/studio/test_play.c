// Playing: bodies, the player, its hands and bombs, scripts, and what stopping puts back.
#include "park.h"
#include "robot.h"

#include <karst/character.h>
#include <karst/history.h>
#include <stdio.h>
#include <string.h>

#define AT_THE_START "on ground   x 2.5  y 0.0  z 7.5"
#define PACK_COLOR 0xD6963CU

static uint64_t saved_hash(void) {
    uint64_t hash = 0;
    karst_scene *scene = save_and_load(PARK_PATH);
    assert_ok(karst_scene_hash(scene, NULL, &hash));
    karst_scene_destroy(scene);
    return hash;
}

static void climb_the_crate(const char *before_it, const char *on_it) {
    await_color(0.5, 0.7, CRATE_COLOR, true);
    await_color(0.5, 0.45, WALL_COLOR, true);
    set_key("w", true);
    await_status(before_it);
    press("space");
    await_status(on_it);
    set_key("w", false);
}

static void look_from_behind(void) {
    await_color(0.436, 0.71, PACK_COLOR, false);
    press("v");
    await_color(0.436, 0.71, PACK_COLOR, true);
    take_shot("third_person");
    // With its back to the wall, a camera that went through would show only that.
    turn_by(180, 0);
    await_status("heading 180  pitch 0");
    assert_int_equal(pixel_at(in_picture(0.95, 0.7)), GROUND_COLOR);
    turn_by(-180, 0);
    press("v");
}

static bool is_high(__attribute__((unused)) void *user) {
    const widget status = await_value("Status", "flying");
    return strtod(strstr(status.value, " y ") + 3, NULL) > 3;
}

static void fly_and_swim(void) {
    press("f");
    set_key("space", true);
    await_true(is_high, NULL, "the player to rise");
    set_key("space", false);
    hold_until("Shift_L", "y 1.4");
    press("f");
    hold_until("d", "swimming   x 15.6");
    await_color(0.5, 0.3, WALL_COLOR, true);

    set_key("Shift_L", true);
    await_status("under water   x 15.6  y -5.0");
    const uint32_t tinted = pixel_at(in_picture(0.5, 0.3));
    assert_true((tinted & 0xFF) > (tinted >> 16) * 3 / 2);
    take_shot("under_water");
    set_key("Shift_L", false);
}

TEST(the_player_walks_jumps_flies_and_swims_and_stopping_restores) {
    const uint64_t edited = save_park(1);
    start_studio(PARK_ARGUMENTS);
    await_rest();
    const widget picture = await_widget("Picture");
    const uint64_t view = hash_pixels(picture);
    press("F5");
    await_status(AT_THE_START);
    climb_the_crate("on ground   x 2.5  y 0.0  z 3.3", "on ground   x 2.5  y 1.4  z 0.4");
    look_from_behind();
    fly_and_swim();

    press("Escape");
    await_gone("Status");
    await_rest();
    assert_int_equal(hash_pixels(picture), view);
    assert_int_equal(saved_hash(), edited);
    quit_studio();
}

static bool shows_fallen_beam(__attribute__((unused)) void *user) {
    for (int row = 50; row < 70; row += 2) {
        if (pixel_at(in_picture(0.3, row / 100.0)) == BEAM_COLOR) return true;
    }
    return false;
}

static void dig_and_build(void) {
    turn_by(0, -90);
    tap_button(MIDDLE);
    tap_button(RIGHT); // That cell is where the player stands.
    tap_button(LEFT);
    await_status("on ground   x 2.5  y -1.0  z 7.5");

    turn_by(0, 90);
    hold_until("w", "y 0.0  z 3.3");
    turn_by(0, 21);
    await_color(0.52, 0.5, WALL_COLOR, true);
    tap_button(RIGHT);
    await_color(0.52, 0.5, GROUND_COLOR, true);
    take_shot("built");
    tap_button(LEFT);
    await_color(0.52, 0.5, WALL_COLOR, true);
}

TEST(the_player_digs_builds_and_blasts_a_beam_down) {
    const uint64_t edited = save_park(1);
    start_studio(PARK_ARGUMENTS " --play");
    await_status(AT_THE_START);
    await_color(0.5, 0.7, CRATE_COLOR, true);
    dig_and_build();

    turn_by(180, -21);
    await_color(0.3, 0.02, BEAM_COLOR, true);
    assert_false(shows_fallen_beam(NULL));
    press("b");
    await_true(shows_fallen_beam, NULL, "the beam to fall");
    take_shot("blasted");
    press("F5");
    assert_int_equal(saved_hash(), edited);
    quit_studio();
}

TEST(the_player_is_as_large_as_the_voxels_need) {
    save_park(10);
    start_studio(PARK_ARGUMENTS " --eye 25,60,120 --target 25,0,75 --play");
    climb_the_crate("on ground   x 25.0  y 0.0  z 33.0", "on ground   x 25.0  y 14.0  z 4.0");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_player_walks_jumps_flies_and_swims_and_stopping_restores),
        cmocka_unit_test(the_player_digs_builds_and_blasts_a_beam_down),
        cmocka_unit_test(the_player_is_as_large_as_the_voxels_need),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
