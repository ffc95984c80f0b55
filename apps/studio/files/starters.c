// The scenes that New makes.
#include "parts.h"

#include "cli/input.h"

#include <karst/edit.h>
#include <karst/physics.h>
#include <karst/world.h>

enum { FLOOR_REACH = 16, FLOOR_DEPTH = 3 };

static karst_status fill_layers(karst_grid *grid, int32_t low, int32_t high, const char *block) {
    return karst_grid_fill_box(grid, (karst_ivec3){-FLOOR_REACH, low, -FLOOR_REACH},
                               (karst_ivec3){FLOOR_REACH - 1, high, FLOOR_REACH - 1},
                               karst_blocks_find(karst_grid_blocks(grid), block), NULL);
}

static karst_status make_floor(karst_grid **grid) {
    karst_status status = karst_grid_create(NULL, grid);
    if (status == KARST_OK) status = karst_blocks_add_builtin(karst_grid_blocks(*grid));
    if (status == KARST_OK) status = fill_layers(*grid, -FLOOR_DEPTH, -2, "dirt");
    return status == KARST_OK ? fill_layers(*grid, -1, -1, "grass") : status;
}

karst_status make_starter(bool is_terrain, karst_scene **scene) {
    karst_grid *grid = NULL;
    karst_status status = is_terrain ? karst_grid_create_endless(NULL, &grid) : make_floor(&grid);
    if (status == KARST_OK) status = show_alone(grid, 1, scene);
    karst_grid_destroy(grid);
    if (status != KARST_OK) return status;
    const karst_entity world = karst_scene_next(*scene, (karst_entity){0});
    status = karst_entity_set_name(*scene, world, WORLD_NAME);
    if (status != KARST_OK) return status;
    return karst_entity_set_collider(*scene, world, KARST_DESC(karst_collider, .shape = KARST_SHAPE_VOXELS));
}
