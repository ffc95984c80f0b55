// The window, and its OpenGL ES 3 context.
#ifndef STUDIO_WINDOW_H
#define STUDIO_WINDOW_H

#include "cli/report.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
} window;

/// Reports a failure. The caller closes it either way.
exit_code window_open(window *opened, uint32_t width, uint32_t height);

void window_close(window *opened);

#endif
