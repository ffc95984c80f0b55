// Water: its depth under any transform, and how bodies float in it.
#include "grids.h"
#include "playground.h"
#include "support/check.h"
#include "support/random.h"

#include <math.h>

static const double pi = 3.141592653589793, sea_density = 1025;

static karst_voxel add_liquid(karst_grid *grid, const karst_block *block) {
    karst_voxel id;
    assert_ok(karst_blocks_add(karst_grid_blocks(grid), block, &id));
    return id;
}

static karst_grid *liquid_box(karst_ivec3 corner, karst_ivec3 opposite) {
    karst_grid *grid = new_grid(NULL);
    const karst_voxel water = add_liquid(grid, KARST_DESC(karst_block, .name = "water", .flags = KARST_BLOCK_LIQUID));
    assert_ok(karst_grid_fill_box(grid, corner, opposite, water, NULL));
    return grid;
}

static void set_level(const playground *play, karst_entity sea, double level) {
    assert_ok(karst_entity_set_water(play->scene, sea, &(karst_dbox){{-50, -50, -50}, {50, level, 50}}, 1));
}

/// Its surface is at y = 0.
static karst_entity add_sea(const playground *play, bool of_voxels) {
    karst_grid *grid = of_voxels ? liquid_box((karst_ivec3){-50, -50, -50}, (karst_ivec3){49, -1, 49}) : new_grid(NULL);
    const karst_entity sea = add_voxels(play, NULL, grid, 1, NULL);
    if (!of_voxels) set_level(play, sea, 0);
    return sea;
}

static karst_water_sample sample_at(const playground *play, karst_dvec3 point) {
    karst_water_sample sample;
    assert_ok(karst_scene_sample_water(play->scene, &point, 1, &sample));
    return sample;
}

/// For a box from the origin, on a grid that is turned about Z.
static bool box_holds(karst_dvec3 sides, double radians, double scale, karst_dvec3 point) {
    const double x = (point.x * cos(radians) + point.y * sin(radians)) / scale, z = point.z / scale;
    const double y = (point.y * cos(radians) - point.x * sin(radians)) / scale;
    return x >= 0 && x < sides.x && y >= 0 && y < sides.y && z >= 0 && z < sides.z;
}

TEST(depth_is_in_world_units_under_any_transform) {
    const karst_dbox box = {{37, 21, 9}, {0, 0, 0}};
    rng random = {1};
    size_t wet = 0;
    for (uint32_t round = 0; round < 40; round++) {
        const double degrees = round < 8 ? 90 * (round >> 1) : rng_real(&random, 0, 360),
                     scale = rng_real(&random, 0.1, 3);
        const karst_transform where = {{0, 0, 0}, karst_quat_turn((karst_dvec3){0, 0, 1}, degrees), {2, 2, 2}};
        const bool of_voxels = round % 2;
        playground play = open_playground(NULL, NULL);
        karst_grid *grid = of_voxels ? liquid_box((karst_ivec3){0, 0, 0}, (karst_ivec3){36, 20, 8}) : new_grid(NULL);
        const karst_entity pool = add_voxels(&play, &where, grid, scale / 2, NULL);
        assert_ok(karst_entity_set_water(play.scene, pool, &box, !of_voxels));
        const karst_grid_site *alone = KARST_DESC(karst_grid_site, .transform = &where, .voxel_size = scale / 2,
                                                  .water = &box, .water_count = !of_voxels);
        for (uint32_t i = 0; i < 100; i++) {
            const karst_dvec3 point = {rng_real(&random, -40, 40) * scale, rng_real(&random, -40, 40) * scale,
                                       rng_real(&random, -1, 10) * scale};
            const karst_water_sample found = sample_at(&play, point);
            karst_water_sample lone;
            assert_ok(karst_grid_sample_water(grid, alone, &point, 1, &lone));
            assert_near(lone.depth, found.depth, 1e-12);
            assert_int_equal(found.in_water, box_holds(box.min, degrees * pi / 180, scale, point));
            assert_int_equal(found.entity.id, found.in_water ? pool.id : 0);
            for (int side = -1; side <= 1 && found.in_water; side += 2) {
                const karst_dvec3 surface = {point.x, point.y + found.depth + side * 1e-7, point.z};
                assert_int_equal(box_holds(box.min, degrees * pi / 180, scale, surface), side < 0);
            }
            wet += found.in_water;
        }
        close_playground(&play);
    }
    assert_true(wet > 200);
}

TEST(water_joins_across_grids_follows_shapes_and_is_saved) {
    playground play = open_playground(NULL, NULL);
    const karst_entity sea = add_sea(&play, false);
    karst_grid *grid = liquid_box((karst_ivec3){0, 0, 0}, (karst_ivec3){0, 2, 0});
    const karst_block *half = KARST_DESC(karst_block, .name = "shallow", .flags = KARST_BLOCK_LIQUID, .box_count = 1,
                                         .boxes = &(karst_block_box){{0, 0, 0}, {16, 8, 16}});
    assert_ok(karst_grid_fill_box(grid, (karst_ivec3){0, 3, 0}, (karst_ivec3){0, 4, 0}, add_liquid(grid, half), NULL));
    add_voxels(&play, NULL, grid, 1, NULL);
    reopen_playground(&play);
    assert_near(sample_at(&play, (karst_dvec3){0.5, -30, 0.5}).depth, 33.5, 0);
    assert_near(sample_at(&play, (karst_dvec3){1.5, -30, 0.5}).depth, 30, 0);
    assert_false(sample_at(&play, (karst_dvec3){1.5, 0, 0.5}).in_water);
    karst_dbox read;
    size_t count;
    assert_ok(karst_entity_water(play.scene, sea, &read, 1, &count));
    assert_true(count == 1 && read.min.y == -50);
    assert_ok(karst_entity_set_enabled(play.scene, sea, false));
    assert_false(sample_at(&play, (karst_dvec3){0.5, -30, 0.5}).in_water);
    close_playground(&play);
}

TEST(bad_water_is_refused) {
    playground play = open_playground(NULL, NULL);
    const karst_entity sea = add_sea(&play, false), bare = add_floor(&play);
    const uint64_t hash = playground_hash(&play);
    karst_water_sample sample;
    assert_status(karst_entity_set_water(play.scene, sea, &(karst_dbox){.max = {1, NAN, 1}}, 1), KARST_ERROR_ARGUMENT);
    assert_error_mentions("water box");
    assert_status(karst_entity_set_water(play.scene, bare, &(karst_dbox){.max = {1, 1, 1}}, 1), KARST_ERROR_ARGUMENT);
    assert_error_mentions("no grid");
    assert_status(karst_scene_sample_water(play.scene, &(karst_dvec3){NAN, 0, 0}, 1, &sample), KARST_ERROR_ARGUMENT);
    assert_int_equal(playground_hash(&play), hash);
    close_playground(&play);
}

TEST(bodies_float_as_deep_as_archimedes_says) {
    static const float densities[] = {10, 150, 500, 900};
    for (uint32_t i = 0; i < 2 * COUNT_OF(densities); i++) {
        playground play = open_playground(NULL, NULL);
        const karst_body *body = KARST_DESC(karst_body, .density = densities[i / 2], .flags = KARST_BODY_NO_SLEEP);
        const double share = body->density / sea_density;
        add_sea(&play, i % 2);
        const karst_entity raft = add_shape(
            &play, KARST_AT(0, 1, 0), KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {4, 1, 3}), body);
        const karst_entity ball =
            add_shape(&play, KARST_AT(10, -3, 0), KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL), body);
        karst_grid *frame = stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){18, 2, 14});
        assert_ok(karst_grid_fill_box(frame, (karst_ivec3){3, 0, 3}, (karst_ivec3){15, 2, 11}, KARST_AIR, NULL));
        const karst_entity ring = add_voxels(&play, KARST_AT(-10, 0, 0), frame, 0.25, body);
        run_for(&play, 10);
        assert_near(0.5 - pose_of(&play, raft).position.y, share, 1e-3);
        assert_near(-pose_of(&play, ring).position.y, 0.75 * share, 1e-3);
        const double cap = 0.5 - pose_of(&play, ball).position.y;
        assert_near(cap * cap * (3 - 2 * cap), share, 1e-3);
        close_playground(&play);
    }
}

TEST(a_stone_sinks_at_the_speed_that_drag_allows) {
    playground play = open_playground(NULL, NULL);
    karst_physics_settings settings = {.struct_size = sizeof settings};
    assert_ok(karst_physics_settings_init(&settings));
    assert_near(settings.water_density, sea_density, 0);
    settings.water_density = 1500;
    assert_ok(karst_scene_set_physics(play.scene, &settings));
    add_sea(&play, true);
    const karst_entity stone = add_crate(&play, (karst_dvec3){0, -2, 0}, 1, KARST_DESC(karst_body, .density = 2500));
    run_for(&play, 8);
    assert_near(body_of(&play, stone).velocity.y, -9.81 * (2500 - 1500) / (settings.water_drag * 1500), 1e-2);
    close_playground(&play);
}

TEST(a_tilted_plank_rights_itself_and_drifts_with_its_water) {
    playground play = open_playground(NULL, NULL);
    const karst_entity sea = add_sea(&play, false);
    const karst_transform tilted = {{0, 0, 0}, karst_quat_turn((karst_dvec3){0, 0, 1}, 60), {1, 1, 1}};
    const karst_entity plank =
        add_shape(&play, &tilted, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {3, 0.2, 1}),
                  KARST_DESC(karst_body, .density = 600));
    assert_ok(karst_entity_set_body(play.scene, sea,
                                    KARST_DESC(karst_body, .kind = KARST_BODY_KINEMATIC, .velocity = {0, 0, 2})));
    assert_ok(karst_grid_set(karst_scene_grid(play.scene, karst_scene_next_grid(play.scene, (karst_grid_id){0})),
                             (karst_ivec3){0, -50, 0}, STONE, NULL));
    run_for(&play, 10);
    assert_near(pose_of(&play, plank).rotation.z, 0, 1e-3);
    assert_near(body_of(&play, plank).velocity.z, 2, 1e-3);
    close_playground(&play);
}

TEST(a_sleeper_wakes_when_its_water_changes_and_not_otherwise) {
    for (uint32_t of_voxels = 0; of_voxels < 2; of_voxels++) {
        playground play = open_playground(NULL, NULL);
        const karst_entity sea = add_sea(&play, of_voxels);
        const karst_entity raft =
            add_shape(&play, NULL, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {3, 1, 3}),
                      KARST_DESC(karst_body, .density = 400));
        run_for(&play, 6);
        reopen_playground(&play);
        karst_grid *grid = karst_scene_grid(play.scene, karst_scene_next_grid(play.scene, (karst_grid_id){0}));
        assert_ok(karst_grid_set(grid, (karst_ivec3){20, -1, 0}, STONE, NULL));
        run_for(&play, TICK);
        assert_true(is_asleep(&play, raft));
        if (!of_voxels) set_level(&play, sea, -1);
        assert_ok(karst_grid_fill_box(grid, (karst_ivec3){-9, -1, -9}, (karst_ivec3){9, -1, 9}, KARST_AIR, NULL));
        run_for(&play, 8);
        assert_true(is_asleep(&play, raft));
        assert_near(pose_of(&play, raft).position.y, -0.5 - 400 / sea_density, 0.02);
        close_playground(&play);
    }
}

TEST(a_flood_reaches_a_body_that_was_dry) {
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = liquid_box((karst_ivec3){30, 0, 0}, (karst_ivec3){30, 0, 0});
    add_floor(&play);
    add_voxels(&play, NULL, grid, 1, NULL);
    assert_ok(karst_grid_set(grid, (karst_ivec3){-30, 0, 0}, STONE, NULL));
    const karst_entity ball =
        add_shape(&play, KARST_AT(0, 0.5, 0), KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL),
                  KARST_DESC(karst_body, .density = 512.5F));
    run_for(&play, 1);
    assert_true(is_asleep(&play, ball));
    const karst_voxel water = karst_grid_get(grid, (karst_ivec3){30, 0, 0});
    assert_ok(karst_grid_fill_box(grid, (karst_ivec3){-3, 0, -3}, (karst_ivec3){3, 2, 3}, water, NULL));
    run_for(&play, 8);
    assert_near(pose_of(&play, ball).position.y, 3, 0.02);
    close_playground(&play);
}

TEST(a_rising_tide_lifts_a_sleeper_alike_through_a_save) {
    uint64_t hashes[2];
    for (uint32_t saves = 0; saves < 2; saves++) {
        playground play = open_playground(NULL, NULL);
        add_floor(&play);
        const karst_entity crate =
            add_crate(&play, (karst_dvec3){0, 0.5, 0}, 1, KARST_DESC(karst_body, .density = 200));
        const karst_entity tide =
            add_voxels(&play, KARST_AT(0, -2, 0), stone_box((karst_ivec3){0, -9, 0}, (karst_ivec3){0, -9, 0}), 1,
                       KARST_DESC(karst_body, .kind = KARST_BODY_KINEMATIC, .velocity = {0, 1, 0}));
        set_level(&play, tide, 0);
        for (uint32_t i = 0; i < 16; i++) {
            run_for(&play, 0.25);
            if (i == 5) assert_true(is_asleep(&play, crate));
            if (saves) reopen_playground(&play);
        }
        assert_true(pose_of(&play, crate).position.y > 2);
        hashes[saves] = playground_hash(&play);
        close_playground(&play);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_is_in_world_units_under_any_transform),
        cmocka_unit_test(water_joins_across_grids_follows_shapes_and_is_saved),
        cmocka_unit_test(bad_water_is_refused),
        cmocka_unit_test(bodies_float_as_deep_as_archimedes_says),
        cmocka_unit_test(a_stone_sinks_at_the_speed_that_drag_allows),
        cmocka_unit_test(a_tilted_plank_rights_itself_and_drifts_with_its_water),
        cmocka_unit_test(a_sleeper_wakes_when_its_water_changes_and_not_otherwise),
        cmocka_unit_test(a_flood_reaches_a_body_that_was_dry),
        cmocka_unit_test(a_rising_tide_lifts_a_sleeper_alike_through_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
