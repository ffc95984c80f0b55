// Opaque materials and what they reflect, which `lit` works out in lanes and traces as fans.
#include "kernels.h"
#include "lit_photo.h"

#include <math.h>
#include <string.h>

/// A varnished floor and a metal wall, among boxes of every kind of material and some shaped blocks.
static karst_grid *showroom_create(void) {
    rng random = {21};
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(grid)));
    const karst_voxel values[] = {
        lit_material(grid, GREEN, KARST_DESC(karst_material, .smoothness = 0.9F, .ior = 2)),
        lit_material(grid, KARST_RGB(250, 200, 90), KARST_DESC(karst_material, .smoothness = 1, .metal = 1)),
        lit_material(grid, RED, KARST_DESC(karst_material, .smoothness = 0.4F, .metal = 0.5F)),
        lit_material(grid, WHITE, KARST_DESC(karst_material, .emission = 2)),
        lit_material(grid, KARST_RGB(150, 220, 240), KARST_DESC(karst_material, .smoothness = 1, .transparency = 1)),
        RED,
    };
    assert_ok(karst_grid_fill_box(grid, at(-40, -3, -40), at(40, -1, 40), values[0], NULL));
    assert_ok(karst_grid_fill_box(grid, at(-20, 0, -22), at(20, 12, -21), values[1], NULL));
    for (uint32_t i = 0; i < 90; i++) {
        const karst_ivec3 cell = random_cell(&random, between(at(-18, 0, -18), at(15, 6, 15)));
        const karst_voxel value =
            i % 7 < 6 ? values[i % 7] : 1 + rng_below(&random, karst_blocks_last_id(karst_grid_blocks(grid)));
        assert_ok(karst_grid_fill_box(grid, cell, plus(cell, all((int32_t)i % 4)), value, NULL));
    }
    return grid;
}

static size_t count_unlike(const lit_photo *a, const lit_photo *b) {
    size_t unlike = 0;
    for (size_t i = 0; i < PHOTO_PIXELS; i++) {
        float most = 0;
        for (size_t c = 0; c < 3; c++)
            most = fmaxf(most, fabsf(a->light[i][c] - b->light[i][c]) / (b->light[i][c] + 1));
        unlike += !(most < 0.005F);
    }
    return unlike;
}

/// From within a medium that does nothing, every ray takes the steps that the GPU shares.
TEST(lanes_give_what_the_shared_step_does) {
    static lit_photo in_lanes;
    const karst_camera camera = {sizeof camera, .eye = {12.5, 17.5, 30.5}, .target = {0, 0, -4}};
    const karst_environment days[] = {lit_day(), lit_sun_alone(-20, 30)}; // The second's highlight is in view.
    for (size_t round = 0; round < 2 * COUNT_OF(days); round++) {
        karst_grid *grid = showroom_create();
        const karst_voxel nothing = lit_material(grid, WHITE, KARST_DESC(karst_material, .transparency = 1, .ior = 1));
        karst_scene *scene = lit_scene_of(grid);
        if (round >= COUNT_OF(days)) yard_place(scene, showroom_create(), KARST_AT(-30, 0, 0), 0.2);
        in_lanes = *lit_photo_of(scene, &camera, &days[round % COUNT_OF(days)]);
        karst_grid *bubble = new_grid(KARST_DESC(karst_grid_desc, .blocks = karst_grid_blocks(grid)));
        assert_ok(karst_grid_set(bubble, at(12, 17, 30), nothing, NULL));
        yard_place(scene, bubble, KARST_AT(0, 0, 0), 1);
        assert_in_range(count_unlike(&in_lanes, lit_photo_of(scene, &camera, &days[round % COUNT_OF(days)])), 0,
                        PHOTO_PIXELS / 100);
        karst_scene_destroy(scene);
    }
}

/// The plain kernel traces each ray alone. The later views have rays that start on planes and run along them.
TEST(fans_find_what_single_rays_do) {
    static lit_photo first, taken;
    static const karst_camera cameras[] = {
        {.eye = {12.3, 9.1, 30.7}, .target = {0, 0, -4}, .fov_degrees = 25},
        {.eye = {0, 8, 20}, .target = {0, 8, 0}, .fov_degrees = 40},
        {.projection = KARST_ORTHOGRAPHIC, .eye = {0, 30, 30}, .fov_degrees = 30},
        {.projection = KARST_ORTHOGRAPHIC, .eye = {0, 30, 0}, .fov_degrees = 50},
    };
    karst_scene *scene = lit_scene_of(showroom_create());
    const karst_environment day = lit_day();
    const karst_picture picture = lit_photo_picture(&taken, &day);
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        karst_camera camera = cameras[i];
        camera.struct_size = sizeof camera;
        first = *lit_photo_of(scene, &camera, &day);
        FOR_EACH_KERNEL(kernel) {
            karst_renderer *renderer;
            memset(&taken, 0, sizeof taken);
            assert_ok(karst_renderer_create(KARST_DESC(karst_renderer_desc, .kernel = kernel), &renderer));
            assert_ok(karst_renderer_draw_scene(renderer, scene, &camera, &picture));
            karst_renderer_destroy(renderer);
            assert_memory_equal(&taken, &first, sizeof first);
        }
    }
    karst_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_give_what_the_shared_step_does),
        cmocka_unit_test(fans_find_what_single_rays_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
