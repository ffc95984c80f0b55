// Builds a packed grid straight from an importer's voxels, one aligned cube at a time, with no edits in between.
#ifndef KARST_VOXEL_BUILDER_H
#define KARST_VOXEL_BUILDER_H

#include <karst/grid.h>

enum {
    BUILD_SPAN = 256, ///< A cube's side. Its corner is a multiple of this.
    BRICK_SPAN = 4,
    BRICK_CELLS = 64,
    BUILD_BRICKS = 64 * 64 * 64,
};

/// The number of the brick that holds a cell, given from the cube's corner. Bricks that are near in space are near in
/// number, and the three axes set separate bits.
static inline uint32_t brick_number(uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t low = (x >> 2 & 3) | (y >> 2 & 3) << 2 | (z >> 2 & 3) << 4;
    const uint32_t middle = (x >> 4 & 3) | (y >> 4 & 3) << 2 | (z >> 4 & 3) << 4;
    const uint32_t high = (x >> 6 & 3) | (y >> 6 & 3) << 2 | (z >> 6 & 3) << 4;
    return low | middle << 6 | high << 12;
}

/// A cell's place in its brick.
static inline uint32_t brick_cell(uint32_t x, uint32_t y, uint32_t z) { return (x & 3) | (y & 3) << 2 | (z & 3) << 4; }

typedef struct grid_builder grid_builder;

/// Starts to fill `grid`, which is new and empty. After any failure, destroy both the builder and the grid.
karst_status kst_builder_create(karst_grid *grid, grid_builder **builder);

/// Adds a brick to the current cube, in rising order of number. Air is allowed.
karst_status kst_builder_add_brick(grid_builder *builder, uint32_t number, const karst_voxel values[BRICK_CELLS]);

/// Likewise for 1, 64 or 4,096 bricks of one solid value, from a number that is a multiple of their count.
karst_status kst_builder_add_solid(grid_builder *builder, uint32_t number, uint32_t count, karst_voxel value);

/// Likewise, and faster, for some of the 64 bricks from a multiple of 64. `indices` has room for them all: for each
/// cell, 0 for air or else an index into distinct values. None of the chosen bricks is all air. It may change the
/// indices.
karst_status kst_builder_add_indexed_bricks(grid_builder *builder, uint32_t number, uint64_t bricks, uint8_t *indices,
                                            const karst_voxel *palette);

/// Packs the bricks added since the last cube and places them. Each corner may come once, in any order; the voxels
/// must lie within ±KARST_COORD_MAX.
karst_status kst_builder_end_cube(grid_builder *builder, karst_ivec3 corner);

// Instead of bricks in order, an importer may add tiles in any order. Each is staged at once, so none is kept spelt
// out.

enum { TILE_SPAN = 16, TILE_CELLS = TILE_SPAN * TILE_SPAN * TILE_SPAN, TILE_PALETTE = 256, SPILL_SPAN = 64 };

/// A cell's place in its tile: along x, then z, then y.
static inline uint32_t tile_cell(uint32_t x, uint32_t y, uint32_t z) {
    return (x & 15) | (z & 15) << 4 | (y & 15) << 8;
}

static inline bool share_cube(karst_ivec3 a, karst_ivec3 b, uint32_t span) {
    return (uint32_t)((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z)) < span;
}

/// An order of tiles' corners in which those of one cube are together.
int kst_compare_tiles(karst_ivec3 a, karst_ivec3 b);

/// The corner is a multiple of TILE_SPAN, and may come once. Air is allowed.
karst_status kst_builder_add_tile(grid_builder *builder, karst_ivec3 corner, const karst_voxel values[TILE_CELLS]);

/// The same, faster, from an index for each cell into up to TILE_PALETTE values. It may change the indices.
karst_status kst_builder_add_indexed_tile(grid_builder *builder, karst_ivec3 corner, uint8_t indices[TILE_CELLS],
                                          const karst_voxel *palette, uint32_t palette_size);

/// How many tiles are waiting, and a way back to an earlier count.
size_t kst_builder_tile_count(const grid_builder *builder);
void kst_builder_keep_tiles(grid_builder *builder, size_t count);

/// Promises that no later tile shares an aligned cube of SPILL_SPAN with a waiting one. If they have become too many
/// for large chunks, they are packed now, which keeps what is staged within the processor's cache.
karst_status kst_builder_spill_tiles(grid_builder *builder);

/// Packs and places the cubes of the waiting tiles. No later tile may lie in one of those.
karst_status kst_builder_end_tiles(grid_builder *builder);

/// Completes the grid after the last cube.
karst_status kst_builder_finish(grid_builder *builder);

/// NULL is ignored.
void kst_builder_destroy(grid_builder *builder);

#endif
