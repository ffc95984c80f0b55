// For OpenGL on the CPU: makes a picture into just what the window holds, so that presenting it is one copy.
#ifndef STUDIO_VIEW_STRETCH_H
#define STUDIO_VIEW_STRETCH_H

#include "canvas.h"

/// Behind what is transparent.
#define BACKDROP_COLOR 0x383C44

/// Fills `onto`, at the size that it has, with opaque blue, green, red and alpha. It must be at least as large.
void stretch_to_bgra(const canvas *sheet, canvas *onto);

#endif
