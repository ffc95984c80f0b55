// Endless grids in every format: those that keep them, and those that must refuse.
#include "saved_world.h"

static const char *const KEEPERS[] = {"a.karst", "a.karst.zst", "a.json", WORLD};

static void assert_same_files(const char *a, const char *b) {
    size_t size_a, size_b;
    char *bytes_a = read_file(a, &size_a), *bytes_b = read_file(b, &size_b);
    assert_int_equal(size_a, size_b);
    assert_memory_equal(bytes_a, bytes_b, size_a);
    free(bytes_a);
    free(bytes_b);
}

TEST(a_snapshot_has_evicted_edits_and_shapes) {
    const karst_ivec3 crater = {5000000, 0, 0};
    karst_grid *grid = endless_grid(NULL);
    for (int pit = 0; pit < 4; pit++) dig(grid, pit);
    assert_ok(karst_grid_fill_ball(grid, crater, 100000, KARST_AIR, NULL));
    assert_ok(karst_grid_set(grid, crater, KARST_RGB(1, 2, 3), NULL));
    leave(grid);
    for (size_t i = 0; i < COUNT_OF(KEEPERS); i++) {
        karst_grid *loaded;
        assert_ok(karst_grid_save(grid, KEEPERS[i], NULL));
        assert_ok(karst_grid_load(KEEPERS[i], NULL, &loaded));
        assert_int_equal(karst_grid_count(loaded), 0);
        assert_int_equal(karst_grid_version(loaded), karst_grid_version(grid));
        assert_int_equal(world_stats(loaded).shapes, 1);
        for (int pit = 0; pit < 5; pit++) assert_pit(loaded, pit, pit < 4);
        assert_int_equal(karst_grid_get(loaded, crater), KARST_RGB(1, 2, 3));
        assert_int_equal(karst_grid_get(loaded, (karst_ivec3){crater.x, -100000, 0}), KARST_AIR);
        assert_int_not_equal(karst_grid_get(loaded, (karst_ivec3){crater.x, -100001, 0}), KARST_AIR);
        karst_grid_destroy(loaded);
    }
    karst_grid_destroy(grid);
}

TEST(what_is_loaded_is_no_part_of_a_snapshot) {
    karst_grid *grid = endless_grid(NULL);
    dig(grid, 0);
    dig(grid, 1);
    assert_ok(karst_grid_save(grid, "before.karst", NULL));
    assert_ok(visit(grid, pit_at(0), 0));
    assert_true(karst_grid_count(grid) > 0);
    assert_ok(karst_grid_save(grid, "after.karst", NULL));
    assert_same_files("before.karst", "after.karst");
    karst_grid_destroy(grid);
}

static void edit_at_random(karst_grid *grid, rng *random) {
    const karst_ivec3 at = {rng_between(random, -300, 300), rng_between(random, -70, 70), rng_between(random, -70, 70)};
    const karst_voxel value = rng_one_in(random, 2) ? KARST_AIR : KARST_RGB(9, 9, rng_below(random, 3));
    const karst_box box = box_around(at, rng_one_in(random, 8) ? 5000 : rng_one_in(random, 6) ? 70 : 3);
    assert_ok(karst_grid_fill_box(grid, box.min, box.max, value, NULL));
}

TEST(a_scene_with_endless_grids_loads_and_saves_as_the_same_bytes) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        rng random = {seed};
        karst_scene *scene = random_scene(seed, 8);
        karst_grid *twin;
        add_shown(scene, endless_grid(NULL), "ground");
        for (int i = 0; i < 4; i++) edit_at_random(ground_of(scene), &random);
        assert_ok(karst_grid_copy(ground_of(scene), NULL, &twin));
        edit_at_random(twin, &random);
        add_shown(scene, twin, "twin");
        add_shown(scene, endless_grid(NULL), "untouched");
        assert_ok(karst_scene_save(scene, "first.karst", NULL));
        for (size_t i = 0; i < COUNT_OF(KEEPERS); i++) {
            assert_ok(karst_scene_save(scene, KEEPERS[i], NULL));
            karst_scene *loaded = load_scene(KEEPERS[i]);
            assert_same_scene(scene, loaded);
            assert_ok(karst_scene_save(loaded, "second.karst", NULL));
            assert_same_files("first.karst", "second.karst");
            karst_scene_destroy(loaded);
        }
        karst_scene_destroy(scene);
    }
}

TEST(exports_refuse_an_endless_grid_and_take_a_box_of_it) {
    static const char *const EXPORTS[] = {"a.csv", "a.glb", "a.gltf", "a.obj"};
    karst_scene *scene = endless_scene();
    for (int grids = 1; grids <= 2; grids++) {
        for (size_t i = 0; i < COUNT_OF(EXPORTS); i++) {
            assert_status(karst_grid_save(ground_of(scene), EXPORTS[i], NULL), KARST_ERROR_UNSUPPORTED);
            assert_error_mentions("take a box");
            assert_status(karst_scene_save(scene, EXPORTS[i], NULL), KARST_ERROR_UNSUPPORTED);
            assert_error_mentions("take a box");
        }
        add_shown(scene, endless_grid(NULL), "other");
    }
    assert_int_equal(count_files(), 0);

    karst_grid *piece;
    assert_ok(karst_grid_set(ground_of(scene), (karst_ivec3){1, 50, 1}, KARST_RGB(1, 2, 3), NULL));
    assert_ok(karst_grid_copy(ground_of(scene), &(karst_box){{0, 40, 0}, {9, 60, 9}}, &piece));
    for (size_t i = 0; i < COUNT_OF(EXPORTS); i++) assert_ok(karst_grid_save(piece, EXPORTS[i], NULL));
    assert_file_holds("a.csv", "x,y,z,color,block\n1,50,1,#010203,\n");
    karst_grid_destroy(piece);
    karst_scene_destroy(scene);
}

static karst_status fill_with_red(__attribute__((unused)) void *user, karst_box box,
                                  __attribute__((unused)) uint32_t level, karst_voxel *values) {
    const int32_t count = (box.max.x - box.min.x + 1) * (box.max.y - box.min.y + 1) * (box.max.z - box.min.z + 1);
    for (int32_t i = 0; i < count; i++) values[i] = KARST_RGB(255, 0, 0);
    return KARST_OK;
}

TEST(a_hosts_generator_passes_through_every_format_unbound) {
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "red'); DROP TABLE blobs; --",
                                                .version = 3, .generate = fill_with_red,
                                                .settings = &(karst_setting){"shade", "deep"}, .setting_count = 1),
                                     &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    dig(grid, 0);
    for (size_t i = 0; i < COUNT_OF(KEEPERS); i++) {
        assert_ok(karst_grid_save(grid, KEEPERS[i], NULL));
        karst_grid_destroy(grid);
        assert_ok(karst_grid_load(KEEPERS[i], NULL, &grid));
    }
    assert_ok(karst_grid_save(grid, "last.karst", NULL));
    assert_same_files("a.karst", "last.karst");
    karst_voxel value;
    assert_int_not_equal(karst_grid_read(grid, box_around(pit_at(1), 0), &value, 1), KARST_OK);
    assert_ok(karst_grid_bind_generator(grid, generator));
    assert_pit(grid, 0, true);
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_snapshot_has_evicted_edits_and_shapes),
        scratch_test(what_is_loaded_is_no_part_of_a_snapshot),
        scratch_test(a_scene_with_endless_grids_loads_and_saves_as_the_same_bytes),
        scratch_test(exports_refuse_an_endless_grid_and_take_a_box_of_it),
        scratch_test(a_hosts_generator_passes_through_every_format_unbound),
    };
    return cmocka_run_group_tests(tests, prefer_memory, NULL);
}
