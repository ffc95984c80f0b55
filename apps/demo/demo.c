// The demo's terrain, what is built on it, and its view.
#include "demo.h"

#include "buildings.h"

#include <karst/world.h>

#include <math.h>

/// Four biomes with nearly one climate make a mixed wood, and three more have climates that no place has. Moss is green
/// on its sides too, which are most of what shows of a distant slope.
// clang-format off
static const karst_setting SETTINGS[] = {
    {"seed", "102"}, {"relief", "700"}, {"feature_size", "1300"}, {"tree_line", "210"}, {"snow_line", "300"},
    {"rivers", "150"}, {"ice", ""}, {"taiga.surface", "moss"}, {"meadow.surface", "moss"},
    {"forest.temperature", "48"}, {"forest.moisture", "57"}, {"forest.surface", "moss"}, {"forest.leaves", "#d2502a"},
    {"birches.surface", "moss"}, {"birches.leaves", "#eeb034"},
    {"steppe.temperature", "48"}, {"steppe.moisture", "63"}, {"steppe.surface", "moss"}, {"steppe.trees", "50"},
    {"jungle.temperature", "48"}, {"jungle.moisture", "68"}, {"jungle.tree", "slim"}, {"jungle.leaves", "#e6b432"},
    {"tundra.temperature", "-500"}, {"desert.moisture", "-500"}, {"badlands.moisture", "-500"},
};
// clang-format on

const karst_ivec3 DEMO_TEMPLE = {-915, 25, -1340};
const karst_dvec3 DEMO_SHORE = {-1092, 20, -1227};

/// The buildings take thousands of small edits, so they are made apart and land on the terrain as one.
static karst_status add_buildings(karst_grid *land) {
    builder town = {0};
    town.status = karst_grid_create(KARST_DESC(karst_grid_desc, .blocks = karst_grid_blocks(land)), &town.grid);
    add_materials(&town);
    add_temple(&town, DEMO_TEMPLE);
    add_junk(&town, (karst_ivec3){-930, 0, -1060}, 24);
    add_junk(&town, (karst_ivec3){-1150, 0, -1300}, 20);
    add_floating_lanterns(&town, (karst_ivec3){-900, 0, -1075}, 85, 26);
    add_floating_lanterns(&town, (karst_ivec3){-1125, 0, -1335}, 85, 30);
    if (town.status == KARST_OK) town.status = karst_grid_paste(land, town.grid, NULL, NULL);
    karst_grid_destroy(town.grid);
    return town.status;
}

karst_status demo_build(karst_grid **grid) {
    karst_generator *generator = NULL;
    builder land = {0};
    land.status = karst_generator_create(KARST_DESC(karst_generator_desc, .version = 1, .settings = SETTINGS,
                                                    .setting_count = sizeof SETTINGS / sizeof *SETTINGS),
                                         &generator);
    if (land.status == KARST_OK)
        land.status = karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &land.grid);
    karst_generator_destroy(generator);
    const int32_t clearing = TERRACE_REACH + 1;
    add_box(&land, moved(DEMO_TEMPLE, -clearing, -8, -clearing), moved(DEMO_TEMPLE, clearing, 40, clearing), KARST_AIR);
    if (land.status == KARST_OK) land.status = add_buildings(land.grid);
    if (land.status == KARST_OK) {
        *grid = land.grid;
    } else {
        karst_grid_destroy(land.grid);
    }
    return land.status;
}

karst_status demo_light(karst_scene *scene, double voxel_size) {
    karst_environment light = {.struct_size = sizeof light};
    const karst_status status = karst_environment_init(&light);
    const float voxel = (float)fmin(voxel_size, 1e9);
    light.sun_azimuth = 227;
    light.sun_elevation = 6;
    light.sun_strength = 5;
    light.sun_color[1] = 0.7F;
    light.sun_color[2] = 0.4F;
    light.fog_distance = 16000 * voxel;
    light.fog_height = 300 * voxel;
    light.exposure = 0.3F;
    light.tone_map = KARST_TONE_FILMIC;
    return status == KARST_OK ? karst_scene_set_environment(scene, &light) : status;
}

void demo_aim(karst_camera *camera) {
    camera->eye = (karst_dvec3){-725, 122, -1445};
    camera->target = (karst_dvec3){-1100, 55, -1140};
    if (camera->fov_degrees == 0) camera->fov_degrees = 44;
}
