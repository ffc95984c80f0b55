// What Lua adds to an edit: single cells against an empty C function and the edit in C, and large edits against C.
#include "bench.h"

#include <karst/script.h>
#include <lauxlib.h>
#include <stdio.h>

#define SIDE 64
#define BOX_SIDE 500
#define QUOTED(text) #text
#define TEXT_OF(number) QUOTED(number)

#define EACH_CELL(body)                                                                                                \
    "local world, cell, last = world, {0, 0, 0}, " TEXT_OF(                                                            \
        SIDE) " - 1\n"                                                                                                 \
              "for z = 0, last do for y = 0, last do for x = 0, last do " body " end end end"

enum { CELLS = SIDE * SIDE * SIDE };

/// A new world with the block "rock", for Lua and for C alike.
typedef struct site {
    karst_toolbox *toolbox;
    karst_script *script;
    karst_grid *grid;
    karst_voxel rock;
} site;

typedef struct job {
    const char *name;
    const char *text;
    void (*edit)(const site *at); ///< The same in C.
    bool has_limits;              ///< Those that `karst run` has by default.
    uint64_t hash;                ///< Of the grid after the latest edit, which must not depend on who made it.
} job;

static site site_open(bool has_limits) {
    site made;
    const void *placed;
    require(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .max_bytes = has_limits ? UINT64_C(4) << 30 : 0,
                                            .max_seconds = has_limits ? 600 : 0),
                                 &made.toolbox));
    require(karst_script_create(made.toolbox, NULL, &made.script));
    require(karst_script_run_text(made.script, "setup",
                                  "world = require('karst').createWorld{palette = {rock = '#77736e'}}", NULL));
    karst_scene *world = karst_toolbox_scene(made.toolbox);
    require(
        karst_component_get(world, karst_scene_find(world, "world", (karst_entity){0}), KARST_PLACED_GRID, &placed));
    made.grid = karst_scene_grid(world, ((const karst_placed_grid *)placed)->grid);
    made.rock = karst_blocks_find(karst_grid_blocks(made.grid), "rock");
    return made;
}

static double time_edit(job *work, bool is_in_lua) {
    const site at = site_open(work->has_limits);
    const double start = clock_seconds();
    if (is_in_lua)
        require(karst_script_run_text(at.script, work->name, work->text, NULL));
    else
        work->edit(&at);
    const double seconds = clock_seconds() - start;
    uint64_t hash;
    require(karst_grid_hash(at.grid, NULL, &hash));
    if (work->hash && work->hash != hash) fail("script: %s differs between Lua and C", work->name);
    work->hash = hash;
    karst_script_destroy(at.script);
    karst_toolbox_destroy(at.toolbox);
    return seconds;
}

static double time_lua(void *work) { return time_edit(work, true); }

static double time_c(void *work) { return time_edit(work, false); }

static int do_nothing(lua_State *lua) {
    (void)lua;
    return 0;
}

/// The same text in a bare state, with no hook or limit, where `world` is a userdata whose method is empty.
static double time_empty_calls(void *work) {
    lua_State *lua = luaL_newstate();
    if (!lua) fail("script: out of memory");
    lua_newuserdatauv(lua, 1, 0);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, do_nothing);
    lua_setfield(lua, -2, "setBlock");
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "world");
    const double start = clock_seconds();
    if (luaL_dostring(lua, ((const job *)work)->text)) fail("script: %s", lua_tostring(lua, -1));
    const double seconds = clock_seconds() - start;
    lua_close(lua);
    return seconds;
}

static void set_cells(const site *at) {
    for (int32_t i = 0; i < CELLS; i++)
        require(karst_grid_set(at->grid, (karst_ivec3){i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE}, at->rock, NULL));
}

static void fill_box(const site *at) {
    const karst_ivec3 far = {BOX_SIDE, BOX_SIDE, BOX_SIDE};
    require(karst_grid_fill_box(at->grid, (karst_ivec3){1, 1, 1}, far, at->rock, NULL));
}

static void fill_ball(const site *at) {
    require(karst_grid_fill_ball(at->grid, (karst_ivec3){0, 0, 0}, BALL_RADIUS, at->rock, NULL));
}

void bench_set_block(bench *run) {
    const job jobs[] = {
        {"a new table a call", EACH_CELL("world:setBlock({x, y, z}, 'rock')"), .edit = set_cells},
        {"one table reused", EACH_CELL("cell[1], cell[2], cell[3] = x, y, z; world:setBlock(cell, 'rock')"),
         .edit = set_cells},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(jobs); i++) {
        job work = jobs[i / 2];
        work.has_limits = i % 2;
        contender runners[] = {{time_lua, &work, 0}, {time_empty_calls, &work, 0}, {time_c, &work, 0}};
        race(runners, COUNT_OF(runners), run->rounds * SHORT_WORK_REPEATS);
        const row result = {.value = runners[0].best_seconds * 1e9 / CELLS,
                            .unit = "ns",
                            .peer = (runners[1].best_seconds + runners[2].best_seconds) * 1e9 / CELLS,
                            .peer_name = "empty call + C",
                            .goal = {RATIO_AT_MOST, 3}};
        report_row(&run->report, result, "setBlock, %s%s", work.name, work.has_limits ? ", limits" : "");
    }
}

static void race_fill(bench *run, job work) {
    contender runners[] = {{time_lua, &work, 0}, {time_c, &work, 0}};
    race(runners, COUNT_OF(runners), run->rounds * SHORT_WORK_REPEATS);
    const row result = {.value = runners[0].best_seconds * 1e3,
                        .unit = "ms",
                        .peer = runners[1].best_seconds * 1e3,
                        .peer_name = "C",
                        .goal = {RATIO_AT_MOST, 1.1}};
    report_row(&run->report, result, "%s", work.name);
}

void bench_fills(bench *run) {
    char box[128], ball[128];
    (void)snprintf(box, sizeof box, "world:fillBox({1, 1, 1}, {%d, %d, %d}, 'rock')", BOX_SIDE, BOX_SIDE, BOX_SIDE);
    (void)snprintf(ball, sizeof ball, "world:fillSphere({0, 0, 0}, %d, 'rock')", BALL_RADIUS);
    race_fill(run, (job){"fillBox, " TEXT_OF(BOX_SIDE) " a side", box, fill_box, .has_limits = true});
    race_fill(run, (job){"fillSphere, radius 128", ball, fill_ball, .has_limits = true});
}
