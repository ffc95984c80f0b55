// Paths on a map of rooms, against the textbook search.
#include "bench.h"
#include "harness/support.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 512, TILES = SIDE * SIDE, PATHS = 100, LEAST_ROOM = 8, HEADINGS = 8 };

typedef struct heap_entry {
    double total;
    float left;
    uint32_t tile;
} heap_entry;

typedef struct plain_node {
    double cost;
    uint32_t parent, search;
} plain_node;

typedef struct rooms {
    uint64_t random;
    karst_wall *walls;
    size_t wall_count;
    bool *is_blocked;
    karst_scene *scene;
    karst_entity map;
    karst_grid_id tiles;
    karst_board *board;
    karst_tile ends[PATHS][2];
    karst_tile *path;
    double lengths[2][PATHS];
    // The plain search has each tile's moves ready as bits, and never clears or allocates.
    uint8_t *moves;
    plain_node *nodes;
    heap_entry *heap;
    size_t heap_count;
    uint32_t search;
} rooms;

/// Splits an area by a wall with a door or two, until it is one room, which gets some furniture.
static void divide(rooms *house, karst_tile_rect area) {
    const int32_t width = area.max.x - area.min.x + 1, height = area.max.y - area.min.y + 1;
    const bool is_wide = width > height;
    const int32_t longer = is_wide ? width : height, shorter = is_wide ? height : width;
    if (longer < random_between(&house->random, 2 * LEAST_ROOM, 5 * LEAST_ROOM)) {
        for (int32_t pieces = width * height / 100; pieces > 0; pieces--) {
            house->is_blocked[random_between(&house->random, area.min.y + 1, area.max.y - 1) * SIDE +
                              random_between(&house->random, area.min.x + 1, area.max.x - 1)] = true;
        }
        return;
    }
    const int32_t at = random_between(&house->random, LEAST_ROOM, longer - LEAST_ROOM) - 1;
    int32_t door = random_between(&house->random, 0, (shorter < 40 ? shorter : 40) - 2);
    for (int32_t along = 0; along < shorter; along++) {
        if (along == door + 2) door += random_between(&house->random, 20, 60);
        if (along == door || along == door + 1) continue;
        house->walls[house->wall_count++] = is_wide ? (karst_wall){{area.min.x + at, area.min.y + along}, KARST_EAST}
                                                    : (karst_wall){{area.min.x + along, area.min.y + at}, KARST_SOUTH};
    }
    karst_tile_rect first = area, second = area;
    *(is_wide ? &first.max.x : &first.max.y) = (is_wide ? area.min.x : area.min.y) + at;
    *(is_wide ? &second.min.x : &second.min.y) += at + 1;
    divide(house, first);
    divide(house, second);
}

static void build_scene(rooms *house) {
    karst_grid *tiles;
    karst_voxel crate;
    require(karst_grid_create(NULL, &tiles));
    require(karst_blocks_add(karst_grid_blocks(tiles),
                             KARST_DESC(karst_block, .name = "crate", .flags = KARST_BLOCK_NO_WALKING), &crate));
    require(karst_grid_fill_box(tiles, (karst_ivec3){0, 0, 0}, (karst_ivec3){SIDE - 1, 0, SIDE - 1}, STONE, NULL));
    for (int32_t i = 0; i < TILES; i++) {
        if (house->is_blocked[i]) require(karst_grid_set(tiles, (karst_ivec3){i % SIDE, 1, i / SIDE}, crate, NULL));
    }
    require(karst_scene_create(NULL, &house->scene));
    require(karst_scene_add_grid(house->scene, tiles, NULL, &house->tiles));
    require(karst_entity_spawn(house->scene, NULL, &house->map));
    require(karst_entity_set_tilemap(house->scene, house->map,
                                     KARST_DESC(karst_tilemap, .space = {.tile_width = 1, .tile_height = 1},
                                                .bounds = {{0, 0}, {SIDE - 1, SIDE - 1}}, .tiles = house->tiles)));
    require(karst_tilemap_set_walls(house->scene, house->map, house->walls, house->wall_count, true));
    karst_grid_destroy(tiles);
}

static int32_t offset_of(karst_heading heading) {
    const karst_tile offset = karst_heading_offset(heading);
    return offset.y * SIDE + offset.x;
}

static void list_moves(rooms *house) {
    uint8_t *moves = house->moves;
    for (int32_t i = 0; i < TILES; i++) {
        for (karst_heading side = 0; side < 4; side++) {
            const karst_tile offset = karst_heading_offset(side), next = {i % SIDE + offset.x, i / SIDE + offset.y};
            if ((uint32_t)next.x < SIDE && (uint32_t)next.y < SIDE && !house->is_blocked[i + offset_of(side)])
                moves[i] |= (uint8_t)(1 << side);
        }
    }
    for (const karst_wall *wall = house->walls; wall < house->walls + house->wall_count; wall++) {
        const int32_t i = wall->tile.y * SIDE + wall->tile.x;
        moves[i] &= (uint8_t) ~(1 << wall->side);
        moves[i + offset_of(wall->side)] &= (uint8_t) ~(1 << (wall->side ^ 2));
    }
    for (int32_t i = 0; i < TILES; i++) {
        for (karst_heading left = 0; left < 4; left++) {
            const karst_heading right = (left + 1) % 4;
            if (moves[i] >> left & moves[i] >> right & 1 &&
                moves[i + offset_of(left)] >> right & moves[i + offset_of(right)] >> left & 1)
                moves[i] |= (uint8_t)(16 << left);
        }
    }
}

/// Ties go to the tile that is nearer the goal, without which A* does far worse on open floors.
static bool is_better(const heap_entry *a, const heap_entry *b) {
    return a->total < b->total || (a->total == b->total && a->left < b->left);
}

static void push(rooms *house, heap_entry entry) {
    size_t at = house->heap_count++;
    for (; at > 0 && is_better(&entry, &house->heap[(at - 1) / 2]); at = (at - 1) / 2)
        house->heap[at] = house->heap[(at - 1) / 2];
    house->heap[at] = entry;
}

static heap_entry pop(rooms *house) {
    heap_entry *heap = house->heap;
    const heap_entry best = heap[0], last = heap[--house->heap_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < house->heap_count; at = child) {
        if (child + 1 < house->heap_count && is_better(&heap[child + 1], &heap[child])) child++;
        if (!is_better(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return best;
}

/// The root of 2 in few enough bits that sums are exact, and so ties are too.
static const double diagonal = 1482910.0 / 1048576;

static double estimate(uint32_t tile, karst_tile to) {
    const int32_t x = abs((int32_t)(tile % SIDE) - to.x), y = abs((int32_t)(tile / SIDE) - to.y);
    return x > y ? x + (diagonal - 1) * y : y + (diagonal - 1) * x;
}

static double plain_search(rooms *house, karst_tile from, karst_tile to) {
    static const int32_t offsets[HEADINGS] = {-SIDE, 1, SIDE, -1, 1 - SIDE, SIDE + 1, SIDE - 1, -SIDE - 1};
    const uint32_t start = (uint32_t)(from.y * SIDE + from.x), end = (uint32_t)(to.y * SIDE + to.x);
    plain_node *nodes = house->nodes;
    const uint32_t open = house->search += 2, closed = open + 1;
    nodes[start] = (plain_node){0, start, open};
    house->heap_count = 0;
    push(house, (heap_entry){0, 0, start});
    for (uint32_t tile; house->heap_count && (tile = pop(house).tile) != end;) {
        if (nodes[tile].search == closed) continue;
        nodes[tile].search = closed;
        for (uint32_t moves = house->moves[tile]; moves; moves &= moves - 1) {
            const int heading = __builtin_ctz(moves);
            const uint32_t next = (uint32_t)((int32_t)tile + offsets[heading]);
            const double cost = nodes[tile].cost + (heading < 4 ? 1 : diagonal);
            if (nodes[next].search >= open && cost >= nodes[next].cost) continue;
            nodes[next] = (plain_node){cost, tile, open};
            const double left = estimate(next, to);
            push(house, (heap_entry){cost + left, (float)left, next});
        }
    }
    if (nodes[end].search < open) return 0;
    karst_tile *written = house->path;
    for (uint32_t tile = end; tile != start; tile = nodes[tile].parent)
        *written++ = (karst_tile){(int32_t)(tile % SIDE), (int32_t)(tile / SIDE)};
    return nodes[end].cost;
}

static double run_plain(void *context) {
    rooms *house = context;
    const double start = clock_seconds();
    for (size_t i = 0; i < PATHS; i++) house->lengths[1][i] = plain_search(house, house->ends[i][0], house->ends[i][1]);
    return clock_seconds() - start;
}

static double run_karst(void *context) {
    rooms *house = context;
    const double start = clock_seconds();
    for (size_t i = 0; i < PATHS; i++) {
        karst_route route = {.struct_size = sizeof route};
        require(karst_board_path(house->board, NULL, house->ends[i][0], house->ends[i][1], house->path, TILES, &route));
        house->lengths[0][i] = route.length;
    }
    return clock_seconds() - start;
}

static double take_snapshot(void *context) {
    rooms *house = context;
    const double start = clock_seconds();
    require(karst_board_update(house->board, house->scene, house->map, NULL, 0, NULL));
    return clock_seconds() - start;
}

static double take_first_snapshot(void *context) {
    rooms *house = context;
    karst_board_destroy(house->board);
    require(karst_board_create(NULL, &house->board));
    return take_snapshot(house);
}

static double take_snapshot_of_edit(void *context) {
    rooms *house = context;
    karst_grid *tiles = karst_scene_grid(house->scene, house->tiles);
    const karst_ivec3 cell = {SIDE / 3, 0, SIDE / 3};
    require(karst_grid_set(tiles, cell, karst_grid_get(tiles, cell) ? KARST_AIR : STONE, NULL));
    return take_snapshot(house);
}

void bench_rooms(bench *run) {
    rooms house = {.random = 5,
                   .walls = allocate(TILES, sizeof(karst_wall)),
                   .is_blocked = allocate(TILES, sizeof(bool)),
                   .path = allocate(TILES, sizeof(karst_tile)),
                   .moves = allocate(TILES, 1),
                   .nodes = allocate(TILES, sizeof(plain_node)),
                   .heap = allocate((size_t)HEADINGS * TILES, sizeof(heap_entry))};
    divide(&house, (karst_tile_rect){{0, 0}, {SIDE - 1, SIDE - 1}});
    build_scene(&house);
    list_moves(&house);
    for (size_t i = 0; i < 2 * (size_t)PATHS; i++) {
        int32_t tile;
        do tile = random_between(&house.random, 0, TILES - 1);
        while (house.is_blocked[tile]);
        house.ends[i / 2][i % 2] = (karst_tile){tile % SIDE, tile / SIDE};
    }
    const double first = best_of(take_first_snapshot, &house, run->rounds),
                 again = best_of(take_snapshot, &house, run->rounds),
                 edited = best_of(take_snapshot_of_edit, &house, run->rounds);
    contender both[] = {{run_karst, &house, 0}, {run_plain, &house, 0}};
    race(both, COUNT_OF(both), run->rounds);
    for (size_t i = 0; i < PATHS; i++) {
        if (house.lengths[0][i] > 0 && fabs(house.lengths[0][i] - house.lengths[1][i]) < 1e-3) continue;
        note("rooms: path %zu is %g long, but %g by plain A*", i, house.lengths[0][i], house.lengths[1][i]);
        run->wrong_answers = true;
    }
    report_row(
        &run->report,
        (row){PATHS / both[0].best_seconds, "paths/s", PATHS / both[1].best_seconds, "A*", {RATIO_AT_LEAST, 3}, false},
        "rooms");
    report_row(&run->report, (row){.value = first * 1e3, .unit = "ms"}, "rooms, first snapshot");
    report_row(&run->report, (row){.value = again * 1e3, .unit = "ms"}, "rooms, snapshot of the same walls");
    report_row(&run->report, (row){.value = edited * 1e3, .unit = "ms"}, "rooms, snapshot after a tile changes");
    karst_board_destroy(house.board);
    karst_scene_destroy(house.scene);
    void *const arrays[] = {house.walls, house.is_blocked, house.path, house.moves, house.nodes, house.heap};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}
