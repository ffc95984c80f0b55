// Stands entities on the surface of a grid.
#include "base/desc.h"
#include "base/error.h"
#include "nav/types.h"
#include "scene/instance.h"
#include "voxel/block_words.h"

#include <inttypes.h>
#include <karst/place.h>
#include <karst/world.h>

/// How far above buried feet a gap is sought, in voxels.
enum { HIGHEST_GAP = 256 };

static const ranged_field fields[] = {
    HINTED(karst_surface_placement, flags, U32, 1, 0, KARST_PLACE_AFLOAT, KARST_HINT_BITS, "afloat"),
    RANGED(karst_surface_placement, ground, ENTITY, 1, 0, 0),
    RANGED(karst_surface_placement, lift, F64, 1, -1e9, 1e9),
    RANGED(karst_surface_placement, reach, F64, 1, 0, 1e9),
};

const builtin_type kst_placement_type = {.name = "karst.surface_placement",
                                         .noun = "placement",
                                         .size = sizeof(karst_surface_placement),
                                         .fields = fields,
                                         .field_count = sizeof fields / sizeof *fields};

/// What a slot's ground shows; NULL if that is gone, shows nothing, or would move along with the slot.
static const karst_placed_grid *ground_of(const karst_scene *scene, uint32_t slot, karst_entity ground) {
    if (!karst_entity_exists(scene, ground)) return NULL;
    const uint32_t ground_slot = (uint32_t)karst_entity_index(ground);
    return slot_is_within(scene, ground_slot, slot) ? NULL : placed_at(scene, ground_slot);
}

karst_status karst_entity_set_surface_placement(karst_scene *scene, karst_entity entity,
                                                const karst_surface_placement *placement) {
    uint32_t slot;
    karst_surface_placement checked;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(DESC_READ(karst_surface_placement, &checked, placement));
    if (placement && !ground_of(scene, slot, checked.ground)) {
        return FAIL(KARST_ERROR_ARGUMENT,
                    "the ground is %" PRIu64
                    "; it must be an entity that shows a grid, and not lie below the one that is placed",
                    checked.ground.id);
    }
    return kst_builtin_set(scene, &kst_placement_type, slot, &checked, placement ? 1 : 0);
}

karst_status karst_entity_surface_placement(const karst_scene *scene, karst_entity entity,
                                            karst_surface_placement *placement) {
    REQUIRE(scene);
    REQUIRE(placement);
    uint32_t slot;
    karst_surface_placement found;
    TRY(kst_desc_check(placement, "karst_surface_placement"));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(kst_builtin_get(scene, &kst_placement_type, slot, &found, NULL));
    kst_desc_fill(placement, &found, sizeof found);
    return KARST_OK;
}

static karst_status survey_below(const karst_grid *grid, karst_ivec3 top, karst_column *column) {
    return karst_grid_survey(grid, (karst_box){top, {top.x, INT32_MIN, top.z}}, column, 1);
}

/// A start inside something is in a ceiling if there is a gap between it and the feet, and the surface lies below that.
/// With no gap the feet are buried, and rise.
static karst_status find_surface(const karst_grid *grid, dvec3 start, double feet, karst_column *column) {
    karst_ivec3 top = kst_cell_holding(start);
    TRY(survey_below(grid, top, column));
    if (column->height <= start.y) return KARST_OK;
    // Feet that stand on a surface may be a rounding error below it.
    const int32_t lowest = kst_cell_holding((dvec3){start.x, feet + 0.5 / SIXTEENTHS, start.z}).y;
    for (top.y = MIN(top.y - 1, lowest + HIGHEST_GAP); top.y >= lowest; top.y--) {
        karst_column under;
        TRY(survey_below(grid, top, &under));
        if (under.height >= top.y + 1.0) continue;
        *column = under;
        break;
    }
    return KARST_OK;
}

/// Finds where in the world a slot stands, unless there is nothing to stand on.
static karst_status find_footing(const karst_scene *scene, uint32_t slot, dvec3 *position, bool *is_found) {
    karst_surface_placement rule;
    *is_found = false;
    TRY(kst_builtin_get(scene, &kst_placement_type, slot, &rule, NULL));
    const karst_placed_grid *shown = ground_of(scene, slot, rule.ground);
    if (!shown) return KARST_OK;
    const pose placed = {.world = kst_slot_world(scene, (uint32_t)karst_entity_index(rule.ground))};
    const instance ground =
        kst_instance_at(&placed, rule.ground, karst_scene_grid(scene, shown->grid), shown->voxel_size);
    const dvec3 origin = kst_slot_world(scene, slot).position, at = point_to_grid(&ground, origin);
    if (!dvec3_is_finite(at)) return KARST_OK;
    const double feet = at.y - rule.lift / ground.size;
    const double start = rule.reach > 0 ? feet + rule.reach / ground.size : KARST_COORD_MAX + 1.0;
    karst_column column;
    TRY(find_surface(ground.grid, (dvec3){at.x, start, at.z}, feet, &column));
    const bool floats = rule.flags & KARST_PLACE_AFLOAT && column.liquid;
    *is_found = floats || column.surface;
    const double height = floats ? column.liquid_y + 1.0 : column.height;
    *position = dvec3_along(origin, ground.axes[1], (height - at.y) * ground.size + rule.lift);
    return KARST_OK;
}

/// An entity that already stands is left alone, so that rounding neither moves it nor changes the scene's hash.
static bool stands_at(const karst_scene *scene, uint32_t slot, dvec3 position) {
    const double rounding = 1e-12;
    const double distance = dvec3_length(dvec3_sub(position, kst_slot_world(scene, slot).position));
    return distance <= rounding * MAX(dvec3_length(position), 1);
}

karst_status karst_entity_place(karst_scene *scene, karst_entity entity, bool *placed) {
    uint32_t slot;
    dvec3 position;
    bool is_found;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(find_footing(scene, slot, &position, &is_found));
    if (is_found && !stands_at(scene, slot, position)) TRY(kst_slot_move_to(scene, slot, position));
    if (placed) *placed = is_found;
    return KARST_OK;
}

typedef struct old_transform {
    karst_entity entity;
    karst_transform local;
} old_transform;

typedef ARRAY(old_transform) transform_log;

static karst_status place_all(karst_scene *scene, transform_log *moved, size_t *unplaced) {
    for (uint32_t slot = SCENE_SLOT; (slot = kst_builtin_next(scene, &kst_placement_type, slot)) != SCENE_SLOT;) {
        dvec3 position;
        bool is_found;
        TRY(find_footing(scene, slot, &position, &is_found));
        *unplaced += !is_found;
        if (!is_found || stands_at(scene, slot, position)) continue;
        const old_transform old = {entity_in(scene, slot), *local_transform(scene, slot)};
        TRY(ARRAY_RESERVE(&scene->allocator, moved, 1));
        TRY(kst_slot_move_to(scene, slot, position));
        moved->items[moved->count++] = old;
    }
    return KARST_OK;
}

karst_status karst_scene_place(karst_scene *scene, size_t *unplaced) {
    TRY(kst_scene_check_editable(scene));
    transform_log moved = {0};
    size_t left = 0;
    const karst_status status = place_all(scene, &moved, &left);
    // These pages are the scene's own by now, so putting them back cannot fail.
    for (size_t i = 0; status != KARST_OK && i < moved.count; i++)
        (void)karst_entity_set_transform(scene, moved.items[i].entity, &moved.items[i].local);
    ARRAY_FREE(&scene->allocator, &moved);
    if (status == KARST_OK && unplaced) *unplaced = left;
    return status;
}
