// What every topic is given, and the list of topics.
#ifndef BENCH_H
#define BENCH_H

#include "harness/corpus.h"
#include "harness/race.h"
#include "harness/report.h"

typedef struct bench {
    report report;
    karst_kernel kernel;
    bool peers;
    int rounds;
    int world_side;            ///< For the topic `scale`.
    scene scenes[SCENE_COUNT]; ///< The chosen ones, loaded; none without a corpus.
    size_t scene_count;
    struct embree_scene *embree_scenes[SCENE_COUNT]; ///< By id. Kept between topics, as a build can take a minute.
    struct card *card;                               ///< For the group `gpu`; NULL if that is not to run.
    bool wrong_answers;                              ///< Fails the run once all its rows are out.
} bench;

/// Work of a few milliseconds is easily disturbed and cheap to repeat, so it gets this many times the rounds.
enum { SHORT_WORK_REPEATS = 4 };

/// The ball that is both timed and weighed.
enum { BALL_RADIUS = 128 };
#define STONE KARST_RGB(130, 130, 125)

void bench_camera(bench *run);
void bench_bounce(bench *run);
void bench_scaling(bench *run);
void bench_bytes(bench *run);
void bench_import(bench *run);
void bench_memory(bench *run);
void bench_read(bench *run);
void bench_write(bench *run);
void bench_ball(bench *run);
void bench_box(bench *run);
void bench_open(bench *run);
void bench_scale(bench *run);
void bench_hierarchy(bench *run);
void bench_props(bench *run);
void bench_history(bench *run);
void bench_noise(bench *run);
void bench_terrain(bench *run);
void bench_arrival(bench *run);
void bench_view(bench *run);
void bench_flight(bench *run);
void bench_crater(bench *run);
void bench_save(bench *run);
void bench_dig(bench *run);
void bench_greedy(bench *run);
void bench_vertices(bench *run);
void bench_blocks(bench *run);
void bench_remesh(bench *run);
void bench_characters(bench *run);
void bench_pile(bench *run);
void bench_rubble(bench *run);
void bench_collision(bench *run);
void bench_blast(bench *run);
void bench_fell(bench *run);
void bench_lit(bench *run);
void bench_path(bench *run);
void bench_cache(bench *run);
void bench_route(bench *run);
void bench_map(bench *run);
void bench_rooms(bench *run);
void bench_minecraft(bench *run);
void bench_imports(bench *run);
void bench_voxelise(bench *run);
void bench_set_block(bench *run);
void bench_fills(bench *run);
void bench_orbit(bench *run);
void bench_walk(bench *run);
void bench_stroke(bench *run);
void bench_idle(bench *run);
void bench_gpu_lit(bench *run);
void bench_gpu_path(bench *run);
void bench_gpu_frames(bench *run);
void bench_gpu_carve(bench *run);
void bench_gpu_crowd(bench *run);
void bench_gpu_batch(bench *run);

#endif
