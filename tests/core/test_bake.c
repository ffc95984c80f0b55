// Baked light: against closed forms and path-traced pictures, and a baker against fresh bakes.
#include "grids.h"
#include "support/allocator.h"
#include "support/check.h"

#include <karst/karst.h>

#include <math.h>

static const karst_voxel grey = KARST_RGB(188, 188, 188);
static const double grey_albedo = 0.5029;

#define BAKE(...) KARST_DESC(karst_baker_desc, __VA_ARGS__)
#define UPDATE(...) KARST_DESC(karst_baker_update_desc, __VA_ARGS__)

static void fill(karst_grid *grid, karst_ivec3 from, karst_ivec3 to, karst_voxel value) {
    assert_ok(karst_grid_fill_box(grid, from, to, value, NULL));
}

/// Walls one voxel thick around a box of air.
static void build_room(karst_grid *grid, karst_ivec3 low, karst_ivec3 high) {
    fill(grid, (karst_ivec3){low.x - 1, low.y - 1, low.z - 1}, (karst_ivec3){high.x + 1, high.y + 1, high.z + 1}, grey);
    fill(grid, low, high, KARST_AIR);
}

static karst_voxel add_lamp(karst_grid *grid, float emission) {
    uint32_t material;
    assert_ok(karst_blocks_add_material(karst_grid_blocks(grid), KARST_DESC(karst_material, .emission = emission),
                                        &material));
    return KARST_VOXEL(material, 255, 230, 200);
}

static karst_environment sun_at(float azimuth, float elevation) {
    karst_environment day = {.struct_size = sizeof day};
    assert_ok(karst_environment_init(&day));
    day.sun_azimuth = azimuth;
    day.sun_elevation = elevation;
    day.fog_distance = day.exposure = 0;
    return day;
}

static karst_environment plain_light(float sun, float sky) {
    karst_environment plain = sun_at(0, 30);
    plain.sky = KARST_SKY_PLAIN;
    plain.sun_strength = sun;
    plain.sky_strength = sky;
    for (size_t i = 0; i < 3; i++) plain.sun_color[i] = plain.sky_color[i] = 1;
    return plain;
}

static void assert_near(double found, double expected, double share) {
    if (!(fabs(found - expected) <= share * expected)) fail_msg("found %g, but expected %g", found, expected);
}

typedef struct lit_mesh {
    karst_mesh *mesh;
    float *light;
} lit_mesh;

static lit_mesh bake_box(const karst_grid *grid, karst_box box, const karst_mesh_desc *profile,
                         const karst_baker_desc *desc) {
    lit_mesh made;
    assert_ok(karst_grid_mesh(grid, box, profile, &made.mesh));
    made.light = calloc(made.mesh->vertex_count, 3 * sizeof *made.light);
    assert_ok(karst_bake_mesh(grid, made.mesh, desc, made.light));
    return made;
}

static void free_lit(lit_mesh *made) {
    karst_mesh_destroy(made->mesh);
    free(made->light);
}

TEST(points_match_closed_forms_anywhere_in_the_world) {
    karst_grid *grid = new_grid(NULL);
    const int32_t far = 1000000000;
    const karst_voxel black = KARST_RGB(0, 0, 0);
    fill(grid, (karst_ivec3){far - 5, 10, -5}, (karst_ivec3){far + 4, 10, 4}, black);
    fill(grid, (karst_ivec3){-9, -1, -9}, (karst_ivec3){9, -1, 9}, black);
    const karst_bake_point points[] = {{{0, 0, 0}, {0, 7, 0}, 0},
                                       {{far, 0, 0}, {0, 1, 0}, 0},
                                       {{far, 0, 17.3}, {0, 0, -1}, 0},
                                       {{0, -0.5, 0}, {0, 1, 0}, 0}};
    float light[COUNT_OF(points)][3];
    karst_environment about = plain_light(0, 1);
    assert_ok(
        karst_bake_points(grid, points, COUNT_OF(points), BAKE(.environment = &about, .samples = 8192), light[0]));
    assert_near(light[0][1], 1, 0.01);
    const double root = sqrt(1.25), hidden = 4 / 3.14159265 * 0.5 / root * atan(0.5 / root); // By the square above it.
    assert_near(light[1][1], 1 - hidden, 0.015);
    assert_true(light[3][1] == 0);

    about = plain_light(2, 0);
    assert_ok(karst_bake_points(grid, points, COUNT_OF(points), BAKE(.environment = &about), light[0]));
    assert_near(light[0][1], 2 * 0.5, 0.01);
    assert_true(light[2][1] == 0); // In the square's shadow.
    assert_ok(karst_bake_points(grid, points, 1, BAKE(.environment = &about, .flags = KARST_BAKE_NO_SUN), light[0]));
    assert_true(light[0][1] == 0);
    karst_grid_destroy(grid);
}

enum { FLOOR = 16 };

/// Shades the floor at y = 0 as a rasteriser would, a pixel to a cell, from the corners of simple quads.
static void rasterise_floor(const lit_mesh *made, double shown[FLOOR][FLOOR][3]) {
    for (uint32_t i = 0; i < made->mesh->vertex_count; i++) {
        const karst_mesh_vertex *vertex = &made->mesh->vertices[i];
        if (vertex->normal[1] != 1 || vertex->position[1] != 1) continue;
        for (uint32_t c = 0; c < 3; c++)
            shown[vertex->identity.cell[2]][vertex->identity.cell[0]][c] += grey_albedo * made->light[3 * i + c] / 4;
    }
}

/// The root mean square of the differences, over the mean, where the floor is bare.
static double floor_error(const karst_grid *grid, const karst_environment *about) {
    static float traced[FLOOR][FLOOR][3];
    karst_renderer *renderer;
    assert_ok(karst_renderer_create(NULL, &renderer));
    assert_ok(karst_renderer_draw(
        renderer, grid,
        KARST_DESC(karst_camera, .projection = KARST_ORTHOGRAPHIC, .eye = {FLOOR / 2.0, 0.5, FLOOR / 2.0},
                   .target = {FLOOR / 2.0, 0, FLOOR / 2.0}, .view_height = FLOOR),
        KARST_DESC(karst_picture, .mode = KARST_RENDER_PATH, .width = FLOOR, .height = FLOOR, .samples = 256,
                   .flags = KARST_PICTURE_NO_DENOISE, .environment = about, .radiance = traced[0][0])));
    karst_renderer_destroy(renderer);

    lit_mesh made = bake_box(grid, (karst_box){{0, -1, 0}, {FLOOR - 1, -1, FLOOR - 1}},
                             KARST_DESC(karst_mesh_desc, .mesher = KARST_MESHER_SIMPLE), BAKE(.environment = about));
    double shown[FLOOR][FLOOR][3] = {{{0}}}, squares = 0, sum = 0, count = 0;
    rasterise_floor(&made, shown);
    free_lit(&made);
    for (int32_t i = 0; i < FLOOR * FLOOR * 3; i++) {
        const int32_t z = i / 3 / FLOOR, x = i / 3 % FLOOR;
        if (karst_grid_get(grid, (karst_ivec3){x, 0, z})) continue;
        squares += pow(shown[z][x][i % 3] - traced[z][x][i % 3], 2);
        sum += traced[z][x][i % 3];
        count++;
    }
    assert_true(sum > 0.02 * count);
    return sqrt(squares / count) / (sum / count);
}

TEST(a_floor_outdoors_is_within_15_percent_of_path) {
    karst_grid *grid = new_grid(NULL);
    fill(grid, (karst_ivec3){-8, -1, -8}, (karst_ivec3){23, -1, 23}, grey);
    fill(grid, (karst_ivec3){3, 0, 4}, (karst_ivec3){6, 5, 9}, KARST_RGB(220, 60, 40));
    fill(grid, (karst_ivec3){9, 6, 10}, (karst_ivec3){14, 6, 15}, grey);
    const karst_environment about = sun_at(-60, 40);
    assert_true(floor_error(grid, &about) < 0.15);
    karst_grid_destroy(grid);
}

TEST(a_floor_under_a_lamp_is_within_15_percent_of_path) {
    karst_grid *grid = new_grid(NULL);
    build_room(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){FLOOR - 1, 7, FLOOR - 1});
    fill(grid, (karst_ivec3){9, 0, 4}, (karst_ivec3){10, 3, 9}, KARST_RGB(60, 200, 90));
    fill(grid, (karst_ivec3){4, 6, 7}, (karst_ivec3){4, 6, 7}, add_lamp(grid, 60));
    const karst_environment about = sun_at(-60, 40);
    assert_true(floor_error(grid, &about) < 0.15);
    karst_grid_destroy(grid);
}

/// Whether a vertex of the test below faces into the part of its room where x < z.
static bool is_in_the_dark(const karst_grid *grid, const karst_mesh *mesh, const karst_mesh_identity *whose) {
    const karst_ivec3 out = karst_face_normal(whose->face), min = mesh->section.min;
    const karst_ivec3 front = {min.x + whose->cell[0] + out.x, min.y + whose->cell[1] + out.y,
                               min.z + whose->cell[2] + out.z};
    return !karst_grid_get(grid, front) && front.x >= 0 && front.x < front.z && front.z < 8 && front.y >= 0 &&
           front.y < 4;
}

TEST(no_light_leaks_through_a_thin_wall_even_a_diagonal_one) {
    karst_grid *grid = new_grid(NULL);
    build_room(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){7, 3, 7});
    for (int32_t i = 0; i < 8; i++) fill(grid, (karst_ivec3){i, 0, i}, (karst_ivec3){i, 3, i}, grey);
    fill(grid, (karst_ivec3){6, 2, 1}, (karst_ivec3){6, 2, 1}, add_lamp(grid, 1000));
    const uint32_t size = sizeof(karst_mesh_desc);
    const karst_mesh_desc profiles[] = {{size, .mesher = KARST_MESHER_GREEDY},
                                        {size, .mesher = KARST_MESHER_SIMPLE},
                                        {size, .max_quad_side = 2, .flags = KARST_MESH_WATERTIGHT},
                                        {size, .mesher = KARST_MESHER_SMOOTH}};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        lit_mesh made = bake_box(grid, (karst_box){{-2, -2, -2}, {9, 9, 9}}, &profiles[i], BAKE(.samples = 16));
        const bool is_smooth = profiles[i].mesher == KARST_MESHER_SMOOTH;
        uint32_t dark = 0, lit = 0;
        for (uint32_t v = 0; v < made.mesh->vertex_count; v++) {
            const float *at = made.mesh->vertices[v].position; // A smooth wall is pinched to nothing on the diagonal.
            const bool is_dark = is_in_the_dark(grid, made.mesh, &made.mesh->vertices[v].identity);
            if (is_dark && (!is_smooth || at[2] - at[0] > 0.5F)) assert_true(made.light[(size_t)3 * v] == 0);
            dark += is_dark;
            lit += made.light[(size_t)3 * v] > 0;
        }
        assert_true(dark > 40);
        assert_true(lit > 0.9 * (made.mesh->vertex_count - dark));
        free_lit(&made);
    }
    karst_grid_destroy(grid);
}

TEST(small_quads_cover_the_same_faces_in_aligned_squares) {
    karst_grid *grid = new_grid(NULL);
    fill(grid, (karst_ivec3){1, 0, 0}, (karst_ivec3){10, 6, 12}, grey);
    const uint32_t expected[5] = {6, 2 * (10 * 7 + 7 * 13 + 13 * 10), 2 * (6 * 4 + 4 * 7 + 7 * 6), 0,
                                  2 * (3 * 2 + 2 * 4 + 4 * 3)};
    for (uint32_t side = 0; side < COUNT_OF(expected); side++) {
        karst_mesh *mesh;
        const karst_status status =
            karst_grid_mesh(grid, (karst_box){{0, 0, 0}, {15, 15, 15}},
                            KARST_DESC(karst_mesh_desc, .max_quad_side = side, .flags = KARST_MESH_PACKED), &mesh);
        assert_status(status, expected[side] ? KARST_OK : KARST_ERROR_ARGUMENT);
        if (status != KARST_OK) continue;
        assert_int_equal(mesh->quad_count, expected[side]);
        uint64_t area = 0;
        for (uint32_t i = 0; i < mesh->quad_count; i++)
            area += ((mesh->quads[i] >> 30 & 63) + 1) * ((mesh->quads[i] >> 36 & 63) + 1);
        assert_int_equal(area, expected[1]);
        assert_status(karst_bake_mesh(grid, mesh, NULL, (float[3]){0}), KARST_ERROR_UNSUPPORTED);
        karst_mesh_destroy(mesh);
    }
    karst_grid_destroy(grid);
}

TEST(threads_and_the_layout_of_a_mesh_change_nothing) {
    karst_grid *grid = new_grid(NULL);
    assert_ok(karst_grid_fill_ball(grid, (karst_ivec3){0, 0, 0}, 5, grey, NULL));
    fill(grid, (karst_ivec3){3, 4, 3}, (karst_ivec3){3, 4, 3}, add_lamp(grid, 9));
    karst_pool *pool;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 3), &pool));
    const karst_box box = {{-6, -6, -6}, {6, 6, 6}};
    lit_mesh one = bake_box(grid, box, NULL, BAKE(.samples = 16));
    lit_mesh other = bake_box(grid, box, KARST_DESC(karst_mesh_desc, .flags = KARST_MESH_INDEX16 | KARST_MESH_SEPARATE),
                              BAKE(.samples = 16, .tasks = karst_pool_tasks(pool)));
    lit_mesh reseeded = bake_box(grid, box, NULL, BAKE(.samples = 16, .seed = 1));
    assert_memory_equal(one.light, other.light, 3 * sizeof(float) * one.mesh->vertex_count);
    assert_memory_not_equal(one.light, reseeded.light, 3 * sizeof(float) * one.mesh->vertex_count);
    free_lit(&one);
    free_lit(&other);
    free_lit(&reseeded);
    karst_pool_destroy(pool);
    karst_grid_destroy(grid);
}

enum { MOST_SECTIONS = 256, SAMPLES = 16 };

typedef struct hosted {
    karst_mesh_event meshed;
    karst_baker_event lit;
    bool is_new; ///< Its light came in the last frame.
} hosted;

/// A mesh cache and its baker, and what their events have said.
typedef struct host {
    karst_grid *grid;
    karst_mesh_cache *cache;
    karst_baker *baker;
    karst_environment about;
    hosted sections[MOST_SECTIONS];
    size_t count;
} host;

static host *open_host(karst_environment about, const karst_allocator *allocator) {
    host *app = calloc(1, sizeof *app);
    assert_non_null(app);
    app->grid = new_grid(NULL);
    app->about = about;
    assert_ok(karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .section_side = 16), &app->cache));
    assert_ok(karst_mesh_cache_add_profile(app->cache, KARST_DESC(karst_mesh_desc, .max_quad_side = 4), NULL));
    assert_ok(karst_baker_create(BAKE(.samples = SAMPLES, .allocator = allocator, .environment = &about), &app->baker));
    return app;
}

static void close_host(host *app) {
    karst_grid_destroy(app->grid);
    karst_mesh_cache_destroy(app->cache);
    karst_baker_destroy(app->baker);
    free(app);
}

static hosted *section_with(host *app, uint64_t id) {
    for (size_t i = 0; i < app->count; i++) {
        if (app->sections[i].meshed.id == id) return &app->sections[i];
    }
    assert_true(app->count < MOST_SECTIONS);
    return &app->sections[app->count++];
}

static void follow_meshes(host *app) {
    assert_ok(karst_mesh_cache_flush(app->cache, app->grid));
    for (karst_mesh_event event; karst_mesh_cache_poll(app->cache, &event);) {
        if (karst_baker_follow(app->baker, &event) == KARST_ERROR_MEMORY)
            assert_ok(karst_baker_follow(app->baker, &event));
        hosted *known = section_with(app, event.id);
        *known = event.mesh ? (hosted){.meshed = event} : app->sections[--app->count];
    }
}

/// Gives how many sections got new light.
static size_t take_light(host *app) {
    size_t count = 0;
    for (size_t i = 0; i < app->count; i++) app->sections[i].is_new = false;
    for (karst_baker_event event; karst_baker_poll(app->baker, &event); count++) {
        hosted *known = section_with(app, event.id);
        assert_non_null(known->meshed.mesh);
        assert_int_equal(event.revision, known->meshed.revision);
        assert_int_equal(event.vertex_count, known->meshed.mesh->vertex_count);
        *known = (hosted){known->meshed, event, true};
    }
    return count;
}

static size_t run_frame(host *app, const karst_baker_update_desc *desc) {
    follow_meshes(app);
    assert_ok(karst_baker_update(app->baker, app->grid, desc));
    return take_light(app);
}

static const hosted *section_at(const host *app, int32_t x, int32_t y, int32_t z) {
    for (size_t i = 0; i < app->count; i++) {
        const karst_ivec3 min = app->sections[i].meshed.mesh->section.min;
        if (min.x == (x & -16) && min.y == (y & -16) && min.z == (z & -16)) return &app->sections[i];
    }
    fail();
    return NULL;
}

static karst_baker_stats stats_of_baker(const host *app) {
    karst_baker_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_baker_measure(app->baker, &stats));
    return stats;
}

/// What has just been baked must be exact. Each other section may be off, on average, by this share of its light.
static void assert_as_fresh(const host *app, double share) {
    assert_int_equal(stats_of_baker(app).waiting, 0);
    assert_int_equal(stats_of_baker(app).meshes, app->count);
    for (const hosted *known = app->sections; known < app->sections + app->count; known++) {
        const size_t count = (size_t)3 * known->meshed.mesh->vertex_count;
        float *fresh = calloc(count, sizeof *fresh);
        assert_non_null(fresh);
        assert_non_null(known->lit.light);
        assert_ok(karst_bake_mesh(app->grid, known->meshed.mesh, BAKE(.samples = SAMPLES, .environment = &app->about),
                                  fresh));
        double error = 0, sum = 0;
        for (size_t i = 0; i < count; i++) {
            error += fabsf(fresh[i] - known->lit.light[i]);
            sum += fmaxf(fresh[i], 0.05F);
        }
        free(fresh);
        if (error > (known->is_new ? 0 : share * sum))
            fail_msg("the section at x = %d is off by %g", known->meshed.mesh->section.min.x, error / sum);
    }
}

/// A strip of ground, one section wide.
static void lay_road(host *app, int32_t length) {
    fill(app->grid, (karst_ivec3){0, -1, 0}, (karst_ivec3){length - 1, -1, 15}, grey);
}

TEST(an_edit_bakes_what_is_near_and_what_it_shades_but_nothing_far) {
    host *app = open_host(sun_at(-90, 20), NULL);
    lay_road(app, 320);
    assert_int_equal(run_frame(app, NULL), 20);
    assert_int_equal(run_frame(app, NULL), 0);

    fill(app->grid, (karst_ivec3){30, 0, 8}, (karst_ivec3){30, 0, 8}, grey);
    assert_in_range(run_frame(app, NULL), 3, 4);
    assert_true(section_at(app, 32, -1, 0)->is_new); // Which was not meshed again.
    assert_as_fresh(app, 0.01);

    const karst_ivec3 low = {20, 64, 5}, high = {22, 69, 10}; // Its shadow falls at x = 200.
    for (int round = 0; round < 2; round++) {
        fill(app->grid, low, high, round ? KARST_AIR : grey);
        assert_in_range(run_frame(app, NULL), 1, 8);
        assert_true(section_at(app, 200, -1, 0)->is_new);
        assert_false(section_at(app, 100, -1, 0)->is_new || section_at(app, 300, -1, 0)->is_new);
        assert_as_fresh(app, 0.01);
    }
    close_host(app);
}

TEST(a_lamp_that_comes_is_shaded_and_goes_bakes_all_that_it_lights) {
    host *app = open_host(plain_light(0, 0), NULL);
    const karst_voxel lamp = add_lamp(app->grid, 3000);
    const karst_ivec3 spot = {24, 90, 8};
    lay_road(app, 48);
    fill(app->grid, (karst_ivec3){9000, -1, 0}, (karst_ivec3){9003, -1, 3}, grey);
    run_frame(app, NULL);
    const struct {
        karst_ivec3 low, high;
        karst_voxel value;
    } edits[] = {{spot, spot, lamp}, {{23, 75, 7}, {24, 75, 8}, KARST_RGB(0, 0, 0)}, {spot, spot, KARST_AIR}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        fill(app->grid, edits[i].low, edits[i].high, edits[i].value);
        run_frame(app, NULL);
        assert_true(section_at(app, 24, -1, 0)->is_new);
        assert_false(section_at(app, 9000, -1, 0)->is_new);
        assert_as_fresh(app, 0.05);
    }
    close_host(app);
}

TEST(a_shaft_of_sun_lights_a_hall_far_from_its_hole) {
    karst_environment about = plain_light(300, 0);
    about.sun_elevation = 90;
    host *app = open_host(about, NULL);
    fill(app->grid, (karst_ivec3){-1, -1, -1}, (karst_ivec3){64, 16, 16}, grey); // Its outside is in other sections.
    fill(app->grid, (karst_ivec3){1, 1, 1}, (karst_ivec3){62, 14, 14}, KARST_AIR);
    run_frame(app, NULL);
    const karst_ivec3 low = {4, 15, 4}, high = {11, 16, 11};
    for (int round = 0; round < 2; round++) {
        fill(app->grid, low, high, round ? grey : KARST_AIR);
        run_frame(app, NULL);
        assert_true(section_at(app, 60, 0, 0)->is_new);
        assert_as_fresh(app, 0.01);
    }
    close_host(app);
}

TEST(many_small_edits_count_like_one_large_one) {
    host *app = open_host(plain_light(0, 1), NULL);
    lay_road(app, 16);
    run_frame(app, NULL);
    size_t bakes = 0;
    for (int32_t i = 0; i < 16 * 16; i++) {
        fill(app->grid, (karst_ivec3){i % 16, 20, i / 16}, (karst_ivec3){i % 16, 20, i / 16}, KARST_RGB(0, 0, 0));
        assert_ok(karst_baker_update(app->baker, app->grid, NULL)); // The roof is not meshed.
        bakes += take_light(app);
    }
    assert_in_range(bakes, 2, 10);
    assert_as_fresh(app, 0.06);
    close_host(app);
}

TEST(new_light_or_blocks_bake_everything_and_fog_and_exposure_nothing) {
    host *app = open_host(sun_at(0, 50), NULL);
    lay_road(app, 64);
    run_frame(app, NULL);
    app->about.fog_distance = 100;
    app->about.exposure = 1;
    assert_int_equal(run_frame(app, UPDATE(.environment = &app->about)), 0);
    app->about.sun_elevation = 5;
    assert_int_equal(run_frame(app, UPDATE(.environment = &app->about)), 4);
    assert_as_fresh(app, 0);
    add_lamp(app->grid, 1);
    assert_int_equal(run_frame(app, NULL), 4);
    assert_ok(karst_grid_pack(app->grid));
    assert_int_equal(run_frame(app, NULL), 0);
    close_host(app);
}

TEST(a_budget_gives_drafts_first_and_the_nearest_first_and_changes_no_result) {
    host *app = open_host(sun_at(0, 50), NULL);
    fill(app->grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){127, 14, 15}, grey);
    for (int32_t x = 0; x < 128; x += 2) fill(app->grid, (karst_ivec3){x, 15, 0}, (karst_ivec3){x, 15, 15}, grey);
    const karst_baker_update_desc *budget = UPDATE(.max_paths = 1, .focus = &(karst_dvec3){200, 0, 0});
    int32_t last_x = INT32_MAX;
    uint32_t frames = 0, drafts = 0;
    do {
        const uint64_t before = stats_of_baker(app).paths;
        run_frame(app, budget);
        assert_in_range(stats_of_baker(app).paths - before, 1, 2048);
        for (const hosted *known = app->sections; known < app->sections + app->count; known++) {
            if (!known->is_new) continue;
            assert_int_equal(known->lit.samples, drafts < 8 ? 1 : SAMPLES);
            assert_true(known->meshed.mesh->section.min.x < last_x);
            last_x = ++drafts == 8 ? INT32_MAX : known->meshed.mesh->section.min.x;
        }
        frames++;
    } while (stats_of_baker(app).waiting);
    assert_true(frames > 24);
    assert_as_fresh(app, 0);

    // Under a sun that never rests, the farthest still gets its turn.
    for (frames = 0; !section_at(app, 0, 0, 0)->is_new || frames == 0; frames++) {
        assert_true(frames < 400);
        app->about.sun_azimuth = (float)(frames % 2);
        run_frame(app, UPDATE(.max_paths = 8192, .environment = &app->about, .focus = &(karst_dvec3){64, 0, 0}));
    }
    close_host(app);
}

TEST(far_levels_are_lit_in_their_own_cells) {
    host *app = open_host(plain_light(1, 1), NULL);
    fill(app->grid, (karst_ivec3){0, -16, 0}, (karst_ivec3){511, -1, 15}, grey);
    karst_stream *stream;
    assert_ok(karst_stream_create(app->grid, KARST_DESC(karst_stream_desc, .far_levels = 3), &stream));
    karst_viewer viewer;
    assert_ok(karst_stream_add_viewer(stream, KARST_DESC(karst_viewer_desc, .load_radius = 64), &viewer));
    for (int round = 0; round < 2; round++) {
        assert_ok(karst_stream_flush(stream));
        run_frame(app, NULL);
        uint32_t far_vertices = 0;
        double sum = 0;
        for (const hosted *known = app->sections; known < app->sections + app->count; known++) {
            for (size_t i = 0; known->meshed.level > 0 && i < known->lit.vertex_count; i++) {
                if (known->meshed.mesh->vertices[i].normal[1] != 1) continue;
                far_vertices++;
                sum += known->lit.light[3 * i];
            }
        }
        assert_true(far_vertices > 20);
        assert_near(sum / far_vertices, 1.5, 0.03);
        assert_int_equal(stats_of_baker(app).waiting, 0);
        assert_ok(karst_stream_set_viewer(stream, viewer,
                                          KARST_DESC(karst_viewer_desc, .position.x = 500, .load_radius = 64)));
    }
    karst_stream_destroy(stream);
    close_host(app);
}

TEST(each_allocation_may_fail) {
    test_allocator memory;
    test_allocator_init(&memory);
    bool was_refused = true;
    for (size_t granted = 0; was_refused; granted++) {
        host *app = open_host(sun_at(0, 50), &memory.interface);
        const karst_voxel lamp = add_lamp(app->grid, 9);
        test_allocator_refuse_after(&memory, granted);
        for (int32_t round = 0; round < 2; round++) {
            fill(app->grid, (karst_ivec3){15 + round, 0, 0}, (karst_ivec3){15 + round, 0, 0}, round ? grey : lamp);
            follow_meshes(app);
            const karst_status status = karst_baker_update(app->baker, app->grid, UPDATE(.max_paths = 100000));
            if (status != KARST_ERROR_MEMORY) assert_ok(status);
            run_frame(app, NULL);
        }
        const karst_baker_desc *desc = BAKE(.samples = 1, .allocator = &memory.interface);
        float light[24 * 3] = {-1};
        karst_status status = karst_bake_mesh(app->grid, app->sections[0].meshed.mesh, desc, light);
        assert_true((status == KARST_ERROR_MEMORY) == (light[0] == -1));
        light[0] = -1;
        status = karst_bake_points(app->grid, (karst_bake_point[]){{.normal.y = 1}, {.position.x = 1e6, .normal.y = 1}},
                                   2, desc, light);
        assert_true((status == KARST_ERROR_MEMORY) == (light[0] == -1));
        was_refused = test_allocator_disarm(&memory);
        assert_as_fresh(app, 0);
        close_host(app);
        assert_int_equal(memory.live_bytes, 0);
    }
}

TEST(bad_input_is_refused_by_name) {
    host *app = open_host(sun_at(0, 50), NULL);
    float light[6];
    const karst_bake_point good = {.normal.y = 1};
    assert_status(karst_bake_points(app->grid, (karst_bake_point[]){good, {.position.x = 1}}, 2, NULL, light),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("point 1 has the normal");
    assert_status(karst_bake_points(app->grid, &(karst_bake_point){.position.y = NAN, .normal.y = 1}, 1, NULL, light),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("point 0 is at");
    assert_status(karst_bake_points(app->grid, &good, 1, BAKE(.samples = KARST_SAMPLES_MAX + 1), light),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("samples");
    assert_status(karst_bake_points(app->grid, &good, 1, BAKE(.flags = 2), light), KARST_ERROR_ARGUMENT);
    assert_error_mentions("flags");
    assert_ok(karst_bake_points(app->grid, NULL, 0, NULL, NULL));
    app->about.sun_size = 90;
    assert_status(karst_baker_update(app->baker, app->grid, UPDATE(.environment = &app->about)), KARST_ERROR_ARGUMENT);
    assert_error_mentions("sun_size");
    assert_status(karst_baker_update(app->baker, app->grid, UPDATE(.focus = &(karst_dvec3){.x = INFINITY})),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("focus");
    close_host(app);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_match_closed_forms_anywhere_in_the_world),
        cmocka_unit_test(a_floor_outdoors_is_within_15_percent_of_path),
        cmocka_unit_test(a_floor_under_a_lamp_is_within_15_percent_of_path),
        cmocka_unit_test(no_light_leaks_through_a_thin_wall_even_a_diagonal_one),
        cmocka_unit_test(small_quads_cover_the_same_faces_in_aligned_squares),
        cmocka_unit_test(threads_and_the_layout_of_a_mesh_change_nothing),
        cmocka_unit_test(an_edit_bakes_what_is_near_and_what_it_shades_but_nothing_far),
        cmocka_unit_test(a_lamp_that_comes_is_shaded_and_goes_bakes_all_that_it_lights),
        cmocka_unit_test(a_shaft_of_sun_lights_a_hall_far_from_its_hole),
        cmocka_unit_test(many_small_edits_count_like_one_large_one),
        cmocka_unit_test(new_light_or_blocks_bake_everything_and_fog_and_exposure_nothing),
        cmocka_unit_test(a_budget_gives_drafts_first_and_the_nearest_first_and_changes_no_result),
        cmocka_unit_test(far_levels_are_lit_in_their_own_cells),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(bad_input_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
