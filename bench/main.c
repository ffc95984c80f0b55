// karst-bench: reads the command line, and runs the chosen topics on the chosen scenes.
#include "bench.h"
#include "harness/card.h"
#include "peers/embree.h"
#include "peers/openvdb.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct topic {
    const char *group;
    const char *name;
    void (*run)(bench *run);
    bool needs_scenes;
    const char *summary;
} topic;

static const topic topics[] = {
    {"rays", "camera", bench_camera, true, "camera rays against Embree's streams"},
    {"rays", "bounce", bench_bounce, true, "bounce rays against Embree"},
    {"rays", "scaling", bench_scaling, true, "one thread to two, against a register-only loop"},
    {"store", "bytes", bench_bytes, true, "size against ray-vox and gzip, as traced and compressed"},
    {"store", "import", bench_import, true, "decoding .vox against OpenVDB's insertion"},
    {"store", "memory", bench_memory, true, "peak memory of an import"},
    {"store", "read", bench_read, true, "random reads against OpenVDB"},
    {"store", "write", bench_write, true, "random writes against OpenVDB, and their latency"},
    {"store", "ball", bench_ball, false, "filling and carving a ball of radius 128"},
    {"store", "box", bench_box, false, "filling a box 100,000 a side"},
    {"store", "open", bench_open, true, "opening and checking a .karst file"},
    {"scene", "hierarchy", bench_hierarchy, false, "world transforms against a plain loop; spawning and reparenting"},
    {"scene", "props", bench_props, true, "rays over 1,000 turned props on city, against city alone"},
    {"scene", "history", bench_history, true, "freezing city; undo, hash and difference after a small carve"},
    {"mesh", "greedy", bench_greedy, true, "packed quads against the binary greedy mesher, and with occlusion"},
    {"mesh", "vertices", bench_vertices, true, "greedy and smooth meshes with full vertices"},
    {"mesh", "blocks", bench_blocks, false, "meshing a landscape of the built-in blocks"},
    {"mesh", "remesh", bench_remesh, true, "one edit to its new mesh, through the cache"},
    {"world", "noise", bench_noise, false, "SIMD noise against the same in scalar code"},
    {"world", "terrain", bench_terrain, false, "natural terrain, from bedrock to sky"},
    {"world", "arrival", bench_arrival, false, "the first ground under a new viewer"},
    {"world", "view", bench_view, false, "time and peak memory of a view of 16,000 voxels"},
    {"world", "flight", bench_flight, false, "the pump and memory while flying 100,000 voxels"},
    {"world", "crater", bench_crater, false, "carving a ball of radius 100,000 far away"},
    {"world", "save", bench_save, false, "saving one edit to worlds of 1,000 and 10,000"},
    {"world", "dig", bench_dig, false, "single edits and ground queries, loaded and not"},
    {"physics", "characters", bench_characters, false, "256 characters that roam natural terrain"},
    {"physics", "pile", bench_pile, false, "a settling pile of 1,000 boxes against ODE's quick step"},
    {"physics", "rubble", bench_rubble, false, "500 awake voxel bodies on natural terrain"},
    {"physics", "boxes", bench_collision, false, "collision boxes for another engine, merged and kept up"},
    {"physics", "blast", bench_blast, true, "blasts of radius 16 all over city, with their search for loose pieces"},
    {"physics", "fell", bench_fell, false, "felling a tower of a million voxels"},
    {"light", "lit", bench_lit, true, "the real-time mode, without its cache, against bare camera rays"},
    {"light", "path", bench_path, true, "the path tracer against bare bounce rays"},
    {"light", "cache", bench_cache, false, "cached bounce light against the path tracer, and its cost"},
    {"nav", "route", bench_route, false, "paths of 200 cells over natural terrain"},
    {"nav", "map", bench_map, false, "a map of 2048x2048 unloaded columns, and a change of its flood"},
    {"nav", "rooms", bench_rooms, false, "paths on a 512x512 map of rooms, against plain A*"},
    {"formats", "minecraft", bench_minecraft, false, "a region against inflating it; ten regions against one"},
    {"formats", "imports", bench_imports, false, "a heightmap, a Voxlap map and rows of text"},
    {"formats", "voxelise", bench_voxelise, false, "time and peak memory of a textured mesh at resolution 2048"},
    {"scale", "scale", bench_scale, true, "a world of a billion surface voxels, with its rays against city's"},
#if BENCH_HAS_SCRIPT
    {"script", "cells", bench_set_block, false, "setBlock from Lua against an empty C function and the edit in C"},
    {"script", "fills", bench_fills, false, "a box and a ball from Lua against the same in C"},
#endif
#if BENCH_HAS_STUDIO
    {"studio", "orbit", bench_orbit, true, "frames a second and pixels traced in the window, around city"},
    {"studio", "walk", bench_walk, false, "the same while walking on natural terrain"},
    {"studio", "stroke", bench_stroke, true, "frames from a click of the ball brush on city to its pixels"},
    {"studio", "idle", bench_idle, false, "the share of a core that a converged window takes"},
#endif
#if BENCH_HAS_GPU
    {"light", "gpu-lit", bench_gpu_lit, true, "a lit frame on the GPU, with its cache and without"},
    {"light", "gpu-path", bench_gpu_path, true, "the path tracer on the GPU, with four bounces"},
    {"gpu", "frames", bench_gpu_frames, true, "shaded pictures against ray-vox on an H200, and against the CPU's"},
    {"gpu", "carve", bench_gpu_carve, true, "what a carve of radius 8 in city uploads"},
    {"gpu", "crowd", bench_gpu_crowd, true, "1,000 turned props on city, and what moving one uploads"},
    {"gpu", "batch", bench_gpu_batch, true, "bounce rays, by the device's time and with their transfers"},
#endif
};

enum { DEFAULT_ROUNDS = 7, MAX_ROUNDS = 1000, MAX_DEVICE = 999 };
enum { DEFAULT_SIDE = 20480, MIN_SIDE = 2048, MAX_SIDE = 40000 };

/// Sets are masks, with a bit for each topic or scene. An empty one means all.
typedef struct options {
    uint64_t topics_by_group, topics_by_name, scenes;
    karst_kernel kernel;
    int rounds, side;
    int device; ///< Or ANY_HARDWARE.
    bool json, no_peers;
} options;

_Static_assert(COUNT_OF(topics) <= 64, "a set of topics is a 64-bit mask");

static bool is_chosen(uint64_t set, size_t index) { return set == 0 || (set >> index & 1); }

static bool is_topic_chosen(const options *chosen, size_t index) {
    return is_chosen(chosen->topics_by_group, index) && is_chosen(chosen->topics_by_name, index);
}

static void print_help(void) {
    printf("Usage: karst-bench [GROUP...] [OPTION...]\n\n"
           "  --json         print the rows as a JSON array\n"
           "  --only TEXT    run the topics whose name contains TEXT; may be repeated\n"
           "  --scene NAME   use this scene; may be repeated\n"
           "  --kernel NAME  trace with plain, sse4.1, avx2, avx512, neon or wasm\n"
           "  --device N     run the GPU's topics on this device of `karst devices`, even a software one\n"
           "  --no-peers     leave out Embree, OpenVDB, ODE and gzip\n"
           "  --rounds N     keep the best of N rounds (default %d)\n"
           "  --side N       make the world of the topic scale N voxels square (default %d)\n\n"
           "Groups and their topics:\n",
           DEFAULT_ROUNDS, DEFAULT_SIDE);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        printf("  %-7s %-8s %s\n", topics[i].group, topics[i].name, topics[i].summary);
    }
    printf("\nScenes, from the folder that KARST_CORPUS names:\n ");
    for (int id = 0; id < SCENE_COUNT; id++) printf(" %s", scene_name((scene_id)id));
    printf("\n");
}

static _Noreturn void refuse(const char *problem, const char *argument) {
    note("%s '%s'; see --help", problem, argument);
    exit(2);
}

static uint64_t parse_group(const char *name) {
    uint64_t set = 0;
    for (size_t i = 0; i < COUNT_OF(topics); i++) set |= (uint64_t)(strcmp(topics[i].group, name) == 0) << i;
    if (!set) refuse("no group is called", name);
    return set;
}

static uint64_t parse_topics(const char *text) {
    uint64_t set = 0;
    for (size_t i = 0; i < COUNT_OF(topics); i++) set |= (uint64_t)(strstr(topics[i].name, text) != NULL) << i;
    if (!set) refuse("no topic's name contains", text);
    return set;
}

static uint64_t parse_scene(const char *name) {
    for (int id = 0; id < SCENE_COUNT; id++) {
        if (strcmp(scene_name((scene_id)id), name) == 0) return (uint64_t)1 << id;
    }
    refuse("no scene is called", name);
}

static karst_kernel parse_kernel(const char *name) {
    for (karst_kernel kernel = KARST_KERNEL_PLAIN; karst_kernel_name(kernel); kernel++) {
        if (strcmp(karst_kernel_name(kernel), name) == 0 && karst_kernel_available(kernel)) return kernel;
    }
    refuse("this machine runs no kernel called", name);
}

static int parse_whole(const char *text, int least, int most, const char *problem) {
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most) refuse(problem, text);
    return (int)number;
}

static options parse_options(int argc, char **argv) {
    static const struct option known[] = {
        {"json", no_argument, NULL, 'j'},         {"only", required_argument, NULL, 'o'},
        {"scene", required_argument, NULL, 's'},  {"kernel", required_argument, NULL, 'k'},
        {"no-peers", no_argument, NULL, 'n'},     {"rounds", required_argument, NULL, 'r'},
        {"side", required_argument, NULL, 'w'},   {"help", no_argument, NULL, 'h'},
        {"device", required_argument, NULL, 'd'}, {0},
    };
    options chosen = {.rounds = DEFAULT_ROUNDS, .side = DEFAULT_SIDE, .device = ANY_HARDWARE};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (letter == '?') exit(2); // getopt has said why.
        if (letter == 'j') chosen.json = true;
        if (letter == 'n') chosen.no_peers = true;
        if (letter == 'o') chosen.topics_by_name |= parse_topics(optarg);
        if (letter == 's') chosen.scenes |= parse_scene(optarg);
        if (letter == 'k') chosen.kernel = parse_kernel(optarg);
        if (letter == 'r') chosen.rounds = parse_whole(optarg, 1, MAX_ROUNDS, "rounds must be from 1 to 1000, not");
        if (letter == 'w') chosen.side = parse_whole(optarg, MIN_SIDE, MAX_SIDE, "a side is from 2048 to 40000, not");
        if (letter == 'd') chosen.device = parse_whole(optarg, 0, MAX_DEVICE, "a device is a number from 0, not");
        if (letter == 'h') {
            print_help();
            exit(0);
        }
    }
    for (int i = optind; i < argc; i++) chosen.topics_by_group |= parse_group(argv[i]);
    if (chosen.topics_by_group && chosen.topics_by_name && !(chosen.topics_by_group & chosen.topics_by_name)) {
        refuse("--only matches no topic of the group", argv[optind]);
    }
    return chosen;
}

static void print_processor(FILE *stream) {
    char line[256];
    char name[sizeof line] = "unknown";
    FILE *info = fopen("/proc/cpuinfo", "r");
    while (info && fgets(line, sizeof line, info)) {
        if (sscanf(line, "model name : %255[^\n]", name) == 1) break;
    }
    if (info) (void)fclose(info);
    karst_pool *pool;
    require(karst_pool_create(NULL, &pool));
    (void)fprintf(stream, "Processor: %s, %u threads\n", name, karst_pool_threads(pool));
    karst_pool_destroy(pool);
}

static void print_header(FILE *stream, const bench *run) {
    print_processor(stream);
    (void)fprintf(stream, "Karst:     %s, %s kernel, best of %d rounds\n", karst_version(),
                  karst_kernel_name(run->kernel), run->rounds);
    if (run->card) (void)fprintf(stream, "GPU:       %s\n", run->card->description);
    if (run->peers) {
        (void)fprintf(stream, "Peers:     Embree %s, %s; OpenVDB %s, compiled for this processor\n", embree_version(),
                      embree_instruction_set(), vdb_version());
    }
    (void)fprintf(stream, "\n");
    (void)fflush(stream);
}

static void load_scenes(bench *run, uint64_t chosen) {
    if (!corpus_exists()) {
        const char *ci = getenv("CI");
        if (ci && strcmp(ci, "true") == 0) fail("no corpus at %s; set KARST_CORPUS", corpus_folder());
        note("skipping the scenes: no corpus at %s; set KARST_CORPUS", corpus_folder());
        return;
    }
    for (size_t id = 0; id < SCENE_COUNT; id++) {
        if (is_chosen(chosen, id)) run->scenes[run->scene_count++] = scene_load((scene_id)id);
    }
}

static bool needs_card(size_t topic_index) {
    return strcmp(topics[topic_index].group, "gpu") == 0 || strncmp(topics[topic_index].name, "gpu-", 4) == 0;
}

static card *open_card_if_needed(const options *chosen) {
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (needs_card(i) && is_topic_chosen(chosen, i)) return card_open(chosen->device, chosen->rounds);
    }
    return NULL;
}

int main(int argc, char **argv) {
    options chosen = parse_options(argc, argv);
    bench run = {
        .report = report_begin(chosen.json),
        .kernel = chosen.kernel,
        .peers = BENCH_HAS_PEERS && !chosen.no_peers,
        .rounds = chosen.rounds,
        .world_side = chosen.side,
        .card = open_card_if_needed(&chosen),
    };
    print_header(chosen.json ? stderr : stdout, &run);
    load_scenes(&run, chosen.scenes);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (!is_topic_chosen(&chosen, i) || (topics[i].needs_scenes && run.scene_count == 0)) continue;
        if (needs_card(i) && !run.card) continue;
        run.report.group = topics[i].group;
        topics[i].run(&run);
    }
    report_end(&run.report);
    card_close(run.card);
    for (size_t i = 0; i < SCENE_COUNT; i++) {
        embree_scene_destroy(run.embree_scenes[i]);
        scene_release(&run.scenes[i]);
    }
    return run.wrong_answers ? 1 : 0;
}
