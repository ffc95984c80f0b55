// The packer's second half: lays out staged records as a chunk, in the cheapest forms.
#include "base/error.h"
#include "base/hash.h"
#include "voxel/chunk.h"
#include "voxel/packer.h"

HOT leaf_parts parts_of(const packer *packing, uint32_t id) {
    const uint32_t *words = staged_words(packing, id);
    const uint64_t mask = record_mask(words);
    const uint32_t colors = words[STAGED_COLORS_WORD];
    const karst_voxel *values = words + STAGED_VALUES_WORD;
    return (leaf_parts){
        mask, bit_count(mask), colors, values, (const uint8_t *)(values + colors), packing->items.items[id].level == 0};
}

/// Lists each record under `id` once, children before parents.
static karst_status gather(packer *packing, uint32_t id) {
    staged *item = &packing->items.items[id];
    item->pass = packing->pass;
    if (item->level <= LEAF_LEVEL) return ARRAY_PUSH(packing->allocator, &packing->leaves, id);
    const uint32_t *words = staged_words(packing, id);
    for (uint32_t i = STAGED_CHILDREN_WORD; i < item->size; i++) {
        if (packing->items.items[words[i]].pass != packing->pass) TRY(gather(packing, words[i]));
    }
    return ARRAY_PUSH(packing->allocator, &packing->nodes, id);
}

static karst_status gather_palette(packer *packing) {
    for (size_t i = 0; i < packing->leaves.count; i++) {
        const leaf_parts leaf = parts_of(packing, packing->leaves.items[i]);
        if (leaf.solid) continue;
        TRY(ARRAY_RESERVE(packing->allocator, &packing->indices, leaf.colors));
        for (uint32_t color = 0; color < leaf.colors; color++) {
            uint32_t index;
            if (!map_get(&packing->palette_indices, leaf.values[color], &index)) {
                index = (uint32_t)packing->palette.count;
                TRY(ARRAY_PUSH(packing->allocator, &packing->palette, leaf.values[color]));
                TRY(ARRAY_PUSH(packing->allocator, &packing->uses, 0));
                TRY(kst_map_add(packing->allocator, &packing->palette_indices, leaf.values[color], index));
            }
            packing->uses.items[index] += leaf.colors > 1;
            packing->indices.items[packing->indices.count++] = index;
        }
    }
    return KARST_OK;
}

enum { GRADES = 8 * 20 };

/// Falls by eight with each doubling of the uses, of which a chunk has fewer than 2^20.
static uint32_t rarity(uint32_t uses) {
    return GRADES - 1 - ((word_of_float(to_float(uses + 1)) - word_of_float(1)) >> 20);
}

/// Puts the common values first, so that most leaves have narrow indices. A counting sort is near enough.
static karst_status sort_palette(packer *packing) {
    const size_t count = packing->palette.count;
    TRY(ARRAY_RESERVE(packing->allocator, &packing->palette, count));
    uint32_t *places = packing->uses.items, *palette = packing->palette.items, starts[GRADES + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[rarity(places[i]) + 1]++;
    for (uint32_t grade = 0; grade < GRADES; grade++) starts[grade + 1] += starts[grade];
    for (size_t i = 0; i < count; i++) {
        places[i] = starts[rarity(places[i])]++;
        palette[count + places[i]] = palette[i];
    }
    for (size_t i = 0; i < count; i++) palette[i] = palette[count + i];
    for (size_t i = 0; i < packing->indices.count; i++) packing->indices.items[i] = places[packing->indices.items[i]];
    return KARST_OK;
}

/// Plans and places the leaves, with the palette if the shape has one. Gives the words that they would take without.
static size_t place_leaves(packer *packing, chunk_shape *shape) {
    const uint32_t *indices = packing->indices.items;
    leaf_planner planner = {.index_bits = shape_index_bits(shape)};
    size_t plain_words = 0;
    shape->leaf_words = 0;
    for (size_t i = 0; i < packing->leaves.count; i++) {
        const leaf_parts leaf = parts_of(packing, packing->leaves.items[i]);
        leaf_plan *coding = &packing->plans.items[i];
        coding->header = leaf.colors == 1 ? FORM_UNIFORM : FORM_RAW;
        coding->words = ENTRY_WORD + (leaf.colors == 1 ? 1 : leaf.voxels);
        plain_words += coding->words;
        if (shape->palette_words && !leaf.solid) {
            kst_leaf_plan(&planner, &leaf, indices, coding);
            indices += leaf.colors;
        }
        packing->items.items[packing->leaves.items[i]].ref = shape->leaf_words;
        shape->leaf_words += coding->words;
    }
    return plain_words;
}

/// Uses the palette unless nearly every voxel has a colour of its own.
static void choose_leaf_forms(packer *packing, chunk_shape *shape) {
    shape->palette_words = (uint32_t)packing->palette.count;
    const size_t plain_words = place_leaves(packing, shape);
    if (plain_words > shape_words(shape)) return;
    shape->palette_words = 0;
    place_leaves(packing, shape);
}

/// Finds the references to a node's children, and tells whether they fit 16 bits.
static bool child_refs(const packer *packing, uint32_t id, uint32_t refs[NODE_CELLS]) {
    const uint32_t *words = staged_words(packing, id);
    uint32_t all = 0;
    for (uint32_t rank = 0; rank < bit_count(record_mask(words)); rank++) {
        refs[rank] = packing->items.items[words[STAGED_CHILDREN_WORD + rank]].ref;
        all |= refs[rank];
    }
    return all < NARROW_REACH_WORDS;
}

static void place_nodes(packer *packing, chunk_shape *shape) {
    for (size_t i = 0; i < packing->nodes.count; i++) {
        const uint32_t id = packing->nodes.items[i];
        const uint32_t children = bit_count(record_mask(staged_words(packing, id)));
        uint32_t refs[NODE_CELLS];
        packing->items.items[id].ref = shape->leaf_words + shape->node_words;
        shape->node_words += child_refs(packing, id, refs) ? narrow_words(children) : ENTRY_WORD + children;
    }
}

/// Past this, references double in size, and repacking after an edit takes too long.
static bool must_split(const chunk_shape *shape) {
    return shape->level == LARGE_CHUNK_LEVEL && shape->leaf_words > NARROW_REACH_WORDS;
}

/// Guesses what the leaves take from their choices alone, but only until that decides on a split.
static void guess_leaf_words(const packer *packing, chunk_shape *shape) {
    for (size_t i = 0; i < packing->leaves.count && !must_split(shape); i++) {
        const leaf_parts leaf = parts_of(packing, packing->leaves.items[i]);
        shape->leaf_words += (VOXEL_FIELDS_BIT + leaf.voxels * bit_width(leaf.colors - 1) + 31) / 32;
    }
}

/// The plan of a chunk that must be split may be incomplete.
static karst_status plan(packer *packing, uint32_t id, chunk_shape *shape) {
    packing->pass++;
    packing->leaves.count = packing->nodes.count = packing->palette.count = packing->indices.count = 0;
    packing->uses.count = 0;
    kst_map_clear(packing->allocator, &packing->palette_indices);
    TRY(gather(packing, id));
    *shape = (chunk_shape){.level = packing->items.items[id].level};
    if (shape->level == LARGE_CHUNK_LEVEL) guess_leaf_words(packing, shape);
    if (must_split(shape)) return KARST_OK;
    TRY(gather_palette(packing));
    TRY(sort_palette(packing));
    TRY(ARRAY_RESERVE(packing->allocator, &packing->plans, packing->leaves.count));
    choose_leaf_forms(packing, shape);
    place_nodes(packing, shape);
    shape->root = packing->items.items[id].ref;
    return KARST_OK;
}

static void write_leaves(const packer *packing, chunk *target) {
    size_t next_index = 0;
    for (size_t i = 0; i < packing->leaves.count; i++) {
        const leaf_parts leaf = parts_of(packing, packing->leaves.items[i]);
        uint32_t *record = target->packed + packing->items.items[packing->leaves.items[i]].ref;
        const uint32_t form = packing->plans.items[i].header;
        if (form == FORM_UNIFORM) {
            record_uniform(record, leaf.mask, leaf.values[0]);
        } else if (form == FORM_RAW) {
            record_begin(record, leaf.mask, FORM_RAW, 0, leaf.voxels);
            for (uint32_t rank = 0; rank < leaf.voxels; rank++)
                record[ENTRY_WORD + rank] = leaf.values[leaf.choices[rank]];
        } else {
            kst_leaf_write(&leaf, packing->indices.items + next_index, target->view.index_bits,
                           &packing->plans.items[i], record);
        }
        if (!leaf.solid) next_index += leaf.colors;
    }
}

static void write_nodes(const packer *packing, chunk *target) {
    for (size_t i = 0; i < packing->nodes.count; i++) {
        const uint32_t id = packing->nodes.items[i];
        const staged *item = &packing->items.items[id];
        const uint64_t mask = record_mask(staged_words(packing, id));
        const uint32_t children = bit_count(mask);
        uint32_t *record = target->packed + item->ref;
        uint32_t refs[NODE_CELLS + 1] = {0};
        if (child_refs(packing, id, refs)) {
            record_begin(record, mask, FORM_NARROW, item->level, 0);
            record[HEADER_WORD] |= refs[0] << 16;
            for (uint32_t rank = 1; rank < children; rank += 2)
                record[ENTRY_WORD + rank / 2] = refs[rank] | refs[rank + 1] << 16;
        } else {
            record_begin(record, mask, FORM_WIDE, item->level, children);
            memcpy(record + ENTRY_WORD, refs, children * sizeof *refs);
        }
    }
}

uint64_t kst_part_hash(node n) {
    const uint64_t mask = node_mask(n);
    if (n.owner->is_branch) return kst_hash(branch_children(n.record), bit_count(mask) * sizeof(node), mask);
    return kst_hash(chunk_of(n)->packed, shape_words(&chunk_of(n)->shape) * sizeof(uint32_t), 0);
}

bool kst_part_equal(node a, node b) {
    if (a.owner->is_branch != b.owner->is_branch || node_mask(a) != node_mask(b)) return false;
    if (a.owner->is_branch) {
        return memcmp(branch_children(a.record), branch_children(b.record), bit_count(node_mask(a)) * sizeof(node)) ==
               0;
    }
    const chunk *first = chunk_of(a), *second = chunk_of(b);
    return memcmp(&first->shape, &second->shape, sizeof first->shape) == 0 &&
           memcmp(first->packed, second->packed, shape_words(&first->shape) * sizeof(uint32_t)) == 0;
}

/// Takes the reference to a new part, and gives that part or an equal one from earlier.
static karst_status keep_once(packer *packing, node fresh, node *kept) {
    const uint64_t hash = kst_part_hash(fresh);
    uint32_t number;
    for (map_search search = map_find(&packing->part_numbers, hash); map_next(&search, &number);) {
        if (!kst_part_equal(packing->parts.items[number], fresh)) continue;
        kst_node_drop(packing->memory, fresh);
        *kept = packing->parts.items[number];
        return KARST_OK;
    }
    if (ARRAY_PUSH(packing->allocator, &packing->parts, fresh) != KARST_OK) {
        kst_node_drop(packing->memory, fresh);
        return KARST_ERROR_MEMORY;
    }
    *kept = fresh;
    return kst_map_add(packing->allocator, &packing->part_numbers, hash, (uint32_t)packing->parts.count - 1);
}

karst_status kst_packer_branch(packer *packing, uint64_t mask, const node cells[NODE_CELLS], uint32_t flags,
                               node *packed) {
    node fresh;
    TRY(kst_branch_create(packing->memory, mask, cells, flags | BRANCH_PACKED, &fresh));
    return keep_once(packing, fresh, packed);
}

static karst_status emit_split(packer *packing, uint32_t id, node *packed) {
    const uint32_t *words = staged_words(packing, id);
    node cells[NODE_CELLS];
    uint64_t left = record_mask(words);
    for (uint32_t rank = 0; left; rank++) {
        TRY(kst_packer_emit(packing, words[STAGED_CHILDREN_WORD + rank], &cells[take_bit(&left)]));
    }
    return kst_packer_branch(packing, record_mask(words), cells, BRANCH_SPLIT, packed);
}

karst_status kst_packer_emit(packer *packing, uint32_t id, node *packed) {
    chunk_shape shape;
    TRY(plan(packing, id, &shape));
    if (must_split(&shape)) return emit_split(packing, id, packed);

    chunk *made;
    TRY(kst_chunk_create(packing->memory, &shape, &made));
    write_leaves(packing, made);
    write_nodes(packing, made);
    uint32_t *palette = made->packed + shape.leaf_words + shape.node_words;
    for (uint32_t index = 0; index < shape.palette_words; index++) palette[index] = packing->palette.items[index];
    return keep_once(packing, packed_root(made), packed);
}

karst_status kst_packer_repack(packer *packing, node stored, uint32_t level, node *packed) {
    uint32_t id;
    karst_status status = kst_stage_stored(packing, stored, level, &id);
    if (status == KARST_OK) status = kst_packer_emit(packing, id, packed);
    kst_stage_clear(packing);
    return status;
}

void kst_packer_free(packer *packing) {
    const karst_allocator *allocator = packing->allocator;
    for (size_t i = 0; i < packing->parts.count; i++) kst_node_drop(packing->memory, packing->parts.items[i]);
    ARRAY_FREE(allocator, &packing->parts);
    ARRAY_FREE(allocator, &packing->words);
    ARRAY_FREE(allocator, &packing->items);
    ARRAY_FREE(allocator, &packing->leaves);
    ARRAY_FREE(allocator, &packing->nodes);
    ARRAY_FREE(allocator, &packing->palette);
    ARRAY_FREE(allocator, &packing->indices);
    ARRAY_FREE(allocator, &packing->uses);
    ARRAY_FREE(allocator, &packing->plans);
    kst_map_free(allocator, &packing->ids);
    kst_map_free(allocator, &packing->source_ids);
    kst_map_free(allocator, &packing->palette_indices);
    kst_map_free(allocator, &packing->part_numbers);
}
