// karst.so: the operations as a module of the stock interpreter. Its scripts have `io` anyway, so nothing is confined.
#include "script/lua_binding.h"

#include <stdio.h>

/// A userdata that the registry keeps until the state closes.
typedef struct module {
    binding bound;
    karst_pool *pool;
} module;

static const char MODULE_KEY;

static void print_note(void *user, const char *text) {
    (void)user;
    (void)fprintf(stderr, "karst: %s\n", text);
}

static int close_module(lua_State *lua) {
    module *opened = lua_touserdata(lua, 1);
    karst_toolbox *toolbox = opened->bound.toolbox;
    kst_lua_close(&opened->bound);
    karst_toolbox_destroy(toolbox);
    karst_pool_destroy(opened->pool);
    opened->pool = NULL;
    return 0;
}

KARST_API int luaopen_karst(lua_State *lua);

int luaopen_karst(lua_State *lua) {
    luaL_checkversion(lua);
    // A state has one scene, however often it loads the module.
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &MODULE_KEY) == LUA_TUSERDATA) {
        lua_getiuservalue(lua, -1, 1);
        return 1;
    }
    module *opened = lua_newuserdatauv(lua, sizeof *opened, 1);
    *opened = (module){0};
    lua_newtable(lua);
    lua_pushcfunction(lua, close_module);
    lua_setfield(lua, -2, "__gc");
    lua_setmetatable(lua, -2);

    karst_status status = karst_pool_create(NULL, &opened->pool);
    if (status == KARST_OK) {
        status = karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .flags = KARST_TOOLBOX_UNSAFE,
                                                 .tasks = karst_pool_tasks(opened->pool), .note = print_note),
                                      &opened->bound.toolbox);
    }
    if (status != KARST_OK) return kst_lua_raise(lua, &opened->bound, status);
    kst_lua_open(lua, &opened->bound);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, -3, 1);
    lua_pushvalue(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &MODULE_KEY);
    return 1;
}
