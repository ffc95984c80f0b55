// Keeps the bodies in step with the scene. It holds copies of the scene's tables, and reads the rows that differ.
#include "physics/buoyancy.h"

#include "base/hash.h"
#include "base/transform.h"
#include "physics/character.h"
#include "voxel/block_table.h"
#include "voxel/history.h"

#include <inttypes.h>

static karst_status add_body(karst_physics *physics, uint32_t slot, body **added) {
    body_page *holder = &physics->bodies.items[slot / PAGE_ROWS];
    if (!holder->rows) holder->rows = kst_allocate_zeroed(physics->allocator, PAGE_ROWS * sizeof(body_ref));
    *added = holder->rows ? kst_allocate_zeroed(physics->allocator, sizeof(body)) : NULL;
    if (!*added) return KARST_ERROR_MEMORY;
    holder->rows[slot % PAGE_ROWS].at = *added;
    set_bit(&physics->present, slot, true);
    return KARST_OK;
}

static void free_body(karst_physics *physics, uint32_t slot) {
    body *gone = body_in(physics, slot);
    if (!gone) return;
    ARRAY_FREE(physics->allocator, &gone->neighbours);
    kst_release(physics->allocator, gone, sizeof(body));
    physics->bodies.items[slot / PAGE_ROWS].rows[slot % PAGE_ROWS].at = NULL;
    set_bit(&physics->present, slot, false);
    set_bit(&physics->lively, slot, false);
    set_bit(&physics->suspects, slot, false);
}

static void free_solid(const karst_physics *physics, solid *gone) {
    if (gone) kst_release(physics->allocator, gone->floats, sizeof *gone->floats);
    kst_release(physics->allocator, gone, sizeof *gone);
}

void kst_census_clear(karst_physics *physics) {
    for (uint32_t slot = 0; (slot = next_bit(&physics->present, slot));) free_body(physics, slot);
    for (size_t i = 0; i < physics->bodies.count; i++)
        kst_release(physics->allocator, physics->bodies.items[i].rows, PAGE_ROWS * sizeof(body_ref));
    for (size_t i = 0; i < physics->solids.count; i++) free_solid(physics, physics->solids.items[i].at);
    for (uint32_t i = 0; i < WATCHED_TABLES; i++) kst_table_drop(physics->allocator, &physics->seen[i]);
    physics->bodies.count = physics->solids.count = physics->examined.count = 0;
    physics->present.count = physics->stale.count = physics->lively.count = physics->suspects.count = 0;
    kst_bvh_clear(&physics->boxes);
}

static karst_status find_tables(karst_physics *physics) {
    karst_scene *scene = physics->scene;
    size_t types;
    do { // Adding a type moves the others.
        types = scene->components.count;
        TRY(kst_builtin_table(scene, &kst_collider_type, &physics->tables[WATCH_COLLIDERS]));
        TRY(kst_builtin_table(scene, &kst_body_type, &physics->tables[WATCH_BODIES]));
        TRY(kst_builtin_table(scene, &kst_contacts_type, &physics->contacts));
        TRY(kst_builtin_table(scene, &kst_water_type, &physics->tables[WATCH_WATER]));
        TRY(kst_builtin_table(scene, &kst_character_type, &physics->characters));
    } while (types != scene->components.count);
    physics->tables[WATCH_LINKS] = &scene->entities.links;
    physics->tables[WATCH_TRANSFORMS] = &scene->entities.transforms;
    physics->tables[WATCH_PLACED] = &scene->components.items[PLACED_TYPE].rows;
    return KARST_OK;
}

static karst_status make_room(karst_physics *physics) {
    const size_t pages = table_pages(&physics->scene->entities.links), had = physics->stale.count;
    if (pages <= had) return KARST_OK;
    enum { SETS = 4 };
    bit_array *const sets[SETS] = {&physics->present, &physics->stale, &physics->lively, &physics->suspects};
    TRY(ARRAY_RESERVE(physics->allocator, &physics->bodies, pages - had));
    for (size_t i = 0; i < SETS; i++) TRY(ARRAY_RESERVE(physics->allocator, sets[i], pages - had));
    for (size_t i = 0; i < SETS; i++) {
        memset(sets[i]->items + had, 0, (pages - had) * sizeof(uint64_t));
        sets[i]->count = pages;
    }
    while (physics->bodies.count < pages) physics->bodies.items[physics->bodies.count++].rows = NULL;
    return KARST_OK;
}

static void mark_changed_rows(karst_physics *physics) {
    for (uint32_t i = 0; i < WATCHED_TABLES; i++) {
        if (physics->seen[i].list == physics->tables[i]->list) continue;
        for (uint32_t number = 0; number < physics->stale.count; number++)
            physics->stale.items[number] |= kst_table_differences(&physics->seen[i], physics->tables[i], number);
    }
}

static void remember_tables(karst_physics *physics) {
    for (uint32_t i = 0; i < WATCHED_TABLES; i++) {
        if (physics->seen[i].list == physics->tables[i]->list) continue;
        kst_table_drop(physics->allocator, &physics->seen[i]);
        physics->seen[i] = table_retain(physics->tables[i]);
    }
}

/// Gives `solids` an entry for each of the scene's grids. The bodies that had one of the others are stale already.
static karst_status match_solids(karst_physics *physics) {
    const karst_scene *scene = physics->scene;
    solid_list *old = &physics->solids, matched = {0};
    size_t same = 0;
    while (same < MIN(old->count, scene->grids.count) && old->items[same].at->id == scene->grids.items[same].id) same++;
    if (same == old->count && same == scene->grids.count) return KARST_OK;
    TRY(ARRAY_RESERVE(physics->allocator, &matched, scene->grids.count));
    for (size_t next = 0; matched.count < scene->grids.count; matched.count++) {
        const uint64_t id = scene->grids.items[matched.count].id;
        while (next < old->count && old->items[next].at->id < id) next++;
        solid *kept = NULL;
        if (next < old->count && old->items[next].at->id == id) {
            kept = old->items[next].at;
            old->items[next++].at = NULL;
        }
        if (!kept) kept = kst_allocate_zeroed(physics->allocator, sizeof *kept);
        if (!kept) break;
        kept->id = id;
        matched.items[matched.count].at = kept;
    }
    for (size_t i = 0; i < old->count; i++) free_solid(physics, old->items[i].at);
    ARRAY_FREE(physics->allocator, old);
    *old = matched;
    return matched.count == scene->grids.count ? KARST_OK : KARST_ERROR_MEMORY;
}

/// Tells whether a grid that was known has changed.
static bool follow_edits(karst_physics *physics) {
    bool has_changed = false;
    for (size_t i = 0; i < physics->solids.count; i++) {
        solid *voxels = physics->solids.items[i].at;
        const karst_grid *grid = physics->scene->grids.items[i].grid;
        // What is loaded of an endless grid makes no difference.
        const struct solid_state state = {grid_line(grid), grid->endless ? grid->endless->print : grid->state.version,
                                          grid->blocks->table ? kst_blocks_hash(grid->blocks) : 0};
        if (voxels->grid == grid && memcmp(&state, &voxels->state, sizeof state) == 0) continue;
        has_changed |= voxels->grid != NULL;
        kst_release(physics->allocator, voxels->floats, sizeof *voxels->floats);
        *voxels = (solid){.id = voxels->id, .grid = grid, .state = state, .serial = ++physics->solid_serial};
    }
    return has_changed;
}

static void mark_edited_bodies(karst_physics *physics) {
    for (uint32_t slot = 0; (slot = next_bit(&physics->present, slot));) {
        const body *placed = body_in(physics, slot);
        if (!has_bit(&physics->stale, slot) && placed->voxels && placed->voxels->serial != placed->is.solid_serial)
            set_bit(&physics->stale, slot, true);
    }
}

static void read_standing(const karst_physics *physics, uint32_t slot, standing *is, solid **voxels) {
    const karst_scene *scene = physics->scene;
    const entity_row *links = entity_at(scene, slot);
    const body *parent = body_in(physics, links->parent);
    const karst_placed_grid *placed = placed_at(scene, slot);
    const collider_row *collider = table_row(physics->tables[WATCH_COLLIDERS], slot);
    const body_row *motion = table_row(physics->tables[WATCH_BODIES], slot);
    *voxels = placed ? physics->solids.items[kst_scene_grid(scene, placed->grid.id) - scene->grids.items].at : NULL;
    *is = (standing){.entity = entity_in(scene, slot),
                     .world = *local_transform(scene, slot),
                     .voxel_size = placed ? placed->voxel_size : 1,
                     .solid_serial = placed ? (*voxels)->serial : 0,
                     .collider = collider ? *collider : (collider_row){0},
                     .motion = motion ? *motion : (body_row){.kind = KARST_BODY_STATIC},
                     .is_visible = !links->disabled};
    const item_list *water = placed ? list_at(physics->tables[WATCH_WATER], slot) : NULL;
    if (water) is->water_print = kst_hash(water->items, water->bytes, 0) | 1;
    if (!parent) return;
    is->world = transform_compose(&parent->is.world, local_transform(scene, slot));
    is->carrier = parent->kind == KARST_BODY_STATIC ? parent->is.carrier : links->parent;
    is->is_visible &= parent->is.is_visible;
}

static karst_status check_rows(const karst_physics *physics, uint32_t slot) {
    const void *collider = table_row(physics->tables[WATCH_COLLIDERS], slot);
    const void *motion = table_row(physics->tables[WATCH_BODIES], slot);
    const item_list *water = list_at(physics->tables[WATCH_WATER], slot);
    for (size_t at = 0; water && at < water->bytes; at += kst_water_type.size)
        TRY(kst_builtin_check(&kst_water_type, water->items + at));
    if (collider) TRY(kst_builtin_check(&kst_collider_type, collider));
    return motion ? kst_builtin_check(&kst_body_type, motion) : KARST_OK;
}

static bool is_lively(const body *placed) {
    const body_row *motion = &placed->is.motion;
    if (is_dynamic(placed)) return !motion->asleep;
    if (placed->kind == KARST_BODY_KINEMATIC && !(dvec3_is_zero(motion->velocity) && dvec3_is_zero(motion->spin)))
        return true;
    return placed->is.carrier && placed->shape != SHAPE_NONE;
}

static void add_water_to_box(const karst_physics *physics, body *placed) {
    const waters own = kst_body_waters(physics, placed);
    const aabb bounds = kst_water_bounds(&own);
    if (dvec3_is_finite(aabb_half(&bounds))) placed->box = placed->reach = aabb_unite(placed->box, &bounds);
}

static karst_status read_body(karst_physics *physics, uint32_t slot, bool by_host) {
    standing is;
    solid *voxels;
    read_standing(physics, slot, &is, &voxels);
    body *placed = body_in(physics, slot);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): equal bits are what matters.
    if (placed && memcmp(&is, &placed->is, sizeof is) == 0) return KARST_OK;
    if (by_host) TRY(check_rows(physics, slot));
    if (placed && (by_host || may_hold_water(placed))) kst_neighbours_disturb(physics, &placed->box);
    if (!placed) TRY(add_body(physics, slot, &placed));
    placed->is = is;
    placed->voxels = voxels;
    placed->placed =
        kst_instance_at(&(pose){.world = is.world}, is.entity, voxels ? voxels->grid : NULL, is.voxel_size);
    TRY(kst_body_shape(physics->allocator, placed));
    if (is.water_print && is.is_visible) add_water_to_box(physics, placed);
    TRY(kst_neighbours_fit(physics, placed));
    set_bit(&physics->lively, slot, is_lively(placed));
    if (by_host || may_hold_water(placed)) kst_neighbours_disturb(physics, &placed->box);
    return KARST_OK;
}

static karst_status read_slot(karst_physics *physics, uint32_t slot, bool by_host) {
    const karst_scene *scene = physics->scene;
    set_bit(&physics->stale, slot, false);
    if (slot_is_alive(scene, slot) && (entity_at(scene, slot)->first_child || placed_at(scene, slot) ||
                                       table_row(physics->tables[WATCH_COLLIDERS], slot))) {
        const karst_status status = read_body(physics, slot, by_host);
        if (status != KARST_OK) kst_error_prefix("entity %" PRIu64, entity_in(scene, slot).id);
        return status;
    }
    body *gone = body_in(physics, slot);
    if (!gone) return KARST_OK;
    kst_neighbours_disturb(physics, &gone->box);
    if (gone->leaf) kst_bvh_remove(&physics->boxes, gone->leaf);
    free_body(physics, slot);
    return KARST_OK;
}

/// Reads a slot, and all below it that a change reaches.
static karst_status read_subtree(karst_physics *physics, uint32_t top, bool by_host) {
    const karst_scene *scene = physics->scene;
    if (!slot_is_alive(scene, top)) return read_slot(physics, top, true);
    for (uint32_t slot = top; slot;) {
        const body *placed = entity_at(scene, slot)->first_child ? body_in(physics, slot) : NULL;
        const standing was = placed ? placed->is : (standing){0};
        const karst_body_kind kind = placed ? placed->kind : 0;
        TRY(read_slot(physics, slot, by_host || slot != top));
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
        const bool is_same = placed && kind == placed->kind && memcmp(&was, &placed->is, sizeof was) == 0;
        slot = is_same ? slot_after_subtree(scene, slot, top) : slot_after(scene, slot, top);
    }
    return KARST_OK;
}

static uint32_t highest_stale(const karst_physics *physics, uint32_t slot) {
    uint32_t highest = slot;
    if (!slot_is_alive(physics->scene, slot)) return slot;
    for (uint32_t above = slot; above; above = entity_at(physics->scene, above)->parent)
        highest = has_bit(&physics->stale, above) ? above : highest;
    return highest;
}

static karst_status read_stale(karst_physics *physics, bool by_host) {
    for (uint32_t slot = next_bit(&physics->stale, 0); slot; slot = next_bit(&physics->stale, slot)) {
        while (has_bit(&physics->stale, slot)) TRY(read_subtree(physics, highest_stale(physics, slot), by_host));
    }
    remember_tables(physics);
    return kst_neighbours_tidy(physics);
}

static karst_status take(karst_physics *physics) {
    bool present;
    TRY(kst_scene_check_editable(physics->scene));
    TRY(find_tables(physics));
    const karst_physics_settings old = physics->settings;
    TRY(kst_builtin_get(physics->scene, &kst_settings_type, SCENE_SLOT, &physics->settings, &present));
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (memcmp(&old, &physics->settings, sizeof old) != 0) kst_census_clear(physics);
    TRY(make_room(physics));
    mark_changed_rows(physics);
    TRY(match_solids(physics));
    if (follow_edits(physics)) mark_edited_bodies(physics);
    return read_stale(physics, true);
}

karst_status kst_census_take(karst_physics *physics) {
    const karst_status status = take(physics);
    if (status != KARST_OK) kst_census_clear(physics);
    return status;
}

karst_status kst_census_follow(karst_physics *physics) {
    for (size_t i = 0; i < physics->examined.count; i++) {
        body *placed = physics->examined.items[i].at;
        set_bit(&physics->stale, body_slot(placed), true);
        placed->came = dvec3_scale(placed->moved, 1 - placed->cut_short);
        placed->reach = placed->box;
        placed->examined = 0;
        placed->is_moving = false;
        placed->travel = 0;
        placed->velocity = placed->spin = placed->moved = placed->turned = (dvec3){0, 0, 0};
    }
    physics->examined.count = 0;
    return read_stale(physics, false);
}

motion_at kst_body_motion_at(const karst_physics *physics, const body *placed, dvec3 point) {
    motion_at sum = {{0, 0, 0}, {0, 0, 0}};
    for (const body *above = placed; above; above = is_dynamic(above) ? NULL : body_in(physics, above->is.carrier)) {
        const body_row *motion = &above->is.motion;
        if (above->kind == KARST_BODY_STATIC) continue;
        const dvec3 turning = dvec3_cross(motion->spin, dvec3_sub(point, above->center));
        sum.velocity = dvec3_add(sum.velocity, dvec3_add(motion->velocity, turning));
        sum.spin = dvec3_add(sum.spin, motion->spin);
    }
    return sum;
}
