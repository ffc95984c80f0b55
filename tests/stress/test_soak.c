// Streaming, edits, undo, physics, meshing and saving together must end with a world that equals its replay. With
// SOAK_SECONDS set, as by `make soak`, it plays for that long and must also end with flat memory.
#include "game.h"

#include "io/scratch.h"
#include "support/allocator.h"

#include <karst/io.h>

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>

#define WORLD "soak.karstworld"

enum { SITES_A_REST = 4, LEAST_SITES = 8, PERIODS = 10, REPLAY_HISTORY_BYTES = 16 << 20 };

enum { ALLOCATED, RESIDENT, ON_DISK, GAUGES };

/// By how much each gauge may end above where it stood early on. The ground and the play differ from site to site, and
/// malloc keeps what it has been given back.
static const struct {
    const char *name;
    double tolerance;
} GAUGE_RULES[GAUGES] = {{"allocated", 1.05}, {"resident", 1.10}, {"world file", 1.10}};

/// The sums of the readings in a tenth of the run.
typedef struct period {
    double bytes[GAUGES];
    int readings;
} period;

static double now(void) {
    struct timespec time;
    assert_int_equal(clock_gettime(CLOCK_MONOTONIC, &time), 0);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double resident_bytes(void) {
    char line[128], *second;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    assert_int_equal(fclose(file), 0);
    (void)strtod(line, &second);
    return strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE);
}

static double file_bytes(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? (double)file.st_size : 0;
}

static void read_gauges(period *into, const test_allocator *memory) {
    into->bytes[ALLOCATED] += (double)memory->live_bytes;
    into->bytes[RESIDENT] += resident_bytes();
    into->bytes[ON_DISK] += file_bytes(WORLD) + file_bytes(WORLD "-wal");
    into->readings++;
}

static double mean_of(const period *periods, int count, int gauge) {
    double sum = 0, readings = 0;
    for (int i = 0; i < count; i++) {
        sum += periods[i].bytes[gauge];
        readings += periods[i].readings;
    }
    return sum / readings;
}

/// Compares the last two tenths with the second and third. In the first, the caches fill.
static void assert_flat(const period periods[PERIODS]) {
    for (int gauge = 0; gauge < GAUGES; gauge++) {
        print_message("%-10s MB", GAUGE_RULES[gauge].name);
        for (int i = 0; i < PERIODS; i++) print_message(" %6.2f", mean_of(&periods[i], 1, gauge) / 1e6);
        print_message("\n");
    }
    for (int gauge = 0; gauge < GAUGES; gauge++) {
        const double growth = mean_of(&periods[PERIODS - 2], 2, gauge) / mean_of(&periods[1], 2, gauge);
        if (!(growth <= GAUGE_RULES[gauge].tolerance)) fail_msg("%s grew %.3f times", GAUGE_RULES[gauge].name, growth);
    }
}

static void assert_all_took_part(const game *played) {
    karst_stream_stats stream = {.struct_size = sizeof stream};
    karst_mesh_cache_stats meshes = {.struct_size = sizeof meshes};
    assert_ok(karst_stream_measure(played->stream, &stream));
    assert_ok(karst_mesh_cache_measure(played->meshes, &meshes));
    const uint64_t *counts = played->counts;
    print_message("%d sites, %" PRIu64 " frames, %" PRIu64 " blasts, %" PRIu64 " pieces, %" PRIu64 " undone, %" PRIu64
                  " redone, %" PRIu64 " saves, %" PRIu64 " cubes evicted, %" PRIu64 " meshes\n",
                  played->sites, counts[ACTION_STEP], counts[ACTION_BLAST], played->stage.pieces, counts[ACTION_UNDO],
                  counts[ACTION_REDO], counts[ACTION_CHECK], stream.evicted, meshes.built);
    for (int kind = 0; kind <= ACTION_CHECK; kind++) assert_true(counts[kind] > 0);
    assert_true(played->stage.pieces && stream.evicted && stream.stored && meshes.built);
}

/// The meshes that were kept up to date all along have the triangles of a new cache's.
static void assert_meshes_current(const game *played) {
    karst_mesh_cache *fresh;
    karst_mesh_cache_stats kept = {.struct_size = sizeof kept}, expected = kept;
    assert_ok(karst_mesh_cache_create(NULL, &fresh));
    assert_ok(karst_mesh_cache_add_profile(fresh, NULL, NULL));
    assert_ok(karst_mesh_cache_flush(fresh, played->stage.ground));
    assert_ok(karst_mesh_cache_measure(fresh, &expected));
    assert_ok(karst_mesh_cache_measure(played->meshes, &kept));
    assert_int_equal(kept.meshes, expected.meshes);
    assert_int_equal(kept.triangles, expected.triangles);
    karst_mesh_cache_destroy(fresh);
}

/// An endless grid's hash is of its edits. This is of the voxels that reading it gives.
static uint64_t hash_of_voxels(const karst_scene *scene, karst_box box) {
    karst_grid *part;
    uint64_t hash;
    assert_ok(karst_grid_copy(ground_in(scene), &box, &part));
    assert_ok(karst_grid_hash(part, NULL, &hash));
    karst_grid_destroy(part);
    return hash;
}

/// On one thread, with nothing loaded and no file. The record has the hash of every save.
static stage replay(FILE *record) {
    stage again = stage_create(NULL, NULL, REPLAY_HISTORY_BYTES);
    assert_int_equal(fseek(record, 0, SEEK_SET), 0);
    for (action deed; fread(&deed, sizeof deed, 1, record) == 1;) stage_perform(&again, &deed);
    assert_int_equal(fclose(record), 0);
    return again;
}

static void play_for(game *played, double seconds, const test_allocator *memory, period periods[PERIODS]) {
    const double start = now();
    for (double passed = 0; passed < seconds || played->sites < LEAST_SITES;) {
        for (int i = 0; i < SITES_A_REST; i++) game_play_site(played);
        game_rest(played);
        if (passed < seconds) read_gauges(&periods[(int)(passed / seconds * PERIODS)], memory);
        passed = now() - start;
    }
}

TEST(a_long_game_keeps_its_memory_flat_and_equals_its_replay) {
    const char *asked = getenv("SOAK_SECONDS");
    const double seconds = asked ? strtod(asked, NULL) : 0;
    test_allocator memory;
    test_allocator_init(&memory);
    game played;
    period periods[PERIODS] = {0};
    game_begin(&played, WORLD, &memory.interface);
    play_for(&played, seconds, &memory, periods);
    assert_all_took_part(&played);
    assert_meshes_current(&played);
    const karst_box trail = game_trail(&played);
    const uint64_t scene_hash = hash_of_scene(played.stage.scene),
                   voxel_hash = hash_of_voxels(played.stage.scene, trail);
    game_end(&played);
    assert_int_equal(memory.live_bytes, 0);

    stage again = replay(played.record);
    karst_scene *reopened;
    assert_ok(karst_scene_load(WORLD, NULL, &reopened));
    assert_int_equal(hash_of_scene(again.scene), scene_hash);
    assert_int_equal(hash_of_scene(reopened), scene_hash);
    assert_int_equal(hash_of_voxels(again.scene, trail), voxel_hash);
    assert_int_equal(hash_of_voxels(reopened, trail), voxel_hash);
    karst_scene_destroy(reopened);
    stage_destroy(&again);
    if (seconds > 0) assert_flat(periods);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(a_long_game_keeps_its_memory_flat_and_equals_its_replay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
