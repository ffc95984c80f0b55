// Loads a grid or a scene from a file, in the format that its content turns out to have.
#include "catalog/catalog.h"
#include "io/formats.h"
#include "io/input.h"
#include "io/loading.h"
#include "io/system_error.h"

#include <karst/world.h>

#include <sys/stat.h>

static karst_status refuse_unused_options(const file_format *format, const karst_load_desc *desc) {
    const char *unused = NULL;
    if (!(format->takes & TAKES_RESOLUTION) && (desc->resolution || desc->flags & KARST_LOAD_SOLID))
        unused = "only a mesh takes a resolution, or is made solid";
    if (!(format->takes & TAKES_PACK) && desc->resource_pack) unused = "only Minecraft's formats take a resource pack";
    if (!(format->takes & TAKES_HEIGHTS) && desc->color_map) unused = "only a heightmap takes a colour map";
    if (!(format->takes & TAKES_HEIGHTS) && desc->white_height) unused = "only a heightmap takes a height for white";
    if (!(format->takes & TAKES_FRAME) && desc->frame) unused = "only a .vox has frames";
    return unused ? FAIL(KARST_ERROR_ARGUMENT, "its format is \"%s\", and %s", format->name, unused) : KARST_OK;
}

/// One of `grid` and `scene` is NULL. The caller destroys what the other holds, even after a failure.
static karst_status decode(const file_format *format, const char *path, const byte_array *bytes,
                           const karst_load_desc *desc, karst_grid **grid, karst_scene **scene) {
    TRY(refuse_unused_options(format, desc));
    if (format->import) {
        karst_grid *imported;
        TRY(format->import(path, bytes, desc, grid ? grid : &imported));
        return grid ? KARST_OK : kst_grid_wrap(imported, desc, scene);
    }
    if (!format->load) {
        return grid ? format->decode_grid(bytes->items, bytes->count, desc, grid)
                    : format->decode_scene(bytes->items, bytes->count, desc, scene);
    }
    karst_scene *made;
    TRY(format->load(path, bytes, desc, &made));
    return grid ? kst_scene_unwrap(made, grid) : scene_hand_over(made, kst_refuse_voxel_size(desc), scene);
}

static karst_status read_and_decode(const char *path, const karst_load_desc *desc, byte_array *bytes, karst_grid **grid,
                                    karst_scene **scene) {
    struct stat file;
    const file_format *format = stat(path, &file) == 0 && S_ISDIR(file.st_mode) ? kst_format_of_folders() : NULL;
    if (!format) {
        TRY(kst_input_read(path, desc->allocator, bytes));
        format = kst_format_of_content(bytes->items, bytes->count);
    }
    if (!format) return kst_refuse_content(bytes->items, bytes->count);
    TRY(decode(format, path, bytes, desc, grid, scene));
    if (!grid) TRY(kst_catalog_adopt(*scene, !(desc->flags & KARST_LOAD_KEEP_INVALID)));
    // The scene is ours, and so is its grid to change.
    karst_grid *only = grid ? *grid : (karst_grid *)kst_scene_only_grid(*scene);
    TRY(kst_keep_box(only, desc));
    if (desc->box && only && !karst_grid_generator(only) && karst_grid_count(only) == 0)
        NOTE(desc, "no voxel lies inside the box");
    return KARST_OK;
}

static karst_status load(const char *path, const karst_load_desc *desc, karst_grid **grid, karst_scene **scene) {
    load_options options;
    TRY(kst_load_options_read(&options, desc));
    TRY(report_progress(options.desc.progress, options.desc.user, 0));

    byte_array bytes = {0};
    karst_grid *made_grid = NULL;
    karst_scene *made_scene = NULL;
    const karst_status status =
        read_and_decode(path, &options.desc, &bytes, grid ? &made_grid : NULL, grid ? NULL : &made_scene);
    ARRAY_FREE(&options.allocator, &bytes);
    return grid ? grid_hand_over(made_grid, status, grid) : scene_hand_over(made_scene, status, scene);
}

karst_status karst_grid_load(const char *path, const karst_load_desc *desc, karst_grid **grid) {
    REQUIRE(path);
    REQUIRE(grid);
    return error_at(path, load(path, desc, grid, NULL));
}

karst_status karst_scene_load(const char *path, const karst_load_desc *desc, karst_scene **scene) {
    REQUIRE(path);
    REQUIRE(scene);
    return error_at(path, load(path, desc, NULL, scene));
}
