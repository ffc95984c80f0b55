// JSON documents: scenes, block sets and a film's keys.
#include "io/saved_scene.h"
#include "io/scratch.h"
#include "keys.h"
#include "samples.h"
#include "targets.h"
#include "workout.h"

#include <glob.h>

static void seed_scene(seeder *seeds, karst_scene *scene, uint8_t options) {
    assert_ok(karst_scene_save(scene, "scene.json", NULL));
    karst_scene_destroy(scene);
    seed_file(seeds, "scene.json");
    glob_t found;
    assert_int_equal(glob("*.karst", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) seed_file(seeds, found.gl_pathv[i]);
    globfree(&found);
    list_folder(".", remove);
    seed_end(seeds, options);
}

static void seed_scenes(seeder *seeds) {
    seed_scene(seeds, sample_yard(), 0);
    seed_scene(seeds, sample_yard(), LENIENT);
    for (uint64_t seed = 0; seed < 3; seed++) seed_scene(seeds, random_scene(seed, 4), 0);
}

static karst_status run_scene(const fuzz_input *input) {
    const karst_load_desc desc = load_options_of(input);
    return load_part(input, &desc, ".json");
}

const fuzz_parser SCENE_JSON_PARSER = {.seed = seed_scenes, .run = run_scene, .reads_json = true};

static void seed_block_sets(seeder *seeds) {
    seed_json(
        seeds, INPUT_NAME,
        "{'karst_blocks': 1, 'seed': 5, 'textures': [{'name': 'fire', 'file': 'a.png', 'frames': 2, 'frame_ms': "
        "9}], 'blocks': [{'name': 'a', 'tags': ['x', 'y'], 'color': '#ffb060', 'render': 'cutout', 'hides': "
        "'like', 'texture': {'all': 'fire', 'top': 'b.png', '-x': null}, 'glow': 0.5, 'smooth': true, 'variants': "
        "[{'weight': 2, 'color': '#010203', 'texture': 'fire'}]}, {'name': 'b', 'like': 'a', 'shape': "
        "'stairs_east', 'covered': 'a', 'collides': false, 'supports': true, 'walkable': false, 'liquid': true}, "
        "{'name': 'c', 'id': 3, 'shape': [{'min': [2, 0, 4], 'max': [14, 6, 12]}], 'material': {'metal': 1, "
        "'smoothness': 0.8, 'transparency': 0.5, 'scattering': 0.1, 'emission': 2, 'density': 1, 'strength': 3, "
        "'ior': 1.5, 'weight': 2}}]}");
    seed_picture(seeds, "a.png", 2, 4, 8, 6);
    seed_picture(seeds, "b.png", 3, 3, 8, 3);
    seed_end(seeds, 0);
    seed_json(
        seeds, INPUT_NAME,
        "{'base': 'builtin:blocks', 'blocks': [{'name': 'stone', 'shape': 'cross'}, {'name': 'd', 'like': 'glass'}]}");
    seed_end(seeds, 0);
}

/// Loads the set twice, the second time under voxels that hold its blocks.
static karst_status run_block_set(const fuzz_input *input) {
    if (!names_only_near_files(input->parts[0].content)) return KARST_ERROR_ARGUMENT;
    input_save(input);
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    const karst_status status = karst_blocks_load(blocks, INPUT_NAME);
    if (status == KARST_OK) {
        karst_block block = {.struct_size = sizeof block};
        for (int32_t i = 0; i < 12; i++) {
            const karst_voxel id = karst_blocks_last_id(blocks) - (uint32_t)i % 3;
            if (karst_blocks_get(blocks, id, &block))
                assert_ok(karst_grid_set(grid, (karst_ivec3){i % 2, i / 2 % 3, i / 6}, id, NULL));
        }
        (void)karst_blocks_load(blocks, INPUT_NAME);
        work_out_alone(grid);
    } else {
        assert_int_equal(karst_blocks_hash(blocks), 0);
    }
    karst_grid_destroy(grid);
    return status;
}

const fuzz_parser BLOCK_JSON_PARSER = {.seed = seed_block_sets, .run = run_block_set, .reads_json = true};

static void seed_keys(seeder *seeds) {
    seed_json(seeds, INPUT_NAME,
              "{'fps': 24, 'keys': [{'time': 0, 'eye': [1, 2, 3], 'target': [0, 0, 0]}, {'time': 1.5, 'fov': 40}, "
              "{'time': 4, 'eye': [9, 2, -3]}]}");
    seed_end(seeds, 0);
}

static karst_status run_keys(const fuzz_input *input) {
    input_save(input);
    keys way = {0};
    const bool loads = load_keys(INPUT_NAME, 60, &way) == EXIT_DONE;
    for (size_t i = 0; loads && i < way.count; i++) {
        karst_camera camera = {.struct_size = sizeof camera};
        follow_keys(&way, way.items[i].seconds + 0.25, &camera);
        (void)karst_camera_ray(&camera, 1, 1, 0.5, 0.5, &(karst_ray){0});
    }
    free(way.items);
    return loads ? KARST_OK : KARST_ERROR_CORRUPT;
}

const fuzz_parser KEYS_PARSER = {.seed = seed_keys, .run = run_keys, .reads_json = true};
