// Directions, cameras that suit the screen's shape, room for pictures, and the clock.
#include "parts.h"

#include <stdlib.h>
#include <time.h>

static const double steepest_pitch = 89, widest_fov = 100;

vector bearing_forward(bearing way) {
    const double heading = way.heading * RADIANS_PER_DEGREE, pitch = way.pitch * RADIANS_PER_DEGREE;
    return (vector){sin(heading) * cos(pitch), sin(pitch), -cos(heading) * cos(pitch)};
}

vector bearing_right(bearing way) { return bearing_forward((bearing){.heading = way.heading + 90}); }

bearing bearing_of(vector direction) {
    bearing way = {.heading = atan2(direction.x, -direction.z) / RADIANS_PER_DEGREE};
    bearing_turn(&way, 0, atan2(direction.y, hypot(direction.x, direction.z)) / RADIANS_PER_DEGREE);
    return way;
}

void bearing_turn(bearing *way, double right, double up) {
    *way = (bearing){remainder(way->heading + right, 360), clamped(way->pitch + up, -steepest_pitch, steepest_pitch)};
}

karst_camera screen_camera(screen view, vector eye, vector target, double fov_degrees) {
    const double half_height = tan(fov_degrees / 2 * RADIANS_PER_DEGREE) * fmax((double)view.height / view.width, 1);
    return *KARST_DESC(karst_camera, .eye = eye, .target = target,
                       .fov_degrees = fmin(2 * atan(half_height) / RADIANS_PER_DEGREE, widest_fov));
}

problem image_resize(web_image *image, double width, double height) {
    web_image sized = {.width = (uint32_t)fmax(round(width), 1), .height = (uint32_t)fmax(round(height), 1)};
    if (sized.width == image->width && sized.height == image->height) return NULL;
    sized.pixels = calloc((size_t)sized.width * sized.height, 4);
    if (!sized.pixels) return OUT_OF_MEMORY;
    free(image->pixels);
    *image = sized;
    return NULL;
}

double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
