// Streamed grids on the GPU: the CPU's pictures and hits, no holes, and uploads that follow the pumps.
#include "core/vista.h"
#include "photo.h"

#include <inttypes.h>

static const karst_dvec3 HORIZON = {200, -60, 90};

TEST(there_are_no_holes) { assert_no_holes_on_a_journey(shared_rig()->renderer, true); }

TEST(every_mode_is_the_cpus) {
    const rig *on = shared_rig();
    vista opened = vista_open(endless_create("natural", "feature_size=300 relief=50"), true);
    vista_settle(&opened, (karst_dvec3){10.3, 70.2, -20.6});
    sitting what = {.scene = opened.scene, .camera = vista_camera(&opened, HORIZON)};
    assert_agreement_in_every_mode(on, what);
    what.camera.projection = KARST_ORTHOGRAPHIC;
    what.camera.view_height = 100;
    assert_agreement(on, &what);

    karst_grid *frozen = frozen_copy(opened.grid);
    what = (sitting){.grid = frozen, .camera = {.eye = opened.eye, .target = HORIZON}, .with_depths = true};
    vista_close(&opened);
    assert_agreement(on, &what);
    karst_grid_destroy(frozen);
}

TEST(edits_and_colours_show_from_afar) {
    const rig *on = shared_rig();
    vista opened = vista_open(endless_create(NULL, NULL), false);
    vista_settle(&opened, (karst_dvec3){10.3, 90.2, -20.6});
    const sitting what = {.scene = opened.scene, .camera = vista_camera(&opened, HORIZON)};
    photo before = photo_on_gpu(on, &what);
    assert_ok(karst_grid_fill_box(opened.grid, at(400, 0, 100), at(420, 90, 200), RED, NULL));
    assert_ok(karst_grid_fill_ball(opened.grid, at(0, 0, 100200), 100000, KARST_AIR, NULL));
    assert_ok(karst_stream_flush(opened.stream));
    photo after = photo_on_gpu(on, &what);
    assert_like_the_cpu(&after, &what);
    assert_true(photo_differences(&before, &after, what.mode) > 200);

    karst_block block = {.struct_size = sizeof block};
    const karst_voxel grass = terrain_block(karst_grid_generator(opened.grid), "grass");
    assert_true(karst_blocks_get(karst_grid_blocks(opened.grid), grass, &block));
    block.look = BLUE;
    assert_ok(karst_blocks_set(karst_grid_blocks(opened.grid), grass, &block));
    assert_agreement(on, &what);
    photo_free(&before);
    photo_free(&after);
    vista_close(&opened);
}

static void assert_same_hits(const rig *on, const vista *opened) {
    enum { RAYS = 100 };
    karst_ray rays[RAYS];
    karst_hit hits[RAYS];
    karst_scene_hit scene_hits[RAYS];
    rng random = {4};
    for (size_t i = 0; i < RAYS; i++)
        rays[i] = (karst_ray){{rng_real(&random, 0, 300), 50.3, rng_real(&random, 0, 200)}, {0.1F, -1, 0.2F}, 0};
    assert_ok(karst_gpu_trace(on->gpu, opened->grid, rays, RAYS, hits));
    assert_ok(karst_gpu_trace_scene(on->gpu, opened->scene, rays, RAYS, scene_hits));
    for (size_t i = 0; i < RAYS; i++) {
        karst_hit expected;
        assert_ok(karst_grid_raycast(opened->grid, &rays[i], &expected));
        assert_true(expected.value && hits[i].value == expected.value && scene_hits[i].value == expected.value);
        assert_cell_equal(hits[i].cell, expected.cell);
        assert_cell_equal(scene_hits[i].cell, expected.cell);
    }
}

TEST(rays_on_an_endless_grid_are_the_cpus) {
    const rig *on = shared_rig();
    vista opened = vista_open(endless_create(NULL, NULL), false);
    const uint64_t before = gpu_stats(on).finished_on_cpu;
    assert_same_hits(on, &opened);
    vista_settle(&opened, (karst_dvec3){0, 30, 0});
    assert_same_hits(on, &opened);
    assert_int_equal(gpu_stats(on).finished_on_cpu - before, 400);
    vista_close(&opened);
}

TEST(a_static_grid_is_drawn_by_levels_and_traced_whole) {
    const rig *on = shared_rig();
    karst_generator *generator = terrain_create("layered", "");
    karst_grid *grid;
    assert_ok(karst_grid_generate(generator, (karst_box){{-100, -40, -200}, {500, 40, 400}}, NULL, &grid));
    karst_generator_destroy(generator);
    vista opened = vista_open(grid, false);
    vista_settle(&opened, (karst_dvec3){10.3, 60.2, -20.6});
    assert_agreement(on, &(sitting){.grid = grid, .camera = vista_camera(&opened, HORIZON), .with_depths = true});
    const uint64_t before = gpu_stats(on).finished_on_cpu;
    assert_same_hits(on, &opened);
    assert_int_equal(gpu_stats(on).finished_on_cpu, before);
    vista_close(&opened);
}

static uint64_t upload_for(const rig *on, const vista *opened) {
    const uint64_t before = gpu_stats(on).uploaded_bytes;
    const sitting what = {.scene = opened->scene, .camera = vista_camera(opened, HORIZON), .width = 8, .height = 8};
    assert_ok(try_drawing(on, &what));
    return gpu_stats(on).uploaded_bytes - before;
}

TEST(flying_sends_what_arrives_and_keeps_memory_flat) {
    enum { FRAMES = 100, STRIDE = 32 };
    const rig *on = shared_rig();
    vista opened = vista_open(endless_create(NULL, NULL), false);
    vista_settle(&opened, (karst_dvec3){0, 40, 0});
    const uint64_t whole = upload_for(on, &opened);
    assert_ok(karst_stream_pump(opened.stream, NULL));
    assert_int_equal(upload_for(on, &opened), 0);

    uint64_t sent = 0, most_resident[2] = {0};
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        vista_settle(&opened, (karst_dvec3){STRIDE * frame, 40, 0});
        sent += upload_for(on, &opened);
        uint64_t *most = &most_resident[frame >= FRAMES / 2];
        if (gpu_stats(on).resident_bytes > *most) *most = gpu_stats(on).resident_bytes;
    }
    print_message("first %" PRIu64 ", then %" PRIu64 " a frame; resident %" PRIu64 ", then %" PRIu64 "\n", whole,
                  sent / FRAMES, most_resident[0], most_resident[1]);
    assert_in_range(sent / FRAMES, 1, whole / 8);
    assert_in_range(most_resident[1], whole / 2, most_resident[0] * 11 / 10);
    vista_close(&opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(there_are_no_holes),
        GPU_TEST(every_mode_is_the_cpus),
        GPU_TEST(edits_and_colours_show_from_afar),
        GPU_TEST(rays_on_an_endless_grid_are_the_cpus),
        GPU_TEST(a_static_grid_is_drawn_by_levels_and_traced_whole),
        GPU_TEST(flying_sends_what_arrives_and_keeps_memory_flat),
    };
    return RUN_GPU_TESTS(tests, NULL);
}
