// .karst files: lone grids, endless ones and scenes.
#include "io/saved_scene.h"
#include "samples.h"
#include "targets.h"
#include "workout.h"

static void seed_grid(seeder *seeds, karst_grid *grid) {
    seed_blob(seeds, blob_of_grid(grid), 0);
    karst_grid_destroy(grid);
}

static void seed_scene(seeder *seeds, karst_scene *scene, uint8_t options) {
    seed_blob(seeds, blob_of_scene(scene), options);
    karst_scene_destroy(scene);
}

/// The built-in blocks have their textures taken away, which would be nearly all of the file.
static karst_grid *natural_ground(void) {
    karst_blocks *builtin, *plain;
    assert_ok(karst_blocks_create(NULL, &builtin));
    assert_ok(karst_blocks_create(NULL, &plain));
    assert_ok(karst_blocks_add_builtin(builtin));
    karst_block block = {.struct_size = sizeof block};
    for (karst_voxel id = 1; karst_blocks_get(builtin, id, &block); id++)
        assert_ok(karst_blocks_add(plain, KARST_DESC(karst_block, .name = block.name), NULL));
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .blocks = plain), &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    karst_generator_destroy(generator);
    karst_blocks_destroy(plain);
    karst_blocks_destroy(builtin);
    return grid;
}

/// Leaves of every coding, from one value to a value a voxel.
static karst_grid *mottled_grid(void) {
    karst_grid *grid;
    rng random = {1};
    assert_ok(karst_grid_create(NULL, &grid));
    for (int32_t i = 0; i < 8 * 64; i++) {
        const karst_voxel value = KARST_RGB(rng_below(&random, 1U << i / 64), i / 64, 0);
        assert_ok(karst_grid_set(grid, (karst_ivec3){i % 4, i / 4 % 4, i / 16}, i % 67 ? value : KARST_AIR, NULL));
    }
    return grid;
}

static karst_grid *dusty_grid(void) {
    karst_grid *grid = sample_grid();
    sample_dust(grid);
    return grid;
}

static karst_scene *dusty_yard(void) {
    karst_scene *scene = sample_yard();
    sample_dust(karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0})));
    return scene;
}

static void seed_karst(seeder *seeds) {
    seed_grid(seeds, dusty_grid());
    seed_scene(seeds, dusty_yard(), 0);
    seed_grid(seeds, sample_grid());
    seed_grid(seeds, mottled_grid());
    seed_grid(seeds, sample_endless());
    seed_grid(seeds, natural_ground());
    seed_scene(seeds, sample_yard(), 0);
    seed_scene(seeds, sample_yard(), FROM_DISK);
    for (uint64_t seed = 0; seed < 3; seed++) seed_scene(seeds, random_scene(seed, 5), 0);
}

static karst_status run_karst(const fuzz_input *input) {
    const karst_load_desc desc = load_options_of(input);
    return load_part(input, &desc, ".karst");
}

const fuzz_parser KARST_PARSER = {.seed = seed_karst, .run = run_karst};
