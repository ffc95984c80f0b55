// The picture and its cameras, against what the library draws of the same file.
#define _XOPEN_SOURCE 700
#include "desk.h"
#include "yard.h"

#include <karst/render.h>

#include <X11/Xutil.h>
#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stdio.h>
#include <string.h>

#define BACKDROP_COLOR 0x383C44U
#define FRAMES_PATH "frames"

/// With the panels, its picture is small enough for `lit` to converge soon.
#define TINY_WINDOW " --size 480x320"

static const karst_camera yard_camera = {.struct_size = sizeof yard_camera, .eye = {2, 18, 26}, .target = {2, 8, 2}};

static uint32_t color_of(const uint8_t *pixel) {
    return pixel[3] ? (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2] : BACKDROP_COLOR;
}

/// The picture on the screen, which the caller destroys.
static XImage *grab_picture(void) {
    const widget area = await_widget("Picture");
    XImage *image = XGetImage(robot_display(), robot_window(), area.x, area.y, (unsigned)area.width,
                              (unsigned)area.height, AllPlanes, ZPixmap);
    assert_non_null(image);
    return image;
}

/// The share of the picture that is not as in some RGBA pixels, which it frees. It ends above any notice.
static double share_unlike(uint8_t *pixels, int margin) {
    widget notices;
    const int clear_rows = find_widget("Notices/", &notices) ? notices.y - in_picture(0, 0).y : INT_MAX;
    assert_true(clear_rows > 64);
    XImage *image = grab_picture();
    const int count = image->width * (clear_rows < image->height ? clear_rows : image->height);
    double unlike = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t seen = (uint32_t)XGetPixel(image, i % image->width, i / image->width);
        const uint32_t wanted = color_of(pixels + 4 * i);
        bool differs = false;
        for (int shift = 0; shift < 24; shift += 8)
            differs |= abs((int)(seen >> shift & 255) - (int)(wanted >> shift & 255)) > margin;
        unlike += differs;
    }
    XDestroyImage(image);
    free(pixels);
    return unlike / count;
}

static uint8_t *render_yard(karst_camera camera, karst_picture picture) {
    const widget area = await_widget("Picture");
    picture.struct_size = sizeof picture;
    picture.width = (uint32_t)area.width;
    picture.height = (uint32_t)area.height;
    picture.pixels = calloc((size_t)picture.width * picture.height, 4);
    karst_scene *scene = NULL;
    karst_renderer *renderer = NULL;
    assert_ok(karst_scene_load(YARD_PATH, NULL, &scene));
    assert_ok(karst_renderer_create(NULL, &renderer));
    assert_ok(karst_renderer_draw_scene(renderer, scene, &camera, &picture));
    karst_renderer_destroy(renderer);
    karst_scene_destroy(scene);
    return picture.pixels;
}

static void assert_shows(karst_camera camera, karst_render_mode mode) {
    await_rest();
    const double unlike = share_unlike(render_yard(camera, (karst_picture){.mode = mode, .antialias = 2}), 0);
    if (unlike > 0.003) fail_msg("%.1f%% of the picture is wrong", 100 * unlike);
}

/// Around the pixels of one colour, of which there must be some.
static widget patch_of(uint32_t color) {
    await_rest();
    XImage *image = grab_picture();
    spot low = {image->width, image->height}, high = {-1, -1};
    for (int i = 0; i < image->width * image->height; i++) {
        const spot at = {i % image->width, i / image->width};
        if ((XGetPixel(image, at.x, at.y) & 0xFFFFFFU) != color) continue;
        low = (spot){at.x < low.x ? at.x : low.x, at.y < low.y ? at.y : low.y};
        high = (spot){at.x > high.x ? at.x : high.x, at.y};
    }
    XDestroyImage(image);
    assert_true(high.x >= 0);
    const spot corner = in_picture(0, 0);
    return (widget){"", corner.x + low.x, corner.y + low.y, high.x - low.x + 1, high.y - low.y + 1};
}

static void assert_about(int value, double wanted, double margin) {
    if (fabs(value - wanted) > margin) fail_msg("%d is not within %g of %g", value, margin, wanted);
}

static void choose(const char *item) {
    click("Menu/View");
    click(item);
}

static uint8_t *load_screenshot(const char *path) {
    await_rest();
    int width = 0, height = 0, channels = 0;
    uint8_t *pixels = stbi_load(path, &width, &height, &channels, 4);
    assert_non_null(pixels);
    assert_int_equal(width, await_widget("Picture").width);
    assert_int_equal(height, await_widget("Picture").height);
    return pixels;
}

TEST(the_cameras_keep_hold_of_what_is_under_the_pointer) {
    save_yard();
    start_studio(YARD_ARGUMENTS SMALL_WINDOW);
    press("F4");
    assert_shows(yard_camera, KARST_RENDER_FLAT);
    const spot middle = in_picture(0.5, 0.5), aside = {middle.x + 100, middle.y - 50};

    // A point is 0.006 radians, and the scene follows the hand.
    karst_camera turned = yard_camera;
    turned.eye = (karst_dvec3){2 - 24 * sin(0.6), 18, 2 + 24 * cos(0.6)};
    drag(middle, (spot){aside.x, middle.y}, RIGHT);
    assert_shows(turned, KARST_RENDER_FLAT);
    set_key("Alt_L", true);
    drag((spot){aside.x, middle.y}, middle, LEFT);
    set_key("Alt_L", false);
    assert_shows(yard_camera, KARST_RENDER_FLAT);

    const widget crate = patch_of(CRATE_COLOR);
    press("o");
    karst_camera parallel = yard_camera;
    parallel.projection = KARST_ORTHOGRAPHIC;
    assert_shows(parallel, KARST_RENDER_FLAT);
    press("o");
    assert_shows(yard_camera, KARST_RENDER_FLAT);

    drag(middle, aside, MIDDLE);
    assert_about(middle_of(patch_of(CRATE_COLOR)).x, aside.x, 9);
    assert_about(middle_of(patch_of(CRATE_COLOR)).y, aside.y + middle_of(crate).y - middle.y, 9);
    const int before = patch_of(CRATE_COLOR).width;
    for (int notch = 0; notch < 4; notch++) click_at(aside, WHEEL_UP);
    assert_about(patch_of(CRATE_COLOR).width, before / pow(0.85, 4), 12);
    assert_about(middle_of(patch_of(CRATE_COLOR)).x, aside.x, 18);

    press("f");
    const widget all = patch_of(GROUND_COLOR);
    assert_true(all.x > 0 && all.x + all.width < 640 && all.width > 320);
    press("g");
    const int width = patch_of(CRATE_COLOR).width;
    for (int tries = 0; patch_of(CRATE_COLOR).width <= width; tries++) {
        assert_true(tries < 1000);
        set_key("w", true);
        set_key("w", false);
    }
    drag(middle, (spot){middle.x + 40, middle.y}, RIGHT);
    assert_true(middle_of(patch_of(CRATE_COLOR)).x < middle.x - 10);
    quit_studio();
}

TEST(each_mode_shows_what_the_library_draws_and_so_do_screenshots) {
    save_yard();
    write_text("yard-001.png", "somebody's own");
    start_studio(YARD_ARGUMENTS SMALL_WINDOW);
    static const char *const items[] = {[KARST_RENDER_NORMAL] = "View/Normals",
                                        [KARST_RENDER_DEPTH] = "View/Depth",
                                        [KARST_RENDER_HEAT] = "View/Heat map",
                                        [KARST_RENDER_SHADED] = "View/Shaded"};
    for (karst_render_mode mode = KARST_RENDER_NORMAL; mode <= KARST_RENDER_SHADED; mode++) {
        choose(items[mode]);
        assert_shows(yard_camera, mode);
    }
    press("F6");
    choose("View/Rasterise meshes");
    assert_shows(yard_camera, KARST_RENDER_FLAT);
    press("F12");
    assert_true(share_unlike(load_screenshot("yard-002.png"), 0) == 0);
    assert_false(stbi_info("yard-001.png", NULL, NULL, NULL));

    press("m");
    const spot crate = in_picture(0.55, 0.53);
    assert_true(await_widget("Map marker").y > crate.y);
    click_at(crate, WHEEL_UP);
    await_value("Map/Column", "height 10");
    const uint32_t dry = pixel_at(in_picture(0.3, 0.5));
    fill_in("Map/Height", "5");
    await_rest();
    assert_true((pixel_at(in_picture(0.3, 0.5)) & 255) > (dry & 255) + 30);
    quit_studio();
}

TEST(light_refines_at_rest_and_a_screenshot_waits_for_it) {
    save_yard();
    start_studio(YARD_ARGUMENTS TINY_WINDOW);
    (void)remove("yard-001.png");
    choose("View/Lit");
    await_rest();
    const karst_picture bounced = {.antialias = 2, .samples = 2},
                        bare = {.antialias = 2, .flags = KARST_PICTURE_NO_CACHE};
    assert_true(share_unlike(render_yard(yard_camera, bounced), 4) < 0.01);
    assert_true(share_unlike(render_yard(yard_camera, bare), 4) > 0.02);
    press("o");
    press("F12");
    assert_true(share_unlike(load_screenshot("yard-001.png"), 4) < 0.01);

    choose("View/Path traced");
    press("F3");
    await_value("Counters/Refined", " a pixel");
    quit_studio();
}

static bool shows_ground(void) {
    await_rest();
    return pixel_at(in_picture(0.1, 0.7)) != BACKDROP_COLOR;
}

TEST(endless_ground_comes_and_goes_without_changing_the_document) {
    save_layered_land("land.karst");
    start_studio("land.karst --mode flat --detail 64 --distance 256 --eye 1e9,120,0 --target 1e9,0,-60" SMALL_WINDOW);
    assert_true(shows_ground());
    await_title("land.karst - Karst");
    press("F3");
    await_value("Counters/Streaming", "0 waiting");
    press("F3");

    click_at(in_picture(0.5, 0.5), LEFT);
    press("Delete");
    assert_false(shows_ground());
    press("Control_L+z");
    assert_true(shows_ground());
    await_title("land.karst - Karst");
    quit_studio();
}

/// A line of the log of frames.
typedef struct logged {
    double seconds, events, pixels, is_busy, is_playing, color;
} logged;

static size_t read_frames(logged *frames, size_t capacity) {
    FILE *file = fopen(FRAMES_PATH, "r");
    assert_non_null(file);
    size_t count = 0;
    for (char line[256], *at = line; count < capacity && fgets(line, sizeof line, file); at = line) {
        double column[6];
        for (size_t i = 0; i < COUNT_OF(column); i++) column[i] = strtod(at, &at);
        frames[count++] = (logged){column[0], column[1], column[2], column[3], column[4], column[5]};
    }
    assert_int_equal(fclose(file), 0);
    return count;
}

TEST(an_edit_shows_in_its_own_frame_and_no_draft_is_too_small) {
    save_yard();
    setenv("KARST_STUDIO_FRAMES", FRAMES_PATH, 1);
    start_studio(YARD_ARGUMENTS);
    unsetenv("KARST_STUDIO_FRAMES");
    press("7");
    press("x");
    move_to(in_picture(0.5, 0.5));
    await_rest();
    static logged frames[1 << 14];
    const size_t before = read_frames(frames, COUNT_OF(frames));
    set_button(LEFT, true);
    const size_t count = read_frames(frames, COUNT_OF(frames));
    size_t pressed = before - 1;
    while (frames[pressed].events == frames[before - 1].events) pressed++;
    assert_true(frames[pressed - 1].color == CRATE_COLOR && frames[pressed - 1].pixels == 0);
    assert_true(frames[pressed].color != CRATE_COLOR && frames[pressed].pixels > 0);
    for (size_t i = 0; i < count; i++) assert_true(frames[i].pixels == 0 || frames[i].pixels >= 640 * 360);
    set_button(LEFT, false);
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cameras_keep_hold_of_what_is_under_the_pointer),
        cmocka_unit_test(each_mode_shows_what_the_library_draws_and_so_do_screenshots),
        cmocka_unit_test(light_refines_at_rest_and_a_screenshot_waits_for_it),
        cmocka_unit_test(endless_ground_comes_and_goes_without_changing_the_document),
        cmocka_unit_test(an_edit_shows_in_its_own_frame_and_no_draft_is_too_small),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
