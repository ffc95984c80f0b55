// Lists the built-in component types, and answers for their fields by name, in whatever layout a scene has them.
#include "catalog/catalog.h"

#include "base/desc.h"
#include "base/error.h"
#include "nav/types.h"
#include "physics/character.h"
#include "physics/cut_rows.h"
#include "physics/rows.h"
#include "physics/water.h"
#include "render/environment.h"
#include "scene/tilemap.h"
#include "scene/type.h"

#include <inttypes.h>

static const builtin_type *const builtins[] = {
    &kst_environment_type, &kst_settings_type,  &kst_destruction_type, &kst_mesher_type,   &kst_collider_type,
    &kst_body_type,        &kst_character_type, &kst_water_type,       &kst_anchors_type,  &kst_placement_type,
    &kst_tilemap_type,     &kst_ground_type,    &kst_walls_type,       &kst_occupant_type, &kst_contacts_type,
    &kst_sightings_type,   &kst_footing_type,   &kst_seeds_type,       &kst_search_type,   NULL};

static const builtin_type *builtin_named(const char *name) {
    const builtin_type *const *each = builtins;
    while (*each && !(name && strcmp((*each)->name, name) == 0)) each++;
    return *each;
}

const char *karst_builtin_name(size_t index) {
    return index < sizeof builtins / sizeof(builtin_type *) - 1 ? builtins[index]->name : NULL;
}

uint32_t karst_builtin_hints(const char *name) {
    const builtin_type *builtin = builtin_named(name);
    return builtin ? builtin->hints : 0;
}

karst_status karst_builtin_register(karst_scene *scene, const char *name, karst_component *type) {
    REQUIRE(name);
    const builtin_type *builtin = builtin_named(name);
    if (!builtin)
        return FAIL(KARST_ERROR_ARGUMENT, "\"%.80s\" is no built-in type; karst_builtin_name lists them", name);
    table *unused;
    TRY(kst_builtin_table(scene, builtin, &unused));
    if (type) *type = karst_component_find(scene, name);
    return KARST_OK;
}

/// Our field that one of the scene's fits into, or NULL.
static const ranged_field *our_field(const builtin_type *builtin, const karst_field *theirs) {
    for (size_t i = 0; builtin && i < builtin->field_count; i++) {
        if (field_fits(theirs, &builtin->fields[i].field)) return &builtin->fields[i];
    }
    return NULL;
}

static karst_status describe(const karst_scene *scene, karst_component type, karst_component_desc *desc,
                             const builtin_type **builtin) {
    *desc = (karst_component_desc){.struct_size = sizeof *desc};
    TRY(karst_component_describe(scene, type, desc));
    *builtin = builtin_named(desc->name);
    return KARST_OK;
}

karst_status karst_component_hints(const karst_scene *scene, karst_component type, size_t field, karst_hints *hints) {
    REQUIRE(hints);
    karst_component_desc desc;
    const builtin_type *builtin;
    TRY(kst_desc_check(hints, "karst_hints"));
    TRY(describe(scene, type, &desc, &builtin));
    if (field >= desc.field_count) {
        return FAIL(KARST_ERROR_ARGUMENT, "component \"%s\" has %zu fields, so none has the index %zu", desc.name,
                    desc.field_count, field);
    }
    const ranged_field *ours = our_field(builtin, &desc.fields[field]);
    const bool has_range = ours && field_has_range(&ours->field);
    const karst_hints found = {.flags = ours ? ours->hints : 0,
                               .min = has_range ? ours->least : -HUGE_VAL,
                               .max = has_range ? ours->most : HUGE_VAL,
                               .choices = ours ? ours->choices : NULL};
    kst_desc_fill(hints, &found, sizeof found);
    return KARST_OK;
}

karst_status karst_component_init(const karst_scene *scene, karst_component type, void *item) {
    REQUIRE(item);
    karst_component_desc desc;
    const builtin_type *builtin;
    TRY(describe(scene, type, &desc, &builtin));
    kst_items_start(item, 1, desc.size, type.id == KARST_PLACED_GRID.id ? &(karst_placed_grid){.voxel_size = 1} : NULL);
    for (const karst_field *field = desc.fields; field < desc.fields + desc.field_count; field++) {
        const ranged_field *ours = our_field(builtin, field);
        if (!ours || !builtin->usual) continue;
        memcpy((uint8_t *)item + field->offset, (const uint8_t *)builtin->usual + ours->field.offset,
               (size_t)kst_element_size(field->type) * field->count);
    }
    return KARST_OK;
}

karst_status karst_component_check(const karst_scene *scene, karst_component type, const void *item, size_t *field) {
    REQUIRE(item);
    karst_component_desc desc;
    const builtin_type *builtin;
    TRY(describe(scene, type, &desc, &builtin));
    for (size_t i = 0; i < desc.field_count; i++) {
        const ranged_field *ours = our_field(builtin, &desc.fields[i]);
        if (!ours || kst_builtin_check_field(builtin, ours, &desc.fields[i], item) == KARST_OK) continue;
        if (field) *field = i;
        return KARST_ERROR_ARGUMENT;
    }
    return KARST_OK;
}

static karst_status blame(const karst_scene *scene, uint32_t slot) {
    if (slot == SCENE_SLOT) {
        kst_error_prefix("settings");
    } else {
        kst_error_prefix("entity %" PRIu64 " (\"%.80s\")", entity_in(scene, slot).id,
                         label_text(entity_at(scene, slot)->name));
    }
    return KARST_ERROR_CORRUPT;
}

/// Field by field, so that each is looked up only once.
static karst_status check_table(const karst_scene *scene, const component_table *stored, const builtin_type *builtin) {
    const karst_component_desc *desc = &stored->type->desc;
    const table *rows = &stored->rows;
    for (const karst_field *field = desc->fields; field < desc->fields + desc->field_count; field++) {
        const ranged_field *ours = our_field(builtin, field);
        for (uint32_t slot = kst_table_next(rows, 0); ours && slot != UINT32_MAX;
             slot = kst_table_next(rows, slot + 1)) {
            const item_span items = items_at(stored, slot);
            for (size_t i = 0; i < items.count; i++) {
                if (kst_builtin_check_field(builtin, ours, field, item_in(items, i)) != KARST_OK)
                    return blame(scene, slot);
            }
        }
    }
    return KARST_OK;
}

karst_status kst_catalog_adopt(karst_scene *scene, bool checks) {
    for (size_t i = 0; i < scene->components.count; i++) {
        component_table *stored = &scene->components.items[i];
        const builtin_type *builtin = builtin_named(stored->type->desc.name);
        if (!builtin) continue;
        kst_builtin_bind(stored, builtin);
        if (checks) TRY(check_table(scene, stored, builtin));
    }
    return KARST_OK;
}
