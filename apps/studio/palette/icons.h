// Small pictures of blocks, colours and textures, made when they are first shown.
#ifndef STUDIO_ICONS_H
#define STUDIO_ICONS_H

#include "controls.h"

#include <karst/blocks.h>

typedef struct icons icons;

karst_status icons_create(icons **created);

/// NULL is ignored.
void icons_destroy(icons *all);

/// Draws a value of a set as a cube. Without the memory for that, it draws a square of its colour.
void icon_of_value(icons *all, karst_blocks *blocks, karst_voxel value, rect area);

/// Draws a texture's first frame.
void icon_of_texture(icons *all, const karst_blocks *blocks, uint32_t id, rect area);

/// Draws a larger cube, lit and on a chequered floor, which shows its material. One a frame.
void icon_preview(icons *all, karst_blocks *blocks, karst_voxel value, rect area);

#endif
