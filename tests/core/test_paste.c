// Pasting: orientations, boxes, and what happens to materials and blocks on the way.
#include "twin.h"

static karst_ivec3 pasted_place(karst_ivec3 cell, karst_orientation orientation) {
    karst_grid *source = new_grid(NULL);
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_set(source, cell, RED, NULL));
    assert_ok(karst_grid_paste(grid, source, KARST_DESC(karst_paste_desc, .orientation = orientation), NULL));
    const karst_ivec3 place = bounds_of(grid).min;
    karst_grid_destroy(source);
    karst_grid_destroy(grid);
    return place;
}

TEST(the_named_orientations_do_what_they_say) {
    assert_cell_equal(pasted_place(at(1, 2, 3), KARST_UPRIGHT), at(1, 2, 3));
    assert_cell_equal(pasted_place(at(1, 2, 3), KARST_MIRROR_X), at(-2, 2, 3));
    assert_cell_equal(pasted_place(at(1, 2, 3), KARST_MIRROR_Y), at(1, -3, 3));
    assert_cell_equal(pasted_place(at(1, 2, 3), KARST_MIRROR_Z), at(1, 2, -4));
    assert_cell_equal(pasted_place(at(1, 2, 3), KARST_TURN_Y_90), at(3, 2, -2));
    assert_cell_equal(pasted_place(at(1, 2, 3), KARST_TURN_Y_180), at(-2, 2, -4));
    assert_cell_equal(pasted_place(at(1, 2, 3), KARST_TURN_Y_270), at(-4, 2, 1));
}

TEST(all_48_orientations_match_a_dense_array_aligned_or_not) {
    static const karst_ivec3 offsets[] = {{0, 0, 0}, {256, -64, 16}, {-251, 3, 62}};
    twin *source = twin_create_scene(between(at(-9, -14, -5), at(20, 9, 13)), FORM_PACKED_THEN_EDITED, 1);
    for (karst_orientation orientation = 0; orientation < 48; orientation++) {
        for (size_t i = 0; i < COUNT_OF(offsets); i++) {
            const karst_paste_desc *paste =
                KARST_DESC(karst_paste_desc, .orientation = orientation, .offset = offsets[i]);
            twin *target = twin_create(cube_around(offsets[i], 21), NULL);
            assert_ok(karst_grid_paste(target->grid, source->grid, paste, NULL));
            edit_apply_to_dense(&(edit){.kind = EDIT_PASTE, .array = source->array, .paste = *paste}, &target->array);
            assert_twins_match(target);
            twin_destroy(target);
        }
    }
    assert_twins_match(source);
    twin_destroy(source);
}

TEST(pasted_air_carves_only_within_the_bounds_of_the_source) {
    karst_grid *source = new_grid(NULL);
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_fill_box(grid, all(0), all(9), GREEN, NULL));
    assert_ok(karst_grid_paste(grid, source, KARST_DESC(karst_paste_desc, .flags = KARST_PASTE_AIR), NULL));
    assert_int_equal(karst_grid_count(grid), 1000);

    assert_ok(karst_grid_set_many(source, (karst_ivec3[]){all(2), all(4)}, (karst_voxel[]){RED, RED}, 2, NULL));
    assert_ok(karst_grid_paste(grid, source, KARST_DESC(karst_paste_desc, .flags = KARST_PASTE_AIR), NULL));
    assert_int_equal(karst_grid_count(grid), 1000 - 27 + 2);
    karst_grid_destroy(source);
    karst_grid_destroy(grid);
}

TEST(a_paste_outlives_its_source_and_its_allocator) {
    twin *source = twin_create_scene(site_room(0, 32), FORM_PACKED, 2);
    dense expected = dense_copy(&source->array, source->array.box);
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_paste(grid, source->grid, NULL, NULL));
    twin_destroy(source);
    assert_true(grid_matches(grid, &expected));
    dense_destroy(&expected);
    karst_grid_destroy(grid);
}

static uint32_t add_metal(karst_grid *grid, float smoothness) {
    uint32_t id;
    const karst_material *metal = KARST_DESC(karst_material, .metal = 1, .smoothness = smoothness);
    assert_ok(karst_blocks_add_material(karst_grid_blocks(grid), metal, &id));
    return id;
}

static karst_voxel add_block(karst_grid *grid, const char *name, karst_voxel look) {
    karst_voxel id;
    assert_ok(karst_blocks_add(karst_grid_blocks(grid), KARST_DESC(karst_block, .name = name, .look = look), &id));
    return id;
}

static float smoothness_at(const karst_grid *grid, karst_ivec3 cell) {
    const karst_voxel look = karst_blocks_look(karst_grid_blocks(grid), karst_grid_get(grid, cell));
    karst_material material = {.struct_size = sizeof material};
    assert_true(karst_blocks_material(karst_grid_blocks(grid), look >> 24, &material));
    return material.smoothness;
}

TEST(materials_are_matched_by_their_properties) {
    karst_grid *source = new_grid(NULL);
    karst_grid *grid = new_grid(NULL);
    const uint32_t new_to_grid = add_metal(source, 0.25F);
    const uint32_t in_both = add_metal(source, 0.5F);
    const uint32_t in_grid = add_metal(grid, 0.5F);
    const karst_voxel values[] = {KARST_VOXEL(new_to_grid, 1, 2, 3), KARST_VOXEL(in_both, 4, 5, 6),
                                  KARST_VOXEL(77, 7, 8, 9), RED};
    assert_ok(karst_grid_write(source, between(all(0), at(3, 0, 0)), values, 4, NULL));

    assert_ok(karst_grid_paste(grid, source, NULL, NULL));
    assert_true(smoothness_at(grid, all(0)) == 0.25F);
    assert_int_equal(karst_grid_get(grid, all(0)) & 0xFFFFFF, 0x010203);
    assert_int_equal(karst_grid_get(grid, at(1, 0, 0)), KARST_VOXEL(in_grid, 4, 5, 6));
    assert_int_equal(karst_grid_get(grid, at(2, 0, 0)), KARST_VOXEL(77, 7, 8, 9));
    assert_int_equal(karst_grid_get(grid, at(3, 0, 0)), RED);
    karst_grid_destroy(source);
    karst_grid_destroy(grid);
}

TEST(blocks_are_matched_by_name_and_bring_their_materials) {
    karst_grid *source = new_grid(NULL);
    karst_grid *grid = new_grid(NULL);
    const karst_voxel gold = add_block(source, "gold", KARST_VOXEL(add_metal(source, 0.75F), 255, 200, 0));
    const karst_voxel stone = add_block(source, "stone", RED);
    add_block(source, "unused", RED);
    const karst_voxel own_stone = add_block(grid, "stone", BLUE);
    add_metal(grid, 0.125F);
    assert_ok(karst_grid_write(source, between(all(0), at(2, 0, 0)), (karst_voxel[]){gold, stone, 99}, 3, NULL));

    assert_ok(karst_grid_paste(grid, source, NULL, NULL));
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(grid)), 2);
    assert_int_equal(karst_grid_get(grid, all(0)), karst_blocks_find(karst_grid_blocks(grid), "gold"));
    assert_true(smoothness_at(grid, all(0)) == 0.75F);
    assert_int_equal(karst_grid_get(grid, at(1, 0, 0)), own_stone);
    assert_int_equal(karst_blocks_look(karst_grid_blocks(grid), own_stone), BLUE);
    assert_int_equal(karst_grid_get(grid, at(2, 0, 0)), 99);
    karst_grid_destroy(source);
    karst_grid_destroy(grid);
}

TEST(a_paste_that_runs_out_of_materials_changes_nothing) {
    karst_grid *source = new_grid(NULL);
    karst_grid *grid = new_grid(NULL);
    for (int i = 0; i < 254; i++) add_metal(grid, (float)i / 512);
    assert_ok(karst_grid_set(source, all(0), add_block(source, "stone", RED), NULL));
    assert_ok(karst_grid_set(source, all(9), KARST_VOXEL(add_metal(source, 1), 1, 2, 3), NULL));

    assert_status(karst_grid_paste(grid, source, NULL, NULL), KARST_ERROR_LIMIT);
    assert_int_equal(karst_grid_count(grid), 0);
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(grid)), 0);
    karst_grid_destroy(source);
    karst_grid_destroy(grid);
}

TEST(bad_pastes_are_refused) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_set(grid, all(KARST_COORD_MAX), RED, NULL));
    assert_status(karst_grid_paste(grid, grid, KARST_DESC(karst_paste_desc, .orientation = 48), NULL),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("orientation");
    assert_status(karst_grid_paste(grid, grid, KARST_DESC(karst_paste_desc, .orientation = -1), NULL),
                  KARST_ERROR_ARGUMENT);
    assert_status(karst_grid_paste(grid, grid, KARST_DESC(karst_paste_desc, .flags = 2), NULL), KARST_ERROR_ARGUMENT);
    assert_status(karst_grid_paste(grid, NULL, NULL, NULL), KARST_ERROR_ARGUMENT);
    assert_status(karst_grid_paste(grid, grid, KARST_DESC(karst_paste_desc, .offset = all(INT32_MAX)), NULL),
                  KARST_ERROR_LIMIT);
    assert_int_equal(karst_grid_count(grid), 1);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_named_orientations_do_what_they_say),
        cmocka_unit_test(all_48_orientations_match_a_dense_array_aligned_or_not),
        cmocka_unit_test(pasted_air_carves_only_within_the_bounds_of_the_source),
        cmocka_unit_test(a_paste_outlives_its_source_and_its_allocator),
        cmocka_unit_test(materials_are_matched_by_their_properties),
        cmocka_unit_test(blocks_are_matched_by_name_and_bring_their_materials),
        cmocka_unit_test(a_paste_that_runs_out_of_materials_changes_nothing),
        cmocka_unit_test(bad_pastes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
