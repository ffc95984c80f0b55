// Reads a command's arguments against its table of options, and prints its help from the same table.
#include "command.h"

#include "input.h"
#include "values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 24 };

static bool read_json(const char *value, settings *into) {
    (void)value;
    into->json = true;
    return true;
}

const option JSON_OPTION = {.name = "--json", .help = "Print one JSON object", .read = read_json};

bool read_output(const char *value, settings *into) {
    into->output = value;
    return *value != '\0';
}

bool read_region(const char *value, settings *into) {
    into->has_box = true;
    return read_box(value, &into->box);
}

static bool read_threads(const char *value, settings *into) {
    return read_whole(value, 1, KARST_POOL_MAX_THREADS, &into->threads);
}

const option THREADS_OPTION = {"--threads",
                               NULL,
                               "N",
                               "How many threads work (default: one a core)",
                               "a whole number from 1 to " TEXT_OF(KARST_POOL_MAX_THREADS),
                               read_threads};

const option HELP_OPTION = {.name = "--help", .short_name = "-h", .help = "Show this help"};

bool takes_scene(const command *asked) {
    return !asked->takes_no_input && !asked->takes_shards && !asked->takes_script;
}

static void print_option(const option *shown) {
    const int width = printf("  %s%s%s %s", shown->short_name ? shown->short_name : "", shown->short_name ? ", " : "",
                             shown->name, shown->value_name ? shown->value_name : "");
    printf("%*s%s\n", HELP_COLUMN - width, "", shown->help);
}

static exit_code print_help(const command *shown) {
    printf("Usage: karst %s %s%s[OPTIONS]\n\n%s.\n\n%s%s\nOptions:\n", shown->name, shown->operands,
           *shown->operands ? " " : "", shown->summary, takes_scene(shown) ? INPUT_HELP "\n" : "", shown->details);
    for (const option *const *row = shown->options; *row; row++) print_option(*row);
    print_option(&HELP_OPTION);
    return EXIT_DONE;
}

static bool is_named(const char *name, const char *argument, size_t length) {
    return name && strlen(name) == length && strncmp(name, argument, length) == 0;
}

static const option *find_option(const command *chosen, const char *argument) {
    const size_t length = strcspn(argument, "=");
    for (const option *const *row = chosen->options; *row; row++) {
        if (is_named((*row)->name, argument, length) || is_named((*row)->short_name, argument, length)) return *row;
    }
    return NULL;
}

/// Reads the option at `*at`, and moves past it. The argument after an option is its value even if it starts with a
/// minus sign, as coordinates do.
static exit_code read_option(const command *chosen, char *const **at, settings *into) {
    const char *argument = *(*at)++;
    const option *found = find_option(chosen, argument);
    if (!found) return report_usage(chosen->name, "unknown option '%s'", argument);

    const char *equals = strchr(argument, '=');
    const char *value = equals ? equals + 1 : NULL;
    if (!found->value_name && value) return report_usage(chosen->name, "%s takes no value", found->name);
    if (found->value_name && !value) {
        if (!**at) return report_usage(chosen->name, "%s needs %s", found->name, found->expected);
        value = *(*at)++;
    }
    if (found->read(value, into)) return EXIT_DONE;
    return report_usage(chosen->name, "%s needs %s, not '%s'", found->name, found->expected, value);
}

static exit_code read_operand(const command *chosen, const char *argument, settings *into) {
    if (chosen->takes_shards || chosen->takes_script || (!into->input && !chosen->takes_no_input)) {
        into->inputs[into->input_count++] = argument;
        into->input = into->inputs[0];
    } else if (chosen->takes_output_operand && !into->output) {
        into->output = argument;
    } else {
        return report_usage(chosen->name, "unexpected argument '%s'", argument);
    }
    return EXIT_DONE;
}

static exit_code read_and_run(const command *chosen, char *const *arguments, const char **room_for_inputs) {
    settings given = {.arguments = arguments, .inputs = room_for_inputs};
    bool options_ended = false;
    while (*arguments) {
        const char *argument = *arguments;
        exit_code code = EXIT_DONE;
        if (options_ended || argument[0] != '-') {
            code = read_operand(chosen, *arguments++, &given);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
            arguments++;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            return print_help(chosen);
        } else {
            code = read_option(chosen, &arguments, &given);
        }
        if (code != EXIT_DONE) return code;
    }
    if (!given.input && !chosen->takes_no_input && !chosen->may_lack_input && !chosen->takes_script)
        return report_usage(chosen->name, "no input file");
    if (chosen->takes_output_operand && !given.output) return report_usage(chosen->name, "no output file");
    return chosen->run(&given);
}

exit_code run_command(const command *chosen, char *const *arguments) {
    size_t count = 0;
    while (arguments[count]) count++;
    const char **inputs = calloc(count + 1, sizeof *inputs);
    const exit_code code = inputs ? read_and_run(chosen, arguments, inputs) : report_failure("out of memory");
    free(inputs);
    return code;
}
