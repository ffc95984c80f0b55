// Past the limits of the file formats: sizes that a file claims, and worlds too large to write.
#include "breaches.h"
#include "samples.h"

#include "codec/vox_writer.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

static void put_text(mc_file *file, const char *text) { put_bytes(file, text, strlen(text)); }

static mc_file text_file(const char *start, const char *repeated, size_t count, const char *end) {
    mc_file file = {0};
    put_text(&file, start);
    for (size_t i = 0; i < count; i++) put_text(&file, repeated);
    put_text(&file, end);
    return file;
}

static mc_file bytes_of_vox(vox_writer file) { return (mc_file){file.bytes, file.size, file.capacity}; }

static mc_file vox_model_side(void) {
    vox_writer file = vox_begin(150);
    vox_model(&file, (karst_ivec3){1, 257, 1}, NULL, 0);
    return bytes_of_vox(file);
}

static mc_file vox_depth(void) { return bytes_of_vox(vox_chain(1025)); }

static mc_file vox_doubled(int32_t doublings, int32_t stride, bool ends_in_model) {
    vox_writer file = vox_begin(150);
    vox_dot(&file, RED_INDEX);
    vox_doublings(&file, doublings, stride);
    if (ends_in_model) vox_shape(&file, 3 * doublings, 0);
    if (!ends_in_model) vox_group(&file, 3 * doublings, 0, 0, 0);
    return bytes_of_vox(file);
}

static mc_file vox_instances(void) { return vox_doubled(21, 0, true); }

static mc_file vox_entities(void) { return vox_doubled(21, 0, true); }

static mc_file vox_nodes(void) { return vox_doubled(22, 0, false); }

static mc_file vox_cubes(void) { return vox_doubled(19, 256, true); }

static mc_file vox_voxels(void) { return bytes_of_vox(vox_lattice(1, 17)); }

static mc_file vox_bricks(void) { return bytes_of_vox(vox_lattice(8, 13)); }

static mc_file nbt_depth(void) { return with_nesting(sponge_file(&MINECRAFT_SAMPLE, 2), 513); }

static mc_file schematic_with(const char *tag, const char *bytes, size_t size) {
    const mc_file file = sponge_file(&MINECRAFT_SAMPLE, 2);
    memcpy(find_payload(&file, tag), bytes, size);
    return file;
}

static mc_file schematic_palette(void) { return schematic_with("test:b1", "\0\x10\0\0", 4); }

static mc_file schematic_size(void) { return schematic_with("Width", "\xFF\xFF\2\0\6Height\xFF\xFF", 13); }

static mc_file chunk_bytes(void) {
    mc_file region = {0};
    add_chunk(&region, 0, 0, ZLIB, compressed(zeros((1 << 26) + 1), ZLIB));
    return region;
}

static mc_file claiming_width(const char *extension, uint32_t width) {
    const mc_file file = sample_file(extension);
    memcpy(file.bytes + 4, &width, sizeof width);
    return file;
}

static mc_file kv6_side(void) { return claiming_width(".kv6", 65537); }

static mc_file vxl_side(void) { return claiming_width(".vxl", 4097); }

static mc_file qb_side(void) { return qb_file((karst_ivec3){4097, 1, 1}, 0); }

static mc_file qb_cells(void) { return qb_file((karst_ivec3){4096, 4096, 257}, 0); }

static mc_file qb_position(void) { return qb_file((karst_ivec3){2, 1, 1}, KARST_COORD_MAX); }

static void put_png_chunk(mc_file *file, const char *tag, mc_file data) {
    put_number(file, (int64_t)data.size, 4);
    const size_t start = file->size;
    put_text(file, tag);
    put_bytes(file, data.bytes, data.size);
    put_number(file, libdeflate_crc32(0, file->bytes + start, file->size - start), 4);
}

/// Of one bit a pixel. The rows are compressed, or are never read.
static mc_file png_file(uint32_t width, uint32_t height, mc_file rows) {
    mc_file file = {0}, header = {0};
    put_text(&file, "\x89PNG\r\n\x1A\n");
    put_number(&header, (int64_t)width << 32 | height, 8);
    put_bytes(&header, "\1\0\0\0\0", 5);
    put_png_chunk(&file, "IHDR", header);
    put_png_chunk(&file, "IDAT", rows);
    put_png_chunk(&file, "IEND", (mc_file){.bytes = header.bytes});
    return file;
}

static mc_file heightmap_pixels(void) { return png_file(32768, 16385, zeros(99)); }

static mc_file heightmap_side(void) { return png_file(65537, 8191, zeros(1 << 17)); }

static mc_file heightmap_slopes(void) {
    mc_file row = zeros(33); // Its filter, and then its pixels.
    memset(row.bytes + 1, 0x55, 32);
    return png_file(256, 257, compressed(repeated(row, 257), ZLIB));
}

static mc_file text_position(void) { return text_file("1073741825 0 0", "", 0, ""); }

static mc_file text_columns(void) { return text_file("x,y,z\n1,2,3", ",4", 254, "\n"); }

static mc_file text_name(void) { return text_file("x,y,z,block\n1,2,3,", "a", KARST_NAME_MAX + 1, "\n"); }

static mc_file text_names(void) {
    mc_file file = text_file("x,y,z,block\n", "", 0, "");
    for (int i = 0; i <= 1 << 20; i++) {
        char row[32];
        (void)snprintf(row, sizeof row, "1,2,3,b%d\n", i);
        put_text(&file, row);
    }
    return file;
}

static mc_file json_depth(void) { return text_file("{\"karst\": 1, \"entities\": ", "[", 100000, ""); }

static mc_file mesh_resolution(void) { return text_file("v 0 0 0\nv 1 0 0\nv 0 1 0\n", "f 1 2 3\n", 1, ""); }

static mc_file mesh_cells(void) { return text_file("v 0 0 0\nv 1 0 0\nv 0 1 0\n", "f 1 2 3\n", 33, ""); }

/// One mesh of `corners` vertices, which are all zeros, in `nodes` nodes.
static mc_file gltf_file(int corners, int nodes, bool is_chain) {
    char text[256];
    const bool has_view = corners < 1 << 24;
    const int size = has_view ? 12 * corners : 12;
    save_file("zeros", zeros((size_t)size));
    (void)snprintf(
        text, sizeof text,
        "\"accessors\":[{%s\"componentType\":5126,\"type\":\"VEC3\",\"count\":%d}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%d}],\"buffers\":[{\"uri\":\"zeros\",\"byteLength\":%d}],",
        has_view ? "\"bufferView\":0," : "", corners, size, size);
    mc_file file = text_file("{\"asset\":{\"version\":\"2.0\"},", text, 1,
                             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"nodes\":[");
    for (int i = 1; i < nodes; i++) {
        (void)snprintf(text, sizeof text, is_chain ? "{\"children\":[%d]}," : "{\"mesh\":0,\"name\":\"%d\"},", i);
        put_text(&file, text);
    }
    put_text(&file, "{\"mesh\":0}],\"scenes\":[{\"nodes\":[0");
    for (int i = 1; i < nodes && !is_chain; i++) {
        (void)snprintf(text, sizeof text, ",%d", i);
        put_text(&file, text);
    }
    put_text(&file, "]}]}");
    return file;
}

static mc_file gltf_accessor(void) { return gltf_file((1 << 24) + 2, 1, false); }

static mc_file gltf_depth(void) { return gltf_file(3, 1025, true); }

static mc_file gltf_triangles(void) { return gltf_file(3 << 16, 1025, false); }

static karst_status save_solid(const char *path, int32_t x, int32_t y, int32_t z) {
    return karst_grid_save(solid_grid((karst_ivec3){x - 1, y - 1, z - 1}), path, NULL);
}

static karst_status csv_rows(void) { return save_solid("a.csv", 1001, 1000, 1000); }

static karst_status written_vox_voxels(void) { return save_solid("a.vox", 401, 1000, 1000); }

static karst_status written_vox_models(void) { return save_solid("a.vox", 256 * 32768 + 1, 1, 1); }

static karst_status written_schematic_side(void) { return save_solid("a.schem", 65536, 1, 1); }

static karst_status written_schematic_bytes(void) { return save_solid("a.schem", 1024, 1024, 1024); }

static karst_status exported_cubes(void) { return save_solid("a.glb", 65537, 1, 65536); }

static karst_status exported_bytes(void) {
    return karst_grid_save(solid_grid((karst_ivec3){3599, 0, 3599}), "a.glb",
                           KARST_DESC(karst_save_desc, .mesher = KARST_MESHER_SIMPLE));
}

static karst_status exported_triangles(void) {
    karst_scene *scene;
    karst_grid_id id;
    assert_ok(karst_scene_create(NULL, &scene));
    assert_ok(karst_scene_add_grid(scene, solid_grid((karst_ivec3){99, 0, 99}), NULL, &id));
    for (int i = 0; i < 2500; i++) {
        karst_entity entity;
        assert_ok(karst_entity_spawn(scene, NULL, &entity));
        assert_ok(karst_entity_show(scene, entity, id, 1));
    }
    return karst_scene_save(scene, "a.obj", KARST_DESC(karst_save_desc, .mesher = KARST_MESHER_SIMPLE));
}

static karst_status picture_comment(void) {
    return karst_image_save("a.png", KARST_DESC(karst_image, .width = 1, .height = 1, .pixels = (uint8_t[4]){0},
                                                .comment = letters(KARST_COMMENT_MAX + 1)));
}

#define WITH(...) .desc = KARST_DESC(karst_load_desc, __VA_ARGS__)

const breach FILE_BREACHES[] = {
    LOAD(vox_model_side, "257"),
    LOAD(vox_depth, "1024"),
    LOAD(vox_instances, "1048576", .is_slow = true),
    LOAD(vox_entities, "1048576", WITH(.flags = KARST_LOAD_KEEP_SCENE)),
    LOAD(vox_nodes, "8388608", .is_slow = true),
    LOAD(vox_cubes, "262144", .is_slow = true),
    LOAD(vox_voxels, "2147483648"),
    LOAD(vox_bricks, "134217728"),
    LOAD(nbt_depth, "512"),
    LOAD(schematic_palette, "1048576"),
    LOAD(schematic_size, "blocks"),
    LOAD(chunk_bytes, "67108864", .is_slow = true),
    LOAD(kv6_side, "65536"),
    LOAD(vxl_side, "4096"),
    LOAD(qb_side, "4096"),
    LOAD(qb_cells, "4294967296"),
    LOAD(qb_position, "1073741824"),
    LOAD(heightmap_pixels, "536870912"),
    LOAD(heightmap_side, "65536"),
    LOAD(heightmap_slopes, "2147483648", WITH(.white_height = 65535)),
    LOAD(text_position, "1073741824"),
    LOAD(text_columns, "256"),
    LOAD(text_name, "1023"),
    LOAD(text_names, "1048576", .is_slow = true),
    LOAD(json_depth, "depth"),
    LOAD(mesh_resolution, "16384", WITH(.resolution = 16385)),
    LOAD(mesh_cells, "4294967296", WITH(.resolution = 16384)),
    LOAD(gltf_accessor, "16777216"),
    LOAD(gltf_depth, "1024"),
    LOAD(gltf_triangles, "67108864"),
    CALL(csv_rows, "1000000000"),
    CALL(written_vox_voxels, "400000000"),
    CALL(written_vox_models, "32768", .is_slow = true),
    CALL(written_schematic_side, "65535"),
    CALL(written_schematic_bytes, "1073741824"),
    CALL(exported_cubes, "1048576"),
    CALL(exported_bytes, "4 GiB", .is_slow = true),
    CALL(exported_triangles, "100000000"),
    CALL(picture_comment, "100"),
    {0},
};
