// Where a .vox file puts its voxels: axes, orientations, the scene graph and animation.
#include "support/check.h"
#include "support/random.h"
#include "vox_writer.h"

#include <karst/edit.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct dot {
    int32_t x, y, z; ///< In the file's axes.
    karst_voxel value;
} dot;

/// Checks that a frame holds these voxels and no others.
#define assert_shows(file, frame, ...)                                                                                 \
    check_dots(file, frame, (const dot[]){__VA_ARGS__}, sizeof((const dot[]){__VA_ARGS__}) / sizeof(dot))

static void check_dots(const vox_writer *file, uint32_t frame, const dot *dots, size_t count) {
    karst_grid *grid = vox_import(file, frame);
    assert_int_equal(karst_grid_count(grid), count);
    for (size_t i = 0; i < count; i++) assert_int_equal(vox_get(grid, dots[i].x, dots[i].y, dots[i].z), dots[i].value);
    karst_grid_destroy(grid);
}

static void z_up_becomes_y_up_by_a_rotation(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    const vox_voxel tripod[] = {{3, 0, 0, RED_INDEX}, {0, 3, 0, WHITE_INDEX}, {0, 0, 3, BLUE_INDEX}};
    vox_model(&file, (karst_ivec3){4, 4, 4}, tripod, 3);
    karst_grid *grid = vox_import(&file, 0);
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){3, 0, -1}), RED);
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){0, 0, -4}), WHITE);
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){0, 3, -1}), BLUE);
    karst_grid_destroy(grid);
    vox_end(&file);
}

static void a_mirrored_model_of_odd_size_turns_about_its_centre(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    const vox_voxel row[] = {{0, 0, 0, RED_INDEX}, {1, 0, 0, WHITE_INDEX}, {2, 0, 0, BLUE_INDEX}};
    vox_model(&file, (karst_ivec3){3, 1, 1}, row, 3);
    vox_instance(&file, 0, 0, "_r=20");
    assert_shows(&file, 0, {0, 0, 0, RED}, {-1, 0, 0, WHITE}, {-2, 0, 0, BLUE});
    vox_end(&file);
}

/// A transform as a matrix and a vector, and as the text of a key.
typedef struct motion {
    double matrix[3][3], translation[3];
    char key[64];
} motion;

static motion make_motion(uint32_t orientation, rng *random) {
    static const int COLUMNS[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const int *columns = COLUMNS[orientation / 8];
    motion made = {0};
    for (int row = 0; row < 3; row++) {
        made.matrix[row][columns[row]] = orientation >> row & 1 ? -1 : 1;
        made.translation[row] = rng_between(random, -300, 300);
    }
    (void)snprintf(made.key, sizeof made.key, "_r=%d;_t=%.0f %.0f %.0f",
                   columns[0] | columns[1] << 2 | (int)(orientation % 8) << 4, made.translation[0], made.translation[1],
                   made.translation[2]);
    return made;
}

static void apply(const motion *by, double point[3]) {
    double result[3];
    for (int row = 0; row < 3; row++) {
        result[row] = by->translation[row];
        for (int column = 0; column < 3; column++) result[row] += by->matrix[row][column] * point[column];
    }
    memcpy(point, result, sizeof result);
}

static void check_orientation(uint32_t orientation, rng *random) {
    enum { VOXELS = 100 };
    const karst_ivec3 size = {rng_between(random, 1, 256), rng_between(random, 1, 256), rng_between(random, 1, 9)};
    const motion inner = make_motion(orientation, random);
    const motion outer = make_motion(rng_below(random, 48), random);
    karst_grid *expected = NULL;
    assert_ok(karst_grid_create(NULL, &expected));
    vox_voxel voxels[VOXELS];
    for (int i = 0; i < VOXELS; i++) {
        const vox_voxel voxel = {(uint8_t)rng_below(random, (uint32_t)size.x),
                                 (uint8_t)rng_below(random, (uint32_t)size.y),
                                 (uint8_t)rng_below(random, (uint32_t)size.z), i % 2 ? RED_INDEX : BLUE_INDEX};
        double centre[3] = {voxel.x + 0.5 - floor(size.x / 2.0), voxel.y + 0.5 - floor(size.y / 2.0),
                            voxel.z + 0.5 - floor(size.z / 2.0)};
        apply(&inner, centre);
        apply(&outer, centre);
        const karst_ivec3 cell = {(int32_t)floor(centre[0]), (int32_t)floor(centre[2]), (int32_t)floor(-centre[1])};
        assert_ok(karst_grid_set(expected, cell, i % 2 ? RED : BLUE, NULL));
        voxels[i] = voxel;
    }
    vox_writer file = vox_begin(150);
    vox_model(&file, size, voxels, VOXELS);
    vox_transform(&file, 0, 1, outer.key);
    vox_group(&file, 1, 2, 0, 1);
    vox_instance(&file, 2, 0, inner.key);
    karst_grid *grid = vox_import(&file, 0);
    assert_same_voxels(grid, expected);
    karst_grid_destroy(grid);
    karst_grid_destroy(expected);
    vox_end(&file);
}

static void all_48_orientations_nest_like_matrices(void **state) {
    (void)state;
    rng random = {48};
    for (uint32_t round = 0; round < 2 * 48; round++) check_orientation(round % 48, &random);
}

static void the_version_decides_which_instance_wins_an_overlap(void **state) {
    (void)state;
    for (uint32_t version = 150; version <= 200; version += 50) {
        vox_writer file = vox_begin(version);
        vox_dot(&file, RED_INDEX);
        vox_dot(&file, BLUE_INDEX);
        vox_transform(&file, 0, 1, "");
        vox_group(&file, 1, 2, 2, 2);
        vox_instance(&file, 2, 0, "");
        vox_instance(&file, 4, 1, "");
        assert_shows(&file, 0, {0, 0, 0, version == 150 ? BLUE : RED});
        vox_end(&file);
    }
}

static void index_zero_is_air_and_erases_nothing(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    const vox_voxel voxels[] = {{0, 0, 0, RED_INDEX}, {0, 0, 0, 0}, {9, 9, 9, 0}};
    vox_model(&file, (karst_ivec3){10, 10, 10}, voxels, 3);
    assert_shows(&file, 0, {0, 0, 0, RED});
    vox_end(&file);
}

static void hiding_is_inherited_from_nodes_and_layers(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    vox_dot(&file, RED_INDEX);
    vox_transform(&file, 0, 1, "");
    vox_group(&file, 1, 2, 1, 4);
    static const char *const ATTRIBUTES[] = {"_hidden=1", "_hidden=0", "", ""};
    static const char *const KEYS[] = {"_t=0 0 0", "_t=1 0 0", "_t=2 0 0", "_t=3 0 0"};
    static const int32_t LAYERS[] = {0, 0, 7, 99};
    for (int32_t i = 0; i < 4; i++) {
        vox_keyed_transform(&file, 2 + i, ATTRIBUTES[i], 10, LAYERS[i], 1);
        vox_put_dict(&file, KEYS[i]);
    }
    vox_group(&file, 10, 11, 0, 1);
    vox_instance(&file, 11, 0, "");
    vox_attributes(&file, "LAYR", 0, "_hidden=0");
    vox_attributes(&file, "LAYR", 7, "_name=off;_hidden=1");
    assert_shows(&file, 0, {1, 0, 0, RED}, {3, 0, 0, RED});
    vox_end(&file);
}

static void nodes_come_in_any_order_and_models_may_be_empty(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    vox_shape(&file, 0, 1);
    vox_instance(&file, 2000000000, 0, "");
    vox_transform(&file, 7, 0, "_t=5 6 7");
    vox_group(&file, 3, 7, 2000000000 - 7, 2);
    vox_transform(&file, 40, 3, "_t=10 0 0");
    vox_model(&file, (karst_ivec3){0, 0, 0}, NULL, 0);
    vox_dot(&file, BLUE_INDEX);
    assert_shows(&file, 0, {15, 6, 7, BLUE});
    vox_end(&file);
}

static void voxels_outside_the_declared_size_are_kept(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    vox_model(&file, (karst_ivec3){2, 2, 2}, &(vox_voxel){255, 2, 0, RED_INDEX}, 1);
    vox_instance(&file, 0, 0, "_t=100 0 0");
    assert_shows(&file, 0, {354, 1, -1, RED});
    vox_end(&file);
}

static void models_reach_the_ends_of_the_grid_and_no_farther(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    vox_dot(&file, RED_INDEX);
    vox_instance(&file, 0, 0, "_t=1073741824 0 -1073741824");
    assert_shows(&file, 0, {KARST_COORD_MAX, 0, -KARST_COORD_MAX, RED});
    vox_transform(&file, 5, 0, "_t=1 0 0");
    vox_assert_refused(&file, KARST_ERROR_LIMIT, "1073741825 voxels from the origin");
}

static void without_a_graph_the_models_are_frames(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    vox_chunk(&file, "PACK");
    vox_put_int(&file, 2);
    vox_model(&file, (karst_ivec3){8, 8, 8}, &(vox_voxel){1, 2, 3, RED_INDEX}, 1);
    vox_dot(&file, BLUE_INDEX);
    assert_shows(&file, 0, {1, 2, 3, RED});
    assert_shows(&file, 1, {0, 0, 0, BLUE});
    assert_shows(&file, UINT32_MAX, {0, 0, 0, BLUE});
    vox_end(&file);
}

static void position_moves_between_keys_while_orientation_holds(void **state) {
    (void)state;
    vox_writer file = vox_begin(200);
    vox_dot(&file, RED_INDEX);
    vox_keyed_transform(&file, 0, "", 1, -1, 3);
    vox_put_dict(&file, "_f=10;_t=100 -10 0;_r=20");
    vox_put_dict(&file, "_f=2;_t=20 0 0");
    vox_put_dict(&file, "_f=20;_t=0 0 50");
    vox_shape(&file, 1, 0);
    assert_shows(&file, 0, {20, 0, 0, RED});
    assert_shows(&file, 5, {50, -3, 0, RED});
    assert_shows(&file, 10, {99, -10, 0, RED});
    assert_shows(&file, 15, {49, -5, 25, RED});
    assert_shows(&file, UINT32_MAX, {0, 0, 50, RED});
    vox_end(&file);
}

static void a_shape_shows_the_model_of_its_latest_key(void **state) {
    (void)state;
    vox_writer file = vox_begin(200);
    vox_dot(&file, RED_INDEX);
    vox_dot(&file, BLUE_INDEX);
    vox_transform(&file, 0, 1, "");
    vox_attributes(&file, "nSHP", 1, "");
    vox_put_int(&file, 2);
    vox_put_int(&file, 1);
    vox_put_dict(&file, "_f=0");
    vox_put_int(&file, 0);
    vox_put_dict(&file, "_f=4");
    assert_shows(&file, 3, {0, 0, 0, BLUE});
    assert_shows(&file, 4, {0, 0, 0, RED});
    assert_shows(&file, 900, {0, 0, 0, RED});
    vox_end(&file);
}

static void a_careless_size_of_main_and_unknown_chunks_do_no_harm(void **state) {
    (void)state;
    vox_writer file = vox_begin(150);
    vox_chunk(&file, "NEWS");
    vox_put(&file, "odd", 3);
    vox_dot(&file, RED_INDEX);
    static const uint32_t SIZES[] = {0, 12, 0x7FFFFF, UINT32_MAX};
    for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
        memcpy(file.bytes + 16, &SIZES[i], sizeof *SIZES);
        assert_shows(&file, 0, {0, 0, 0, RED});
    }
    vox_end(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(z_up_becomes_y_up_by_a_rotation),
        cmocka_unit_test(a_mirrored_model_of_odd_size_turns_about_its_centre),
        cmocka_unit_test(all_48_orientations_nest_like_matrices),
        cmocka_unit_test(the_version_decides_which_instance_wins_an_overlap),
        cmocka_unit_test(index_zero_is_air_and_erases_nothing),
        cmocka_unit_test(hiding_is_inherited_from_nodes_and_layers),
        cmocka_unit_test(nodes_come_in_any_order_and_models_may_be_empty),
        cmocka_unit_test(voxels_outside_the_declared_size_are_kept),
        cmocka_unit_test(models_reach_the_ends_of_the_grid_and_no_farther),
        cmocka_unit_test(without_a_graph_the_models_are_frames),
        cmocka_unit_test(position_moves_between_keys_while_orientation_holds),
        cmocka_unit_test(a_shape_shows_the_model_of_its_latest_key),
        cmocka_unit_test(a_careless_size_of_main_and_unknown_chunks_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
