// A whole sitting, from opening a scene to opening it again.
#include "desk.h"
#include "park.h"
#include "rows.h"
#include "sights.h"

#define PAINT_COLOR 0xFF00AAU

static const karst_dvec3 painted_face = {1.5, 8.5, 4}, plain_face = {3.5, 7.5, 4};
static const karst_ivec3 painted_cell = {1, 2, 3}, undone_cell = {3, 1, 3};

static void assert_paint_shows(void) {
    await_rest();
    assert_int_equal(pixel_at(sight_of(painted_face)), PAINT_COLOR);
    assert_int_equal(pixel_at(sight_of(plain_face)), CRATE_COLOR);
}

static void select_rename_and_reparent(void) {
    click_at(sight_of(plain_face), LEFT);
    await_value(row_path("crate"), "selected");
    press("F2");
    await_widget("New name");
    type_text("box");
    press("Return");
    const spot from = middle_of(await_widget(row_path("box")));
    drag(from, middle_of(await_widget(row_path("marker"))), LEFT);
    await_widget("Fold/marker");
}

static void paint_twice_and_undo_once(void) {
    click("Palette/Colour");
    fill_in("Palette/Hex", "f0a");
    press("c");
    click_at(sight_of(painted_face), LEFT);
    click_at(sight_of(plain_face), LEFT);
    press("1");
    await_rest();
    assert_int_equal(pixel_at(sight_of(plain_face)), PAINT_COLOR);
    press("Control_L+z");
    assert_paint_shows();
}

static void enter_a_bad_value_and_add_a_body(void) {
    fill_in("Voxel size", "-1");
    await_value(row_path("box"), "fault");
    assert_paint_shows();
    click("Revert");
    click("Add component");
    click("Components/Body");
    await_widget("Inspector/Collider");
}

/// The script says so for each second that the box has lain on the ground.
static void play_until_it_lands(void) {
    write_text("watch.lua", "local rested = 0\n"
                            "Voxel.onFrame(function(seconds)\n"
                            "  local is_down = math.abs(Voxel.find('box'):worldPosition().y) < 0.05\n"
                            "  rested = is_down and rested + seconds or 0\n"
                            "  if rested > 1 then print('landed') rested = 0 end\n"
                            "end)\n");
    click("Body/Density");
    type_text("500"); // Playing ends the typing, and must not lose it.
    press("F5");
    await_value("Notices/Text", "landed");
    press("Shift_L"); // The notice takes a frame to find its size.
    const widget notice = await_widget("Notices/");
    assert_true(notice.y + notice.height <= await_widget("Hotbar/Name").y);
    take_shot("landed");
    press("Escape");
    await_value("Body/Density", "500");
    assert_paint_shows();
}

static void assert_all_is_saved(void) {
    karst_scene *scene = save_and_load(YARD_PATH);
    const karst_entity_info box = info_of(scene, "box");
    assert_int_equal(box.parent.id, entity_named(scene, "marker").id);
    assert_true(box.transform.position.y == 6);
    assert_int_equal(karst_grid_get(grid_of(scene, "box"), painted_cell) & 0xFFFFFF, PAINT_COLOR);
    assert_int_equal(karst_grid_get(grid_of(scene, "box"), undone_cell) & 0xFFFFFF, CRATE_COLOR);
    const void *body = NULL;
    assert_ok(karst_component_get(scene, entity_named(scene, "box"), karst_component_find(scene, "karst.body"), &body));
    assert_non_null(body);
    karst_scene_destroy(scene);
}

TEST(a_scene_is_edited_played_saved_and_opened_again) {
    save_yard();
    write_text("watch.lua", "");
    start_studio(YARD_ARGUMENTS " --script watch.lua");
    select_rename_and_reparent();
    paint_twice_and_undo_once();
    enter_a_bad_value_and_add_a_body();
    play_until_it_lands();
    assert_all_is_saved();
    await_title(YARD_PATH " - Karst");
    quit_studio();

    start_studio(YARD_ARGUMENTS);
    assert_paint_shows();
    click_at(sight_of(plain_face), LEFT);
    await_value(row_path("box"), "selected");
    await_widget("Inspector/Body");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_is_edited_played_saved_and_opened_again),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
