// What brushes and players build with: the menu of blocks, the colour picker, and the editor of block sets.
#ifndef STUDIO_PALETTE_H
#define STUDIO_PALETTE_H

#include "studio.h"

exit_code palette_start(studio *app);
void palette_stop(studio *app);
void palette_leave_scene(studio *app);

/// Answers its actions, and shows the editor if that is open.
void palette_update(studio *app);

void palette_panel(studio *app);

/// The strip of blocks at the foot of the picture in play. It answers the digits and the wheel.
void palette_hotbar(studio *app);

/// What is chosen, as a value of this grid. A block or a material that the grid's set lacks is added to it, so call it
/// as part of an edit.
karst_status palette_value(studio *app, karst_grid *grid, karst_voxel *value);

/// Chooses what a value of a grid is.
void palette_choose(studio *app, const karst_grid *grid, karst_voxel value);

#endif
