// What the files of this folder share.
#ifndef STUDIO_VIEW_STATE_H
#define STUDIO_VIEW_STATE_H

#include "chart.h"
#include "draft.h"
#include "exposure.h"
#include "meshes.h"
#include "steering.h"

#include <stdio.h>

typedef enum method { BY_NOTHING, BY_RAYS, BY_MESHES, BY_MAP } method;

/// One that is being taken.
typedef struct screenshot {
    karst_scene *frozen; ///< NULL if none is.
    subject shown;
    float tint[3];
    exposure slow;
} screenshot;

typedef struct counters {
    bool are_shown;
    uint64_t frames;
    double frame_seconds; ///< Of late, from taking a frame's events to presenting it.
    uint64_t voxel_bytes; ///< Of the grids that are not endless.
    uint64_t revision;    ///< The document's, when those were measured.
    double busy_until;    ///< Measuring walks the grids, so it is not done again before this time.
    FILE *log;
} counters;

typedef struct view {
    karst_render_mode mode;
    bool wants_meshes;
    bool has_aimed;
    bool aimed_blindly; ///< Before the picture was laid out.
    steering hands;
    ground land;
    screen glass;

    // What the screen shows, and how that was made.
    subject shown;
    method drawn_by;
    uint64_t revision, land_revision;
    bool is_fresh; ///< It was drawn anew in this frame.
    double changed_at, moved_at;

    tracer rays;
    draft quick;
    exposure slow;
    meshes raster;
    chart plan;

    char complaint[512]; ///< The latest, which is not said again.
    screenshot shot;
    counters count;
} view;

/// A mode's name in the menu.
const char *mode_label(karst_render_mode mode);

/// Answers the actions that choose what the picture is.
void menu_update(studio *app);

/// Begins one of what has just been drawn, if that is asked for, and shows how far it is.
void screenshot_update(studio *app);

/// Does one slice of it, and saves it after the last.
void screenshot_advance(studio *app);
void screenshot_drop(view *seen);

exit_code counters_start(counters *count);
void counters_stop(counters *count);

/// Shows the overlay if it is on, and logs the frame.
void counters_update(studio *app);

#endif
