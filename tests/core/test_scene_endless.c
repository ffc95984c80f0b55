// A scene's queries on an endless grid, against the same on a baked one.
#include "vista.h"

#include <math.h>
#include <string.h>

/// Queries start within NEAR of the origin, and end within what is baked.
enum { NEAR = 60, BAKED = 127, RAYS = 300 };

static const char *const SETTINGS = "seed=5 feature_size=200 relief=60";

typedef struct pairing {
    vista endless;
    karst_scene *baked;
} pairing;

static void add_props(const vista *opened, karst_scene *scene) {
    rng random = {3};
    for (uint32_t i = 0; i < 10; i++) {
        karst_grid *prop = new_grid(NULL);
        assert_ok(karst_grid_fill_ball(prop, all(0), 5, BLUE, NULL));
        vista_place(opened, scene, prop, yard_point(&random, NEAR));
    }
}

static pairing pairing_open(bool is_askew) {
    pairing both = {.endless = vista_open(endless_create("natural", SETTINGS), is_askew)};
    karst_grid *baked;
    assert_ok(karst_grid_generate(karst_grid_generator(both.endless.grid), cube_around(all(0), BAKED), NULL, &baked));
    assert_ok(karst_scene_create(NULL, &both.baked));
    yard_place(both.baked, baked, &both.endless.place, both.endless.voxel_size);
    add_props(&both.endless, both.endless.scene);
    add_props(&both.endless, both.baked);
    return both;
}

static void assert_hits_equal(const karst_scene_hit *a, const karst_scene_hit *b) {
    assert_true(a->entity.id == b->entity.id && a->value == b->value && a->face == b->face);
    assert_cell_equal(a->cell, b->cell);
    assert_true(a->distance == b->distance || fabs(a->distance - b->distance) < 1e-4);
}

static void assert_rays_agree(const pairing *both, rng *random) {
    karst_ray rays[RAYS];
    karst_scene_hit ours[RAYS], theirs[RAYS];
    uint8_t blocked[RAYS];
    for (size_t i = 0; i < RAYS; i++) {
        const karst_dvec3 direction = yard_point(random, 1);
        rays[i] = (karst_ray){vista_point(&both->endless, yard_point(random, NEAR)),
                              {(float)direction.x, (float)direction.y, (float)direction.z},
                              35};
    }
    assert_ok(karst_scene_trace(both->endless.scene, rays, RAYS, ours, NULL));
    assert_ok(karst_scene_trace_any(both->endless.scene, rays, RAYS, blocked, NULL));
    assert_ok(karst_scene_trace(both->baked, rays, RAYS, theirs, NULL));
    size_t hits = 0;
    for (size_t i = 0; i < RAYS; i++) {
        assert_hits_equal(&ours[i], &theirs[i]);
        assert_int_equal(blocked[i], theirs[i].value != KARST_AIR);
        hits += blocked[i];
    }
    assert_in_range(hits, RAYS / 10, RAYS - RAYS / 20);
}

typedef struct answers {
    karst_entity in_ball[16], in_box[16];
    size_t ball_count, box_count;
} answers;

static answers overlaps_at(const karst_scene *scene, karst_dvec3 point, double size) {
    answers found = {0};
    const karst_dbox box = {point, {point.x + size, point.y + 2 * size, point.z + size / 2}};
    assert_ok(karst_scene_overlap_ball(scene, point, size, found.in_ball, 16, &found.ball_count, NULL));
    assert_ok(karst_scene_overlap_box(scene, box, found.in_box, 16, &found.box_count, NULL));
    return found;
}

static void assert_places_agree(const pairing *both, rng *random) {
    size_t met = 0;
    for (size_t i = 0; i < RAYS; i++) {
        const karst_dvec3 point = vista_point(&both->endless, yard_point(random, NEAR));
        karst_scene_hit ours, theirs;
        assert_ok(karst_scene_voxel_at(both->endless.scene, point, &ours, NULL));
        assert_ok(karst_scene_voxel_at(both->baked, point, &theirs, NULL));
        assert_hits_equal(&ours, &theirs);
        const double size = rng_real(random, 0, 12);
        const answers found = overlaps_at(both->endless.scene, point, size),
                      expected = overlaps_at(both->baked, point, size);
        assert_memory_equal(&found, &expected, sizeof found);
        met += found.ball_count > 0;
    }
    assert_in_range(met, RAYS / 10, RAYS - RAYS / 20);
}

static void assert_carves_agree(const pairing *both, rng *random) {
    uint64_t removed = 0;
    for (uint32_t i = 0; i < 6; i++) {
        const karst_dvec3 center = vista_point(&both->endless, yard_point(random, NEAR));
        karst_edit_report ours = {.struct_size = sizeof ours}, theirs = ours;
        assert_ok(karst_scene_carve(both->endless.scene, center, 15, KARST_DESC(karst_carve_desc, .report = &ours)));
        assert_ok(karst_scene_carve(both->baked, center, 15, KARST_DESC(karst_carve_desc, .report = &theirs)));
        assert_int_equal(ours.removed, theirs.removed);
        removed += ours.removed;
    }
    assert_true(removed > 0);
}

TEST(answers_do_not_depend_on_what_is_loaded) {
    for (uint32_t is_askew = 0; is_askew < 2; is_askew++) {
        rng random = {is_askew};
        pairing both = pairing_open(is_askew);
        // First nothing is loaded, then a part of the place, and then it shows only from afar.
        for (uint32_t round = 0; round < 3; round++) {
            if (round) vista_settle(&both.endless, (karst_dvec3){round == 1 ? 80 : 400, 20, 0});
            assert_carves_agree(&both, &random);
            assert_rays_agree(&both, &random);
            assert_places_agree(&both, &random);
        }
        karst_scene_destroy(both.baked);
        vista_close(&both.endless);
    }
}

static uint64_t generated_by(const karst_grid *grid) {
    karst_endless_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_grid_measure_endless(grid, &stats));
    return stats.generated;
}

TEST(a_huge_shape_is_answered_or_refused) {
    vista opened = vista_open(endless_create(NULL, NULL), false);
    karst_entity found;
    size_t count;
    assert_ok(karst_scene_overlap_ball(opened.scene, (karst_dvec3){0, 0, 0}, 1e300, &found, 1, &count, NULL));
    assert_true(count == 1 && found.id == opened.entity.id);
    assert_ok(
        karst_scene_overlap_box(opened.scene, (karst_dbox){{-1e7, 0, -1e7}, {1e7, 1e7, 1e7}}, &found, 1, &count, NULL));
    assert_int_equal(count, 1);
    assert_true(generated_by(opened.grid) < 100);
    assert_ok(karst_scene_overlap_ball(opened.scene, (karst_dvec3){0, 1000, 0}, 500, &found, 1, &count, NULL));
    assert_int_equal(count, 0);
    assert_status(karst_scene_overlap_ball(opened.scene, (karst_dvec3){0, 1e6, 0}, 1e5, &found, 1, &count, NULL),
                  KARST_ERROR_LIMIT);
    assert_error_mentions("use a smaller one");
    vista_close(&opened);
}

TEST(no_ground_is_generated_behind_a_prop) {
    vista opened = vista_open(endless_create(NULL, NULL), false);
    karst_grid *wall = new_grid(NULL);
    assert_ok(karst_grid_fill_box(wall, at(10, 20, -5), at(10, 30, 5), RED, NULL));
    yard_place(opened.scene, wall, NULL, 1);
    karst_scene_hit hit;
    assert_ok(karst_scene_raycast(opened.scene, &(karst_ray){{0.5, 24.5, 0.5}, {1, -0.001F, 0}, 0}, &hit, NULL));
    assert_int_equal(hit.value, RED);
    assert_true(generated_by(opened.grid) <= 4);
    vista_close(&opened);
}

TEST(an_extent_bounds_the_answers_and_nothing_loaded_has_no_bounds) {
    karst_generator *generator = terrain_create("layered", "");
    const karst_box extent = cube_around(all(0), 100);
    karst_grid *grid;
    assert_ok(
        karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator, .extent = &extent), &grid));
    karst_generator_destroy(generator);
    vista opened = vista_open(grid, false);
    karst_scene_hit hit;
    assert_ok(karst_scene_raycast(opened.scene, &(karst_ray){{500, -50.5, 0.5}, {-1, 0, 0}, 0}, &hit, NULL));
    assert_true(hit.cell.x == 100 && hit.distance == 399);
    assert_int_equal(overlaps_at(opened.scene, (karst_dvec3){105, -50, 0}, 3).ball_count, 0);
    assert_int_equal(overlaps_at(opened.scene, (karst_dvec3){105, -50, 0}, 5).ball_count, 1);
    karst_dbox bounds;
    assert_ok(karst_scene_bounds(opened.scene, &bounds));
    assert_true(bounds.min.x > bounds.max.x);
    vista_close(&opened);
}

TEST(flattening_is_refused_while_it_shows) {
    vista opened = vista_open(endless_create(NULL, NULL), false);
    karst_grid *flat;
    assert_status(karst_scene_flatten(opened.scene, 1, &flat), KARST_ERROR_ARGUMENT);
    assert_error_mentions("karst_grid_copy with a box");
    assert_ok(karst_entity_set_enabled(opened.scene, opened.entity, false));
    assert_ok(karst_scene_flatten(opened.scene, 1, &flat));
    karst_grid_destroy(flat);
    vista_close(&opened);
}

static karst_status put_nowhere(void *user, karst_store_key key, const void *data, size_t size) {
    (void)user, (void)key, (void)data, (void)size;
    return KARST_OK;
}

static karst_status get_rubbish(void *user, karst_store_key key, karst_write_fn *write, void *sink) {
    static const char rubbish[] = "these are not the bytes that were put here";
    (void)user;
    return key.words[0] || key.words[1] ? write(sink, rubbish, sizeof rubbish) : KARST_OK;
}

/// Its one edit, at the origin, has been evicted to a store that spoils it.
static vista damaged_vista(void) {
    karst_generator *generator = terrain_create("layered", "");
    karst_store *store;
    karst_grid *grid;
    assert_ok(karst_store_create(KARST_DESC(karst_store_desc, .put = put_nowhere, .get = get_rubbish), &store));
    assert_ok(karst_grid_create_endless(
        KARST_DESC(karst_endless_desc, .generator = generator, .store = store, .cache_bytes = 1), &grid));
    karst_store_destroy(store);
    karst_generator_destroy(generator);
    vista opened = vista_open(grid, false);
    assert_ok(karst_grid_set(grid, at(5, 40, 5), RED, NULL));
    vista_settle(&opened, (karst_dvec3){1e5, 0, 0});
    assert_true(karst_grid_get(grid, at(900, -10, 0)) != KARST_AIR); // Takes its place in the cache.
    return opened;
}

TEST(a_damaged_record_is_reported_from_any_thread) {
    enum { MANY = 9000 };
    static karst_ray rays[MANY];
    static uint8_t blocked[MANY];
    vista opened = damaged_vista();
    const karst_dvec3 point = {5.5, 50, 5.5};
    karst_scene_hit hit;
    size_t count;
    const karst_status status = karst_scene_voxel_at(opened.scene, point, &hit, NULL);
    assert_true(status != KARST_OK);
    assert_error_mentions("damaged");
    assert_status(karst_scene_overlap_ball(opened.scene, point, 2, NULL, 0, &count, NULL), status);

    for (size_t i = 0; i < MANY; i++) rays[i] = (karst_ray){{500, 200, 0}, {0, i == 0 ? -1 : 1, 0}, 0};
    rays[MANY - 1] = (karst_ray){point, {0, -1, 0}, 0};
    karst_pool *pool;
    assert_ok(karst_pool_create(KARST_DESC(karst_pool_desc, .threads = 2), &pool));
    assert_status(karst_scene_flatten(opened.scene, 0, NULL), KARST_ERROR_ARGUMENT); // Replaces the message.
    assert_status(karst_scene_trace_any(opened.scene, rays, MANY, blocked,
                                        KARST_DESC(karst_query_desc, .tasks = karst_pool_tasks(pool))),
                  status);
    assert_error_mentions("damaged");
    assert_true(blocked[0] && !blocked[MANY - 1]);
    karst_pool_destroy(pool);
    vista_close(&opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_do_not_depend_on_what_is_loaded),
        cmocka_unit_test(a_huge_shape_is_answered_or_refused),
        cmocka_unit_test(no_ground_is_generated_behind_a_prop),
        cmocka_unit_test(an_extent_bounds_the_answers_and_nothing_loaded_has_no_bounds),
        cmocka_unit_test(flattening_is_refused_while_it_shows),
        cmocka_unit_test(a_damaged_record_is_reported_from_any_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
