// A recipe makes ground without any record: a generator, cut to an extent, and then each kept shape in turn.
#ifndef KARST_WORLD_RECIPE_H
#define KARST_WORLD_RECIPE_H

#include "base/reader.h"
#include "voxel/figure.h"
#include "world/generator.h"

enum {
    CHUNK_SHIFT = 6,
    COLUMN_CHUNKS = TALLEST_STACK / STACK_SIDE,
    MOST_SHAPES = 1 << 16,
};

/// It is hashed and stored as it lies.
typedef struct kept_shape {
    figure drawn;
    karst_edit_mode mode;
    karst_voxel match;
} kept_shape;

/// Counted, and never changed. NULL is none. A list shares its arrays with those that it starts with, if it can.
typedef struct shape_list {
    ref_count refs;
    uint32_t count;
    uint64_t hash;
    struct shape_arrays *arrays;
    const kept_shape *items;
    const karst_box *bounds; ///< The voxels around each, which spare a search all the work on those that are elsewhere.
} shape_list;

static inline uint32_t shape_count(const shape_list *shapes) { return shapes ? shapes->count : 0; }

static inline uint64_t shapes_hash(const shape_list *shapes) { return shapes ? shapes->hash : 0; }

static inline shape_list *shapes_retain(shape_list *shapes) {
    if (shapes) refs_add(&shapes->refs, 1);
    return shapes;
}

void kst_shapes_drop(heap *memory, shape_list *shapes);

/// Makes a list of the first `kept` of another, and then `count` more, which need not be aligned.
karst_status kst_shapes_extend(heap *memory, const shape_list *old, uint32_t kept, const void *added, size_t count,
                               shape_list **made);

/// The memory that `older` holds and `newer` does not.
size_t kst_shapes_unshared_bytes(const shape_list *older, const shape_list *newer);

/// How many two lists start with alike.
uint32_t kst_shapes_in_common(const shape_list *a, const shape_list *b);

/// Writes those from `kept` on.
void kst_shapes_write(const shape_list *shapes, uint32_t kept, byte_writer *bytes);

/// Reads and checks what that wrote, given the list that it goes on from.
karst_status kst_shapes_read(heap *memory, const shape_list *old, byte_reader *bytes, shape_list **made);

typedef struct recipe {
    const karst_generator *generator;
    region extent; ///< In voxels.
    const shape_list *shapes;
    heap *memory;
} recipe;

/// The cells of a level that hold a region's voxels.
static inline region region_at_level(region voxels, uint32_t level) {
    return (region){{voxels.min[0] >> level, voxels.min[1] >> level, voxels.min[2] >> level},
                    {voxels.max[0] >> level, voxels.max[1] >> level, voxels.max[2] >> level}};
}

/// All the voxels that a level's cells hold.
static inline region voxels_of_cells(region cells, uint32_t level) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        cells.min[axis] *= 1 << level;
        cells.max[axis] = (cells.max[axis] + 1) * (1 << level) - 1;
    }
    return cells;
}

typedef enum overlap { OVERLAP_NONE, OVERLAP_SOME, OVERLAP_ALL } overlap;

/// How much of a node's part of an extent, both in a level's cells, a shape may cover.
overlap kst_shape_overlap(const kept_shape *shape, uint32_t level, const place *at, const region *extent);

/// The first shape from `first` on that may reach some cells of a level, or the count of the shapes.
uint32_t kst_shapes_next_near(const shape_list *shapes, uint32_t first, const region *cells, uint32_t level);

/// Applies a shape to a chunk.
karst_status kst_shape_stroke(const recipe *made_by, const kept_shape *shape, uint32_t level, const place *at,
                              node *stroked);

/// Whether a node is known, without generating it, to be all one value, which may be air.
bool kst_recipe_is_plain(const recipe *made_by, uint32_t level, const place *at, karst_voxel *value);

/// Up to 16 chunks above each other, which a generator makes far faster together than apart. Its coordinates count
/// columns, and that at y = 0 has the origin half way up, so that most ground lies in one.
typedef struct column_key {
    int32_t x, y, z;
    uint32_t level;
} column_key;

/// The column that holds a chunk, whose coordinates count chunks, and its number there.
static inline column_key column_holding(karst_ivec3 counted, uint32_t level, uint32_t *number) {
    *number = (uint32_t)(counted.y + COLUMN_CHUNKS / 2) % COLUMN_CHUNKS;
    return (column_key){counted.x, (counted.y + COLUMN_CHUNKS / 2) >> 4, counted.z, level};
}

_Static_assert(COLUMN_CHUNKS == 1 << 4, "a column's chunks are the bits of a uint16_t");

static inline karst_ivec3 column_chunk(column_key key, uint32_t number) {
    return (karst_ivec3){key.x, key.y * COLUMN_CHUNKS - COLUMN_CHUNKS / 2 + (int32_t)number, key.z};
}

static inline karst_ivec3 chunk_counted(const place *at) {
    return (karst_ivec3){(int32_t)(at->corner[0] >> CHUNK_SHIFT), (int32_t)(at->corner[1] >> CHUNK_SHIFT),
                         (int32_t)(at->corner[2] >> CHUNK_SHIFT)};
}

static inline place chunk_place(karst_ivec3 counted) {
    const int64_t span = STACK_SIDE;
    return (place){{counted.x * span, counted.y * span, counted.z * span}, SMALL_CHUNK_LEVEL};
}

static inline place column_place(column_key key, uint32_t number) { return chunk_place(column_chunk(key, number)); }

/// Makes some chunks of a column into `chunks`, which start as air and which the caller drops, also after a failure.
/// Adds those that had to be generated to `*generated`.
karst_status kst_recipe_make(const recipe *made_by, column_key key, uint64_t wanted, node chunks[COLUMN_CHUNKS],
                             uint32_t *generated);

#endif
