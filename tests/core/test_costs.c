// An edit costs what it touches. Work is measured in bytes, allocations and callbacks, never in time.
#include "twin.h"

#include <karst/karst.h>

enum { KB = 1000, WIDE = 50000 };

static karst_grid *wide_ground(const karst_allocator *allocator) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .allocator = allocator));
    assert_ok(karst_grid_fill_box(grid, at(-WIDE, -1001, -WIDE), at(WIDE, -3, WIDE), RED, NULL));
    assert_ok(karst_grid_fill_box(grid, at(-WIDE, -2, -WIDE), at(WIDE, -2, WIDE), BLUE, NULL));
    return grid;
}

TEST(a_paste_keeps_what_its_source_shares) {
    karst_grid *source = wide_ground(NULL);
    for (karst_orientation orientation = 0; orientation < 48; orientation += 23) {
        karst_grid *target = new_grid(KARST_DESC(karst_grid_desc, .max_bytes = UINT64_C(20000) * KB));
        const karst_paste_desc *turned = KARST_DESC(karst_paste_desc, .orientation = orientation, .offset = {1, 2, 3});
        assert_ok(karst_grid_paste(target, source, turned, NULL));
        assert_int_equal(karst_grid_count(target), karst_grid_count(source));
        assert_int_equal(stats_of(target).values, 2);
        if (orientation == KARST_UPRIGHT) {
            assert_box_equal(bounds_of(target), between(at(1 - WIDE, -999, 3 - WIDE), at(WIDE + 1, 0, WIDE + 3)));
            assert_int_equal(karst_grid_get(target, at(31234, 0, -777)), BLUE);
            assert_int_equal(karst_grid_get(target, at(31234, -1, -777)), RED);
        }
        karst_grid_destroy(target);
    }
    karst_grid_destroy(source);
}

TEST(a_paste_that_changes_nothing_adds_no_blocks) {
    karst_grid *source = new_grid(NULL);
    karst_grid *target = wide_ground(NULL);
    karst_voxel stone;
    assert_ok(karst_blocks_add(karst_grid_blocks(source), KARST_DESC(karst_block, .name = "stone"), &stone));
    assert_ok(karst_grid_fill_box(source, all(-200), all(-100), stone, NULL));
    assert_ok(karst_grid_paste(target, source, NULL, KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_INTO_AIR)));
    assert_int_equal(karst_blocks_last_id(karst_grid_blocks(target)), 0);
    karst_grid_destroy(source);
    karst_grid_destroy(target);
}

static karst_voxel count_wall(void *walls, karst_ivec3 cell, karst_voxel value) {
    (void)cell;
    (void)value;
    ++*(int *)walls;
    return BLUE;
}

TEST(walls_cost_their_area_not_the_volume_of_the_carve) {
    const karst_voxel ore = KARST_RGB(1, 2, 3);
    karst_grid *grid = wide_ground(NULL);
    assert_ok(karst_grid_set(grid, at(255, -500, 0), ore, NULL));
    int walls = 0;
    assert_ok(karst_grid_fill_box(grid, all(-WIDE), all(WIDE), KARST_AIR,
                                  KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_REPLACE, .match = ore,
                                             .wall_color = count_wall, .user = &walls)));
    assert_int_equal(walls, 6);
    assert_int_equal(karst_grid_get(grid, at(256, -500, 0)), BLUE);
    karst_grid_destroy(grid);
}

TEST(carving_the_air_over_a_wide_floor_allocates_nothing) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_grid *grid = wide_ground(&allocator.interface);
    const size_t calls = allocator.calls;
    assert_ok(karst_grid_fill_box(grid, at(-WIDE, -1, -WIDE), all(WIDE), KARST_AIR, NULL));
    assert_int_equal(allocator.calls, calls);
    karst_grid_destroy(grid);
}

TEST(single_writes_pack_as_they_go) {
    const karst_box cube = between(all(0), at(127, 63, 63));
    karst_grid *grid = new_grid(NULL);
    karst_ivec3 cell = cube.min;
    for (size_t i = 0; i < box_volume(cube); i++, cell = box_next(cube, cell))
        assert_ok(karst_grid_set(grid, cell, RED, NULL));
    assert_int_equal(karst_grid_count(grid), box_volume(cube));
    assert_in_range(stats_of(grid).bytes, 1, box_volume(cube) * sizeof(karst_voxel) / 3);
    karst_grid_destroy(grid);
}

TEST(a_grid_at_its_memory_limit_still_saves_and_packs) {
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .max_bytes = UINT64_C(300) * KB));
    rng random = {1};
    karst_status status = KARST_OK;
    while (status == KARST_OK) status = karst_grid_set(grid, random_cell(&random, cube_around(all(0), 100)), RED, NULL);
    assert_int_equal(status, KARST_ERROR_LIMIT);
    const uint64_t count = karst_grid_count(grid), full = stats_of(grid).allocated_bytes;

    const bytes saved = encoded(grid);
    free(saved.data);
    assert_int_equal(stats_of(grid).allocated_bytes, full);
    assert_ok(karst_grid_pack(grid));
    assert_int_equal(karst_grid_count(grid), count);
    assert_in_range(stats_of(grid).allocated_bytes, 1, full / 2);
    karst_grid_destroy(grid);
}

TEST(a_few_entities_with_high_indices_are_cheap_to_query_and_step) {
    test_allocator counted;
    test_allocator_init(&counted);
    karst_scene *scene;
    karst_grid_id shown;
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_set(grid, all(0), RED, NULL));
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = &counted.interface), &scene));
    assert_ok(karst_scene_add_grid(scene, grid, NULL, &shown));
    // An index of 0 asks for a new one. Each entity is nearer the ray's start than those before.
    const uint64_t indices[] = {16777000, 0, 5000000, 5000001, 0, 200, 16777215};
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        karst_entity entity = {indices[i] ? UINT64_C(1) << 32 | indices[i] : 0};
        const karst_transform placed = {{(double)i, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        assert_ok(
            karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .id = entity, .transform = &placed), &entity));
        assert_ok(karst_entity_show(scene, entity, shown, 1));
        karst_scene_hit hit;
        assert_ok(karst_scene_raycast(scene, &(karst_ray){{99, 0.5, 0.5}, {-1, 0, 0}, 0}, &hit, NULL));
        assert_int_equal(hit.entity.id, entity.id);
    }
    karst_physics *physics;
    assert_ok(karst_physics_create(scene, NULL, &physics));
    assert_ok(karst_physics_step(physics, 1 / 60.0));
    karst_physics_destroy(physics);
    assert_in_range(counted.peak_bytes, 1, 32000 * KB);
    karst_scene_destroy(scene);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paste_keeps_what_its_source_shares),
        cmocka_unit_test(a_paste_that_changes_nothing_adds_no_blocks),
        cmocka_unit_test(walls_cost_their_area_not_the_volume_of_the_carve),
        cmocka_unit_test(carving_the_air_over_a_wide_floor_allocates_nothing),
        cmocka_unit_test(single_writes_pack_as_they_go),
        cmocka_unit_test(a_grid_at_its_memory_limit_still_saves_and_packs),
        cmocka_unit_test(a_few_entities_with_high_indices_are_cheap_to_query_and_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
