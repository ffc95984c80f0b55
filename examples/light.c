// Lights one hut three ways: by path tracing, in real time, and baked for a rasteriser. Usage: light [OUT.png]
#include "example.h"

#include <math.h>

enum { WIDTH = 64, HEIGHT = 48 };

static const karst_voxel plaster = KARST_RGB(188, 188, 188); // It reflects half of the light.
static const karst_ivec3 lamp_cell = {-3, 5, -3};

/// In the middle of the picture, on the floor and out of the lamp's sight.
static const karst_dvec3 nook = {4.5, 0, 0.5};

static karst_grid *build_hut(void) {
    karst_grid *hut;
    OK(karst_grid_create(NULL, &hut));
    OK(karst_grid_fill_box(hut, (karst_ivec3){-8, -1, -8}, (karst_ivec3){7, 7, 7}, plaster, NULL));
    OK(karst_grid_fill_box(hut, (karst_ivec3){-7, 0, -7}, (karst_ivec3){6, 6, 6}, KARST_AIR, NULL));
    OK(karst_grid_fill_box(hut, (karst_ivec3){1, 0, -4}, (karst_ivec3){1, 3, 1}, KARST_RGB(200, 70, 50), NULL));

    uint32_t glow, gold, glass;
    karst_blocks *blocks = karst_grid_blocks(hut);
    OK(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .emission = 120), &glow));
    OK(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .metal = 1, .smoothness = 0.5F), &gold));
    OK(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .transparency = 1, .smoothness = 1), &glass));
    OK(karst_grid_set(hut, lamp_cell, KARST_VOXEL(glow, 255, 220, 170), NULL)); // That is all that a lamp takes.
    OK(karst_grid_fill_ball(hut, (karst_ivec3){5, 1, -5}, 1.5, KARST_VOXEL(gold, 255, 200, 90), NULL));
    OK(karst_grid_fill_box(hut, (karst_ivec3){7, 2, -2}, (karst_ivec3){7, 4, 2}, KARST_VOXEL(glass, 230, 245, 255),
                           NULL));
    return hut;
}

/// Gives the red light of the pixels around the nook.
static float draw(karst_renderer *renderer, const karst_grid *hut, karst_picture picture) {
    static float radiance[HEIGHT][WIDTH][3];
    picture.struct_size = sizeof picture;
    picture.width = WIDTH;
    picture.height = HEIGHT;
    picture.radiance = radiance[0][0];
    OK(karst_renderer_draw(renderer, hut,
                           KARST_DESC(karst_camera, .eye = {0, 5, 6.5}, .target = nook, .fov_degrees = 80), &picture));
    float sum = 0;
    for (int i = 0; i < 16; i++) sum += radiance[HEIGHT / 2 - 2 + i / 4][WIDTH / 2 - 2 + i % 4][0];
    return sum / 16;
}

/// As a host does once a frame. Gives how many meshes got new light.
static int bake_frame(karst_baker *baker, karst_mesh_cache *cache, const karst_grid *hut) {
    int uploads = 0;
    OK(karst_mesh_cache_update(cache, hut, NULL));
    for (karst_mesh_event event; karst_mesh_cache_poll(cache, &event);) OK(karst_baker_follow(baker, &event));
    OK(karst_baker_update(baker, hut, KARST_DESC(karst_baker_update_desc, .max_paths = 8192, .focus = &nook)));
    for (karst_baker_event event; karst_baker_poll(baker, &event);) uploads++; // Send event.light to the GPU.
    return uploads;
}

static void bake_meshes(const karst_grid *hut, const karst_environment *dusk) {
    karst_mesh_cache *cache;
    karst_baker *baker;
    OK(karst_mesh_cache_create(NULL, &cache));
    OK(karst_mesh_cache_add_profile(cache, KARST_DESC(karst_mesh_desc, .max_quad_side = 2), NULL));
    OK(karst_baker_create(KARST_DESC(karst_baker_desc, .environment = dusk, .samples = 32), &baker));

    int frames = 0, uploads = 0;
    karst_baker_stats stats = {.struct_size = sizeof stats};
    do {
        uploads += bake_frame(baker, cache, hut);
        OK(karst_baker_measure(baker, &stats));
        frames++;
    } while (stats.waiting);
    EXPECT(stats.meshes == 8 && uploads >= 8 && bake_frame(baker, cache, hut) == 0);
    printf("baked 8 meshes in %d frames\n", frames);
    karst_baker_destroy(baker);
    karst_mesh_cache_destroy(cache);
}

int main(int argc, char **argv) {
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    karst_grid *hut = build_hut();
    karst_renderer *renderer;
    OK(karst_renderer_create(KARST_DESC(karst_renderer_desc, .light_cache_bytes = 1 << 20), &renderer));

    karst_environment dusk = {.struct_size = sizeof dusk};
    OK(karst_environment_init(&dusk));
    dusk.sun_azimuth = -90;
    dusk.sun_elevation = 4;
    dusk.sky_strength = 0.5F;

    // The reference.
    const float traced =
        draw(renderer, hut,
             (karst_picture){.mode = KARST_RENDER_PATH, .samples = 24, .environment = &dusk, .pixels = pixels});
    OK(karst_png_save(argc > 1 ? argv[1] : "light.png", pixels, WIDTH, HEIGHT));

    // In real time, the renderer's cache of bounce light gets a few more rays with each frame.
    const karst_picture frame = {.mode = KARST_RENDER_LIT, .light_rays = 1 << 12, .environment = &dusk};
    float lit = 0;
    for (int i = 0; i < 24; i++) lit = draw(renderer, hut, frame);

    // Baked light is that on a white surface.
    float light[3];
    const karst_bake_point floor = {.position = nook, .normal = {0, 1, 0}};
    OK(karst_bake_points(hut, &floor, 1, KARST_DESC(karst_baker_desc, .environment = &dusk, .samples = 4096), light));
    const float baked = light[0] / 2;
    printf("the nook has %.3f by path tracing, %.3f in real time and %.3f baked\n", traced, lit, baked);
    EXPECT(fabsf(lit - traced) < 0.3F * traced && fabsf(baked - traced) < 0.3F * traced);
    bake_meshes(hut, &dusk);

    // The cache needs no word of an edit.
    OK(karst_grid_set(hut, lamp_cell, KARST_AIR, NULL));
    for (int i = 0; i < 24; i++) lit = draw(renderer, hut, frame);
    printf("without the lamp it has %.3f\n", lit);
    EXPECT(lit < 0.5F * traced);

    karst_renderer_destroy(renderer);
    karst_grid_destroy(hut);
    return 0;
}
