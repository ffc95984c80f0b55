// A component as a run of items, whether its type is a list or not.
#ifndef STUDIO_INSPECTOR_ITEMS_H
#define STUDIO_INSPECTOR_ITEMS_H

#include <karst/catalog.h>

typedef struct items {
    karst_component type;
    karst_component_desc desc;
    const uint8_t *bytes; ///< Until the scene next changes.
    size_t count;
} items;

/// A type that the scene lacks has no items, and an entity that is none asks only for the description.
items items_of(const karst_scene *scene, karst_entity entity, karst_component type);

/// A copy to change, with room for one more item, which the caller frees; or NULL.
uint8_t *items_copy(const items *held);

/// Replaces all that an entity has of the type. A count of 0 removes it.
karst_status items_set(karst_scene *scene, karst_entity entity, const items *held, const void *bytes, size_t count);

/// Walks what may have a type: start from KARST_SCENE_SETTINGS, and this gives each entity that has it, and then none.
karst_status items_next_holder(const karst_scene *scene, karst_component type, karst_entity *entity);

static inline bool items_are_list(const items *held) { return held->desc.flags & KARST_COMPONENT_LIST; }

#endif
