// Puts the camera where a scene or a part of it shows.
#ifndef STUDIO_VIEW_FRAMING_H
#define STUDIO_VIEW_FRAMING_H

#include "studio.h"

/// As `karst render` would, for a scene that has just been opened. `input` is as for view_aim. Only the first
/// scene is seen from --eye.
void frame_new_scene(studio *app, const char *input, bool is_first);

/// The selected entity and all below it, or else the scene, from the same direction.
void frame_selection(studio *app);

#endif
