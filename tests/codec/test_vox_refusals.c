// Damaged, foreign and oversized .vox files, and imports that run out of memory or are cancelled.
#include "support/allocator.h"
#include "support/check.h"
#include "support/random.h"
#include "vox_writer.h"

#include <stdio.h>
#include <string.h>

static vox_writer begin_with_dot(void) {
    vox_writer file = vox_begin(150);
    vox_dot(&file, RED_INDEX);
    return file;
}

static void a_file_cut_at_any_length_is_refused(void **state) {
    (void)state;
    vox_writer file = vox_sample();
    for (size_t size = 0; size < file.size; size++) {
        uint8_t *cut = malloc(size + 1); // Its own allocation, so that a sanitizer sees any overrun.
        assert_non_null(cut);
        memcpy(cut + 1, file.bytes, size);
        karst_grid *grid = NULL;
        assert_status(karst_vox_decode(cut + 1, size, NULL, &grid), KARST_ERROR_CORRUPT);
        assert_error_mentions(size > 0 ? "cut short" : "empty");
        free(cut);
    }
    vox_end(&file);
}

static void random_damage_gives_a_grid_or_an_error_and_leaks_nothing(void **state) {
    (void)state;
    enum { ROUNDS = 1000, PALETTE_BYTES = 1024 };
    vox_writer file = vox_sample();
    uint8_t *damaged = malloc(file.size);
    assert_non_null(damaged);
    test_allocator allocator;
    test_allocator_init(&allocator);
    rng random = {2};
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(damaged, file.bytes, file.size);
        for (int hits = rng_between(&random, 1, 3); hits > 0; hits--) {
            const uint32_t at = rng_below(&random, (uint32_t)file.size - PALETTE_BYTES);
            damaged[at] = (uint8_t)(rng_one_in(&random, 2) ? rng_next(&random) : rng_below(&random, 8));
        }
        karst_grid *grid = NULL;
        const karst_load_desc *desc =
            KARST_DESC(karst_load_desc, .frame = rng_below(&random, 10), .allocator = &allocator.interface);
        const karst_status status = karst_vox_decode(damaged, file.size, desc, &grid);
        assert_true(status == KARST_OK || status == KARST_ERROR_CORRUPT || status == KARST_ERROR_UNSUPPORTED);
        assert_true((status == KARST_OK) == (grid != NULL));
        refused += status != KARST_OK;
        karst_grid_destroy(grid);
        assert_int_equal(allocator.live_bytes, 0);
    }
    assert_in_range(refused, ROUNDS / 2, ROUNDS - 1);
    free(damaged);
    vox_end(&file);
}

static void broken_graphs_are_named(void **state) {
    (void)state;
    vox_writer file = begin_with_dot();
    vox_transform(&file, 0, 0, "");
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "cycle");

    file = begin_with_dot();
    vox_instance(&file, 8, 0, "");
    vox_transform(&file, 0, 1, "");
    vox_group(&file, 1, 2, 0, 1);
    vox_transform(&file, 2, 1, "");
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "cycle at or above node 1");

    file = begin_with_dot();
    vox_transform(&file, 0, 9, "");
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "node 0 has the child 9");

    file = begin_with_dot();
    vox_instance(&file, 0, 1, "");
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "node 1 shows model 1");

    file = begin_with_dot();
    vox_instance(&file, 0, 0, "");
    vox_shape(&file, 1, 0);
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "have the id 1");
}

static void bad_keys_are_quoted_with_their_offset(void **state) {
    (void)state;
    static const char *const KEYS[] = {
        "_r=0", "_r=7", "_r=-4", "_r=up", "_t=1 2", "_t=1 2 3 4", "_t=nan 0 0", "_f=-1", "_t=0 0 99999999999"};
    for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++) {
        vox_writer file = begin_with_dot();
        char message[96];
        (void)snprintf(message, sizeof message, "nTRN chunk at offset %zu: %.2s is \"%s\"", file.size, KEYS[i],
                       KEYS[i] + 3);
        vox_instance(&file, 0, 0, KEYS[i]);
        vox_assert_refused(&file, KARST_ERROR_CORRUPT, message);
    }
}

static void broken_models_are_named(void **state) {
    (void)state;
    vox_writer file = begin_with_dot();
    memset(file.bytes + file.size - 8, 0xFF, 4);
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "claims 4294967295 voxels");

    file = vox_begin(150);
    vox_model(&file, (karst_ivec3){1, 257, 1}, NULL, 0);
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "a side of 257");

    file = begin_with_dot();
    vox_chunk(&file, "XYZI");
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "no SIZE");

    file = begin_with_dot();
    vox_chunk(&file, "PACK");
    vox_put_int(&file, 3);
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "1 of the 3 models");

    file = begin_with_dot();
    vox_attributes(&file, "nGRP", 0, "");
    vox_put_int(&file, INT32_MAX);
    vox_assert_refused(&file, KARST_ERROR_CORRUPT, "too short");
}

static void assert_foreign(const void *bytes, size_t size, const char *name) {
    karst_grid *grid = NULL;
    assert_status(karst_vox_decode(bytes, size, NULL, &grid), KARST_ERROR_UNSUPPORTED);
    assert_error_mentions(name);
}

static void foreign_files_are_refused_by_their_real_name(void **state) {
    (void)state;
    static const uint8_t SLAB6[12 + 2 * 3 * 4 + 768] = {2, 0, 0, 0, 3, 0, 0, 0, 4};
    assert_foreign(SLAB6, sizeof SLAB6, "SLAB6");
    assert_foreign("Voxel Animation", 16, "Command & Conquer");
    assert_foreign("\x89PNG\r\n\x1A\n", 8, "PNG");
    assert_foreign("x,y,z,color,block\n", 18, "text");
    assert_foreign("\1\2\3\4\5\6\7\10", 8, "01 02 03 04");

    vox_writer file = vox_begin(150);
    vox_chunk(&file, "TDCZ");
    vox_assert_refused(&file, KARST_ERROR_UNSUPPORTED, "Teardown");
    file = vox_begin(201);
    vox_assert_refused(&file, KARST_ERROR_UNSUPPORTED, "version 201");
}

static void nesting_has_a_limit(void **state) {
    (void)state;
    vox_writer file = vox_chain(1024);
    karst_grid *grid = vox_import(&file, 0);
    assert_int_equal(vox_get(grid, 1023, 0, 0), RED);
    karst_grid_destroy(grid);
    vox_end(&file);
    file = vox_chain(1025);
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "limit of 1024 nodes");
    file = vox_chain(100000);
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "limit of 1024 nodes");
}

static void instancing_has_limits(void **state) {
    (void)state;
    vox_writer file = begin_with_dot();
    vox_doublings(&file, 60, 0);
    vox_shape(&file, 3 * 60, 0);
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "1048576 instances");

    file = begin_with_dot();
    vox_doublings(&file, 60, 0);
    vox_group(&file, 3 * 60, 0, 0, 0);
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "8388608 nodes");

    file = begin_with_dot();
    vox_doublings(&file, 19, 256);
    vox_shape(&file, 3 * 19, 0);
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "262144 cubes");
}

static void the_work_that_a_file_asks_for_has_limits(void **state) {
    (void)state;
    vox_writer file = vox_lattice(1, 17);
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "2147483648 voxels");
    file = vox_lattice(8, 13);
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "134217728 bricks");
}

static void the_memory_limit_applies_while_loading(void **state) {
    (void)state;
    vox_writer file = vox_lattice(8, 0);
    karst_grid *grid = NULL;
    assert_status(karst_vox_decode(file.bytes, file.size, KARST_DESC(karst_load_desc, .max_bytes = 4096), &grid),
                  KARST_ERROR_LIMIT);
    assert_null(grid);
    vox_end(&file);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    vox_writer file = vox_sample();
    karst_grid *expected = vox_import(&file, 0);
    test_allocator allocator;
    test_allocator_init(&allocator);
    const karst_load_desc *desc = KARST_DESC(karst_load_desc, .allocator = &allocator.interface);
    size_t granted = 0;
    for (bool refused = true; refused; granted++) {
        karst_grid *grid = NULL;
        test_allocator_refuse_after(&allocator, granted);
        const karst_status status = karst_vox_decode(file.bytes, file.size, desc, &grid);
        refused = test_allocator_disarm(&allocator);
        assert_status(status, grid ? KARST_OK : KARST_ERROR_MEMORY);
        assert_true(grid || refused);
        if (grid) assert_same_voxels(grid, expected);
        karst_grid_destroy(grid);
        assert_int_equal(allocator.live_bytes, 0);
    }
    assert_true(granted > 10);
    karst_grid_destroy(expected);
    vox_end(&file);
}

typedef struct listener {
    int calls_left;
    double latest;
} listener;

static bool listen(void *user, double fraction) {
    listener *heard = user;
    assert_true(fraction >= heard->latest && fraction <= 1);
    heard->latest = fraction;
    return --heard->calls_left > 0;
}

static void progress_rises_to_one_and_any_call_can_cancel(void **state) {
    (void)state;
    vox_writer file = vox_sample();
    karst_grid *grid = NULL;
    listener heard;
    int calls = 0;
    while (!grid) {
        heard = (listener){.calls_left = ++calls};
        const karst_status status = karst_vox_decode(
            file.bytes, file.size, KARST_DESC(karst_load_desc, .progress = listen, .user = &heard), &grid);
        assert_status(status, heard.calls_left > 0 ? KARST_OK : KARST_ERROR_CANCELLED);
    }
    assert_true(calls > 3 && heard.latest == 1);
    karst_grid_destroy(grid);
    vox_end(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_length_is_refused),
        cmocka_unit_test(random_damage_gives_a_grid_or_an_error_and_leaks_nothing),
        cmocka_unit_test(broken_graphs_are_named),
        cmocka_unit_test(bad_keys_are_quoted_with_their_offset),
        cmocka_unit_test(broken_models_are_named),
        cmocka_unit_test(foreign_files_are_refused_by_their_real_name),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(instancing_has_limits),
        cmocka_unit_test(the_work_that_a_file_asks_for_has_limits),
        cmocka_unit_test(the_memory_limit_applies_while_loading),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(progress_rises_to_one_and_any_call_can_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
