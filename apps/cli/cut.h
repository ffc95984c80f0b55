// What --box does to a scene that has been loaded.
#ifndef KARST_CLI_CUT_H
#define KARST_CLI_CUT_H

#include "report.h"

#include <karst/scene.h>

/// `name` is what a message calls the scene. It prints nothing.
exit_code cut_to_box(karst_scene *scene, const karst_box *box, const char *name, kept_error *failed);

#endif
