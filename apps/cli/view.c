// `karst view`: checks the command line, and hands it to the studio. That is a program of its own, so that the other
// commands neither load nor need a window system.
#include "input.h"
#include "parts.h"
#include "render_options.h"
#include "values.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_WINDOW_SIDE 16384

static bool read_window_size(const char *value, settings *into) {
    return read_pair(value, MOST_WINDOW_SIDE, &into->width, &into->height);
}

static bool read_play(const char *value, settings *into) {
    (void)value;
    into->plays = true;
    return true;
}

static bool read_meshes(const char *value, settings *into) {
    (void)value;
    into->rasterises = true;
    return true;
}

static bool read_script(const char *value, settings *into) {
    if (*value == '\0' || into->script_count == MOST_SCRIPTS) return false;
    into->scripts[into->script_count++] = value;
    return true;
}

static bool read_unsafe_scripts(const char *value, settings *into) {
    (void)value;
    into->is_unsafe = true;
    return true;
}

static const option *const OPTIONS[] = {
    &(const option){"--play", .help = "Start by playing", .read = read_play},
    &(const option){"--script", NULL, "FILE", "Run this Lua file whenever play starts; may be repeated",
                    "a file name, at most 64 times", read_script},
    &(const option){"--unsafe", .help = "Let Lua write anywhere, and use io, os and native modules",
                    .read = read_unsafe_scripts},
    &(const option){"--size", NULL, "WxH", "Of the window (default 1280x720)",
                    "WxH with sides from 1 to " TEXT_OF(MOST_WINDOW_SIDE), read_window_size},
    &EYE_OPTION,
    &TARGET_OPTION,
    &FOV_OPTION,
    &ORTHO_OPTION,
    &MODE_OPTION,
    &(const option){"--meshes", .help = "Rasterise meshes in place of tracing rays", .read = read_meshes},
    &DETAIL_OPTION,
    &DISTANCE_OPTION,
    &BOX_OPTION,
    INPUT_OPTIONS,
    &BACKEND_OPTION,
    &DEVICE_OPTION,
    &THREADS_OPTION,
    &KERNEL_OPTION,
    NULL,
};

static exit_code start_studio(const settings *given) {
    char path[PATH_MAX];
    find_studio(path);
    size_t count = 0;
    while (given->arguments[count]) count++;
    char **arguments = calloc(count + 2, sizeof *arguments);
    if (!arguments) return report_failure("out of memory");
    arguments[0] = path;
    memcpy(arguments + 1, given->arguments, count * sizeof *arguments);
    execvp(path, arguments);
    const int cause = errno;
    free(arguments);
    if (cause != ENOENT) return report_failure("%s: cannot run: %s", path, strerror(cause));
    return report_failure("the studio, %s, was not built or installed; `karst render` draws without it", path);
}

const command VIEW_COMMAND = {
    .name = "view",
    .operands = "[IN]",
    .may_lack_input = true,
    .summary = "Look at, edit and play a scene in a window",
    .details = "With no IN it opens a new scene. F1 in the window lists the keys. MODE is lit,\n"
               "path, shaded, flat, normal, depth or heat, as for `karst render`, which is the\n"
               "command to use where there is no display. Changes are autosaved below\n"
               "$XDG_STATE_HOME/karst or ~/.local/state/karst, and offered after a crash.\n",
    .options = OPTIONS,
    .run = start_studio,
};
