// Neighbours, bounds, and the tile that holds a point.
#include "plane/tiles.h"

#include "base/error.h"

#include <math.h>

karst_tile karst_heading_offset(karst_heading heading) {
    return heading >= 0 && heading < HEADINGS ? heading_offset(heading) : (karst_tile){0, 0};
}

size_t karst_tile_neighbors(karst_tile tile, bool diagonal, const karst_tile_rect *bounds, karst_tile neighbors[8]) {
    const karst_tile_rect all = rect_of_all_tiles(), within = bounds ? rect_ordered(*bounds) : all;
    if (!neighbors || !rect_holds(&all, tile)) return 0;
    size_t count = 0;
    for (karst_heading heading = 0; heading < (diagonal ? HEADINGS : SIDES); heading++) {
        const karst_tile next = tile_toward(tile, heading);
        if (rect_holds(&all, next) && rect_holds(&within, next)) neighbors[count++] = next;
    }
    return count;
}

karst_status kst_tile_check(karst_tile tile, const char *noun) {
    if (rect_spans(rect_of_all_tiles(), tile)) return KARST_OK;
    return FAIL(KARST_ERROR_LIMIT, "the %s is (%d, %d); tiles lie within %d of 0", noun, tile.x, tile.y,
                KARST_COORD_MAX);
}

karst_status kst_point_check(double x, double y) {
    if (isfinite(x) && isfinite(y)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the point is (%g, %g); it must be finite", x, y);
}

int32_t kst_tile_coordinate(double coordinate) {
    if (!(fabs(coordinate) <= KARST_COORD_MAX + 1.0))
        return coordinate < 0 ? -KARST_COORD_MAX - 1 : KARST_COORD_MAX + 1;
    // Adding a half first would round the number just below a half up.
    const int64_t below = whole_below(coordinate);
    return (int32_t)(below + (coordinate >= (double)below + 0.5));
}

karst_status karst_tile_holding(karst_tile_point point, karst_tile *tile) {
    REQUIRE(tile);
    TRY(kst_point_check(point.x, point.y));
    const karst_tile holding = {kst_tile_coordinate(point.x), kst_tile_coordinate(point.y)};
    if (!rect_spans(rect_of_all_tiles(), holding)) {
        return FAIL(KARST_ERROR_LIMIT, "the point (%.10g, %.10g) is in no tile; tiles lie within %d of 0", point.x,
                    point.y, KARST_COORD_MAX);
    }
    *tile = holding;
    return KARST_OK;
}

karst_dvec3 karst_tile_point_to_voxels(karst_tile_point point, double height) {
    return (karst_dvec3){point.x + 0.5, height, point.y + 0.5};
}

karst_tile_point karst_tile_point_from_voxels(karst_dvec3 point) {
    return (karst_tile_point){point.x - 0.5, point.z - 0.5};
}
