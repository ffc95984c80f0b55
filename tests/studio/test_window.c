// The window itself: its layout, its menus and its keys.
#include "robot.h"
#include "rows.h"
#include "yard.h"

TEST(the_panels_give_way_to_the_picture) {
    save_yard();
    start_studio(YARD_ARGUMENTS);
    await_rest();
    assert_int_equal(pixel_at(in_picture(0.5, 0.5)), CRATE_COLOR);
    assert_int_equal(pixel_at(in_picture(0.5, 0.8)), GROUND_COLOR);
    assert_true(await_widget("Picture").width < 960);

    click("Menu/Window");
    take_shot("menu");
    click("Window/Panels");
    await_gone("Inspector/");
    assert_int_equal(await_widget("Picture").width, 960);
    press("F4");
    await_widget("Inspector/");

    // A command first enters what is being typed.
    select_row("crate");
    click("Position/1");
    type_text("9");
    karst_scene *saved = save_and_load(YARD_PATH);
    assert_true(info_of(saved, "crate").transform.position.y == 9);
    karst_scene_destroy(saved);

    press("F1");
    await_value("Keys/Ctrl+Z", "Undo");
    take_shot("keys");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_panels_give_way_to_the_picture),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
