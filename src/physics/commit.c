// Writes a step's results to the scene: transforms, velocities and contacts, and from those the events.
#include "physics/contacts.h"

#include "base/transform.h"
#include "scene/index.h"
#include "scene/list.h"

#include <inttypes.h>
#include <stdlib.h>

/// By the series of sine and cosine, which give the same bits everywhere. A large angle is halved first.
static karst_quat quat_of_turn(dvec3 turned) {
    const double squared = dvec3_dot(turned, turned) / 4;
    if (squared > 0.25) {
        const karst_quat half = quat_of_turn(dvec3_scale(turned, 0.5));
        return quat_multiply(half, half);
    }
    double sine = 1, cosine = 1;
    for (int term = 12; term > 0; term -= 2) {
        sine = 1 - sine * (squared * (1.0 / (term * (term + 1))));
        cosine = 1 - cosine * (squared * (1.0 / (term * (term - 1))));
    }
    return (karst_quat){turned.x * sine / 2, turned.y * sine / 2, turned.z * sine / 2, cosine};
}

static karst_transform moved_world(karst_transform world, dvec3 center, dvec3 moved, dvec3 turned) {
    const karst_quat turn = quat_of_turn(turned);
    const dvec3 arm = dvec3_sub(world.position, center);
    world.position = dvec3_add(world.position, dvec3_add(moved, dvec3_sub(quat_rotate(turn, arm), arm)));
    world.rotation = quat_multiply(turn, world.rotation);
    return world;
}

/// A dynamic body goes where the solver put it, whatever its ancestors have done. A kinematic one goes along with them.
static karst_status write_transform(karst_physics *physics, const body *placed) {
    karst_scene *scene = physics->scene;
    const uint32_t slot = body_slot(placed), parent = entity_at(scene, slot)->parent;
    const body_row *motion = &placed->is.motion;
    const dvec3 moved = is_dynamic(placed) ? dvec3_scale(placed->moved, 1 - placed->cut_short)
                                           : dvec3_scale(motion->velocity, physics->seconds);
    const dvec3 turned = is_dynamic(placed) ? placed->turned : dvec3_scale(motion->spin, physics->seconds);
    karst_transform local = moved_world(placed->is.world, placed->center, moved, turned), checked;
    if (parent) {
        const karst_transform above =
            is_dynamic(placed) ? kst_slot_world(scene, parent) : body_in(physics, parent)->is.world;
        local = kst_transform_relative(&above, &local);
    }
    local.scale = local_transform(scene, slot)->scale;
    TRY(kst_transform_read(&checked, &local));
    TRY(kst_table_reserve(physics->allocator, &scene->entities.transforms, slot));
    store_transform(scene, slot, &checked);
    kst_index_touch(scene->index, slot);
    return KARST_OK;
}

static int compare_depths(const void *a, const void *b) {
    const body *first = ((const body_ref *)a)->at, *second = ((const body_ref *)b)->at;
    if (first->island != second->island) return first->island < second->island ? -1 : 1;
    return (body_slot(first) > body_slot(second)) - (body_slot(first) < body_slot(second));
}

/// Those that another carries come last, and in order of depth, which takes the place of their islands.
static karst_status write_transforms(karst_physics *physics) {
    body_list *later = &physics->near;
    later->count = 0;
    for (size_t i = 0; i < physics->examined.count; i++) {
        body *placed = physics->examined.items[i].at;
        if (!placed->is_moving || placed->kind == KARST_BODY_STATIC) continue;
        placed->island = 0;
        for (const body *above = placed; above->is.carrier; above = body_in(physics, above->is.carrier))
            placed->island++;
        TRY(placed->island ? ARRAY_PUSH(physics->allocator, later, (body_ref){placed})
                           : write_transform(physics, placed));
    }
    if (later->count) qsort(later->items, later->count, sizeof *later->items, compare_depths);
    for (size_t i = 0; i < later->count; i++) TRY(write_transform(physics, later->items[i].at));
    return KARST_OK;
}

static karst_status write_motion(karst_physics *physics, const body *placed) {
    const dvec3 zero = {0, 0, 0};
    if (!dvec3_is_finite(placed->velocity) || !dvec3_is_finite(placed->spin)) {
        return FAIL(KARST_ERROR_LIMIT,
                    "entity %" PRIu64 ": its velocity is beyond the range of numbers; check its mass and size",
                    placed->is.entity.id);
    }
    TRY(kst_table_reserve(physics->allocator, physics->tables[WATCH_BODIES], body_slot(placed)));
    body_row *motion = table_at(physics->tables[WATCH_BODIES], body_slot(placed));
    motion->velocity = placed->is_moving ? dvec3_add(placed->velocity, zero) : zero;
    motion->spin = placed->is_moving ? dvec3_add(placed->spin, zero) : zero;
    motion->asleep = !placed->is_moving;
    motion->print = placed->is_moving ? 0 : placed->print;
    kst_count_rest(placed, physics->seconds, motion);
    return KARST_OK;
}

/// The manifold that took the most, or else the nearest.
static const manifold *chief_manifold(const manifold *manifolds, uint32_t count, uint32_t *deepest) {
    const manifold *chief = manifolds;
    *deepest = 0;
    for (const manifold *at = manifolds; at < manifolds + count; at++) {
        for (uint32_t i = 0; i < at->count; i++) {
            if (at->impulse > chief->impulse || (at->impulse == chief->impulse && at->gaps[i] < chief->gaps[*deepest]))
                chief = at, *deepest = i;
        }
    }
    return chief;
}

/// Once they touch they may part a little, so that a body at rest does not flicker.
static karst_status note_touch(karst_physics *physics, const pair *both, bool *touches) {
    const manifold *manifolds = manifolds_of(physics, both);
    uint32_t deepest;
    const manifold *chief = chief_manifold(manifolds, both->manifold_count, &deepest);
    *touches = chief->impulse > 0 || chief->gaps[deepest] < (both->was_touching ? 3.0F : 0.5F) * tolerance_of(both);
    if (!*touches || both->was_touching) return KARST_OK;
    karst_contact_event event = {both->owner->is.entity,
                                 both->other->is.entity,
                                 dvec3_add(both->owner->center, dvec3_of_float3(chief->points[deepest])),
                                 {chief->normal[0], chief->normal[1], chief->normal[2]},
                                 .change = KARST_CONTACT_BEGAN};
    for (const manifold *at = manifolds; at < manifolds + both->manifold_count; at++) {
        event.speed = MAX(event.speed, at->speed);
        event.impulse += at->impulse;
    }
    return ARRAY_PUSH(physics->allocator, &physics->events, event);
}

static karst_status fill_rows(karst_physics *physics, const pair *both, contact_row *rows) {
    bool touches;
    TRY(note_touch(physics, both, &touches));
    const manifold *at = manifolds_of(physics, both);
    for (contact_row *row = rows; row < rows + both->manifold_count; row++, at++) {
        *row = (contact_row){
            .other = both->other->is.entity, .twist = at->twist + 0, .count = (uint8_t)at->count, .touching = touches};
        float3_store(row->normal, at->normal);
        float3_store(row->friction, at->friction);
        for (uint32_t i = 0; i < at->count; i++) {
            float3_store(row->points[i], at->points[i]);
            row->forces[i] = at->forces[i] + 0;
        }
    }
    return KARST_OK;
}

static karst_status note_partings(karst_physics *physics, const body *owner, const contact_row *rows, size_t count) {
    size_t old_count, now = 0;
    const contact_row *old = kst_contacts_stored(physics, owner, &old_count);
    for (size_t i = 0; i < old_count; i++) {
        const karst_entity other = old[i].other;
        if (!old[i].touching || (i > 0 && old[i - 1].other.id == other.id)) continue;
        while (now < count && (uint32_t)rows[now].other.id < (uint32_t)other.id) now++;
        if ((now < count && rows[now].other.id == other.id && rows[now].touching) ||
            !karst_entity_exists(physics->scene, other))
            continue;
        TRY(ARRAY_PUSH(physics->allocator, &physics->events,
                       (karst_contact_event){owner->is.entity, other, .change = KARST_CONTACT_ENDED}));
    }
    return KARST_OK;
}

static karst_status write_contacts(karst_physics *physics, const body *owner) {
    size_t end = owner->first_pair, count = 0;
    for (; end < physics->pairs.count && physics->pairs.items[end].owner == owner; end++)
        count += physics->pairs.items[end].manifold_count;
    item_list *list = NULL;
    if (count) TRY(kst_list_create(physics->allocator, count * sizeof(contact_row), &list));
    contact_row *rows = list ? (void *)list->items : NULL;
    karst_status status = KARST_OK;
    for (size_t i = owner->first_pair, filled = 0; i < end && rows && status == KARST_OK; i++) {
        status = fill_rows(physics, &physics->pairs.items[i], rows + filled);
        filled += physics->pairs.items[i].manifold_count;
    }
    if (status == KARST_OK) status = note_partings(physics, owner, rows, count);
    if (status != KARST_OK) kst_list_drop(physics->allocator, list);
    TRY(status);
    return kst_list_put(physics->allocator, physics->contacts, body_slot(owner), list);
}

karst_status kst_commit(karst_physics *physics) {
    for (size_t i = physics->pairs.count; i-- > 0;) physics->pairs.items[i].owner->first_pair = (uint32_t)i;
    for (size_t i = 0; i < physics->examined.count; i++) {
        const body *placed = physics->examined.items[i].at;
        if (!is_dynamic(placed)) continue;
        TRY(write_motion(physics, placed));
        TRY(write_contacts(physics, placed));
    }
    return write_transforms(physics);
}
