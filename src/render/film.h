// A band of a path-traced picture, before it is denoised and developed.
#ifndef KARST_RENDER_FILM_H
#define KARST_RENDER_FILM_H

#include "render/drawing.h"

/// A denoised pixel depends on no row farther off than this, so a band with such margins is as in the whole picture.
enum { DENOISE_REACH = 32 };

typedef struct film {
    uint32_t first_row, rows; ///< The first is a multiple of TILE_SIDE.
    grain *grains;            ///< As wide as the picture.
} film;

/// Traces all of a film's paths on the CPU.
karst_status kst_film_expose(drawing *job, const film *band);

/// Likewise for the one tile whose first pixel is (x, y) in the picture, on any thread.
karst_status kst_film_expose_tile(drawing *job, const film *band, uint32_t x, uint32_t y);

/// Smooths the light of a film's rows from `first` up to `end`, which count from the picture's top.
karst_status kst_film_denoise(const drawing *job, const film *band, uint32_t first, uint32_t end);

/// Exposes a film with whichever back end draws.
karst_status kst_film_expose_on(karst_gpu *gpu, drawing *job, const film *band);

/// Turns a film's rows from `first` up to `end` into the picture's, denoised unless it says otherwise.
karst_status kst_film_develop(const drawing *job, const film *band, uint32_t first, uint32_t end);

/// Draws a picture in `path` mode, with whichever back end's way to expose a film.
karst_status kst_draw_paths(drawing *job, karst_gpu *gpu);

#endif
