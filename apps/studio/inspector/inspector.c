// The inspector: the selected entity's components or, with none, the scene's settings.
#include "inspector.h"

exit_code inspector_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void inspector_stop(studio *app) { (void)app; }

void inspector_leave_scene(studio *app) { (void)app; }

void inspector_panel(studio *app) { (void)app; }

const char *inspector_fault(studio *app, karst_entity entity) {
    (void)app;
    (void)entity;
    return NULL;
}
