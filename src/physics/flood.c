// Goes from site to site across their faces, a part at a time.
#include "physics/flood.h"

#include "base/error.h"
#include "base/priority.h"

enum { LEAST_TRUNK_VOXELS = 4096 };

/// Of two that are equally remote, the later goes first, so that a flood runs on rather than spreads.
static inline bool comes_before(const void *first, const void *second) {
    const flood_lead *a = first, *b = second;
    return a->remoteness != b->remoteness ? a->remoteness < b->remoteness : a->part > b->part;
}

static karst_status push_lead(flood *search, flood_lead added) {
    return PRIORITY_PUSH(search->map.allocator, &search->leads, &added, comes_before);
}

static karst_status check_anchors(flood *search, const cluster *added) {
    flood_group *group = &search->current;
    const region bounds = kst_cluster_bounds(added);
    group->bounds = region_unite(group->bounds, &bounds);
    for (uint32_t axis = 0; axis < 3; axis++)
        search->is_held |= region_size(&group->bounds, axis) > search->held->longest;
    if (!search->is_held) TRY(kst_anchors_hold(search->held, added, &search->is_held));
    sites_add_print(&search->map, search->is_held);
    return KARST_OK;
}

/// With no anchor to head for, a flood stays near its start, or goes to the trunk's.
static int64_t remoteness_of(const flood *search, const place *at) {
    if (!search->held->is_dynamic) return kst_anchors_remoteness(search->held, at);
    const flood_group *aim = search->trunk_is == TRUNK_NONE ? &search->current : &search->trunk;
    const int64_t *start = flood_site(search, aim->first_part)->at.corner;
    int64_t distance = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        distance += MAX(at->corner[axis] - start[axis], start[axis] - at->corner[axis]);
    return distance;
}

/// Adds a part to the current group: all of a full site, for which `found` is NULL, or some of a brick.
static karst_status add_part(flood *search, uint32_t site_number, const brick_masks *found) {
    site *home = &search->map.sites.items[site_number];
    flood_group *group = &search->current;
    const flood_part added = {found ? found->leaves : FULL_MASK, search->words.count, site_number,
                              .previous = home->last_part};
    TRY(ARRAY_RESERVE(search->map.allocator, &search->words, NODE_CELLS));
    TRY(ARRAY_PUSH(search->map.allocator, &search->parts, added));
    const uint32_t number = (uint32_t)search->parts.count;
    *(group->last_part ? &flood_part_at(search, group->last_part)->next : &group->first_part) = number;
    group->last_part = home->last_part = number;
    for (uint64_t leaves = found ? found->leaves : 0; leaves;) {
        const uint64_t cells = found->cells[take_bit(&leaves)];
        search->words.items[search->words.count++] = cells;
        group->voxels += bit_count(cells);
    }
    if (!found) group->voxels += tally_of_level(home->at.level).low;
    search->map.work++;
    const cluster voxels = flood_cluster(search, number);
    TRY(check_anchors(search, &voxels));
    return push_lead(search, (flood_lead){remoteness_of(search, &home->at), number});
}

/// The voxels of a site that this stage floods and no part has, or NULL if there can be none or the site is full.
static uint64_t *open_cells(const flood *search, uint32_t site_number) {
    return site_masks(&search->map, &search->map.sites.items[site_number],
                      search->stage == STAGE_BEARING ? BOND_BEARS : BOND_CLINGS);
}

/// Adds the part around one of some cells of a leaf, if any of them is still open. Tells whether it did.
static karst_status claim(flood *search, uint32_t site_number, uint32_t leaf, uint64_t cells, bool *claimed) {
    const site *home = &search->map.sites.items[site_number];
    uint64_t *open = open_cells(search, site_number);
    if (site_is_full(home)) {
        *claimed = search->stage == STAGE_BEARING && cells && !home->last_part;
        return *claimed ? add_part(search, site_number, NULL) : KARST_OK;
    }
    cells &= open ? open[leaf] : 0;
    *claimed = cells != 0;
    if (!cells) return KARST_OK;
    brick_masks found;
    kst_cluster_fill(open, leaf, cells & -cells, &found);
    return add_part(search, site_number, &found);
}

/// A loose group has no neighbours of its own bond, so an earlier part that is met stays unless it is marked. So does
/// all that bears and was never flooded.
static bool meets_what_stays(const flood *search, const site *entered, const brick_masks *entry) {
    for (uint32_t number = entered->last_part; number; number = flood_part_at(search, number)->previous) {
        if (number >= search->current.first_part || flood_part_at(search, number)->is_leaving) continue;
        const cluster earlier = flood_cluster(search, number);
        if (kst_cluster_meets(&earlier, entry)) return true;
    }
    if (search->stage == STAGE_BEARING) return false;
    if (site_is_full(entered)) return !entered->last_part;
    return kst_cluster_meets(&(cluster){entered->at, FULL_MASK, site_masks(&search->map, entered, BOND_BEARS)}, entry);
}

static karst_status flood_into(flood *search, uint32_t site_number, const brick_masks *entry) {
    search->is_held = meets_what_stays(search, &search->map.sites.items[site_number], entry);
    for (uint64_t leaves = entry->leaves; leaves && !search->is_held;) {
        const uint32_t leaf = lowest_bit(leaves);
        bool claimed;
        TRY(claim(search, site_number, leaf, entry->cells[leaf], &claimed));
        if (!claimed) leaves &= ~bit(leaf);
    }
    return KARST_OK;
}

static karst_status list_riders(flood *search, uint32_t site_number, const brick_masks *entry) {
    const uint64_t *clinging = open_cells(search, site_number);
    for (uint64_t leaves = clinging ? entry->leaves : 0; leaves;) {
        const uint32_t leaf = take_bit(&leaves);
        const flood_rider found = {entry->cells[leaf] & clinging[leaf], site_number, leaf, (uint32_t)search->next + 1};
        if (found.cells) TRY(ARRAY_PUSH(search->map.allocator, &search->riders, found));
    }
    return KARST_OK;
}

static karst_status enter(flood *search, uint32_t site_number, const brick_masks *entry) {
    return search->stage == STAGE_GATHER ? list_riders(search, site_number, entry)
                                         : flood_into(search, site_number, entry);
}

static karst_status cross_side(flood *search, uint32_t number, uint32_t side) {
    const cluster from = flood_cluster(search, number);
    const int64_t stride = level_span(CLUSTER_BRICK_LEVEL);
    brick_masks entry;
    kst_cluster_across(&from, side, &entry);
    if (!entry.leaves) return KARST_OK;
    // A chunk has 16 bricks on each side. For a brick, any one of its leaves there leads to the next.
    uint64_t children = slab_mask(side / 2, side % 2 ? 3 : 0);
    if (from.at.level == CLUSTER_BRICK_LEVEL) children &= -children;
    while (children && !search->is_held) {
        place beside = place_child(&from.at, take_bit(&children));
        uint32_t found;
        beside.corner[side / 2] += side % 2 ? stride : -stride;
        TRY(kst_sites_find(&search->map, beside.corner, &found));
        if (found) TRY(enter(search, found - 1, &entry));
    }
    return KARST_OK;
}

/// Enters all the cells beside a part. Those in its own brick matter only if they may be of another bond.
static karst_status spread(flood *search, uint32_t number) {
    search->map.work++;
    if (search->stage != STAGE_BEARING && flood_site(search, number)->has_clinging) {
        const cluster from = flood_cluster(search, number);
        brick_masks entry;
        kst_cluster_around(&from, &entry);
        TRY(enter(search, flood_part_at(search, number)->site, &entry));
    }
    for (uint32_t side = 0; side < CLUSTER_SIDES && !search->is_held; side++) TRY(cross_side(search, number, side));
    return KARST_OK;
}

static flood_group *host_of_rider(const flood *search) {
    return &search->loose.items[search->riders.items[search->next].host - 1];
}

static void join_current(const flood *search, flood_group *to) {
    const flood_group *added = &search->current;
    *(to->last_part ? &flood_part_at(search, to->last_part)->next : &to->first_part) = added->first_part;
    *to = (flood_group){to->first_part, added->last_part, to->voxels + added->voxels,
                        region_unite(to->bounds, &added->bounds)};
}

static karst_status follow_lead(flood *search) {
    flood_lead first;
    PRIORITY_POP(&search->leads, &first, comes_before);
    TRY(spread(search, first.part));
    if (search->is_held) return push_lead(search, first); // It broke off, and the trunk may yet go on from it.
    if (search->leads.count) return KARST_OK;
    if (search->stage == STAGE_RIDERS) {
        join_current(search, host_of_rider(search));
        return KARST_OK;
    }
    search->most_loose = MAX(search->most_loose, search->current.voxels);
    return ARRAY_PUSH(search->map.allocator, &search->loose, search->current);
}

/// After a move: sets the current group aside if it starts the trunk or has met it.
static karst_status tend_trunk(flood *search) {
    if (!search->held->is_dynamic || search->stage != STAGE_BEARING || !search->leads.count) return KARST_OK;
    if (search->trunk_is == TRUNK_RESUMED) {
        search->is_held |= search->current.voxels > search->most_loose;
        return KARST_OK;
    }
    const bool is_large = search->current.voxels >= MAX(LEAST_TRUNK_VOXELS, search->min_voxels);
    if (!(search->trunk_is == TRUNK_NONE ? is_large : search->is_held)) return KARST_OK;
    if (search->trunk_is == TRUNK_NONE) search->trunk.bounds = region_none();
    search->trunk_is = TRUNK_ASIDE;
    search->is_held = false;
    join_current(search, &search->trunk);
    while (search->leads.count)
        TRY(ARRAY_PUSH(search->map.allocator, &search->trunk_leads, search->leads.items[--search->leads.count]));
    return KARST_OK;
}

/// Once the seeds are done: the trunk stays, unless it has yet to show that it is the largest.
static karst_status resume_trunk(flood *search) {
    search->trunk_is = TRUNK_RESUMED;
    search->current = search->trunk;
    search->has_held |= search->trunk.voxels >= search->most_loose;
    for (size_t i = 0; i < search->trunk_leads.count && !search->has_held; i++)
        TRY(push_lead(search, search->trunk_leads.items[i]));
    return KARST_OK;
}

/// Starts a group from the next seed, or passes on if all of that has been claimed.
static karst_status sow_seed(flood *search) {
    const seed_row *seed = &search->seeds[search->next];
    const int64_t corner[3] = {seed->corner.x, seed->corner.y, seed->corner.z};
    const place brick_at = place_around(corner, CLUSTER_BRICK_LEVEL);
    uint32_t found;
    bool claimed = false;
    search->current = (flood_group){.bounds = region_none()};
    TRY(kst_sites_find(&search->map, corner, &found));
    if (found) TRY(claim(search, found - 1, place_cell(&brick_at, corner), seed->cells, &claimed));
    search->next += !claimed;
    return KARST_OK;
}

/// A rider starts with its host's bounds, so that it cannot make that too long for a body.
static karst_status sow_rider(flood *search) {
    const flood_rider *rider = &search->riders.items[search->next];
    bool claimed;
    search->current = (flood_group){.bounds = host_of_rider(search)->bounds};
    TRY(claim(search, rider->site, rider->leaf, rider->cells, &claimed));
    search->next += !claimed;
    return KARST_OK;
}

static karst_status gather_from_part(flood *search) {
    const uint32_t number =
        search->gathered ? flood_part_at(search, search->gathered)->next : search->loose.items[search->next].first_part;
    search->gathered = number;
    search->next += !number;
    if (!number) return KARST_OK;
    flood_part_at(search, number)->is_leaving = true;
    return spread(search, number);
}

/// Of an entity that is adrift, the largest part stays.
static void keep_largest(flood *search) {
    if (!search->held->is_adrift || search->has_held || !search->loose.count) return;
    flood_group *largest = search->loose.items;
    for (size_t i = 1; i < search->loose.count; i++)
        largest = search->loose.items[i].voxels > largest->voxels ? &search->loose.items[i] : largest;
    if (largest->voxels < search->min_voxels) return;
    *largest = search->loose.items[--search->loose.count];
    search->has_held = true;
}

static size_t stage_length(const flood *search) {
    if (search->stage == STAGE_GATHER) return search->loose.count;
    return search->stage == STAGE_RIDERS ? search->riders.count : search->seed_count;
}

static karst_status end_finished_stages(flood *search) {
    if (search->trunk_is == TRUNK_ASIDE && search->next == search->seed_count) TRY(resume_trunk(search));
    while (search->stage != STAGE_DONE && search->next == stage_length(search) && !search->leads.count) {
        if (search->stage == STAGE_BEARING || search->stage == STAGE_CLINGING) keep_largest(search);
        search->stage = search->map.has_clinging ? search->stage + 1 : STAGE_DONE;
        search->next = 0;
    }
    return KARST_OK;
}

static karst_status make_move(flood *search) {
    search->is_held = false;
    if (search->leads.count) return follow_lead(search);
    if (search->stage == STAGE_GATHER) return gather_from_part(search);
    return search->stage == STAGE_RIDERS ? sow_rider(search) : sow_seed(search);
}

karst_status kst_flood_run(flood *search, uint64_t work) {
    TRY(end_finished_stages(search));
    while (search->stage != STAGE_DONE && search->map.work < work) {
        TRY(make_move(search));
        TRY(tend_trunk(search));
        if (search->is_held) search->leads.count = 0;
        search->has_held |= search->is_held;
        TRY(end_finished_stages(search));
    }
    return KARST_OK;
}

void kst_flood_free(flood *search) {
    const karst_allocator *allocator = search->map.allocator;
    ARRAY_FREE(allocator, &search->parts);
    ARRAY_FREE(allocator, &search->words);
    ARRAY_FREE(allocator, &search->riders);
    ARRAY_FREE(allocator, &search->leads);
    ARRAY_FREE(allocator, &search->loose);
    ARRAY_FREE(allocator, &search->trunk_leads);
    kst_sites_free(&search->map);
    *search = (flood){0};
}
