// Rigid bodies in a scene: colliders, the step, impulses, casts and contact events. See scene.h for threads.
//
// All that a step depends on is in the scene's components, so it is saved, undone and replicated with the scene. Equal
// scenes and steps give equal bits on any machine and at any thread count, within one release. The defaults suit metres
// and kilograms.
#ifndef KARST_PHYSICS_H
#define KARST_PHYSICS_H

#include "query.h"

/// The greatest speed along an axis, in world units a second.
#define KARST_SPEED_MAX 10000
/// The greatest spin about one, in radians a second.
#define KARST_SPIN_MAX 1000
/// The longest side of a dynamic body's grid, in voxels.
#define KARST_BODY_MAX_SIDE 16384

/// Zero is a real setting here, so start from karst_physics_settings_init.
typedef struct karst_physics_settings {
    uint32_t struct_size;
    uint32_t substeps;    ///< In a 60th of a second, from 1 to 64. More make contacts stiffer. Default: 8.
    karst_dvec3 gravity;  ///< For bodies. Default: 9.81 along -Y.
    double water_density; ///< What a body must be lighter than to float. Default: 1025.
    double water_drag;    ///< The rate at which water slows a body that floats in it, a second. Default: 2.
} karst_physics_settings;

/// Fills in `settings`, whose `struct_size` the caller sets, with the defaults. Any thread.
KARST_API karst_status karst_physics_settings_init(karst_physics_settings *settings);

/// Likewise with a scene's, which are the defaults until they are set.
KARST_API karst_status karst_scene_physics(const karst_scene *scene, karst_physics_settings *settings);

/// They are the scene's setting "karst.physics". NULL removes it.
KARST_API karst_status karst_scene_set_physics(karst_scene *scene, const karst_physics_settings *settings);

/// The form of a collider.
typedef int32_t karst_shape;
enum {
    KARST_SHAPE_VOXELS = 0, ///< The cubes and block shapes that collide, of the grid that the entity shows.
    KARST_SHAPE_BOX = 1,    ///< Of the collider's `center` and `size`.
    KARST_SHAPE_BALL = 2,   ///< Of its `center` and `radius`.
};

enum {
    KARST_COLLIDER_DISABLED = 1 << 0, ///< Nothing collides with it, and its body stays where it is.
    KARST_COLLIDER_SLIPPERY = 1 << 1, ///< A `friction` of 0 means none, and not the default.
};

/// Makes an entity solid to bodies. Without a body of its own it is static.
typedef struct karst_collider {
    uint32_t struct_size;
    uint32_t flags;     ///< Any of KARST_COLLIDER_*.
    karst_shape shape;  ///< Default: its voxels.
    float margin;       ///< How far it keeps others off, in world units: up to 100.
    float friction;     ///< Up to 100. A contact takes the geometric mean of its two. Default: 0.6.
    float restitution;  ///< The share of its speed that a bounce keeps, up to 1. A contact takes the greater.
    karst_dvec3 center; ///< Of a box or a ball, in the entity's space.
    karst_dvec3 size;   ///< A box's sides, before scaling. Default: 1.
    double radius;      ///< A ball's, before the greatest of its scales. Default: 0.5.
} karst_collider;

/// Sets an entity's component "karst.collider".
KARST_API karst_status karst_entity_set_collider(karst_scene *scene, karst_entity entity,
                                                 const karst_collider *collider);

/// Fills in `collider`, whose `struct_size` the caller sets, with its defaults resolved. An entity that has none reads
/// as disabled.
KARST_API karst_status karst_entity_collider(const karst_scene *scene, karst_entity entity, karst_collider *collider);

/// Removes an entity's collider, and its body with it.
KARST_API karst_status karst_entity_remove_collider(karst_scene *scene, karst_entity entity);

/// What moves a body.
typedef int32_t karst_body_kind;
enum {
    KARST_BODY_DYNAMIC = 0,   ///< Gravity, water and contacts move it.
    KARST_BODY_KINEMATIC = 1, ///< It keeps its velocity and spin, and pushes dynamic bodies aside.
    KARST_BODY_STATIC = 2,    ///< It moves only with its parent, or when the host moves it.
};

enum {
    KARST_BODY_ASLEEP = 1 << 0,     ///< It costs nothing until it is touched, or something changes around it.
    KARST_BODY_NO_SLEEP = 1 << 1,   ///< It never falls asleep.
    KARST_BODY_NO_GRAVITY = 1 << 2, ///< The scene's gravity does not pull it.
};

/// How an entity moves.
typedef struct karst_body {
    uint32_t struct_size;
    karst_body_kind kind;  ///< Default: dynamic.
    uint32_t flags;        ///< KARST_BODY_ASLEEP and the rest.
    float density;         ///< Mass a cubic world unit, which each material's weight multiplies. Default: 1000.
    float drag, spin_drag; ///< The rates at which its velocity and its spin fade, a second.
    double mass;           ///< In place of what the density gives, whatever is carved away.
    karst_dvec3 velocity;  ///< Of its centre of mass, in the world.
    karst_dvec3 spin;      ///< Radians a second about the world's axes.
} karst_body;

/// Sets an entity's component "karst.body", and gives it the default collider if it has none.
KARST_API karst_status karst_entity_set_body(karst_scene *scene, karst_entity entity, const karst_body *body);

/// Likewise for `count` entities, all or none. `bodies` has one for each, with one `struct_size`; NULL is all defaults.
KARST_API karst_status karst_scene_set_bodies(karst_scene *scene, const karst_entity *entities,
                                              const karst_body *bodies, size_t count);

/// Fills in `body`, whose `struct_size` the caller sets. An entity that has none reads as static.
KARST_API karst_status karst_entity_body(const karst_scene *scene, karst_entity entity, karst_body *body);

/// Steps one scene. It holds only caches, so a new one goes on exactly where an old one left off. A call on it counts
/// as a change to the scene.
typedef struct karst_physics karst_physics;

/// The options of karst_physics_create.
typedef struct karst_physics_desc {
    uint32_t struct_size;
    uint32_t reserved;
    const karst_tasks *tasks; ///< Copied; what it points to must outlive the physics.
} karst_physics_desc;

/// The caller owns it, and destroys it before the scene.
KARST_API karst_status karst_physics_create(karst_scene *scene, const karst_physics_desc *desc,
                                            karst_physics **physics);

/// NULL is ignored.
KARST_API void karst_physics_destroy(karst_physics *physics);

/// Moves everything on by up to 60 seconds. More than a 30th is taken in equal parts of about a 60th, and a failure
/// then keeps the parts before it.
KARST_API karst_status karst_physics_step(karst_physics *physics, double seconds);

/// What happened between two entities.
typedef int32_t karst_contact_change;
enum {
    KARST_CONTACT_BEGAN = 1, ///< They have come to touch.
    KARST_CONTACT_ENDED = 2, ///< Only the two entities are set. Despawning one ends its contacts with no event.
};

/// Two entities that began or ceased to touch.
typedef struct karst_contact_event {
    karst_entity first, second;  ///< The first is dynamic.
    karst_dvec3 point;           ///< In the world.
    karst_vec3 normal;           ///< From the second towards the first.
    float speed;                 ///< At which they closed.
    float impulse;               ///< That they took along the normal in this step.
    karst_contact_change change; ///< Which of the two.
} karst_contact_event;

/// The events of the latest step, which last until the next. Their order depends on the scene alone.
KARST_API const karst_contact_event *karst_physics_events(const karst_physics *physics, size_t *count);

/// A blow to one body.
typedef struct karst_impulse {
    karst_entity entity; ///< That takes it.
    karst_dvec3 linear;  ///< Mass times velocity, in the world.
    karst_dvec3 angular; ///< Likewise about the world's axes.
    karst_dvec3 point;   ///< Where `linear` strikes, if `at_point` is 1. Otherwise that is the centre of mass.
    uint32_t at_point;   ///< 1 or 0.
    uint32_t reserved;
} karst_impulse;

/// Changes the velocities of dynamic bodies at once, all or none, and wakes them. Other entities ignore theirs.
KARST_API karst_status karst_physics_push(karst_physics *physics, const karst_impulse *impulses, size_t count);

/// The mass of a dynamic body. The caller sets `struct_size`.
typedef struct karst_mass {
    uint32_t struct_size;
    uint32_t reserved;
    double mass, volume;    ///< The volume is in cubic world units.
    karst_dvec3 center;     ///< In the world.
    karst_dvec3 inertia[3]; ///< The tensor about that centre, along the entity's own axes.
} karst_mass;

/// Gives zeros for an entity that is no dynamic body, or has nothing solid.
KARST_API karst_status karst_physics_mass(karst_physics *physics, karst_entity entity, karst_mass *mass);

/// A shape that moves in a straight line without turning.
typedef struct karst_cast {
    karst_entity entity; ///< Its collider, from where it stands. With none, the next fields describe a shape.
    karst_dvec3 center;  ///< Where it starts, in the world.
    karst_quat rotation; ///< All zeros is none.
    karst_dvec3 size;    ///< A box's sides, or all zeros for a ball.
    double radius;       ///< A ball's.
    karst_dvec3 travel;  ///< Up to 100,000 world units long.
} karst_cast;

/// A miss has a fraction of 1 and zero in every other field.
typedef struct karst_cast_hit {
    karst_entity entity; ///< That was hit.
    double fraction;     ///< Of the travel.
    karst_dvec3 point;   ///< Where they touch, in the world.
    karst_vec3 normal;   ///< Of what was hit; zero if the shape starts inside it.
    uint32_t reserved;
} karst_cast_hit;

/// Finds the first enabled collider in each shape's way. Sliding along a surface is no hit. Of `desc`, the filter
/// applies.
KARST_API karst_status karst_physics_cast(karst_physics *physics, const karst_cast *casts, size_t count,
                                          karst_cast_hit *hits, const karst_query_desc *desc);

/// What karst_physics_measure gives.
typedef struct karst_physics_stats {
    uint32_t struct_size;
    uint32_t reserved;
    // Of the latest step, or its last part.
    uint64_t awake;    ///< Dynamic bodies that were solved.
    uint64_t pairs;    ///< That were near enough to be examined.
    uint64_t contacts; ///< Each is up to four points that share a normal.
    /// Cubes of 16 voxels a side that are at hand as boxes. One goes half a second after it was last near a moving
    /// body.
    uint64_t bricks, brick_bytes;
} karst_physics_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_physics_measure(const karst_physics *physics, karst_physics_stats *stats);

#endif
