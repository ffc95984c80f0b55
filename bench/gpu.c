// The GPU tracer: its speed, what it uploads, and whether it answers as the CPU does.
#include "bench.h"
#include "harness/bounce.h"
#include "harness/card.h"
#include "harness/prop_city.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CARVES = 16, SOFTWARE_CARVES = 3, CARVE_RADIUS = 8, CARVE_GOAL_KB = 32, PROP_MOVES = 3 };

static const double min_alike_percent = 99.9;

/// ray-vox's shader as a compute shader on an H200, and the goals, in millions of rays a second: far, then near.
static const struct {
    double ray_vox, goal;
} stated[SCENE_COUNT][VIEWS_PER_SCENE] = {
    [CITY] = {{4270, 12810}, {3202, 9606}},
    [GROVE] = {{3281, 9843}, {2815, 8445}},
    [MC_TERRAIN] = {{8794, 0}, {8715, 0}},
    [MENGER5] = {{4375, 0}, {20302, 0}},
};

/// Gives 0 for a device without timestamps.
static double mrays_per_second(size_t rays, double seconds) { return seconds > 0 ? (double)rays / seconds * 1e-6 : 0; }

static row milliseconds(double seconds) { return (row){.value = seconds * 1e3, .unit = "ms"}; }

static row kilobytes(double bytes, goal target) { return (row){.value = bytes / 1e3, .unit = "kB", .goal = target}; }

static row alike_row(bench *run, double percent) {
    if (percent < min_alike_percent) {
        note("the GPU and the CPU agree on only %.3f%%", percent);
        run->wrong_answers = true;
    }
    return (row){.value = percent, .unit = "%", .goal = {VALUE_AT_LEAST, min_alike_percent}};
}

static const scene *find_city(const bench *run) { return run->scenes[0].id == CITY ? &run->scenes[0] : NULL; }

static void measure_frames(bench *run, const scene *source, size_t view_index) {
    const shot subject = {.grid = source->grid, .from = &source->views[view_index]};
    const char *name = source->name, *view_name = subject.from->name;
    const frame_cost cost = card_time(run->card, subject);
    row speed = {.value = mrays_per_second(VIEW_PIXELS, cost.device_seconds), .unit = "Mrays/s"};
    if (!run->card->is_software && cost.device_seconds > 0) {
        speed.peer = stated[source->id][view_index].ray_vox;
        speed.peer_name = "ray-vox";
        const double least = stated[source->id][view_index].goal;
        if (least > 0) speed.goal = (goal){VALUE_AT_LEAST, least};
    }
    report_row(&run->report, speed, "frames %s %s", name, view_name);
    report_row(&run->report, milliseconds(cost.wall_seconds), "frames %s %s: read back", name, view_name);
    report_row(&run->report, alike_row(run, card_compare(run->card, subject)), "frames %s %s: alike", name, view_name);
}

void bench_gpu_frames(bench *run) {
    // Pipelines and the picture's own buffers are made once, and are no part of any scene's upload.
    card_draw(run->card, (shot){.grid = run->scenes[0].grid, .from = run->scenes[0].views});
    for (const scene *source = run->scenes; source < run->scenes + run->scene_count; source++) {
        karst_gpu_forget(run->card->gpu);
        const frame_cost first = card_draw(run->card, (shot){.grid = source->grid, .from = source->views});
        report_row(&run->report, milliseconds(first.wall_seconds), "frames %s: the first", source->name);
        report_row(&run->report, kilobytes(first.uploaded_bytes, (goal){0}), "frames %s: its upload", source->name);
        for (size_t v = 0; v < VIEWS_PER_SCENE; v++) measure_frames(run, source, v);
    }
    report_row(&run->report, (row){.value = (double)card_stats(run->card).finished_on_cpu, .unit = "pixels"},
               "frames: finished on the CPU");
}

/// Carves round a voxel that a random pixel shows.
static void carve_in_view(karst_grid *grid, const view *from, uint64_t *random) {
    karst_hit hit = {0};
    while (!hit.value) {
        const karst_ray sight = view_ray(from, random_next(random) % VIEW_PIXELS);
        require(karst_grid_raycast(grid, &sight, &hit));
    }
    require(karst_grid_fill_ball(grid, hit.cell, CARVE_RADIUS, KARST_AIR, NULL));
}

/// A carve is too small to move a whole picture's agreement, so this looks only where the CPU's picture has changed.
static bool shows_change(const card *opened, const uint32_t *cpu_before) {
    size_t changed = 0, followed = 0;
    for (size_t i = 0; i < VIEW_PIXELS; i++) {
        if (opened->cpu_pixels[i] == cpu_before[i]) continue;
        changed++;
        followed += opened->pixels[i] == opened->cpu_pixels[i];
    }
    return changed > 0 && followed * 10 >= changed * 9;
}

void bench_gpu_carve(bench *run) {
    const scene *city = find_city(run);
    if (!city) return;
    const int carves = run->card->is_software ? SOFTWARE_CARVES : CARVES;
    karst_grid *grid = scene_import(city);
    const shot subject = {.grid = grid, .from = &city->views[1]};
    uint32_t *before = allocate(VIEW_PIXELS, sizeof *before);
    uint64_t random = 1;
    frame_cost worst = {0};
    double least_alike = 100, shown = 0;
    card_draw(run->card, subject);
    card_compare(run->card, subject);
    for (int i = 0; i < carves; i++) {
        memcpy(before, run->card->cpu_pixels, VIEW_PIXELS * sizeof *before);
        carve_in_view(grid, subject.from, &random);
        const frame_cost cost = card_draw(run->card, subject);
        if (cost.uploaded_bytes >= worst.uploaded_bytes) worst = cost;
        least_alike = fmin(least_alike, card_compare(run->card, subject));
        shown += shows_change(run->card, before);
    }
    if (shown < carves) {
        note("only %g of %d carves show in the GPU's next frame", shown, carves);
        run->wrong_answers = true;
    }
    report_row(&run->report, kilobytes(worst.uploaded_bytes, (goal){VALUE_AT_MOST, CARVE_GOAL_KB}),
               "carve: worst upload");
    report_row(&run->report, milliseconds(worst.wall_seconds), "carve: that frame, read back");
    report_row(&run->report, (row){.value = shown, .unit = "carves", .goal = {VALUE_AT_LEAST, carves}},
               "carve: shown in the next frame");
    report_row(&run->report, alike_row(run, least_alike), "carve: alike");
    free(before);
    karst_grid_destroy(grid);
}

static void measure_crowd(bench *run, const scene *city, const view *from) {
    prop_city *crowd = prop_city_create(city, from, PROPS);
    const shot subject = {.world = crowd->world, .from = from};
    card_draw(run->card, subject);
    const frame_cost cost = card_time(run->card, subject);
    double most_bytes = 0;
    for (size_t i = 0; i < PROP_MOVES; i++) {
        karst_transform moved = crowd->stands[i];
        moved.position.x += 4;
        require(karst_entity_set_transform(crowd->world, crowd->props[i], &moved));
        most_bytes = fmax(most_bytes, card_draw(run->card, subject).uploaded_bytes);
    }
    report_row(&run->report, (row){.value = mrays_per_second(VIEW_PIXELS, cost.device_seconds), .unit = "Mrays/s"},
               "crowd %s", from->name);
    report_row(&run->report, milliseconds(cost.wall_seconds), "crowd %s: read back", from->name);
    report_row(&run->report, (row){.value = most_bytes, .unit = "bytes"}, "crowd %s: moving one uploads", from->name);
    report_row(&run->report, alike_row(run, card_compare(run->card, subject)), "crowd %s: alike", from->name);
    prop_city_destroy(crowd);
}

void bench_gpu_crowd(bench *run) {
    const scene *city = find_city(run);
    for (size_t v = 0; city && v < VIEWS_PER_SCENE; v++) measure_crowd(run, city, &city->views[v]);
}

typedef struct batch {
    const bench *run;
    const karst_grid *grid;
    karst_ray *rays;
    size_t count;
    karst_hit *hits, *cpu_hits;
    double best_device_seconds;
} batch;

static double batch_on_gpu(void *context) {
    batch *job = context;
    const double start = clock_seconds();
    require(karst_gpu_trace(job->run->card->gpu, job->grid, job->rays, job->count, job->hits));
    const double seconds = clock_seconds() - start;
    job->best_device_seconds = fmin(job->best_device_seconds, card_stats(job->run->card).trace_seconds);
    return seconds;
}

static double batch_on_cpu(void *context) {
    const batch *job = context;
    const karst_trace_desc *desc =
        KARST_DESC(karst_trace_desc, .kernel = job->run->kernel, .tasks = karst_pool_tasks(job->run->card->pool));
    const double start = clock_seconds();
    require(karst_grid_trace(job->grid, job->rays, job->count, job->cpu_hits, desc));
    return clock_seconds() - start;
}

static double percent_of_hits_alike(const batch *job) {
    size_t alike = 0;
    for (size_t i = 0; i < job->count; i++) {
        const karst_hit *ours = &job->hits[i], *theirs = &job->cpu_hits[i];
        alike += ours->value == theirs->value && ours->face == theirs->face &&
                 memcmp(&ours->cell, &theirs->cell, sizeof ours->cell) == 0;
    }
    return 100.0 * (double)alike / (double)job->count;
}

static void measure_batch(bench *run, const scene *source, const view *from) {
    batch job = {.run = run, .grid = source->grid, .best_device_seconds = INFINITY};
    job.rays = allocate(VIEW_PIXELS, sizeof *job.rays);
    job.count = make_bounce_rays(source, from, job.rays);
    job.hits = allocate(job.count, sizeof *job.hits);
    job.cpu_hits = allocate(job.count, sizeof *job.cpu_hits);
    contender sides[] = {{.run = batch_on_gpu, .context = &job}, {.run = batch_on_cpu, .context = &job}};
    race(sides, COUNT_OF(sides), run->card->runs);
    const row on_device = {.value = mrays_per_second(job.count, job.best_device_seconds), .unit = "Mrays/s"};
    const row by_wall = {.value = millions_per_second(job.count, &sides[0]),
                         .unit = "Mrays/s",
                         .peer = millions_per_second(job.count, &sides[1]),
                         .peer_name = "the CPU"};
    report_row(&run->report, on_device, "batch %s %s", source->name, from->name);
    report_row(&run->report, by_wall, "batch %s %s: whole call", source->name, from->name);
    report_row(&run->report, alike_row(run, percent_of_hits_alike(&job)), "batch %s %s: alike", source->name,
               from->name);
    free(job.cpu_hits);
    free(job.hits);
    free(job.rays);
}

void bench_gpu_batch(bench *run) {
    for (const scene *source = run->scenes; source < run->scenes + run->scene_count; source++)
        measure_batch(run, source, &source->views[1]);
}
