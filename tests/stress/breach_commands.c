// Past the limits of the Lua module and of the program's options.
#include "breaches.h"

static karst_status script_seconds(void) {
    karst_toolbox *toolbox;
    karst_script *script;
    assert_ok(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .max_seconds = 0.02), &toolbox));
    assert_ok(karst_script_create(toolbox, NULL, &script));
    return karst_script_run_text(script, "case", "while true do pcall(function() while true do end end) end", NULL);
}

#define LUA(text, ...)                                                                                                 \
    { text, __VA_ARGS__, .lua = (text) }
#define KARST(words, ...)                                                                                              \
    { "karst " words, __VA_ARGS__, .arguments = (words) }
#define RENDER(words, error) KARST("render builtin:demo -o a.png " words, error)

const breach COMMAND_BREACHES[] = {
    CALL(script_seconds, "time limit"),
    LUA("world:fillSphere({0, 0, 0}, 1025, '#808080')", "1024"),
    LUA("world:fillCapsule({0, 0, 0}, {4194305, 0, 0}, 0, '#808080')", "2^22"),
    LUA("world:fillBox({0, 0, 0}, {256, 255, 127}, print)", "2^23"),
    LUA("world:fillBox({0, 0, 0}, {3345, 3345, 3345}, 'air', {walls = '#808080'})", "2^26"),
    LUA("world:fillBox({0, 0, 0}, {3345, 3345, 3345}, '#808080'); world:paste(world, {1, 1, 1})", "2^26"),
    LUA("world:setBlock({1073741825, 0, 0}, '#808080')", "1073741824"),
    LUA("world:setBlock({0, 0, 0}, '#808080'); world:map{path = 'a.png', from = {0, 0, 0}, to = {8192, 0, 0}, scale = "
        "1}",
        "8192"),
    LUA("Voxel.render{path = 'a.png', size = {8193, 1}}", "8192"),
    LUA("Voxel.render{path = 'a.png', samples = 1025}", "1024"),
    LUA("Voxel.step(3601)", "3600"),
    LUA("Voxel.blast({0, 0, 0}, 513)", "512"),
    LUA("world:findPath({0, 0, 0}, {1, 0, 0}, {budget = 1048577})", "1048576"),
    LUA("local t = {} for _ = 1, 64 do t = {t} end world:setPalette(t)", "64 deep"),
    LUA("local t = {('a'):rep(1 << 20)} for _ = 1, 11 do t = {t, t} end world:setPalette(t)", "too large"),
    LUA("local t = {} for _ = 1, 40 do t = {t, t} end world:setPalette(t)", "too large", .is_slow = true),
    LUA("local t = {} for i = 1, 1e9 do t[i] = ('a'):rep(9999) .. i end", "memory", .is_slow = true),
    LUA("local function f() return 1 + f() end f()", "memory"),

    RENDER("--size 32769x1", "32768"),
    RENDER("--antialias 5", "4"),
    RENDER("--samples 1048577", "1048576"),
    RENDER("--bounces 257", "256"),
    RENDER("--detail 8193", "8192"),
    RENDER("--detail 16 --distance 65537", "65536"),
    RENDER("--threads 1025", "1024"),
    RENDER("--turntable 1000001", "1000000"),
    RENDER("--white-height 65536", "65535"),
    KARST("map builtin:demo -o a.png --scale 257", "256"),
    KARST("map builtin:demo -o a.png --scale 1 --box 0,0:32768,0", "32768"),
    KARST("convert builtin:demo a.vox --box 0,0,0:16384,0,16383", "65536"),
    KARST("generate -o a.karst --box 0,0,0:131072,0,131071", "4194304", .is_slow = true),
    {0},
};
