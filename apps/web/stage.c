// Makes a scene solid, and steps its bodies until they rest.
#include "parts.h"

#include <karst/destruction.h>

#include <stdlib.h>

/// A pace is one world unit, unless the scene would then be too small to walk in, or its voxels too large or small.
static const double least_paces_across = 16, most_voxels_a_pace = 16, least_pace = 0.0125, most_pace = 100;

/// In paces below the scene: a body there has fallen off it for good.
static const double lost_depth = 64;

problem show_grid(karst_scene *scene, karst_grid *grid, double voxel_size, const karst_entity_desc *desc,
                  karst_entity *entity) {
    karst_grid_id id = {0};
    const problem refusal = problem_of(karst_scene_add_grid(scene, grid, NULL, &id));
    karst_grid_destroy(grid);
    TRY(refusal);
    TRY_KARST(karst_entity_spawn(scene, desc, entity));
    return problem_of(karst_entity_show(scene, *entity, id, voxel_size));
}

placement placement_of_entity(const karst_scene *scene, karst_entity entity) {
    const void *data = NULL;
    karst_transform world;
    if (!entity.id || karst_component_get(scene, entity, KARST_PLACED_GRID, &data) != KARST_OK || !data ||
        karst_entity_world_transform(scene, entity, &world) != KARST_OK)
        return (placement){0};
    const karst_placed_grid *shown = data;
    return (placement){shown->grid, karst_scene_grid(scene, shown->grid), world.position, world.rotation,
                       shown->voxel_size * world.scale.x};
}

karst_aim stage_aim(const stage *set, vector from, vector direction, double reach, uint32_t flags) {
    const karst_ray ray = {from, {(float)direction.x, (float)direction.y, (float)direction.z}, (float)reach};
    karst_aim aim;
    return karst_scene_aim(set->scene, &ray, flags, &aim, NULL) == KARST_OK ? aim : (karst_aim){.distance = INFINITY};
}

/// Moves `*entity` to the next that has a component, and tells whether there is one.
static bool find_next(const karst_scene *scene, const char *component, karst_entity *entity) {
    const karst_component type = karst_component_find(scene, component);
    return type.id && karst_scene_next_with(scene, &type, 1, entity) == KARST_OK && entity->id;
}

static bool has(const karst_scene *scene, karst_entity entity, const char *component) {
    const karst_component type = karst_component_find(scene, component);
    const void *data = NULL;
    return type.id && karst_component_get(scene, entity, type, &data) == KARST_OK && data;
}

/// What a body or a character carries is left alone, as a collider there would be a battering ram.
static bool needs_collider(const karst_scene *scene, karst_entity entity) {
    if (has(scene, entity, "karst.collider")) return false;
    for (karst_entity_info info = {.struct_size = sizeof info, .parent = entity}; info.parent.id;) {
        const karst_entity at = info.parent;
        if (has(scene, at, "karst.body") || has(scene, at, "karst.character")) return false;
        if (karst_entity_get(scene, at, &info) != KARST_OK) return false;
    }
    return true;
}

static problem measure(stage *set, const placements *shown) {
    TRY(lands_start(set, shown));
    TRY_KARST(karst_scene_bounds(set->scene, &set->bounds));
    if (set->bounds.min.x > set->bounds.max.x) set->bounds = (karst_dbox){{-8, 0, -8}, {8, 1, 8}};
    const vector size = minus(set->bounds.max, set->bounds.min);
    const double voxel = set->land_count ? set->lands->voxel_size : shown->count ? shown->items->voxel_size : 1;
    const double wanted = set->land_count ? voxel : fmin(1, fmax(size.x, size.z) / least_paces_across);
    set->pace = clamped(clamped(wanted, voxel, voxel * most_voxels_a_pace), least_pace, most_pace);
    return NULL;
}

problem stage_start(stage *set, karst_scene *scene) {
    *set = (stage){.scene = scene, .revision = 1};
    for (karst_entity each = {0}; find_next(scene, "karst.grid", &each);) {
        if (needs_collider(scene, each)) TRY_KARST(karst_entity_set_collider(scene, each, NULL));
    }
    TRY_KARST(karst_physics_create(scene, NULL, &set->physics));
    placements shown = {0};
    const problem result = list_placements(scene, &shown) == KARST_OK ? measure(set, &shown) : OUT_OF_MEMORY;
    free(shown.items);
    return result;
}

void stage_release(stage *set) {
    lands_release(set);
    karst_physics_destroy(set->physics);
    karst_scene_destroy(set->scene);
    *set = (stage){0};
}

/// They would fall for ever, and keep the page busy.
static problem remove_lost_bodies(stage *set) {
    for (karst_entity each = {0}; find_next(set->scene, "karst.body", &each);) {
        karst_mass mass = {.struct_size = sizeof mass};
        TRY_KARST(karst_physics_mass(set->physics, each, &mass));
        if (mass.mass == 0 || mass.center.y > set->bounds.min.y - lost_depth * set->pace) continue;
        const placement placed = placement_of_entity(set->scene, each);
        TRY_KARST(karst_entity_despawn(set->scene, each, 0));
        if (placed.grid) (void)karst_scene_remove_grid(set->scene, placed.id); // Others may still show it.
    }
    return NULL;
}

problem stage_step(stage *set, double seconds) {
    TRY_KARST(karst_physics_step(set->physics, seconds));
    size_t count = 0;
    const karst_contact_event *events = karst_physics_events(set->physics, &count);
    for (size_t i = 0; i < count; i++)
        set->has_landed |= events[i].first.id == set->dropped.id || events[i].second.id == set->dropped.id;

    karst_physics_stats stats = {.struct_size = sizeof stats};
    TRY_KARST(karst_physics_measure(set->physics, &stats));
    const bool was_moving = set->is_moving;
    set->is_moving = stats.awake > 0 || karst_scene_has_cuts(set->scene);
    set->revision += was_moving || set->is_moving;
    return set->is_moving && !set->land_count ? remove_lost_bodies(set) : NULL;
}
