// The layouts and ranges of destruction's components, and the public calls that set and read them.
#include "physics/cut_rows.h"

#include "base/desc.h"
#include "base/error.h"
#include "physics/fallback.h"
#include "scene/type.h"

#define FIELDS(array) .fields = (array), .field_count = sizeof(array) / sizeof *(array)

static const karst_destruction_settings usual_settings = {
    .struct_size = sizeof usual_settings, .budget = 2048, .min_voxels = 8, .ground_span = 1024};

static const ranged_field settings_fields[] = {
    RANGED(karst_destruction_settings, budget, U32, 1, 1, UINT32_MAX),
    RANGED(karst_destruction_settings, min_voxels, U32, 1, 1, 65536),
    RANGED(karst_destruction_settings, ground_span, U32, 1, 16, 2048), // One edit must be able to remove a piece.
};

const builtin_type kst_destruction_type = {"karst.destruction",      "destruction setting",
                                           sizeof usual_settings,    FIELDS(settings_fields),
                                           .usual = &usual_settings, .hints = KARST_HINT_SETTING};

static const ranged_field box_fields[] = {
    RANGED(karst_box, min, I32, 3, INT32_MIN, INT32_MAX),
    RANGED(karst_box, max, I32, 3, INT32_MIN, INT32_MAX),
};

static karst_status assign_anchors(karst_scene *scene, uint32_t slot, const void *items, size_t count) {
    return karst_entity_set_anchors(scene, entity_in(scene, slot), items, count);
}

const builtin_type kst_anchors_type = {"karst.anchors", "anchor",           sizeof(karst_box),
                                       .is_list = true, FIELDS(box_fields), .assign = assign_anchors};

const builtin_type kst_footing_type = {"karst.footing", "footing", sizeof(karst_box), FIELDS(box_fields),
                                       .hints = KARST_HINT_INTERNAL};

static const ranged_field seed_fields[] = {
    RANGED(seed_row, cells, U64, 1, 0, 0),
    RANGED(seed_row, corner, I32, 3, -KARST_COORD_MAX, KARST_COORD_MAX),
};

const builtin_type kst_seeds_type = {
    "karst.cuts", "cut", sizeof(seed_row), .is_list = true, FIELDS(seed_fields), .hints = KARST_HINT_INTERNAL};

static const ranged_field search_fields[] = {
    RANGED(search_row, entity, ENTITY, 1, 0, 0),
    RANGED(search_row, seed_count, U64, 1, 0, 0),
    RANGED(search_row, work, U64, 1, 0, 0),
    RANGED(search_row, print, U64, 1, 0, 0),
};

const builtin_type kst_search_type = {"karst.search", "search", sizeof(search_row), FIELDS(search_fields),
                                      .hints = KARST_HINT_INTERNAL};

karst_status karst_scene_set_destruction(karst_scene *scene, const karst_destruction_settings *settings) {
    karst_destruction_settings given;
    TRY(kst_scene_check_editable(scene));
    TRY(DESC_READ(karst_destruction_settings, &given, settings));
    if (!given.budget) given.budget = usual_settings.budget;
    if (!given.min_voxels) given.min_voxels = usual_settings.min_voxels;
    if (!given.ground_span) given.ground_span = usual_settings.ground_span;
    return kst_builtin_set(scene, &kst_destruction_type, SCENE_SLOT, &given, settings != NULL);
}

karst_status karst_scene_destruction(const karst_scene *scene, karst_destruction_settings *settings) {
    karst_destruction_settings found;
    REQUIRE(scene);
    REQUIRE(settings);
    TRY(kst_desc_check(settings, "karst_destruction_settings"));
    TRY(kst_builtin_get(scene, &kst_destruction_type, SCENE_SLOT, &found, NULL));
    kst_desc_fill(settings, &found, sizeof found);
    return KARST_OK;
}

karst_status karst_entity_set_anchors(karst_scene *scene, karst_entity entity, const karst_box *boxes, size_t count) {
    uint32_t slot;
    fallback before;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    if (count) REQUIRE(boxes);
    if (count > KARST_ANCHORS_MAX)
        return FAIL(KARST_ERROR_LIMIT, "there are %zu anchor boxes; an entity may have %d", count, KARST_ANCHORS_MAX);
    TRY(kst_fallback_begin(&before, scene, (const builtin_type *[]){&kst_footing_type}, 1));
    karst_status status = kst_builtin_set(scene, &kst_footing_type, slot, NULL, 0);
    if (status == KARST_OK) status = kst_builtin_set(scene, &kst_anchors_type, slot, boxes, count);
    return kst_fallback_end(&before, status);
}

karst_status karst_entity_anchors(const karst_scene *scene, karst_entity entity, karst_box *boxes, size_t capacity,
                                  size_t *count) {
    uint32_t slot;
    REQUIRE(scene);
    REQUIRE(count);
    if (capacity) REQUIRE(boxes);
    TRY(kst_entity_slot(scene, entity, &slot));
    return kst_builtin_items(scene, &kst_anchors_type, slot, boxes, capacity, count);
}

uint32_t kst_next_cut_slot(const karst_scene *scene, uint32_t slot) {
    const size_t index = kst_type_index(scene, kst_seeds_type.name);
    if (index >= scene->components.count) return 0;
    const table *rows = &scene->components.items[index].rows;
    uint32_t next = kst_table_next(rows, slot + 1);
    if (next == UINT32_MAX) next = kst_table_next(rows, 1);
    return next == UINT32_MAX ? 0 : next;
}

bool karst_scene_has_cuts(const karst_scene *scene) { return scene && kst_next_cut_slot(scene, 0); }

karst_status kst_read_seeds(const karst_scene *scene, uint32_t slot, seed_array *seeds) {
    size_t count;
    seeds->count = 0;
    TRY(kst_builtin_items(scene, &kst_seeds_type, slot, NULL, 0, &count));
    TRY(ARRAY_RESERVE(&scene->allocator, seeds, count));
    return kst_builtin_items(scene, &kst_seeds_type, slot, seeds->items, count, &seeds->count);
}
