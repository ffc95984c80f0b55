// Files. Link karst-io. Any thread may load; saving only reads the grid or the scene. Every error names the file.
#ifndef KARST_IO_H
#define KARST_IO_H

#include "codec.h"
#include "mesh.h"

/// One of the formats that hold voxels. The caller sets `struct_size`; the library owns the text.
typedef struct karst_format {
    uint32_t struct_size;
    uint16_t can_load, can_save; ///< Each 1 or 0.
    const char *extension;       ///< As in ".vox"; empty for a folder.
    const char *name;            ///< For people to read.
} karst_format;

/// Fills in the format with an index, from 0, and tells whether there is one. Indices may differ between builds.
KARST_API bool karst_format_get(size_t index, karst_format *format);

/// Reads a file of any format, plain or inside gzip, xz or zstd, into a new scene that the caller owns. The content
/// decides the format, not the name. An option that the format has no use for is refused.
///
/// It also reads a plain .karstworld file, whose world it never changes. Endless grids keep that open, read their edits
/// from the save that was its last, and evict new ones to memory. To write to one, see world_file.h.
KARST_API karst_status karst_scene_load(const char *path, const karst_load_desc *desc, karst_scene **scene);

/// Likewise, into a new grid. A saved scene is refused, unless it is only one untransformed entity and its grid.
KARST_API karst_status karst_grid_load(const char *path, const karst_load_desc *desc, karst_grid **grid);

/// The path of the set that karst_blocks_add_builtin makes.
#define KARST_BUILTIN_BLOCKS "builtin:blocks"

/// Replaces a set, as karst_blocks_replace does, with that of a JSON file (docs/block-files.md) or
/// KARST_BUILTIN_BLOCKS. Blocks and textures keep the ids that their names have, new ones go above those, and materials
/// stay. After any failure the set is as it was.
KARST_API karst_status karst_blocks_load(karst_blocks *blocks, const char *path);

enum {
    /// Saves only what a scene shows, and its environment: one entity and one grid with the smallest voxel size.
    KARST_SAVE_FLATTEN = 1 << 0,
    /// For a mesh format: no T-junctions, so that opaque cubes make a closed surface.
    KARST_SAVE_WATERTIGHT = 1 << 1,
    /// For a mesh format: moves the middle of the scene's bounds to the origin.
    KARST_SAVE_CENTER = 1 << 2,
};

/// The options of the calls that save.
typedef struct karst_save_desc {
    uint32_t struct_size;
    uint32_t flags;              ///< Any of KARST_SAVE_*.
    karst_progress_fn *progress; ///< First called just before any file is touched.
    void *user;
    karst_mesher mesher; ///< For a mesh format: any but KARST_MESHER_CUSTOM. Default: each entity's own.
    uint32_t reserved;
    karst_note_fn *note; ///< Hears what the format cannot hold. It gets `user` too.
} karst_save_desc;

/// Writes a scene in the format that the path ends in: .karst, .karst.zst, .karstworld, .json (with its voxels in
/// .karst files beside it), .vox, .schem or .csv (both flattened), or the mesh formats .glb, .gltf and .obj (with its
/// materials beside it). The bytes go to a temporary file that is synced and then renamed, so a failure leaves an
/// existing scene as it was.
///
/// CSV and meshes refuse an endless grid. A .karstworld that is open for writing is KARST_ERROR_CONFLICT.
KARST_API karst_status karst_scene_save(const karst_scene *scene, const char *path, const karst_save_desc *desc);

/// Likewise for a grid, which in .json is a scene of one entity.
KARST_API karst_status karst_grid_save(const karst_grid *grid, const char *path, const karst_save_desc *desc);

/// Fails as saving would if the path's ending names no format that can be written. It touches no file.
KARST_API karst_status karst_save_check_path(const char *path);

/// Writes a picture's RGBA pixels as a PNG file, as safely as karst_grid_save.
KARST_API karst_status karst_png_save(const char *path, const uint8_t *pixels, uint32_t width, uint32_t height);

/// The most characters in a picture's comment.
#define KARST_COMMENT_MAX 100

/// A picture to save, as a karst_picture gives it. Only what the format needs must be set.
typedef struct karst_image {
    uint32_t struct_size;
    uint32_t width, height; ///< In pixels.
    uint32_t quality;       ///< For JPEG, from 1 to 100. Default: 92.
    const uint8_t *pixels;  ///< For PNG, and for JPEG, which drops the alpha.
    const float *radiance;  ///< For .hdr. What is negative or NaN becomes 0.
    const char *comment;    ///< Optional, for the file's header: up to KARST_COMMENT_MAX characters of printable ASCII.
} karst_image;

/// Writes the format that the path ends in, as safely as karst_grid_save: sRGB .png, .jpg or .jpeg, or linear Radiance
/// .hdr.
KARST_API karst_status karst_image_save(const char *path, const karst_image *image);

/// Writes any bytes as a file, just as safely.
KARST_API karst_status karst_bytes_save(const char *path, const void *bytes, size_t size);

#endif
