// Rays through shaped blocks, against the same world made of plain voxels a sixteenth the size.
#include "garden.h"
#include "kernels.h"
#include "shot.h"

#include <math.h>

enum { RAYS = 3000, SCALE = 16 };

static karst_ivec3 scaled(karst_ivec3 cell, const uint8_t offset[3]) {
    return at(cell.x * SCALE + offset[0], cell.y * SCALE + offset[1], cell.z * SCALE + offset[2]);
}

typedef struct enlarging {
    const karst_blocks *blocks;
    karst_grid *large;
} enlarging;

static bool enlarge_cells(void *user, karst_box cells, karst_voxel value) {
    static const karst_block_box whole = {.max = {SCALE, SCALE, SCALE}};
    const enlarging *job = user;
    karst_block block = {.struct_size = sizeof block};
    karst_blocks_get(job->blocks, value, &block);
    const karst_ivec3 size = plus(minus(cells.max, cells.min), all(1));
    for (int32_t i = 0; i < size.x * size.y * size.z; i++) {
        const karst_ivec3 cell = plus(cells.min, at(i % size.x, i / size.x % size.y, i / size.x / size.y));
        for (uint32_t part = 0; part < (block.box_count ? block.box_count : 1); part++) {
            const karst_block_box *box = block.box_count ? &block.boxes[part] : &whole;
            assert_ok(karst_grid_fill_box(job->large, scaled(cell, box->min), minus(scaled(cell, box->max), all(1)),
                                          value, NULL));
        }
    }
    return true;
}

/// Its set is empty, so that every value is a plain cube.
static karst_grid *enlarged(const karst_grid *grid) {
    enlarging job = {karst_grid_blocks(grid), new_grid(NULL)};
    karst_grid_visit(grid, NULL, enlarge_cells, &job);
    return job.large;
}

static bool agrees(const karst_grid *large, karst_ray ray, const karst_hit *hit, double slack) {
    karst_hit expected;
    ray.origin = (karst_dvec3){ray.origin.x * SCALE, ray.origin.y * SCALE, ray.origin.z * SCALE};
    ray.max_distance *= SCALE;
    assert_ok(karst_grid_raycast(large, &ray, &expected));
    if (!expected.value || !hit->value) return expected.value == hit->value;
    const karst_ivec3 inside = minus(expected.cell, scaled(hit->cell, (uint8_t[3]){0}));
    return expected.value == hit->value && expected.face == hit->face &&
           fabs(expected.distance / SCALE - hit->distance) <= slack &&
           cells_equal(greatest(least(inside, all(SCALE - 1)), all(0)), inside);
}

/// Some rays run along an axis or a plane, and so keep a coordinate that is a whole sixteenth.
static karst_ray random_ray(rng *random, karst_ivec3 center) {
    double origin[3] = {center.x, center.y, center.z};
    float direction[3];
    const uint32_t moving = 1 + rng_below(random, 12);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const bool moves = moving > 7 || moving >> axis & 1;
        direction[axis] = moves ? (float)rng_real(random, -1, 1) : 0;
        origin[axis] += moves ? rng_real(random, -6, 6) : rng_between(random, -5 * SCALE, 5 * SCALE) / (double)SCALE;
    }
    return (karst_ray){{origin[0], origin[1], origin[2]},
                       {direction[0], direction[1], direction[2]},
                       rng_one_in(random, 4) ? 2.5F : 0};
}

static void check_kernels(const karst_grid *grid, const karst_ray *rays, const karst_hit *expected) {
    static karst_hit hits[RAYS];
    static uint8_t blocked[RAYS];
    FOR_EACH_KERNEL(kernel) {
        const karst_trace_desc *desc = KARST_DESC(karst_trace_desc, .kernel = kernel);
        assert_ok(karst_grid_trace(grid, rays, RAYS, hits, desc));
        assert_memory_equal(hits, expected, sizeof hits);
        assert_ok(karst_grid_trace_any(grid, rays, RAYS, blocked, desc));
        for (int i = 0; i < RAYS; i++) assert_int_equal(blocked[i], hits[i].value != KARST_AIR);
    }
}

TEST(rays_hit_shapes_where_they_hit_small_voxels) {
    static karst_ray rays[RAYS];
    static karst_hit hits[RAYS];
    for (uint32_t seed = 0; seed < 4; seed++) {
        rng random = {seed};
        const karst_ivec3 center = seed < 2 ? all(0) : at(-12345678, 65536, 7654321);
        karst_grid *grid = garden_create(cube_around(center, 4), 3, seed), *large = enlarged(grid);
        int wrong = 0, shaped = 0, inside = 0;
        for (int i = 0; i < RAYS; i++) {
            rays[i] = random_ray(&random, center);
            assert_ok(karst_grid_raycast(grid, &rays[i], &hits[i]));
            wrong += !agrees(large, rays[i], &hits[i], 1e-9);
            shaped += hits[i].value == SLAB || hits[i].value == CAIRN;
            inside += hits[i].value == SLAB && hits[i].face == KARST_FACE_NONE;
        }
        assert_in_range(wrong, 0, 2);
        assert_true(shaped > RAYS / 30 && inside > 0);
        check_kernels(grid, rays, hits);
        karst_grid_destroy(large);
        karst_grid_destroy(grid);
    }
}

TEST(cameras_hit_shapes_where_they_hit_small_voxels) {
    enum { WIDTH = 61, HEIGHT = 43 };
    karst_grid *grid = garden_create(cube_around(all(0), 4), 2, 5), *large = enlarged(grid);
    const karst_camera cameras[] = {
        {sizeof *cameras, .eye = {9.13, 7.71, -8.37}},
        {sizeof *cameras, .eye = {0.3137, 0.7719, 0.4391}, .target = {3.17, -1.09, 1.31}, .fov_degrees = 100},
        {sizeof *cameras, KARST_ORTHOGRAPHIC, .eye = {-9.13, 3.71, 8.37}, .view_height = 9.7},
        {sizeof *cameras, KARST_ORTHOGRAPHIC, .eye = {0.013, 0.021, 20}, .target = {0.013, 0.021, 0},
         .view_height = 9.7}};
    for (size_t view = 0; view < COUNT_OF(cameras); view++) {
        karst_hit_planes shot = shot_take(grid, &cameras[view], WIDTH, HEIGHT, NULL);
        FOR_EACH_KERNEL(kernel) {
            karst_hit_planes other =
                shot_take(grid, &cameras[view], WIDTH, HEIGHT, KARST_DESC(karst_trace_desc, .kernel = kernel));
            assert_true(shots_equal(&shot, &other));
            shot_destroy(&other);
        }
        int wrong = 0;
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            const int row = pixel / WIDTH;
            const karst_hit hit = shot_hit(&shot, (size_t)pixel);
            karst_ray ray;
            assert_ok(karst_camera_ray(&cameras[view], WIDTH, HEIGHT, pixel % WIDTH + 0.5, row + 0.5, &ray));
            wrong += !agrees(large, ray, &hit, 1e-4);
        }
        assert_in_range(wrong, 0, 2);
        shot_destroy(&shot);
    }
    karst_grid_destroy(large);
    karst_grid_destroy(grid);
}

/// Such tiles go as batches, which must give the plain kernel's bits.
TEST(every_kernel_hits_the_same_shapes_where_pixels_are_voxels_apart) {
    enum { WIDTH = 21, HEIGHT = 19 };
    karst_grid *grid = garden_create(cube_around(all(0), 24), 9, 6);
    const karst_camera cameras[] = {
        {sizeof *cameras, .eye = {91.3, 77.1, -83.7}, .fov_degrees = 34},
        {sizeof *cameras, .eye = {0, 120, 0}, .fov_degrees = 40},
        {sizeof *cameras, KARST_ORTHOGRAPHIC, .eye = {-9.13, 3.71, 8.37}, .view_height = 70},
        {sizeof *cameras, KARST_ORTHOGRAPHIC, .eye = {0, 0, 40}, .view_height = 4 * HEIGHT}};
    for (size_t view = 0; view < COUNT_OF(cameras); view++) {
        karst_hit_planes plain =
            shot_take(grid, &cameras[view], WIDTH, HEIGHT, KARST_DESC(karst_trace_desc, .kernel = KARST_KERNEL_PLAIN));
        int hits = 0;
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) hits += plain.values[pixel] != KARST_AIR;
        assert_in_range(hits, WIDTH * HEIGHT / 10, WIDTH * HEIGHT - 1);
        FOR_EACH_KERNEL(kernel) {
            karst_hit_planes other =
                shot_take(grid, &cameras[view], WIDTH, HEIGHT, KARST_DESC(karst_trace_desc, .kernel = kernel));
            assert_true(shots_equal(&plain, &other));
            shot_destroy(&other);
        }
        shot_destroy(&plain);
    }
    karst_grid_destroy(grid);
}

TEST(a_ray_along_the_top_of_a_slab_passes_and_one_that_starts_on_it_hits) {
    karst_grid *grid = garden_create(cube_around(all(0), 0), 1, 0);
    karst_hit hit;
    assert_ok(karst_grid_set(grid, all(0), SLAB, NULL));
    assert_ok(karst_grid_raycast(grid, &(karst_ray){{-1, 0.5, 0.5}, {1, 0, 0}, 0}, &hit));
    assert_int_equal(hit.value, KARST_AIR);
    assert_ok(karst_grid_raycast(grid, &(karst_ray){{0.5, 0.5, 0.5}, {0, -1, 0}, 0}, &hit));
    assert_true(hit.face == KARST_FACE_POS_Y && hit.distance == 0);
    assert_ok(karst_grid_raycast(grid, &(karst_ray){{0.5, 0.5, 0.5}, {0.1F, 1, 0}, 0}, &hit));
    assert_int_equal(hit.value, KARST_AIR);
    assert_ok(karst_grid_raycast(grid, &(karst_ray){{0.5, 3, 0.5}, {0, -1, 0}, 0}, &hit));
    assert_true(hit.face == KARST_FACE_POS_Y && hit.distance == 2.5);
    karst_grid_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_hit_shapes_where_they_hit_small_voxels),
        cmocka_unit_test(cameras_hit_shapes_where_they_hit_small_voxels),
        cmocka_unit_test(every_kernel_hits_the_same_shapes_where_pixels_are_voxels_apart),
        cmocka_unit_test(a_ray_along_the_top_of_a_slab_passes_and_one_that_starts_on_it_hits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
