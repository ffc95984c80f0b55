// Components: the host's own data on entities. See scene.h for threads.
#ifndef KARST_COMPONENT_H
#define KARST_COMPONENT_H

#include "mesh.h"
#include "scene.h"

/// A type of component in one scene and its frozen copies. 0 is none. Other scenes know it by name.
typedef struct karst_component {
    uint64_t id;
} karst_component;

/// The built-in component "karst.grid". Names that start with "karst." are reserved for the library: register one only
/// to load what was saved from a scene, since the calls below then store it unchecked. catalog.h lists the others,
/// but for the toolbox's "karst.flood".
#define KARST_PLACED_GRID KARST_ID(karst_component, 1)

/// The data of KARST_PLACED_GRID.
typedef struct karst_placed_grid {
    karst_grid_id grid; ///< The one that the entity shows.
    double voxel_size;  ///< A voxel's side, before the entity's scale.
} karst_placed_grid;

/// Chooses how an entity's grid is meshed on export, and by any host that asks: any mesher but KARST_MESHER_CUSTOM. It
/// is the built-in component "karst.mesher", which the default, greedy, removes.
KARST_API karst_status karst_entity_set_mesher(karst_scene *scene, karst_entity entity, karst_mesher mesher);

/// Gives that choice: greedy unless another was set.
KARST_API karst_status karst_entity_mesher(const karst_scene *scene, karst_entity entity, karst_mesher *mesher);

/// The type of a field, or of each element if it is an array.
typedef int32_t karst_field_type;
enum {
    KARST_FIELD_BOOL = 1,   ///< One byte, 0 or 1.
    KARST_FIELD_U8 = 2,     ///< A uint8_t.
    KARST_FIELD_I32 = 3,    ///< An int32_t.
    KARST_FIELD_U32 = 4,    ///< A uint32_t.
    KARST_FIELD_I64 = 5,    ///< An int64_t.
    KARST_FIELD_U64 = 6,    ///< A uint64_t.
    KARST_FIELD_F32 = 7,    ///< A float.
    KARST_FIELD_F64 = 8,    ///< A double.
    KARST_FIELD_ENTITY = 9, ///< A karst_entity, which may be none or stale.
    KARST_FIELD_GRID = 10,  ///< A karst_grid_id, likewise.
    KARST_FIELD_TEXT = 11,  ///< A char array of `count` bytes. The text ends at its first zero, if it has one.
};

/// One member of a component's struct. Only described members are saved, hashed and replicated; the others are the
/// host's own, and start as zeros in a scene that was loaded.
typedef struct karst_field {
    const char *name;      ///< Not empty, and unique in its type.
    karst_field_type type; ///< One of KARST_FIELD_*.
    uint32_t offset;       ///< In bytes, as offsetof gives it.
    uint32_t count;        ///< For an array. Default: 1.
    uint32_t reserved;
} karst_field;

/// What catalog.h tells an editor of a type, a field or a generator's setting.
enum {
    KARST_HINT_INTERNAL = 1 << 0, ///< The library keeps it, or only its own calls can: it is not for people to edit.
    KARST_HINT_SETTING = 1 << 1,  ///< A type that belongs on KARST_SCENE_SETTINGS, and on no entity.
    KARST_HINT_COLOR = 1 << 2,    ///< Linear red, green and blue.
    KARST_HINT_BITS = 1 << 3,     ///< Any sum of flags.
    KARST_HINT_BLOCK = 1 << 4,    ///< A block's name, a colour as #rrggbb, or nothing.
};

/// The most bytes in one component.
#define KARST_COMPONENT_MAX_SIZE 16384
/// The most types in one scene.
#define KARST_COMPONENT_MAX_TYPES 4096
/// The most bytes in the items of one list.
#define KARST_LIST_MAX_BYTES 0x40000000

enum {
    /// Each entity holds any number of items of the struct, which must have a field. A list is replaced as a whole, and
    /// a difference carries all of one that has changed.
    KARST_COMPONENT_LIST = 1 << 0,
};

/// Describes a type of component.
typedef struct karst_component_desc {
    uint32_t struct_size;
    uint32_t size;             ///< Of the host's struct, which may need an alignment of up to 8. 0 makes a tag.
    const char *name;          ///< By which files and other scenes know it.
    const karst_field *fields; ///< They must not overlap.
    size_t field_count;        ///< The length of `fields`.
    uint32_t flags;            ///< KARST_COMPONENT_LIST, or 0.
    uint32_t reserved;
} karst_component_desc;

/// Registers a type, copying its description. If the scene has one of this name, as after loading, that keeps its id
/// and its data moves to the new layout, field by field; new fields are zero. That is refused if a field would be lost
/// or change its type, or if only one of the two is a list. `type` may be NULL.
KARST_API karst_status karst_component_register(karst_scene *scene, const karst_component_desc *desc,
                                                karst_component *type);

/// The type with this name, or none.
KARST_API karst_component karst_component_find(const karst_scene *scene, const char *name);

/// Walks the types in order of id: gives the one after this, the first for none, and none after the last.
KARST_API karst_component karst_component_next(const karst_scene *scene, karst_component type);

/// Fills in `desc`, whose `struct_size` the caller sets. What it points to lasts until the type is registered again.
KARST_API karst_status karst_component_describe(const karst_scene *scene, karst_component type,
                                                karst_component_desc *desc);

/// Stands for the scene itself in the calls below. Its components are the scene's settings, which are saved, undone
/// and replicated like any others. It is no entity for any other call.
#define KARST_SCENE_SETTINGS KARST_ID(karst_entity, UINT64_C(1) << 32)

/// Adds a component to an entity, or overwrites the one that it has. NULL data is zeros. This and the next two calls
/// refuse a list.
///
/// A built-in type is checked, and NULL is its defaults. Setting or removing one does all that its own call does, as
/// giving a body a collider. But what it names or needs, as a ground or a grid, is not checked: that may change later
/// anyway, and whatever a scene holds can be copied.
KARST_API karst_status karst_component_set(karst_scene *scene, karst_entity entity, karst_component type,
                                           const void *data);

/// Points `*data` at an entity's component until the scene next changes, or sets it to NULL if there is none.
KARST_API karst_status karst_component_get(const karst_scene *scene, karst_entity entity, karst_component type,
                                           const void **data);

/// Likewise, to change in place before the scene is next frozen, hashed or has that component removed or set. Built-in
/// components must be set instead, so that they are checked.
KARST_API karst_status karst_component_edit(karst_scene *scene, karst_entity entity, karst_component type, void **data);

/// Replaces an entity's list with a copy of `count` items. NULL items are zeros, and a count of 0 removes the list.
KARST_API karst_status karst_component_set_list(karst_scene *scene, karst_entity entity, karst_component type,
                                                const void *items, size_t count);

/// Points `*items` at an entity's list until the scene next changes. If there is none, it gives NULL and 0.
KARST_API karst_status karst_component_list(const karst_scene *scene, karst_entity entity, karst_component type,
                                            const void **items, size_t *count);

/// Removes a component or a list. Removing one that the entity lacks does nothing.
KARST_API karst_status karst_component_remove(karst_scene *scene, karst_entity entity, karst_component type);

/// Walks the entities that have all of `count` types, in order of index: moves `*entity` to the next one, starting
/// from none and ending on none. The scene may change between calls, and `*entity` may have been despawned.
KARST_API karst_status karst_scene_next_with(const karst_scene *scene, const karst_component *types, size_t count,
                                             karst_entity *entity);

#endif
