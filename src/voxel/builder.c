// Stages an importer's bricks as they arrive, and hangs each finished cube in the tree.
#include "voxel/builder.h"

#include "base/error.h"
#include "voxel/grid.h"
#include "voxel/packer.h"

#include <karst/edit.h>

#include <stdlib.h>

/// A node whose children are still arriving.
typedef struct open_node {
    uint64_t mask;
    uint32_t children[NODE_CELLS];
} open_node;

typedef struct staged_tile {
    karst_ivec3 corner;
    uint32_t id, voxels;
} staged_tile;

struct grid_builder {
    karst_grid *grid;
    packer packing;
    open_node open[LARGE_CHUNK_LEVEL + 1]; ///< By level, around the latest brick.
    uint32_t latest_brick;
    ARRAY(staged_tile) tiles;
    bool has_spilled;                ///< So the cubes of the waiting tiles are split into small chunks.
    record_draft drafts[NODE_CELLS]; ///< The leaves of the latest tile.
};

karst_status kst_builder_create(karst_grid *grid, grid_builder **builder) {
    *builder = kst_allocate_zeroed(grid_allocator(grid), sizeof **builder);
    if (!*builder) return KARST_ERROR_MEMORY;
    (*builder)->grid = grid;
    (*builder)->packing = packer_of(grid->memory);
    return KARST_OK;
}

/// Which cell of the node of a level holds a brick.
static uint32_t brick_branch(uint32_t number, uint32_t level) { return number >> 6 * (level - 2) & (NODE_CELLS - 1); }

static void add_child(grid_builder *builder, uint32_t level, uint32_t id) {
    open_node *parent = &builder->open[level];
    parent->children[bit_count(parent->mask)] = id;
    parent->mask |= bit(brick_branch(builder->latest_brick, level));
}

/// Stages the open nodes, below the cube itself, that do not hold brick `next`.
static karst_status close_nodes(grid_builder *builder, uint32_t next) {
    for (uint32_t level = LEAF_LEVEL + 1; level < LARGE_CHUNK_LEVEL; level++) {
        open_node *closed = &builder->open[level];
        if ((next ^ builder->latest_brick) >> 6 * (level - 1) == 0) break;
        if (!closed->mask) continue;
        uint32_t id;
        TRY(kst_stage_node(&builder->packing, level, closed->mask, closed->children, &id));
        closed->mask = 0;
        add_child(builder, level + 1, id);
    }
    return KARST_OK;
}

/// Adds a leaf at a level. Only a full one of one value may stand above the lowest.
static karst_status add_leaf(grid_builder *builder, uint32_t number, uint32_t level, uint64_t mask,
                             const karst_voxel *entries) {
    uint32_t id;
    TRY(close_nodes(builder, number));
    TRY(kst_stage_leaf(&builder->packing, mask, entries, &id));
    builder->latest_brick = number;
    add_child(builder, level + 1, id);
    grid_state *state = &builder->grid->state;
    state->count = tally_sum(state->count, tally_of((uint64_t)bit_count(mask) << 6 * (level - LEAF_LEVEL)));
    return KARST_OK;
}

karst_status kst_builder_add_brick(grid_builder *builder, uint32_t number, const karst_voxel values[BRICK_CELLS]) {
    karst_voxel entries[NODE_CELLS];
    const uint64_t mask = compact_cells(values, entries);
    return mask ? add_leaf(builder, number, LEAF_LEVEL, mask, entries) : KARST_OK;
}

karst_status kst_builder_add_solid(grid_builder *builder, uint32_t number, uint32_t count, karst_voxel value) {
    karst_voxel entries[NODE_CELLS];
    for (uint32_t cell = 0; cell < NODE_CELLS; cell++) entries[cell] = value;
    return add_leaf(builder, number, LEAF_LEVEL + lowest_bit(count) / 6, FULL_MASK, entries);
}

/// Gives a copy of `parent` with `cube` hung at `target`.
static karst_status with_cube(heap *memory, node parent, const place *at, const place *target, node cube, node *made) {
    if (at->level == target->level) {
        *made = node_retain(cube);
        return KARST_OK;
    }
    node cells[NODE_CELLS];
    for (uint32_t cell = 0; cell < NODE_CELLS; cell++) cells[cell] = node_child_or_air(parent, cell);
    const uint32_t cell = place_cell(at, target->corner);
    const place below = place_child(at, cell);
    TRY(with_cube(memory, cells[cell], &below, target, cube, &cells[cell]));
    const uint32_t flags = at->level == LARGE_CHUNK_LEVEL ? BRANCH_SPLIT | BRANCH_PACKED : 0;
    const karst_status status = kst_branch_create(memory, node_mask(parent) | bit(cell), cells, flags, made);
    kst_node_drop(memory, cells[cell]);
    return status;
}

/// Packs and places the open node of a level. It leaves what is staged, which other chunks may still need.
static karst_status place_chunk(grid_builder *builder, karst_ivec3 inside, uint32_t level) {
    if (level == LARGE_CHUNK_LEVEL) TRY(close_nodes(builder, BUILD_BRICKS));
    open_node *top = &builder->open[level];
    if (!top->mask) return KARST_OK;
    uint32_t id;
    node cube;
    TRY(kst_stage_node(&builder->packing, level, top->mask, top->children, &id));
    TRY(kst_packer_emit(&builder->packing, id, &cube));
    top->mask = 0;

    heap *memory = builder->grid->memory;
    tree *built = &builder->grid->state.tree;
    const int64_t point[3] = {inside.x, inside.y, inside.z};
    const place target = place_around(point, level), around = place_around(point, LARGE_CHUNK_LEVEL);
    const region needed = place_region(&around);
    TRY(kst_tree_grow(memory, built, &needed));
    grid_set_reach(builder->grid, region_unite(builder->grid->state.reach, &needed));
    const node old = built->root;
    TRY(with_cube(memory, old, &built->at, &target, cube, &built->root));
    kst_node_drop(memory, old);
    return KARST_OK;
}

karst_status kst_builder_end_cube(grid_builder *builder, karst_ivec3 corner) {
    TRY(place_chunk(builder, corner, LARGE_CHUNK_LEVEL));
    kst_stage_clear(&builder->packing);
    return KARST_OK;
}

/// Copies a brick out of a tile whose cells have `size` bytes.
HOT void gather_brick(const void *tile, uint32_t brick, size_t size, void *cells) {
    const uint32_t corner = tile_cell(cell_coordinate(brick, 0) * BRICK_SPAN, cell_coordinate(brick, 1) * BRICK_SPAN,
                                      cell_coordinate(brick, 2) * BRICK_SPAN);
    for (uint32_t z = 0; z < BRICK_SPAN; z++) {
        for (uint32_t y = 0; y < BRICK_SPAN; y++) {
            memcpy((uint8_t *)cells + brick_cell(0, y, z) * size,
                   (const uint8_t *)tile + (corner + tile_cell(0, y, z)) * size, BRICK_SPAN * size);
        }
    }
}

/// There is a draft for each of `bricks`.
static karst_status stage_drafts(grid_builder *builder, uint64_t bricks, staged_tile *tile) {
    uint32_t leaves[NODE_CELLS];
    uint64_t left = bricks;
    for (uint32_t rank = 0; left; rank++) {
        const record_draft *leaf = &builder->drafts[take_bit(&left)];
        TRY(kst_stage_draft(&builder->packing, leaf, &leaves[rank]));
        tile->voxels += bit_count(record_mask(leaf->words));
    }
    return kst_stage_node(&builder->packing, LEAF_LEVEL + 1, bricks, leaves, &tile->id);
}

static karst_status stage_tile(grid_builder *builder, karst_ivec3 corner, uint64_t bricks) {
    if (!bricks) return KARST_OK;
    staged_tile tile = {.corner = corner};
    TRY(stage_drafts(builder, bricks, &tile));
    return ARRAY_PUSH(grid_allocator(builder->grid), &builder->tiles, tile);
}

karst_status kst_builder_add_tile(grid_builder *builder, karst_ivec3 corner, const karst_voxel values[TILE_CELLS]) {
    uint64_t bricks = 0;
    for (uint32_t brick = 0; brick < NODE_CELLS; brick++) {
        karst_voxel cells[BRICK_CELLS], entries[NODE_CELLS];
        gather_brick(values, brick, sizeof *values, cells);
        const uint64_t mask = compact_cells(cells, entries);
        if (!mask) continue;
        kst_draft_leaf(&builder->packing, mask, entries, &builder->drafts[brick]);
        bricks |= bit(brick);
    }
    return stage_tile(builder, corner, bricks);
}

/// Makes the indices of equal values equal, and gives that of air, or else TILE_PALETTE.
static uint32_t merge_equals(uint8_t indices[TILE_CELLS], const karst_voxel *palette, uint32_t palette_size) {
    uint32_t air = TILE_PALETTE;
    for (uint32_t index = 0; index < palette_size; index++) {
        uint8_t first = 0;
        while (palette[first] != palette[index]) first++;
        if (palette[index] == KARST_AIR) air = first;
        if (first == index) continue;
        for (uint32_t cell = 0; cell < TILE_CELLS; cell++)
            indices[cell] = indices[cell] == (uint8_t)index ? first : indices[cell];
    }
    return air;
}

/// Moves the cells that are not air to the front, fills the rest with the first, and gives their mask.
static uint64_t compact_indices(uint8_t cells[BRICK_CELLS], uint8_t air) {
    uint8_t flags[BRICK_CELLS];
    for (uint32_t cell = 0; cell < BRICK_CELLS; cell++) flags[cell] = cells[cell] != air;
    const uint64_t mask = mask_of_flags(flags);
    if (mask == 0 || mask == FULL_MASK) return mask;
    uint32_t count = 0;
    for (uint64_t left = mask; left;) cells[count++] = cells[take_bit(&left)];
    memset(cells + count, cells[0], BRICK_CELLS - count);
    return mask;
}

karst_status kst_builder_add_indexed_tile(grid_builder *builder, karst_ivec3 corner, uint8_t indices[TILE_CELLS],
                                          const karst_voxel *palette, uint32_t palette_size) {
    const uint32_t air = merge_equals(indices, palette, palette_size);
    // All are gathered first, since a wide load of bytes that were only just stored has to wait for them.
    uint8_t cells[NODE_CELLS][BRICK_CELLS];
    for (uint32_t brick = 0; brick < NODE_CELLS; brick++) gather_brick(indices, brick, 1, cells[brick]);
    uint64_t bricks = 0;
    for (uint32_t brick = 0; brick < NODE_CELLS; brick++) {
        const uint64_t mask = air < TILE_PALETTE ? compact_indices(cells[brick], (uint8_t)air) : FULL_MASK;
        if (!mask) continue;
        kst_draft_indexed_leaf(&builder->packing, mask, cells[brick], palette, &builder->drafts[brick]);
        bricks |= bit(brick);
    }
    return stage_tile(builder, corner, bricks);
}

/// Makes a staged tile the next child of the open nodes.
static karst_status hang_tile(grid_builder *builder, uint32_t number, const staged_tile *tile) {
    TRY(close_nodes(builder, number));
    builder->latest_brick = number;
    add_child(builder, LEAF_LEVEL + 2, tile->id);
    grid_state *state = &builder->grid->state;
    state->count = tally_sum(state->count, tally_of(tile->voxels));
    return KARST_OK;
}

karst_status kst_builder_add_indexed_bricks(grid_builder *builder, uint32_t number, uint64_t bricks, uint8_t *indices,
                                            const karst_voxel *palette) {
    for (uint64_t left = bricks; left;) {
        const size_t brick = take_bit(&left);
        uint8_t *cells = indices + brick * BRICK_CELLS;
        kst_draft_indexed_leaf(&builder->packing, compact_indices(cells, 0), cells, palette, &builder->drafts[brick]);
    }
    staged_tile tile = {0};
    TRY(stage_drafts(builder, bricks, &tile));
    return hang_tile(builder, number, &tile);
}

size_t kst_builder_tile_count(const grid_builder *builder) { return builder->tiles.count; }

void kst_builder_keep_tiles(grid_builder *builder, size_t count) { builder->tiles.count = count; }

static uint32_t first_brick(karst_ivec3 tile) {
    return brick_number((uint32_t)tile.x, (uint32_t)tile.y, (uint32_t)tile.z);
}

int kst_compare_tiles(karst_ivec3 a, karst_ivec3 b) {
    if (share_cube(a, b, BUILD_SPAN)) return (int)first_brick(a) - (int)first_brick(b);
    if ((uint32_t)(a.z ^ b.z) >= BUILD_SPAN) return a.z < b.z ? -1 : 1;
    if ((uint32_t)(a.y ^ b.y) >= BUILD_SPAN) return a.y < b.y ? -1 : 1;
    return a.x < b.x ? -1 : 1;
}

static int compare_staged_tiles(const void *a, const void *b) {
    return kst_compare_tiles(((const staged_tile *)a)->corner, ((const staged_tile *)b)->corner);
}

static karst_status place_tiles(grid_builder *builder) {
    const uint32_t level = builder->has_spilled ? SMALL_CHUNK_LEVEL : LARGE_CHUNK_LEVEL;
    staged_tile *tiles = builder->tiles.items;
    const size_t count = builder->tiles.count;
    if (count > 1) qsort(tiles, count, sizeof *tiles, compare_staged_tiles);
    for (size_t i = 0; i < count; i++) {
        const karst_ivec3 at = tiles[i].corner;
        TRY(hang_tile(builder, first_brick(at), &tiles[i]));
        if (i + 1 == count || !share_cube(at, tiles[i + 1].corner, (uint32_t)level_span(level)))
            TRY(place_chunk(builder, at, level));
    }
    builder->tiles.count = 0;
    kst_stage_clear(&builder->packing);
    return KARST_OK;
}

karst_status kst_builder_spill_tiles(grid_builder *builder) {
    builder->has_spilled |= builder->packing.items.count > NARROW_REACH_WORDS / UNIFORM_WORDS;
    return builder->has_spilled ? place_tiles(builder) : KARST_OK;
}

karst_status kst_builder_end_tiles(grid_builder *builder) {
    TRY(place_tiles(builder));
    builder->has_spilled = false;
    return KARST_OK;
}

karst_status kst_builder_finish(grid_builder *builder) { return karst_grid_pack(builder->grid); }

void kst_builder_destroy(grid_builder *builder) {
    if (!builder) return;
    kst_packer_free(&builder->packing);
    ARRAY_FREE(grid_allocator(builder->grid), &builder->tiles);
    kst_release(grid_allocator(builder->grid), builder, sizeof *builder);
}
