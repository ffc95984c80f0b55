// Sets up endless grids, moves their viewers, and compares them with arrays.
#include "realm.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>

realm *realm_create(realm_desc desc) {
    realm *world = calloc(1, sizeof *world);
    assert_non_null(world);
    test_allocator_init(&world->allocator);
    hills_init(&world->ground, desc.base);
    karst_generator *generator = hills_generator(&world->ground, &world->allocator.interface);
    if (desc.disk) world->store = shelf_open(desc.disk, &world->allocator.interface);
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator, .store = world->store,
                                                   .extent = desc.extent, .cache_bytes = desc.cache_bytes),
                                        &world->grid));
    karst_generator_destroy(generator);
    const karst_stream_desc *streaming = KARST_DESC(karst_stream_desc, .far_levels = desc.far_levels,
                                                    .workers = desc.workers, .max_bytes = desc.max_bytes);
    assert_ok(karst_stream_create(world->grid, streaming, &world->stream));
    return world;
}

void realm_destroy(realm *world) {
    karst_store_destroy(world->store);
    karst_stream_destroy(world->stream);
    karst_grid_destroy(world->grid);
    assert_int_equal(world->allocator.live_bytes, 0);
    hills_free(&world->ground);
    free(world);
}

void realm_move(realm *world, karst_ivec3 cell, double radius) {
    const karst_viewer_desc *desc =
        KARST_DESC(karst_viewer_desc, .position = {cell.x + 0.5, cell.y + 0.5, cell.z + 0.5}, .load_radius = radius,
                   .evict_radius = radius, .evict_height = radius);
    if (world->viewer.id)
        assert_ok(karst_stream_set_viewer(world->stream, world->viewer, desc));
    else
        assert_ok(karst_stream_add_viewer(world->stream, desc, &world->viewer));
}

void realm_visit(realm *world, karst_ivec3 cell, double radius) {
    realm_move(world, cell, radius);
    assert_ok(karst_stream_flush(world->stream));
}

void realm_leave(realm *world) {
    if (world->viewer.id) assert_ok(karst_stream_remove_viewer(world->stream, world->viewer));
    world->viewer.id = 0;
    assert_ok(karst_stream_flush(world->stream));
}

void realm_wander(realm *world, rng *random, karst_box box) {
    const karst_ivec3 size = box_size(box);
    const uint32_t choice = rng_below(random, 3);
    if (choice == 0) realm_leave(world);
    if (choice == 1) realm_visit(world, random_cell(random, box), 1);
    if (choice == 2) realm_visit(world, plus(box.min, at(size.x / 2, size.y / 2, size.z / 2)), size.x);
}

void realm_stall(realm *world) {
#ifdef __EMSCRIPTEN__
    skip(); // It has no threads, so the one that pumps would wait in the generator for ever.
#endif
    hills_hold(&world->ground, true);
    while (!hills_is_holding(&world->ground)) {
        assert_ok(karst_stream_pump(world->stream, NULL));
        sched_yield();
    }
}

karst_endless_stats world_stats(const karst_grid *grid) {
    karst_endless_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_grid_measure_endless(grid, &stats));
    return stats;
}

karst_stream_stats stream_stats(const karst_stream *stream) {
    karst_stream_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_stream_measure(stream, &stats));
    return stats;
}

karst_grid *level_of(const karst_grid *grid, uint32_t level) {
    karst_grid *frozen;
    assert_ok(karst_grid_freeze_level(grid, level, &frozen));
    return frozen;
}

uint64_t world_hash(const karst_grid *grid, const karst_box *box) {
    uint64_t hash;
    assert_ok(karst_grid_hash(grid, box, &hash));
    return hash;
}

karst_box cubes_of(karst_box box) {
    return (karst_box){at(box.min.x >> 6, box.min.y >> 6, box.min.z >> 6),
                       at(box.max.x >> 6, box.max.y >> 6, box.max.z >> 6)};
}

karst_box cube_cells(karst_ivec3 cube) {
    const karst_ivec3 corner = at(cube.x * CUBE, cube.y * CUBE, cube.z * CUBE);
    return (karst_box){corner, plus(corner, all(CUBE - 1))};
}

static bool reads_as(const karst_grid *grid, const dense *expected, const char *what) {
    const size_t volume = box_volume(expected->box);
    dense found = dense_create(expected->box);
    bool same = karst_grid_read(grid, found.box, found.values, volume) == KARST_OK;
    if (!same) (void)fprintf(stderr, "%s: %s\n", what, karst_last_error());
    if (same && memcmp(found.values, expected->values, volume * sizeof *found.values) != 0) {
        karst_ivec3 cell = found.box.min;
        while (dense_get(&found, cell) == dense_get(expected, cell)) cell = box_next(found.box, cell);
        (void)fprintf(stderr, "%s: cell (%d, %d, %d) holds %08x, not %08x\n", what, cell.x, cell.y, cell.z,
                      dense_get(&found, cell), dense_get(expected, cell));
        same = false;
    }
    dense_destroy(&found);
    return same;
}

bool world_matches(const karst_grid *grid, const dense *model) {
    karst_grid *loaded;
    if (!reads_as(grid, model, "read") || karst_grid_freeze_level(grid, 0, &loaded) != KARST_OK) return false;
    const karst_box cubes = cubes_of(model->box);
    bool same = true;
    FOR_EACH_CELL(cube, cubes) {
        const karst_box part = box_overlap(cube_cells(cube), model->box);
        dense expected = karst_grid_is_loaded(grid, part) ? dense_copy(model, part) : dense_create(part);
        same = same && reads_as(loaded, &expected, "loaded");
        dense_destroy(&expected);
    }
    karst_grid_destroy(loaded);
    return same;
}

static void make_holdable(karst_voxel *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] == KARST_BLOCK_MAX) values[i] = KARST_BLOCK_MAX - 1;
    }
}

edit world_edit_random(rng *random, edit_kind kind, karst_box room) {
    edit change = edit_random(random, kind, room);
    make_holdable(&change.value, 1);
    make_holdable(&change.desc.match, 1);
    make_holdable(change.batch_values, change.batch_size);
    if (change.array.values) make_holdable(change.array.values, box_volume(change.array.box));
    return change;
}

edit world_shape_random(rng *random, karst_box room) {
    static const karst_voxel values[] = {KARST_AIR, KARST_AIR, HILLS_ROCK, RED, GREEN, BLUE};
    const karst_ivec3 through = random_cell(random, room);
    const int32_t radius = rng_between(random, 500, 900);
    const karst_ivec3 side = at(rng_one_in(random, 2) ? 1 : -1, rng_one_in(random, 2) ? 1 : -1, 1);
    // (1, 2, 2) is three long.
    const karst_ivec3 center = plus(through, at(side.x * radius / 3, side.y * radius * 2 / 3, radius * 2 / 3));
    edit change = {.kind = (edit_kind)rng_between(random, EDIT_BOX, EDIT_CAPSULE), .start = center, .end = center};
    if (change.kind == EDIT_BOX)
        change.start = through, change.end = plus(through, at(side.x * 900, side.y * 900, 900));
    else
        change.radius = radius;
    if (change.kind == EDIT_CAPSULE) change.end = plus(center, at(0, side.y * 300, -290));
    change.value = values[rng_below(random, COUNT_OF(values))];
    change.desc.mode = rng_between(random, KARST_EDIT_SET, KARST_EDIT_REPLACE);
    change.desc.match = values[rng_below(random, COUNT_OF(values))];
    return change;
}

void edit_world_and_model(rng *random, karst_grid *grid, dense *model) {
    const karst_box room = box_grown(model->box, -1);
    edit change = rng_one_in(random, 6) ? world_shape_random(random, room)
                                        : world_edit_random(random, edit_random_kind(random), room);
    assert_ok(edit_apply_to_grid(&change, grid, NULL));
    edit_apply_to_dense(&change, model);
    edit_destroy(&change);
}
