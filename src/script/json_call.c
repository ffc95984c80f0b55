// Lists the tools, and calls them with JSON text.
#include "base/desc.h"
#include "script/schema.h"
#include "script/transaction.h"
#include "script/values.h"

#include <inttypes.h>
#include <string.h>

enum { JSON_DIGITS = 15 };

/// Gives a new reference, in which each entity has become "#id".
static json_t *with_plain_ids(json_t *value) {
    const json_t *id = json_object_get(value, ENTITY_KEY);
    if (json_is_integer(id)) return json_sprintf("#%" PRIu64, (uint64_t)json_integer_value(id));
    bool is_done = true;
    for (size_t i = 0; is_done && i < json_array_size(value); i++)
        is_done = json_array_set_new(value, i, with_plain_ids(json_array_get(value, i))) == 0;
    for (void *at = json_object_iter(value); is_done && at; at = json_object_iter_next(value, at))
        is_done = json_object_iter_set_new(value, at, with_plain_ids(json_object_iter_value(at))) == 0;
    return is_done ? json_incref(value) : NULL;
}

typedef struct text_sink {
    karst_write_fn *write;
    void *user;
    karst_status status;
} text_sink;

static int pass_on(const char *text, size_t size, void *data) {
    text_sink *sink = data;
    sink->status = sink->write(sink->user, text, size);
    return sink->status != KARST_OK;
}

static karst_status write_result(json_t *result, karst_write_fn *write, void *user) {
    json_t *plain = result ? with_plain_ids(result) : json_null();
    text_sink sink = {write, user, KARST_OK};
    const bool is_done =
        plain && json_dump_callback(plain, pass_on, &sink, JSON_ENCODE_ANY | JSON_REAL_PRECISION(JSON_DIGITS)) == 0;
    json_decref(plain);
    return is_done || sink.status != KARST_OK ? sink.status : FAIL(KARST_ERROR_MEMORY, "out of memory");
}

karst_status karst_toolbox_list(const karst_toolbox *toolbox, karst_write_fn *write, void *user) {
    REQUIRE(toolbox);
    REQUIRE(write);
    json_t *tools = json_array();
    int failures = 0;
    for (const operation_group *const *group = kst_operation_groups; *group; group++) {
        for (const operation *const *each = (*group)->operations; *each; each++) {
            if (kst_is_tool(*each)) failures |= json_array_append_new(tools, kst_tool_describe(*each));
        }
    }
    for (const added_tool *each = toolbox->added; each; each = each->next)
        failures |= json_array_append_new(tools, kst_tool_describe(&each->described));
    const karst_status status = failures ? FAIL(KARST_ERROR_MEMORY, "out of memory") : write_result(tools, write, user);
    json_decref(tools);
    return status;
}

/// `*added` is NULL for one of the table.
static karst_status find_tool(const karst_toolbox *toolbox, const char *name, const operation **found,
                              const added_tool **added) {
    for (*added = toolbox->added; *added; *added = (*added)->next) {
        *found = &(*added)->described;
        if (strcmp(name, (*found)->name) == 0) return KARST_OK;
    }
    return kst_operation_find(name, found);
}

static karst_status hand_over(const karst_call_desc *asked, const operation_call *call) {
    if (asked->write) TRY(write_result(call->result, asked->write, asked->user));
    if (asked->write_picture && call->picture->count > 0)
        TRY(asked->write_picture(asked->user, call->picture->items, call->picture->count));
    return asked->keep ? asked->keep(asked->user, call->toolbox->scene) : KARST_OK;
}

static karst_status run_tool(karst_toolbox *toolbox, const karst_call_desc *asked, const operation *chosen,
                             const added_tool *added, json_t *arguments) {
    argument given[MOST_PARAMS];
    transaction whole;
    TRY(kst_arguments_read(toolbox, chosen, arguments, given));
    TRY(kst_transaction_begin(toolbox, &whole));
    byte_array picture = {0};
    operation_call call = {.toolbox = toolbox, .given = given, .picture = asked->write_picture ? &picture : NULL};
    whole.picture = call.picture;
    whole.has_many_steps = added;
    karst_status status = added ? added->run(added, arguments, &call) : kst_operation_run(chosen, &call);
    if (status == KARST_OK) status = hand_over(asked, &call);
    json_decref(call.result);
    ARRAY_FREE(&toolbox->allocator, &picture);
    return kst_transaction_end(toolbox, status);
}

karst_status karst_toolbox_call(karst_toolbox *toolbox, const char *name, const char *arguments,
                                const karst_call_desc *desc) {
    REQUIRE(toolbox);
    REQUIRE(name);
    karst_call_desc asked;
    TRY(DESC_READ(karst_call_desc, &asked, desc));
    const operation *chosen;
    const added_tool *added;
    TRY(find_tool(toolbox, name, &chosen, &added));
    json_error_t error;
    json_t *parsed = json_loads(arguments ? arguments : "{}", JSON_REJECT_DUPLICATES, &error);
    if (!parsed)
        return FAIL(KARST_ERROR_ARGUMENT, "%s: the arguments are not JSON: %s, at byte %d", name, error.text,
                    error.position);
    const karst_status status = run_tool(toolbox, &asked, chosen, added, parsed);
    if (status != KARST_OK) kst_error_prefix("%s", name);
    json_decref(parsed);
    return status;
}
