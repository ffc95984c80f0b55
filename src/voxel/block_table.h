// The inside of a block set: a handle that grids share, over a table that is copied on write so that freezing is free.
#ifndef KARST_VOXEL_BLOCK_TABLE_H
#define KARST_VOXEL_BLOCK_TABLE_H

#include "voxel/blocks.h"
#include "voxel/catalog.h"

#include <pthread.h>

enum { TRAIT_BITS = 5 };

typedef struct block_table {
    ref_count refs;
    uint32_t seed;
    karst_material materials[KARST_MATTE]; ///< Defined where struct_size is set. Id 0 never is.
    bool shows[KARST_MATTE + 1];           ///< Whether each material looks unlike matte.
    catalog blocks, textures;
    uint32_t blocks_with_trait[TRAIT_BITS];
    uint32_t traits;        ///< Those that any block has.
    uint32_t unplain;       ///< The blocks and materials that make kst_blocks_are_plain false.
    _Atomic(uint64_t) hash; ///< 0 until it is asked for. Readers may race to store the same number.
} block_table;

struct karst_blocks {
    ref_count refs;
    bool frozen;
    uintptr_t origin; ///< The address of the set that this was frozen from, or its own.
    karst_allocator allocator;
    block_table *table; ///< NULL until something is defined: most small grids never do.
    /// The highest ids in tables that it has had before. Undo leaves these alone, so that no id is given twice.
    uint32_t retired_block, retired_texture;
    /// The editable grids that have it, unless it is frozen. They come and go on any thread.
    pthread_mutex_t users_lock;
    set_user *users;
};

HOT const block_def *find_block(const karst_blocks *blocks, karst_voxel value) {
    return blocks && blocks->table ? (const block_def *)catalog_at(&blocks->table->blocks, value) : NULL;
}

/// Any of KARST_BLOCK_*; none for a colour.
HOT uint32_t block_flags(const karst_blocks *blocks, karst_voxel value) {
    const block_def *block = find_block(blocks, value);
    return block ? block->about.flags : 0;
}

HOT const texture_def *find_texture(const karst_blocks *blocks, uint32_t id) {
    return blocks && blocks->table ? (const texture_def *)catalog_at(&blocks->table->textures, id) : NULL;
}

/// False for a material that is undefined, or differs from matte only in strength and weight.
HOT bool material_shows(const karst_blocks *blocks, uint32_t id) {
    return blocks && blocks->table && blocks->table->shows[id];
}

/// NULL if it is undefined.
const karst_material *kst_find_material(const karst_blocks *blocks, uint32_t id);

/// Gives a set a table of its own, which the caller is about to change.
karst_status kst_blocks_make_writable(karst_blocks *blocks);

/// Defines an id as a block, or with NULL as none. It refuses a name that is taken, but checks nothing that the block
/// names.
karst_status kst_blocks_put(karst_blocks *blocks, karst_voxel id, block_def *block);

karst_status kst_blocks_put_texture(karst_blocks *blocks, uint32_t id, texture_def *texture);

/// Defines an id from 1 to 254 as a checked material, or with NULL as none.
karst_status kst_blocks_put_material(karst_blocks *blocks, uint32_t id, const karst_material *material);

/// As karst_blocks_set, for any id. Without `checks_names`, the caller sees to it that all it names comes to exist.
karst_status kst_blocks_define(karst_blocks *blocks, karst_voxel id, const karst_block *block, bool checks_names);

karst_status kst_blocks_define_texture(karst_blocks *blocks, uint32_t id, const karst_texture *texture);

/// Refuses a block with this id if it names a texture or a block that the set lacks.
karst_status kst_blocks_check_names(const karst_blocks *blocks, karst_voxel id, const block_def *block);

#endif
