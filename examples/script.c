// Embeds Lua: a script builds a tower, one floor a frame, while the host runs the frames and offers a console.
#include "example.h"

static const char TOWER[] = "local Voxel = require 'karst'\n"
                            "local floors = tonumber(...)\n"
                            "world, built = Voxel.createWorld{palette = {brick = '#a0522d'}}, 0\n"
                            "Voxel.onFrame(function()\n"
                            "  world:fillBox({0, built, 0}, {3, built, 3}, 'brick')\n"
                            "  built = built + 1\n"
                            "  return built < floors\n"
                            "end)\n";

static karst_status print_text(void *user, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, user) == size ? KARST_OK : KARST_ERROR_IO;
}

static uint64_t count_voxels(karst_scene *scene) {
    const void *placed;
    OK(karst_component_get(scene, karst_scene_find(scene, "world", (karst_entity){0}), KARST_PLACED_GRID, &placed));
    return karst_grid_count(karst_scene_grid(scene, ((const karst_placed_grid *)placed)->grid));
}

int main(void) {
    karst_toolbox *toolbox;
    karst_script *script;
    OK(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .max_bytes = 64 << 20, .max_seconds = 10), &toolbox));
    OK(karst_script_create(toolbox, KARST_DESC(karst_script_desc, .print = print_text, .user = stdout), &script));
    OK(karst_script_run_text(script, "tower.lua", TOWER, (const char *[]){"10", NULL}));

    for (int frame = 0; frame < 60; frame++) OK(karst_script_run_frame(script, 1.0 / 60));
    EXPECT(count_voxels(karst_toolbox_scene(toolbox)) == 160);

    // A console prints the values of what is typed, and a mistake does no harm.
    OK(karst_script_evaluate(script, "world, built, world:getBlock{0, 9, 0}", NULL));
    EXPECT(karst_script_evaluate(script, "world:setBlock({0, 10, 0}, 'brik')", NULL) == KARST_ERROR_ARGUMENT);
    printf("%s\n", karst_last_error());
    EXPECT(karst_script_evaluate(script, "('x'):rep(1 << 30)", NULL) == KARST_ERROR_MEMORY);
    printf("%s\n", karst_last_error());

    karst_script_destroy(script);
    karst_toolbox_destroy(toolbox);
    return 0;
}
