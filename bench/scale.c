// A world of a billion surface voxels in an ordinary grid: it is built, saved, opened and edited.
#include "scale.h"

#include "harness/surface.h"
#include "peak_memory/resident.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOWEST = -128, HIGHEST = 383, CARVES = 1000, CARVE_RADIUS = 8, WRITES = 100000 };

#define MARKER KARST_RGB(255, 0, 255)

void begin_stage(vast_world *world) {
    malloc_trim(0);
    reset_peak_resident_bytes();
    world->stage_start = clock_seconds();
}

void end_stage(const vast_world *world, const char *name) {
    report *out = &world->run->report;
    report_row(out, (row){.value = clock_seconds() - world->stage_start, .unit = "s"}, "scale %s", name);
    report_row(out, (row){.value = (double)peak_resident_bytes() / 1e6, .unit = "MB"}, "scale %s peak memory", name);
}

static void report_size(const vast_world *world, const char *when) {
    karst_grid_stats stats = {.struct_size = sizeof stats};
    require(karst_grid_measure(world->grid, &stats));
    report_row(&world->run->report, (row){.value = (double)stats.bytes / 1e6, .unit = "MB"}, "scale size %s", when);
}

static uint64_t hash_of(const karst_grid *grid) {
    uint64_t hash;
    require(karst_grid_hash(grid, NULL, &hash));
    return hash;
}

/// The built-in blocks as opaque cubes of one colour each, since that is what city is made of.
static karst_blocks *plain_blocks(void) {
    karst_blocks *builtin, *plain;
    require(karst_blocks_create(NULL, &builtin));
    require(karst_blocks_create(NULL, &plain));
    require(karst_blocks_add_builtin(builtin));
    karst_block block = {.struct_size = sizeof block};
    for (karst_voxel id = 1; karst_blocks_get(builtin, id, &block); id++)
        require(karst_blocks_add(
            plain,
            KARST_DESC(karst_block, .name = block.name, .look = karst_blocks_look(builtin, id) | KARST_RGB(0, 0, 0)),
            NULL));
    karst_blocks_destroy(builtin);
    return plain;
}

static void build(vast_world *world) {
    karst_blocks *blocks = plain_blocks();
    karst_generator *generator;
    require(karst_generator_create(KARST_DESC(karst_generator_desc, .kernel = world->run->kernel, .blocks = blocks),
                                   &generator));
    karst_blocks_destroy(blocks);
    begin_stage(world);
    require(karst_grid_generate(generator, world->box,
                                KARST_DESC(karst_level_desc, .tasks = karst_pool_tasks(world->pool)), &world->grid));
    end_stage(world, "generate");
    karst_generator_destroy(generator);
    begin_stage(world);
    require(karst_grid_pack(world->grid));
    end_stage(world, "pack");
    report_size(world, "as built");
}

/// The faces where the box cuts the ground are left out.
static void count(const vast_world *world) {
    const karst_ivec3 low = world->box.min, high = world->box.max;
    const karst_box inside = {{low.x + 1, low.y + 1, low.z + 1}, {high.x - 1, high.y - 1, high.z - 1}};
    const double surface = (double)count_surface(world->grid, inside, karst_pool_tasks(world->pool));
    report *out = &world->run->report;
    report_row(out, (row){.value = (double)karst_grid_count(world->grid) / 1e6, .unit = "million"}, "scale voxels");
    report_row(out, (row){surface / 1e6, "million", .goal = {VALUE_AT_LEAST, 1000}}, "scale surface voxels");
}

/// The built grid goes, and the opened one takes its place.
static void save_and_open(vast_world *world) {
    begin_stage(world);
    const uint64_t built = hash_of(world->grid);
    end_stage(world, "hash");

    char path[PATH_CAPACITY];
    create_temporary_file(path, ".karst", (blob){0});
    begin_stage(world);
    karst_status status = karst_grid_save(world->grid, path, NULL);
    struct stat file;
    if (status == KARST_OK && stat(path, &file) == 0) {
        end_stage(world, "save");
        report_row(&world->run->report, (row){.value = (double)file.st_size / 1e6, .unit = "MB"}, "scale file");
        karst_grid_destroy(world->grid);
        begin_stage(world);
        status = karst_grid_load(path, NULL, &world->grid);
        if (status == KARST_OK) end_stage(world, "open");
    }
    unlink(path);
    require(status);
    if (hash_of(world->grid) != built) fail("scale: the opened world is not the one that was built");
}

karst_ivec3 top_voxel(const karst_grid *grid, int32_t x, int32_t z) {
    karst_ground ground = {.struct_size = sizeof ground};
    require(karst_grid_ground(grid, (karst_ivec3){x, HIGHEST, z}, &ground));
    return (karst_ivec3){x, ground.top_y, z};
}

/// What a camera high above a column shows of it.
static karst_voxel seen_from_above(const karst_grid *grid, karst_ivec3 cell, karst_ivec3 *shown) {
    const double x = cell.x + 0.5, z = cell.z + 0.5;
    karst_voxel value;
    require(karst_grid_trace_camera(
        grid, KARST_DESC(karst_camera, .eye = {x, 2 * HIGHEST, z}, .target = {x, 0, z}),
        KARST_DESC(karst_hit_planes, .width = 1, .height = 1, .values = &value, .cells = shown), NULL));
    return value;
}

static karst_ivec3 random_top(const vast_world *world, uint64_t *random) {
    const int32_t x = random_between(random, world->box.min.x, world->box.max.x);
    return top_voxel(world->grid, x, random_between(random, world->box.min.z, world->box.max.z));
}

/// Gives the seconds that the edit took.
static double carve_at(karst_grid *grid, karst_ivec3 top) {
    const double start = clock_seconds();
    require(karst_grid_fill_ball(grid, top, CARVE_RADIUS, KARST_AIR, NULL));
    const double seconds = clock_seconds() - start;
    karst_ivec3 shown;
    if (!seen_from_above(grid, top, &shown) || shown.y >= top.y - CARVE_RADIUS) fail("scale: a crater does not show");
    return seconds;
}

/// Likewise.
static double mark_at(karst_grid *grid, karst_ivec3 top) {
    const double start = clock_seconds();
    require(karst_grid_set(grid, top, MARKER, NULL));
    const double seconds = clock_seconds() - start;
    karst_ivec3 shown;
    if (seen_from_above(grid, top, &shown) != MARKER) fail("scale: a changed voxel does not show");
    return seconds;
}

static void edit(vast_world *world) {
    uint64_t random = 1;
    double carving = 0, writing = 0;
    begin_stage(world);
    for (int i = 0; i < CARVES; i++) carving += carve_at(world->grid, random_top(world, &random));
    for (int i = 0; i < WRITES; i++) writing += mark_at(world->grid, random_top(world, &random));
    end_stage(world, "edit");
    report_row(&world->run->report, (row){.value = carving / CARVES * 1e6, .unit = "us"}, "scale one carve");
    report_row(&world->run->report, (row){.value = writing / WRITES * 1e6, .unit = "us"}, "scale one write");
    report_size(world, "as edited");
}

void bench_scale(bench *run) {
    const scene *city = run->scenes;
    if (city->id != CITY) return;
    const int32_t half = run->world_side / 2;
    vast_world world = {.run = run, .box = {{-half, LOWEST, -half}, {half - 1, HIGHEST, half - 1}}};
    require(karst_pool_create(NULL, &world.pool));
    build(&world);
    count(&world);
    save_and_open(&world);

    look_at_world(&world, city);
    edit(&world);
    karst_grid_destroy(world.grid);
    karst_pool_destroy(world.pool);
}
