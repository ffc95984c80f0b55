// The program as a whole, described once for its help, its man page and the shells' completions.
#ifndef KARST_CLI_COMMANDS_H
#define KARST_CLI_COMMANDS_H

#include "command.h"

#define PROGRAM_SUMMARY "Draws, converts and describes voxel scenes"
#define PROGRAM_HELP_HELP "Show this help; after a command, show its own"
#define PROGRAM_VERSION_HELP "Show the version, and which optional parts are there"
#define PROGRAM_EXIT_HELP "The exit status is 0 on success, 1 on failure and 2 for wrong usage.\n"
#define PROGRAM_EXAMPLES                                                                                               \
    "  karst render builtin:demo -o demo.png\n"                                                                        \
    "  karst render city.karst -o turn.jpg --mode path --sun 250,10 --turntable 96\n"                                  \
    "  karst generate --seed 7 -o land.karstworld\n"                                                                   \
    "  karst map land.karstworld -o land.png\n"                                                                        \
    "  karst convert city.vox.xz city.karst\n"                                                                         \
    "  karst convert builtin:blocks island.glb\n"                                                                      \
    "  karst info city.karst --json\n"

/// Those of this build. Ends in NULL.
extern const command *const COMMANDS[];

#endif
