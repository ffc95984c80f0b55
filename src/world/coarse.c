// Makes coarse cells from a tree's voxels. Each takes one of its highest, as that is what shows from afar.
#include "world/coarse.h"

#include "base/desc.h"
#include "base/error.h"
#include "voxel/memo.h"
#include "world/recipe.h"

#include <karst/stream.h>

/// One of the highest voxels of a node.
typedef struct summit {
    int64_t height; ///< Above the node's corner.
    uint64_t value;
} summit;

typedef struct coarsening {
    region cells, voxels;
    uint32_t level;
    karst_voxel *values;
    ARRAY(int32_t) heights; ///< Of the voxel that gave each value.
    memo summits;
} coarsening;

static karst_status find_summit(memo *summits, node n, uint32_t level, summit *found) {
    const uint32_t slab = mask_bounds(node_mask(n)).last[1];
    const int64_t span = level_span(level - 1);
    uint64_t cells = node_mask(n) & slab_mask(1, slab);
    if (node_solid_value(n) || level == LEAF_LEVEL) {
        *found = (summit){(slab + 1) * span - 1, leaf_value(n, lowest_bit(cells))};
        return KARST_OK;
    }
    const node_key key = {(uintptr_t)n.record, level};
    if (level >= SMALL_CHUNK_LEVEL && kst_memo_get(summits, &key, found)) return KARST_OK;
    summit best = {-1, KARST_AIR};
    while (cells && best.height < span - 1) {
        summit inner;
        TRY(find_summit(summits, node_child(n, take_bit(&cells)), level - 1, &inner));
        if (inner.height > best.height) best = inner;
    }
    *found = (summit){slab * span + best.height, best.value};
    return level >= SMALL_CHUNK_LEVEL ? kst_memo_put(summits, &key, found) : KARST_OK;
}

/// Offers a value to some cells, for voxels that reach up to `top`.
static void offer(coarsening *job, const region *cells, int64_t top, karst_voxel value) {
    const region *all = &job->cells;
    for (int64_t z = cells->min[2]; z <= cells->max[2]; z++) {
        for (int64_t y = cells->min[1]; y <= cells->max[1]; y++) {
            const int32_t height = (int32_t)MIN(top, (y + 1) * (1 << job->level) - 1);
            const int64_t row = ((z - all->min[2]) * region_size(all, 1) + y - all->min[1]) * region_size(all, 0);
            for (int64_t i = row + cells->min[0] - all->min[0]; i <= row + cells->max[0] - all->min[0]; i++) {
                if (job->values[i] && job->heights.items[i] >= height) continue;
                job->values[i] = value;
                job->heights.items[i] = height;
            }
        }
    }
}

static karst_status coarsen_node(coarsening *job, node n, const place *at) {
    const region cube = place_region(at), spanned = region_at_level(cube, job->level);
    const region cells = region_intersect(spanned, &job->cells);
    uint64_t touched = node_mask(n) & region_touches(&job->voxels, at);
    if (touched && (node_solid_value(n) || region_volume(&spanned) == 1)) {
        summit found;
        TRY(find_summit(&job->summits, n, at->level, &found));
        offer(job, &cells, cube.min[1] + found.height, (karst_voxel)found.value);
        return KARST_OK;
    }
    while (touched) {
        const uint32_t cell = take_bit(&touched);
        const place below = place_child(at, cell);
        const region holder = region_at_level(place_region(&below), job->level);
        if (at->level == LEAF_LEVEL) {
            offer(job, &holder, below.corner[1], leaf_value(n, cell));
        } else {
            TRY(coarsen_node(job, node_child(n, cell), &below));
        }
    }
    return KARST_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the job.
static karst_status generate_coarse(void *user, karst_box box, uint32_t level, karst_voxel *values) {
    const coarsener *from = user;
    const karst_allocator *allocator = &from->generator.allocator;
    coarsening job = {.cells = region_of_box(box),
                      .voxels = voxels_of_cells(region_of_box(box), level),
                      .level = level,
                      .values = values,
                      .summits = MEMO(allocator, node_key, summit)};
    karst_status status = ARRAY_RESERVE(allocator, &job.heights, (size_t)region_volume(&job.cells));
    if (status == KARST_OK) status = coarsen_node(&job, from->source.root, &from->source.at);
    ARRAY_FREE(allocator, &job.heights);
    kst_memo_free(&job.summits);
    return status;
}

static bool is_uniform_coarse(void *user, karst_box box, uint32_t level, karst_voxel *value) {
    const region voxels = voxels_of_cells(region_of_box(box), level);
    return kst_tree_is_uniform(&((const coarsener *)user)->source, &voxels, value);
}

/// A coarse node's voxels lie in the tree's nodes at its eight corners, if those are at least as large.
static bool liken_coarse(const karst_generator *self, const place *at, uint32_t level, likeness *found) {
    const tree *source = &((const coarsener *)self->about.user)->source;
    const region voxels = voxels_of_cells(place_region(at), level);
    const uint32_t holding_level = at->level + (level + 1) / 2;
    if (holding_level > source->at.level) return false;
    const place first = place_around(voxels.min, holding_level);
    found->level = at->level;
    for (uint32_t axis = 0; axis < 3; axis++) found->offset[axis] = voxels.min[axis] - first.corner[axis];
    for (uint32_t corner = 0; corner < 8; corner++) {
        int64_t point[3];
        for (uint32_t axis = 0; axis < 3; axis++) point[axis] = (corner >> axis & 1 ? voxels.max : voxels.min)[axis];
        const place holder = place_around(point, holding_level);
        found->records[corner] = (uintptr_t)kst_tree_find(source, &holder).record;
    }
    return true;
}

void kst_coarsener_init(coarsener *made, const karst_allocator *allocator, const tree *source, karst_blocks *blocks) {
    const karst_generator_desc about = {
        .name = "coarse", .blocks = blocks, .generate = generate_coarse, .uniform = is_uniform_coarse, .user = made};
    *made =
        (coarsener){.generator = {.allocator = *allocator, .about = about, .liken = liken_coarse}, .source = *source};
}

karst_status karst_grid_coarsen(const karst_grid *grid, const karst_level_desc *desc, karst_grid **coarse) {
    REQUIRE(grid);
    REQUIRE(coarse);
    if (grid->endless)
        return FAIL(KARST_ERROR_ARGUMENT, "an endless grid cannot be coarsened whole; copy a box of it first");
    karst_level_desc options;
    coarsener from;
    region bounds;
    TRY(DESC_READ(karst_level_desc, &options, desc));
    TRY(grid_bounds(grid, &bounds));
    kst_coarsener_init(&from, grid_allocator(grid), &grid->state.tree, grid->blocks);
    const region cells =
        region_is_empty(&bounds) ? (region){0} : region_at_level(bounds, MIN(options.level, KARST_LEVEL_MAX));
    return karst_grid_generate(&from.generator, box_of_region(&cells), desc, coarse);
}
