// Makes and streams endless terrain.
#include "harness/land.h"

#include <stdio.h>

karst_grid *land_create(int seed, const karst_allocator *allocator) {
    char number[16];
    (void)snprintf(number, sizeof number, "%d", seed);
    karst_generator *generator;
    karst_grid *land;
    require(karst_generator_create(KARST_DESC(karst_generator_desc, .settings = &(karst_setting){"seed", number},
                                              .setting_count = 1, .allocator = allocator),
                                   &generator));
    require(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &land));
    karst_generator_destroy(generator);
    return land;
}

karst_stream *land_stream(karst_grid *land, const karst_camera *camera, uint32_t workers) {
    karst_stream *stream;
    require(karst_stream_create(land, KARST_DESC(karst_stream_desc, .far_levels = FAR_LEVELS, .workers = workers),
                                &stream));
    require(karst_stream_add_viewer(
        stream,
        KARST_DESC(karst_viewer_desc, .follow = KARST_FOLLOW_CAMERA, .camera = camera, .load_radius = DETAIL_RADIUS),
        NULL));
    return stream;
}

karst_camera land_camera(void) {
    return *KARST_DESC(karst_camera, .eye = {0, VIEWER_HEIGHT, 0}, .target = {VIEW_DISTANCE, 0, 0});
}

double drawn_depth(const karst_grid *land, double x, double z) {
    karst_renderer *renderer;
    uint8_t pixel[4];
    float depth;
    require(karst_renderer_create(NULL, &renderer));
    require(karst_renderer_draw(renderer, land, KARST_DESC(karst_camera, .eye = {x, 1000, z}, .target = {x, 0, z}),
                                KARST_DESC(karst_picture, .mode = KARST_RENDER_FLAT, .width = 1, .height = 1,
                                           .pixels = pixel, .depths = &depth)));
    karst_renderer_destroy(renderer);
    return depth;
}
