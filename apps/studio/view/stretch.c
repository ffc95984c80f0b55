// Repeats pixels and rows.
#include "stretch.h"

#include <string.h>

enum { FRACTION_BITS = 32 };

/// Words are little-endian. A pixel is either opaque or transparent.
static void convert_row(const uint32_t *restrict from, uint32_t *restrict to, uint32_t width) {
    for (uint32_t x = 0; x < width; x++) {
        const uint32_t pixel = from[x], swapped = (pixel & 0xFF) << 16 | (pixel & 0xFF00) | (pixel >> 16 & 0xFF);
        to[x] = 0xFF000000U | (pixel >> 24 ? swapped : BACKDROP_COLOR);
    }
}

/// In place, and so from the right.
static void widen_row(uint32_t *row, uint32_t width, uint32_t wanted) {
    const uint64_t step = ((uint64_t)width << FRACTION_BITS) / wanted;
    for (uint32_t x = wanted; x-- > 0;) row[x] = row[(x * step + step / 2) >> FRACTION_BITS];
}

void stretch_to_bgra(const canvas *sheet, canvas *onto) {
    const extent small = sheet->size, large = onto->size;
    uint32_t *row = (uint32_t *)onto->pixels;
    for (uint64_t y = 0, last = UINT64_MAX; y < large.height; y++, row += large.width) {
        const uint64_t source = (2 * y + 1) * small.height / (2 * (uint64_t)large.height);
        if (source == last) {
            memcpy(row, row - large.width, large.width * sizeof *row);
            continue;
        }
        convert_row((const uint32_t *)sheet->pixels + source * small.width, row, small.width);
        if (small.width < large.width) widen_row(row, small.width, large.width);
        last = source;
    }
}
