// Times camera rays through generated terrain with each kernel, since karst-bench does not build for WebAssembly.
#include "core/kernels.h"

#include <karst/generate.h>

#include <emscripten.h>
#include <math.h>
#include <stdio.h>

enum { WIDTH = 640, HEIGHT = 360, FRAMES = 10 };

/// The processor's time, which other programs disturb less than the clock's. Emscripten's own clocks lack it.
static double seconds_now(void) {
    return emscripten_run_script_int("process.cpuUsage().user + process.cpuUsage().system") * 1e-6;
}

/// The best frame counts, as the engine compiles a function well only once it has run.
static karst_status time_view(const karst_grid *grid, const char *name, const karst_camera *camera) {
    static karst_voxel values[WIDTH * HEIGHT];
    static float distances[WIDTH * HEIGHT];
    const karst_hit_planes *planes =
        KARST_DESC(karst_hit_planes, .width = WIDTH, .height = HEIGHT, .values = values, .distances = distances);
    FOR_EACH_KERNEL(kernel) {
        double best = INFINITY;
        for (int frame = 0; frame < FRAMES; frame++) {
            const double start = seconds_now();
            const karst_status status =
                karst_grid_trace_camera(grid, camera, planes, KARST_DESC(karst_trace_desc, .kernel = kernel));
            if (status != KARST_OK) return status;
            best = fmin(best, seconds_now() - start);
        }
        int hits = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) hits += values[i] != KARST_AIR;
        printf("%-8s%-7s%6.1f million rays a second, %d%% of which hit\n", name, karst_kernel_name(kernel),
               WIDTH * HEIGHT / best / 1e6, 100 * hits / (WIDTH * HEIGHT));
    }
    return KARST_OK;
}

int main(void) {
    const karst_box box = {{-128, -64, -128}, {127, 191, 127}};
    karst_generator *generator = NULL;
    karst_grid *grid = NULL;
    karst_status status = karst_generator_create(NULL, &generator);
    if (status == KARST_OK) status = karst_grid_generate(generator, box, NULL, &grid);
    if (status == KARST_OK) status = time_view(grid, "orbit", KARST_DESC(karst_camera, .eye = {150, 150, 170}));
    if (status == KARST_OK) status = time_view(grid, "close", KARST_DESC(karst_camera, .eye = {50, 80, 60}));
    if (status != KARST_OK) (void)fprintf(stderr, "time-rays: %s\n", karst_last_error());
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
    return status != KARST_OK;
}
