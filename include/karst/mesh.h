// Triangles for hosts that rasterise. Meshing is a pure function of a section, which is a box of voxels, and of the
// layer of voxels around it: so no face lies between two solid sections, whichever have been meshed. It only reads, so
// any number of threads may mesh at once.
#ifndef KARST_MESH_H
#define KARST_MESH_H

#include "camera.h"
#include "grid.h"

/// A section has at most this many voxels a side. Those that start at multiples of their side are meshed fastest.
#define KARST_SECTION_MAX_SIDE 64

/// How voxels become triangles.
typedef int32_t karst_mesher;
enum {
    KARST_MESHER_GREEDY = 0, ///< Faces that look alike are merged into large quads.
    KARST_MESHER_SIMPLE = 1, ///< A quad for each face.
    KARST_MESHER_SMOOTH = 2, ///< Surface nets over all voxels, as if each were a cube.
    KARST_MESHER_HYBRID = 3, ///< Smooth for cubes with KARST_BLOCK_SMOOTH, joined to the others as they are.
    KARST_MESHER_CUSTOM = 4, ///< The host's own.
};

enum {
    KARST_MESH_OCCLUSION = 1 << 0,  ///< Works out ambient occlusion at corners.
    KARST_MESH_WATERTIGHT = 1 << 1, ///< No T-junctions, within a section or between two. Smooth and hybrid have none.
    KARST_MESH_INDEX16 = 1 << 2,    ///< Gives `indices16`, splitting batches as needed.
    KARST_MESH_SEPARATE = 1 << 3,   ///< Gives an array for each attribute, and no `vertices`.
    KARST_MESH_CLOCKWISE = 1 << 4,  ///< Front faces wind clockwise, as in Godot.
    /// Gives `quads`, and no vertices or indices. Only for the greedy and simple meshers, and with no flag but
    /// occlusion and the next.
    KARST_MESH_PACKED = 1 << 5,
    /// For coarse levels: every voxel is an opaque cube in the colour of karst_blocks_look, with no texture. It does
    /// not affect a host's own mesher.
    KARST_MESH_FROM_AFAR = 1 << 6,
};

/// Who a vertex belongs to.
typedef struct karst_mesh_identity {
    karst_voxel value; ///< For a block, look its glow up by this when drawing.
    uint8_t cell[3];   ///< In the section. A merged quad names its lowest; a smooth vertex, one that it touches.
    uint8_t face;      ///< 1 to 6 for -X, +X, -Y, +Y, -Z and +Z, as in karst_face.
} karst_mesh_identity;

/// A corner of a triangle.
typedef struct karst_mesh_vertex {
    float position[3]; ///< In voxels, from the section's lowest corner.
    float normal[3];   ///< Of unit length.
    float uv[2];       ///< From a texture's top left. It repeats once a voxel, so take the fraction within an atlas.
    uint8_t color[4];  ///< sRGB and opacity, by which to multiply the texture.
    float occlusion;   ///< The share of ambient light that arrives, from 0 to 1. It is 1 if not asked for.
    karst_mesh_identity identity; ///< For picking, and for looking up glow.
} karst_mesh_vertex;

/// A packed quad. Its u and v are the two axes other than its normal's, in the order x, y, z.
///
///   bits 0-17    its lowest cell in the section: x, y and z, 6 bits each
///   bits 18-20   its face, from 0 to 5 for -X, +X, -Y, +Y, -Z and +Z
///   bits 21-28   for the corners (0, 0), (u, 0), (0, v) and (u, v), 2 bits each: how occluded it is, from 0 to 3
///   bit 29       clear if it covers whole faces:            set if it is part of a shape, in sixteenths of its cell:
///   bits 30-49     cells along u and v, less 1, 6 bits each   how far inside the face it lies; its first u and v, and
///                                                             its last u and v; 4 bits each
///   bits 42-63     its surface                              bits 50-63: its surface
typedef uint64_t karst_quad;

/// What packed quads look like.
typedef struct karst_mesh_surface {
    karst_voxel value;               ///< The voxel's.
    uint8_t color[4];                ///< As in karst_mesh_vertex.
    uint32_t texture;                ///< As in karst_mesh_batch.
    karst_render_class render_class; ///< The pass that draws it.
} karst_mesh_surface;

/// One draw call. A mesh's batches are in order of class and then of texture. A colour voxel whose material has any
/// transparency is transparent, and hides only that material.
typedef struct karst_mesh_batch {
    karst_render_class render_class;     ///< The pass that draws it.
    uint32_t texture;                    ///< Its id in the block set, or 0 for none. See atlas.h for its region.
    uint32_t first, count;               ///< Of the indices, or of the packed quads.
    uint32_t first_vertex, vertex_count; ///< Those that it uses. Only 16-bit indices count from `first_vertex`.
} karst_mesh_batch;

/// A section's triangles, counter-clockwise unless asked otherwise. The library makes it and may add to its end; the
/// arrays that were not asked for are NULL. Equal inputs give equal bytes.
typedef struct karst_mesh {
    karst_box section; ///< The box of voxels that was meshed.
    /// Around the triangles, in the grid: the section's corner is added. Empty, with `min.x > max.x`, if there are
    /// none.
    karst_dbox bounds;
    uint32_t batch_count, vertex_count, index_count, quad_count, surface_count; ///< The arrays' lengths.
    uint32_t reserved;
    uint64_t bytes;                                      ///< That it takes up.
    const karst_mesh_batch *batches;                     ///< The draw calls.
    const karst_mesh_vertex *vertices;                   ///< Unless KARST_MESH_SEPARATE or KARST_MESH_PACKED.
    const uint32_t *indices;                             ///< Three for each triangle.
    const uint16_t *indices16;                           ///< In their place, with KARST_MESH_INDEX16.
    const float *positions, *normals, *uvs, *occlusions; ///< With 3, 3, 2 and 1 for each vertex.
    const uint8_t *colors;                               ///< With 4.
    const karst_mesh_identity *identities;               ///< With 1. These six are for KARST_MESH_SEPARATE.
    const karst_quad *quads;                             ///< For KARST_MESH_PACKED.
    const karst_mesh_surface *surfaces;                  ///< What those refer to.
} karst_mesh;

/// What a host's own mesher adds triangles to.
typedef struct karst_mesh_builder karst_mesh_builder;

/// A host's own mesher. `voxels` holds `section` and one voxel more on every side: x runs fastest, then y, then z.
/// Anything but KARST_OK stops the call, which returns that status. In a cache it runs on any thread.
typedef karst_status karst_mesher_fn(void *user, karst_box section, const karst_voxel *voxels,
                                     const karst_blocks *blocks, karst_mesh_builder *builder);

/// Adds counter-clockwise triangles, whose indices count from the first of these vertices. `texture` is 0 or in the
/// block set, and all numbers are finite. If memory runs out, the whole mesh fails.
KARST_API karst_status karst_mesh_add(karst_mesh_builder *builder, karst_render_class render_class, uint32_t texture,
                                      const karst_mesh_vertex *vertices, uint32_t vertex_count, const uint32_t *indices,
                                      uint32_t index_count);

/// A profile: a way of meshing.
typedef struct karst_mesh_desc {
    uint32_t struct_size;
    karst_mesher mesher; ///< Default: greedy.
    uint32_t flags;      ///< KARST_MESH_OCCLUSION and the rest.
    /// 1, 2 or 4: faces merge only within squares of this many cells, so that light which is baked on the vertices
    /// (bake.h) shows shadows. Default: no limit.
    uint32_t max_quad_side;
    karst_mesher_fn *custom; ///< For KARST_MESHER_CUSTOM.
    void *user;
    const karst_allocator *allocator; ///< Default: malloc.
} karst_mesh_desc;

/// Meshes a section of a grid, straight from its compressed form. The caller owns the result. Of an endless
/// grid, this and karst_grid_sections see only what is loaded, and take the rest for air.
KARST_API karst_status karst_grid_mesh(const karst_grid *grid, karst_box section, const karst_mesh_desc *desc,
                                       karst_mesh **mesh);

/// Fills `values`, which start as air, with a host's voxels in `box`, in the order of karst_grid_read.
typedef karst_status karst_voxels_fn(void *user, karst_box box, karst_voxel *values);

/// Meshes a section of a host's own voxels, which it asks for once, with the layer around them. `blocks` may be NULL.
KARST_API karst_status karst_voxels_mesh(karst_voxels_fn *voxels, void *user, const karst_blocks *blocks,
                                         karst_box section, const karst_mesh_desc *desc, karst_mesh **mesh);

/// NULL is ignored. Any thread.
KARST_API void karst_mesh_destroy(karst_mesh *mesh);

/// What has become of a section's mesh, or of its collision boxes.
typedef int32_t karst_section_change;
enum {
    KARST_SECTION_ADDED = 1,    ///< Add it: its id is new.
    KARST_SECTION_REPLACED = 2, ///< Put it in place of the one with its id. Collision boxes may have moved too.
    KARST_SECTION_REMOVED = 3,  ///< Drop the one with its id.
    /// Only for collision boxes: they are the same, but their grid's pose, voxel size, collider or kind is not.
    KARST_SECTION_MOVED = 4,
};

/// Sees one section. Returning false ends the visit.
typedef bool karst_section_fn(void *user, karst_box section);

/// Visits, in a fixed order, the sections of this side (4, 8, 16, 32 or 64) that touch `box` (NULL for all) and may
/// have faces. It skips air and the inside of uniform regions at no cost.
KARST_API karst_status karst_grid_sections(const karst_grid *grid, const karst_box *box, uint32_t side,
                                           karst_section_fn *visit, void *user);

/// A box in the world around a mesh's bounds, for a grid with this transform (NULL for none) and voxel size. Empty
/// bounds stay empty, and an invalid transform gives an infinite box.
KARST_API karst_dbox karst_mesh_world_bounds(karst_dbox bounds, const karst_transform *world, double voxel_size);

/// False only if a camera can see nothing within those bounds. If it or the transform is invalid, it sees all.
KARST_API bool karst_mesh_in_view(karst_dbox bounds, const karst_transform *world, double voxel_size,
                                  const karst_camera *camera, uint32_t width, uint32_t height);

#endif
