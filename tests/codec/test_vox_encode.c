// Writing .vox: what comes back through the reader, which the corpus vouches for, and what is said to be lost.
#include "losses.h"
#include "support/check.h"
#include "vox_writer.h"

#include <karst/karst.h>

#include <math.h>
#include <string.h>

/// The latest file written.
static vox_writer file;

static karst_status keep_bytes(void *user, const void *bytes, size_t size) {
    (void)user;
    if (file.size + size > file.capacity) {
        file.capacity = 2 * (file.size + size);
        uint8_t *grown = realloc(file.bytes, file.capacity);
        assert_non_null(grown);
        file.bytes = grown;
    }
    if (size) memcpy(file.bytes + file.size, bytes, size);
    file.size += size;
    return KARST_OK;
}

static void encode_scene(const karst_scene *scene) {
    file.size = 0;
    assert_ok(karst_vox_encode_scene(scene, keep_bytes, fresh_notes(), NULL));
}

static karst_grid *through_vox(const karst_grid *grid) {
    file.size = 0;
    assert_ok(karst_vox_encode(grid, keep_bytes, fresh_notes(), NULL));
    return vox_import(&file, 0);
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

static void assert_shows_the_same(const karst_scene *scene, double voxel_size) {
    karst_grid *flat, *back = vox_import(&file, 0);
    assert_ok(karst_scene_flatten(scene, voxel_size, &flat));
    assert_int_equal(compared(flat, back).worst, 0);
    karst_grid_destroy(back);
    karst_grid_destroy(flat);
}

TEST(a_scene_keeps_its_graph_if_it_lines_up_and_is_otherwise_flattened) {
    for (uint32_t seed = 0; seed < 6; seed++) {
        rng random = {seed};
        const double size = seed & 1 ? 0.1 : 1;
        karst_scene *scene = tree_of_props(&random, size), *back;
        encode_scene(scene);
        assert_string_equal(notes, seed & 1 ? "the voxel size of 0.1 was left out\n" : "");
        assert_shows_the_same(scene, size);

        assert_ok(karst_vox_decode_scene(file.bytes, file.size,
                                         KARST_DESC(karst_load_desc, .flags = KARST_LOAD_KEEP_SCENE), &back));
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
        encode_scene(scene);
        assert_non_null(strstr(notes, "flattened"));
        assert_non_null(strstr(notes, "disabled entities were left out: 1"));
        assert_shows_the_same(scene, size);
        karst_scene_destroy(back);
        karst_scene_destroy(scene);
    }
}

TEST(a_parent_that_moves_a_model_out_of_the_editors_sight_is_noted) {
    rng random = {5};
    karst_scene *scene = tree_of_props(&random, 1);
    assert_ok(karst_entity_set_transform(scene, karst_scene_next(scene, (karst_entity){0}), KARST_AT(0, 0, -5000)));
    encode_scene(scene);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(voxels_and_materials_come_back_from_anywhere),
        cmocka_unit_test(many_colours_are_quantised_well_and_rare_ones_survive),
        cmocka_unit_test(a_scene_keeps_its_graph_if_it_lines_up_and_is_otherwise_flattened),
        cmocka_unit_test(a_parent_that_moves_a_model_out_of_the_editors_sight_is_noted),
        cmocka_unit_test(a_block_is_as_clear_as_its_texture),
        cmocka_unit_test(water_that_scatters_a_little_keeps_its_clear_surface),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    vox_end(&file);
    return failed;
}
