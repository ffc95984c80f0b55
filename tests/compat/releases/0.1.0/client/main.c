// The client's shared parts.
#include "client.h"

#include <stdio.h>
#include <stdlib.h>

const karst_camera FROM_ABOVE = {.struct_size = sizeof(karst_camera),
                                 .projection = KARST_ORTHOGRAPHIC,
                                 .eye = {8, 20, 8},
                                 .target = {8, 0, 8},
                                 .view_height = SIDE};

_Noreturn void stop(const char *file, int line, const char *reason) {
    (void)fprintf(stderr, "%s:%d: %s\n", file, line, reason);
    _Exit(EXIT_FAILURE);
}

karst_status append(void *user, const void *bytes, size_t size) {
    buffer *to = user;
    if (size >= sizeof to->bytes - to->size) return KARST_ERROR_LIMIT;
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    to->bytes[to->size] = 0;
    return KARST_OK;
}

karst_grid *make_floor(void) {
    karst_grid *grid;
    OK(karst_grid_create(NULL, &grid));
    OK(karst_grid_fill_box(grid, CELL(SIDE - 1, 0, 0), CELL(0, 0, SIDE - 1), GREEN, NULL));
    OK(karst_grid_set(grid, CELL(4, 1, 4), RED, NULL));
    return grid;
}

karst_scene *make_yard(karst_entity *floor) {
    karst_scene *scene;
    karst_grid *grid = make_floor();
    karst_grid_id id;
    OK(karst_scene_create(NULL, &scene));
    OK(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = "ground"), &id));
    OK(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = "floor"), floor));
    OK(karst_entity_show(scene, *floor, id, 1));
    karst_grid_destroy(grid);
    return scene;
}

int main(void) {
    EXPECT(strchr(karst_version(), '.'));
    use_voxels();
    use_pictures();
    use_scenes();
    use_files();
    return 0;
}
