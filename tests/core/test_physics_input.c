// What physics refuses, and that a refusal changes nothing.
#include "grids.h"
#include "junkyard.h"
#include "support/allocator.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

#define assert_refused(call, text)                                                                                     \
    do {                                                                                                               \
        assert_status(call, KARST_ERROR_ARGUMENT);                                                                     \
        assert_error_mentions(text);                                                                                   \
    } while (0)

TEST(bad_steps_bodies_and_impulses_are_refused_before_anything_moves) {
    playground play = open_playground(NULL, NULL);
    const karst_entity crates[] = {add_crate(&play, (karst_dvec3){0, 0, 0}, 1, DYNAMIC),
                                   add_crate(&play, (karst_dvec3){3, 0, 0}, 1, NULL)};
    const uint64_t hash = playground_hash(&play);
    assert_refused(karst_physics_step(play.physics, -0.01), "from 0 to 60");
    assert_refused(karst_physics_step(play.physics, NAN), "nan");
    assert_refused(karst_entity_set_body(play.scene, crates[0], KARST_DESC(karst_body, .velocity = {0, 1e9, 0})),
                   "velocity");
    assert_refused(karst_entity_set_body(play.scene, crates[0], KARST_DESC(karst_body, .kind = 7)), "kind");
    assert_refused(karst_entity_set_collider(play.scene, crates[0], KARST_DESC(karst_collider, .restitution = 2)),
                   "from 0 to 1");
    assert_refused(karst_entity_set_collider(play.scene, crates[0], KARST_DESC(karst_collider, .size = {1, 0, 1})),
                   "size");
    assert_refused(karst_scene_set_physics(play.scene, KARST_DESC(karst_physics_settings, .substeps = 0)), "substeps");
    const karst_body bodies[] = {{sizeof *bodies, .mass = 3}, {sizeof *bodies, .spin = {NAN, 0, 0}}};
    assert_refused(karst_scene_set_bodies(play.scene, crates, bodies, 2), "body 1 of the batch");
    const karst_impulse impulses[] = {{crates[0], .linear = {1, 0, 0}}, {crates[0], .linear = {1e12, 0, 0}}};
    assert_refused(karst_physics_push(play.physics, impulses, 2), "impulse 1");
    assert_ok(karst_physics_step(play.physics, 0));
    assert_int_equal(playground_hash(&play), hash);
    close_playground(&play);
}

TEST(a_component_that_was_spoilt_in_place_stops_the_step) {
    playground play = open_playground(NULL, NULL);
    add_crate(&play, (karst_dvec3){0, 0, 0}, 1, DYNAMIC);
    const karst_entity spoilt = add_crate(&play, (karst_dvec3){3, 0, 0}, 1, DYNAMIC);
    run_for(&play, TICK);
    const karst_component type = unchecked_type(&play, "karst.body");
    uint8_t row[256];
    memset(row, 0xFF, sizeof row);
    assert_ok(karst_component_set(play.scene, spoilt, type, row));
    const uint64_t hash = playground_hash(&play);
    assert_refused(karst_physics_step(play.physics, TICK), "entity");
    assert_int_equal(playground_hash(&play), hash);
    assert_ok(karst_entity_remove_collider(play.scene, spoilt));
    run_for(&play, TICK);
    assert_int_equal(physics_stats(&play).awake, 1);
    assert_int_equal(body_of(&play, spoilt).kind, KARST_BODY_STATIC);
    close_playground(&play);
}

TEST(endless_and_overlong_grids_cannot_be_dynamic) {
    playground play = open_playground(NULL, NULL);
    karst_grid *land;
    assert_ok(karst_grid_create_endless(NULL, &land));
    const karst_entity world = add_voxels(&play, NULL, land, 1, DYNAMIC);
    assert_refused(karst_physics_step(play.physics, TICK), "endless");
    assert_ok(karst_entity_despawn(play.scene, world, 0));
    add_voxels(&play, NULL, stone_box((karst_ivec3){0, 0, 0}, (karst_ivec3){KARST_BODY_MAX_SIDE, 0, 0}), 1, DYNAMIC);
    assert_status(karst_physics_step(play.physics, TICK), KARST_ERROR_LIMIT);
    assert_error_mentions("16384");
    close_playground(&play);
}

TEST(running_out_of_memory_changes_nothing) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    playground play = open_playground(&allocator.interface, NULL), spared = open_playground(NULL, NULL);
    fill_junkyard(&play, 4, 8);
    fill_junkyard(&spared, 4, 8);
    size_t failures = 0;
    for (uint32_t step = 0; step < 200; step++) {
        stir_junkyard(&play, step);
        stir_junkyard(&spared, step);
        const uint64_t hash = playground_hash(&play);
        for (size_t granted = 0;; granted++) {
            if (step % 20 == 19) test_allocator_refuse_after(&allocator, granted);
            const karst_status status = karst_physics_step(play.physics, TICK);
            test_allocator_disarm(&allocator);
            if (status == KARST_OK) break;
            assert_status(status, KARST_ERROR_MEMORY);
            assert_int_equal(playground_hash(&play), hash);
            failures++;
        }
        run_for(&spared, TICK);
    }
    assert_true(failures > 200);
    assert_int_equal(playground_hash(&play), playground_hash(&spared));
    close_playground(&play);
    close_playground(&spared);
    assert_int_equal(allocator.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_steps_bodies_and_impulses_are_refused_before_anything_moves),
        cmocka_unit_test(a_component_that_was_spoilt_in_place_stops_the_step),
        cmocka_unit_test(endless_and_overlong_grids_cannot_be_dynamic),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
