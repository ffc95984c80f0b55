// The binding: arguments, handles, callbacks, frames, the console, and errors.
#include "player.h"

#include "io/scratch.h"
#include "support/allocator.h"

#include <karst/karst.h>
#include <string.h>

static karst_grid *world_of(const player *playing) {
    karst_scene *scene = karst_toolbox_scene(playing->toolbox);
    const void *placed;
    assert_ok(
        karst_component_get(scene, karst_scene_find(scene, "world", (karst_entity){0}), KARST_PLACED_GRID, &placed));
    return karst_scene_grid(scene, ((const karst_placed_grid *)placed)->grid);
}

TEST(every_form_of_argument_reaches_the_grid) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing, "world:setBlock({0, 2, -3}, 'moss')\n"
                             "Voxel.setBlock('world', {x = 1, y = 2, z = -3}, 'rock')\n"
                             "Voxel.setBlock(world, {2.0, 2, -3}, '#1a2F90')\n"
                             "world:setBlock({3, 2, -3}, {1, 0, 0}, nil)\n"
                             "world:fillBox({0, 2, -3}, {4, 2, -3}, {r = 0, g = 0, b = 1}, {mode = 'intoAir'})"));
    const karst_blocks *blocks = karst_grid_blocks(world_of(&playing));
    const karst_voxel expected[] = {karst_blocks_find(blocks, "moss"), karst_blocks_find(blocks, "rock"),
                                    KARST_RGB(0x1A, 0x2F, 0x90), KARST_RGB(255, 0, 0), KARST_RGB(0, 0, 255)};
    karst_voxel row[COUNT_OF(expected)];
    assert_ok(karst_grid_read(world_of(&playing), (karst_box){{0, 2, -3}, {4, 2, -3}}, row, COUNT_OF(row)));
    assert_memory_equal(row, expected, sizeof row);
    assert_int_equal(karst_grid_count(world_of(&playing)), COUNT_OF(row));
    player_close(&playing);
}

TEST(an_operation_is_a_method_and_a_function_of_a_handle_or_a_name) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing, "for _, call in ipairs{function(shape, name, ...) return shape[name](shape, ...) end,\n"
                             "                      function(shape, name, ...) return Voxel[name](shape, ...) end,\n"
                             "                      function(_, name, ...) return Voxel[name]('box', ...) end} do\n"
                             "  local box = Voxel.createShape{name = 'box'}\n"
                             "  call(box, 'setPalette', {pine = '#b08850'})\n"
                             "  call(box, 'setBlock', {9, 0, 0}, 'pine')\n"
                             "  assert(call(box, 'getBlock', {9, 0, 0}) == 'pine')\n"
                             "  assert(call(box, 'fillBox', {0, 0, 0}, {1, 1, 1}, 'pine') == 8)\n"
                             "  assert(call(box, 'fillSphere', {5, 5, 5}, 1, 'pine') == 7)\n"
                             "  assert(call(box, 'bounds').max.y == 6)\n"
                             "  assert(call(box, 'flush').rebuilt > 0 and call(box, 'flush').rebuilt == 0)\n"
                             "  call(box, 'clear')\n"
                             "  assert(call(box, 'bounds') == nil and call(box, 'exists'))\n"
                             "  call(box, 'destroy')\n"
                             "  assert(call(box, 'exists') == false)\n"
                             "end"));
    assert_play_fails(&playing, "Voxel.spawn(); Voxel.destroy('')", KARST_ERROR_ARGUMENT, "there is no entity");
    player_close(&playing);
}

TEST(a_colour_function_leaves_a_cell_for_false_as_for_nil) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing, "world:fillBox({0, 0, 0}, {9, 0, 0}, function(x) return x < 3 and 'moss' end)"));
    assert_int_equal(karst_grid_count(world_of(&playing)), 3);
    player_close(&playing);
}

TEST(a_palette_gets_its_ids_in_the_order_of_its_names) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing, "local palette = {}\n"
                             "for letter in ('qwertyuiop'):gmatch('.') do palette[letter] = '#000000' end\n"
                             "world:setPalette(palette)"));
    karst_voxel last = 0;
    for (const char *letter = "eiopqrtuwy"; *letter; letter++) {
        const karst_voxel id = karst_blocks_find(karst_grid_blocks(world_of(&playing)), (char[]){*letter, '\0'});
        assert_true(id > last);
        last = id;
    }
    player_close(&playing);
}

TEST(bad_calls_name_their_line_and_cause_and_change_nothing) {
    static const char *const cases[][2] = {
        {"\n\nworld:setBlock({0, 0, 0}, 'mos')", "test.lua:3: setBlock: block: there is no block \"mos\"; the nearest"},
        {"assert(pcall(Voxel.setBlock))", "test.lua:1: setBlock: target: it is missing"},
        {"coroutine.wrap(function()\nworld:setBlock()\nend)()", "test.lua:2: setBlock: cell: it is missing"},
        {"world.setBlock({0, 0, 0}, 'moss')",
         "target: it must be an entity or its name, not a list; call it as target:"},
        {"world:setBlock(0, 0, 0, 'moss')",
         "setBlock: it has too many arguments; call it as target:setBlock(cell, block)"},
        {"world.clear()", "clear: target: it is missing; call it as target:clear()"},
        {"Voxel:step(1, {})", "call it as Voxel.step(seconds, options)"},
        {"world:setBlock({0, 0.5, 0}, 'moss')", "a cell is three whole numbers"},
        {"world:setBlock({0, 0, 0, 0}, 'moss')", "it must be three numbers"},
        {"world:setBlock({0, '0', 0}, 'moss')", "it must be three numbers"},
        {"world:setBlock({x = 0, y = 0, w = 0}, 'moss')", "it must be three numbers"},
        {"world:setBlock({0, nil, 0}, 'moss')", "the list has a gap"},
        {"world:setBlock({0, 0, z = 0}, 'moss')", "mixes a list with named fields"},
        {"world:setBlock({0, 0/0, 0}, 'moss')", "cell: numbers must be finite, not NaN"},
        {"world:fillSphere({0, 0, 0}, 1/0, 'moss')", "not infinite"},
        {"world:setBlock({0, 1 << 31, 0}, 'moss')", "a cell is three whole numbers"},
        {"world:setBlock({0, 0, 0}, {0, 2, 0})", "a colour must be"},
        {"world:setBlock({0, 0, 0}, '#12345g')", "a colour must be"},
        {"world:setBlock({0, 0, 0}, '#1234567')", "a colour must be"},
        {"world:setBlock({0, 0, 0}, 'moss\\0')", "zero byte"},
        {"world:setBlock({0, 0, 0}, '\\xff')", "not UTF-8"},
        {"world:setBlock({0, 0, 0}, print)", "a function cannot be used here"},
        {"world:setBlock({[0] = 0}, 'moss')", "keys must be text, or count up from 1"},
        {"Voxel.createShape{nmae = 'a'}", "there is no option \"nmae\"; the nearest: \"name\""},
        {"Voxel.createShape{'a'}", "its options must have names"},
        {"Voxel.createShape('a')", "options: it must be a table, not a string; call it as Voxel.createShape(options)"},
        {"world:fillBox({0, 0, 0}, {1, 1, 1}, 'moss', {block = 'rock'})", "block is argument 4, not an option"},
        {"local t = {}; t.a = {t}; world:setPalette(t)", "the table holds itself"},
        {"local t = {}; for _ = 1, 1e4 do t = {t} end; world:setPalette(t)", "nested over 64 deep"},
        {"local t = {1}; for _ = 1, 40 do t = {t, t} end; world:setPalette(t)", "too large to copy"},
        {"Voxel.fillbox()", "test.lua:1: there is no operation \"fillbox\"; the nearest: \"fillBox\""},
        {"world:setBlok()", "there is no method \"setBlok\"; the nearest: \"setBlock\""},
        {"Voxel.destroy('a' .. ('\\u{e9}'):rep(40))", "\xC3\xA9\"; the nearest"},
        {"world.name = 'a'", "a handle has no fields to set"},
        {"error{}", "test.lua:1: a table was raised as an error"},
        {"x = = 1", "test.lua:1: unexpected symbol"},
    };
    player playing;
    player_open(&playing, KARST_DESC(karst_toolbox_desc, .max_bytes = 4 << 20));
    uint64_t before, after;
    assert_ok(karst_scene_hash(karst_toolbox_scene(playing.toolbox), NULL, &before));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_play_fails(&playing, cases[i][0], KARST_ERROR_ARGUMENT, cases[i][1]);
    assert_ok(karst_scene_hash(karst_toolbox_scene(playing.toolbox), NULL, &after));
    assert_int_equal(before, after);
    player_close(&playing);
}

TEST(an_entity_has_one_handle_which_dies_with_it_or_its_scene) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing, "crate = Voxel.createShape{name = 'crate', size = {2, 2, 2}}\n"
                             "assert(Voxel.createWorld() == world and crate ~= world)\n"
                             "assert(({[world] = 1})[Voxel.createWorld()] == 1)\n"
                             "assert(tostring(crate):match('^entity #%d+ \"crate\"$'))\n"
                             "crate:destroy()\n"
                             "assert(not crate:exists() and tostring(crate):match('destroyed'))"));
    assert_play_fails(&playing, "crate:getBlock{0, 0, 0}", KARST_ERROR_ARGUMENT, "has been destroyed");

    karst_scene *other;
    assert_ok(karst_scene_create(NULL, &other));
    assert_ok(karst_toolbox_set_scene(playing.toolbox, other));
    assert_ok(play(&playing, "local new = Voxel.createWorld()\n" // It has the old one's id.
                             "assert(new ~= world and new:exists() and not world:exists())"));
    assert_play_fails(&playing, "world:getBlock{0, 0, 0}", KARST_ERROR_ARGUMENT, "scene has been replaced");
    player_close(&playing);
}

TEST(a_callback_may_fail_but_not_yield_or_call_operations) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing,
                   "function paint(f) return world:fillBox({0, 0, 0}, {3, 0, 0}, f) end\n"
                   "assert(coroutine.wrap(paint)(function(x) return x % 2 == 0 and 'moss' or nil end) == 2)"));
    static const char *const cases[][2] = {
        {"paint(function(x)\nif x == 3 then error('boom') end return 'rock' end)", "test.lua:2: boom"},
        {"paint(function() return print end)", "what the function returned: a function cannot be used here"},
        {"paint(function() world:destroy() end)", "cannot be called from the callback"},
        {"coroutine.wrap(paint)(coroutine.yield)", "attempt to yield across"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_play_fails(&playing, cases[i][0], KARST_ERROR_ARGUMENT, cases[i][1]);
    assert_shows(&playing, "world:getBlock{2, 0, 0}, world:getBlock{1, 0, 0}", "moss\tair\n");
    player_close(&playing);
}

TEST(frame_functions_run_in_order_until_they_give_false_or_fail) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing, "log = ''\n"
                             "local function note(text) log = log .. text end\n"
                             "Voxel.onFrame(function(s) note(' ' .. s) world:setBlock({#log, 0, 0}, 'moss') end)\n"
                             "Voxel.onFrame(function()\n"
                             "  note('a') Voxel.onFrame(function() note('c') end) return false end)\n"
                             "Voxel.onFrame(function(s) note('b') assert(s < 2, 'late') end)"));
    assert_ok(karst_script_run_frame(playing.script, 1));
    assert_status(karst_script_run_frame(playing.script, 2), KARST_ERROR_ARGUMENT);
    assert_error_mentions("test.lua:6: late");
    assert_ok(karst_script_run_frame(playing.script, 3));
    assert_status(karst_script_run_frame(playing.script, -1), KARST_ERROR_ARGUMENT);
    assert_shows(&playing, "log", " 1.0ab 2.0b 3.0c\n");
    assert_int_equal(karst_grid_count(world_of(&playing)), 3);
    player_close(&playing);
}

TEST(each_step_is_a_frame_which_may_neither_step_nor_load) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing, "n = 0\n"
                             "Voxel.onFrame(function() n = n + 1 world:setBlock({n, 0, 0}, 'moss') end)\n"
                             "coroutine.wrap(Voxel.step)(0.5) Voxel.save('a.karst')"));
    assert_int_equal(karst_grid_count(world_of(&playing)), 30);
    assert_play_fails(&playing, "Voxel.onFrame(Voxel.step) Voxel.step(1)", KARST_ERROR_ARGUMENT, "during another");
    assert_play_fails(&playing, "Voxel.onFrame(function() Voxel.load('a.karst') end) Voxel.step(1)",
                      KARST_ERROR_ARGUMENT, "test.lua:1: load: the scene cannot be replaced during a frame");
    assert_int_equal(karst_grid_count(world_of(&playing)), 30);
    player_close(&playing);
}

TEST(the_console_shows_values_and_waits_for_the_end_of_a_statement) {
    player playing;
    player_open(&playing, NULL);
    assert_shows(&playing, "1 + 1, nil, 'a'", "2\tnil\ta\n");
    assert_shows(&playing, "t = {5, 'b', y = {}, x = 1}", "");
    assert_shows(&playing, "t", "{5, \"b\", x = 1, y = {}}\n");
    assert_shows(&playing, "t = {} t[1] = t return t", "{{{{{...}}}}}\n");
    assert_shows(&playing, "world:setBlock({0, 0, 0}, 'moss')", "");
    bool is_unfinished;
    static const char *const starts[] = {"for i = 1, 2 do\n", "1 +\n", "x = [[\n"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        assert_ok(karst_script_evaluate(playing.script, starts[i], &is_unfinished));
        assert_true(is_unfinished);
        assert_status(karst_script_evaluate(playing.script, starts[i], NULL), KARST_ERROR_ARGUMENT);
    }
    assert_status(karst_script_evaluate(playing.script, "1 + )", &is_unfinished), KARST_ERROR_ARGUMENT);
    assert_false(is_unfinished);
    player_close(&playing);
}

TEST(arguments_tracebacks_and_a_failed_print_pass_through) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(karst_script_run_text(playing.script, "a.lua", "print(arg[0], #arg, arg[2], ...)",
                                    (const char *[]){"x", "y z", NULL}));
    assert_string_equal(playing.printed, "a.lua\t2\ty z\tx\ty z\n");
    assert_play_fails(&playing, "function inner() error('x') end\ninner()", KARST_ERROR_ARGUMENT, "test.lua:1: x");
    assert_non_null(strstr(karst_script_traceback(playing.script), "test.lua:2: in main chunk"));
    assert_play_fails(&playing, "print(('x'):rep(2000))", KARST_ERROR_ARGUMENT, "cannot be written");
    player_close(&playing);
}

TEST(the_host_and_lua_share_one_history) {
    player playing;
    karst_history *history;
    player_open(&playing, NULL);
    assert_ok(karst_toolbox_history(playing.toolbox, &history));
    assert_ok(play(&playing, "world:setBlock({0, 0, 0}, 'moss')"));
    assert_ok(karst_history_commit(history, "moss"));
    assert_ok(play(&playing, "assert(Voxel.undo().redoSteps == 1)"));
    assert_int_equal(karst_grid_count(world_of(&playing)), 0);
    assert_ok(karst_history_redo(history));
    assert_shows(&playing, "world:getBlock{0, 0, 0}", "moss\n");
    player_close(&playing);
}

typedef struct departures {
    const player *playing;
    size_t count, entities; ///< Those of the scene that was last left.
} departures;

static void hear_leaving(void *user) {
    departures *seen = user;
    seen->count++;
    seen->entities = karst_scene_count(karst_toolbox_scene(seen->playing->toolbox));
}

TEST(the_host_hears_before_its_scene_is_replaced) {
    player playing;
    departures seen = {.playing = &playing};
    player_open(&playing, KARST_DESC(karst_toolbox_desc, .leaving = hear_leaving, .user = &seen));
    assert_ok(play(&playing, "Voxel.save('one.karst') Voxel.spawn{} assert(not pcall(Voxel.load, 'none.karst'))"));
    assert_int_equal(seen.count, 0);
    assert_ok(play(&playing, "Voxel.load('one.karst')"));
    assert_true(seen.count == 1 && seen.entities == 2);
    karst_scene *other;
    assert_ok(karst_scene_create(NULL, &other));
    assert_ok(karst_toolbox_set_scene(playing.toolbox, other));
    player_close(&playing);
    assert_true(seen.count == 2 && seen.entities == 1);
}

TEST(a_file_is_checked_without_being_run) {
    static const char good[] = "error('it ran')", bad[] = "\nif then";
    player playing;
    player_open(&playing, NULL);
    assert_ok(karst_bytes_save("good.lua", good, strlen(good)));
    assert_ok(karst_bytes_save("bad.lua", bad, strlen(bad)));
    assert_ok(karst_script_check_file(playing.script, "good.lua"));
    assert_status(karst_script_check_file(playing.script, "bad.lua"), KARST_ERROR_ARGUMENT);
    assert_error_mentions("bad.lua:2:");
    player_close(&playing);
}

TEST(entities_are_found_by_id_and_by_their_voxels) {
    player playing;
    player_open(&playing, NULL);
    assert_ok(play(&playing,
                   "local bare = Voxel.spawn{}\n"
                   "local id = tostring(bare):match('#%d+')\n"
                   "local with, without = Voxel.listEntities{hasVoxels = true}, Voxel.listEntities{hasVoxels = false}\n"
                   "assert(#with == 1 and with[1].entity == world and #without == 1 and without[1].entity == bare)\n"
                   "assert(Voxel.find(id) == bare)\n"
                   "bare:destroy()\n"
                   "assert(Voxel.find(id) == nil)"));
    player_close(&playing);
}

static karst_status build_with(const karst_allocator *allocator) {
    static const char text[] = "local Voxel = require 'karst'\n"
                               "local world = Voxel.createWorld{palette = {moss = {0.3, 0.6, 0.2}}}\n"
                               "Voxel.onFrame(function() world:getBlock{0, 0, 0} end)\n"
                               "coroutine.wrap(function()\n"
                               "  world:fillBox({0, 0, 0}, {1, 0, 0}, function(x) return {x, 0, 0} end)\n"
                               "  coroutine.yield(Voxel.step(0), pcall(world.setBlock, world, {0, 0, 0}, {1, 1}))\n"
                               "end)()";
    karst_toolbox *toolbox = NULL;
    karst_script *script = NULL;
    karst_status status =
        karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .allocator = allocator, .max_bytes = 64 << 20), &toolbox);
    if (status == KARST_OK) status = karst_script_create(toolbox, NULL, &script);
    if (status == KARST_OK) status = karst_script_run_text(script, "test.lua", text, NULL);
    if (status == KARST_OK) status = karst_script_run_frame(script, 1);
    karst_script_destroy(script);
    karst_toolbox_destroy(toolbox);
    return status;
}

/// Lua collects and tries again after a refusal, so memory must stay gone.
static void *allocate_until_refused(void *user, size_t size) {
    test_allocator *inner = user;
    const size_t calls = inner->calls;
    void *memory = inner->interface.allocate(inner->interface.user, size);
    if (!memory) inner->calls = calls;
    return memory;
}

static void release_inner(void *user, void *memory, size_t size) {
    const test_allocator *inner = user;
    inner->interface.release(inner->interface.user, memory, size);
}

TEST(memory_may_run_out_at_any_allocation_and_nothing_leaks) {
    test_allocator inner;
    test_allocator_init(&inner);
    const karst_allocator outer = {sizeof outer, 0, allocate_until_refused, release_inner, &inner};
    size_t granted = 0;
    for (karst_status status = KARST_ERROR_MEMORY; status != KARST_OK; granted++) {
        test_allocator_refuse_after(&inner, granted);
        status = build_with(&outer);
        if (status != KARST_OK) assert_status(status, KARST_ERROR_MEMORY);
        assert_int_equal(inner.live_bytes, 0);
    }
    assert_true(granted > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_argument_reaches_the_grid),
        cmocka_unit_test(an_operation_is_a_method_and_a_function_of_a_handle_or_a_name),
        cmocka_unit_test(a_colour_function_leaves_a_cell_for_false_as_for_nil),
        cmocka_unit_test(a_palette_gets_its_ids_in_the_order_of_its_names),
        cmocka_unit_test(bad_calls_name_their_line_and_cause_and_change_nothing),
        cmocka_unit_test(an_entity_has_one_handle_which_dies_with_it_or_its_scene),
        cmocka_unit_test(a_callback_may_fail_but_not_yield_or_call_operations),
        cmocka_unit_test(frame_functions_run_in_order_until_they_give_false_or_fail),
        scratch_test(each_step_is_a_frame_which_may_neither_step_nor_load),
        cmocka_unit_test(the_console_shows_values_and_waits_for_the_end_of_a_statement),
        cmocka_unit_test(arguments_tracebacks_and_a_failed_print_pass_through),
        cmocka_unit_test(the_host_and_lua_share_one_history),
        scratch_test(the_host_hears_before_its_scene_is_replaced),
        scratch_test(a_file_is_checked_without_being_run),
        cmocka_unit_test(entities_are_found_by_id_and_by_their_voxels),
        cmocka_unit_test(memory_may_run_out_at_any_allocation_and_nothing_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
