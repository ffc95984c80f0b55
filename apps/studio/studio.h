// The studio: what its parts share.
//
// Each part is a folder, with one header for the others to use. PART_start makes its state and reports a failure;
// PART_stop frees that, and may come without a start; PART_leave_scene drops all that it holds of a scene that is about
// to be replaced.
#ifndef STUDIO_STUDIO_H
#define STUDIO_STUDIO_H

#include "actions.h"
#include "document.h"
#include "gui.h"
#include "notices.h"
#include "text.h"
#include "window.h"

#include "cli/command.h"

typedef struct studio {
    const settings *given;
    karst_pool *pool;
    window window;
    controls input;
    document document;
    notices notices;

    double now, elapsed; ///< In seconds. `elapsed` is since the last frame, but leaves out any time asleep.
    double sleep;        ///< How long the next frame may wait for an event.
    action action;       ///< What a key or a menu asks for in this frame.
    action next_action;

    rect picture; ///< The part of the window that the panels leave, in points.
    karst_camera camera;
    float tint[3]; ///< Multiplies the picture.

    bool is_playing;
    bool hides_panels, shows_help;
    bool is_done;
    exit_code exit_code;
    const char *transcript_path;

    struct view *view;
    struct files *files;
    struct console *console;
    struct outliner *outliner;
    struct inspector *inspector;
    struct tools *tools;
    struct palette *palette;
    struct play *play;
} studio;

/// Reports a failure. The caller closes it either way.
exit_code studio_open(studio *app, const settings *given);
void studio_close(studio *app);

/// Waits for something to happen, and then updates and draws all once.
void studio_frame(studio *app);

/// In seconds. It runs on within a frame, as `now` does not.
double studio_clock(void);

/// Asks for a frame within this many seconds. Without that or an event, the studio sleeps.
void studio_wake_in(studio *app, double seconds);

/// Has the next frame do an action.
void studio_ask(studio *app, action wanted);

/// A menu's line for an action, with its key.
void studio_menu_item(studio *app, action wanted, bool is_ticked, bool is_enabled);

void studio_notify(studio *app, gui_tone tone, const char *text);

/// Shows the library's error if the status is one, and tells whether all is well.
bool studio_check(studio *app, karst_status status);

/// Ends an edit: makes it an undo step or, after a failure, shows the error and takes back all of it.
bool studio_commit(studio *app, karst_status status, const char *label);

/// Whether the pointer is on the picture, and no widget wants it.
bool studio_points_at_picture(const studio *app);

#endif
