// `lit`, its cache and `path`, against the CPU and against closed forms. They are one program, on a host's device, so
// that each shader is compiled once. Their order matters too, as lavapipe keeps only a few large shaders.
#include "core/garden.h"
#include "host.h"
#include "lighting.h"
#include "props.h"

#include <math.h>
#include <string.h>

enum { CACHE_RAYS = 1 << 10 };

static const karst_picture BARE_LIT = {.flags = KARST_PICTURE_NO_CACHE};
static const karst_camera OVER_COURT = {.eye = {6.3, 21.1, 17.7}, .target = {0, 0, -1}, .fov_degrees = 50};
static const karst_camera BY_LAMP = {.eye = {-5.3, 5.1, 5.7}, .target = {-7, 3, -6}, .fov_degrees = 40};
static const karst_camera BEHIND_WALL = {.eye = {9.3, 5.1, 3.7}, .target = {0, 3, -3}};
static const karst_box MEADOW = {{-20, -12, -20}, {19, 11, 19}};

static host engine;
static rig guest;

static karst_renderer *new_renderer(void) {
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(KARST_DESC(karst_renderer_desc, .gpu = guest.gpu, .light_cache_bytes = 1 << 18),
                                    &renderer));
    return renderer;
}

/// Each test starts with an empty cache.
static void open_guest(void) {
    if (!engine.device) engine = host_open();
    const karst_gpu_host handles = host_handles(&engine);
    if (!guest.gpu) guest = rig_open(KARST_DESC(karst_gpu_desc, .host = &handles));
    karst_renderer_destroy(guest.renderer);
    guest.renderer = new_renderer();
}

static int close_guest(void **state) {
    (void)state;
    rig_close(&guest);
    host_close(&engine);
    return 0;
}

static plate plate_on_gpu(const sitting *what, karst_picture picture) {
    const uint64_t before = gpu_stats(&guest).finished_on_cpu;
    const plate taken = plate_by(guest.renderer, what, picture);
    assert_int_equal(gpu_stats(&guest).finished_on_cpu > before, what->may_need_the_cpu);
    return taken;
}

static karst_picture paths(uint32_t samples, const karst_environment *about) {
    return (karst_picture){
        .mode = KARST_RENDER_PATH, .flags = KARST_PICTURE_NO_DENOISE, .samples = samples, .environment = about};
}

/// Where lamps bring little of the light, the CPU learns to seek them less often, and its paths part from the GPU's.
static karst_picture twilight_paths(uint32_t samples) {
    static karst_environment twilight;
    twilight = default_environment();
    twilight.sun_strength /= 100;
    twilight.sky_strength /= 100;
    twilight.exposure = 6;
    return paths(samples, &twilight);
}

static karst_picture cached(uint32_t frames, const karst_environment *about) {
    return (karst_picture){.samples = frames, .light_rays = CACHE_RAYS, .environment = about};
}

static void assert_at_most(const char *name, double value, double most) {
    print_message("%-40s %.4f of at most %.4f\n", name, value, most);
    assert_true(value <= most);
}

/// With one seed, both back ends follow the same rays, until rounding takes one to the other side of an edge.
static void assert_same_rays(const char *name, const sitting *what, karst_picture picture) {
    const plate taken = plate_on_gpu(what, picture), expected = plate_on_cpu(what, picture);
    assert_at_most(name, share_unlike(&taken, &expected), picture.mode == KARST_RENDER_PATH ? 0.02 : 0.01);
}

static void assert_rows_alone(const sitting *what, karst_picture picture) {
    const plate whole = plate_on_gpu(what, picture);
    picture.first_row = 16;
    picture.row_count = 3;
    const plate part = plate_on_gpu(what, picture);
    plate expected = {0};
    const size_t first = (size_t)picture.first_row * PLATE_WIDTH, count = (size_t)picture.row_count * PLATE_WIDTH;
    memcpy(expected.light + first, whole.light + first, count * sizeof *whole.light);
    memcpy(expected.depths + first, whole.depths + first, count * sizeof *whole.depths);
    memcpy(expected.pixels + first, whole.pixels + first, count * sizeof *whole.pixels);
    assert_memory_equal(&part, &expected, sizeof part);
}

/// From the very surface of a floor. Taking a plate checks its numbers.
static void assert_glare_is_finite(sitting what, karst_picture picture) {
    karst_environment glare = default_environment();
    glare.sun_strength = glare.sky_strength = 10000;
    glare.sun_size = 0.1F;
    glare.sun_elevation = 90;
    picture.environment = &glare;
    what.camera = (karst_camera){.eye = {4, 0, 4}, .target = {4, 0, -4}, .fov_degrees = 170};
    glare.exposure = 30;
    const plate taken = plate_on_gpu(&what, picture);
    assert_true(mean_light(&taken) > 0);
}

TEST(a_lit_court_agrees_from_above_in_fog_and_under_water) {
    open_guest();
    karst_scene *scene = court_create(false);
    sitting what = {.scene = scene, .camera = OVER_COURT};
    assert_same_rays("lit court", &what, BARE_LIT);
    assert_rows_alone(&what, BARE_LIT);
    assert_glare_is_finite(what, BARE_LIT);
    karst_environment dusk = default_environment();
    dusk.sun_elevation = 9;
    dusk.fog_distance = 40;
    dusk.fog_height = 10;
    dusk.exposure = 1;
    dusk.tone_map = KARST_TONE_FILMIC;
    assert_same_rays("lit court in fog", &what,
                     (karst_picture){.flags = KARST_PICTURE_NO_CACHE, .antialias = 2, .environment = &dusk});
    what.camera.projection = KARST_ORTHOGRAPHIC;
    assert_same_rays("lit court, orthographic", &what, BARE_LIT);
    what.camera = (karst_camera){.eye = {9.3, -2.6, 7.7}, .target = {2, -1, 2}};
    assert_same_rays("lit under water", &what, BARE_LIT);
    karst_scene_destroy(scene);
}

TEST(a_slab_that_rests_on_the_court_and_an_eye_on_whole_coordinates_agree) {
    open_guest();
    karst_scene *scene = court_create(false);
    karst_grid *slab = new_grid(NULL);
    assert_ok(karst_blocks_set_material(karst_grid_blocks(slab), 1,
                                        KARST_DESC(karst_material, .smoothness = 1, .transparency = 1)));
    fill(slab, (karst_box){{-9, 0, -9}, {9, 2, 9}}, KARST_VOXEL(1, 230, 240, 250));
    place_askew(scene, slab, (karst_dvec3){-6.3, 0, 1.1}, 0, 0.7);
    sitting what = {.scene = scene, .camera = OVER_COURT};
    assert_same_rays("a slab on the court", &what, BARE_LIT);
    what.camera = (karst_camera){.eye = {9, -2, 7}, .target = {2.1, -1.3, 2.2}};
    assert_same_rays("between cells of water", &what, BARE_LIT);
    karst_scene_destroy(scene);
}

TEST(paths_through_a_court_are_the_cpus) {
    open_guest();
    karst_scene *scene = court_create(false);
    const sitting what = {.scene = scene, .camera = OVER_COURT};
    karst_picture picture = twilight_paths(2);
    picture.aperture = 0.5F;
    assert_same_rays("path court", &what, picture);
    picture.samples = 5; // More than one dispatch takes, on a software device.
    picture.first_row = 16;
    assert_same_rays("its last rows", &what, picture);
    assert_glare_is_finite(what, paths(1, NULL));
    karst_scene_destroy(scene);
}

TEST(a_white_furnace_neither_makes_nor_loses_light) {
    open_guest();
    karst_scene *scene = court_create(true);
    const karst_environment furnace = plain_environment(1);
    karst_picture picture = paths(8, &furnace);
    picture.bounces = 64;
    const plate taken = plate_on_gpu(&(sitting){.scene = scene, .camera = OVER_COURT}, picture);
    assert_at_most("furnace", fabs(mean_light(&taken) - 1), 0.01);
    karst_scene_destroy(scene);
}

TEST(cached_light_nears_the_path_tracers_leaks_nowhere_and_goes_with_its_lamp) {
    open_guest();
    karst_grid *house = house_create();
    const sitting by_lamp = {.grid = house, .camera = BY_LAMP};
    const karst_environment night = plain_environment(0);
    const plate truth = plate_on_cpu(&by_lamp, paths(512, &night));
    karst_picture smooth = cached(64, &night);
    smooth.antialias = 3;
    smooth.light_rays = 4 * CACHE_RAYS;
    const plate bright = plate_on_gpu(&by_lamp, smooth);
    assert_at_most("the cache after 64 frames", relative_error(&bright, &truth, 1), 0.1);
    smooth.flags = KARST_PICTURE_HOLD_CACHE;
    const plate held = plate_on_gpu(&by_lamp, smooth);
    assert_at_most("the change while it is held", relative_error(&held, &bright, 1), 0);

    const plate dark = plate_on_gpu(&(sitting){.grid = house, .camera = BEHIND_WALL}, cached(4, &night));
    assert_at_most("light behind a wall", mean_light(&dark) / mean_light(&bright), 0.001);

    plate_on_gpu(&by_lamp, cached(4, &night));
    fill(house, HOUSE_LAMP, KARST_AIR);
    const plate unlit =
        plate_on_gpu(&by_lamp, (karst_picture){.samples = 64, .light_rays = 256, .environment = &night});
    assert_at_most("light after the lamp has gone", mean_light(&unlit) / mean_light(&bright), 0.02);
    karst_grid_destroy(house);
}

TEST(the_cache_follows_a_moved_sun) {
    open_guest();
    karst_grid *house = house_create();
    const sitting yard = {.grid = house, .camera = BEHIND_WALL};
    fill(house, (karst_box){{1, 10, -6}, {12, 10, 6}}, KARST_AIR);
    karst_environment day = plain_environment(0);
    day.sun_strength = 3;
    day.sun_elevation = 80;
    const plate noon = plate_on_gpu(&yard, cached(8, &day));
    day.sun_elevation = 15;
    const plate evening = plate_on_gpu(&yard, cached(16, &day)), truth = plate_on_cpu(&yard, paths(16, &day));
    assert_true(mean_light(&noon) > 2 * mean_light(&truth));
    assert_at_most("after the sun has moved", fabs(mean_light(&evening) / mean_light(&truth) - 1), 0.1);
    assert_glare_is_finite(yard, cached(2, NULL));
    karst_grid_destroy(house);
}

TEST(a_frame_spends_most_of_its_rays_and_no_more) {
    open_guest();
    karst_grid *house = house_create();
    const sitting by_lamp = {.grid = house, .camera = BY_LAMP};
    const karst_environment night = plain_environment(0);
    static const uint32_t budgets[] = {1, 2, 7, 100, CACHE_RAYS};
    karst_renderer_stats stats = {.struct_size = sizeof stats};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        plate_on_gpu(&by_lamp, (karst_picture){.light_rays = budgets[i], .environment = &night});
        assert_ok(karst_renderer_measure(guest.renderer, &stats));
        assert_in_range(stats.cache_rays, 1, budgets[i]);
        assert_int_equal(stats.rays - stats.cache_rays, PLATE_PIXELS);
    }
    assert_true(stats.cache_rays > CACHE_RAYS / 2);
    karst_grid_destroy(house);
}

TEST(renderers_that_share_a_gpu_keep_their_own_light) {
    open_guest();
    karst_grid *house = house_create();
    const sitting by_lamp = {.grid = house, .camera = BY_LAMP};
    const karst_environment night = plain_environment(0);
    const plate before = plate_on_gpu(&by_lamp, cached(2, &night));
    for (uint32_t i = 0; i < 6; i++) {
        // One ray adds nothing to a cache, so these show what each already holds.
        const karst_picture glance = {.light_rays = 1, .environment = &night};
        karst_renderer *other = new_renderer();
        const plate empty = plate_by(other, &by_lamp, glance), kept = plate_on_gpu(&by_lamp, glance);
        assert_true(mean_light(&before) > 0 && mean_light(&empty) == 0);
        assert_true(relative_error(&kept, &before, 1) < 0.02);
        karst_renderer_destroy(other);
    }
    karst_grid_destroy(house);
}

TEST(a_hosts_image_gets_the_lit_picture) {
    open_guest();
    karst_grid *house = house_create();
    const sitting what = {.grid = house, .camera = BY_LAMP};
    const plate expected = plate_on_gpu(&what, cached(2, NULL));
    open_guest();
    host_image color =
        host_image_create(&engine, VK_FORMAT_R8G8B8A8_UNORM, PLATE_WIDTH, PLATE_HEIGHT, VK_IMAGE_LAYOUT_UNDEFINED);
    const karst_gpu_images images = {sizeof images, .color = (uint64_t)color.image,
                                     .color_format = VK_FORMAT_R8G8B8A8_UNORM};
    assert_ok(draw_picture(guest.renderer, &what,
                           KARST_DESC(karst_picture, .width = PLATE_WIDTH, .height = PLATE_HEIGHT, .images = &images,
                                      .samples = 2, .light_rays = CACHE_RAYS)));
    plate taken = expected;
    host_image_finish(&engine, &color, VK_IMAGE_LAYOUT_GENERAL, taken.pixels);
    assert_at_most("a host's image", share_unlike(&taken, &expected), 0.005);
    karst_grid_destroy(house);
}

TEST(a_refused_picture_leaves_no_stale_light) {
    open_guest();
    karst_grid *house = house_create();
    const sitting by_lamp = {.grid = house, .camera = BY_LAMP};
    const karst_environment night = plain_environment(0);
    const plate bright = plate_on_gpu(&by_lamp, cached(4, &night));
    fill(house, HOUSE_LAMP, KARST_AIR);
    const karst_gpu_images unfit = {sizeof unfit, .color = 1, .color_format = VK_FORMAT_R8_UNORM};
    const karst_picture refused = {sizeof refused, .width = 1, .height = 1, .images = &unfit, .environment = &night};
    assert_status(draw_picture(guest.renderer, &by_lamp, &refused), KARST_ERROR_ARGUMENT);
    const plate after = plate_on_gpu(&by_lamp, cached(1, &night));
    assert_true(mean_light(&after) < mean_light(&bright) / 10);
    karst_grid_destroy(house);
}

TEST(the_cpu_finishes_what_the_gpu_cannot) {
    open_guest();
    karst_grid *runway = house_create();
    // Leaps are shortest along Z.
    fill(runway, (karst_box){{-7, 20, -40000}, {7, 20, 40000}}, GREEN);
    fill(runway, (karst_box){{-7, 20, 40000}, {7, 34, 40000}}, RED);
    const karst_camera skimming = {.eye = {0.41, 21.53, -39999.3}, .target = {0.4, 21.5, 40000}, .fov_degrees = 0.001};
    const sitting what = {.grid = runway, .camera = skimming, .may_need_the_cpu = true};
    // With one ray the caches stay empty.
    assert_same_rays("lit runway", &what, (karst_picture){.light_rays = 1, .first_row = 16, .row_count = 1});

    karst_scene *scene = court_create(false);
    place_askew(scene, runway, (karst_dvec3){0, 30, 0}, 0, 1e-7);
    const sitting minute = {.scene = scene, .camera = OVER_COURT, .may_need_the_cpu = true};
    assert_same_rays("lit out of range", &minute, BARE_LIT);
    assert_same_rays("path out of range", &minute, twilight_paths(1));
    plate_on_gpu(&minute, cached(1, NULL));
    karst_scene_destroy(scene);
}

/// A software driver would take a minute to compile these.
TEST(on_a_real_card_other_kinds_of_scene_agree_in_every_way) {
    karst_grid *meadow = meadow_create(MEADOW, 1), *garden = garden_create(MEADOW, 40, 1);
    karst_scene *court = court_create(false), *crowded = court_create(false);
    place_askew(crowded, garden_create(MEADOW, 400, 2), (karst_dvec3){0, 4, 0}, 20, 0.3);
    const sitting all[] = {{"meadow", meadow, .camera = camera_over(MEADOW)},
                           {"garden", garden, .camera = camera_over(MEADOW)},
                           {"court", .scene = court, .camera = OVER_COURT},
                           {"court and garden", .scene = crowded, .camera = OVER_COURT}};
    for (const sitting *what = all; what < all + COUNT_OF(all); what++) {
        open_guest();
        assert_same_rays(what->name, what, BARE_LIT);
        const karst_picture pictures[] = {paths(256, NULL), cached(256, NULL)};
        for (size_t i = 0; i < COUNT_OF(pictures); i++) {
            const plate taken = plate_on_gpu(what, pictures[i]), expected = plate_on_cpu(what, pictures[i]);
            assert_at_most(what->name, relative_error(&taken, &expected, 4), 0.05);
        }
    }
    // At night the lamps are all the light there is.
    const karst_environment night = plain_environment(0);
    karst_picture picture = paths(1024, &night);
    const plate taken = plate_on_gpu(&all[2], picture);
    picture.seed = 1;
    const plate expected = plate_on_cpu(&all[2], picture);
    assert_at_most("at night, by another seed", relative_error(&taken, &expected, 4), 0.05);
    assert_rows_alone(&all[2], (karst_picture){.mode = KARST_RENDER_PATH, .samples = 9});
    karst_scene_destroy(crowded);
    karst_scene_destroy(court);
    karst_grid_destroy(garden);
    karst_grid_destroy(meadow);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_lit_court_agrees_from_above_in_fog_and_under_water),
        GPU_TEST(a_slab_that_rests_on_the_court_and_an_eye_on_whole_coordinates_agree),
        GPU_TEST(paths_through_a_court_are_the_cpus),
        GPU_TEST(a_white_furnace_neither_makes_nor_loses_light),
        GPU_TEST(cached_light_nears_the_path_tracers_leaks_nowhere_and_goes_with_its_lamp),
        GPU_TEST(the_cache_follows_a_moved_sun),
        GPU_TEST(a_frame_spends_most_of_its_rays_and_no_more),
        GPU_TEST(renderers_that_share_a_gpu_keep_their_own_light),
        GPU_TEST(a_hosts_image_gets_the_lit_picture),
        GPU_TEST(a_refused_picture_leaves_no_stale_light),
        GPU_TEST(the_cpu_finishes_what_the_gpu_cannot),
        GPU_TEST(on_a_real_card_other_kinds_of_scene_agree_in_every_way),
    };
    if (!is_full_run()) cmocka_set_skip_filter("on_a_real_card_*");
    return RUN_GPU_TESTS(tests, close_guest);
}
