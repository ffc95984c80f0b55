// Uses what has loaded. A call may refuse, as on a limit or a missing record, but what it does give must be right.
#include "workout.h"

#include "support/check.h"

#include <karst/karst.h>

#include <math.h>

enum { SIDE = 4, PIXELS = SIDE * SIDE, SECTION_SIDE = 8, MOST_GRIDS = 2, MOST_TO_SAVE = 1 << 18 };

static bool keep_first_cell(void *cell, karst_box cells, karst_voxel value) {
    (void)value;
    *(karst_ivec3 *)cell = cells.min;
    return false;
}

static int32_t moved(int32_t coordinate, int32_t by) {
    return coordinate + by > KARST_COORD_MAX || coordinate + by < -KARST_COORD_MAX ? coordinate : coordinate + by;
}

static karst_ivec3 beside(karst_ivec3 cell, int32_t by) {
    return (karst_ivec3){moved(cell.x, by), moved(cell.y, by), moved(cell.z, by)};
}

static void trace(const karst_grid *grid, karst_ivec3 cell) {
    const karst_ray rays[] = {{{cell.x + 0.5, cell.y + 9.5, cell.z + 0.5}, {0, -1, 0}, 30},
                              {{cell.x + 7.4, cell.y + 5.5, cell.z + 3.6}, {-7, -5, -3}, 30}};
    karst_hit hits[COUNT_OF(rays)];
    if (karst_grid_trace(grid, rays, COUNT_OF(rays), hits, NULL) != KARST_OK) return;
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        if (isfinite(hits[i].distance)) assert_int_equal(karst_grid_get(grid, hits[i].cell), hits[i].value);
    }
}

static void mesh(const karst_grid *grid, karst_ivec3 cell, uint64_t choice) {
    const karst_ivec3 corner = {cell.x & -SECTION_SIDE, cell.y & -SECTION_SIDE, cell.z & -SECTION_SIDE};
    const karst_mesher meshers[] = {KARST_MESHER_GREEDY, KARST_MESHER_SIMPLE, KARST_MESHER_SMOOTH, KARST_MESHER_HYBRID};
    karst_mesh *made = NULL;
    (void)karst_grid_mesh(
        grid, (karst_box){corner, beside(corner, SECTION_SIDE - 1)},
        KARST_DESC(karst_mesh_desc, .mesher = meshers[choice % COUNT_OF(meshers)], .flags = KARST_MESH_OCCLUSION),
        &made);
    for (uint32_t i = 0; made && i < made->index_count; i += 7) assert_true(made->indices[i] < made->vertex_count);
    karst_mesh_destroy(made);
}

static void edit(karst_grid *grid, karst_ivec3 cell) {
    const karst_edit_desc *clipped = KARST_DESC(karst_edit_desc, .flags = KARST_EDIT_CLIP);
    (void)karst_grid_fill_ball(grid, beside(cell, 2), 2, KARST_AIR, clipped);
    (void)karst_grid_fill_box(grid, beside(cell, -1), beside(cell, -3), KARST_RGB(9, 8, 7), clipped);
    if (karst_grid_set(grid, cell, KARST_RGB(1, 2, 3), NULL) == KARST_OK)
        assert_int_equal(karst_grid_get(grid, cell), KARST_RGB(1, 2, 3));
}

void work_out_grid(karst_grid *grid) {
    karst_ivec3 cell = {3, -9, 3};
    karst_grid_visit(grid, NULL, keep_first_cell, &cell);
    uint64_t hash = 0;
    (void)karst_grid_hash(grid, NULL, &hash);
    trace(grid, cell);
    mesh(grid, cell, hash);
    edit(grid, cell);
}

static void draw(const karst_scene *scene, uint64_t choice) {
    karst_camera camera = {.struct_size = sizeof camera, .eye = {9, 8, 7}};
    (void)karst_scene_frame(scene, &camera, SIDE, SIDE);
    uint8_t pixels[PIXELS][4];
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(NULL, &renderer));
    (void)karst_renderer_draw_scene(renderer, scene, &camera,
                                    KARST_DESC(karst_picture, .width = SIDE, .height = SIDE, .pixels = pixels[0],
                                               .mode = choice % 8 ? KARST_RENDER_SHADED : KARST_RENDER_LIT,
                                               .flags = KARST_PICTURE_NO_CACHE, .seconds = 1));
    karst_renderer_destroy(renderer);
}

static void simulate(karst_scene *scene) {
    karst_physics *physics;
    if (karst_physics_create(scene, NULL, &physics) != KARST_OK) return;
    (void)karst_physics_step(physics, 1 / 60.0);
    karst_physics_destroy(physics);
}

static karst_status add_if_small(void *file, const void *data, size_t size) {
    return ((blob *)file)->size + size > MOST_TO_SAVE ? KARST_ERROR_LIMIT : blob_add(file, data, size);
}

static bool has_endless_grid(const karst_scene *scene) {
    karst_grid_id id = karst_scene_next_grid(scene, (karst_grid_id){0});
    while (id.id && !karst_grid_generator(karst_scene_grid(scene, id))) id = karst_scene_next_grid(scene, id);
    return id.id != 0;
}

/// Whatever can be saved must load again, as the same scene. A store's hashes are taken on trust, so may be forged.
static void save_again(const karst_scene *scene) {
    blob file = {0};
    uint64_t hash = 0, again = 0;
    if (karst_scene_encode(scene, add_if_small, &file) == KARST_OK &&
        karst_scene_hash(scene, NULL, &hash) == KARST_OK) {
        karst_scene *loaded;
        assert_ok(karst_scene_decode(file.data, file.size, NULL, &loaded));
        assert_ok(karst_scene_hash(loaded, NULL, &again));
        assert_true(again == hash || has_endless_grid(scene));
        karst_scene_destroy(loaded);
    }
    free(file.data);
}

void work_out_scene(karst_scene *scene) {
    uint64_t choice = 0;
    (void)karst_scene_hash(scene, NULL, &choice);
    draw(scene, choice);
    karst_grid_id id = {0};
    for (int i = 0; i < MOST_GRIDS && (id = karst_scene_next_grid(scene, id)).id; i++)
        work_out_grid(karst_scene_grid(scene, id));
    if (karst_component_next(scene, KARST_PLACED_GRID).id) simulate(scene);
    // Packing costs more than all the rest together.
    if (choice / 8 % 4 == 0) save_again(scene);
}

void work_out_alone(karst_grid *grid) {
    karst_scene *scene;
    karst_grid_id id;
    karst_entity entity;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_add_grid(scene, grid, NULL, &id));
    assert_ok(karst_entity_spawn(scene, NULL, &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    work_out_scene(scene);
    karst_scene_destroy(scene);
}
