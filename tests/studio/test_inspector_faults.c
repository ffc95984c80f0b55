// Invalid values, typed or in a file: the picture stays, and the error shows on its entity.
#include "desk.h"
#include "park.h"
#include "rows.h"

#include <karst/karst.h>
#include <string.h>

#define LAND_PATH "land.karst"
#define SAND_COLOR 0xE0C070U
#define TOWER_COLOR 0x3040D0U

static bool is_marked(const char *name) { return strstr(await_widget(row_path(name)).value, "fault") != NULL; }

static uint64_t resting_picture(void) {
    await_rest();
    const widget picture = await_widget("Picture");
    return hash_pixels((widget){.x = picture.x, .y = picture.y + 100, .width = picture.width, .height = 150});
}

static karst_environment saved_light(const char *path) {
    karst_environment light = {.struct_size = sizeof light};
    karst_scene *scene = save_and_load(path);
    assert_ok(karst_scene_environment(scene, &light));
    karst_scene_destroy(scene);
    return light;
}

TEST(a_bad_light_stays_a_draft_until_it_is_undone_reverted_or_fixed) {
    save_yard();
    start_studio(YARD_ARGUMENTS " --mode lit --size 800x500");
    const uint64_t afternoon = resting_picture();
    fill_in("Sun elevation", "8");
    const uint64_t evening = resting_picture();
    assert_true(evening != afternoon);

    // Its first digits alone would be valid.
    fill_in("Sun elevation", "500");
    const widget field = await_value("Sun elevation", "500");
    await_value("Environment/Error", "from -90 to 90");
    const uint32_t backdrop = pixel_at((spot){field.x + field.width - 8, field.y + field.height / 2});
    assert_true(backdrop >> 16 > 2 * (backdrop & 0xFF));
    assert_int_equal(resting_picture(), evening);
    take_shot("bad_light");
    select_row("marker");
    assert_true(is_marked("Scene") && !is_marked("marker"));
    select_row("Scene");
    await_value("Sun elevation", "500");

    press("Control_L+z");
    assert_string_equal(await_widget("Sun elevation").value, "8");
    assert_false(is_marked("Scene"));
    fill_in("Sun size", "wide");
    await_value("Environment/Error", "a number from 0.1 to 45");
    const karst_environment light = saved_light(YARD_PATH);
    assert_true(light.sun_elevation == 8 && light.sun_size == 1.5F);
    click("Environment/Revert");
    await_value("Sun size", "1.5");
    fill_in("Sun size", "46");
    assert_true(is_marked("Scene"));
    fill_in("Sun size", "45");
    assert_true(!is_marked("Scene") && saved_light(YARD_PATH).sun_size == 45);
    quit_studio();
}

/// Level ground below y = 0, with a tower built on it.
static void save_land(void) {
    const karst_setting level[] = {{"relief", "0"}, {"surface", "#408040"}};
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .settings = level, .setting_count = 2), &generator));
    assert_ok(karst_grid_create_endless(
        KARST_DESC(karst_endless_desc, .generator = generator, .extent = &(karst_box){{-64, -64, -64}, {63, 63, 63}}),
        &grid));
    assert_ok(
        karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){3, 9, 3}, 0xFF000000U | TOWER_COLOR, NULL));
    karst_scene *scene;
    karst_grid_id id;
    karst_entity entity;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = "land"), &id));
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = "land"), &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    assert_ok(karst_scene_save(scene, LAND_PATH, NULL));
    karst_scene_destroy(scene);
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
}

static void assert_saved_ground(double height, uint32_t color) {
    karst_scene *scene = save_and_load(LAND_PATH);
    const karst_grid *land = grid_of(scene, "land");
    karst_ground ground = {.struct_size = sizeof ground};
    assert_ok(karst_grid_ground(land, (karst_ivec3){20, 60, 20}, &ground));
    assert_true(ground.height == height);
    assert_int_equal(ground.top & 0xFFFFFF, color);
    assert_int_equal(karst_grid_get(land, (karst_ivec3){1, 9, 1}) & 0xFFFFFF, TOWER_COLOR);
    assert_ptr_equal(karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0})), land);
    karst_scene_destroy(scene);
}

TEST(a_bad_setting_keeps_the_terrain_and_a_good_one_keeps_the_edits) {
    save_land();
    start_studio(LAND_PATH " --mode flat --size 800x720 --eye 2,18,26 --target 2,8,2");
    select_row("land");
    await_color(0.5, 0.9, GROUND_COLOR, true);
    const uint64_t before = resting_picture();
    fill_in("Generator/Relief", "-4");
    await_value("Generator/Error", "a whole number from 0 to 2000");
    assert_int_equal(resting_picture(), before);
    assert_true(is_marked("land"));
    assert_saved_ground(0, GROUND_COLOR);

    fill_in("Generator/Height", "-5");
    click("Generator/Blocks");
    click("Blocks/Surface");
    take_shot("generator");
    type_text("#e0c070");
    press("Return");
    await_color(0.5, 0.9, SAND_COLOR, true);
    await_color(0.5, 0.5, TOWER_COLOR, true);
    assert_saved_ground(-5, SAND_COLOR);

    press("Control_L+z");
    await_color(0.5, 0.9, GROUND_COLOR, true);
    press("Control_L+z");
    assert_true(is_marked("land"));
    assert_saved_ground(0, GROUND_COLOR);
    press("Control_L+z");
    assert_false(is_marked("land"));
    quit_studio();
}

TEST(a_file_with_bad_values_opens_only_in_the_studio) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    assert_ok(karst_grid_fill_ball(grid, (karst_ivec3){0, 0, 0}, 4, 0xFF000000U | CRATE_COLOR, NULL));
    assert_ok(karst_grid_save(grid, "ball.karst", NULL));
    karst_grid_destroy(grid);
    write_text("bad.json", "{\"karst\": 1, \"settings\": {\"karst.environment\": {\"sun_size\": 50, \"exposure\": 1}},"
                           " \"grids\": [{\"name\": \"ball\", \"file\": \"ball.karst\"}],"
                           " \"entities\": [{\"name\": \"good\"}, {\"name\": \"ball\", \"grid\": \"ball\","
                           " \"components\": {\"karst.collider\": {\"friction\": -1, \"shape\": 7}}}]}");
    karst_scene *scene = NULL;
    assert_status(karst_scene_load("bad.json", NULL, &scene), KARST_ERROR_CORRUPT);
    assert_error_mentions("(\"ball\"): the collider's shape is 7; it must be from 0 to 2: voxels, box, ball");
    assert_ok(karst_scene_load("bad.json", KARST_DESC(karst_load_desc, .flags = KARST_LOAD_KEEP_INVALID), &scene));
    assert_ok(karst_scene_save(scene, "bad.karst", NULL));
    karst_scene_destroy(scene);
    assert_status(karst_scene_load("bad.karst", NULL, &scene), KARST_ERROR_CORRUPT);
    assert_error_mentions("it must be from");

    start_studio("bad.json --mode flat --size 800x720");
    await_value("Environment/Error", "from 0.1 to 45");
    await_value("Sun size", "50");
    await_color(0.5, 0.5, CRATE_COLOR, true);
    assert_true(is_marked("Scene") && is_marked("ball") && !is_marked("good"));
    select_row("ball");
    await_value("Collider/Error", "from 0 to 100");
    take_shot("bad_file");
    click("Collider/Shape");
    click("Shape/Ball");
    click("Inspector/Collider");
    await_value("Inspector/Error", "Collider, friction");
    click("Inspector/Revert");
    assert_false(is_marked("ball"));
    const karst_environment light = saved_light("bad.json");
    assert_true(light.sun_size == 1.5F && light.exposure == 1);
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_light_stays_a_draft_until_it_is_undone_reverted_or_fixed),
        cmocka_unit_test(a_bad_setting_keeps_the_terrain_and_a_good_one_keeps_the_edits),
        cmocka_unit_test(a_file_with_bad_values_opens_only_in_the_studio),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
