// Karst's side of a raylib host and of a Godot host, which docs/hosts.md describes. Where an engine would take a
// batch's arrays, this checks that they are as that engine wants them.
#include "example.h"

enum { WIDTH = 160, HEIGHT = 90 };

/// One batch, as the arrays of one raylib Mesh or one Godot surface.
typedef struct surface {
    const float *positions, *normals, *uvs;
    const uint8_t *colors;
    uint32_t vertex_count, triangle_count;
} surface;

static surface surface_of(const karst_mesh *mesh, const karst_mesh_batch *batch) {
    const size_t first = batch->first_vertex;
    return (surface){.positions = mesh->positions + 3 * first,
                     .normals = mesh->normals + 3 * first,
                     .uvs = mesh->uvs + 2 * first,
                     .colors = mesh->colors + 4 * first,
                     .vertex_count = batch->vertex_count,
                     .triangle_count = batch->count / 3};
}

/// Whether a triangle runs counter-clockwise, seen from the side that its normal points to.
static bool is_counter_clockwise(const surface *part, size_t a, size_t b, size_t c) {
    EXPECT(a < part->vertex_count && b < part->vertex_count && c < part->vertex_count);
    const float *p = part->positions + 3 * a, *q = part->positions + 3 * b, *r = part->positions + 3 * c;
    float along_normal = 0;
    for (size_t x = 0; x < 3; x++) {
        const size_t y = (x + 1) % 3, z = (x + 2) % 3;
        along_normal += part->normals[3 * a + x] * ((q[y] - p[y]) * (r[z] - p[z]) - (q[z] - p[z]) * (r[y] - p[y]));
    }
    return along_normal > 0;
}

static void give_to_raylib(const karst_mesh *mesh, const karst_mesh_batch *batch) {
    const surface part = surface_of(mesh, batch);
    const uint16_t *index = mesh->indices16 + batch->first; // These already count from the batch's first vertex.
    for (uint32_t i = 0; i < part.triangle_count; i++, index += 3)
        EXPECT(is_counter_clockwise(&part, index[0], index[1], index[2]));
}

static void give_to_godot(const karst_mesh *mesh, const karst_mesh_batch *batch) {
    const surface part = surface_of(mesh, batch);
    const uint32_t *index = mesh->indices + batch->first, base = batch->first_vertex;
    for (uint32_t i = 0; i < part.triangle_count; i++, index += 3)
        EXPECT(!is_counter_clockwise(&part, index[0] - base, index[1] - base, index[2] - base));
}

static void mesh_for_both(const karst_grid *grid) {
    const karst_mesh_desc *for_raylib = KARST_DESC(karst_mesh_desc, .flags = KARST_MESH_SEPARATE | KARST_MESH_INDEX16);
    const karst_mesh_desc *for_godot = KARST_DESC(karst_mesh_desc, .flags = KARST_MESH_SEPARATE | KARST_MESH_CLOCKWISE);
    karst_mesh_cache *cache;
    karst_mesh_profile raylib;
    OK(karst_mesh_cache_create(NULL, &cache));
    OK(karst_mesh_cache_add_profile(cache, for_raylib, &raylib));
    OK(karst_mesh_cache_add_profile(cache, for_godot, NULL));
    OK(karst_mesh_cache_flush(cache, grid));

    uint32_t meshes = 0, batches = 0;
    for (karst_mesh_event event; karst_mesh_cache_poll(cache, &event); meshes++) {
        for (uint32_t i = 0; i < event.mesh->batch_count; i++, batches++) {
            if (event.profile.id == raylib.id) give_to_raylib(event.mesh, &event.mesh->batches[i]);
            if (event.profile.id != raylib.id) give_to_godot(event.mesh, &event.mesh->batches[i]);
        }
    }
    EXPECT(batches > meshes); // So some did not start at vertex 0.
    printf("%u meshes in %u batches\n", meshes, batches);
    karst_mesh_cache_destroy(cache);
}

static void dig(karst_grid *grid, const karst_ray *ray) {
    karst_aim aim;
    OK(karst_grid_aim(grid, ray, 0, &aim));
    if (aim.value != KARST_AIR) OK(karst_grid_set(grid, aim.cell, KARST_AIR, NULL));
}

static void trace_a_picture(const karst_grid *grid, const karst_camera *camera) {
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    karst_renderer *renderer;
    OK(karst_renderer_create(NULL, &renderer));
    OK(karst_renderer_draw(renderer, grid, camera,
                           KARST_DESC(karst_picture, .width = WIDTH, .height = HEIGHT, .pixels = pixels)));
    EXPECT(pixels[2] > pixels[0] && pixels[3] == 255); // The first row is the top one: blue sky.
    karst_renderer_destroy(renderer);
}

int main(void) {
    karst_grid *grid;
    OK(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    OK(karst_blocks_add_builtin(blocks));
    const karst_voxel grass = karst_blocks_find(blocks, "grass");
    OK(karst_grid_fill_box(grid, (karst_ivec3){-40, -4, -40}, (karst_ivec3){39, -1, 39}, grass, NULL));
    OK(karst_grid_fill_ball(grid, (karst_ivec3){0, 4, 0}, 6, KARST_RGB(220, 120, 50), NULL));

    const karst_camera *camera = KARST_DESC(karst_camera, .eye = {20, 6, 30}, .target = {0, 4, 0});
    const uint64_t before = karst_grid_count(grid);
    karst_ray pointer;
    OK(karst_camera_ray(camera, WIDTH, HEIGHT, WIDTH * 0.5, HEIGHT * 0.5, &pointer));
    dig(grid, &pointer);
    EXPECT(karst_grid_count(grid) == before - 1);

    mesh_for_both(grid);
    trace_a_picture(grid, camera);
    karst_grid_destroy(grid);
    return 0;
}
