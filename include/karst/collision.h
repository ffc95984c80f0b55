// Merged collision boxes, section by section, for a host that has its own physics engine.
//
// One thread at a time may use a karst_collision. An update only reads the scene or the grid, as a query does, so that
// may be a frozen copy. All that the calls give lasts until the next update that succeeds.
#ifndef KARST_COLLISION_H
#define KARST_COLLISION_H

#include "physics.h"

/// The boxes that were last published. It owns all that its calls give.
typedef struct karst_collision karst_collision;

/// The options of karst_collision_create.
typedef struct karst_collision_desc {
    uint32_t struct_size;
    uint32_t section_side;    ///< 16, 32 or 64. Default: 32.
    const karst_tasks *tasks; ///< For merging. Copied; what it points to must outlive the collision.
    const karst_allocator *allocator;
} karst_collision_desc;

/// Makes one with nothing published, which the caller owns.
KARST_API karst_status karst_collision_create(const karst_collision_desc *desc, karst_collision **collision);

/// NULL is ignored.
KARST_API void karst_collision_destroy(karst_collision *collision);

/// Whether a value that would collide is to do so. It runs on the tasks' threads.
typedef bool karst_collides_fn(void *user, const karst_blocks *blocks, karst_voxel value);

/// The options of an update.
typedef struct karst_collision_update_desc {
    uint32_t struct_size;
    uint32_t reserved;
    /// Only the sections that these touch are published, but all of a dynamic body's if they touch any. NULL is
    /// everywhere, which an endless grid refuses.
    const karst_dbox *regions;
    size_t region_count;         ///< The length of `regions`.
    karst_filter_fn *filter;     ///< Chooses entities.
    karst_collides_fn *collides; ///< Chooses values.
    void *user;                  ///< For both.
    const void *reserved_pointer;
    uint64_t policy; ///< Pass another number whenever `collides` has other answers than at the last update.

    // Passing one of these is KARST_ERROR_LIMIT. A grid counts once for each entity that shows it, except towards
    // `max_rebuilds`.
    uint32_t max_grids;    ///< Default: 2^20.
    uint32_t max_sections; ///< That hold any voxel, or are an endless grid's. Default: 2^20.
    uint32_t max_rebuilds; ///< Sections to read and merge in this update. Default: no limit.
    uint32_t max_boxes;    ///< Default: 2^24.
} karst_collision_update_desc;

/// Publishes the boxes of each entity that shows a grid and has an enabled collider of KARST_SHAPE_VOXELS. A failure
/// leaves all that was published, the events too.
KARST_API karst_status karst_collision_update_scene(karst_collision *collision, const karst_scene *scene,
                                                    const karst_collision_update_desc *desc);

/// Likewise for a grid alone, which lies at the origin and has no entity, with voxels of size 1 and the default
/// collider.
KARST_API karst_status karst_collision_update(karst_collision *collision, const karst_grid *grid,
                                              const karst_collision_update_desc *desc);

/// In voxels from its section's corner, along the grid's axes. Each number is a whole count of sixteenths.
typedef struct karst_collision_box {
    karst_vec3 min, max;
} karst_collision_box;

/// A grid as one entity places it.
typedef struct karst_collision_grid {
    karst_entity entity;                   ///< None for a grid alone.
    karst_dvec3 position;                  ///< Where cell (0, 0, 0) starts, in the world.
    karst_quat rotation;                   ///< In the world.
    double voxel_size;                     ///< In the world, so with the entity's scale.
    float margin, friction, restitution;   ///< Its collider's.
    karst_body_kind kind;                  ///< Its body's.
    uint32_t first_section, section_count; ///< Its run in karst_collision_sections.
} karst_collision_grid;

/// A cube of a placed grid in which something collides.
typedef struct karst_collision_section {
    uint64_t id; ///< The same from its adding to its removal, and never any other's.
    /// Names the boxes, and never any others. Entities that show one grid share revisions, so a host can share shapes.
    uint64_t revision;
    karst_entity entity;              ///< That shows the grid.
    karst_dvec3 position;             ///< Of its corner, in the world.
    karst_ivec3 corner;               ///< Its lowest cell.
    uint32_t grid;                    ///< Its index in karst_collision_grids.
    const karst_collision_box *boxes; ///< They stay in place for as long as a published section has this revision.
    size_t box_count;                 ///< The length of `boxes`.
} karst_collision_section;

/// The grids that reach into the regions, in order of their entities' indices.
KARST_API const karst_collision_grid *karst_collision_grids(const karst_collision *collision, size_t *count);

/// Grid by grid.
KARST_API const karst_collision_section *karst_collision_sections(const karst_collision *collision, size_t *count);

/// One section that an update changed.
typedef struct karst_collision_event {
    /// As it is now. One that was removed is as it last was, but has no boxes, and its `grid` is UINT32_MAX.
    karst_collision_section section;
    karst_section_change change; ///< What happened to it.
    uint32_t reserved;
} karst_collision_event;

/// What the latest update changed: at most one event for each section, and the removals first.
KARST_API const karst_collision_event *karst_collision_events(const karst_collision *collision, size_t *count);

/// What karst_collision_measure gives.
typedef struct karst_collision_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t grids, sections, boxes; ///< Now, as the limits count them.
    uint64_t box_bytes;              ///< That the boxes take up, each revision's once.
    uint64_t rebuilt, kept;          ///< Sections that the latest update read and merged, and that it did not have to.
} karst_collision_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_collision_measure(const karst_collision *collision, karst_collision_stats *stats);

#endif
