// Checks and stores descriptions of components, and reads and writes their data by them.
#include "scene/type.h"

#include "base/error.h"
#include "base/hash.h"

#include <inttypes.h>

uint32_t kst_element_size(karst_field_type type) {
    static const uint8_t sizes[] = {
        [KARST_FIELD_BOOL] = 1,   [KARST_FIELD_U8] = 1,   [KARST_FIELD_I32] = 4, [KARST_FIELD_U32] = 4,
        [KARST_FIELD_I64] = 8,    [KARST_FIELD_U64] = 8,  [KARST_FIELD_F32] = 4, [KARST_FIELD_F64] = 8,
        [KARST_FIELD_ENTITY] = 8, [KARST_FIELD_GRID] = 8, [KARST_FIELD_TEXT] = 1};
    return type > 0 && (size_t)type < sizeof sizes ? sizes[type] : 0;
}

/// The number is hashed first, since XXH3 lets a small seed cancel against the bytes of a short name.
static uint64_t hash_name(const char *name, uint64_t number) {
    return kst_hash(name, strlen(name), kst_hash(&number, sizeof number, 0));
}

static size_t field_size(const karst_field *field) {
    return (size_t)kst_element_size(field->type) * MAX(field->count, 1);
}

static const karst_field *find_field(const karst_field *fields, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(fields[i].name, name) == 0) return &fields[i];
    }
    return NULL;
}

static karst_status check_field(const karst_component_desc *desc, size_t index, bool taken[KARST_COMPONENT_MAX_SIZE]) {
    const karst_field *field = &desc->fields[index];
    if (!field->name || !field->name[0]) return FAIL(KARST_ERROR_ARGUMENT, "field %zu has no name", index);
    TRY(kst_name_check("a field's name", field->name));
    if (find_field(desc->fields, index, field->name))
        return FAIL(KARST_ERROR_ARGUMENT, "two fields are named \"%s\"", field->name);
    if (!kst_element_size(field->type)) {
        return FAIL(KARST_ERROR_ARGUMENT, "field \"%s\" has the type %d; use one of the KARST_FIELD_ constants",
                    field->name, field->type);
    }
    if (field->count > desc->size || field->offset > desc->size || field_size(field) > desc->size - field->offset) {
        return FAIL(KARST_ERROR_ARGUMENT, "field \"%s\" ends past the component's size of %u bytes", field->name,
                    desc->size);
    }
    for (size_t at = field->offset; at < field->offset + field_size(field); at++) {
        if (taken[at]) return FAIL(KARST_ERROR_ARGUMENT, "field \"%s\" overlaps an earlier one", field->name);
        taken[at] = true;
    }
    return KARST_OK;
}

static karst_status check_layout(const karst_component_desc *desc) {
    if (desc->size > KARST_COMPONENT_MAX_SIZE) {
        return FAIL(KARST_ERROR_LIMIT, "its size is %u bytes; the limit is %d", desc->size, KARST_COMPONENT_MAX_SIZE);
    }
    if (desc->field_count && !desc->fields) return FAIL(KARST_ERROR_ARGUMENT, "its fields are NULL");
    if (desc->flags & ~(uint32_t)KARST_COMPONENT_LIST)
        return FAIL(KARST_ERROR_ARGUMENT, "its flags are %#x; use KARST_COMPONENT_LIST or 0", desc->flags);
    if (desc->flags && !desc->field_count) return FAIL(KARST_ERROR_ARGUMENT, "a list needs at least one field");
    bool taken[KARST_COMPONENT_MAX_SIZE];
    memset(taken, 0, desc->size);
    for (size_t i = 0; i < desc->field_count; i++) TRY(check_field(desc, i, taken));
    return KARST_OK;
}

static uint32_t packed_offset(const karst_component_desc *desc, const char *name) {
    size_t offset = 0;
    for (size_t i = 0; i < desc->field_count; i++)
        offset += strcmp(desc->fields[i].name, name) < 0 ? field_size(&desc->fields[i]) : 0;
    return (uint32_t)offset;
}

static const char *keep_text(char **next, const char *text) {
    const size_t size = strlen(text) + 1;
    *next += size;
    return memcpy(*next - size, text, size);
}

karst_status kst_type_create(const karst_allocator *allocator, const karst_component_desc *desc,
                             component_type **created) {
    if (!desc->name || !desc->name[0]) return FAIL(KARST_ERROR_ARGUMENT, "a component type needs a name");
    TRY(kst_name_check("a component type's name", desc->name));
    const karst_status status = check_layout(desc);
    if (status != KARST_OK) {
        kst_error_prefix("component \"%s\"", desc->name);
        return status;
    }
    size_t bytes =
        sizeof(component_type) + desc->field_count * (sizeof(karst_field) + sizeof(uint32_t)) + strlen(desc->name) + 1;
    for (size_t i = 0; i < desc->field_count; i++) bytes += strlen(desc->fields[i].name) + 1;
    component_type *type = kst_allocate(allocator, bytes);
    if (!type) return KARST_ERROR_MEMORY;

    *type = (component_type){.refs = 1, .bytes = bytes, .hash = hash_name(desc->name, desc->flags)};
    type->packed_offsets = (uint32_t *)(type->fields + desc->field_count);
    char *text = (char *)(type->packed_offsets + desc->field_count);
    type->desc = (karst_component_desc){
        sizeof *desc, desc->size, keep_text(&text, desc->name), type->fields, desc->field_count, desc->flags, 0};
    for (size_t i = 0; i < desc->field_count; i++) {
        const karst_field *given = &desc->fields[i];
        const karst_field field = {keep_text(&text, given->name), given->type, given->offset, MAX(given->count, 1), 0};
        type->fields[i] = field;
        type->packed_size += (uint32_t)field_size(&field);
        type->packed_offsets[i] = packed_offset(desc, field.name);
        type->hash += hash_name(field.name, (uint64_t)field.count << 8 | (uint32_t)field.type);
    }
    *created = type;
    return KARST_OK;
}

karst_status kst_type_check_kind(const component_type *type, bool wants_list) {
    if (type_is_list(type) == wants_list) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "component \"%s\" is %s", type->desc.name,
                wants_list ? "not a list, but is used as one" : "a list, but is used as a plain component");
}

void kst_component_table_drop(const karst_allocator *allocator, component_table *dropped) {
    kst_table_drop(allocator, &dropped->rows);
    if (refs_drop(&dropped->type->refs, 1)) kst_release(allocator, dropped->type, dropped->type->bytes);
}

void kst_type_pack(const component_type *type, const void *row, uint8_t *bytes) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const karst_field *field = &type->fields[i];
        const size_t size = field_size(field);
        uint8_t *packed = memcpy(bytes + type->packed_offsets[i], (const uint8_t *)row + field->offset, size);
        for (size_t at = 0; field->type == KARST_FIELD_BOOL && at < size; at++) packed[at] = packed[at] != 0;
        uint8_t *end = field->type == KARST_FIELD_TEXT ? memchr(packed, 0, size) : NULL;
        if (end) memset(end, 0, size - (size_t)(end - packed));
    }
}

void kst_type_unpack(const component_type *type, const uint8_t *packed, void *row) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const karst_field *field = &type->fields[i];
        uint8_t *stored = memcpy((uint8_t *)row + field->offset, packed + type->packed_offsets[i], field_size(field));
        for (size_t at = 0; field->type == KARST_FIELD_BOOL && at < field->count; at++) stored[at] = stored[at] != 0;
    }
}

karst_status kst_items_create(const karst_allocator *allocator, const component_type *type, uint64_t count,
                              item_list **made) {
    const uint32_t most = KARST_LIST_MAX_BYTES / type->desc.size;
    if (count <= most) return kst_list_create(allocator, (size_t)count * type->desc.size, made);
    return FAIL(KARST_ERROR_LIMIT, "a list of \"%s\" has %" PRIu64 " items; the limit is %u", type->desc.name, count,
                most);
}

void kst_items_start(void *items, size_t count, size_t item_size, const void *usual) {
    if (!usual && count) memset(items, 0, count * item_size);
    for (size_t i = 0; usual && i < count; i++) memcpy((uint8_t *)items + i * item_size, usual, item_size);
}

void kst_items_copy_field(uint8_t *target, size_t stride, item_span from, const karst_field *field, size_t count) {
    const size_t size = field_size(field);
    for (size_t i = 0; i < count; i++) memcpy(target + i * stride, item_in(from, i) + field->offset, size);
}

karst_status kst_items_set(const karst_allocator *allocator, component_table *components, uint32_t slot,
                           const void *items, size_t count) {
    // The items may lie in a page that reserving lets go of, so they are copied first.
    uint8_t row[KARST_COMPONENT_MAX_SIZE];
    item_list *list = NULL;
    if (type_is_list(components->type)) TRY(kst_items_create(allocator, components->type, count, &list));
    uint8_t *copy = list ? list->items : row;
    const size_t size = count * components->type->desc.size;
    if (items) {
        memcpy(copy, items, size);
    } else {
        memset(copy, 0, size);
    }
    if (list) return kst_list_put(allocator, &components->rows, slot, list);
    TRY(kst_table_reserve(allocator, &components->rows, slot));
    memcpy(kst_table_insert(&components->rows, slot), row, size);
    return KARST_OK;
}

static karst_status match_field(const karst_field *old, const component_type *to, const karst_field **found) {
    *found = find_field(to->fields, to->desc.field_count, old->name);
    if (*found && (*found)->type == old->type && (*found)->count >= old->count) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "component \"%s\" already has the field \"%s\", which the new layout %s",
                to->desc.name, old->name, *found ? "shortens or gives another type" : "lacks");
}

static karst_status start_row(const karst_allocator *allocator, component_table *to, uint32_t slot, size_t count) {
    const component_type *type = to->type;
    if (!type_is_list(type)) return kst_items_set(allocator, to, slot, type->usual, 1);
    item_list *list;
    TRY(kst_items_create(allocator, type, count, &list));
    kst_items_start(list->items, count, type->desc.size, type->usual);
    return kst_list_put(allocator, &to->rows, slot, list);
}

karst_status kst_type_convert(const karst_allocator *allocator, const component_table *from, component_table *to) {
    const table *rows = &from->rows;
    TRY(kst_type_check_kind(from->type, type_is_list(to->type)));
    for (uint32_t slot = kst_table_next(rows, 0); slot != UINT32_MAX; slot = kst_table_next(rows, slot + 1))
        TRY(start_row(allocator, to, slot, items_at(from, slot).count));
    for (size_t i = 0; i < from->type->desc.field_count; i++) {
        const karst_field *old = &from->type->fields[i], *moved;
        TRY(match_field(old, to->type, &moved));
        for (uint32_t slot = kst_table_next(rows, 0); slot != UINT32_MAX; slot = kst_table_next(rows, slot + 1)) {
            // Nobody shares the new items yet.
            void *row = table_at(&to->rows, slot);
            uint8_t *target = type_is_list(to->type) ? (*(item_list **)row)->items : row;
            const item_span items = items_at(from, slot);
            kst_items_copy_field(target + moved->offset, to->type->desc.size, items, old, items.count);
        }
    }
    return KARST_OK;
}

size_t kst_type_index(const karst_scene *scene, const char *name) {
    size_t index = 0;
    while (index < scene->components.count && strcmp(scene->components.items[index].type->desc.name, name) != 0)
        index++;
    return index;
}

karst_status kst_type_add(karst_scene *scene, component_type *type) {
    component_table added = component_table_of(type);
    const karst_status status =
        scene->components.count < KARST_COMPONENT_MAX_TYPES
            ? ARRAY_PUSH(&scene->allocator, &scene->components, added)
            : FAIL(KARST_ERROR_LIMIT, "the scene already has %d component types, which is its limit",
                   KARST_COMPONENT_MAX_TYPES);
    if (status != KARST_OK) kst_component_table_drop(&scene->allocator, &added);
    return status;
}
