// Descriptions of component types, and the moving of their data between layouts.
#ifndef KARST_SCENE_TYPE_H
#define KARST_SCENE_TYPE_H

#include "scene/list.h"
#include "scene/scene.h"

/// The bytes in one element of a field, or 0 for an unknown type.
uint32_t kst_element_size(karst_field_type type);

/// Checks and copies a description that has been through DESC_READ.
karst_status kst_type_create(const karst_allocator *allocator, const karst_component_desc *desc,
                             component_type **created);

static inline component_type *type_retain(component_type *type) {
    refs_add(&type->refs, 1);
    return type;
}

static inline bool type_is_list(const component_type *type) { return type->desc.flags & KARST_COMPONENT_LIST; }

/// Refuses a list where a plain type is wanted, and the reverse.
karst_status kst_type_check_kind(const component_type *type, bool wants_list);

/// Gives up a table and its type.
void kst_component_table_drop(const karst_allocator *allocator, component_table *dropped);

/// An empty table, which takes over the reference to its type.
static inline component_table component_table_of(component_type *type) {
    if (type_is_list(type))
        return (component_table){type, .rows = {.row_size = sizeof(item_list *), .holds = HOLDS_LISTS}};
    return (component_table){type, .rows = {.row_size = (type->desc.size + 7) / 8 * 8}};
}

/// What a slot has of a type. A plain component is one item.
typedef struct item_span {
    const uint8_t *bytes;
    uint32_t count, item_size;
} item_span;

/// `components` may be NULL.
static inline item_span items_at(const component_table *components, uint32_t slot) {
    const void *row = components ? table_row(&components->rows, slot) : NULL;
    if (!row) return (item_span){0};
    const uint32_t size = components->type->desc.size;
    if (!type_is_list(components->type)) return (item_span){row, 1, size};
    const item_list *list = *(item_list *const *)row;
    return (item_span){list->items, list->bytes / size, size};
}

static inline const uint8_t *item_in(item_span items, size_t index) { return items.bytes + index * items.item_size; }

/// Makes a list with room for `count` items of a type.
karst_status kst_items_create(const karst_allocator *allocator, const component_type *type, uint64_t count,
                              item_list **made);

/// Sets each item to `usual`, or to zeros for NULL.
void kst_items_start(void *items, size_t count, size_t item_size, const void *usual);

/// Copies one field of the first `count` items to places that are `stride` bytes apart.
void kst_items_copy_field(uint8_t *target, size_t stride, item_span from, const karst_field *field, size_t count);

/// Gives a slot a copy of at least one item, which may lie in the table. NULL items are zeros.
karst_status kst_items_set(const karst_allocator *allocator, component_table *components, uint32_t slot,
                           const void *items, size_t count);

/// Copies a row's described fields to their packed offsets, with nothing after the end of a text, so that equal data is
/// equal bytes.
void kst_type_pack(const component_type *type, const void *row, uint8_t *bytes);

void kst_type_unpack(const component_type *type, const uint8_t *packed, void *row);

/// Fills an empty table with the rows of another, matching fields by name. Refuses to lose one.
karst_status kst_type_convert(const karst_allocator *allocator, const component_table *from, component_table *to);

/// For loaders: sets `count` items of any type as they are, with no check of a built-in one and nothing else changed.
karst_status kst_component_store(karst_scene *scene, karst_entity entity, karst_component type, const void *items,
                                 size_t count);

/// The index of the type with this name, or the number of types.
size_t kst_type_index(const karst_scene *scene, const char *name);

/// Adds a type that the scene does not have. It takes the reference, also on failure.
karst_status kst_type_add(karst_scene *scene, component_type *type);

#endif
