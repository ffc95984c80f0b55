// The tests' .vox writer, made from the format's description and not from the reader.
#include "vox_writer.h"

#include "support/check.h"

#include <stdio.h>
#include <string.h>

enum { MAIN_START = 8, CHUNK_HEADER = 12 };

static void set_size(vox_writer *file, size_t field, size_t content_start) {
    const uint32_t size = (uint32_t)(file->size - content_start);
    memcpy(file->bytes + field, &size, sizeof size);
}

void vox_put(vox_writer *file, const void *bytes, size_t size) {
    if (!file->bytes || file->size + size > file->capacity) {
        file->capacity = 2 * (file->size + size) + 64;
        uint8_t *grown = realloc(file->bytes, file->capacity);
        assert_non_null(grown);
        file->bytes = grown;
    }
    if (size > 0) memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    if (file->chunk_start == 0) return;
    set_size(file, MAIN_START + 8, MAIN_START + CHUNK_HEADER);
    set_size(file, file->chunk_start + 4, file->chunk_start + CHUNK_HEADER);
}

void vox_put_int(vox_writer *file, int32_t number) { vox_put(file, &number, sizeof number); }

vox_writer vox_begin(uint32_t version) {
    vox_writer file = {0};
    vox_put(&file, "VOX ", 4);
    vox_put(&file, &version, sizeof version);
    vox_put(&file, "MAIN\0\0\0\0\0\0\0\0", CHUNK_HEADER);
    return file;
}

void vox_end(vox_writer *file) {
    free(file->bytes);
    *file = (vox_writer){0};
}

void vox_chunk(vox_writer *file, const char *tag) {
    uint8_t header[CHUNK_HEADER] = {0};
    memcpy(header, tag, 4);
    file->chunk_start = file->size;
    vox_put(file, header, sizeof header);
}

void vox_put_dict(vox_writer *file, const char *pairs) {
    int32_t count = 0;
    for (const char *c = pairs; *c; c++) count += *c == '=';
    vox_put_int(file, count);
    for (int32_t i = 0; i < 2 * count; i++) {
        const size_t length = strcspn(pairs, "=;");
        vox_put_int(file, (int32_t)length);
        vox_put(file, pairs, length);
        pairs += length + 1;
    }
}

void vox_model(vox_writer *file, karst_ivec3 size, const vox_voxel *voxels, size_t count) {
    vox_chunk(file, "SIZE");
    vox_put(file, &size, sizeof size);
    vox_chunk(file, "XYZI");
    vox_put_int(file, (int32_t)count);
    vox_put(file, voxels, count * sizeof *voxels);
}

void vox_dot(vox_writer *file, uint8_t color) {
    vox_model(file, (karst_ivec3){1, 1, 1}, &(vox_voxel){0, 0, 0, color}, 1);
}

void vox_keyed_transform(vox_writer *file, int32_t id, const char *attributes, int32_t child, int32_t layer,
                         int32_t keys) {
    vox_chunk(file, "nTRN");
    vox_put_int(file, id);
    vox_put_dict(file, attributes);
    vox_put(file, (const int32_t[]){child, -1, layer, keys}, 4 * sizeof(int32_t));
}

void vox_transform(vox_writer *file, int32_t id, int32_t child, const char *key) {
    vox_keyed_transform(file, id, "", child, -1, 1);
    vox_put_dict(file, key);
}

void vox_group(vox_writer *file, int32_t id, int32_t first, int32_t step, int32_t count) {
    vox_attributes(file, "nGRP", id, "");
    vox_put_int(file, count);
    for (int32_t i = 0; i < count; i++) vox_put_int(file, first + i * step);
}

void vox_shape(vox_writer *file, int32_t id, int32_t model) {
    vox_attributes(file, "nSHP", id, "");
    vox_put_int(file, 1);
    vox_put_int(file, model);
    vox_put_dict(file, "");
}

void vox_instance(vox_writer *file, int32_t id, int32_t model, const char *key) {
    vox_transform(file, id, id + 1, key);
    vox_shape(file, id + 1, model);
}

void vox_attributes(vox_writer *file, const char *tag, int32_t id, const char *pairs) {
    vox_chunk(file, tag);
    vox_put_int(file, id);
    vox_put_dict(file, pairs);
}

vox_writer vox_sample(void) {
    vox_writer file = vox_begin(200);
    const vox_voxel voxels[] = {{0, 0, 0, 1}, {4, 0, 0, 2}, {0, 2, 0, 3}, {0, 0, 6, 4}, {4, 2, 6, 5}};
    vox_model(&file, (karst_ivec3){5, 3, 7}, voxels, 5);
    vox_dot(&file, 6);
    vox_transform(&file, 0, 1, "");
    vox_group(&file, 1, 2, 2, 3);
    vox_instance(&file, 2, 0, "_r=105;_t=1 -2 300");
    vox_keyed_transform(&file, 4, "_name=moving", 5, 0, 2);
    vox_put_dict(&file, "_f=0;_t=9 9 9");
    vox_put_dict(&file, "_f=8;_t=-700 9 9");
    vox_shape(&file, 5, 1);
    vox_keyed_transform(&file, 6, "", 5, 1, 0);
    vox_attributes(&file, "LAYR", 1, "_hidden=1");
    vox_attributes(&file, "MATL", 2, "_type=_glass;_alpha=0.5;_ior=3e-1");
    vox_chunk(&file, "MATT");
    vox_put(&file, (const int32_t[]){3, 1, 0x3F000000, 2, 0x3E800000}, 5 * sizeof(int32_t));
    vox_chunk(&file, "RGBA");
    for (int32_t i = 0; i < 256; i++) vox_put_int(&file, i * 0x010305);
    return file;
}

karst_grid *vox_import(const vox_writer *file, uint32_t frame) {
    karst_grid *grid = NULL;
    assert_ok(karst_vox_decode(file->bytes, file->size, KARST_DESC(karst_load_desc, .frame = frame), &grid));
    return grid;
}

void vox_assert_refused(vox_writer *file, karst_status status, const char *text) {
    karst_grid *grid = NULL;
    assert_status(karst_vox_decode(file->bytes, file->size, NULL, &grid), status);
    assert_error_mentions(text);
    assert_null(grid);
    vox_end(file);
}

karst_voxel vox_get(const karst_grid *grid, int32_t x, int32_t y, int32_t z) {
    return karst_grid_get(grid, (karst_ivec3){x, z, -1 - y});
}

void assert_same_voxels(const karst_grid *one, const karst_grid *other) {
    karst_box region;
    size_t regions = 1;
    assert_ok(karst_grid_changes(one, other, &region, 1, &regions));
    assert_int_equal(regions, 0);
    assert_int_equal(karst_grid_count(one), karst_grid_count(other));
}

vox_writer vox_chain(int32_t nodes) {
    vox_writer file = vox_begin(150);
    vox_dot(&file, RED_INDEX);
    for (int32_t id = 0; id < nodes - 1; id++) vox_transform(&file, id, id + 1, "_t=1 0 0");
    vox_shape(&file, nodes - 1, 0);
    return file;
}

void vox_doublings(vox_writer *file, int32_t doublings, int32_t stride) {
    for (int32_t i = 0; i < doublings; i++) {
        char key[32];
        (void)snprintf(key, sizeof key, "_t=%lld 0 0", (long long)stride << i);
        vox_group(file, 3 * i, 3 * i + 1, 1, 2);
        vox_transform(file, 3 * i + 1, 3 * i + 3, "");
        vox_transform(file, 3 * i + 2, 3 * i + 3, key);
    }
}

vox_writer vox_lattice(int spacing, int32_t doublings) {
    static vox_voxel voxels[32 * 32 * 32];
    for (int i = 0; i < 32 * 32 * 32; i++) {
        voxels[i] = (vox_voxel){(uint8_t)(i % 32 * spacing), (uint8_t)(i / 32 % 32 * spacing),
                                (uint8_t)(i / 1024 * spacing), (uint8_t)(1 + i % 251)};
    }
    vox_writer file = vox_begin(150);
    vox_model(&file, (karst_ivec3){256, 256, 256}, voxels, sizeof voxels / sizeof *voxels);
    vox_doublings(&file, doublings, 1);
    vox_shape(&file, 3 * doublings, 0);
    return file;
}
