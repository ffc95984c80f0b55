// Lists the targets, and runs an input through one.
#include "targets.h"

#include "io/scratch.h"

const fuzz_target FUZZ_TARGETS[] = {
    {"karst", {&KARST_PARSER, &WORLD_FILE_PARSER}},
    {"differences", {&MESSAGE_PARSER, &STORE_PARSER}},
    {"scene_json", {&SCENE_JSON_PARSER, &KEYS_PARSER, &GLTF_PARSER}},
    {"block_json", {&BLOCK_JSON_PARSER, &HEIGHTMAP_PARSER}},
    {"vox", {&VOX_PARSER}},
    {"nbt", {&NBT_PARSER}},
    {"region", {&CHUNK_PARSER, &REGION_PARSER}},
    {"pack", {&PACK_PARSER}},
    {"voxlap", {&VOXLAP_PARSER}},
    {"qubicle", {&QUBICLE_PARSER}},
    {"text", {&TEXT_PARSER, &WRAPPER_PARSER}},
    {"json_rpc", {&JSON_RPC_PARSER, &OPTION_PARSER}},
    {0},
};

const fuzz_target *target_named(const char *name, size_t length) {
    for (const fuzz_target *target = FUZZ_TARGETS; target->name; target++) {
        if (strlen(target->name) == length && memcmp(target->name, name, length) == 0) return target;
    }
    return NULL;
}

void target_seed(const fuzz_target *target, seed_fn *take, void *user) {
    for (uint8_t i = 0; i < MOST_PARSERS && target->parsers[i]; i++) {
        target->parsers[i]->seed(&(seeder){.take = take, .user = user, .parser = i});
        list_folder(".", remove_tree);
    }
}

const fuzz_parser *target_parser(const fuzz_target *target, const uint8_t *data, size_t size) {
    const size_t number = size ? (size_t)data[0] - '0' : 0;
    return target->parsers[number < MOST_PARSERS && target->parsers[number] ? number : 0];
}

karst_status target_run(const fuzz_target *target, const uint8_t *data, size_t size) {
    enum { MOST_PROMISES = 4 }; // A block set, in an overlay, in an endless grid, in a scene.
    if (size < INPUT_HEAD_BYTES) return KARST_ERROR_CORRUPT;
    blob raw = {0};
    (void)blob_add(&raw, data, size);
    karst_status status;
    int mended = 0;
    do {
        fuzz_input input;
        input_open(&input, raw);
        status = target_parser(target, data, size)->run(&input);
        input_close(&input);
        list_folder(".", remove_tree);
    } while (status != KARST_OK && mended++ < MOST_PROMISES &&
             mend_promise((blob){raw.data + INPUT_HEAD_BYTES, size - INPUT_HEAD_BYTES}));
    free(raw.data);
    return status;
}
