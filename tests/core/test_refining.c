// What a window needs of a renderer: pictures that are refined a few rows at a time, and rough ones meanwhile.
#include "darkroom.h"
#include "garden.h"
#include "grids.h"
#include "kernels.h"

#include <karst/edit.h>
#include <karst/vista.h>

#include <math.h>
#include <string.h>

enum { WIDTH = 40, HEIGHT = 56, PIXELS = WIDTH * HEIGHT, BAND = 16 };

static const karst_camera camera = {.struct_size = sizeof camera, .eye = {9.2, 7.1, 12.3}, .fov_degrees = 45};
static const karst_box beds = {{-12, -2, -12}, {11, 1, 11}};

static print expected, found;

static karst_renderer *new_renderer(karst_kernel kernel) {
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(KARST_DESC(karst_renderer_desc, .kernel = kernel, .light_cache_bytes = 1 << 18),
                                    &renderer));
    return renderer;
}

static void draw(karst_renderer *renderer, const karst_grid *grid, karst_picture settings, print *made) {
    settings.struct_size = sizeof settings;
    settings.width = WIDTH;
    settings.height = HEIGHT;
    settings.radiance = made->light[0];
    assert_ok(karst_renderer_draw(renderer, grid, &camera, &settings));
}

static void draw_by_bands(karst_renderer *renderer, const karst_grid *grid, karst_picture settings, print *made) {
    for (; settings.first_row < HEIGHT; settings.first_row += BAND) {
        settings.row_count = settings.first_row + BAND < HEIGHT ? BAND : 0;
        draw(renderer, grid, settings, made);
    }
}

/// The share of pixels in which `found` is not `expected`.
static double share_unlike(float margin) {
    double count = 0;
    for (uint32_t i = 0; i < PIXELS; i++) count += fabsf(found.light[i][1] - expected.light[i][1]) > margin;
    return count / PIXELS;
}

static double mean_error(void) {
    double sum = 0;
    for (uint32_t i = 0; i < PIXELS; i++) sum += fabsf(found.light[i][1] - expected.light[i][1]);
    return sum / PIXELS;
}

TEST(accumulated_bands_come_as_near_the_truth_as_one_picture_of_as_many_paths) {
    karst_grid *grid = garden_create(beds, 20, 3);
    karst_renderer *renderer = new_renderer(KARST_KERNEL_AUTO);
    draw(renderer, grid, (karst_picture){.mode = KARST_RENDER_PATH, .samples = 128, .seed = 5}, &expected);
    for (uint32_t flags = 0; flags <= KARST_PICTURE_NO_DENOISE; flags += KARST_PICTURE_NO_DENOISE) {
        karst_picture settings = {.mode = KARST_RENDER_PATH, .flags = flags, .samples = 12};
        draw(renderer, grid, settings, &found);
        const double at_once = mean_error();
        settings.flags |= KARST_PICTURE_ACCUMULATE;
        settings.samples = 1;
        draw_by_bands(renderer, grid, settings, &found);
        assert_true(mean_error() > 2 * at_once);
        for (int pass = 1; pass < 12; pass++) draw_by_bands(renderer, grid, settings, &found);
        assert_true(mean_error() < 1.6 * at_once);
    }
    karst_renderer_destroy(renderer);
    karst_grid_destroy(grid);
}

TEST(any_other_picture_drops_the_kept_paths) {
    karst_grid *grid = garden_create(beds, 20, 3);
    karst_renderer *renderer = new_renderer(KARST_KERNEL_AUTO);
    karst_picture settings = {.mode = KARST_RENDER_PATH, .flags = KARST_PICTURE_ACCUMULATE, .samples = 2};
    draw(renderer, grid, settings, &found);
    draw(renderer, grid, (karst_picture){.mode = KARST_RENDER_PATH, .samples = 2}, &expected);
    draw(renderer, grid, settings, &found);
    assert_true(share_unlike(0) == 0);
    draw(renderer, grid, settings, &found);
    assert_true(share_unlike(0) > 0.5);
    karst_renderer_destroy(renderer);
    karst_grid_destroy(grid);
}

TEST(bands_with_a_held_cache_are_the_picture_that_filled_it) {
    karst_grid *grid = garden_create(beds, 20, 3);
    karst_renderer *renderer = new_renderer(KARST_KERNEL_AUTO);
    draw(renderer, grid, (karst_picture){.light_rays = 4096}, &expected);
    draw_by_bands(renderer, grid, (karst_picture){.flags = KARST_PICTURE_HOLD_CACHE}, &found);
    assert_true(share_unlike(0) == 0);
    draw_by_bands(renderer, grid, (karst_picture){.light_rays = 4096}, &found);
    assert_true(share_unlike(0) > 0.3);
    karst_renderer_destroy(renderer);
    karst_grid_destroy(grid);
}

static void replace(karst_grid *grid, karst_voxel old, karst_voxel value) {
    assert_ok(karst_grid_fill_box(grid, beds.min, beds.max, value,
                                  KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_REPLACE, .match = old)));
}

static const karst_picture exact = {.flags = KARST_PICTURE_NO_CACHE},
                           rough = {.flags = KARST_PICTURE_NO_CACHE | KARST_PICTURE_ROUGH};

TEST(a_rough_picture_is_nearly_the_same_with_every_kernel) {
    karst_grid *grid = garden_create(beds, 3, 4);
    assert_ok(karst_grid_fill_box(grid, at(0, 0, 0), at(7, 7, 3), FENCE, NULL)); // Nodes that hold nothing else.
    FOR_EACH_KERNEL(kernel) {
        karst_renderer *renderer = new_renderer(kernel);
        draw(renderer, grid, rough, kernel == KARST_KERNEL_PLAIN ? &expected : &found);
        if (kernel != KARST_KERNEL_PLAIN) assert_true(share_unlike(1e-3F) < 0.005);
        karst_renderer_destroy(renderer);
    }
    karst_grid_destroy(grid);
}

static double share_roughened(const karst_grid *grid, karst_environment light) {
    karst_renderer *renderer = new_renderer(KARST_KERNEL_AUTO);
    karst_picture both[] = {exact, rough};
    both[0].environment = both[1].environment = &light;
    draw(renderer, grid, both[0], &expected);
    draw(renderer, grid, both[1], &found);
    karst_renderer_destroy(renderer);
    return share_unlike(1e-3F);
}

TEST(a_rough_picture_lacks_only_the_holes_in_cubes_and_the_shadows_of_plants) {
    karst_grid *grid = garden_create(beds, 6, 4);
    karst_environment sun = lone_sun(35, 1);
    sun.sun_azimuth = 160; // Across the fences.
    assert_true(share_roughened(grid, plain_sky(1)) > 0.01);
    replace(grid, LEAVES, FENCE);
    replace(grid, THICKET, FENCE);
    assert_true(share_roughened(grid, plain_sky(1)) < 0.002);
    assert_true(share_roughened(grid, sun) > 0.01);
    replace(grid, FENCE, SLAB);
    assert_true(share_roughened(grid, sun) < 0.002);
    karst_grid_destroy(grid);
}

static uint64_t rays_of_latest(const karst_renderer *renderer) {
    karst_renderer_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_renderer_measure(renderer, &stats));
    return stats.rays;
}

TEST(rough_water_takes_fewer_rays_for_about_the_same_light) {
    karst_grid *grid = garden_create(beds, 1000, 4);
    const karst_material water = {.transparency = 1, .smoothness = 1, .ior = 1.33F, .density = 0.3F};
    replace(grid, KARST_AIR, voxel_of(grid, water, 0x60B0D0));
    karst_renderer *renderer = new_renderer(KARST_KERNEL_AUTO);
    draw(renderer, grid, exact, &expected);
    const uint64_t exact_rays = rays_of_latest(renderer);
    draw(renderer, grid, rough, &found);
    assert_true(rays_of_latest(renderer) - PIXELS < (exact_rays - PIXELS) / 2);
    for (uint32_t i = 0; i < PIXELS; i += 2) {
        if (i / WIDTH % 2 == 0) assert_within(found.light[i][1], expected.light[i][1], 0.02);
    }
    assert_true(mean_error() < 0.05);
    karst_renderer_destroy(renderer);
    karst_grid_destroy(grid);
}

TEST(a_vista_leaves_a_grid_to_the_stream_that_it_has) {
    karst_scene *scene;
    karst_grid *land;
    karst_grid_id id;
    karst_entity entity;
    karst_stream *stream;
    karst_vista *still;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_grid_create_endless(NULL, &land));
    assert_ok(karst_scene_add_grid(scene, land, NULL, &id));
    assert_ok(karst_entity_spawn(scene, NULL, &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    assert_ok(karst_stream_create(land, KARST_DESC(karst_stream_desc, .far_levels = 2), &stream));
    assert_ok(karst_vista_create(scene, NULL, &still));
    assert_ok(karst_vista_load(still, &camera));
    karst_vista_destroy(still);
    assert_int_equal(karst_grid_count(land), 0);
    assert_ok(karst_stream_flush(stream));
    assert_int_equal(karst_grid_levels(land), 3);
    karst_stream_destroy(stream);
    karst_grid_destroy(land);
    karst_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accumulated_bands_come_as_near_the_truth_as_one_picture_of_as_many_paths),
        cmocka_unit_test(any_other_picture_drops_the_kept_paths),
        cmocka_unit_test(bands_with_a_held_cache_are_the_picture_that_filled_it),
        cmocka_unit_test(a_rough_picture_is_nearly_the_same_with_every_kernel),
        cmocka_unit_test(a_rough_picture_lacks_only_the_holes_in_cubes_and_the_shadows_of_plants),
        cmocka_unit_test(rough_water_takes_fewer_rays_for_about_the_same_light),
        cmocka_unit_test(a_vista_leaves_a_grid_to_the_stream_that_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
