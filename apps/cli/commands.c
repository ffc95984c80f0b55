// The table of commands.
#include "commands.h"

const command *const COMMANDS[] = {&RENDER_COMMAND,  &VIEW_COMMAND,     &MAP_COMMAND,  &MERGE_COMMAND,
                                   &CONVERT_COMMAND, &GENERATE_COMMAND, &INFO_COMMAND,
#if KARST_CLI_HAS_SCRIPT
                                   &RUN_COMMAND,     &TOOL_COMMAND,     &MCP_COMMAND,
#endif
                                   &FORMATS_COMMAND, &DEVICES_COMMAND,  NULL};
