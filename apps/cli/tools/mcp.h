// The methods of the Model Context Protocol.
#ifndef KARST_CLI_MCP_H
#define KARST_CLI_MCP_H

#include "json_rpc.h"
#include "workshop.h"

typedef struct mcp_session {
    workshop shop;
    json_t *tools; ///< As from workshop_list.
} mcp_session;

/// For rpc_serve, with a session as the user.
extern const rpc_method MCP_METHODS[];

#endif
