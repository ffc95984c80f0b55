// The values that a grid's voxels hold.
#ifndef STUDIO_CENSUS_H
#define STUDIO_CENSUS_H

#include <karst/grid.h>

typedef struct census {
    karst_value_count *values; ///< The commonest first. The caller frees them.
    size_t count;
} census;

/// It is empty if memory runs out.
census census_take(const karst_grid *grid);

#endif
