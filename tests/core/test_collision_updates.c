// What an update of collision boxes keeps, reuses and releases, and that it is published whole or not at all.
#include "box_host.h"
#include "playground.h"
#include "support/allocator.h"
#include "support/check.h"
#include "support/random.h"

#include <math.h>

/// A scene with a floor of 4 by 2 sections, and a host that has its boxes.
typedef struct stage {
    test_allocator allocator; ///< The collision's alone.
    playground play;
    karst_grid *ground;
    karst_grid_id ground_id;
    karst_entity floor;
    box_host host;
} stage;

static void update(stage *set, const karst_collision_update_desc *desc) {
    assert_ok(karst_collision_update_scene(set->host.collision, set->play.scene, desc));
    follow_boxes(&set->host);
}

static karst_entity show_ground(const stage *set, const karst_transform *where) {
    const karst_entity entity = add_shape(&set->play, where, NULL, NULL);
    assert_ok(karst_entity_show(set->play.scene, entity, set->ground_id, 1));
    return entity;
}

static void open_stage(stage *set) {
    test_allocator_init(&set->allocator);
    set->play = open_playground(NULL, NULL);
    set->ground = stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){127, 3, 63});
    assert_ok(karst_scene_add_grid(set->play.scene, set->ground, NULL, &set->ground_id));
    set->floor = show_ground(set, NULL);
    set->host = open_box_host(KARST_DESC(karst_collision_desc, .allocator = &set->allocator.interface));
    update(set, NULL);
    assert_true(set->host.changes[KARST_SECTION_ADDED] == 8 && set->host.stats.rebuilt == 8);
}

static void close_stage(stage *set) {
    karst_grid_destroy(set->ground);
    close_playground(&set->play);
    close_box_host(&set->host);
    assert_int_equal(set->allocator.live_bytes, 0);
}

static void put(const stage *set, int32_t x, int32_t y, int32_t z, karst_voxel value) {
    assert_ok(karst_grid_fill_box(set->ground, (karst_ivec3){x, y, z}, (karst_ivec3){x, y, z}, value, NULL));
}

/// That the latest update had `count` events, all of one kind.
#define assert_update(set, rebuilds, change, count)                                                                    \
    do {                                                                                                               \
        assert_int_equal((set)->host.stats.rebuilt, rebuilds);                                                         \
        assert_int_equal((set)->host.changes[0], count);                                                               \
        assert_int_equal((set)->host.changes[change], count);                                                          \
    } while (0)

#define UPDATE(...) KARST_DESC(karst_collision_update_desc, __VA_ARGS__)

static bool only_stone(void *user, const karst_blocks *blocks, karst_voxel value) {
    (void)user, (void)blocks;
    return value == STONE;
}

TEST(boxes_are_kept_until_occupancy_or_policy_changes) {
    stage set;
    open_stage(&set);
    update(&set, NULL);
    assert_update(&set, 0, 0, 0);
    put(&set, 70, 3, 5, KARST_RGB(255, 0, 0));
    put(&set, 5, 3, 5, KARST_AIR);
    put(&set, 5, 3, 5, STONE);
    assert_ok(karst_grid_pack(set.ground));
    update(&set, NULL);
    assert_update(&set, 0, 0, 0);
    assert_int_equal(set.host.stats.kept, 8);

    karst_scene *earlier;
    assert_ok(karst_scene_freeze(set.play.scene, &earlier));
    put(&set, 31, 3, 31, KARST_AIR); // In a corner, and yet the neighbours stay.
    update(&set, NULL);
    assert_update(&set, 1, KARST_SECTION_REPLACED, 1);
    assert_ok(karst_collision_update_scene(set.host.collision, earlier, NULL));
    follow_boxes(&set.host);
    assert_update(&set, 1, KARST_SECTION_REPLACED, 1);
    assert_ok(karst_scene_restore(set.play.scene, earlier));
    karst_scene_destroy(earlier);

    update(&set, UPDATE(.collides = only_stone));
    assert_update(&set, 8, KARST_SECTION_REPLACED, 1);
    update(&set, UPDATE(.collides = only_stone));
    assert_update(&set, 0, 0, 0);
    put(&set, 100, 3, 5, KARST_RGB(255, 0, 0));
    update(&set, UPDATE(.collides = only_stone));
    assert_update(&set, 1, KARST_SECTION_REPLACED, 1);
    close_stage(&set);
}

TEST(boxes_are_reused_when_only_pose_scale_or_surface_changes_and_shared_between_entities) {
    stage set;
    open_stage(&set);
    const karst_transform turned = {{1e7, 2, 3}, karst_quat_turn((karst_dvec3){0, 1, 0}, 90), {2, 2, 2}};
    karst_entity parent;
    assert_ok(karst_entity_spawn(set.play.scene, KARST_DESC(karst_entity_desc, .transform = &turned), &parent));
    assert_ok(karst_entity_reparent(set.play.scene, set.floor, parent, NULL));
    assert_ok(karst_entity_set_transform(set.play.scene, set.floor, KARST_AT(0, 5, 0)));
    update(&set, NULL);
    assert_update(&set, 0, KARST_SECTION_MOVED, 8);
    assert_ok(karst_entity_show(set.play.scene, set.floor, set.ground_id, 0.25));
    update(&set, NULL);
    assert_update(&set, 0, KARST_SECTION_MOVED, 8);
    for (const karst_collision_section *at = set.host.held; at < set.host.held + 8; at++) {
        assert_near(at->position.x, 1e7 + at->corner.z * 0.5, 1e-8);
        assert_near(at->position.y, 12, 1e-8);
        assert_near(at->position.z, 3 - at->corner.x * 0.5, 1e-8);
    }
    assert_ok(karst_entity_set_collider(
        set.play.scene, set.floor, KARST_DESC(karst_collider, .margin = 0.5F, .friction = 2, .restitution = 0.25F)));
    update(&set, NULL);
    assert_update(&set, 0, KARST_SECTION_MOVED, 8);
    const karst_collision_grid *grid = karst_collision_grids(set.host.collision, NULL);
    assert_true(grid->voxel_size == 0.5 && grid->margin == 0.5F && grid->friction == 2 && grid->restitution == 0.25F);

    const uint64_t bytes = set.host.stats.box_bytes;
    show_ground(&set, KARST_AT(0, 50, 0));
    update(&set, NULL);
    assert_update(&set, 0, KARST_SECTION_ADDED, 8);
    assert_true(set.host.stats.box_bytes == bytes && set.host.stats.boxes == 16);
    put(&set, 1, 1, 1, KARST_AIR);
    update(&set, NULL);
    assert_update(&set, 1, KARST_SECTION_REPLACED, 2);
    const karst_collision_event *events = karst_collision_events(set.host.collision, NULL);
    assert_int_equal(events[0].section.revision, events[1].section.revision);
    close_stage(&set);
}

TEST(an_update_that_only_moves_things_needs_no_memory_for_the_sections_that_stay) {
    stage set;
    open_stage(&set);
    assert_ok(karst_grid_fill_box(set.ground, (karst_ivec3){0, 0, 0}, (karst_ivec3){2047, 3, 2047}, STONE, NULL));
    const karst_entity cart =
        add_voxels(&set.play, NULL, stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){40, 1, 1}), 1, NULL);
    karst_dbox near = {{1, 1, 1}, {2030, 9, 2030}};
    update(&set, UPDATE(.regions = &near, .region_count = 1));
    assert_ok(karst_entity_set_transform(set.play.scene, cart, KARST_AT(0.5, 0, 0)));
    near.max.x += 1;
    const uint64_t print = published_print(&set.host);
    size_t granted = 0;
    for (;; granted++) {
        test_allocator_refuse_after(&set.allocator, granted);
        const karst_status status = karst_collision_update_scene(set.host.collision, set.play.scene,
                                                                 UPDATE(.regions = &near, .region_count = 1));
        test_allocator_disarm(&set.allocator);
        if (status == KARST_OK) break;
        assert_int_equal(published_print(&set.host), print);
    }
    assert_in_range(granted, 1, 10);
    follow_boxes(&set.host);
    assert_update(&set, 0, KARST_SECTION_MOVED, 2);
    assert_int_equal(set.host.stats.kept, 64 * 64 + 2);
    close_stage(&set);
}

static bool not_this(void *user, karst_entity entity) { return entity.id != ((const karst_entity *)user)->id; }

TEST(boxes_are_released_when_their_collider_goes) {
    for (int way = 0; way < 8; way++) {
        stage set;
        open_stage(&set);
        karst_scene *scene = set.play.scene;
        if (way == 0)
            assert_ok(karst_entity_set_collider(scene, set.floor,
                                                KARST_DESC(karst_collider, .flags = KARST_COLLIDER_DISABLED)));
        if (way == 1)
            assert_ok(
                karst_entity_set_collider(scene, set.floor, KARST_DESC(karst_collider, .shape = KARST_SHAPE_BALL)));
        if (way == 2) assert_ok(karst_entity_remove_collider(scene, set.floor));
        if (way == 3) assert_ok(karst_entity_set_enabled(scene, set.floor, false));
        if (way == 4) assert_ok(karst_entity_despawn(scene, set.floor, 0));
        if (way == 5) assert_ok(karst_grid_fill_ball(set.ground, (karst_ivec3){0, 0, 0}, 500, KARST_AIR, NULL));
        const karst_collision_update_desc *desc = UPDATE(.filter = way == 6 ? not_this : NULL, .user = &set.floor,
                                                         .regions = way == 7 ? &(karst_dbox){.max = {1, 1, 1}} : NULL);
        update(&set, desc);
        assert_update(&set, 0, KARST_SECTION_REMOVED, 8);
        assert_int_equal(set.host.stats.box_bytes, 0);
        update(&set, desc);
        if (way != 5) assert_true(set.allocator.live_bytes < 1000);
        close_stage(&set);
    }
}

TEST(sections_come_and_go_with_the_regions_but_a_dynamic_body_is_whole) {
    stage set;
    open_stage(&set);
    karst_dbox regions[] = {{{40, 9, 20}, {10, 1, 10}}, {{33, 2, 3}, {34, 2, 4}}};
    const karst_collision_update_desc *desc = UPDATE(.regions = regions, .region_count = 2);
    update(&set, desc);
    assert_update(&set, 0, KARST_SECTION_REMOVED, 6);
    assert_int_equal(set.host.stats.box_bytes, 2 * sizeof(karst_collision_box));
    regions[1] = (karst_dbox){{100, -1e300, 40}, {1e300, 1e300, 41}};
    update(&set, desc);
    assert_update(&set, 1, KARST_SECTION_ADDED, 1);
    assert_ok(karst_entity_set_body(set.play.scene, set.floor, DYNAMIC));
    update(&set, desc);
    assert_true(set.host.held_count == 8 &&
                karst_collision_grids(set.host.collision, NULL)->kind == KARST_BODY_DYNAMIC);
    assert_ok(karst_entity_set_transform(set.play.scene, set.floor, KARST_AT(0, 0, 500)));
    update(&set, desc);
    assert_update(&set, 0, KARST_SECTION_REMOVED, 8);
    close_stage(&set);
}

TEST(a_region_finds_the_section_of_each_voxel_of_a_turned_and_scaled_grid) {
    stage set;
    open_stage(&set);
    rng random = {3};
    for (int round = 0; round < 200; round++) {
        const double scale = rng_real(&random, 0.1, 9), degrees = rng_real(&random, 0, 360),
                     angle = degrees * acos(-1) / 180;
        const double x = rng_real(&random, 0, 128), z = rng_real(&random, 0, 64);
        const karst_transform where = {
            {-12345678, 0, 7}, karst_quat_turn((karst_dvec3){0, 1, 0}, degrees), {scale, scale, scale}};
        const karst_dvec3 point = {-12345678 + (x * cos(angle) + z * sin(angle)) * scale, scale,
                                   7 + (z * cos(angle) - x * sin(angle)) * scale};
        assert_ok(karst_entity_set_transform(set.play.scene, set.floor, &where));
        update(&set, UPDATE(.regions = &(karst_dbox){point, point}, .region_count = 1));
        assert_int_equal(set.host.held_count, 1);
        assert_true(set.host.held->corner.x == (int32_t)x / 32 * 32 && set.host.held->corner.z == (int32_t)z / 32 * 32);
    }
    close_stage(&set);
}

static void check_refused(const stage *set, const karst_collision_update_desc *desc, karst_status status,
                          const char *text) {
    const uint64_t print = published_print(&set->host);
    const size_t bytes = set->allocator.live_bytes;
    assert_status(karst_collision_update_scene(set->host.collision, set->play.scene, desc), status);
    assert_error_mentions(text);
    assert_int_equal(published_print(&set->host), print);
    assert_int_equal(set->allocator.live_bytes, bytes);
}

static bool count_call(void *user, const karst_blocks *blocks, karst_voxel value) {
    ++*(size_t *)user;
    return only_stone(user, blocks, value);
}

TEST(each_limit_is_exact_and_passing_it_publishes_nothing) {
    stage set;
    open_stage(&set);
    show_ground(&set, KARST_AT(0, 50, 0));
    put(&set, 5, 4, 5, STONE);
    put(&set, 5, 40, 5, STONE);
    check_refused(&set, UPDATE(.max_grids = 1), KARST_ERROR_LIMIT, "max_grids");
    check_refused(&set, UPDATE(.max_sections = 17), KARST_ERROR_LIMIT, "max_sections");
    check_refused(&set, UPDATE(.max_rebuilds = 1), KARST_ERROR_LIMIT, "max_rebuilds");
    check_refused(&set, UPDATE(.max_boxes = 19), KARST_ERROR_LIMIT, "max_boxes");
    update(&set, UPDATE(.max_grids = 2, .max_sections = 18, .max_rebuilds = 2, .max_boxes = 20));
    assert_true(set.host.changes[KARST_SECTION_ADDED] == 10 && set.host.changes[KARST_SECTION_REPLACED] == 1);
    check_refused(&set, UPDATE(.max_boxes = 19), KARST_ERROR_LIMIT, "max_boxes");

    size_t reads = 0;
    check_refused(&set, UPDATE(.max_rebuilds = 8, .collides = count_call, .user = &reads), KARST_ERROR_LIMIT,
                  "8 sections");
    assert_ok(karst_grid_fill_box(set.ground, (karst_ivec3){0, 0, 0}, (karst_ivec3){99999, 99999, 99999}, STONE, NULL));
    check_refused(&set, UPDATE(.max_sections = 5000, .collides = count_call, .user = &reads), KARST_ERROR_LIMIT,
                  "5000");
    assert_int_equal(reads, 0);
    close_stage(&set);
}

TEST(bad_options_are_refused) {
    stage set;
    karst_collision *other;
    open_stage(&set);
    const karst_dbox regions[] = {{{0, 0, 0}, {1, 1, 1}}, {{0, NAN, 0}, {1, 1, 1}}};
    check_refused(&set, UPDATE(.regions = regions, .region_count = 2), KARST_ERROR_ARGUMENT, "region 1");
    check_refused(&set, UPDATE(.region_count = 1), KARST_ERROR_ARGUMENT, "region_count");
    assert_status(karst_collision_create(KARST_DESC(karst_collision_desc, .section_side = 24), &other),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("16, 32 or 64");
    assert_status(karst_collision_update_scene(set.host.collision, NULL, NULL), KARST_ERROR_ARGUMENT);
    close_stage(&set);
}

TEST(running_out_of_memory_publishes_nothing) {
    stage set;
    open_stage(&set);
    karst_grid *furniture;
    assert_ok(karst_grid_create(KARST_DESC(karst_grid_desc, .allocator = &set.allocator.interface), &furniture));
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(furniture)));
    assert_ok(karst_grid_fill_ball(furniture, (karst_ivec3){0, 0, 0}, 3,
                                   karst_blocks_find(karst_grid_blocks(furniture), "slab"), NULL));
    add_voxels(&set.play, NULL, furniture, 1, NULL);
    put(&set, 5, 4, 5, STONE);
    assert_ok(karst_grid_fill_box(set.ground, (karst_ivec3){96, 0, 0}, (karst_ivec3){127, 3, 31}, KARST_AIR, NULL));
    const uint64_t print = published_print(&set.host);
    const size_t bytes = set.allocator.live_bytes;
    size_t granted = 0;
    for (;; granted++) {
        test_allocator_refuse_after(&set.allocator, granted);
        const karst_status status = karst_collision_update_scene(set.host.collision, set.play.scene, NULL);
        if (!test_allocator_disarm(&set.allocator)) break;
        assert_status(status, KARST_ERROR_MEMORY);
        assert_true(published_print(&set.host) == print && set.allocator.live_bytes == bytes);
    }
    follow_boxes(&set.host);
    assert_true(granted > 40 && set.host.changes[KARST_SECTION_ADDED] == 8 && set.host.changes[0] == 10);
    close_stage(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_are_kept_until_occupancy_or_policy_changes),
        cmocka_unit_test(boxes_are_reused_when_only_pose_scale_or_surface_changes_and_shared_between_entities),
        cmocka_unit_test(an_update_that_only_moves_things_needs_no_memory_for_the_sections_that_stay),
        cmocka_unit_test(boxes_are_released_when_their_collider_goes),
        cmocka_unit_test(sections_come_and_go_with_the_regions_but_a_dynamic_body_is_whole),
        cmocka_unit_test(a_region_finds_the_section_of_each_voxel_of_a_turned_and_scaled_grid),
        cmocka_unit_test(each_limit_is_exact_and_passing_it_publishes_nothing),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(running_out_of_memory_publishes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
