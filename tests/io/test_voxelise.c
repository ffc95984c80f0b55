// The shapes that meshes become, against closed forms, flood fills and Karst's own exports.
#include "codec/vox_writer.h"
#include "export_scene.h"
#include "obj_writer.h"
#include "support/allocator.h"

#define PI 3.14159265358979323846

enum { MOST_RINGS = 32 };

typedef enum facing { OUTWARDS, INWARDS, ANY_WAY } facing;

/// A closed mesh of rings round the origin, from which all of it can be seen.
typedef struct globe {
    int rings;
    double roughness; ///< Radii are from 1 less this to 1.
    double snap;      ///< If not 0, coordinates are its multiples, which puts corners and edges on cells' centres.
    facing faces;
    int hole_every; ///< One in this many triangles is left out, if not 0.
} globe;

static karst_dvec3 globe_point(const globe *shape, int ring, int sector, rng *random) {
    const double radius = rng_real(random, 1 - shape->roughness, 1);
    const double down = PI * ring / shape->rings, round_y = PI * sector / shape->rings;
    double at[3] = {radius * sin(down) * cos(round_y), radius * cos(down), radius * sin(down) * sin(round_y)};
    for (int axis = 0; axis < 3 && shape->snap != 0; axis++) at[axis] = round(at[axis] / shape->snap) * shape->snap;
    return (karst_dvec3){at[0], at[1], at[2]};
}

/// It lies in the cube from -1 to 1, which two specks at its corners mark out if `is_framed`.
static void write_globe(const globe *shape, uint64_t seed, bool is_framed) {
    static karst_dvec3 points[MOST_RINGS + 1][2 * MOST_RINGS];
    rng random = {seed};
    const int sectors = 2 * shape->rings;
    for (int ring = 0; ring <= shape->rings; ring++) {
        for (int i = 0; i < sectors; i++)
            points[ring][i] =
                i > 0 && ring % shape->rings == 0 ? points[ring][0] : globe_point(shape, ring, i, &random);
    }
    FILE *file = begin_obj();
    for (int i = 0; i < 2 * sectors * shape->rings; i++) {
        const int ring = i / 2 / sectors, sector = i / 2 % sectors, next = (sector + 1) % sectors;
        const karst_dvec3 second = i % 2 ? points[ring][next] : points[ring + 1][next];
        const karst_dvec3 third = i % 2 ? points[ring + 1][next] : points[ring + 1][sector];
        const bool flips = shape->faces == ANY_WAY ? rng_one_in(&random, 2) : shape->faces == INWARDS;
        if (shape->hole_every && rng_one_in(&random, (uint32_t)shape->hole_every)) continue;
        put_triangle(file, points[ring][sector], flips ? third : second, flips ? second : third);
    }
    for (int end = -1; is_framed && end <= 1; end += 2) {
        const karst_dvec3 speck = {end, end, end};
        put_triangle(file, speck, speck, speck);
    }
    assert_int_equal(fclose(file), 0);
}

/// How many of the cells of a cube at the origin cannot be reached from outside it, by steps through air.
static uint64_t count_enclosed(const karst_grid *grid, int32_t resolution, bool *holds_middle) {
    const int32_t side = resolution + 4, strides[] = {1, -1, side, -side, side * side, -side * side};
    const size_t size = (size_t)side * (size_t)side * (size_t)side;
    karst_voxel *cells = calloc(size, sizeof *cells);
    int32_t *queue = calloc(size, sizeof *queue);
    assert_true(cells && queue);
    assert_ok(karst_grid_read(grid, (karst_box){{-2, -2, -2}, {side - 3, side - 3, side - 3}}, cells, size));
    size_t reached = 1;
    cells[0] = 1;
    for (size_t next = 0; next < reached; next++) {
        for (size_t i = 0; i < COUNT_OF(strides); i++) {
            const int32_t cell = queue[next] + strides[i];
            if (cell < 0 || (size_t)cell >= size || cells[cell]) continue;
            cells[cell] = 1;
            queue[reached++] = cell;
        }
    }
    const int32_t middle = side / 2 * (1 + side + side * side);
    *holds_middle = cells[middle] == KARST_AIR;
    free(queue);
    free(cells);
    return size - reached;
}

TEST(no_flood_leaks_through_a_shell_and_a_solid_is_what_the_shell_encloses) {
    for (uint64_t seed = 0; seed < 48; seed++) {
        rng random = {seed};
        const int32_t resolution = seed % 12 ? rng_between(&random, 20, 40) : rng_between(&random, 65, 70);
        const globe shape = {rng_between(&random, 3, 9), 0.5, seed % 2 ? 1.0 / resolution : 0, (facing)(seed / 2 % 3),
                             0};
        write_globe(&shape, seed, true);
        karst_grid *grid = load_mesh("mesh.obj", (uint32_t)resolution, 0);
        bool holds_middle = false;
        const uint64_t enclosed = count_enclosed(grid, resolution, &holds_middle);
        assert_true(holds_middle);
        karst_grid_destroy(grid);
        if (shape.faces == ANY_WAY) continue;
        // Thin spikes may shut in a few pockets of the outside.
        assert_in_range(count_voxels("mesh.obj", (uint32_t)resolution, KARST_LOAD_SOLID), enclosed - 4, enclosed);
    }
}

static void assert_volume_of_ball(uint32_t resolution, double tolerance) {
    const double share = (double)count_voxels("mesh.obj", resolution, KARST_LOAD_SOLID) / (PI / 6 * pow(resolution, 3));
    if (fabs(share - 1) > tolerance) fail_msg("at resolution %u it has %.4f of the volume", resolution, share);
}

TEST(a_sphere_has_its_volume) {
    static const uint32_t RESOLUTIONS[] = {24, 25, 32, 47, 64, 300};
    write_globe(&(globe){.rings = MOST_RINGS}, 1, false);
    for (size_t i = 0; i < COUNT_OF(RESOLUTIONS); i++) assert_volume_of_ball(RESOLUTIONS[i], 0.02);
    write_globe(&(globe){.rings = MOST_RINGS, .faces = INWARDS}, 1, false);
    assert_volume_of_ball(32, 0.02);
}

TEST(holes_do_not_drain_a_solid) {
    write_globe(&(globe){.rings = MOST_RINGS, .hole_every = 30}, 2, false);
    assert_volume_of_ball(150, 0.01);
    FILE *file = begin_obj();
    put_box(file, (karst_dvec3){0, 0, 0}, (karst_dvec3){200, 200, 200}, 1 << 2);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(count_voxels("mesh.obj", 200, KARST_LOAD_SOLID), 200 * 200 * 200);
}

TEST(overlapping_parts_unite_and_a_cavity_stays) {
    FILE *file = begin_obj();
    put_box(file, (karst_dvec3){0, 0, 0}, (karst_dvec3){70, 70, 70}, 0);
    put_box(file, (karst_dvec3){30, 30, 30}, (karst_dvec3){100, 100, 100}, 0);
    put_box(file, (karst_dvec3){20, 20, 20}, (karst_dvec3){10, 10, 10}, 0);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(count_voxels("mesh.obj", 100, KARST_LOAD_SOLID), 2 * 70 * 70 * 70 - 40 * 40 * 40 - 10 * 10 * 10);
}

TEST(a_wire_thinner_than_a_voxel_is_unbroken) {
    FILE *file = begin_obj();
    put_triangle(file, (karst_dvec3){0, 0, 0}, (karst_dvec3){0, 0.1, 0}, (karst_dvec3){150, 37, 81});
    assert_int_equal(fclose(file), 0);
    karst_grid *grid = load_mesh("mesh.obj", 150, 0);
    for (int32_t x = 0; x < 150; x++) {
        karst_voxel layer[3 * 3], any = KARST_AIR;
        const int32_t y = x * 37 / 150, z = x * 81 / 150;
        assert_ok(karst_grid_read(grid, (karst_box){{x, y - 1, z - 1}, {x, y + 1, z + 1}}, layer, COUNT_OF(layer)));
        for (size_t i = 0; i < COUNT_OF(layer); i++) any |= layer[i];
        assert_true(any);
    }
    assert_in_range(karst_grid_count(grid), 150, 200);
    karst_grid_destroy(grid);
}

TEST(the_longest_side_has_the_resolution_even_between_tips) {
    write_globe(&(globe){.rings = 2}, 1, false);
    for (uint32_t resolution = 1; resolution < 12; resolution++) {
        karst_grid *grid = load_mesh("mesh.obj", resolution, 0);
        karst_box bounds;
        assert_ok(karst_grid_bounds(grid, &bounds));
        assert_int_equal(bounds.min.x, 0);
        assert_int_equal(bounds.max.x, resolution - 1);
        karst_grid_destroy(grid);
    }
}

TEST(a_flat_mesh_is_one_voxel_thick) {
    write_text("mesh.obj", "v 0 5 0\nv 4 5 0\nv 4 5 2\nv 0 5 2\nf 1 2 3 4\n");
    assert_int_equal(count_voxels("mesh.obj", 80, 0), 80 * 40);
    assert_int_equal(count_voxels("mesh.obj", 80, KARST_LOAD_SOLID), 80 * 40);
}

TEST(exports_come_back_as_the_same_voxels) {
    for (size_t i = 0; i < 2 * COUNT_OF(MESH_PATHS); i++) {
        karst_grid *lump = make_lump((karst_ivec3){0, 0, 0}, i);
        assert_ok(karst_grid_set(lump, (karst_ivec3){69, 3, 3}, KARST_RGB(1, 2, 3), NULL));
        const char *path = MESH_PATHS[i / 2];
        assert_ok(karst_grid_save(lump, path, KARST_DESC(karst_save_desc, .flags = i % 2 ? KARST_SAVE_WATERTIGHT : 0)));
        karst_grid *shell = load_mesh(path, 70, 0);
        for (int32_t cell = 0; cell < 70 * LUMP_SIDE * LUMP_SIDE; cell++) {
            const int32_t x = cell % 70, y = cell / 70 % LUMP_SIDE, z = cell / 70 / LUMP_SIDE;
            const bool is_buried = voxel_at(lump, x - 1, y, z) && voxel_at(lump, x + 1, y, z) &&
                                   voxel_at(lump, x, y - 1, z) && voxel_at(lump, x, y + 1, z) &&
                                   voxel_at(lump, x, y, z - 1) && voxel_at(lump, x, y, z + 1);
            assert_int_equal(voxel_at(shell, x, y, z), is_buried ? KARST_AIR : voxel_at(lump, x, y, z));
        }
        assert_int_equal(count_voxels(path, 70, KARST_LOAD_SOLID), karst_grid_count(lump));
        karst_grid_destroy(shell);
        karst_grid_destroy(lump);
    }
}

TEST(a_solid_needs_memory_only_for_its_surface) {
    FILE *file = begin_obj();
    put_box(file, (karst_dvec3){0, 0, 0}, (karst_dvec3){1, 1, 1}, 0);
    assert_int_equal(fclose(file), 0);
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_grid *grid = NULL;
    const karst_load_desc *desc =
        KARST_DESC(karst_load_desc, .resolution = 400, .flags = KARST_LOAD_SOLID, .allocator = &allocator.interface);
    assert_ok(karst_grid_load("mesh.obj", desc, &grid));
    assert_int_equal(karst_grid_count(grid), 400 * 400 * 400);
    assert_in_range(allocator.peak_bytes, 1, 400 * 400 * 400 / 5);
    karst_grid_destroy(grid);
}

TEST(a_box_has_the_voxels_that_the_whole_has_there_and_costs_only_its_share) {
    enum { RESOLUTION = 200 };
    write_globe(&(globe){.rings = 6, .roughness = 0.4, .hole_every = 20}, 7, false);
    rng random = {7};
    for (uint32_t flags = 0; flags <= KARST_LOAD_SOLID; flags += KARST_LOAD_SOLID) {
        karst_grid *whole = load_mesh("mesh.obj", RESOLUTION, flags), *part, *expected;
        for (int round = 0; round < 4; round++) {
            const karst_ivec3 low = {rng_between(&random, 50, 140), rng_between(&random, 50, 140),
                                     rng_between(&random, 50, 140)};
            const karst_box box = {low, {low.x + 45, low.y + 45, low.z + 45}};
            assert_ok(karst_grid_load(
                "mesh.obj", KARST_DESC(karst_load_desc, .resolution = RESOLUTION, .flags = flags, .box = &box), &part));
            assert_ok(karst_grid_copy(whole, &box, &expected));
            assert_same_voxels(part, expected);
            karst_grid_destroy(expected);
            karst_grid_destroy(part);
        }
        karst_grid_destroy(whole);
    }
    karst_grid *middle;
    assert_ok(karst_grid_load("mesh.obj",
                              KARST_DESC(karst_load_desc, .resolution = 4096, .max_bytes = 1 << 20,
                                         .box = &(karst_box){{2000, 2000, 0}, {2010, 2010, 4096}}),
                              &middle));
    assert_true(karst_grid_count(middle) > 0);
    karst_grid_destroy(middle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(no_flood_leaks_through_a_shell_and_a_solid_is_what_the_shell_encloses),
        scratch_test(a_sphere_has_its_volume),
        scratch_test(holes_do_not_drain_a_solid),
        scratch_test(overlapping_parts_unite_and_a_cavity_stays),
        scratch_test(a_wire_thinner_than_a_voxel_is_unbroken),
        scratch_test(the_longest_side_has_the_resolution_even_between_tips),
        scratch_test(a_flat_mesh_is_one_voxel_thick),
        scratch_test(exports_come_back_as_the_same_voxels),
        scratch_test(a_box_has_the_voxels_that_the_whole_has_there_and_costs_only_its_share),
        scratch_test(a_solid_needs_memory_only_for_its_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
