// The content hash, against its definition summed voxel by voxel.
#include "twin.h"

#include <karst/diff.h>

#include <pthread.h>

#define PRIME ((UINT64_C(1) << 61) - 1)

static uint64_t hash_of(const karst_grid *grid, const karst_box *box) {
    uint64_t hash;
    assert_ok(karst_grid_hash(grid, box, &hash));
    return hash;
}

/// Three bits at a time, which shares nothing with the library's way.
static uint64_t times(uint64_t a, uint64_t b) {
    uint64_t product = 0;
    for (int shift = 60; shift >= 0; shift -= 3) product = (product * 8 % PRIME + a * (b >> shift & 7) % PRIME) % PRIME;
    return product;
}

static uint64_t power(uint32_t axis, int32_t coordinate) {
    static const uint64_t bases[3] = {0x0D413CCCFE779921U, 0x176CF5D0B09954E7U, 0x078DDE6E5FD29F0AU};
    uint64_t result = 1, square = bases[axis];
    for (uint64_t left = (uint64_t)((int64_t)coordinate - INT32_MIN); left; left >>= 1) {
        if (left & 1) result = times(result, square);
        square = times(square, square);
    }
    return result;
}

static uint64_t mixed(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return (value ^ value >> 31) % PRIME;
}

enum { SIDE = 24 };

static uint64_t defined_hash(const dense *array, karst_box box) {
    const karst_ivec3 min = array->box.min;
    uint64_t powers[3][SIDE], sum = 0;
    for (int32_t i = 0; i < SIDE; i++) {
        powers[0][i] = power(0, min.x + i);
        powers[1][i] = power(1, min.y + i);
        powers[2][i] = power(2, min.z + i);
    }
    FOR_EACH_CELL(cell, box) {
        if (!dense_get(array, cell)) continue;
        const karst_ivec3 i = minus(cell, min);
        const uint64_t weight = times(times(powers[0][i.x], powers[1][i.y]), powers[2][i.z]);
        sum = (sum + times(mixed(dense_get(array, cell)), weight)) % PRIME;
    }
    return sum;
}

TEST(the_hash_follows_its_definition_through_edits_and_packing) {
    rng random = {1};
    for (int site = 0; site < SITE_COUNT; site++) {
        twin *pair = twin_create_scene(site_room(site, SIDE), (form)(site % FORM_COUNT), 1);
        for (int i = 0; i < 24; i++) {
            twin_edit_at_random(pair, &random, i == 15 ? EDIT_CLEAR : edit_random_kind(&random));
            if (rng_one_in(&random, 5)) assert_ok(karst_grid_pack(pair->grid));
            const karst_box box = random_box(&random, pair->array.box);
            assert_int_equal(hash_of(pair->grid, NULL), defined_hash(&pair->array, pair->array.box));
            assert_int_equal(hash_of(pair->grid, &(karst_box){box.max, box.min}), defined_hash(&pair->array, box));
        }
        twin_destroy(pair);
    }
}

TEST(the_hash_of_a_known_grid_never_changes) {
    karst_grid *grid = new_grid(NULL);
    assert_int_equal(hash_of(grid, NULL), 0);
    assert_ok(karst_grid_fill_box(grid, at(-64, -16, -64), at(63, -1, 63), GREEN, NULL));
    assert_ok(karst_grid_fill_ball(grid, all(0), 9, KARST_AIR, NULL));
    assert_ok(karst_grid_set(grid, at(KARST_COORD_MAX, -KARST_COORD_MAX, 5), 7, NULL));
    assert_int_equal(hash_of(grid, NULL), 0x00C38F7DFC2B3B19U);
    assert_int_equal(hash_of(grid, &(karst_box){all(INT32_MIN), all(INT32_MIN + 9)}), 0);
    karst_grid_destroy(grid);
}

TEST(writes_in_place_are_seen) {
    twin *pair = twin_create(site_room(0, SIDE), NULL);
    for (int32_t i = 0; i < 12; i++) {
        const karst_ivec3 cell = at(i % 4, 1, 1);
        assert_ok(karst_grid_set(pair->grid, cell, (karst_voxel)i + 1, NULL));
        dense_set(&pair->array, cell, (karst_voxel)i + 1);
        if (i % 3 == 2) assert_int_equal(hash_of(pair->grid, NULL), defined_hash(&pair->array, pair->array.box));
    }
    twin_destroy(pair);
}

static uint64_t sum_of_powers(uint32_t axis, int32_t first, int32_t last) {
    const uint64_t base = power(axis, INT32_MIN + 1);
    uint64_t sum = 0, term = power(axis, first);
    for (int32_t i = first; i <= last; i++, term = times(term, base)) sum = (sum + term) % PRIME;
    return sum;
}

static uint64_t box_hash(karst_box box, karst_voxel value) {
    const uint64_t plane = times(sum_of_powers(0, box.min.x, box.max.x), sum_of_powers(1, box.min.y, box.max.y));
    return times(mixed(value), times(plane, sum_of_powers(2, box.min.z, box.max.z)));
}

TEST(a_huge_box_has_the_hash_of_its_closed_form) {
    const karst_box filled = {all(-49999), all(50000)}, cut = {at(-70001, -333, 7), at(12345, 40001, 99999)};
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_fill_box(grid, filled.min, filled.max, RED, NULL));
    assert_int_equal(hash_of(grid, NULL), box_hash(filled, RED));
    assert_int_equal(hash_of(grid, &cut), box_hash(box_overlap(filled, cut), RED));
    karst_grid_destroy(grid);
}

TEST(an_unchanged_grid_and_its_copies_are_hashed_without_allocating) {
    twin *pair = twin_create_scene(site_room(1, SIDE), FORM_PACKED_THEN_EDITED, 2);
    karst_grid *frozen = frozen_copy(pair->grid), *copy;
    const uint64_t hash = hash_of(frozen, NULL);
    assert_ok(karst_grid_copy(pair->grid, NULL, &copy));
    const size_t calls = pair->allocator.calls;
    assert_int_equal(hash_of(pair->grid, NULL), hash);
    assert_int_equal(hash_of(frozen, NULL), hash);
    assert_int_equal(hash_of(copy, NULL), hash);
    assert_int_equal(pair->allocator.calls, calls);
    karst_grid_destroy(copy);
    karst_grid_destroy(frozen);
    twin_destroy(pair);
}

typedef struct reader {
    pthread_t thread;
    karst_grid *frozen;
    uint64_t expected;
    int wrong;
} reader;

static void *hash_repeatedly(void *context) {
    reader *self = context;
    for (int i = 0; i < 200; i++) {
        uint64_t hash;
        self->wrong += karst_grid_hash(self->frozen, NULL, &hash) != KARST_OK || hash != self->expected;
    }
    return NULL;
}

TEST(threads_hash_frozen_copies_while_the_grid_is_edited) {
#ifdef __EMSCRIPTEN__
    skip(); // It has no threads.
#endif
    rng random = {3};
    twin *pair = twin_create_scene(site_room(0, SIDE), FORM_PACKED, 3);
    reader readers[4];
    for (reader *next = readers; next < readers + COUNT_OF(readers); next++) {
        *next = (reader){.frozen = frozen_copy(pair->grid), .expected = defined_hash(&pair->array, pair->array.box)};
        assert_int_equal(pthread_create(&next->thread, NULL, hash_repeatedly, next), 0);
        twin_edit_at_random(pair, &random, EDIT_BATCH);
        assert_int_equal(hash_of(pair->grid, NULL), defined_hash(&pair->array, pair->array.box));
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        assert_int_equal(pthread_join(readers[i].thread, NULL), 0);
        assert_int_equal(readers[i].wrong, 0);
        karst_grid_destroy(readers[i].frozen);
    }
    twin_destroy(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_follows_its_definition_through_edits_and_packing),
        cmocka_unit_test(the_hash_of_a_known_grid_never_changes),
        cmocka_unit_test(writes_in_place_are_seen),
        cmocka_unit_test(a_huge_box_has_the_hash_of_its_closed_form),
        cmocka_unit_test(an_unchanged_grid_and_its_copies_are_hashed_without_allocating),
        cmocka_unit_test(threads_hash_frozen_copies_while_the_grid_is_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
