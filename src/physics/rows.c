// The layouts and ranges of the components, and the public calls that set and read them.
#include "physics/rows.h"

#include "base/desc.h"
#include "base/error.h"
#include "scene/search.h"

#include <float.h>

#define FIELDS(array) .fields = (array), .field_count = sizeof(array) / sizeof *(array)

static builtin_assign_fn assign_collider, assign_body;

static const karst_physics_settings usual_settings = {.struct_size = sizeof usual_settings,
                                                      .substeps = 8,
                                                      .gravity = {0, -9.81, 0},
                                                      .water_density = 1025,
                                                      .water_drag = 2};

static const ranged_field settings_fields[] = {
    RANGED(karst_physics_settings, substeps, U32, 1, 1, 64),
    RANGED(karst_physics_settings, gravity, F64, 3, -KARST_SPEED_MAX, KARST_SPEED_MAX),
    RANGED(karst_physics_settings, water_density, F64, 1, 0, 1e6),
    RANGED(karst_physics_settings, water_drag, F64, 1, 0, 1000),
};

const builtin_type kst_settings_type = {
    "karst.physics",         "physics setting",        sizeof(karst_physics_settings),
    FIELDS(settings_fields), .usual = &usual_settings, .hints = KARST_HINT_SETTING};

static const collider_row usual_collider = {.size = {1, 1, 1}, .radius = 0.5, .friction = 0.6F, .enabled = true};

static const ranged_field collider_fields[] = {
    RANGED(collider_row, enabled, BOOL, 1, 0, 1),    CHOICE(collider_row, shape, KARST_SHAPE_BALL, "voxels, box, ball"),
    RANGED(collider_row, margin, F32, 1, 0, 100),    RANGED(collider_row, friction, F32, 1, 0, 100),
    RANGED(collider_row, restitution, F32, 1, 0, 1), RANGED(collider_row, center, F64, 3, -1e9, 1e9),
    RANGED(collider_row, size, F64, 3, 1e-4, 1e9),   RANGED(collider_row, radius, F64, 1, 1e-4, 1e4),
};

const builtin_type kst_collider_type = {"karst.collider",         "collider",
                                        sizeof(collider_row),     FIELDS(collider_fields),
                                        .usual = &usual_collider, .assign = assign_collider};

static const body_row usual_body = {.density = 1000, .may_sleep = true, .has_gravity = true};

static const ranged_field body_fields[] = {
    CHOICE(body_row, kind, KARST_BODY_STATIC, "dynamic, kinematic, static"),
    RANGED(body_row, velocity, F64, 3, -KARST_SPEED_MAX, KARST_SPEED_MAX),
    RANGED(body_row, spin, F64, 3, -KARST_SPIN_MAX, KARST_SPIN_MAX),
    RANGED(body_row, density, F32, 1, 1e-3, 1e6),
    RANGED(body_row, mass, F64, 1, 0, 1e18),
    RANGED(body_row, drag, F32, 1, 0, 1000),
    RANGED(body_row, spin_drag, F32, 1, 0, 1000),
    RANGED(body_row, has_gravity, BOOL, 1, 0, 1),
    RANGED(body_row, may_sleep, BOOL, 1, 0, 1),
    RANGED(body_row, asleep, BOOL, 1, 0, 1),
    INTERNAL(body_row, rest, F32, 1, 0, 1000),
    INTERNAL(body_row, strayed, F32, 3, -1, 1),
    INTERNAL(body_row, twisted, F32, 3, -1, 1),
    INTERNAL(body_row, print, U64, 1, 0, 0),
};

const builtin_type kst_body_type = {
    "karst.body", "body", sizeof(body_row), FIELDS(body_fields), .usual = &usual_body, .assign = assign_body};

static const ranged_field contact_fields[] = {
    RANGED(contact_row, other, ENTITY, 1, 0, 0),
    RANGED(contact_row, touching, BOOL, 1, 0, 1),
    RANGED(contact_row, count, U8, 1, 1, CONTACT_POINTS),
    RANGED(contact_row, normal, F32, 3, -1.001, 1.001),
    RANGED(contact_row, points, F32, 3 * CONTACT_POINTS, -FLT_MAX, FLT_MAX),
    RANGED(contact_row, forces, F32, CONTACT_POINTS, 0, FLT_MAX),
    RANGED(contact_row, friction, F32, 3, -FLT_MAX, FLT_MAX),
    RANGED(contact_row, twist, F32, 1, -FLT_MAX, FLT_MAX),
};

const builtin_type kst_contacts_type = {"karst.contacts",       "contact",
                                        sizeof(contact_row),    .is_list = true,
                                        FIELDS(contact_fields), .hints = KARST_HINT_INTERNAL};

karst_status karst_physics_settings_init(karst_physics_settings *settings) {
    REQUIRE(settings);
    TRY(kst_desc_check(settings, "karst_physics_settings"));
    kst_desc_fill(settings, &usual_settings, sizeof usual_settings);
    return KARST_OK;
}

karst_status karst_scene_physics(const karst_scene *scene, karst_physics_settings *settings) {
    karst_physics_settings found;
    bool present;
    REQUIRE(scene);
    TRY(karst_physics_settings_init(settings));
    TRY(kst_builtin_get(scene, &kst_settings_type, SCENE_SLOT, &found, &present));
    kst_desc_fill(settings, &found, sizeof found);
    return KARST_OK;
}

karst_status karst_scene_set_physics(karst_scene *scene, const karst_physics_settings *settings) {
    karst_physics_settings given, whole = usual_settings;
    TRY(kst_scene_check_editable(scene));
    TRY(DESC_READ(karst_physics_settings, &given, settings));
    if (settings) memcpy(&whole, &given, MIN(settings->struct_size, sizeof given));
    return kst_builtin_set(scene, &kst_settings_type, SCENE_SLOT, &whole, settings != NULL);
}

static karst_status check_flags(const char *noun, uint32_t flags, uint32_t known) {
    if (!(flags & ~known)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the %s's flags are 0x%x; only those in 0x%x are known", noun, flags, known);
}

karst_status karst_entity_set_collider(karst_scene *scene, karst_entity entity, const karst_collider *collider) {
    karst_collider given;
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(DESC_READ(karst_collider, &given, collider));
    TRY(check_flags("collider", given.flags, KARST_COLLIDER_DISABLED | KARST_COLLIDER_SLIPPERY));
    const bool has_friction = given.friction != 0 || given.flags & KARST_COLLIDER_SLIPPERY;
    const collider_row row = {.center = given.center,
                              .size = dvec3_is_zero(given.size) ? usual_collider.size : given.size,
                              .radius = given.radius == 0 ? usual_collider.radius : given.radius,
                              .margin = given.margin,
                              .friction = has_friction ? given.friction : usual_collider.friction,
                              .restitution = given.restitution,
                              .shape = given.shape,
                              .enabled = !(given.flags & KARST_COLLIDER_DISABLED)};
    return kst_builtin_set(scene, &kst_collider_type, slot, &row, 1);
}

karst_status karst_entity_collider(const karst_scene *scene, karst_entity entity, karst_collider *collider) {
    collider_row row;
    uint32_t slot;
    bool present;
    REQUIRE(scene);
    REQUIRE(collider);
    TRY(kst_desc_check(collider, "karst_collider"));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(kst_builtin_get(scene, &kst_collider_type, slot, &row, &present));
    const karst_collider found = {.flags = (present && row.enabled ? 0U : KARST_COLLIDER_DISABLED) |
                                           (row.friction == 0 ? KARST_COLLIDER_SLIPPERY : 0U),
                                  .shape = row.shape,
                                  .margin = row.margin,
                                  .friction = row.friction,
                                  .restitution = row.restitution,
                                  .center = row.center,
                                  .size = row.size,
                                  .radius = row.radius};
    kst_desc_fill(collider, &found, sizeof found);
    return KARST_OK;
}

typedef struct body_tables {
    table *colliders, *bodies, *contacts;
} body_tables;

/// Adding a type moves the others, so they are found again once all are there.
static karst_status find_tables(karst_scene *scene, body_tables *found) {
    TRY(kst_scene_check_editable(scene));
    TRY(kst_builtin_table(scene, &kst_collider_type, &found->colliders));
    TRY(kst_builtin_table(scene, &kst_body_type, &found->bodies));
    TRY(kst_builtin_table(scene, &kst_contacts_type, &found->contacts));
    TRY(kst_builtin_table(scene, &kst_collider_type, &found->colliders));
    return kst_builtin_table(scene, &kst_body_type, &found->bodies);
}

static karst_status reserve_rows(karst_scene *scene, const body_tables *tables, karst_entity entity) {
    uint32_t slot;
    TRY(kst_entity_slot(scene, entity, &slot));
    if (table_row(tables->contacts, slot)) TRY(kst_table_reserve(&scene->allocator, tables->contacts, slot));
    TRY(kst_table_reserve(&scene->allocator, tables->colliders, slot));
    return kst_table_reserve(&scene->allocator, tables->bodies, slot);
}

static void erase_row(const karst_scene *scene, table *rows, uint32_t slot) {
    if (table_row(rows, slot)) kst_table_erase(&scene->allocator, rows, slot);
}

static karst_status remove_body(karst_scene *scene, karst_entity entity, bool with_collider) {
    body_tables tables;
    TRY(find_tables(scene, &tables));
    TRY(reserve_rows(scene, &tables, entity));
    if (with_collider) erase_row(scene, tables.colliders, slot_of(entity));
    erase_row(scene, tables.bodies, slot_of(entity));
    erase_row(scene, tables.contacts, slot_of(entity));
    return KARST_OK;
}

karst_status karst_entity_remove_collider(karst_scene *scene, karst_entity entity) {
    return remove_body(scene, entity, true);
}

static karst_status assign_collider(karst_scene *scene, uint32_t slot, const void *items, size_t count) {
    return count ? kst_builtin_set(scene, &kst_collider_type, slot, items, 1)
                 : remove_body(scene, entity_in(scene, slot), true);
}

static karst_status read_body(const karst_body *body, body_row *row) {
    karst_body given;
    TRY(DESC_READ(karst_body, &given, body));
    TRY(check_flags("body", given.flags, KARST_BODY_ASLEEP | KARST_BODY_NO_SLEEP | KARST_BODY_NO_GRAVITY));
    const bool is_still = dvec3_is_zero(given.velocity) && dvec3_is_zero(given.spin);
    *row = (body_row){.velocity = given.velocity,
                      .spin = given.spin,
                      .mass = given.mass,
                      .density = given.density == 0 ? usual_body.density : given.density,
                      .drag = given.drag,
                      .spin_drag = given.spin_drag,
                      .kind = given.kind,
                      // A host that reads a sleeper, gives it a velocity and sets it again means it to move.
                      .asleep = given.flags & KARST_BODY_ASLEEP && !(given.flags & KARST_BODY_NO_SLEEP) && is_still,
                      .may_sleep = !(given.flags & KARST_BODY_NO_SLEEP),
                      .has_gravity = !(given.flags & KARST_BODY_NO_GRAVITY)};
    return kst_builtin_check(&kst_body_type, row);
}

static const karst_body *body_at(const karst_body *bodies, size_t index) {
    return bodies ? (const void *)((const uint8_t *)bodies + index * bodies->struct_size) : NULL;
}

karst_status karst_scene_set_bodies(karst_scene *scene, const karst_entity *entities, const karst_body *bodies,
                                    size_t count) {
    body_tables tables;
    body_row row;
    TRY(find_tables(scene, &tables));
    if (count) REQUIRE(entities);
    for (size_t i = 0; i < count; i++) {
        karst_status status = read_body(body_at(bodies, i), &row);
        if (status == KARST_OK) status = reserve_rows(scene, &tables, entities[i]);
        if (status != KARST_OK && count > 1) kst_error_prefix("body %zu of the batch", i);
        TRY(status);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t slot = slot_of(entities[i]);
        TRY(read_body(body_at(bodies, i), &row));
        if (!table_row(tables.colliders, slot))
            *(collider_row *)kst_table_insert(tables.colliders, slot) = usual_collider;
        if (row.kind != KARST_BODY_DYNAMIC) erase_row(scene, tables.contacts, slot);
        *(body_row *)kst_table_insert(tables.bodies, slot) = row;
    }
    return KARST_OK;
}

karst_status karst_entity_set_body(karst_scene *scene, karst_entity entity, const karst_body *body) {
    return karst_scene_set_bodies(scene, &entity, body, 1);
}

static karst_body body_of_row(const body_row *row) {
    return (karst_body){.struct_size = sizeof(karst_body),
                        .kind = row->kind,
                        .flags = (row->asleep ? KARST_BODY_ASLEEP : 0U) | (row->may_sleep ? 0U : KARST_BODY_NO_SLEEP) |
                                 (row->has_gravity ? 0U : KARST_BODY_NO_GRAVITY),
                        .density = row->density,
                        .drag = row->drag,
                        .spin_drag = row->spin_drag,
                        .mass = row->mass,
                        .velocity = row->velocity,
                        .spin = row->spin};
}

static karst_status assign_body(karst_scene *scene, uint32_t slot, const void *items, size_t count) {
    if (!count) return remove_body(scene, entity_in(scene, slot), false);
    const karst_body body = body_of_row(items);
    return karst_entity_set_body(scene, entity_in(scene, slot), &body);
}

karst_status karst_entity_body(const karst_scene *scene, karst_entity entity, karst_body *body) {
    body_row row;
    uint32_t slot;
    bool present;
    REQUIRE(scene);
    REQUIRE(body);
    TRY(kst_desc_check(body, "karst_body"));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(kst_builtin_get(scene, &kst_body_type, slot, &row, &present));
    if (!present) row.kind = KARST_BODY_STATIC;
    const karst_body found = body_of_row(&row);
    kst_desc_fill(body, &found, sizeof found);
    return KARST_OK;
}
