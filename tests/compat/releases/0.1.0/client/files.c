// The upper libraries: codec, io, world_file, toolbox and script.
#include "client.h"

static void expect_yard(karst_scene *scene) {
    karst_scene_hit hit;
    OK(karst_scene_voxel_at(scene, POINT(4.5, 1.5, 4.5), &hit, NULL));
    EXPECT(hit.value == RED);
    karst_scene_destroy(scene);
}

static void save_and_load(const karst_scene *scene) {
    static buffer native, vox;
    karst_scene *loaded;
    OK(karst_scene_encode(scene, append, &native));
    OK(karst_scene_decode(native.bytes, native.size, NULL, &loaded));
    expect_yard(loaded);
    EXPECT(karst_scene_decode(native.bytes, native.size - 1, NULL, &loaded) == KARST_ERROR_CORRUPT);
    OK(karst_vox_encode_scene(scene, append, NULL, &vox));
    OK(karst_vox_decode_scene(vox.bytes, vox.size, KARST_DESC(karst_load_desc, .flags = KARST_LOAD_KEEP_SCENE),
                              &loaded));
    expect_yard(loaded);

    OK(karst_scene_save(scene, "yard.karst.zst", KARST_DESC(karst_save_desc, .flags = KARST_SAVE_FLATTEN)));
    OK(karst_scene_load("yard.karst.zst", NULL, &loaded));
    expect_yard(loaded);
    EXPECT(karst_scene_load("missing.karst", NULL, &loaded) == KARST_ERROR_IO && strstr(karst_last_error(), "missing"));

    karst_world_file *file, *second;
    OK(karst_world_file_create("yard.karstworld", scene, &file));
    EXPECT(karst_world_file_open("yard.karstworld", NULL, &second, &loaded) == KARST_ERROR_CONFLICT);
    karst_world_file_close(file);
    OK(karst_world_file_open("yard.karstworld", NULL, &file, &loaded));
    expect_yard(loaded);
    karst_world_file_close(file);
}

/// It takes the scene.
static void run_tools(karst_scene *scene) {
    static buffer result, printed;
    karst_toolbox *toolbox;
    karst_script *script;
    OK(karst_toolbox_create(KARST_DESC(karst_toolbox_desc, .scene = scene, .max_seconds = 60), &toolbox));
    OK(karst_toolbox_call(toolbox, "getBlock", "{\"target\": \"floor\", \"cell\": [4, 1, 4]}",
                          KARST_DESC(karst_call_desc, .write = append, .user = &result)));
    EXPECT(strcmp(result.bytes, "\"#c81e1e\"") == 0);
    OK(karst_script_create(toolbox, KARST_DESC(karst_script_desc, .print = append, .user = &printed), &script));
    OK(karst_script_run_text(script, "count.lua",
                             "local name = ...; local Voxel = require 'karst'\n"
                             "Voxel.onFrame(function() print(Voxel.count(name).voxels) end)",
                             (const char *[]){"floor", NULL}));
    OK(karst_script_run_frame(script, 0.1));
    EXPECT(strcmp(printed.bytes, "257\n") == 0);
    karst_script_destroy(script);
    karst_toolbox_destroy(toolbox);
}

void use_files(void) {
    karst_entity floor;
    karst_scene *scene = make_yard(&floor);
    save_and_load(scene);
    run_tools(scene);
}
