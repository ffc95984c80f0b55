// The kernels that step matte and escaping paths in SIMD lanes, against the plain one, which takes the general step.
#include "cells.h"
#include "darkroom.h"
#include "grids.h"
#include "kernels.h"
#include "support/check.h"
#include "support/random.h"

#include <karst/edit.h>

static const karst_material others[] = {
    {.metal = 1, .smoothness = 1},
    {.transparency = 1, .smoothness = 1, .density = 0.1F},
    {.smoothness = 0.7F},
    {.emission = 3},
};

enum { WITHOUT_LAMPS = 3, WITH_LAMPS = 4, BOXES = 40 };

/// Boxes over a floor, of which the last are of the other materials.
static karst_grid *yard_of(uint32_t other_count) {
    karst_grid *grid = new_grid(NULL);
    const karst_voxel matte = KARST_RGB(0, 0, 0);
    rng random = {7};
    assert_ok(karst_grid_fill_box(grid, at(-14, -1, -14), at(14, -1, 14), matte | 0xE0D0C0, NULL));
    for (uint32_t i = 0; i < BOXES + other_count; i++) {
        const int32_t x = rng_between(&random, -12, 9), y = rng_between(&random, 0, 7);
        const int32_t z = rng_between(&random, -12, 9);
        const karst_voxel value = i < BOXES ? matte | (uint32_t)rng_between(&random, 0, 0xFFFFFF) * (i != 0)
                                            : voxel_of(grid, others[i - BOXES], 0xF0E0D0);
        assert_ok(karst_grid_fill_box(grid, at(x, y, z), at(x + 3, y + 1, z + 4), value, NULL));
    }
    return grid;
}

static void draw_yard(const karst_grid *yard, karst_kernel kernel, karst_picture settings, print *made) {
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(KARST_DESC(karst_renderer_desc, .kernel = kernel), &renderer));
    settings.width = 23;
    assert_ok(print_with(renderer, yard, KARST_DESC(karst_camera, .eye = {17, 19, 23}), settings, made));
    karst_renderer_destroy(renderer);
}

static void compare_kernels(uint32_t other_count, karst_picture settings) {
    static print general, found;
    karst_grid *yard = yard_of(other_count);
    draw_yard(yard, KARST_KERNEL_PLAIN, settings, &general);
    assert_true(print_mean(&general, 1) > 0.01);
    for (karst_kernel kernel = next_kernel(KARST_KERNEL_PLAIN); kernel; kernel = next_kernel(kernel)) {
        draw_yard(yard, kernel, settings, &found);
        assert_memory_equal(&found, &general, sizeof found);
    }
    karst_grid_destroy(yard);
}

TEST(matte_faces_send_each_path_where_the_general_step_does) {
    const karst_environment skies[] = {plain_sky(1), lone_sun(20, 30)};
    for (uint32_t other_count = WITHOUT_LAMPS; other_count <= WITH_LAMPS; other_count++) {
        for (uint32_t sky = 0; sky <= COUNT_OF(skies); sky++) {
            // Three paths of each pixel are left over from a round of 16, and start in another way.
            compare_kernels(other_count, (karst_picture){.samples = 19,
                                                         .bounces = 1 + 4 * sky,
                                                         .flags = KARST_PICTURE_NO_DENOISE,
                                                         .environment = sky < COUNT_OF(skies) ? &skies[sky] : NULL});
        }
    }
}

TEST(matte_faces_guide_the_denoiser_as_the_general_step_does) {
    compare_kernels(WITHOUT_LAMPS, (karst_picture){.samples = 16});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matte_faces_send_each_path_where_the_general_step_does),
        cmocka_unit_test(matte_faces_guide_the_denoiser_as_the_general_step_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
