// What the operations on physics share with those that make things.
#ifndef KARST_SCRIPT_OP_PHYSICS_H
#define KARST_SCRIPT_OP_PHYSICS_H

#include "script/operation.h"

#include <karst/physics.h>

typedef enum physics_kind { PHYSICS_NONE, PHYSICS_STATIC, PHYSICS_DYNAMIC, PHYSICS_KINEMATIC } physics_kind;

/// Their names, as the choices of a parameter.
extern const char *const kst_physics_kinds[];

/// Gives an entity a collider and a body of a kind, or takes them away. Their other settings stay. A failure may leave
/// it half done, so the operation must be one that CHANGES.
karst_status kst_physics_set_kind(karst_scene *scene, karst_entity entity, physics_kind kind);

bool kst_is_character(const karst_scene *scene, karst_entity entity);

/// Refuses a moving body with which no step could be taken: a character, or a dynamic endless world.
karst_status kst_physics_check_mover(const karst_scene *scene, karst_entity entity);

#endif
