// The .vox and .karst formats as bytes in memory. Link karst-codec, which needs no other library than the core.
//
// Any thread may decode. Encoding only reads the grid or the scene.
#ifndef KARST_CODEC_H
#define KARST_CODEC_H

#include "scene.h"

enum {
    /// A .vox becomes named entities that share grids, instead of one entity that shows one flat grid.
    KARST_LOAD_KEEP_SCENE = 1 << 0,
    /// A Minecraft region's damaged chunks are left out and noted, where they would fail the load.
    KARST_LOAD_SKIP_DAMAGED = 1 << 1,
    /// A mesh's inside is filled.
    KARST_LOAD_SOLID = 1 << 2,
    /// Also notes what a .vox holds that a picture of it would not show, and is not read: as for a conversion.
    KARST_LOAD_NOTE_UNSEEN = 1 << 3,
    /// For an editor: karst_scene_load keeps a built-in component's number that is out of its range, where it would
    /// fail. karst_component_check finds those. Until they are mended, each call that reads one fails.
    KARST_LOAD_KEEP_INVALID = 1 << 4,
};

/// Hears, on the calling thread, one line about something that a load or a save leaves out, guesses or changes.
typedef void karst_note_fn(void *user, const char *text);

/// The options of the calls that load and decode.
typedef struct karst_load_desc {
    uint32_t struct_size;
    uint32_t frame;     ///< Which frame of an animated .vox. Past the last key, the last key holds.
    uint64_t max_bytes; ///< Becomes the memory limit of the new grids, and applies while loading. Default: none.
    const karst_allocator *allocator;
    karst_progress_fn *progress;
    void *user;
    const void *reserved_pointer;
    /// For a scene from any file but a saved scene. A saved scene has sizes of its own, and refuses one. Default: 1.
    double voxel_size;
    uint32_t flags;      ///< Any of KARST_LOAD_*.
    uint32_t resolution; ///< For a mesh: voxels along its longest side. Default: 256.
    karst_note_fn *note; ///< It gets `user` too.
    /// Keeps only these cells of a file that gives one ordinary grid. Scenes and endless grids load whole.
    const karst_box *box;
    const char *resource_pack; ///< For Minecraft: the path of a zip file or a folder that says how blocks look.
    const char *color_map;     ///< For a heightmap: the path of a picture that colours it.
    uint32_t white_height; ///< For a heightmap: the y that white reaches, up to 65,535. Black is at 0. Default: 255.
    uint32_t reserved;
} karst_load_desc;

/// Reads a MagicaVoxel file into a new, packed grid, which the caller owns. Its cell (x, y, z) becomes (x, z, -1 - y).
KARST_API karst_status karst_vox_decode(const void *bytes, size_t size, const karst_load_desc *desc, karst_grid **grid);

/// Likewise, into a new scene.
KARST_API karst_status karst_vox_decode_scene(const void *bytes, size_t size, const karst_load_desc *desc,
                                              karst_scene **scene);

/// Writes a grid as a MagicaVoxel file, in pieces: models of up to 256 a side, and materials. Over 255 colours are
/// quantised, and blocks become their colours. `note`, which may be NULL, hears of such losses.
KARST_API karst_status karst_vox_encode(const karst_grid *grid, karst_write_fn *write, karst_note_fn *note, void *user);

/// Likewise for a scene. Its entities become the scene graph if they line up in whole voxels, and are otherwise
/// flattened.
KARST_API karst_status karst_vox_encode_scene(const karst_scene *scene, karst_write_fn *write, karst_note_fn *note,
                                              void *user);

/// Checks and copies a .karst file into a new grid, which the caller owns. A file that holds a scene is refused, unless
/// that is only one untransformed entity and its grid.
KARST_API karst_status karst_grid_decode(const void *bytes, size_t size, const karst_load_desc *desc,
                                         karst_grid **grid);

/// Writes a grid, its extent, its version and its block set as a .karst file, in pieces. Decoding the result and
/// encoding it again gives the same bytes. Of an endless grid it writes the generator and all the edits.
KARST_API karst_status karst_grid_encode(const karst_grid *grid, karst_write_fn *write, void *user);

/// Checks and copies a .karst file into a new scene, which the caller owns. A lone grid becomes a scene of one entity.
KARST_API karst_status karst_scene_decode(const void *bytes, size_t size, const karst_load_desc *desc,
                                          karst_scene **scene);

/// Writes all of a scene as a .karst file, in pieces: grids, block sets, component types, entities and settings, with
/// their ids. Decoding the result and encoding it again gives the same bytes.
KARST_API karst_status karst_scene_encode(const karst_scene *scene, karst_write_fn *write, void *user);

#endif
