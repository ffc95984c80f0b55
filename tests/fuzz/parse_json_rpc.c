// The MCP server's loop and the tools behind it, on a small scene; and the values of the program's options.
#include "commands.h"
#include "io/scratch.h"
#include "samples.h"
#include "script/operation.h"
#include "targets.h"
#include "tools/mcp.h"
#include "workout.h"

/// The option that has each line be only a tool's name, a space and its arguments, so that changes fall on those.
enum { BARE_CALLS = 1 };

/// A value that the sample scene accepts for a parameter: the first row that fits its type and, if it has one, its
/// name.
static const struct {
    param_type type;
    const char *name, *json;
} VALUES[] = {
    {PARAM_BOOL, NULL, "true"},
    {PARAM_TEXT, "component", "'foe'"},
    {PARAM_TEXT, "path", "'a.karst'"},
    {PARAM_TEXT, NULL, "'crate'"},
    {PARAM_OUTPUT, NULL, "'a.karst'"},
    {PARAM_CELL, "to", "[4, 1, 3]"},
    {PARAM_CELL, NULL, "[1, 1, 2]"},
    {PARAM_POINT, "direction", "[0.1, -1, 0]"},
    {PARAM_POINT, NULL, "[2, 3, 2.5]"},
    {PARAM_PAIR, "from", "[0, 0]"},
    {PARAM_PAIR, NULL, "[4, 3]"},
    {PARAM_COLOR, NULL, "'#ff8000'"},
    {PARAM_ENTITY, "tilemap", "'map'"},
    {PARAM_ENTITY, "target", "TARGET"},
    {PARAM_ENTITY, NULL, "'crate'"},
    {PARAM_GRID, "source", "'crate'"},
    {PARAM_GRID, NULL, "'world'"},
    {PARAM_BLOCK, NULL, "'rock'"},
    {PARAM_JSON, "boxes", "[{'from': [0, 0, 0], 'to': [2, 1, 0]}]"},
    {PARAM_JSON, "cells", "[[0, 5, 0], [1, 0, 0]]"},
    {PARAM_JSON, "fields", "{'hp': 'integer', 'prey': 'entity'}"},
    {PARAM_JSON, "footprint", "[[1, 0]]"},
    {PARAM_JSON, "palette", "{'ore': {'like': 'rock', 'shape': 'slab'}, 'red': [1, 0, 0]}"},
    {PARAM_JSON, "settings", "{'seed': 3}"},
    {PARAM_JSON, "values", "{'hp': 2, 'prey': 'crate'}"},
    {PARAM_JSON, "walls", "[{'tile': [1, 1], 'side': 'south'}]"},
};

/// The entity that has what an operation is about, by a word in its name.
static const char *target_for(const char *operation_name) {
    static const char *const TARGETS[][2] = {
        {"Physics", "'crate'"}, {"push", "'crate'"},   {"Position", "'crate'"}, {"occupy", "'crate'"},
        {"Walls", "'map'"},     {"Occupant", "'map'"}, {"TilePath", "'map'"},   {"Anchors", "'world'"},
    };
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        if (strstr(operation_name, TARGETS[i][0])) return TARGETS[i][1];
    }
    return "'ada'";
}

static void print_value(FILE *out, const operation *chosen, const param *wanted) {
    for (size_t i = 0; i < COUNT_OF(VALUES); i++) {
        if (VALUES[i].type != wanted->type || (VALUES[i].name && strcmp(VALUES[i].name, wanted->name) != 0)) continue;
        (void)fputs(strcmp(VALUES[i].json, "TARGET") == 0 ? target_for(chosen->name) : VALUES[i].json, out);
        return;
    }
    if (wanted->type == PARAM_CHOICE) {
        (void)fprintf(out, "'%s'", wanted->choices[1]);
    } else {
        (void)fprintf(out, "%g", wanted->least > 1 ? wanted->least : 1);
    }
}

/// With one optional parameter, or none. A picture is always given a size, as the default takes long.
static void print_call(FILE *out, const operation *chosen, const param *optional) {
    (void)fprintf(out, "%s {", chosen->name);
    const char *comma = "";
    for (const param *each = chosen->params; each->name; each++) {
        const bool is_picture_size = each->type == PARAM_PAIR && strcmp(each->name, "size") == 0;
        if (each->is_optional && each != optional && !is_picture_size) continue;
        (void)fprintf(out, "%s'%s':", comma, each->name);
        print_value(out, chosen, each);
        comma = ",";
    }
    (void)fputs("}\n", out);
}

static void seed_operation(seeder *seeds, const operation *chosen) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    print_call(out, chosen, NULL);
    for (const param *each = chosen->params; each->name; each++) {
        if (each->is_optional) print_call(out, chosen, each);
    }
    assert_int_equal(fclose(out), 0);
    seed_json(seeds, INPUT_NAME, text);
    seed_end(seeds, BARE_CALLS);
    free(text);
}

static void seed_sessions(seeder *seeds) {
    seed_json(
        seeds, INPUT_NAME,
        "{'jsonrpc':'2.0','id':'a','method':'initialize','params':{'protocolVersion':'2025-06-18'}}\n"
        "[{'jsonrpc':'2.0','method':'notifications/initialized'},{'jsonrpc':'2.0','id':2,'method':'ping'}]\n"
        "{'jsonrpc':'2.0','id':3,'method':'tools/list','params':{'cursor':'b'}}\n{'jsonrpc':'2.0','result':1}\n"
        "{'jsonrpc':'2.0','id':4,'method':'tools/call','params':{'name':'count','arguments':{'target':'world'}}}");
    seed_end(seeds, 0);
    for (const operation_group *const *group = kst_operation_groups; *group; group++) {
        for (const operation *const *each = (*group)->operations; *each; each++) {
            if ((*each)->run) seed_operation(seeds, *each);
        }
    }
}

/// A copy with a zero after it.
static blob text_of_blob(blob content) {
    blob text = {0};
    (void)blob_add(&text, content.data, content.size);
    (void)blob_add(&text, "", 1);
    return text;
}

/// Each line of the output must be JSON.
static void check_replies(char *text) {
    char *rest;
    for (const char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        json_t *answer = json_loads(line, JSON_ALLOW_NUL, NULL);
        assert_non_null(answer);
        json_decref(answer);
    }
}

static blob dress_calls(blob bare) {
    blob calls = text_of_blob(bare);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    char *rest;
    for (const char *line = strtok_r((char *)calls.data, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const int length = (int)strcspn(line, " ");
        (void)fprintf(out,
                      "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"%.*s\","
                      "\"arguments\":%s}}\n",
                      length, line, line + length);
    }
    (void)fputc('\n', out);
    assert_int_equal(fclose(out), 0);
    free(calls.data);
    return (blob){(uint8_t *)text, size};
}

static void serve(mcp_session *session, blob requests) {
    char *replies;
    size_t size;
    FILE *in = fmemopen(requests.data, requests.size, "r"), *out = open_memstream(&replies, &size);
    assert_true(in && out);
    assert_int_equal(rpc_serve(in, out, MCP_METHODS, session), EXIT_DONE);
    assert_int_equal(fclose(in), 0);
    assert_int_equal(fclose(out), 0);
    check_replies(replies);
    free(replies);
}

/// The toolbox has no Lua tools, and writes only below the working folder.
static karst_status run_session(const fuzz_input *input) {
    static blob yard;
    static json_t *tools;
    const blob requests = input->parts[0].content;
    if (requests.size == 0 || !names_only_near_files(requests)) return KARST_ERROR_ARGUMENT;
    if (!yard.data) {
        karst_scene *scene = sample_yard();
        yard = blob_of_scene(scene);
        karst_scene_destroy(scene);
    }
    write_file("a.karst", yard.data, yard.size);
    // With no limit of its own, the workshop sets no alarm.
    mcp_session session = {.shop.given = &(settings){.has_time_limit = true}};
    assert_ok(karst_toolbox_create(
        KARST_DESC(karst_toolbox_desc, .root = ".", .max_bytes = 4 * GRID_BYTES, .max_seconds = 0.25),
        &session.shop.toolbox));
    karst_toolbox *toolbox = session.shop.toolbox;
    assert_ok(karst_toolbox_set_scene(toolbox, scene_of_blob(yard, karst_toolbox_allocator(toolbox))));
    if (!tools) tools = workshop_list(&session.shop);
    session.tools = tools;
    const blob dressed = input->options & BARE_CALLS ? dress_calls(requests) : (blob){0};
    uint64_t before, after = 0;
    assert_ok(karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &before));
    serve(&session, dressed.data ? dressed : requests);
    (void)karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &after);
    if (after != before) work_out_scene(karst_toolbox_scene(toolbox));
    free(dressed.data);
    karst_toolbox_destroy(toolbox);
    return KARST_OK;
}

const fuzz_parser JSON_RPC_PARSER = {.seed = seed_sessions, .run = run_session, .reads_json = true};

static void seed_options(seeder *seeds) {
    static const char *const SAMPLES[] = {"12", "0.5", "640x480", "#ff8000", "1,2.5,-3", "0,0,0:7,8,9", "1/4", "a=b"};
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        seed_json(seeds, INPUT_NAME, SAMPLES[i]);
        seed_end(seeds, 0);
    }
}

/// Offers one value to every option of every command. No command runs.
static karst_status run_options(const fuzz_input *input) {
    const blob value = text_of_blob(input->parts[0].content);
    bool is_taken = false;
    for (const command *const *each = COMMANDS; *each; each++) {
        for (const option *const *flag = (*each)->options; *flag; flag++)
            is_taken |= (*flag)->read((const char *)value.data, &(settings){0});
    }
    free(value.data);
    return is_taken ? KARST_OK : KARST_ERROR_ARGUMENT;
}

const fuzz_parser OPTION_PARSER = {.seed = seed_options, .run = run_options};
