// Gives each face that shows its surface. Equal surfaces have one number, so that faces merge by comparing those.
#include "base/error.h"
#include "mesh/quads.h"

enum { FACE_UP = 3 };

static const uint32_t *first_skin(const block_def *block) {
    return block ? block->head.words + BLOCK_HEAD_WORDS : NULL;
}

static uint32_t number_surface(quad_work *work, karst_voxel value, const uint32_t *skin, uint32_t texture) {
    const karst_blocks *blocks = work->source->blocks;
    const uint32_t color = section_color(work->source, value, skin);
    const uint64_t key = ((uint64_t)color << 32 | value) + texture * 0x9E3779B97F4A7C15U;
    packed_quads *found = work->found;
    uint32_t number;
    for (map_search search = map_find(&work->surface_numbers, key); map_next(&search, &number);) {
        if (found->surfaces.items[number].texture == texture) return number; // With the key, that settles the rest.
    }
    karst_mesh_surface surface = {.value = value, .texture = texture, .render_class = kst_render_class(blocks, value)};
    memcpy(surface.color, &color, sizeof color);
    number = (uint32_t)found->surfaces.count;
    if (work->status == KARST_OK) work->status = ARRAY_PUSH(work->allocator, &found->surfaces, surface);
    if (work->status == KARST_OK) work->status = kst_map_add(work->allocator, &work->surface_numbers, key, number);
    return number;
}

uint32_t kst_quads_surface(quad_work *work, karst_voxel value, const uint32_t *skin, uint32_t face) {
    if (!skin) return number_surface(work, value, NULL, 0);
    const uint32_t *texture = skin + SKIN_TEXTURES + face;
    known_skin *known = &work->known_skins[record_slot(texture)];
    if (known->texture != texture || known->value != value)
        *known = (known_skin){texture, value, number_surface(work, value, skin, *texture)};
    return known->surface;
}

const uint32_t *kst_quads_skin(const quad_work *work, uint32_t at, uint32_t cell, karst_voxel value) {
    int32_t position[3];
    lattice_position(at, cell, position);
    const karst_ivec3 corner = work->source->box.min;
    const karst_ivec3 in_grid = {corner.x + position[0], corner.y + position[1], corner.z + position[2]};
    const bool may_be_covered = kst_block_def(work->source->blocks, value)->about.covered != KARST_AIR;
    const karst_voxel above = may_be_covered ? value_beyond(work, at, cell, FACE_UP) : KARST_AIR;
    return kst_skin_at(work->source->blocks, value, above, in_grid);
}

/// The surface of all a value's faces, or NO_SURFACE if it is varied.
HOT uint32_t only_surface(quad_work *work, karst_voxel value) {
    known_value *known = know_value(work, value);
    if (__builtin_expect(known->surface == NO_SURFACE, 0) && !(known->kind & KIND_VARIED))
        known->surface = kst_quads_surface(work, value, first_skin(kst_block_def(work->source->blocks, value)), 0);
    return known->surface;
}

/// Bytes that later leaves may share, as the store keeps equal leaves once.
typedef struct painted_leaf {
    const uint32_t *record;
    uint64_t cells; ///< Those that are painted so far.
    uint32_t paint;
} painted_leaf;

/// One pass over the leaves, which writes one byte of each surface's number.
typedef struct coat {
    uint8_t *bytes;
    uint32_t shift, used;
    uint32_t alike[UINT8_MAX + 1]; ///< For the first surfaces, the bytes that all leaves of only that one share, or 0.
    painted_leaf painted[1 << KNOWN_BITS];
} coat;

/// Gives where they start.
HOT uint32_t add_bytes(coat *brush, uint32_t surface) {
    memset(brush->bytes + brush->used, (uint8_t)(surface >> brush->shift), NODE_CELLS);
    brush->used += NODE_CELLS;
    return brush->used - NODE_CELLS;
}

/// Gives each face of a leaf bytes of its own, and fills in those of the varied cells.
static void paint_varied(quad_work *work, coat *brush, shown_leaf *shown, uint64_t cells) {
    uint8_t *paint = brush->bytes + brush->used;
    for (uint32_t face = 0; face < 6; face++)
        memcpy(paint + face * NODE_CELLS, brush->bytes + shown->paint, NODE_CELLS);
    shown->paint = brush->used;
    brush->used += 6 * NODE_CELLS;
    shown->face_step = NODE_CELLS;
    while (cells) {
        const uint32_t cell = take_bit(&cells);
        const karst_voxel value = leaf_value(work->leaves[shown->at], cell);
        const uint32_t *skin = kst_quads_skin(work, shown->at, cell, value);
        uint64_t faces = 0;
        for (uint32_t face = 0; face < 6; face++) faces |= (shown->faces[face] >> cell & 1) << face;
        while (faces) {
            const uint32_t face = take_bit(&faces);
            paint[face * NODE_CELLS + cell] = (uint8_t)(kst_quads_surface(work, value, skin, face) >> brush->shift);
        }
    }
}

/// The surface of a value if that is at hand, or else NO_SURFACE.
HOT uint32_t ready_surface(const quad_work *work, karst_voxel value) {
    const known_value *known = &work->known_values[known_slot(value)];
    return known->value == value ? known->surface : NO_SURFACE;
}

/// Paints some cells, and gives those of them that are varied. A palette of the leaf's own is looked up only once.
/// A RAW leaf has no code.
HOT uint64_t paint_cells(quad_work *work, uint8_t *restrict paint, uint32_t shift, node leaf, uint64_t cells,
                         const leaf_code *coded, bool has_palette, bool by_voxel) {
    const uint64_t mask = node_mask(leaf);
    const leaf_code code = coded ? *coded : (leaf_code){0};
    const uint32_t cuts = leaf_cuts(leaf);
    uint32_t surfaces[MOST_VOXEL_COLORS];
    for (uint32_t i = 0; has_palette && i < code.colors; i++)
        surfaces[i] = ready_surface(work, coded_value(leaf, code, i));
    uint64_t varied = 0;
    while (cells) {
        const uint32_t rank = bit_count(mask & (cells - 1) & ~cells), cell = take_bit(&cells);
        const uint32_t entry = by_voxel ? rank : cell_block(cuts, cell);
        const uint32_t choice = has_palette ? coded_choice(leaf, code, entry) : 0;
        uint32_t surface = has_palette ? surfaces[choice]
                                       : ready_surface(work, coded ? coded_value(leaf, code, entry)
                                                                   : node_word(leaf, ENTRY_WORD + entry));
        if (__builtin_expect(surface == NO_SURFACE, 0)) {
            surface = surfaces[choice] = only_surface(work, leaf_value(leaf, cell));
            varied |= (uint64_t)(surface == NO_SURFACE) << cell;
        }
        paint[cell] = (uint8_t)(surface >> shift);
    }
    return varied;
}

/// For a leaf of several values. Each coding gets a loop of its own.
HOT uint64_t paint_several(quad_work *work, uint8_t *paint, uint32_t shift, node leaf, uint64_t cells) {
    if (node_form(leaf) == FORM_RAW) return paint_cells(work, paint, shift, leaf, cells, NULL, false, true);
    const leaf_code code = code_of(leaf);
    if (code.colors) {
        return code.by_voxel ? paint_cells(work, paint, shift, leaf, cells, &code, true, true)
                             : paint_cells(work, paint, shift, leaf, cells, &code, true, false);
    }
    return code.by_voxel ? paint_cells(work, paint, shift, leaf, cells, &code, false, true)
                         : paint_cells(work, paint, shift, leaf, cells, &code, false, false);
}

HOT uint32_t paint_alike(coat *brush, uint32_t surface) {
    if (surface > UINT8_MAX) return add_bytes(brush, surface);
    if (!brush->alike[surface]) brush->alike[surface] = add_bytes(brush, surface);
    return brush->alike[surface];
}

HOT void paint_leaf(quad_work *work, coat *brush, shown_leaf *shown) {
    const node leaf = work->leaves[shown->at];
    const karst_voxel single = leaf_single_value(leaf);
    const uint32_t surface = single ? only_surface(work, single) : NO_SURFACE;
    shown->face_step = 0;
    shown->is_alike = surface != NO_SURFACE;
    if (shown->is_alike) {
        shown->paint = paint_alike(brush, surface);
        return;
    }
    painted_leaf *painted = &brush->painted[record_slot(leaf.record)];
    if (painted->record != leaf.record) *painted = (painted_leaf){leaf.record, 0, add_bytes(brush, 0)};
    shown->paint = painted->paint;
    const uint64_t *faces = shown->faces;
    const uint64_t cells = (faces[0] | faces[1] | faces[2] | faces[3] | faces[4] | faces[5]) & ~painted->cells;
    if (!cells) return;
    uint8_t *paint = brush->bytes + shown->paint;
    uint64_t varied = cells;
    if (!single) varied = paint_several(work, paint, brush->shift, leaf, cells);
    painted->cells |= cells & ~varied;
    if (varied) paint_varied(work, brush, shown, varied);
}

karst_status kst_quads_paint(quad_work *work) {
    const size_t leaf_bytes = kst_blocks_traits(work->source->blocks) & TRAIT_DETAILED ? 7 * NODE_CELLS : NODE_CELLS;
    do {
        TRY(ARRAY_RESERVE(work->allocator, &work->paint, work->shown.count * leaf_bytes + 2 * NODE_CELLS));
        coat brush = {.bytes = work->paint.items + work->paint.count, .shift = 8 * work->coats++};
        add_bytes(&brush, 0);
        for (size_t i = 0; i < work->shown.count; i++) paint_leaf(work, &brush, &work->shown.items[i]);
        TRY(work->status);
        add_bytes(&brush, 0);
        work->coat_bytes = brush.used;
        work->paint.count += work->coat_bytes;
    } while (work->found->surfaces.count > bit(8 * work->coats));
    return KARST_OK;
}
