// Operations on characters.
#include "script/op_physics.h"
#include "script/values.h"

#include <karst/character.h>

static const char *const modes[] = {"walk", "fly", "noclip", "none", NULL};
enum { NO_CHARACTER = KARST_CHARACTER_NOCLIP + 1 };

/// The numbers that may be set: a parameter's name, the member, and its help.
#define SETTINGS(EACH)                                                                                                 \
    EACH("radius", radius, "Half its width. At first: 0.4.")                                                           \
    EACH("height", height, "At first: 1.8. Its eyes keep their share of it.")                                          \
    EACH("maxStep", max_step, "The highest ledge that it walks up. At first: 1.05.")                                   \
    EACH("steepest", steepest, "The greatest rise over run that it stands on. At first: 1.2.")                         \
    EACH("gravity", gravity, "At first: 24.")                                                                          \
    EACH("jumpSpeed", jump_speed, "At first: 9.")                                                                      \
    EACH("walkSpeed", walk_speed, "At first: 6.")                                                                      \
    EACH("swimSpeed", swim_speed, "At first: 4.")                                                                      \
    EACH("flySpeed", fly_speed, "At first: 12.")                                                                       \
    EACH("mass", mass, "With which it weighs on a body. At first: 80.")                                                \
    EACH("strength", strength, "The greatest force with which it pushes one. At first: 2000.")

#define AS_PARAM(name, member, text) {name, PARAM_NUMBER, .help = (text), .is_optional = true},
#define AS_MEMBER(name, member, text) {name, offsetof(karst_character, member)},

static const struct {
    const char *name;
    size_t offset;
} settings[] = {SETTINGS(AS_MEMBER)};

enum { SETTING_COUNT = sizeof settings / sizeof *settings };

static double *setting_of(karst_character *character, size_t index) {
    return (double *)((char *)character + settings[index].offset);
}

bool kst_is_character(const karst_scene *scene, karst_entity entity) {
    const karst_component type = karst_component_find(scene, "karst.character");
    const void *data = NULL;
    return type.id && karst_component_get(scene, entity, type, &data) == KARST_OK && data;
}

static karst_status set_character(operation_call *call) {
    enum { ENTITY, MODE, FIRST_SETTING };
    const argument *given = call->given;
    const karst_entity entity = given[ENTITY].entity;
    if (given[MODE].integer == NO_CHARACTER) return karst_entity_set_character(call->scene, entity, NULL);
    karst_character next = {.struct_size = sizeof next};
    karst_transform world;
    TRY(karst_entity_world_transform(call->scene, entity, &world));
    TRY(kst_is_character(call->scene, entity) ? karst_entity_character(call->scene, entity, &next)
                                              : karst_character_init(&next, world.position));
    const double old_height = next.height;
    if (given[MODE].is_given) next.mode = (karst_character_mode)given[MODE].integer;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        *setting_of(&next, i) = number_or(&given[FIRST_SETTING + i], *setting_of(&next, i));
    next.eye_height *= next.height / old_height;
    TRY(karst_entity_set_character(call->scene, entity, &next));
    return kst_physics_check_mover(call->scene, entity);
}

static const operation set_character_operation = {
    .name = "setCharacter",
    .summary =
        "Makes an entity a character, or changes one: an upright box that walks, jumps and swims in `step`, with "
        "its feet at the entity's origin. What is left out stays as it is. Units are the world's, and seconds.",
    .effect = CHANGES,
    .positional = 1,
    .params = (const param[]){ENTITY_TARGET,
                              {"mode", PARAM_CHOICE,
                               .help = "Noclip flies through everything, and none ends the character. At first: walk.",
                               .is_optional = true, .choices = modes},
                              SETTINGS(AS_PARAM){0}},
    .run = set_character,
};

static karst_status get_character(operation_call *call) {
    static const struct {
        const char *name;
        uint32_t bit;
    } states[] = {{"onGround", KARST_ON_GROUND}, {"hitHead", KARST_HIT_HEAD},
                  {"hitWall", KARST_HIT_WALL},   {"jumped", KARST_JUMPED},
                  {"swimming", KARST_SWIMMING},  {"eyesUnderWater", KARST_EYES_UNDER_WATER},
                  {"buried", KARST_BURIED}};
    if (!kst_is_character(call->scene, call->given[0].entity)) return KARST_OK;
    karst_character now = {.struct_size = sizeof now};
    TRY(karst_entity_character(call->scene, call->given[0].entity, &now));
    const karst_entity ride = karst_entity_exists(call->scene, now.ride) ? now.ride : (karst_entity){0};
    TRY(reply(call, json_pack("{ss so so so so}", "mode", modes[now.mode], "position", kst_json_point(now.position),
                              "eye", kst_json_point(karst_character_eye(&now)), "velocity",
                              kst_json_point(now.velocity), "ride", kst_json_entity(ride))));
    for (size_t i = 0; i < sizeof states / sizeof *states; i++)
        TRY(kst_json_put(call->result, states[i].name, json_boolean(now.state & states[i].bit)));
    for (size_t i = 0; i < SETTING_COUNT; i++)
        TRY(kst_json_put(call->result, settings[i].name, json_real(*setting_of(&now, i))));
    return KARST_OK;
}

static const operation get_character_operation = {
    .name = "getCharacter",
    .summary = "Reads a character.",
    .returns =
        "All that `setCharacter` sets; `position`, `eye` and `velocity` in the world; `ride`, what it stands on; and "
        "from the latest step `onGround`, `hitHead`, `hitWall`, `jumped`, `swimming`, `eyesUnderWater` and `buried`. "
        "Nil if the entity is no character.",
    .result_type = "table?",
    .positional = 1,
    .params = (const param[]){ENTITY_TARGET, {0}},
    .run = get_character,
};

static karst_status steer(operation_call *call) {
    enum { ENTITY, DIRECTION, JUMP, SINK };
    const argument *given = call->given;
    const uint32_t buttons = (given[JUMP].flag ? KARST_BUTTON_JUMP : 0U) | (given[SINK].flag ? KARST_BUTTON_SINK : 0U);
    return karst_entity_steer(call->scene, given[ENTITY].entity, given[DIRECTION].point, buttons);
}

static const operation steer_operation = {
    .name = "steer",
    .summary = "Tells a character where to go in the steps to come, until it is steered again.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params =
        (const param[]){
            ENTITY_TARGET,
            {"direction", PARAM_POINT,
             .help = "In the world. A length of 1 or more is full speed, and Y counts only in flight."},
            {"jump", PARAM_BOOL, .help = "Held, it jumps once, or swims or flies up. Default: false.",
             .is_optional = true},
            {"sink", PARAM_BOOL, .help = "Held, it dives or flies down. Default: false.", .is_optional = true},
            {0}},
    .run = steer,
};

static karst_status teleport(operation_call *call) {
    return karst_entity_teleport(call->scene, call->given[0].entity, call->given[1].point);
}

static const operation teleport_operation = {
    .name = "teleport",
    .summary = "Puts a character somewhere, at rest. If that is inside something, its next steps free it.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET, {"position", PARAM_POINT, .help = "Of its feet, in the world."}, {0}},
    .run = teleport,
};

const operation_group kst_character_operations = {
    "Characters", (const operation *const[]){&set_character_operation, &get_character_operation, &steer_operation,
                                             &teleport_operation, NULL}};
