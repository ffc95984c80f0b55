// Projects and picks.
#include "lens.h"

enum { DEFAULT_FOV_DEGREES = 60 };

lens_axes lens_axes_of(const karst_camera *camera) {
    const vector forward = unit(minus(camera->target, camera->eye));
    vector up = camera->up;
    if (dot(up, up) == 0) up = forward.x == 0 && forward.z == 0 ? (vector){0, 0, forward.y} : (vector){0, 1, 0};
    const vector right = unit(cross(forward, up));
    return (lens_axes){right, cross(right, forward), forward};
}

karst_ray lens_ray(const studio *app, point at) {
    const rect picture = app->picture;
    karst_ray ray = {.origin = app->camera.eye, .direction.z = -1};
    (void)karst_camera_ray(&app->camera, (uint32_t)picture.width, (uint32_t)picture.height, at.x - picture.x,
                           at.y - picture.y, &ray);
    return ray;
}

karst_scene_hit lens_pick(const studio *app, point at) {
    const karst_ray ray = lens_ray(app, at);
    karst_scene_hit hit;
    const bool is_traced = karst_scene_raycast(document_scene(&app->document), &ray, &hit, NULL) == KARST_OK;
    return is_traced ? hit : (karst_scene_hit){.distance = INFINITY};
}

static double depth_of(const karst_camera *camera, vector position) {
    return dot(minus(position, camera->eye), lens_axes_of(camera).forward);
}

double lens_scale(const studio *app, vector position) {
    const karst_camera *camera = &app->camera;
    const bool is_flat = camera->projection == KARST_ORTHOGRAPHIC;
    if (is_flat && camera->view_height > 0) return camera->view_height / app->picture.height;
    const double fov = camera->fov_degrees > 0 ? camera->fov_degrees : DEFAULT_FOV_DEGREES;
    return 2 * tan(fov / 2 * RADIANS_PER_DEGREE) * depth_of(camera, is_flat ? camera->target : position) /
           app->picture.height;
}

bool lens_project(const studio *app, vector position, point *at) {
    const double scale = lens_scale(app, position);
    if (!(scale > 0)) return false;
    const lens_axes axes = lens_axes_of(&app->camera);
    const vector offset = minus(position, app->camera.eye);
    *at = (point){app->picture.x + app->picture.width / 2 + (float)(dot(offset, axes.right) / scale),
                  app->picture.y + app->picture.height / 2 - (float)(dot(offset, axes.up) / scale)};
    return true;
}

void lens_draw_line(const studio *app, vector from, vector to, uint32_t color, float thickness) {
    if (app->camera.projection == KARST_PERSPECTIVE) {
        const double first = depth_of(&app->camera, from), second = depth_of(&app->camera, to);
        const double nearest = fmax(first, second) / 1000;
        if (nearest <= 0) return;
        if (fmin(first, second) < nearest)
            *(first < second ? &from : &to) = plus(from, scaled(minus(to, from), (nearest - first) / (second - first)));
    }
    point ends[2];
    if (lens_project(app, from, &ends[0]) && lens_project(app, to, &ends[1]))
        gui_draw_line(ends[0], ends[1], color, thickness);
}
