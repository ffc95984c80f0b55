// Chooses between the calls for lists and those for plain components.
#include "items.h"

#include <stdlib.h>
#include <string.h>

items items_of(const karst_scene *scene, karst_entity entity, karst_component type) {
    items held = {type, .desc = {.struct_size = sizeof held.desc}};
    const void *bytes = NULL;
    if (!type.id || karst_component_describe(scene, type, &held.desc) != KARST_OK || !entity.id) return held;
    if (items_are_list(&held)) {
        (void)karst_component_list(scene, entity, type, &bytes, &held.count);
    } else if (karst_component_get(scene, entity, type, &bytes) == KARST_OK) {
        held.count = bytes != NULL;
    }
    held.bytes = bytes;
    return held;
}

uint8_t *items_copy(const items *held) {
    uint8_t *copy = malloc((held->count + 1) * held->desc.size + 1);
    if (copy && held->bytes) memcpy(copy, held->bytes, held->count * held->desc.size);
    return copy;
}

karst_status items_set(karst_scene *scene, karst_entity entity, const items *held, const void *bytes, size_t count) {
    if (!count) return karst_component_remove(scene, entity, held->type);
    return items_are_list(held) ? karst_component_set_list(scene, entity, held->type, bytes, count)
                                : karst_component_set(scene, entity, held->type, bytes);
}

karst_status items_next_holder(const karst_scene *scene, karst_component type, karst_entity *entity) {
    if (entity->id == KARST_SCENE_SETTINGS.id) entity->id = 0;
    return karst_scene_next_with(scene, &type, 1, entity);
}
