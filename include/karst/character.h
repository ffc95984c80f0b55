// Characters: upright boxes that walk, jump, swim and fly, on a lone grid or in a scene. Up is +Y.
//
// Equal characters, surroundings and steps give equal bits on any machine, within one release. The defaults suit metres
// and kilograms.
#ifndef KARST_CHARACTER_H
#define KARST_CHARACTER_H

#include "physics.h"
#include "water.h"

/// How a character gets about.
typedef int32_t karst_character_mode;
enum {
    KARST_CHARACTER_WALK = 0,   ///< It walks, jumps, falls and swims.
    KARST_CHARACTER_FLY = 1,    ///< It collides, but gravity and water leave it alone.
    KARST_CHARACTER_NOCLIP = 2, ///< It flies through everything.
};

/// The buttons that are held.
enum {
    KARST_BUTTON_JUMP = 1 << 0, ///< Jumps once a press; swims or flies up.
    KARST_BUTTON_SINK = 1 << 1, ///< Dives, or flies down.
};

/// What the latest step found. A hit or a jump may have come at any time in it.
enum {
    KARST_ON_GROUND = 1 << 0,        ///< It stands on something.
    KARST_HIT_HEAD = 1 << 1,         ///< A ceiling stopped it.
    KARST_HIT_WALL = 1 << 2,         ///< A wall stopped it.
    KARST_JUMPED = 1 << 3,           ///< From the ground, or out of water.
    KARST_SWIMMING = 1 << 4,         ///< See `swim_from` and `swim_until`.
    KARST_EYES_UNDER_WATER = 1 << 5, ///< For the host's camera and sound.
    KARST_BURIED = 1 << 6,           ///< It is deep inside solid, and still rising out of it.
};

/// All of a character, as plain data: a copy is a snapshot. Any field may be changed between steps. Zero is a real
/// setting here, so start from karst_character_init. Speeds are a second, and accelerations a second squared.
typedef struct karst_character {
    uint32_t struct_size;
    karst_character_mode mode; ///< Default: walking.

    double radius;              ///< Half its width along X and along Z. Default: 0.4.
    double height;              ///< Default: 1.8.
    double eye_height;          ///< Default: 1.62.
    double max_step;            ///< The highest ledge that it walks up. Default: 1.05.
    double steepest;            ///< The greatest rise over run that it stands on. Default: 1.2, about 50 degrees.
    double gravity;             ///< Default: 24.
    double jump_speed;          ///< Default: 9.
    double fall_speed;          ///< The greatest. Default: 60.
    double walk_speed;          ///< Default: 6.
    double swim_speed;          ///< Default: 4.
    double fly_speed;           ///< Default: 12.
    double ground_acceleration; ///< Also in flight. Default: 40.
    double air_acceleration;    ///< Default: 8.
    double swim_acceleration;   ///< Of its strokes. Default: 24.
    double jump_buffer;         ///< The seconds for which a press waits for the ground. Default: 0.12.
    double coyote_time;         ///< The seconds for which it may still jump after walking off. Default: 0.12.
    double buoyancy;            ///< The acceleration upwards when it is all under water. Default: 32.
    double drag;                ///< The rate at which its velocity then fades. Default: 3.
    double swim_from;           ///< It starts to swim when more than this share of it is under water. Default: 0.6.
    double swim_until;          ///< And stops when less than this is. Default: 0.35.
    double mass;                ///< With which it weighs on a body. Default: 80.
    double strength;            ///< The greatest force with which it pushes one. Default: 2000.

    /// Where it wants to go, in the world, as a share of its speed. A length over 1 counts as 1, and Y only in flight.
    karst_dvec3 wish;
    uint32_t buttons; ///< Any of KARST_BUTTON_*.

    uint32_t state;       ///< KARST_ON_GROUND and the rest.
    karst_dvec3 position; ///< The middle of its feet, in the world.
    karst_dvec3 velocity; ///< Its own, to which `drift` adds.
    karst_dvec3 drift;    ///< The velocity of what it rides, which it keeps in the air.
    karst_quat turn;      ///< How far that turned it about Y in the latest step, for the host's camera.
    karst_entity ride;    ///< What it stands on or swims in, or has just left. None on a lone grid.
    double submersion;    ///< The share of its height that is under water.

    uint64_t memory[32]; ///< What one step leaves for the next. It is the library's own: copy it, and leave it alone.
} karst_character;

/// Fills in `character`, whose `struct_size` the caller sets, with the defaults. Any thread.
KARST_API karst_status karst_character_init(karst_character *character, karst_dvec3 position);

/// Puts it somewhere at rest, and has it forget the ground and the water. Its next step frees it if that is in solid.
KARST_API karst_status karst_character_teleport(karst_character *character, karst_dvec3 position);

/// Where its eyes are; zeros for NULL.
KARST_API karst_dvec3 karst_character_eye(const karst_character *character);

/// A voxel that would block a character.
typedef struct karst_passage {
    karst_entity character, entity; ///< None on a lone grid.
    karst_ivec3 cell;               ///< In that entity's grid.
    karst_voxel value;              ///< Air for a box or a ball collider, which is asked about as a whole.
} karst_passage;

/// True lets the character through. It runs on the thread that steps, and must change nothing that the step reads.
typedef bool karst_passable_fn(void *user, const karst_passage *passage);

/// The options of karst_character_step.
typedef struct karst_character_step_desc {
    uint32_t struct_size;
    uint32_t reserved;
    const karst_grid_site *site; ///< If it changes from step to step, the grid carries and shoves the character.
    karst_passable_fn *passable; ///< Default: all that collides blocks it.
    void *user;
} karst_character_step_desc;

/// Moves a character on a lone grid by up to 60 seconds, in parts as karst_physics_step does. It only reads the grid,
/// so any number of threads may step characters of their own.
KARST_API karst_status karst_character_step(karst_character *character, const karst_grid *grid, double seconds,
                                            const karst_character_step_desc *desc);

/// Sets an entity's component "karst.character", which karst_physics_step moves, and puts the entity at its position.
/// NULL removes it. The entity's origin is the character's feet, and it must not be a dynamic or kinematic body too.
KARST_API karst_status karst_entity_set_character(karst_scene *scene, karst_entity entity,
                                                  const karst_character *character);

/// Fills in `character`, whose `struct_size` the caller sets. An entity that has none is refused, as by the next two.
KARST_API karst_status karst_entity_character(const karst_scene *scene, karst_entity entity,
                                              karst_character *character);

/// Sets a character's `wish` and `buttons`, which hold until they are set again.
KARST_API karst_status karst_entity_steer(karst_scene *scene, karst_entity entity, karst_dvec3 wish, uint32_t buttons);

/// As karst_character_teleport.
KARST_API karst_status karst_entity_teleport(karst_scene *scene, karst_entity entity, karst_dvec3 position);

/// Sets the filter for all of a scene's characters, or with NULL none. It is not saved.
KARST_API karst_status karst_physics_set_passable(karst_physics *physics, karst_passable_fn *passable, void *user);

#endif
