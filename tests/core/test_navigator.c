// Paths over voxels, against Dijkstra's search over single cells.
#include "refusals.h"
#include "table_top.h"
#include "vista.h"

#include <math.h>

enum { SIDE = 20, TALL = 12, LEVELS = 2 * TALL + 1, PLACES = SIDE * SIDE * LEVELS };

/// Heights are in half voxels, from a corner that lies across the borders of patches.
typedef struct model {
    karst_ivec3 corner;
    int32_t height, step, drop;
    bool is_four_way;
    bool is_filled[SIDE][SIDE][2 * TALL], bears[SIDE][SIDE][2 * TALL];
} model;

typedef struct spot {
    int32_t x, z, floor;
} spot;

static bool is_clear(const model *m, spot at, int32_t top) {
    for (int32_t y = at.floor; y < top && y < 2 * TALL; y++) {
        if (m->is_filled[at.x][at.z][y]) return false;
    }
    return true;
}

static bool stands(const model *m, spot at) {
    return at.x >= 0 && at.z >= 0 && at.x < SIDE && at.z < SIDE && at.floor > 0 && at.floor < LEVELS &&
           m->bears[at.x][at.z][at.floor - 1] && is_clear(m, at, at.floor + m->height);
}

static bool passes(const model *m, spot from, spot to) {
    const int32_t top = (from.floor > to.floor ? from.floor : to.floor) + m->height;
    return stands(m, to) && to.floor - from.floor <= m->step && from.floor - to.floor <= m->drop &&
           is_clear(m, from, top) && is_clear(m, to, top);
}

static bool passes_by(const model *m, spot from, spot via, spot to) {
    for (via.floor = 0; via.floor < LEVELS; via.floor++) {
        if (passes(m, from, via) && passes(m, via, to)) return true;
    }
    return false;
}

/// 0 for a move that cannot be made.
static double move_length(const model *m, spot from, spot to) {
    const int32_t across = abs(to.x - from.x), along = abs(to.z - from.z);
    if (across > 1 || along > 1 || across + along == 0 || !passes(m, from, to)) return 0;
    if (across + along == 1) return 1;
    return !m->is_four_way && passes_by(m, from, (spot){from.x, to.z, 0}, to) &&
                   passes_by(m, from, (spot){to.x, from.z, 0}, to)
               ? sqrt(2)
               : 0;
}

static spot spot_of(int32_t number) { return (spot){number % SIDE, number / SIDE % SIDE, number / (SIDE * SIDE)}; }

static int32_t number_of(spot at) { return (at.floor * SIDE + at.z) * SIDE + at.x; }

static void dijkstra(const model *m, spot from, double lengths[PLACES]) {
    static int32_t open[PLACES];
    for (size_t i = 0; i < PLACES; i++) lengths[i] = INFINITY;
    lengths[open[0] = number_of(from)] = 0;
    for (size_t count = 1; count;) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++) best = lengths[open[i]] < lengths[open[best]] ? i : best;
        const spot here = spot_of(open[best]);
        open[best] = open[--count];
        for (int32_t i = 0; i < 9 * LEVELS; i++) {
            const spot next = {here.x + i % 3 - 1, here.z + i / 3 % 3 - 1, i / 9};
            const double length = move_length(m, here, next);
            if (length == 0) continue;
            if (lengths[number_of(next)] == INFINITY) open[count++] = number_of(next);
            lengths[number_of(next)] = fmin(lengths[number_of(next)], lengths[number_of(here)] + length);
        }
    }
}

static void build(model *m, karst_grid *grid, rng *random, int boxes) {
    static const char *const names[] = {"stone", "stone", "slab", "water", "tuft", "", ""};
    while (boxes--) {
        const karst_ivec3 low = random_cell(random, between(all(0), at(SIDE - 1, TALL - 4, SIDE - 1)));
        const karst_box box = {
            low, least(plus(low, random_cell(random, between(all(0), at(5, 1, 5)))), at(SIDE - 1, TALL - 1, SIDE - 1))};
        const karst_voxel value = karst_blocks_find(karst_grid_blocks(grid), names[rng_below(random, COUNT_OF(names))]);
        assert_ok(karst_grid_fill_box(grid, plus(box.min, m->corner), plus(box.max, m->corner), value, NULL));
    }
    const karst_voxel slab = named_block(grid, "slab"), water = named_block(grid, "water"),
                      tuft = named_block(grid, "tuft");
    FOR_EACH_CELL(cell, between(all(0), at(SIDE - 1, 2 * TALL - 1, SIDE - 1))) {
        const karst_voxel value = karst_grid_get(grid, plus(m->corner, at(cell.x, cell.y / 2, cell.z)));
        const bool is_filled = value && value != tuft && !(value == slab && cell.y % 2);
        m->is_filled[cell.x][cell.z][cell.y] = is_filled;
        m->bears[cell.x][cell.z][cell.y] = is_filled && value != water;
    }
}

static spot random_spot(const model *m, rng *random) {
    spot found;
    do found = spot_of(rng_between(random, 0, PLACES - 1));
    while (!stands(m, found));
    return found;
}

static karst_ivec3 cell_of(const model *m, spot place) {
    return plus(m->corner, at(place.x, place.floor / 2, place.z));
}

static spot spot_at(const model *m, karst_waypoint point) {
    const karst_ivec3 cell = minus(point.cell, m->corner);
    return (spot){cell.x, cell.z, 2 * cell.y + (point.rise > 0)};
}

/// Gives how many of the goals can be reached.
static int compare(const model *m, karst_navigator *navigator, const karst_grid *grid, rng *random) {
    static double lengths[PLACES];
    static karst_waypoint path[PLACES];
    const spot from = random_spot(m, random);
    int reached = 0;
    dijkstra(m, from, lengths);
    for (int i = 0; i < 20; i++) {
        const spot to = random_spot(m, random);
        karst_route route = {.struct_size = sizeof route};
        assert_ok(karst_navigator_path(navigator, grid, cell_of(m, from), cell_of(m, to), path, PLACES, &route));
        assert_int_equal(route.outcome, lengths[number_of(to)] < INFINITY ? KARST_ROUTE_FOUND : KARST_ROUTE_NO_PATH);
        const spot end = spot_at(m, path[route.count - 1]);
        assert_int_equal(number_of(spot_at(m, path[0])), number_of(from));
        assert_int_equal(number_of(end) == number_of(to), route.outcome == KARST_ROUTE_FOUND);
        double length = 0;
        for (size_t step = 1; step < route.count; step++) {
            const double moved = move_length(m, spot_at(m, path[step - 1]), spot_at(m, path[step]));
            assert_true(moved > 0);
            length += moved;
        }
        assert_true(fabs(length - route.length) < 1e-9 && fabs(length - lengths[number_of(end)]) < 1e-9);
        reached += route.outcome == KARST_ROUTE_FOUND;
    }
    return reached;
}

TEST(lengths_match_dijkstra_through_edits) {
    static model m;
    int reached = 0;
    for (uint32_t seed = 0; seed < 24; seed++) {
        rng random = {seed};
        m = (model){at(seed & 1 ? -12345678 : -7, seed & 2 ? 59 : -4, -9), rng_between(&random, 2, 5),
                    rng_between(&random, 1, 7), rng_between(&random, 1, 9), .is_four_way = seed % 3 == 0};
        karst_grid *grid = block_grid(NULL);
        karst_navigator *navigator;
        assert_ok(karst_navigator_create(KARST_DESC(karst_navigator_desc, .height = (float)m.height / 2,
                                                    .max_step = (float)m.step / 2, .max_drop = (float)m.drop / 2,
                                                    .flags = m.is_four_way, .cache_bytes = seed == 5),
                                         &navigator));
        assert_ok(karst_grid_fill_box(grid, m.corner, plus(m.corner, at(SIDE - 1, 1, SIDE - 1)), RED, NULL));
        for (int round = 0; round < 4; round++) {
            build(&m, grid, &random, round ? 2 : 90);
            reached += compare(&m, navigator, grid, &random);
        }
        karst_navigator_destroy(navigator);
        karst_grid_destroy(grid);
    }
    assert_in_range(reached, 300, 1600);
}

static karst_navigator *navigator_with(uint32_t budget, const karst_allocator *allocator) {
    karst_navigator *navigator;
    assert_ok(
        karst_navigator_create(KARST_DESC(karst_navigator_desc, .budget = budget, .allocator = allocator), &navigator));
    return navigator;
}

static karst_route route_of(karst_navigator *navigator, const karst_grid *grid, karst_ivec3 from, karst_ivec3 to) {
    karst_route route = {.struct_size = sizeof route};
    assert_ok(karst_navigator_path(navigator, grid, from, to, NULL, 0, &route));
    return route;
}

static uint64_t columns_read(const karst_navigator *navigator) {
    karst_navigator_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_navigator_measure(navigator, &stats));
    return stats.columns_read;
}

TEST(it_goes_under_a_bridge_and_through_a_cave_and_follows_the_walkable_flag) {
    karst_grid *land = endless_create("layered", "relief=0");
    karst_navigator *navigator = navigator_with(2000, NULL);
    assert_ok(karst_grid_fill_box(land, at(5, 2, -300), at(7, 2, 300), RED, NULL));
    assert_ok(karst_grid_fill_box(land, at(20, 0, -300), at(29, 30, 300), RED, NULL));
    assert_ok(karst_grid_fill_box(land, at(20, -1, 0), at(29, 0, 0), KARST_AIR, NULL));
    assert_ok(karst_grid_fill_box(land, at(20, 1, 0), at(29, 1, 0), KARST_AIR, NULL));
    assert_true(route_of(navigator, land, all(0), at(40, 0, 0)).length == 40);

    karst_voxel spikes;
    karst_blocks *blocks = karst_grid_blocks(land);
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "spikes"), &spikes));
    assert_ok(karst_grid_set(land, at(25, -2, 0), spikes, NULL));
    assert_int_equal(route_of(navigator, land, all(0), at(40, 0, 0)).outcome, KARST_ROUTE_FOUND);
    assert_ok(
        karst_blocks_set(blocks, spikes, KARST_DESC(karst_block, .name = "spikes", .flags = KARST_BLOCK_NO_WALKING)));
    assert_int_equal(route_of(navigator, land, all(0), at(40, 0, 0)).outcome, KARST_ROUTE_BUDGET_SPENT);

    karst_waypoint walker = {.cell = all(0)};
    for (int i = 0; i < 30; i++)
        assert_ok(karst_navigator_step_toward(navigator, land, walker.cell, at(40, 0, 0), &walker, NULL));
    assert_cell_equal(walker.cell, at(24, -1, 0));
    karst_navigator_destroy(navigator);
    karst_grid_destroy(land);
}

TEST(an_unreachable_goal_in_an_endless_world_ends_within_the_budget) {
    karst_grid *land = endless_create("layered", "relief=0");
    karst_navigator *navigator = navigator_with(1000, NULL);
    assert_ok(karst_grid_fill_box(land, at(50, 0, 0), at(53, 5, 3), RED, NULL));
    const karst_route to_tower = route_of(navigator, land, all(0), at(51, 6, 1));
    assert_true(to_tower.outcome == KARST_ROUTE_NO_PATH && to_tower.searched <= 1000 && to_tower.count >= 50);
    assert_int_equal(route_of(navigator, land, at(51, 6, 1), all(0)).searched, 16);

    const karst_route to_afar = route_of(navigator, land, all(0), at(KARST_COORD_MAX, 0, -KARST_COORD_MAX));
    assert_true(to_afar.outcome == KARST_ROUTE_BUDGET_SPENT && to_afar.searched == 1000 && to_afar.count > 800);
    karst_endless_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_grid_measure_endless(land, &stats));
    assert_true(columns_read(navigator) < 100000 && stats.generated < 200 && karst_grid_count(land) == 0);

    karst_route_outcome outcome;
    assert_ok(karst_navigator_can_reach(navigator, land, at(0, -1, 0), at(9, 3, 0), &outcome));
    assert_int_equal(outcome, KARST_ROUTE_FOUND);
    assert_int_equal(route_of(navigator, land, at(0, -2, 0), all(0)).outcome, KARST_ROUTE_BAD_START);
    assert_int_equal(route_of(navigator, land, all(0), at(0, 4, 0)).outcome, KARST_ROUTE_BAD_GOAL);
    karst_navigator_destroy(navigator);
    karst_grid_destroy(land);
}

TEST(ground_is_read_again_only_where_it_changes_whatever_is_loaded) {
    vista opened = vista_open(endless_create("layered", "relief=0"), false);
    karst_grid *land = opened.grid;
    karst_navigator *navigator = navigator_with(0, NULL);
    const karst_ivec3 from = at(0, 0, 8), to = at(250, 0, 8);
    assert_true(route_of(navigator, land, from, to).length == 250);
    const uint64_t first = columns_read(navigator);
    vista_settle(&opened, (karst_dvec3){0, 9, 0});
    assert_ok(karst_grid_set(land, at(0, 0, 900), RED, NULL));
    assert_true(route_of(navigator, land, from, to).length == 250);
    assert_int_equal(columns_read(navigator), first);

    karst_scene *before;
    assert_ok(karst_scene_freeze(opened.scene, &before));
    assert_ok(karst_grid_fill_box(land, at(200, 0, 8), at(200, 1, 8), RED, NULL));
    assert_true(route_of(navigator, land, from, to).length > 250);
    assert_in_range(columns_read(navigator), first + 1, first + first / 2);
    assert_ok(karst_grid_fill_box(land, at(100, -9, -90000), at(101, -1, 90000), KARST_AIR, NULL)); // Kept as a shape.
    assert_int_equal(route_of(navigator, land, from, to).outcome, KARST_ROUTE_BUDGET_SPENT);
    assert_ok(karst_scene_restore(opened.scene, before));
    assert_true(route_of(navigator, land, from, to).length == 250);
    karst_scene_destroy(before);
    vista_close(&opened);
    karst_navigator_destroy(navigator);
}

TEST(an_edit_is_seen_from_the_patches_beside_and_far_above_it) {
    karst_grid *grid = new_grid(NULL);
    karst_navigator *navigator;
    assert_ok(karst_navigator_create(KARST_DESC(karst_navigator_desc, .max_drop = 200), &navigator));
    for (int32_t y = -190; y <= 0; y += 190) {
        const karst_ivec3 ledge = at(-1, 0, 0), landing = at(0, y, 0), goal = at(20, y, 0);
        assert_ok(karst_grid_set(grid, ledge, RED, NULL));
        assert_ok(karst_grid_fill_box(grid, landing, goal, RED, NULL));
        assert_int_equal(route_of(navigator, grid, ledge, goal).outcome, KARST_ROUTE_FOUND);
        assert_ok(karst_grid_set(grid, landing, KARST_AIR, NULL));
        assert_int_equal(route_of(navigator, grid, ledge, goal).count, 1);
    }
    karst_navigator_destroy(navigator);
    karst_grid_destroy(grid);
}

TEST(bad_input_is_named_and_running_out_of_memory_is_survived) {
    test_allocator memory;
    test_allocator_init(&memory);
    karst_navigator *navigator;
    assert_status(karst_navigator_create(KARST_DESC(karst_navigator_desc, .max_drop = NAN), &navigator),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("max_drop");
    assert_status(karst_navigator_create(KARST_DESC(karst_navigator_desc, .budget = UINT32_MAX), &navigator),
                  KARST_ERROR_ARGUMENT);
    karst_grid *grid = new_grid(KARST_DESC(karst_grid_desc, .allocator = &memory.interface));
    assert_ok(karst_grid_fill_box(grid, all(-1), at(40, -1, 40), RED, NULL));
    karst_route route = {.struct_size = sizeof route};
    for (size_t granted = 0; !route.outcome; granted++) {
        navigator = navigator_with(0, &memory.interface);
        test_allocator_refuse_after(&memory, granted);
        was_refused(&memory, karst_navigator_path(navigator, grid, all(0), at(30, 0, 0), NULL, 0, &route));
        assert_true(route_of(navigator, grid, all(0), at(30, 0, 0)).length == 30);
        assert_status(karst_navigator_path(navigator, grid, all(0), all(INT32_MIN), NULL, 0, &route),
                      KARST_ERROR_LIMIT);
        karst_navigator_destroy(navigator);
    }
    karst_grid_destroy(grid);
    assert_int_equal(memory.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_match_dijkstra_through_edits),
        cmocka_unit_test(it_goes_under_a_bridge_and_through_a_cave_and_follows_the_walkable_flag),
        cmocka_unit_test(an_unreachable_goal_in_an_endless_world_ends_within_the_budget),
        cmocka_unit_test(ground_is_read_again_only_where_it_changes_whatever_is_loaded),
        cmocka_unit_test(an_edit_is_seen_from_the_patches_beside_and_far_above_it),
        cmocka_unit_test(bad_input_is_named_and_running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
