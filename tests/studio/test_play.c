// Playing: bodies, the player, its hands and bombs, scripts, and what stopping puts back.
#include "park.h"
#include "robot.h"

#include <X11/Xlib.h>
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
    await_color(0.406, 0.71, PACK_COLOR, false);
    press("v");
    await_color(0.406, 0.71, PACK_COLOR, true);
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
        if (pixel_at(in_picture(0.7, row / 100.0)) == BEAM_COLOR) return true;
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
    await_color(0.7, 0.02, BEAM_COLOR, true);
    assert_false(shows_fallen_beam(NULL));
    press("b");
    await_true(shows_fallen_beam, NULL, "the beam to fall");
    take_shot("blasted");
    press("F5");
    assert_int_equal(saved_hash(), edited);
    quit_studio();
}

/// Nobody else can grab a pointer that is captured.
static bool is_pointer_free(__attribute__((unused)) void *user) {
    Display *display = robot_display();
    const int answer = XGrabPointer(display, DefaultRootWindow(display), False, 0, GrabModeAsync, GrabModeAsync, None,
                                    None, CurrentTime);
    XUngrabPointer(display, CurrentTime);
    XSync(display, False);
    return answer == GrabSuccess;
}

static void give_up_the_pointer(void) {
    assert_false(is_pointer_free(NULL));
    press("F1");
    await_true(is_pointer_free, NULL, "the help to free the pointer");
    press("Escape");
    await_gone("Keys/");
    turn_by(30, 0);
    await_status("heading 30  pitch 0");
    XSetInputFocus(robot_display(), None, RevertToNone, CurrentTime);
    await_true(is_pointer_free, NULL, "the loss of focus to free the pointer");
}

TEST(the_player_is_as_large_as_the_voxels_need_and_gives_up_the_pointer) {
    save_park(10);
    start_studio(PARK_ARGUMENTS " --eye 25,60,120 --target 25,0,75 --play");
    climb_the_crate("on ground   x 25.0  y 0.0  z 33.0", "on ground   x 25.0  y 14.0  z 4.0");
    press("period");
    await_status("z 8.0"); // Twice as wide, it stands twice as far from the wall.
    give_up_the_pointer();
    quit_studio();
}

/// It despawns the player and then moves the next one off the edge. The step that it builds shows where that ends up.
static const char SCRIPT[] = "local frames = 0\n"
                             "Voxel.onFrame(function(seconds)\n"
                             "  frames = frames + 1\n"
                             "  if frames == 3 then Voxel.find('player'):destroy() Voxel.find('crate'):destroy() end\n"
                             "  if frames == 5 then Voxel.find('player'):teleport{100, -20, 0} end\n"
                             "  if frames ~= 6 then return end\n"
                             "  Voxel.checkpoint() Voxel.find('land'):destroy() Voxel.undo()\n"
                             "  Voxel.find('land'):fillBox({0, 0, 5}, {4, 0, 9}, '#102030') Voxel.checkpoint()\n"
                             "end)\n";

static void enter_lua(const char *line) {
    press("F8");
    type_text(line);
    press("Return");
    press("F8");
}

TEST(scripts_run_each_frame_and_leave_the_history_alone) {
    FILE *script = fopen("frames.lua", "w");
    assert_true(script && fputs(SCRIPT, script) >= 0 && fclose(script) == 0);
    save_park(1);
    start_studio(PARK_ARGUMENTS " --script frames.lua");
    enter_lua("Voxel.spawn{name='undone'}");
    const uint64_t redone = saved_hash();
    press("Control_L+z");
    const uint64_t edited = saved_hash();
    press("F5");
    await_status("on ground   x 2.5  y 1.0  z 7.5");
    press("F5");
    press("Control_L+y");
    assert_int_equal(saved_hash(), redone);
    press("Control_L+z");
    assert_int_equal(saved_hash(), edited);

    press("F5");
    await_status("y 1.0");
    press_last("Control_L+q");
    assert_int_equal(await_exit(), 0); // With no question, since all is saved.
}

/// No step can move a character that is a dynamic body too.
static void add_own_character(bool is_faulty) {
    karst_scene *scene = NULL;
    karst_entity hero = {0};
    karst_character is = {.struct_size = sizeof is};
    assert_ok(karst_scene_load(PARK_PATH, NULL, &scene));
    assert_ok(karst_entity_spawn(scene, NULL, &hero));
    assert_ok(karst_character_init(&is, (karst_dvec3){-7, 1, 5}));
    assert_ok(karst_entity_set_character(scene, hero, &is));
    if (is_faulty) {
        assert_ok(karst_entity_set_collider(scene, hero, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL)));
        assert_ok(karst_entity_set_body(scene, hero, NULL));
    }
    assert_ok(karst_scene_save(scene, PARK_PATH, NULL));
    karst_scene_destroy(scene);
}

TEST(the_scene_s_own_character_is_played_and_a_failed_step_says_why) {
    save_park(1);
    add_own_character(false);
    start_studio(PARK_ARGUMENTS " --play");
    hold_until("w", "on ground   x -7.0  y 0.0  z 0.4");
    quit_studio();

    add_own_character(true);
    start_studio(PARK_ARGUMENTS " --play");
    assert_non_null(strstr(await_value("Notices/Error", "Play has stopped").value, "character"));
    await_widget("Tools/Play");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_player_walks_jumps_flies_and_swims_and_stopping_restores),
        cmocka_unit_test(the_player_digs_builds_and_blasts_a_beam_down),
        cmocka_unit_test(the_player_is_as_large_as_the_voxels_need_and_gives_up_the_pointer),
        cmocka_unit_test(scripts_run_each_frame_and_leave_the_history_alone),
        cmocka_unit_test(the_scene_s_own_character_is_played_and_a_failed_step_says_why),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
