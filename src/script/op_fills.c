// Operations that edit many cells at once: boxes, spheres, lines and pastes.
#include "base/bits.h"
#include "base/vector.h"
#include "io/system_error.h"
#include "script/grids.h"
#include "script/toolbox.h"

#include <karst/edit.h>
#include <karst/world.h>

// The cost of a round shape, a paste or a coat follows its surface, and an edit cannot be stopped half way.
#define MOST_RADIUS 1024
#define MOST_LINE_AREA 0x1p22
#define MOST_SURFACE 0x1p26
#define MOST_PAINTED (UINT64_C(1) << 23)

/// Each edit ends with these parameters.
enum { MODE, MATCH, CLIP, WALLS };

#define RULE_PARAMS                                                                                                    \
    {"mode", PARAM_CHOICE, .is_optional = true, .choices = MODES,                                                      \
     .help = "Which cells may change: all, only air, only solid ones, or only `match`. Default: \"set\"."},            \
        {"match", PARAM_BLOCK, .is_optional = true, .help = "What \"replace\" replaces; it implies that mode."},       \
        {"clip", PARAM_BOOL, .is_optional = true,                                                                      \
         .help = "Drops what lies outside a sized grid, in place of failing. Default: false."},                        \
    {                                                                                                                  \
        "walls", PARAM_BLOCK, .is_optional = true, .help = "Coats the cells that a carve exposes. Default: nothing."   \
    }

#define FILLING                                                                                                        \
    {                                                                                                                  \
        "block", PARAM_BLOCK, .may_be_function = true,                                                                 \
                              .help = "What the cells become; \"air\" carves. In Lua, also a function(x, y, z, old) "  \
                                      "that gives a block, or nil or false to leave the cell, for up to 2^23 cells."   \
    }

#define CHANGED_CELLS                                                                                                  \
    .returns = "How many cells changed; nothing for a vast edit of an endless world.", .result_type = "integer?",      \
    .effect = CHANGES_WHOLE

static const char *const MODES[] = {"set", "intoAir", "paint", "replace", NULL};

/// It points into itself, so it must not move.
typedef struct edit_rules {
    karst_edit_desc desc;
    karst_edit_report report;
    karst_voxel walls;
} edit_rules;

static karst_voxel coat_wall(void *rules, karst_ivec3 cell, karst_voxel value) {
    (void)cell;
    (void)value;
    return ((const edit_rules *)rules)->walls;
}

static karst_status read_rules(const argument *given, edit_rules *rules) {
    const bool has_match = given[MATCH].is_given;
    const karst_edit_mode usual = has_match ? KARST_EDIT_REPLACE : KARST_EDIT_SET;
    *rules = (edit_rules){.desc = {.struct_size = sizeof rules->desc,
                                   .mode = given[MODE].is_given ? (karst_edit_mode)given[MODE].integer : usual,
                                   .match = given[MATCH].block,
                                   .flags = given[CLIP].flag ? KARST_EDIT_CLIP : 0,
                                   .wall_color = given[WALLS].is_given ? coat_wall : NULL,
                                   .user = rules,
                                   .report = &rules->report},
                          .report = {.struct_size = sizeof rules->report},
                          .walls = given[WALLS].block};
    if (has_match == (rules->desc.mode == KARST_EDIT_REPLACE)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the mode \"replace\" and match go together");
}

/// The result is made before the edit, so that nothing can fail after it.
static karst_status begin_edit(operation_call *call, const argument *given, edit_rules *rules) {
    TRY(read_rules(given, rules));
    return reply(call, json_integer(0));
}

static karst_status end_edit(operation_call *call, const edit_rules *rules, karst_status status) {
    (void)json_integer_set(call->result, (json_int_t)MIN(rules->report.changed, INT64_MAX));
    if (!rules->report.uncounted) return status;
    json_decref(call->result);
    call->result = NULL;
    return status;
}

/// Cells and what they become.
typedef struct batch {
    ARRAY(karst_ivec3) cells;
    word_array values;
} batch;

static karst_status reserve_batch(const operation_call *call, batch *writes, size_t count) {
    TRY(ARRAY_RESERVE(&call->toolbox->allocator, &writes->cells, count + 1));
    return ARRAY_RESERVE(&call->toolbox->allocator, &writes->values, count + 1);
}

/// Writes it if all has gone well, and frees it.
static karst_status end_batch(const operation_call *call, batch *writes, const edit_rules *rules, karst_status status) {
    if (status == KARST_OK)
        status = karst_grid_set_many(call->given->grid, writes->cells.items, writes->values.items, writes->values.count,
                                     &rules->desc);
    ARRAY_FREE(&call->toolbox->allocator, &writes->cells);
    ARRAY_FREE(&call->toolbox->allocator, &writes->values);
    return status;
}

static karst_status read_block(const operation_call *call, json_t *value, karst_voxel *block) {
    argument read;
    TRY(kst_argument_read(call->toolbox, &(param){.type = PARAM_BLOCK}, call->given->grid, value, &read));
    *block = read.block;
    return KARST_OK;
}

static bool list_cells(void *user, karst_box box, karst_voxel value) {
    (void)value;
    batch *writes = user;
    for (int32_t z = box.min.z; z <= box.max.z; z++) {
        for (int32_t y = box.min.y; y <= box.max.y; y++) {
            for (int32_t x = box.min.x; x <= box.max.x; x++)
                writes->cells.items[writes->cells.count++] = (karst_ivec3){x, y, z};
        }
    }
    return true;
}

static bool may_change(const karst_edit_desc *desc, karst_voxel old) {
    if (desc->mode == KARST_EDIT_REPLACE) return old == desc->match;
    return desc->mode == KARST_EDIT_SET || (old == KARST_AIR) == (desc->mode == KARST_EDIT_INTO_AIR);
}

/// Leaves `*value` alone if the function gives nil or false, as `isWall and "brick"` does.
static karst_status ask(const operation_call *call, const callback *paint, karst_ivec3 cell, karst_voxel *value) {
    json_t *answer = NULL;
    json_t *question =
        json_pack("[iiio]", cell.x, cell.y, cell.z, kst_json_block(karst_grid_blocks(call->given->grid), *value));
    karst_status status = question ? paint->call(paint, question, &answer) : no_memory();
    if (status == KARST_OK && answer && !json_is_null(answer) && !json_is_false(answer))
        status = read_block(call, answer, value);
    if (status != KARST_OK) kst_error_prefix("the function, at (%d, %d, %d)", cell.x, cell.y, cell.z);
    json_decref(question);
    json_decref(answer);
    return status;
}

/// Asks about every cell of `mask` before any is written, so a function is called once a cell, and may fail.
static karst_status gather_paint(const operation_call *call, const karst_grid *mask, const callback *paint,
                                 const karst_edit_desc *desc, batch *writes) {
    if (karst_grid_count(mask) > MOST_PAINTED)
        return FAIL(KARST_ERROR_LIMIT, "a function may colour up to 2^23 cells in one call; split the edit");
    TRY(reserve_batch(call, writes, (size_t)karst_grid_count(mask)));
    (void)karst_grid_visit(mask, NULL, list_cells, writes);
    karst_grid_get_many(call->given->grid, writes->cells.items, writes->cells.count, writes->values.items);
    for (size_t i = 0; i < writes->cells.count; i++) {
        const karst_voxel old = writes->values.items[i];
        karst_voxel value = old;
        if (i % 1024 == 0) TRY(kst_toolbox_check_time(call->toolbox));
        if (may_change(desc, old)) TRY(ask(call, paint, writes->cells.items[i], &value));
        if (value == old) continue;
        writes->cells.items[writes->values.count] = writes->cells.items[i];
        writes->values.items[writes->values.count++] = value;
    }
    return KARST_OK;
}

/// Draws the shape that a call's arguments after the target describe.
typedef karst_status shape_fn(karst_grid *grid, const argument *shape, karst_voxel value, const karst_edit_desc *desc);

static karst_status fill(operation_call *call, shape_fn *draw, const argument *block, const argument *given_rules) {
    edit_rules rules;
    TRY(begin_edit(call, given_rules, &rules));
    if (!block->function)
        return end_edit(call, &rules, draw(call->given->grid, call->given + 1, block->block, &rules.desc));
    karst_grid *mask;
    batch writes = {0};
    TRY(karst_grid_create(KARST_DESC(karst_grid_desc, .allocator = &call->toolbox->allocator), &mask));
    karst_status status = draw(mask, call->given + 1, KARST_RGB(0, 0, 0), NULL);
    if (status == KARST_OK) status = gather_paint(call, mask, block->function, &rules.desc, &writes);
    karst_grid_destroy(mask);
    return end_edit(call, &rules, end_batch(call, &writes, &rules, status));
}

static double surface_of(karst_box box) {
    const dvec3 span = dvec3_sub(dvec3_of_ivec3(box.max), dvec3_of_ivec3(box.min));
    const double x = fabs(span.x) + 1, y = fabs(span.y) + 1, z = fabs(span.z) + 1;
    return 2 * (x * y + y * z + z * x);
}

static karst_status draw_box(karst_grid *grid, const argument *shape, karst_voxel value, const karst_edit_desc *desc) {
    if (desc && desc->wall_color && surface_of((karst_box){shape[0].cell, shape[1].cell}) > MOST_SURFACE)
        return FAIL(KARST_ERROR_LIMIT, "with walls, the box's surface may be up to 2^26 cells; split it");
    return karst_grid_fill_box(grid, shape[0].cell, shape[1].cell, value, desc);
}

static karst_status fill_box(operation_call *call) {
    enum { GRID, FROM, TO, BLOCK, RULES };
    return fill(call, draw_box, &call->given[BLOCK], &call->given[RULES]);
}

static const operation fill_box_operation = {
    .name = "fillBox",
    .summary = "Fills or carves the box between two cells, both included. Its size hardly matters, but with `walls` "
               "its surface may be up to 2^26 cells.",
    CHANGED_CELLS,
    .positional = 4,
    .params = (const param[]){GRID_TARGET,
                              {"from", PARAM_CELL, .help = "One corner."},
                              {"to", PARAM_CELL, .help = "The opposite corner."},
                              FILLING,
                              RULE_PARAMS,
                              {0}},
    .run = fill_box,
};

static karst_status draw_sphere(karst_grid *grid, const argument *shape, karst_voxel value,
                                const karst_edit_desc *desc) {
    return karst_grid_fill_ball(grid, shape[0].cell, shape[1].number, value, desc);
}

static karst_status fill_sphere(operation_call *call) {
    enum { GRID, CENTER, RADIUS, BLOCK, RULES };
    return fill(call, draw_sphere, &call->given[BLOCK], &call->given[RULES]);
}

static const operation fill_sphere_operation = {
    .name = "fillSphere",
    .summary = "Fills or carves the cells that are no farther than a radius from one.",
    CHANGED_CELLS,
    .positional = 4,
    .params = (const param[]){GRID_TARGET,
                              {"center", PARAM_CELL, .help = "The middle cell."},
                              {"radius", PARAM_NUMBER, .most = MOST_RADIUS, .help = "In cells."},
                              FILLING,
                              RULE_PARAMS,
                              {0}},
    .run = fill_sphere,
};

static karst_status draw_capsule(karst_grid *grid, const argument *shape, karst_voxel value,
                                 const karst_edit_desc *desc) {
    const double radius = shape[2].number;
    const double length = dvec3_length(dvec3_sub(dvec3_of_ivec3(shape[0].cell), dvec3_of_ivec3(shape[1].cell)));
    if (length * (radius + 1) > MOST_LINE_AREA)
        return FAIL(KARST_ERROR_LIMIT, "its length times (radius + 1) may be up to 2^22; split it");
    return karst_grid_fill_capsule(grid, shape[0].cell, shape[1].cell, radius, value, desc);
}

static karst_status fill_capsule(operation_call *call) {
    enum { GRID, FROM, TO, RADIUS, BLOCK, RULES };
    return fill(call, draw_capsule, &call->given[BLOCK], &call->given[RULES]);
}

static const operation fill_capsule_operation = {
    .name = "fillCapsule",
    .summary = "Fills or carves a capsule: the cells that are no farther than a radius from the line between two. Its "
               "length times (radius + 1) may be up to 2^22.",
    CHANGED_CELLS,
    .positional = 5,
    .params = (const param[]){GRID_TARGET,
                              {"from", PARAM_CELL, .help = "One end."},
                              {"to", PARAM_CELL, .help = "The other end."},
                              {"radius", PARAM_NUMBER, .most = MOST_RADIUS,
                               .help = "In cells. From 0.75, a slanting line has no gaps."},
                              FILLING,
                              RULE_PARAMS,
                              {0}},
    .run = fill_capsule,
};

static karst_status read_write(const operation_call *call, json_t *item, const argument *usual, batch *writes) {
    json_t *own = json_array_size(item) == 4 ? json_array_get(item, 3) : NULL;
    const json_t *x = json_array_get(item, 0), *y = json_array_get(item, 1), *z = json_array_get(item, 2);
    if (!json_is_number(x) || !json_is_number(y) || !json_is_number(z)) own = NULL;
    argument cell;
    karst_voxel value = usual->block;
    if (own) {
        TRY(kst_cell_of_point((karst_dvec3){json_number_value(x), json_number_value(y), json_number_value(z)},
                              &cell.cell));
        TRY(read_block(call, own, &value));
    } else {
        TRY(kst_argument_read(call->toolbox, &(param){.type = PARAM_CELL}, NULL, item, &cell));
        if (!usual->is_given) return FAIL(KARST_ERROR_ARGUMENT, "it names no block, and there is no default block");
    }
    writes->cells.items[writes->cells.count++] = cell.cell;
    writes->values.items[writes->values.count++] = value;
    return KARST_OK;
}

static karst_status set_blocks(operation_call *call) {
    enum { GRID, CELLS, BLOCK, RULES };
    const json_t *list = call->given[CELLS].json;
    TRY(check_list("cells", list));
    edit_rules rules;
    batch writes = {0};
    TRY(begin_edit(call, &call->given[RULES], &rules));
    karst_status status = reserve_batch(call, &writes, json_array_size(list));
    for (size_t i = 0; status == KARST_OK && i < json_array_size(list); i++) {
        status = read_write(call, json_array_get(list, i), &call->given[BLOCK], &writes);
        if (status != KARST_OK) kst_error_prefix("cells: item %zu of %zu", i + 1, json_array_size(list));
    }
    return end_edit(call, &rules, end_batch(call, &writes, &rules, status));
}

static const operation set_blocks_operation = {
    .name = "setBlocks",
    .summary = "Writes many cells, in order.",
    CHANGED_CELLS,
    .positional = 3,
    .params = (const param[]){GRID_TARGET,
                              {"cells", PARAM_JSON,
                               .schema = "{\"type\": \"array\", \"items\": {\"type\": \"array\", \"minItems\": 3, "
                                         "\"maxItems\": 4, \"items\": {}}}",
                               .help = "Each is a list of x, y, z and, optionally, its block."},
                              {"block", PARAM_BLOCK, .is_optional = true, .help = "For the cells that name none."},
                              RULE_PARAMS,
                              {0}},
    .run = set_blocks,
};

/// The offset that brings the least corner of a box to `at` after an orientation, which only turns about Y.
static karst_status offset_to(karst_ivec3 at, karst_box box, karst_orientation orientation, karst_ivec3 *offset) {
    if (orientation >> 3) box = (karst_box){{box.min.z, box.min.y, box.min.x}, {box.max.z, box.max.y, box.max.x}};
    const dvec3 least = {orientation & KARST_MIRROR_X ? -1.0 - box.max.x : box.min.x,
                         orientation & KARST_MIRROR_Y ? -1.0 - box.max.y : box.min.y,
                         orientation & KARST_MIRROR_Z ? -1.0 - box.max.z : box.min.z};
    return error_at("the move", kst_cell_of_point(dvec3_sub(dvec3_of_ivec3(at), least), offset));
}

static karst_status paste(operation_call *call) {
    enum { GRID, SOURCE, AT, FROM, TO, TURNS, MIRROR, AIR, RULES };
    static const karst_orientation TURNED[] = {KARST_UPRIGHT, KARST_TURN_Y_90, KARST_TURN_Y_180, KARST_TURN_Y_270};
    const argument *given = call->given;
    karst_grid *source;
    karst_box box = {0};
    TRY(error_at("source", kst_grid_shown(call->scene, given[SOURCE].entity, &source)));
    TRY(kst_region_read(&given[FROM], &box));
    if (!given[FROM].is_given) TRY(kst_refuse_endless_whole(source));
    if (!given[FROM].is_given) TRY(karst_grid_bounds(source, &box));
    edit_rules rules;
    TRY(begin_edit(call, &given[RULES], &rules));
    if (box.min.x > box.max.x) return KARST_OK;
    if (surface_of(box) > MOST_SURFACE)
        return FAIL(KARST_ERROR_LIMIT, "the source box's surface may be up to 2^26 cells; give from and to");
    karst_paste_desc desc = {.struct_size = sizeof desc,
                             .orientation = TURNED[given[TURNS].integer & 3] ^
                                            (given[MIRROR].is_given ? 1 << given[MIRROR].integer : 0),
                             .flags = given[AIR].flag ? KARST_PASTE_AIR : 0,
                             .box = &box};
    TRY(offset_to(given[AT].cell, box, desc.orientation, &desc.offset));
    return end_edit(call, &rules, karst_grid_paste(given[GRID].grid, source, &desc, &rules.desc));
}

static const operation paste_operation = {
    .name = "paste",
    .summary = "Copies cells from any world or shape, the target too, cell for cell. Blocks are matched by name, and "
               "missing ones are added. The box's surface may be up to 2^26 cells.",
    CHANGED_CELLS,
    .positional = 3,
    .params =
        (const param[]){
            GRID_TARGET,
            {"source", PARAM_ENTITY, .help = "The world or shape to copy from."},
            {"cell", PARAM_CELL, .help = "Where the least corner of the copy goes."},
            REGION_PARAMS("the source's bounds"),
            {"turns", PARAM_INTEGER, .is_optional = true, .least = -3, .most = 3,
             .help = "Quarter turns, anticlockwise from above. Default: 0."},
            {"mirror", PARAM_CHOICE, .is_optional = true, .choices = (const char *const[]){"x", "y", "z", NULL},
             .help = "Reverses this axis, after turning. Default: none."},
            {"air", PARAM_BOOL, .is_optional = true, .help = "Whether the source's air carves. Default: false."},
            RULE_PARAMS,
            {0}},
    .run = paste,
};

static karst_status clear(operation_call *call) { return karst_grid_clear(call->given->grid, NULL); }

static const operation clear_operation = {
    .name = "clear",
    .summary = "Makes every cell air. The palette stays.",
    .effect = CHANGES_WHOLE,
    .positional = 1,
    .params = (const param[]){GRID_TARGET, {0}},
    .run = clear,
};

const operation_group kst_fill_operations = {
    "Building", (const operation *const[]){&fill_box_operation, &fill_sphere_operation, &fill_capsule_operation,
                                           &set_blocks_operation, &paste_operation, &clear_operation, NULL}};
