// Tiles, rectangles of them, and the moves between them.
#ifndef KARST_PLANE_TILES_H
#define KARST_PLANE_TILES_H

#include "base/bits.h"

#include <karst/plane.h>

enum { SIDES = 4, HEADINGS = 8 };

/// For any of the HEADINGS.
HOT karst_tile heading_offset(karst_heading heading) {
    static const karst_tile offsets[HEADINGS] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    return offsets[heading];
}

/// A side after some quarter turns to the right.
HOT karst_heading side_turned(karst_heading side, int32_t turns) { return (side + turns) & (SIDES - 1); }

/// The diagonal between a side and the next to its right.
HOT karst_heading corner_after(karst_heading side) { return SIDES + side; }

HOT karst_tile tile_add(karst_tile a, karst_tile b) { return (karst_tile){a.x + b.x, a.y + b.y}; }

HOT karst_tile tile_toward(karst_tile tile, karst_heading heading) { return tile_add(tile, heading_offset(heading)); }

HOT bool tile_equal(karst_tile a, karst_tile b) { return a.x == b.x && a.y == b.y; }

HOT uint64_t tile_key(karst_tile tile) { return (uint64_t)(uint32_t)tile.y << 32 | (uint32_t)tile.x; }

/// Row by row, as for qsort.
HOT int tile_order(karst_tile a, karst_tile b) {
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}

HOT karst_tile_rect rect_ordered(karst_tile_rect rect) {
    return (karst_tile_rect){{MIN(rect.min.x, rect.max.x), MIN(rect.min.y, rect.max.y)},
                             {MAX(rect.min.x, rect.max.x), MAX(rect.min.y, rect.max.y)}};
}

/// Here a rectangle is ordered, or else empty.
HOT bool rect_holds(const karst_tile_rect *rect, karst_tile tile) {
    return tile.x >= rect->min.x && tile.x <= rect->max.x && tile.y >= rect->min.y && tile.y <= rect->max.y;
}

/// Likewise with its corners in any order.
HOT bool rect_spans(karst_tile_rect rect, karst_tile tile) {
    rect = rect_ordered(rect);
    return rect_holds(&rect, tile);
}

HOT bool rect_is_empty(const karst_tile_rect *rect) { return rect->min.x > rect->max.x || rect->min.y > rect->max.y; }

HOT karst_tile_rect rect_intersect(karst_tile_rect a, const karst_tile_rect *b) {
    return (karst_tile_rect){{MAX(a.min.x, b->min.x), MAX(a.min.y, b->min.y)},
                             {MIN(a.max.x, b->max.x), MIN(a.max.y, b->max.y)}};
}

HOT int64_t rect_width(const karst_tile_rect *rect) { return (int64_t)rect->max.x - rect->min.x + 1; }

HOT int64_t rect_height(const karst_tile_rect *rect) { return (int64_t)rect->max.y - rect->min.y + 1; }

HOT karst_tile_rect rect_of_all_tiles(void) {
    return (karst_tile_rect){{-KARST_COORD_MAX, -KARST_COORD_MAX}, {KARST_COORD_MAX, KARST_COORD_MAX}};
}

/// Refuses a tile beyond KARST_COORD_MAX, calling it `noun`.
karst_status kst_tile_check(karst_tile tile, const char *noun);

/// Refuses a point that is not finite.
karst_status kst_point_check(double x, double y);

/// The tile that holds a coordinate. One beyond all tiles, or NaN, is just beyond them.
int32_t kst_tile_coordinate(double coordinate);

#endif
