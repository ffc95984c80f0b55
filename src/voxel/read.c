// Reads voxels: one at a time, into a dense array, or through a visit.
#include "base/error.h"
#include "voxel/grid.h"

karst_voxel karst_grid_get(const karst_grid *grid, karst_ivec3 cell) {
    if (!grid) return KARST_AIR;
    return grid->endless ? grid->endless->calls->get(grid, cell) : tree_get(&grid->state.tree, cell);
}

bool karst_grid_is_solid(const karst_grid *grid, karst_ivec3 cell) { return karst_grid_get(grid, cell) != KARST_AIR; }

bool karst_grid_has_tag(const karst_grid *grid, karst_ivec3 cell, const char *tag) {
    return grid && karst_blocks_has_tag(grid->blocks, karst_grid_get(grid, cell), tag);
}

void karst_grid_get_many(const karst_grid *grid, const karst_ivec3 *cells, size_t count, karst_voxel *values) {
    if (!cells || !values) return;
    if (grid && grid->endless) {
        for (size_t i = 0; i < count; i++) values[i] = grid->endless->calls->get(grid, cells[i]);
        return;
    }
    const tree searched = grid ? grid->state.tree : tree_empty();
    for (size_t i = 0; i < count; i++) values[i] = tree_get(&searched, cells[i]);
}

/// A walk over the voxels in a box, which arrive as solid regions and as leaves. Either callback may end it.
typedef struct box_walk {
    region box;
    bool (*solid)(const struct box_walk *walk, const region *cells, karst_voxel value);
    bool (*leaf)(const struct box_walk *walk, const place *at, uint64_t cells, const karst_voxel values[NODE_CELLS]);
    karst_visit_fn *visit;
    void *user;
} box_walk;

static bool walk_box(const box_walk *walk, node n, const place *at) {
    uint64_t cells = node_mask(n) & region_touches(&walk->box, at);
    if (!cells) return true;
    const karst_voxel solid = node_solid_value(n);
    if (solid) {
        const region overlap = region_intersect(place_region(at), &walk->box);
        return walk->solid(walk, &overlap, solid);
    }
    if (at->level == LEAF_LEVEL) {
        karst_voxel values[NODE_CELLS];
        kst_leaf_cells(n, values);
        return walk->leaf(walk, at, cells, values);
    }
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        const place below = place_child(at, cell);
        if (!walk_box(walk, node_child(n, cell), &below)) return false;
    }
    return true;
}

static bool visit_solid(const box_walk *walk, const region *cells, karst_voxel value) {
    return walk->visit(walk->user, box_of_region(cells), value);
}

static bool visit_leaf(const box_walk *walk, const place *at, uint64_t cells, const karst_voxel values[NODE_CELLS]) {
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        const karst_ivec3 voxel = place_voxel(at, cell);
        if (!walk->visit(walk->user, (karst_box){voxel, voxel}, values[cell])) return false;
    }
    return true;
}

bool karst_grid_visit(const karst_grid *grid, const karst_box *box, karst_visit_fn *visit, void *user) {
    if (!grid || !visit) return true;
    const box_walk walk = {box ? region_of_box(*box) : region_all(), visit_solid, visit_leaf, visit, user};
    return walk_box(&walk, grid->state.tree.root, &grid->state.tree.at);
}

karst_status kst_grid_visit_all(const karst_grid *grid, karst_box box, karst_visit_fn *visit, void *user) {
    const box_walk walk = {region_of_box(box), visit_solid, visit_leaf, visit, user};
    tree gathered;
    TRY(grid_gather(grid, &walk.box, &gathered));
    walk_box(&walk, gathered.root, &gathered.at);
    kst_node_drop(grid->memory, gathered.root);
    return KARST_OK;
}

static karst_voxel *array_element(const box_walk *walk, int64_t x, int64_t y, int64_t z) {
    const region *box = &walk->box;
    const int64_t row = (z - box->min[2]) * region_size(box, 1) + (y - box->min[1]);
    return (karst_voxel *)walk->user + (row * region_size(box, 0) + (x - box->min[0]));
}

static bool read_solid(const box_walk *walk, const region *cells, karst_voxel value) {
    const int64_t length = region_size(cells, 0);
    for (int64_t z = cells->min[2]; z <= cells->max[2]; z++) {
        for (int64_t y = cells->min[1]; y <= cells->max[1]; y++) {
            karst_voxel *row = array_element(walk, cells->min[0], y, z);
            for (int64_t x = 0; x < length; x++) row[x] = value;
        }
    }
    return true;
}

static bool read_leaf(const box_walk *walk, const place *at, uint64_t cells, const karst_voxel values[NODE_CELLS]) {
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        const place voxel = place_child(at, cell);
        *array_element(walk, voxel.corner[0], voxel.corner[1], voxel.corner[2]) = values[cell];
    }
    return true;
}

void kst_tree_read(const tree *source, const region *box, karst_voxel *values) {
    walk_box(&(box_walk){*box, read_solid, read_leaf, NULL, values}, source->root, &source->at);
}

karst_status karst_grid_read(const karst_grid *grid, karst_box box, karst_voxel *values, size_t capacity) {
    REQUIRE(grid);
    REQUIRE(values);
    const region wanted = region_of_box(box);
    const double volume = region_volume(&wanted);
    if (volume > (double)capacity) {
        return FAIL(KARST_ERROR_ARGUMENT, "the box has %.0f cells, but the array has room for %zu", volume, capacity);
    }
    tree gathered;
    TRY(grid_gather(grid, &wanted, &gathered));
    memset(values, 0, (size_t)volume * sizeof *values);
    kst_tree_read(&gathered, &wanted, values);
    kst_node_drop(grid->memory, gathered.root);
    return KARST_OK;
}

/// A look at a region, no deeper than `lowest_level`.
typedef struct survey {
    region box;
    uint32_t lowest_level;
    bool seen;
    karst_voxel value;
} survey;

static bool survey_value(survey *taken, karst_voxel value) {
    if (taken->seen) return taken->value == value;
    taken->seen = true;
    taken->value = value;
    return true;
}

/// False once the region is known, or feared, to hold two values.
static bool survey_node(survey *taken, node n, const place *at) {
    const uint64_t touched = region_touches(&taken->box, at);
    uint64_t occupied = touched & node_mask(n);
    if (touched != occupied && !survey_value(taken, KARST_AIR)) return false;
    if (!occupied) return true;
    if (node_solid_value(n)) return survey_value(taken, node_solid_value(n));
    if (at->level <= taken->lowest_level) return false;
    while (occupied) {
        const uint32_t cell = take_bit(&occupied);
        const place below = place_child(at, cell);
        if (!survey_node(taken, node_child(n, cell), &below)) return false;
    }
    return true;
}

bool kst_tree_is_uniform(const tree *source, const region *box, karst_voxel *value) {
    const int64_t longest = MAX(region_size(box, 0), MAX(region_size(box, 1), region_size(box, 2)));
    // Nodes a quarter of the box's size are few, however it is aligned.
    survey taken = {.box = *box, .lowest_level = MAX(highest_bit((uint64_t)longest) / 2, 2) - 1};
    const region stored = place_region(&source->at);
    taken.seen = !region_contains(&stored, box);
    const bool is_uniform = survey_node(&taken, source->root, &source->at);
    *value = is_uniform ? taken.value : KARST_AIR;
    return is_uniform;
}

static bool is_full(node n, const place *at, const region *box) {
    uint64_t cells = region_touches(box, at);
    if (cells & ~node_mask(n)) return false;
    while (cells && at->level > LEAF_LEVEL && !node_solid_value(n)) {
        const uint32_t cell = take_bit(&cells);
        const place below = place_child(at, cell);
        if (!is_full(node_child(n, cell), &below, box)) return false;
    }
    return true;
}

bool kst_tree_is_full(const tree *source, const region *box) {
    const region stored = place_region(&source->at);
    return region_contains(&stored, box) && is_full(source->root, &source->at, box);
}
