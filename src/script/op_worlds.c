// Operations that make and destroy worlds and shapes, and say what their blocks are.
#include "io/system_error.h"
#include "scene/scene.h"
#include "script/grids.h"
#include "script/op_physics.h"
#include "script/placing.h"
#include "script/toolbox.h"
#include "voxel/grid.h"

#include <karst/io.h>
#include <karst/physics.h>
#include <karst/world.h>

enum { MOST_SETTINGS = 256, NUMBER_BYTES = 32 };

// Both kinds start with these parameters.
enum { SIZE, BLOCK_SIZE, PALETTE, BLOCKS, MESHER, OWN_PARAMS };

#define GRID_PARAMS(usual_blocks)                                                                                      \
    {"size", PARAM_CELL, .is_optional = true,                                                                          \
     .help = "Its cells run from 0 to size - 1, and filling any other is an error. Default: no limit."},               \
        {"blockSize",   PARAM_NUMBER, .is_optional = true,                                                             \
         .least = 1e-6, .most = 1e6,  .help = "The side of a cell, in world units. Default: 1."},                      \
        {"palette", PARAM_JSON, .is_optional = true, .schema = PALETTE_SCHEMA,                                         \
         .help = "Names for colours or looks, as for setPalette."},                                                    \
        {"blocks", PARAM_TEXT, .is_optional = true,                                                                    \
         .help = "A block set's JSON file, or \"builtin:blocks\", to which the palette adds. Default: " usual_blocks}, \
    {                                                                                                                  \
        "mesher", PARAM_CHOICE, .is_optional = true, .choices = kst_mesher_names,                                      \
                                .help = "How flush and export make its meshes. Default: \"greedy\"."                   \
    }

static karst_status read_extent(const argument *size, karst_box *extent) {
    const karst_ivec3 sides = size->cell;
    *extent = (karst_box){{0, 0, 0}, {sides.x - 1, sides.y - 1, sides.z - 1}};
    if (!size->is_given || (sides.x > 0 && sides.y > 0 && sides.z > 0)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "size: it is (%d, %d, %d); each side must be 1 or more", sides.x, sides.y,
                sides.z);
}

static karst_status fill_blocks(const operation_call *call, karst_blocks *blocks) {
    const argument *given = call->given;
    if (given[BLOCKS].is_given) TRY(karst_blocks_load(blocks, given[BLOCKS].text));
    return given[PALETTE].is_given ? kst_palette_apply(call->toolbox, blocks, given[PALETTE].json) : KARST_OK;
}

static karst_status show_grid(const operation_call *call, karst_grid *grid, const karst_entity_desc *desc,
                              karst_entity *entity) {
    karst_grid_id id;
    TRY(karst_scene_add_grid(call->scene, grid, KARST_DESC(karst_scene_grid_desc, .name = desc->name), &id));
    TRY(karst_entity_spawn(call->scene, desc, entity));
    TRY(karst_entity_show(call->scene, *entity, id, number_or(&call->given[BLOCK_SIZE], 1)));
    return karst_entity_set_mesher(call->scene, *entity, (karst_mesher)call->given[MESHER].integer);
}

enum { GENERATOR = OWN_PARAMS, SETTINGS };

static karst_status create_generator(const operation_call *call, karst_blocks *blocks, karst_generator **generator) {
    json_t *object = call->given[SETTINGS].json;
    karst_setting settings[MOST_SETTINGS];
    char numbers[MOST_SETTINGS][NUMBER_BYTES];
    if (json_object_size(object) > MOST_SETTINGS || json_array_size(object) ||
        (object && !json_is_object(object) && !json_is_array(object)))
        return FAIL(KARST_ERROR_ARGUMENT, "settings: it must be a table of up to %d keys", MOST_SETTINGS);
    uint32_t count = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at), count++) {
        const json_t *value = json_object_iter_value(at);
        settings[count] = (karst_setting){json_object_iter_key(at), numbers[count]};
        if (json_is_string(value)) {
            settings[count].value = json_string_value(value);
        } else if (json_is_integer(value)) {
            (void)snprintf(numbers[count], NUMBER_BYTES, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        } else if (json_is_real(value)) {
            (void)snprintf(numbers[count], NUMBER_BYTES, "%.17g", json_real_value(value));
        } else {
            return FAIL(KARST_ERROR_ARGUMENT, "settings: %s: it must be a number or text", settings[count].key);
        }
    }
    return karst_generator_create(KARST_DESC(karst_generator_desc,
                                             .name = call->given[GENERATOR].integer ? "layered" : "natural",
                                             .settings = settings, .setting_count = count, .blocks = blocks,
                                             .allocator = &call->toolbox->allocator),
                                  generator);
}

/// Makes a grid whose set starts as a copy of `usual`, or else as the built-in one, unless the call gives blocks.
static karst_status create_grid(const operation_call *call, const karst_blocks *usual, bool is_endless,
                                karst_grid **grid) {
    const argument *given = call->given;
    const karst_allocator *allocator = &call->toolbox->allocator;
    karst_box box;
    TRY(read_extent(&given[SIZE], &box));
    const karst_box *extent = given[SIZE].is_given ? &box : NULL;
    karst_blocks *blocks;
    karst_generator *generator = NULL;
    TRY(karst_blocks_create(KARST_DESC(karst_blocks_desc, .allocator = allocator), &blocks));
    karst_status status = KARST_OK;
    if (!given[BLOCKS].is_given && (is_endless || !given[PALETTE].is_given))
        status = usual ? karst_blocks_replace(blocks, usual) : karst_blocks_add_builtin(blocks);
    if (status == KARST_OK) status = fill_blocks(call, blocks);
    if (status == KARST_OK && is_endless) status = create_generator(call, blocks, &generator);
    if (status == KARST_OK) {
        status =
            is_endless
                ? karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator, .extent = extent),
                                            grid)
                : karst_grid_create(
                      KARST_DESC(karst_grid_desc, .extent = extent, .blocks = blocks, .allocator = allocator), grid);
    }
    karst_generator_destroy(generator);
    karst_blocks_destroy(blocks);
    return status;
}

static karst_status refuse_change(const char *what) {
    return FAIL(KARST_ERROR_CONFLICT, "the world exists already, with another %s; destroy it to start again", what);
}

static karst_status check_same_generator(const operation_call *call, const karst_grid *grid) {
    karst_generator_desc held = {.struct_size = sizeof held}, asked = {.struct_size = sizeof asked};
    if (!karst_grid_generator(grid)) return refuse_change("generator");
    TRY(karst_generator_describe(karst_grid_generator(grid), &held));
    karst_generator *generator;
    TRY(create_generator(call, karst_grid_blocks(grid), &generator));
    const karst_status status = karst_generator_describe(generator, &asked);
    bool is_same =
        status == KARST_OK && strcmp(held.name, asked.name) == 0 && held.setting_count == asked.setting_count;
    for (uint32_t i = 0; is_same && i < held.setting_count; i++)
        is_same = strcmp(held.settings[i].value, asked.settings[i].value) == 0;
    karst_generator_destroy(generator);
    return status != KARST_OK || is_same ? status : refuse_change("generator");
}

static karst_status reopen_world(const operation_call *call, karst_entity world) {
    const argument *given = call->given;
    karst_grid *grid;
    karst_box box;
    TRY(error_at(WORLD_NAME, kst_grid_shown(call->scene, world, &grid)));
    TRY(read_extent(&given[SIZE], &box));
    const region extent = region_of_box(box);
    if (given[SIZE].is_given && memcmp(&extent, &grid->extent, sizeof extent) != 0) return refuse_change("size");
    if (given[BLOCK_SIZE].is_given && given[BLOCK_SIZE].number != kst_placed(call->scene, world)->voxel_size)
        return refuse_change("blockSize");
    TRY(fill_blocks(call, karst_grid_blocks(grid)));
    if (given[GENERATOR].is_given) TRY(check_same_generator(call, grid));
    return given[MESHER].is_given ? karst_entity_set_mesher(call->scene, world, (karst_mesher)given[MESHER].integer)
                                  : KARST_OK;
}

static karst_status create_world(operation_call *call) {
    const bool is_endless = call->given[GENERATOR].is_given;
    if (call->given[SETTINGS].is_given && !is_endless) return FAIL(KARST_ERROR_ARGUMENT, "settings need a generator");
    karst_entity world = karst_scene_find_path(call->scene, WORLD_NAME, (karst_entity){0});
    if (world.id) {
        TRY(reopen_world(call, world));
        return reply(call, kst_json_entity(world));
    }
    karst_grid *grid;
    TRY(create_grid(call, NULL, is_endless, &grid));
    const karst_status status = show_grid(call, grid, KARST_DESC(karst_entity_desc, .name = WORLD_NAME), &world);
    karst_grid_destroy(grid);
    TRY(status);
    TRY(karst_entity_set_collider(call->scene, world, KARST_DESC(karst_collider, .shape = KARST_SHAPE_VOXELS)));
    return reply(call, kst_json_entity(world));
}

static const operation create_world_operation = {
    .name = "createWorld",
    .summary = "Makes the scene's default world, named \"world\" and with no parent, which is solid to bodies. +Y is "
               "up. If there is one, "
               "it is returned with the palette added; another size, blockSize or generator is then an error.",
    .returns = "The world.",
    .result_type = "karst.Entity",
    .effect = CHANGES,
    .params =
        (const param[]){
            GRID_PARAMS("the built-in blocks if there is a generator or no palette."),
            {"generator", PARAM_CHOICE, .is_optional = true,
             .choices = (const char *const[]){"natural", "layered", NULL},
             .help = "Fills it with endless terrain. Default: it starts empty."},
            {"settings", PARAM_JSON, .is_optional = true,
             .schema = "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"integer\", \"string\"]}}",
             .help = "The generator's, such as seed, relief and feature_size."},
            {0}},
    .run = create_world,
};

static karst_status create_shape(operation_call *call) {
    enum { NAME = OWN_PARAMS, POSITION, ROTATION, PARENT, PHYSICS };
    const argument *given = call->given;
    const karst_transform placed = {given[POSITION].point, kst_rotation_of_degrees(given[ROTATION].point), {1, 1, 1}};
    const karst_placed_grid *world =
        kst_placed(call->scene, karst_scene_find(call->scene, WORLD_NAME, (karst_entity){0}));
    karst_grid *grid;
    karst_entity shape = {0};
    TRY(create_grid(call, world ? karst_grid_blocks(karst_scene_grid(call->scene, world->grid)) : NULL, false, &grid));
    const karst_status status = show_grid(
        call, grid,
        KARST_DESC(karst_entity_desc, .name = given[NAME].text, .parent = given[PARENT].entity, .transform = &placed),
        &shape);
    karst_grid_destroy(grid);
    TRY(status);
    TRY(kst_physics_set_kind(call->scene, shape, (physics_kind)given[PHYSICS].integer));
    return reply(call, kst_json_entity(shape));
}

static const operation create_shape_operation = {
    .name = "createShape",
    .summary =
        "Makes an entity with an empty grid of its own, which can be moved, parented, given physics and destroyed.",
    .returns = "The shape.",
    .result_type = "karst.Entity",
    .effect = CHANGES,
    .params =
        (const param[]){
            GRID_PARAMS("with no palette, a copy of the world's blocks, or else the built-in ones."),
            {"name", PARAM_TEXT, .is_optional = true, .help = "What other calls may know it by. Default: none."},
            {"position", PARAM_POINT, .is_optional = true,
             .help = "Where cell (0, 0, 0) starts, in its parent's space. Default: the origin."},
            {"rotation", PARAM_POINT, .is_optional = true, .help = ROTATION_HELP " Default: none."},
            {"parent", PARAM_ENTITY, .is_optional = true, .help = "What it moves with. Default: nothing."},
            {"physics", PARAM_CHOICE, .is_optional = true, .choices = kst_physics_kinds,
             .help = "A dynamic shape falls, a static one is only solid, and a kinematic one keeps its velocity. "
                     "Default: \"none\"."},
            {0}},
    .run = create_shape,
};

static karst_status set_palette(operation_call *call) {
    return kst_palette_apply(call->toolbox, karst_grid_blocks(call->given[0].grid), call->given[1].json);
}

static const operation set_palette_operation = {
    .name = "setPalette",
    .summary = "Adds named blocks, or changes them in all the cells that hold them. Other names stay.",
    .effect = CHANGES,
    .positional = 2,
    .params =
        (const param[]){GRID_TARGET,
                        {"palette", PARAM_JSON, .schema = PALETTE_SCHEMA,
                         .help =
                             "For each name, \"#rrggbb\", sRGB red, green and blue from 0 to 1, or a look with any of: "
                             "color, like (another block), material (smoothness, metal, emission, transparency, "
                             "strength, weight), glow, shape (\"slab\", \"post\", \"stairs_east\"...), texture, tags, "
                             "collides, walkable, liquid, smooth, and the other keys of a block file."},
                        {0}},
    .run = set_palette,
};

static karst_status set_mesher(operation_call *call) {
    return karst_entity_set_mesher(call->scene, call->given[0].entity, (karst_mesher)call->given[1].integer);
}

static const operation set_mesher_operation = {
    .name = "setMesher",
    .summary = "Chooses how flush and export make its meshes. The choice is saved.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){GRID_TARGET,
                              {"mesher", PARAM_CHOICE, .choices = kst_mesher_names,
                               .help = "\"greedy\" merges faces, \"simple\" does not, \"smooth\" rounds all off, and "
                                       "\"hybrid\" only smooth blocks."},
                              {0}},
    .run = set_mesher,
};

static karst_status destroy(operation_call *call) {
    karst_scene *scene = call->scene;
    ARRAY(karst_grid_id) shown = {0};
    uint32_t top;
    karst_status status = kst_entity_slot(scene, call->given->entity, &top);
    for (uint32_t slot = top; status == KARST_OK && slot != SCENE_SLOT; slot = slot_after(scene, slot, top)) {
        if (placed_at(scene, slot)) status = ARRAY_PUSH(&scene->allocator, &shown, placed_at(scene, slot)->grid);
    }
    if (status == KARST_OK) status = karst_entity_despawn(scene, call->given->entity, 0);
    for (size_t i = 0; status == KARST_OK && i < shown.count; i++) {
        const scene_grid *held = kst_scene_grid(scene, shown.items[i].id);
        if (held && !held->users) status = karst_scene_remove_grid(scene, shown.items[i]);
    }
    ARRAY_FREE(&scene->allocator, &shown);
    return status;
}

static const operation destroy_operation = {
    .name = "destroy",
    .summary = "Removes an entity, all below it, and the voxels that only they showed.",
    .effect = CHANGES_WHOLE,
    .positional = 1,
    .params = (const param[]){ENTITY_TARGET, {0}},
    .run = destroy,
};

static karst_status exists(operation_call *call) {
    return reply(call, json_boolean(karst_entity_exists(call->scene, call->given->entity)));
}

static const operation exists_operation = {
    .name = "exists",
    .summary = "Tells whether an entity is in the scene.",
    .returns = "False for a destroyed handle or an unknown name.",
    .result_type = "boolean",
    .positional = 1,
    .params = (const param[]){{"target", PARAM_ENTITY, .may_be_gone = true, .help = "The entity."}, {0}},
    .run = exists,
};

const operation_group kst_world_operations = {
    "Worlds and shapes",
    (const operation *const[]){&create_world_operation, &create_shape_operation, &set_palette_operation,
                               &set_mesher_operation, &destroy_operation, &exists_operation, NULL}};
