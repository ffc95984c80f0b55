// What holds a grid up, what a blast removes, and what becomes of the parts that it cuts loose.
#include "quarry.h"

static void saw_post(const playground *play, karst_entity post, int32_t y) {
    saw(play, post, at(0, y, 0), at(3, y, 3));
}

static karst_piece only_piece(const playground *play) {
    const karst_wreckage found = finish_searches(play);
    assert_int_equal(found.piece_count, 1);
    return found.pieces[0];
}

TEST(the_lowest_layer_is_remembered_after_it_has_been_blown_away) {
    playground play = open_playground(NULL, NULL);
    const karst_entity post = add_voxels(&play, NULL, stone_box(at(0, 0, 0), at(3, 39, 3)), 1, NULL);
    saw(&play, post, at(0, 0, 0), at(2, 0, 3));
    assert_int_equal(finish_searches(&play).detached, 0);
    saw_post(&play, post, 0);
    assert_int_equal(only_piece(&play).voxels, 39 * 16);
    assert_int_equal(voxels_shown(&play, post), 0);
    close_playground(&play);
}

TEST(the_lowest_layer_of_a_turned_grid_is_the_lowest_in_the_world) {
    playground play = open_playground(NULL, NULL);
    const karst_transform upside_down = {{0, 0, 0}, {1, 0, 0, 0}, {1, 1, 1}};
    const karst_entity post = add_voxels(&play, &upside_down, stone_box(at(0, 0, 0), at(3, 39, 3)), 1, NULL);
    saw_post(&play, post, 10);
    assert_box_equal(bounds_of(grid_shown(&play, only_piece(&play).entity)), between(at(0, 0, 0), at(3, 9, 3)));
    close_playground(&play);
}

TEST(anchor_boxes_replace_the_defaults) {
    playground play = open_playground(NULL, NULL);
    const karst_entity post = add_voxels(&play, NULL, post_on_slab(39), 1, NULL);
    const karst_box boxes[] = {{at(9, 39, 9), at(3, 50, 3)}, {all(100), all(101)}};
    karst_box read;
    size_t count;
    assert_ok(karst_entity_set_anchors(play.scene, post, boxes, 2));
    assert_ok(karst_entity_anchors(play.scene, post, &read, 1, &count));
    assert_true(count == 2 && boxes_equal(read, boxes[0]));
    saw_post(&play, post, 10);
    assert_int_equal(only_piece(&play).voxels, 41 * 41 + 10 * 16);
    close_playground(&play);
}

TEST(a_part_that_floated_stays_until_it_is_cut) {
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = post_on_slab(39);
    fill(grid, at(5, 8, 0), at(9, 12, 4), BLUE);
    add_voxels(&play, NULL, grid, 1, NULL);
    blast(&play, (karst_dvec3){2, 10, 2}, 3.2, 1); // It empties the air up to the island's face.
    assert_int_equal(karst_grid_get(grid_shown(&play, only_piece(&play).entity), at(0, 39, 0)), RED);
    assert_int_equal(karst_grid_get(grid, at(5, 10, 2)), BLUE);
    assert_int_equal(blast(&play, (karst_dvec3){9.5, 12.5, 4.5}, 0.5, 1), 1);
    assert_int_equal(only_piece(&play).voxels, 124);
    close_playground(&play);
}

TEST(a_static_grid_holds_what_touches_it) {
    const struct {
        double gap;
        karst_body_kind kind;
        bool holds;
    } cases[] = {{0, KARST_BODY_STATIC, true},
                 {-0.1, KARST_BODY_STATIC, true},
                 {0.2, KARST_BODY_STATIC, false},
                 {0, KARST_BODY_KINEMATIC, false},
                 {0, KARST_BODY_DYNAMIC, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        playground play = open_playground(NULL, NULL);
        const karst_entity post = add_voxels(&play, NULL, post_on_slab(39), 1, NULL);
        const karst_transform turned = {{4 + cases[i].gap, 30, 2}, {0.6, 0, 0, 0.8}, {2, 2, 2}};
        add_voxels(&play, &turned, stone_box(at(0, -9, -9), at(0, 9, 9)), 0.125,
                   KARST_DESC(karst_body, .kind = cases[i].kind));
        saw_post(&play, post, 10);
        assert_int_equal(finish_searches(&play).detached, cases[i].holds ? 0 : 29 * 16);
        close_playground(&play);
    }
}

TEST(a_search_follows_a_grid_that_comes_to_hold_what_it_has_passed) {
    playground play = open_playground(NULL, NULL);
    const karst_entity post = add_voxels(&play, NULL, post_on_slab(999), 1, NULL);
    const karst_entity prop = add_voxels(&play, KARST_AT(50, 20, 0), stone_box(all(0), all(3)), 1, NULL);
    saw_post(&play, post, 10);
    assert_int_equal(search_for(&play, 80).detached, 0);
    assert_ok(karst_entity_set_transform(play.scene, prop, KARST_AT(4, 20, 0)));
    assert_int_equal(finish_searches(&play).detached, 0);
    close_playground(&play);
}

TEST(endless_ground_holds_all_that_is_not_cut_free) {
    playground play = open_playground(NULL, NULL);
    karst_grid *land;
    karst_generator *flat;
    const karst_setting settings[] = {{"relief", "0"}};
    assert_ok(karst_generator_create(
        KARST_DESC(karst_generator_desc, .name = "layered", .settings = settings, .setting_count = 1), &flat));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = flat), &land));
    karst_generator_destroy(flat);
    fill(land, at(0, -5, 0), at(3, 299, 3), RED);
    const karst_entity ground = add_voxels(&play, NULL, land, 1, NULL);
    assert_true(blast(&play, (karst_dvec3){40, 0, 0}, 9, INFINITY) > 1000);
    assert_int_equal(finish_searches(&play).detached, 0);
    saw_post(&play, ground, 10);
    search_for(&play, 20);
    reopen_playground(&play);
    assert_int_equal(voxels_shown(&play, only_piece(&play).entity), 289 * 16);
    assert_int_equal(karst_grid_get(grid_shown(&play, ground), at(0, 200, 0)), KARST_AIR);

    // A block of the ground itself, cut free on all sides.
    for (int32_t side = 0; side < 2; side++) {
        saw(&play, ground, at(500 + 101 * side, -101, 500), at(500 + 101 * side, 9, 601));
        saw(&play, ground, at(500, -101, 500 + 101 * side), at(601, 9, 500 + 101 * side));
    }
    saw(&play, ground, at(500, -10, 500), at(601, 9, 601));
    assert_int_equal(finish_searches(&play).detached, 0);
    saw(&play, ground, at(500, -101, 500), at(601, -101, 601));
    assert_int_equal(voxels_shown(&play, only_piece(&play).entity), 100 * 100 * 90);
    close_playground(&play);
}

/// Gives the hash after a post on natural terrain has been blasted, and counts the steps of the search.
static uint64_t fell_on_terrain(bool streams, uint32_t *steps) {
    playground play = open_playground(NULL, NULL);
    karst_grid *land;
    karst_stream *stream;
    karst_viewer viewer;
    karst_ground ground = {.struct_size = sizeof ground};
    assert_ok(karst_grid_create_endless(NULL, &land));
    assert_ok(karst_grid_ground(land, at(0, KARST_COORD_MAX, 0), &ground));
    fill(land, at(0, ground.top_y - 20, 0), at(3, ground.top_y + 99, 3), RED);
    add_voxels(&play, NULL, land, 1, NULL);
    assert_ok(karst_stream_create(land, NULL, &stream));
    assert_ok(karst_stream_add_viewer(stream, NULL, &viewer));
    blast(&play, (karst_dvec3){2, ground.height, 2}, 8, 4);
    uint64_t detached = 0;
    for (*steps = 0; karst_scene_has_cuts(play.scene); ++*steps) {
        const karst_dvec3 eye = {*steps % 2 * 500.0, ground.height, 0};
        assert_ok(
            karst_stream_set_viewer(stream, viewer, KARST_DESC(karst_viewer_desc, .position = eye, .load_radius = 40)));
        if (streams) assert_ok(karst_stream_flush(stream));
        assert_int_equal(karst_grid_is_loaded(land, cube_around(at(0, ground.top_y, 0), 8)),
                         streams && *steps % 2 == 0);
        detached += search_for(&play, 100).detached;
    }
    assert_true(detached > 1000);
    const uint64_t hash = playground_hash(&play);
    karst_stream_destroy(stream);
    close_playground(&play);
    return hash;
}

TEST(loading_and_evicting_ground_make_no_difference) {
    uint32_t steps[2];
    assert_int_equal(fell_on_terrain(false, &steps[0]), fell_on_terrain(true, &steps[1]));
    assert_true(steps[0] > 2 && steps[0] == steps[1]);
}

TEST(leaves_fall_with_their_tree_but_do_not_hold_it_up) {
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = post_on_slab(19);
    fill(grid, at(16, 0, 0), at(19, 19, 3), RED);
    fill(grid, at(0, 20, 0), at(19, 20, 3), add_block(grid, "leaves", KARST_BLOCK_NO_SUPPORT));
    const karst_entity wood = add_voxels(&play, NULL, grid, 1, NULL);
    saw_post(&play, wood, 9);
    assert_int_equal(only_piece(&play).voxels, 10 * 16);
    saw(&play, wood, at(16, 9, 0), at(19, 9, 3));
    const karst_piece crowned = only_piece(&play);
    assert_int_equal(crowned.voxels, 10 * 16 + 20 * 4);
    saw(&play, crowned.entity, at(10, 20, 0), at(10, 20, 3));
    assert_int_equal(only_piece(&play).voxels, 10 * 4);
    close_playground(&play);
}

TEST(what_clings_to_a_full_brick_stays) {
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = stone_box(all(0), all(15));
    fill(grid, at(0, 16, 0), at(3, 39, 3), add_block(grid, "ivy", KARST_BLOCK_NO_SUPPORT));
    saw_post(&play, add_voxels(&play, NULL, grid, 1, NULL), 29);
    assert_int_equal(only_piece(&play).voxels, 10 * 16);
    close_playground(&play);
}

TEST(a_blast_must_exceed_a_strength) {
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = new_grid(NULL);
    karst_blocks *blocks = karst_grid_blocks(grid);
    karst_voxel iron;
    assert_ok(karst_blocks_set_material(blocks, 1, KARST_DESC(karst_material, .strength = 4)));
    assert_ok(
        karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "iron", .look = KARST_VOXEL(1, 9, 9, 9)), &iron));
    fill(grid, all(-128), at(-1, 127, 127), iron);
    fill(grid, at(0, -128, -128), all(127), RED);
    add_voxels(&play, NULL, grid, 0.5, NULL);
    assert_int_equal(blast(&play, (karst_dvec3){0, 0, 0}, 30, 0), 0);
    assert_false(karst_scene_has_cuts(play.scene));
    const uint64_t half = blast(&play, (karst_dvec3){0, 0, 0}, 30, 4);
    assert_near((double)half, 2.0944 * 60 * 60 * 60, 1000);
    assert_true(karst_grid_is_solid(grid, all(-1)) && !karst_grid_is_solid(grid, all(0)));
    assert_int_equal(blast(&play, (karst_dvec3){0, 0, 0}, 30, 4.001), half);
    close_playground(&play);
}

TEST(a_vast_piece_costs_its_nodes_and_keeps_to_the_budget) {
    enum { SIDE = 1024, BUDGET = 500, ONE_MOVE = 40 };
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = post_on_slab(63);
    fill(grid, at(0, 64, 0), at(SIDE - 1, SIDE + 63, SIDE - 1), BLUE);
    const karst_entity post = add_voxels(&play, NULL, grid, 1, NULL);
    assert_ok(karst_scene_set_destruction(play.scene, KARST_DESC(karst_destruction_settings, .budget = BUDGET)));
    saw_post(&play, post, 63);
    uint32_t steps = 0;
    for (; karst_scene_has_cuts(play.scene); steps++) {
        assert_int_equal(karst_scene_count(play.scene), 1);
        fill(grid, all(-300), all(-300 + (int32_t)steps), GREEN); // Edits elsewhere do not set it back.
        run_for(&play, TICK);
        assert_in_range(wreckage_of(&play).work, 1, BUDGET + ONE_MOVE);
    }
    assert_in_range(steps, 10, 100);
    assert_int_equal(voxels_shown(&play, wreckage_of(&play).pieces[0].entity), (uint64_t)SIDE * SIDE * SIDE);
    close_playground(&play);
}

TEST(a_part_too_long_for_a_body_stays) {
    for (int32_t extra = 0; extra < 2; extra++) {
        playground play = open_playground(NULL, NULL);
        const karst_entity post = add_voxels(&play, NULL, post_on_slab(10 + KARST_BODY_MAX_SIDE + extra), 1, NULL);
        saw_post(&play, post, 10);
        assert_int_equal(finish_searches(&play).piece_count, !extra);
        run_for(&play, TICK);
        close_playground(&play);
    }
}

TEST(a_piece_falls_bears_a_load_and_breaks_again_near_or_far_from_the_origin) {
    for (int32_t x = 0; x >= -12345678; x -= 12345678) {
        playground play = open_playground(NULL, NULL);
        karst_grid *grid = stone_box(at(x - 40, -1, -40), at(x + 40, -1, 40));
        fill(grid, at(x, 0, 0), at(x, 3, 0), RED);
        fill(grid, at(x - 10, 4, -4), at(x + 10, 5, 4), BLUE);
        const karst_entity table = add_voxels(&play, NULL, grid, 1, NULL);
        assert_ok(karst_entity_set_collider(play.scene, table, KARST_DESC(karst_collider, .friction = 0.9F)));
        assert_int_equal(blast(&play, (karst_dvec3){x + 0.5, 2, 0.5}, 2, 1), 4);
        const karst_entity top = only_piece(&play).entity;
        const karst_entity crate = add_crate(&play, (karst_dvec3){x + 8, 7, 0}, 1, DYNAMIC);
        run_for(&play, 3);
        assert_near(mass_of(&play, top).center.y, 1, 0.03);
        assert_near(mass_of(&play, top).center.x, x + 0.5, 0.03);
        assert_near(pose_of(&play, crate).position.y, 2.5, 0.05);
        assert_true(is_asleep(&play, top));

        saw(&play, top, at(x - 4, 4, -4), at(x - 4, 5, 4));
        const karst_piece end = only_piece(&play);
        karst_collider surface = {.struct_size = sizeof surface};
        assert_ok(karst_entity_collider(play.scene, end.entity, &surface));
        assert_true(end.source.id == top.id && end.voxels == 6 * 18 && surface.friction == 0.9F);
        assert_int_equal(voxels_shown(&play, top), 14 * 18);
        assert_near(mass_of(&play, end.entity).center.y, 1, 0.03);
        close_playground(&play);
    }
}

TEST(a_character_goes_down_with_a_piece_and_stands_on_it) {
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = post_on_slab(2);
    karst_character walker = {.struct_size = sizeof walker};
    karst_entity rider;
    fill(grid, at(-4, 3, -4), at(7, 3, 7), BLUE);
    const karst_entity table = add_voxels(&play, NULL, grid, 1, NULL);
    assert_ok(karst_character_init(&walker, (karst_dvec3){2, 4, 2}));
    assert_ok(karst_entity_spawn(play.scene, NULL, &rider));
    assert_ok(karst_entity_set_character(play.scene, rider, &walker));
    run_for(&play, 0.2);
    saw(&play, table, at(0, 0, 0), at(3, 2, 3));
    run_for(&play, TICK);
    assert_int_equal(wreckage_of(&play).piece_count, 1);
    const karst_entity top = wreckage_of(&play).pieces[0].entity;
    run_for(&play, 2);
    assert_ok(karst_entity_character(play.scene, rider, &walker));
    assert_true(walker.state & KARST_ON_GROUND && walker.ride.id == top.id);
    assert_near(walker.position.y, 1, 0.03);
    close_playground(&play);
}

TEST(the_parts_of_a_spinning_body_keep_their_velocities) {
    playground play = open_playground(NULL, NULL);
    karst_grid *grid = stone_box(at(-10, -1, -1), at(8, 0, 0));
    fill(grid, at(9, 0, 0), at(9, 0, 0), BLUE);
    const karst_entity bar = add_voxels(&play, KARST_AT(100, 0, 0), grid, 0.5,
                                        KARST_DESC(karst_body, .velocity = {1, 0, 0}, .spin = {0, 0, 2}));
    saw(&play, bar, at(2, -1, -1), at(2, 0, 0));
    saw(&play, bar, at(8, -1, -1), at(8, 0, 0));
    const karst_dvec3 center = mass_of(&play, bar).center;
    const karst_wreckage found = finish_searches(&play);
    assert_true(found.piece_count == 1 && found.debris_count == 1 && found.detached == 21);
    assert_near(body_of(&play, found.pieces[0].entity).velocity.y, 2 * (102.75 - center.x), 1e-9);
    assert_near(body_of(&play, found.pieces[0].entity).spin.z, 2, 0);
    assert_near(body_of(&play, bar).velocity.y, 2 * (98 - center.x), 1e-9);
    assert_true(found.debris[0].value == BLUE && found.debris[0].size == 0.5 && found.debris[0].position.x == 104.75);
    assert_near(found.debris[0].velocity.x, 1 - 2 * (0.25 - center.y), 1e-9);
    close_playground(&play);
}

TEST(others_that_show_the_grid_keep_all_of_it) {
    playground play = open_playground(NULL, NULL);
    const karst_entity post = add_voxels(&play, NULL, post_on_slab(39), 1, NULL);
    const karst_entity other = add_shape(&play, KARST_AT(100, 0, 0), NULL, NULL);
    saw_post(&play, post, 10);
    const uint64_t before = voxels_shown(&play, post);
    assert_ok(karst_entity_show(play.scene, other, karst_scene_next_grid(play.scene, (karst_grid_id){0}), 1));
    assert_int_equal(only_piece(&play).voxels, 29 * 16);
    assert_int_equal(voxels_shown(&play, post), before - 29 * 16);
    assert_int_equal(voxels_shown(&play, other), before);
    close_playground(&play);
}

TEST(a_carve_drops_nothing_and_a_blast_that_spares_nothing_does) {
    playground play = open_playground(NULL, NULL);
    const karst_entity post = add_voxels(&play, NULL, post_on_slab(40), 1, NULL);
    assert_ok(karst_scene_carve(play.scene, (karst_dvec3){2, 30, 2}, 3, NULL));
    assert_int_equal(finish_searches(&play).detached, 0);
    const uint64_t before = voxels_shown(&play, post), removed = blast(&play, (karst_dvec3){2, 10, 2}, 3, INFINITY);
    const karst_wreckage found = finish_searches(&play);
    assert_int_equal(found.piece_count, 1);
    assert_int_equal(voxels_shown(&play, post) + removed + found.detached, before);
    assert_true(karst_grid_is_solid(grid_shown(&play, post), at(0, 40, 0)));
    close_playground(&play);
}

TEST(a_piece_falls_the_same_way_after_restoring_but_has_a_new_id) {
    playground play = open_playground(NULL, NULL);
    karst_scene *frozen;
    karst_entity pieces[2];
    karst_transform ends[2];
    add_voxels(&play, NULL, post_on_slab(20), 0.25, NULL);
    blast(&play, (karst_dvec3){0.2, 2, 0.3}, 1.1, INFINITY);
    assert_ok(karst_scene_freeze(play.scene, &frozen));
    for (int run = 0; run < 2; run++) {
        run_for(&play, TICK);
        assert_int_equal(wreckage_of(&play).piece_count, 1);
        pieces[run] = wreckage_of(&play).pieces[0].entity;
        run_for(&play, 1.5);
        ends[run] = pose_of(&play, pieces[run]);
        assert_ok(karst_scene_restore(play.scene, frozen));
    }
    assert_int_not_equal(pieces[0].id, pieces[1].id);
    assert_true(ends[0].rotation.w < 0.99);
    assert_memory_equal(&ends[0], &ends[1], sizeof ends[0]);
    karst_scene_destroy(frozen);
    close_playground(&play);
}

TEST(a_nick_in_a_vast_body_costs_only_the_way_round_it) {
    playground play = open_playground(NULL, NULL);
    karst_grid *pipe = stone_box(at(0, 0, 0), at(99, 999, 99));
    fill(pipe, at(3, 0, 3), at(96, 999, 96), KARST_AIR);
    fill(pipe, at(-6, 500, 50), at(-1, 500, 50), RED);
    const karst_entity body = add_voxels(&play, NULL, pipe, 0.1, DYNAMIC);
    saw(&play, body, at(-2, 490, 40), at(2, 510, 60));
    const karst_wreckage found = finish_searches(&play);
    assert_int_equal(found.detached, 4);
    assert_in_range(found.work, 1, 150);
    close_playground(&play);
}

/// A tube is sawn through in a few places, or only nicked and mended.
TEST(the_largest_part_of_a_body_stays_with_it) {
    enum { LENGTH = 400, CUTS = 3 };
    for (uint64_t seed = 1; seed <= 60; seed++) {
        playground play = open_playground(NULL, NULL);
        rng random = {seed};
        const int32_t side = rng_between(&random, 5, 40);
        const uint64_t layer = 4 * (uint64_t)side;
        karst_grid *tube = stone_box(at(0, 0, 0), at(side, LENGTH - 1, side));
        fill(tube, at(1, 0, 1), at(side - 1, LENGTH - 1, side - 1), KARST_AIR);
        const karst_entity body = add_voxels(&play, NULL, tube, 0.1, DYNAMIC);
        bool is_cut[LENGTH + 1] = {[LENGTH] = true};
        for (int i = 0; i < CUTS; i++) {
            const int32_t y = rng_between(&random, 0, LENGTH - 1);
            is_cut[y] |= !rng_one_in(&random, 3);
            saw(&play, body, at(0, y, 0), at(side, y, is_cut[y] * side));
            if (!is_cut[y]) fill(grid_shown(&play, body), at(0, y, 0), at(side, y, 0), STONE);
        }
        uint64_t run = 0, longest = 0, parts = 0, pieces = 0, detached = 0;
        for (int y = 0; y <= LENGTH; y++) {
            parts += is_cut[y] && run;
            run = is_cut[y] ? 0 : run + 1;
            if (run > longest) longest = run;
        }
        const uint64_t before = voxels_shown(&play, body);
        while (karst_scene_has_cuts(play.scene)) {
            if (seed % 10 == 0) reopen_playground(&play);
            const karst_wreckage found = search_for(&play, 40);
            pieces += found.piece_count;
            detached += found.detached;
        }
        assert_int_equal(voxels_shown(&play, body), longest * layer);
        assert_int_equal(pieces, parts - 1);
        assert_int_equal(detached, before - longest * layer);
        close_playground(&play);
    }
}

/// Gives a hash of the pieces, in any order, and of what is left.
static uint64_t shatter(uint64_t seed, karst_body_kind kind, uint64_t *largest_piece) {
    playground play = open_playground(NULL, NULL);
    rng random = {seed};
    karst_grid *grid = new_grid(NULL);
    const karst_voxel ivy = add_block(grid, "ivy", KARST_BLOCK_NO_SUPPORT);
    karst_ivec3 cell = {0, 0, 0};
    for (int i = 0; i < 40; i++) {
        const karst_ivec3 next = plus(cell, random_cell(&random, (karst_box){{-12, -20, -20}, {24, 20, 20}}));
        fill(grid, cell, next, i % 8 == 7 && seed % 2 ? ivy : STONE);
        cell = next;
    }
    const karst_entity body = add_voxels(&play, NULL, grid, 1, KARST_DESC(karst_body, .kind = kind));
    for (int i = 0; i < 3; i++) {
        const int32_t x = rng_between(&random, 0, 200), top = rng_between(&random, -50, 200);
        saw(&play, body, at(x, -999, -999), at(x, top, 999));
    }
    const karst_wreckage found = finish_searches(&play);
    uint64_t sum, hash;
    assert_ok(karst_grid_hash(grid_shown(&play, body), NULL, &sum));
    for (size_t i = 0; i < found.piece_count; i++) {
        assert_ok(karst_grid_hash(grid_shown(&play, found.pieces[i].entity), NULL, &hash));
        sum += seed % 2 ? 1 : hash * hash; // Ivy between two pieces may go with either.
        if (found.pieces[i].voxels > *largest_piece) *largest_piece = found.pieces[i].voxels;
    }
    close_playground(&play);
    return sum;
}

/// A kinematic body is flooded to the end, with no short cut.
TEST(a_dynamic_body_shatters_as_a_kinematic_one_does) {
    uint64_t largest_piece = 0;
    for (uint64_t seed = 1; seed <= 40; seed++)
        assert_int_equal(shatter(seed, KARST_BODY_DYNAMIC, &largest_piece),
                         shatter(seed, KARST_BODY_KINEMATIC, &largest_piece));
    assert_true(largest_piece > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_layer_is_remembered_after_it_has_been_blown_away),
        cmocka_unit_test(the_lowest_layer_of_a_turned_grid_is_the_lowest_in_the_world),
        cmocka_unit_test(anchor_boxes_replace_the_defaults),
        cmocka_unit_test(a_part_that_floated_stays_until_it_is_cut),
        cmocka_unit_test(a_static_grid_holds_what_touches_it),
        cmocka_unit_test(a_search_follows_a_grid_that_comes_to_hold_what_it_has_passed),
        cmocka_unit_test(endless_ground_holds_all_that_is_not_cut_free),
        cmocka_unit_test(loading_and_evicting_ground_make_no_difference),
        cmocka_unit_test(leaves_fall_with_their_tree_but_do_not_hold_it_up),
        cmocka_unit_test(what_clings_to_a_full_brick_stays),
        cmocka_unit_test(a_blast_must_exceed_a_strength),
        cmocka_unit_test(a_vast_piece_costs_its_nodes_and_keeps_to_the_budget),
        cmocka_unit_test(a_part_too_long_for_a_body_stays),
        cmocka_unit_test(a_piece_falls_bears_a_load_and_breaks_again_near_or_far_from_the_origin),
        cmocka_unit_test(a_character_goes_down_with_a_piece_and_stands_on_it),
        cmocka_unit_test(the_parts_of_a_spinning_body_keep_their_velocities),
        cmocka_unit_test(others_that_show_the_grid_keep_all_of_it),
        cmocka_unit_test(a_nick_in_a_vast_body_costs_only_the_way_round_it),
        cmocka_unit_test(the_largest_part_of_a_body_stays_with_it),
        cmocka_unit_test(a_dynamic_body_shatters_as_a_kinematic_one_does),
        cmocka_unit_test(a_carve_drops_nothing_and_a_blast_that_spares_nothing_does),
        cmocka_unit_test(a_piece_falls_the_same_way_after_restoring_but_has_a_new_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
