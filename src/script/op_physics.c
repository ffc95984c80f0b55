// Operations on colliders and rigid bodies.
#include "script/op_physics.h"

#include "script/toolbox.h"
#include "script/values.h"

#include <karst/world.h>

const char *const kst_physics_kinds[] = {"none", "static", "dynamic", "kinematic", NULL};

static const char *const collider_shapes[] = {
    [KARST_SHAPE_VOXELS] = "voxels", [KARST_SHAPE_BOX] = "box", [KARST_SHAPE_BALL] = "ball", NULL};

static karst_status create_physics(karst_toolbox *toolbox, void **made) {
    karst_physics *physics;
    TRY(karst_physics_create(toolbox->scene, KARST_DESC(karst_physics_desc, .tasks = &toolbox->tasks), &physics));
    *made = physics;
    return KARST_OK;
}

static void destroy_physics(karst_toolbox *toolbox, void *made) {
    (void)toolbox;
    karst_physics_destroy(made);
}

karst_status karst_toolbox_physics(karst_toolbox *toolbox, karst_physics **physics) {
    static const toolbox_part part = {create_physics, destroy_physics};
    REQUIRE(toolbox);
    REQUIRE(physics);
    void *made;
    TRY(kst_toolbox_part(toolbox, &part, &made));
    *physics = made;
    return KARST_OK;
}

typedef struct physical {
    physics_kind kind;
    karst_collider collider;
    karst_body body;
} physical;

static karst_status read_physical(const karst_scene *scene, karst_entity entity, physical *now) {
    static const physics_kind kinds[] = {[KARST_BODY_DYNAMIC] = PHYSICS_DYNAMIC,
                                         [KARST_BODY_KINEMATIC] = PHYSICS_KINEMATIC,
                                         [KARST_BODY_STATIC] = PHYSICS_STATIC};
    *now = (physical){.collider.struct_size = sizeof now->collider, .body.struct_size = sizeof now->body};
    TRY(karst_entity_collider(scene, entity, &now->collider));
    TRY(karst_entity_body(scene, entity, &now->body));
    now->kind = now->collider.flags & KARST_COLLIDER_DISABLED ? PHYSICS_NONE : kinds[now->body.kind];
    return KARST_OK;
}

static karst_status write_physical(karst_scene *scene, karst_entity entity, physical next) {
    static const karst_body_kind kinds[] = {[PHYSICS_STATIC] = KARST_BODY_STATIC,
                                            [PHYSICS_DYNAMIC] = KARST_BODY_DYNAMIC,
                                            [PHYSICS_KINEMATIC] = KARST_BODY_KINEMATIC};
    if (next.kind == PHYSICS_NONE) return karst_entity_remove_collider(scene, entity);
    next.collider.flags &= ~(uint32_t)KARST_COLLIDER_DISABLED;
    next.body.flags &= ~(uint32_t)KARST_BODY_ASLEEP;
    next.body.kind = kinds[next.kind];
    if (next.kind == PHYSICS_STATIC) next.body.velocity = next.body.spin = (karst_dvec3){0};
    TRY(karst_entity_set_collider(scene, entity, &next.collider));
    return karst_entity_set_body(scene, entity, &next.body);
}

karst_status kst_physics_set_kind(karst_scene *scene, karst_entity entity, physics_kind kind) {
    physical next;
    TRY(read_physical(scene, entity, &next));
    next.kind = kind;
    return write_physical(scene, entity, next);
}

karst_status kst_physics_check_mover(const karst_scene *scene, karst_entity entity) {
    physical now;
    TRY(read_physical(scene, entity, &now));
    karst_grid *grid;
    if (now.kind == PHYSICS_DYNAMIC && now.collider.shape == KARST_SHAPE_VOXELS &&
        kst_grid_shown(scene, entity, &grid) == KARST_OK && karst_grid_generator(grid))
        return FAIL(KARST_ERROR_ARGUMENT, "an endless world cannot be dynamic");
    if (now.kind < PHYSICS_DYNAMIC || !kst_is_character(scene, entity)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "a character moves by itself, so its physics cannot be \"%s\"",
                kst_physics_kinds[now.kind]);
}

static uint32_t with_flag(uint32_t flags, uint32_t flag, bool is_set) { return is_set ? flags | flag : flags & ~flag; }

static karst_status set_physics(operation_call *call) {
    enum {
        ENTITY,
        KIND,
        COLLIDER,
        CENTER,
        SIZE,
        RADIUS,
        FRICTION,
        RESTITUTION,
        DENSITY,
        MASS,
        DRAG,
        FALLS,
        VELOCITY,
        SPIN
    };
    const argument *given = call->given;
    physical next;
    karst_grid *grid;
    TRY(read_physical(call->scene, given[ENTITY].entity, &next));
    if (given[KIND].is_given) {
        next.kind = (physics_kind)given[KIND].integer;
    } else if (next.kind == PHYSICS_NONE) {
        return FAIL(KARST_ERROR_ARGUMENT, "the entity has no physics yet, so it needs a kind");
    }
    if (next.kind == PHYSICS_STATIC && (given[VELOCITY].is_given || given[SPIN].is_given))
        return FAIL(KARST_ERROR_ARGUMENT, "a static entity has no velocity or spin; make it kinematic or dynamic");

    karst_collider *collider = &next.collider;
    if (given[COLLIDER].is_given) collider->shape = (karst_shape)given[COLLIDER].integer;
    if (next.kind != PHYSICS_NONE && collider->shape == KARST_SHAPE_VOXELS &&
        kst_grid_shown(call->scene, given[ENTITY].entity, &grid) != KARST_OK)
        return FAIL(KARST_ERROR_ARGUMENT, "the entity has no voxels, so its collider must be \"box\" or \"ball\"");
    collider->center = point_or(&given[CENTER], collider->center);
    collider->size = point_or(&given[SIZE], collider->size);
    collider->radius = number_or(&given[RADIUS], collider->radius);
    collider->friction = (float)number_or(&given[FRICTION], collider->friction);
    collider->flags = with_flag(collider->flags, KARST_COLLIDER_SLIPPERY, collider->friction == 0);
    collider->restitution = (float)number_or(&given[RESTITUTION], collider->restitution);

    karst_body *body = &next.body;
    body->density = (float)number_or(&given[DENSITY], body->density);
    body->mass = number_or(&given[MASS], body->mass);
    if (given[DRAG].is_given) body->drag = body->spin_drag = (float)given[DRAG].number;
    if (given[FALLS].is_given) body->flags = with_flag(body->flags, KARST_BODY_NO_GRAVITY, !given[FALLS].flag);
    body->velocity = point_or(&given[VELOCITY], body->velocity);
    body->spin = point_or(&given[SPIN], body->spin);
    TRY(write_physical(call->scene, given[ENTITY].entity, next));
    return kst_physics_check_mover(call->scene, given[ENTITY].entity);
}

static const operation set_physics_operation = {
    .name = "setPhysics",
    .summary = "Gives an entity physics, or changes it. What is left out stays as it is.",
    .effect = CHANGES,
    .positional = 1,
    .params =
        (const param[]){
            ENTITY_TARGET,
            {"kind", PARAM_CHOICE,
             .help = "Static is solid and still; dynamic falls and is pushed; kinematic keeps its velocity.",
             .is_optional = true, .choices = kst_physics_kinds},
            {"collider", PARAM_CHOICE, .help = "Its solid form. At first: voxels.", .is_optional = true,
             .choices = collider_shapes},
            {"center", PARAM_POINT, .help = "Of a box or a ball, in the entity's space.", .is_optional = true},
            {"size", PARAM_POINT, .help = "A box's sides. At first: 1.", .is_optional = true},
            {"radius", PARAM_NUMBER, .help = "A ball's. At first: 0.5.", .is_optional = true},
            {"friction", PARAM_NUMBER, .help = "At first: 0.6.", .is_optional = true, .most = 100},
            {"restitution", PARAM_NUMBER, .help = "The share of its speed that a bounce keeps. At first: 0.",
             .is_optional = true, .most = 1},
            {"density", PARAM_NUMBER, .help = "Mass a cubic world unit. At first: 1000.", .is_optional = true,
             .least = 1e-6, .most = 1e9},
            {"mass", PARAM_NUMBER, .help = "In place of what the density gives, unless 0.", .is_optional = true},
            {"drag", PARAM_NUMBER, .help = "The rate at which its velocity and spin fade, a second. At first: 0.",
             .is_optional = true, .most = 1000},
            {"falls", PARAM_BOOL, .help = "Whether gravity pulls it. At first: true.", .is_optional = true},
            {"velocity", PARAM_POINT, .help = "World units a second.", .is_optional = true},
            {"spin", PARAM_POINT, .help = "Radians a second about the world's axes.", .is_optional = true},
            {0}},
    .run = set_physics,
};

static karst_status get_physics(operation_call *call) {
    const karst_entity entity = call->given[0].entity;
    physical now;
    TRY(read_physical(call->scene, entity, &now));
    if (now.kind == PHYSICS_NONE) return KARST_OK;
    karst_physics *physics;
    karst_mass mass = {.struct_size = sizeof mass};
    TRY(karst_toolbox_physics(call->toolbox, &physics));
    TRY(karst_physics_mass(physics, entity, &mass));
    return reply(call,
                 json_pack("{ss ss so so sf sf sf sf sf sf sb so so sb}", "kind", kst_physics_kinds[now.kind],
                           "collider", collider_shapes[now.collider.shape], "center",
                           kst_json_point(now.collider.center), "size", kst_json_point(now.collider.size), "radius",
                           now.collider.radius, "friction", kst_as_written(now.collider.friction), "restitution",
                           kst_as_written(now.collider.restitution), "density", kst_as_written(now.body.density),
                           "mass", mass.mass, "drag", kst_as_written(now.body.drag), "falls",
                           !(now.body.flags & KARST_BODY_NO_GRAVITY), "velocity", kst_json_point(now.body.velocity),
                           "spin", kst_json_point(now.body.spin), "asleep", (now.body.flags & KARST_BODY_ASLEEP) != 0));
}

static const operation get_physics_operation = {
    .name = "getPhysics",
    .summary = "Reads an entity's physics.",
    .returns = "All that `setPhysics` sets, with a dynamic body's true `mass`, and `asleep`; nil if it has none.",
    .result_type = "table?",
    .positional = 1,
    .params = (const param[]){ENTITY_TARGET, {0}},
    .run = get_physics,
};

static karst_status push(operation_call *call) {
    enum { ENTITY, IMPULSE, POINT, ANGULAR };
    const argument *given = call->given;
    physical now;
    TRY(read_physical(call->scene, given[ENTITY].entity, &now));
    if (now.kind != PHYSICS_DYNAMIC)
        return FAIL(KARST_ERROR_ARGUMENT, "the entity's physics is \"%s\"; only \"dynamic\" can be pushed",
                    kst_physics_kinds[now.kind]);
    karst_physics *physics;
    TRY(karst_toolbox_physics(call->toolbox, &physics));
    const karst_impulse impulse = {.entity = given[ENTITY].entity,
                                   .linear = given[IMPULSE].point,
                                   .angular = point_or(&given[ANGULAR], (karst_dvec3){0}),
                                   .point = point_or(&given[POINT], (karst_dvec3){0}),
                                   .at_point = given[POINT].is_given};
    return karst_physics_push(physics, &impulse, 1);
}

static const operation push_operation = {
    .name = "push",
    .summary = "Strikes a dynamic body, which changes its velocity at once.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET,
                              {"impulse", PARAM_POINT, .help = "Mass times velocity, in the world."},
                              {"point", PARAM_POINT, .help = "Where in the world. Default: its centre of mass.",
                               .is_optional = true},
                              {"angular", PARAM_POINT, .help = "An angular impulse about the world's axes. Default: 0.",
                               .is_optional = true},
                              {0}},
    .run = push,
};

static karst_status set_gravity(operation_call *call) {
    karst_physics_settings settings = {.struct_size = sizeof settings};
    TRY(karst_scene_physics(call->scene, &settings));
    settings.gravity = call->given[0].point;
    return karst_scene_set_physics(call->scene, &settings);
}

static const operation set_gravity_operation = {
    .name = "setGravity",
    .summary = "Sets the pull on all bodies. Each character has its own.",
    .effect = CHANGES_WHOLE,
    .positional = 1,
    .params =
        (const param[]){{"gravity", PARAM_POINT, .help = "World units a second squared. At first: 9.81 down."}, {0}},
    .run = set_gravity,
};

const operation_group kst_physics_operations = {
    "Physics", (const operation *const[]){&set_physics_operation, &get_physics_operation, &push_operation,
                                          &set_gravity_operation, NULL}};
