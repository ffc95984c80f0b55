// Block sets: materials, named blocks and looks.
#include "grids.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static karst_blocks *new_blocks(void) {
    karst_blocks *blocks;
    assert_ok(karst_blocks_create(NULL, &blocks));
    return blocks;
}

TEST(equal_materials_share_an_id_until_the_ids_run_out) {
    karst_blocks *blocks = new_blocks();
    uint32_t id;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 1; i <= 254; i++) {
            assert_ok(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .emission = (float)i), &id));
            assert_int_equal(id, i);
        }
    }
    assert_status(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .metal = 1), &id), KARST_ERROR_LIMIT);
    assert_ok(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .emission = 7, .ior = 1.5F), &id));
    assert_int_equal(id, 7);
    assert_ok(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .metal = 0), &id));
    assert_int_equal(id, KARST_MATTE);
    karst_blocks_destroy(blocks);
}

TEST(a_material_can_be_set_and_an_undefined_one_reads_as_matte) {
    karst_blocks *blocks = new_blocks();
    karst_material material = {.struct_size = sizeof material};
    assert_ok(karst_blocks_set_material(blocks, 9, KARST_DESC(karst_material, .metal = 1)));
    assert_ok(karst_blocks_set_material(blocks, 9, KARST_DESC(karst_material, .emission = 2)));
    assert_true(karst_blocks_material(blocks, 9, &material));
    assert_true(material.metal == 0 && material.emission == 2 && material.ior == 1.5F);
    assert_false(karst_blocks_material(blocks, 10, &material));
    assert_true(material.emission == 0);
    assert_false(karst_blocks_material(blocks, 256, &material));
    assert_true(karst_blocks_material(blocks, KARST_MATTE, &material));
    assert_status(karst_blocks_set_material(blocks, KARST_MATTE, &material), KARST_ERROR_ARGUMENT);
    assert_status(karst_blocks_set_material(blocks, 0, &material), KARST_ERROR_ARGUMENT);
    karst_blocks_destroy(blocks);
}

TEST(built_in_blocks_have_strengths_and_weights) {
    static const struct {
        const char *name;
        float strength, weight;
    } cases[] = {{"dirt", 1, 1.5F}, {"oak_log", 2, 0.6F}, {"stone", 4, 2.5F}, {"water", 0, 1}, {"bedrock", 1e9F, 3}};
    karst_blocks *blocks = new_blocks();
    assert_ok(karst_blocks_add_builtin(blocks));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        karst_material material = {.struct_size = sizeof material};
        const karst_voxel look = karst_blocks_look(blocks, karst_blocks_find(blocks, cases[i].name));
        assert_true(karst_blocks_material(blocks, look >> 24, &material));
        assert_true(material.strength == cases[i].strength && material.weight == cases[i].weight);
    }
    karst_blocks_destroy(blocks);
}

TEST(bad_materials_are_refused_naming_the_field) {
    static const struct {
        karst_material material;
        const char *field;
    } cases[] = {
        {{.smoothness = 1.5F}, "smoothness"},
        {{.metal = -1}, "metal"},
        {{.emission = INFINITY}, "emission"},
        {{.transparency = NAN}, "transparency"},
        {{.ior = 0.5F}, "ior"},
        {{.density = -1}, "density"},
        {{.scattering = 2}, "scattering"},
        {{.strength = -1}, "strength"},
        {{.weight = 0.0009F}, "weight"},
        {{.weight = 1025}, "weight"},
    };
    karst_blocks *blocks = new_blocks();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        karst_material material = cases[i].material;
        material.struct_size = sizeof material;
        uint32_t id;
        assert_status(karst_blocks_add_material(blocks, &material, &id), KARST_ERROR_ARGUMENT);
        assert_status(karst_blocks_set_material(blocks, 1, &material), KARST_ERROR_ARGUMENT);
        assert_error_mentions(cases[i].field);
    }
    karst_blocks_destroy(blocks);
}

TEST(blocks_count_up_from_one_and_are_found_by_name) {
    enum { COUNT = 3000 };
    karst_blocks *blocks = new_blocks();
    char name[32];
    for (karst_voxel i = 1; i <= COUNT; i++) {
        karst_voxel id;
        (void)snprintf(name, sizeof name, "block %u", i);
        assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = name, .look = KARST_RGB(0, 0, 0) | i), &id));
        assert_int_equal(id, i);
    }
    karst_block block = {.struct_size = sizeof block};
    for (karst_voxel id = 1; id <= COUNT; id++) {
        (void)snprintf(name, sizeof name, "block %u", id);
        assert_int_equal(karst_blocks_find(blocks, name), id);
        assert_true(karst_blocks_get(blocks, id, &block));
        assert_string_equal(block.name, name);
        assert_int_equal(block.look, KARST_RGB(0, 0, 0) | id);
    }
    assert_int_equal(karst_blocks_last_id(blocks), COUNT);
    assert_int_equal(karst_blocks_find(blocks, "block"), KARST_AIR);
    assert_false(karst_blocks_get(blocks, KARST_AIR, &block));
    assert_false(karst_blocks_get(blocks, COUNT + 1, &block));
    karst_blocks_destroy(blocks);
}

TEST(bad_blocks_are_refused) {
    char name[KARST_NAME_MAX + 2] = {0};
    memset(name, 'a', KARST_NAME_MAX + 1);
    karst_blocks *blocks = new_blocks();
    karst_voxel id;
    assert_status(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = NULL), &id), KARST_ERROR_ARGUMENT);
    assert_status(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = ""), &id), KARST_ERROR_ARGUMENT);
    assert_status(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "a", .look = 5), &id), KARST_ERROR_ARGUMENT);
    assert_status(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = name), &id), KARST_ERROR_ARGUMENT);
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = name + 1), &id));
    assert_status(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = name + 1), &id), KARST_ERROR_ARGUMENT);
    assert_int_equal(karst_blocks_last_id(blocks), 1);
    karst_blocks_destroy(blocks);
}

TEST(every_value_has_a_look) {
    karst_blocks *blocks = new_blocks();
    karst_voxel plain;
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "plain"), &plain));
    const uint8_t grey = (uint8_t)karst_blocks_look(blocks, plain);
    assert_int_equal(karst_blocks_look(blocks, plain), KARST_RGB(grey, grey, grey));
    assert_int_equal(karst_blocks_look(blocks, plain + 1), KARST_RGB(255, 0, 255));
    assert_int_equal(karst_blocks_look(blocks, KARST_VOXEL(7, 0, 0, 1)), KARST_VOXEL(7, 0, 0, 1));
    assert_int_equal(karst_blocks_look(blocks, KARST_AIR), KARST_AIR);
    karst_blocks_destroy(blocks);
}

TEST(grids_keep_a_shared_set_alive) {
    karst_blocks *blocks = new_blocks();
    karst_grid *first = new_grid(KARST_DESC(karst_grid_desc, .blocks = blocks));
    karst_grid *second = new_grid(KARST_DESC(karst_grid_desc, .blocks = blocks));
    karst_blocks_destroy(blocks);
    karst_voxel id;
    assert_ok(karst_blocks_add(karst_grid_blocks(first), KARST_DESC(karst_block, .name = "stone"), &id));
    karst_grid_destroy(first);
    assert_int_equal(karst_blocks_find(karst_grid_blocks(second), "stone"), id);
    karst_grid_destroy(second);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_materials_share_an_id_until_the_ids_run_out),
        cmocka_unit_test(a_material_can_be_set_and_an_undefined_one_reads_as_matte),
        cmocka_unit_test(built_in_blocks_have_strengths_and_weights),
        cmocka_unit_test(bad_materials_are_refused_naming_the_field),
        cmocka_unit_test(blocks_count_up_from_one_and_are_found_by_name),
        cmocka_unit_test(bad_blocks_are_refused),
        cmocka_unit_test(every_value_has_a_look),
        cmocka_unit_test(grids_keep_a_shared_set_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
