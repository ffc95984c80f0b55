// Makes terrain from a seed: a region at full detail, and a far wider one in coarse cells.
#include "example.h"

#include <inttypes.h>

int main(void) {
    const karst_setting settings[] = {{"seed", "7"}, {"relief", "120"}, {"beach", "#e0d0a0"}};
    karst_generator *generator;
    karst_grid *near, *far;
    OK(karst_generator_create(KARST_DESC(karst_generator_desc, .settings = settings, .setting_count = 3), &generator));
    OK(karst_grid_generate(generator, (karst_box){{-64, -100, -64}, {63, 200, 63}}, NULL, &near));

    // At level 5 a cell spans 32 voxels, so this is 4,096 voxels across, for the same work.
    OK(karst_grid_generate(generator, (karst_box){{-64, -4, -64}, {63, 7, 63}},
                           KARST_DESC(karst_level_desc, .level = 5), &far));

    karst_hit ground, coarse;
    OK(karst_grid_raycast(near, &(karst_ray){{16.5, 200, 16.5}, {0, -1, 0}, 0}, &ground));
    OK(karst_grid_raycast(far, &(karst_ray){{0.5, 8, 0.5}, {0, -1, 0}, 0}, &coarse));
    printf("%" PRIu64 " voxels; the top at (16, 16) is at y = %d, and from afar at %d\n", karst_grid_count(near),
           ground.cell.y + 1, (coarse.cell.y + 1) * 32);
    EXPECT(abs((coarse.cell.y + 1) * 32 - ground.cell.y) <= 48);
    EXPECT(karst_grid_get(near, (karst_ivec3){0, -100, 0}) == karst_blocks_find(karst_grid_blocks(near), "bedrock"));

    karst_grid_destroy(far);
    karst_grid_destroy(near);
    karst_generator_destroy(generator);
    return 0;
}
