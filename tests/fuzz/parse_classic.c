// Voxlap's, Build's and Qubicle's files.
#include "io/classic_writer.h"
#include "targets.h"
#include "workout.h"

static void seed_written(seeder *seeds, uint8_t options) {
    seed_part(seeds, INPUT_NAME, written, written_size);
    seed_end(seeds, options);
}

static void seed_voxlap(seeder *seeds) {
    write_vxl(3, 2);
    seed_written(seeds, 0);
    seed_written(seeds, IN_A_BOX);
    write_kv6();
    seed_written(seeds, 0);
    write_kvx();
    seed_written(seeds, 0);
}

static karst_status run_voxlap(const fuzz_input *input) {
    const karst_load_desc desc = load_options_of(input);
    return load_part(input, &desc, ".vxl .kv6 .kvx");
}

const fuzz_parser VOXLAP_PARSER = {.seed = seed_voxlap, .run = run_voxlap};

static void seed_qubicle(seeder *seeds) {
    for (int flags = 0; flags < 16; flags += 3) {
        write_qb(flags, 4);
        seed_written(seeds, flags % 2 ? IN_A_BOX : 0);
    }
}

static karst_status run_qubicle(const fuzz_input *input) {
    const karst_load_desc desc = load_options_of(input);
    return load_part(input, &desc, ".qb");
}

const fuzz_parser QUBICLE_PARSER = {.seed = seed_qubicle, .run = run_qubicle};
