// The one mover of characters, for a lone grid and for a scene.
#ifndef KARST_PHYSICS_CHARACTER_H
#define KARST_PHYSICS_CHARACTER_H

#include "physics/slide.h"

#define CHARACTER_FARTHEST 1e12

/// What lies in a karst_character's `memory`, at its offsets in that struct.
typedef struct __attribute__((may_alias)) character_memory {
    uint8_t public_fields[offsetof(karst_character, memory)];
    karst_dvec3 ride_origin;         ///< Where its ride was.
    karst_quat ride_rotation;        ///< How that was turned.
    double ride_scale;               ///< 0 if it rides nothing.
    karst_dvec3 seen_origin;         ///< Where a lone grid was.
    karst_quat seen_rotation;        ///< How that was turned.
    double seen_scale;               ///< And its scale.
    double buffer_left, coyote_left; ///< What remains of `jump_buffer` and `coyote_time`.
    uint32_t old_buttons;            ///< Those that were held.
    uint32_t press_spent;            ///< 1 once the press that is held has jumped.
    uint32_t has_looked;             ///< 1 if it knows where the things around it were.
} character_memory;

_Static_assert(sizeof(character_memory) <= sizeof(karst_character), "a character has room for its memory");

static inline character_memory *memory_of(karst_character *is) { return (character_memory *)is; }

static inline const character_memory *recalled(const karst_character *is) { return (const character_memory *)is; }

/// Moves a checked character on, in equal parts, and leaves it valid. After a failure it is to be thrown away.
karst_status kst_character_move(karst_character *moved, const venue *where, double seconds, int64_t parts);

/// A character in the middle of a step.
typedef struct walker {
    karst_character *is;
    surroundings around;
    footing legs;
    dvec3 feet;                ///< From the anchor.
    karst_entity ground, pool; ///< What it stands on and swims in, if its state says that it does.
} walker;

/// The farthest that a move by the host shoves a character. A longer one is a teleport.
static inline double sight_of(const karst_character *is) { return 4 * MAX(is->height, 2 * is->radius); }

// ride.c

/// How far a point that was fixed to an obstacle has moved since a sighting.
dvec3 kst_carry_since(const sighting *was, const obstacle *now, dvec3 point);

/// How far the obstacle has come at the character's middle, or zeros for a teleport.
dvec3 kst_shove_since(const sighting *was, const obstacle *now, const karst_character *is);

/// Takes it along with what it rides, by its drift, and out of the way of what has moved into it.
karst_status kst_ride_along(walker *who, double seconds);

/// Notes where the thing that it now stands on or swims in is.
void kst_ride_mount(walker *who, karst_entity entity);

/// It keeps its drift, of which the upward part becomes its own.
void kst_ride_leave(karst_character *is);

// character_rows.c

typedef struct character_row {
    karst_character is;
    /// The entity's own position as this row last set it. Any other means that the host has moved the entity.
    dvec3 placed_at;
} character_row;

/// The second is a list of the sightings around a character, in order of slot.
extern const builtin_type kst_character_type, kst_sightings_type;

karst_status kst_character_check(const character_row *row);

/// Copies and checks a caller's.
karst_status kst_character_read(character_row *row, const karst_character *given);

/// Takes the position from the entity if the host has moved that.
void kst_character_follow(const karst_scene *scene, uint32_t slot, character_row *row);

/// The entity's own transform once it is at the character's position, which the row notes.
karst_status kst_character_place(const karst_scene *scene, uint32_t slot, character_row *row, karst_transform *local);

#endif
