// The hierarchy panel.
#include "robot.h"
#include "rows.h"
#include "yard.h"

TEST(a_click_selects) {
    save_yard();
    start_studio(YARD_ARGUMENTS);
    select_row("marker");
    click_at(in_picture(0.5, 0.5), LEFT);
    await_value(row_path("crate"), "selected");
    select_row("Scene");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_selects),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
