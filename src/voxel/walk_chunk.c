// A brush's walk inside one small chunk. Changed leaves and the nodes above them become new records for its tail.
#include "base/error.h"
#include "voxel/chunk.h"
#include "voxel/walk.h"

#include <inttypes.h>

enum {
    BULK_WORDS = 1 << 15,    ///< An edit that writes this much has paid for packing the chunk.
    GARBAGE_WORDS = 1 << 14, ///< So have the edits that left this much behind, if it is most of the tail.
};

/// What became of a node.
typedef struct piece {
    enum { PIECE_KEPT, PIECE_FILLED, PIECE_WRITTEN } kind;
    uint32_t word; ///< The value that fills it, which may be air; or the reference to its new record.
} piece;

static karst_status write_record(walk *state, uint32_t size, uint32_t **record, uint32_t *ref) {
    TRY(ARRAY_RESERVE(&state->memory->allocator, &state->words, size));
    *record = state->words.items + state->words.count;
    *ref = TAIL_REF | (state->first_word + (uint32_t)state->words.count);
    state->words.count += size;
    return KARST_OK;
}

static karst_status write_uniform(walk *state, uint64_t mask, karst_voxel value, uint32_t *ref) {
    uint32_t *record;
    TRY(write_record(state, UNIFORM_WORDS, &record, ref));
    record_uniform(record, mask, value);
    return KARST_OK;
}

static karst_status write_entries(walk *state, uint64_t mask, uint32_t level, const uint32_t *entries, piece *result) {
    const uint32_t count = bit_count(mask);
    uint32_t *record;
    result->kind = PIECE_WRITTEN;
    TRY(write_record(state, ENTRY_WORD + count, &record, &result->word));
    record_begin(record, mask, level == LEAF_LEVEL ? FORM_RAW : FORM_WIDE, level, count);
    memcpy(record + ENTRY_WORD, entries, count * sizeof *entries);
    return KARST_OK;
}

static karst_status single_value_leaf(walk *state, uint64_t mask, karst_voxel value, piece *result) {
    if (mask == 0 || mask == FULL_MASK) {
        *result = (piece){PIECE_FILLED, mask ? value : KARST_AIR};
        return KARST_OK;
    }
    result->kind = PIECE_WRITTEN;
    return write_uniform(state, mask, value, &result->word);
}

static karst_status leaf_of_cells(walk *state, const karst_voxel cells[NODE_CELLS], piece *result) {
    karst_voxel entries[NODE_CELLS];
    entries[0] = KARST_AIR;
    const uint64_t mask = compact_cells(cells, entries);
    if (!mask || cells_holding(cells, entries[0]) == mask) return single_value_leaf(state, mask, entries[0], result);
    return write_entries(state, mask, LEAF_LEVEL, entries, result);
}

/// The common case, which needs no values decoded: one value onto a leaf of one value, or onto air.
static karst_status stroke_simple_leaf(walk *state, uint64_t old_mask, karst_voxel old_value, uint64_t cells,
                                       karst_voxel value, piece *result) {
    const karst_edit_desc *rules = &state->current->rules;
    const uint64_t added = value && mode_allows(rules, KARST_AIR) ? cells & ~old_mask : 0;
    const uint64_t replaced = value != old_value && mode_allows(rules, old_value) ? cells & old_mask : 0;
    if (!(added | replaced)) return KARST_OK;
    if (added) TRY(kst_edit_account(state->current, KARST_AIR, value, tally_of(bit_count(added))));
    if (replaced) TRY(kst_edit_account(state->current, old_value, value, tally_of(bit_count(replaced))));

    const uint64_t kept = old_mask & ~replaced, written = value ? added | replaced : 0;
    if (!kept || !written || value == old_value) {
        return single_value_leaf(state, kept | written, written ? value : old_value, result);
    }
    karst_voxel entries[NODE_CELLS];
    uint32_t count = 0;
    for (uint64_t left = kept | written; left;) entries[count++] = kept >> take_bit(&left) & 1 ? old_value : value;
    return write_entries(state, kept | written, LEAF_LEVEL, entries, result);
}

static uint64_t cells_allowed(const karst_edit_desc *rules, uint64_t old_mask, const karst_voxel old[NODE_CELLS]) {
    if (rules->mode == KARST_EDIT_REPLACE) return cells_holding(old, rules->match);
    return rules->mode == KARST_EDIT_INTO_AIR ? ~old_mask : rules->mode == KARST_EDIT_PAINT ? old_mask : FULL_MASK;
}

/// What the brush and the colour callback put in `cells`, less those that they leave alone.
static karst_status brush_values(walk *state, const place *at, stroke known, uint64_t *cells,
                                 karst_voxel values[NODE_CELLS]) {
    if (known.plain || !state->tool->values) {
        for (uint32_t cell = 0; cell < NODE_CELLS; cell++) values[cell] = known.value;
    } else {
        TRY(state->tool->values(state->tool, at, cells, values));
    }
    const karst_edit_desc *rules = &state->current->rules;
    for (uint64_t left = rules->color ? *cells : 0; left;) {
        const uint32_t cell = take_bit(&left);
        if (values[cell] == KARST_AIR) continue;
        values[cell] = rules->color(rules->user, place_voxel(at, cell), values[cell]);
        if (values[cell] == KARST_AIR) *cells &= ~bit(cell);
    }
    return KARST_OK;
}

static karst_status account_cells(edit *current, uint64_t cells, const karst_voxel from[NODE_CELLS],
                                  const karst_voxel to[NODE_CELLS]) {
    // Without a list of removals, all solid values count alike.
    const uint64_t emptied = cells_holding(to, KARST_AIR), was_air = cells_holding(from, KARST_AIR);
    while (cells) {
        const uint32_t cell = lowest_bit(cells);
        const uint64_t same_from = !from[cell]              ? was_air
                                   : current->rules.removed ? cells_holding(from, from[cell])
                                                            : ~was_air;
        const uint64_t alike = cells & same_from & (to[cell] ? ~emptied : emptied);
        TRY(kst_edit_account(current, from[cell], to[cell], tally_of(bit_count(alike))));
        cells &= ~alike;
    }
    return KARST_OK;
}

static karst_status stroke_any_leaf(walk *state, node old, const place *at, stroke known, uint64_t cells,
                                    piece *result) {
    karst_voxel before[NODE_CELLS], values[NODE_CELLS], after[NODE_CELLS];
    kst_leaf_cells(old, before);
    cells &= cells_allowed(&state->current->rules, node_mask(old), before);
    if (!cells) return KARST_OK;
    TRY(brush_values(state, at, known, &cells, values));

    uint64_t changed = 0;
    memcpy(after, before, sizeof after);
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        changed |= (uint64_t)(values[cell] != before[cell]) << cell;
        after[cell] = values[cell];
    }
    if (!changed) return KARST_OK;
    TRY(account_cells(state->current, changed, before, after));
    return leaf_of_cells(state, after, result);
}

static karst_status walk_leaf(walk *state, node old, const place *at, stroke known, piece *result) {
    if (++state->leaves > EDIT_MAX_LEAVES) {
        return FAIL(KARST_ERROR_LIMIT, "the edit is too large: one edit may visit %" PRIu64 " leaves of 4x4x4 voxels",
                    EDIT_MAX_LEAVES);
    }
    const uint64_t cells = walk_cover(state, old, at, known).touched;
    if (!cells) return KARST_OK;
    if (!known.plain) return stroke_any_leaf(state, old, at, known, cells, result);

    const uint64_t old_mask = node_mask(old);
    const karst_edit_desc *rules = &state->current->rules;
    const karst_voxel old_value = old_mask ? leaf_single_value(old) : KARST_AIR;
    if (old_value || !old_mask) return stroke_simple_leaf(state, old_mask, old_value, cells, known.value, result);
    if (known.value == KARST_AIR && cells == old_mask && rules->mode == KARST_EDIT_SET && !rules->removed) {
        // All of it goes, and nobody asks what it was.
        return stroke_simple_leaf(state, old_mask, leaf_value(old, lowest_bit(old_mask)), cells, KARST_AIR, result);
    }
    return stroke_any_leaf(state, old, at, known, cells, result);
}

/// The value that now fills a child, or air if there is none.
static karst_voxel child_fill(node old, const piece pieces[NODE_CELLS], uint64_t replaced, uint32_t cell) {
    if (!(replaced >> cell & 1)) return node_solid_value(node_child(old, cell));
    return pieces[cell].kind == PIECE_FILLED ? pieces[cell].word : KARST_AIR;
}

static karst_status solid_ref(walk *state, karst_voxel value, uint32_t *ref) {
    if (state->solid_value != value) TRY(write_uniform(state, FULL_MASK, value, &state->solid_ref));
    state->solid_value = value;
    *ref = state->solid_ref;
    return KARST_OK;
}

/// Puts a node together from the old one and the pieces that replace some of its children.
static karst_status rebuild_node(walk *state, node old, uint32_t level, uint64_t mask, uint64_t replaced,
                                 const piece pieces[NODE_CELLS], piece *result) {
    karst_voxel fill = mask == FULL_MASK ? child_fill(old, pieces, replaced, 0) : KARST_AIR;
    for (uint32_t cell = 1; fill && cell < NODE_CELLS; cell++) {
        if (child_fill(old, pieces, replaced, cell) != fill) fill = KARST_AIR;
    }
    if (fill || !mask) {
        *result = (piece){PIECE_FILLED, fill};
        return KARST_OK;
    }
    const karst_voxel old_fill = node_solid_value(old);
    uint32_t refs[NODE_CELLS];
    uint32_t *next = refs;
    for (uint64_t left = mask; left; next++) {
        const uint32_t cell = take_bit(&left);
        if (replaced >> cell & 1) {
            *next = pieces[cell].word;
            if (pieces[cell].kind == PIECE_FILLED) TRY(solid_ref(state, pieces[cell].word, next));
        } else if (old_fill) {
            TRY(solid_ref(state, old_fill, next));
        } else {
            *next = record_ref(old.record, rank_of(node_mask(old), cell));
        }
    }
    return write_entries(state, mask, level, refs, result);
}

static karst_status walk_piece(walk *state, node old, const place *at, stroke known, piece *result);

static karst_status walk_pieces(walk *state, node old, const place *at, stroke known, piece *result) {
    const coverage covered = walk_cover(state, old, at, known);
    piece pieces[NODE_CELLS];
    uint64_t replaced = 0, mask = node_mask(old);
    for (uint64_t left = covered.touched; left;) {
        const uint32_t cell = take_bit(&left);
        const place below = place_child(at, cell);
        const node child = node_child_or_air(old, cell);
        piece *made = &pieces[cell];
        TRY(walk_piece(state, child, &below, stroke_in_child(known, covered, cell), made));
        if (made->kind == PIECE_KEPT) continue;
        replaced |= bit(cell);
        mask = made->kind == PIECE_FILLED && made->word == KARST_AIR ? mask & ~bit(cell) : mask | bit(cell);
        if (child.record && chunk_tail_holds(chunk_of(child), child.record, 0) && !node_solid_value(child)) {
            state->garbage += tail_record_words(child.record);
        }
    }
    return replaced ? rebuild_node(state, old, at->level, mask, replaced, pieces, result) : KARST_OK;
}

static karst_status walk_piece(walk *state, node old, const place *at, stroke known, piece *result) {
    *result = (piece){PIECE_KEPT, 0};
    if (at->level == LEAF_LEVEL) return walk_leaf(state, old, at, known, result);
    verdict decided;
    TRY(kst_walk_judge(state, old, at, &known, &decided));
    if (decided == VERDICT_FILL) *result = (piece){PIECE_FILLED, known.value};
    return decided == VERDICT_DESCEND ? walk_pieces(state, old, at, known, result) : KARST_OK;
}

static bool is_worth_packing(const walk *state, const chunk *edited) {
    const uint32_t garbage = edited->edited.garbage;
    return state->words.count >= BULK_WORDS || (garbage >= GARBAGE_WORDS && garbage > edited->edited.end / 3 * 2);
}

karst_status kst_walk_chunk(walk *state, node old, const place *at, stroke known, bool *changed, node *result) {
    chunk *earlier = node_solid_value(old) ? NULL : chunk_of(old); // A solid's children are written afresh.
    state->words.count = 0;
    state->first_word = chunk_append_start(earlier);
    state->garbage = earlier && earlier->tail ? tail_record_words(old.record) : 0;
    state->solid_value = KARST_AIR;
    piece root = {PIECE_KEPT, 0};
    TRY(walk_pieces(state, old, at, known, &root));
    *changed = root.kind != PIECE_KEPT;
    if (root.kind != PIECE_WRITTEN) return *changed ? kst_walk_solid(state, root.word, result) : KARST_OK;

    chunk *edited;
    TRY(kst_chunk_append(state->memory, earlier, state->words.items, (uint32_t)state->words.count, &edited));
    // Solid records are shared, so nobody sees one die. Counting each at birth is near enough.
    edited->edited.garbage += state->garbage + (state->solid_value ? UNIFORM_WORDS : 0);
    const node written = {chunk_record(&edited->view, root.word), &edited->view.head};
    *result = written;
    if (!is_worth_packing(state, edited)) return KARST_OK;

    const karst_status status = kst_packer_repack(&state->packing, written, SMALL_CHUNK_LEVEL, result);
    if (status == KARST_OK) node_retain(*result);
    kst_node_drop(state->memory, written);
    return status;
}
