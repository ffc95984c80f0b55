// Pictures of streamed grids on the CPU: all their levels, with no holes, and as ordinary grids would show them.
#include "support/allocator.h"
#include "vista.h"

#include <math.h>
#include <string.h>

enum { MIDDLE_PIXEL = VISTA_PIXELS / 2 };

static const karst_dvec3 EYE = {10.3, 45.2, -20.6}, HORIZON = {200, -20, 90};
static const char *const COLORED = "surface=#30a040 subsurface=#805020 deep=#707070";

static karst_renderer *renderer;

static snapshot look(const vista *opened, karst_dvec3 target, karst_render_mode mode) {
    const karst_camera camera = vista_camera(opened, target);
    return snapshot_of(renderer, opened->scene, NULL, &camera, mode);
}

static void assert_same(const snapshot *a, const snapshot *b) { assert_memory_equal(a, b, sizeof *a); }

static bool shows(const snapshot *taken, size_t i, karst_voxel color) {
    const uint8_t *pixel = taken->pixels[i];
    return pixel[3] && KARST_VOXEL(color >> 24, pixel[0], pixel[1], pixel[2]) == color;
}

TEST(there_are_no_holes) { assert_no_holes_on_a_journey(renderer, false); }

TEST(there_are_no_holes_when_turned_and_scaled) { assert_no_holes_on_a_journey(renderer, true); }

/// Each level as an ordinary grid, on an entity of its own.
static karst_scene *levels_as_entities(const vista *opened) {
    karst_scene *scene;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_int_equal(karst_grid_levels(opened->grid), VISTA_LEVELS + 1);
    for (uint32_t level = 0; level <= VISTA_LEVELS; level++) {
        karst_grid *frozen, *copy;
        assert_ok(karst_grid_freeze_level(opened->grid, level, &frozen));
        assert_ok(karst_grid_copy(frozen, NULL, &copy));
        karst_grid_destroy(frozen);
        yard_place(scene, copy, &opened->place, opened->voxel_size * (1 << level));
    }
    return scene;
}

static void assert_drawn_as_its_levels(const vista *opened, karst_scene *expected) {
    karst_camera camera = vista_camera(opened, HORIZON);
    for (camera.projection = KARST_PERSPECTIVE; camera.projection <= KARST_ORTHOGRAPHIC; camera.projection++) {
        for (karst_render_mode mode = KARST_RENDER_FLAT; mode <= KARST_RENDER_SHADED; mode++) {
            const snapshot ours = snapshot_of(renderer, opened->scene, NULL, &camera, mode),
                           theirs = snapshot_of(renderer, expected, NULL, &camera, mode);
            assert_true(ours.depths[MIDDLE_PIXEL] < INFINITY);
            assert_same(&ours, &theirs);
        }
    }
}

TEST(every_mode_shows_the_levels_among_other_grids) {
    vista opened = vista_open(endless_create(NULL, COLORED), true);
    vista_settle(&opened, EYE);
    karst_scene *expected = levels_as_entities(&opened), *both[] = {opened.scene, expected};
    for (uint32_t i = 0; i < 24; i++) {
        karst_grid *tower = new_grid(NULL);
        const uint32_t number = i / 2;
        assert_ok(karst_grid_fill_box(tower, all(0), at(3, 30, 3), RED, NULL));
        vista_place(&opened, both[i % 2], tower, (karst_dvec3){60 + 40 * number, 9, 14 * number});
    }
    assert_drawn_as_its_levels(&opened, expected);

    karst_dbox ours, theirs;
    assert_ok(karst_scene_bounds(opened.scene, &ours));
    assert_ok(karst_scene_bounds(expected, &theirs));
    assert_memory_equal(&ours, &theirs, sizeof ours);
    karst_scene_destroy(expected);
    vista_close(&opened);
}

TEST(a_grid_and_its_frozen_copies_are_drawn_as_the_scene_was) {
    vista opened = vista_open(endless_create(NULL, NULL), false);
    const snapshot unloaded = look(&opened, HORIZON, KARST_RENDER_FLAT);
    assert_true(unloaded.depths[VISTA_PIXELS - 1] == INFINITY);
    vista_settle(&opened, EYE);
    const karst_camera camera = vista_camera(&opened, HORIZON);
    const snapshot expected = look(&opened, HORIZON, KARST_RENDER_SHADED);
    const snapshot alone = snapshot_of(renderer, NULL, opened.grid, &camera, KARST_RENDER_SHADED);
    assert_same(&alone, &expected);

    karst_grid *grid = frozen_copy(opened.grid);
    karst_scene *scene;
    assert_ok(karst_scene_freeze(opened.scene, &scene));
    vista_settle(&opened, (karst_dvec3){5000, 40, 0});
    vista_close(&opened);
    const snapshot of_grid = snapshot_of(renderer, NULL, grid, &camera, KARST_RENDER_SHADED),
                   of_scene = snapshot_of(renderer, scene, NULL, &camera, KARST_RENDER_SHADED);
    assert_same(&of_grid, &expected);
    assert_same(&of_scene, &expected);
    karst_scene_destroy(scene);
    karst_grid_destroy(grid);
}

TEST(a_static_grid_is_drawn_by_levels_while_it_is_streamed) {
    karst_generator *generator = terrain_create("layered", COLORED);
    karst_grid *grid;
    assert_ok(karst_grid_generate(generator, (karst_box){{-100, -40, -100}, {500, 40, 300}}, NULL, &grid));
    karst_generator_destroy(generator);
    const karst_camera camera = *KARST_DESC(karst_camera, .eye = EYE, .target = HORIZON);
    const snapshot whole = snapshot_of(renderer, NULL, grid, &camera, KARST_RENDER_SHADED);

    vista opened = vista_open(grid, false);
    vista_settle(&opened, EYE);
    karst_scene *expected = levels_as_entities(&opened);
    assert_drawn_as_its_levels(&opened, expected);
    const snapshot by_levels = look(&opened, HORIZON, KARST_RENDER_SHADED);
    size_t coarser = 0;
    for (size_t i = 0; i < VISTA_PIXELS; i++) {
        assert_true(by_levels.depths[i] <= whole.depths[i] * 1.0001F); // Coarse cells only add.
        coarser += by_levels.depths[i] < whole.depths[i] * 0.999F;
    }
    assert_in_range(coarser, 100, VISTA_PIXELS / 2);

    karst_stream_destroy(opened.stream);
    opened.stream = NULL;
    const snapshot whole_again = look(&opened, HORIZON, KARST_RENDER_SHADED);
    assert_same(&whole_again, &whole);
    karst_scene_destroy(expected);
    vista_close(&opened);
}

/// Fails unless all that is far off, and nothing like all that is near, has a block's colour from afar.
static void assert_plain_from_afar(const vista *opened, karst_voxel block) {
    const karst_voxel color = karst_blocks_look(karst_grid_blocks(opened->grid), block);
    const snapshot taken = look(opened, HORIZON, KARST_RENDER_FLAT);
    size_t far = 0, detailed = 0;
    for (size_t i = 0; i < VISTA_PIXELS; i++) {
        const bool is_far = taken.depths[i] > 3 * VISTA_RADIUS && taken.depths[i] < INFINITY;
        assert_true(!is_far || shows(&taken, i, color));
        far += is_far;
        detailed += taken.depths[i] < VISTA_RADIUS && !shows(&taken, i, color);
    }
    assert_true(far > 100 && detailed > 100);
}

TEST(far_blocks_are_plain_cubes_that_can_be_recoloured) {
    vista opened = vista_open(endless_create(NULL, "relief=0 surface=tuft subsurface=tuft deep=tuft"), false);
    vista_settle(&opened, (karst_dvec3){10.3, 25.2, -20.6});
    const karst_voxel tuft = terrain_block(karst_grid_generator(opened.grid), "tuft");
    assert_plain_from_afar(&opened, tuft);

    // A shape or a hole would let some ray in below the top of its cell.
    const snapshot before = look(&opened, HORIZON, KARST_RENDER_NORMAL);
    for (size_t i = 0; i < VISTA_PIXELS; i++) {
        if (before.depths[i] > 5 * VISTA_RADIUS && before.depths[i] < INFINITY)
            assert_true(shows(&before, i, KARST_RGB(128, 255, 128)));
    }

    karst_blocks *blocks = karst_grid_blocks(opened.grid);
    const karst_voxel old_color = karst_blocks_look(blocks, tuft);
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(blocks, tuft, &block));
    block.look = RED;
    assert_ok(karst_blocks_set(blocks, tuft, &block));
    assert_true(karst_blocks_look(blocks, tuft) != old_color);
    assert_plain_from_afar(&opened, tuft);
    vista_close(&opened);
}

TEST(an_edit_and_a_huge_carve_show_from_afar) {
    vista opened = vista_open(endless_create(NULL, NULL), false);
    vista_settle(&opened, (karst_dvec3){0.5, 100.5, 0.5});
    const karst_dvec3 mast = {600.5, 70, 0.5}, pit = {0.5, 0, 600.5};
    assert_ok(karst_grid_fill_box(opened.grid, at(600, 0, 0), at(600, 90, 0), RED, NULL));
    assert_ok(karst_stream_flush(opened.stream));
    const snapshot of_mast = look(&opened, mast, KARST_RENDER_FLAT), of_ground = look(&opened, pit, KARST_RENDER_FLAT);
    assert_true(shows(&of_mast, MIDDLE_PIXEL, RED) && fabsf(of_mast.depths[MIDDLE_PIXEL] - 600) < 20);
    assert_true(of_ground.depths[MIDDLE_PIXEL] < 780);

    assert_ok(karst_scene_carve(opened.scene, (karst_dvec3){0, 0, 100300}, 100000, NULL));
    assert_ok(karst_stream_flush(opened.stream));
    const snapshot of_pit = look(&opened, pit, KARST_RENDER_FLAT);
    assert_true(of_pit.depths[MIDDLE_PIXEL] > VISTA_REACH);
    assert_true(of_pit.depths[VISTA_PIXELS - 1] == of_ground.depths[VISTA_PIXELS - 1]);
    vista_close(&opened);
}

TEST(drawing_generates_nothing_and_survives_each_failed_allocation) {
    vista opened = vista_open(endless_create(NULL, NULL), false);
    vista_settle(&opened, EYE);
    karst_endless_stats before = {.struct_size = sizeof before}, after = before;
    assert_ok(karst_grid_measure_endless(opened.grid, &before));
    test_allocator counting;
    test_allocator_init(&counting);
    karst_renderer *starved;
    assert_ok(karst_renderer_create(KARST_DESC(karst_renderer_desc, .allocator = &counting.interface), &starved));
    const karst_camera camera = vista_camera(&opened, HORIZON);
    const size_t live = counting.live_bytes;
    uint8_t pixels[32 * 32 * 4];
    size_t granted = 0;
    for (bool was_refused = true; was_refused; granted++) {
        test_allocator_refuse_after(&counting, granted);
        const karst_status status = karst_renderer_draw(
            starved, opened.grid, &camera,
            KARST_DESC(karst_picture, .mode = KARST_RENDER_SHADED, .width = 32, .height = 32, .pixels = pixels));
        was_refused = test_allocator_disarm(&counting);
        assert_status(status, was_refused ? KARST_ERROR_MEMORY : KARST_OK);
        assert_int_equal(counting.live_bytes, live);
    }
    assert_true(granted > 3);
    assert_ok(karst_grid_measure_endless(opened.grid, &after));
    assert_int_equal(after.generated, before.generated);
    karst_renderer_destroy(starved);
    vista_close(&opened);
}

TEST(a_cameras_hits_are_of_what_is_loaded_in_full_detail) {
    vista opened = vista_open(endless_create(NULL, NULL), false);
    vista_settle(&opened, EYE);
    const karst_camera camera = vista_camera(&opened, HORIZON);
    static karst_voxel values[VISTA_PIXELS];
    static karst_ivec3 cells[VISTA_PIXELS];
    const karst_hit_planes *planes =
        KARST_DESC(karst_hit_planes, .width = VISTA_WIDTH, .height = VISTA_HEIGHT, .values = values, .cells = cells);
    assert_ok(karst_scene_trace_camera(opened.scene, &camera, planes, NULL, NULL));
    size_t hits = 0;
    for (size_t i = 0; i < VISTA_PIXELS; i++) {
        if (!values[i]) continue;
        hits++;
        assert_true(karst_grid_is_loaded(opened.grid, between(cells[i], cells[i])));
        assert_int_equal(karst_grid_get(opened.grid, cells[i]), values[i]);
    }
    assert_true(hits > 100);
    vista_close(&opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_are_no_holes),
        cmocka_unit_test(there_are_no_holes_when_turned_and_scaled),
        cmocka_unit_test(every_mode_shows_the_levels_among_other_grids),
        cmocka_unit_test(a_grid_and_its_frozen_copies_are_drawn_as_the_scene_was),
        cmocka_unit_test(a_static_grid_is_drawn_by_levels_while_it_is_streamed),
        cmocka_unit_test(far_blocks_are_plain_cubes_that_can_be_recoloured),
        cmocka_unit_test(an_edit_and_a_huge_carve_show_from_afar),
        cmocka_unit_test(drawing_generates_nothing_and_survives_each_failed_allocation),
        cmocka_unit_test(a_cameras_hits_are_of_what_is_loaded_in_full_detail),
    };
    if (karst_renderer_create(NULL, &renderer) != KARST_OK) return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    karst_renderer_destroy(renderer);
    return failures;
}
