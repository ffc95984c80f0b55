// Checks spaces, and the points that go through them.
#include "plane/space.h"

#include "base/error.h"

#include <math.h>

static karst_status check_size(double size, const char *name) {
    if (size >= LEAST_TILE_SIZE && size <= MOST_TILE_SIZE) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the %s is %g; it must be from %g to %g", name, size, LEAST_TILE_SIZE,
                MOST_TILE_SIZE);
}

karst_status kst_space_check(const karst_tile_space *space) {
    if (space->tiling != KARST_TILING_ORTHOGONAL && space->tiling != KARST_TILING_ISOMETRIC)
        return FAIL(KARST_ERROR_ARGUMENT, "the tiling is %d; it must be orthogonal or isometric", space->tiling);
    if (space->plane_y != KARST_PLANE_Y_DOWN && space->plane_y != KARST_PLANE_Y_UP)
        return FAIL(KARST_ERROR_ARGUMENT, "the plane_y is %d; it must be down or up", space->plane_y);
    TRY(check_size(space->tile_width, "tile_width"));
    TRY(check_size(space->tile_height, "tile_height"));
    if (isfinite(space->origin.x) && isfinite(space->origin.y)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the origin is (%g, %g); it must be finite", space->origin.x, space->origin.y);
}

static karst_status check_result(double x, double y, double given_x, double given_y) {
    if (isfinite(x) && isfinite(y)) return KARST_OK;
    return FAIL(KARST_ERROR_LIMIT, "the point (%g, %g) comes out beyond the range of numbers", given_x, given_y);
}

karst_status karst_tile_point_to_plane(const karst_tile_space *space, karst_tile_point point,
                                       karst_plane_point *on_plane) {
    REQUIRE(space);
    REQUIRE(on_plane);
    TRY(kst_space_check(space));
    TRY(kst_point_check(point.x, point.y));
    const karst_plane_point projected = space_project(space, point);
    TRY(check_result(projected.x, projected.y, point.x, point.y));
    *on_plane = projected;
    return KARST_OK;
}

karst_status karst_tile_point_from_plane(const karst_tile_space *space, karst_plane_point on_plane,
                                         karst_tile_point *point) {
    REQUIRE(space);
    REQUIRE(point);
    TRY(kst_space_check(space));
    TRY(kst_point_check(on_plane.x, on_plane.y));
    const karst_tile_point found = space_unproject(space, on_plane);
    TRY(check_result(found.x, found.y, on_plane.x, on_plane.y));
    *point = found;
    return KARST_OK;
}
