// glTF, as far as we check it before Assimp sees it.
#include "samples.h"
#include "support/check.h"
#include "targets.h"
#include "workout.h"

#include <karst/edit.h>

#ifdef KARST_HAS_ASSIMP
#include "io/assimp_reader.h"
#include "io/loading.h"
#endif

static void seed_gltf(seeder *seeds) {
    karst_grid *grid;
    assert_ok(karst_grid_create(NULL, &grid));
    sample_blocks(karst_grid_blocks(grid), 0);
    assert_ok(karst_grid_set(grid, (karst_ivec3){0}, 1, NULL));
    for (int is_binary = 0; is_binary < 2; is_binary++) {
        const char *path = is_binary ? "mesh.glb" : "mesh.gltf";
        assert_ok(karst_grid_save(grid, path, NULL));
        seed_file(seeds, path);
        seed_end(seeds, 0);
    }
    karst_grid_destroy(grid);
}

static karst_status run_gltf(const fuzz_input *input) {
    karst_status status = KARST_OK;
#ifdef KARST_HAS_ASSIMP
    const blob file = input->parts[0].content;
    const karst_load_desc desc = load_options_of(input);
    load_options options;
    assert_ok(kst_load_options_read(&options, &desc));
    byte_array text = {0};
    status = kst_gltf_prepare(&(mesh_reader){.desc = &options.desc}, &(byte_array){file.data, file.size, 0}, &text);
    ARRAY_FREE(&options.allocator, &text);
#endif
    (void)input;
    return status;
}

const fuzz_parser GLTF_PARSER = {.seed = seed_gltf, .run = run_gltf, .reads_json = true};
