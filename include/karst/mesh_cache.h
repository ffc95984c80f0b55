// Keeps a grid's meshes up to date, and tells the host what to add, replace and remove. One thread at a time may use a
// cache, but its jobs run on any, and meanwhile the grid may be edited.
//
// A streamed grid (stream.h) is meshed at all its levels: above 0 with KARST_MESH_FROM_AFAR, and in the level's own
// cells. The meshes that its pumps change are installed in steps, each of which leaves no holes between the levels.
#ifndef KARST_MESH_CACHE_H
#define KARST_MESH_CACHE_H

#include "mesh.h"
#include "tasks.h"

/// The meshes of one grid. It owns them.
typedef struct karst_mesh_cache karst_mesh_cache;

/// The options of karst_mesh_cache_create.
typedef struct karst_mesh_cache_desc {
    uint32_t struct_size;
    uint32_t section_side; ///< 16, 32 or 64. Default: 32.
    /// Threads of its own that mesh in the background. Default: none, and an update does the meshing that it asks for.
    uint32_t workers;
    uint32_t max_sections;    ///< More than this within the region is an error. Default: 2^20.
    const karst_tasks *tasks; ///< For the meshing that an update or a flush does. Copied.
    const karst_allocator *allocator;
} karst_mesh_cache_desc;

/// Makes a cache with no profiles and an unbounded region, which the caller owns.
KARST_API karst_status karst_mesh_cache_create(const karst_mesh_cache_desc *desc, karst_mesh_cache **cache);

/// Stops its workers and frees all its meshes. Finish every job that was taken first. NULL is ignored.
KARST_API void karst_mesh_cache_destroy(karst_mesh_cache *cache);

/// Names one of a cache's ways of meshing.
typedef struct karst_mesh_profile {
    uint64_t id;
} karst_mesh_profile;

/// From the next update on, every section also has a mesh made in this way; by default, with the cache's allocator.
/// A host's own mesher is asked only about the sections that karst_grid_sections gives. `profile` may be NULL.
KARST_API karst_status karst_mesh_cache_add_profile(karst_mesh_cache *cache, const karst_mesh_desc *desc,
                                                    karst_mesh_profile *profile);

/// Removes a profile's meshes. When it returns, no worker is in that profile's mesher.
KARST_API karst_status karst_mesh_cache_remove_profile(karst_mesh_cache *cache, karst_mesh_profile profile);

/// Keeps only the sections that touch a box of voxels (NULL for all; `min.x > max.x` for none). Those that leave it
/// lose their meshes of every profile at once, and those that come into it are meshed from the next update on.
KARST_API karst_status karst_mesh_cache_set_region(karst_mesh_cache *cache, const karst_box *box);

enum {
    KARST_MESH_UPDATE_MARK_ONLY = 1 << 0, ///< Starts no meshing, as the host takes the jobs.
};

/// The options of karst_mesh_cache_update.
typedef struct karst_mesh_update_desc {
    uint32_t struct_size;
    uint32_t flags;      ///< KARST_MESH_UPDATE_MARK_ONLY, or 0.
    uint32_t max_meshes; ///< The budget: at most this many are installed or kept for a step. Default: no limit.
    /// Likewise, it stops meshing and installing after this long, but always gets somewhere. Default: no limit.
    float max_seconds;
    /// In the grid. The nearest sections come first, each measured in its level's cells. Default: the last one given.
    const karst_dvec3 *focus;
} karst_mesh_update_desc;

/// Call it once a frame. It marks the sections that the grid's edits or its block set have changed since the last
/// call, gets them meshed, and installs the meshes that are ready. Until then a section keeps its old mesh. The cache
/// keeps a frozen copy of the grid, so that may be another each time: a copy, or an undone state.
///
/// If marking fails, nothing is marked, though a streamed grid's edits may be. If a mesh cannot be made, its section
/// stays marked and keeps its old one.
KARST_API karst_status karst_mesh_cache_update(karst_mesh_cache *cache, const karst_grid *grid,
                                               const karst_mesh_update_desc *desc);

/// An update with no budget, which returns when every mesh is up to date. It does not wait for the host's jobs, but
/// meshes their sections again.
KARST_API karst_status karst_mesh_cache_flush(karst_mesh_cache *cache, const karst_grid *grid);

/// One mesh that has come, changed or gone.
typedef struct karst_mesh_event {
    uint64_t id;       ///< Of a section in a profile: the same from its adding to its removal, and never any other's.
    uint64_t revision; ///< It rises with each mesh that the id has.
    karst_mesh_profile profile;  ///< That it belongs to.
    const karst_mesh *mesh;      ///< NULL for a removal. It lasts until the id's next event has been taken.
    karst_section_change change; ///< What happened to it.
    uint32_t level;              ///< Multiply the mesh's section, bounds and positions by 2^level to get voxels.
    const void *reserved_pointer;
} karst_mesh_event;

/// Takes the next event, and tells whether there was one. Changes to one id that were not taken in between come as
/// one, or none. A section with no triangles has no mesh.
KARST_API bool karst_mesh_cache_poll(karst_mesh_cache *cache, karst_mesh_event *event);

/// One section to mesh, for a host with a job system of its own.
typedef struct karst_mesh_job karst_mesh_job;

/// Takes the marked section that comes first, or sets `*job` to NULL. However many edits marked it, there is one job.
KARST_API karst_status karst_mesh_cache_take_job(karst_mesh_cache *cache, karst_mesh_job **job);

/// Meshes a job's section as the grid was when the job was taken. Any thread.
KARST_API void karst_mesh_job_run(karst_mesh_job *job);

/// Frees a job, and installs its mesh unless the section has been marked again or removed since. If the job failed,
/// this does; then, or if it was never run, the section is marked again.
///
/// So that a section which is edited all the time still changes, after three rejections in a row its next result is
/// installed even if superseded, and it stays marked. No mesh ever replaces a newer one. The same goes for workers.
KARST_API karst_status karst_mesh_cache_finish_job(karst_mesh_cache *cache, karst_mesh_job *job);

/// What karst_mesh_cache_measure gives.
typedef struct karst_mesh_cache_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t meshes, triangles, bytes; ///< Installed now.
    /// Meshes that are out of date: with no job yet, and with one. Pumps that are left for a later step wait as one.
    uint64_t waiting, running;
    uint64_t built;      ///< Jobs that have run so far.
    uint64_t superseded; ///< Those of them whose result was rejected.
} karst_mesh_cache_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_mesh_cache_measure(const karst_mesh_cache *cache, karst_mesh_cache_stats *stats);

#endif
