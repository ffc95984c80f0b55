// The light of KARST_RENDER_PATH on points and on meshes' vertices, for hosts that rasterise.
//
// Baked light is three floats, linear red, green and blue: what a white matte surface would show there, before exposure
// and fog. Multiply a surface's linear colour by it. A grid is baked alone, with its own space for the world.
#ifndef KARST_BAKE_H
#define KARST_BAKE_H

#include "mesh_cache.h"
#include "render.h"

enum {
    /// Leaves out what comes straight from the sun, for a host that has shadow maps. The sun's bounce light stays.
    KARST_BAKE_NO_SUN = 1 << 0,
};

/// For a baker, karst_bake_points and karst_bake_mesh. Equal inputs give equal light, with any kernel, tasks and
/// budgets.
typedef struct karst_baker_desc {
    uint32_t struct_size;
    uint32_t flags;   ///< Any of KARST_BAKE_*.
    uint32_t samples; ///< Paths for each point, up to KARST_SAMPLES_MAX. Default: 128.
    uint32_t bounces; ///< As in a picture, so the lit surface is the first. Default: 4.
    uint32_t seed;    ///< Another gives other noise.
    karst_kernel kernel;
    const karst_environment *environment; ///< Copied. Default: the default one.
    const karst_tasks *tasks;             ///< Copied.
    const karst_allocator *allocator;
} karst_baker_desc;

/// A place to be lit, and the way that it faces.
typedef struct karst_bake_point {
    karst_dvec3 position; ///< On a surface, or in the open.
    karst_vec3 normal;    ///< Of any length but 0.
    uint32_t reserved;
} karst_bake_point;

/// Writes three floats for each point. It is fastest when points that are near each other come together. It only reads
/// the grid, so any number of threads may bake at once.
KARST_API karst_status karst_bake_points(const karst_grid *grid, const karst_bake_point *points, size_t count,
                                         const karst_baker_desc *desc, float *light);

/// Likewise for each vertex of a mesh of the grid, which must not be packed. No shadow shows between a quad's corners,
/// so mesh with a `max_quad_side`.
KARST_API karst_status karst_bake_mesh(const karst_grid *grid, const karst_mesh *mesh, const karst_baker_desc *desc,
                                       float *light);

/// Keeps the light on one mesh cache's meshes up to date. One thread at a time may use it.
typedef struct karst_baker karst_baker;

/// Makes a baker, which the caller owns.
KARST_API karst_status karst_baker_create(const karst_baker_desc *desc, karst_baker **baker);

/// NULL is ignored.
KARST_API void karst_baker_destroy(karst_baker *baker);

/// Give it each event of the profiles that you want lit, before its next update: it reads their meshes, which stay the
/// cache's. Only an id that is new to it takes memory.
KARST_API karst_status karst_baker_follow(karst_baker *baker, const karst_mesh_event *event);

/// The options of karst_baker_update.
typedef struct karst_baker_update_desc {
    uint32_t struct_size;
    /// The budget: it stops after this many paths, rounded up to a task's 2,048 or to one point's. Default: no limit.
    uint32_t max_paths;
    const karst_dvec3 *focus;             ///< In voxels. Meshes near it come sooner. Default: the last one given.
    const karst_environment *environment; ///< Default: the last one given.
} karst_baker_update_desc;

/// Call it once a frame. It marks the meshes whose light has changed with the grid, its blocks or the environment, and
/// bakes those that are new or marked. The baker keeps a frozen copy of the grid, so that may be another each time.
/// After a failure, all that was not baked is still waiting.
KARST_API karst_status karst_baker_update(karst_baker *baker, const karst_grid *grid,
                                          const karst_baker_update_desc *desc);

/// New light for one mesh. The baker owns it.
typedef struct karst_baker_event {
    uint64_t id, revision; ///< Of the mesh.
    /// For each of its vertices. It lasts until the id's next mesh event is followed, and updates may rewrite it.
    const float *light;
    uint32_t vertex_count; ///< The mesh's.
    uint32_t samples;      ///< Under a budget, a new mesh first gets a draft with a sixteenth of them.
    const void *reserved_pointer;
} karst_baker_event;

/// Takes the next mesh that has new light, and tells whether there was one.
KARST_API bool karst_baker_poll(karst_baker *baker, karst_baker_event *event);

/// What karst_baker_measure gives.
typedef struct karst_baker_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t meshes;      ///< That it follows.
    uint64_t waiting;     ///< Those of them whose light is missing, a draft or out of date.
    uint64_t paths, rays; ///< Traced so far.
} karst_baker_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_baker_measure(const karst_baker *baker, karst_baker_stats *stats);

#endif
