// Gives a block file's new materials the ids of those that they replace, so that reloading does not use ids up.
#include "io/block_file.h"

#include "base/error.h"
#include "voxel/block_table.h"
#include "voxel/held_values.h"

static uint32_t material_of(const karst_blocks *blocks, karst_voxel id) {
    const block_def *block = find_block(blocks, id);
    return block ? voxel_material(block->about.look) : 0;
}

/// The material of a parsed block, if the draft lacks it. Otherwise the id that has it is no longer spare.
static const karst_material *missing_material(const block_file *file, karst_voxel parsed, const karst_blocks *draft,
                                              bool spare[KARST_MATTE + 1]) {
    const karst_material *wanted = kst_find_material(file->parsed, material_of(file->parsed, parsed));
    for (uint32_t id = KARST_MATTE; wanted && id >= 1; id--) {
        const karst_material *held = kst_find_material(draft, id);
        if (!held || memcmp((const uint8_t *)held, (const uint8_t *)wanted, sizeof *held) != 0) continue;
        spare[id] = false;
        return NULL;
    }
    return wanted;
}

static karst_status keep_held(void *spare, karst_voxel value) {
    ((bool *)spare)[voxel_material(value)] = false;
    return KARST_OK;
}

/// `preferred` if it is spare, or else the lowest that is, or else 0.
static uint32_t choose_spare(const bool spare[KARST_MATTE + 1], uint32_t preferred) {
    if (spare[preferred]) return preferred;
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        if (spare[id]) return id;
    }
    return 0;
}

karst_status kst_block_file_reuse_materials(const block_file *file, karst_blocks *old, karst_blocks *draft) {
    // Every old block is about to be replaced, so their materials are spare unless a new one or a voxel needs them.
    bool spare[KARST_MATTE + 1] = {0}, lacks_any = false;
    for (karst_voxel id = 1; id <= karst_blocks_last_id(old); id++) spare[material_of(old, id)] = true;
    spare[0] = spare[KARST_MATTE] = false;
    const uint32_t count = karst_blocks_last_id(file->parsed);
    for (karst_voxel id = 1; id <= count; id++) lacks_any |= missing_material(file, id, draft, spare) != NULL;
    if (!lacks_any || !choose_spare(spare, 0)) return KARST_OK;
    TRY(kst_blocks_visit_held(old, keep_held, spare));

    for (karst_voxel parsed = 1; parsed <= count; parsed++) {
        const karst_material *material = missing_material(file, parsed, draft, spare);
        if (!material) continue;
        const karst_voxel namesake = karst_blocks_find(old, find_block(file->parsed, parsed)->about.name);
        const uint32_t id = choose_spare(spare, material_of(old, namesake));
        if (id) TRY(karst_blocks_set_material(draft, id, material));
        spare[id] = false;
    }
    return KARST_OK;
}
