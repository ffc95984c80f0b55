// Opens the window, or says what to do without one.
#include "window.h"

#include <string.h>

#ifdef CHECK_LEAKS
#include <sanitizer/lsan_interface.h>

// D-Bus and Mesa, whose compiler is C++, each leak a little. This hides no allocation of Karst's or the studio's.
const char *__lsan_default_suppressions(void) {
    return "leak:libdbus-1.so\nleak:_dri.so\nleak:libLLVM\nleak:libstdc++.so";
}
#endif

enum { LEAST_WIDTH = 480, LEAST_HEIGHT = 320 };

static exit_code give_up(const char *what, const char *cause) {
    return report_failure("%s (%s); `karst render IN -o picture.png` needs no window", what, cause);
}

static exit_code start_video(void) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // Without these, Wayland's library prints a complaint of its own.
    if (!SDL_getenv("WAYLAND_DISPLAY") && !SDL_getenv("XDG_RUNTIME_DIR")) SDL_setenv("XDG_RUNTIME_DIR", "/", 0);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return give_up("there is no display", SDL_GetError());
    // SDL's last resort would run for ever with nothing to see.
    const char *driver = SDL_GetCurrentVideoDriver();
    const bool is_invisible = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    return is_invisible ? give_up("there is no display", "neither X11 nor Wayland answers") : EXIT_DONE;
}

exit_code window_open(window *opened, uint32_t width, uint32_t height) {
    *opened = (window){0};
    const exit_code code = start_video();
    if (code != EXIT_DONE) return code;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    opened->handle = SDL_CreateWindow("Karst", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)width, (int)height,
                                      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!opened->handle) return give_up("cannot open a window", SDL_GetError());
    SDL_SetWindowMinimumSize(opened->handle, LEAST_WIDTH, LEAST_HEIGHT);
    opened->context = SDL_GL_CreateContext(opened->handle);
    if (!opened->context) return give_up("this display has no OpenGL ES 3", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    return EXIT_DONE;
}

void window_close(window *opened) {
#ifdef CHECK_LEAKS
    // Now instead of at exit, when what the unloaded driver kept in its globals would look like leaks.
    __lsan_do_leak_check();
#endif
    if (opened->context) SDL_GL_DeleteContext(opened->context);
    if (opened->handle) SDL_DestroyWindow(opened->handle);
    SDL_Quit();
}
