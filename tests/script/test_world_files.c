// What operations save, load, import, export and draw.
#include "workbench.h"

#include <karst/component.h>
#include <karst/history.h>
#include <karst/io.h>
#include <karst/render.h>
#include <karst/vista.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static karst_toolbox *new_yard(void) {
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "createWorld",
         "{'size': [8, 8, 8], 'blockSize': 0.5, 'palette': {'moss': '#339933'}, 'mesher': 'simple'}");
    tool(toolbox, "fillBox", "{'target': 'world', 'from': [0, 0, 0], 'to': [7, 0, 7], 'block': 'moss'}");
    tool(toolbox, "createShape", "{'name': 'crate', 'position': [1, 3, 1], 'physics': 'dynamic'}");
    tool(toolbox, "fillBox", "{'target': 'crate', 'from': [0, 0, 0], 'to': [1, 1, 1], 'block': '#b08850'}");
    return toolbox;
}

static double number(const json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }

static size_t take_triangles(void) {
    char line[256];
    size_t count = 0;
    FILE *file = fopen("yard.obj", "r");
    assert_non_null(file);
    while (fgets(line, sizeof line, file)) count += line[0] == 'f';
    assert_int_equal(fclose(file) | remove("yard.obj") | remove("yard.mtl") | remove("yard-colors.png"), 0);
    return count;
}

TEST(what_is_saved_is_what_ran) {
    karst_toolbox *toolbox = new_yard(), *later = new_toolbox();
    uint64_t before, after;
    tool(toolbox, "setFlood", "{'target': 'world', 'height': 3.5}");
    tool(toolbox, "setEnvironment", "{'sunColor': [1, 0.3, 0], 'toneMap': 'filmic'}");
    tool(toolbox, "setEnvironment", "{'exposure': 0.3}");
    assert_tool_fails(toolbox, "setEnvironment", "{'skyColor': [2, 0, 0]}", "from 0 to 1");
    tool(toolbox, "save", "{'path': 'yard.karst'}");
    tool(later, "load", "{'path': 'yard.karst'}");
    assert_int_equal(remove("yard.karst"), 0);
    assert_tool_fails(later, "load", "{'path': 'yard.karst'}", "yard.karst");
    assert_ok(karst_scene_hash(karst_toolbox_scene(toolbox), NULL, &before));
    assert_ok(karst_scene_hash(karst_toolbox_scene(later), NULL, &after));
    assert_int_equal(before, after);

    assert_tool_fails(later, "setBlock", "{'target': 'world', 'cell': [0, 8, 0], 'block': 'moss'}", "outside");
    assert_true(number(tool(later, "getFlood", "{'target': 'world', 'cell': [1, 0, 1]}"), "depth") == 2.5);
    const json_t *light = tool(later, "getEnvironment", "{}");
    assert_true(number(light, "exposure") == 0.3 &&
                json_number_value(json_array_get(json_object_get(light, "sunColor"), 1)) == 0.3);
    assert_string_equal(json_string_value(json_object_get(light, "toneMap")), "filmic");
    // The world has a quad for each of its 160 faces, and the crate 6.
    assert_true(number(tool(later, "flush", "{'target': 'world'}"), "triangles") == 320);
    assert_true(json_array_size(json_object_get(tool(later, "export", "{'path': 'yard.obj'}"), "notes")) > 0);
    assert_int_equal(take_triangles(), 320 + 12);
    tool(later, "export", "{'path': 'yard.obj', 'target': 'world', 'from': [0, 0, 0], 'to': [1, 0, 0]}");
    assert_int_equal(take_triangles(), 20);
    karst_toolbox_destroy(toolbox);
    karst_toolbox_destroy(later);
}

TEST(an_imported_world_does_not_become_the_default_one) {
    karst_toolbox *yard = new_yard(), *toolbox = new_toolbox();
    tool(yard, "save", "{'path': 'yard.karst'}");
    tool(toolbox, "import", "{'path': 'yard.karst', 'name': 'old', 'rotation': [0, 90, 0]}");
    assert_int_equal(remove("yard.karst"), 0);
    tool(toolbox, "createWorld", "{}");
    assert_true(number(tool(toolbox, "count", "{'target': 'world'}"), "voxels") == 0);
    assert_true(number(tool(toolbox, "count", "{'target': 'old/world'}"), "voxels") > 0);
    assert_float_equal(number(tool(toolbox, "worldPosition", "{'target': 'old', 'point': [1, 0, 0]}"), "z"), -1, 1e-6);
    karst_toolbox_destroy(yard);
    karst_toolbox_destroy(toolbox);
}

TEST(the_colours_of_light_are_srgb_like_all_others) {
    karst_toolbox *toolbox = new_toolbox();
    karst_environment light = {.struct_size = sizeof light};
    tool(toolbox, "setEnvironment", "{'sunColor': '#ff8000', 'skyColor': {'r': 0, 'g': 0, 'b': 0.5}}");
    assert_ok(karst_vista_environment(karst_toolbox_scene(toolbox), NULL, &light));
    assert_true(light.sun_color[0] == 1 && light.sun_color[2] == 0);
    assert_float_equal(light.sun_color[1], 0.21586, 1e-5);
    assert_float_equal(light.sky_color[2], 0.21404, 1e-5);
    karst_toolbox_destroy(toolbox);
}

TEST(an_import_gets_new_ids_which_its_components_follow) {
    karst_toolbox *toolbox = new_yard();
    karst_scene *scene = karst_toolbox_scene(toolbox);
    const karst_entity none = {0}, world = karst_scene_find(scene, "world", none);
    karst_component link;
    assert_ok(karst_component_register(scene,
                                       KARST_DESC(karst_component_desc, .name = "link", .size = sizeof world,
                                                  .field_count = 1,
                                                  .fields = &(karst_field){.name = "to", .type = KARST_FIELD_ENTITY}),
                                       &link));
    assert_ok(karst_component_set(scene, karst_scene_find(scene, "crate", none), link, &world));
    tool(toolbox, "save", "{'path': 'yard.karst'}");
    tool(toolbox, "import", "{'path': 'yard.karst', 'name': 'twin', 'position': [50, 0, 0]}");
    const void *data;
    assert_ok(karst_component_get(scene, karst_scene_find_path(scene, "twin/crate", none), link, &data));
    assert_int_equal(((const karst_entity *)data)->id, karst_scene_find_path(scene, "twin/world", none).id);
    tool(toolbox, "clear", "{'target': 'world'}");
    const json_t *box = json_object_get(tool(toolbox, "bounds", "{'target': 'twin/world'}"), "world");
    assert_true(number(json_object_get(box, "max"), "x") == 54);

    tool(toolbox, "export", "{'path': 'crate.vox', 'target': 'crate'}");
    tool(toolbox, "import", "{'path': 'crate.vox', 'name': 'box', 'blockSize': 3}");
    assert_true(number(tool(toolbox, "count", "{'target': 'box'}"), "voxels") == 8);
    tool(toolbox, "load", "{'path': 'crate.vox'}");
    assert_true(number(tool(toolbox, "count", "{'target': 'world'}"), "voxels") == 8);
    assert_int_equal(remove("yard.karst") | remove("crate.vox"), 0);
    karst_toolbox_destroy(toolbox);
}

static size_t take_file(const char *path, uint8_t *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    assert_int_equal(fclose(file) | remove(path), 0);
    return size;
}

static bool are_same_files(const char *first, const char *second) {
    static uint8_t a[1 << 16], b[1 << 16];
    const size_t size = take_file(first, a, sizeof a);
    return take_file(second, b, sizeof b) == size && memcmp(a, b, size) == 0;
}

TEST(pictures_are_the_renderers_and_maps_show_the_flood) {
    enum { WIDTH = 32, HEIGHT = 24 };
    uint8_t pixels[WIDTH * HEIGHT * 4];
    karst_toolbox *toolbox = new_yard();
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(NULL, &renderer));
    assert_ok(karst_renderer_draw_scene(
        renderer, karst_toolbox_scene(toolbox),
        KARST_DESC(karst_camera, .eye = {9, 7, 8}, .target = {2, 1, 2}, .fov_degrees = 40),
        KARST_DESC(karst_picture, .mode = KARST_RENDER_NORMAL, .width = WIDTH, .height = HEIGHT, .pixels = pixels)));
    karst_renderer_destroy(renderer);
    assert_ok(karst_png_save("a.png", pixels, WIDTH, HEIGHT));
    tool(toolbox, "render",
         "{'path': 'b.png', 'size': [32, 24], 'eye': [9, 7, 8], 'target': [2, 1, 2], 'fov': 40, 'mode': 'normal'}");
    assert_true(are_same_files("a.png", "b.png"));
    assert_tool_fails(toolbox, "render", "{}", "path: it is missing");
    assert_tool_fails(toolbox, "render", "{'path': 'a.bmp'}", ".png or .jpg");
    assert_tool_fails(toolbox, "render", "{'path': 'a.png', 'size': [9000, 1]}", "8192");
    assert_tool_fails(toolbox, "render", "{'path': 'a.png', 'eye': [1, 1, 1]}", "go together");

    // The ground's top is at 1, and only what is strictly below the flood is covered.
    for (int height = 1; height <= 2; height++) {
        tool(toolbox, "setFlood", "{'target': 'world'}");
        assert_true(number(tool(toolbox, "map", "{'target': 'world', 'path': 'a.png', 'scale': 2}"), "width") == 16);
        tool(toolbox, "setFlood", "{'target': 'world', 'height': %d}", height);
        tool(toolbox, "map", "{'target': 'world', 'path': 'b.png', 'scale': 2}");
        assert_true(are_same_files("a.png", "b.png") == (height == 1));
    }
    karst_toolbox_destroy(toolbox);
}

TEST(an_endless_world_is_streamed_in_for_a_picture) {
    enum { SIDE = 8 };
    uint8_t pixels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = i % 4 == 1 || i % 4 == 2 ? 0 : 255;
    assert_ok(karst_png_save("a.png", pixels, SIDE, SIDE));
    karst_toolbox *toolbox = new_toolbox();
    tool(toolbox, "createWorld", "{'generator': 'layered', 'settings': {'relief': 0, 'surface': '#ff0000'}}");
    tool(
        toolbox, "render",
        "{'path': 'b.png', 'size': [8, 8], 'eye': [1e6, 9, 0], 'target': [1e6, 0, 0], 'mode': 'flat', 'distance': 32}");
    assert_true(are_same_files("a.png", "b.png"));
    karst_toolbox_destroy(toolbox);
}

int main(void) {
    char folder[] = "world-files-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_saved_is_what_ran),
        cmocka_unit_test(an_imported_world_does_not_become_the_default_one),
        cmocka_unit_test(the_colours_of_light_are_srgb_like_all_others),
        cmocka_unit_test(an_import_gets_new_ids_which_its_components_follow),
        cmocka_unit_test(pictures_are_the_renderers_and_maps_show_the_flood),
        cmocka_unit_test(an_endless_world_is_streamed_in_for_a_picture),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures || chdir("..") != 0 || rmdir(folder) != 0;
}
