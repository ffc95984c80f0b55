// The Lua console, and the scripts of the command line.
#include "desk.h"
#include "rows.h"
#include "yard.h"

static void enter(const char *line) {
    type_text(line);
    press("Return");
}

static bool shows_color(void *color) { return pixel_at(in_picture(0.5, 0.5)) == *(uint32_t *)color; }

static void await_middle(uint32_t color) { await_true(shows_color, &color, "the middle of the picture to change"); }

TEST(a_script_must_be_there_and_be_lua) {
    write_text("bad.lua", "\nif then");
    assert_refuses("--script bad.lua", 1, "bad.lua:2:");
    assert_refuses("--script none.lua", 1, "none.lua");
}

TEST(each_statement_is_one_step_of_the_studios_history) {
    save_yard();
    start_studio(YARD_ARGUMENTS SMALL_WINDOW);
    select_row("crate");
    press("F8");
    enter("for y=0,3 do");
    enter("selected:fillBox({0,y,0},{3,y,3},'#0000ff')");
    assert_int_equal(pixel_at(in_picture(0.5, 0.5)), CRATE_COLOR);
    enter("end");
    await_middle(0x0000FF);
    enter("Voxel.undo()");
    await_middle(CRATE_COLOR);
    await_title("yard.karst - Karst");
    press("Escape");
    press("Control_L+y");
    await_middle(0x0000FF);

    click("Console/Lua");
    enter("#grids()..world:getEntity().name");
    await_value("Output/Text", "2ground");
    enter("do");
    enter("error'##%s' end");
    await_value("Output/Error", "console:2: ##%s");
    take_shot("console");
    press("Up");
    press("Up");
    assert_string_equal(await_widget("Console/Lua").value, "do");
    press("Down");
    press("Down");
    enter("for i=1,1100 do print('n'..i) end");
    await_value("Output/Text", "n1100");
    assert_string_equal(await_widget("Output/Text").value, "n101");
    quit_studio();
}

TEST(scripts_run_anew_in_each_play_and_leave_the_edited_scene) {
    save_yard();
    write_text("a.lua", "runs = (runs or 0) + 1\n"
                        "Voxel.spawn{name = 'played'}\n"
                        "Voxel.onFrame(function() Voxel.load'yard.karst' end)\n"
                        "Voxel.onFrame(function() print(word .. runs) return false end)");
    write_text("b.lua", "word = 'first'");
    start_studio(YARD_ARGUMENTS " --script a.lua --script b.lua" SMALL_WINDOW);
    run_lua("Voxel.spawn{name='edited'}");
    press("F8");
    press("F5");
    await_value("Notices/Text", "first1");
    await_value("Notices/Error", "a.lua:3: load: a script for play cannot");
    press("F5");
    write_text("b.lua", "word = 'second'");
    press("F5");
    await_value("Notices/Text", "second1");

    press("Control_L+q");
    await_widget("Unsaved changes/");
    await_autosave_with("edited");
    assert_int_equal(count_autosaves_with("played"), 0);
    press_last("Return");
    assert_int_equal(await_exit(), 0);
    assert_true(file_has(YARD_PATH, "edited") && !file_has(YARD_PATH, "played"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_must_be_there_and_be_lua),
        cmocka_unit_test(each_statement_is_one_step_of_the_studios_history),
        cmocka_unit_test(scripts_run_anew_in_each_play_and_leave_the_edited_scene),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
