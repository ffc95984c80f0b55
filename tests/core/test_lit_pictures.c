// Whole pictures in `lit`: the sky, what must not change them, and what must not break them.
#include "kernels.h"
#include "lit_photo.h"
#include "support/allocator.h"

#include <math.h>
#include <string.h>

/// A yard on a shore that has every kind of block and material.
static karst_scene *shore_create(rng *random) {
    karst_scene *scene = yard_create(random, 0, 12, NULL);
    karst_grid *grid = new_grid(NULL);
    karst_blocks *blocks = karst_grid_blocks(grid);
    assert_ok(karst_blocks_add_builtin(blocks));
    const karst_voxel others[] = {
        RED,
        lit_material(grid, GREEN, KARST_DESC(karst_material, .smoothness = 0.9F, .metal = 0.7F)),
        lit_material(grid, WHITE, KARST_DESC(karst_material, .smoothness = 1, .transparency = 1)),
        lit_material(grid, WHITE, KARST_DESC(karst_material, .transparency = 1, .density = 0.4F, .scattering = 1)),
    };
    assert_ok(karst_grid_fill_box(grid, at(-30, -9, -30), at(30, -1, 30), karst_blocks_find(blocks, "stone"), NULL));
    assert_ok(karst_grid_fill_box(grid, at(-20, -7, -20), at(20, -1, 5), karst_blocks_find(blocks, "water"), NULL));
    for (uint32_t i = 0; i < 300; i++) {
        const karst_ivec3 cell = random_cell(random, between(at(-25, -4, -25), at(25, 4, 25)));
        const karst_voxel value =
            i % 2 ? others[i / 2 % COUNT_OF(others)] : 1 + rng_below(random, karst_blocks_last_id(blocks));
        assert_ok(karst_grid_fill_box(grid, cell, plus(cell, all((int32_t)i % 3)), value, NULL));
    }
    assert_ok(karst_grid_pack(grid));
    yard_place(scene, grid, KARST_AT(0, -5, 0), 1);
    return scene;
}

static void draw_with(const karst_renderer_desc *desc, const karst_scene *scene, const karst_camera *camera,
                      karst_picture picture, uint32_t band) {
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(desc, &renderer));
    for (; picture.first_row < PHOTO_HEIGHT; picture.first_row += band) {
        picture.row_count = picture.first_row + band < PHOTO_HEIGHT ? band : 0;
        assert_ok(karst_renderer_draw_scene(renderer, scene, camera, &picture));
    }
    karst_renderer_destroy(renderer);
}

TEST(kernels_threads_and_bands_change_no_bit) {
    static lit_photo first, taken;
    static const karst_dvec3 eyes[] = {{25, 14, 31}, {-3.3, -8.5, -6}, {30, 30, -20}, {-28, 2, 9}};
    rng random = {9};
    karst_scene *scene = shore_create(&random);
    karst_pool *pool;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 3), &pool));
    for (uint32_t round = 0; round < COUNT_OF(eyes); round++) {
        const karst_camera camera = {sizeof camera, round == 2 ? KARST_ORTHOGRAPHIC : KARST_PERSPECTIVE, eyes[round],
                                     .target = {0, -5, 0}};
        karst_environment day = lit_day();
        day.fog_distance = 50 * (float)(round % 2);
        day.fog_height = 30;
        day.tone_map = (karst_tone_map)round % 3;
        karst_picture picture = lit_photo_picture(&taken, &day);
        picture.antialias = round == 3 ? 2 : 1;
        draw_with(NULL, scene, &camera, picture, PHOTO_HEIGHT);
        first = taken;
        FOR_EACH_KERNEL(kernel) {
            memset(&taken, 0, sizeof taken);
            const karst_tasks *tasks = (round + (uint32_t)kernel) % 2 ? karst_pool_tasks(pool) : NULL;
            draw_with(KARST_DESC(karst_renderer_desc, .kernel = kernel, .tasks = tasks), scene, &camera, picture,
                      16 * (uint32_t)kernel);
            assert_memory_equal(&taken, &first, sizeof first);
        }
    }
    karst_pool_destroy(pool);
    karst_scene_destroy(scene);
}

/// The path tracer works out each pixel of the sky and its tone alone.
TEST(the_sky_and_the_tone_maps_are_those_of_the_path_tracer) {
    static lit_photo traced;
    karst_scene *scene = lit_scene_of(new_grid(NULL));
    rng random = {10};
    for (uint32_t round = 0; round < 12; round++) {
        karst_environment day = lit_day();
        day.sun_elevation = round % 2 ? 4 : 50;
        day.sun_strength = 0;
        day.tone_map = (karst_tone_map)round % 3;
        day.exposure = (float)(round % 4) - 1;
        const karst_camera camera = {sizeof camera, .target = yard_point(&random, 1), .fov_degrees = 3};
        karst_picture picture = lit_photo_picture(&traced, &day);
        picture.mode = KARST_RENDER_PATH;
        picture.flags = KARST_PICTURE_NO_DENOISE;
        picture.samples = 1;
        draw_with(NULL, scene, &camera, picture, PHOTO_HEIGHT);
        const lit_photo *taken = lit_photo_of(scene, &camera, &day);
        for (size_t i = 0; i < sizeof traced.pixels; i++)
            assert_in_range(abs(taken->pixels[i / 4][i % 4] - traced.pixels[i / 4][i % 4]), 0, 1);
    }
    karst_scene_destroy(scene);
}

TEST(the_suns_disc_has_its_size_and_place) {
    karst_scene *scene = lit_scene_of(new_grid(NULL));
    const karst_environment day = lit_sun_alone(90, 45);
    const karst_camera camera = {sizeof camera, .target = {1, 1.03, 0.02}, .fov_degrees = 9};
    const lit_photo *taken = lit_photo_of(scene, &camera, &day);
    for (size_t i = 0; i < PHOTO_PIXELS; i++) {
        const karst_vec3 along = lit_photo_ray(&camera, i).direction;
        const double aside = hypot((along.x - along.y) / sqrt(2), along.z) / sin(radians(day.sun_size / 2));
        if (fabs(aside - 1) > 0.001) assert_int_equal(taken->light[i][0] > 0, aside < 1);
    }
    karst_scene_destroy(scene);
}

static float one_of(rng *random, float a, float b, float c) { return (float[]){a, b, c}[rng_below(random, 3)]; }

TEST(hostile_cameras_and_extreme_environments_give_finite_light) {
    static const double reaches[] = {0, 1e-30, 6, 20, 3e4, 1e9, 1e15}, angles[] = {1e-9, 0.1, 60, 179.999};
    rng random = {11};
    karst_scene *scene = shore_create(&random);
    for (uint32_t round = 0; round < 42; round++) {
        karst_environment day = lit_day();
        day.sun_elevation = one_of(&random, -90, 0, 90);
        day.sun_size = one_of(&random, 0.1F, 1, 45);
        day.sun_strength = one_of(&random, 0, 1e-30F, 10000);
        day.sky_strength = one_of(&random, 0, 1, 10000);
        day.fog_distance = one_of(&random, 0, 1e-30F, 1e9F);
        day.fog_height = one_of(&random, 0, 1e-30F, 1e9F);
        day.exposure = one_of(&random, -30, 0, 30);
        day.tone_map = (karst_tone_map)rng_below(&random, 3);
        const karst_camera camera = {sizeof camera, round % 3 ? KARST_PERSPECTIVE : KARST_ORTHOGRAPHIC,
                                     yard_point(&random, reaches[round % COUNT_OF(reaches)]), .target = {0, -6, 0},
                                     .fov_degrees = angles[round % COUNT_OF(angles)]};
        const lit_photo *taken = lit_photo_of(scene, &camera, &day);
        for (size_t i = 0; i < PHOTO_PIXELS; i++) {
            assert_true(taken->pixels[i][3] == 255 && taken->depths[i] >= 0);
            for (size_t c = 0; c < 3; c++) assert_true(taken->light[i][c] >= 0 && taken->light[i][c] < INFINITY);
        }
    }
    karst_scene_destroy(scene);
}

TEST(a_lit_picture_survives_running_out_of_memory) {
    static lit_photo taken;
    rng random = {12};
    karst_scene *scene = yard_create(&random, 0, 12, NULL);
    const karst_camera camera = {sizeof camera, .eye = {25, 14, 31}};
    const karst_picture picture = lit_photo_picture(&taken, NULL);
    test_allocator memory;
    test_allocator_init(&memory);
    size_t granted = 0;
    for (bool refused = true; refused; granted++) {
        karst_renderer *renderer;
        assert_ok(karst_renderer_create(KARST_DESC(karst_renderer_desc, .allocator = &memory.interface), &renderer));
        test_allocator_refuse_after(&memory, granted);
        const karst_status status = karst_renderer_draw_scene(renderer, scene, &camera, &picture);
        refused = test_allocator_disarm(&memory);
        assert_status(status, refused ? KARST_ERROR_MEMORY : KARST_OK);
        karst_renderer_destroy(renderer);
        assert_int_equal(memory.live_bytes, 0);
    }
    assert_true(granted > 4);
    assert_memory_equal(&taken, lit_photo_of(scene, &camera, NULL), sizeof taken);
    karst_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_threads_and_bands_change_no_bit),
        cmocka_unit_test(the_sky_and_the_tone_maps_are_those_of_the_path_tracer),
        cmocka_unit_test(the_suns_disc_has_its_size_and_place),
        cmocka_unit_test(hostile_cameras_and_extreme_environments_give_finite_light),
        cmocka_unit_test(a_lit_picture_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
