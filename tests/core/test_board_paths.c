// Paths on random boards, against Dijkstra's search over a plain model of the rules.
#include "table_top.h"

#include <math.h>

enum { MOST_TILES = 3000, MOST_OFFSETS = 5 };

typedef struct model {
    karst_tile min, size;
    bool is_four_way, has_ground;
    bool is_blocked[MOST_TILES], has_wall[MOST_TILES][4];
    int32_t heights[MOST_TILES];
    uint64_t owners[MOST_TILES];
    karst_entity mover;
    karst_tile offsets[MOST_OFFSETS + 1]; ///< The first is the anchor's.
    uint32_t offset_count;
} model;

static karst_tile shifted(karst_tile a, karst_tile b) { return (karst_tile){a.x + b.x, a.y + b.y}; }

/// -1 outside the bounds.
static int32_t number_of(const model *m, karst_tile tile) {
    const int32_t x = tile.x - m->min.x, y = tile.y - m->min.y;
    return x < 0 || y < 0 || x >= m->size.x || y >= m->size.y ? -1 : y * m->size.x + x;
}

static karst_tile tile_of(const model *m, int32_t number) {
    return (karst_tile){m->min.x + number % m->size.x, m->min.y + number / m->size.x};
}

static bool crosses(const model *m, karst_tile from, karst_heading side) {
    const int32_t a = number_of(m, from), b = number_of(m, shifted(from, karst_heading_offset(side)));
    return a >= 0 && b >= 0 && !m->has_wall[a][side] && m->heights[b] - m->heights[a] <= 1 &&
           m->heights[a] - m->heights[b] <= 3;
}

static bool fits(const model *m, karst_tile anchor) {
    for (uint32_t i = 0; i < m->offset_count; i++) {
        const karst_tile tile = shifted(anchor, m->offsets[i]);
        const int32_t number = number_of(m, tile);
        if (number < 0 || m->is_blocked[number] || (m->owners[number] && m->owners[number] != m->mover.id))
            return false;
        for (uint32_t pair = 0; pair < 4 * m->offset_count; pair++) {
            const karst_heading side = (karst_heading)pair % 4;
            if (tiles_equal(shifted(m->offsets[i], karst_heading_offset(side)), m->offsets[pair / 4]) &&
                !crosses(m, tile, side))
                return false;
        }
    }
    return true;
}

static bool slides(const model *m, karst_tile anchor, karst_heading side) {
    for (uint32_t i = 0; i < m->offset_count; i++) {
        if (!crosses(m, shifted(anchor, m->offsets[i]), side)) return false;
    }
    return fits(m, shifted(anchor, karst_heading_offset(side)));
}

static bool moves(const model *m, karst_tile anchor, karst_heading heading) {
    if (heading < 4) return slides(m, anchor, heading);
    const karst_heading a = heading - 4, b = (a + 1) % 4;
    return !m->is_four_way && slides(m, anchor, a) && slides(m, anchor, b) &&
           slides(m, shifted(anchor, karst_heading_offset(a)), b) &&
           slides(m, shifted(anchor, karst_heading_offset(b)), a);
}

static void dijkstra(const model *m, karst_tile from, double lengths[MOST_TILES]) {
    static int32_t open[8 * MOST_TILES];
    for (size_t i = 0; i < MOST_TILES; i++) lengths[i] = INFINITY;
    size_t count = 1;
    open[0] = number_of(m, from);
    lengths[open[0]] = 0;
    while (count) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++) best = lengths[open[i]] < lengths[open[best]] ? i : best;
        const int32_t here = open[best];
        open[best] = open[--count];
        for (karst_heading heading = 0; heading < 8; heading++) {
            if (!moves(m, tile_of(m, here), heading)) continue;
            const int32_t next = number_of(m, shifted(tile_of(m, here), karst_heading_offset(heading)));
            if (lengths[next] == INFINITY) open[count++] = next;
            lengths[next] = fmin(lengths[next], lengths[here] + (heading < 4 ? 1 : sqrt(2)));
        }
    }
}

static karst_tile random_tile(const model *m, rng *random) {
    return tile_of(m, rng_between(random, 0, m->size.x * m->size.y - 1));
}

static void add_walls(model *m, const table_top *table, rng *random, uint32_t count) {
    static karst_wall walls[8 * MOST_TILES];
    size_t made = 0;
    while (count--) {
        karst_wall wall = {random_tile(m, random), rng_between(random, 0, 3)};
        for (uint32_t length = rng_below(random, 8) + 1; length--;) {
            const int32_t a = number_of(m, wall.tile),
                          b = number_of(m, shifted(wall.tile, karst_heading_offset(wall.side)));
            if (a < 0 || b < 0) break;
            m->has_wall[a][wall.side] = m->has_wall[b][wall.side ^ 2] = true;
            walls[made++] = wall;
            wall.tile = shifted(wall.tile, karst_heading_offset(wall.side ^ 1));
        }
    }
    assert_ok(karst_tilemap_set_walls(table->scene, table->map, walls, made, true));
}

/// Its corners may come in any order.
static bool lies_in(karst_tile_rect area, karst_tile tile) {
    return (tile.x - area.min.x) * (tile.x - area.max.x) <= 0 && (tile.y - area.min.y) * (tile.y - area.max.y) <= 0;
}

static void add_ground(model *m, const table_top *table, rng *random) {
    karst_grid *ground = new_grid(NULL);
    karst_grid_id id;
    for (int hill = 0; hill < 12; hill++) {
        const karst_tile_rect area = {random_tile(m, random), random_tile(m, random)};
        const int32_t rise = rng_between(random, 1, 2);
        for (int32_t i = 0; i < m->size.x * m->size.y; i++) m->heights[i] += rise * lies_in(area, tile_of(m, i));
    }
    for (int32_t i = 0; i < m->size.x * m->size.y; i++)
        assert_ok(karst_grid_set(ground, at(tile_of(m, i).x, m->heights[i] - 40, tile_of(m, i).y), GREEN, NULL));
    assert_ok(karst_scene_add_grid(table->scene, ground, NULL, &id));
    assert_ok(karst_tilemap_set_ground(table->scene, table->map, KARST_DESC(karst_tile_ground, .grid = id)));
    karst_grid_destroy(ground);
}

/// The last that fits is the mover, and the model keeps its footprint.
static void add_occupants(model *m, const table_top *table, rng *random, uint32_t most_offsets) {
    karst_entity last = {0};
    for (int tries = 0; tries < 8 || !last.id; tries++) {
        const karst_tile anchor = random_tile(m, random);
        m->offset_count = 1 + rng_below(random, most_offsets + 1);
        for (uint32_t i = 1; i < m->offset_count; i++)
            m->offsets[i] = (karst_tile){rng_between(random, -1, 1), rng_between(random, -1, 2)};
        last.id = 0;
        if (!fits(m, anchor)) continue;
        last = table_occupy(table, anchor, m->offsets + 1, m->offset_count - 1);
        for (uint32_t i = 0; i < m->offset_count; i++)
            m->owners[number_of(m, shifted(anchor, m->offsets[i]))] = last.id;
    }
    m->mover = last;
}

static void assert_path_is_legal(const model *m, const karst_tile *path, const karst_route *route) {
    double length = 0;
    for (size_t i = 1; i < route->count; i++) {
        karst_heading heading = 0;
        while (heading < 8 && !tiles_equal(shifted(path[i - 1], karst_heading_offset(heading)), path[i])) heading++;
        assert_true(heading < 8 && moves(m, path[i - 1], heading));
        length += heading < 4 ? 1 : sqrt(2);
    }
    assert_true(fabs(length - route->length) < 1e-9);
}

static void compare(const model *m, karst_board *board, rng *random, size_t outcomes[]) {
    static double lengths[MOST_TILES];
    static karst_tile path[MOST_TILES];
    const karst_mover *mover = KARST_DESC(karst_mover, .occupant = m->mover);
    const karst_tile from = random_tile(m, random);
    if (fits(m, from)) dijkstra(m, from, lengths);
    for (int i = 0; i < 25; i++) {
        const karst_tile to = i ? random_tile(m, random) : from;
        karst_route route = {.struct_size = sizeof route};
        karst_fault fault;
        assert_ok(karst_board_check(board, mover, to, &fault));
        assert_int_equal(fault.kind == KARST_FAULT_NONE, fits(m, to));
        assert_ok(karst_board_path(board, mover, from, to, path, MOST_TILES, &route));
        const karst_route_outcome reached =
            lengths[number_of(m, to)] < INFINITY ? KARST_ROUTE_FOUND : KARST_ROUTE_NO_PATH;
        assert_int_equal(route.outcome, !fits(m, from) ? KARST_ROUTE_BAD_START
                                        : !fits(m, to) ? KARST_ROUTE_BAD_GOAL
                                                       : reached);
        outcomes[route.outcome]++;
        assert_int_equal(route.count > 0, route.outcome == KARST_ROUTE_FOUND);
        if (!route.count) continue;
        assert_true(fabs(route.length - lengths[number_of(m, to)]) < 1e-9);
        assert_true(tiles_equal(path[0], from) && tiles_equal(path[route.count - 1], to));
        assert_path_is_legal(m, path, &route);
    }
}

TEST(lengths_match_dijkstra_with_walls_occupants_footprints_and_ground) {
    static const karst_tile sizes[] = {{24, 20}, {50, 47}, {300, 9}, {7, 290}, {31, 66}};
    static model m;
    size_t outcomes[KARST_ROUTE_BAD_GOAL + 1] = {0};
    for (uint32_t seed = 0; seed < 160; seed++) {
        rng random = {seed};
        m = (model){.size = sizes[seed % COUNT_OF(sizes)], .is_four_way = seed & 1, .has_ground = seed & 2};
        m.min = (karst_tile){seed & 16 ? KARST_COORD_MAX - m.size.x + 1 : rng_between(&random, -99, 9),
                             rng_between(&random, -99, 9)};
        const table_top table =
            table_create((karst_tile_rect){m.min, tile_of(&m, m.size.x * m.size.y - 1)}, UNIT_SQUARES, NULL);
        const uint32_t clutter =
            seed & 8 ? rng_below(&random, 4) : (uint32_t)(m.size.x * m.size.y) / (16 + rng_below(&random, 60));
        add_walls(&m, &table, &random, clutter);
        if (m.has_ground) add_ground(&m, &table, &random);
        for (uint32_t i = 0; i < clutter; i++) {
            const karst_tile pond = random_tile(&m, &random);
            m.is_blocked[number_of(&m, pond)] = true;
            assert_ok(karst_grid_set(table.tiles, at(pond.x, 0, pond.y), named_block(table.tiles, "water"), NULL));
        }
        add_occupants(&m, &table, &random, seed & 4 ? MOST_OFFSETS : 0);
        karst_board *board;
        assert_ok(karst_board_create(KARST_DESC(karst_board_desc, .flags = m.is_four_way ? KARST_ROUTE_FOUR_WAY : 0),
                                     &board));
        assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
        for (int start = 0; start < 2; start++) compare(&m, board, &random, outcomes);
        karst_board_destroy(board);
        karst_scene_destroy(table.scene);
    }
    assert_true(outcomes[KARST_ROUTE_FOUND] > 3000 && outcomes[KARST_ROUTE_NO_PATH] > 500);
    assert_true(outcomes[KARST_ROUTE_BAD_START] > 100 && outcomes[KARST_ROUTE_BAD_GOAL] > 100);
}

TEST(ties_go_the_same_way_anywhere_and_a_short_path_scans_little_of_a_large_map) {
    for (int32_t shift = 0; shift < 900; shift += 299) {
        const table_top table = table_create((karst_tile_rect){{-500, -500}, {999, 999}}, UNIT_SQUARES, NULL);
        const karst_tile expected[] = {{0, 0}, {1, 1}, {2, 2}, {3, 2}};
        karst_tile path[5] = {[4] = {77, 77}};
        karst_board *board;
        karst_route route = {.struct_size = sizeof route};
        assert_ok(karst_board_create(NULL, &board));
        assert_ok(karst_board_update(board, table.scene, table.map, NULL, 0, NULL));
        assert_ok(karst_board_path(board, NULL, (karst_tile){shift, 0}, (karst_tile){shift + 5, 2}, path, 4, &route));
        assert_true(route.count == 6 && route.searched == 1 && path[4].x == 77);
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            assert_true(tiles_equal(path[i], shifted(expected[i], (karst_tile){shift, 0})));
        karst_board_destroy(board);
        karst_scene_destroy(table.scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_match_dijkstra_with_walls_occupants_footprints_and_ground),
        cmocka_unit_test(ties_go_the_same_way_anywhere_and_a_short_path_scans_little_of_a_large_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
