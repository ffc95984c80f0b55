// Voxels: base, blocks, atlas, grid, edit, diff, trace, tasks, nav, generate, world, stream and vista.
#include "client.h"

#include <stdlib.h>

static void *allocate(void *held, size_t size) {
    *(size_t *)held += size;
    return malloc(size);
}

static void release(void *held, void *memory, size_t size) {
    *(size_t *)held -= size;
    free(memory);
}

static void edit(void) {
    size_t held = 0;
    karst_grid *grid, *floor = make_floor();
    const karst_allocator *counting =
        KARST_DESC(karst_allocator, .allocate = allocate, .release = release, .user = &held);
    OK(karst_grid_create(
        KARST_DESC(karst_grid_desc, .allocator = counting, .extent = &(karst_box){{-9, -9, -9}, {9, 9, 9}}), &grid));
    RESULT(karst_edit_report, report);
    FILL(report, karst_grid_fill_ball(grid, CELL(0, 0, 0), 2, RED, KARST_DESC(karst_edit_desc, .report = &report.it)));
    EXPECT(report.it.added == 33 && karst_grid_count(grid) == 33 && held > 0);
    EXPECT(karst_grid_set(grid, CELL(10, 0, 0), RED, NULL) == KARST_ERROR_LIMIT && *karst_last_error());
    OK(karst_grid_paste(grid, floor, KARST_DESC(karst_paste_desc, .offset = {0, -1, 0}),
                        KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT, .flags = KARST_EDIT_CLIP)));
    EXPECT(karst_grid_get(grid, CELL(1, -1, 1)) == GREEN && karst_grid_count(grid) == 33);
    karst_box bounds;
    RESULT(karst_grid_stats, stats);
    OK(karst_grid_pack(grid));
    OK(karst_grid_bounds(grid, &bounds));
    FILL(stats, karst_grid_measure(grid, &stats.it));
    EXPECT(bounds.min.x == -2 && bounds.max.z == 2 && stats.it.colors == 2);
    karst_grid_destroy(floor);
    karst_grid_destroy(grid);
    EXPECT(held == 0);
}

static void define_blocks(void) {
    karst_blocks *blocks;
    karst_atlas *atlas;
    karst_voxel id;
    uint32_t texture, metal;
    OK(karst_blocks_create(NULL, &blocks));
    OK(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .metal = 1), &metal));
    OK(karst_blocks_add_texture(
        blocks,
        KARST_DESC(karst_texture, .name = "dot", .width = 1, .height = 1, .pixels = (const uint8_t[]){7, 8, 9, 255}),
        &texture));
    OK(karst_blocks_add(blocks,
                        KARST_DESC(karst_block, .name = "ore", .look = KARST_VOXEL(metal, 1, 2, 3),
                                   .textures = {texture}, .tags = (const char *[]){"hard"}, .tag_count = 1),
                        &id));
    RESULT(karst_material, material);
    FILL(material, !karst_blocks_material(blocks, metal, &material.it));
    EXPECT(material.it.metal == 1 && id == 1 && karst_blocks_find(blocks, "ore") == id);
    EXPECT(karst_blocks_has_tag(blocks, id, "hard") && !karst_blocks_has_tag(blocks, id, "soft"));

    OK(karst_atlas_create(NULL, &atlas));
    OK(karst_atlas_update(atlas, blocks));
    const karst_atlas_image image = karst_atlas_pixels(atlas);
    const karst_atlas_region at = karst_atlas_find(atlas, texture, 0);
    EXPECT(at.width == 1 && image.pixels[(at.y * image.width + at.x) * 4 + 2] == 9);
    karst_atlas_destroy(atlas);
    karst_blocks_destroy(blocks);
}

static void replicate(void) {
    static buffer message;
    karst_grid *sender = make_floor(), *receiver = make_floor(), *sent;
    OK(karst_grid_freeze(sender, &sent));
    OK(karst_grid_fill_capsule(sender, CELL(0, 5, 0), CELL(9, 5, 0), 0, RED, NULL));
    OK(karst_grid_diff(sent, sender, NULL, append, &message));
    OK(karst_grid_apply(receiver, message.bytes, message.size));
    EXPECT(karst_grid_apply(receiver, message.bytes, message.size) == KARST_ERROR_CONFLICT);
    uint64_t ours, theirs;
    OK(karst_grid_hash(sender, NULL, &ours));
    OK(karst_grid_hash(receiver, NULL, &theirs));
    EXPECT(ours == theirs && karst_grid_count(receiver) == karst_grid_count(sent) + 10);
    karst_grid_destroy(sent);
    karst_grid_destroy(sender);
    karst_grid_destroy(receiver);
}

static void trace_and_walk(void) {
    karst_grid *grid = make_floor();
    karst_pool *pool;
    OK(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 2), &pool));
    const karst_ray rays[] = {{{4.5, 10, 4.5}, {0, -3, 0}, 0}, {{4.5, 10, 4.5}, {0, 1, 0}, 0}};
    karst_hit hits[2];
    OK(karst_grid_trace(grid, rays, 2, hits, KARST_DESC(karst_trace_desc, .tasks = karst_pool_tasks(pool))));
    EXPECT(hits[0].value == RED && hits[0].distance == 8 && hits[0].face == KARST_FACE_POS_Y &&
           isinf(hits[1].distance));
    karst_pool_destroy(pool);

    karst_navigator *navigator;
    karst_waypoint path[SIDE];
    RESULT(karst_route, route);
    OK(karst_navigator_create(KARST_DESC(karst_navigator_desc, .flags = KARST_ROUTE_FOUR_WAY), &navigator));
    FILL(route, karst_navigator_path(navigator, grid, CELL(8, 1, 8), CELL(11, 1, 12), path, SIDE, &route.it));
    EXPECT(route.it.outcome == KARST_ROUTE_FOUND && route.it.length == 7 && path[7].cell.z == 12);
    karst_navigator_destroy(navigator);
    karst_grid_destroy(grid);
}

static void roam(void) {
    const karst_setting level[] = {{"height", "10"}, {"relief", "0"}, {"surface", "#c81e1e"}};
    karst_generator *generator;
    karst_grid *land, *baked;
    OK(karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .version = 1, .settings = level, .setting_count = 3),
        &generator));
    OK(karst_grid_generate(generator, (karst_box){{0, 0, 0}, {1, 99, 1}}, NULL, &baked));
    OK(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &land));
    RESULT(karst_ground, ground);
    FILL(ground, karst_grid_ground(land, CELL(1000000, KARST_COORD_MAX, 0), &ground.it));
    EXPECT(ground.it.top == RED && ground.it.height == 10 && karst_grid_count(baked) == 40);

    karst_stream *stream;
    karst_vista *vista;
    const karst_box near = {{0, 0, 0}, {9, 9, 9}};
    OK(karst_stream_create(land, NULL, &stream));
    EXPECT(!karst_grid_is_loaded(land, near));
    OK(karst_stream_add_viewer(stream, KARST_DESC(karst_viewer_desc, .load_radius = 32), NULL));
    OK(karst_stream_flush(stream));
    EXPECT(karst_grid_is_loaded(land, near));
    karst_stream_destroy(stream);

    karst_entity floor;
    karst_grid_id id;
    karst_scene *scene = make_yard(&floor);
    OK(karst_scene_add_grid(scene, land, NULL, &id));
    OK(karst_entity_show(scene, floor, id, 1));
    OK(karst_vista_create(scene, KARST_DESC(karst_vista_desc, .distance = 32), &vista));
    OK(karst_vista_load(vista, KARST_DESC(karst_camera, .eye = {5000, 12, 0})));
    EXPECT(karst_grid_is_loaded(land, (karst_box){{5000, 9, 0}, {5000, 9, 0}}));
    karst_vista_destroy(vista);
    karst_scene_destroy(scene);
    karst_grid_destroy(land);
    karst_grid_destroy(baked);
    karst_generator_destroy(generator);
}

void use_voxels(void) {
    edit();
    define_blocks();
    replicate();
    trace_and_walk();
    roam();
}
