// A brush, and the stroke that it makes while the button is held.
#ifndef STUDIO_TOOLS_STROKE_H
#define STUDIO_TOOLS_STROKE_H

#include "aim.h"

typedef struct brush {
    action shape; ///< One of the three brushes.
    action mode;  ///< From ACTION_ADD to ACTION_PICK.
    int radius;   ///< Of a ball.
    int height;   ///< Of a box.
} brush;

/// With the half, a ball has no lone voxel sticking out along each axis.
static inline double ball_reach(int radius) { return radius + 0.5; }

/// The cells that a brush covers in one place.
typedef struct stamp {
    karst_box box;
    bool is_ball; ///< The one that just fits the box.
} stamp;

/// The cell that a brush starts from: the one before the face for adding, and otherwise the one behind it.
vector target_of(const brush *tool, surface at);

stamp stamp_at(const brush *tool, surface at);

/// Zeros are none.
typedef struct stroke {
    karst_grid *frozen; ///< The grid as it was. Aiming at this, a stroke never climbs onto itself.
    aim aimed;          ///< It keeps to one entity. Its surface is the latest.
    surface plane;      ///< The first. A box stands on it, and other strokes go on along it past the grid's edge.
    point pointer;
    karst_voxel value;
    stamp covered; ///< By the box, or by the latest dab.
    bool is_pulling;
    point pull_start;
    bool is_clipped, has_changed;
} stroke;

karst_status stroke_begin(studio *app, stroke *going, const brush *tool, aim aimed);

/// Edits along the pointer's way, or sizes the box.
karst_status stroke_follow(studio *app, stroke *going, const brush *tool);

/// Makes the box.
karst_status stroke_finish(studio *app, stroke *going, const brush *tool);

void stroke_free(stroke *going);

#endif
