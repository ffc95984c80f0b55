// Tells which cells hide and which occlude. A section pays for masks of its own only once a leaf needs them.
#include "base/error.h"
#include "mesh/quads.h"

static bool is_varied(const block_def *block) {
    const uint32_t *words = block->head.words, *textures = words + BLOCK_HEAD_WORDS + SKIN_TEXTURES;
    return words[BLOCK_SKINS] > 1 || words[BLOCK_COVERED] || memcmp(textures, textures + 1, 5 * sizeof *textures) != 0;
}

uint32_t kst_quads_kind(const karst_blocks *blocks, karst_voxel value) {
    const bool is_opaque = kst_render_class(blocks, value) == KARST_OPAQUE;
    const block_def *block = kst_block_def(blocks, value);
    if (!block) return is_opaque ? 0 : KIND_LEAKY | KIND_CLEAR | KIND_CLANNISH;
    const uint32_t kind = (is_varied(block) ? KIND_VARIED : 0) | (is_opaque ? 0 : KIND_CLEAR);
    if (block_traits(block) & TRAIT_SHAPED) return kind | KIND_SHAPED | KIND_LEAKY | KIND_CLEAR;
    if (block->about.hides == KARST_HIDES_ALL) return kind;
    return kind | KIND_LEAKY | (block->about.hides == KARST_HIDES_LIKE ? KIND_CLANNISH : 0);
}

/// What a leaf's values have between them, from its own palette if it has one.
HOT uint32_t kinds_in_leaf(quad_work *work, node leaf) {
    const karst_voxel single = leaf_single_value(leaf);
    if (single) return know_value(work, single)->kind;
    uint32_t kinds = 0;
    const leaf_list list = list_of(leaf);
    for (uint32_t i = 0; i < list.count; i++) kinds |= know_value(work, listed_value(leaf, list, i))->kind;
    return kinds;
}

/// Notes the cells of a leaf that hold one value. There must be room for their kin.
static void classify_cells(quad_work *work, uint32_t at, uint64_t cells, karst_voxel value) {
    const uint32_t kind = know_value(work, value)->kind;
    if (kind & KIND_LEAKY) work->own_walls[at] &= ~cells;
    if (kind & KIND_CLEAR) work->own_occluders[at] &= ~cells;
    if (kind & KIND_SHAPED) work->shaped[at] |= cells;
    work->has_shapes |= work->shaped[at] != 0;
    if (!(kind & KIND_CLANNISH)) return;
    const uint32_t likeness = voxel_material(value) ? value | KARST_BLOCK_MAX : value;
    kin_span *span = &work->kin_of[at];
    size_t i = span->first;
    while (i < work->kin.count && work->kin.items[i].likeness != likeness) i++;
    if (i == work->kin.count) {
        work->kin.items[work->kin.count++] = (kin){0, likeness};
        span->count++;
    }
    work->kin.items[i].cells |= cells;
}

static karst_status classify_leaf(quad_work *work, uint32_t at) {
    TRY(ARRAY_RESERVE(work->allocator, &work->kin, NODE_CELLS));
    work->kin_of[at] = (kin_span){(uint32_t)work->kin.count, 0};
    const karst_voxel single = leaf_single_value(work->leaves[at]);
    if (single) {
        classify_cells(work, at, work->solid[at], single);
        return KARST_OK;
    }
    karst_voxel values[NODE_CELLS];
    kst_leaf_cells(work->leaves[at], values);
    for (uint64_t left = work->solid[at]; left;) {
        const karst_voxel value = values[lowest_bit(left)];
        const uint64_t cells = cells_holding(values, value);
        classify_cells(work, at, cells, value);
        left &= ~cells;
    }
    return KARST_OK;
}

static void start_own_masks(quad_work *work) {
    const size_t leaves = (size_t)(work->leaves_along[2] + 2) * LATTICE_LAYER;
    work->walls = memcpy(work->own_walls, work->solid, leaves * sizeof *work->solid);
    work->occluders = memcpy(work->own_occluders, work->solid, leaves * sizeof *work->solid);
    memset(work->shaped, 0, leaves * sizeof *work->shaped);
    memset(work->kin_of, 0, leaves * sizeof *work->kin_of);
}

HOT void copy_classes(quad_work *work, uint32_t at, uint32_t twin) {
    work->own_walls[at] = work->own_walls[twin];
    work->own_occluders[at] = work->own_occluders[twin];
    work->shaped[at] = work->shaped[twin];
    work->kin_of[at] = work->kin_of[twin];
}

/// The store keeps equal leaves once, so a record often comes again.
typedef struct seen_leaf {
    const uint32_t *record;
    uint32_t at;
    bool is_regular;
} seen_leaf;

static karst_status classify_row(quad_work *work, uint32_t row, seen_leaf *seen) {
    for (uint64_t left = work->rows[row].occupied; left;) {
        const uint32_t x = take_bit(&left), at = x + row * LATTICE_SIDE;
        const node leaf = work->leaves[at];
        seen_leaf *twin = &seen[record_slot(leaf.record)];
        if (twin->record != leaf.record)
            *twin = (seen_leaf){leaf.record, at, !(kinds_in_leaf(work, leaf) & (KIND_LEAKY | KIND_CLEAR))};
        if (twin->is_regular) continue;
        if (work->walls == work->solid) start_own_masks(work);
        if (twin->at == at) TRY(classify_leaf(work, at));
        copy_classes(work, at, twin->at);
        if (work->own_walls[at] != FULL_MASK) work->rows[row].walled &= ~(uint32_t)bit(x);
    }
    return KARST_OK;
}

karst_status kst_quads_classify(quad_work *work) {
    work->walls = work->occluders = work->solid;
    if (kst_blocks_are_plain(work->source->blocks)) return KARST_OK;
    seen_leaf seen[1 << KNOWN_BITS] = {{0}};
    for (uint32_t row = 0; row < (work->leaves_along[2] + 2) * LATTICE_SIDE; row++) TRY(classify_row(work, row, seen));
    return KARST_OK;
}
