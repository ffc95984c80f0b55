// Picks a writer for each foreign format.
#include "samples.h"

#include "io/classic_writer.h"

const mc_sample MINECRAFT_SAMPLE = {{{0, 0, 0}, {5, 3, 4}}, 4, false};

/// What classic_writer.h has just written.
static mc_file take_written(void) {
    mc_file file = {0};
    put_bytes(&file, written, written_size);
    karst_grid_destroy(expected);
    expected = NULL;
    return file;
}

mc_file qb_file(karst_ivec3 sides, int32_t x) {
    put_qb_header(CODED, 1);
    put_qb_matrix_head(sides, (karst_ivec3){x, 0, 0});
    for (int32_t z = 0; z < sides.z; z++) {
        put(2 | (uint64_t)(sides.x * sides.y) << 32, 8);
        put(UINT32_MAX | 6ULL << 32, 8);
    }
    return take_written();
}

mc_file sample_file(const char *extension) {
    const mc_sample *blocks = &MINECRAFT_SAMPLE;
    written_size = 0;
    if (strcmp(extension, ".kv6") == 0) write_kv6();
    if (strcmp(extension, ".kvx") == 0) write_kvx();
    if (strcmp(extension, ".vxl") == 0) write_vxl(2, 2);
    if (strcmp(extension, ".qb") == 0) write_qb(CODED, 4);
    if (written_size > 0) return take_written();
    if (strcmp(extension, ".litematic") == 0) return compressed(litematic_file(blocks, 1, 0), GZIP);
    if (strcmp(extension, ".schematic") == 0) return legacy_file(&(mc_sample){blocks->cells, 4, true}, false);
    if (strcmp(extension, ".nbt") == 0) return structure_file(blocks);
    if (strcmp(extension, ".mca") != 0) fail_msg("write a sample of the new format %s", extension);
    return region_file(blocks, 0, 0, MC_1_21, ZLIB);
}

void write_sample(const char *extension, const char *path) {
    static const uint8_t HEIGHTS[] = {0, 0, 0, 255, 9, 9, 9, 255, 20, 20, 20, 255, 5, 5, 5, 255};
    if (strcmp(extension, ".png") == 0) {
        assert_ok(karst_png_save(path, HEIGHTS, 2, 2));
    } else if (extension[0] == '\0') {
        save_file("r.0.0.mca", sample_file(".mca"));
    } else {
        save_file(path, sample_file(extension));
    }
}
