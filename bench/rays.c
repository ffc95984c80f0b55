// Camera rays and bounce rays on one thread, against Embree.
#include "bench.h"
#include "harness/bounce.h"
#include "harness/frame.h"
#include "peers/embree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// Rays that graze an edge may fall either way, and Embree's fast mode lets a few through the seams between quads.
static const double max_disagreeing_share = 0.001;
static const double distance_tolerance_voxels = 0.01;
static const double relative_distance_tolerance = 1e-4;

/// The contenders in a view. AVX2 runs too where the automatic kernel is a wider one, as many machines lack that.
enum { KARST, KARST_AVX2, EMBREE, CONTENDERS };

/// Millions of rays a second, or 0 for those that did not run.
typedef struct rates {
    double of[CONTENDERS];
} rates;

/// `peer` is NULL when Embree is not to run.
typedef rates measure_fn(const bench *run, const scene *source, const view *from, const embree_scene *peer);

static bool also_runs_avx2(const bench *run) {
    return run->kernel == KARST_KERNEL_AUTO && karst_kernel_available(KARST_KERNEL_AVX2) &&
           strcmp(karst_kernel_name(KARST_KERNEL_AUTO), karst_kernel_name(KARST_KERNEL_AVX512)) == 0;
}

static rates race_for_rates(contender *contenders, size_t rays, int rounds) {
    race(contenders, CONTENDERS, rounds);
    rates result;
    for (size_t i = 0; i < CONTENDERS; i++) result.of[i] = millions_per_second(rays, &contenders[i]);
    return result;
}

static bool distances_agree(double ours, double theirs) {
    if (isinf(ours) || isinf(theirs)) return ours == theirs;
    return fabs(ours - theirs) <= distance_tolerance_voxels + relative_distance_tolerance * ours;
}

static void require_agreement(const scene *source, const view *from, size_t agreeing, size_t count) {
    if ((double)(count - agreeing) <= max_disagreeing_share * (double)count) return;
    fail("%s %s: Karst and Embree disagree on %zu of %zu rays", source->name, from->name, count - agreeing, count);
}

typedef struct embree_frame {
    const embree_scene *scene;
    embree_picture picture;
    embree_packets packets;
    float *depths;
} embree_frame;

static double trace_embree_frame(void *context) {
    const embree_frame *job = context;
    double start = clock_seconds();
    embree_trace_picture(job->scene, &job->picture, job->packets, job->depths);
    return clock_seconds() - start;
}

static embree_packets fastest_packets(const embree_frame *job) {
    enum { TRIAL_ROUNDS = 2 };
    embree_frame variants[EMBREE_PACKET_SHAPES];
    contender trials[EMBREE_PACKET_SHAPES];
    for (size_t i = 0; i < EMBREE_PACKET_SHAPES; i++) {
        variants[i] = *job;
        variants[i].packets = (embree_packets)i;
        trials[i] = (contender){.run = trace_embree_frame, .context = &variants[i]};
    }
    race(trials, EMBREE_PACKET_SHAPES, TRIAL_ROUNDS);
    size_t fastest = 0;
    for (size_t i = 1; i < EMBREE_PACKET_SHAPES; i++) {
        if (trials[i].best_seconds < trials[fastest].best_seconds) fastest = i;
    }
    return (embree_packets)fastest;
}

static size_t count_agreeing_pixels(const frame *ours, const embree_frame *theirs) {
    float *distances = allocate(VIEW_PIXELS, sizeof *distances);
    embree_depths_to_distances(&theirs->picture, theirs->depths, distances);
    size_t agreeing = 0;
    for (size_t i = 0; i < VIEW_PIXELS; i++) agreeing += distances_agree(ours->planes.distances[i], distances[i]);
    free(distances);
    return agreeing;
}

static rates measure_camera(const bench *run, const scene *source, const view *from, const embree_scene *peer) {
    frame ours = frame_create(source, from, run->kernel);
    frame avx2 = frame_create(source, from, KARST_KERNEL_AVX2);
    embree_frame theirs = {
        .scene = peer,
        .picture = embree_picture_from_camera(&from->camera, VIEW_WIDTH, VIEW_HEIGHT),
        .depths = allocate(VIEW_PIXELS, sizeof(float)),
    };
    if (peer) theirs.packets = fastest_packets(&theirs);
    contender contenders[CONTENDERS] = {
        [KARST] = {.run = frame_trace, .context = &ours},
        [KARST_AVX2] = {.run = also_runs_avx2(run) ? frame_trace : NULL, .context = &avx2},
        [EMBREE] = {.run = peer ? trace_embree_frame : NULL, .context = &theirs},
    };
    rates result = race_for_rates(contenders, VIEW_PIXELS, run->rounds);
    if (peer) require_agreement(source, from, count_agreeing_pixels(&ours, &theirs), VIEW_PIXELS);
    if (peer && also_runs_avx2(run))
        require_agreement(source, from, count_agreeing_pixels(&avx2, &theirs), VIEW_PIXELS);
    free(theirs.depths);
    frame_release(&avx2);
    frame_release(&ours);
    return result;
}

typedef struct batch {
    const karst_ray *rays;
    size_t count;
    const karst_grid *grid;
    karst_kernel kernel;
    karst_hit *hits;
    const embree_scene *peer;
    float *peer_distances;
} batch;

static double trace_batch(void *context) {
    const batch *job = context;
    double start = clock_seconds();
    require(karst_grid_trace(job->grid, job->rays, job->count, job->hits,
                             KARST_DESC(karst_trace_desc, .kernel = job->kernel)));
    return clock_seconds() - start;
}

static double trace_embree_batch(void *context) {
    const batch *job = context;
    double start = clock_seconds();
    embree_trace_rays(job->peer, job->rays, job->count, job->peer_distances);
    return clock_seconds() - start;
}

static size_t count_agreeing_rays(const batch *job) {
    size_t agreeing = 0;
    for (size_t i = 0; i < job->count; i++) agreeing += distances_agree(job->hits[i].distance, job->peer_distances[i]);
    return agreeing;
}

static rates measure_bounce(const bench *run, const scene *source, const view *from, const embree_scene *peer) {
    karst_ray *rays = allocate(VIEW_PIXELS, sizeof *rays);
    size_t count = make_bounce_rays(source, from, rays);
    batch job = {
        .rays = rays,
        .count = count,
        .grid = source->grid,
        .kernel = run->kernel,
        .hits = allocate(count, sizeof(karst_hit)),
        .peer = peer,
        .peer_distances = allocate(count, sizeof(float)),
    };
    batch avx2 = job;
    avx2.kernel = KARST_KERNEL_AVX2;
    avx2.hits = allocate(count, sizeof(karst_hit));
    contender contenders[CONTENDERS] = {
        [KARST] = {.run = trace_batch, .context = &job},
        [KARST_AVX2] = {.run = also_runs_avx2(run) ? trace_batch : NULL, .context = &avx2},
        [EMBREE] = {.run = peer ? trace_embree_batch : NULL, .context = &job},
    };
    rates result = race_for_rates(contenders, count, run->rounds);
    if (peer) require_agreement(source, from, count_agreeing_rays(&job), count);
    if (peer && also_runs_avx2(run)) require_agreement(source, from, count_agreeing_rays(&avx2), count);
    free(avx2.hits);
    free(job.hits);
    free(job.peer_distances);
    free(rays);
    return result;
}

static const embree_scene *peer_for(bench *run, const scene *source) {
    embree_scene **kept = &run->embree_scenes[source->id];
    if (run->peers && !*kept) *kept = embree_scene_create(source->grid);
    return *kept;
}

static void report_summaries(bench *run, const series *all, const char *topic, const char *suffix, goal mean,
                             goal worst) {
    if (all->count == 0) return;
    report_row(&run->report, series_mean(all, mean), "%s mean%s", topic, suffix);
    if (worst.kind != NO_GOAL) report_row(&run->report, series_worst(all, worst), "%s worst view%s", topic, suffix);
}

static void measure_views(bench *run, const char *topic, measure_fn *measure, goal mean, goal worst) {
    series ours = {.expected = VIEW_COUNT};
    series avx2 = {.expected = VIEW_COUNT};
    for (const scene *source = run->scenes; source < run->scenes + run->scene_count; source++) {
        for (const view *from = source->views; from < source->views + VIEWS_PER_SCENE; from++) {
            rates speed = measure(run, source, from, peer_for(run, source));
            row result = {.value = speed.of[KARST], .unit = "Mrays/s", .peer = speed.of[EMBREE], .peer_name = "Embree"};
            report_row(&run->report, series_add(&ours, result), "%s %s %s", topic, source->name, from->name);
            result.value = speed.of[KARST_AVX2];
            if (also_runs_avx2(run)) series_add(&avx2, result);
        }
    }
    report_summaries(run, &ours, topic, "", mean, worst);
    report_summaries(run, &avx2, topic, ", avx2", mean, worst);
}

void bench_camera(bench *run) {
    measure_views(run, "camera", measure_camera, (goal){RATIO_AT_LEAST, 2.5}, (goal){RATIO_AT_LEAST, 1.1});
}

void bench_bounce(bench *run) {
    measure_views(run, "bounce", measure_bounce, (goal){RATIO_AT_LEAST, 1.7}, (goal){RATIO_AT_LEAST, 0.85});
}
