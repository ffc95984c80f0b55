// The components that a board is made from: walls, occupants and ground.
#include "base/desc.h"
#include "nav/board.h"
#include "nav/types.h"

#include <inttypes.h>
#include <stdlib.h>

#define FIELDS(list) .fields = (list), .field_count = sizeof(list) / sizeof *(list)

static const ranged_field wall_fields[] = {
    RANGED(karst_wall, tile, I32, 2, -KARST_COORD_MAX, KARST_COORD_MAX),
    RANGED(karst_wall, side, I32, 1, KARST_EAST, KARST_SOUTH),
};

const builtin_type kst_walls_type = {
    "karst.walls", "wall", sizeof(karst_wall), true, FIELDS(wall_fields), .hints = KARST_HINT_INTERNAL};

/// An occupant is a list of these, so that one change sets all of it. The first names its map.
typedef struct covered_tile {
    karst_entity map;
    karst_tile offset;
} covered_tile;

static const ranged_field occupant_fields[] = {
    RANGED(covered_tile, map, ENTITY, 1, 0, 0),
    RANGED(covered_tile, offset, I32, 2, -KARST_FOOTPRINT_REACH, KARST_FOOTPRINT_REACH),
};

const builtin_type kst_occupant_type = {
    "karst.occupant", "occupant", sizeof(covered_tile), true, FIELDS(occupant_fields), .hints = KARST_HINT_INTERNAL};

static const ranged_field ground_fields[] = {
    RANGED(karst_tile_ground, grid, GRID, 1, 0, 0),
    RANGED(karst_tile_ground, max_step, F32, 1, 0, KARST_WALKER_MAX),
    RANGED(karst_tile_ground, max_drop, F32, 1, 0, KARST_WALKER_MAX),
};

const builtin_type kst_ground_type = {"karst.tile_ground", "ground", sizeof(karst_tile_ground), false,
                                      FIELDS(ground_fields)};

static int by_wall(const void *first, const void *second) { return wall_order(first, second); }

/// Also drops repeats.
static void sort_walls(wall_array *walls) {
    karst_wall *items = walls->items;
    size_t kept = MIN(walls->count, 1);
    while (kept < walls->count && wall_order(&items[kept - 1], &items[kept]) < 0) kept++;
    if (kept == walls->count) return;
    qsort(items, walls->count, sizeof *items, by_wall);
    kept = 1;
    for (size_t i = 1; i < walls->count; i++) {
        if (wall_order(&items[kept - 1], &items[i])) items[kept++] = items[i];
    }
    walls->count = kept;
}

karst_status kst_slot_walls(const karst_allocator *allocator, const karst_scene *scene, uint32_t slot,
                            wall_array *walls) {
    size_t count;
    TRY(kst_builtin_items(scene, &kst_walls_type, slot, NULL, 0, &count));
    TRY(ARRAY_RESERVE(allocator, walls, count));
    TRY(kst_builtin_items(scene, &kst_walls_type, slot, walls->items, count, &walls->count));
    sort_walls(walls);
    return KARST_OK;
}

bool kst_slot_has_walls(const karst_scene *scene, uint32_t slot, const wall_array *walls) {
    const karst_component type = karst_component_find(scene, kst_walls_type.name);
    karst_component_desc stored = {.struct_size = sizeof stored};
    const void *items;
    size_t count;
    if (!type.id || karst_component_describe(scene, type, &stored) != KARST_OK) return false;
    bool same = stored.flags & KARST_COMPONENT_LIST && stored.size == kst_walls_type.size &&
                stored.field_count == kst_walls_type.field_count;
    for (size_t i = 0; same && i < kst_walls_type.field_count; i++) {
        const karst_field *theirs = &stored.fields[i], *ours = &wall_fields[i].field;
        same = strcmp(theirs->name, ours->name) == 0 && theirs->offset == ours->offset && theirs->type == ours->type &&
               theirs->count == ours->count;
    }
    return same && karst_component_list(scene, entity_in(scene, slot), type, &items, &count) == KARST_OK &&
           count == walls->count && (!count || memcmp(items, walls->items, count * sizeof *walls->items) == 0);
}

/// Checks a caller's wall, and names it by its north or west tile.
static karst_status read_wall(karst_wall given, size_t index, const karst_tile_rect *bounds, karst_wall *read) {
    if (given.side < 0 || given.side >= SIDES) {
        return FAIL(KARST_ERROR_ARGUMENT, "wall %zu has the side %d; it must be north, east, south or west", index,
                    given.side);
    }
    if (!wall_is_within(&given, bounds)) {
        static const char *const sides[SIDES] = {"north", "east", "south", "west"};
        return FAIL(KARST_ERROR_ARGUMENT,
                    "wall %zu, %s of (%d, %d), is out of bounds: both its tiles must lie from (%d, %d) to (%d, %d)",
                    index, sides[given.side], given.tile.x, given.tile.y, bounds->min.x, bounds->min.y, bounds->max.x,
                    bounds->max.y);
    }
    const bool is_turned = given.side == KARST_NORTH || given.side == KARST_WEST;
    *read = is_turned ? (karst_wall){tile_toward(given.tile, given.side), side_turned(given.side, 2)} : given;
    return KARST_OK;
}

typedef struct wall_change {
    wall_array old, named, merged;
} wall_change;

static karst_status change_walls(karst_scene *scene, uint32_t slot, wall_change *change, bool standing) {
    sort_walls(&change->named);
    TRY(kst_slot_walls(&scene->allocator, scene, slot, &change->old));
    TRY(ARRAY_RESERVE(&scene->allocator, &change->merged, change->old.count + change->named.count));
    const karst_wall *old = change->old.items, *named = change->named.items;
    for (size_t i = 0, j = 0; i < change->old.count || j < change->named.count;) {
        const int order = wall_lists_order(&change->old, i, &change->named, j);
        if (order < 0 || standing) change->merged.items[change->merged.count++] = order < 0 ? old[i] : named[j];
        i += order <= 0;
        j += order >= 0;
    }
    return kst_builtin_set(scene, &kst_walls_type, slot, change->merged.items, change->merged.count);
}

karst_status karst_tilemap_set_walls(karst_scene *scene, karst_entity map, const karst_wall *walls, size_t count,
                                     bool standing) {
    placed_map placed;
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_tilemap(scene, map, &placed, &slot));
    if (count) REQUIRE(walls);
    const karst_tile_rect bounds = standing ? placed.about.bounds : rect_of_all_tiles();
    wall_change change = {0};
    karst_status status = ARRAY_RESERVE(&scene->allocator, &change.named, count);
    for (size_t i = 0; i < count && status == KARST_OK; i++)
        status = read_wall(walls[i], i, &bounds, &change.named.items[change.named.count++]);
    if (status == KARST_OK) status = change_walls(scene, slot, &change, standing);
    ARRAY_FREE(&scene->allocator, &change.old);
    ARRAY_FREE(&scene->allocator, &change.named);
    ARRAY_FREE(&scene->allocator, &change.merged);
    return status;
}

karst_status karst_tilemap_walls(const karst_scene *scene, karst_entity map, karst_wall *walls, size_t capacity,
                                 size_t *count) {
    REQUIRE(count);
    if (capacity) REQUIRE(walls);
    placed_map placed;
    uint32_t slot;
    TRY(kst_entity_tilemap(scene, map, &placed, &slot));
    return kst_builtin_items(scene, &kst_walls_type, slot, walls, capacity, count);
}

static void footprint_add(footprint *covered, karst_tile offset) {
    covered->rows[offset.y + KARST_FOOTPRINT_REACH] |= bit((uint32_t)(offset.x + KARST_FOOTPRINT_REACH));
}

karst_status kst_footprint_of(const karst_tile *offsets, size_t count, footprint *covered) {
    const karst_tile_rect reach = {{-KARST_FOOTPRINT_REACH, -KARST_FOOTPRINT_REACH},
                                   {KARST_FOOTPRINT_REACH, KARST_FOOTPRINT_REACH}};
    if (count) REQUIRE(offsets);
    *covered = (footprint){0};
    footprint_add(covered, (karst_tile){0, 0});
    for (size_t i = 0; i < count; i++) {
        if (!rect_holds(&reach, offsets[i])) {
            return FAIL(KARST_ERROR_LIMIT, "offset %zu is (%d, %d); a footprint reaches up to %d from its anchor", i,
                        offsets[i].x, offsets[i].y, KARST_FOOTPRINT_REACH);
        }
        footprint_add(covered, offsets[i]);
    }
    return KARST_OK;
}

typedef ARRAY(covered_tile) covered_array;

karst_status karst_entity_set_occupant(karst_scene *scene, karst_entity entity, const karst_occupant *occupant) {
    uint32_t slot;
    karst_occupant checked;
    placed_map placed;
    footprint left;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    if (!occupant) return kst_builtin_set(scene, &kst_occupant_type, slot, NULL, 0);
    TRY(DESC_READ(karst_occupant, &checked, occupant));
    TRY(kst_entity_tilemap(scene, checked.map, &placed, NULL));
    TRY(kst_footprint_of(checked.offsets, checked.offset_count, &left));
    covered_array tiles = {0};
    karst_status status = KARST_OK;
    karst_tile offset;
    for (int32_t row = 0; status == KARST_OK && footprint_take(&left, &row, &offset);)
        status = ARRAY_PUSH(&scene->allocator, &tiles, (covered_tile){checked.map, offset});
    if (status == KARST_OK) status = kst_builtin_set(scene, &kst_occupant_type, slot, tiles.items, tiles.count);
    ARRAY_FREE(&scene->allocator, &tiles);
    return status;
}

karst_status karst_entity_occupant(const karst_scene *scene, karst_entity entity, karst_occupant *occupant,
                                   karst_tile *offsets, size_t capacity) {
    REQUIRE(scene);
    REQUIRE(occupant);
    if (capacity) REQUIRE(offsets);
    uint32_t slot;
    size_t count;
    TRY(kst_desc_check(occupant, "karst_occupant"));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(kst_builtin_items(scene, &kst_occupant_type, slot, NULL, 0, &count));
    karst_occupant found = {.offsets = offsets};
    footprint left = {0};
    karst_tile offset;
    if (count) TRY(kst_slot_occupant(&scene->allocator, scene, slot, &found.map, &left));
    for (int32_t row = 0; footprint_take(&left, &row, &offset); found.offset_count++) {
        if (found.offset_count < capacity) offsets[found.offset_count] = offset;
    }
    kst_desc_fill(occupant, &found, sizeof found);
    return KARST_OK;
}

uint32_t kst_next_occupant(const karst_scene *scene, uint32_t slot) {
    return kst_builtin_next(scene, &kst_occupant_type, slot);
}

karst_status kst_slot_occupant(const karst_allocator *allocator, const karst_scene *scene, uint32_t slot,
                               karst_entity *map, footprint *covered) {
    enum { FEW = 16 };
    covered_tile few[FEW] = {0}, *tiles = few;
    covered_array many = {0};
    size_t count;
    TRY(kst_footprint_of(NULL, 0, covered));
    TRY(kst_builtin_items(scene, &kst_occupant_type, slot, few, FEW, &count));
    karst_status status = KARST_OK;
    if (count > FEW) {
        TRY(ARRAY_RESERVE(allocator, &many, count));
        tiles = many.items;
        status = kst_builtin_items(scene, &kst_occupant_type, slot, tiles, count, &count);
    }
    for (size_t i = 0; i < count && status == KARST_OK; i++) footprint_add(covered, tiles[i].offset);
    *map = few[0].map;
    ARRAY_FREE(allocator, &many);
    return status;
}

karst_status karst_tilemap_set_ground(karst_scene *scene, karst_entity map, const karst_tile_ground *ground) {
    placed_map placed;
    uint32_t slot;
    karst_tile_ground checked;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_tilemap(scene, map, &placed, &slot));
    TRY(DESC_READ(karst_tile_ground, &checked, ground));
    if (ground && !kst_scene_grid(scene, checked.grid.id))
        return FAIL(KARST_ERROR_ARGUMENT, "the scene has no grid %" PRIu64 " for the ground", checked.grid.id);
    return kst_builtin_set(scene, &kst_ground_type, slot, &checked, ground ? 1 : 0);
}

karst_status karst_tilemap_ground(const karst_scene *scene, karst_entity map, karst_tile_ground *ground) {
    REQUIRE(ground);
    placed_map placed;
    uint32_t slot;
    karst_tile_ground found;
    TRY(kst_desc_check(ground, "karst_tile_ground"));
    TRY(kst_entity_tilemap(scene, map, &placed, &slot));
    TRY(kst_slot_ground(scene, slot, &found, NULL));
    kst_desc_fill(ground, &found, sizeof found);
    return KARST_OK;
}

karst_status kst_slot_ground(const karst_scene *scene, uint32_t slot, karst_tile_ground *ground, bool *present) {
    return kst_builtin_get(scene, &kst_ground_type, slot, ground, present);
}
