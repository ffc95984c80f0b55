// Minecraft's schematics, chunks and regions.
#include "io/mc_writer.h"
#include "io/pack_writer.h"
#include "targets.h"
#include "workout.h"

static const mc_sample NAMED = {{{0, 0, 0}, {3, 2, 2}}, 5, false}, NUMBERED = {{{0, 0, 0}, {1, 2, 1}}, 300, true};

static void seed_written(seeder *seeds, mc_file file, uint8_t options) {
    seed_blob(seeds, (blob){file.bytes, file.size}, options);
}

static void seed_nbt(seeder *seeds) {
    for (int version = 1; version <= 3; version++) seed_written(seeds, sponge_file(&NAMED, version), 0);
    seed_written(seeds, legacy_file(&NUMBERED, false), 0);
    seed_written(seeds, legacy_file(&NUMBERED, true), IN_A_BOX);
    seed_written(seeds, structure_file(&NAMED), 0);
    seed_written(seeds, litematic_file((mc_sample[]){NAMED, {{{-3, 1, 1}, {1, 2, 2}}, 3, false}}, 2, 5), 0);
    write_states("oak_stairs[facing=east,half=top,shape=inner_left] oak_fence[north=true] water[level=3] glass_pane "
                 "oak_door[open=true,hinge=left] snow[layers=2] cobblestone_wall[east=tall] red_wool wheat[age=3]");
    seed_file(seeds, "states.schem");
    seed_end(seeds, 0);
}

static karst_status run_nbt(const fuzz_input *input) {
    const karst_load_desc desc = load_options_of(input);
    return load_part(input, &desc, ".schematic .litematic .nbt");
}

const fuzz_parser NBT_PARSER = {.seed = seed_nbt, .run = run_nbt};

/// Options, beside those of any load.
enum { IN_A_WORLD = 1 << 5, COMPRESSION_SHIFT = 6 };

static void seed_chunks(seeder *seeds) {
    static const int VERSIONS[] = {MC_1_8, MC_1_12, MC_1_13, LAST_UNPADDED, FIRST_PADDED, MC_1_21};
    for (size_t i = 0; i < COUNT_OF(VERSIONS); i++) {
        seed_written(seeds, chunk_file(VERSIONS[i] < MC_1_13 ? &NUMBERED : &NAMED, 0, 0, VERSIONS[i]),
                     (uint8_t)(i << COMPRESSION_SHIFT | (i % 2 ? IN_A_WORLD | LENIENT : 0)));
    }
}

/// Each part is a chunk's NBT, which is compressed and put in a region.
static karst_status run_chunks(const fuzz_input *input) {
    const int compression = GZIP + (input->options >> COMPRESSION_SHIFT);
    mc_file region = {0};
    for (size_t i = 0; i < input->count; i++) {
        mc_file plain = {0};
        put_bytes(&plain, input->parts[i].content.data, input->parts[i].content.size);
        put_end(&plain);
        add_chunk(&region, (int32_t)i, 0, compression, compressed(plain, compression));
    }
    const karst_load_desc desc = load_options_of(input);
    if (input->options & IN_A_WORLD) {
        save_file("r.0.0.mca", region);
        return load_saved(".", &desc);
    }
    const fuzz_input whole = {.count = 1, .parts[0] = {INPUT_NAME, {region.bytes, region.size}}};
    const karst_status status = load_part(&whole, &desc, ".mca");
    free(region.bytes);
    return status;
}

const fuzz_parser CHUNK_PARSER = {.seed = seed_chunks, .run = run_chunks};

static void seed_regions(seeder *seeds) {
    seed_written(seeds, region_file(&NAMED, 0, 0, MC_1_21, UNCOMPRESSED), 0);
    seed_written(seeds, region_file(&NAMED, 0, 0, MC_1_21, LZ4_BLOCKS), LENIENT);

    mc_file region = {0};
    const mc_file outside = compressed(chunk_file(&NAMED, 0, 0, MC_1_21), ZLIB);
    add_chunk(&region, 0, 0, ZLIB | EXTERNAL, (mc_file){0});
    seed_part(seeds, INPUT_NAME, "", 0);
    seed_part(seeds, "region/c.0.0.mcc", outside.bytes, outside.size);
    seed_part(seeds, "region/r.0.0.mca", region.bytes, region.size);
    seed_end(seeds, IN_A_WORLD);
    free(outside.bytes);
    free(region.bytes);
}

static karst_status run_region(const fuzz_input *input) {
    const karst_load_desc desc = load_options_of(input);
    if (!(input->options & IN_A_WORLD)) return load_part(input, &desc, ".mca");
    input_save(input);
    return load_saved(".", &desc);
}

const fuzz_parser REGION_PARSER = {.seed = seed_regions, .run = run_region};
