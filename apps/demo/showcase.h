// The scene builtin:blocks: a small island that shows the built-in blocks, made through the public API alone.
#ifndef KARST_DEMO_SHOWCASE_H
#define KARST_DEMO_SHOWCASE_H

#include <karst/grid.h>

/// Makes the scene as a packed grid, which the caller owns.
karst_status showcase_build(karst_grid **grid);

#endif
