// What the files of the tools share.
#ifndef STUDIO_TOOLS_STATE_H
#define STUDIO_TOOLS_STATE_H

#include "drag.h"
#include "marks.h"
#include "preview.h"

enum { LARGEST_BRUSH = 256 };

/// How many entities show a grid.
typedef struct sharing {
    karst_grid_id grid;
    uint64_t revision;
    size_t count;
} sharing;

typedef struct tools {
    action tool; ///< From ACTION_SELECT_TOOL to ACTION_BALL_BRUSH.
    brush brush; ///< The last that was used, or is.
    bool snaps, is_local;

    drag drag;
    stroke stroke;
    uint64_t history_state; ///< When that drag or stroke began.

    outline outline;
    marks marks;
    preview preview;
    sharing selected_sharing, aimed_sharing;
} tools;

static inline bool is_brush(action tool) { return tool >= ACTION_VOXEL_BRUSH && tool <= ACTION_BALL_BRUSH; }

/// The ball's radius or the box's height, or NULL if the tool has no size.
int *size_of_brush(tools *kit);

/// A line at the foot of the picture.
void show_status(const studio *app, const char *text);

/// What this frame does to a drag or a stroke.
typedef enum turn_of_events {
    GOES_ON,
    RELEASED,
    CANCELLED,
    INTERRUPTED, ///< By a command, which may have changed anything. What is left of it is kept.
} turn_of_events;

/// Each answers the mouse and draws. `has_mouse` tells whether a press would be its own.
void use_handles(studio *app, bool has_mouse);
void use_brush(studio *app, bool has_mouse);

/// Each does nothing unless one is going on.
void continue_drag(studio *app, turn_of_events next);
void continue_stroke(studio *app, turn_of_events next);

#endif
