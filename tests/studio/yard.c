// Builds the scene, and finds things in it.
#include "yard.h"

#include "support/check.h"

#include <karst/edit.h>
#include <karst/io.h>

static void add_block(karst_scene *scene, const char *name, karst_box cells, uint32_t color, double height) {
    karst_grid *grid = NULL;
    karst_grid_id id = {0};
    karst_entity entity = {0};
    assert_ok(karst_grid_create(NULL, &grid));
    assert_ok(karst_grid_fill_box(grid, cells.min, cells.max, KARST_RGB(0, 0, 0) | color, NULL));
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), &id));
    assert_ok(karst_entity_spawn(
        scene, KARST_DESC(karst_entity_desc, .name = name, .transform = KARST_AT(0, height, 0)), &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    karst_grid_destroy(grid);
}

void save_yard(void) {
    karst_scene *scene = NULL;
    assert_ok(karst_scene_create(NULL, &scene));
    add_block(scene, "ground", (karst_box){{-16, -4, -16}, {15, -1, 15}}, GROUND_COLOR, 0);
    add_block(scene, "crate", (karst_box){{0, 0, 0}, {3, 3, 3}}, CRATE_COLOR, 6);
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = "marker"), NULL));
    assert_ok(karst_scene_save(scene, YARD_PATH, NULL));
    karst_scene_destroy(scene);
}

karst_entity entity_named(const karst_scene *scene, const char *name) {
    const karst_entity entity = karst_scene_find(scene, name, (karst_entity){0});
    if (!entity.id) fail_msg("no entity is named '%s'", name);
    return entity;
}

karst_entity_info info_of(const karst_scene *scene, const char *name) {
    karst_entity_info info = {.struct_size = sizeof info};
    assert_ok(karst_entity_get(scene, entity_named(scene, name), &info));
    return info;
}

karst_grid *grid_of(const karst_scene *scene, const char *name) {
    const void *data = NULL;
    assert_ok(karst_component_get(scene, entity_named(scene, name), KARST_PLACED_GRID, &data));
    assert_non_null(data);
    return karst_scene_grid(scene, ((const karst_placed_grid *)data)->grid);
}
