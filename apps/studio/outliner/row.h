// One row of the hierarchy:
//
//     │ indent │ fold │ name            │ fault │ enabled │
#ifndef STUDIO_OUTLINER_ROW_H
#define STUDIO_OUTLINER_ROW_H

#include "state.h"

typedef struct placed_row {
    tree_row row;
    rect whole, fold, switch_box;
} placed_row;

placed_row place_row(tree_row row, rect whole, float indent);

/// Its tooltip belongs to the last widget.
void draw_row(studio *app, const placed_row *placed, bool is_hovered);

#endif
