// Tiles and their projections, against closed forms and as round trips.
#include "support/check.h"
#include "support/random.h"

#include <karst/plane.h>

#include <math.h>

static karst_plane_point projected(karst_tile_space space, double x, double y) {
    karst_plane_point point;
    assert_ok(karst_tile_point_to_plane(&space, (karst_tile_point){x, y}, &point));
    return point;
}

static karst_tile holding(double x, double y) {
    karst_tile tile;
    assert_ok(karst_tile_holding((karst_tile_point){x, y}, &tile));
    return tile;
}

#define assert_pair(pair, first, second) assert_true((pair).x == (first) && (pair).y == (second))

TEST(projections_have_their_closed_forms) {
    karst_tile_space space = {.tile_width = 64, .tile_height = 32, .origin = {100, 10}};
    assert_pair(projected(space, 2, -3), 228, -86);
    space.plane_y = KARST_PLANE_Y_UP;
    assert_pair(projected(space, 2, -3), 228, 106);
    space.tiling = KARST_TILING_ISOMETRIC;
    assert_pair(projected(space, 1, 0), 132, -6);
    space.plane_y = KARST_PLANE_Y_DOWN;
    assert_pair(projected(space, 1, 0), 132, 26);
    assert_pair(projected(space, 0, 1), 68, 26);
    assert_pair(projected(space, -0.5, -0.5), 100, -6);
}

TEST(centres_and_fractional_points_survive_a_round_trip) {
    rng random = {1};
    for (int i = 0; i < 20000; i++) {
        const karst_tile_space space = {i & 1,
                                        i >> 1 & 1,
                                        rng_real(&random, 0.01, 200),
                                        rng_real(&random, 0.01, 200),
                                        {rng_real(&random, -1e4, 1e4), rng_real(&random, -1e4, 1e4)}};
        const int32_t reach = i & 4 ? KARST_COORD_MAX : 20;
        const karst_tile tile = {rng_between(&random, -reach, reach), rng_between(&random, -reach, reach)};
        const double x = tile.x + (i & 8 ? rng_real(&random, -0.499, 0.499) : 0),
                     y = tile.y + (i & 8 ? rng_real(&random, -0.499, 0.499) : 0);
        karst_tile_point back;
        assert_ok(karst_tile_point_from_plane(&space, projected(space, x, y), &back));
        assert_true(fabs(back.x - x) + fabs(back.y - y) < (i & 4 ? 1e-5 : 1e-9));
        assert_pair(holding(back.x, back.y), tile.x, tile.y);
    }
}

TEST(a_tile_is_centred_on_its_integer_and_a_voxel_starts_at_it) {
    assert_pair(holding(-0.5, 0.5), 0, 1);
    assert_pair(holding(nextafter(-0.5, -1), nextafter(0.5, 0)), -1, 0);
    assert_pair(holding(-2.5, -2.51), -2, -3);
    const karst_dvec3 among_voxels = karst_tile_point_to_voxels((karst_tile_point){-3, 7.25}, 9);
    assert_true(among_voxels.x == -2.5 && among_voxels.y == 9 && among_voxels.z == 7.75);
    assert_pair(karst_tile_point_from_voxels(among_voxels), -3, 7.25);
}

TEST(neighbours_come_in_a_fixed_order_within_bounds) {
    const karst_tile expected[] = {{-5, 1}, {-4, 2}, {-5, 3}, {-6, 2}, {-4, 1}, {-4, 3}, {-6, 3}, {-6, 1}};
    karst_tile found[8];
    assert_int_equal(karst_tile_neighbors((karst_tile){-5, 2}, true, NULL, found), 8);
    assert_memory_equal(found, expected, sizeof expected);
    assert_int_equal(karst_tile_neighbors((karst_tile){-5, 2}, false, NULL, found), 4);
    assert_pair(karst_heading_offset(KARST_SOUTH_WEST), -1, 1);
    assert_pair(karst_heading_offset(8), 0, 0);

    const karst_tile_rect bounds = {{0, 9}, {-5, 2}};
    assert_int_equal(karst_tile_neighbors((karst_tile){-5, 2}, true, &bounds, found), 3);
    assert_pair(found[2], -4, 3);
    assert_int_equal(karst_tile_neighbors((karst_tile){KARST_COORD_MAX, 0}, true, NULL, found), 5);
    assert_int_equal(karst_tile_neighbors((karst_tile){INT32_MAX, INT32_MIN}, true, NULL, found), 0);
}

TEST(bad_input_is_named) {
    karst_plane_point on_plane;
    karst_tile_point point;
    karst_tile tile;
    const double sizes[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const karst_tile_space space = {.tile_width = 1, .tile_height = sizes[i]};
        assert_status(karst_tile_point_to_plane(&space, (karst_tile_point){0, 0}, &on_plane), KARST_ERROR_ARGUMENT);
        assert_error_mentions("tile_height");
    }
    const karst_tile_space space = {.tile_width = 1e-6, .tile_height = 1};
    assert_status(karst_tile_point_from_plane(&space, (karst_plane_point){NAN, 0}, &point), KARST_ERROR_ARGUMENT);
    assert_error_mentions("finite");
    assert_status(karst_tile_point_from_plane(&space, (karst_plane_point){1e308, 0}, &point), KARST_ERROR_LIMIT);
    assert_status(karst_tile_holding((karst_tile_point){0, INFINITY}, &tile), KARST_ERROR_ARGUMENT);
    assert_status(karst_tile_holding((karst_tile_point){KARST_COORD_MAX + 0.5, 0}, &tile), KARST_ERROR_LIMIT);
    assert_error_mentions("1073741824");
    assert_status(karst_tile_holding((karst_tile_point){0, -1e300}, &tile), KARST_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(projections_have_their_closed_forms),
        cmocka_unit_test(centres_and_fractional_points_survive_a_round_trip),
        cmocka_unit_test(a_tile_is_centred_on_its_integer_and_a_voxel_starts_at_it),
        cmocka_unit_test(neighbours_come_in_a_fixed_order_within_bounds),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
