// Every command on endless worlds, against the generator's own answers.
#include "io/picture.h"
#include "program.h"

#include <karst/karst.h>

#include <math.h>

enum { WIDTH = 40, HEIGHT = 30, PIXELS = WIDTH * HEIGHT };

#define RENDER "-o a.png --backend cpu --size 40x30 --mode flat "
#define FLAT_LAND "generate --generator layered --set relief=0 --set surface=#00ff00 "
#define GREEN KARST_RGB(0, 255, 0)
#define RED KARST_RGB(255, 0, 0)

static void assert_json(const json_t *found, const char *text) {
    json_t *expected = json_loads(text, JSON_DECODE_ANY, NULL);
    if (!json_equal(found, expected)) fail_msg("%s is not %s", json_dumps(found, JSON_ENCODE_ANY), text);
    json_decref(expected);
}

static json_t *recipe_in(const json_t *info) {
    return json_object_get(json_array_get(json_object_get(info, "grids"), 0), "endless");
}

/// Flat green land as edited.karst, with one red voxel on it and a far, huge pit.
static karst_grid *make_edited_land(void) {
    karst_grid *land;
    assert_runs(FLAT_LAND "-o land.karst");
    assert_ok(karst_grid_load("land.karst", NULL, &land));
    assert_ok(karst_grid_set(land, (karst_ivec3){3, 2, 1}, RED, NULL));
    assert_ok(karst_grid_fill_ball(land, (karst_ivec3){0, 0, -900000}, 100000, KARST_AIR, NULL));
    assert_ok(karst_grid_save(land, "edited.karst", NULL));
    return land;
}

static int count_pixels(karst_voxel color) {
    uint8_t *pixels = read_png("a.png", WIDTH, HEIGHT);
    int count = 0;
    for (const uint8_t *at = pixels; at < pixels + 4 * PIXELS; at += 4)
        count += KARST_VOXEL(at[3], at[0], at[1], at[2]) == color;
    free(pixels);
    return count;
}

TEST(every_endless_format_keeps_the_generator) {
    static const char *const PATHS[] = {"a.karstworld", "a.karst", "a.karst.zst", "a.json"};
    for (size_t i = 0; i < COUNT_OF(PATHS); i++) {
        assert_runs_with("generate --seed 7 --set relief=300 --set snow= -o %s", PATHS[i]);
        assert_runs_with("info %s", PATHS[i]);
        assert_file_holds(OUT_PATH,
                          "voxels  endless\n\ngrids 1\n"
                          "  1  (no name)  endless  generator natural  version 1  records 0  shapes 0  users 1\n"
                          "     seed=7\n     snow=\n\nentities 1\n  (no name)  grid 1\n");
    }
}

TEST(edits_survive_every_conversion) {
    karst_grid *land = make_edited_land(), *back;
    assert_runs("convert edited.karst a.karstworld");
    assert_runs("convert a.karstworld a.karstworld");
    assert_runs("convert a.karstworld b.json");
    assert_runs("convert b.json c.karst.zst");
    json_t *info = run_for_json("info c.karst.zst --json");
    assert_json(recipe_in(info), "{\"generator\": \"layered\", \"version\": 1, \"records\": 1, \"shapes\": 1,"
                                 " \"settings\": {\"relief\": \"0\", \"surface\": \"#00ff00\"}}");
    assert_json(json_object_get(info, "voxels"), "null");
    assert_json(json_object_get(info, "endless"), "true");
    json_decref(info);
    assert_ok(karst_grid_load("c.karst.zst", NULL, &back));
    assert_int_equal(karst_grid_get(back, (karst_ivec3){3, 2, 1}), RED);
    assert_int_equal(karst_grid_get(back, (karst_ivec3){0, -500, -900000}), KARST_AIR);
    karst_grid_destroy(back);
    karst_grid_destroy(land);
}

TEST(a_box_is_generated_with_its_edits) {
    karst_grid_destroy(make_edited_land());
    assert_runs("convert edited.karst a.csv --box 3,9,1:3,-1,1");
    assert_file_holds("a.csv", "x,y,z,color,block\n3,-1,1,#00ff00,\n3,2,1,#ff0000,\n");
    assert_runs("convert edited.karst part.karst --box 0,-1,0:9,9,9");
    assert_runs("info part.karst");
    assert_file_mentions(OUT_PATH, "voxels  101\n");
    assert_runs("convert part.karst b.csv --box 0,0,0:9,9,9");
    assert_file_holds("b.csv", "x,y,z,color,block\n3,2,1,#ff0000,\n");
}

TEST(what_cannot_be_endless_asks_for_a_box) {
    karst_grid_destroy(make_edited_land());
    const int files = count_files();
    assert_fails("generate -o a.glb", 2, "a.glb: an endless world needs .karstworld");
    assert_fails("convert edited.karst a.csv", 2, "add --box");
    assert_fails("convert builtin:demo a.obj", 2, "builtin:demo is endless");
    assert_fails("convert edited.karst a.karst --flatten", 2, "cannot be flattened");
    assert_fails("convert edited.karst a.glb --box -900000,-9,-900000:900000,9,900000", 1, "edited.karst: ");
    assert_fails("render edited.karst -o a.png --detail 8193", 2, "from 16 to 8192");
    assert_fails("render edited.karst -o a.png --detail 64 --distance 63", 2, "from 64 to 262144");
    assert_fails("render edited.karst -o a.png --fog -1", 2, "--fog");
    assert_int_equal(count_files(), files);
}

TEST(the_land_reaches_as_far_as_asked) {
    assert_runs(FLAT_LAND "-o land.karstworld");
#define TOWARDS_3000 "render land.karstworld " RENDER "--eye 0,20,0 --target 3000,0,0 --fov 0.1 --detail 64 "
    assert_runs(TOWARDS_3000 "--distance 4096");
    assert_int_equal(count_pixels(GREEN), PIXELS);
    assert_runs(TOWARDS_3000 "--distance 512");
    assert_int_equal(count_pixels(KARST_AIR), PIXELS);
}

/// One voxel, 4 pixels wide, which any coarser level would widen or lose.
static void assert_shows_red_voxel(const char *arguments) {
    assert_runs_with("render " RENDER "--detail 64 --distance 256 %s", arguments);
    assert_int_equal(count_pixels(RED), 16);
    assert_int_equal(count_pixels(GREEN), PIXELS - 16);
}

TEST(detail_goes_where_a_far_camera_looks) {
    karst_grid_destroy(make_edited_land());
    assert_shows_red_voxel("edited.karst --eye 3,5000,1 --target 3,0,1 --fov 0.086");
    assert_shows_red_voxel("edited.karst --eye 3,5000,1 --target 3,0,1 --fov 0.086 --ortho");
}

TEST(streaming_follows_each_entity_that_shows_a_grid) {
    karst_grid *land = make_edited_land();
    karst_scene *scene;
    karst_grid_id id;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_add_grid(scene, land, NULL, &id));
    const karst_transform places[] = {{{0, 0, -7000}, karst_quat_turn((karst_dvec3){1, 0, 0}, 90), {1, 1, 1}},
                                      {{-50000, 0, 0}, karst_quat_turn((karst_dvec3){0, 0, 1}, -90), {4, 4, 4}}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        karst_entity entity;
        assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .transform = &places[i]), &entity));
        assert_ok(karst_entity_show(scene, entity, id, 0.5));
    }
    assert_ok(karst_scene_save(scene, "walls.karstworld", NULL));
    karst_scene_destroy(scene);
    karst_grid_destroy(land);
    assert_shows_red_voxel("walls.karstworld --eye 1.5,-0.5,-6990 --target 1.5,-0.5,-7000 --fov 21.24 --ortho");
    assert_shows_red_voxel("walls.karstworld --eye -49960,-6,2 --target -50000,-6,2 --fov 21.24 --ortho");
    assert_runs("convert walls.karstworld part.karst --box 3,2,1:3,2,1");
    assert_runs("info part.karst");
    assert_file_mentions(OUT_PATH, "voxels 1  bytes");
    assert_file_mentions(OUT_PATH, "users 2");
}

static void assert_looks_out(const karst_grid *land) {
    assert_ok(karst_grid_save(land, "land.karst", NULL));
    json_t *stats = run_for_json("render land.karst " RENDER "--detail 32 --distance 2048 --stats");
    karst_dvec3 eye = {0};
    assert_int_equal(json_unpack(stats, "{s[FFF]}", "eye", &eye.x, &eye.y, &eye.z), 0);
    json_decref(stats);
    karst_hit below, above;
    assert_ok(karst_grid_raycast(land, &(karst_ray){eye, {0, -1, 0}, 0}, &below));
    assert_ok(karst_grid_raycast(land, &(karst_ray){eye, {0, 1, 0}, 0}, &above));
    assert_true(below.distance > 16 && below.distance < 128 && isinf(above.distance));
    assert_in_range(count_pixels(KARST_AIR), PIXELS / 10, PIXELS * 3 / 5);
}

TEST(without_a_camera_the_eye_is_above_the_land) {
    static const char *const WORLDS[] = {"--seed 1", "--seed 2 --set sea_level=-500000", "--seed 3 --set relief=2000",
                                         "--generator layered"};
    for (size_t i = 0; i < COUNT_OF(WORLDS); i++) {
        karst_grid *land;
        assert_runs_with("generate -o land.karst %s", WORLDS[i]);
        assert_ok(karst_grid_load("land.karst", NULL, &land));
        if (i == COUNT_OF(WORLDS) - 1)
            assert_ok(
                karst_grid_fill_box(land, (karst_ivec3){-9000, 0, -9000}, (karst_ivec3){9000, 999, 9000}, RED, NULL));
        assert_looks_out(land);
        karst_grid_destroy(land);
    }
}

TEST(a_static_grid_is_coarse_from_afar_only_if_asked) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, RED, NULL));
    assert_ok(karst_grid_save(grid, "dot.karst", NULL));
    karst_grid_destroy(grid);
#define ASIDE "render dot.karst " RENDER "--eye 0,20,1000 --target 0,20,0 --fov 3.44 --detail 64 "
    assert_runs(ASIDE);
    assert_in_range(count_pixels(RED), 0, 1);
    assert_runs(ASIDE "--coarse");
    assert_in_range(count_pixels(RED), 9, 100);
}

TEST(fog_pales_far_ground_and_nothing_else) {
    assert_runs(FLAT_LAND "-o land.karst");
#define LEVEL_VIEW "render land.karst --backend cpu --size 40x30 --eye 0,50,0 --target 1,50,0 --detail 32 --no-cache "
    assert_runs(LEVEL_VIEW "-o hazy.png");
    assert_runs(LEVEL_VIEW "-o clear.png --fog off");
    uint8_t *hazy = read_png("hazy.png", WIDTH, HEIGHT), *clear = read_png("clear.png", WIDTH, HEIGHT);
    const size_t row = 4 * WIDTH, horizon = HEIGHT / 2 * row, last = (HEIGHT - 1) * row;
    assert_memory_equal(hazy, clear, horizon);
    const int far = hazy[horizon] - clear[horizon], nearer = hazy[horizon + 4 * row] - clear[horizon + 4 * row];
    const int nearest = hazy[last] - clear[last];
    assert_true(far > nearer && nearer > nearest && nearest >= 0);
    free(hazy);
    free(clear);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_endless_format_keeps_the_generator),
        scratch_test(edits_survive_every_conversion),
        scratch_test(a_box_is_generated_with_its_edits),
        scratch_test(what_cannot_be_endless_asks_for_a_box),
        scratch_test(the_land_reaches_as_far_as_asked),
        scratch_test(detail_goes_where_a_far_camera_looks),
        scratch_test(streaming_follows_each_entity_that_shows_a_grid),
        scratch_test(without_a_camera_the_eye_is_above_the_land),
        scratch_test(a_static_grid_is_coarse_from_afar_only_if_asked),
        scratch_test(fog_pales_far_ground_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
