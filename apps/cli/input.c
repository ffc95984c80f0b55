// Loads a command's input.
#include "input.h"

#include "cut.h"
#include "demo/demo.h"
#include "demo/showcase.h"
#include "progress.h"
#include "values.h"

#include <karst/io.h>

#include <stdlib.h>
#include <string.h>

#define BUILTIN_PREFIX "builtin:"
#define DEMO_NAME BUILTIN_PREFIX "demo"

static bool read_frame(const char *value, settings *into) { return read_whole(value, 0, UINT32_MAX, &into->frame); }

const option FRAME_OPTION = {
    .name = "--frame",
    .value_name = "N",
    .help = "Frame of an animated .vox (default 0)",
    .expected = "a whole number from 0",
    .read = read_frame,
};

static bool read_keep_scene(const char *value, settings *into) {
    (void)value;
    into->load_flags |= KARST_LOAD_KEEP_SCENE;
    return true;
}

const option KEEP_SCENE_OPTION = {
    .name = "--keep-scene",
    .help = "Import a .vox as named entities, not one flat grid",
    .read = read_keep_scene,
};

static bool read_voxel_size(const char *value, settings *into) {
    return read_finite(value, &into->voxel_size) && into->voxel_size > 0;
}

const option VOXEL_SIZE_OPTION = {
    .name = "--voxel-size",
    .value_name = "S",
    .help = "Length of an imported voxel in world units (default 1)",
    .expected = "a finite number above 0",
    .read = read_voxel_size,
};

static bool read_blocks(const char *value, settings *into) {
    into->blocks = value;
    return *value != '\0';
}

const option BLOCKS_OPTION = {
    .name = "--blocks",
    .value_name = "FILE",
    .help = "Give every grid this JSON block set, or " KARST_BUILTIN_BLOCKS,
    .expected = "a file name or " KARST_BUILTIN_BLOCKS,
    .read = read_blocks,
};

static bool read_resolution(const char *value, settings *into) {
    return read_whole(value, 1, UINT32_MAX, &into->resolution);
}

const option RESOLUTION_OPTION = {
    "--resolution",          NULL,           "N", "Voxels along a mesh's longest side (default 256)",
    "a whole number from 1", read_resolution};

static bool read_solid(const char *value, settings *into) {
    (void)value;
    into->load_flags |= KARST_LOAD_SOLID;
    return true;
}

const option SOLID_OPTION = {"--solid", .help = "Fill the inside of a mesh", .read = read_solid};

static bool read_resource_pack(const char *value, settings *into) {
    into->resource_pack = value;
    return *value != '\0';
}

const option RESOURCE_PACK_OPTION = {
    "--resource-pack", NULL, "PATH", "Take Minecraft's looks from this zip file or folder", "a file or folder name",
    read_resource_pack};

static bool read_skip_damaged(const char *value, settings *into) {
    (void)value;
    into->load_flags |= KARST_LOAD_SKIP_DAMAGED;
    return true;
}

const option SKIP_DAMAGED_OPTION = {"--skip-damaged", .help = "List a Minecraft world's damaged chunks, and go on",
                                    .read = read_skip_damaged};

static bool read_color_map(const char *value, settings *into) {
    into->color_map = value;
    return *value != '\0';
}

const option COLOR_MAP_OPTION = {"--color-map", NULL,          "FILE", "The picture that colours a heightmap",
                                 "a file name", read_color_map};

static bool read_white_height(const char *value, settings *into) {
    return read_whole(value, 1, UINT16_MAX, &into->white_height);
}

const option WHITE_HEIGHT_OPTION = {
    .name = "--white-height",
    .value_name = "N",
    .help = "The y that a heightmap's white reaches (default 255)",
    .expected = "a whole number from 1 to 65535",
    .read = read_white_height,
};

const option BOX_OPTION = {"--box",         NULL,
                           REGION_FORM,     "Keep only these cells; not for a scene of several grids",
                           REGION_EXPECTED, read_region};

bool is_builtin(const char *input) { return strncmp(input, BUILTIN_PREFIX, strlen(BUILTIN_PREFIX)) == 0; }

bool is_demo(const char *input) { return strcmp(input, DEMO_NAME) == 0; }

karst_status show_alone(karst_grid *grid, double voxel_size, karst_scene **scene) {
    karst_grid_id id = {0};
    karst_entity entity = {0};
    karst_status status = karst_scene_create(NULL, scene);
    if (status == KARST_OK) status = karst_scene_add_grid(*scene, grid, NULL, &id);
    if (status == KARST_OK) status = karst_entity_spawn(*scene, NULL, &entity);
    return status == KARST_OK ? karst_entity_show(*scene, entity, id, voxel_size) : status;
}

/// The first given option that only a foreign file has a use for, or NULL.
static const option *foreign_option(const settings *given) {
    if (given->resolution) return &RESOLUTION_OPTION;
    if (given->load_flags & KARST_LOAD_SOLID) return &SOLID_OPTION;
    if (given->resource_pack) return &RESOURCE_PACK_OPTION;
    if (given->color_map) return &COLOR_MAP_OPTION;
    return given->white_height ? &WHITE_HEIGHT_OPTION : NULL;
}

static exit_code build_scene(const input_reader *reader, karst_scene **scene) {
    const settings *given = reader->given;
    const option *unused = foreign_option(given);
    if (unused) return keep_failure(reader->failed, EXIT_USAGE, "%s has no use for %s", given->input, unused->name);
    karst_grid *grid = NULL;
    karst_status status = is_demo(given->input) ? demo_build(&grid) : showcase_build(&grid);
    const double voxel_size = given->voxel_size > 0 ? given->voxel_size : 1;
    if (status == KARST_OK) status = show_alone(grid, voxel_size, scene);
    if (status == KARST_OK && is_demo(given->input)) status = demo_light(*scene, voxel_size);
    karst_grid_destroy(grid);
    return keep_status(reader->failed, given->input, status);
}

static exit_code load_scene(const input_reader *reader, karst_scene **scene) {
    const settings *given = reader->given;
    if (is_demo(given->input) || strcmp(given->input, KARST_BUILTIN_BLOCKS) == 0) return build_scene(reader, scene);
    if (is_builtin(given->input)) {
        return keep_failure(reader->failed, EXIT_USAGE,
                            "%s: the built-in scenes are " DEMO_NAME " and " KARST_BUILTIN_BLOCKS, given->input);
    }
    const karst_load_desc *desc = KARST_DESC(
        karst_load_desc, .frame = given->frame, .progress = reader->progress, .voxel_size = given->voxel_size,
        .flags = given->load_flags, .resolution = given->resolution, .resource_pack = given->resource_pack,
        .color_map = given->color_map, .white_height = given->white_height, .box = given->has_box ? &given->box : NULL,
        .note = reader->note, .user = reader->user);
    return keep_status(reader->failed, NULL, karst_scene_load(given->input, desc, scene));
}

static int by_address(const void *a, const void *b) { return memcmp(a, b, sizeof(karst_blocks *)); }

/// Loads the file once for each set, however many grids share that.
static exit_code apply_blocks(const karst_scene *scene, const char *path, kept_error *failed) {
    size_t count = 0;
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(scene, id)).id;) count++;
    void **sets = calloc(count + 1, sizeof *sets);
    if (!sets) return keep_status(failed, path, KARST_ERROR_MEMORY);
    karst_grid_id id = {0};
    for (size_t i = 0; i < count; i++) {
        id = karst_scene_next_grid(scene, id);
        sets[i] = karst_grid_blocks(karst_scene_grid(scene, id));
    }
    qsort(sets, count, sizeof *sets, by_address);
    karst_status status = KARST_OK;
    for (size_t i = 0; i < count && status == KARST_OK; i++) {
        if (sets[i] != sets[i + 1]) status = karst_blocks_load(sets[i], path);
    }
    free(sets);
    return keep_status(failed, NULL, status);
}

exit_code read_input(const input_reader *reader, karst_scene **scene) {
    const settings *given = reader->given;
    exit_code code = load_scene(reader, scene);
    if (code == EXIT_DONE && given->blocks) code = apply_blocks(*scene, given->blocks, reader->failed);
    if (code == EXIT_DONE && given->has_box && !reader->is_uncut)
        code = cut_to_box(*scene, &given->box, given->input, reader->failed);
    return code;
}

static exit_code load_aloud(const settings *given, bool is_uncut, karst_scene **scene) {
    kept_error failed;
    if (!is_builtin(given->input)) progress_begin("Loading");
    const exit_code code = read_input(&(input_reader){.given = given,
                                                      .is_uncut = is_uncut,
                                                      .progress = progress_update,
                                                      .note = report_file_note,
                                                      .user = (void *)given->input,
                                                      .failed = &failed},
                                      scene);
    progress_end();
    return report_kept(&failed, code);
}

exit_code load_uncut(const settings *given, karst_scene **scene) { return load_aloud(given, true, scene); }

exit_code load_input(const settings *given, karst_scene **scene) { return load_aloud(given, false, scene); }
