// Each coding of a leaf, against a plain array and against a reader written from docs/karst-format.md.
#include "dense.h"
#include "sealing.h"

enum { SIDE = 64, KINDS = 4, NARROWINGS = 4, FIRST_CHUNK_BYTE = 20 };

/// Some of the values are far commoner than the rest.
static karst_voxel skewed_value(rng *random, uint32_t values) {
    return 0xFF000000U + rng_below(random, 1 + (values - 1) / (1U << rng_below(random, 7)));
}

/// Random cuts divide it into boxes, each of one of its colours, and then some cells are left out.
static void paint_leaf(dense *array, karst_ivec3 corner, rng *random, uint32_t values) {
    static const uint32_t color_counts[] = {1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 14, 15, 64};
    karst_voxel colors[64], boxes[64];
    const uint32_t count = color_counts[rng_below(random, COUNT_OF(color_counts))], holes = rng_below(random, 4);
    const uint32_t commonest = 1 + (values - 1) / (1U << rng_below(random, 5));
    for (uint32_t i = 0; i < count; i++) colors[i] = skewed_value(random, commonest);
    for (uint32_t i = 0; i < 64; i++) boxes[i] = colors[rng_below(random, count)];
    uint32_t layers[3][4] = {{0}};
    const uint32_t cuts_in_four = 1 + rng_below(random, 4);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 1; i < 4; i++) layers[axis][i] = layers[axis][i - 1] + (rng_below(random, 4) < cuts_in_four);
    }
    const karst_box leaf = between(all(0), all(3));
    FOR_EACH_CELL(cell, leaf) {
        const karst_voxel value = boxes[layers[0][cell.x] + 4 * layers[1][cell.y] + 16 * layers[2][cell.z]];
        dense_set(array, plus(corner, cell), rng_below(random, 4) < holes ? KARST_AIR : value);
    }
}

static karst_grid *packed_grid(const dense *array) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_write(grid, array->box, array->values, box_volume(array->box), NULL));
    assert_ok(karst_grid_pack(grid));
    return grid;
}

static uint32_t field(const uint8_t *start, uint32_t first, uint32_t width) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < width; i++) value |= (uint32_t)(start[(first + i) / 8] >> (first + i) % 8 & 1) << i;
    return value;
}

static uint32_t ones(const uint8_t *start, uint32_t first, uint32_t width) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < width; i++) count += field(start, first + i, 1);
    return count;
}

static uint32_t bits_for(uint32_t largest) { return largest ? 1 + bits_for(largest / 2) : 0; }

/// The one chunk of a file, and which codings have been met in it.
typedef struct stored_chunk {
    const uint8_t *words, *palette;
    uint32_t root, index_bits;
    bool met[KINDS][NARROWINGS];
} stored_chunk;

static void find_chunk(stored_chunk *chunk, bytes file) {
    assert_memory_equal(file.data + FIRST_CHUNK_BYTE - 8, "CHNK", 4);
    const uint8_t *shape = file.data + FIRST_CHUNK_BYTE;
    assert_int_equal(field(shape, 0, 32), 3);
    chunk->root = field(shape, 32, 32);
    chunk->words = shape + 20;
    chunk->palette = chunk->words + 4 * (size_t)(field(shape, 64, 32) + field(shape, 96, 32));
    chunk->index_bits = bits_for(field(shape, 128, 32) - 1);
}

static karst_voxel coded_voxel(stored_chunk *chunk, const uint8_t *leaf, uint32_t cell) {
    const uint32_t kind = field(leaf, 64, 3), narrowing = field(leaf, 67, 2), bits = chunk->index_bits - narrowing;
    const bool by_voxel = kind >= 6;
    const uint32_t last = by_voxel ? 8 * (kind - 6) + field(leaf, 69, 3) : kind, first = by_voxel ? 72 : 78;
    uint32_t block = 0;
    for (uint32_t axis = 3; axis-- > 0;)
        block = block * (ones(leaf, 69 + 3 * axis, 3) + 1) + ones(leaf, 69 + 3 * axis, cell >> 2 * axis & 3);
    uint32_t index = by_voxel ? ones(leaf, 0, cell) : block;
    if (last && index) index = field(leaf, first + (last + 1) * bits + (index - 1) * bits_for(last), bits_for(last));
    chunk->met[2 * by_voxel + (last > 0)][narrowing] = true;
    return field(chunk->palette, 32 * field(leaf, first + index * bits, bits), 32);
}

static karst_voxel stored_voxel(stored_chunk *chunk, karst_ivec3 voxel) {
    const uint8_t *record = chunk->words + 4 * (size_t)chunk->root;
    for (int shift = 4;; shift -= 2) {
        const uint32_t cell =
            (uint32_t)((voxel.x >> shift & 3) + 4 * (voxel.y >> shift & 3) + 16 * (voxel.z >> shift & 3));
        const uint32_t form = record[8], rank = ones(record, 0, cell);
        if (!field(record, cell, 1)) return KARST_AIR;
        if (form == 0xCF || form == 0xC7) return field(record, 96 + (form == 0xC7 ? 32 * rank : 0), 32);
        if (shift == 0) return coded_voxel(chunk, record, cell);
        assert_true(form == 0xD7 || form == 0xDF);
        record = chunk->words +
                 4 * (size_t)(form == 0xD7 ? field(record, 80 + 16 * rank, 16) : field(record, 96 + 32 * rank, 32));
    }
}

TEST(every_coding_reads_back_and_is_as_the_manual_says) {
    static const uint32_t palette_sizes[] = {2, 5, 200, 3000};
    rng random = {1};
    stored_chunk chunk = {0};
    for (size_t round = 0; round < COUNT_OF(palette_sizes); round++) {
        dense array = dense_create(between(all(0), at(SIDE - 1, 15, SIDE - 1)));
        const karst_box leaves = between(all(0), at(SIDE / 4 - 1, 3, SIDE / 4 - 1));
        FOR_EACH_CELL(leaf, leaves) {
            paint_leaf(&array, at(4 * leaf.x, 4 * leaf.y, 4 * leaf.z), &random, palette_sizes[round]);
        }
        karst_grid *grid = packed_grid(&array);
        const bytes file = encoded(grid);
        reload(&grid, NULL);
        assert_true(grid_matches(grid, &array));
        find_chunk(&chunk, file);
        FOR_EACH_CELL(cell, array.box) {
            assert_int_equal(karst_grid_get(grid, cell), dense_get(&array, cell));
            assert_int_equal(stored_voxel(&chunk, cell), dense_get(&array, cell));
        }
        free(file.data);
        karst_grid_destroy(grid);
        dense_destroy(&array);
    }
    for (int kind = 0; kind < KINDS; kind++) {
        for (int narrowing = 0; narrowing < NARROWINGS; narrowing++) assert_true(chunk.met[kind][narrowing]);
    }
}

/// Ragged leaves, no two alike, in layers of `colors` colours.
static bytes layered_file(uint32_t colors) {
    rng random = {2};
    dense array = dense_create(between(all(0), all(31)));
    FOR_EACH_CELL(cell, array.box) {
        dense_set(&array, cell, rng_below(&random, 4) ? KARST_RGB(0, 0, (uint32_t)cell.y % colors) : KARST_AIR);
    }
    karst_grid *grid = packed_grid(&array);
    const bytes file = encoded(grid);
    karst_grid_destroy(grid);
    dense_destroy(&array);
    return file;
}

TEST(layers_of_colour_cost_only_their_palette) {
    const bytes plain = layered_file(1), layered = layered_file(4);
    assert_int_equal(layered.size, plain.size + 3 * sizeof(karst_voxel));
    free(plain.data);
    free(layered.data);
}

TEST(a_header_that_no_palette_allows_is_refused) {
    static const struct {
        uint32_t header;
        const char *fault;
    } forgeries[] = {
        {1U << 8, "index outside its palette"},                // One colour, and yet a cut.
        {3U << 14, "index outside its palette"},               // Its one index.
        {1U << 31, "index outside its palette"},               // Likewise, above the bits of an index.
        {2 | 1U << 5 | 3U << 20, "index outside its palette"}, // The second block's choice among three.
        {1 | 1U << 5 | 3U << 16, "index outside its palette"}, // The second colour.
        {1 | 3U << 3, "narrower than its palette allows"},
        {0xFF, "is not a leaf"},
    };
    const bytes file = layered_file(3);
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        karst_grid *grid;
        memcpy(file.data + FIRST_CHUNK_BYTE + 20 + 8, &forgeries[i].header, sizeof(uint32_t));
        reseal(file);
        assert_status(karst_grid_decode(file.data, file.size, NULL, &grid), KARST_ERROR_CORRUPT);
        assert_error_mentions(forgeries[i].fault);
    }
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_coding_reads_back_and_is_as_the_manual_says),
        cmocka_unit_test(layers_of_colour_cost_only_their_palette),
        cmocka_unit_test(a_header_that_no_palette_allows_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
