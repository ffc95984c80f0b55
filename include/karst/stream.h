// Streaming: keeps a grid loaded around its viewers, in full detail near them and in coarser levels farther off.
//
//       level 2 ┌───────┬───────┬───────┐    Each level is a grid whose cells span 2^level voxels. It reaches
//               │   ┌───┼───┬───┼───┐   │    twice as far as the last, and is empty exactly where that is loaded.
//               │   │ 1 │ 0 │ 0 │ 1 │   │    The renderers and the mesh cache draw all the levels of a grid.
//
// A pump changes the grid as an edit does: one thread at a time may use a stream, and nobody may use its grid
// meanwhile.
#ifndef KARST_STREAM_H
#define KARST_STREAM_H

#include "world.h"

/// Loads and evicts the ground of one grid.
typedef struct karst_stream karst_stream;

/// The options of karst_stream_create.
typedef struct karst_stream_desc {
    uint32_t struct_size;
    uint32_t far_levels; ///< Up to KARST_LEVEL_MAX. With 5, a load radius of 512 sees 16,384. Default: none.
    /// Threads of its own that generate, load and store. Default: none, and a pump does that work, with a result that
    /// depends only on the calls made.
    uint32_t workers;
    uint32_t reserved;
    /// For what is loaded, at all levels. To stay within it, each level reaches less far. Default: no limit.
    uint64_t max_bytes;
    const karst_tasks *tasks; ///< For the work that a pump or a flush does. Copied.
    const void *reserved_pointer;
} karst_stream_desc;

/// Makes a grid's one stream, which the caller owns and which keeps the grid alive. An endless grid starts unloaded.
/// Any other stays whole, and is only drawn by levels, as it was at the last pump.
KARST_API karst_status karst_stream_create(karst_grid *grid, const karst_stream_desc *desc, karst_stream **stream);

/// Stops the workers and drops the far levels. What is loaded in full detail stays. NULL is ignored.
KARST_API void karst_stream_destroy(karst_stream *stream);

/// Says where the grid is in its viewers' world: its entity's world transform (NULL for none) and its voxel size.
/// Vertical is along the grid's own Y.
KARST_API karst_status karst_stream_set_transform(karst_stream *stream, const karst_transform *transform,
                                                  double voxel_size);

/// 0 is none.
typedef struct karst_viewer {
    uint64_t id;
} karst_viewer;

/// How a viewer finds its place at each pump.
typedef int32_t karst_follow;
enum {
    KARST_FOLLOW_NONE = 0,   ///< It stays at `position`.
    KARST_FOLLOW_CAMERA = 1, ///< It is at the camera's eye.
    KARST_FOLLOW_GROUND = 2, ///< It is near the ground in the middle of the picture or, if there is none, at the eye.
};

/// The most that a radius or a height may be, in voxels.
#define KARST_VIEWER_MAX_REACH 8192

/// All within a cylinder about the viewer is loaded, and what is outside a larger one is evicted unless another viewer
/// keeps it. Between the two nothing changes. Distances are in world units.
typedef struct karst_viewer_desc {
    uint32_t struct_size;
    karst_follow follow;        ///< Default: it stays at `position`.
    karst_dvec3 position;       ///< In the world.
    const karst_camera *camera; ///< To follow. It is read at each pump, so it must last.
    const void *reserved_pointer;
    double load_radius;  ///< Horizontal. Default: 256 voxels.
    double evict_radius; ///< Default: a quarter more.
    double load_height;  ///< Up and down. Default: the load radius.
    double evict_height; ///< Default: a quarter more.
} karst_viewer_desc;

/// `viewer` may be NULL.
KARST_API karst_status karst_stream_add_viewer(karst_stream *stream, const karst_viewer_desc *desc,
                                               karst_viewer *viewer);

/// Replaces all of a viewer's options, as to move it.
KARST_API karst_status karst_stream_set_viewer(karst_stream *stream, karst_viewer viewer,
                                               const karst_viewer_desc *desc);

/// What only this viewer kept is evicted by later pumps.
KARST_API karst_status karst_stream_remove_viewer(karst_stream *stream, karst_viewer viewer);

/// The options of karst_stream_pump.
typedef struct karst_pump_desc {
    uint32_t struct_size;
    uint32_t max_jobs; ///< At most this many are installed; a job is up to 64x1024x64 cells. Default: no limit.
    /// With workers, it stops evicting and installing after this long, but always gets somewhere. Default: 0.001.
    float max_seconds;
    uint32_t reserved;
} karst_pump_desc;

/// Call it once a frame. It evicts, has edits that nobody is near stored, and loads what is missing, nearest first.
///
/// If a record cannot be stored it stays in memory, and if ground cannot be loaded it stays unloaded. The pump then
/// does the rest and reports the first such error. They are tried again every 256 pumps, and by a flush.
KARST_API karst_status karst_stream_pump(karst_stream *stream, const karst_pump_desc *desc);

/// A pump with no budget, which returns when nothing is left to do.
KARST_API karst_status karst_stream_flush(karst_stream *stream);

/// What karst_stream_measure gives.
typedef struct karst_stream_stats {
    uint32_t struct_size;
    uint32_t short_of_memory; ///< 1 while `max_bytes` keeps wanted ground out.
    uint64_t bytes;           ///< What `max_bytes` limits.
    uint64_t waiting;         ///< Jobs that the last pump left to do.
    uint64_t jobs;            ///< Run so far, to load or to show an edit from afar.
    uint64_t loaded, evicted; ///< Cubes of 64 cells a side, so far, at all levels.
    uint64_t stored;          ///< Records that have left memory so far.
} karst_stream_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_stream_measure(const karst_stream *stream, karst_stream_stats *stats);

/// How many levels a grid is drawn as: 1 unless it is streamed with far levels, or is a frozen copy of one that was.
KARST_API uint32_t karst_grid_levels(const karst_grid *grid);

/// Makes what is drawn at a level into a frozen grid that is not endless, in constant time. The caller owns it.
KARST_API karst_status karst_grid_freeze_level(const karst_grid *grid, uint32_t level, karst_grid **frozen);

/// Makes all of a grid that is not endless into a new one at a level, which the caller owns and which shares its block
/// set. A cell is solid if any of its voxels is, and takes the value of one of the highest.
KARST_API karst_status karst_grid_coarsen(const karst_grid *grid, const karst_level_desc *desc, karst_grid **coarse);

#endif
