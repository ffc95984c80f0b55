// A handle that is being dragged.
#ifndef STUDIO_TOOLS_DRAG_H
#define STUDIO_TOOLS_DRAG_H

#include "handles.h"

/// Zeros are none. Each frame works from how things stood at the start, so errors never add up.
typedef struct drag {
    handle held;
    gizmo start;
    point pointer;
    karst_entity entity;
    karst_transform local, parent;
    double voxel; ///< The step of a move, in the world.
    bool stays_uniform;
    /// Along each of the handles' axes: world units for a move, degrees for a turn, and for a scale its factor less 1.
    vector amount;
} drag;

drag drag_begin(const studio *app, const gizmo *shown, handle held, bool stays_uniform);

/// Has the entity follow the pointer.
karst_status drag_follow(studio *app, drag *going, bool snaps);

/// How far it has come, as `formatted` gives text.
const char *drag_text(const drag *going);

#endif
