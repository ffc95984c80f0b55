// Operations that ask what lies along a ray, on top of a column, or in a cell.
#include "base/vector.h"
#include "script/grids.h"

#include <karst/place.h>
#include <karst/world.h>

// The parameters of raycast and aim.
enum { ORIGIN, DIRECTION, MAX_DISTANCE, IGNORED, AT_LIQUIDS };
enum { USUAL_DISTANCE = 4096 };

#define RAY_PARAMS                                                                                                     \
    {"origin", PARAM_POINT, .help = "Where it starts, in the world."},                                                 \
        {"direction", PARAM_POINT, .help = "Of any length but 0."},                                                    \
        {"maxDistance",       PARAM_NUMBER,  .help = "How far it goes, in world units. Default: 4,096.",               \
         .is_optional = true, .least = 1e-6, .most = 1e6},                                                             \
    {                                                                                                                  \
        "ignore", PARAM_ENTITY, .help = "An entity that it passes through. Default: none.", .is_optional = true        \
    }

typedef struct probe {
    karst_ray ray;
    dvec3 direction; ///< Of unit length.
    karst_entity ignored;
    karst_query_desc query;
} probe;

static bool is_not_ignored(void *ignored, karst_entity entity) { return entity.id != ((karst_entity *)ignored)->id; }

static karst_status read_probe(const argument *given, probe *read) {
    if (dvec3_is_zero(given[DIRECTION].point)) return FAIL(KARST_ERROR_ARGUMENT, "direction: it must not be all zeros");
    read->direction = dvec3_unit(given[DIRECTION].point);
    read->ray = (karst_ray){given[ORIGIN].point, vec3_of_dvec3(read->direction),
                            (float)number_or(&given[MAX_DISTANCE], USUAL_DISTANCE)};
    read->ignored = given[IGNORED].entity;
    read->query =
        (karst_query_desc){.struct_size = sizeof read->query, .filter = is_not_ignored, .user = &read->ignored};
    return KARST_OK;
}

static karst_status reply_hit(operation_call *call, const probe *along, const karst_scene_hit *hit) {
    karst_grid *grid;
    TRY(kst_grid_shown(call->scene, hit->entity, &grid));
    return reply(call,
                 json_pack("{so so so sf so}", "entity", kst_json_entity(hit->entity), "cell", kst_json_cell(hit->cell),
                           "block", kst_json_block(karst_grid_blocks(grid), hit->value), "distance", hit->distance,
                           "point", kst_json_point(dvec3_along(along->ray.origin, along->direction, hit->distance))));
}

static karst_status raycast(operation_call *call) {
    probe along;
    karst_scene_hit hit;
    TRY(read_probe(call->given, &along));
    TRY(karst_scene_raycast(call->scene, &along.ray, &hit, &along.query));
    if (!hit.entity.id) return KARST_OK;
    TRY(reply_hit(call, &along, &hit));
    return kst_json_put(call->result, "normal", kst_json_direction(hit.normal));
}

static const operation raycast_operation = {
    .name = "raycast",
    .summary = "Finds the first voxel on a ray, in any world or shape.",
    .returns =
        "`entity`, its `cell` and `block`, and the `distance`, `point` and `normal` in the world; nil for a miss.",
    .result_type = "table?",
    .positional = 2,
    .params = (const param[]){RAY_PARAMS, {0}},
    .run = raycast,
};

static karst_status aim(operation_call *call) {
    probe along;
    karst_aim at;
    TRY(read_probe(call->given, &along));
    TRY(karst_scene_aim(call->scene, &along.ray, call->given[AT_LIQUIDS].flag ? KARST_AIM_AT_LIQUIDS : 0, &at,
                        &along.query));
    if (!at.entity.id) return KARST_OK;
    TRY(reply_hit(
        call, &along,
        &(karst_scene_hit){.entity = at.entity, .cell = at.cell, .value = at.value, .distance = at.distance}));
    return at.can_build ? kst_json_put(call->result, "build", kst_json_cell(at.build)) : KARST_OK;
}

static const operation aim_operation = {
    .name = "aim",
    .summary = "Finds what a player's pointer would dig, and where it would build.",
    .returns = "`entity`, `cell`, `block`, `distance` and `point`, and `build`, the cell for a new block, if there is "
               "room; nil for a miss.",
    .result_type = "table?",
    .positional = 2,
    .params = (const param[]){RAY_PARAMS,
                              {"liquids", PARAM_BOOL, .help = "Stops at liquids. Default: false.", .is_optional = true},
                              {0}},
    .run = aim,
};

// The parameters of surface and height.
enum { GRID, X, Z, TOP };

static const param column_params[] = {
    GRID_TARGET,
    {"x", PARAM_INTEGER, .help = "Of the column's cells.", .least = -KARST_COORD_MAX, .most = KARST_COORD_MAX},
    {"z", PARAM_INTEGER, .help = "Likewise.", .least = -KARST_COORD_MAX, .most = KARST_COORD_MAX},
    {"top", PARAM_INTEGER, .help = "The y of the first cell to look at, as in a cave. Default: from the sky.",
     .is_optional = true, .least = -KARST_COORD_MAX, .most = KARST_COORD_MAX},
    {0}};

static karst_status survey(const argument *given, karst_column *column) {
    const int32_t x = (int32_t)given[X].integer, z = (int32_t)given[Z].integer;
    const int32_t top = given[TOP].is_given ? (int32_t)given[TOP].integer : KARST_COORD_MAX;
    return karst_grid_survey(given[GRID].grid, (karst_box){{x, -KARST_COORD_MAX, z}, {x, top, z}}, column, 1);
}

static karst_status surface(operation_call *call) {
    const argument *given = call->given;
    const karst_blocks *blocks = karst_grid_blocks(given[GRID].grid);
    karst_column column;
    TRY(survey(given, &column));
    if (column.surface == KARST_AIR) return KARST_OK;
    const karst_ivec3 cell = {(int32_t)given[X].integer, column.surface_y, (int32_t)given[Z].integer};
    TRY(reply(call, json_pack("{so so sf}", "cell", kst_json_cell(cell), "block",
                              kst_json_block(blocks, column.surface), "height", column.height)));
    if (column.liquid == KARST_AIR) return KARST_OK;
    TRY(kst_json_put(call->result, "liquid", kst_json_block(blocks, column.liquid)));
    return kst_json_put(call->result, "liquidY", json_integer(column.liquid_y));
}

static const operation surface_operation = {
    .name = "surface",
    .summary = "Finds the highest voxel of a column that bears weight, which liquids and plants do not.",
    .returns = "Its `cell`, `block` and `height`, and the `liquid` and `liquidY` of the highest liquid above it; nil "
               "where nothing stands.",
    .result_type = "table?",
    .positional = 3,
    .params = column_params,
    .run = surface,
};

static karst_status height(operation_call *call) {
    karst_column column;
    TRY(survey(call->given, &column));
    return column.surface == KARST_AIR ? KARST_OK : reply(call, json_real(column.height));
}

static const operation height_operation = {
    .name = "height",
    .summary = "Tells how high the top of a column's surface is, in cells: 1 on a cube at y = 0.",
    .returns = "The height; nil where nothing stands.",
    .result_type = "number?",
    .positional = 3,
    .params = column_params,
    .run = height,
};

static karst_status stand_on(operation_call *call) {
    enum { ENTITY, GROUND, LIFT, HEADROOM, AFLOAT };
    const argument *given = call->given;
    if (!given[GROUND].is_given) return karst_entity_set_surface_placement(call->scene, given[ENTITY].entity, NULL);
    TRY(karst_entity_set_surface_placement(
        call->scene, given[ENTITY].entity,
        KARST_DESC(karst_surface_placement, .flags = given[AFLOAT].flag ? KARST_PLACE_AFLOAT : 0,
                   .ground = given[GROUND].entity, .lift = given[LIFT].number, .reach = given[HEADROOM].number)));
    bool is_placed;
    TRY(karst_entity_place(call->scene, given[ENTITY].entity, &is_placed));
    return reply(call, json_boolean(is_placed));
}

static const operation stand_on_operation = {
    .name = "standOn",
    .summary = "Moves an entity up or down onto a surface, now and after each step. Where there is none, it stays.",
    .returns = "Whether it found a surface; nil with no ground.",
    .result_type = "boolean?",
    .effect = CHANGES,
    .positional = 2,
    .params =
        (const param[]){
            ENTITY_TARGET,
            {"ground", PARAM_GRID, .help = "A world or shape. Default: none, which frees it.", .is_optional = true},
            {"lift", PARAM_NUMBER, .help = "From the surface up to its origin, in world units. Default: 0.",
             .is_optional = true},
            {"reach", PARAM_NUMBER,
             .help = "Looks from this far above it, so that it can stay under a roof. Default: from the sky.",
             .is_optional = true},
            {"afloat", PARAM_BOOL, .help = "Stands on liquids too. Default: false.", .is_optional = true},
            {0}},
    .run = stand_on,
};

static karst_status read_cell(const argument *given, karst_voxel *value) {
    return karst_grid_read(given[0].grid, (karst_box){given[1].cell, given[1].cell}, value, 1);
}

static karst_status has_tag(operation_call *call) {
    karst_voxel value;
    TRY(read_cell(call->given, &value));
    return reply(
        call, json_boolean(karst_blocks_has_tag(karst_grid_blocks(call->given[0].grid), value, call->given[2].text)));
}

static const operation has_tag_operation = {
    .name = "hasTag",
    .summary = "Tells whether the block in a cell has a tag, which its palette or block set gives it.",
    .returns = "True or false.",
    .result_type = "boolean",
    .positional = 3,
    .params =
        (const param[]){
            GRID_TARGET, {"cell", PARAM_CELL, .help = "Which cell."}, {"tag", PARAM_TEXT, .help = "The word."}, {0}},
    .run = has_tag,
};

static karst_status get_tags(operation_call *call) {
    karst_voxel value;
    karst_block about = {.struct_size = sizeof about};
    TRY(read_cell(call->given, &value));
    TRY(reply(call, json_array()));
    if (!karst_blocks_get(karst_grid_blocks(call->given[0].grid), value, &about)) return KARST_OK;
    for (uint32_t i = 0; i < about.tag_count; i++) TRY(kst_json_append(call->result, json_string(about.tags[i])));
    return KARST_OK;
}

static const operation get_tags_operation = {
    .name = "getTags",
    .summary = "Lists the tags of the block in a cell.",
    .returns = "The tags. Air and plain colours have none.",
    .result_type = "string[]",
    .positional = 2,
    .params = (const param[]){GRID_TARGET, {"cell", PARAM_CELL, .help = "Which cell."}, {0}},
    .run = get_tags,
};

const operation_group kst_probe_operations = {
    "Rays, surfaces and tags",
    (const operation *const[]){&raycast_operation, &aim_operation, &surface_operation, &height_operation,
                               &stand_on_operation, &has_tag_operation, &get_tags_operation, NULL}};
