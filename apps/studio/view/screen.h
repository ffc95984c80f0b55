// Puts the latest picture in the window.
#ifndef STUDIO_VIEW_SCREEN_H
#define STUDIO_VIEW_SCREEN_H

#include "canvas.h"
#include "studio.h"

#include <GLES3/gl3.h>

typedef struct screen {
    GLuint program, vertices, texture;
    extent texture_size;
    /// Set if OpenGL runs on the CPU. A shader then takes 7 ns a pixel, and a copy of the window's own format next to
    /// nothing. This reads `texture`, which holds `stretched`.
    GLuint framebuffer;
    canvas stretched;

    GLuint shown;      ///< `texture`, another's, or none.
    extent shown_size; ///< Before any stretching.
    bool starts_at_bottom;
} screen;

/// Reports a failure. The caller closes it either way.
exit_code screen_open(screen *glass);
void screen_close(screen *glass);

/// The pixels of `app->picture`.
extent screen_size(const studio *app);

/// These choose what is shown from now on: a copy of some pixels, or a texture that OpenGL has drawn.
void screen_take_pixels(screen *glass, const canvas *sheet, extent full_size);
void screen_take_texture(screen *glass, GLuint texture, extent size);

/// Stretches that over `app->picture`, tinted and on a backdrop.
void screen_draw(const screen *glass, const studio *app);

/// What the window's framebuffer holds so far at a point, as 0xRRGGBB.
uint32_t screen_color_at(const studio *app, point at);

#endif
