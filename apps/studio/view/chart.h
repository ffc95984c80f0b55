// The map view: the scene from straight above, with north at the top.
#ifndef STUDIO_VIEW_CHART_H
#define STUDIO_VIEW_CHART_H

#include "canvas.h"
#include "studio.h"

#include "cli/placements.h"
#include <karst/map.h>

/// Zeros are one that is not shown.
typedef struct chart {
    bool is_shown;
    karst_map *map;
    placement placed;      ///< The grid that it shows, if there is one.
    karst_grid *flattened; ///< That grid, if the scene had to be pasted into one.
    uint64_t revision;     ///< The document's, when that was chosen.
    double busy_until;     ///< Pasting takes long, so in play it is not done again before this time.

    double x, z;  ///< Of the middle, in columns.
    double scale; ///< Points along a column; 0 until it has been aimed.
    bool is_dragged;
    bool floods;
    double flood_height;

    canvas sheet;
    bool is_stale, is_partial;
} chart;

/// Frees the map, and keeps its place and its flood.
void chart_release(chart *plan);

/// Follows the scene, answers the mouse, and shows the marker and the legend.
karst_status chart_update(chart *plan, studio *app);

/// Draws into `sheet`. Unless it `waits`, new columns come over several calls.
karst_status chart_draw(chart *plan, extent size, rect picture, bool waits);

#endif
