// An entity's choice of mesher.
#include "base/error.h"
#include "scene/builtin.h"

typedef struct mesher_row {
    karst_mesher mesher;
} mesher_row;

static const ranged_field fields[] = {
    CHOICE(mesher_row, mesher, KARST_MESHER_HYBRID, "greedy, simple, smooth, hybrid")};

static karst_status assign(karst_scene *scene, uint32_t slot, const void *items, size_t count) {
    const mesher_row *row = items;
    return karst_entity_set_mesher(scene, entity_in(scene, slot), count ? row->mesher : KARST_MESHER_GREEDY);
}

const builtin_type kst_mesher_type = {.name = "karst.mesher",
                                      .noun = "entity",
                                      .size = sizeof(mesher_row),
                                      .fields = fields,
                                      .field_count = 1,
                                      .assign = assign};

karst_status karst_entity_set_mesher(karst_scene *scene, karst_entity entity, karst_mesher mesher) {
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    return kst_builtin_set(scene, &kst_mesher_type, slot, &(mesher_row){mesher}, mesher != KARST_MESHER_GREEDY);
}

karst_status karst_entity_mesher(const karst_scene *scene, karst_entity entity, karst_mesher *mesher) {
    REQUIRE(scene);
    REQUIRE(mesher);
    uint32_t slot;
    mesher_row row;
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(kst_builtin_get(scene, &kst_mesher_type, slot, &row, NULL));
    *mesher = row.mesher;
    return KARST_OK;
}
