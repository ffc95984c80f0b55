// Counts a grid's values, and sorts them.
#include "census.h"

#include <stdlib.h>

/// Enough for most grids to be counted in one walk.
enum { LIKELY_VALUES = 4096 };

static int commonest_first(const void *left, const void *right) {
    const karst_value_count *a = left, *b = right;
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

census census_take(const karst_grid *grid) {
    census taken = {.count = LIKELY_VALUES};
    size_t capacity = 0;
    do {
        capacity = taken.count;
        free(taken.values);
        taken.values = calloc(capacity, sizeof *taken.values);
        if (!taken.values || karst_grid_count_values(grid, taken.values, capacity, &taken.count) != KARST_OK)
            taken.count = 0;
    } while (taken.count > capacity);
    if (taken.count) qsort(taken.values, taken.count, sizeof *taken.values, commonest_first);
    return taken;
}
