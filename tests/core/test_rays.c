// Single rays and batches on every kernel, against the marcher and against closed forms.
#include "kernels.h"
#include "marcher.h"
#include "twin.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { BATCH = 1003 }; // No multiple of any lane width.

typedef karst_ray ray_maker(rng *random, karst_box room);

/// Traces rays in every way that the library offers, which must all agree to the bit.
static void trace_every_way(const karst_grid *grid, const karst_ray *rays, size_t count, karst_hit *hits) {
    for (size_t i = 0; i < count; i++) assert_ok(karst_grid_raycast(grid, &rays[i], &hits[i]));
    FOR_EACH_KERNEL(kernel) {
        static karst_hit batch[BATCH];
        static uint8_t blocked[BATCH];
        const karst_trace_desc *desc = KARST_DESC(karst_trace_desc, .kernel = kernel);
        assert_ok(karst_grid_trace(grid, rays, count, batch, desc));
        assert_ok(karst_grid_trace_any(grid, rays, count, blocked, desc));
        for (size_t i = 0; i < count; i++) {
            assert_memory_equal(&batch[i], &hits[i], sizeof *hits);
            assert_int_equal(blocked[i], hits[i].value != KARST_AIR);
        }
    }
}

/// Returns how many rays of a batch rounding took to another cell or face than the marcher's.
static int check_batch(const twin *scene, rng *random, ray_maker *make_ray) {
    static karst_ray rays[BATCH];
    static karst_hit hits[BATCH];
    for (int i = 0; i < BATCH; i++) rays[i] = make_ray(random, scene->array.box);
    trace_every_way(scene->grid, rays, BATCH, hits);
    int inexact = 0;
    int solid = 0;
    for (int i = 0; i < BATCH; i++) {
        inexact += !check_hit(&scene->array, &rays[i], &hits[i], 0);
        solid += hits[i].value != KARST_AIR;
    }
    assert_in_range(solid, BATCH / 20, BATCH - BATCH / 100);
    return inexact;
}

/// Checks a batch at each site, in each form of storage.
static void check_everywhere(ray_maker *make_ray, int most_inexact_in_a_batch) {
    rng random = {1};
    for (int site = 0; site < SITE_COUNT; site++) {
        for (form storage = 0; storage < FORM_COUNT; storage++) {
            twin *scene = twin_create_scene(site_room(site, 40), storage, rng_next(&random));
            assert_in_range(check_batch(scene, &random, make_ray), 0, most_inexact_in_a_batch);
            twin_destroy(scene);
        }
    }
}

static karst_ray random_ray(rng *random, karst_box room) {
    const karst_ivec3 cell = random_cell(random, box_grown(room, 4));
    karst_ray ray = {0};
    ray.origin.x = cell.x + rng_real(random, 0, 1);
    ray.origin.y = cell.y + rng_real(random, 0, 1);
    ray.origin.z = cell.z + rng_real(random, 0, 1);
    ray.direction.x = (float)rng_real(random, -1, 1);
    ray.direction.y = (float)rng_real(random, -1, 1);
    ray.direction.z = (float)rng_real(random, -1, 1);
    return ray;
}

TEST(random_rays_match_the_marcher) { check_everywhere(random_ray, 2); }

static karst_ray short_ray(rng *random, karst_box room) {
    karst_ray ray = random_ray(random, room);
    ray.max_distance = (float)rng_real(random, 0.01, 20);
    return ray;
}

TEST(rays_stop_at_their_max_distance) { check_everywhere(short_ray, 2); }

/// Starts on a face, an edge, a corner or a centre, and runs through more of them. All its arithmetic is exact.
static karst_ray lattice_ray(rng *random, karst_box room) {
    static const float slopes[] = {0.0F, -0.0F, 1, -1, 1, -1, 2, -2, 4, -4};
    const karst_ivec3 cell = random_cell(random, box_grown(room, 2));
    const uint32_t halves = rng_below(random, 8);
    karst_ray ray = {.origin = {cell.x + (halves & 1) / 2.0, cell.y + (halves & 2) / 4.0, cell.z + (halves & 4) / 8.0}};
    while (ray.direction.x == 0 && ray.direction.y == 0 && ray.direction.z == 0) {
        ray.direction.x = slopes[rng_below(random, COUNT_OF(slopes))];
        ray.direction.y = slopes[rng_below(random, COUNT_OF(slopes))];
        ray.direction.z = slopes[rng_below(random, COUNT_OF(slopes))];
    }
    return ray;
}

TEST(rays_through_exact_faces_edges_and_corners_follow_the_stated_rule) { check_everywhere(lattice_ray, 0); }

static karst_ray axis_parallel_ray(rng *random, karst_box room) {
    karst_ray ray = random_ray(random, room);
    float *const components[] = {&ray.direction.x, &ray.direction.y, &ray.direction.z};
    const uint32_t kept = rng_below(random, 3);
    *components[(kept + 1) % 3] *= 0.0F; // This keeps the sign.
    *components[(kept + 2) % 3] *= 0.0F;
    return ray;
}

TEST(axis_parallel_rays_match_the_marcher_exactly) { check_everywhere(axis_parallel_ray, 0); }

static karst_ray grazing_ray(rng *random, karst_box room) {
    static const float slopes[] = {FLT_TRUE_MIN, FLT_MIN, 1e-30F, 1e-12F, 1e-7F, 1e-4F};
    karst_ray ray = random_ray(random, room);
    ray.direction.y = copysignf(slopes[rng_below(random, COUNT_OF(slopes))], ray.direction.y);
    if (rng_one_in(random, 2)) ray.origin.y = floor(ray.origin.y);
    return ray;
}

TEST(rays_that_barely_leave_a_plane_match_the_marcher) { check_everywhere(grazing_ray, 2); }

static karst_ray scaled_ray(rng *random, karst_box room) {
    static const float lengths[] = {1e-42F, 1e-30F, 1e-19F, 1e19F, 1e30F, FLT_MAX};
    karst_ray ray = rng_one_in(random, 2) ? random_ray(random, room) : short_ray(random, room);
    const float scale = lengths[rng_below(random, COUNT_OF(lengths))];
    ray.direction = (karst_vec3){ray.direction.x * scale, ray.direction.y * scale, ray.direction.z * scale};
    return ray;
}

TEST(the_length_of_a_direction_does_not_matter) { check_everywhere(scaled_ray, 2); }

static karst_ray distant_ray(rng *random, karst_box room) {
    karst_ray ray = random_ray(random, room);
    const double back = rng_real(random, 100, 20000);
    ray.origin.x -= back * ray.direction.x;
    ray.origin.y -= back * ray.direction.y;
    ray.origin.z -= back * ray.direction.z;
    return ray;
}

TEST(rays_from_far_away_match_the_marcher) { check_everywhere(distant_ray, BATCH / 50); }

/// As bounce rays do, each starts close to the one before, so that a vector of them shares some or all of its nodes.
static karst_ray neighbouring_ray(rng *random, karst_box room) {
    static karst_dvec3 spot;
    static double spread;
    karst_ray ray = rng_one_in(random, 4) ? short_ray(random, room) : random_ray(random, room);
    if (rng_one_in(random, 30) ||
        fabs(spot.x - ray.origin.x) + fabs(spot.y - ray.origin.y) + fabs(spot.z - ray.origin.z) > 200) {
        spot = ray.origin;
        spread = rng_real(random, 0, 2);
    }
    ray.origin = (karst_dvec3){spot.x + rng_real(random, 0, spread), spot.y, spot.z + rng_real(random, 0, spread)};
    return ray;
}

TEST(rays_from_neighbouring_origins_match_the_marcher) { check_everywhere(neighbouring_ray, 2); }

TEST(every_kernel_treats_origins_a_hair_from_a_plane_alike) {
    static const double hairs[] = {0, DBL_TRUE_MIN, DBL_MIN, 1e-60, FLT_TRUE_MIN, FLT_MIN, 1e-30, DBL_EPSILON / 4, 0.5};
    static karst_ray rays[BATCH];
    static karst_hit hits[BATCH];
    rng random = {7};
    twin *scene = twin_create_scene((karst_box){{-8, -8, -8}, {7, 7, 7}}, 0, 7);
    int solid = 0;
    for (int i = 0; i < BATCH; i++) {
        rays[i] = random_ray(&random, scene->array.box);
        double *const coordinates[] = {&rays[i].origin.x, &rays[i].origin.y, &rays[i].origin.z};
        for (int twice = 0; twice < 2; twice++)
            *coordinates[rng_below(&random, 3)] =
                copysign(hairs[rng_below(&random, COUNT_OF(hairs))], rng_real(&random, -1, 1));
    }
    trace_every_way(scene->grid, rays, BATCH, hits);
    for (int i = 0; i < BATCH; i++) solid += hits[i].value != KARST_AIR;
    assert_true(solid > BATCH / 20);
    twin_destroy(scene);
}

TEST(rays_match_the_marcher_in_a_grid_that_spans_all_space) {
    rng random = {2};
    for (int site = 0; site < 4; site++) {
        twin *scene = twin_create_scene(site_room(site, 40), (form)site, 2);
        assert_ok(karst_grid_set(scene->grid, at(KARST_COORD_MAX, 777777777, -KARST_COORD_MAX), RED, NULL));
        assert_ok(karst_grid_set(scene->grid, at(-KARST_COORD_MAX, -KARST_COORD_MAX, 333333333), RED, NULL));
        assert_in_range(check_batch(scene, &random, random_ray), 0, 2);
        assert_int_equal(check_batch(scene, &random, lattice_ray), 0);
        assert_in_range(check_batch(scene, &random, distant_ray), 0, BATCH / 50);
        twin_destroy(scene);
    }
}

TEST(rays_match_the_marcher_among_large_uniform_regions) {
    rng random = {3};
    twin *scene = twin_create_scene(between(at(-66, -66, -20), at(65, 135, 65)), FORM_EDITED, 3);
    for (int packed = 0; packed < 2; packed++) {
        assert_in_range(check_batch(scene, &random, random_ray), 0, 2);
        assert_int_equal(check_batch(scene, &random, lattice_ray), 0);
        assert_ok(karst_grid_pack(scene->grid));
    }
    twin_destroy(scene);
}

TEST(rays_match_the_marcher_in_content_that_does_not_compress) {
    rng random = {6};
    twin *scene = twin_create_noise(6);
    assert_in_range(check_batch(scene, &random, random_ray), 0, 2);
    assert_int_equal(check_batch(scene, &random, lattice_ray), 0);
    twin_destroy(scene);
}

static karst_hit cast(const karst_grid *grid, karst_dvec3 origin, karst_vec3 direction) {
    karst_hit hit;
    trace_every_way(grid, &(karst_ray){origin, direction, 0}, 1, &hit);
    return hit;
}

static karst_grid *red_box(karst_ivec3 corner, karst_ivec3 opposite) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_fill_box(grid, corner, opposite, RED, NULL));
    return grid;
}

static bool is_hit(karst_hit hit, karst_ivec3 cell, karst_face face, double distance) {
    return hits_agree(&hit, &(karst_hit){.cell = cell, .value = RED, .face = face}) &&
           fabs(hit.distance - distance) <= 1e-6 * distance;
}

TEST(a_zero_component_never_steps) {
    karst_grid *grid = red_box(at(-1, 0, 0), all(0));
    assert_true(is_hit(cast(grid, (karst_dvec3){0, 0.49, -1}, (karst_vec3){-0.0F, 0, 2}), all(0), KARST_FACE_NEG_Z, 1));
    assert_true(isinf(cast(grid, (karst_dvec3){1, 0.49, -1}, (karst_vec3){-0.0F, 0, 2}).distance));
    karst_grid_destroy(grid);
}

TEST(whole_and_negative_origins_start_in_the_cell_ahead) {
    const karst_vec3 right = {1, 0, 0};
    const karst_vec3 left = {-1, 0, 0};
    karst_grid *grid = red_box(all(0), all(0));
    assert_true(is_hit(cast(grid, (karst_dvec3){-0.5, 0.5, 0.5}, right), all(0), KARST_FACE_NEG_X, 0.5));
    assert_true(is_hit(cast(grid, (karst_dvec3){2, 0.5, 0.5}, left), all(0), KARST_FACE_POS_X, 1));
    assert_true(is_hit(cast(grid, (karst_dvec3){1, 0.5, 0.5}, left), all(0), KARST_FACE_POS_X, 0));
    assert_true(isinf(cast(grid, (karst_dvec3){1, 0.5, 0.5}, right).distance));
    assert_true(isinf(cast(grid, (karst_dvec3){0, 0.5, 0.5}, left).distance));
    assert_true(isinf(cast(grid, (karst_dvec3){-1e-300, 0.5, -1}, (karst_vec3){0, 0, 1}).distance));
    karst_grid_destroy(grid);
}

TEST(the_cell_in_front_of_a_hit_is_next_to_it) {
    rng random = {4};
    karst_grid *grid = red_box(all(1), all(1));
    for (int i = 0; i < 1000; i++) {
        // Origin plus distance times direction often lands a hair below y = 2.
        const karst_ray ray = random_ray(&random, between(at(0, 8, 0), at(2, 30, 2)));
        const karst_dvec3 eye = ray.origin;
        const karst_hit hit =
            cast(grid, eye, (karst_vec3){(float)(1.5 - eye.x), (float)(2 - eye.y), (float)(1.5 - eye.z)});
        assert_cell_equal(plus(hit.cell, karst_face_normal(hit.face)), at(1, 2, 1));
    }
    karst_grid_destroy(grid);
}

TEST(no_ray_slips_through_a_diagonal_wall) {
    rng random = {5};
    karst_grid *grid = new_grid(NULL);
    for (int32_t i = -300; i <= 300; i++) assert_ok(karst_grid_set(grid, at(i, -i, 0), RED, NULL));
    for (int i = 0; i < 2000; i++) {
        const double corner = rng_between(&random, -299, 299);
        const karst_vec3 direction = {(float)rng_real(&random, 0.1, 1), 0.5F, 0};
        const double back = rng_real(&random, 10, 1000);
        const karst_dvec3 origin = {corner - back * direction.x, 1 - corner - back * direction.y, 0.5};
        assert_int_equal(cast(grid, origin, direction).value, RED);
    }
    karst_grid_destroy(grid);
}

TEST(a_ray_can_cross_all_space_to_one_voxel) {
    const int32_t end = KARST_COORD_MAX;
    karst_grid *grid = red_box(at(end, -end, 5), at(end, -end, 5));
    assert_ok(karst_grid_set(grid, at(-end, end, 5), RED, NULL));
    const karst_hit across = cast(grid, (karst_dvec3){-end, 0.5 - end, 5.5}, (karst_vec3){1, 0, 0});
    assert_true(is_hit(across, at(end, -end, 5), KARST_FACE_NEG_X, 2.0 * end));
    const karst_hit from_beyond = cast(grid, (karst_dvec3){0.5 - end, 1e15, 5.5}, (karst_vec3){0, -1, 0});
    assert_true(is_hit(from_beyond, at(-end, end, 5), KARST_FACE_POS_Y, 1e15 - end - 1));
    assert_true(isinf(cast(grid, (karst_dvec3){DBL_MAX, -DBL_MAX, 1e300}, (karst_vec3){-1, 1, 0.5F}).distance));
    karst_grid_destroy(grid);
}

TEST(a_huge_box_is_hit_at_the_right_cell_from_outside_and_inside) {
    karst_grid *grid = red_box(all(-65536), all(65535));
    const karst_vec3 slant = {3, -4, 0};
    assert_true(is_hit(cast(grid, (karst_dvec3){100.5, 65576, -7.5}, slant), at(130, 65535, -8), KARST_FACE_POS_Y, 50));
    assert_true(is_hit(cast(grid, (karst_dvec3){-1234.5, 4321.5, 0.5}, slant), at(-1235, 4321, 0), KARST_FACE_NONE, 0));
    karst_grid_destroy(grid);
}

TEST(every_ray_misses_an_empty_grid) {
    karst_grid *grid = new_grid(NULL);
    const karst_hit hit = cast(grid, (karst_dvec3){0.5, 0.5, 0.5}, (karst_vec3){1, 2, 3});
    assert_memory_equal(&hit, &(karst_hit){.distance = INFINITY}, sizeof hit);
    assert_ok(karst_grid_trace(grid, NULL, 0, NULL, NULL));
    karst_grid_destroy(grid);
}

TEST(a_bad_ray_misses_and_is_named_while_the_rest_are_traced) {
    enum { COUNT = 40, BAD = 23 };
    const karst_ray good = {{0.5, 9, 0.5}, {0, -1, 0}, 0};
    const karst_ray bad[] = {
        {{NAN, 9, 0.5}, good.direction, 0},  {{0.5, INFINITY, 0.5}, good.direction, 0},
        {good.origin, {0, -0.0F, 0}, 0},     {good.origin, {0, -1, NAN}, 0},
        {good.origin, {0, -INFINITY, 0}, 0}, {good.origin, good.direction, -1},
        {good.origin, good.direction, NAN},
    };
    karst_grid *grid = red_box(all(0), all(0));
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        karst_ray rays[COUNT];
        karst_hit hits[COUNT];
        uint8_t blocked[COUNT];
        for (int k = 0; k < COUNT; k++) rays[k] = k == BAD || k == COUNT - 1 ? bad[i] : good;
        assert_status(karst_grid_raycast(grid, &bad[i], hits), KARST_ERROR_ARGUMENT);
        FOR_EACH_KERNEL(kernel) {
            const karst_trace_desc *desc = KARST_DESC(karst_trace_desc, .kernel = kernel);
            assert_status(karst_grid_trace_any(grid, rays, COUNT, blocked, desc), KARST_ERROR_ARGUMENT);
            assert_status(karst_grid_trace(grid, rays, COUNT, hits, desc), KARST_ERROR_ARGUMENT);
            assert_error_mentions("23");
            for (int k = 0; k < COUNT - 1; k++) assert_true(blocked[k] == (k != BAD) && !hits[k].value == (k == BAD));
        }
    }
    karst_grid_destroy(grid);
}

TEST(kernels_have_names_and_missing_ones_are_refused) {
    static const char *const names[] = {NULL, "plain", "sse4.1", "avx2", "avx512", "neon", "wasm"};
    karst_grid *grid = new_grid(NULL);
    for (karst_kernel kernel = KARST_KERNEL_PLAIN; kernel <= KARST_KERNEL_WASM; kernel++) {
        assert_string_equal(karst_kernel_name(kernel), names[kernel]);
        assert_status(karst_grid_trace(grid, NULL, 0, NULL, KARST_DESC(karst_trace_desc, .kernel = kernel)),
                      karst_kernel_available(kernel) ? KARST_OK : KARST_ERROR_UNSUPPORTED);
    }
    assert_null(karst_kernel_name(99));
    assert_false(karst_kernel_available(-1));
    karst_grid_destroy(grid);
}

TEST(the_processor_gets_its_simd_kernel) {
#if defined(__aarch64__)
    assert_string_equal(karst_kernel_name(KARST_KERNEL_AUTO), "neon");
#elif defined(__wasm__)
    assert_string_equal(karst_kernel_name(KARST_KERNEL_AUTO), "wasm");
#elif defined(__x86_64__)
    assert_int_equal(karst_kernel_available(KARST_KERNEL_SSE41), __builtin_cpu_supports("sse4.1") != 0);
    assert_int_equal(karst_kernel_available(KARST_KERNEL_AVX2), __builtin_cpu_supports("avx2") != 0);
    assert_int_equal(!strncmp(karst_kernel_name(KARST_KERNEL_AUTO), "avx", 3), __builtin_cpu_supports("avx2") != 0);
#else
    assert_string_equal(karst_kernel_name(KARST_KERNEL_AUTO), "plain");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_rays_match_the_marcher),
        cmocka_unit_test(rays_stop_at_their_max_distance),
        cmocka_unit_test(rays_through_exact_faces_edges_and_corners_follow_the_stated_rule),
        cmocka_unit_test(axis_parallel_rays_match_the_marcher_exactly),
        cmocka_unit_test(rays_that_barely_leave_a_plane_match_the_marcher),
        cmocka_unit_test(the_length_of_a_direction_does_not_matter),
        cmocka_unit_test(rays_from_far_away_match_the_marcher),
        cmocka_unit_test(rays_from_neighbouring_origins_match_the_marcher),
        cmocka_unit_test(every_kernel_treats_origins_a_hair_from_a_plane_alike),
        cmocka_unit_test(rays_match_the_marcher_in_a_grid_that_spans_all_space),
        cmocka_unit_test(rays_match_the_marcher_among_large_uniform_regions),
        cmocka_unit_test(rays_match_the_marcher_in_content_that_does_not_compress),
        cmocka_unit_test(a_zero_component_never_steps),
        cmocka_unit_test(whole_and_negative_origins_start_in_the_cell_ahead),
        cmocka_unit_test(the_cell_in_front_of_a_hit_is_next_to_it),
        cmocka_unit_test(no_ray_slips_through_a_diagonal_wall),
        cmocka_unit_test(a_ray_can_cross_all_space_to_one_voxel),
        cmocka_unit_test(a_huge_box_is_hit_at_the_right_cell_from_outside_and_inside),
        cmocka_unit_test(every_ray_misses_an_empty_grid),
        cmocka_unit_test(a_bad_ray_misses_and_is_named_while_the_rest_are_traced),
        cmocka_unit_test(kernels_have_names_and_missing_ones_are_refused),
        cmocka_unit_test(the_processor_gets_its_simd_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
