// The samples of endless grids: each generator, each kind of kept shape, and a host's store.
#include "sample.h"

#include <stdlib.h>

/// Takes the generator.
static karst_grid *make_land(karst_generator *generator, const karst_box *extent) {
    karst_grid *grid;
    OK(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator, .extent = extent), &grid));
    karst_generator_destroy(generator);
    OK(karst_grid_fill_ball(grid, (karst_ivec3){9, -5, 9}, 6, KARST_AIR, NULL));
    OK(karst_grid_set(grid, (karst_ivec3){-3, 140, 20}, KARST_RGB(250, 0, 0), NULL));
    return grid;
}

static void write_land(const char *file, karst_generator *generator, const karst_box *extent) {
    karst_grid *grid = make_land(generator, extent);
    write_sample(file, (opened){grid, NULL});
    karst_grid_destroy(grid);
}

/// The fourth kind of shape comes only from a scene's carve.
static void add_shapes(karst_grid *grid) {
    const karst_voxel red = KARST_RGB(200, 0, 0), blue = KARST_RGB(0, 0, 200);
    OK(karst_grid_fill_box(grid, (karst_ivec3){20, 60, -9000}, (karst_ivec3){9000, 70, 9000}, red, NULL));
    OK(karst_grid_fill_ball(grid, (karst_ivec3){1030, 60, 0}, 1000, blue,
                            KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_REPLACE, .match = red)));
    OK(karst_grid_fill_capsule(grid, (karst_ivec3){-20000, 100, 0}, (karst_ivec3){20000, 110, 30}, 3.5, red,
                               KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_INTO_AIR)));
    karst_scene *scene;
    karst_grid_id id;
    karst_entity entity;
    OK(karst_scene_create(NULL, &scene));
    OK(karst_scene_add_grid(scene, grid, NULL, &id));
    OK(karst_entity_spawn(scene, NULL, &entity));
    OK(karst_entity_show(scene, entity, id, 1));
    OK(karst_scene_carve(scene, (karst_dvec3){0.25, -1080.5, 0.75}, 1000.5, NULL));
    karst_scene_destroy(scene);
    karst_endless_stats stats = {.struct_size = sizeof stats};
    OK(karst_grid_measure_endless(grid, &stats));
    EXPECT(stats.shapes == 4);
}

static karst_status put(void *user, karst_store_key key, const void *data, size_t size) {
    OK(append_bytes(user, &key, sizeof key));
    OK(append_bytes(user, &(uint64_t){size}, sizeof(uint64_t)));
    return append_bytes(user, data, size);
}

static karst_status get_nothing(void *user, karst_store_key key, karst_write_fn *write, void *sink) {
    (void)user, (void)key, (void)write, (void)sink;
    return KARST_OK;
}

static void write_layered(void) {
    const karst_setting settings[] = {{"seed", "-5"},     {"relief", "9"},     {"surface", "turf"},
                                      {"subsurface", ""}, {"deep", "#605850"}, {"feature_size", "24"}};
    karst_blocks *blocks;
    karst_generator *generator;
    OK(karst_blocks_create(NULL, &blocks));
    OK(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "turf"), &(karst_voxel){0}));
    OK(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered", .blocks = blocks,
                                         .settings = settings, .setting_count = COUNT_OF(settings)),
                              &generator));
    karst_blocks_destroy(blocks);
    karst_grid *grid = make_land(generator, NULL), *before;
    OK(karst_grid_freeze(grid, &before));
    add_shapes(grid);
    OK(karst_grid_fill_box(grid, (karst_ivec3){0, 128, 0}, (karst_ivec3){63, 191, 63}, KARST_RGB(9, 9, 9), NULL));
    OK(karst_grid_fill_ball(grid, (karst_ivec3){14, 0, 14}, 3, KARST_RGB(0, 250, 0), NULL));
    write_exchange("endless", (opened){before, NULL}, (opened){grid, NULL});

    blob stored = {0};
    karst_store *store;
    OK(karst_store_create(KARST_DESC(karst_store_desc, .put = put, .get = get_nothing, .user = &stored), &store));
    OK(karst_store_commit(store, grid));
    save_bytes("endless.store", &stored);
    list_sample((sample){.kind = "store", .file = "endless.store", .before = "endless-before.karst.zst"},
                (opened){grid, NULL});
    karst_store_destroy(store);
    karst_grid_destroy(before);
    karst_grid_destroy(grid);
    free(stored.data);
}

void write_endless_grids(void) {
    karst_generator *natural;
    OK(karst_generator_create(
        KARST_DESC(karst_generator_desc, .settings = &(karst_setting){"seed", "7"}, .setting_count = 1), &natural));
    write_land("natural.karst.zst", natural, NULL);

    karst_blocks *blocks;
    OK(karst_blocks_create(NULL, &blocks));
    write_land("stripes.karst", make_stripes(blocks), &(karst_box){{-500, -50, -500}, {30, 500, 500}});
    karst_blocks_destroy(blocks);
    write_layered();
}
