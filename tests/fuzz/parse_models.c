// The files of other editors: .vox, text and heightmaps, and the wrappers around any file.
#include "codec/vox_writer.h"
#include "io/mc_writer.h"
#include "io/scratch.h"
#include "io/text_samples.h"
#include "samples.h"
#include "targets.h"
#include "workout.h"

#include <lzma.h>
#include <zstd.h>

static void seed_vox(seeder *seeds) {
    static const uint8_t OPTIONS[] = {0, AS_A_SCENE, AS_A_SCENE | LATER_FRAME, FROM_DISK | IN_A_BOX};
    vox_writer written = vox_sample();
    karst_scene *scene = sample_yard();
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        seed_part(seeds, INPUT_NAME, written.bytes, written.size);
        seed_end(seeds, OPTIONS[i]);
    }
    blob ours = {0};
    assert_ok(karst_vox_encode_scene(scene, blob_add, NULL, &ours));
    seed_blob(seeds, ours, AS_A_SCENE);
    karst_scene_destroy(scene);
    vox_end(&written);
}

static karst_status run_vox(const fuzz_input *input) {
    karst_load_desc desc = load_options_of(input);
    desc.frame = input->options & LATER_FRAME ? 3 : 0;
    return load_part(input, &desc, ".vox");
}

const fuzz_parser VOX_PARSER = {.seed = seed_vox, .run = run_vox};

static void seed_texts(seeder *seeds) {
    for (size_t i = 0; i < COUNT_OF(TEXT_VARIANTS); i++) {
        seed_part(seeds, INPUT_NAME, TEXT_VARIANTS[i], strlen(TEXT_VARIANTS[i]));
        seed_end(seeds, 0);
    }
    seed_part(seeds, INPUT_NAME, UTF16_TEXT, sizeof UTF16_TEXT - sizeof *UTF16_TEXT);
    seed_end(seeds, 0);
}

static karst_status run_text(const fuzz_input *input) {
    const karst_load_desc desc = load_options_of(input);
    return load_part(input, &desc, ".csv");
}

const fuzz_parser TEXT_PARSER = {.seed = seed_texts, .run = run_text};

/// What is ours here is the handling of members, sizes and padding, which no checksum stands in front of.
static void seed_wrappers(seeder *seeds) {
    const char *text = TEXT_VARIANTS[0];
    mc_file plain = {0};
    put_bytes(&plain, text, strlen(text));
    const mc_file gzip = compressed(plain, GZIP);
    seed_blob(seeds, (blob){gzip.bytes, gzip.size}, 0);

    uint8_t packed[256];
    seed_part(seeds, INPUT_NAME, packed, ZSTD_compress(packed, sizeof packed, text, strlen(text), 1));
    seed_end(seeds, 0);
    size_t length = 0;
    assert_int_equal(lzma_easy_buffer_encode(0, LZMA_CHECK_NONE, NULL, (const uint8_t *)text, strlen(text), packed,
                                             &length, sizeof packed),
                     LZMA_OK);
    seed_part(seeds, INPUT_NAME, packed, length);
    seed_end(seeds, 0);
}

const fuzz_parser WRAPPER_PARSER = {.seed = seed_wrappers, .run = run_text};

static void seed_heightmaps(seeder *seeds) {
    static const uint8_t TYPES[] = {0, 2, 3, 4, 6};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        seed_picture(seeds, INPUT_NAME, 5, 3, i % 2 ? 16 : 8, TYPES[i]);
        if (i == 1) seed_picture(seeds, "colors", 4, 7, 8, 6);
        if (i == 2) {
            const uint8_t pixels[2 * 2][4] = {{200, 100, 0, 255}};
            assert_ok(karst_image_save("a.jpg", KARST_DESC(karst_image, .width = 2, .height = 2, .pixels = pixels[0])));
            seed_file(seeds, "a.jpg");
        }
        seed_end(seeds, i == 3 ? IN_A_BOX : 0);
    }
}

static karst_status run_heightmap(const fuzz_input *input) {
    karst_load_desc desc = load_options_of(input);
    desc.color_map = input->count > 1 ? input->parts[1].name : NULL;
    desc.white_height = input->options & LATER_FRAME ? 700 : 40;
    return load_part(input, &desc, ".png");
}

const fuzz_parser HEIGHTMAP_PARSER = {.seed = seed_heightmaps, .run = run_heightmap};
