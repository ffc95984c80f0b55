// Reads the corpus's table, and works out the same figures for a grid.
#include "expected.h"

#include "scratch.h"
#include "support/corpus.h"

#include <inttypes.h>

int check_expected_rows(const char *part, void (*check)(const expected_row *row)) {
    char *table = read_file(corpus_path("expected.tsv"), NULL);
    int checked = 0;
    char *lines = NULL;
    (void)strtok_r(table, "\n", &lines); // The header.
    for (char *line = strtok_r(NULL, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        expected_row row;
        const char **const columns[] = {&row.path,       &row.voxels, &row.min,    &row.max,
                                        &row.size,       &row.colors, &row.digest, &row.digest_first_wins,
                                        &row.top_blocks, &row.notes};
        char *fields = NULL;
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            *columns[i] = strtok_r(i == 0 ? line : NULL, "\t", &fields);
            assert_non_null(*columns[i]);
        }
        if (!strstr(row.path, part)) continue;
        check(&row);
        checked++;
    }
    free(table);
    return checked;
}

bool is_rejected(const expected_row *row) { return strcmp(row->voxels, "reject") == 0; }

static bool applies(const char *column) { return strcmp(column, "-") != 0; }

static karst_box in_file(karst_box box, file_axes axes) {
    const karst_ivec3 min = box.min, max = box.max;
    if (axes == FILE_LEFT_HANDED) return (karst_box){{min.x, min.y, -1 - max.z}, {max.x, max.y, -1 - min.z}};
    if (axes == FILE_Z_UP) return (karst_box){{min.x, -1 - max.z, min.y}, {max.x, -1 - min.z, max.y}};
    if (axes == FILE_Z_DOWN) return (karst_box){{min.x, min.z, -1 - max.y}, {max.x, max.z, -1 - min.y}};
    return box;
}

typedef struct digest {
    file_axes axes;
    karst_ivec3 corner; ///< In the file's axes.
    uint32_t color_mask;
    uint64_t sum;
} digest;

static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

static bool add_to_digest(void *user, karst_box cells, karst_voxel value) {
    digest *total = user;
    cells = in_file(cells, total->axes);
    uint64_t sum = 0;
    for (int32_t z = cells.min.z; z <= cells.max.z; z++) {
        for (int32_t y = cells.min.y; y <= cells.max.y; y++) {
            for (int32_t x = cells.min.x; x <= cells.max.x; x++) {
                const uint64_t key = (uint64_t)(x - total->corner.x) | (uint64_t)(y - total->corner.y) << 21 |
                                     (uint64_t)(z - total->corner.z) << 42;
                sum += mix(key + 0x9E3779B97F4A7C15U);
            }
        }
    }
    total->sum += sum * (2 * (value & total->color_mask) + 1);
    return true;
}

typedef struct block_tally {
    const karst_blocks *blocks;
    karst_value_count *values;
    size_t count;
} block_tally;

static const char *name_of(const block_tally *tally, size_t index) {
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(tally->blocks, tally->values[index].value, &block));
    return block.name;
}

/// Adds up the states of a block, and takes them out of the tally.
static uint64_t take_block(block_tally *tally, const char *name, size_t length) {
    uint64_t total = 0;
    for (size_t i = 0; i < tally->count; i++) {
        const char *state = name_of(tally, i);
        if (strcspn(state, "[") != length || memcmp(state, name, length) != 0) continue;
        total += tally->values[i].count;
        tally->values[i].count = 0;
    }
    return total;
}

static void assert_top_blocks(const karst_grid *grid, const expected_row *row) {
    block_tally tally = {.blocks = karst_grid_blocks(grid)};
    const size_t capacity = karst_blocks_last_id(tally.blocks) + 1;
    tally.values = calloc(capacity, sizeof *tally.values);
    assert_non_null(tally.values);
    assert_ok(karst_grid_count_values(grid, tally.values, capacity, &tally.count));
    assert_true(tally.count < capacity);

    uint64_t least = 0;
    for (const char *entry = row->top_blocks; *entry;) {
        const size_t length = strcspn(entry, "=");
        char *end;
        least = strtoull(entry + length + 1, &end, 10);
        const uint64_t got = take_block(&tally, entry, length);
        if (got != least) fail_msg("%s has %" PRIu64 " of %.*s", row->path, got, (int)(end - entry), entry);
        entry = end + (*end == ',');
    }
    for (size_t i = 0; i < tally.count; i++) {
        const char *state = name_of(&tally, i);
        const uint64_t got = take_block(&tally, state, strcspn(state, "["));
        if (got > least) fail_msg("%s has %" PRIu64 " of %s, which is no top block", row->path, got, state);
    }
    free(tally.values);
}

/// Compares whole lines, so that a failure shows the file and all its figures.
void assert_grid_matches(const karst_grid *grid, const expected_row *row, file_axes axes) {
    karst_box bounds;
    assert_ok(karst_grid_bounds(grid, &bounds));
    char box[96] = "- -";
    if (karst_grid_count(grid) > 0) {
        bounds = in_file(bounds, axes);
        (void)snprintf(box, sizeof box, "%d,%d,%d %d,%d,%d", bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x,
                       bounds.max.y, bounds.max.z);
    }
    char colors[32] = "-";
    if (applies(row->colors)) {
        karst_grid_stats stats = {.struct_size = sizeof stats};
        assert_ok(karst_grid_measure(grid, &stats));
        (void)snprintf(colors, sizeof colors, "%" PRIu64, stats.colors);
    }
    digest total = {axes, bounds.min, applies(row->colors) ? 0xFFFFFF : 0, 0};
    assert_true(karst_grid_visit(grid, NULL, add_to_digest, &total));

    char got[512];
    char expected[512];
    (void)snprintf(got, sizeof got, "%s %" PRIu64 " %s %s %016" PRIx64, row->path, karst_grid_count(grid), box, colors,
                   total.sum);
    (void)snprintf(expected, sizeof expected, "%s %s %s %s %s %s", row->path, row->voxels, row->min, row->max,
                   row->colors, row->digest);
    assert_string_equal(got, expected);
    if (applies(row->top_blocks)) assert_top_blocks(grid, row);
}
