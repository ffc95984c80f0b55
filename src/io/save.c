// Saves a grid or a scene, and hands the codecs their files.
#include "base/bits.h"
#include "base/desc.h"
#include "io/compression.h"
#include "io/flat.h"
#include "io/formats.h"
#include "io/loading.h"
#include "io/system_error.h"
#include "scene/scene.h"
#include "voxel/grid.h"

#include <karst/light.h>

static karst_status encode(const saved_content *content, karst_write_fn *write, void *user) {
    return content->scene ? karst_scene_encode(content->scene, write, user)
                          : karst_grid_encode(content->grid, write, user);
}

typedef struct native_output {
    output_file *file;
    uint64_t written, expected;
} native_output;

static karst_status write_with_progress(void *user, const void *bytes, size_t size) {
    native_output *output = user;
    output->written += size;
    TRY(kst_output_write(output->file, bytes, size));
    if (output->written >= output->expected) return KARST_OK;
    return output_progress(output->file, (double)output->written / (double)output->expected);
}

static karst_status expect_grid(native_output *output, const karst_grid *grid) {
    karst_grid_stats stats = {.struct_size = sizeof stats};
    TRY(karst_grid_measure(grid, &stats));
    output->expected += stats.bytes;
    return KARST_OK;
}

karst_status kst_write_native(const void *content, output_file *file) {
    const saved_content *saved = content;
    native_output output = {.file = file};
    if (file->desc.progress && saved->scene) {
        for (karst_grid_id id = {0}; (id = karst_scene_next_grid(saved->scene, id)).id;)
            TRY(expect_grid(&output, karst_scene_grid(saved->scene, id)));
    } else if (file->desc.progress) {
        TRY(expect_grid(&output, saved->grid));
    }
    return encode(saved, write_with_progress, &output);
}

static karst_status write_vox_piece(void *user, const void *bytes, size_t size) {
    native_output *output = user;
    // The header ends in the size of all the rest.
    if (output->written == 0) output->expected = size + load_u32((const uint8_t *)bytes + size - sizeof(uint32_t));
    return write_with_progress(user, bytes, size);
}

static void pass_note(void *user, const char *text) { NOTE(&((native_output *)user)->file->desc, "%s", text); }

karst_status kst_write_vox(const void *content, output_file *file) {
    const saved_content *saved = content;
    native_output output = {.file = file};
    return saved->scene ? karst_vox_encode_scene(saved->scene, write_vox_piece, pass_note, &output)
                        : karst_vox_encode(saved->grid, write_vox_piece, pass_note, &output);
}

typedef struct memory_output {
    karst_allocator allocator;
    byte_array bytes;
} memory_output;

static karst_status write_to_memory(void *user, const void *bytes, size_t size) {
    memory_output *output = user;
    if (size > MAX_UNPACKED_BYTES - output->bytes.count) {
        return FAIL(KARST_ERROR_LIMIT, "a compressed file holds at most %zu bytes; save this as plain .karst",
                    MAX_UNPACKED_BYTES);
    }
    if (size == 0) return KARST_OK;
    TRY(ARRAY_RESERVE(&output->allocator, &output->bytes, size));
    memcpy(output->bytes.items + output->bytes.count, bytes, size);
    output->bytes.count += size;
    return KARST_OK;
}

/// Encodes into memory first, so that the frame can declare its size and a reader allocates once.
karst_status kst_write_native_zstd(const void *content, output_file *file) {
    const saved_content *saved = content;
    memory_output plain = {.allocator = saved->scene ? saved->scene->allocator : *grid_allocator(saved->grid)};
    karst_status status = encode(content, write_to_memory, &plain);
    if (status == KARST_OK) status = kst_zstd_pack(&plain.bytes, file);
    ARRAY_FREE(&plain.allocator, &plain.bytes);
    return status;
}

karst_status karst_save_check_path(const char *path) {
    REQUIRE(path);
    const file_format *format = NULL;
    return kst_format_of_path(path, &format);
}

static karst_status save_scene(const file_format *format, const karst_scene *scene, const char *path,
                               const karst_save_desc *options) {
    if (format->save) return format->save(scene, path, options);
    return kst_output_replace(path, options, format->write, &(saved_content){.scene = scene});
}

static bool has_own_light(const karst_scene *scene, karst_environment *light) {
    karst_environment usual = {.struct_size = sizeof usual};
    return scene && karst_scene_environment(scene, light) == KARST_OK && karst_environment_init(&usual) == KARST_OK &&
           memcmp((const uint8_t *)light, (const uint8_t *)&usual, sizeof usual) != 0;
}

/// A format that holds scenes keeps a voxel size, and the light of a flattened `source`, by wrapping the grid in one.
static karst_status save_grid(const file_format *format, const karst_grid *grid, double voxel_size,
                              const karst_scene *source, const char *path, const karst_save_desc *options) {
    karst_environment light = {.struct_size = sizeof light};
    const bool has_light = has_own_light(source, &light);
    if (format->write && (format->is_flat || (voxel_size == 1 && !has_light)))
        return kst_output_replace(path, options, format->write, &(saved_content){.grid = grid});
    karst_grid *copy;
    karst_scene *scene;
    TRY(karst_grid_copy(grid, NULL, &copy));
    TRY(kst_grid_wrap(copy, KARST_DESC(karst_load_desc, .allocator = grid_allocator(grid), .voxel_size = voxel_size),
                      &scene));
    karst_status status = has_light ? karst_scene_set_environment(scene, &light) : KARST_OK;
    if (status == KARST_OK) status = save_scene(format, scene, path, options);
    karst_scene_destroy(scene);
    return status;
}

static karst_status check_options(const file_format *format, const karst_save_desc *options) {
    const uint32_t mesh_flags = KARST_SAVE_WATERTIGHT | KARST_SAVE_CENTER;
    if (options->flags & ~(mesh_flags | KARST_SAVE_FLATTEN)) {
        return FAIL(
            KARST_ERROR_ARGUMENT,
            "the flags are 0x%x; only KARST_SAVE_FLATTEN, KARST_SAVE_WATERTIGHT and KARST_SAVE_CENTER are known",
            options->flags);
    }
    if (options->mesher < KARST_MESHER_GREEDY || options->mesher > KARST_MESHER_HYBRID)
        return FAIL(KARST_ERROR_ARGUMENT, "the mesher is %d; it must be greedy, simple, smooth or hybrid",
                    options->mesher);
    if (format->is_mesh || !(options->mesher || options->flags & mesh_flags)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "only .glb, .gltf and .obj take a mesher, or can be watertight or centred");
}

static karst_status save(const file_format *format, saved_content content, const char *path,
                         const karst_save_desc *desc) {
    karst_save_desc options;
    TRY(DESC_READ(karst_save_desc, &options, desc));
    options.struct_size = sizeof options;
    TRY(check_options(format, &options));
    karst_grid *flat = NULL;
    double voxel_size = 1;
    if (content.scene && (format->is_flat || options.flags & KARST_SAVE_FLATTEN))
        TRY(kst_flatten_finest(content.scene, &flat, &voxel_size));
    const karst_grid *grid = flat ? flat : content.grid;
    karst_status status = report_progress(options.progress, options.user, 0);
    if (status == KARST_OK)
        status = grid ? save_grid(format, grid, voxel_size, content.scene, path, &options)
                      : save_scene(format, content.scene, path, &options);
    karst_grid_destroy(flat);
    if (status == KARST_OK) kst_note_losses(format, content, voxel_size, &options);
    return status;
}

karst_status karst_grid_save(const karst_grid *grid, const char *path, const karst_save_desc *desc) {
    REQUIRE(grid);
    REQUIRE(path);
    const file_format *format = NULL;
    TRY(kst_format_of_path(path, &format));
    return error_at(path, save(format, (saved_content){.grid = grid}, path, desc));
}

karst_status karst_scene_save(const karst_scene *scene, const char *path, const karst_save_desc *desc) {
    REQUIRE(scene);
    REQUIRE(path);
    const file_format *format = NULL;
    TRY(kst_format_of_path(path, &format));
    return error_at(path, save(format, (saved_content){.scene = scene}, path, desc));
}
