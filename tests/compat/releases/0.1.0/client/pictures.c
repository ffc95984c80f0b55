// What is seen: camera, render, light, gpu, map, sprites, mesh, mesh_cache and bake.
#include "client.h"

static uint8_t pixels[SIDE][SIDE][4];

static karst_voxel color_at(int x, int y) { return KARST_RGB(pixels[y][x][0], pixels[y][x][1], pixels[y][x][2]); }

static void draw(const karst_grid *grid) {
    karst_renderer *renderer;
    karst_picture *picture =
        KARST_DESC(karst_picture, .mode = KARST_RENDER_FLAT, .width = SIDE, .height = SIDE, .pixels = pixels[0][0]);
    OK(karst_renderer_create(NULL, &renderer));
    OK(karst_renderer_draw(renderer, grid, &FROM_ABOVE, picture));
    EXPECT(color_at(4, 4) == RED && color_at(4, 11) == GREEN);

    RESULT(karst_environment, light);
    FILL(light, karst_environment_init(&light.it));
    picture->mode = KARST_RENDER_LIT;
    picture->environment = &light.it;
    OK(karst_renderer_draw(renderer, grid, &FROM_ABOVE, picture));
    EXPECT(pixels[12][12][1] > 60 && pixels[12][12][1] > pixels[12][12][0]);
    light.it.sun_strength = light.it.sky_strength = 0;
    picture->mode = KARST_RENDER_PATH;
    picture->samples = 2;
    OK(karst_renderer_draw(renderer, grid, &FROM_ABOVE, picture));
    EXPECT(pixels[12][12][1] < 3);
    karst_renderer_destroy(renderer);
}

/// A machine may have no device, and must then be told so.
static void trace_on_gpu(const karst_grid *grid) {
    karst_ray ray;
    karst_gpu *gpu;
    karst_hit hit;
    OK(karst_camera_ray(&FROM_ABOVE, SIDE, SIDE, 4.5, 4.5, &ray));
    EXPECT(ray.direction.y == -1);
    const karst_status status = karst_gpu_create(NULL, &gpu);
    if (status == KARST_ERROR_DEVICE) return;
    OK(status);
    OK(karst_gpu_trace(gpu, grid, &ray, 1, &hit));
    EXPECT(hit.value == RED && hit.cell.x == 4 && *karst_gpu_device_of(gpu)->name);
    karst_gpu_destroy(gpu);
}

static void draw_flat(const karst_grid *grid) {
    karst_map *map;
    karst_column column;
    double depth;
    OK(karst_map_create(NULL, &map));
    OK(karst_map_draw(
        map, grid, KARST_DESC(karst_map_picture, .width = SIDE, .height = SIDE, .left = -1, .pixels = pixels[0][0])));
    EXPECT(pixels[4][0][3] == 0 && pixels[4][5][0] > pixels[4][5][1] && pixels[9][9][0] < pixels[9][9][1]);
    OK(karst_map_set_flood(map, KARST_DESC(karst_flood, .height = 5)));
    OK(karst_map_column(map, grid, 4, 4, &column, &depth));
    EXPECT(column.surface == RED && depth == 3);
    karst_map_destroy(map);

    karst_sprites *sprites;
    const karst_sprite patch = {.corner = {2, 0, 2}, .across = {2, 0, 0}, .down = {0, 0, 2}, .tint = {1, 2, 3, 255}};
    OK(karst_sprites_create(NULL, &sprites));
    OK(karst_sprites_begin(sprites, &FROM_ABOVE, SIDE, SIDE));
    OK(karst_sprites_add(sprites, NULL, &patch, 1));
    OK(karst_sprites_draw(sprites, 0, pixels[0][0]));
    EXPECT(color_at(3, 3) == KARST_RGB(1, 2, 3) && color_at(4, 3) != color_at(3, 3));
    karst_sprites_destroy(sprites);
}

static void mesh_and_bake(const karst_grid *grid) {
    karst_mesh *mesh;
    OK(karst_grid_mesh(grid, (karst_box){{0, 1, 0}, {15, 15, 15}},
                       KARST_DESC(karst_mesh_desc, .mesher = KARST_MESHER_SIMPLE), &mesh));
    EXPECT(mesh->index_count == 5 * 6 && mesh->batch_count == 1 && mesh->bounds.max.y == 2);
    EXPECT(mesh->vertices[mesh->indices[0]].identity.value == RED && mesh->vertices[0].color[0] == 200);
    karst_mesh_destroy(mesh);

    karst_mesh_cache *cache;
    karst_mesh_event event;
    OK(karst_mesh_cache_create(NULL, &cache));
    OK(karst_mesh_cache_add_profile(cache, NULL, NULL));
    OK(karst_mesh_cache_flush(cache, grid));
    EXPECT(karst_mesh_cache_poll(cache, &event) && event.change == KARST_SECTION_ADDED && event.mesh->index_count > 0);
    EXPECT(!karst_mesh_cache_poll(cache, &event));
    karst_mesh_cache_destroy(cache);

    const karst_bake_point points[] = {{{12, 1, 12}, {0, 1, 0}, 0}, {{12, 0, 12}, {0, -1, 0}, 0}};
    float light[2][3];
    OK(karst_bake_points(grid, points, 2, KARST_DESC(karst_baker_desc, .samples = 16), light[0]));
    EXPECT(light[0][1] > light[1][1] && light[1][1] >= 0);
}

void use_pictures(void) {
    karst_grid *grid = make_floor();
    draw(grid);
    trace_on_gpu(grid);
    draw_flat(grid);
    mesh_and_bake(grid);
    karst_grid_destroy(grid);
}
