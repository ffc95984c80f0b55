// Ground queries give the voxels of a dense array and of a baked grid, whether or not the place is loaded.
#include "marcher.h"
#include "realm.h"
#include "terrain.h"

#include <math.h>

static karst_ground ground_from(const karst_grid *grid, karst_ivec3 from) {
    karst_ground ground = {.struct_size = sizeof ground};
    assert_ok(karst_grid_ground(grid, from, &ground));
    return ground;
}

static karst_hit cast(const karst_grid *grid, karst_ray ray) {
    karst_hit hit;
    assert_ok(karst_grid_raycast(grid, &ray, &hit));
    return hit;
}

/// It ends within `reach` of the middle of a cell.
static karst_ray ray_near(rng *random, karst_ivec3 cell, double reach) {
    const double spread = reach / 3;
    karst_ray ray = {.max_distance = (float)(reach - spread)};
    ray.origin.x = cell.x + rng_real(random, -spread, spread);
    ray.origin.y = cell.y + rng_real(random, -spread, spread);
    ray.origin.z = cell.z + rng_real(random, -spread, spread);
    ray.direction.x = rng_one_in(random, 5) ? 0 : (float)rng_real(random, -1, 1);
    ray.direction.y = (float)rng_real(random, -1, 0.5);
    ray.direction.z = rng_one_in(random, 5) ? 0 : (float)rng_real(random, -1, 1);
    return ray;
}

static void check_cells(rng *random, const karst_grid *grid, const dense *model) {
    karst_ivec3 cells[40];
    karst_voxel values[COUNT_OF(cells)];
    for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = random_cell(random, model->box);
    karst_grid_get_many(grid, cells, COUNT_OF(cells), values);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        assert_int_equal(values[i], dense_get(model, cells[i]));
        assert_int_equal(karst_grid_get(grid, cells[i]), values[i]);
        assert_int_equal(karst_grid_is_solid(grid, cells[i]), values[i] != KARST_AIR);
        karst_ivec3 top = cells[i];
        while (top.y >= model->box.min.y && !dense_get(model, top)) top.y--;
        if (top.y < model->box.min.y) continue;
        const karst_ground ground = ground_from(grid, cells[i]);
        assert_int_equal(ground.top_y, top.y);
        assert_int_equal(ground.top, dense_get(model, top));
        assert_int_equal(ground.ground, ground.top);
        assert_true(ground.height == top.y + 1);
    }
}

static void check_rays(rng *random, const karst_grid *grid, const dense *model, karst_ivec3 middle) {
    karst_ray rays[60];
    karst_hit hits[COUNT_OF(rays)];
    uint8_t blocked[COUNT_OF(rays)];
    for (size_t i = 0; i < COUNT_OF(rays); i++) rays[i] = ray_near(random, middle, 23);
    assert_ok(karst_grid_trace(grid, rays, COUNT_OF(rays), hits, NULL));
    assert_ok(karst_grid_trace_any(grid, rays, COUNT_OF(rays), blocked, NULL));
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        const karst_hit single = cast(grid, rays[i]);
        check_hit(model, &rays[i], &single, 0);
        assert_true(hits_agree(&single, &hits[i]));
        assert_int_equal(blocked[i], single.value != KARST_AIR);
    }
}

TEST(queries_equal_the_model_whatever_is_loaded) {
    const karst_ivec3 sites[] = {all(0), all(KARST_COORD_MAX - 24), all(24 - KARST_COORD_MAX)};
    rng random = {1};
    for (size_t site = 0; site < COUNT_OF(sites); site++) {
        realm *world = realm_create((realm_desc){.base = sites[site].y + ACROSS_CUBES});
        dense model = hills_dense(&world->ground, cube_around(sites[site], 24));
        for (int i = 0; i < 20; i++) {
            check_cells(&random, world->grid, &model);
            check_rays(&random, world->grid, &model, sites[site]);
            dense part = dense_copy(&model, random_box(&random, model.box));
            karst_grid *copy;
            assert_ok(karst_grid_copy(world->grid, &part.box, &copy));
            assert_null(karst_grid_generator(copy));
            assert_true(grid_matches(copy, &part));
            karst_grid_destroy(copy);
            dense_destroy(&part);

            edit change = site == 0 && i % 4 == 3
                              ? world_shape_random(&random, model.box)
                              : world_edit_random(&random, edit_random_kind(&random), box_grown(model.box, -3));
            assert_ok(edit_apply_to_grid(&change, world->grid, NULL));
            edit_apply_to_dense(&change, &model);
            edit_destroy(&change);
            realm_wander(world, &random, model.box);
        }
        dense_destroy(&model);
        realm_destroy(world);
    }
}

TEST(natural_ground_answers_as_its_baked_grid) {
    karst_generator *generator = terrain_create("natural", "seed=5 land=30");
    karst_grid *baked, *grid;
    assert_ok(karst_grid_generate(generator, (karst_box){{-128, -128, -128}, {127, 383, 127}}, NULL, &baked));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    rng random = {2};
    size_t covered = 0;
    for (int i = 0; i < 2000; i++) {
        karst_ivec3 cell = random_cell(&random, cube_around(all(0), 30));
        cell.y = KARST_COORD_MAX;
        const karst_ground found = ground_from(grid, cell), expected = ground_from(baked, cell);
        assert_memory_equal(&found, &expected, sizeof found);
        assert_int_equal(karst_grid_get(baked, at(cell.x, found.top_y, cell.z)), found.top);
        assert_int_equal(karst_grid_get(baked, at(cell.x, found.top_y + 1, cell.z)), KARST_AIR);
        covered += found.top != found.ground;

        const karst_ray ray = ray_near(&random, at(cell.x, found.top_y + 20, cell.z), 90);
        const karst_hit hit = cast(grid, ray), baked_hit = cast(baked, ray);
        assert_true(hits_agree(&hit, &baked_hit));
        assert_true(hit.distance == baked_hit.distance || fabs(hit.distance - baked_hit.distance) < 1e-4);
    }
    assert_true(covered > 0); // By water or a plant.
    karst_grid_destroy(grid);
    karst_grid_destroy(baked);
    karst_generator_destroy(generator);
}

TEST(the_ground_is_the_top_of_what_collides) {
    realm *world = realm_create((realm_desc){0});
    karst_blocks *blocks = karst_grid_blocks(world->grid);
    const karst_block_box half = {{0, 0, 0}, {16, 8, 16}};
    karst_voxel slab, mist;
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "slab", .boxes = &half, .box_count = 1), &slab));
    assert_ok(
        karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "mist", .flags = KARST_BLOCK_NO_COLLISION), &mist));
    assert_ok(karst_grid_set(world->grid, at(3, 7000000, 3), slab, NULL));
    assert_ok(karst_grid_fill_box(world->grid, at(0, 8000000, 0), at(9, 8020000, 9), mist, NULL));
    const karst_ground ground = ground_from(world->grid, at(3, KARST_COORD_MAX, 3));
    assert_true(ground.top == mist && ground.top_y == 8020000);
    assert_true(ground.ground == slab && ground.height == 7000000.5);

    assert_ok(karst_grid_clear(world->grid, NULL));
    const karst_ground none = ground_from(world->grid, at(20, KARST_COORD_MAX, 20));
    assert_true(!none.top && !none.ground && none.height == -INFINITY);
    realm_destroy(world);
}

TEST(the_cache_is_used_and_stays_bounded) {
    enum { CACHE_BYTES = 64 << 10 };
    realm *world = realm_create((realm_desc){.cache_bytes = CACHE_BYTES});
    for (int32_t x = 0; x < 100 * CUBE; x += CUBE / 2) {
        assert_true(ground_from(world->grid, at(x, 999, x / CUBE)).height == hills_height(&world->ground, x, x / CUBE));
        assert_true(world_stats(world->grid).cache_bytes <= CACHE_BYTES);
    }
    assert_int_equal(world->ground.call_count, 100);
    for (int32_t y = 1; y < 2000; y++) assert_int_equal(karst_grid_get(world->grid, at(0, -y * CUBE, 0)), HILLS_ROCK);
    assert_true(world->allocator.live_bytes < 2 * CACHE_BYTES);
    realm_destroy(world);
}

TEST(rays_skip_the_sky_and_always_end) {
    realm *world = realm_create((realm_desc){0});
    assert_false(cast(world->grid, (karst_ray){{0, 100, 0}, {0.3F, 0.01F, 1}, 0}).value);
    assert_false(cast(world->grid, (karst_ray){{0, 100, 0}, {1, 0, 0}, 0}).value);
    assert_false(cast(world->grid, (karst_ray){{0, 1e30, 0}, {0, 1, 0}, 0}).value);
    assert_int_equal(world->ground.call_count, 0);
    assert_in_range(world->ground.questions, 1, 2000);
    const karst_hit landing = cast(world->grid, (karst_ray){{5.5, 4e9, 5.5}, {0, -1, 0}, 0});
    assert_cell_equal(landing.cell, at(5, hills_height(&world->ground, 5, 5) - 1, 5));
    assert_int_equal(landing.face, KARST_FACE_POS_Y);
    assert_ok(karst_grid_set(world->grid, at(900000000, 100, 0), RED, NULL));
    assert_int_equal(cast(world->grid, (karst_ray){{0, 100.5, 0.5}, {1, 0, 0}, 0}).value, RED);
    realm_destroy(world);
}

TEST(a_ray_along_an_endless_tunnel_misses_or_gives_up) {
    realm *world = realm_create((realm_desc){0});
    karst_hit hit;
    assert_ok(karst_grid_fill_box(world->grid, at(0, -32, 16), at(KARST_COORD_MAX, -17, 31), KARST_AIR, NULL));
    assert_false(cast(world->grid, (karst_ray){{9, -20, 20}, {1, 0, 0}, 0}).value);
    assert_ok(karst_grid_fill_capsule(world->grid, at(0, -99, 9), at(1000000, -99, 9), 1, KARST_AIR, NULL));
    assert_false(cast(world->grid, (karst_ray){{9, -98.5, 9.5}, {1, 0, 0}, 500}).value);
    assert_status(karst_grid_raycast(world->grid, &(karst_ray){{9, -98.5, 9.5}, {1, 0, 0}, 0}, &hit),
                  KARST_ERROR_LIMIT);
    assert_error_mentions("max_distance");
    realm_destroy(world);
}

TEST(a_failing_generator_is_reported_and_not_remembered) {
    realm *world = realm_create((realm_desc){0});
    karst_voxel value;
    karst_hit hit;
    world->ground.failing = true;
    assert_status(karst_grid_read(world->grid, cube_around(all(0), 0), &value, 1), KARST_ERROR_IO);
    assert_status(karst_grid_raycast(world->grid, &(karst_ray){{0, 99, 0}, {0, -1, 0}, 0}, &hit), KARST_ERROR_IO);
    assert_status(karst_grid_ground(world->grid, all(99), KARST_DESC(karst_ground, .top = 0)), KARST_ERROR_IO);
    assert_int_equal(karst_grid_get(world->grid, all(0)), KARST_AIR);
    world->ground.failing = false;
    assert_status(karst_stream_pump(world->stream, NULL), KARST_ERROR_IO);
    assert_ok(karst_stream_pump(world->stream, NULL));
    assert_int_equal(karst_grid_get(world->grid, all(0)), HILLS_ROCK);
    realm_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_equal_the_model_whatever_is_loaded),
        cmocka_unit_test(natural_ground_answers_as_its_baked_grid),
        cmocka_unit_test(the_ground_is_the_top_of_what_collides),
        cmocka_unit_test(the_cache_is_used_and_stays_bounded),
        cmocka_unit_test(rays_skip_the_sky_and_always_end),
        cmocka_unit_test(a_ray_along_an_endless_tunnel_misses_or_gives_up),
        cmocka_unit_test(a_failing_generator_is_reported_and_not_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
