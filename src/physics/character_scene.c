// Moves a scene's characters, in order of slot, among the bodies as the step has left them.
#include "physics/scene_venue.h"

#include "scene/index.h"
#include "scene/search.h"

#include <inttypes.h>

typedef struct parade {
    scene_venue where;
    table *sightings;
    double most_travel;
    ARRAY(sighting) seen;
} parade;

/// Enough of an obstacle for a sighting.
static obstacle pose_of(const body *placed) {
    return (obstacle){.water.placed = &placed->placed, .rotation = placed->is.world.rotation};
}

static bool is_where_it_was(const body *placed, const sighting *was) {
    const obstacle seen = pose_of(placed);
    const sighting now = sighting_of(&seen);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): equal bits are what matters.
    return memcmp(&now, was, sizeof now) == 0;
}

/// Takes up what the character saw at its last step, and finds how far any of that has come.
static karst_status recall(parade *job, uint32_t slot) {
    scene_venue *where = &job->where;
    const item_list *list = recalled(where->start)->has_looked ? list_at(job->sightings, slot) : NULL;
    double most = job->most_travel;
    where->sightings = list ? (const sighting *)list->items : NULL;
    where->sighting_count = list ? list->bytes / sizeof(sighting) : 0;
    for (size_t i = 0; i < where->sighting_count; i++) {
        const sighting *was = &where->sightings[i];
        const body *placed = body_of(where->physics, was->entity);
        if (!placed || is_where_it_was(placed, was)) continue;
        TRY(kst_builtin_check(&kst_sightings_type, was));
        const obstacle now = pose_of(placed);
        const double moved = dvec3_length(kst_shove_since(was, &now, where->start));
        most = MAX(most, moved);
    }
    where->base.most_moved = most;
    return KARST_OK;
}

/// Notes where the things are that the host could move into it. The list is written only if it differs.
static karst_status look_around(parade *job, uint32_t slot, const karst_character *is) {
    karst_physics *physics = job->where.physics;
    const aabb near = aabb_grow(space_at(is), sight_of(is));
    TRY(kst_neighbours_list(physics, &near, &physics->near));
    job->seen.count = 0;
    for (size_t i = 0; i < physics->near.count; i++) {
        const body *placed = physics->near.items[i].at;
        if (is_dynamic(placed) || !blocks_characters(placed) || is_within(physics->scene, body_slot(placed), slot))
            continue;
        const obstacle seen = pose_of(placed);
        TRY(ARRAY_PUSH(physics->allocator, &job->seen, sighting_of(&seen)));
    }
    const item_list *old = list_at(job->sightings, slot);
    const size_t bytes = job->seen.count * sizeof(sighting);
    if (old ? old->bytes == bytes && (!bytes || memcmp(old->items, job->seen.items, bytes) == 0) : !bytes)
        return KARST_OK;
    item_list *made = NULL;
    if (bytes) TRY(kst_list_create(physics->allocator, bytes, &made));
    if (made) memcpy(made->items, job->seen.items, bytes);
    return kst_list_put(physics->allocator, job->sightings, slot, made);
}

/// The entity turns with its ride, unless it does so already by being below it.
static karst_status write_character(karst_physics *physics, table *rows, uint32_t slot, character_row *row,
                                    karst_quat turn) {
    karst_scene *scene = physics->scene;
    karst_transform local;
    TRY(kst_character_place(scene, slot, row, &local));
    if (turn.y != 0 && !(row->is.ride.id && is_within(scene, slot, slot_of(row->is.ride)))) {
        const karst_quat above = kst_slot_world(scene, entity_at(scene, slot)->parent).rotation;
        karst_transform turned = local;
        turned.rotation = quat_multiply(quat_multiply(quat_inverse(above), quat_multiply(turn, above)), local.rotation);
        TRY(kst_transform_read(&local, &turned));
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): equal bits are what matters.
    if (memcmp(row, table_at(rows, slot), sizeof *row) == 0 && turn.y == 0) return KARST_OK;
    TRY(kst_table_reserve(physics->allocator, rows, slot));
    TRY(kst_table_reserve(physics->allocator, &scene->entities.transforms, slot));
    *(character_row *)table_at(rows, slot) = *row;
    store_transform(scene, slot, &local);
    kst_index_touch(scene->index, slot);
    return KARST_OK;
}

static karst_status move_character(parade *job, table *rows, uint32_t slot) {
    karst_physics *physics = job->where.physics;
    character_row start;
    TRY(kst_venue_admit(&job->where, slot, &start));
    TRY(recall(job, slot));
    character_row row = start;
    TRY(kst_character_move(&row.is, &job->where.base, physics->seconds, 1));
    const karst_quat turn = row.is.turn;
    if (physics->is_later_part) { // The host hears of the whole step.
        row.is.state |= start.is.state & (KARST_HIT_HEAD | KARST_HIT_WALL | KARST_JUMPED);
        row.is.turn = quat_multiply(turn, start.is.turn);
    }
    TRY(look_around(job, slot, &row.is));
    return write_character(physics, rows, slot, &row, turn);
}

karst_status kst_characters_move(karst_physics *physics) {
    table *rows = physics->characters;
    parade job = {kst_scene_venue(physics), .most_travel = kst_most_travel(physics)};
    karst_status status = kst_builtin_table(physics->scene, &kst_sightings_type, &job.sightings);
    for (uint32_t slot = 0; status == KARST_OK && (slot = kst_table_next(rows, slot + 1)) != UINT32_MAX;) {
        if (slot_is_enabled(physics->scene, slot)) status = move_character(&job, rows, slot);
        if (status != KARST_OK) kst_error_prefix("entity %" PRIu64, entity_in(physics->scene, slot).id);
    }
    ARRAY_FREE(physics->allocator, &job.seen);
    return status;
}
