// One pass over a packed chunk's words, in the order in which they were written.
#include "voxel/check.h"

#include "base/error.h"

enum {
    MOST_CHUNK_WORDS = 1 << 25, ///< A large chunk of raw leaves has about half of this.
    LOADED_BITS = 56,
    // For each word that starts a record, the check notes its voxels and the levels at which it may stand.
    NOTE_LEVELS_SHIFT = 26,
    NOTE_VOXELS = (1 << NOTE_LEVELS_SHIFT) - 1,
    ANY_LEVEL = 0x1F,
};

/// Finds a too-large field among many at once: adding (2^width - limit) carries out of exactly those.
typedef struct field_test {
    uint64_t even_fields; ///< The lowest bit of every other field. The gaps catch the carries.
    uint32_t per_load;
} field_test;

typedef struct chunk_check {
    const chunk *checked;
    uint32_t *notes;
    field_test tests[MOST_INDEX_BITS + 1]; ///< By width.
} chunk_check;

static karst_status damaged(uint32_t word, const char *fault) {
    return FAIL(KARST_ERROR_CORRUPT, "the record at word %u %s", word, fault);
}

static void prepare_test(chunk_check *check, uint32_t width) {
    if (width == 0) return;
    field_test *test = &check->tests[width];
    *test = (field_test){0, LOADED_BITS / width};
    for (uint32_t field = 0; field < test->per_load; field += 2) test->even_fields |= bit(field * width);
}

HOT bool fields_below(const chunk_check *check, const uint32_t *record, uint32_t first, uint32_t count, uint32_t width,
                      uint32_t limit) {
    if (limit >= 1U << width) return true;
    const field_test *test = &check->tests[width];
    const uint64_t fields = test->even_fields * (bit(width) - 1), excess = test->even_fields * (bit(width) - limit);
    uint64_t carries = 0;
    for (uint32_t done = 0; done < count; done += test->per_load) {
        const uint32_t at = first + done * width;
        const uint64_t loaded =
            load_u64((const uint8_t *)record + at / 8) >> at % 8 & (bit(MIN(count - done, test->per_load) * width) - 1);
        carries |= ((loaded & fields) + excess) | ((loaded >> width & fields) + excess);
    }
    return !(carries & test->even_fields << width);
}

static bool has_air(const karst_voxel *values, uint32_t count) {
    bool air = false;
    for (uint32_t i = 0; i < count; i++) air |= values[i] == KARST_AIR;
    return air;
}

/// Its size is right already.
HOT bool indices_fit(const chunk_check *check, const uint32_t *record, leaf_code code, uint32_t entries) {
    const uint32_t palette_words = check->checked->shape.palette_words, header = record[HEADER_WORD];
    if (record_form(record) == FORM_SINGLE)
        return header % (1U << SINGLE_INDEX_SHIFT) == 0 && header >> SINGLE_INDEX_SHIFT < palette_words;
    const uint32_t indices = coded_index_count(code, entries), choices = code.first + indices * code.index_bits;
    return palette_words && fields_below(check, record, code.first, indices, code.index_bits, palette_words) &&
           (!code.colors || fields_below(check, record, choices, entries - 1, code.width, code.colors));
}

static karst_status check_leaf(const chunk_check *check, uint32_t at, uint32_t *size) {
    const uint32_t *record = check->checked->packed + at;
    const uint32_t form = record_form(record), voxels = bit_count(record_mask(record));
    const uint32_t room = check->checked->shape.leaf_words - at;
    if (voxels == 0) return damaged(at, "is not a leaf");
    if (form_is_coded(form)) {
        const leaf_code code = code_of_form(form, check->checked->view.index_bits);
        if (code.index_bits > MOST_INDEX_BITS) return damaged(at, "is narrower than its palette allows");
        const uint32_t entries = coded_entry_count((node){record, NULL}, code);
        *size = coded_words(code, entries);
        if (*size > room) return damaged(at, "is cut short");
        if (!indices_fit(check, record, code, entries)) return damaged(at, "has an index outside its palette");
    } else {
        if (form != FORM_RAW && form != FORM_UNIFORM) return damaged(at, "is not a leaf");
        *size = ENTRY_WORD + (form == FORM_RAW ? voxels : 1);
        if (*size > room) return damaged(at, "is cut short");
        if (has_air(record + ENTRY_WORD, *size - ENTRY_WORD)) return damaged(at, "stores air");
    }
    const bool solid = form == FORM_UNIFORM && voxels == NODE_CELLS;
    check->notes[at] =
        solid ? (uint32_t)ANY_LEVEL << NOTE_LEVELS_SHIFT : 1U << (NOTE_LEVELS_SHIFT + LEAF_LEVEL) | voxels;
    return KARST_OK;
}

static karst_status check_node(const chunk_check *check, uint32_t at, uint32_t *size) {
    const chunk_shape *shape = &check->checked->shape;
    const uint32_t *record = check->checked->packed + at;
    const uint32_t form = record_form(record), level = record_level(record), children = bit_count(record_mask(record));
    if ((form != FORM_NARROW && form != FORM_WIDE) || children == 0 || level <= LEAF_LEVEL || level > shape->level) {
        return damaged(at, "is not a node");
    }
    *size = form == FORM_NARROW ? narrow_words(children) : ENTRY_WORD + children;
    if (*size > shape->leaf_words + shape->node_words - at) return damaged(at, "is cut short");

    uint32_t voxels = 0, solids = 0, shared = UINT32_MAX;
    for (uint32_t rank = 0; rank < children; rank++) {
        const uint32_t note = check->notes[MIN(record_ref(record, rank), at)]; // Its own note is still 0.
        voxels += note & NOTE_VOXELS;
        solids += note >> NOTE_LEVELS_SHIFT & 1;
        shared &= note;
    }
    if (!(shared >> (NOTE_LEVELS_SHIFT + level - 1) & 1))
        return damaged(at, "has a child that is not a record of the level below");
    check->notes[at] = 1U << (NOTE_LEVELS_SHIFT + level) | (voxels + (solids << 6 * (level - 1)));
    return KARST_OK;
}

karst_status kst_chunk_check_shape(const chunk_shape *shape) {
    if (shape->level != 0 && shape->level != SMALL_CHUNK_LEVEL && shape->level != LARGE_CHUNK_LEVEL) {
        return FAIL(KARST_ERROR_CORRUPT, "a chunk cannot have level %u", shape->level);
    }
    if (shape->leaf_words > MOST_CHUNK_WORDS || shape->node_words > MOST_CHUNK_WORDS ||
        shape->palette_words > 1U << MOST_INDEX_BITS || shape->root >= shape->leaf_words + shape->node_words) {
        return FAIL(KARST_ERROR_CORRUPT, "a chunk's sizes are impossible");
    }
    return KARST_OK;
}

karst_status kst_chunk_check(const karst_allocator *allocator, const chunk *checked, word_array *scratch,
                             uint32_t *voxels) {
    const chunk_shape *shape = &checked->shape;
    const uint32_t end = shape->leaf_words + shape->node_words;
    if (has_air(checked->view.palette, shape->palette_words)) return FAIL(KARST_ERROR_CORRUPT, "a palette holds air");
    TRY(ARRAY_RESERVE(allocator, scratch, end));
    chunk_check check = {.checked = checked, .notes = memset(scratch->items, 0, end * sizeof(uint32_t))};
    for (uint32_t width = 1; width <= bit_width(MOST_VOXEL_COLORS - 1); width++) prepare_test(&check, width);
    prepare_test(&check, checked->view.index_bits);

    uint32_t at = 0;
    for (uint32_t size; at < shape->leaf_words; at += size) TRY(check_leaf(&check, at, &size));
    for (uint32_t size; at < end; at += size) TRY(check_node(&check, at, &size));
    const uint32_t levels = check.notes[shape->root] >> NOTE_LEVELS_SHIFT;
    if (levels != (shape->level ? 1U << shape->level : ANY_LEVEL))
        return damaged(shape->root, "is not the chunk's root");
    *voxels = check.notes[shape->root] & NOTE_VOXELS;
    return KARST_OK;
}
