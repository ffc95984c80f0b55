// The size of the traced form, against ray-vox and gzip.
#include "bench.h"

#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

/// As traced by log2bits/ray-vox at commit 25ec53c.
static const double ray_vox_bytes[SCENE_COUNT] = {
    [CITY] = 6172672,    [GROVE] = 9311200,     [MC_TERRAIN] = 5119980,
    [MENGER5] = 1555396, [FLYINGAPTS] = 368776, [STUDY] = 402276,
};
/// Those after gzip -9.
static const double ray_vox_gzipped_bytes[SCENE_COUNT] = {
    [CITY] = 1100259,   [GROVE] = 6193713,    [MC_TERRAIN] = 1329379,
    [MENGER5] = 320137, [FLYINGAPTS] = 99849, [STUDY] = 70650,
};
static const double ray_vox_ball_bytes = 201240;

static row size_row(const karst_grid *grid, double peer_bytes, const char *peer_name) {
    return (row){.value = grid_kilobytes(grid), .unit = "kB", .peer = peer_bytes / 1e3, .peer_name = peer_name};
}

static double gzip_bytes(blob input) {
    enum { GZIP_WRAPPER = 16, GZIP_MEMORY_LEVEL = 9 }; // With these, zlib gives the very size that gzip -9 does.
    z_stream stream = {.next_in = input.bytes, .avail_in = (uInt)input.size};
    if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, GZIP_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        fail("zlib cannot start");
    }
    stream.avail_out = (uInt)deflateBound(&stream, input.size);
    uint8_t *output = allocate(stream.avail_out, 1);
    stream.next_out = output;
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END) fail("zlib cannot compress");
    double bytes = (double)stream.total_out;
    deflateEnd(&stream);
    free(output);
    return bytes;
}

static void measure_against_gzip(bench *run, const scene *source) {
    row result = size_row(source->grid, run->peers ? gzip_bytes(source->vox) : 0, "gzip -9");
    result.goal = (goal){RATIO_AT_MOST, 1};
    report_row(&run->report, result, "bytes %s against gzip", source->name);
}

static void measure_compressed(bench *run, const scene *source) {
    char path[PATH_CAPACITY];
    create_temporary_file(path, ".karst.zst", (blob){0});
    const karst_status status = karst_grid_save(source->grid, path, NULL);
    const blob file = read_whole_file(path);
    unlink(path);
    require(status);
    report_row(&run->report,
               (row){(double)file.size / 1e3,
                     "kB",
                     ray_vox_gzipped_bytes[source->id] / 1e3,
                     "ray-vox",
                     {RATIO_AT_MOST, 1},
                     false},
               "bytes %s as .karst.zst", source->name);
    free(file.bytes);
}

static void measure_ball(bench *run) {
    karst_grid *grid;
    require(karst_grid_create(NULL, &grid));
    require(karst_grid_fill_ball(grid, (karst_ivec3){0, 0, 0}, BALL_RADIUS, STONE, NULL));
    require(karst_grid_pack(grid));
    row result = size_row(grid, ray_vox_ball_bytes, "ray-vox");
    result.goal = (goal){VALUE_AT_MOST, 200};
    report_row(&run->report, result, "bytes packed ball");
    karst_grid_destroy(grid);
}

void bench_bytes(bench *run) {
    series all = {.expected = SCENE_COUNT};
    for (const scene *source = run->scenes; source < run->scenes + run->scene_count; source++) {
        row result = size_row(source->grid, ray_vox_bytes[source->id], "ray-vox");
        report_row(&run->report, series_add(&all, result), "bytes %s", source->name);
        if (source->id == CITY) measure_against_gzip(run, source);
    }
    report_row(&run->report, series_mean(&all, (goal){RATIO_AT_MOST, 0.38}), "bytes mean");
    report_row(&run->report, series_worst(&all, (goal){RATIO_AT_MOST, 0.9}), "bytes worst scene");
    for (size_t i = 0; i < run->scene_count; i++) measure_compressed(run, &run->scenes[i]);
    measure_ball(run);
}
