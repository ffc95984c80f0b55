// The fuzz targets. Each is a few parsers that are alike, and runs in an empty working folder of its own.
#ifndef KARST_TESTS_FUZZ_TARGETS_H
#define KARST_TESTS_FUZZ_TARGETS_H

#include "input.h"

typedef struct fuzz_parser {
    void (*seed)(seeder *seeds);
    /// Reads an input and uses what comes of it. It gives the status of the reading, and fails the test on a fault.
    karst_status (*run)(const fuzz_input *input);
    bool reads_json;
} fuzz_parser;

enum { MOST_PARSERS = 3 };

typedef struct fuzz_target {
    const char *name;
    const fuzz_parser *parsers[MOST_PARSERS]; ///< Kept inputs name one by its place, so add to the end.
} fuzz_target;

/// Ends in one with no name.
extern const fuzz_target FUZZ_TARGETS[];

/// NULL if there is none.
const fuzz_target *target_named(const char *name, size_t length);

/// Gives inputs that all load.
void target_seed(const fuzz_target *target, seed_fn *take, void *user);

/// The parser that an input is for.
const fuzz_parser *target_parser(const fuzz_target *target, const uint8_t *data, size_t size);

/// Takes any bytes.
karst_status target_run(const fuzz_target *target, const uint8_t *data, size_t size);

extern const fuzz_parser KARST_PARSER, WORLD_FILE_PARSER, MESSAGE_PARSER, STORE_PARSER;
extern const fuzz_parser SCENE_JSON_PARSER, KEYS_PARSER, GLTF_PARSER, BLOCK_JSON_PARSER, HEIGHTMAP_PARSER;
extern const fuzz_parser VOX_PARSER, VOXLAP_PARSER, QUBICLE_PARSER, TEXT_PARSER, WRAPPER_PARSER;
extern const fuzz_parser NBT_PARSER, CHUNK_PARSER, REGION_PARSER, PACK_PARSER;
extern const fuzz_parser JSON_RPC_PARSER, OPTION_PARSER;

#endif
