// The handles that move, rotate and scale the selection: where they show, and which one the pointer is on.
#ifndef STUDIO_TOOLS_HANDLES_H
#define STUDIO_TOOLS_HANDLES_H

#include "space.h"

typedef enum handle_kind { NO_HANDLE, ARROW, PLANE, RING, KNOB, HUB } handle_kind;

typedef struct handle {
    handle_kind kind;
    int axis; ///< That it lies along or, for a plane or a ring, across.
} handle;

/// The handles of one tool, as they stand in this frame.
typedef struct gizmo {
    action tool;
    vector origin, axes[3];
    vector to_eye; ///< Of unit length, as the axes are.
    double size;   ///< Of an arrow, in the world. It is always as long in the window.
} gizmo;

/// Fails if the entity is behind the eye.
bool gizmo_of(const studio *app, action tool, bool is_local, gizmo *made);

handle gizmo_pick(const studio *app, const gizmo *shown, point at);

/// One that is held shows alone.
void gizmo_draw(const studio *app, const gizmo *shown, handle lit, bool is_held);

/// The point of a ring, in the world, that shows nearest to a point of the window.
vector ring_point_near(const studio *app, const gizmo *shown, int axis, point at);

#endif
