// Noise with and without SIMD, and natural terrain from bedrock to sky.
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum { POINTS = 1 << 16, OCTAVES = 4, SEEDS = 10, REGION_SIDE = 512 };

typedef struct noise_work {
    karst_kernel kernel;
    const int32_t *x, *y, *z;
    float *values;
} noise_work;

static double sample_points(void *context) {
    const noise_work *work = context;
    const double start = clock_seconds();
    require(karst_noise(KARST_DESC(karst_noise_desc, .kernel = work->kernel, .octaves = OCTAVES), work->x, work->y,
                        work->z, POINTS, work->values));
    return clock_seconds() - start;
}

void bench_noise(bench *run) {
    int32_t *points = allocate(3 * (size_t)POINTS, sizeof *points);
    float *values = allocate(2 * (size_t)POINTS, sizeof *values);
    uint64_t random = 1;
    for (size_t i = 0; i < 3 * (size_t)POINTS; i++) points[i] = random_between(&random, -1000000, 1000000);
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const int32_t *y = dimensions == 3 ? points + 2 * (size_t)POINTS : NULL;
        noise_work simd = {run->kernel, points, y, points + POINTS, values};
        noise_work plain = {KARST_KERNEL_PLAIN, points, y, points + POINTS, values + POINTS};
        contender both[] = {{.run = sample_points, .context = &simd}, {.run = sample_points, .context = &plain}};
        race(both, COUNT_OF(both), run->rounds * SHORT_WORK_REPEATS);
        if (memcmp((const void *)simd.values, (const void *)plain.values, POINTS * sizeof *values) != 0)
            fail("noise: the kernels disagree");
        const size_t samples = (size_t)POINTS * OCTAVES;
        report_row(&run->report,
                   (row){millions_per_second(samples, &both[0]),
                         "M/s",
                         millions_per_second(samples, &both[1]),
                         "scalar",
                         {RATIO_AT_LEAST, 4},
                         false},
                   "noise %dD", dimensions);
    }
    free(points);
    free(values);
}

typedef struct terrain_work {
    karst_generator *generator;
    double kilobytes;
} terrain_work;

static double generate_region(void *context) {
    terrain_work *work = context;
    const karst_box region = {{-REGION_SIDE / 2, -128, -REGION_SIDE / 2},
                              {REGION_SIDE / 2 - 1, 383, REGION_SIDE / 2 - 1}};
    karst_grid *grid;
    const double start = clock_seconds();
    require(karst_grid_generate(work->generator, region, NULL, &grid));
    const double seconds = clock_seconds() - start;
    work->kilobytes = grid_kilobytes(grid);
    karst_grid_destroy(grid);
    return seconds;
}

void bench_terrain(bench *run) {
    const goal fast_enough = {VALUE_AT_LEAST, 2};
    const double columns = (double)REGION_SIDE * REGION_SIDE;
    series speeds = {.expected = SEEDS};
    double kilobytes = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        const karst_setting setting = {"seed", (char[]){(char)('0' + seed), '\0'}};
        terrain_work work = {0};
        require(karst_generator_create(
            KARST_DESC(karst_generator_desc, .settings = &setting, .setting_count = 1, .kernel = run->kernel),
            &work.generator));
        series_add(&speeds,
                   (row){.value = columns / best_of(generate_region, &work, run->rounds) * 1e-6, .unit = "Mcolumns/s"});
        kilobytes += work.kilobytes;
        karst_generator_destroy(work.generator);
    }
    report_row(&run->report, series_mean(&speeds, fast_enough), "terrain mean");
    report_row(&run->report, series_worst(&speeds, fast_enough), "terrain worst seed");
    report_row(&run->report, (row){.value = kilobytes * 1000 / SEEDS / columns, .unit = "bytes"},
               "terrain size of a column");
}
