// A Lua state on the studio's scene, with the globals that the studio gives it.
#ifndef STUDIO_SESSION_H
#define STUDIO_SESSION_H

#include "studio.h"

#include <karst/script.h>

typedef enum session_kind { FOR_CONSOLE, FOR_PLAY } session_kind;

/// What it prints goes to the console. The caller destroys the script even after a failure.
karst_status session_create(studio *app, session_kind kind, karst_script **script);

/// Tells it what is selected, and whether play is on.
karst_status session_refresh(const studio *app, karst_script *script);

/// Shows a script's error with the calls that led to it, if the status is one.
void session_report(studio *app, const karst_script *script, karst_status status);

#endif
