// Reads the component types of a JSON scene, and the components on its entities.
#include "base/bits.h"
#include "io/fields.h"
#include "io/json_read.h"
#include "scene/type.h"

#include <karst/catalog.h>

typedef struct field_list {
    ARRAY(karst_field) fields;
    uint64_t end;       ///< Of the field that reaches furthest.
    uint32_t alignment; ///< The greatest that any needs.
} field_list;

static uint32_t aligned_size(uint64_t size, uint32_t alignment) {
    return (uint32_t)MIN((size + alignment - 1) / alignment * alignment, UINT32_MAX);
}

static karst_status find_field_type(const char *name, karst_field_type *type) {
    spelling search = {.wrong = name};
    for (*type = FIRST_FIELD_TYPE; *type <= LAST_FIELD_TYPE; ++*type) {
        if (strcmp(name, field_kind_of(*type).name) == 0) return KARST_OK;
        kst_spelling_consider(&search, field_kind_of(*type).name);
    }
    *type = FIRST_FIELD_TYPE;
    return kst_spelling_refuse(&search, "type");
}

/// Without an offset, a field lies where a C compiler would put it.
static karst_status read_field(const json_reader *reader, json_t *object, field_list *list) {
    static const char *const KEYS[] = {"name", "type", "count", "offset", NULL};
    karst_field field = {0};
    const char *type_name = NULL;
    TRY(kst_json_check_keys(object, KEYS));
    TRY(kst_json_get_string(object, "name", &field.name));
    TRY(kst_json_get_string(object, "type", &type_name));
    if (!field.name || !type_name) return FAIL(KARST_ERROR_CORRUPT, "a field needs a \"name\" and a \"type\"");
    TRY(find_field_type(type_name, &field.type));
    field.offset = aligned_size(list->end, field_kind_of(field.type).size);
    TRY(kst_json_get(object, "offset", KARST_FIELD_U32, &field.offset));
    TRY(kst_json_get(object, "count", KARST_FIELD_U32, &field.count));
    list->end = MAX(list->end, field.offset + (uint64_t)field_bytes(&field));
    list->alignment = MAX(list->alignment, field_kind_of(field.type).size);
    return ARRAY_PUSH(reader->desc->allocator, &list->fields, field);
}

static karst_status read_type(const json_reader *reader, json_t *object, field_list *list) {
    static const char *const KEYS[] = {"name", "size", "list", "fields", NULL};
    karst_component_desc type = {.struct_size = sizeof type};
    json_t *fields = NULL;
    TRY(kst_json_check_keys(object, KEYS));
    TRY(kst_json_get_string(object, "name", &type.name));
    TRY(kst_json_get_array(object, "fields", &fields));
    if (!type.name) return FAIL(KARST_ERROR_CORRUPT, "a type needs a \"name\"");
    if (karst_component_find(reader->scene, type.name).id) return FAIL(KARST_ERROR_CORRUPT, "the name is taken");
    for (size_t i = 0; i < json_array_size(fields); i++) {
        json_t *field = json_array_get(fields, i);
        TRY(kst_json_error_in("fields", i, field, read_field(reader, field, list)));
    }
    type.size = aligned_size(list->end, list->alignment);
    TRY(kst_json_get(object, "size", KARST_FIELD_U32, &type.size));
    bool is_list = false;
    TRY(kst_json_get(object, "list", KARST_FIELD_BOOL, &is_list));
    type.flags = is_list ? KARST_COMPONENT_LIST : 0;
    type.fields = list->fields.items;
    type.field_count = list->fields.count;
    return karst_component_register(reader->scene, &type, NULL);
}

karst_status kst_json_read_types(const json_reader *reader, json_t *document) {
    json_t *types = NULL;
    TRY(kst_json_get_array(document, "types", &types));
    for (size_t i = 0; i < json_array_size(types); i++) {
        field_list list = {.alignment = 1};
        const karst_status status = read_type(reader, json_array_get(types, i), &list);
        ARRAY_FREE(reader->desc->allocator, &list.fields);
        TRY(kst_json_error_in("types", i, json_array_get(types, i), status));
    }
    return KARST_OK;
}

karst_status kst_json_read_element(const json_reader *reader, const json_t *value, karst_field_type type,
                                   void *target) {
    const char *text = json_string_value(value);
    const bool is_reference = type == KARST_FIELD_ENTITY || type == KARST_FIELD_GRID;
    if (!is_reference || !text || !text[strspn(text, "0123456789")]) return kst_json_read_value(value, type, target);

    const karst_scene *scene = reader->scene;
    const uint64_t id = type == KARST_FIELD_GRID ? karst_scene_find_grid(scene, text).id
                                                 : karst_scene_find_path(scene, text, (karst_entity){0}).id;
    memcpy(target, &id, sizeof id);
    if (id) return KARST_OK;
    if (type == KARST_FIELD_ENTITY) return FAIL(KARST_ERROR_CORRUPT, "no entity has the path \"%s\"", text);
    spelling search = {.wrong = text};
    for (karst_grid_id grid = {0}; (grid = karst_scene_next_grid(scene, grid)).id;)
        kst_spelling_consider(&search, karst_scene_grid_name(scene, grid));
    return kst_spelling_refuse(&search, "grid");
}

static karst_status read_elements(const json_reader *reader, const json_t *array, karst_field_type type,
                                  uint8_t *target) {
    for (size_t i = 0; i < json_array_size(array); i++, target += field_kind_of(type).size)
        TRY(kst_json_error_in("", i, NULL, kst_json_read_element(reader, json_array_get(array, i), type, target)));
    return KARST_OK;
}

static karst_status read_text(const json_reader *reader, const json_t *value, size_t room, uint8_t *target) {
    if (!json_is_string(value) && !json_is_array(value)) return kst_json_refuse(value, "a string");
    const size_t length = json_is_string(value) ? json_string_length(value) : json_array_size(value);
    if (length > room) return FAIL(KARST_ERROR_CORRUPT, "it has %zu bytes, and the field holds %zu", length, room);
    if (json_is_array(value)) return read_elements(reader, value, KARST_FIELD_U8, target);
    memcpy(target, json_string_value(value), length);
    return KARST_OK;
}

static karst_status read_field_value(const json_reader *reader, const json_t *value, const karst_field *field,
                                     uint8_t *data) {
    uint8_t *target = data + field->offset;
    if (field->type == KARST_FIELD_TEXT) return read_text(reader, value, field_count(field), target);
    if (json_array_size(value) == field_count(field)) return read_elements(reader, value, field->type, target);
    if (field_count(field) == 1) return kst_json_read_element(reader, value, field->type, target);
    char expected[48];
    (void)snprintf(expected, sizeof expected, "an array of %u", field->count);
    return kst_json_refuse(value, expected);
}

static karst_status refuse_stray_key(json_t *object, const karst_component_desc *type) {
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member)) {
        spelling search = {.wrong = json_object_iter_key(member)};
        for (size_t i = 0; i < type->field_count; i++) kst_spelling_consider(&search, type->fields[i].name);
        if (!search.nearest || strcmp(search.nearest, search.wrong) != 0) return kst_spelling_refuse(&search, "field");
    }
    return KARST_OK;
}

/// Absent fields are left as they are.
static karst_status read_item(const json_reader *reader, json_t *object, const karst_component_desc *type,
                              uint8_t *item) {
    if (!json_is_object(object)) return kst_json_refuse(object, "an object");
    size_t used_keys = 0;
    for (size_t i = 0; i < type->field_count; i++) {
        const karst_field *field = &type->fields[i];
        const json_t *value = json_object_get(object, field->name);
        if (value) TRY(error_at(field->name, read_field_value(reader, value, field, item)));
        used_keys += value != NULL;
    }
    return used_keys < json_object_size(object) ? refuse_stray_key(object, type) : KARST_OK;
}

static karst_status read_list(const json_reader *reader, const json_t *array, const karst_component_desc *type,
                              byte_array *items) {
    if (!json_is_array(array)) return kst_json_refuse(array, "an array of objects");
    TRY(make_items(reader->desc->allocator, type, json_array_size(array), items));
    for (size_t i = 0; i < json_array_size(array); i++)
        TRY(kst_json_error_in("", i, NULL,
                              read_item(reader, json_array_get(array, i), type, items->items + i * type->size)));
    return KARST_OK;
}

/// Absent fields take their defaults. The values of a built-in type are checked once the whole scene is there.
static karst_status read_component(const json_reader *reader, json_t *value, karst_entity entity,
                                   karst_component type) {
    karst_component_desc described = {.struct_size = sizeof described};
    TRY(karst_component_describe(reader->scene, type, &described));
    if (described.flags & KARST_COMPONENT_LIST) {
        byte_array items = {0};
        karst_status status = read_list(reader, value, &described, &items);
        if (status == KARST_OK)
            status = kst_component_store(reader->scene, entity, type, items.items, json_array_size(value));
        ARRAY_FREE(reader->desc->allocator, &items);
        return status;
    }
    _Alignas(uint64_t) uint8_t data[KARST_COMPONENT_MAX_SIZE];
    TRY(karst_component_init(reader->scene, type, data));
    TRY(read_item(reader, value, &described, data));
    return kst_component_store(reader->scene, entity, type, data, 1);
}

static karst_status refuse_type(const karst_scene *scene, const char *name) {
    spelling search = {.wrong = name};
    for (karst_component type = KARST_PLACED_GRID; (type = karst_component_next(scene, type)).id;) {
        karst_component_desc described = {.struct_size = sizeof described};
        TRY(karst_component_describe(scene, type, &described));
        kst_spelling_consider(&search, described.name);
    }
    return kst_spelling_refuse(&search, "type");
}

/// People write built-in components by hand, so a file need not describe their types.
static karst_status find_type(karst_scene *scene, const char *name, karst_entity entity, karst_component *type) {
    *type = karst_component_find(scene, name);
    for (size_t i = 0; !type->id && karst_builtin_name(i); i++) {
        if (strcmp(karst_builtin_name(i), name) != 0) continue;
        const bool is_setting = karst_builtin_hints(name) & KARST_HINT_SETTING;
        if (is_setting != (entity.id == KARST_SCENE_SETTINGS.id))
            return FAIL(KARST_ERROR_CORRUPT, "\"%s\" belongs %s", name,
                        is_setting ? "in \"settings\"" : "on an entity");
        TRY(karst_builtin_register(scene, name, type));
    }
    return type->id ? KARST_OK : refuse_type(scene, name);
}

karst_status kst_json_read_components(const json_reader *reader, const json_t *object, const char *key,
                                      karst_entity entity) {
    json_t *components = json_object_get(object, key);
    if (components && !json_is_object(components)) return error_at(key, kst_json_refuse(components, "an object"));
    for (void *member = json_object_iter(components); member; member = json_object_iter_next(components, member)) {
        const char *name = json_object_iter_key(member);
        karst_component type;
        TRY(error_at(key, find_type(reader->scene, name, entity, &type)));
        TRY(error_at(key, error_at(name, read_component(reader, json_object_iter_value(member), entity, type))));
    }
    return KARST_OK;
}
