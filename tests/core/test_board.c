// Walls, occupants and snapshots.
#include "refusals.h"
#include "table_top.h"

#include <karst/history.h>
#include <karst/world.h>

static const karst_tile_rect BOUNDS = {{-4, -4}, {5, 5}};
static const karst_tile PAIR[] = {{1, 0}};

static karst_board *board_of(const table_top *table, const karst_allocator *allocator) {
    karst_board *board;
    assert_ok(karst_board_create(KARST_DESC(karst_board_desc, .allocator = allocator), &board));
    assert_ok(karst_board_update(board, table->scene, table->map, NULL, 0, NULL));
    return board;
}

/// 0 if there is no path.
static uint64_t places_between(karst_board *board, karst_tile from, karst_tile to) {
    karst_route route = {.struct_size = sizeof route};
    assert_ok(karst_board_path(board, NULL, from, to, NULL, 0, &route));
    return route.count;
}

static karst_fault_kind fault_at(const karst_board *board, int32_t x, int32_t y) {
    karst_fault fault;
    assert_ok(karst_board_check(board, NULL, (karst_tile){x, y}, &fault));
    return fault.kind;
}

static uint64_t tiles_read(const karst_board *board) {
    karst_board_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_board_measure(board, &stats));
    return stats.tiles_read;
}

TEST(a_wall_is_named_from_either_side_and_must_be_within_the_bounds) {
    const table_top table = table_create(BOUNDS, UNIT_SQUARES, NULL);
    const karst_wall given[] = {{{1, 2}, KARST_WEST}, {{3, -1}, KARST_NORTH}, {{0, 2}, KARST_EAST}};
    const karst_wall expected[] = {{{3, -2}, KARST_SOUTH}, {{0, 2}, KARST_EAST}};
    const karst_wall stray[] = {{{0, 0}, KARST_EAST}, {{5, 0}, KARST_EAST}};
    karst_wall found[4];
    size_t count;
    assert_ok(karst_tilemap_set_walls(table.scene, table.map, given, COUNT_OF(given), true));
    assert_status(karst_tilemap_set_walls(table.scene, table.map, stray, 2, true), KARST_ERROR_ARGUMENT);
    assert_error_mentions("wall 1, east of (5, 0), is out of bounds");
    assert_status(karst_tilemap_set_walls(table.scene, table.map, &(karst_wall){{INT32_MAX, 0}, KARST_EAST}, 1, false),
                  KARST_ERROR_ARGUMENT);
    assert_status(karst_tilemap_set_walls(table.scene, table.map, &(karst_wall){.side = KARST_NORTH_EAST}, 1, true),
                  KARST_ERROR_ARGUMENT);
    assert_ok(karst_tilemap_walls(table.scene, table.map, found, COUNT_OF(found), &count));
    assert_int_equal(count, 2);
    assert_memory_equal(found, expected, sizeof expected);
    assert_ok(karst_tilemap_set_walls(table.scene, table.map, &given[1], 1, false));
    assert_ok(karst_tilemap_walls(table.scene, table.map, found, COUNT_OF(found), &count));
    assert_true(count == 1 && found[0].side == KARST_EAST);
    karst_scene_destroy(table.scene);
}

TEST(anchors_follow_world_transforms) {
    rng random = {2};
    const table_top table =
        table_create(BOUNDS, (karst_tile_space){KARST_TILING_ISOMETRIC, KARST_PLANE_Y_UP, 4, 2, {0, 0}}, NULL);
    const karst_entity piece = table_occupy(&table, (karst_tile){-2, 3}, PAIR, 1);
    karst_board *board = board_of(&table, NULL);
    assert_int_equal(karst_board_occupant(board, (karst_tile){-1, 3}).id, piece.id);

    assert_ok(karst_entity_set_transform(table.scene, table.map, KARST_AT(-2, 1, 7))); // By one tile along -x.
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
    karst_tile anchor;
    assert_ok(karst_board_anchor(board, piece, &anchor));
    assert_true(tiles_equal(anchor, (karst_tile){-1, 3}) && !fault_at(board, -2, 3) && fault_at(board, 0, 3));
    assert_int_equal(places_between(board, (karst_tile){-2, 2}, (karst_tile){-2, 4}), 3);

    const karst_transform askew = askew_transform(&random);
    assert_ok(karst_entity_reparent(table.scene, piece, table.map,
                                    KARST_DESC(karst_reparent_desc, .flags = KARST_KEEP_WORLD)));
    assert_ok(karst_entity_set_transform(table.scene, table.map, &askew));
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
    assert_int_equal(karst_board_occupant(board, anchor).id, piece.id);

    assert_ok(karst_entity_set_enabled(table.scene, piece, false));
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
    assert_status(karst_board_anchor(board, piece, &anchor), KARST_ERROR_ARGUMENT);
    karst_board_destroy(board);
    karst_scene_destroy(table.scene);
}

TEST(a_snapshot_with_faults_is_rejected_whole_and_lists_each) {
    table_top table = table_create(BOUNDS, UNIT_SQUARES, NULL), other = table;
    const karst_entity first = table_occupy(&table, (karst_tile){0, 0}, PAIR, 1);
    karst_board *board = board_of(&table, NULL);
    assert_ok(karst_entity_spawn(table.scene, NULL, &other.map));
    assert_ok(karst_entity_set_tilemap(table.scene, other.map, &table.about));
    const karst_entity elsewhere = table_occupy(&other, (karst_tile){0, 0}, NULL, 0);
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));

    const karst_wall walls[] = {{{-3, 2}, KARST_EAST}, {{0, 5}, KARST_EAST}};
    assert_ok(karst_tilemap_set_walls(table.scene, table.map, walls, 2, true));
    assert_ok(karst_grid_set(table.tiles, at(3, 0, 3), named_block(table.tiles, "lava"), NULL));
    assert_ok(karst_entity_despawn(table.scene, other.map, 0));
    table.about.bounds.max.y = 4;
    assert_ok(karst_entity_set_tilemap(table.scene, table.map, &table.about));
    karst_fault expected[] = {{table.map, .tile = {0, 5}, .kind = KARST_FAULT_STRAY_WALL},
                              {elsewhere, other.map, .kind = KARST_FAULT_NO_MAP},
                              {.other = first, .tile = {0, 0}, .kind = KARST_FAULT_OCCUPIED},
                              {.tile = {6, 1}, .kind = KARST_FAULT_OUT_OF_BOUNDS},
                              {.tile = {3, 3}, .kind = KARST_FAULT_BLOCKED},
                              {.tile = {-3, 2}, .kind = KARST_FAULT_DIVIDED}};
    const karst_tile anchors[] = {{0, 0}, {5, 1}, {2, 3}, {-3, 2}};
    for (size_t i = 0; i < COUNT_OF(anchors); i++) expected[i + 2].entity = table_occupy(&table, anchors[i], PAIR, 1);
    table_occupy(&table, (karst_tile){-4, -4}, NULL, 0);

    karst_fault faults[8];
    size_t count;
    assert_status(karst_board_update(board, table.scene, table.map, faults, COUNT_OF(faults), &count),
                  KARST_ERROR_CONFLICT);
    assert_error_mentions("\"map\" has a wall out of bounds at (0, 5); faults in all: 6");
    assert_int_equal(count, COUNT_OF(expected));
    assert_memory_equal(faults, expected, sizeof expected);
    assert_true(!fault_at(board, 3, 3) && !fault_at(board, -4, -4) && !fault_at(board, 0, 5));
    assert_int_equal(karst_board_occupant(board, (karst_tile){1, 0}).id, first.id);
    karst_board_destroy(board);
    karst_scene_destroy(table.scene);
}

TEST(the_highest_tile_that_collides_decides_and_only_changes_are_read) {
    const table_top table = table_create((karst_tile_rect){{0, 0}, {191, 127}}, UNIT_SQUARES, NULL);
    karst_grid *tiles = table.tiles;
    karst_voxel crate;
    assert_ok(karst_blocks_add(karst_grid_blocks(tiles),
                               KARST_DESC(karst_block, .name = "crate", .flags = KARST_BLOCK_NO_WALKING), &crate));
    assert_ok(karst_grid_fill_box(tiles, at(100, 0, 0), at(100, 0, 127), named_block(tiles, "water"), NULL));
    assert_ok(karst_grid_set(tiles, at(1, 1, 1), named_block(tiles, "red_flower"), NULL));
    assert_ok(karst_grid_set(tiles, at(2, 0, 1), RED, NULL));
    assert_ok(karst_grid_set(tiles, at(2, 3, 1), crate, NULL));
    karst_board *board = board_of(&table, NULL);
    assert_true(!fault_at(board, 1, 1) && fault_at(board, 2, 1) == KARST_FAULT_BLOCKED);
    assert_int_equal(places_between(board, (karst_tile){90, 9}, (karst_tile){110, 9}), 0);
    assert_int_equal(tiles_read(board), 192 * 128);

    table_occupy(&table, (karst_tile){7, 7}, NULL, 0);
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
    assert_int_equal(tiles_read(board), 192 * 128);
    assert_ok(karst_grid_set(tiles, at(100, 1, 9), named_block(tiles, "planks"), NULL));
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
    assert_int_equal(tiles_read(board), 192 * 128 + 64 * 64);
    assert_int_equal(places_between(board, (karst_tile){90, 9}, (karst_tile){110, 9}), 21);

    assert_ok(karst_blocks_set(karst_grid_blocks(tiles), crate, KARST_DESC(karst_block, .name = "rug")));
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
    assert_false(fault_at(board, 2, 1));
    karst_board_destroy(board);
    karst_scene_destroy(table.scene);
}

/// Compares the placements and the moves about a tile, along both axes.
static void assert_same_around(karst_board *board, karst_board *expected, karst_tile middle) {
    for (int32_t i = 0; i < 25; i++) {
        const karst_tile from = {middle.x + i % 5 - 2, middle.y + i / 5 - 2};
        const karst_mover *pair = KARST_DESC(karst_mover, .offsets = PAIR, .offset_count = 1);
        karst_fault faults[2];
        assert_ok(karst_board_check(board, pair, from, &faults[0]));
        assert_ok(karst_board_check(expected, pair, from, &faults[1]));
        assert_int_equal(faults[0].kind, faults[1].kind);
        for (karst_heading side = 0; side < 4; side++) {
            const karst_tile offset = karst_heading_offset(side), to = {from.x + offset.x, from.y + offset.y};
            assert_int_equal(places_between(board, from, to), places_between(expected, from, to));
        }
    }
}

static void revise_at_random(karst_tile_rect bounds) {
    const table_top table = table_create(bounds, UNIT_SQUARES, NULL);
    karst_grid *ground = new_grid(NULL);
    karst_grid_id id;
    assert_ok(karst_grid_fill_box(ground, all(-9), at(9, 0, 9), RED, NULL));
    assert_ok(karst_scene_add_grid(table.scene, ground, NULL, &id));
    assert_ok(karst_tilemap_set_ground(table.scene, table.map, KARST_DESC(karst_tile_ground, .grid = id)));
    const karst_entity piece = table_occupy(&table, (karst_tile){0, 0}, PAIR, 1);
    karst_board *board = board_of(&table, NULL), *fresh = board_of(&table, NULL);
    rng random = {4};
    int refused = 0;
    for (int round = 0; round < 400; round++) {
        const karst_tile tile = {rng_between(&random, -2, 2), rng_between(&random, -2, 2)};
        const karst_wall wall = {tile, rng_between(&random, 0, 3)};
        const karst_ivec3 cell = at(tile.x, 0, tile.y);
        const bool adds = rng_one_in(&random, 4);
        const uint32_t kind = rng_below(&random, 4);
        assert_ok(kind == 0   ? karst_tilemap_set_walls(table.scene, table.map, &wall, 1, adds)
                  : kind == 1 ? karst_grid_set(table.tiles, cell, adds ? named_block(table.tiles, "lava") : RED, NULL)
                  : kind == 2
                      ? karst_grid_set(ground, plus(cell, at(0, 2, 0)), adds ? RED : KARST_AIR, NULL)
                      : karst_tilemap_set_position(table.scene, table.map, piece, (karst_tile_point){tile.x, tile.y}));
        const karst_status status = karst_board_update(board, table.scene, table.map, NULL, 0, NULL);
        if (status == KARST_OK) {
            karst_board_destroy(fresh);
            fresh = board_of(&table, NULL);
        } else {
            assert_status(status, KARST_ERROR_CONFLICT);
            refused++;
        }
        assert_same_around(board, fresh, (karst_tile){0, 0});
    }
    assert_in_range(refused, 50, 330);

    assert_ok(karst_scene_remove_grid(table.scene, table.about.tiles));
    assert_status(karst_board_update(board, table.scene, table.map, NULL, 0, NULL), KARST_ERROR_ARGUMENT);
    assert_error_mentions("its tiles in the grid");
    karst_board_destroy(board);
    karst_board_destroy(fresh);
    karst_scene_destroy(table.scene);
    karst_grid_destroy(ground);
}

TEST(a_board_that_is_revised_or_refuses_a_revision_equals_a_fresh_one) {
    // Squares of tiles meet at 0, and bytes of the planes do so there on one axis and just beside it on the other.
    revise_at_random((karst_tile_rect){{-8, -7}, {3, 9}});
    revise_at_random((karst_tile_rect){{-7, -8}, {9, 3}});
}

TEST(endless_ground_and_all_else_survive_saving) {
    table_top table = table_create(BOUNDS, UNIT_SQUARES, NULL);
    karst_generator *generator;
    karst_grid *land;
    karst_grid_id id;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered",
                                                .settings = &(karst_setting){"relief", "0"}, .setting_count = 1),
                                     &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &land));
    assert_ok(karst_scene_add_grid(table.scene, land, NULL, &id));
    assert_ok(
        karst_tilemap_set_ground(table.scene, table.map, KARST_DESC(karst_tile_ground, .grid = id, .max_step = 2)));
    assert_ok(karst_tilemap_set_walls(table.scene, table.map, &(karst_wall){{2, 2}, KARST_EAST}, 1, true));
    const karst_entity piece = table_occupy(&table, (karst_tile){3, -3}, PAIR, 1);
    assert_ok(karst_grid_fill_box(land, at(-9, 0, -9), at(0, 2, 9), RED, NULL));

    bytes saved = {0};
    assert_ok(karst_scene_encode(table.scene, append_bytes, &saved));
    karst_scene_destroy(table.scene);
    assert_ok(karst_scene_decode(saved.data, saved.size, NULL, &table.scene));
    karst_board *board = board_of(&table, NULL);
    assert_int_equal(karst_board_occupant(board, (karst_tile){4, -3}).id, piece.id);
    assert_int_equal(places_between(board, (karst_tile){2, 2}, (karst_tile){3, 2}), 4);
    assert_int_equal(places_between(board, (karst_tile){0, 0}, (karst_tile){1, 0}), 2);
    assert_int_equal(places_between(board, (karst_tile){1, 0}, (karst_tile){0, 0}), 0);
    assert_ok(karst_grid_set(karst_scene_grid(table.scene, id), at(0, 2, 0), KARST_AIR, NULL));
    assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
    assert_int_equal(places_between(board, (karst_tile){1, 0}, (karst_tile){0, 0}), 2);
    free(saved.data);
    karst_board_destroy(board);
    karst_scene_destroy(table.scene);
    karst_grid_destroy(land);
    karst_generator_destroy(generator);
}

TEST(limits_are_named_and_running_out_of_memory_changes_nothing) {
    test_allocator memory;
    test_allocator_init(&memory);
    table_top table = table_create(BOUNDS, UNIT_SQUARES, &memory.interface);
    const karst_entity piece = table_occupy(&table, (karst_tile){0, 0}, NULL, 0);
    karst_board *board = board_of(&table, &memory.interface);
    karst_tile row[20];
    for (int32_t i = 0; i < 20; i++) row[i] = (karst_tile){i % 5, i / 5};
    FOR_EACH_REFUSAL(&memory, karst_entity_set_occupant(
                                  table.scene, piece,
                                  KARST_DESC(karst_occupant, .map = table.map, .offsets = row, .offset_count = 20)))
    continue;
    FOR_EACH_REFUSAL(&memory,
                     karst_tilemap_set_walls(table.scene, table.map, &(karst_wall){{-3, 0}, KARST_EAST}, 1, true))
    continue;
    assert_ok(karst_grid_set(table.tiles, at(-4, 0, -4), named_block(table.tiles, "water"), NULL));
    FOR_EACH_REFUSAL(&memory, karst_board_update(board, table.scene, table.map, NULL, 0, NULL))
    assert_true(!fault_at(board, 4, 3) && !fault_at(board, -4, -4));
    assert_true(fault_at(board, 4, 3) && fault_at(board, -4, -4));
    karst_route route = {.struct_size = sizeof route};
    FOR_EACH_REFUSAL(&memory, karst_board_path(board, KARST_DESC(karst_mover, .occupant = piece), (karst_tile){0, 0},
                                               (karst_tile){0, -4}, NULL, 0, &route))
    assert_int_equal(route.outcome, 0);
    assert_int_equal(route.count, 5);
    assert_true(places_between(board, (karst_tile){-1, 1}, (karst_tile){5, 1}) > 7);

    assert_status(karst_board_path(board, NULL, (karst_tile){0, 0}, (karst_tile){INT32_MAX, 0}, NULL, 0, &route),
                  KARST_ERROR_LIMIT);
    assert_error_mentions("goal");
    assert_status(karst_entity_set_occupant(
                      table.scene, piece,
                      KARST_DESC(karst_occupant, .map = table.map, .offsets = &(karst_tile){32, 0}, .offset_count = 1)),
                  KARST_ERROR_LIMIT);
    table.about.bounds.max = (karst_tile){9000, 9000};
    assert_ok(karst_entity_set_tilemap(table.scene, table.map, &table.about));
    assert_status(karst_board_update(board, table.scene, table.map, NULL, 0, NULL), KARST_ERROR_LIMIT);
    assert_error_mentions("9005x9005");
    karst_scene_destroy(table.scene);
    karst_board_destroy(board);
    assert_int_equal(memory.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_is_named_from_either_side_and_must_be_within_the_bounds),
        cmocka_unit_test(anchors_follow_world_transforms),
        cmocka_unit_test(a_snapshot_with_faults_is_rejected_whole_and_lists_each),
        cmocka_unit_test(the_highest_tile_that_collides_decides_and_only_changes_are_read),
        cmocka_unit_test(a_board_that_is_revised_or_refuses_a_revision_equals_a_fresh_one),
        cmocka_unit_test(endless_ground_and_all_else_survive_saving),
        cmocka_unit_test(limits_are_named_and_running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
