// The options for light, against closed forms and the library's own pictures.
#include "io/picture.h"
#include "program.h"

#include <karst/karst.h>

#include <math.h>

enum { WIDTH = 24, HEIGHT = 16, PIXELS = WIDTH * HEIGHT };

#define OPTIONS "--backend cpu --size 24x16 "
#define VIEW OPTIONS "--eye 21,17,30 --target 0,0,0 "
#define AT_SKY OPTIONS "--no-cache --eye 0,50,0 --target 9,99,0 "

static void assert_draws(const char *options, const karst_grid *grid, karst_picture picture) {
    static uint8_t expected[4 * PIXELS];
    karst_renderer *renderer = NULL;
    picture.struct_size = sizeof picture;
    picture.width = WIDTH;
    picture.height = HEIGHT;
    picture.pixels = expected;
    assert_ok(karst_renderer_create(NULL, &renderer));
    assert_ok(karst_renderer_draw(renderer, grid, KARST_DESC(karst_camera, .eye = {21, 17, 30}), &picture));
    karst_renderer_destroy(renderer);
    assert_runs_with("render scene.karst -o a.png " VIEW "%s", options);
    uint8_t *pixels = read_png("a.png", WIDTH, HEIGHT);
    assert_memory_equal(pixels, expected, sizeof expected);
    free(pixels);
}

TEST(lit_is_the_default_and_each_option_reaches_the_library) {
    karst_grid *grid = make_scene();
    assert_draws("", grid,
                 (karst_picture){.mode = KARST_RENDER_LIT, .antialias = 2, .samples = 16, .light_rays = 4 * PIXELS});
    assert_draws("--no-cache --antialias 1", grid, (karst_picture){.flags = KARST_PICTURE_NO_CACHE});
    assert_draws("--mode path", grid, (karst_picture){.mode = KARST_RENDER_PATH});
    assert_draws("--mode path --samples 3 --bounces 1 --seed 9 --no-denoise --aperture 2 --focus 20", grid,
                 (karst_picture){.mode = KARST_RENDER_PATH,
                                 .samples = 3,
                                 .bounces = 1,
                                 .seed = 9,
                                 .flags = KARST_PICTURE_NO_DENOISE,
                                 .aperture = 2,
                                 .focus_distance = 20});
    karst_grid_destroy(grid);
}

static void assert_light(const char *arguments, float red, float green, float blue) {
    assert_runs_with("render %s -o a.hdr", arguments);
    float *light = read_hdr("a.hdr", WIDTH, HEIGHT);
    const float expected[] = {red, green, blue}, margin = fmaxf(red, fmaxf(green, blue)) / 100;
    for (int i = 0; i < 3; i++) assert_float_equal(light[3 * (PIXELS / 2 + WIDTH / 2) + i], expected[i], margin);
    free(light);
}

TEST(hdr_is_linear_and_png_is_srgb) {
    karst_grid_destroy(make_scene());
    assert_light("scene.karst " AT_SKY "--sun off --sky ff8000 --sky-strength 3 --exposure 2", 12, 12 * 0.2159F, 0);
    assert_runs("render scene.karst -o a.png " AT_SKY "--sun off --sky #ff8010 --tone-map clip");
    uint8_t *pixels = read_png("a.png", WIDTH, HEIGHT);
    assert_memory_equal(pixels, "\xFF\x80\x10\xFF", 4);
    free(pixels);
}

/// The ground's colour is 90,140,70, and the sine of 30 degrees is a half.
TEST(the_sun_shines_from_where_it_is_told) {
#define AT_GROUND "scene.karst " OPTIONS "--no-cache --eye 1,9,-4.5 --target 0,0,-4.5 --fov 1 --sky off "
    karst_grid_destroy(make_scene());
    assert_light(AT_GROUND "--sun 90,30 --sun-strength 2 --sun-color ffff00", 0.1022F, 0.2623F, 0);
    assert_light(AT_GROUND "--sun 270,30", 0, 0, 0); // The tower is towards -X.
}

TEST(options_override_only_their_part_of_a_saved_environment) {
    karst_grid_destroy(make_scene());
    assert_runs("convert scene.karst night.json --sun off --sky 0000ff --exposure -1");
    assert_runs("convert night.json flat.karst --flatten");
    assert_runs("convert night.json part.karst --box 0,-1,0:3,3,3");
    assert_light("night.json " AT_SKY, 0, 0, 0.5F);
    assert_light("flat.karst " AT_SKY, 0, 0, 0.5F);
    assert_light("part.karst " AT_SKY, 0, 0, 0.5F);
    assert_light("night.json " AT_SKY "--exposure 0", 0, 0, 1);
    assert_light("night.json " AT_SKY "--sky 00ff00", 0, 0.5F, 0);

    karst_scene *scene = NULL;
    karst_environment light = {.struct_size = sizeof light};
    assert_runs("generate -o land.karstworld --sun 200,7 --sun-size 9 --fog 800,60 --tone-map filmic");
    assert_ok(karst_scene_load("land.karstworld", NULL, &scene));
    assert_ok(karst_scene_environment(scene, &light));
    karst_scene_destroy(scene);
    assert_true(light.sun_azimuth == 200 && light.sun_elevation == 7 && light.sun_size == 9);
    assert_true(light.fog_distance == 800 && light.fog_height == 60 && light.tone_map == KARST_TONE_FILMIC);
}

TEST(a_written_environment_has_defaults_and_ranges) {
    write_text("a.json", "{\"karst\": 1, \"settings\": {\"karst.environment\": {\"sky\": 1, \"exposure\": 1}}}");
    assert_light("a.json " AT_SKY, 2, 2, 2);
    write_text("a.json", "{\"karst\": 1, \"settings\": {\"karst.environment\": {\"sun_size\": 50}}}");
    assert_fails("info a.json", 1, "a.json: settings: the environment's sun_size is 50; it must be from 0.1 to 45");
}

TEST(a_wrong_value_names_its_option_and_range) {
    static const char *const CASES[][2] = {
        {"--sun 0,91", "--sun needs off, or AZIMUTH,ELEVATION in degrees from -360 to 360 and from -90 to 90"},
        {"--sun-strength nan", "--sun-strength needs a number from 0 to 10000, not 'nan'"},
        {"--sun-size 0", "--sun-size needs degrees from 0.1 to 45"},
        {"--sky %s%n", "--sky needs day, off or an sRGB colour RRGGBB, not '%s%n'"},
        {"--fog 10,", "--fog needs off, DISTANCE or DISTANCE,HEIGHT, each from 0 to 1e15"},
        {"--exposure 31", "--exposure needs stops from -30 to 30"},
        {"--tone-map aces", "--tone-map needs neutral, filmic or clip"},
        {"--samples 0", "--samples needs a whole number from 1 to 1048576"},
        {"--bounces 257", "--bounces needs a whole number from 1 to 256"},
        {"--aperture -1", "--aperture needs a number from 0 to 1e15"},
        {"--jpeg-quality 101", "--jpeg-quality needs a whole number from 1 to 100"},
        {"--turntable 0", "--turntable needs a whole number from 1 to 1000000"},
        {"--shard 0/4", "--shard needs I/N with I from 1 to N"},
        {"--shard 5/4", "--shard needs I/N with I from 1 to N"},
        {"--jpeg-quality 50", "--jpeg-quality is for .jpg"},
        {"--aperture 1", "are for --mode path"},
        {"--mode path --focus 9", "--focus needs an --aperture"},
        {"--mode path --no-cache", "--no-cache is for --mode lit"},
        {"--mode flat --sun off", "are for --mode lit and path"},
        {"--mode flat -o a.hdr", ".hdr is for --mode lit and path"},
        {"--fps 30", "--fps is for --turntable and --keys"},
        {"--keys a --turntable 2", "--keys moves the camera"},
        {"--turntable 2 -o /dev/stdout", "must be a file"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char line[128];
        (void)snprintf(line, sizeof line, "render absent -o a.png %s", CASES[i][0]);
        assert_fails(line, 2, CASES[i][1]);
    }
    assert_fails("convert absent a.glb --sun off", 2, "saved only in .karstworld");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(lit_is_the_default_and_each_option_reaches_the_library),
        scratch_test(hdr_is_linear_and_png_is_srgb),
        scratch_test(the_sun_shines_from_where_it_is_told),
        scratch_test(options_override_only_their_part_of_a_saved_environment),
        scratch_test(a_written_environment_has_defaults_and_ranges),
        scratch_test(a_wrong_value_names_its_option_and_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
