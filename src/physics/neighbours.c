// The tree of the bodies' boxes. Its shape depends on its past, so what it finds is tested again and sorted.
// A body that has moved keeps a list of its neighbours, and needs the tree again only when it leaves its berth.
#include "physics/physics.h"

#include "physics/lanes3.h"

#include <stdlib.h>

enum { CHANGES_PER_LEAF = 2, SPARE_CHANGES = 64, STEPS_BETWEEN_PRUNINGS = 4 };
enum { FEW = 24 }; ///< So many are sorted by insertion.

static const double slack_of_size = 0.25, seconds_ahead = 0.15;

/// As aabb_touch, on two numbers at a time.
HOT bool boxes_touch(const aabb *a, const aabb *b) {
    typedef double two __attribute__((vector_size(16)));
    const lane_flags flags = (lane_flags)((two){a->min[0], a->min[1]} <= (two){b->max[0], b->max[1]}) &
                             (lane_flags)((two){b->min[0], b->min[1]} <= (two){a->max[0], a->max[1]}) &
                             (lane_flags)((two){a->min[2], b->min[2]} <= (two){b->max[2], a->max[2]});
    return lane_bits(flags) == 15;
}

/// It stretches the way that the body is going, by up to its radius.
static aabb with_slack(const body *placed) {
    const bool may_move = placed->kind != KARST_BODY_STATIC || placed->is.carrier;
    if (!may_move || placed->shape == SHAPE_NONE) return placed->reach;
    const dvec3 velocity = placed->is.motion.velocity;
    const double seconds = MIN(seconds_ahead, placed->radius / MAX(dvec3_length(velocity), 1e-300));
    return aabb_sweep(aabb_grow(placed->reach, slack_of_size * placed->thickness), dvec3_scale(velocity, seconds));
}

static bool has_reach(const body *placed) { return placed->reach.min[0] <= placed->reach.max[0]; }

/// A berth that was made for a long sweep would otherwise stay that large.
static bool berth_fits(const body *placed) {
    const aabb most = aabb_grow(placed->reach, placed->shape == SHAPE_NONE ? 0 : 2 * placed->radius);
    return has_reach(placed) && aabb_contain(&placed->berth, &placed->reach) && aabb_contain(&most, &placed->berth);
}

karst_status kst_neighbours_tidy(karst_physics *physics) {
    if (physics->box_changes < (size_t)physics->boxes.leaf_count * CHANGES_PER_LEAF + SPARE_CHANGES) return KARST_OK;
    physics->box_changes = 0;
    kst_bvh_clear(&physics->boxes);
    for (uint32_t slot = 0; (slot = next_bit(&physics->present, slot));) {
        body *placed = body_in(physics, slot);
        if (!placed->leaf) continue;
        TRY(kst_bvh_make_leaf(physics->allocator, &physics->boxes, &placed->berth, slot, &placed->leaf));
    }
    return kst_bvh_build(physics->allocator, &physics->boxes);
}

/// A walk over the bodies whose berths touch a box.
typedef struct box_walk {
    const karst_physics *physics;
    aabb box;
    uint32_t depth, waiting[64];
} box_walk;

static void walk_begin(box_walk *walk, const karst_physics *physics, const aabb *box) {
    walk->physics = physics;
    walk->box = *box;
    walk->waiting[0] = physics->boxes.root;
    walk->depth = physics->boxes.root && boxes_touch(&physics->boxes.nodes.items[physics->boxes.root].box, box);
}

HOT body *walk_next(box_walk *walk) {
    const bvh_node *nodes = walk->physics->boxes.nodes.items;
    while (walk->depth) {
        const bvh_node *at = &nodes[walk->waiting[--walk->depth]];
        if (at->height == 0) return body_in(walk->physics, bvh_item(at));
        for (uint32_t i = 0; i < 2; i++) {
            walk->waiting[walk->depth] = at->children[i];
            walk->depth += boxes_touch(&nodes[at->children[i]].box, &walk->box);
        }
    }
    return NULL;
}

static int compare_slots(const void *a, const void *b) {
    const uint32_t first = body_slot(((const body_ref *)a)->at), second = body_slot(((const body_ref *)b)->at);
    return (first > second) - (first < second);
}

static void sort_by_slot(body_ref *bodies, size_t count) {
    if (count > FEW) qsort(bodies, count, sizeof *bodies, compare_slots);
    for (size_t i = 1; i < count && count <= FEW; i++) {
        const body_ref moved = bodies[i];
        size_t to = i;
        for (; to > 0 && body_slot(bodies[to - 1].at) > body_slot(moved.at); to--) bodies[to] = bodies[to - 1];
        bodies[to] = moved;
    }
}

karst_status kst_neighbours_list(const karst_physics *physics, const aabb *box, body_list *found) {
    box_walk walk;
    walk_begin(&walk, physics, box);
    found->count = 0;
    for (body *next; (next = walk_next(&walk));) {
        if (boxes_touch(&next->reach, box)) TRY(ARRAY_PUSH(physics->allocator, found, (body_ref){next}));
    }
    sort_by_slot(found->items, found->count);
    return KARST_OK;
}

void kst_neighbours_disturb(karst_physics *physics, const aabb *box) {
    box_walk walk;
    walk_begin(&walk, physics, box);
    for (const body *next; (next = walk_next(&walk));) {
        if (next->is.motion.asleep && boxes_touch(&next->reach, box))
            set_bit(&physics->suspects, body_slot(next), true);
    }
}

static karst_status add_neighbour(const karst_allocator *allocator, word_array *slots, uint32_t slot) {
    size_t to = 0;
    for (size_t left = slots->count; left > 0; left /= 2) to += slots->items[to + left / 2] < slot ? (left + 1) / 2 : 0;
    if (to < slots->count && slots->items[to] == slot) return KARST_OK;
    TRY(ARRAY_RESERVE(allocator, slots, 1));
    memmove(slots->items + to + 1, slots->items + to, (slots->count++ - to) * sizeof slot);
    slots->items[to] = slot;
    return KARST_OK;
}

static int compare_words(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/// Puts a body on the lists of those around its berth, and them on its own.
static karst_status introduce(const karst_physics *physics, body *placed) {
    word_array *own = &placed->neighbours;
    box_walk walk;
    walk_begin(&walk, physics, &placed->berth);
    own->count = 0;
    for (body *next; (next = walk_next(&walk));) {
        if (next == placed) continue;
        if (next->knows_neighbours) TRY(add_neighbour(physics->allocator, &next->neighbours, body_slot(placed)));
        if (!placed->knows_neighbours) continue;
        TRY(own->count < FEW ? add_neighbour(physics->allocator, own, body_slot(next))
                             : ARRAY_PUSH(physics->allocator, own, body_slot(next)));
    }
    if (own->count > FEW) qsort(own->items, own->count, sizeof *own->items, compare_words);
    return KARST_OK;
}

karst_status kst_neighbours_fit(karst_physics *physics, body *placed) {
    if (placed->leaf && berth_fits(placed)) return KARST_OK;
    if (placed->leaf) kst_bvh_remove(&physics->boxes, placed->leaf);
    placed->leaf = 0;
    placed->berth = has_reach(placed) ? with_slack(placed) : aabb_none();
    if (!has_reach(placed)) return KARST_OK;
    TRY(introduce(physics, placed));
    TRY(kst_bvh_make_leaf(physics->allocator, &physics->boxes, &placed->berth, body_slot(placed), &placed->leaf));
    kst_bvh_insert(&physics->boxes, placed->leaf);
    physics->box_changes++;
    return KARST_OK;
}

karst_status kst_neighbours_of(const karst_physics *physics, body *placed, body_list *found) {
    word_array *slots = &placed->neighbours;
    if (!placed->knows_neighbours) {
        placed->knows_neighbours = true;
        TRY(introduce(physics, placed));
    }
    const bool prunes = physics->steps % STEPS_BETWEEN_PRUNINGS == 0;
    size_t kept = found->count = 0;
    TRY(ARRAY_RESERVE(physics->allocator, found, slots->count));
    for (size_t i = 0; i < slots->count; i++) {
        body *other = body_in(physics, slots->items[i]);
        if (!other) continue;
        slots->items[kept] = slots->items[i];
        kept += !prunes || boxes_touch(&other->berth, &placed->berth);
        found->items[found->count].at = other;
        found->count += boxes_touch(&other->reach, &placed->reach);
    }
    slots->count = kept;
    return KARST_OK;
}
