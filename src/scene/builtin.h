// Component types that the folders above the scene bring, with a range for each number.
//
// A scene may have had such a type from a file or a peer, in any layout and with any values. So fields are found by
// name, and values are checked whenever they are read.
#ifndef KARST_SCENE_BUILTIN_H
#define KARST_SCENE_BUILTIN_H

#include "scene/list.h"
#include "scene/scene.h"

/// The range is ignored for entities, grids, bools, u64 and text.
typedef struct ranged_field {
    karst_field field;
    double least, most;
    uint32_t hints;      ///< Any of KARST_HINT_*.
    const char *choices; ///< As in karst_hints.
} ranged_field;

/// `KIND` is as in F64. The field is named for the member.
#define HINTED(type, member, KIND, count, least, most, hints, choices)                                                 \
    { {#member, KARST_FIELD_##KIND, offsetof(type, member), count, 0}, least, most, hints, choices }
#define RANGED(type, member, KIND, count, least, most) HINTED(type, member, KIND, count, least, most, 0, NULL)
#define INTERNAL(type, member, KIND, count, least, most)                                                               \
    HINTED(type, member, KIND, count, least, most, KARST_HINT_INTERNAL, NULL)
#define CHOICE(type, member, last, names) HINTED(type, member, I32, 1, 0, last, 0, names)

static inline bool field_has_range(const karst_field *field) {
    return field->type >= KARST_FIELD_U8 && field->type <= KARST_FIELD_F64 && field->type != KARST_FIELD_U64;
}

/// Whether a field of a scene's layout can be read as one of ours.
static inline bool field_fits(const karst_field *theirs, const karst_field *ours) {
    return theirs->type == ours->type && theirs->count <= MAX(ours->count, 1) && strcmp(theirs->name, ours->name) == 0;
}

/// Does what a type's own public call does, with items that are within their ranges. A count of 0 removes.
typedef karst_status builtin_assign_fn(karst_scene *scene, uint32_t slot, const void *items, size_t count);

typedef struct builtin_type {
    const char *name, *noun;
    uint32_t size;
    bool is_list;
    const ranged_field *fields;
    size_t field_count;
    const void *usual;         ///< A static row that gives the fields that a file's layout lacks, or NULL for zeros.
    uint32_t hints;            ///< Any of KARST_HINT_*.
    builtin_assign_fn *assign; ///< NULL if that call only stores them.
} builtin_type;

extern const builtin_type kst_mesher_type;

/// Refuses a number that is out of its range, or is NaN.
karst_status kst_builtin_check(const builtin_type *type, const void *row);

/// Likewise for one field, which lies in the row as `stored` says.
karst_status kst_builtin_check_field(const builtin_type *type, const ranged_field *ranged, const karst_field *stored,
                                     const void *row);

/// Has the generic calls go through the type, if the table is in its layout, and tells whether it is. It may be NULL.
bool kst_builtin_bind(component_table *stored, const builtin_type *type);

/// Sets a slot's items for those calls. NULL items are the defaults.
karst_status kst_builtin_assign(karst_scene *scene, const builtin_type *type, uint32_t slot, const void *items,
                                size_t count);

/// Registers the type, or converts a loaded layout to ours unless that would lose a field. It needs no memory if the
/// layout is ours already. The pointer lasts until a type is added or the scene is restored or applied to. The rows are
/// as they came, unchecked.
karst_status kst_builtin_table(karst_scene *scene, const builtin_type *type, table **rows);

/// Reads and checks a slot's fields. Whatever is absent or undescribed is as usual. `present` may be NULL.
karst_status kst_builtin_get(const karst_scene *scene, const builtin_type *type, uint32_t slot, void *row,
                             bool *present);

/// Likewise for the first `capacity` items of a list. `*count` is how many it has in all.
karst_status kst_builtin_items(const karst_scene *scene, const builtin_type *type, uint32_t slot, void *items,
                               size_t capacity, size_t *count);

/// The first slot after `slot` in pre-order that has the type and is in no disabled subtree. Start from SCENE_SLOT,
/// which also comes after the last.
uint32_t kst_builtin_next(const karst_scene *scene, const builtin_type *type, uint32_t slot);

/// Checks and sets the items of a living slot: 1 for a plain type, or 0 to remove.
karst_status kst_builtin_set(karst_scene *scene, const builtin_type *type, uint32_t slot, const void *items,
                             size_t count);

#endif
