// Where the menus, the panels and the picture go.
#ifndef STUDIO_LAYOUT_H
#define STUDIO_LAYOUT_H

#include "studio.h"

/// Shows every panel, and sets `app->picture` to what they leave.
void layout_show(studio *app);

#endif
