// Cuts windows out of the masks of leaves, less the cells that light passes.
#include "render/occlusion.h"

#include "render/lit.h"

static bool occludes(const karst_blocks *blocks, karst_voxel value) {
    if (voxel_material(value) == KARST_MATTE) return true;
    return kst_render_class(blocks, value) != KARST_TRANSPARENT &&
           !(block_traits(kst_block_def(blocks, value)) & TRAIT_SHAPED);
}

static uint64_t sift_leaf(const karst_blocks *blocks, node leaf) {
    uint64_t mask = record_mask(leaf.record);
    if (leaf_single_value(leaf)) return occludes(blocks, leaf_single_value(leaf)) ? mask : 0;
    const leaf_list list = list_of(leaf);
    uint32_t doubted = list.count;
    while (doubted && occludes(blocks, listed_value(leaf, list, doubted - 1))) doubted--;
    for (uint64_t left = doubted ? mask : 0; left;) {
        const uint32_t cell = take_bit(&left);
        if (!occludes(blocks, leaf_value(leaf, cell))) mask &= ~bit(cell);
    }
    return mask;
}

HOT uint64_t remembered_sift(occlusion_memory *memory, const karst_blocks *blocks, node leaf) {
    sifted_slot *slot = &memory->sifted[(uintptr_t)leaf.record * 0x9E3779B97F4A7C15U >> (64 - OCCLUSION_SLOT_BITS)];
    if (slot->record != leaf.record || slot->blocks != blocks)
        *slot = (sifted_slot){leaf.record, blocks, sift_leaf(blocks, leaf)};
    return slot->cells;
}

/// The node above the leaves that holds a cell, or one with no record.
static node find_twig(const tree *voxels, cell3 cell) {
    uint64_t offset[3];
    node at = voxels->root;
    if (!tree_holds(voxels, (karst_ivec3){cell[0], cell[1], cell[2]}, offset)) return (node){0};
    for (uint32_t level = voxels->at.level; level > LEAF_LEVEL + 1; level--) {
        if (!step_down(&at, cell_at(offset, level))) return (node){0};
    }
    return at;
}

HOT node remembered_twig(occlusion_memory *memory, const actor *placed, cell3 tagged) {
    const cell3 corner = tagged & (cell3){~15, ~15, ~15, -1};
    uint64_t key[2];
    memcpy(key, &corner, sizeof key);
    twig_slot *slot =
        &memory->twigs[(key[0] * 0x9E3779B97F4A7C15U + key[1] * 0xC2B2AE3D27D4EB4FU) >> (64 - TWIG_SLOT_BITS)];
    if ((slot->key[0] ^ key[0]) | (slot->key[1] ^ key[1]))
        *slot = (twig_slot){{key[0], key[1]}, find_twig(&placed->aim.tree, corner)};
    return slot->found;
}

HOT node leaf_at(occlusion_memory *memory, const actor *placed, cell3 tagged) {
    const cell3 within = tagged >> 2 & 3;
    node at = remembered_twig(memory, placed, tagged);
    return at.record && step_down(&at, (uint32_t)(within[0] | within[1] << 2 | within[2] << 4)) ? at : (node){0};
}

node kst_remembered_leaf(const stage *set, occlusion_memory *memory, uint32_t number, cell3 cell) {
    cell[3] = (int32_t)number + 1;
    return leaf_at(memory, &set->actors.items[number], cell);
}

HOT uint64_t leaf_occluders(occlusion_memory *memory, const actor *placed, cell3 tagged, bool sifts) {
    const node at = leaf_at(memory, placed, tagged);
    if (!at.record) return 0;
    return sifts ? remembered_sift(memory, placed->aim.grid->blocks, at) : record_mask(at.record);
}

/// One layer of a leaf, in rows of 8 bits.
HOT uint64_t layer_rows(uint64_t mask, uint32_t axis, uint32_t depth) {
    uint64_t cells = mask >> depth * axis_stride(axis) & slab_mask(axis, 0);
    if (axis == 2) {
        cells = (cells | cells << 8) & 0x00FF00FFU;
        return (cells | cells << 4) & 0x0F0F0F0FU;
    }
    if (axis == 0) {
        cells = (cells | cells >> 3) & 0x0303030303030303U;
        cells = (cells | cells >> 6) & slab_mask(1, 0);
    }
    cells = (cells | cells >> 8) & 0x00000F0F00000F0FU;
    return (cells | cells >> 16) & UINT32_MAX;
}

HOT uint64_t cut_window(const stage *set, occlusion_memory *memory, const window_key *key, uint32_t axis) {
    const uint32_t number = (uint32_t)key->tag / 4, u = face_u_axis(2 * axis), v = face_v_axis(2 * axis);
    const actor *placed = &set->actors.items[number];
    const bool sifts = placed->has_clear || placed->aim.partial_traits;
    uint64_t window = 0;
#pragma GCC unroll 4
    for (int32_t i = 0; i < 4; i++) {
        cell3 corner = {0, 0, 0, (int32_t)number + 1};
        corner[axis] = key->depth & ~3;
        // They may wrap: on an actor of an extreme size, a point's cell can be anything.
        corner[u] = (int32_t)((uint32_t)key->u + (uint32_t)(i % 2 * 4));
        corner[v] = (int32_t)((uint32_t)key->v + (uint32_t)(i / 2 * 4));
        const uint64_t cells = leaf_occluders(memory, placed, corner, sifts);
        window |= layer_rows(cells, axis, (uint32_t)key->depth & 3) << (i % 2 * 4 + i / 2 * 32);
    }
    return window;
}

void kst_window_fill(const stage *set, occlusion_memory *memory, window_slot *slot) {
    const uint32_t axis = (uint32_t)slot->key.tag % 4 - 1;
    const uint64_t window = axis == 0   ? cut_window(set, memory, &slot->key, 0)
                            : axis == 1 ? cut_window(set, memory, &slot->key, 1)
                                        : cut_window(set, memory, &slot->key, 2);
    slot->rows[0] = (uint32_t)window;
    slot->rows[1] = (uint32_t)(window >> 16);
}

float kst_openness_at(const stage *set, occlusion_memory *memory, const meeting *met) {
    return face_openness(around_meeting(set, memory, met), saturated(met->point[face_u_axis(met->face)]),
                         saturated(met->point[face_v_axis(met->face)]));
}
