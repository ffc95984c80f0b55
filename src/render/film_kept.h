// The paths that a renderer keeps from picture to picture, for KARST_PICTURE_ACCUMULATE.
#ifndef KARST_RENDER_FILM_KEPT_H
#define KARST_RENDER_FILM_KEPT_H

#include "render/film.h"

/// Zeros hold none.
typedef struct kept_film {
    uint32_t width, height;
    grain *grains;   ///< A row that has no paths holds nothing.
    uint32_t *paths; ///< A pixel, for each row. In the same allocation.
} kept_film;

/// Adds a picture's paths, and draws its rows from the sums.
karst_status kst_kept_film_add(kept_film *kept, drawing *job, karst_gpu *gpu);

void kst_kept_film_drop(const karst_allocator *allocator, kept_film *kept);

#endif
