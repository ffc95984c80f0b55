// A mesh cache as a rasteriser uses it: update, apply the events, and draw what is in view with an atlas.
#include "example.h"

enum { MOST_SECTIONS = 64 };

/// Stands in for a renderer, which would keep GPU buffers by id.
typedef struct renderer {
    uint64_t ids[MOST_SECTIONS];
    const karst_mesh *meshes[MOST_SECTIONS];
    size_t count;
} renderer;

static void forget(renderer *host, uint64_t id) {
    size_t index = 0;
    while (index < host->count && host->ids[index] != id) index++;
    EXPECT(index < host->count);
    host->count--;
    host->ids[index] = host->ids[host->count];
    host->meshes[index] = host->meshes[host->count];
}

static void upload(renderer *host, uint64_t id, const karst_mesh *mesh) {
    EXPECT(host->count < MOST_SECTIONS);
    host->ids[host->count] = id;
    host->meshes[host->count++] = mesh;
}

static int apply_events(karst_mesh_cache *cache, renderer *host) {
    int applied = 0;
    for (karst_mesh_event event; karst_mesh_cache_poll(cache, &event); applied++) {
        if (event.change != KARST_SECTION_ADDED) forget(host, event.id);
        if (event.change != KARST_SECTION_REMOVED) upload(host, event.id, event.mesh);
    }
    return applied;
}

static karst_mesh_cache_stats stats_of(const karst_mesh_cache *cache) {
    karst_mesh_cache_stats stats = {.struct_size = sizeof stats};
    OK(karst_mesh_cache_measure(cache, &stats));
    return stats;
}

/// Flushes, and gives the number of sections that had to be meshed.
static uint64_t rebuilds(karst_mesh_cache *cache, const karst_grid *grid, renderer *host) {
    const uint64_t before = stats_of(cache).built;
    OK(karst_mesh_cache_flush(cache, grid));
    apply_events(cache, host);
    return stats_of(cache).built - before;
}

static void load_over_several_frames(karst_mesh_cache *cache, const karst_grid *grid, renderer *host) {
    const karst_dvec3 player = {10, 20, 10};
    do {
        OK(karst_mesh_cache_update(cache, grid, KARST_DESC(karst_mesh_update_desc, .max_meshes = 4, .focus = &player)));
        EXPECT(apply_events(cache, host) <= 4);
    } while (stats_of(cache).waiting || stats_of(cache).running);
    EXPECT(host->count == 16);
}

static void edit(karst_mesh_cache *cache, karst_grid *grid, karst_voxel block, renderer *host) {
    // However many edits a section has had, it is meshed once.
    for (int i = 0; i < 1000; i++) {
        OK(karst_grid_set(grid, (karst_ivec3){5 + i % 10, 8 + i / 100, 5 + i / 10 % 10}, block, NULL));
    }
    EXPECT(rebuilds(cache, grid, host) == 1);

    // An edit on a border also changes what the neighbour shows.
    OK(karst_grid_set(grid, (karst_ivec3){31, 7, 10}, KARST_AIR, NULL));
    EXPECT(rebuilds(cache, grid, host) == 2);
}

static void change_a_block(karst_mesh_cache *cache, karst_grid *grid, karst_voxel id, renderer *host) {
    karst_block block = {.struct_size = sizeof block};
    EXPECT(karst_blocks_get(karst_grid_blocks(grid), id, &block));
    block.glow = 4; // Meshes do not hold it.
    OK(karst_blocks_set(karst_grid_blocks(grid), id, &block));
    EXPECT(rebuilds(cache, grid, host) == 0);

    EXPECT(karst_blocks_get(karst_grid_blocks(grid), id, &block));
    block.look = KARST_RGB(255, 120, 40); // Only one section has this block.
    OK(karst_blocks_set(karst_grid_blocks(grid), id, &block));
    EXPECT(rebuilds(cache, grid, host) == 1);
}

static void use_a_job_system(karst_mesh_cache *cache, karst_grid *grid, renderer *host) {
    OK(karst_grid_set(grid, (karst_ivec3){20, 7, 20}, KARST_AIR, NULL));

    karst_mesh_job *job;
    OK(karst_mesh_cache_update(cache, grid, KARST_DESC(karst_mesh_update_desc, .flags = KARST_MESH_UPDATE_MARK_ONLY)));
    OK(karst_mesh_cache_take_job(cache, &job));
    karst_mesh_job_run(job); // On any thread.
    OK(karst_mesh_cache_finish_job(cache, job));
    EXPECT(apply_events(cache, host) == 1);
}

/// Gives the number of draw calls that a frame would take.
static uint32_t draw(const renderer *host, const karst_atlas *atlas, const karst_camera *camera, double seconds) {
    uint32_t calls = 0;
    for (size_t i = 0; i < host->count; i++) {
        const karst_mesh *mesh = host->meshes[i];
        if (!karst_mesh_in_view(mesh->bounds, NULL, 1, camera, 1280, 720)) continue;
        for (uint32_t b = 0; b < mesh->batch_count; b++, calls++) {
            const karst_atlas_region region = karst_atlas_find(atlas, mesh->batches[b].texture, seconds);
            EXPECT(region.x + region.width <= karst_atlas_pixels(atlas).width);
        }
    }
    return calls;
}

static void look_around(const renderer *host, const karst_blocks *blocks) {
    karst_atlas *atlas;
    OK(karst_atlas_create(NULL, &atlas));
    OK(karst_atlas_update(atlas, blocks));
    EXPECT(draw(host, atlas, KARST_DESC(karst_camera, .eye = {0, 90, 150}), 0.5) >= host->count);
    EXPECT(draw(host, atlas, KARST_DESC(karst_camera, .eye = {0, 90, 150}, .target = {0, 200, 300}), 0.5) == 0);
    karst_atlas_destroy(atlas);
}

int main(void) {
    karst_grid *grid;
    OK(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    OK(karst_blocks_add_builtin(blocks));
    const karst_voxel grass = karst_blocks_find(blocks, "grass"), stone = karst_blocks_find(blocks, "stone");
    OK(karst_grid_fill_box(grid, (karst_ivec3){-64, 1, -64}, (karst_ivec3){63, 7, 63}, grass, NULL));

    karst_mesh_cache *cache;
    karst_mesh_profile shaded;
    OK(karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .workers = 2), &cache));
    OK(karst_mesh_cache_add_profile(cache, KARST_DESC(karst_mesh_desc, .flags = KARST_MESH_OCCLUSION), &shaded));

    renderer host = {0};
    load_over_several_frames(cache, grid, &host);
    edit(cache, grid, stone, &host);
    change_a_block(cache, grid, stone, &host);
    use_a_job_system(cache, grid, &host);
    look_around(&host, blocks);
    const karst_mesh_cache_stats stats = stats_of(cache);
    printf("%llu meshes of %llu triangles, after %llu jobs\n", (unsigned long long)stats.meshes,
           (unsigned long long)stats.triangles, (unsigned long long)stats.built);

    // Sections that leave the region lose their meshes.
    OK(karst_mesh_cache_set_region(cache, &(karst_box){{0, 0, 0}, {63, 63, 63}}));
    EXPECT(apply_events(cache, &host) == 12 && host.count == 4);

    karst_mesh_cache_destroy(cache);
    karst_grid_destroy(grid);
    return 0;
}
