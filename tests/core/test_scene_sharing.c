// Where features meet: queries after spawns, and shared grids and block sets through undo and replication.
#include "scene_twin.h"

#include <karst/query.h>

static const karst_entity none;

static karst_entity hit_from_above(const karst_scene *scene, double x) {
    karst_scene_hit hit;
    assert_ok(karst_scene_raycast(scene, &(karst_ray){{x, 100, 0.5}, {0, -1, 0}, 0}, &hit, NULL));
    return hit.entity;
}

static karst_grid_id add_grid(karst_scene *scene, const karst_grid_desc *desc) {
    karst_grid *grid = new_grid(desc);
    karst_grid_id id;
    assert_ok(karst_grid_set(grid, all(0), RED, NULL));
    assert_ok(karst_scene_add_grid(scene, grid, NULL, &id));
    karst_grid_destroy(grid);
    return id;
}

static karst_blocks *blocks_of(const karst_scene *scene, karst_grid_id id) {
    return karst_grid_blocks(karst_scene_grid(scene, id));
}

static void repair(karst_scene *peer, const karst_scene *source) {
    bytes summary = {0}, answer = {0};
    assert_ok(karst_scene_summarize(peer, NULL, append_bytes, &summary));
    assert_ok(karst_scene_repair(source, summary.data, summary.size, append_bytes, &answer));
    free(summary.data);
    deliver(peer, answer);
    assert_int_equal(scene_hash(peer, NULL), scene_hash(source, NULL));
}

TEST(a_child_spawned_between_queries_is_found_under_its_new_parent) {
    karst_scene *scene = typed_scene(NULL);
    const karst_grid_id voxel = add_grid(scene, NULL);
    for (int i = 0; i < 40; i++) spawn_under(scene, none, "bystander", NULL);
    for (int round = 1; round <= 3; round++) { // Later rounds use the slots of earlier ones again.
        assert_int_equal(hit_from_above(scene, 100 * round + 1.5).id, 0);
        const karst_entity ship = spawn_under(scene, none, "ship", KARST_AT(100 * round, 0, 0));
        const karst_entity part = spawn_under(scene, ship, "part", KARST_AT(1, 0, 0));
        assert_ok(karst_entity_show(scene, part, voxel, 1));
        assert_int_equal(hit_from_above(scene, 100 * round + 1.5).id, part.id);
        assert_ok(karst_entity_despawn(scene, ship, 0));
    }
    karst_scene_destroy(scene);
}

TEST(a_removed_grid_comes_back_with_its_shared_block_set) {
    karst_scene *scene = typed_scene(NULL);
    const karst_grid_id kept = add_grid(scene, NULL);
    const karst_grid_id removed = add_grid(scene, KARST_DESC(karst_grid_desc, .blocks = blocks_of(scene, kept)));
    karst_scene *before = frozen_scene(scene);
    assert_ok(karst_scene_remove_grid(scene, removed));
    assert_ok(karst_blocks_add(blocks_of(scene, kept), KARST_DESC(karst_block, .name = "stone"), NULL));
    assert_ok(karst_scene_restore(scene, before));
    assert_true(blocks_of(scene, removed) == blocks_of(scene, kept));
    assert_int_equal(scene_hash(scene, NULL), scene_hash(before, NULL));
    karst_scene_destroy(before);
    karst_scene_destroy(scene);
}

TEST(going_back_leaves_a_grid_that_was_only_packed_alone) {
    karst_scene *scene = typed_scene(NULL);
    karst_grid *grid = karst_scene_grid(scene, add_grid(scene, NULL));
    karst_scene *before = frozen_scene(scene);
    const uint64_t version = karst_grid_version(grid);
    assert_ok(karst_grid_pack(grid));
    assert_ok(karst_scene_restore(scene, before));
    assert_int_equal(karst_grid_version(grid), version);
    assert_int_equal(stats_of(grid).unpacked_bytes, 0);
    karst_scene_destroy(before);
    karst_scene_destroy(scene);
}

TEST(a_peer_stops_sharing_a_block_set_that_the_sender_does_not) {
    karst_scene *source = typed_scene(NULL), *peer = typed_scene(NULL);
    const karst_grid_id first = add_grid(source, NULL), second = add_grid(source, NULL);
    add_grid(peer, KARST_DESC(karst_grid_desc, .blocks = blocks_of(peer, add_grid(peer, NULL))));
    assert_ok(karst_blocks_add(blocks_of(source, first), KARST_DESC(karst_block, .name = "stone"), NULL));
    repair(peer, source);
    assert_int_equal(karst_blocks_last_id(blocks_of(peer, first)), 1);
    assert_int_equal(karst_blocks_last_id(blocks_of(peer, second)), 0);
    karst_scene_destroy(source);
    karst_scene_destroy(peer);
}

TEST(a_repair_replaces_a_grid_of_another_extent) {
    karst_scene *source = typed_scene(NULL), *peer = typed_scene(NULL);
    const karst_grid_id id = add_grid(source, NULL);
    assert_int_equal(add_grid(peer, KARST_DESC(karst_grid_desc, .extent = &(karst_box){all(0), all(3)})).id, id.id);
    assert_ok(karst_grid_set(karst_scene_grid(source, id), all(15), BLUE, NULL));
    repair(peer, source);
    assert_int_equal(karst_grid_get(karst_scene_grid(peer, id), all(15)), BLUE);
    karst_scene_destroy(source);
    karst_scene_destroy(peer);
}

TEST(carving_a_shared_grid_sends_the_crater_not_the_grid) {
    karst_scene *source = typed_scene(NULL), *peer = typed_scene(NULL);
    const karst_grid_id rock = add_grid(source, NULL);
    assert_ok(karst_grid_fill_ball(karst_scene_grid(source, rock), all(0), 60, RED, NULL));
    for (int i = 0; i < 2; i++)
        assert_ok(karst_entity_show(source, spawn_under(source, none, "rock", KARST_AT(500 * i, 0, 0)), rock, 1));
    const size_t whole = deliver(peer, scene_difference(NULL, source, NULL));

    karst_scene *before = frozen_scene(source);
    assert_ok(karst_scene_carve(source, (karst_dvec3){0, 60, 0}, 8, NULL));
    assert_in_range(deliver(peer, scene_difference(before, source, NULL)), 1, whole / 10);
    assert_int_equal(scene_hash(peer, NULL), scene_hash(source, NULL));
    assert_true(blocks_of(peer, karst_scene_next_grid(peer, rock)) == blocks_of(peer, rock));
    karst_scene_destroy(before);
    karst_scene_destroy(source);
    karst_scene_destroy(peer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_spawned_between_queries_is_found_under_its_new_parent),
        cmocka_unit_test(a_removed_grid_comes_back_with_its_shared_block_set),
        cmocka_unit_test(going_back_leaves_a_grid_that_was_only_packed_alone),
        cmocka_unit_test(a_peer_stops_sharing_a_block_set_that_the_sender_does_not),
        cmocka_unit_test(a_repair_replaces_a_grid_of_another_extent),
        cmocka_unit_test(carving_a_shared_grid_sends_the_crater_not_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
