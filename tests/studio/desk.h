// For tests of the studio's files: its title, its console, drops, and its autosaves.
#ifndef KARST_TESTS_DESK_H
#define KARST_TESTS_DESK_H

#include "robot.h"

/// Each key costs frames, and without a GPU a frame costs what the window covers.
#define SMALL_WINDOW " --size 640x440"

/// The window's title must come to be exactly this.
void await_title(const char *title);

/// Types a line into the console, which it shows first if need be, and then takes the keyboard from it.
void run_lua(const char *line);

/// Clicks a button of a dialog, once that has found its place.
void answer(const char *path);

/// Types a name into a dialog's browser, over what that offers, and presses Enter.
void choose_name(const char *name);

/// Runs a second studio, which must end by itself with this status, and with `text` on standard error.
void assert_refuses(const char *arguments, int status, const char *text);

/// Drops a file of the test's folder on the window, as a file manager does. `escaped_name` is as in a URI.
void drop_file(const char *escaped_name);

/// How many autosaves there are.
size_t count_autosaves(void);

/// How many of them have an entity of this name.
size_t count_autosaves_with(const char *name);

/// Waits until an autosave has an entity of this name.
void await_autosave_with(const char *name);

/// Whether the scene in a file has an entity of this name.
bool file_has(const char *path, const char *name);

/// Saves a scene of endless, layered ground.
void save_layered_land(const char *path);

void write_text(const char *path, const char *text);

#endif
