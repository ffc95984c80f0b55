// Makes Lua states for the console and for play.
#include "session.h"

#include "console.h"

#include <inttypes.h>
#include <string.h>

/// A script of play may not replace the scene, as that would end the play that it runs for.
static const char PRELUDE[] =
    "Voxel = require 'karst'\n"
    "if ... == 'play' then\n"
    "  function Voxel.load() error('load: a script for play cannot replace the scene', 2) end\n"
    "end\n"
    "function grids()\n"
    "  local found = Voxel.listEntities{hasVoxels = true}\n"
    "  for i, item in ipairs(found) do found[i] = item.entity end\n"
    "  return found\n"
    "end\n"
    "local function findWorld()\n"
    "  return Voxel.find('world') or (Voxel.listEntities{hasVoxels = true, limit = 1}[1] or {}).entity\n"
    "end\n"
    "setmetatable(_G, {__index = function(_, name) return name == 'world' and findWorld() or nil end})\n";

static karst_status hear_print(void *app, const void *bytes, size_t size) {
    enum { MOST_PRINTED = 16384 };
    char text[MOST_PRINTED];
    size_t length = size < sizeof text ? size : sizeof text - 1;
    memcpy(text, bytes, length);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\0') text[i] = '?';
    }
    if (length && text[length - 1] == '\n') length--;
    text[length] = '\0';
    console_tell(app, GUI_PLAIN, text);
    if (size >= sizeof text) console_log(app, GUI_FAINT, formatted("(%zu more bytes)", size - length));
    return KARST_OK;
}

karst_status session_create(studio *app, session_kind kind, karst_script **script) {
    const karst_status status = karst_script_create(
        app->document.toolbox, KARST_DESC(karst_script_desc, .print = hear_print, .user = app), script);
    if (status != KARST_OK) return status;
    return karst_script_run_text(*script, "studio", PRELUDE,
                                 (const char *[]){kind == FOR_PLAY ? "play" : "console", NULL});
}

karst_status session_refresh(const studio *app, karst_script *script) {
    const char *text = formatted("selected, playing = require('karst').find('#%" PRIu64 "'), %s",
                                 app->document.selected.id, app->is_playing ? "true" : "false");
    return karst_script_run_text(script, "studio", text, NULL);
}

void session_report(studio *app, const karst_script *script, karst_status status) {
    if (status == KARST_OK) return;
    console_tell(app, GUI_BAD, karst_last_error());
    if (*karst_script_traceback(script)) console_log(app, GUI_FAINT, karst_script_traceback(script));
}
