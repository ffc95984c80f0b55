// What brushes and players build with: the menu of blocks, the colour picker, and the editor of block sets.
#include "palette.h"

exit_code palette_start(studio *app) {
    (void)app;
    return EXIT_DONE;
}

void palette_stop(studio *app) { (void)app; }

void palette_leave_scene(studio *app) { (void)app; }

void palette_update(studio *app) { (void)app; }

void palette_panel(studio *app) { (void)app; }

void palette_hotbar(studio *app) { (void)app; }

karst_status palette_value(studio *app, karst_grid *grid, karst_voxel *value) {
    (void)app;
    (void)grid;
    *value = KARST_RGB(255, 0, 0);
    return KARST_OK;
}

void palette_choose(studio *app, const karst_grid *grid, karst_voxel value) {
    (void)app;
    (void)grid;
    (void)value;
}
