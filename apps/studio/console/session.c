// Makes Lua states for the console and for play.
#include "session.h"

#include "console.h"

#include <inttypes.h>
#include <string.h>

/// The history holds edits only, so play must not add to it or move in it. Nor may a script of play replace the scene,
/// which would end play, and the script with it, while that runs.
static const char PRELUDE[] =
    "local kind = ...\n"
    "Voxel, playing = require 'karst', kind == 'play'\n"
    "for _, name in ipairs{'checkpoint', 'undo', 'redo', playing and 'load' or nil} do\n"
    "  local operation = Voxel[name]\n"
    "  Voxel[name] = function(...)\n"
    "    if playing or kind == 'play' then error(name .. ': it cannot be used in play', 2) end\n"
    "    local works, result = pcall(operation, ...)\n"
    "    return works and result or error(result, 2)\n"
    "  end\n"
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
                                 app->document.selected.id, app->document.is_provisional ? "true" : "false");
    return karst_script_run_text(script, "studio", text, NULL);
}

void session_report(studio *app, const karst_script *script, karst_status status) {
    if (status == KARST_OK) return;
    console_tell(app, GUI_BAD, karst_last_error());
    if (*karst_script_traceback(script)) console_log(app, GUI_FAINT, karst_script_traceback(script));
}
