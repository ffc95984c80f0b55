// What the left button does in the picture: selecting, handles and brushes.
#include "tools.h"

#include "lens.h"

exit_code tools_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void tools_stop(studio *app) { (void)app; }

void tools_leave_scene(studio *app) { (void)app; }

void tools_bar(studio *app) { (void)app; }

void tools_update(studio *app) {
    if (app->input.now.pressed[MOUSE_LEFT] && studio_points_at_picture(app) && !(app->input.modifiers & WITH_ALT))
        app->document.selected = lens_pick(app, app->input.pointer).entity;
}

const gesture TOOL_GESTURES[] = {{0}};
