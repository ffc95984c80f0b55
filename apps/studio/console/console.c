// Lua: the console, and the scripts of the command line.
#include "console.h"

exit_code console_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void console_stop(studio *app) { (void)app; }

void console_update(studio *app) { (void)app; }

bool console_is_shown(const studio *app) {
    (void)app;
    return false;
}

void console_panel(studio *app) { (void)app; }

void console_begin_play(studio *app) { (void)app; }

void console_play_frame(studio *app, double seconds) {
    (void)app;
    (void)seconds;
}

void console_end_play(studio *app) { (void)app; }
