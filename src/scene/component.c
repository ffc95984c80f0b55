// The public calls for components.
#include "base/desc.h"
#include "base/error.h"
#include "scene/builtin.h"
#include "scene/index.h"
#include "scene/type.h"

#include <inttypes.h>

static bool same_layout(const component_type *a, const component_type *b) {
    if (a->hash != b->hash || a->desc.size != b->desc.size || a->desc.field_count != b->desc.field_count) return false;
    for (size_t i = 0; i < a->desc.field_count; i++) {
        if (a->fields[i].offset != b->fields[i].offset || a->packed_offsets[i] != b->packed_offsets[i]) return false;
    }
    return true;
}

/// Takes the reference to the new type.
static karst_status change_layout(karst_scene *scene, component_table *changed, component_type *type) {
    component_table moved = component_table_of(type);
    const bool differs = !same_layout(changed->type, type);
    const karst_status status = differs ? kst_type_convert(&scene->allocator, changed, &moved) : KARST_OK;
    component_table unused = differs && status == KARST_OK ? *changed : moved;
    if (differs && status == KARST_OK) *changed = moved;
    kst_component_table_drop(&scene->allocator, &unused);
    return status;
}

karst_status karst_component_register(karst_scene *scene, const karst_component_desc *desc, karst_component *type) {
    karst_component_desc given;
    component_type *made;
    TRY(kst_scene_check_editable(scene));
    TRY(DESC_READ(karst_component_desc, &given, desc));
    if (given.name && strcmp(given.name, PLACED_TYPE_NAME) == 0)
        return FAIL(KARST_ERROR_ARGUMENT, "component \"%s\" is the library's, and every scene has it", given.name);
    TRY(kst_type_create(&scene->allocator, &given, &made));
    const size_t index = kst_type_index(scene, given.name);
    TRY(index < scene->components.count ? change_layout(scene, &scene->components.items[index], made)
                                        : kst_type_add(scene, made));
    scene->components.items[index].builtin = NULL;
    if (type) type->id = index + 1;
    return KARST_OK;
}

karst_component karst_component_find(const karst_scene *scene, const char *name) {
    return scene && name ? karst_component_next(scene, (karst_component){kst_type_index(scene, name)})
                         : (karst_component){0};
}

karst_component karst_component_next(const karst_scene *scene, karst_component type) {
    return (karst_component){scene && type.id < scene->components.count ? type.id + 1 : 0};
}

static karst_status find_table(const karst_scene *scene, karst_component type, component_table **found) {
    REQUIRE(scene);
    if (type.id == 0 || type.id > scene->components.count) {
        return FAIL(KARST_ERROR_ARGUMENT, "the scene has no component type %" PRIu64 "; register it first", type.id);
    }
    *found = &scene->components.items[type.id - 1];
    return KARST_OK;
}

karst_status karst_component_describe(const karst_scene *scene, karst_component type, karst_component_desc *desc) {
    REQUIRE(desc);
    component_table *found;
    TRY(kst_desc_check(desc, "karst_component_desc"));
    TRY(find_table(scene, type, &found));
    kst_desc_fill(desc, &found->type->desc, sizeof *desc);
    return KARST_OK;
}

static karst_status locate(const karst_scene *scene, karst_entity entity, karst_component type, component_table **found,
                           uint32_t *slot) {
    TRY(find_table(scene, type, found));
    *slot = SCENE_SLOT;
    return entity.id == KARST_SCENE_SETTINGS.id ? KARST_OK : kst_entity_slot(scene, entity, slot);
}

static void stop_showing(karst_scene *scene, uint32_t slot) {
    const karst_placed_grid *placed = placed_at(scene, slot);
    scene_grid *shown = placed ? kst_scene_grid(scene, placed->grid.id) : NULL;
    if (shown) shown->users--;
}

static karst_status place_grid(karst_scene *scene, uint32_t slot, const void *data) {
    karst_placed_grid placed = {0};
    if (data) memcpy(&placed, data, sizeof placed);
    if (slot == SCENE_SLOT) return FAIL(KARST_ERROR_ARGUMENT, "only an entity can show a grid, not the settings");
    TRY(kst_check_placed(scene, &placed));
    if (scene->entities.skewed) TRY(kst_check_scale(scene, slot, kst_slot_world(scene, slot).scale));
    table *rows = &scene->components.items[PLACED_TYPE].rows;
    TRY(kst_table_reserve(&scene->allocator, rows, slot));
    stop_showing(scene, slot);
    *(karst_placed_grid *)kst_table_insert(rows, slot) = placed;
    kst_scene_grid(scene, placed.grid.id)->users++;
    kst_index_touch(scene->index, slot);
    return KARST_OK;
}

karst_status kst_component_store(karst_scene *scene, karst_entity entity, karst_component type, const void *items,
                                 size_t count) {
    component_table *found;
    uint32_t slot;
    TRY(locate(scene, entity, type, &found, &slot));
    if (type.id == KARST_PLACED_GRID.id) return place_grid(scene, slot, items);
    return count ? kst_items_set(&scene->allocator, found, slot, items, count)
                 : kst_table_remove(&scene->allocator, &found->rows, slot);
}

static karst_status set_items(karst_scene *scene, karst_entity entity, karst_component type, bool is_list,
                              const void *items, size_t count) {
    component_table *found;
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(locate(scene, entity, type, &found, &slot));
    TRY(kst_type_check_kind(found->type, is_list));
    return found->builtin ? kst_builtin_assign(scene, found->builtin, slot, items, count)
                          : kst_component_store(scene, entity, type, items, count);
}

karst_status karst_component_set(karst_scene *scene, karst_entity entity, karst_component type, const void *data) {
    return set_items(scene, entity, type, false, data, 1);
}

karst_status karst_component_get(const karst_scene *scene, karst_entity entity, karst_component type,
                                 const void **data) {
    REQUIRE(data);
    component_table *found;
    uint32_t slot;
    TRY(locate(scene, entity, type, &found, &slot));
    TRY(kst_type_check_kind(found->type, false));
    *data = table_row(&found->rows, slot);
    return KARST_OK;
}

karst_status karst_component_edit(karst_scene *scene, karst_entity entity, karst_component type, void **data) {
    REQUIRE(data);
    component_table *found;
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(locate(scene, entity, type, &found, &slot));
    if (type.id == KARST_PLACED_GRID.id || found->builtin) {
        return FAIL(KARST_ERROR_ARGUMENT, "\"%s\" is built in; change it with karst_component_set",
                    found->type->desc.name);
    }
    TRY(kst_type_check_kind(found->type, false));
    const bool present = table_row(&found->rows, slot) != NULL;
    if (present) TRY(kst_table_reserve(&scene->allocator, &found->rows, slot));
    *data = present ? table_at(&found->rows, slot) : NULL;
    return KARST_OK;
}

karst_status karst_component_set_list(karst_scene *scene, karst_entity entity, karst_component type, const void *items,
                                      size_t count) {
    return set_items(scene, entity, type, true, items, count);
}

karst_status karst_component_list(const karst_scene *scene, karst_entity entity, karst_component type,
                                  const void **items, size_t *count) {
    REQUIRE(items);
    REQUIRE(count);
    component_table *found;
    uint32_t slot;
    TRY(locate(scene, entity, type, &found, &slot));
    TRY(kst_type_check_kind(found->type, true));
    const item_span held = items_at(found, slot);
    *items = held.bytes;
    *count = held.count;
    return KARST_OK;
}

karst_status karst_component_remove(karst_scene *scene, karst_entity entity, karst_component type) {
    component_table *found;
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(locate(scene, entity, type, &found, &slot));
    if (!table_row(&found->rows, slot)) return KARST_OK;
    if (found->builtin) return kst_builtin_assign(scene, found->builtin, slot, NULL, 0);
    TRY(kst_table_reserve(&scene->allocator, &found->rows, slot));
    if (type.id == KARST_PLACED_GRID.id) {
        stop_showing(scene, slot);
        kst_index_touch(scene->index, slot);
    }
    kst_table_erase(&scene->allocator, &found->rows, slot);
    return KARST_OK;
}

karst_status kst_reserve_components(karst_scene *scene, uint32_t slot) {
    for (size_t i = 0; i < scene->components.count; i++) {
        table *rows = &scene->components.items[i].rows;
        if (table_row(rows, slot)) TRY(kst_table_reserve(&scene->allocator, rows, slot));
    }
    return KARST_OK;
}

void kst_erase_components(karst_scene *scene, uint32_t slot) {
    stop_showing(scene, slot);
    for (size_t i = 0; i < scene->components.count; i++) {
        table *rows = &scene->components.items[i].rows;
        if (table_row(rows, slot)) kst_table_erase(&scene->allocator, rows, slot);
    }
}

karst_status karst_scene_next_with(const karst_scene *scene, const karst_component *types, size_t count,
                                   karst_entity *entity) {
    REQUIRE(scene);
    REQUIRE(entity);
    if (count) REQUIRE(types);
    component_table *unused;
    for (size_t i = 0; i < count; i++) TRY(find_table(scene, types[i], &unused));
    const uint32_t after = (uint32_t)entity->id;
    for (uint32_t number = after / PAGE_ROWS; number < table_pages(&scene->entities.links); number++) {
        uint64_t rows = page_mask(table_page(&scene->entities.links, number));
        if (number == after / PAGE_ROWS) rows &= ~UINT64_C(1) << after % PAGE_ROWS;
        for (size_t i = 0; rows && i < count; i++)
            rows &= page_mask(table_page(&scene->components.items[types[i].id - 1].rows, number));
        if (!rows) continue;
        *entity = entity_in(scene, number * PAGE_ROWS + lowest_bit(rows));
        return KARST_OK;
    }
    entity->id = 0;
    return KARST_OK;
}
