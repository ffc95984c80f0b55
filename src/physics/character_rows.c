// A character's layout and ranges, and the public calls that set, read and check one.
#include "physics/character.h"

#include "base/desc.h"
#include "base/error.h"
#include "physics/fallback.h"
#include "scene/index.h"
#include "scene/search.h"

#include <float.h>
#include <inttypes.h>

enum { ALL_BUTTONS = KARST_BUTTON_JUMP | KARST_BUTTON_SINK, ALL_STATES = 2 * KARST_BURIED - 1 };

static const character_row usual = {.is = {.struct_size = sizeof(karst_character),
                                           .radius = 0.4,
                                           .height = 1.8,
                                           .eye_height = 1.62,
                                           .max_step = 1.05,
                                           .steepest = 1.2,
                                           .gravity = 24,
                                           .jump_speed = 9,
                                           .fall_speed = 60,
                                           .walk_speed = 6,
                                           .swim_speed = 4,
                                           .fly_speed = 12,
                                           .ground_acceleration = 40,
                                           .air_acceleration = 8,
                                           .swim_acceleration = 24,
                                           .jump_buffer = 0.12,
                                           .coyote_time = 0.12,
                                           .buoyancy = 32,
                                           .drag = 3,
                                           .swim_from = 0.6,
                                           .swim_until = 0.35,
                                           .mass = 80,
                                           .strength = 2000,
                                           .turn = {0, 0, 0, 1}}};

#define REALS(member, count, least, most) RANGED(karst_character, member, F64, count, least, most)
#define STATE(member, count, least, most) INTERNAL(karst_character, member, F64, count, least, most)

static builtin_assign_fn assign;

static const ranged_field character_fields[] = {
    CHOICE(karst_character, mode, KARST_CHARACTER_NOCLIP, "walk, fly, noclip"),
    REALS(radius, 1, 0.005, 1e4),
    REALS(height, 1, 0.01, 1e4),
    REALS(eye_height, 1, 0, 1e4),
    REALS(max_step, 1, 0, 1e4),
    REALS(steepest, 1, 0, 10),
    REALS(gravity, 1, 0, 1e6),
    REALS(jump_speed, 1, 0, KARST_SPEED_MAX),
    REALS(fall_speed, 1, 0, KARST_SPEED_MAX),
    REALS(walk_speed, 1, 0, KARST_SPEED_MAX),
    REALS(swim_speed, 1, 0, KARST_SPEED_MAX),
    REALS(fly_speed, 1, 0, KARST_SPEED_MAX),
    REALS(ground_acceleration, 1, 0, 1e9),
    REALS(air_acceleration, 1, 0, 1e9),
    REALS(swim_acceleration, 1, 0, 1e9),
    REALS(jump_buffer, 1, 0, 60),
    REALS(coyote_time, 1, 0, 60),
    REALS(buoyancy, 1, 0, 1e6),
    REALS(drag, 1, 0, 1000),
    REALS(swim_from, 1, 0, 1),
    REALS(swim_until, 1, 0, 1),
    REALS(mass, 1, 0, 1e18),
    REALS(strength, 1, 0, 1e18),
    STATE(wish, 3, -DBL_MAX, DBL_MAX),
    INTERNAL(karst_character, buttons, U32, 1, 0, ALL_BUTTONS),
    INTERNAL(karst_character, state, U32, 1, 0, ALL_STATES),
    STATE(position, 3, -CHARACTER_FARTHEST, CHARACTER_FARTHEST),
    STATE(velocity, 3, -KARST_SPEED_MAX, KARST_SPEED_MAX),
    STATE(drift, 3, -KARST_SPEED_MAX, KARST_SPEED_MAX),
    STATE(turn, 4, -1.001, 1.001),
    INTERNAL(karst_character, ride, ENTITY, 1, 0, 0),
    STATE(submersion, 1, 0, 1),
    INTERNAL(character_memory, ride_origin, F64, 3, -DBL_MAX, DBL_MAX),
    INTERNAL(character_memory, ride_rotation, F64, 4, -1.001, 1.001),
    INTERNAL(character_memory, ride_scale, F64, 1, 0, DBL_MAX),
    INTERNAL(character_memory, seen_origin, F64, 3, -DBL_MAX, DBL_MAX),
    INTERNAL(character_memory, seen_rotation, F64, 4, -1.001, 1.001),
    INTERNAL(character_memory, seen_scale, F64, 1, 0, DBL_MAX),
    INTERNAL(character_memory, buffer_left, F64, 1, 0, 60),
    INTERNAL(character_memory, coyote_left, F64, 1, 0, 60),
    INTERNAL(character_memory, old_buttons, U32, 1, 0, ALL_BUTTONS),
    INTERNAL(character_memory, press_spent, U32, 1, 0, 1),
    INTERNAL(character_memory, has_looked, U32, 1, 0, 1),
    INTERNAL(character_row, placed_at, F64, 3, -DBL_MAX, DBL_MAX),
};

const builtin_type kst_character_type = {"karst.character",
                                         "character",
                                         sizeof(character_row),
                                         .fields = character_fields,
                                         .field_count = sizeof character_fields / sizeof *character_fields,
                                         .usual = &usual,
                                         .assign = assign};

static const ranged_field sighting_fields[] = {
    RANGED(sighting, entity, ENTITY, 1, 0, 0),
    RANGED(sighting, origin, F64, 3, -DBL_MAX, DBL_MAX),
    RANGED(sighting, rotation, F64, 4, -1.001, 1.001),
    RANGED(sighting, scale, F64, 1, 0, DBL_MAX),
};

const builtin_type kst_sightings_type = {"karst.sightings",
                                         "sighting",
                                         sizeof(sighting),
                                         .is_list = true,
                                         .fields = sighting_fields,
                                         .field_count = sizeof sighting_fields / sizeof *sighting_fields,
                                         .hints = KARST_HINT_INTERNAL};

karst_status kst_character_check(const character_row *row) {
    // Unrolled, the table folds into plain comparisons. The general check then only has to word a refusal.
    bool is_within = true;
#pragma GCC unroll 64
    for (size_t i = 0; i < sizeof character_fields / sizeof *character_fields; i++) {
        const ranged_field *ranged = &character_fields[i];
        const uint8_t *field = (const uint8_t *)row + ranged->field.offset;
        for (size_t j = 0; j < ranged->field.count && ranged->field.type != KARST_FIELD_ENTITY; j++) {
            const double value = ranged->field.type == KARST_FIELD_F64 ? ((const double *)field)[j] : load_u32(field);
            if (!(value >= ranged->least && value <= ranged->most)) is_within = false;
        }
    }
    return is_within ? KARST_OK : kst_builtin_check(&kst_character_type, row);
}

karst_status kst_character_read(character_row *row, const karst_character *given) {
    TRY(DESC_READ(karst_character, &row->is, given));
    const size_t known = MIN(given->struct_size, sizeof row->is);
    memcpy((uint8_t *)row + known, (const uint8_t *)&usual + known, sizeof usual - known);
    row->is.struct_size = sizeof row->is;
    return kst_character_check(row);
}

static void put_at_rest(karst_character *is, dvec3 position) {
    kst_ride_leave(is);
    is->position = position;
    is->velocity = is->drift = (dvec3){0, 0, 0};
    is->turn = usual.is.turn;
    is->submersion = memory_of(is)->buffer_left = memory_of(is)->coyote_left = 0;
    is->state = memory_of(is)->has_looked = 0;
}

static karst_status teleport(character_row *row, dvec3 position, karst_character *character) {
    put_at_rest(&row->is, position);
    TRY(kst_character_check(row));
    kst_desc_fill(character, &row->is, sizeof row->is);
    return KARST_OK;
}

karst_status karst_character_init(karst_character *character, karst_dvec3 position) {
    character_row row = usual;
    REQUIRE(character);
    TRY(kst_desc_check(character, "karst_character"));
    return teleport(&row, position, character);
}

karst_status karst_character_teleport(karst_character *character, karst_dvec3 position) {
    character_row row;
    REQUIRE(character);
    TRY(kst_character_read(&row, character));
    return teleport(&row, position, character);
}

karst_dvec3 karst_character_eye(const karst_character *character) {
    return character ? dvec3_add(character->position, (dvec3){0, character->eye_height, 0}) : (dvec3){0, 0, 0};
}

void kst_character_follow(const karst_scene *scene, uint32_t slot, character_row *row) {
    const dvec3 own = local_transform(scene, slot)->position;
    if (dvec3_is_zero(dvec3_sub(own, row->placed_at))) return;
    row->is.position = kst_slot_world(scene, slot).position;
    row->is.state &= ~(uint32_t)(KARST_ON_GROUND | KARST_SWIMMING);
    memory_of(&row->is)->has_looked = 0;
    kst_ride_leave(&row->is);
}

karst_status kst_character_place(const karst_scene *scene, uint32_t slot, character_row *row, karst_transform *local) {
    const uint32_t parent = entity_at(scene, slot)->parent;
    *local = *local_transform(scene, slot);
    local->position = row->is.position;
    if (parent) {
        const karst_transform above = kst_slot_world(scene, parent);
        local->position = kst_transform_relative(&above, local).position;
    }
    row->placed_at = local->position;
    return kst_check_point("character's position under its parent", local->position);
}

static karst_status store(karst_scene *scene, uint32_t slot, character_row *row) {
    karst_transform local;
    TRY(kst_character_check(row));
    TRY(kst_character_place(scene, slot, row, &local));
    TRY(kst_table_reserve(&scene->allocator, &scene->entities.transforms, slot));
    TRY(kst_builtin_set(scene, &kst_character_type, slot, row, 1));
    store_transform(scene, slot, &local);
    kst_index_touch(scene->index, slot);
    return KARST_OK;
}

static karst_status remove_character(karst_scene *scene, uint32_t slot) {
    static const builtin_type *const types[] = {&kst_sightings_type, &kst_character_type};
    size_t sightings;
    fallback before;
    TRY(kst_builtin_items(scene, &kst_sightings_type, slot, NULL, 0, &sightings));
    if (!sightings) return kst_builtin_set(scene, &kst_character_type, slot, NULL, 0);
    TRY(kst_fallback_begin(&before, scene, types, 2));
    karst_status status = KARST_OK;
    for (size_t i = 0; i < 2 && status == KARST_OK; i++) status = kst_builtin_set(scene, types[i], slot, NULL, 0);
    return kst_fallback_end(&before, status);
}

karst_status karst_entity_set_character(karst_scene *scene, karst_entity entity, const karst_character *character) {
    character_row row;
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    if (!character) return remove_character(scene, slot);
    TRY(kst_character_read(&row, character));
    return store(scene, slot, &row);
}

/// A row tells where its entity was when it was read, and the defaults tell nothing. Either way the entity stays put.
static karst_status assign(karst_scene *scene, uint32_t slot, const void *items, size_t count) {
    if (!count) return remove_character(scene, slot);
    character_row row = *(const character_row *)items;
    kst_character_follow(scene, slot, &row);
    if (dvec3_is_zero(row.is.position) && dvec3_is_zero(row.placed_at))
        row.is.position = kst_slot_world(scene, slot).position;
    return store(scene, slot, &row);
}

static karst_status refuse_absent(karst_entity entity) {
    return FAIL(KARST_ERROR_ARGUMENT, "entity %" PRIu64 " has no character", entity.id);
}

static karst_status load(const karst_scene *scene, karst_entity entity, character_row *row) {
    uint32_t slot;
    bool present;
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(kst_builtin_get(scene, &kst_character_type, slot, row, &present));
    if (!present) return refuse_absent(entity);
    kst_character_follow(scene, slot, row);
    return KARST_OK;
}

karst_status karst_entity_character(const karst_scene *scene, karst_entity entity, karst_character *character) {
    character_row row;
    REQUIRE(scene);
    REQUIRE(character);
    TRY(kst_desc_check(character, "karst_character"));
    TRY(load(scene, entity, &row));
    kst_desc_fill(character, &row.is, sizeof row.is);
    return KARST_OK;
}

// A host calls this every step, so it goes straight to the row.
karst_status karst_entity_steer(karst_scene *scene, karst_entity entity, karst_dvec3 wish, uint32_t buttons) {
    table *rows;
    uint32_t slot;
    TRY(kst_builtin_table(scene, &kst_character_type, &rows));
    TRY(kst_entity_slot(scene, entity, &slot));
    if (!table_row(rows, slot)) return refuse_absent(entity);
    character_row row = *(const character_row *)table_at(rows, slot);
    row.is.wish = wish;
    row.is.buttons = buttons;
    TRY(kst_character_check(&row));
    TRY(kst_table_reserve(&scene->allocator, rows, slot));
    *(character_row *)table_at(rows, slot) = row;
    return KARST_OK;
}

karst_status karst_entity_teleport(karst_scene *scene, karst_entity entity, karst_dvec3 position) {
    character_row row;
    TRY(kst_scene_check_editable(scene));
    TRY(load(scene, entity, &row));
    put_at_rest(&row.is, position);
    return store(scene, slot_of(entity), &row);
}
