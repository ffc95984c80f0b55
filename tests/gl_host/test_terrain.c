// Streamed terrain: far levels where the ray tracer has them, no holes in flight, and digging.
#include "pilot.h"
#include "rig.h"
#include "terrain.h"

static photo painted, traced;

static const options near_view = {.radius = 64, .far_levels = 3};

/// Hills of plain colours, which look the same at every level in both renderers.
static karst_scene *new_hills(terrain *land) {
    const karst_setting settings[] = {{"surface", "#50a040"}, {"subsurface", "#806040"}, {"deep", "#808080"}};
    karst_generator *generator;
    karst_grid *grid;
    karst_scene *scene;
    assert_ok(karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .settings = settings, .setting_count = 3), &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_add_grid(scene, grid, NULL, NULL));
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
    const karst_transform moved = {{1000, 0, -300}, karst_quat_turn((karst_dvec3){0, 1, 0}, 20), {1, 1, 1}};
    show_again(scene, (karst_entity){0}, &moved, 0.5);
    *land = (terrain){0};
    assert_fine(terrain_start(land, scene, &near_view));
    return scene;
}

static painter_frame frame_at(double x) {
    return frame_from((karst_dvec3){x, 20.3, 0.2}, (karst_dvec3){x + 100, 5, 30});
}

static void finish(painter *brush, terrain *land, karst_scene *scene) {
    painter_destroy(brush);
    karst_stream_destroy(land->stream);
    karst_scene_destroy(scene);
}

TEST(far_levels_agree_with_the_ray_tracer) {
    painter *brush = new_painter(NULL);
    terrain land;
    karst_scene *scene = new_hills(&land);
    for (int stop = 0; stop < 2; stop++) {
        painter_frame frame = frame_at(stop * 70.1);
        frame.flat = false;
        assert_fine(terrain_follow(&land, &frame));
        paint(brush, scene, &frame, &painted);
        trace(scene, &frame, &traced);
        assert_true(agreement(&painted, &traced, 2) >= 0.995);
    }
    finish(brush, &land, scene);
}

TEST(no_sky_shows_below_the_horizon_in_flight) {
    painter *brush = new_painter(&(painter_desc){.workers = 1});
    terrain land;
    karst_scene *scene = new_hills(&land);
    uint64_t pending = 0;
    for (int i = 0; i < 12; i++) {
        painter_frame frame = frame_at(i * 6.1);
        assert_fine(terrain_follow(&land, &frame));
        frame.wait = i == 0;
        pending += paint(brush, scene, &frame, &painted).pending;
        assert_in_range(sky_pixels(&painted, HEIGHT * 3 / 5), 0, MOST_PINHOLES);
    }
    assert_true(pending > 0 && sky_pixels(&painted, 0) > WIDTH * HEIGHT / 4);
    finish(brush, &land, scene);
}

TEST(a_click_digs_into_the_terrain) {
    painter *brush = new_painter(NULL);
    terrain land;
    karst_scene *scene = new_hills(&land);
    painter_frame frame = frame_from((karst_dvec3){0.1, 15, 0.2}, (karst_dvec3){0.1, 0, 0.2});
    frame.camera.fov_degrees = 10;
    assert_fine(terrain_follow(&land, &frame));
    paint(brush, scene, &frame, &painted);
    assert_int_equal(painted.pixels[HEIGHT / 2][WIDTH / 2][1], 0xA0);

    pilot player = pilot_at(&frame.camera);
    assert_fine(
        pilot_handle(&player, scene, &(SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT}}));
    frame.wait = false;
    assert_fine(terrain_follow(&land, &frame));
    while (paint(brush, scene, &frame, &painted).pending) continue;
    assert_int_equal(painted.pixels[HEIGHT / 2][WIDTH / 2][1], 0x60);
    finish(brush, &land, scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_levels_agree_with_the_ray_tracer),
        cmocka_unit_test(no_sky_shows_below_the_horizon_in_flight),
        cmocka_unit_test(a_click_digs_into_the_terrain),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
