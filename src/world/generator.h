// The inside of a generator, and what a built-in one must provide.
#ifndef KARST_WORLD_GENERATOR_H
#define KARST_WORLD_GENERATOR_H

#include "base/reader.h"
#include "world/noise.h"
#include "world/settings.h"
#include "world/stack.h"

/// In voxels: below `floor` all is `underneath`, and from `ceiling` up all is air.
typedef struct terrain_bounds {
    int32_t floor, ceiling;
    karst_voxel underneath;
} terrain_bounds;

typedef struct terrain_kind {
    const char *name;
    uint32_t version; ///< Any change to a voxel that it gives needs a new one, and the old code kept.
    setting_table settings;
    size_t plan_size;
    /// Works out all that `fill` needs from the settings' numbers.
    karst_status (*plan)(const int64_t *numbers, noise_kernel *sample, void *plan, terrain_bounds *bounds);
    karst_status (*fill)(const void *plan, chunk_stack *stack);
} terrain_kind;

extern const terrain_kind kst_layered_terrain, kst_natural_terrain;

/// What decides a node's ground, whatever its place. It is compared as bytes.
typedef struct likeness {
    uint64_t records[8], level;
    int64_t offset[3];
} likeness;

struct karst_generator {
    ref_count refs;
    karst_allocator allocator;
    karst_generator_desc about;
    byte_array text; ///< Its name, and each setting's key and value.
    ARRAY(karst_setting) settings;
    const terrain_kind *kind; ///< NULL for a host's.
    void *plan;
    terrain_bounds bounds;
    word_array voxels; ///< What its block slots name, in order.
    /// Optional: tells whether a node has a likeness, so that karst_grid_generate makes all that share one only once.
    bool (*liken)(const karst_generator *self, const place *at, uint32_t level, likeness *found);
};

static inline karst_generator *generator_retain(const karst_generator *generator) {
    karst_generator *counted = (karst_generator *)generator; // Only the count ever changes.
    refs_add(&counted->refs, 1);
    return counted;
}

/// As karst_generator_create. With `voxels`, those fill the block slots, whatever the settings name.
karst_status kst_generator_create(const karst_generator_desc *desc, const word_array *voxels,
                                  karst_generator **generator);

/// Writes all that decides its ground.
void kst_generator_write(const karst_generator *generator, byte_writer *bytes);

/// Makes one again from that. A host's fails whenever it is asked for ground.
karst_status kst_generator_from_bytes(byte_reader *bytes, karst_blocks *blocks, const karst_allocator *allocator,
                                      karst_generator **generator);

/// A hash of what that writes.
uint64_t kst_generator_hash(const karst_generator *generator);

/// Orders a caller's box, and refuses one that reaches past the voxels' limits at its level.
karst_status kst_generator_check_box(karst_box *box, uint32_t level);

/// Begins a stack and fills it.
karst_status kst_generator_fill(const karst_generator *generator, karst_box wanted, uint32_t level, chunk_stack *stack);

/// The cell of a level that starts nearest to a height. Surfaces round this way, so that levels meet.
HOT int32_t cell_at_height(int32_t height, uint32_t level) { return (height + (1 << level >> 1)) >> level; }

/// The voxel in the middle of a cell.
HOT int32_t cell_middle(int32_t cell, uint32_t level) { return cell * (1 << level) + (1 << level >> 1); }

#endif
