// Pictures of one voxel or one texture, as square RGBA pixels.
#ifndef STUDIO_PORTRAIT_H
#define STUDIO_PORTRAIT_H

#include <karst/render.h>

enum { ICON_SIDE = 48, PREVIEW_SIDE = 96 };

/// ICON_SIDE pixels a side, on a transparent background.
karst_status portray_cube(karst_renderer *renderer, karst_blocks *blocks, karst_voxel value, uint8_t *pixels);

/// PREVIEW_SIDE pixels a side.
karst_status portray_lit_cube(karst_renderer *renderer, karst_blocks *blocks, karst_voxel value, uint8_t *pixels);

/// ICON_SIDE pixels a side.
void portray_texture(const karst_texture *texture, uint8_t *pixels);

#endif
