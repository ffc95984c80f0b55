// Pictures of a grid or a scene. One thread at a time may use a renderer; it only reads what it draws.
#ifndef KARST_RENDER_H
#define KARST_RENDER_H

#include "light.h"
#include "trace.h"

/// What a picture shows.
typedef int32_t karst_render_mode;
enum {
    /// For real time: materials under the environment, with shadows, and bounce light that refines from frame to frame.
    KARST_RENDER_LIT = 0,
    KARST_RENDER_FLAT = 1,   ///< Each voxel's exact colour, on a transparent background.
    KARST_RENDER_NORMAL = 2, ///< The face's world normal as (n + 1) / 2, on a transparent background.
    /// Grey, from white at the nearest of the grids in view to dark at the farthest, on a transparent background.
    KARST_RENDER_DEPTH = 3,
    KARST_RENDER_HEAT = 4,   ///< Memory reads per ray, from black (none) through red and yellow to white (64 or more).
    KARST_RENDER_SHADED = 5, ///< Colours under a fixed light with no shadows, at one ray a sample.
    KARST_RENDER_PATH = 6,   ///< The reference: path traced, and then denoised.
};

/// The most rays along a side of a pixel.
#define KARST_ANTIALIAS_MAX 4
/// The most paths for a pixel or a baked point.
#define KARST_SAMPLES_MAX 0x100000U
/// The most times that light may scatter.
#define KARST_BOUNCES_MAX 256
/// The fewest bytes for the cache of bounce light.
#define KARST_LIGHT_CACHE_MIN 4096

enum {
    KARST_PICTURE_NO_CACHE = 1 << 0,   ///< In `lit`, ambient occlusion alone stands in for bounce light.
    KARST_PICTURE_NO_DENOISE = 1 << 1, ///< For `path`.
    /// In `lit`, the cache is read as it stands: it gets no rays and does not age. So a picture that is drawn a few
    /// rows at a time has no seams.
    KARST_PICTURE_HOLD_CACHE = 1 << 2,
    /// In `path`, the renderer keeps these rows' paths, at 64 bytes a pixel, and shows them with all that it has kept.
    /// A picture of another size or without this flag drops them: draw one when the view changes.
    KARST_PICTURE_ACCUMULATE = 1 << 3,
    /// In `lit` on the CPU, for speed on terrain: cutouts that fill their cell are solid, shaped ones cast no shadow,
    /// and up to four pixels of glass or water share their light. Kernels may then differ in a few pixels.
    KARST_PICTURE_ROUGH = 1 << 4,
};

/// Draws pictures, and keeps their light from one to the next.
typedef struct karst_renderer karst_renderer;

/// See gpu.h.
typedef struct karst_gpu karst_gpu;
/// A host's Vulkan images to draw into; see gpu.h.
typedef struct karst_gpu_images karst_gpu_images;

/// The options of karst_renderer_create.
typedef struct karst_renderer_desc {
    uint32_t struct_size;
    karst_kernel kernel;
    const karst_tasks *tasks; ///< Copied; what it points to must outlive the renderer.
    const karst_allocator *allocator;
    karst_gpu *gpu; ///< Draws on this, which must outlive the renderer. Default: on the CPU.
    const void *reserved_pointer;
    /// The size of the cache of bounce light, which is allocated when it is first used: at least KARST_LIGHT_CACHE_MIN.
    /// Default: 64 MiB.
    uint64_t light_cache_bytes;
} karst_renderer_desc;

/// Makes a renderer, which the caller owns. In `lit` and `path` it holds on to the voxels that it last drew, to find
/// what has changed by the next picture, so the allocators of those grids must outlive it.
KARST_API karst_status karst_renderer_create(const karst_renderer_desc *desc, karst_renderer **renderer);

/// Frees a renderer. NULL is ignored.
KARST_API void karst_renderer_destroy(karst_renderer *renderer);

/// One picture to draw.
typedef struct karst_picture {
    uint32_t struct_size;
    karst_render_mode mode; ///< Default: KARST_RENDER_LIT.
    uint32_t width, height; ///< In pixels, up to KARST_PICTURE_MAX_SIDE.
    uint32_t antialias; ///< In `lit` and `shaded`, rays along each side of a pixel: 1 (default) to KARST_ANTIALIAS_MAX.
    uint32_t flags;     ///< Any of KARST_PICTURE_*.
    uint8_t *pixels;    ///< The caller's width * height * 4 bytes: sRGB red, green, blue and alpha, from the top row.
    karst_progress_fn *progress;
    void *user;
    /// Optional, one a pixel: how far in front of the eye its nearest hit lies, along the camera's axis, or infinity.
    float *depths;
    const karst_gpu_images *images; ///< For a GPU on a host's device: in place of `pixels` and `depths`.
    const void *reserved_pointer;
    double seconds; ///< The time at which animated textures are shown.

    // The rest is for `lit` and `path`.
    const karst_environment *environment; ///< Default: the scene's, or for a grid the default one.
    /// Optional, three a pixel: linear red, green and blue, exposed but not tone mapped. `pixels` may then be NULL.
    float *radiance;
    /// In `path`, paths a pixel (default: 64). In `lit`, how many frames' rays the cache gets first (default: 1).
    uint32_t samples;
    uint32_t bounces;     ///< How often light may scatter off opaque surfaces. Default: 4.
    uint32_t light_rays;  ///< The most rays that the cache gets in a frame. Default: 2^18 on the CPU and 2^20 on a GPU.
    uint32_t seed;        ///< Another gives other noise.
    float aperture;       ///< In `path`, the lens's diameter in world units. Default: none, and all is sharp.
    float focus_distance; ///< Along the camera's axis. Default: to its target.
    /// In any mode: draws only these rows, as they would be in the whole, and leaves the others alone. The first must
    /// be a multiple of 16. Default: all from there down.
    uint32_t first_row, row_count;
} karst_picture;

/// Draws a grid. The picture is the same for every kernel and number of threads, and on a GPU but for a few pixels
/// whose rays graze an edge. A streamed grid is drawn as all its levels, with blocks as plain cubes above level 0.
KARST_API karst_status karst_renderer_draw(karst_renderer *renderer, const karst_grid *grid, const karst_camera *camera,
                                           const karst_picture *picture);

/// What karst_renderer_measure gives.
typedef struct karst_renderer_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t rays;       ///< Traced for the last picture in `lit` or `path`: from the camera, to lights and bounced.
    uint64_t cache_rays; ///< Those of them that were for the cache.
    uint64_t emitters;   ///< The faces of emissive voxels that were sampled directly.
} karst_renderer_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_renderer_measure(const karst_renderer *renderer, karst_renderer_stats *stats);

/// As karst_renderer_draw, for all that a scene shows, each grid with its own block set. The camera is in world units.
KARST_API karst_status karst_renderer_draw_scene(karst_renderer *renderer, const karst_scene *scene,
                                                 const karst_camera *camera, const karst_picture *picture);

#endif
