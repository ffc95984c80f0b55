// Checks, reads and writes the components of built-in types.
#include "scene/builtin.h"

#include "base/error.h"
#include "scene/type.h"

#include <float.h>
#include <math.h>

/// False for a type that has no range.
static bool read_number(const karst_field *field, const uint8_t *row, size_t index, double *number) {
    union {
        uint8_t u8;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        float f32;
        double f64;
    } value = {.i64 = 0};
    const size_t size = kst_element_size(field->type);
    memcpy(&value, row + field->offset + index * size, size);
    switch (field->type) {
    case KARST_FIELD_U8:
        *number = value.u8;
        return true;
    case KARST_FIELD_I32:
        *number = value.i32;
        return true;
    case KARST_FIELD_U32:
        *number = value.u32;
        return true;
    case KARST_FIELD_I64:
        *number = (double)value.i64;
        return true;
    case KARST_FIELD_F32:
        *number = (double)value.f32;
        return true;
    case KARST_FIELD_F64:
        *number = value.f64;
        return true;
    default:
        return false;
    }
}

/// A float field must accept the float that is nearest to an end of its range.
static double held_bound(const karst_field *field, double bound) {
    return field->type == KARST_FIELD_F32 && fabs(bound) <= (double)FLT_MAX ? (double)(float)bound : bound;
}

karst_status kst_builtin_check_field(const builtin_type *type, const ranged_field *ranged, const karst_field *stored,
                                     const void *row) {
    const double least = held_bound(stored, ranged->least), most = held_bound(stored, ranged->most);
    double value;
    for (size_t i = 0; i < MAX(stored->count, 1) && read_number(stored, row, i, &value); i++) {
        if (value >= least && value <= most) continue;
        const char *choices = ranged->hints & KARST_HINT_BITS ? NULL : ranged->choices;
        return FAIL(KARST_ERROR_ARGUMENT, "the %s's %s %s %g; it must be from %g to %g%s%s", type->noun, stored->name,
                    stored->count > 1 ? "has" : "is", value, least, most, choices ? ": " : "", choices ? choices : "");
    }
    return KARST_OK;
}

karst_status kst_builtin_check(const builtin_type *type, const void *row) {
    for (const ranged_field *ranged = type->fields; ranged < type->fields + type->field_count; ranged++)
        TRY(kst_builtin_check_field(type, ranged, &ranged->field, row));
    return KARST_OK;
}

static karst_status check_items(const builtin_type *type, const uint8_t *items, size_t count) {
    for (size_t i = 0; i < count; i++) TRY(kst_builtin_check(type, items + i * type->size));
    return KARST_OK;
}

/// NULL if the scene does not have the type.
static component_table *stored_table(const karst_scene *scene, const builtin_type *type) {
    const size_t index = kst_type_index(scene, type->name);
    return index < scene->components.count ? &scene->components.items[index] : NULL;
}

static bool is_ours(const component_table *stored, const builtin_type *type) {
    const component_type *theirs = stored ? stored->type : NULL;
    bool same = theirs && theirs->desc.size == type->size && type_is_list(theirs) == type->is_list &&
                theirs->desc.field_count == type->field_count;
    for (size_t i = 0; same && i < type->field_count; i++) {
        const karst_field *a = &theirs->fields[i], *b = &type->fields[i].field;
        same = a->type == b->type && a->offset == b->offset && a->count == MAX(b->count, 1) &&
               strcmp(a->name, b->name) == 0;
    }
    return same;
}

bool kst_builtin_bind(component_table *stored, const builtin_type *type) {
    if (!stored) return false;
    if (stored->builtin != type && is_ours(stored, type)) stored->builtin = type;
    return stored->builtin == type;
}

static karst_status create_type(const karst_allocator *allocator, const builtin_type *type, component_type **made) {
    ARRAY(karst_field) fields = {0};
    TRY(ARRAY_RESERVE(allocator, &fields, type->field_count));
    for (size_t i = 0; i < type->field_count; i++) fields.items[i] = type->fields[i].field;
    const karst_component_desc desc = {.size = type->size,
                                       .name = type->name,
                                       .fields = fields.items,
                                       .field_count = type->field_count,
                                       .flags = type->is_list ? KARST_COMPONENT_LIST : 0};
    const karst_status status = kst_type_create(allocator, &desc, made);
    if (status == KARST_OK) (*made)->usual = type->usual;
    ARRAY_FREE(allocator, &fields);
    return status;
}

/// Gives the scene our layout and, unless `count` is 0, a slot's items. Both are made aside, so that a failure changes
/// nothing.
static karst_status install(karst_scene *scene, const builtin_type *type, uint32_t slot, const void *items,
                            size_t count) {
    const karst_allocator *allocator = &scene->allocator;
    component_table *stored = stored_table(scene, type);
    component_type *made;
    TRY(create_type(allocator, type, &made));
    component_table fresh = component_table_of(made);
    fresh.builtin = type;
    karst_status status = stored ? kst_type_convert(allocator, stored, &fresh) : KARST_OK;
    if (status == KARST_OK && count) status = kst_items_set(allocator, &fresh, slot, items, count);
    if (status == KARST_OK && !stored) status = kst_type_add(scene, type_retain(made));
    if (status == KARST_OK) stored = stored_table(scene, type);
    kst_component_table_drop(allocator, status == KARST_OK ? stored : &fresh);
    if (status == KARST_OK) *stored = fresh;
    return status;
}

karst_status kst_builtin_table(karst_scene *scene, const builtin_type *type, table **rows) {
    TRY(kst_scene_check_editable(scene));
    if (!kst_builtin_bind(stored_table(scene, type), type)) TRY(install(scene, type, SCENE_SLOT, NULL, 0));
    *rows = &stored_table(scene, type)->rows;
    return KARST_OK;
}

karst_status kst_builtin_set(karst_scene *scene, const builtin_type *type, uint32_t slot, const void *items,
                             size_t count) {
    TRY(kst_scene_check_editable(scene));
    INVARIANT(slot_is_alive(scene, slot) && (type->is_list || count <= 1));
    component_table *stored = stored_table(scene, type);
    if (!count) return stored ? kst_table_remove(&scene->allocator, &stored->rows, slot) : KARST_OK;
    TRY(check_items(type, items, count));
    return kst_builtin_bind(stored, type) ? kst_items_set(&scene->allocator, stored, slot, items, count)
                                          : install(scene, type, slot, items, count);
}

static karst_status check_holder(const builtin_type *type, uint32_t slot) {
    const bool is_setting = type->hints & KARST_HINT_SETTING;
    if (type->hints & KARST_HINT_INTERNAL || is_setting == (slot == SCENE_SLOT)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "\"%s\" belongs on %s", type->name,
                is_setting ? "the scene's settings, not on an entity" : "an entity, not on the scene's settings");
}

/// Rows are compared as bytes, and their bools are read as such. So nothing but the fields comes from a host.
static void copy_fields(const builtin_type *type, item_span given, uint8_t *items) {
    for (const ranged_field *ranged = type->fields; ranged < type->fields + type->field_count; ranged++) {
        const karst_field *field = &ranged->field;
        kst_items_copy_field(items + field->offset, type->size, given, field, given.count);
        for (size_t i = 0; field->type == KARST_FIELD_BOOL && i < (size_t)given.count * field->count; i++) {
            uint8_t *flag = items + i / field->count * type->size + field->offset + i % field->count;
            *flag = *flag != 0;
        }
    }
}

karst_status kst_builtin_assign(karst_scene *scene, const builtin_type *type, uint32_t slot, const void *items,
                                size_t count) {
    if (!count) {
        return type->assign && slot != SCENE_SLOT ? type->assign(scene, slot, NULL, 0)
                                                  : kst_builtin_set(scene, type, slot, NULL, 0);
    }
    item_list *clean;
    TRY(check_holder(type, slot));
    TRY(kst_items_create(&scene->allocator, stored_table(scene, type)->type, count, &clean));
    kst_items_start(clean->items, count, type->size, type->usual);
    if (items) copy_fields(type, (item_span){items, (uint32_t)count, type->size}, clean->items);
    karst_status status = check_items(type, clean->items, count);
    if (status == KARST_OK) {
        status = type->assign ? type->assign(scene, slot, clean->items, count)
                              : kst_builtin_set(scene, type, slot, clean->items, count);
    }
    kst_list_drop(&scene->allocator, clean);
    return status;
}

uint32_t kst_builtin_next(const karst_scene *scene, const builtin_type *type, uint32_t slot) {
    const component_table *stored = stored_table(scene, type);
    for (slot = stored ? slot_after(scene, slot, SCENE_SLOT) : SCENE_SLOT; slot != SCENE_SLOT;) {
        const bool is_disabled = entity_at(scene, slot)->disabled;
        if (!is_disabled && table_row(&stored->rows, slot)) break;
        slot = is_disabled ? slot_after_subtree(scene, slot, SCENE_SLOT) : slot_after(scene, slot, SCENE_SLOT);
    }
    return slot;
}

/// Their field that fits into one of ours, or NULL. It mostly has the same index.
static const karst_field *matching_field(const component_type *theirs, const karst_field *ours, size_t index) {
    for (size_t tried = 0; tried < theirs->desc.field_count; tried++) {
        const karst_field *field = &theirs->fields[(index + tried) % theirs->desc.field_count];
        if (field_fits(field, ours)) return field;
    }
    return NULL;
}

karst_status kst_builtin_items(const karst_scene *scene, const builtin_type *type, uint32_t slot, void *items,
                               size_t capacity, size_t *count) {
    const component_table *stored = stored_table(scene, type);
    const item_span held = items_at(stored, slot);
    if (held.count) TRY(kst_type_check_kind(stored->type, type->is_list));
    const size_t wanted = MIN(held.count, capacity);
    kst_items_start(items, wanted, type->size, type->usual);
    for (size_t i = 0; wanted && i < type->field_count; i++) {
        const karst_field *ours = &type->fields[i].field, *theirs = matching_field(stored->type, ours, i);
        if (theirs) kst_items_copy_field((uint8_t *)items + ours->offset, type->size, held, theirs, wanted);
    }
    TRY(check_items(type, items, wanted));
    *count = held.count;
    return KARST_OK;
}

karst_status kst_builtin_get(const karst_scene *scene, const builtin_type *type, uint32_t slot, void *row,
                             bool *present) {
    size_t count;
    TRY(kst_builtin_items(scene, type, slot, row, 1, &count));
    if (!count) kst_items_start(row, 1, type->size, type->usual);
    if (present) *present = count != 0;
    return KARST_OK;
}
