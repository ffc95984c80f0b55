// An endless grid over hills, with its stream and one viewer, and the checks that compare it with a dense array.
#ifndef KARST_TESTS_REALM_H
#define KARST_TESTS_REALM_H

#include "edits.h"
#include "hills.h"
#include "shelf.h"
#include "support/allocator.h"

#include <karst/diff.h>
#include <karst/stream.h>

enum {
    CUBE = 64,          ///< The side of what is loaded, generated or recorded as one.
    ACROSS_CUBES = -24, ///< A base that puts the surface on both sides of y = 0.
};

typedef struct realm_desc {
    int32_t base;
    const karst_box *extent;
    shelf *disk;
    uint64_t cache_bytes;
    uint32_t far_levels, workers;
    uint64_t max_bytes;
} realm_desc;

typedef struct realm {
    test_allocator allocator;
    hills ground;
    karst_store *store; ///< NULL without a shelf.
    karst_grid *grid;
    karst_stream *stream;
    karst_viewer viewer;
} realm;

realm *realm_create(realm_desc desc);

/// Fails the test if anything has leaked.
void realm_destroy(realm *world);

/// Puts the viewer in the middle of a cell, with both of its radii the same. It does not pump.
void realm_move(realm *world, karst_ivec3 cell, double radius);

/// Moves and flushes.
void realm_visit(realm *world, karst_ivec3 cell, double radius);

/// Takes the viewer away and flushes.
void realm_leave(realm *world);

/// Loads all of a box, a part of it or none, at random.
void realm_wander(realm *world, rng *random, karst_box box);

/// Pumps until a worker waits in the generator. hills_hold lets it go. Without threads, it skips the test.
void realm_stall(realm *world);

karst_endless_stats world_stats(const karst_grid *grid);

karst_stream_stats stream_stats(const karst_stream *stream);

karst_grid *level_of(const karst_grid *grid, uint32_t level);

uint64_t world_hash(const karst_grid *grid, const karst_box *box);

/// The cubes that a box touches.
karst_box cubes_of(karst_box box);

karst_box cube_cells(karst_ivec3 cube);

/// Whether a read gives the array, and what is loaded equals it. It prints a difference, and is safe on any thread.
bool world_matches(const karst_grid *grid, const dense *model);

#define assert_world_matches(grid, model) assert_true(world_matches(grid, model))

/// As edit_random, without the value that an endless grid cannot hold.
edit world_edit_random(rng *random, edit_kind kind, karst_box room);

/// A box, ball or capsule that is large enough to be kept as a shape, and whose surface passes through `room`.
edit world_shape_random(rng *random, karst_box room);

/// Makes a random edit, at times a kept shape, to both. It stays a cell within the array, so that walls are inside.
void edit_world_and_model(rng *random, karst_grid *grid, dense *model);

#endif
