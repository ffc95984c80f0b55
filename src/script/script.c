// Makes scripts, and runs files, text and frames in them.
#include "script/script.h"

#include "base/desc.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_in_nested_function(lua_State *lua) {
    lua_Debug frame;
    int count = 0;
    for (int level = 0; count < 2 && lua_getstack(lua, level, &frame); level++)
        count += lua_getinfo(lua, "l", &frame) && frame.currentline > 0;
    return count == 2;
}

/// The message handler: makes any error text with a place, and notes the calls that led to it.
static int describe_error(lua_State *lua) {
    if (lua_type(lua, 1) != LUA_TSTRING) {
        // __tostring is not called: the time limit does not hold everywhere that a handler runs.
        kst_lua_push_place(lua);
        if (lua_isnumber(lua, 1))
            lua_pushvalue(lua, 1);
        else
            lua_pushfstring(lua, "a %s was raised as an error", luaL_typename(lua, 1));
        lua_concat(lua, 2);
    }
    if (!is_in_nested_function(lua)) return 1;
    karst_script *script = script_of(lua);
    luaL_traceback(lua, lua, NULL, 1);
    const char *calls = strchr(lua_tostring(lua, -1), '\n'), *own_call = strrchr(lua_tostring(lua, -1), '\n');
    if (calls) (void)snprintf(script->traceback, sizeof script->traceback, "%.*s", (int)(own_call - calls), calls + 1);
    lua_pop(lua, 1);
    return 1;
}

static karst_status status_of(const karst_script *script, int outcome) {
    if (outcome == LUA_OK) return KARST_OK;
    const karst_toolbox *toolbox = script->toolbox;
    const char *message = lua_type(script->lua, -1) == LUA_TSTRING ? lua_tostring(script->lua, -1) : "an error";
    if (outcome == LUA_ERRMEM || script->bound.is_out_of_memory) {
        if (!toolbox->has_met_limit) return FAIL(KARST_ERROR_MEMORY, "%s", message);
        return FAIL(KARST_ERROR_MEMORY, "%s; the limit is %g MiB", message, (double)toolbox->memory_limit / (1 << 20));
    }
    const bool is_late = kst_toolbox_check_time(toolbox) != KARST_OK;
    return FAIL(is_late ? KARST_ERROR_LIMIT : KARST_ERROR_ARGUMENT, "%s", message);
}

karst_status kst_script_call(karst_script *script, lua_CFunction function, void *data) {
    if (script->is_running) return FAIL(KARST_ERROR_CONFLICT, "the script is running already");
    lua_State *lua = script->lua;
    const int top = lua_gettop(lua);
    script->is_running = true;
    script->bound.is_out_of_memory = false;
    script->traceback[0] = '\0';
    kst_toolbox_start_clock(script->toolbox);
    lua_pushcfunction(lua, describe_error);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, data);
    const karst_status status = status_of(script, lua_pcall(lua, 1, 0, top + 1));
    lua_settop(lua, top);
    // Lua's garbage would otherwise keep the scene from the memory that it holds.
    if (status == KARST_ERROR_MEMORY) lua_gc(lua, LUA_GCCOLLECT);
    kst_toolbox_stop_clock(script->toolbox);
    script->is_running = false;
    return status;
}

static int open_state(lua_State *lua) {
    kst_script_open_libraries(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    kst_lua_open(lua, &script_of(lua)->bound);
    lua_setfield(lua, -2, "karst");
    kst_script_guard(lua);
    return 0;
}

karst_status karst_script_create(karst_toolbox *toolbox, const karst_script_desc *desc, karst_script **script) {
    REQUIRE(toolbox);
    REQUIRE(script);
    karst_script_desc options;
    TRY(DESC_READ(karst_script_desc, &options, desc));
    karst_script *made = kst_allocate_zeroed(&toolbox->allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    made->toolbox = made->bound.toolbox = toolbox;
    made->print = options.print;
    made->user = options.user;
    made->lua = lua_newstate(kst_script_reallocate, made);
    if (made->lua) *(karst_script **)lua_getextraspace(made->lua) = made;
    const karst_status status =
        made->lua ? kst_script_call(made, open_state, NULL) : FAIL(KARST_ERROR_MEMORY, "out of memory");
    if (status == KARST_OK)
        *script = made;
    else
        karst_script_destroy(made);
    return status;
}

void karst_script_destroy(karst_script *script) {
    if (!script) return;
    if (script->lua) lua_close(script->lua);
    kst_lua_close(&script->bound);
    kst_toolbox_refund(script->toolbox, script->credit);
    kst_release(&script->toolbox->allocator, script, sizeof *script);
}

typedef struct chunk {
    const char *name;
    const char *text; ///< NULL for the file of that name.
    const char *const *arguments;
} chunk;

/// Pushes them, sets `arg`, and gives their number.
static int push_arguments(lua_State *lua, const chunk *source) {
    int count = 0;
    while (source->arguments && source->arguments[count]) count++;
    luaL_checkstack(lua, count + 2, "too many arguments");
    lua_createtable(lua, count, 1);
    const int table = lua_gettop(lua);
    lua_pushstring(lua, source->name);
    lua_rawseti(lua, table, 0);
    for (int i = 0; i < count; i++) {
        lua_pushstring(lua, source->arguments[i]);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, table, i + 1);
    }
    lua_rotate(lua, table, -1);
    lua_setglobal(lua, "arg");
    return count;
}

static const char *mode_of(lua_State *lua) { return script_of(lua)->toolbox->is_unsafe ? "bt" : "t"; }

static int load_file(lua_State *lua) {
    const chunk *source = lua_touserdata(lua, 1);
    kst_script_check_loaded(lua, luaL_loadfilex(lua, source->name, mode_of(lua)));
    return 0;
}

static int run_chunk(lua_State *lua) {
    const chunk *source = lua_touserdata(lua, 1);
    if (source->text) {
        const char *name = lua_pushfstring(lua, "@%s", source->name);
        kst_script_check_loaded(lua, luaL_loadbufferx(lua, source->text, strlen(source->text), name, mode_of(lua)));
    } else {
        load_file(lua);
        kst_script_require_beside(lua, source->name);
    }
    lua_call(lua, push_arguments(lua, source), 0);
    return 0;
}

karst_status karst_script_run_file(karst_script *script, const char *path, const char *const *arguments) {
    REQUIRE(script);
    REQUIRE(path);
    return kst_script_call(script, run_chunk, &(chunk){path, NULL, arguments});
}

karst_status karst_script_check_file(karst_script *script, const char *path) {
    REQUIRE(script);
    REQUIRE(path);
    return kst_script_call(script, load_file, &(chunk){.name = path});
}

karst_status karst_script_run_text(karst_script *script, const char *name, const char *text,
                                   const char *const *arguments) {
    REQUIRE(script);
    REQUIRE(name);
    REQUIRE(text);
    return kst_script_call(script, run_chunk, &(chunk){name, text, arguments});
}

static int run_frame(lua_State *lua) {
    kst_lua_run_frame(lua, *(const double *)lua_touserdata(lua, 1));
    return 0;
}

karst_status karst_script_run_frame(karst_script *script, double seconds) {
    REQUIRE(script);
    if (!isfinite(seconds) || seconds < 0)
        return FAIL(KARST_ERROR_ARGUMENT, "the frame lasts %g s; it must last 0 or more", seconds);
    karst_toolbox *toolbox = script->toolbox;
    if (toolbox->is_in_frame) return FAIL(KARST_ERROR_CONFLICT, "a frame cannot start during another");
    toolbox->is_in_frame = true;
    const karst_status status = kst_script_call(script, run_frame, &seconds);
    toolbox->is_in_frame = false;
    return status;
}

const char *karst_script_traceback(const karst_script *script) { return script ? script->traceback : ""; }
