// The hierarchy panel.
#ifndef STUDIO_OUTLINER_H
#define STUDIO_OUTLINER_H

#include "studio.h"

exit_code outliner_start(studio *app);
void outliner_stop(studio *app);
void outliner_leave_scene(studio *app);

/// Answers its actions, also while the panel is hidden.
void outliner_update(studio *app);

void outliner_panel(studio *app);

#endif
