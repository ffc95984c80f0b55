// What the left button does in the picture: selecting, handles and brushes.
#ifndef STUDIO_TOOLS_H
#define STUDIO_TOOLS_H

#include "studio.h"

exit_code tools_start(studio *app);
void tools_stop(studio *app);
void tools_leave_scene(studio *app);

/// The toolbar's buttons.
void tools_bar(studio *app);

/// Answers the mouse, and draws the selection, the handles and the brush over the picture.
void tools_update(studio *app);

extern const gesture TOOL_GESTURES[];

#endif
