// Operations that find a walker's way over voxels.
#include "script/grids.h"
#include "script/placing.h"
#include "script/routes.h"
#include "script/toolbox.h"

enum { GRID, FROM, TO, HEIGHT, MAX_STEP, MAX_DROP, FOUR_WAY, BUDGET, IN_WORLD };

/// A search cannot be stopped, so this keeps it to about a second.
enum { MOST_BUDGET = 1 << 20 };

#define WALKER_PARAMS                                                                                                  \
    GRID_TARGET,                                                                                                       \
        {"from", PARAM_CELL, .help = "The cell that the feet are in, the block under them, or a short drop above."},   \
        {"to", PARAM_CELL, .help = "Likewise."},                                                                       \
        {"height",                                                                                                     \
         PARAM_NUMBER,                                                                                                 \
         .help = "The walker's, in cells. Default: 1.8.",                                                              \
         .is_optional = true,                                                                                          \
         .least = 0.0625,                                                                                              \
         .most = KARST_WALKER_MAX},                                                                                    \
        {"maxStep", PARAM_NUMBER, .help = "How many cells it climbs in one move. Default: 1.", .is_optional = true,    \
         .most = KARST_WALKER_MAX},                                                                                    \
        {"maxDrop", PARAM_NUMBER, .help = "How many it falls. Default: 3.", .is_optional = true,                       \
         .most = KARST_WALKER_MAX},                                                                                    \
        FOUR_WAY_PARAM, {                                                                                              \
        "budget", PARAM_INTEGER, .help = "The most places to search. Default: 65,536.", .is_optional = true,           \
                                 .least = 1, .most = MOST_BUDGET                                                       \
    }

#define IN_WORLD_PARAM                                                                                                 \
    {                                                                                                                  \
        "inWorld", PARAM_BOOL,                                                                                         \
            .help = "Gives the positions of the feet in the world, in place of cells. Default: false.",                \
            .is_optional = true                                                                                        \
    }

/// Keeps the ground that the latest kind of walker has read.
typedef struct walker_cache {
    karst_navigator_desc desc;
    karst_navigator *navigator;
    ARRAY(karst_waypoint) path;
} walker_cache;

static karst_status create_cache(karst_toolbox *toolbox, void **made) {
    *made = kst_allocate_zeroed(&toolbox->allocator, sizeof(walker_cache));
    return *made ? KARST_OK : KARST_ERROR_MEMORY;
}

static void destroy_cache(karst_toolbox *toolbox, void *made) {
    walker_cache *cache = made;
    karst_navigator_destroy(cache->navigator);
    ARRAY_FREE(&toolbox->allocator, &cache->path);
    kst_release(&toolbox->allocator, cache, sizeof *cache);
}

static bool is_same_walker(const karst_navigator_desc *a, const karst_navigator_desc *b) {
    return a->flags == b->flags && a->height == b->height && a->max_step == b->max_step && a->max_drop == b->max_drop &&
           a->budget == b->budget;
}

static karst_status find_walker(const operation_call *call, walker_cache **found) {
    static const toolbox_part part = {create_cache, destroy_cache};
    const argument *given = call->given;
    const karst_navigator_desc desc = {.struct_size = sizeof desc,
                                       .flags = given[FOUR_WAY].flag ? KARST_ROUTE_FOUR_WAY : 0,
                                       .height = (float)given[HEIGHT].number,
                                       .max_step = climb_limit(&given[MAX_STEP]),
                                       .max_drop = climb_limit(&given[MAX_DROP]),
                                       .budget = (uint32_t)given[BUDGET].integer,
                                       .allocator = &call->toolbox->allocator};
    void *made;
    TRY(kst_toolbox_part(call->toolbox, &part, &made));
    walker_cache *cache = *found = made;
    if (cache->navigator && is_same_walker(&desc, &cache->desc)) return KARST_OK;
    karst_navigator *navigator;
    TRY(karst_navigator_create(&desc, &navigator));
    karst_navigator_destroy(cache->navigator);
    cache->navigator = navigator;
    cache->desc = desc;
    return KARST_OK;
}

/// From the grid's cells to the world.
static karst_status read_cell_space(const operation_call *call, karst_transform *space) {
    TRY(karst_entity_world_transform(call->scene, call->given[GRID].entity, space));
    space->scale = dvec3_scale(space->scale, kst_placed(call->scene, call->given[GRID].entity)->voxel_size);
    return KARST_OK;
}

static json_t *waypoint_json(const operation_call *call, const karst_transform *space, karst_waypoint place) {
    if (!call->given[IN_WORLD].flag) return kst_json_cell(place.cell);
    return kst_json_point(
        point_in_world(space, dvec3_add(dvec3_of_ivec3(place.cell), (dvec3){0.5, (double)place.rise, 0.5})));
}

static karst_status find_path(operation_call *call) {
    const argument *given = call->given;
    walker_cache *cache;
    karst_transform space;
    karst_route route = {.struct_size = sizeof route, .count = USUAL_PATH};
    TRY(find_walker(call, &cache));
    TRY(read_cell_space(call, &space));
    do {
        TRY(ARRAY_RESERVE(&call->toolbox->allocator, &cache->path, route.count));
        TRY(karst_navigator_path(cache->navigator, given[GRID].grid, given[FROM].cell, given[TO].cell,
                                 cache->path.items, cache->path.capacity, &route));
    } while (route.count > cache->path.capacity);
    TRY(reply_route(call, &route));
    json_t *path = json_object_get(call->result, "path");
    for (size_t i = 0; i < route.count; i++)
        TRY(kst_json_append(path, waypoint_json(call, &space, cache->path.items[i])));
    return KARST_OK;
}

static const operation find_path_operation = {
    .name = "findPath",
    .summary = "Finds a shortest way over one world or shape, for a walker that is one column wide, cuts no corner and "
               "enters no liquid.",
    .returns = "`outcome` (\"found\", \"noPath\", \"budgetSpent\", \"badStart\" or \"badGoal\"), `length` in cells as "
               "seen from above, "
               "and `path`: the cells of the feet, both ends included. If it falls short, it ends as near as it came.",
    .result_type = "table",
    .positional = 3,
    .params = (const param[]){WALKER_PARAMS, IN_WORLD_PARAM, {0}},
    .run = find_path,
};

static karst_status can_reach(operation_call *call) {
    const argument *given = call->given;
    walker_cache *cache;
    karst_route_outcome outcome;
    TRY(find_walker(call, &cache));
    TRY(karst_navigator_can_reach(cache->navigator, given[GRID].grid, given[FROM].cell, given[TO].cell, &outcome));
    return outcome == KARST_ROUTE_BUDGET_SPENT ? KARST_OK : reply(call, json_boolean(outcome == KARST_ROUTE_FOUND));
}

static const operation can_reach_operation = {
    .name = "canReach",
    .summary = "Tells whether `findPath` would find a way.",
    .returns = "True or false; nil if the budget was spent before it knew.",
    .result_type = "boolean?",
    .positional = 3,
    .params = (const param[]){WALKER_PARAMS, {0}},
    .run = can_reach,
};

static karst_status step_toward(operation_call *call) {
    const argument *given = call->given;
    walker_cache *cache;
    karst_transform space;
    karst_waypoint next;
    karst_route_outcome outcome;
    TRY(find_walker(call, &cache));
    TRY(read_cell_space(call, &space));
    TRY(karst_navigator_step_toward(cache->navigator, given[GRID].grid, given[FROM].cell, given[TO].cell, &next,
                                    &outcome));
    return outcome == KARST_ROUTE_BAD_START ? KARST_OK : reply(call, waypoint_json(call, &space, next));
}

static const operation step_toward_operation = {
    .name = "stepToward",
    .summary = "Gives the first move of `findPath`'s way.",
    .returns = "The next cell, or the walker's own if it can get no nearer; nil if it cannot stand at `from`.",
    .result_type = "{x: number, y: number, z: number}?",
    .positional = 3,
    .params = (const param[]){WALKER_PARAMS, IN_WORLD_PARAM, {0}},
    .run = step_toward,
};

const operation_group kst_path_operations = {
    "Paths", (const operation *const[]){&find_path_operation, &can_reach_operation, &step_toward_operation, NULL}};
