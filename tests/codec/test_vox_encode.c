// Writing .vox: what comes back through the reader, which the corpus vouches for, and what is said to be lost.
#include "scratch.h"
#include "support/random.h"

#include <karst/karst.h>

#include <math.h>

static char notes[4096];

static void keep_note(void *user, const char *text) {
    (void)user;
    (void)snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", text);
}

static const karst_save_desc *noting(void) {
    static const karst_save_desc desc = {.struct_size = sizeof desc, .note = keep_note};
    notes[0] = '\0';
    return &desc;
}

static karst_grid *empty_grid(void) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    return grid;
}

static karst_grid *through_vox(const karst_grid *grid) {
    karst_grid *back;
    assert_ok(karst_grid_save(grid, "a.vox", noting()));
    assert_ok(karst_grid_load("a.vox", NULL, &back));
    return back;
}

typedef struct comparison {
    const karst_grid *ours, *theirs;
    double squared_error;
    int worst;
} comparison;

static karst_material material_at(const karst_grid *grid, karst_voxel value) {
    karst_material material = {.struct_size = sizeof material};
    (void)karst_blocks_material(karst_grid_blocks(grid), value >> 24, &material);
    return material;
}

static bool compare_cells(void *user, karst_box cells, karst_voxel value) {
    comparison *job = user;
    const karst_voxel other = karst_grid_get(job->theirs, cells.max);
    assert_true(other && karst_grid_get(job->theirs, cells.min));
    for (int shift = 0; shift < 24; shift += 8) {
        const int error = abs((int)(value >> shift & 0xFF) - (int)(other >> shift & 0xFF));
        job->squared_error += error * error;
        job->worst = error > job->worst ? error : job->worst;
    }
    if ((value & other) >> 24 == KARST_MATTE) return true;
    const karst_material a = material_at(job->ours, value), b = material_at(job->theirs, other);
    assert_true(fabsf(a.smoothness - b.smoothness) + fabsf(a.metal - b.metal) + fabsf(a.transparency - b.transparency) +
                    fabsf(a.emission - b.emission) + fabsf(a.density - b.density) + fabsf(a.scattering - b.scattering) +
                    fabsf(a.ior - b.ior) <
                1e-3F);
    return true;
}

/// Fails unless both have the same cells and materials.
static comparison compared(const karst_grid *ours, const karst_grid *theirs) {
    comparison job = {ours, theirs, 0, 0};
    assert_int_equal(karst_grid_count(ours), karst_grid_count(theirs));
    karst_grid_visit(ours, NULL, compare_cells, &job);
    return job;
}

TEST(voxels_and_materials_come_back_from_anywhere) {
    const karst_material materials[] = {{.smoothness = 0.7F, .metal = 0.9F, .ior = 1.3F},
                                        {.smoothness = 1, .transparency = 0.6F, .ior = 1.33F, .density = 0.2F},
                                        {.emission = 17},
                                        {.transparency = 1, .ior = 1, .density = 0.5F, .scattering = 1},
                                        {.smoothness = 0.2F, .metal = 0.1F, .transparency = 0.3F, .emission = 0.5F}};
    rng random = {1};
    for (int round = 0; round < 4; round++) {
        karst_grid *grid = empty_grid();
        for (uint32_t i = 0; i < COUNT_OF(materials); i++) {
            karst_material material = materials[i];
            material.struct_size = sizeof material;
            assert_ok(karst_blocks_set_material(karst_grid_blocks(grid), i + 1, &material));
        }
        const int32_t reach = round < 2 ? 300 : KARST_COORD_MAX - 9;
        for (uint32_t i = 0; i < (round ? 255U : 0); i++) {
            const karst_ivec3 at = {rng_between(&random, -reach, reach), rng_between(&random, -reach, reach),
                                    rng_between(&random, -reach, reach)};
            assert_ok(karst_grid_fill_box(grid, at, (karst_ivec3){at.x + 4, at.y + 1, at.z + 2},
                                          KARST_VOXEL(i % 6 ? i % 6 : KARST_MATTE, i, 0, i * 7 % 256), NULL));
        }
        karst_grid *back = through_vox(grid);
        assert_int_equal(compared(grid, back).worst, 0);
        assert_true(round < 2 ? !notes[0] : strstr(notes, "MagicaVoxel shows only") != NULL);
        karst_grid_destroy(back);
        karst_grid_destroy(grid);
    }
}

TEST(many_colours_are_quantised_well_and_rare_ones_survive) {
    karst_grid *grid = empty_grid();
    for (uint32_t i = 0; i < 200 * 200; i++) {
        const uint32_t x = i % 200, z = i / 200;
        assert_ok(karst_grid_set(grid, (karst_ivec3){(int32_t)x, 0, (int32_t)z}, KARST_RGB(40 + x, 40 + z, 90), NULL));
    }
    uint32_t lamp;
    const karst_ivec3 eye = {0, 1, 0};
    assert_ok(karst_blocks_add_material(karst_grid_blocks(grid), KARST_DESC(karst_material, .emission = 3), &lamp));
    assert_ok(karst_grid_set(grid, eye, KARST_RGB(0, 0, 255), NULL));
    assert_ok(karst_grid_set(grid, (karst_ivec3){1, 1, 0}, KARST_VOXEL(lamp, 99, 99, 90), NULL));
    karst_grid *back = through_vox(grid);
    // The best that 253 squares can do on this plane is 12.6 / sqrt(12) on each of two channels.
    assert_true(sqrt(compared(grid, back).squared_error / (200 * 200) / 2) < 1.5 * 3.63);
    assert_int_equal(karst_grid_get(back, eye), KARST_RGB(0, 0, 255));
    assert_non_null(strstr(notes, "40002 colours were quantised to 255"));
    karst_grid_destroy(back);
    karst_grid_destroy(grid);
}

static karst_scene *tree_of_props(rng *random, double voxel_size) {
    karst_scene *scene;
    karst_grid_id grids[2];
    karst_entity made[12] = {{0}};
    assert_ok(karst_scene_create(NULL, &scene));
    for (int32_t i = 0; i < 2; i++) {
        karst_grid *grid = empty_grid();
        assert_ok(karst_grid_fill_box(grid, (karst_ivec3){-3, 1, 2}, (karst_ivec3){i ? 300 : 3, 2, 6},
                                      KARST_RGB(9, 200 * i, 9), NULL));
        assert_ok(karst_grid_set(grid, (karst_ivec3){-3, 3, 2}, KARST_RGB(200, 0, 0), NULL));
        assert_ok(karst_scene_add_grid(scene, grid, NULL, &grids[i]));
        karst_grid_destroy(grid);
    }
    for (uint32_t i = 1; i < COUNT_OF(made); i++) {
        karst_transform local =
            *KARST_AT(rng_between(random, -9, 9) * voxel_size, i * voxel_size, rng_between(random, -9, 9) * voxel_size);
        local.rotation =
            i % 4 ? karst_quat_turn((karst_dvec3){i % 4 == 1, i % 4 == 2, i % 4 == 3}, 90.0 * rng_below(random, 4))
                  : karst_quat_turn((karst_dvec3){1, -1, 1}, 120);
        assert_ok(
            karst_entity_spawn(scene,
                               KARST_DESC(karst_entity_desc, .parent = made[rng_below(random, i)], .disabled = i == 11,
                                          .name = (char[]){(char)('a' + i), '\0'}, .transform = &local),
                               &made[i]));
        if (i % 5) assert_ok(karst_entity_show(scene, made[i], grids[i % 3 == 0], voxel_size));
    }
    return scene;
}

static void assert_shows_the_same(const karst_scene *scene, double voxel_size) {
    karst_grid *flat, *back;
    assert_ok(karst_scene_flatten(scene, voxel_size, &flat));
    assert_ok(karst_grid_load("a.vox", NULL, &back));
    assert_int_equal(compared(flat, back).worst, 0);
    karst_grid_destroy(back);
    karst_grid_destroy(flat);
}

TEST(a_scene_keeps_its_graph_if_it_lines_up_and_is_otherwise_flattened) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        rng random = {seed};
        const double size = seed & 1 ? 0.1 : 1;
        karst_scene *scene = tree_of_props(&random, size), *back;
        assert_ok(karst_scene_save(scene, "a.vox", noting()));
        assert_string_equal(notes, seed & 1 ? "the voxel size of 0.1 was left out\n" : "");
        assert_shows_the_same(scene, size);

        assert_ok(karst_scene_load("a.vox", KARST_DESC(karst_load_desc, .flags = KARST_LOAD_KEEP_SCENE), &back));
        for (karst_entity entity = {0}; (entity = karst_scene_next(scene, entity)).id;) {
            karst_entity_info ours = {.struct_size = sizeof ours}, theirs = ours, parent = ours;
            assert_ok(karst_entity_get(scene, entity, &ours));
            assert_ok(karst_entity_get(back, karst_scene_find(back, ours.name, (karst_entity){0}), &theirs));
            assert_ok(karst_entity_get(back, theirs.parent, &parent));
            assert_int_equal(karst_scene_find(scene, parent.name, (karst_entity){0}).id, ours.parent.id);
            assert_int_equal(ours.enabled, theirs.enabled);
        }
        karst_grid_id last = {0};
        for (int grids = 0; grids < 3; grids++) last = karst_scene_next_grid(back, last);
        assert_true(last.id && !karst_scene_next_grid(back, last).id); // Instances share their models.

        assert_ok(karst_entity_set_transform(scene, karst_scene_find(scene, "b", (karst_entity){0}),
                                             KARST_AT(0.25 * size, 0, 0)));
        assert_ok(karst_scene_save(scene, "a.vox", noting()));
        assert_non_null(strstr(notes, "flattened"));
        assert_non_null(strstr(notes, "disabled entities were left out: 1"));
        assert_shows_the_same(scene, size);
        karst_scene_destroy(back);
        karst_scene_destroy(scene);
    }
}

TEST(what_a_format_cannot_hold_is_noted) {
    rng random = {3};
    karst_scene *scene = tree_of_props(&random, 2);
    karst_grid *grid = karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0}));
    karst_environment light = {.struct_size = sizeof light};
    karst_component cargo;
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(grid)));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 9, 0}, karst_blocks_find(karst_grid_blocks(grid), "water"), NULL));
    assert_ok(karst_grid_set(grid, (karst_ivec3){1, 9, 0}, karst_blocks_find(karst_grid_blocks(grid), "stone"), NULL));
    assert_ok(karst_environment_init(&light));
    assert_ok(karst_scene_set_environment(scene, &light));
    assert_ok(karst_component_register(scene, KARST_DESC(karst_component_desc, .name = "cargo"), &cargo));
    assert_ok(karst_component_set(scene, karst_scene_next(scene, (karst_entity){0}), cargo, NULL));
    static const char *const losses[] = {
        "environment",     "left out: cargo",    "disabled entities", "10 entities were flattened",
        "voxel size of 2", "materials were",     "scatter light",     "blocks became cubes",
        "names of blocks", "strength and weight"};
    static const char *const formats[][2] = {{"a.karst", "----------"},
                                             {"a.vox", "++--+--+-+"},
                                             {"a.csv", "++++++----"},
                                             {"a.glb", "+++---+-++"},
                                             {"a.schem", "+++++-----"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char found[COUNT_OF(losses) + 1] = "";
        assert_ok(karst_scene_save(scene, formats[i][0], noting()));
        for (size_t loss = 0; loss < COUNT_OF(losses); loss++) found[loss] = strstr(notes, losses[loss]) ? '+' : '-';
        assert_string_equal(found, formats[i][1]);
    }
    karst_scene_destroy(scene);
}

TEST(what_no_voxel_uses_is_no_loss) {
    karst_grid *grid = empty_grid();
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(grid)));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, KARST_RGB(1, 2, 3), NULL));
    static const char *const paths[] = {"a.csv", "a.glb", "a.vox"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_ok(karst_grid_save(grid, paths[i], noting()));
        assert_string_equal(notes, "");
    }
    karst_grid_destroy(grid);
}

TEST(a_parent_that_moves_a_model_out_of_the_editors_sight_is_noted) {
    rng random = {5};
    karst_scene *scene = tree_of_props(&random, 1);
    assert_ok(karst_entity_set_transform(scene, karst_scene_next(scene, (karst_entity){0}), KARST_AT(0, 0, -5000)));
    assert_ok(karst_scene_save(scene, "a.vox", noting()));
    assert_non_null(strstr(notes, "MagicaVoxel shows only"));
    karst_scene_destroy(scene);
}

/// What becomes of a block whose texture has this alpha all over.
static karst_material material_of_block(karst_render_class render_class, uint8_t alpha) {
    karst_grid *grid = empty_grid();
    uint32_t id;
    karst_voxel block;
    assert_ok(karst_blocks_add_texture(
        karst_grid_blocks(grid),
        KARST_DESC(karst_texture, .name = "a", .width = 1, .height = 1, .pixels = (const uint8_t[]){200, 0, 0, alpha}),
        &id));
    assert_ok(karst_blocks_add(
        karst_grid_blocks(grid),
        KARST_DESC(karst_block, .name = "a", .render_class = render_class, .textures = {id, id, id, id, id, id}),
        &block));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, block, NULL));
    karst_grid *back = through_vox(grid);
    const karst_material found = material_at(back, karst_grid_get(back, (karst_ivec3){0, 0, 0}));
    karst_grid_destroy(back);
    karst_grid_destroy(grid);
    return found;
}

TEST(a_block_is_as_clear_as_its_texture) {
    const karst_material barrier = material_of_block(KARST_CUTOUT, 0);
    assert_true(barrier.transparency == 1 && barrier.density == 0 && barrier.ior == 1);
    assert_true(fabsf(material_of_block(KARST_TRANSPARENT, 51).transparency - 0.8F) < 1e-3F);
    assert_true(material_of_block(KARST_CUTOUT, 255).transparency == 0);
    assert_true(material_of_block(KARST_OPAQUE, 0).transparency == 0);
}

TEST(water_that_scatters_a_little_keeps_its_clear_surface) {
    karst_grid *grid = empty_grid();
    uint32_t id;
    assert_ok(karst_blocks_add_material(
        karst_grid_blocks(grid),
        KARST_DESC(karst_material, .smoothness = 1, .transparency = 0.3F, .density = 0.25F, .scattering = 0.2F), &id));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, KARST_VOXEL(id, 40, 110, 190), NULL));
    karst_grid *back = through_vox(grid);
    const karst_material water = material_at(back, karst_grid_get(back, (karst_ivec3){0, 0, 0}));
    assert_true(water.transparency == 1 && water.density == 0.25F && water.scattering == 0);
    karst_grid_destroy(back);
    karst_grid_destroy(grid);
}

TEST(too_much_is_refused_at_once_and_the_old_file_stays) {
    karst_grid *grid = empty_grid(), *land;
    write_text("a.vox", "old");
    assert_ok(
        karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){99999, 999, 99999}, KARST_RGB(1, 2, 3), NULL));
    assert_status(karst_grid_save(grid, "a.vox", NULL), KARST_ERROR_LIMIT);
    assert_error_mentions("400000000");
    karst_value_count counted;
    size_t count;
    assert_ok(karst_grid_count_values(grid, &counted, 1, &count));
    assert_true(count == 1 && counted.value == KARST_RGB(1, 2, 3) && counted.count == 10000000000000U);
    assert_ok(karst_grid_create_endless(NULL, &land));
    assert_status(karst_grid_save(land, "a.vox", NULL), KARST_ERROR_UNSUPPORTED);
    assert_file_holds("a.vox", "old");
    karst_grid_destroy(land);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(voxels_and_materials_come_back_from_anywhere),
        scratch_test(many_colours_are_quantised_well_and_rare_ones_survive),
        scratch_test(a_scene_keeps_its_graph_if_it_lines_up_and_is_otherwise_flattened),
        scratch_test(what_a_format_cannot_hold_is_noted),
        scratch_test(what_no_voxel_uses_is_no_loss),
        scratch_test(a_parent_that_moves_a_model_out_of_the_editors_sight_is_noted),
        scratch_test(a_block_is_as_clear_as_its_texture),
        scratch_test(water_that_scatters_a_little_keeps_its_clear_surface),
        scratch_test(too_much_is_refused_at_once_and_the_old_file_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
