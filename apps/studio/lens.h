// Between the world and the window, through the studio's camera.
#ifndef STUDIO_LENS_H
#define STUDIO_LENS_H

#include "studio.h"

#include "painter/vector.h"

#include <karst/query.h>

/// The camera's axes, each of unit length.
typedef struct lens_axes {
    vector right, up, forward;
} lens_axes;

lens_axes lens_axes_of(const karst_camera *camera);

/// The ray through a point of the window.
karst_ray lens_ray(const studio *app, point at);

static inline vector direction_of(karst_ray ray) { return (vector){ray.direction.x, ray.direction.y, ray.direction.z}; }

static inline vector point_along(karst_ray ray, double distance) {
    return plus(ray.origin, scaled(direction_of(ray), distance));
}

/// What shows at a point of the window. A miss has no entity.
karst_scene_hit lens_pick(const studio *app, point at);

/// Where a position shows in the window, unless it is behind the eye.
bool lens_project(const studio *app, vector position, point *at);

/// The world units that one point of the window spans at a position.
double lens_scale(const studio *app, vector position);

/// Draws the part of a line that is in front of the eye, over the picture.
void lens_draw_line(const studio *app, vector from, vector to, uint32_t color, float thickness);

#endif
