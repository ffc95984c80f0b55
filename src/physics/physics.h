// The inside of a karst_physics, and the stages of a step.
//
//   scene ─► census ─► pairs ─► contacts ─► islands ─► solver ─► sweeps ─► scene
//
// Nothing here outlives a step but caches, and no result may depend on what they hold.
#ifndef KARST_PHYSICS_PHYSICS_H
#define KARST_PHYSICS_PHYSICS_H

#include "base/error.h"
#include "base/map.h"
#include "physics/body.h"
#include "physics/manifold.h"
#include "physics/water.h"
#include "scene/bvh.h"

#include <karst/character.h>

/// The scene's tables that say what its bodies are.
enum { WATCH_LINKS, WATCH_TRANSFORMS, WATCH_PLACED, WATCH_COLLIDERS, WATCH_BODIES, WATCH_WATER, WATCHED_TABLES };

typedef struct body_ref {
    body *at;
} body_ref;
typedef ARRAY(body_ref) body_list;

/// The bodies of PAGE_ROWS slots. NULL until one of those has a body, since a scene may use any few of its indices.
typedef struct body_page {
    body_ref *rows;
} body_page;

typedef struct solid_ref {
    solid *at;
} solid_ref;
typedef ARRAY(solid_ref) solid_list;

typedef ARRAY(uint64_t) bit_array;

/// A brick at hand.
typedef struct resident {
    struct resident_key {
        uint64_t serial;
        int64_t corner[3];
    } key;
    brick *filled;  ///< NULL if it is empty.
    uint64_t until; ///< The step after which it may go.
} resident;

/// A brick of each of a pair's bodies, or NULL for a box or a ball.
typedef struct meeting {
    const brick *outer, *inner;
} meeting;

/// Two bodies that may touch.
typedef struct pair {
    body *owner, *other; ///< The owner is dynamic, and keeps their contacts.
    uint32_t first_meeting, meeting_count;
    uint32_t store; ///< Which of the stores holds its manifolds.
    uint32_t first_manifold, manifold_count;
    float margin;
    bool was_touching;
} pair;

/// A neighbour whose water is near a body, and its voxels there.
struct wetting {
    const body *holder;
    tree voxels;
};

typedef ARRAY(manifold) manifold_store;

struct karst_physics {
    karst_scene *scene;
    const karst_allocator *allocator;
    karst_tasks tasks;
    karst_physics_settings settings;
    karst_passable_fn *passable;
    void *passable_user;
    table *tables[WATCHED_TABLES], *contacts, *characters; ///< The scene's, found by each census.

    // The census.
    table seen[WATCHED_TABLES]; ///< Copies of the tables, as the bodies have them.
    ARRAY(body_page) bodies;
    solid_list solids; ///< In order of id.
    uint64_t solid_serial;
    bit_array present;  ///< By slot, like the next three: those that have a body.
    bit_array stale;    ///< To be read again.
    bit_array lively;   ///< Dynamic and awake, kinematic with a velocity, or carried.
    bit_array suspects; ///< Sleepers near which something has changed.
    bvh boxes;          ///< A leaf's item is a slot.
    size_t box_changes; ///< Since the tree was built.

    ARRAY(resident) residents;
    hash_map resident_numbers;
    size_t resident_limit; ///< With more, it is time to look for some that may go.
    uint64_t steps;
    box_array brick_scratch;
    struct wrecker *wrecker; ///< See destruction.h.

    // For one step.
    double seconds, whole_seconds; ///< Of this part, and of all that the host asked for.
    bool is_later_part;
    body_list examined, near;
    ARRAY(struct wetting) wetting;
    span_array spans;
    ARRAY(pair) pairs;
    ARRAY(meeting) meetings;
    ARRAY(manifold_store) stores; ///< One for each task.
    size_t stores_used;
    body_list solved;      ///< Island by island, like the next.
    word_array pair_order; ///< Numbers of pairs.
    ARRAY(struct island_batch) batches;
    byte_array island_scratch;
    ARRAY(karst_contact_event) events;
    karst_physics_stats stats;
};

HOT body *body_in(const karst_physics *physics, uint32_t slot) {
    const body_ref *rows =
        slot / PAGE_ROWS < physics->bodies.count ? physics->bodies.items[slot / PAGE_ROWS].rows : NULL;
    return rows ? rows[slot % PAGE_ROWS].at : NULL;
}

/// NULL for a stale id.
HOT body *body_of(const karst_physics *physics, karst_entity entity) {
    body *found = body_in(physics, (uint32_t)entity.id);
    return found && found->is.entity.id == entity.id ? found : NULL;
}

HOT void set_bit(bit_array *bits, uint32_t slot, bool value) {
    bits->items[slot / 64] = (bits->items[slot / 64] & ~bit(slot % 64)) | (uint64_t)value << slot % 64;
}

HOT bool has_bit(const bit_array *bits, uint32_t slot) { return bits->items[slot / 64] >> slot % 64 & 1; }

/// The first slot after `slot` whose bit is set, or 0.
HOT uint32_t next_bit(const bit_array *bits, uint32_t slot) {
    for (size_t word = slot / 64; word < bits->count; word++) {
        const uint64_t left = bits->items[word] & (word == slot / 64 ? ~UINT64_C(1) << slot % 64 : UINT64_MAX);
        if (left) return (uint32_t)word * 64 + lowest_bit(left);
    }
    return 0;
}

HOT manifold *manifolds_of(const karst_physics *physics, const pair *both) {
    return both->manifold_count ? physics->stores.items[both->store].items + both->first_manifold : NULL;
}

typedef struct motion_at {
    dvec3 velocity, spin;
} motion_at;

// census.c

/// How a point that is fixed to a body moves, by the rows of that body and its carriers.
motion_at kst_body_motion_at(const karst_physics *physics, const body *placed, dvec3 point);

/// Brings the bodies up to date with the scene, at a cost that follows what has changed, and checks those changes.
karst_status kst_census_take(karst_physics *physics);

/// Likewise after a step has written the examined bodies and nothing else, which disturbs no sleeper.
karst_status kst_census_follow(karst_physics *physics);

/// Forgets every body, so that the next census reads them all.
void kst_census_clear(karst_physics *physics);

// neighbours.c

/// Has the tree of boxes hold a body's reach, or nothing if that is empty.
karst_status kst_neighbours_fit(karst_physics *physics, body *placed);

/// Builds the tree afresh if changes have worn it down.
karst_status kst_neighbours_tidy(karst_physics *physics);

/// Lists the bodies whose reach touches a box, in order of slot.
karst_status kst_neighbours_list(const karst_physics *physics, const aabb *box, body_list *found);

/// Likewise the others whose reach touches a body's, at less cost for one that asks in every step.
karst_status kst_neighbours_of(const karst_physics *physics, body *placed, body_list *found);

/// Marks the sleepers that touch a box as suspects.
void kst_neighbours_disturb(karst_physics *physics, const aabb *box);

/// Whether two bodies may collide at all: neither carries the other.
HOT bool may_collide(const body *a, const body *b) {
    if (a == b || a->shape == SHAPE_NONE || b->shape == SHAPE_NONE) return false;
    return !(!is_dynamic(a) && a->is.carrier == body_slot(b)) && !(!is_dynamic(b) && b->is.carrier == body_slot(a));
}

// residents.c

/// Gives the brick at a corner, or NULL. It lasts until kst_residents_age.
karst_status kst_resident_find(karst_physics *physics, const solid *voxels, const int64_t corner[3],
                               const brick **found);

/// Lets go of the bricks that no step has needed for a while.
void kst_residents_age(karst_physics *physics, bool has_stepped);

void kst_residents_free(karst_physics *physics);

// pairs.c

/// Wakes the suspects around which anything differs, and then finds the contacts of all that moves or is woken by it.
/// The pairs end up in order of owner and other.
karst_status kst_pairs_find(karst_physics *physics);

/// Gives each examined body a print of its contacts and whatever else keeps it at rest.
void kst_pairs_print(karst_physics *physics, bool (*wants)(const body *placed));

// islands.c

/// Some whole islands, to be solved together.
typedef struct island_batch {
    uint32_t first_body, body_count, first_pair, pair_count;
    byte_array scratch, bundles; ///< The solver's, kept from step to step.
} island_batch;

/// Puts to sleep the islands that have rested for long enough, and deals the others into batches.
karst_status kst_islands_settle(karst_physics *physics, size_t *batch_count);

/// Whether a body is slow enough to sleep.
bool kst_is_slow(const body *placed);

/// Updates a solved body's row with how long it has been at rest.
void kst_count_rest(const body *placed, double seconds, body_row *motion);

// solver.c

/// Gives a batch's bodies their new velocities and moves, and its manifolds their forces.
karst_status kst_solve(karst_physics *physics, island_batch *work);

// sweep.c

/// Cuts short the move of each body that would otherwise pass through another.
karst_status kst_sweep_fast_bodies(karst_physics *physics);

// commit.c

/// Writes the examined bodies and their contacts to the scene, and lists the events.
karst_status kst_commit(karst_physics *physics);

// brace.c

/// Has the characters resist the dynamic bodies that are about to hit them, before those move.
karst_status kst_characters_brace(karst_physics *physics);

/// Once they have moved, puts the lighter ones out of the characters, which they would else wedge out of their places.
karst_status kst_characters_fend_off(karst_physics *physics);

// character_scene.c

/// Moves the characters, once the census has followed the bodies, and writes them and their pushes to the scene.
karst_status kst_characters_move(karst_physics *physics);

#endif
