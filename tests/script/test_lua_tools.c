// Tools that Lua files declare, and the transactions that all tools run in.
#include "io/scratch.h"
#include "support/allocator.h"
#include "workbench.h"

#include <karst/history.h>
#include <karst/io.h>
#include <karst/script.h>

#define PLAIN "return {{name = 'plain', description = 'd', run = function() return 7 end}}"

static char notes[4096];

static void hear(void *user, const char *text) {
    (void)user;
    (void)snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", text);
}

/// With a world, and the tools of the working folder.
static karst_toolbox *open_here(double time_limit) {
    karst_toolbox *toolbox;
    notes[0] = '\0';
    assert_ok(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .note = hear, .max_seconds = time_limit), &toolbox));
    tool(toolbox, "createWorld", "{'palette': {'moss': '#4d9933'}}");
    assert_ok(karst_toolbox_add_folder(toolbox, ".", NULL));
    return toolbox;
}

/// Declares the tool "t", in whose body V is the module and `a` the arguments.
static void declare(const char *keys, const char *body) {
    char text[4096];
    (void)snprintf(
        text, sizeof text,
        "local V = require 'karst'\n"
        "local function p(name, type, t) t = t or {}; t.name, t.type, t.description = name, type, 'd'; return t end\n"
        "return {{name = 't', description = 'd', run = function(a) %s end, %s}}",
        body, keys);
    write_text("t.lua", text);
}

static void assert_gives(const json_t *result, const char *expected) {
    char *text = json_dumps(result, JSON_ENCODE_ANY | JSON_COMPACT);
    for (char *quote = text; (quote = strchr(quote, '"'));) *quote = '\'';
    assert_string_equal(text, expected);
    free(text);
}

TEST(arguments_are_checked_and_come_in_one_form) {
    declare(
        "parameters = {p('target', 'grid'), p('cell', 'cell', {default = {1, 2, 3}}), p('block', 'block'),"
        "p('n', 'integer', {min = 1, default = 4}), p('way', 'string', {choices = {'up', 'down'}, optional = true})}",
        "a.target:setBlock(a.cell, a.block); return {a.cell.z, a.block, math.type(a.n), a.n, a.way or false}");
    karst_toolbox *toolbox = open_here(0);
    assert_gives(tool(toolbox, "t", "{'target': 'world', 'block': 'moss'}"), "[3,'moss','integer',4,false]");
    assert_gives(tool(toolbox, "getBlock", "{'target': 'world', 'cell': [1, 2, 3]}"), "'moss'");
    assert_gives(
        tool(toolbox, "t", "{'target': 'world', 'block': [1, 0, 0], 'cell': [0, 0, 9], 'n': 2.0, 'way': 'up'}"),
        "[9,'#ff0000','integer',2,'up']");
    assert_tool_fails(toolbox, "t", "{'target': 'world'}", "block: it is missing");
    assert_tool_fails(toolbox, "t", "{'target': 'world', 'block': 'mos'}", "moss");
    assert_tool_fails(toolbox, "t", "{'target': 'world', 'block': 'air', 'n': 0}", "n: it is 0");
    assert_tool_fails(toolbox, "t", "{'target': 'world', 'block': 'air', 'way': 'in'}", "\"up\", \"down\"");
    karst_toolbox_destroy(toolbox);
}

TEST(a_tool_that_fails_changes_nothing) {
    static const char *const cases[][3] = {
        {"", "error('no good')", "t.lua:3: no good"},
        {"", "return print", "its result"},
        {"", "while true do end", "time limit"},
        {"", "io.open('x', 'w')", "io"},
        {"", "V.save('other.karst'); V.load('other.karst'); V.load('other.karst'); error('late')", "late"},
        {"", "V.checkpoint()", "cannot use the history"},
        {"readOnly = true", "", "readOnly"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char body[256];
        (void)snprintf(body, sizeof body, "V.setBlock('world', {0, 0, 0}, 'moss'); V.createShape{size = {1, 1, 1}}; %s",
                       cases[i][1]);
        declare(cases[i][0], body);
        karst_toolbox *toolbox = open_here(strstr(body, "while") ? 0.1 : 0);
        const karst_scene *scene = karst_toolbox_scene(toolbox);
        assert_tool_fails(toolbox, "t", "{}", cases[i][2]);
        assert_ptr_equal(karst_toolbox_scene(toolbox), scene);
        karst_toolbox_destroy(toolbox);
    }
}

TEST(a_broken_file_is_reported_and_the_others_work) {
    static const char *const cases[][2] = {
        {"run = 1", "run is a function"},
        {"name = 'a b'", "letters, digits"},
        {"name = 'setBlock'", "is taken"},
        {"name = 'plain'", "is taken"},
        {"}, {name = 't', description = 'd', run = print", "tool 2: the name \"t\" is taken"},
        {"paramters = {}", "parameters"},
        {"parameters = 3", "a list of up to 24"},
        {"parameters = {p('a', 'vector')}", "parameter 1: type"},
        {"parameters = {p('a', 'cell'), p('a', 'cell')}", "another is named"},
        {"parameters = {p('a', 'number', {max = 2, default = 3})}", "default: it is 3"},
        {"parameters = {p('a', 'number', {min = 2, max = 1})}", "below max"},
        {"parameters = {p('a', 'string', {choices = {'x', 1}})}", "list of text"},
        {"returns = V.getBlock('world', {0, 0, 0})", "while tools are declared"},
        {"}", "t.lua:3"},
    };
    write_text("a.lua", PLAIN);
    write_text("z.lua", "return {{name = 'last', description = 'd', parameters = {}, run = function() end}}");
    write_text("notes.txt", "not Lua");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        declare(cases[i][0], "");
        karst_toolbox *toolbox = open_here(0);
        if (!strstr(notes, "t.lua is left out") || !strstr(notes, cases[i][1])) fail_msg("%s: %s", cases[i][0], notes);
        assert_int_equal(strcspn(notes, "\n") + 1, strlen(notes));
        assert_gives(tool(toolbox, "plain", "{}"), "7");
        assert_gives(tool(toolbox, "last", "{}"), "null");
        assert_tool_fails(toolbox, "t", "{}", "there is no");
        karst_toolbox_destroy(toolbox);
    }
}

static karst_status count_pictures(void *count, const void *bytes, size_t size) {
    for (size_t i = 0; i + 4 <= size; i++) *(int *)count += memcmp((const char *)bytes + i, "IEND", 4) == 0;
    return KARST_OK;
}

TEST(a_tool_gives_the_last_picture_that_it_draws) {
    declare("", "V.render{size = {8, 8}}; V.render{size = {4, 4}}; V.getBlock('world', {0, 0, 0})");
    karst_toolbox *toolbox = open_here(0);
    int count = 0;
    assert_ok(karst_toolbox_call(toolbox, "t", NULL,
                                 KARST_DESC(karst_call_desc, .write_picture = count_pictures, .user = &count)));
    assert_int_equal(count, 1);
    karst_toolbox_destroy(toolbox);
}

TEST(nothing_leaks_or_changes_when_memory_runs_out) {
    declare("parameters = {p('way', 'string', {choices = {'up'}, default = 'up'})}",
            "V.createWorld():setBlock({0, 0, 0}, '#102030')");
    bool has_refused = true;
    for (size_t granted = 0; has_refused; granted += 3) {
        test_allocator allocator;
        karst_toolbox *toolbox;
        test_allocator_init(&allocator);
        assert_ok(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .allocator = &allocator.interface), &toolbox));
        test_allocator_refuse_after(&allocator, granted);
        assert_ok(karst_toolbox_add_folder(toolbox, ".", NULL));
        const bool is_done = karst_toolbox_call(toolbox, "t", NULL, NULL) == KARST_OK;
        has_refused = test_allocator_disarm(&allocator);
        assert_true(is_done || has_refused);
        assert_int_equal(karst_scene_next(karst_toolbox_scene(toolbox), (karst_entity){0}).id != 0, is_done);
        karst_toolbox_destroy(toolbox);
        assert_int_equal(allocator.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(arguments_are_checked_and_come_in_one_form),
        scratch_test(a_tool_that_fails_changes_nothing),
        scratch_test(a_broken_file_is_reported_and_the_others_work),
        scratch_test(a_tool_gives_the_last_picture_that_it_draws),
        scratch_test(nothing_leaks_or_changes_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
