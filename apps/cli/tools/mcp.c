// `karst mcp`: offers the tools by the Model Context Protocol, on standard input and output.
#include "mcp.h"

#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// The latest comes first.
static const char *const VERSIONS[] = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", NULL};

static const char INSTRUCTIONS[] = "These tools build and play with one voxel scene. +Y is up, and a box includes both "
                                   "corners. Begin with createWorld, "
                                   "edit it as the target \"world\", and call render to see the scene. A target is an "
                                   "entity's name, or the \"#id\" that "
                                   "a result gave. A block is \"air\", a name from the target's palette, or "
                                   "\"#rrggbb\". A call that fails changes nothing. ";

static json_t *initialize(void *user, const json_t *params) {
    const mcp_session *current = user;
    const char *asked = json_string_value(json_object_get(params, "protocolVersion")), *agreed = VERSIONS[0];
    if (!asked) return rpc_failure(RPC_BAD_PARAMS, json_string("\"protocolVersion\" must be a string"));
    for (const char *const *each = VERSIONS; *each; each++) {
        if (strcmp(*each, asked) == 0) agreed = *each;
    }
    const char *saving = current->shop.file.path ? "Each change is saved to the scene's file at once."
                                                 : "The scene is only in memory until you call save.";
    return rpc_result(json_pack("{ss s{s{}} s{ss ss} ss+}", "protocolVersion", agreed, "capabilities", "tools",
                                "serverInfo", "name", "karst", "version", karst_version(), "instructions", INSTRUCTIONS,
                                saving));
}

static json_t *ping(void *user, const json_t *params) {
    (void)user, (void)params;
    return rpc_result(json_object());
}

static json_t *list_tools(void *user, const json_t *params) {
    if (json_is_string(json_object_get(params, "cursor")))
        return rpc_failure(RPC_BAD_PARAMS, json_string("there is no such cursor: the list has one page"));
    return rpc_result(json_pack("{sO}", "tools", ((const mcp_session *)user)->tools));
}

static json_t *in_base64(const buffer *plain) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const size_t length = (plain->size + 2) / 3 * 4;
    char *text = malloc(length), *next = text;
    for (size_t at = 0; text && at < plain->size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++) bits = bits << 8 | (i < plain->size ? (uint8_t)plain->bytes[i] : 0);
        for (size_t i = 0; i < 4; i++) *next++ = DIGITS[at + i <= plain->size ? bits >> (18 - 6 * i) & 63 : 64];
    }
    json_t *string = json_stringn_nocheck(text, length);
    free(text);
    return string;
}

static json_t *tool_result(const outcome *got, bool is_done) {
    json_t *text = json_pack("{ss so}", "type", "text", "text", rpc_text(is_done ? got->result.bytes : got->error));
    json_t *content = is_done && got->picture.size > 0 ? json_pack("[{ss ss so} o]", "type", "image", "mimeType",
                                                                   "image/png", "data", in_base64(&got->picture), text)
                                                       : json_pack("[o]", text);
    return rpc_result(json_pack("{so sb}", "content", content, "isError", !is_done));
}

static bool is_offered(const mcp_session *current, const json_t *name) {
    for (size_t i = 0; i < json_array_size(current->tools); i++) {
        if (json_equal(json_object_get(json_array_get(current->tools, i), "name"), name)) return true;
    }
    return false;
}

/// A wrong argument is the tool's failure and not the protocol's, so that the model reads it and can try again.
static json_t *call_tool(void *user, const json_t *params) {
    mcp_session *current = user;
    const json_t *name = json_object_get(params, "name"), *arguments = json_object_get(params, "arguments");
    if (json_is_null(arguments)) arguments = NULL;
    if (!json_is_string(name) || (arguments && !json_is_object(arguments)))
        return rpc_failure(RPC_BAD_PARAMS, json_string("\"name\" must be a string, and \"arguments\" an object"));
    if (!is_offered(current, name))
        return rpc_failure(RPC_BAD_PARAMS, json_sprintf("there is no tool \"%s\"", json_string_value(name)));
    char *text = arguments ? json_dumps(arguments, JSON_COMPACT) : NULL;
    if (arguments && !text) return NULL;
    outcome got = {.wants_picture = true};
    const bool is_done = workshop_call(&current->shop, json_string_value(name), text, &got);
    json_t *reply = tool_result(&got, is_done);
    free(got.picture.bytes);
    free(got.result.bytes);
    free(text);
    return reply;
}

const rpc_method MCP_METHODS[] = {
    {"initialize", initialize}, {"ping", ping}, {"tools/list", list_tools}, {"tools/call", call_tool}, {0}};

/// Leaves descriptor 0 empty, so that no tool can read the protocol's messages.
static FILE *take_input(void) {
    const int in = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return in >= 0 && freopen("/dev/null", "r", stdin) ? fdopen(in, "r") : NULL;
}

static exit_code serve(mcp_session *current, FILE *in) {
    outcome got = {0};
    if (!workshop_refresh(&current->shop, &got)) return report_failure("%s", got.error);
    current->tools = workshop_list(&current->shop);
    return current->tools ? rpc_serve(in, current->shop.out, MCP_METHODS, current) : report_failure("out of memory");
}

static exit_code mcp(const settings *given) {
    (void)signal(SIGPIPE, SIG_IGN);
    FILE *in = take_input();
    if (!in) return report_failure("standard input: cannot read: %s", strerror(errno));
    mcp_session current = {0};
    exit_code code = workshop_open(&current.shop, given);
    if (code == EXIT_DONE) code = serve(&current, in);
    json_decref(current.tools);
    (void)fclose(in);
    return workshop_close(&current.shop, code);
}

const command MCP_COMMAND = {
    .name = "mcp",
    .operands = "",
    .takes_no_input = true,
    .summary = "Serve the tools to an agent",
    .details =
        "A Model Context Protocol server on standard input and output, until the input\n"
        "ends. A message is one line of up to " TEXT_OF(MOST_MESSAGE_MIB) " MiB. Without --scene, the scene starts\n"
                                                                          "empty and is only in memory.\n",
    .options = (const option *const[]){&SCENE_OPTION, &TOOLBOX_OPTION, SANDBOX_OPTIONS, &THREADS_OPTION, NULL},
    .run = mcp,
};
