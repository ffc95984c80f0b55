// The inside of a scene.
//
// An entity is a slot in a few tables: its links, its transform, and one for each type of component. Slot 0 is the
// scene itself, the parent of the roots and the holder of the settings, so no link needs a special case for roots. An
// id is the slot and, in the upper half, the scene's serial number at the time of spawning.
#ifndef KARST_SCENE_SCENE_H
#define KARST_SCENE_SCENE_H

#include "base/array.h"
#include "base/transform.h"
#include "scene/label.h"
#include "scene/table.h"

#include <karst/component.h>

enum { SCENE_SLOT = 0, PLACED_TYPE = 0 };

#define PLACED_TYPE_NAME "karst.grid"

/// A link of 0 is none, except that a root's parent is SCENE_SLOT.
typedef struct entity_row {
    label *name;
    uint32_t generation;
    uint32_t parent, first_child, last_child, previous, next;
    uint32_t child_count;
    uint32_t disabled;
} entity_row;

/// A counted, immutable description, in one allocation with its fields and names.
typedef struct component_type {
    ref_count refs;
    size_t bytes;
    uint64_t hash;            ///< Of the name, the flags and the fields, but not of their order or where they lie.
    uint32_t packed_size;     ///< The fields end to end, in order of name.
    uint32_t *packed_offsets; ///< Where each then starts.
    const void *usual;        ///< A row that gives the fields that an earlier layout lacks, or NULL for zeros.
    karst_component_desc desc;
    karst_field fields[];
} component_type;

typedef struct component_table {
    component_type *type;
    table rows;
    const struct builtin_type *builtin; ///< Once the type is known to have its layout. It checks what a host sets.
} component_table;

typedef struct scene_grid {
    uint64_t id;
    label *name;
    karst_grid *grid;   ///< Counted. Frozen in a frozen scene.
    karst_grid *origin; ///< In a copy of a scene: the live grid that this stands for, if any. Counted.
    uint32_t users;     ///< The entities that show it.
} scene_grid;

/// Everything about entities that a frozen copy keeps.
typedef struct entity_tables {
    table links, transforms;
    uint32_t count;  ///< Without the scene's own slot.
    uint32_t skewed; ///< Entities whose own scale is not uniform. While there are none, no grid's can be wrong.
} entity_tables;

struct karst_scene {
    karst_allocator allocator;
    entity_tables entities;
    ARRAY(component_table) components; ///< A type's id is its index plus 1.
    ARRAY(scene_grid) grids;           ///< In order of id.
    uint32_t serial;                   ///< Undo leaves it alone, so that an id is never made twice.
    uint32_t first_free_page;          ///< No page before this has a free slot.
    uint64_t family;                   ///< The same in a scene and its frozen copies.
    bool frozen;
    struct scene_index *index; ///< See index.h.
};

static inline const entity_row *entity_at(const karst_scene *scene, uint32_t slot) {
    return table_at(&scene->entities.links, slot);
}

static inline const karst_transform *local_transform(const karst_scene *scene, uint32_t slot) {
    return table_at(&scene->entities.transforms, slot);
}

static inline bool slot_is_alive(const karst_scene *scene, uint32_t slot) {
    return table_row(&scene->entities.links, slot) != NULL;
}

/// The id in a living slot; none for the scene's own.
static inline karst_entity entity_in(const karst_scene *scene, uint32_t slot) {
    return (karst_entity){slot == SCENE_SLOT ? 0 : (uint64_t)entity_at(scene, slot)->generation << 32 | slot};
}

/// What a slot shows, or NULL.
static inline const karst_placed_grid *placed_at(const karst_scene *scene, uint32_t slot) {
    return table_row(&scene->components.items[PLACED_TYPE].rows, slot);
}

/// Whether a slot and all its ancestors are.
static inline bool slot_is_enabled(const karst_scene *scene, uint32_t slot) {
    while (slot != SCENE_SLOT && !entity_at(scene, slot)->disabled) slot = entity_at(scene, slot)->parent;
    return slot == SCENE_SLOT;
}

/// The next slot in pre-order that is not below `slot`, within the subtree of `top`; 0 at the end.
static inline uint32_t slot_after_subtree(const karst_scene *scene, uint32_t slot, uint32_t top) {
    for (; slot != top; slot = entity_at(scene, slot)->parent) {
        if (entity_at(scene, slot)->next) return entity_at(scene, slot)->next;
    }
    return 0;
}

/// The next slot in pre-order within the subtree of `top`; 0 at the end. No walk of the tree may recurse.
static inline uint32_t slot_after(const karst_scene *scene, uint32_t slot, uint32_t top) {
    const uint32_t child = entity_at(scene, slot)->first_child;
    return child ? child : slot_after_subtree(scene, slot, top);
}

/// Whether a slot is `top`, or lies below it.
static inline bool slot_is_within(const karst_scene *scene, uint32_t inner, uint32_t top) {
    while (inner != top && inner != SCENE_SLOT) inner = entity_at(scene, inner)->parent;
    return inner == top;
}

/// Refuses a missing or frozen scene.
karst_status kst_scene_check_editable(const karst_scene *scene);

/// Finds a living entity's slot, or fails naming the id.
karst_status kst_entity_slot(const karst_scene *scene, karst_entity entity, uint32_t *slot);

/// Its cost follows the slot's depth.
karst_transform kst_slot_world(const karst_scene *scene, uint32_t slot);

/// Moves a slot's origin to a point of the world. Doing so again needs no memory.
karst_status kst_slot_move_to(karst_scene *scene, uint32_t slot, dvec3 position);

/// Refuses a world scale at which a slot cannot show a grid.
karst_status kst_check_scale(const karst_scene *scene, uint32_t slot, dvec3 scale);

/// Refuses a world scale for `top` that would leave a grid in its subtree with one that is not uniform.
karst_status kst_check_scales(const karst_scene *scene, uint32_t top, dvec3 world_scale);

/// NULL if there is no such grid.
scene_grid *kst_scene_grid(const karst_scene *scene, uint64_t id);

/// Adds an entry, for which there is room, in order of id.
void kst_scene_grid_insert(karst_scene *scene, const scene_grid *entry);

/// Refuses a placement of a missing grid, or with a voxel size that cannot be.
karst_status kst_check_placed(const karst_scene *scene, const karst_placed_grid *placed);

/// Gives up an entry's references.
void kst_scene_grid_drop(const karst_scene *scene, const scene_grid *entry);

/// Removes a slot's components, whose pages have been reserved.
void kst_erase_components(karst_scene *scene, uint32_t slot);

/// Reserves the pages that hold a slot's components.
karst_status kst_reserve_components(karst_scene *scene, uint32_t slot);

/// Whether a scale counts in `skewed`.
static inline bool is_skewed(dvec3 scale) { return !(scale.x > 0 && scale.x == scale.y && scale.x == scale.z); }

/// Writes the transform of a slot whose page has been reserved.
static inline void store_transform(karst_scene *scene, uint32_t slot, const karst_transform *transform) {
    karst_transform *stored = table_at(&scene->entities.transforms, slot);
    scene->entities.skewed += (uint32_t)is_skewed(transform->scale) - (uint32_t)is_skewed(stored->scale);
    *stored = *transform;
}

/// Makes a slot whose pages have been reserved into an entity with no name, links or transform.
void kst_occupy_slot(karst_scene *scene, uint32_t slot, uint32_t generation);

/// Frees a slot whose pages, those of its components too, have been reserved. Links to it are the caller's concern.
void kst_vacate_slot(karst_scene *scene, uint32_t slot);

/// Reserves a slot's links and transform.
karst_status kst_reserve_slot(karst_scene *scene, uint32_t slot);

#endif
