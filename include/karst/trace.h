// Rays through a grid, in the grid's own coordinates. These calls only read: see grid.h for threads.
//
// A ray starts in the cell that it is moving into, so an origin on a face belongs to the cell ahead; on an axis along
// which it does not move, it is in the cell that the origin rounds down to. It passes from cell to cell through faces:
// at an exact edge or corner it steps along x, then y, then z, so no ray slips between diagonal neighbours.
//
// In the cell of a block that has a shape, a ray hits the shape or passes on. The holes of cutouts are only in
// pictures.
#ifndef KARST_TRACE_H
#define KARST_TRACE_H

#include "camera.h"
#include "grid.h"
#include "tasks.h"

/// A side of a cell, named for its outward normal.
typedef int32_t karst_face;
enum {
    KARST_FACE_NONE = 0,  ///< A miss, or a ray that starts inside the solid cell rather than on a face that it enters.
    KARST_FACE_NEG_X = 1, ///< Faces -X.
    KARST_FACE_POS_X = 2, ///< Faces +X.
    KARST_FACE_NEG_Y = 3, ///< The bottom.
    KARST_FACE_POS_Y = 4, ///< The top.
    KARST_FACE_NEG_Z = 5, ///< Faces -Z.
    KARST_FACE_POS_Z = 6, ///< Faces +Z.
};

/// A face's outward normal: add it to a hit's cell to get the cell in front. Zero for KARST_FACE_NONE.
KARST_API karst_ivec3 karst_face_normal(karst_face face);

/// The first solid cell on a ray. A miss has an infinite distance and zero in every other field.
typedef struct karst_hit {
    karst_ivec3 cell;  ///< In the grid.
    karst_voxel value; ///< What it holds.
    double distance;   ///< In voxels, from the origin to where the ray enters the cell or shape; 0 if it starts there.
    karst_face face;   ///< By which the ray enters it.
    uint32_t reserved;
} karst_hit;

/// The code that traces. Every kernel gives the same results, bit for bit.
typedef int32_t karst_kernel;
enum {
    KARST_KERNEL_AUTO = 0,   ///< The fastest that this processor runs.
    KARST_KERNEL_PLAIN = 1,  ///< Plain C, for any processor.
    KARST_KERNEL_SSE41 = 2,  ///< For x86-64.
    KARST_KERNEL_AVX2 = 3,   ///< For x86-64.
    KARST_KERNEL_AVX512 = 4, ///< For x86-64.
    KARST_KERNEL_NEON = 5,   ///< For 64-bit Arm.
    KARST_KERNEL_WASM = 6,   ///< WebAssembly's SIMD.
};

/// Whether this build and processor run a kernel. Asking for one that they do not is KARST_ERROR_UNSUPPORTED.
KARST_API bool karst_kernel_available(karst_kernel choice);

/// "plain", "sse4.1", "avx2", "avx512", "neon" or "wasm"; for KARST_KERNEL_AUTO, its choice's name; otherwise NULL.
KARST_API const char *karst_kernel_name(karst_kernel choice);

/// The options of the calls that trace many rays.
typedef struct karst_trace_desc {
    uint32_t struct_size;
    karst_kernel kernel;
    const karst_tasks *tasks;
} karst_trace_desc;

/// Traces one ray, with the same result as in a batch.
KARST_API karst_status karst_grid_raycast(const karst_grid *grid, const karst_ray *ray, karst_hit *hit);

/// Traces a batch of unrelated rays. A ray with a non-finite origin or direction, a zero direction, or a negative or
/// NaN `max_distance` misses; the others are still traced, and the call fails naming the first such ray.
KARST_API karst_status karst_grid_trace(const karst_grid *grid, const karst_ray *rays, size_t count, karst_hit *hits,
                                        const karst_trace_desc *desc);

/// As karst_grid_trace, but only says whether each ray hits anything: 1 or 0.
KARST_API karst_status karst_grid_trace_any(const karst_grid *grid, const karst_ray *rays, size_t count,
                                            uint8_t *blocked, const karst_trace_desc *desc);

/// The caller's arrays for a picture's hits: one element a pixel, row by row from the top. Leave out what you do not
/// need, and it is not computed.
typedef struct karst_hit_planes {
    uint32_t struct_size;
    uint32_t reserved;
    uint32_t width, height; ///< In pixels.
    karst_voxel *values;    ///< Air for a miss.
    float *distances;       ///< Along each ray; infinite for a miss.
    uint8_t *faces;         ///< Each a karst_face.
    karst_ivec3 *cells;     ///< As in karst_hit.
    uint32_t *reads;        ///< How many nodes and leaves each ray reads when traced alone. Asking for this is slow.
} karst_hit_planes;

/// Traces one ray through the centre of each pixel, in tiles: many times faster than the same rays as a batch. Of an
/// endless grid it sees only what is loaded in full detail.
KARST_API karst_status karst_grid_trace_camera(const karst_grid *grid, const karst_camera *camera,
                                               const karst_hit_planes *planes, const karst_trace_desc *desc);

#endif
