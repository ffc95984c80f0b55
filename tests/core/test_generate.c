// What every generator promises: purity, the same voxels everywhere, true declines, and clear refusals.
#include "kernels.h"
#include "support/allocator.h"
#include "terrain.h"

#include <karst/diff.h>
#include <math.h>
#include <string.h>

/// Small features put mountains, trees, water and caves into small boxes.
#define BUSY "seed=5 feature_size=128 relief=120 tree_line=60 snow_line=80"

TEST(noise_is_smooth_bounded_and_alike_on_every_kernel) {
    enum { COUNT = 4099 };
    static int32_t x[COUNT], y[COUNT], z[COUNT];
    static float values[COUNT], others[COUNT];
    for (int32_t i = 0; i < COUNT; i++) x[i] = KARST_COORD_MAX - i, y[i] = i / 2 - 999, z[i] = -7;
    for (int flat = 0; flat < 2; flat++) {
        karst_noise_desc desc = {sizeof desc, .seed = 9, .wavelength = 50, .octaves = 2};
        assert_ok(karst_noise(&desc, x, flat ? NULL : y, z, COUNT, values));
        double sum = 0, squares = 0;
        for (int i = 1; i < COUNT; i++) {
            assert_true(fabsf(values[i]) <= 1 && fabsf(values[i] - values[i - 1]) < 0.08F);
            sum += values[i], squares += values[i] * values[i];
        }
        assert_true(fabs(sum / COUNT) < 0.05 && squares / COUNT > 0.003);
        FOR_EACH_KERNEL(kernel) {
            desc.kernel = kernel;
            assert_ok(karst_noise(&desc, x, flat ? NULL : y, z, COUNT, others));
            assert_memory_equal(values, others, sizeof values);
        }
    }
    assert_status(karst_noise(KARST_DESC(karst_noise_desc, .wavelength = 1), x, y, z, 1, values), KARST_ERROR_ARGUMENT);
    assert_error_mentions("from 2 to 32768");
}

static void check_pieces(const karst_generator *generator, karst_box box, uint32_t level, rng *random) {
    terrain_cells whole = terrain_read(generator, box, level);
    for (int piece = 0; piece < 25; piece++) {
        const karst_ivec3 corner = random_cell(random, box);
        const karst_box part =
            piece % 2 ? between(corner, random_cell(random, box)) : box_overlap(cube_around(corner, piece % 5), box);
        terrain_cells cells = terrain_read(generator, part, level);
        karst_voxel uniform;
        const bool declines = karst_generator_uniform(generator, part, level, &uniform);
        size_t wrong = 0;
        for (int32_t i = 0; i < (int32_t)cells.count; i++) {
            const karst_ivec3 cell =
                plus(part.min, at(i % cells.size.x, i / cells.size.x % cells.size.y, i / cells.size.x / cells.size.y));
            wrong += cells.values[i] != terrain_at(&whole, cell) || (declines && cells.values[i] != uniform);
        }
        assert_int_equal(wrong, 0);
        free(cells.values);
    }
    karst_grid *grid;
    karst_voxel *stored = malloc(whole.count * sizeof *stored);
    size_t solid = 0;
    assert_non_null(stored);
    assert_ok(karst_grid_generate(generator, box, KARST_DESC(karst_level_desc, .level = level), &grid));
    assert_ok(karst_grid_read(grid, box, stored, whole.count));
    assert_true(memcmp(stored, whole.values, whole.count * sizeof *stored) == 0);
    for (size_t i = 0; i < whole.count; i++) solid += stored[i] != KARST_AIR;
    assert_int_equal(karst_grid_count(grid), solid);
    karst_grid_destroy(grid);
    free(stored);
    free(whole.values);
}

TEST(a_cell_is_the_same_in_any_box_read_or_made_a_grid) {
    enum { KINDS = 2 };
    karst_generator *generators[KINDS] = {terrain_create(NULL, BUSY " sea_level=7 depth=70"),
                                          terrain_create("layered", "height=-9 relief=70 feature_size=40")};
    rng random = {1};
    for (size_t kind = 0; kind < KINDS; kind++) {
        for (uint32_t level = 0; level <= 6; level += level < 3 ? 1 : 3) {
            const int32_t edge = KARST_COORD_MAX >> level, x = level % 2 ? edge - 80 : -43,
                          z = level == 2 ? -edge : -29;
            check_pieces(generators[kind],
                         (karst_box){{x, (-150 >> level) - 70, z}, {x + 80, (170 >> level) + 5, z + 70}}, level,
                         &random);
        }
        karst_generator_destroy(generators[kind]);
    }
}

static uint64_t grid_hash_of(const karst_generator *generator, uint32_t level, const karst_tasks *tasks) {
    karst_grid *grid;
    uint64_t hash;
    const karst_box box = {{-170, -100, -170}, {169, 160, 169}};
    assert_ok(karst_grid_generate(generator, box, KARST_DESC(karst_level_desc, .level = level, .tasks = tasks), &grid));
    assert_ok(karst_grid_hash(grid, NULL, &hash));
    karst_grid_destroy(grid);
    return hash;
}

/// If one of these changes, saved worlds change: the generator needs a new version instead.
TEST(version_one_keeps_its_worlds_on_any_kernel_and_number_of_threads) {
    karst_pool *pool;
    karst_generator *generator;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 3), &pool));
    FOR_EACH_KERNEL(kernel) {
        const karst_tasks *tasks = kernel == KARST_KERNEL_PLAIN ? NULL : karst_pool_tasks(pool);
        assert_ok(terrain_try((karst_generator_desc){.version = 1, .kernel = kernel}, BUSY, &generator));
        assert_int_equal(grid_hash_of(generator, 0, tasks), 0x15E111ED810D25B4U);
        karst_generator_destroy(generator);
    }
    generator = terrain_create(NULL, "");
    assert_int_equal(grid_hash_of(generator, 4, NULL), 0xB95987AA9A79D07U);
    karst_generator_destroy(generator);
    generator = terrain_create("layered", "seed=-3");
    assert_int_equal(grid_hash_of(generator, 0, NULL), 0x12B4E41E279D8370U);
    karst_generator_destroy(generator);
    karst_pool_destroy(pool);
}

TEST(layers_lie_in_order_and_an_empty_one_gives_way) {
    karst_generator *generator =
        terrain_create("layered", "height=100 relief=10 feature_size=30 surface=#102030 subsurface_depth=2");
    terrain_cells cells = terrain_read(generator, (karst_box){{0, 80, 0}, {63, 120, 63}}, 0);
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (int32_t i = 0; i < 64 * 64; i++) {
        const int32_t x = i % 64, z = i / 64, top = terrain_top(&cells, x, z);
        lowest = top < lowest ? top : lowest, highest = top > highest ? top : highest;
        assert_int_equal(terrain_at(&cells, at(x, top, z)), KARST_RGB(0x10, 0x20, 0x30));
        assert_int_equal(terrain_at(&cells, at(x, top - 2, z)), terrain_block(generator, "dirt"));
        assert_int_equal(terrain_at(&cells, at(x, top - 3, z)), terrain_block(generator, "stone"));
    }
    assert_true(lowest >= 89 && highest <= 109 && highest - lowest > 5);
    free(cells.values);
    karst_generator_destroy(generator);

    generator = terrain_create("layered", "relief=0 surface=");
    cells = terrain_read(generator, between(at(5, -1, 5), at(5, 0, 5)), 0);
    assert_true(cells.values[0] == terrain_block(generator, "dirt") && cells.values[1] == KARST_AIR);
    free(cells.values);
    karst_generator_destroy(generator);
}

TEST(a_description_makes_the_same_generator_again) {
    karst_generator *first = terrain_create(NULL, BUSY " relief=+090 desert.tree=giant ice="), *second;
    karst_generator_desc about = {.struct_size = sizeof about};
    assert_ok(karst_generator_describe(first, &about));
    assert_true(about.version == 1 && strcmp(about.name, "natural") == 0 && about.setting_count > 100);
    assert_true(strcmp(about.settings[2].key, "relief") == 0 && strcmp(about.settings[2].value, "90") == 0);
    assert_ok(karst_generator_create(&about, &second));
    const uint64_t hash = grid_hash_of(first, 2, NULL);
    karst_generator_destroy(first);
    assert_int_equal(grid_hash_of(second, 2, NULL), hash);
    karst_generator_destroy(second);
}

TEST(a_bad_setting_is_refused_with_its_key_and_the_accepted_values) {
    const char *const cases[][2] = {
        {"relief=2001", "relief is \"2001\"; it must be a whole number from 16 to 2000"},
        {"relief=1.5", "whole number"},
        {"seed=", "seed is \"\""},
        {"seed=99999999999999999999", "whole number"},
        {"water=wine", "water is \"wine\", which the block set lacks"},
        {"ice=glacier", "one of its blocks: stone, "},
        {"beach=#12345", "#rrggbb"},
        {"stone=", "stone is empty"},
        {"taiga.tree=tall", "round, slim, cone"},
        {"sealevel=3", "\"sealevel\"; use seed, sea_level"},
        {"swamp.log=x", "before the dot, use tundra"},
        {"desert.sand=x", "after the dot, use temperature"},
    };
    karst_generator *generator;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(terrain_try((karst_generator_desc){0}, cases[i][0], &generator), KARST_ERROR_ARGUMENT);
        assert_error_mentions(cases[i][1]);
    }
    assert_status(terrain_try((karst_generator_desc){.name = "flat"}, "", &generator), KARST_ERROR_ARGUMENT);
    assert_error_mentions("natural or layered");
    assert_status(terrain_try((karst_generator_desc){.version = 2}, "", &generator), KARST_ERROR_UNSUPPORTED);

    karst_grid *grid;
    generator = terrain_create(NULL, "");
    assert_status(karst_grid_generate(generator, cube_around(all(0), 1000000), NULL, &grid), KARST_ERROR_LIMIT);
    assert_error_mentions("too large");
    assert_status(
        karst_generator_read(generator, cube_around(all(KARST_COORD_MAX / 2 + 1), 0), 1, &(karst_voxel){0}, 1),
        KARST_ERROR_LIMIT);
    assert_status(karst_generator_read(generator, cube_around(all(0), 1), 0, &(karst_voxel){0}, 1),
                  KARST_ERROR_ARGUMENT);
    karst_generator_destroy(generator);
}

/// A checkered sheet at y = 0 over solid blue. `user` counts the boxes, and from 1,000 on they fail.
static karst_status make_sheet(void *user, karst_box box, uint32_t level, karst_voxel *values) {
    (void)level;
    for (int32_t z = box.min.z; z <= box.max.z; z++) {
        for (int32_t y = box.min.y; y <= box.max.y; y++) {
            for (int32_t x = box.min.x; x <= box.max.x; x++, values++) {
                if (y < 0 || (y == 0 && (x ^ z) & 1)) *values = y < 0 ? BLUE : RED;
            }
        }
    }
    return ++*(int *)user < 1000 ? KARST_OK : KARST_ERROR_IO;
}

static bool sheet_is_uniform(void *user, karst_box box, uint32_t level, karst_voxel *value) {
    (void)user, (void)level;
    *value = box.max.y < 0 ? BLUE : KARST_AIR;
    return box.max.y < 0 || box.min.y > 0;
}

TEST(a_host_is_only_asked_for_what_it_does_not_decline) {
    int boxes = 0;
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(terrain_try(
        (karst_generator_desc){.name = "sheet", .generate = make_sheet, .uniform = sheet_is_uniform, .user = &boxes},
        "any=thing", &generator));
    assert_ok(karst_grid_generate(generator, (karst_box){{-64, -1000000, -10}, {63, 1000000, 9}}, NULL, &grid));
    assert_int_equal(boxes, 4);
    assert_int_equal(karst_grid_count(grid), 128ULL * 20 * 1000000 + 128 * 20 / 2);
    assert_true(karst_grid_get(grid, at(-3, 0, 4)) == RED && karst_grid_get(grid, at(63, -999999, 9)) == BLUE);
    karst_grid_destroy(grid);
    check_pieces(generator, cube_around(at(3, -9, 60), 20), 0, &(rng){2});

    boxes = 1000;
    assert_status(karst_grid_generate(generator, cube_around(all(0), 3), NULL, &grid), KARST_ERROR_IO);
    assert_error_mentions("\"sheet\" failed");
    karst_generator_destroy(generator);
}

TEST(running_out_of_memory_leaks_nothing) {
    test_allocator memory;
    karst_blocks *blocks;
    test_allocator_init(&memory);
    assert_ok(karst_blocks_create(NULL, &blocks));
    assert_ok(karst_blocks_add_builtin(blocks));
    for (size_t granted = 0;; granted++) {
        karst_generator *generator = NULL;
        karst_grid *grid = NULL;
        test_allocator_refuse_after(&memory, granted);
        karst_status status =
            terrain_try((karst_generator_desc){.blocks = blocks, .allocator = &memory.interface}, BUSY, &generator);
        if (status == KARST_OK)
            status = karst_grid_generate(generator, (karst_box){{-4, -200, 0}, {3, 70, 7}}, NULL, &grid);
        karst_grid_destroy(grid);
        karst_generator_destroy(generator);
        assert_int_equal(memory.live_bytes, 0);
        assert_int_equal(status, test_allocator_disarm(&memory) ? KARST_ERROR_MEMORY : KARST_OK);
        if (status == KARST_OK) break;
    }
    karst_blocks_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_is_smooth_bounded_and_alike_on_every_kernel),
        cmocka_unit_test(a_cell_is_the_same_in_any_box_read_or_made_a_grid),
        cmocka_unit_test(version_one_keeps_its_worlds_on_any_kernel_and_number_of_threads),
        cmocka_unit_test(layers_lie_in_order_and_an_empty_one_gives_way),
        cmocka_unit_test(a_description_makes_the_same_generator_again),
        cmocka_unit_test(a_bad_setting_is_refused_with_its_key_and_the_accepted_values),
        cmocka_unit_test(a_host_is_only_asked_for_what_it_does_not_decline),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
