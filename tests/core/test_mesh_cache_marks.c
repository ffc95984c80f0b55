// Which sections a change marks, and which it leaves alone.
#include "cache_host.h"
#include "support/allocator.h"

static const karst_mesh_desc packed = {.struct_size = sizeof packed, .flags = KARST_MESH_PACKED};
static const karst_mesh_desc shaded = {.struct_size = sizeof shaded, .flags = KARST_MESH_PACKED | KARST_MESH_OCCLUSION};

/// One voxel in the middle of each of 3x3x3 sections, so that all have meshes.
static karst_grid *lattice(int32_t side) {
    karst_grid *grid = new_grid(NULL);
    const karst_box sections = cube_around(all(0), 1);
    FOR_EACH_CELL(index, sections) {
        const karst_ivec3 corner = at(index.x * side, index.y * side, index.z * side);
        assert_ok(karst_grid_set(grid, plus(corner, all(side / 2)), GREEN, NULL));
    }
    return grid;
}

static void check_marks_of_each_place(int32_t side, const karst_mesh_desc *desc) {
    karst_grid *grid = lattice(side);
    cache_host host = host_create(KARST_DESC(karst_mesh_cache_desc, .section_side = (uint32_t)side));
    host_add_profile(&host, desc);
    assert_int_equal(host_flush(&host, grid), 27);
    const int32_t places[] = {0, 1, side - 2, side - 1};
    const karst_box choices = {all(0), all(3)};
    FOR_EACH_CELL(choice, choices) {
        const uint32_t borders = (uint32_t)((choice.x % 3 == 0) + (choice.y % 3 == 0) + (choice.z % 3 == 0));
        assert_ok(karst_grid_set(grid, at(places[choice.x], places[choice.y], places[choice.z]), RED, NULL));
        assert_int_equal(host_flush(&host, grid), desc == &shaded ? 1U << borders : 1 + borders);
    }
    host_destroy(&host);
    karst_grid_destroy(grid);
}

TEST(an_edit_marks_its_section_and_the_neighbours_that_read_it) {
    for (int32_t side = 16; side <= 64; side *= 2) {
        check_marks_of_each_place(side, &packed);
        check_marks_of_each_place(side, &shaded);
    }
}

TEST(a_thousand_edits_make_one_rebuild) {
    karst_grid *grid = lattice(32);
    cache_host host = host_create(NULL);
    host_add_profile(&host, NULL);
    host_flush(&host, grid);
    const karst_box edited = {all(1), all(10)};
    FOR_EACH_CELL(cell, edited) {
        assert_ok(karst_grid_set(grid, cell, RED, NULL));
        assert_int_equal(host_mark(&host, grid), 1);
    }
    assert_int_equal(host_flush(&host, grid), 1);
    assert_int_equal(host.changes[KARST_SECTION_REPLACED], 1);
    host_destroy(&host);
    karst_grid_destroy(grid);
}

TEST(what_changes_no_voxel_marks_nothing) {
    karst_grid *grid = lattice(32);
    assert_ok(karst_grid_fill_ball(grid, all(0), 40, RED, NULL));
    test_allocator allocator;
    test_allocator_init(&allocator);
    cache_host host = host_create(KARST_DESC(karst_mesh_cache_desc, .allocator = &allocator.interface));
    host_add_profile(&host, &shaded);
    host_flush(&host, grid);

    const size_t calls = allocator.calls;
    assert_ok(karst_mesh_cache_update(host.cache, grid, NULL));
    assert_int_equal(allocator.calls, calls);
    assert_ok(karst_grid_pack(grid));
    assert_int_equal(host_mark(&host, grid), 0);
    reload(&grid, NULL);
    assert_int_equal(host_mark(&host, grid), 0);
    assert_ok(karst_grid_set(grid, all(0), BLUE, NULL));
    assert_ok(karst_grid_set(grid, all(0), RED, NULL));
    assert_int_equal(host_mark(&host, grid), 0);
    host_destroy(&host);
    karst_grid_destroy(grid);
}

static void set_block(karst_blocks *blocks, karst_voxel id, const karst_block *block) {
    assert_ok(karst_blocks_set(blocks, id, block));
}

TEST(a_block_set_marks_only_where_a_mesh_would_differ) {
    enum { GRASS = 1, DIRT, UNUSED };
    karst_grid *grid = lattice(32);
    karst_blocks *blocks = karst_grid_blocks(grid);
    static const uint8_t pixels[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    karst_texture texture = {.struct_size = sizeof texture, .name = "a", .width = 1, .height = 1, .pixels = pixels};
    karst_block grass = {.struct_size = sizeof grass, .name = "grass", .covered = DIRT};
    assert_ok(karst_blocks_add_texture(blocks, &texture, &grass.textures[3]));
    set_block(blocks, DIRT, KARST_DESC(karst_block, .name = "dirt"));
    set_block(blocks, GRASS, &grass);
    assert_ok(karst_grid_set(grid, all(5), GRASS, NULL));
    assert_ok(karst_grid_set(grid, all(-5), KARST_VOXEL(9, 1, 2, 3), NULL));
    cache_host host = host_create(NULL);
    host_add_profile(&host, NULL);
    host_flush(&host, grid);

    grass.name = "lawn", grass.glow = 2, grass.flags = KARST_BLOCK_LIQUID;
    grass.tags = (const char *[]){"soft"}, grass.tag_count = 1;
    set_block(blocks, GRASS, &grass);
    texture.pixels = pixels + 4;
    assert_ok(karst_blocks_set_texture(blocks, grass.textures[3], &texture));
    assert_int_equal(host_mark(&host, grid), 0);
    texture.pixels = pixels, texture.frames = 2;
    assert_ok(karst_blocks_set_texture(blocks, grass.textures[3], &texture));
    texture.name = "b";
    assert_ok(karst_blocks_add_texture(blocks, &texture, &grass.textures[0]));
    set_block(blocks, UNUSED, KARST_DESC(karst_block, .name = "unused", .look = RED));
    assert_ok(karst_blocks_set_seed(blocks, 4));
    assert_ok(karst_blocks_set_material(blocks, 9, KARST_DESC(karst_material, .emission = 3)));
    assert_int_equal(host_mark(&host, grid), 0);

    set_block(blocks, GRASS, &grass); // Now with the second texture.
    assert_int_equal(host_flush(&host, grid), 1);
    const karst_block_variant variants[] = {{.look = RED}, {.look = BLUE}};
    set_block(blocks, DIRT, KARST_DESC(karst_block, .name = "dirt", .variants = variants, .variant_count = 2));
    assert_int_equal(host_flush(&host, grid), 1);
    assert_ok(karst_blocks_set_seed(blocks, 5));
    assert_int_equal(host_flush(&host, grid), 1);
    assert_ok(karst_blocks_set_material(blocks, 9, KARST_DESC(karst_material, .transparency = 0.5F)));
    assert_int_equal(host_flush(&host, grid), 1);
    host_destroy(&host);
    karst_grid_destroy(grid);
}

TEST(a_huge_world_costs_only_its_region) {
    karst_grid *grid = new_grid(NULL);
    cache_host host = host_create(KARST_DESC(karst_mesh_cache_desc, .max_sections = 1000));
    const karst_mesh_profile profile = host_add_profile(&host, &packed);
    host_flush(&host, grid);
    assert_ok(karst_grid_fill_box(grid, all(-99995), all(4), RED, NULL));
    assert_status(karst_mesh_cache_flush(host.cache, grid), KARST_ERROR_LIMIT);
    assert_error_mentions("max_sections");
    assert_int_equal(host_stats(&host).waiting, 0);

    karst_box region = {all(-64), all(31)};
    assert_ok(karst_mesh_cache_set_region(host.cache, &region));
    assert_in_range(host_flush(&host, grid), 1, 27);
    assert_int_equal(host.changes[KARST_SECTION_ADDED], 27 - 8);
    assert_ok(karst_grid_fill_box(grid, all(-99995), all(4), BLUE, NULL));
    assert_in_range(host_flush(&host, grid), 1, 27);
    assert_int_equal(host.changes[KARST_SECTION_REPLACED], 27 - 8);

    region.min.x -= 32, region.max.x -= 32;
    assert_ok(karst_mesh_cache_set_region(host.cache, &region));
    assert_int_equal(host_poll(&host), 9);
    assert_in_range(host_flush(&host, grid), 1, 9);
    host_check(&host, profile, &packed, grid, region);
    assert_ok(karst_grid_clear(grid, NULL));
    host_flush(&host, grid);
    assert_int_equal(host.count, 0);
    host_destroy(&host);
    karst_grid_destroy(grid);
}

TEST(the_limit_is_on_one_state_of_the_grid) {
    karst_grid *grid = new_grid(NULL);
    cache_host host = host_create(KARST_DESC(karst_mesh_cache_desc, .max_sections = 2));
    host_add_profile(&host, &packed);
    for (int32_t y = 5; y < 200; y += 64) {
        assert_ok(karst_grid_clear(grid, NULL));
        assert_ok(karst_grid_fill_box(grid, at(5, y, 5), at(40, y, 5), RED, NULL));
        host_flush(&host, grid);
        assert_int_equal(host.count, 2);
    }
    assert_ok(karst_grid_set(grid, all(-100), RED, NULL));
    assert_status(karst_mesh_cache_update(host.cache, grid, NULL), KARST_ERROR_LIMIT);
    assert_int_equal(host_poll(&host), 0);
    host_destroy(&host);
    karst_grid_destroy(grid);
}

TEST(the_farthest_cells_have_meshes) {
    for (int32_t far = -KARST_COORD_MAX, turn = 0; turn < 2; far = -far, turn++) {
        karst_grid *grid = new_grid(NULL);
        cache_host host = host_create(NULL);
        const karst_mesh_profile profile = host_add_profile(&host, &shaded);
        host_flush(&host, grid);
        assert_ok(karst_grid_set(grid, all(far), RED, NULL));
        assert_int_equal(host_flush(&host, grid), 1);
        host_check(&host, profile, &shaded, grid, cube_around(all(far), 0));
        host_destroy(&host);
        karst_grid_destroy(grid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_marks_its_section_and_the_neighbours_that_read_it),
        cmocka_unit_test(a_thousand_edits_make_one_rebuild),
        cmocka_unit_test(what_changes_no_voxel_marks_nothing),
        cmocka_unit_test(a_block_set_marks_only_where_a_mesh_would_differ),
        cmocka_unit_test(a_huge_world_costs_only_its_region),
        cmocka_unit_test(the_limit_is_on_one_state_of_the_grid),
        cmocka_unit_test(the_farthest_cells_have_meshes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
