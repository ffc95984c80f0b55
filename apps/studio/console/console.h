// Lua: the console, and the scripts of the command line.
#ifndef STUDIO_CONSOLE_H
#define STUDIO_CONSOLE_H

#include "studio.h"

exit_code console_start(studio *app);
void console_stop(studio *app);

void console_update(studio *app);
bool console_is_shown(const studio *app);
void console_panel(studio *app);

/// Adds text to what the console shows.
void console_log(studio *app, gui_tone tone, const char *text);

/// Likewise, and as a notice while the console is hidden.
void console_tell(studio *app, gui_tone tone, const char *text);

/// Runs the scripts of the command line anew, as play starts.
void console_begin_play(studio *app);

/// Calls the functions that they and the console gave to `onFrame`.
void console_play_frame(studio *app, double seconds);

void console_end_play(studio *app);

#endif
