// Reads the screen's pixels.
#include "robot.h"

#include <X11/Xutil.h>
#include <stdio.h>
#include <string.h>

static XImage *grab(widget area) {
    Display *display = robot_display();
    XImage *image = XGetImage(display, DefaultRootWindow(display), area.x, area.y, (unsigned)area.width,
                              (unsigned)area.height, AllPlanes, ZPixmap);
    assert_non_null(image);
    return image;
}

uint32_t pixel_at(spot at) {
    XImage *image = grab((widget){.x = at.x, .y = at.y, .width = 1, .height = 1});
    const uint32_t color = XGetPixel(image, 0, 0) & 0xFFFFFFU;
    XDestroyImage(image);
    return color;
}

uint64_t hash_pixels(widget area) {
    XImage *image = grab(area);
    uint64_t hash = 0;
    for (int i = 0; i < area.width * area.height; i++)
        hash = (hash ^ (XGetPixel(image, i % area.width, i / area.width) & 0xFFFFFFU)) * 0x100000001B3U;
    XDestroyImage(image);
    return hash;
}

void take_shot(const char *name) {
    XWindowAttributes facts;
    const char *shots = getenv("KARST_SHOTS");
    if (!shots || !robot_window() || !XGetWindowAttributes(robot_display(), robot_window(), &facts)) return;
    XImage *image = grab((widget){.width = facts.width, .height = facts.height});
    uint8_t *pixels = malloc((size_t)facts.width * (size_t)facts.height * 4);
    assert_non_null(pixels);
    for (int i = 0; i < facts.width * facts.height; i++) {
        const unsigned long color = XGetPixel(image, i % facts.width, i / facts.width);
        memcpy(pixels + 4 * i, (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255}, 4);
    }
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s.png", shots, name);
    assert_ok(karst_png_save(path, pixels, (uint32_t)facts.width, (uint32_t)facts.height));
    free(pixels);
    XDestroyImage(image);
}
