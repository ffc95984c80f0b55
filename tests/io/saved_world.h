// A small endless world, and ways to dig in it, walk away from it and compare it, for the tests of the files that hold
// one.
#ifndef KARST_TESTS_SAVED_WORLD_H
#define KARST_TESTS_SAVED_WORLD_H

#include "saved_scene.h"
#include "scratch.h"

#include <karst/io.h>
#include <karst/stream.h>
#include <karst/world_file.h>

#define WORLD "a.karstworld"

enum { PIT_RADIUS = 5, PIT_SIDE = 2 * PIT_RADIUS + 3, PIT_CELLS = PIT_SIDE * PIT_SIDE * PIT_SIDE, FAR_AWAY = 100000 };

/// Has the scratch folders made in memory where that can be, as these tests sync thousands of times.
static inline int prefer_memory(__attribute__((unused)) void **state) {
    return access("/dev/shm", W_OK) == 0 ? setenv("TMPDIR", "/dev/shm", 0) : 0;
}

/// The middle of a pit, which lies across a border between records if its number is even.
static inline karst_ivec3 pit_at(int number) { return (karst_ivec3){number * 96, -10, number % 3 * 640 + 20}; }

static inline karst_box box_around(karst_ivec3 middle, int32_t reach) {
    return (karst_box){{middle.x - reach, middle.y - reach, middle.z - reach},
                       {middle.x + reach, middle.y + reach, middle.z + reach}};
}

static inline karst_grid *endless_grid(const karst_allocator *allocator) {
    const karst_setting settings[] = {{"seed", "7"}, {"relief", "6"}};
    karst_generator *generator;
    karst_grid *grid;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered", .settings = settings,
                                                .setting_count = COUNT_OF(settings), .allocator = allocator),
                                     &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid));
    karst_generator_destroy(generator);
    return grid;
}

/// Has a new entity show a grid, which the scene takes.
static inline void add_shown(karst_scene *scene, karst_grid *grid, const char *name) {
    karst_grid_id id;
    karst_entity entity;
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), &id));
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = name), &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
    karst_grid_destroy(grid);
}

/// A scene of one endless grid, "ground".
static inline karst_scene *endless_scene(void) {
    karst_scene *scene;
    assert_ok(karst_scene_create(NULL, &scene));
    add_shown(scene, endless_grid(NULL), "ground");
    return scene;
}

static inline karst_grid *grid_named(const karst_scene *scene, const char *name) {
    return karst_scene_grid(scene, karst_scene_find_grid(scene, name));
}

static inline karst_grid *ground_of(const karst_scene *scene) { return grid_named(scene, "ground"); }

static inline void dig(karst_grid *grid, int pit) {
    assert_ok(karst_grid_fill_ball(grid, pit_at(pit), PIT_RADIUS, KARST_AIR, NULL));
}

/// Compares the cells about a pit with the generator's, less the ball if it should have been dug.
static inline void assert_pit(const karst_grid *grid, int pit, bool is_dug) {
    karst_voxel found[PIT_CELLS], expected[PIT_CELLS];
    const karst_box box = box_around(pit_at(pit), PIT_SIDE / 2);
    assert_ok(karst_grid_read(grid, box, found, PIT_CELLS));
    assert_ok(karst_generator_read(karst_grid_generator(grid), box, 0, expected, PIT_CELLS));
    assert_int_not_equal(expected[PIT_CELLS / 2], KARST_AIR);
    for (int i = 0; is_dug && i < PIT_CELLS; i++) {
        const int x = i % PIT_SIDE - PIT_SIDE / 2, y = i / PIT_SIDE % PIT_SIDE - PIT_SIDE / 2,
                  z = i / PIT_SIDE / PIT_SIDE - PIT_SIDE / 2;
        if (x * x + y * y + z * z <= PIT_RADIUS * PIT_RADIUS) expected[i] = KARST_AIR;
    }
    assert_memory_equal(found, expected, sizeof found);
}

/// Streams a grid around one place, so that the edits elsewhere are evicted. What is loaded stays.
static inline karst_status visit(karst_grid *grid, karst_ivec3 place, uint32_t workers) {
    karst_stream *stream = NULL;
    karst_status status = karst_stream_create(grid, KARST_DESC(karst_stream_desc, .workers = workers), &stream);
    if (status == KARST_OK) {
        status = karst_stream_add_viewer(
            stream, KARST_DESC(karst_viewer_desc, .position = {place.x, place.y, place.z}, .load_radius = 16), NULL);
    }
    if (status == KARST_OK) status = karst_stream_flush(stream);
    karst_stream_destroy(stream);
    return status;
}

static inline karst_endless_stats world_stats(const karst_grid *grid) {
    karst_endless_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_grid_measure_endless(grid, &stats));
    return stats;
}

/// Walks off until no edit is left in memory.
static inline void leave(karst_grid *grid) {
    assert_ok(visit(grid, (karst_ivec3){-FAR_AWAY, 0, 0}, 1));
    assert_int_equal(world_stats(grid).resident_bytes, 0);
}

static inline karst_scene *load_scene(const char *path) {
    karst_scene *scene;
    assert_ok(karst_scene_load(path, NULL, &scene));
    return scene;
}

typedef struct session {
    karst_world_file *file;
    karst_scene *scene;
} session;

static inline session open_world(void) {
    session opened;
    assert_ok(karst_world_file_open(WORLD, NULL, &opened.file, &opened.scene));
    return opened;
}

/// It takes the scene.
static inline session create_world(karst_scene *scene) {
    session made = {.scene = scene};
    assert_ok(karst_world_file_create(WORLD, scene, &made.file));
    return made;
}

static inline void save_world(session open) { assert_ok(karst_world_file_save(open.file, open.scene)); }

static inline void close_world(session open) {
    karst_world_file_close(open.file);
    karst_scene_destroy(open.scene);
}

/// Leaves a closed world in which the first few pits are dug.
static inline void write_world(int pits) {
    karst_scene *scene = endless_scene();
    for (int pit = 0; pit < pits; pit++) dig(ground_of(scene), pit);
    assert_ok(karst_scene_save(scene, WORLD, NULL));
    karst_scene_destroy(scene);
}

/// The file's last save has just the first few pits.
static inline void assert_saved_pits(int pits) {
    karst_scene *scene = load_scene(WORLD);
    for (int pit = 0; pit <= pits; pit++) assert_pit(ground_of(scene), pit, pit < pits);
    karst_scene_destroy(scene);
}

static inline void assert_saved_as(const karst_scene *scene, const char *path) {
    karst_scene *loaded = load_scene(path);
    assert_same_scene(scene, loaded);
    karst_scene_destroy(loaded);
}

static inline karst_world_file_stats file_stats(const karst_world_file *file) {
    karst_world_file_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_world_file_measure(file, &stats));
    return stats;
}

#endif
