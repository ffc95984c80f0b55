// Operations on the data that scripts keep on entities.
#include "scene/type.h"
#include "script/fields.h"
#include "script/grids.h"
#include "script/toolbox.h"
#include "script/values.h"

enum { MOST_FIELDS = 256, TEXT_BYTES = 256, FIELD_ALIGNMENT = 8 };

#define TYPE_PARAM                                                                                                     \
    { "component", PARAM_TEXT, .help = "The type's name." }

static karst_status read_field(karst_toolbox *toolbox, json_t *kind, karst_field *field) {
    static const char *const names[] = {"boolean", "integer", "number", "point", "string", "entity", NULL};
    static const karst_field kinds[] = {
        {.type = KARST_FIELD_BOOL, .count = 1},          {.type = KARST_FIELD_I64, .count = 1},
        {.type = KARST_FIELD_F64, .count = 1},           {.type = KARST_FIELD_F64, .count = 3},
        {.type = KARST_FIELD_TEXT, .count = TEXT_BYTES}, {.type = KARST_FIELD_ENTITY, .count = 1}};
    argument read;
    const karst_status status =
        kst_argument_read(toolbox, &(param){.type = PARAM_CHOICE, .choices = names}, NULL, kind, &read);
    if (status != KARST_OK) kst_error_prefix("fields: %s", field->name);
    TRY(status);
    field->type = kinds[read.integer].type;
    field->count = kinds[read.integer].count;
    return KARST_OK;
}

static karst_status define_component(operation_call *call) {
    enum { NAME, FIELDS };
    json_t *kinds = call->given[FIELDS].json;
    TRY(kst_script_type_check_name(call->given[NAME].text));
    if ((kinds && !json_is_object(kinds)) || json_object_size(kinds) > MOST_FIELDS)
        return FAIL(KARST_ERROR_ARGUMENT, "fields: it must be a table of up to %d kinds by name", MOST_FIELDS);
    karst_field fields[MOST_FIELDS];
    karst_component_desc desc = {.struct_size = sizeof desc, .name = call->given[NAME].text, .fields = fields};
    for (void *at = json_object_iter(kinds); at; at = json_object_iter_next(kinds, at)) {
        karst_field *field = &fields[desc.field_count++];
        *field = (karst_field){.name = json_object_iter_key(at), .offset = desc.size};
        if (strcmp(field->name, ENTITY_KEY) == 0)
            return FAIL(KARST_ERROR_ARGUMENT, "fields: the name " ENTITY_KEY " is reserved");
        TRY(read_field(call->toolbox, json_object_iter_value(at), field));
        desc.size += MAX(field->count * (uint32_t)kst_element_size(field->type), FIELD_ALIGNMENT);
    }
    return karst_component_register(call->scene, &desc, NULL);
}

static const operation define_component_operation = {
    .name = "defineComponent",
    .summary = "Declares a type of data that entities may carry, and that is saved with them. Declaring it again may "
               "add fields, but not drop or change any. Names that start with \"karst.\" are private.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params =
        (const param[]){
            TYPE_PARAM,
            {"fields", PARAM_JSON,
             .help = "Each field's kind by its name: \"boolean\", \"integer\", \"number\", \"point\", \"string\" (up "
                     "to 256 "
                     "bytes) or \"entity\". Default: none, which makes a tag.",
             .is_optional = true,
             .schema =
                 "{\"type\": \"object\", \"additionalProperties\": {\"type\": \"string\", \"enum\": [\"boolean\", "
                 "\"integer\", \"number\", \"point\", \"string\", \"entity\"]}}"},
            {0}},
    .run = define_component,
};

// The parameters of the rest.
enum { ENTITY, TYPE, VALUES };

/// Only a host or a file brings such a type.
static karst_status set_list(operation_call *call, const script_type *type) {
    json_t *values = call->given[VALUES].json;
    if (values) TRY(check_list("values", values));
    const size_t count = json_array_size(values), size = type->desc.size;
    if (count > KARST_LIST_MAX_BYTES / size)
        return FAIL(KARST_ERROR_LIMIT, "values: the list is over %d bytes", KARST_LIST_MAX_BYTES);
    if (!count) return karst_component_remove(call->scene, call->given[ENTITY].entity, type->id);
    uint8_t *items = kst_allocate_zeroed(&call->toolbox->allocator, count * size);
    if (!items) return KARST_ERROR_MEMORY;
    karst_status status = KARST_OK;
    for (size_t i = 0; i < count && status == KARST_OK; i++)
        status = kst_fields_from_json(call->toolbox, type, json_array_get(values, i), items + i * size);
    if (status == KARST_OK)
        status = karst_component_set_list(call->scene, call->given[ENTITY].entity, type->id, items, count);
    kst_release(&call->toolbox->allocator, items, count * size);
    return status;
}

static karst_status set_component(operation_call *call) {
    const argument *given = call->given;
    script_type type;
    TRY(kst_script_type_find(call->scene, given[TYPE].text, &type));
    if (type.desc.flags & KARST_COMPONENT_LIST) return set_list(call, &type);
    const void *held;
    _Alignas(FIELD_ALIGNMENT) uint8_t item[KARST_COMPONENT_MAX_SIZE];
    TRY(karst_component_get(call->scene, given[ENTITY].entity, type.id, &held));
    if (held)
        memcpy(item, held, type.desc.size);
    else
        memset(item, 0, type.desc.size);
    if (given[VALUES].is_given) TRY(kst_fields_from_json(call->toolbox, &type, given[VALUES].json, item));
    return karst_component_set(call->scene, given[ENTITY].entity, type.id, item);
}

static const operation set_component_operation = {
    .name = "setComponent",
    .summary = "Gives an entity a component, or changes some of its fields. A new one starts with zeros, empty text "
               "and false.",
    .effect = CHANGES_WHOLE,
    .positional = 3,
    .params =
        (const param[]){
            ENTITY_TARGET,
            TYPE_PARAM,
            {"values", PARAM_JSON,
             .help = "Fields by name, with false for no entity; or all the items, if a host made the type a list. "
                     "Default: none.",
             .is_optional = true,
             .schema =
                 "{\"anyOf\": [{\"type\": \"object\"}, {\"type\": \"array\", \"items\": {\"type\": \"object\"}}]}"},
            {0}},
    .run = set_component,
};

static karst_status get_component(operation_call *call) {
    script_type type;
    const void *items;
    size_t count;
    TRY(kst_script_type_find(call->scene, call->given[TYPE].text, &type));
    TRY(kst_script_type_items(call->scene, &type, call->given[ENTITY].entity, &items, &count));
    if (!count) return KARST_OK;
    const bool is_list = type.desc.flags & KARST_COMPONENT_LIST;
    TRY(reply(call, is_list ? json_array() : json_object()));
    if (!is_list) return kst_fields_to_json(call->scene, &type, items, call->result);
    for (size_t i = 0; i < count; i++) {
        TRY(kst_toolbox_check_time(call->toolbox));
        TRY(kst_json_append(call->result, json_object()));
        TRY(kst_fields_to_json(call->scene, &type, (const uint8_t *)items + i * type.desc.size,
                               json_array_get(call->result, i)));
    }
    return KARST_OK;
}

static const operation get_component_operation = {
    .name = "getComponent",
    .summary = "Reads an entity's component. `listEntities` finds those that have one.",
    .returns = "A copy of its fields by name, with false for an entity that is none or destroyed; nil if it has none.",
    .result_type = "table?",
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET, TYPE_PARAM, {0}},
    .run = get_component,
};

static karst_status remove_component(operation_call *call) {
    script_type type;
    TRY(kst_script_type_find(call->scene, call->given[TYPE].text, &type));
    return karst_component_remove(call->scene, call->given[ENTITY].entity, type.id);
}

static const operation remove_component_operation = {
    .name = "removeComponent",
    .summary = "Takes a component from an entity, if it has one.",
    .effect = CHANGES_WHOLE,
    .positional = 2,
    .params = (const param[]){ENTITY_TARGET, TYPE_PARAM, {0}},
    .run = remove_component,
};

const operation_group kst_component_operations = {
    "Components", (const operation *const[]){&define_component_operation, &set_component_operation,
                                             &get_component_operation, &remove_component_operation, NULL}};
