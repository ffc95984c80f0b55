// What the two halves of the topic `scale` share.
#ifndef KARST_BENCH_SCALE_H
#define KARST_BENCH_SCALE_H

#include "bench.h"

typedef struct vast_world {
    bench *run;
    karst_box box;
    karst_grid *grid;
    karst_pool *pool;
    double stage_start;
} vast_world;

void begin_stage(vast_world *world);

/// Reports the time and the peak memory since the stage began.
void end_stage(const vast_world *world, const char *name);

karst_ivec3 top_voxel(const karst_grid *grid, int32_t x, int32_t z);

/// Races its rays against city's, and draws it.
void look_at_world(vast_world *world, const scene *city);

#endif
