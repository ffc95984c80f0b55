// Tries each coding that record.h draws for a leaf, and writes the smallest.
#include "voxel/leaf_coder.h"

/// Moves each slab along an axis into the next, unless some of their voxels differ, and gives the cuts where they do.
/// Air agrees with anything.
HOT uint32_t merge_slabs(uint32_t axis, uint64_t *known, uint64_t *planes, uint32_t width) {
    const uint32_t stride = axis_stride(axis);
    uint32_t cuts = 0;
#pragma GCC unroll 3
    for (uint32_t slab = 0; slab < CUTS_AN_AXIS; slab++) {
        uint64_t differing = 0;
        for (uint32_t i = 0; i < width; i++) differing |= planes[i] ^ planes[i] >> stride;
        const uint64_t is_cut = (differing & *known & *known >> stride & slab_mask(axis, slab)) != 0;
        const uint64_t moved = *known & slab_mask(axis, slab) & (is_cut - 1);
        *known = (*known ^ moved) | moved << stride;
        for (uint32_t i = 0; i < width; i++) planes[i] |= (planes[i] & moved) << stride;
        cuts |= (uint32_t)is_cut << slab;
    }
    return cuts << axis * CUTS_AN_AXIS;
}

/// For a leaf with a choice of `width` bits in each cell.
HOT uint32_t cut_planes(uint64_t known, const uint8_t cells[NODE_CELLS], uint32_t width, uint64_t *planes) {
    uint64_t merged[CHOICE_PLANES] = {0};
    for (uint32_t i = 0; i < width; i++) merged[i] = mask_of_bit(cells, i);
    uint32_t cuts = merge_slabs(2, &known, merged, width);
    cuts |= merge_slabs(1, &known, merged, width);
    cuts |= merge_slabs(0, &known, merged, width);
    for (uint32_t i = 0; i < CHOICE_PLANES; i++) planes[i] = merged[i] & known;
    return cuts;
}

/// With no air to allow for, a cut goes wherever neighbours differ. Each word holds two rows.
static uint32_t cut_full_leaf(const uint8_t cells[NODE_CELLS]) {
    uint64_t along_x = 0, within_low = 0, across = 0, within_high = 0;
    uint32_t cuts = 0;
    for (size_t z = 0; z < 4; z++) {
        const uint64_t low = load_u64(cells + 16 * z), high = load_u64(cells + 16 * z + 8);
        along_x |= (low ^ low >> 8) | (high ^ high >> 8);
        within_low |= low ^ low >> 32;
        across |= low >> 32 ^ high;
        within_high |= high ^ high >> 32;
        if (z < CUTS_AN_AXIS) {
            const uint64_t next = (low ^ load_u64(cells + 16 * z + 16)) | (high ^ load_u64(cells + 16 * z + 24));
            cuts |= (uint32_t)(next != 0) << (2 * (size_t)CUTS_AN_AXIS + z);
        }
    }
    const uint32_t along_y[CUTS_AN_AXIS] = {(uint32_t)within_low, (uint32_t)across, (uint32_t)within_high};
    for (uint32_t i = 0; i < CUTS_AN_AXIS; i++) {
        cuts |= (uint32_t)((along_x >> 8 * i & 0xFF000000FFU) != 0) << i;
        cuts |= (uint32_t)(along_y[i] != 0) << (CUTS_AN_AXIS + i);
    }
    return cuts;
}

static uint32_t find_cuts(const leaf_parts *leaf, uint64_t planes[CHOICE_PLANES]) {
    if (leaf->mask == FULL_MASK) return cut_full_leaf(leaf->choices);
    uint8_t cells[NODE_CELLS] = {0};
    const uint8_t *next = leaf->choices;
    for (uint64_t left = leaf->mask; left;) cells[take_bit(&left)] = *next++;
    if (leaf->colors == 2) return cut_planes(leaf->mask, cells, 1, planes);
    return leaf->colors <= 4 ? cut_planes(leaf->mask, cells, 2, planes) : cut_planes(leaf->mask, cells, 3, planes);
}

/// Of two codings of one size, the earlier stays.
HOT void consider(leaf_plan *plan, uint32_t header, uint32_t entries, uint32_t index_bits) {
    const uint32_t words = coded_words(code_of_form(header & 0xFF, index_bits), entries);
    plan->header = words < plan->words ? header : plan->header;
    plan->words = MIN(words, plan->words);
}

/// In speckled ground the search for cuts is wasted, so after many misses it is only made now and then.
HOT bool may_have_blocks(leaf_planner *planner) {
    enum { PATIENCE = 64, RETRY = 8 };
    return ++planner->misses <= PATIENCE || planner->misses % RETRY == 0;
}

void kst_leaf_plan(leaf_planner *planner, const leaf_parts *leaf, const uint32_t *indices, leaf_plan *plan) {
    const uint32_t index_bits = planner->index_bits;
    plan->header = FORM_SINGLE;
    plan->words = SMALLEST_RECORD_WORDS;
    if (leaf->colors == 1) return;

    uint32_t all = 0;
    for (uint32_t color = 0; color < leaf->colors; color++) all |= indices[color];
    const uint32_t narrowing = MIN(index_bits - bit_width(all), MOST_NARROWING) << NARROWING_SHIFT;
    const uint32_t last = leaf->colors - 1, by_voxel = BY_VOXEL | narrowing;
    plan->words = UINT32_MAX;
    if (leaf->colors <= MOST_VOXEL_COLORS)
        consider(plan, by_voxel | last / 8 | last % 8 << CUTS_SHIFT, leaf->voxels, index_bits);
    consider(plan, by_voxel, leaf->voxels, index_bits);
    if (leaf->colors > 1U << CHOICE_PLANES || plan->words == SMALLEST_RECORD_WORDS || !may_have_blocks(planner)) return;

    const uint32_t cuts = find_cuts(leaf, plan->planes), by_block = cuts << CUTS_SHIFT | narrowing;
    if (leaf->colors <= MOST_BLOCK_COLORS) consider(plan, by_block | last, blocks_cut(cuts), index_bits);
    if ((by_block & 0xFF) != FORM_SINGLE) consider(plan, by_block, blocks_cut(cuts), index_bits);
    planner->misses = either(IS_BY_VOXEL(plan->header), planner->misses, 0);
}

/// The last cell of each block. An axis's cuts are spread out to the first cells of their slabs.
HOT uint64_t block_ends(uint64_t cuts) {
    const uint64_t x = (cuts & 7) | 8, y = ((cuts >> 3 & 7) * 0x49 & 0x111) | 0x1000;
    const uint64_t z = ((cuts >> 6) * 0x40008001 & 0x100010001) | bit(48);
    return x * y * z;
}

HOT uint32_t choice_in(const uint64_t planes[CHOICE_PLANES], uint32_t cell) {
    return (uint32_t)((planes[0] >> cell & 1) | (planes[1] >> cell & 1) << 1 | (planes[2] >> cell & 1) << 2);
}

/// Lists each block's choice, and gives their number. The first must be 0, so two colours may change places.
static uint32_t list_blocks(const leaf_parts *leaf, const leaf_plan *plan, uint32_t *indices,
                            uint8_t *restrict choices) {
    uint64_t ends = block_ends(plan->header >> CUTS_SHIFT);
    const uint32_t count = bit_count(ends);
    if (leaf->mask == FULL_MASK) {
        for (; ends; choices += 8) { // Eight at a time, to miss fewer jumps. Those past the end are not used.
            for (uint32_t i = 0; i < 8; i++, ends &= ends - 1) choices[i] = leaf->choices[lowest_bit(ends | bit(63))];
        }
        return count;
    }
    const uint32_t first = choice_in(plan->planes, lowest_bit(ends)), index = indices[first];
    uint8_t renamed[1 << CHOICE_PLANES] = {(uint8_t)first, 1, 2, 3, 4, 5, 6, 7};
    renamed[first] = 0;
    indices[first] = indices[0];
    indices[0] = index;
    while (ends) *choices++ = renamed[choice_in(plan->planes, take_bit(&ends))];
    return count;
}

typedef struct bit_writer {
    uint32_t *next;
    uint64_t pending;
    uint32_t count;
} bit_writer;

/// Up to 32 bits.
HOT void put_bits(bit_writer *writer, uint32_t value, uint32_t width) {
    writer->pending |= (uint64_t)value << writer->count;
    writer->count += width;
    *writer->next = (uint32_t)writer->pending;
    const uint32_t full = writer->count & 32;
    writer->next += full / 32;
    writer->pending >>= full;
    writer->count -= full;
}

/// Squeezes eight bytes together, by halves. A choice has at most four bits.
HOT uint32_t squeeze(uint64_t eight, uint32_t width) {
    eight = (eight & 0x00FF00FF00FF00FFU) | (eight >> 8 & 0x00FF00FF00FF00FFU) << width;
    eight = (eight & 0x0000FFFF0000FFFFU) | (eight >> 16 & 0x0000FFFF0000FFFFU) << 2 * width;
    return (uint32_t)(eight | eight >> 32 << 4 * width);
}

HOT void put_wide_choices(bit_writer *writer, const uint8_t *choices, uint32_t count, uint32_t width) {
    for (uint32_t done = 0; done < count; done += 8) {
        const uint32_t taken = MIN(8, count - done);
        put_bits(writer, squeeze(load_u64(choices + done) & FULL_MASK >> (64 - 8 * taken), width), taken * width);
    }
}

/// It loads NODE_CELLS bytes. Choices of one bit, which are the commonest, need no loop.
HOT void put_choices(bit_writer *writer, const uint8_t *choices, uint32_t count, uint32_t width) {
    if (width == 1) {
        const uint64_t bits = mask_of_flags(choices) & (bit(count) - 1);
        put_bits(writer, (uint32_t)bits, MIN(count, 32));
        if (count > 32) put_bits(writer, (uint32_t)(bits >> 32), count - 32);
    } else if (width == 2) {
        put_wide_choices(writer, choices, count, 2);
    } else {
        put_wide_choices(writer, choices, count, width);
    }
}

void kst_leaf_write(const leaf_parts *leaf, const uint32_t *indices, uint32_t index_bits, const leaf_plan *plan,
                    uint32_t *record) {
    store_u64(record, leaf->mask);
    if (plan->header == FORM_SINGLE) {
        record[HEADER_WORD] = indices[0] << SINGLE_INDEX_SHIFT;
        return;
    }
    uint32_t entries = leaf->voxels, block_indices[1 << CHOICE_PLANES] = {0};
    uint8_t block_choices[NODE_CELLS + sizeof(uint64_t)];
    const uint8_t *choices = leaf->choices;
    if (!IS_BY_VOXEL(plan->header)) {
        for (uint32_t color = 0; color < leaf->colors; color++) block_indices[color] = indices[color];
        entries = list_blocks(leaf, plan, block_indices, block_choices);
        indices = block_indices;
        choices = block_choices;
    }

    const leaf_code code = code_of_form(plan->header & 0xFF, index_bits);
    bit_writer writer = {record + HEADER_WORD, plan->header, code.first % 32};
    if (code.colors) {
        for (uint32_t color = 0; color < leaf->colors; color++) put_bits(&writer, indices[color], code.index_bits);
        put_choices(&writer, choices + 1, entries - 1, code.width);
    } else {
        for (uint32_t entry = 0; entry < entries; entry++) put_bits(&writer, indices[choices[entry]], code.index_bits);
    }
    if (writer.count) *writer.next = (uint32_t)writer.pending;
}
