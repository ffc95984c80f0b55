// Shortest paths on a board, by jump point search (Harabor and Grastien), for walls on edges and one-way moves.
//
// Of all equally short paths it follows only those that go diagonally first, or with four ways along x first. Such a
// path leaves a straight line only just after a corner: where it can move aside, and could not have done so a tile
// earlier and then gone on. So lines are scanned for corners in the planes of bits, and only those are queued.
#include "base/desc.h"
#include "base/priority.h"
#include "nav/board.h"

enum {
    SCAN_TILES = 56, ///< With one more, these fit in eight bytes at any bit.
    /// A run over open ground ends in a turning after so many tiles, so that a short path never scans a large map.
    LONGEST_SCAN = 4 * SCAN_TILES,
    LONGEST_SWEEP = 32,
    FROM_NOWHERE = 1 << HEADINGS,
};

#define NO_TURNING UINT32_MAX

/// The bits, from that of a valid anchor, that must all be set for a move to another.
typedef struct move_test {
    size_t first, count;
} move_test;

typedef struct jumper {
    karst_board *board;
    move_test tests[2][SIDES]; ///< For each set of planes.
    karst_tile goal;
    uint32_t current;
} jumper;

static karst_status add_condition(karst_board *board, uint32_t axis, int32_t plane, karst_tile offset) {
    const int64_t condition = plane * board->land.planes[axis].plane_bits + plane_offset(&board->land, axis, offset);
    return ARRAY_PUSH(&board->allocator, &board->conditions, condition);
}

/// Only the tiles that a move newly covers need a look, and the edges that they have with the rest.
static karst_status plan_move(karst_board *board, const footprint *covered, uint32_t axis, karst_heading side) {
    footprint left = *covered;
    karst_tile offset;
    for (int32_t row = 0; footprint_take(&left, &row, &offset);) {
        const karst_tile entered = tile_toward(offset, side);
        if (footprint_has(covered, entered)) continue;
        TRY(add_condition(board, axis, side, offset));
        TRY(add_condition(board, axis, STANDABLE, entered));
        for (karst_heading edge = 0; edge < SIDES; edge++) {
            if (!footprint_has(covered, tile_toward(offset, edge))) continue;
            TRY(add_condition(board, axis, edge, entered));
            TRY(add_condition(board, axis, side_turned(edge, 2), tile_toward(entered, edge)));
        }
    }
    return KARST_OK;
}

static karst_status plan_moves(jumper *job, const footprint *covered) {
    karst_board *board = job->board;
    board->conditions.count = 0;
    for (uint32_t axis = 0; axis < 2; axis++) {
        for (karst_heading side = 0; side < SIDES; side++) {
            const size_t first = board->conditions.count;
            TRY(plan_move(board, covered, axis, side));
            job->tests[axis][side] = (move_test){first, board->conditions.count - first};
        }
    }
    return KARST_OK;
}

/// For each of 57 anchors from a bit onwards, whether it can move to a side, given that it is valid.
HOT uint64_t open_from(const jumper *job, uint32_t axis, karst_heading side, int64_t first) {
    const uint8_t *bytes = job->board->land.planes[axis].bytes.items;
    const int64_t *conditions = job->board->conditions.items + job->tests[axis][side].first;
    uint64_t open = UINT64_MAX;
    for (size_t i = 0; i < job->tests[axis][side].count; i++) {
        const uint64_t at = (uint64_t)(first + conditions[i]);
        open &= load_u64(bytes + at / 8) >> at % 8;
    }
    return open;
}

HOT bool is_open(const jumper *job, karst_tile from, karst_heading side) {
    return open_from(job, 0, side, plane_bit(&job->board->land, 0, from)) & 1;
}

/// Whether one side and then another can be taken.
HOT bool is_open_round(const jumper *job, karst_tile from, karst_heading first, karst_heading second) {
    return is_open(job, from, first) && is_open(job, tile_toward(from, first), second);
}

static inline bool comes_first(const void *first, const void *second) {
    const waiting *a = first, *b = second;
    if (a->total != b->total) return a->total < b->total;
    return a->cost != b->cost ? a->cost > b->cost : a->turning < b->turning;
}

HOT uint64_t cost_between(const jumper *job, karst_tile a, karst_tile b) {
    return open_cost((int64_t)a.x - b.x, (int64_t)a.y - b.y, job->board->is_four_way);
}

/// Notes a way from the current turning to a tile. An equally short one by another heading may open other turns.
static karst_status arrive(const jumper *job, karst_tile tile, uint32_t arrival) {
    karst_board *board = job->board;
    TRY(ARRAY_RESERVE(&board->allocator, &board->turnings, 1));
    INVARIANT(board->turnings.items);
    const turning *from = job->current == NO_TURNING ? NULL : &board->turnings.items[job->current];
    const uint64_t cost = from ? from->cost + cost_between(job, from->tile, tile) : 0;
    uint32_t number = (uint32_t)board->turnings.count;
    if (!map_get(&board->turning_numbers, tile_key(tile), &number)) {
        board->turnings.items[board->turnings.count++] = (turning){.tile = tile, .cost = UINT64_MAX};
        TRY(kst_map_add(&board->allocator, &board->turning_numbers, tile_key(tile), number));
    }
    turning *reached = &board->turnings.items[number];
    if (cost < reached->cost) *reached = (turning){tile, cost, job->current, 0, 0};
    if (cost > reached->cost || reached->arrivals & arrival) return KARST_OK;
    reached->arrivals |= (uint16_t)arrival;
    const waiting added = {cost + cost_between(job, tile, job->goal), cost, number};
    return PRIORITY_PUSH(&board->allocator, &board->queue, &added, comes_first);
}

/// How far a line runs until it is barred or has just passed a corner, and which of those it was.
HOT int32_t line_length(const jumper *job, karst_tile from, karst_heading side, bool *is_barred) {
    const terrain *land = &job->board->land;
    const uint32_t axis = !(side & 1);
    const bool is_rising = side == KARST_EAST || side == KARST_SOUTH;
    const uint64_t window = (bit(SCAN_TILES) - 1) << !is_rising;
    int64_t first = plane_bit(land, axis, from) - (is_rising ? 0 : SCAN_TILES);
    for (int32_t passed = 0; passed < LONGEST_SCAN;
         passed += SCAN_TILES, first += is_rising ? SCAN_TILES : -SCAN_TILES) {
        const uint64_t ahead = open_from(job, axis, side, first);
        uint64_t stops = ~ahead;
        for (int32_t turns = 1; turns < SIDES; turns += 2) {
            const karst_heading aside = side_turned(side, turns);
            const uint64_t open = open_from(job, axis, aside, first);
            const uint64_t round =
                open & open_from(job, axis, side, first + plane_offset(land, axis, heading_offset(aside)));
            stops |= (is_rising ? open >> 1 : open << 1) & ~round;
        }
        if (!(stops & window)) continue;
        const uint32_t stop = is_rising ? lowest_bit(stops & window) : highest_bit(stops & window);
        *is_barred = !(ahead >> stop & 1);
        return passed + (int32_t)(is_rising ? stop : SCAN_TILES - stop) + !*is_barred;
    }
    *is_barred = false;
    return LONGEST_SCAN;
}

static karst_status scan(const jumper *job, karst_tile from, karst_heading side) {
    bool is_barred;
    const int32_t length = line_length(job, from, side, &is_barred);
    const karst_tile step = heading_offset(side), end = {from.x + step.x * length, from.y + step.y * length};
    if (length && rect_spans((karst_tile_rect){from, end}, job->goal)) return arrive(job, job->goal, 1U << side);
    return is_barred ? KARST_OK : arrive(job, end, 1U << side);
}

/// Steps along a diagonal, or with four ways along x, and scans both lines that branch off each tile.
static karst_status sweep(const jumper *job, karst_tile from, karst_heading heading) {
    const bool is_diagonal = heading >= SIDES;
    const karst_heading left = is_diagonal ? heading - SIDES : KARST_NORTH,
                        right = is_diagonal ? side_turned(left, 1) : KARST_SOUTH;
    for (int32_t steps = 1;; steps++) {
        if (is_diagonal ? !is_open_round(job, from, left, right) || !is_open_round(job, from, right, left)
                        : !is_open(job, from, heading))
            return KARST_OK;
        from = tile_toward(from, heading);
        if (steps == LONGEST_SWEEP || tile_equal(from, job->goal)) return arrive(job, from, 1U << heading);
        TRY(scan(job, from, left));
        TRY(scan(job, from, right));
    }
}

/// The headings by which a path that came by one may leave a tile.
static uint32_t headings_after(const jumper *job, karst_tile tile, karst_heading arrival) {
    const bool is_four_way = job->board->is_four_way;
    uint32_t headings = 1U << arrival;
    if (arrival >= SIDES) return headings | 1U << (arrival - SIDES) | 1U << side_turned(arrival, 1);
    if (is_four_way && arrival & 1) return headings | 1U << KARST_NORTH | 1U << KARST_SOUTH;
    const karst_tile before = tile_toward(tile, side_turned(arrival, 2));
    for (int32_t turns = 1; turns < SIDES; turns += 2) {
        const karst_heading aside = side_turned(arrival, turns);
        if (is_open_round(job, before, aside, arrival)) continue;
        headings |= 1U << aside | (is_four_way ? 0 : 1U << corner_after(turns == 1 ? arrival : aside));
    }
    return headings;
}

static karst_status go_on(const jumper *job, karst_tile tile, uint64_t arrivals) {
    const bool is_four_way = job->board->is_four_way;
    uint64_t headings = arrivals & FROM_NOWHERE ? bit(is_four_way ? SIDES : HEADINGS) - 1 : 0;
    for (arrivals &= FROM_NOWHERE - 1; arrivals;)
        headings |= headings_after(job, tile, (karst_heading)take_bit(&arrivals));
    while (headings) {
        const karst_heading heading = (karst_heading)take_bit(&headings);
        TRY(heading >= SIDES || (is_four_way && heading & 1) ? sweep(job, tile, heading) : scan(job, tile, heading));
    }
    return KARST_OK;
}

/// Leaves the goal as the current turning if it is found.
static karst_status search(jumper *job, karst_tile from, karst_route *route) {
    karst_board *board = job->board;
    board->turnings.count = board->queue.count = 0;
    kst_map_clear(&board->allocator, &board->turning_numbers);
    TRY(arrive(job, from, FROM_NOWHERE));
    route->outcome = KARST_ROUTE_FOUND;
    while (board->queue.count) {
        waiting first;
        PRIORITY_POP(&board->queue, &first, comes_first);
        job->current = first.turning;
        turning *next = &board->turnings.items[job->current];
        if (tile_equal(next->tile, job->goal)) return KARST_OK;
        const uint32_t arrivals = next->arrivals & ~(uint32_t)next->followed;
        next->followed = next->arrivals;
        route->searched += arrivals != 0;
        TRY(go_on(job, next->tile, arrivals));
    }
    route->outcome = KARST_ROUTE_NO_PATH;
    return KARST_OK;
}

/// The last move of the way that a search takes between two turnings, backwards.
static karst_tile move_back(karst_tile at, karst_tile start, bool is_four_way) {
    const int32_t x = start.x - at.x, y = start.y - at.y;
    const karst_tile toward = {(x > 0) - (x < 0), (y > 0) - (y < 0)};
    if (is_four_way) return y ? (karst_tile){0, toward.y} : toward;
    const int32_t across = x * toward.x, down = y * toward.y;
    return (karst_tile){across >= down ? toward.x : 0, down >= across ? toward.y : 0};
}

/// Goes back from the goal. Without a count yet it only counts, and measures.
static void trace_back(const jumper *job, karst_tile *path, size_t capacity, karst_route *route) {
    const turning *turnings = job->board->turnings.items;
    uint64_t count = 1, diagonals = 0;
    karst_tile at = job->goal;
    for (uint32_t number = job->current;; count++) {
        if (route->count && route->count - count < capacity) path[route->count - count] = at;
        if (tile_equal(at, turnings[number].tile)) number = turnings[number].parent;
        if (number == NO_TURNING) break;
        const karst_tile move = move_back(at, turnings[number].tile, job->board->is_four_way);
        diagonals += move.x && move.y;
        at = tile_add(at, move);
    }
    route->count = count;
    route->length = route_length(count, diagonals);
}

static karst_status find_path(jumper *job, const lodger *who, const footprint *covered, karst_tile from,
                              karst_route *route) {
    if (kst_first_fault(job->board, who, covered, from).kind) {
        route->outcome = KARST_ROUTE_BAD_START;
        return KARST_OK;
    }
    if (kst_first_fault(job->board, who, covered, job->goal).kind) {
        route->outcome = KARST_ROUTE_BAD_GOAL;
        return KARST_OK;
    }
    TRY(plan_moves(job, covered));
    if (who) kst_occupant_mark(job->board, who, true);
    const karst_status status = search(job, from, route);
    if (who) kst_occupant_mark(job->board, who, false);
    return status;
}

karst_status karst_board_path(karst_board *board, const karst_mover *mover, karst_tile from, karst_tile to,
                              karst_tile *path, size_t capacity, karst_route *route) {
    REQUIRE(board);
    REQUIRE(route);
    if (capacity) REQUIRE(path);
    const lodger *who;
    footprint covered;
    TRY(kst_desc_check(route, "karst_route"));
    TRY(kst_tile_check(from, "start"));
    TRY(kst_tile_check(to, "goal"));
    TRY(kst_mover_read(board, mover, &who, &covered));
    jumper job = {.board = board, .goal = to, .current = NO_TURNING};
    karst_route found = {0};
    TRY(find_path(&job, who, &covered, from, &found));
    if (found.outcome == KARST_ROUTE_FOUND) {
        trace_back(&job, NULL, 0, &found);
        if (capacity) trace_back(&job, path, capacity, &found);
    }
    kst_desc_fill(route, &found, sizeof found);
    return KARST_OK;
}
