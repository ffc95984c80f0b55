// The colours and materials of a .vox file.
#include "support/check.h"
#include "vox_writer.h"

#include <stdio.h>

/// A row along x in which each voxel has its own x as its colour index.
static vox_writer begin_swatches(int count) {
    vox_voxel voxels[255];
    for (int i = 0; i < count; i++) voxels[i] = (vox_voxel){(uint8_t)(i + 1), 0, 0, (uint8_t)(i + 1)};
    vox_writer file = vox_begin(150);
    vox_model(&file, (karst_ivec3){256, 1, 1}, voxels, (size_t)count);
    return file;
}

static karst_grid *import_and_end(vox_writer *file) {
    karst_grid *grid = vox_import(file, 0);
    vox_end(file);
    return grid;
}

static uint32_t material_id(const karst_grid *grid, int32_t index) { return vox_get(grid, index, 0, 0) >> 24; }

static void assert_material(const karst_grid *grid, int32_t index, karst_material expected) {
    karst_material got = {.struct_size = sizeof got};
    assert_true(karst_blocks_material(karst_grid_blocks(grid), material_id(grid, index), &got));
    assert_float_equal(got.smoothness, expected.smoothness, 1e-6F);
    assert_float_equal(got.metal, expected.metal, 1e-6F);
    assert_float_equal(got.emission, expected.emission, 1e-6F);
    assert_float_equal(got.transparency, expected.transparency, 1e-6F);
    assert_float_equal(got.density, expected.density, 1e-6F);
    assert_float_equal(got.scattering, expected.scattering, 1e-6F);
    if (expected.ior > 0) assert_float_equal(got.ior, expected.ior, 1e-6F);
}

static void index_i_is_entry_i_minus_one_and_black_is_a_colour(void **state) {
    (void)state;
    vox_writer file = begin_swatches(255);
    vox_chunk(&file, "RGBA");
    for (int i = 0; i < 256; i++) vox_put(&file, (const uint8_t[]){(uint8_t)i, 0, (uint8_t)(i / 2), 0}, 4);
    vox_chunk(&file, "IMAP");
    for (int i = 0; i < 256; i++) vox_put(&file, &(uint8_t){(uint8_t)(255 - i)}, 1);
    karst_grid *grid = import_and_end(&file);
    for (int i = 1; i < 256; i++) assert_int_equal(vox_get(grid, i, 0, 0), KARST_RGB(i - 1, 0, (i - 1) / 2));
    assert_int_equal(karst_grid_count(grid), 255);
    karst_grid_destroy(grid);
}

static void a_file_without_colours_has_the_default_palette(void **state) {
    (void)state;
    static const uint32_t KNOWN[][2] = {
        {1, 0xFFFFFF},   {2, 0xFFFFCC},   {7, 0xFFCCFF},   {37, 0xCCFFFF},  {215, 0x000033}, {216, 0xEE0000},
        {218, 0xBB0000}, {225, 0x110000}, {226, 0x00EE00}, {236, 0x0000EE}, {246, 0xEEEEEE}, {255, 0x111111},
    };
    vox_writer file = begin_swatches(255);
    karst_grid *grid = import_and_end(&file);
    for (size_t i = 0; i < sizeof KNOWN / sizeof *KNOWN; i++) {
        assert_int_equal(vox_get(grid, (int32_t)KNOWN[i][0], 0, 0), 0xFF000000 | KNOWN[i][1]);
    }
    karst_grid_destroy(grid);
}

static void each_type_of_material_heeds_its_own_sliders(void **state) {
    (void)state;
    vox_writer file = begin_swatches(7);
    vox_attributes(&file, "MATL", 1, "_type=_metal;_metal=0.75;_rough=0.25;_ri=1.46;_emit=1;_alpha=1");
    vox_attributes(&file, "MATL", 2, "_type=_glass;_alpha=0.5;_rough=0;_ior=0.33;_d=2.5e-2;_metal=1");
    vox_attributes(&file, "MATL", 3, "_type=_emit;_emit=0.5;_flux=2;_rough=0.1");
    vox_attributes(&file, "MATL", 4, "_type=_media;_d=0.04;_media=1");
    vox_attributes(&file, "MATL", 5, "_type=_blend;_metal=0.2;_trans=0.3;_emit=0.4;_rough=1");
    vox_attributes(&file, "MATL", 6, "_type=_metal;_weight=0.6;_rough=0.5");
    vox_attributes(&file, "MATL", 7, "_type=_metal;_metal=7;_rough=nan;_ior=1e999");
    karst_grid *grid = import_and_end(&file);
    assert_material(grid, 1, (karst_material){.metal = 0.75F, .smoothness = 0.75F, .ior = 1.46F});
    assert_material(grid, 2, (karst_material){.transparency = 0.5F, .smoothness = 1, .ior = 1.33F, .density = 0.025F});
    assert_material(grid, 3, (karst_material){.emission = 4.5F});
    assert_material(grid, 4, (karst_material){.transparency = 1, .ior = 1, .density = 0.4F, .scattering = 1});
    assert_material(grid, 5, (karst_material){.metal = 0.2F, .transparency = 0.3F, .emission = 0.4F});
    assert_material(grid, 6, (karst_material){.metal = 0.6F, .smoothness = 0.5F});
    assert_material(grid, 7, (karst_material){.metal = 1, .smoothness = 0.9F, .ior = 1.3F});
    assert_int_equal(vox_get(grid, 2, 0, 0) & 0xFFFFFF, 0xFFFFCC);
    karst_grid_destroy(grid);
}

static void old_materials_list_only_the_properties_in_their_mask(void **state) {
    (void)state;
    vox_writer file = begin_swatches(2);
    vox_chunk(&file, "MATT");
    vox_put(&file, (const int32_t[]){1, 2}, 8);
    vox_put(&file, &(float){0.5F}, 4);
    vox_put_int(&file, 1 << 1 | 1 << 3 | 1 << 4);
    vox_put(&file, (const float[]){0.25F, 0.5F, 0.125F}, 12);
    vox_chunk(&file, "MATT");
    vox_put(&file, (const int32_t[]){2, 3}, 8);
    vox_put(&file, &(float){0.25F}, 4);
    vox_put_int(&file, 1 << 2 | 1 << 5 | 1 << 7);
    vox_put(&file, (const float[]){0.5F, 3}, 8);
    karst_grid *grid = import_and_end(&file);
    assert_material(grid, 1,
                    (karst_material){.transparency = 0.5F, .smoothness = 0.75F, .ior = 1.5F, .density = 0.125F});
    assert_material(grid, 2, (karst_material){.emission = 6.75F});
    karst_grid_destroy(grid);
}

static void only_distinct_materials_in_use_take_a_slot(void **state) {
    (void)state;
    vox_writer file = begin_swatches(4);
    vox_attributes(&file, "MATL", 1, "_type=_diffuse;_rough=0.1;_emit=1");
    vox_attributes(&file, "MATL", 2, "_rough=0.1;_ior=0.3");
    vox_attributes(&file, "MATL", 3, "_type=_emit;_emit=1");
    vox_attributes(&file, "MATL", 4, "_type=_emit;_emit=1.0");
    vox_attributes(&file, "MATL", 5, "_type=_metal;_metal=1");
    vox_attributes(&file, "MATL", 256, "_type=_metal;_metal=1");
    karst_grid *grid = import_and_end(&file);
    assert_int_equal(material_id(grid, 1), KARST_MATTE);
    assert_int_equal(material_id(grid, 2), KARST_MATTE);
    assert_int_equal(material_id(grid, 3), material_id(grid, 4));
    int defined = 0;
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        defined += karst_blocks_material(karst_grid_blocks(grid), id,
                                         &(karst_material){.struct_size = sizeof(karst_material)});
    }
    assert_int_equal(defined, 1);
    karst_grid_destroy(grid);
}

static void the_255th_material_becomes_the_nearest_of_the_others(void **state) {
    (void)state;
    vox_writer file = begin_swatches(255);
    for (int index = 1; index < 255; index++) {
        char pairs[64];
        (void)snprintf(pairs, sizeof pairs, "_type=_emit;_emit=%de-2", index);
        vox_attributes(&file, "MATL", index, pairs);
    }
    vox_attributes(&file, "MATL", 255, "_type=_emit;_emit=1.002");
    karst_grid *grid = import_and_end(&file);
    assert_material(grid, 254, (karst_material){.emission = 2.54F});
    assert_int_equal(vox_get(grid, 255, 0, 0), KARST_VOXEL(material_id(grid, 100), 0x11, 0x11, 0x11));
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(index_i_is_entry_i_minus_one_and_black_is_a_colour),
        cmocka_unit_test(a_file_without_colours_has_the_default_palette),
        cmocka_unit_test(each_type_of_material_heeds_its_own_sliders),
        cmocka_unit_test(old_materials_list_only_the_properties_in_their_mask),
        cmocka_unit_test(only_distinct_materials_in_use_take_a_slot),
        cmocka_unit_test(the_255th_material_becomes_the_nearest_of_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
