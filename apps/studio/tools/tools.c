// What the left button does in the picture: selecting, handles and brushes.
#include "tools.h"

exit_code tools_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void tools_stop(studio *app) { (void)app; }

void tools_leave_scene(studio *app) { (void)app; }

void tools_bar(studio *app) { (void)app; }

void tools_update(studio *app) { (void)app; }

const gesture TOOL_GESTURES[] = {{0}};
