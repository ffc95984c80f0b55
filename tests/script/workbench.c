#include "workbench.h"

#include <karst/history.h>
#include <stdio.h>
#include <string.h>

enum { ARGUMENT_BYTES = 8192 };

karst_toolbox *new_toolbox(void) {
    karst_toolbox *toolbox;
    assert_ok(karst_toolbox_create(NULL, &toolbox));
    return toolbox;
}

static karst_status put_in_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? KARST_OK : KARST_ERROR_IO;
}

static const char *requoted(char *text) {
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return text;
}

const json_t *tool(karst_toolbox *toolbox, const char *name, const char *format, ...) {
    static json_t *latest;
    char arguments[ARGUMENT_BYTES], *text;
    size_t size;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(arguments, sizeof arguments, format, values);
    va_end(values);
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    assert_ok(karst_toolbox_call(toolbox, name, requoted(arguments),
                                 KARST_DESC(karst_call_desc, .write = put_in_stream, .user = stream)));
    assert_int_equal(fclose(stream), 0);
    json_decref(latest);
    latest = json_loads(text, JSON_DECODE_ANY, NULL);
    free(text);
    assert_non_null(latest);
    return latest;
}

void assert_tool_fails(karst_toolbox *toolbox, const char *name, const char *arguments, const char *text) {
    char copy[ARGUMENT_BYTES];
    uint64_t before, after;
    (void)snprintf(copy, sizeof copy, "%s", arguments);
    assert_ok(karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &before));
    assert_true(karst_toolbox_call(toolbox, name, requoted(copy), NULL) != KARST_OK);
    assert_error_mentions(text);
    assert_ok(karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &after));
    assert_int_equal(before, after);
}
