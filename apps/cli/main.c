// The program `karst`: picks a command and runs it.
#include "command.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const command *const COMMANDS[] = {&RENDER_COMMAND,  &VIEW_COMMAND,     &MAP_COMMAND,  &MERGE_COMMAND,
                                          &CONVERT_COMMAND, &GENERATE_COMMAND, &INFO_COMMAND,
#if KARST_CLI_HAS_SCRIPT
                                          &RUN_COMMAND,     &TOOL_COMMAND,     &MCP_COMMAND,
#endif
                                          &FORMATS_COMMAND, &DEVICES_COMMAND,  NULL};

static exit_code print_help(void) {
    printf("Usage: karst COMMAND [ARGUMENTS]\n\nDraws, converts and describes voxel scenes.\n\nCommands:\n");
    for (const command *const *row = COMMANDS; *row; row++) {
        printf("  %-9s%-19s%s\n", (*row)->name, (*row)->operands, (*row)->summary);
    }
    printf("\nOptions:\n"
           "  -h, --help                  Show this help; after a command, show its own\n"
           "  --version                   Show the version\n"
           "\nExamples:\n"
           "  karst render builtin:demo -o demo.png\n"
           "  karst render city.karst -o turn.jpg --mode path --sun 250,10 --turntable 96\n"
           "  karst generate --seed 7 -o land.karstworld\n"
           "  karst map land.karstworld -o land.png\n"
           "  karst convert city.vox.xz city.karst\n"
           "  karst convert builtin:blocks island.glb\n"
           "  karst info city.karst --json\n"
           "\nThe exit status is 0 on success, 1 on failure and 2 for wrong usage.\n");
    return EXIT_DONE;
}

static exit_code run_named(const char *name, char *const *arguments) {
    for (const command *const *row = COMMANDS; *row; row++) {
        if (strcmp(name, (*row)->name) == 0) return run_command(*row, arguments);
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
