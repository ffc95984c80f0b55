// The program `karst`: picks a command and runs it.
#include "commands.h"
#include "parts.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static exit_code print_help(void) {
    printf("Usage: karst COMMAND [ARGUMENTS]\n\n" PROGRAM_SUMMARY ".\n\nCommands:\n");
    for (const command *const *row = COMMANDS; *row; row++) {
        printf("  %-9s%-19s%s\n", (*row)->name, (*row)->operands, (*row)->summary);
    }
    printf("\nOptions:\n"
           "  -h, --help                  " PROGRAM_HELP_HELP "\n"
           "  --version                   " PROGRAM_VERSION_HELP "\n"
           "\nExamples:\n" PROGRAM_EXAMPLES "\n" PROGRAM_EXIT_HELP);
    return EXIT_DONE;
}

static exit_code run_named(const char *name, char *const *arguments) {
    for (const command *const *row = COMMANDS; *row; row++) {
        if (strcmp(name, (*row)->name) == 0) return run_command(*row, arguments);
    }
    if (strcmp(name, "run") == 0 || strcmp(name, "tool") == 0 || strcmp(name, "mcp") == 0) {
        return report_failure("`karst %s` needs scripting, which this build left out; set KARST_BUILD_SCRIPT", name);
    }
    return report_usage(NULL, "unknown %s '%s'", name[0] == '-' ? "option" : "command", name);
}

static exit_code dispatch(char *const *arguments) {
    const char *first = arguments[0];
    if (!first) return report_usage(NULL, "no command, such as render, convert or info");
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        return arguments[1] ? run_named(arguments[1], (char *[]){"--help", NULL}) : print_help();
    }
    if (strcmp(first, "--version") == 0) {
        printf("karst %s\n", karst_version());
        print_parts();
        return EXIT_DONE;
    }
    return run_named(first, arguments + 1);
}

int main(int argc, char **argv) {
    // Past a file size limit a write should fail, as on a full disk, and not kill the program with its file half made.
    (void)signal(SIGXFSZ, SIG_IGN);
    exit_code code = dispatch(argc > 0 ? argv + 1 : argv);
    if (code == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout))) {
        code = report_failure("standard output: cannot write: %s", strerror(errno));
    }
    return (int)code;
}
