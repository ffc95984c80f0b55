// A world of a billion surface voxels in an ordinary grid: it is built, saved, opened, traced, drawn and edited.
#include "bench.h"
#include "harness/frame.h"
#include "harness/surface.h"
#include "peak_memory/resident.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOWEST = -128, HIGHEST = 383, CARVES = 1000, CARVE_RADIUS = 8, WRITES = 100000, LOW_HEIGHT = 30 };

#define MARKER KARST_RGB(255, 0, 255)

typedef struct vast_world {
    bench *run;
    karst_box box;
    karst_grid *grid;
    karst_pool *pool;
    double stage_start;
} vast_world;

static void begin_stage(vast_world *world) {
    malloc_trim(0);
    reset_peak_resident_bytes();
    world->stage_start = clock_seconds();
}

static void end_stage(const vast_world *world, const char *name) {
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

static karst_ivec3 top_voxel(const karst_grid *grid, int32_t x, int32_t z) {
    karst_ground ground = {.struct_size = sizeof ground};
    require(karst_grid_ground(grid, (karst_ivec3){x, HIGHEST, z}, &ground));
    return (karst_ivec3){x, ground.top_y, z};
}

/// City's camera, moved so that it stands to the world as it does to city: `zoom` times as far from the middle of the
/// ground.
static karst_camera transplant(const scene *city, const karst_camera *camera, double zoom) {
    const karst_box *bounds = &city->bounds;
    const karst_dvec3 middle = {(bounds->min.x + bounds->max.x) / 2.0, bounds->min.y,
                                (bounds->min.z + bounds->max.z) / 2.0};
    const karst_dvec3 eye = camera->eye, target = camera->target;
    karst_camera moved = *camera;
    moved.eye = (karst_dvec3){(eye.x - middle.x) * zoom, (eye.y - middle.y) * zoom, (eye.z - middle.z) * zoom};
    moved.target =
        (karst_dvec3){moved.eye.x + target.x - eye.x, moved.eye.y + target.y - eye.y, moved.eye.z + target.z - eye.z};
    return moved;
}

static double share_that_hit(const frame *picture) {
    size_t hits = 0;
    for (size_t pixel = 0; pixel < VIEW_PIXELS; pixel++) hits += picture->planes.values[pixel] != KARST_AIR;
    return 100.0 * (double)hits / VIEW_PIXELS;
}

static void race_view(const vast_world *world, karst_camera camera, const scene *city, const view *peer,
                      const char *name) {
    bench *run = world->run;
    const view from = {.camera = camera};
    frame ours = frame_create(&(scene){.grid = world->grid}, &from, run->kernel);
    frame theirs = frame_create(city, peer, run->kernel);
    contender both[] = {{.run = frame_trace, .context = &ours}, {.run = frame_trace, .context = &theirs}};
    race(both, COUNT_OF(both), run->rounds);
    const double each = 1e9 / VIEW_PIXELS;
    report_row(
        &run->report,
        (row){both[0].best_seconds * each, "ns a ray", both[1].best_seconds * each, "city", {RATIO_AT_MOST, 2}, false},
        "scale %s", name);
    report_row(&run->report,
               (row){.value = share_that_hit(&ours), .unit = "%", .peer = share_that_hit(&theirs), .peer_name = "city"},
               "scale %s rays that hit", name);
    frame_release(&ours);
    frame_release(&theirs);
}

static void draw(vast_world *world, const karst_camera *camera, const char *name) {
    karst_renderer *renderer;
    uint8_t *pixels = allocate(VIEW_PIXELS, 4);
    begin_stage(world);
    require(karst_renderer_create(
        KARST_DESC(karst_renderer_desc, .kernel = world->run->kernel, .tasks = karst_pool_tasks(world->pool)),
        &renderer));
    require(karst_renderer_draw(renderer, world->grid, camera,
                                KARST_DESC(karst_picture, .mode = KARST_RENDER_LIT, .width = VIEW_WIDTH,
                                           .height = VIEW_HEIGHT, .pixels = pixels)));
    end_stage(world, name);
    karst_renderer_destroy(renderer);
    free(pixels);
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

static void look(vast_world *world, const scene *city) {
    const view *far = &city->views[0], *near = &city->views[1];
    const double zoom = (double)world->run->world_side / (city->bounds.max.x - city->bounds.min.x + 1);
    const karst_camera above = transplant(city, &near->camera, 1), whole = transplant(city, &far->camera, zoom);
    karst_camera low = above;
    const double drop = low.eye.y - top_voxel(world->grid, (int32_t)low.eye.x, (int32_t)low.eye.z).y - LOW_HEIGHT;
    low.eye.y -= drop;
    low.target.y -= drop;

    race_view(world, low, city, near, "low");
    race_view(world, above, city, near, "near");
    race_view(world, transplant(city, &far->camera, 1), city, far, "far");
    race_view(world, whole, city, far, "whole");
    draw(world, &above, "draw near");
    draw(world, &whole, "draw whole");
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

    look(&world, city);
    edit(&world);
    karst_grid_destroy(world.grid);
    karst_pool_destroy(world.pool);
}
