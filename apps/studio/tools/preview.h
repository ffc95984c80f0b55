// Shows which cells a brush would change.
#ifndef STUDIO_TOOLS_PREVIEW_H
#define STUDIO_TOOLS_PREVIEW_H

#include "stroke.h"

/// Dear ImGui draws at most 65,536 corners over the picture, and a smooth strip takes eight.
enum { MOST_STRIPS = 4096 };

/// Faces in a row, on the skin of the cells that would change.
typedef struct strip {
    uint16_t first[3]; ///< From the least corner of the stamp.
    uint16_t length;   ///< Along the axis after the face's own.
    uint8_t axis;
    bool faces_up; ///< That axis.
} strip;

/// Zeros are none. It is only worked out again when what it shows has changed.
typedef struct preview {
    stamp covered;
    action mode;
    karst_entity entity;
    uint64_t revision;
    bool is_exact; ///< One that is too large only has its outline.
    uint64_t cells;
    strip strips[2 * MOST_STRIPS];
    size_t count;
} preview;

void preview_show(const studio *app, preview *shown, const karst_grid *grid, const aim *aimed, stamp covered,
                  action mode);

#endif
