// A host that knows of a mesh cache only what its events say, and checks each against their rules.
#ifndef KARST_TESTS_CACHE_HOST_H
#define KARST_TESTS_CACHE_HOST_H

#include "grids.h"

#include <karst/mesh_cache.h>

typedef struct cache_host {
    karst_mesh_cache *cache;
    uint32_t side;
    karst_mesh_event *held; ///< The last event of each id that has a mesh.
    size_t count;
    size_t changes[KARST_SECTION_REMOVED + 1]; ///< How many of each kind the last host_poll took.
} cache_host;

cache_host host_create(const karst_mesh_cache_desc *desc);

/// Also destroys the cache.
void host_destroy(cache_host *host);

karst_mesh_profile host_add_profile(cache_host *host, const karst_mesh_desc *desc);

/// Applies every event, and gives their number.
size_t host_poll(cache_host *host);

karst_mesh_cache_stats host_stats(const cache_host *host);

/// Marks without meshing, and gives the number of meshes that are waiting.
uint64_t host_mark(cache_host *host, const karst_grid *grid);

/// Flushes and polls, and gives the number of jobs that it took.
uint64_t host_flush(cache_host *host, const karst_grid *grid);

/// NULL if the host has none.
const karst_mesh_event *host_find(const cache_host *host, karst_mesh_profile profile, karst_ivec3 corner);

/// Checks, byte for byte, that the host has in a profile just what comes of meshing afresh each section that touches
/// `box`.
void host_check(const cache_host *host, karst_mesh_profile profile, const karst_mesh_desc *desc, const karst_grid *grid,
                karst_box box);

/// The same for one level, which `grid` is.
void host_check_level(const cache_host *host, karst_mesh_profile profile, const karst_mesh_desc *desc,
                      const karst_grid *grid, karst_box box, uint32_t level);

void check_same_mesh(const karst_mesh *a, const karst_mesh *b);

#endif
