// Counts a grid's surface voxels, one by one.
#ifndef BENCH_SURFACE_H
#define BENCH_SURFACE_H

#include "harness/support.h"

/// How many voxels of `box` share a face with air, in a grid that holds only opaque cubes.
uint64_t count_surface(const karst_grid *grid, karst_box box, const karst_tasks *tasks);

#endif
