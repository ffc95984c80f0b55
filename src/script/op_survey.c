// Operations that tell what a scene and its grids hold.
#include "base/bits.h"
#include "script/grids.h"
#include "script/toolbox.h"
#include "voxel/grid.h"

#include <karst/query.h>
#include <karst/world.h>
#include <stdlib.h>

enum { USUAL_ENTITIES = 50, COMMONEST = 8 };

static karst_status get_blocks(operation_call *call) {
    const karst_grid *grid = call->given[0].grid;
    const json_t *list = call->given[1].json;
    TRY(check_list("cells", list));
    TRY(reply(call, json_array()));
    for (size_t i = 0; i < json_array_size(list); i++) {
        argument at;
        karst_voxel value;
        TRY(kst_toolbox_check_time(call->toolbox));
        const karst_status status =
            kst_argument_read(call->toolbox, &(param){.type = PARAM_CELL}, NULL, json_array_get(list, i), &at);
        if (status != KARST_OK) kst_error_prefix("cells: item %zu of %zu", i + 1, json_array_size(list));
        TRY(status);
        TRY(karst_grid_read(grid, (karst_box){at.cell, at.cell}, &value, 1));
        TRY(kst_json_append(call->result, kst_json_block(karst_grid_blocks(grid), value)));
    }
    return KARST_OK;
}

static const operation get_blocks_operation = {
    .name = "getBlocks",
    .summary = "Reads many cells.",
    .returns = "What getBlock gives for each, in order.",
    .result_type = "string[]",
    .positional = 2,
    .params =
        (const param[]){
            GRID_TARGET,
            {"cells", PARAM_JSON,
             .schema = "{\"type\": \"array\", \"items\": {\"type\": \"array\", \"items\": {\"type\": \"integer\"}}}",
             .help = "A list of cells."},
            {0}},
    .run = get_blocks,
};

static json_t *json_of_dbox(karst_dbox box) {
    return box.min.x > box.max.x ? json_null()
                                 : json_pack("{so so}", "min", kst_json_point(box.min), "max", kst_json_point(box.max));
}

/// Leaves `*described` alone if the grid is empty.
static karst_status describe_bounds(const karst_scene *scene, karst_entity entity, const karst_grid *grid,
                                    json_t **described) {
    karst_box cells;
    karst_dbox world;
    TRY(karst_grid_bounds(grid, &cells));
    if (cells.min.x > cells.max.x) return KARST_OK;
    TRY(kst_cells_in_world(scene, entity, cells, &world));
    *described = json_pack("{so so so}", "min", kst_json_cell(cells.min), "max", kst_json_cell(cells.max), "world",
                           json_of_dbox(world));
    return *described ? KARST_OK : no_memory();
}

static karst_status bounds(operation_call *call) {
    karst_grid *taken;
    TRY(kst_region_copy(call->given->grid, &call->given[1], &taken));
    const karst_status status = describe_bounds(call->scene, call->given->entity, taken, &call->result);
    karst_grid_destroy(taken);
    return status;
}

static const operation bounds_operation = {
    .name = "bounds",
    .summary = "Finds the smallest box around the solid cells.",
    .returns = "The cells `min` and `max`, and as `world` a `min` and a `max` in world units; nothing if all is air.",
    .result_type = "table?",
    .positional = 1,
    .params = (const param[]){GRID_TARGET, REGION_PARAMS("all, unless it is endless"), {0}},
    .run = bounds,
};

static int by_falling_count(const void *first, const void *second) {
    const karst_value_count *a = first, *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : (a->value > b->value) - (a->value < b->value);
}

/// Adds "voxels", and as "blocks" the counts of the `most` commonest values.
static karst_status put_counts(const karst_toolbox *toolbox, const karst_grid *grid, size_t most, json_t *object) {
    TRY(kst_json_put(object, "voxels", json_count(karst_grid_count(grid))));
    TRY(kst_json_put(object, "blocks", json_object()));
    json_t *blocks = json_object_get(object, "blocks");
    value_count_array counts = {0};
    karst_status status = kst_grid_count_values(&toolbox->allocator, grid, &counts);
    if (counts.count) qsort(counts.items, counts.count, sizeof *counts.items, by_falling_count);
    for (size_t i = 0; status == KARST_OK && i < MIN(counts.count, most); i++) {
        // One colour in two materials has one name.
        json_t *name = kst_json_block(karst_grid_blocks(grid), counts.items[i].value);
        const char *key = json_string_value(name);
        const uint64_t earlier = key ? (uint64_t)json_integer_value(json_object_get(blocks, key)) : 0;
        status =
            key ? kst_json_put(blocks, key, json_count(earlier + MIN(counts.items[i].count, INT64_MAX))) : no_memory();
        json_decref(name);
    }
    ARRAY_FREE(&toolbox->allocator, &counts);
    return status;
}

static karst_status count(operation_call *call) {
    enum { MOST_KINDS = 65536 };
    karst_grid *taken;
    TRY(reply(call, json_object()));
    TRY(kst_region_copy(call->given->grid, &call->given[1], &taken));
    const karst_status status = put_counts(call->toolbox, taken, MOST_KINDS, call->result);
    karst_grid_destroy(taken);
    return status;
}

static const operation count_operation = {
    .name = "count",
    .summary = "Counts the solid cells.",
    .returns =
        "How many `voxels` there are, and as `blocks` how many hold each name or colour, for the 65536 commonest.",
    .result_type = "{total: integer, blocks: table<string, integer>}",
    .positional = 1,
    .params = (const param[]){GRID_TARGET, REGION_PARAMS("all, unless it is endless"), {0}},
    .run = count,
};

static karst_status get_palette(operation_call *call) {
    const karst_blocks *blocks = karst_grid_blocks(call->given->grid);
    TRY(reply(call, json_object()));
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++) {
        karst_block about = {.struct_size = sizeof about};
        if (karst_blocks_get(blocks, id, &about))
            TRY(kst_json_put(call->result, about.name, kst_json_block(blocks, karst_blocks_look(blocks, id))));
    }
    return KARST_OK;
}

static const operation get_palette_operation = {
    .name = "getPalette",
    .summary = "Lists the block names that a world or a shape knows.",
    .returns = "For each, its colour from afar as \"#rrggbb\".",
    .result_type = "table<string, string>",
    .positional = 1,
    .params = (const param[]){GRID_TARGET, {0}},
    .run = get_palette,
};

static karst_status put_grid(const operation_call *call, karst_entity entity, const karst_placed_grid *placed,
                             json_t *object) {
    const karst_grid *grid = karst_scene_grid(call->scene, placed->grid);
    const region *extent = &grid->extent;
    karst_mesher mesher;
    TRY(karst_entity_mesher(call->scene, entity, &mesher));
    TRY(kst_json_put(object, "blockSize", json_real(placed->voxel_size)));
    TRY(kst_json_put(object, "mesher", json_string(kst_mesher_names[mesher])));
    if (!extent->min[0] && !extent->min[1] && !extent->min[2]) {
        const karst_ivec3 size = {(int32_t)extent->max[0] + 1, (int32_t)extent->max[1] + 1,
                                  (int32_t)extent->max[2] + 1};
        TRY(kst_json_put(object, "size", kst_json_cell(size)));
    }
    if (karst_grid_generator(grid)) {
        karst_generator_desc recipe = {.struct_size = sizeof recipe};
        TRY(karst_generator_describe(karst_grid_generator(grid), &recipe));
        return kst_json_put(object, "generator", json_string(recipe.name));
    }
    json_t *box = NULL;
    TRY(describe_bounds(call->scene, entity, grid, &box));
    if (box) TRY(kst_json_put(object, "bounds", box));
    return put_counts(call->toolbox, grid, COMMONEST, object);
}

static karst_status put_components(const karst_scene *scene, karst_entity entity, json_t *names) {
    for (karst_component type = KARST_PLACED_GRID; (type = karst_component_next(scene, type)).id;) {
        karst_component_desc about = {.struct_size = sizeof about};
        const void *data;
        size_t items;
        TRY(karst_component_describe(scene, type, &about));
        TRY(about.flags & KARST_COMPONENT_LIST ? karst_component_list(scene, entity, type, &data, &items)
                                               : karst_component_get(scene, entity, type, &data));
        if (data) TRY(kst_json_append(names, json_string(about.name)));
    }
    return KARST_OK;
}

static karst_status list_entity(const operation_call *call, karst_entity entity, json_t *list) {
    karst_entity_info info = {.struct_size = sizeof info};
    karst_transform world;
    TRY(kst_toolbox_check_time(call->toolbox));
    TRY(karst_entity_get(call->scene, entity, &info));
    TRY(karst_entity_world_transform(call->scene, entity, &world));
    json_t *object = json_pack("{so ss so s[]}", "entity", kst_json_entity(entity), "name", info.name, "position",
                               kst_json_point(world.position), "components");
    TRY(kst_json_append(list, object));
    if (info.parent.id) TRY(kst_json_put(object, "parent", kst_json_entity(info.parent)));
    if (!info.enabled) TRY(kst_json_put(object, "enabled", json_false()));
    TRY(put_components(call->scene, entity, json_object_get(object, "components")));
    const karst_placed_grid *placed = kst_placed(call->scene, entity);
    return placed ? put_grid(call, entity, placed, object) : KARST_OK;
}

static karst_status describe(operation_call *call) {
    enum { SKIP, LIMIT };
    const int64_t limit = call->given[LIMIT].is_given ? call->given[LIMIT].integer : USUAL_ENTITIES;
    karst_dbox box;
    TRY(karst_scene_bounds(call->scene, &box));
    TRY(reply(call, json_pack("{so so s[]}", "entityCount", json_count(karst_scene_count(call->scene)), "bounds",
                              json_of_dbox(box), "entities")));
    karst_entity entity = karst_scene_next(call->scene, (karst_entity){0});
    for (int64_t i = 0; entity.id && i < call->given[SKIP].integer; i++) entity = karst_scene_next(call->scene, entity);
    for (int64_t i = 0; entity.id && i < limit; i++, entity = karst_scene_next(call->scene, entity))
        TRY(list_entity(call, entity, json_object_get(call->result, "entities")));
    return entity.id ? kst_json_put(call->result, "next", kst_json_entity(entity)) : KARST_OK;
}

static const operation describe_operation = {
    .name = "describe",
    .summary = "Tells what the scene holds, and where: the place to start.",
    .returns = "`entityCount`, the `bounds` of what is loaded, and `entities`, parents first. Each has `entity`, "
               "`name`, its world "
               "`position`, `components` and any `parent`. A world or shape adds `blockSize`, `mesher`, any `size`, "
               "and either "
               "`generator` or `bounds`, `voxels` and its 8 commonest `blocks`. `next` is the first entity left out.",
    .result_type = "table",
    .params = (const param[]){{"skip", PARAM_INTEGER, .is_optional = true, .most = KARST_ENTITY_MAX,
                               .help = "How many entities to pass over first. Default: 0."},
                              {"limit", PARAM_INTEGER, .is_optional = true, .least = 1, .most = 100000,
                               .help = "The most entities to list. Default: 50."},
                              {0}},
    .run = describe,
};

const operation_group kst_survey_operations = {
    "Looking around", (const operation *const[]){&describe_operation, &bounds_operation, &count_operation,
                                                 &get_blocks_operation, &get_palette_operation, NULL}};
