// A scene with endless ground, its history and its physics, and all that the soak does to them as plain values, so that
// it can be recorded and done again.
#ifndef KARST_TESTS_STAGE_H
#define KARST_TESTS_STAGE_H

#include "core/cells.h"

#include <karst/karst.h>

typedef struct stage {
    karst_scene *scene;
    karst_grid *ground;
    karst_entity walker;
    karst_history *history;
    karst_physics *physics;
    uint64_t pieces; ///< That have broken off so far.
} stage;

typedef enum action_kind {
    ACTION_SET,
    ACTION_BOX,
    ACTION_BALL,
    ACTION_CAPSULE,
    ACTION_PASTE,    ///< The box from `start` to `end`, turned and moved up.
    ACTION_HEAL,     ///< Puts the generator's ground back in that box.
    ACTION_BLAST,    ///< At `start`.
    ACTION_TELEPORT, ///< The walker, to `start`.
    ACTION_STEP,     ///< With the walker heading along `start`.
    ACTION_SWEEP,    ///< Removes the pieces that have broken off.
    ACTION_COMMIT,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_CHECK, ///< The scene must have `hash`.
} action_kind;

typedef struct action {
    action_kind kind;
    karst_voxel value;
    karst_ivec3 start, end;
    double radius;
    uint64_t hash;
} action;

/// The ground lies within this many voxels of y = 0.
enum { STAGE_RELIEF = 8 };

/// `allocator` and `tasks` may be NULL.
stage stage_create(const karst_allocator *allocator, const karst_tasks *tasks, uint64_t history_bytes);

void stage_destroy(stage *self);

void stage_perform(stage *self, const action *deed);

uint64_t hash_of_scene(const karst_scene *scene);

karst_grid *ground_in(const karst_scene *scene);

#endif
