// Operations that read and write files.
#include "io/formats.h"
#include "io/loading.h"
#include "script/graft.h"
#include "script/grids.h"
#include "script/placing.h"
#include "script/toolbox.h"

#include <karst/io.h>
#include <karst/physics.h>

#define NOTES "`notes`, a list of what was left out, guessed or changed"

static void hear_note(void *user, const char *text) {
    const operation_call *call = user;
    (void)json_array_append_new(json_object_get(call->result, "notes"), json_string(text));
    if (call->toolbox->note) call->toolbox->note(call->toolbox->user, text);
}

static bool goes_on(void *user, double fraction) {
    (void)fraction;
    return kst_toolbox_check_time(((const operation_call *)user)->toolbox) == KARST_OK;
}

static karst_status begin_notes(operation_call *call) { return reply(call, json_pack("{s[]}", "notes")); }

// Both ways to read a file start with these parameters.
enum {
    PATH,
    FROM,
    TO,
    BLOCK_SIZE,
    KEEP_SCENE,
    FRAME,
    RESOLUTION,
    SOLID,
    RESOURCE_PACK,
    SKIP_DAMAGED,
    COLOR_MAP,
    WHITE_HEIGHT,
    OWN_PARAMS
};

#define LOAD_PARAMS                                                                                                      \
    {"path", PARAM_TEXT,                                                                                                 \
     .help = "A file of any format that Karst reads, such as .karst, .vox, .schem, .glb or a heightmap."},               \
        REGION_PARAMS("all; not for a saved scene"),                                                                     \
        {"blockSize",   PARAM_NUMBER, .is_optional = true,                                                               \
         .least = 1e-6, .most = 1e6,  .help = "The side of a cell, in world units; not for a saved scene. Default: 1."}, \
        {"keepScene", PARAM_BOOL, .is_optional = true,                                                                   \
         .help = "For .vox: named entities in place of one grid. Default: false."},                                      \
        {"frame", PARAM_INTEGER, .is_optional = true, .most = UINT32_MAX,                                                \
         .help = "For an animated .vox. Default: 0."},                                                                   \
        {"resolution", PARAM_INTEGER, .is_optional = true,                                                               \
         .least = 1,   .most = 8192,  .help = "For a mesh: cells along its longest side. Default: 256."},                \
        {"solid", PARAM_BOOL, .is_optional = true, .help = "For a mesh: fills its inside. Default: false."},             \
        {"resourcePack", PARAM_TEXT, .is_optional = true,                                                                \
         .help = "For Minecraft: a zip file or folder with the blocks' looks."},                                         \
        {"skipDamaged", PARAM_BOOL, .is_optional = true,                                                                 \
         .help = "For Minecraft: notes damaged chunks and goes on. Default: false."},                                    \
        {"colorMap", PARAM_TEXT, .is_optional = true, .help = "For a heightmap: the picture that colours it."}, {        \
        "whiteHeight", PARAM_INTEGER, .is_optional = true, .least = 1, .most = UINT16_MAX,                               \
                                      .help = "For a heightmap: the y that white reaches. Default: 255."                 \
    }

static karst_status read_scene(operation_call *call, karst_scene **scene) {
    const argument *given = call->given;
    karst_box box = {0};
    TRY(kst_region_read(&given[FROM], &box));
    TRY(begin_notes(call));
    const uint32_t flags = (given[KEEP_SCENE].flag ? KARST_LOAD_KEEP_SCENE : 0) |
                           (given[SOLID].flag ? KARST_LOAD_SOLID : 0) |
                           (given[SKIP_DAMAGED].flag ? KARST_LOAD_SKIP_DAMAGED : 0);
    return karst_scene_load(
        given[PATH].text,
        KARST_DESC(karst_load_desc, .frame = (uint32_t)given[FRAME].integer, .allocator = &call->toolbox->allocator,
                   .progress = goes_on, .note = hear_note, .user = call, .voxel_size = given[BLOCK_SIZE].number,
                   .flags = flags, .resolution = (uint32_t)given[RESOLUTION].integer,
                   .box = given[FROM].is_given ? &box : NULL, .resource_pack = given[RESOURCE_PACK].text,
                   .color_map = given[COLOR_MAP].text, .white_height = (uint32_t)given[WHITE_HEIGHT].integer),
        scene);
}

/// A file of bare voxels gives one entity with no name, which scripts could not reach.
static karst_status make_lone_grid_the_world(karst_scene *scene) {
    const karst_entity only = karst_scene_next(scene, (karst_entity){0});
    karst_entity_info info = {.struct_size = sizeof info};
    if (!kst_scene_only_grid(scene)) return KARST_OK;
    TRY(karst_entity_get(scene, only, &info));
    if (info.name[0]) return KARST_OK;
    TRY(karst_entity_set_name(scene, only, WORLD_NAME));
    return karst_entity_set_collider(scene, only, KARST_DESC(karst_collider, .shape = KARST_SHAPE_VOXELS));
}

static karst_status load(operation_call *call) {
    karst_scene *scene;
    TRY(read_scene(call, &scene));
    const karst_status status = make_lone_grid_the_world(scene);
    if (status == KARST_OK) return kst_toolbox_replace_scene(call->toolbox, scene);
    karst_scene_destroy(scene);
    return status;
}

static const operation load_operation = {
    .name = "load",
    .summary = "Replaces the scene with a file's, which ends all handles and the undo history. A file of one unnamed "
               "grid becomes the world.",
    .returns = NOTES ".",
    .result_type = "{notes: string[]}",
    .effect = CHANGES_WHOLE,
    .positional = 1,
    .params = (const param[]){LOAD_PARAMS, {0}},
    .run = load,
};

static karst_status import(operation_call *call) {
    enum { NAME = OWN_PARAMS, POSITION, ROTATION, PARENT };
    const argument *given = call->given;
    const karst_transform placed = {.position = given[POSITION].point,
                                    .rotation = kst_rotation_of_degrees(given[ROTATION].point),
                                    .scale = {1, 1, 1}};
    karst_scene *scene;
    karst_entity root = {0};
    TRY(read_scene(call, &scene));
    const karst_status status = kst_scene_graft(
        call->scene, scene,
        KARST_DESC(karst_entity_desc, .name = given[NAME].text, .parent = given[PARENT].entity, .transform = &placed),
        &root);
    karst_scene_destroy(scene);
    TRY(status);
    return kst_json_put(call->result, "entity", kst_json_entity(root));
}

static const operation import_operation = {
    .name = "import",
    .summary =
        "Adds a file to the scene: one grid as a shape, and anything more as an entity with the file's below it. "
        "The file's environment and other settings are left out.",
    .returns = "`entity`, and " NOTES ".",
    .result_type = "{entity: karst.Entity, notes: string[]}",
    .effect = CHANGES,
    .positional = 1,
    .params =
        (const param[]){LOAD_PARAMS,
                        {"name", PARAM_TEXT, .is_optional = true, .help = "The new entity's. Default: none."},
                        {"position", PARAM_POINT, .is_optional = true,
                         .help = "Where the file's origin goes, in the parent's space. Default: the origin."},
                        {"rotation", PARAM_POINT, .is_optional = true, .help = ROTATION_HELP " Default: none."},
                        {"parent", PARAM_ENTITY, .is_optional = true, .help = "What it moves with. Default: nothing."},
                        {0}},
    .run = import,
};

static karst_status write_scene(operation_call *call, const karst_scene *scene, uint32_t flags) {
    TRY(begin_notes(call));
    return karst_scene_save(
        scene, call->given[PATH].text,
        KARST_DESC(karst_save_desc, .flags = flags, .progress = goes_on, .note = hear_note, .user = call));
}

static karst_status save(operation_call *call) { return write_scene(call, call->scene, 0); }

static const operation save_operation = {
    .name = "save",
    .summary =
        "Writes the whole scene. Karst's own formats keep all of it: cells, palettes, sizes, physics and settings.",
    .returns = NOTES ".",
    .result_type = "{notes: string[]}",
    .positional = 1,
    .params = (const param[]){{"path", PARAM_OUTPUT,
                               .help = "It ends in .karst, .karst.zst, .karstworld or .json, or as for export."},
                              {0}},
    .run = save,
};

static karst_status isolate(const operation_call *call, const argument *target, karst_scene **alone) {
    karst_grid *part;
    karst_mesher mesher;
    TRY(karst_entity_mesher(call->scene, target->entity, &mesher));
    TRY(kst_region_copy(target->grid, &call->given[FROM], &part));
    TRY(kst_grid_wrap(
        part, KARST_DESC(karst_load_desc, .voxel_size = kst_placed(call->scene, target->entity)->voxel_size), alone));
    const file_format *format;
    TRY(kst_format_of_path(call->given[PATH].text, &format));
    return format->is_mesh ? karst_entity_set_mesher(*alone, karst_scene_next(*alone, (karst_entity){0}), mesher)
                           : KARST_OK;
}

static karst_status export(operation_call *call) {
    enum { TARGET = TO + 1, FLATTEN, WATERTIGHT, CENTER };
    const argument *given = call->given;
    if ((given[FROM].is_given || given[TO].is_given) && !given[TARGET].is_given)
        return FAIL(KARST_ERROR_ARGUMENT, "from and to need a target");
    const uint32_t flags = (given[FLATTEN].flag ? KARST_SAVE_FLATTEN : 0) |
                           (given[WATERTIGHT].flag ? KARST_SAVE_WATERTIGHT : 0) |
                           (given[CENTER].flag ? KARST_SAVE_CENTER : 0);
    karst_scene *alone = NULL;
    karst_status status = given[TARGET].is_given ? isolate(call, &given[TARGET], &alone) : KARST_OK;
    if (status == KARST_OK) status = write_scene(call, alone ? alone : call->scene, flags);
    karst_scene_destroy(alone);
    return status;
}

static const operation export_operation = {
    .name = "export",
    .summary = "Writes the scene, or one world or shape, for other programs. An endless world needs target, from and "
               "to. Meshes are made by each entity's mesher.",
    .returns = NOTES ".",
    .result_type = "{notes: string[]}",
    .positional = 1,
    .params =
        (const param[]){
            {"path", PARAM_OUTPUT, .help = "It ends in .glb, .gltf, .obj, .vox, .schem or .csv, or as for save."},
            REGION_PARAMS("all of the target"),
            {"target", PARAM_GRID, .is_optional = true, .help = "Only this one's cells, unmoved. Default: the scene."},
            {"flatten", PARAM_BOOL, .is_optional = true, .help = "Merges all into one grid. Default: false."},
            {"watertight", PARAM_BOOL, .is_optional = true, .help = "For a mesh: no T-junctions. Default: false."},
            {"center", PARAM_BOOL, .is_optional = true,
             .help = "For a mesh: puts its middle at the origin. Default: false."},
            {0}},
    .run = export,
};

const operation_group kst_file_operations = {
    "Files", (const operation *const[]){&save_operation, &load_operation, &import_operation, &export_operation, NULL}};
