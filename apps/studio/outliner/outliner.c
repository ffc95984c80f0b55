// The hierarchy panel.
#include "outliner.h"

exit_code outliner_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void outliner_stop(studio *app) { (void)app; }

void outliner_leave_scene(studio *app) { (void)app; }

void outliner_update(studio *app) { (void)app; }

void outliner_panel(studio *app) { (void)app; }
