// Resource packs, as a zip file or a folder. The first part is the block states to dress, with spaces between them.
#include "io/pack_writer.h"
#include "targets.h"
#include "workout.h"

#define ASSETS "pack/assets/minecraft/"

static void seed_zip(seeder *seeds, zip_style style) {
    pack_sample();
    pack_save_zip(style);
    seed_json(seeds, INPUT_NAME, PACK_SAMPLE_STATES);
    seed_file(seeds, "pack.zip");
    seed_end(seeds, 0);
}

static void seed_packs(seeder *seeds) {
    seed_zip(seeds, (zip_style){0});
    seed_zip(seeds, (zip_style){"top/", true, true, true, true});

    seed_json(seeds, INPUT_NAME, "thing[a=true,b=low] stone[c=1]");
    seed_json(seeds, ASSETS "blockstates/thing.json",
              "{'multipart': [{'when': {'OR': [{'a': 'true', 'b': 'low|tall'}, {'AND': [{'b': '!none'}]}]}, 'apply': "
              "[{'model': 'block/m', 'x': 90, 'y': 180, 'uvlock': true, 'weight': 2}, {'model': 'block/n'}]}]}");
    seed_json(seeds, ASSETS "blockstates/stone.json",
              "{'variants': {'c=1': [{'model': 'block/n'}, {'model': 'block/m'}]}}");
    seed_json(seeds, ASSETS "models/block/n.json",
              "{'parent': 'minecraft:block/slab', 'textures': {'side': 'block/a'}}");
    seed_json(
        seeds, ASSETS "models/block/m.json",
        "{'parent': 'block/block', 'textures': {'a': '#b', 'b': 'block/a'}, 'elements': [{'from': [0, 0, 2], 'to': "
        "[16, 9, 8], 'rotation': {'origin': [8, 8, 8], 'axis': 'y', 'angle': 22.5, 'rescale': true}, 'faces': {'up': "
        "{'texture': '#a', 'uv': [0, 0, 9, 9], 'rotation': 90, 'tintindex': 0}, 'south': {'texture': '#b'}}}]}");
    seed_json(seeds, ASSETS "textures/block/a.png.mcmeta",
              "{'animation': {'frametime': 2, 'width': 4, 'height': 4, 'frames': [0, {'index': 1, 'time': 3}]}}");
    seed_picture(seeds, ASSETS "textures/block/a.png", 4, 8, 8, 6);
    seed_end(seeds, 0);

    seed_json(seeds, INPUT_NAME, "oak_log[axis=x] oak_stairs[facing=east,half=top] torch oak_leaves");
    seed_picture(seeds, ASSETS "textures/block/oak_log.png", 2, 2, 8, 2);
    seed_picture(seeds, ASSETS "textures/block/oak_planks.png", 2, 2, 8, 3);
    seed_picture(seeds, ASSETS "textures/block/torch.png", 4, 4, 8, 4);
    seed_picture(seeds, ASSETS "textures/block/oak_leaves.png", 2, 2, 16, 0);
    seed_end(seeds, 0);
}

static karst_status run_pack(const fuzz_input *input) {
    char states[256] = "";
    const blob first = input->parts[0].content;
    memcpy(states, first.data, first.size < sizeof states ? first.size : sizeof states - 1);
    input_save(input);
    karst_grid *grid = NULL;
    const karst_status status = try_states(states, access("pack.zip", F_OK) == 0 ? "pack.zip" : "pack", NULL, &grid);
    if (grid) work_out_alone(grid);
    karst_grid_destroy(grid);
    return status;
}

const fuzz_parser PACK_PARSER = {.seed = seed_packs, .run = run_pack, .reads_json = true};
