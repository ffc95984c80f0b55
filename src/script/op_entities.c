// Operations that make, find and arrange entities.
#include "script/fields.h"
#include "script/grids.h"
#include "script/placing.h"
#include "script/toolbox.h"
#include "script/values.h"

#include <karst/component.h>

static karst_status spawn(operation_call *call) {
    enum { NAME, POSITION, ROTATION, PARENT };
    const argument *given = call->given;
    const karst_transform placed = {given[POSITION].point, kst_rotation_of_degrees(given[ROTATION].point), {1, 1, 1}};
    karst_entity made;
    TRY(karst_entity_spawn(
        call->scene,
        KARST_DESC(karst_entity_desc, .name = given[NAME].text, .parent = given[PARENT].entity, .transform = &placed),
        &made));
    const karst_status status = reply(call, kst_json_entity(made));
    if (status != KARST_OK) (void)karst_entity_despawn(call->scene, made, 0);
    return status;
}

static const operation spawn_operation = {
    .name = "spawn",
    .summary = "Makes an entity with no voxels: a marker, a parent for others, or a character to be.",
    .returns = "The entity.",
    .result_type = "karst.Entity",
    .effect = CHANGES_WHOLE,
    .params =
        (const param[]){
            {"name", PARAM_TEXT, .help = "What other calls may know it by. Default: none.", .is_optional = true},
            {"position", PARAM_POINT, .help = "In its parent's space. Default: the origin.", .is_optional = true},
            {"rotation", PARAM_POINT, .help = ROTATION_HELP " Default: none.", .is_optional = true},
            {"parent", PARAM_ENTITY, .help = "What it moves with. Default: nothing.", .is_optional = true},
            {0}},
    .run = spawn,
};

static karst_status find(operation_call *call) {
    enum { NAME, BELOW };
    const char *name = call->given[NAME].text;
    const karst_entity below = call->given[BELOW].entity;
    const karst_entity found =
        below.id ? karst_scene_find_path(call->scene, name, below) : kst_entity_find(call->scene, name);
    return reply(call, kst_json_entity(found));
}

static const operation find_operation = {
    .name = "find",
    .summary = "Finds an entity by a name, or by a path such as \"ship/mast\". Where names repeat, one with no parent "
               "comes first, here as in all operations.",
    .returns = "The entity, or nil.",
    .result_type = "karst.Entity?",
    .positional = 1,
    .params = (const param[]){{"name", PARAM_TEXT, .help = "A name, a path or \"#id\"."},
                              {"parent", PARAM_ENTITY, .help = "Takes the name as a path from this entity.",
                               .is_optional = true},
                              {0}},
    .run = find,
};

static karst_status list_entities(operation_call *call) {
    enum { NAME, PARENT, COMPONENT, HAS_VOXELS, SKIP, LIMIT };
    const argument *given = call->given;
    script_type type = {0};
    if (given[COMPONENT].is_given) TRY(kst_script_type_find(call->scene, given[COMPONENT].text, &type));
    int64_t skip = given[SKIP].integer, room = given[LIMIT].is_given ? given[LIMIT].integer : KARST_ENTITY_MAX;
    TRY(reply(call, json_array()));
    for (karst_entity each = {0}; room && (each = karst_scene_next(call->scene, each)).id;) {
        karst_entity_info info = {.struct_size = sizeof info};
        TRY(karst_entity_get(call->scene, each, &info));
        if (given[NAME].is_given && strcmp(info.name, given[NAME].text) != 0) continue;
        if (given[PARENT].is_given && info.parent.id != given[PARENT].entity.id) continue;
        if (type.id.id && !kst_script_type_is_on(call->scene, &type, each)) continue;
        if (given[HAS_VOXELS].is_given && given[HAS_VOXELS].flag != (kst_placed(call->scene, each) != NULL)) continue;
        if (skip-- > 0) continue;
        TRY(kst_toolbox_check_time(call->toolbox));
        TRY(kst_json_append(call->result, json_pack("{so ss}", "entity", kst_json_entity(each), "name", info.name)));
        room--;
    }
    return KARST_OK;
}

static const operation list_entities_operation = {
    .name = "listEntities",
    .summary = "Lists the entities, worlds and shapes included, each before its children.",
    .returns = "A list, with the `entity` and `name` of each.",
    .result_type = "{entity: karst.Entity, name: string}[]",
    .params = (const param[]){{"name", PARAM_TEXT, .help = "Only those with this name.", .is_optional = true},
                              {"parent", PARAM_ENTITY, .help = "Only this one's children.", .is_optional = true},
                              {"component", PARAM_TEXT, .help = "Only those with a component of this type.",
                               .is_optional = true},
                              {"hasVoxels", PARAM_BOOL, .help = "Only worlds and shapes or, if false, only the others.",
                               .is_optional = true},
                              {"skip", PARAM_INTEGER, .help = "How many to pass over first. Default: 0.",
                               .is_optional = true, .most = KARST_ENTITY_MAX},
                              {"limit", PARAM_INTEGER, .help = "The most to list. Default: all.", .is_optional = true,
                               .most = KARST_ENTITY_MAX},
                              {0}},
    .run = list_entities,
};

static karst_status get_entity(operation_call *call) {
    const karst_entity entity = call->given[0].entity;
    karst_entity_info info = {.struct_size = sizeof info};
    TRY(karst_entity_get(call->scene, entity, &info));
    TRY(reply(call, json_pack("{ss sb so sI so so so s[]}", "name", info.name, "enabled", info.enabled != 0, "parent",
                              kst_json_entity(info.parent), "children", (json_int_t)info.child_count, "position",
                              kst_json_point(info.transform.position), "rotation",
                              kst_json_point(kst_degrees_of_rotation(info.transform.rotation)), "scale",
                              kst_json_point(info.transform.scale), "components")));
    for (script_type type = {0}; kst_script_type_next(call->scene, &type);) {
        if (kst_script_type_is_on(call->scene, &type, entity))
            TRY(kst_json_append(json_object_get(call->result, "components"), json_string(type.desc.name)));
    }
    return KARST_OK;
}

static const operation get_entity_operation = {
    .name = "getEntity",
    .summary = "Reads an entity's own facts.",
    .returns = "`name`, `enabled`, `parent`, the count of `children`, the names of its `components`, and its "
               "`position`, `rotation` and `scale` in its parent's space.",
    .result_type = "table",
    .positional = 1,
    .params = (const param[]){ENTITY_TARGET, {0}},
    .run = get_entity,
};

static karst_status set_name(operation_call *call) {
    return karst_entity_set_name(call->scene, call->given[0].entity, call->given[1].text);
}

static const operation set_name_operation = {
    .name = "setName",
    .summary = "Gives an entity another name, which need not be unique.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET, {"name", PARAM_TEXT, .help = "The new name."}, {0}},
    .run = set_name,
};

static karst_status set_enabled(operation_call *call) {
    return karst_entity_set_enabled(call->scene, call->given[0].entity, call->given[1].flag);
}

static const operation set_enabled_operation = {
    .name = "setEnabled",
    .summary = "Turns an entity on or off. Pictures, rays and physics skip one that is off, and all below it.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET, {"enabled", PARAM_BOOL, .help = "True for on."}, {0}},
    .run = set_enabled,
};

static karst_status set_parent(operation_call *call) {
    enum { ENTITY, PARENT, KEEP_WORLD };
    const bool stays = !call->given[KEEP_WORLD].is_given || call->given[KEEP_WORLD].flag;
    return karst_entity_reparent(call->scene, call->given[ENTITY].entity, call->given[PARENT].entity,
                                 KARST_DESC(karst_reparent_desc, .flags = stays ? KARST_KEEP_WORLD : 0));
}

static const operation set_parent_operation = {
    .name = "setParent",
    .summary = "Has an entity move with another.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params =
        (const param[]){ENTITY_TARGET,
                        {"parent", PARAM_ENTITY, .help = "Default: none, which frees it.", .is_optional = true},
                        {"keepWorld", PARAM_BOOL,
                         .help = "Keeps its place in the world, rather than in its parent's space. Default: true.",
                         .is_optional = true},
                        {0}},
    .run = set_parent,
};

// The parameters of setPosition and setRotation.
enum { MOVED, AMOUNT, IS_RELATIVE, IS_IN_WORLD };

#define SPACE_PARAMS                                                                                                   \
    {"relative", PARAM_BOOL, .help = "Adds to what it has now. Default: false.", .is_optional = true}, {               \
        "inWorld", PARAM_BOOL, .help = "In the world's space, rather than its parent's. Default: false.",              \
                               .is_optional = true                                                                     \
    }

/// Gives an entity's own transform, and the same in the space that the call asks for, with its parent's there.
static karst_status read_spaces(const operation_call *call, karst_transform *own, karst_transform *parent,
                                karst_transform *asked) {
    karst_entity_info info = {.struct_size = sizeof info};
    TRY(karst_entity_get(call->scene, call->given[MOVED].entity, &info));
    *own = info.transform;
    *parent = IDENTITY_TRANSFORM;
    if (call->given[IS_IN_WORLD].flag && info.parent.id)
        TRY(karst_entity_world_transform(call->scene, info.parent, parent));
    *asked = transform_compose(parent, own);
    return KARST_OK;
}

static karst_status set_position(operation_call *call) {
    karst_transform own, parent, asked;
    TRY(read_spaces(call, &own, &parent, &asked));
    const dvec3 amount = call->given[AMOUNT].point;
    asked.position = call->given[IS_RELATIVE].flag ? dvec3_add(asked.position, amount) : amount;
    own.position = kst_transform_relative(&parent, &asked).position;
    return karst_entity_set_transform(call->scene, call->given[MOVED].entity, &own);
}

static const operation set_position_operation = {
    .name = "setPosition",
    .summary = "Sets an entity's position.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params =
        (const param[]){ENTITY_TARGET, {"position", PARAM_POINT, .help = "Where its origin goes."}, SPACE_PARAMS, {0}},
    .run = set_position,
};

static karst_status set_rotation(operation_call *call) {
    karst_transform own, parent, asked;
    TRY(read_spaces(call, &own, &parent, &asked));
    const karst_quat amount = kst_rotation_of_degrees(call->given[AMOUNT].point);
    asked.rotation = call->given[IS_RELATIVE].flag ? quat_multiply(amount, asked.rotation) : amount;
    own.rotation = kst_transform_relative(&parent, &asked).rotation;
    return karst_entity_set_transform(call->scene, call->given[MOVED].entity, &own);
}

static const operation set_rotation_operation = {
    .name = "setRotation",
    .summary = "Sets an entity's rotation about its origin.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET, {"rotation", PARAM_POINT, .help = ROTATION_HELP}, SPACE_PARAMS, {0}},
    .run = set_rotation,
};

static karst_status set_scale(operation_call *call) {
    karst_entity_info info = {.struct_size = sizeof info};
    TRY(karst_entity_get(call->scene, call->given[0].entity, &info));
    const double scale = call->given[1].number;
    info.transform.scale = (dvec3){scale, scale, scale};
    return karst_entity_set_transform(call->scene, call->given[0].entity, &info.transform);
}

static const operation set_scale_operation = {
    .name = "setScale",
    .summary = "Sets how large an entity and all below it are.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET,
                              {"scale", PARAM_NUMBER, .help = "1 is as it was made.", .least = 1e-6, .most = 1e6},
                              {0}},
    .run = set_scale,
};

static karst_status world_position(operation_call *call) {
    karst_transform world;
    TRY(karst_entity_world_transform(call->scene, call->given[0].entity, &world));
    const dvec3 point = point_in_world(&world, call->given[1].point);
    if (!dvec3_is_finite(point)) return FAIL(KARST_ERROR_LIMIT, "the position is too far out to be a number");
    return reply(call, kst_json_point(point));
}

static const operation world_position_operation = {
    .name = "worldPosition",
    .summary = "Tells where an entity is in the world, whatever it hangs from.",
    .returns = "The position.",
    .result_type = "{x: number, y: number, z: number}",
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET,
                              {"point", PARAM_POINT, .help = "A point of its own space. Default: its origin.",
                               .is_optional = true},
                              {0}},
    .run = world_position,
};

const operation_group kst_entity_operations = {
    "Entities", (const operation *const[]){&spawn_operation, &find_operation, &list_entities_operation,
                                           &get_entity_operation, &set_name_operation, &set_enabled_operation,
                                           &set_parent_operation, &set_position_operation, &set_rotation_operation,
                                           &set_scale_operation, &world_position_operation, NULL}};
