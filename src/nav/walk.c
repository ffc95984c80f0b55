// Searches footholds: A* from the walker, and if that spends its share of the budget, a flood back from the goal, which
// tells a goal that is shut in from one that is only far.
#include "base/desc.h"
#include "nav/navigator.h"

/// A search marks footholds with the navigator's mark plus one of these. Any lower mark is an earlier search's.
enum { QUEUED, PASSED, FLOODED, MARKS };

enum { FLOOD_SHARE = 8 };

#define NONE UINT32_MAX

typedef struct walk {
    karst_navigator *self;
    const karst_grid *grid;
    uint32_t start, goal;
    foothold target;
    uint32_t nearest; ///< To the goal, of those passed.
    karst_route route;
} walk;

/// Finds the foothold that a cell stands for, or NONE.
static karst_status foothold_at(karst_navigator *self, const karst_grid *grid, karst_ivec3 cell, uint32_t *found) {
    const int64_t bottom = (int64_t)cell.y * SIXTEENTHS, top = bottom + SIXTEENTHS;
    self->nearby.count = 0;
    TRY(kst_footholds_in(self, grid, (karst_tile){cell.x, cell.z}, bottom - self->limits.drop, top));
    *found = NONE;
    for (size_t i = 0; i < self->nearby.count && (*found == NONE || self->footholds.items[*found].floor == top); i++) {
        const foothold *below = &self->footholds.items[self->nearby.items[i]];
        if (below->floor + below->room > bottom && (*found == NONE || below->floor >= bottom))
            *found = self->nearby.items[i];
    }
    return KARST_OK;
}

HOT uint64_t cost_to_goal(const walk *job, const foothold *from) {
    return open_cost((int64_t)from->x - job->target.x, (int64_t)from->z - job->target.z, job->self->is_four_way);
}

/// The queue has room. Of equal costs the latest comes out first, which is the one that has come farthest.
HOT void enqueue(const walk *job, uint32_t child, uint32_t parent, uint32_t cost) {
    karst_navigator *self = job->self;
    foothold *reached = &self->footholds.items[child];
    reached->mark = self->mark + QUEUED;
    reached->cost = cost;
    reached->parent = parent;
    uint32_t *bucket = &self->buckets[(cost + cost_to_goal(job, reached)) % COST_BUCKETS];
    self->queue.items[self->queue.count] = (queued){child, *bucket};
    *bucket = (uint32_t)self->queue.count++;
}

static int64_t height_from_goal(const walk *job, uint32_t number) {
    const int64_t rise = job->self->footholds.items[number].floor - job->target.floor;
    return rise < 0 ? -rise : rise;
}

/// Of two that are as far from the goal over the ground.
static bool is_better_end(const walk *job, uint32_t number, uint32_t rival) {
    const foothold *footholds = job->self->footholds.items;
    const int64_t lead = height_from_goal(job, rival) - height_from_goal(job, number);
    return lead ? lead > 0 : footholds[number].cost < footholds[rival].cost;
}

/// Looks back over the queue of a search that has fallen short, so that one that arrives pays nothing for this.
static void find_nearest(walk *job) {
    const karst_navigator *self = job->self;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < self->queue.count; i++) {
        const uint32_t number = self->queue.items[i].foothold;
        const uint64_t cost = cost_to_goal(job, &self->footholds.items[number]);
        if (cost > least || self->footholds.items[number].mark != self->mark + PASSED) continue;
        if (cost == least && !is_better_end(job, number, job->nearest)) continue;
        job->nearest = number;
        least = cost;
    }
}

HOT karst_status go_on_from(walk *job, uint32_t number) {
    karst_navigator *self = job->self;
    if (!self->footholds.items[number].is_linked) TRY(kst_foothold_link(self, job->grid, number));
    const foothold from = self->footholds.items[number];
    TRY(ARRAY_RESERVE(&self->allocator, &self->queue, from.move_count));
    for (uint32_t i = from.first_move; i < from.first_move + from.move_count; i++) {
        const uint32_t move = self->moves.items[i], next = move & ~DIAGONAL_MOVE;
        const uint32_t cost = from.cost + (move & DIAGONAL_MOVE ? DIAGONAL_COST : STRAIGHT_COST);
        const foothold *to = &self->footholds.items[next];
        if (to->mark < self->mark || cost < to->cost) enqueue(job, next, number, cost);
    }
    return KARST_OK;
}

static karst_status search_forwards(walk *job, uint32_t budget) {
    karst_navigator *self = job->self;
    memset(self->buckets, 0xFF, sizeof self->buckets);
    self->queue.count = 0;
    TRY(ARRAY_RESERVE(&self->allocator, &self->queue, 1));
    enqueue(job, job->start, NONE, 0);
    size_t bucket = cost_to_goal(job, &self->footholds.items[job->start]) % COST_BUCKETS;
    for (size_t taken = 0; taken < self->queue.count; taken++) {
        while (self->buckets[bucket] == NONE) bucket = (bucket + 1) % COST_BUCKETS;
        const queued next = self->queue.items[self->buckets[bucket]];
        self->buckets[bucket] = next.next;
        if (next.next != NONE) __builtin_prefetch(&self->footholds.items[self->queue.items[next.next].foothold]);
        uint32_t *mark = &self->footholds.items[next.foothold].mark;
        if (*mark != self->mark + QUEUED) continue;
        *mark = self->mark + PASSED;
        if (next.foothold == job->goal || job->route.searched == budget) {
            job->route.outcome = next.foothold == job->goal ? KARST_ROUTE_FOUND : KARST_ROUTE_BUDGET_SPENT;
            return KARST_OK;
        }
        job->route.searched++;
        TRY(go_on_from(job, next.foothold));
    }
    job->route.outcome = KARST_ROUTE_NO_PATH;
    return KARST_OK;
}

/// Queues the footholds from which one move leads to this one, and tells whether the walker has reached any of them.
static karst_status flood_from(walk *job, uint32_t number, bool *has_met) {
    karst_navigator *self = job->self;
    const foothold to = self->footholds.items[number];
    self->nearby.count = 0;
    // A diagonal move needs the straight ones round it, and so opens no new way.
    for (karst_heading side = 0; side < SIDES; side++) {
        TRY(kst_footholds_in(self, job->grid, tile_toward((karst_tile){to.x, to.z}, side), to.floor - self->limits.step,
                             to.floor + self->limits.drop));
    }
    for (size_t i = 0; i < self->nearby.count; i++) {
        foothold *from = &self->footholds.items[self->nearby.items[i]];
        if (from->mark == self->mark + FLOODED || !can_move(self, from, &to)) continue;
        *has_met |= from->mark >= self->mark;
        from->mark = self->mark + FLOODED;
        TRY(ARRAY_PUSH(&self->allocator, &self->queue, (queued){self->nearby.items[i], NONE}));
    }
    return KARST_OK;
}

static karst_status flood_backwards(walk *job) {
    karst_navigator *self = job->self;
    bool has_met = self->footholds.items[job->goal].mark >= self->mark;
    self->footholds.items[job->goal].mark = self->mark + FLOODED;
    self->queue.items[0].foothold = job->goal;
    self->queue.count = 1;
    for (size_t taken = 0; taken < self->queue.count; taken++) {
        if (has_met || job->route.searched == self->budget) return KARST_OK;
        job->route.searched++;
        TRY(flood_from(job, self->queue.items[taken].foothold, &has_met));
    }
    job->route.outcome = KARST_ROUTE_NO_PATH;
    return KARST_OK;
}

static karst_status check_cell(karst_ivec3 cell, const char *noun) {
    const region all = region_all(), point = region_between(cell, cell);
    if (region_contains(&all, &point)) return KARST_OK;
    return FAIL(KARST_ERROR_LIMIT, "the %s is (%d, %d, %d); cells lie within %d of 0", noun, cell.x, cell.y, cell.z,
                KARST_COORD_MAX);
}

static karst_status search(walk *job, karst_ivec3 from, karst_ivec3 to) {
    karst_navigator *self = job->self;
    TRY(check_cell(from, "start"));
    TRY(check_cell(to, "goal"));
    TRY(kst_navigator_refresh(self, job->grid));
    TRY(foothold_at(self, job->grid, from, &job->start));
    TRY(foothold_at(self, job->grid, to, &job->goal));
    job->nearest = NONE;
    if (job->start == NONE || job->goal == NONE) {
        job->route.outcome = job->start == NONE ? KARST_ROUTE_BAD_START : KARST_ROUTE_BAD_GOAL;
        return KARST_OK;
    }
    job->target = self->footholds.items[job->goal];
    job->nearest = job->goal;
    self->mark += MARKS;
    TRY(search_forwards(job, self->budget - self->budget / FLOOD_SHARE));
    if (job->route.outcome != KARST_ROUTE_FOUND) find_nearest(job);
    return job->route.outcome == KARST_ROUTE_BUDGET_SPENT ? flood_backwards(job) : KARST_OK;
}

static karst_waypoint waypoint_of(const foothold *at) {
    return (karst_waypoint){{at->x, (int32_t)(at->floor >> 4), at->z},
                            (float)(at->floor & (SIXTEENTHS - 1)) / SIXTEENTHS};
}

static void write_path(walk *job, karst_waypoint *path, size_t capacity) {
    const foothold *footholds = job->self->footholds.items;
    uint64_t diagonals = 0;
    for (uint32_t at = job->nearest; at != NONE; at = footholds[at].parent) {
        const uint32_t parent = footholds[at].parent;
        diagonals += parent != NONE && footholds[at].cost - footholds[parent].cost == DIAGONAL_COST;
        job->route.count++;
    }
    job->route.length = route_length(job->route.count, diagonals);
    uint64_t index = job->route.count;
    for (uint32_t at = job->nearest; at != NONE; at = footholds[at].parent) {
        if (--index < capacity) path[index] = waypoint_of(&footholds[at]);
    }
}

karst_status karst_navigator_path(karst_navigator *navigator, const karst_grid *grid, karst_ivec3 from, karst_ivec3 to,
                                  karst_waypoint *path, size_t capacity, karst_route *route) {
    REQUIRE(navigator);
    REQUIRE(grid);
    REQUIRE(route);
    if (capacity) REQUIRE(path);
    TRY(kst_desc_check(route, "karst_route"));
    walk job = {.self = navigator, .grid = grid};
    TRY(search(&job, from, to));
    write_path(&job, path, capacity);
    kst_desc_fill(route, &job.route, sizeof job.route);
    return KARST_OK;
}

karst_status karst_navigator_can_reach(karst_navigator *navigator, const karst_grid *grid, karst_ivec3 from,
                                       karst_ivec3 to, karst_route_outcome *outcome) {
    REQUIRE(outcome);
    karst_route route = {.struct_size = sizeof route};
    TRY(karst_navigator_path(navigator, grid, from, to, NULL, 0, &route));
    *outcome = route.outcome;
    return KARST_OK;
}

karst_status karst_navigator_step_toward(karst_navigator *navigator, const karst_grid *grid, karst_ivec3 from,
                                         karst_ivec3 to, karst_waypoint *next, karst_route_outcome *outcome) {
    REQUIRE(next);
    karst_route route = {.struct_size = sizeof route};
    karst_waypoint path[2] = {{.cell = from}};
    TRY(karst_navigator_path(navigator, grid, from, to, path, 2, &route));
    *next = path[route.count > 1];
    if (outcome) *outcome = route.outcome;
    return KARST_OK;
}
