// A scene: entities in a hierarchy, and the grids that they show. component.h adds data to entities, query.h asks
// about the world, and history.h undoes and replicates.
//
// One thread at a time may change a scene or edit its grids, and nobody may read it meanwhile. Otherwise any number of
// threads may make the calls that take a const scene.
#ifndef KARST_SCENE_H
#define KARST_SCENE_H

#include "grid.h"

/// A scene, or a frozen copy of one.
typedef struct karst_scene karst_scene;

/// 0 is none. The id of a despawned entity is stale, and using it is an error; it only comes back by undo. Ids survive
/// saving, and match between scenes that exchange differences.
typedef struct karst_entity {
    uint64_t id;
} karst_entity;

/// Names one of a scene's grids for good. 0 is none.
typedef struct karst_grid_id {
    uint64_t id;
} karst_grid_id;

/// The most entities that a scene holds.
#define KARST_ENTITY_MAX 0xFFFFFFU

/// A transform that only moves, for a call site in C.
#define KARST_AT(x, y, z) (&(karst_transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}})

/// The options of karst_scene_create.
typedef struct karst_scene_desc {
    uint32_t struct_size;
    /// For loaders: what karst_scene_serial gave when the scene was saved, so that old ids are not made again.
    uint32_t serial;
    const karst_allocator *allocator;
} karst_scene_desc;

/// Makes an empty scene, which the caller owns.
KARST_API karst_status karst_scene_create(const karst_scene_desc *desc, karst_scene **scene);

/// Frees a scene or a frozen copy. NULL is ignored.
KARST_API void karst_scene_destroy(karst_scene *scene);

/// The counter from which the scene makes new ids.
KARST_API uint32_t karst_scene_serial(const karst_scene *scene);

/// The options of karst_entity_spawn.
typedef struct karst_entity_desc {
    uint32_t struct_size;
    uint32_t disabled;                ///< 1 to start disabled.
    karst_entity parent;              ///< Default: none, which makes a root. The entity comes after its siblings.
    karst_entity id;                  ///< For loaders: the id that it had when saved. Default: a new one.
    const char *name;                 ///< UTF-8 of up to KARST_NAME_MAX bytes, copied. It need not be unique.
    const karst_transform *transform; ///< Relative to the parent. Default: none.
} karst_entity_desc;

/// Adds an entity. `entity` may be NULL.
KARST_API karst_status karst_entity_spawn(karst_scene *scene, const karst_entity_desc *desc, karst_entity *entity);

enum {
    /// For despawning: only the entity goes, and its children take its place among its parent's.
    KARST_KEEP_CHILDREN = 1 << 0,
    /// Whatever changes parent keeps its world transform instead of its local one.
    KARST_KEEP_WORLD = 1 << 1,
};

/// Removes an entity and, unless KARST_KEEP_CHILDREN, all below it. Their grids stay in the scene.
KARST_API karst_status karst_entity_despawn(karst_scene *scene, karst_entity entity, uint32_t flags);

/// The options of karst_entity_reparent.
typedef struct karst_reparent_desc {
    uint32_t struct_size;
    uint32_t flags;      ///< KARST_KEEP_WORLD, or 0.
    karst_entity before; ///< The child of the new parent that it goes in front of. Default: it goes last.
} karst_reparent_desc;

/// Moves an entity under a parent, or among the roots if that is none. A cycle is refused.
KARST_API karst_status karst_entity_reparent(karst_scene *scene, karst_entity entity, karst_entity parent,
                                             const karst_reparent_desc *desc);

/// False for none, and for a stale id.
KARST_API bool karst_entity_exists(const karst_scene *scene, karst_entity entity);

/// How many entities the scene has.
KARST_API size_t karst_scene_count(const karst_scene *scene);

/// An entity's own facts. The caller sets `struct_size`.
typedef struct karst_entity_info {
    uint32_t struct_size;
    uint32_t enabled;          ///< Its own flag. Drawing and queries also skip all below a disabled entity.
    karst_entity parent;       ///< None for a root.
    karst_transform transform; ///< Relative to the parent.
    uint64_t child_count;      ///< Of those directly below it.
    const char *name;          ///< Never NULL. It lasts until the scene next changes.
    const void *reserved_pointer;
} karst_entity_info;

/// Fills in `info`.
KARST_API karst_status karst_entity_get(const karst_scene *scene, karst_entity entity, karst_entity_info *info);

/// NULL is the empty name.
KARST_API karst_status karst_entity_set_name(karst_scene *scene, karst_entity entity, const char *name);

/// The flag never affects transforms.
KARST_API karst_status karst_entity_set_enabled(karst_scene *scene, karst_entity entity, bool enabled);

/// Sets an entity's transform, relative to its parent.
KARST_API karst_status karst_entity_set_transform(karst_scene *scene, karst_entity entity,
                                                  const karst_transform *transform);

/// Lists the children of an entity, or the roots if it is none, in order. Writes up to `capacity` of them, and sets
/// `*count` to how many there are.
KARST_API karst_status karst_entity_children(const karst_scene *scene, karst_entity parent, karst_entity *children,
                                             size_t capacity, size_t *count);

/// The child at a position, or the root if `parent` is none. Its cost follows the index.
KARST_API karst_status karst_entity_child(const karst_scene *scene, karst_entity parent, size_t index,
                                          karst_entity *child);

/// Walks the scene in pre-order: gives the entity after this one, the first for none, and none after the last or for a
/// stale id.
KARST_API karst_entity karst_scene_next(const karst_scene *scene, karst_entity entity);

/// The first entity with this name after `after` in pre-order, or none. Pass none to search from the start.
KARST_API karst_entity karst_scene_find(const karst_scene *scene, const char *name, karst_entity after);

/// The first entity at a path such as "ship/mast/flag" below `from` (none for the roots), or none. In a path, a
/// backslash makes the next character part of a name.
KARST_API karst_entity karst_scene_find_path(const karst_scene *scene, const char *path, karst_entity from);

/// The world transform of one entity. Its cost follows the entity's depth.
KARST_API karst_status karst_entity_world_transform(const karst_scene *scene, karst_entity entity,
                                                    karst_transform *world);

/// A small number that no other living entity of its scene has, for indexing arrays.
KARST_API size_t karst_entity_index(karst_entity entity);

/// One more than the greatest index that the scene may be using.
KARST_API size_t karst_scene_index_limit(const karst_scene *scene);

/// The world transforms of all entities in one pass, each at its index in an array with room for the index limit. They
/// equal karst_entity_world_transform's but for rounding.
KARST_API karst_status karst_scene_world_transforms(const karst_scene *scene, karst_transform *worlds, size_t capacity);

/// The options of karst_scene_add_grid.
typedef struct karst_scene_grid_desc {
    uint32_t struct_size;
    uint32_t reserved;
    karst_grid_id id; ///< For loaders: the id that it had when saved. Default: a new one.
    const char *name; ///< As for an entity. Hosts find their grids by it after loading.
    const void *reserved_pointer;
} karst_scene_grid_desc;

/// Makes an editable grid part of the scene, which keeps it alive: the caller may destroy its own handle, or go on
/// editing through it. A grid belongs to one scene at a time. `id` may be NULL.
KARST_API karst_status karst_scene_add_grid(karst_scene *scene, karst_grid *grid, const karst_scene_grid_desc *desc,
                                            karst_grid_id *id);

/// Refused while an entity shows the grid.
KARST_API karst_status karst_scene_remove_grid(karst_scene *scene, karst_grid_id id);

/// The grid with an id, to read or edit, or NULL. It lasts while it is part of the scene.
KARST_API karst_grid *karst_scene_grid(const karst_scene *scene, karst_grid_id id);

/// A grid's name, or NULL if there is no such grid. It lasts until the scene next changes.
KARST_API const char *karst_scene_grid_name(const karst_scene *scene, karst_grid_id id);

/// The first grid with this name, or none.
KARST_API karst_grid_id karst_scene_find_grid(const karst_scene *scene, const char *name);

/// Walks the grids in order of id: gives the one after this, the first for none, and none after the last.
KARST_API karst_grid_id karst_scene_next_grid(const karst_scene *scene, karst_grid_id id);

/// Has an entity show one of the scene's grids, with cell (0, 0, 0) starting at the entity's origin and each voxel
/// `voxel_size` long before scaling. Any number of entities may show one grid. This sets the entity's
/// KARST_PLACED_GRID component.
KARST_API karst_status karst_entity_show(karst_scene *scene, karst_entity entity, karst_grid_id grid,
                                         double voxel_size);

#endif
