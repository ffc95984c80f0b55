// Follows paths from the sites of a tray, on the host's tasks.
#ifndef KARST_RENDER_BAKE_OVEN_H
#define KARST_RENDER_BAKE_OVEN_H

#include "render/bake_sites.h"

/// It must not move while it is loaded.
typedef struct oven {
    karst_allocator allocator;
    uint32_t samples, bounces, seed;
    bool with_sun;
    uint64_t lights; ///< A hash of what in the environment changes baked light.
    outdoors day;
    lighting tables;
    emitter_list *emitters;
    uint64_t paths, rays; ///< So far.

    // For the grid that is loaded.
    lone_grid room;
    query asked;
    stage set;
} oven;

/// Checks a caller's options. It allocates nothing.
karst_status kst_oven_open(oven *baking, const karst_baker_desc *desc);

void kst_oven_close(oven *baking);

/// Takes one that has been checked, and tells whether its light differs from the last one's.
bool kst_oven_set_environment(oven *baking, const karst_environment *checked);

/// Sets its stage, in place of any other. That lasts while the grid is unchanged, and must be unloaded by then, also
/// after a failure.
karst_status kst_oven_load(oven *baking, const karst_grid *grid, dvec3 eye);

void kst_oven_unload(oven *baking);

/// Goes on with a tray whose origin is the eye, until it is done or has used up the paths that are left.
karst_status kst_oven_bake(oven *baking, tray *batch, uint32_t samples, uint64_t *paths_left);

#endif
