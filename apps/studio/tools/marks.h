// What shows where entities are: the selection's outline, and marks for those that have no voxels.
#ifndef STUDIO_TOOLS_MARKS_H
#define STUDIO_TOOLS_MARKS_H

#include "studio.h"

#define SELECTION_COLOR 0xFFFFB347U

/// The box around all that the selection and its branch hold. Zeros are none.
typedef struct outline {
    karst_entity entity;
    uint64_t revision;
    karst_dbox box; ///< In the entity's space, so that it follows a drag.
    bool has_box;
    bool holds_grid; ///< So its scale must stay uniform.
} outline;

void outline_update(studio *app, outline *around);
void outline_draw(const studio *app, const outline *around);

enum { MOST_MARKS_SHOWN = 128 };

/// Zeros are an empty set.
typedef struct marks {
    struct mark *all;
    size_t count;
    uint64_t revision;
    karst_camera camera; ///< From which the nearest were chosen.
    const struct mark *shown[MOST_MARKS_SHOWN];
    size_t shown_count;
} marks;

void marks_free(marks *set);
void marks_update(studio *app, marks *set);
void marks_draw(const studio *app, const marks *set);

/// The mark at a point of the window or else the nearest grid or collider there, or none.
karst_entity marks_pick(const studio *app, const marks *set, point at);

#endif
