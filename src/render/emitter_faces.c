// Exposes emissive cubes by shifting masks, and merges the faces of equal values greedily.
#include "render/emitter_faces.h"

#include "base/error.h"
#include "voxel/appearance.h"
#include "voxel/block_table.h"
#include "voxel/chunk.h"

surroundings kst_surroundings_in(const surroundings *parent, uint32_t cell) {
    surroundings child = {.own = node_child_or_air(parent->own, cell)};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t at = cell_coordinate(cell, axis), stride = axis_stride(axis), back = 2 * axis;
        child.beside[back] = at > 0 ? node_child_or_air(parent->own, cell - stride)
                                    : node_child_or_air(parent->beside[back], cell + 3 * stride);
        child.beside[back + 1] = at < 3 ? node_child_or_air(parent->own, cell + stride)
                                        : node_child_or_air(parent->beside[back + 1], cell - 3 * stride);
    }
    return child;
}

bool kst_is_opaque_cube(const karst_blocks *blocks, karst_voxel value) {
    if (voxel_material(value) == KARST_MATTE) return true;
    return kst_render_class(blocks, value) == KARST_OPAQUE && !(block_traits(find_block(blocks, value)) & TRAIT_SHAPED);
}

/// Of what kst_stage_describe flags as listed, and 0 for all else.
static float emission_of(const karst_blocks *blocks, karst_voxel value) {
    if (voxel_material(value) == KARST_MATTE) return 0;
    const block_def *block = find_block(blocks, value);
    const karst_material *material = kst_find_material(blocks, voxel_material(block ? block->about.look : value));
    const float emission = (material ? material->emission : 0) + (block ? block->about.glow : 0);
    return emission > 0 && kst_is_opaque_cube(blocks, value) ? MIN(emission, brightest) : 0;
}

bool kst_blocks_may_glow(const karst_blocks *blocks) {
    for (uint32_t id = 1; id < KARST_MATTE; id++) {
        if (emission_of(blocks, KARST_VOXEL(id, 0, 0, 0)) > 0) return true;
    }
    for (karst_voxel id = karst_blocks_last_id(blocks); id > 0; id--) {
        if (emission_of(blocks, id) > 0) return true;
    }
    return false;
}

/// For a leaf that is coded by its chunk's palette.
static bool palette_glows(glow_reader *reader, node leaf) {
    const chunk *held = chunk_of(leaf);
    if (held->view.palette == reader->palette) return reader->palette_glows;
    const uint32_t count = (held->tail ? held->edited.base : held)->shape.palette_words;
    reader->palette = held->view.palette;
    reader->palette_glows = false;
    for (uint32_t i = 0; i < count && !reader->palette_glows; i++)
        reader->palette_glows = emission_of(reader->blocks, reader->palette[i]) > 0;
    return reader->palette_glows;
}

static bool is_emitter(const karst_blocks *blocks, karst_voxel value) { return emission_of(blocks, value) > 0; }

/// The cells of a leaf, or of air, whose values pass a test.
HOT uint64_t cells_passing(const karst_blocks *blocks, node leaf, bool (*passes)(const karst_blocks *, karst_voxel)) {
    if (!leaf.record) return 0;
    karst_voxel last = leaf_single_value(leaf), entries[NODE_CELLS];
    if (last) return passes(blocks, last) ? node_mask(leaf) : 0;
    kst_leaf_entries(leaf, entries);
    uint64_t passing = 0;
    bool has_passed = false;
    for (uint64_t left = node_mask(leaf), rank = 0; left; last = entries[rank++]) {
        if (entries[rank] != last) has_passed = passes(blocks, entries[rank]);
        passing |= (uint64_t)has_passed << take_bit(&left);
    }
    return passing;
}

static uint64_t glowing_cells(glow_reader *reader, node leaf) {
    if (form_is_coded(node_form(leaf)) && !palette_glows(reader, leaf)) return 0;
    return cells_passing(reader->blocks, leaf, is_emitter);
}

bool kst_plot_glows(glow_reader *reader, node plot) {
    const uint32_t count = node_solid_value(plot) ? 1 : bit_count(node_mask(plot));
    for (uint32_t rank = 0; rank < count; rank++) {
        if (glowing_cells(reader, node_entry(plot, rank))) return true;
    }
    return false;
}

/// A plot's faces that are yet to be merged. Their u and v are as in block_words.h.
typedef struct face_sheets {
    uint16_t rows[6][PLOT_SIDE][PLOT_SIDE];                ///< By face, depth and v: a bit for each u.
    karst_voxel values[PLOT_SIDE * PLOT_SIDE * PLOT_SIDE]; ///< Only where a face is.
} face_sheets;

static uint32_t plot_stride(uint32_t axis) { return 1U << 4 * axis; }

static void expose_leaf(glow_reader *reader, const surroundings *plot, uint32_t place_in_plot, face_sheets *sheets) {
    const uint64_t glowing = glowing_cells(reader, node_child(plot->own, place_in_plot));
    if (!glowing) return;
    const surroundings leaf = kst_surroundings_in(plot, place_in_plot);
    const uint64_t opaque = cells_passing(reader->blocks, leaf.own, kst_is_opaque_cube);
    for (uint32_t face = 0; face < 6; face++) {
        const uint64_t beyond = cells_passing(reader->blocks, leaf.beside[face], kst_is_opaque_cube);
        const uint64_t hidden =
            face % 2 ? mask_shift_down(opaque, beyond, face / 2) : mask_shift_up(opaque, beyond, face / 2);
        for (uint64_t exposed = glowing & ~hidden; exposed;) {
            const uint32_t cell = take_bit(&exposed);
            uint32_t at[3];
            for (uint32_t axis = 0; axis < 3; axis++)
                at[axis] = 4 * cell_coordinate(place_in_plot, axis) + cell_coordinate(cell, axis);
            sheets->rows[face][at[face / 2]][at[face_v_axis(face)]] |= (uint16_t)bit(at[face_u_axis(face)]);
            sheets->values[at[0] + at[1] * plot_stride(1) + at[2] * plot_stride(2)] = leaf_value(leaf.own, cell);
        }
    }
}

/// How many faces of a row, from `u` on, are there and have a value. `values` is at the first of them.
static uint32_t run_length(uint32_t row, uint32_t u, const karst_voxel *values, size_t stride, karst_voxel value) {
    uint32_t length = 0;
    while (row >> (u + length) & 1 && values[length * stride] == value) length++;
    return length;
}

/// Takes a rectangle that starts at the first face of a row.
static glowing_rectangle take_rectangle(const glow_reader *reader, face_sheets *sheets, uint32_t face, uint32_t depth,
                                        uint32_t v) {
    uint16_t *rows = sheets->rows[face][depth];
    const uint32_t u = lowest_bit(rows[v]), u_axis = face_u_axis(face), v_axis = face_v_axis(face);
    const size_t across = plot_stride(u_axis), down = plot_stride(v_axis);
    const karst_voxel *first = &sheets->values[(size_t)depth * plot_stride(face / 2) + u * across + v * down];
    const uint32_t width = run_length(rows[v], u, first, across, *first);
    uint32_t height = 0;
    while (v + height < PLOT_SIDE && run_length(rows[v + height], u, first + height * down, across, *first) >= width)
        rows[v + height++] &= (uint16_t) ~((bit(width) - 1) << u);

    glowing_rectangle taken = {.radiance = linear_color(reader->tables, karst_blocks_look(reader->blocks, *first)) *
                                           emission_of(reader->blocks, *first),
                               .face = (uint8_t)face};
    taken.low[face / 2] = (uint8_t)(depth + face % 2);
    taken.low[u_axis] = (uint8_t)u;
    taken.low[v_axis] = (uint8_t)v;
    taken.size[u_axis] = (uint8_t)width;
    taken.size[v_axis] = (uint8_t)height;
    return taken;
}

karst_status kst_plot_rectangles(glow_reader *reader, const surroundings *plot, const karst_allocator *allocator,
                                 rectangle_array *found) {
    face_sheets sheets;
    memset(sheets.rows, 0, sizeof sheets.rows);
    for (uint64_t leaves = node_mask(plot->own); leaves;) expose_leaf(reader, plot, take_bit(&leaves), &sheets);
    for (uint32_t face = 0; face < 6; face++) {
        for (uint32_t row = 0; row < PLOT_SIDE * PLOT_SIDE; row++) {
            const uint32_t depth = row / PLOT_SIDE, v = row % PLOT_SIDE;
            while (sheets.rows[face][depth][v])
                TRY(ARRAY_PUSH(allocator, found, take_rectangle(reader, &sheets, face, depth, v)));
        }
    }
    return KARST_OK;
}
