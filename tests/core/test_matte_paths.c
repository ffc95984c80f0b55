// Paths off matte faces, which go in SIMD lanes, against those off a material that only means the same.
#include "cells.h"
#include "darkroom.h"
#include "grids.h"
#include "kernels.h"
#include "support/check.h"
#include "support/random.h"

#include <karst/edit.h>

/// Its coat has the index of air, and so reflects nothing.
static const karst_material as_matte = {.smoothness = 0.5F, .ior = 1};

static const karst_material others[] = {
    {.metal = 1, .smoothness = 1},
    {.transparency = 1, .smoothness = 1, .density = 0.1F},
    {.smoothness = 0.7F},
    {.emission = 3},
};

enum { WITHOUT_LAMPS = 3, WITH_LAMPS = 4, BOXES = 40 };

/// Boxes over a floor. Those of the other materials are above the rest, since the coat would reflect within glass.
static karst_grid *yard_of(bool is_plain, uint32_t other_count) {
    karst_grid *grid = new_grid(NULL);
    const karst_voxel matte = is_plain ? KARST_RGB(0, 0, 0) : voxel_of(grid, as_matte, 0);
    rng random = {7};
    assert_ok(karst_grid_fill_box(grid, at(-14, -1, -14), at(14, -1, 14), matte | 0xE0D0C0, NULL));
    for (uint32_t i = 0; i < BOXES + other_count; i++) {
        const int32_t x = rng_between(&random, -12, 9), y = i < BOXES ? rng_between(&random, 0, 5) : 8;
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

static void compare_yards(uint32_t other_count, karst_picture settings) {
    static print general, first, found;
    karst_grid *plain = yard_of(true, other_count), *coated = yard_of(false, other_count);
    draw_yard(coated, KARST_KERNEL_PLAIN, settings, &general);
    draw_yard(plain, KARST_KERNEL_PLAIN, settings, &first);
    assert_true(print_mean(&general, 1) > 0.01);
    // Lamplight is summed in another order, which steers how often later paths seek it.
    const double margin = other_count == WITH_LAMPS ? 1e-4 : 0;
    for (uint32_t i = 0; i < general.width * general.height; i++) {
        for (uint32_t c = 0; c < 3; c++)
            assert_within(first.light[i][c], general.light[i][c], general.light[i][c] * margin);
    }
    FOR_EACH_KERNEL(kernel) {
        draw_yard(plain, kernel, settings, &found);
        assert_memory_equal(&found, &first, sizeof found);
    }
    karst_grid_destroy(plain);
    karst_grid_destroy(coated);
}

TEST(matte_faces_send_each_path_where_the_general_step_does) {
    const karst_environment skies[] = {plain_sky(1), lone_sun(20, 30)};
    for (uint32_t other_count = WITHOUT_LAMPS; other_count <= WITH_LAMPS; other_count++) {
        for (uint32_t sky = 0; sky <= COUNT_OF(skies); sky++) {
            // Three paths of each pixel are left over from a round of 16, and start in another way.
            compare_yards(other_count, (karst_picture){.samples = 19,
                                                       .bounces = 1 + 4 * sky,
                                                       .flags = KARST_PICTURE_NO_DENOISE,
                                                       .environment = sky < COUNT_OF(skies) ? &skies[sky] : NULL});
        }
    }
}

TEST(matte_faces_guide_the_denoiser_as_the_general_step_does) {
    compare_yards(WITHOUT_LAMPS, (karst_picture){.samples = 16});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matte_faces_send_each_path_where_the_general_step_does),
        cmocka_unit_test(matte_faces_guide_the_denoiser_as_the_general_step_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
