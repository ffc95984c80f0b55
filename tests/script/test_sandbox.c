// What a script may not do: reach the system, write outside its root, or pass its limits.
#include "player.h"

#include "io/scratch.h"
#include "support/allocator.h"

#include <sys/stat.h>

#define FOREVER "function() while true do end end"

TEST(only_an_unsafe_script_has_io_debug_and_binary_chunks) {
    static const char probe[] = "io ~= nil, debug ~= nil, package ~= nil, dofile ~= nil, loadfile ~= nil, "
                                "require('os').execute ~= nil, (os.remove or os.getenv or os.exit) ~= nil, "
                                "(pcall(require, 'io')), load(string.dump(function() end), 'a', 'b') ~= nil, "
                                "(pcall(setmetatable, {}, {__gc = true}))";
    player playing;
    player_open(&playing, NULL);
    assert_shows(&playing, probe, "false\tfalse\tfalse\tfalse\tfalse\tfalse\tfalse\tfalse\tfalse\tfalse\n");
    assert_shows(&playing, "load('return x', 'a', 't', {x = 2})(), load('return math.pi > 3')()", "2\ttrue\n");
    assert_play_fails(&playing, "\033Lua", KARST_ERROR_ARGUMENT, "binary chunk");
    player_close(&playing);
    player_open(&playing, KARST_DESC(karst_toolbox_desc, .flags = KARST_TOOLBOX_UNSAFE));
    assert_shows(&playing, probe, "true\ttrue\ttrue\ttrue\ttrue\ttrue\ttrue\ttrue\ttrue\ttrue\n");
    player_close(&playing);
}

TEST(require_finds_files_beside_the_script_and_none_above) {
    assert_int_equal(mkdir("game", 0700), 0);
    write_text("above.lua", "return 1");
    write_text("game/walls.lua", "loads = (loads or 0) + 1 return {height = 7}");
    write_text("game/loop.lua", "require 'loop'");
    write_text("game/broken.lua", "\nerror('here')");
    write_text("game/main.lua", "#!/usr/bin/env karst\nprint(require('walls').height, require('walls').height, loads)");
    for (uint32_t flags = 0; flags <= KARST_TOOLBOX_UNSAFE; flags++) {
        player playing;
        player_open(&playing, KARST_DESC(karst_toolbox_desc, .flags = flags));
        assert_ok(karst_script_run_file(playing.script, "game/main.lua", NULL));
        assert_string_equal(playing.printed, "7\t7\t1\n");
        assert_play_fails(&playing, "require 'broken'", KARST_ERROR_ARGUMENT, "game/broken.lua:2: here");
        if (!flags)
            assert_play_fails(&playing, "require 'loop'", KARST_ERROR_ARGUMENT, "loop.lua:1: module 'loop' req");
        if (!flags) assert_play_fails(&playing, "require '../above'", KARST_ERROR_ARGUMENT, "name is like");
        assert_play_fails(&playing, "require 'x/../../above'", KARST_ERROR_ARGUMENT, "not found");
        assert_status(karst_script_run_file(playing.script, "missing.lua", NULL), KARST_ERROR_ARGUMENT);
        assert_error_mentions("cannot open missing.lua");
        player_close(&playing);
    }
    assert_int_equal(
        remove("game/loop.lua") | remove("game/walls.lua") | remove("game/broken.lua") | remove("game/main.lua"), 0);
}

TEST(no_path_or_link_leads_a_write_out_of_the_root) {
    assert_int_equal(mkdir("root.obj", 0700) | mkdir("root.obj2", 0700), 0);
    write_text("kept.karst", "mine");
    static const char *const links[][2] = {{"..", "root.obj/up"},
                                           {"../kept.karst", "root.obj/old.karst"},
                                           {"../new.karst", "root.obj/dangling.karst"},
                                           {"../kept.karst", "root.obj/side.mtl"}};
    for (size_t i = 0; i < COUNT_OF(links); i++) assert_int_equal(symlink(links[i][0], links[i][1]), 0);
    player playing;
    player_open(&playing, KARST_DESC(karst_toolbox_desc, .root = "root.obj"));
    assert_ok(play(&playing, "world:setBlock({0, 0, 0}, 'moss') Voxel.save('root.obj/up/root.obj/a.karst')"));
    static const char *const cases[][2] = {
        {"Voxel.save('a.karst')", "only be written below"},
        {"Voxel.save('root.obj/../a.karst')", "only be written below"},
        {"Voxel.save('root.obj2/a.karst')", "only be written below"},
        {"Voxel.save('root.obj/up/a.karst')", "only be written below"},
        {"Voxel.save('root.obj/old.karst')", "only be written below"},
        {"Voxel.save('root.obj/dangling.karst')", "cannot follow the link"},
        {"Voxel.export('root.obj')", "no plain file"},
        {"Voxel.export('root.obj/side.obj')", "side.mtl: it is a link"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_play_fails(&playing, cases[i][0], KARST_ERROR_ARGUMENT, cases[i][1]);
    player_close(&playing);
    assert_file_holds("kept.karst", "mine");
    assert_int_equal(count_files(), 3);
    assert_int_equal(chdir("root.obj"), 0);
    list_folder(".", remove);
    assert_int_equal(chdir(".."), 0);
}

TEST(nothing_swallows_the_time_limit) {
    static const char *const cases[] = {
        "while true do end",
        "while true do pcall(" FOREVER ") end",
        "xpcall(" FOREVER ", " FOREVER ")",
        "xpcall(error, " FOREVER ")",
        "coroutine.resume(coroutine.create(" FOREVER "))",
        "load(" FOREVER ")",
        "local function tree(n) for _ = 1, n do coroutine.wrap(tree)(n - 1) end end tree(30)",
        "coroutine.wrap(function() local _ <close> = setmetatable({}, {__close = " FOREVER "}) while 1 do end end)()",
        "pcall(table.sort, {1, 2, 3}, " FOREVER ")",
        "pcall(world.fillBox, world, {0, 0, 0}, {1, 1, 1}, " FOREVER ")",
    };
    player playing;
    player_open(&playing, KARST_DESC(karst_toolbox_desc, .max_seconds = 0.05));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_play_fails(&playing, cases[i], KARST_ERROR_LIMIT, "the time limit of 0.05 s has passed");
    prepare(&playing, "once = once or Voxel.onFrame(" FOREVER ") or true");
    assert_status(karst_script_run_frame(playing.script, 0), KARST_ERROR_LIMIT);
    assert_error_mentions("test.lua:1: the time limit");
    assert_ok(karst_script_run_frame(playing.script, 0));
    player_close(&playing);
}

TEST(lua_and_the_scene_share_a_limit_on_memory_that_nothing_swallows) {
    enum { LIMIT = 2 << 20, TOOLBOX_BYTES = 8 << 10 };
    static const char *const cases[] = {
        "local t = {} while true do t = {t} end",
        "pcall(string.rep, 'x', 1 << 30)",
        "xpcall(string.rep, print, 'x', 1 << 30)",
        "coroutine.resume(coroutine.create(string.rep), 'x', 1 << 30)",
        "for i = 1, 1e6 do pcall(world.setBlock, world, {i * 999, i, 0}, 'moss') end",
    };
    test_allocator allocator;
    test_allocator_init(&allocator);
    player playing;
    player_open(&playing, KARST_DESC(karst_toolbox_desc, .allocator = &allocator.interface, .max_bytes = LIMIT));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(play(&playing, "for i = 1, 40 do local garbage = ('x'):rep(1e5 // 1 + i) end"));
        assert_play_fails(&playing, cases[i], KARST_ERROR_MEMORY, "the limit is 2 MiB");
    }
    player_close(&playing);
    assert_in_range(allocator.peak_bytes, LIMIT * 9 / 10, LIMIT + TOOLBOX_BYTES);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(the_guarded_functions_act_as_the_standard_ones) {
    static const char text[] =
        "print(pcall(function(...) return ... end, 1, nil))\n"
        "print(xpcall(function(a) error(a, 0) end, function(e) return e .. '!' end, 'x'))\n"
        "print(xpcall(function(a, b) return b, a end, error, 1, 2))\n"
        "local co = coroutine.create(function(a)\n"
        "  print(pcall(function() error(coroutine.yield(a + 1), 0) end))\n"
        "  print(xpcall(coroutine.yield, error, 'y'))\n"
        "  return 'end', nil\n"
        "end)\n"
        "for i = 1, 4 do print(coroutine.resume(co, i)) end\n"
        "co = coroutine.create(function() local _ <close> = setmetatable({}, {__close = function() print 'c' end})\n"
        "  coroutine.yield() end)\n"
        "coroutine.resume(co) print(coroutine.close(co))\n"
        "print(pcall(coroutine.wrap(error), 'w', 0)) print(load('?')) print(math.random(1 << 40))";
    player plain, guarded;
    player_open(&plain, KARST_DESC(karst_toolbox_desc, .flags = KARST_TOOLBOX_UNSAFE));
    player_open(&guarded, KARST_DESC(karst_toolbox_desc, .max_seconds = 100));
    assert_ok(play(&plain, text));
    assert_ok(play(&guarded, text));
    assert_non_null(strstr(plain.printed, "true\tend\tnil\n"));
    assert_string_equal(guarded.printed, plain.printed);
    player_close(&plain);
    player_close(&guarded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_unsafe_script_has_io_debug_and_binary_chunks),
        scratch_test(require_finds_files_beside_the_script_and_none_above),
        scratch_test(no_path_or_link_leads_a_write_out_of_the_root),
        cmocka_unit_test(nothing_swallows_the_time_limit),
        cmocka_unit_test(lua_and_the_scene_share_a_limit_on_memory_that_nothing_swallows),
        cmocka_unit_test(the_guarded_functions_act_as_the_standard_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
