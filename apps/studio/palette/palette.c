// What brushes and players build with: the menu of blocks, the colour picker, and the editor of block sets.
#include "palette.h"

#include "pick.h"

#include <stdlib.h>

struct palette {
    pick chosen;
};

exit_code palette_start(studio *app) {
    app->palette = calloc(1, sizeof *app->palette);
    if (!app->palette || pick_take(&app->palette->chosen, NULL, KARST_RGB(255, 0, 0), (karst_grid_id){0}) != KARST_OK)
        return report_failure("out of memory");
    return EXIT_DONE;
}

void palette_stop(studio *app) {
    if (app->palette) pick_clear(&app->palette->chosen);
    free(app->palette);
}

void palette_leave_scene(studio *app) { (void)app; }

void palette_update(studio *app) { (void)app; }

void palette_panel(studio *app) { (void)app; }

void palette_hotbar(studio *app) { (void)app; }

karst_status palette_value(studio *app, karst_grid *grid, karst_voxel *value) {
    const pick *chosen = &app->palette->chosen;
    return karst_blocks_translate(karst_grid_blocks(grid), chosen->blocks, chosen->value, value);
}

void palette_choose(studio *app, const karst_grid *grid, karst_voxel value) {
    if (value) studio_check(app, pick_take(&app->palette->chosen, karst_grid_blocks(grid), value, (karst_grid_id){0}));
}
