// A camera that circles a point, and keeps above endless ground.
#include "parts.h"

#include "demo/demo.h"

#include <karst/vista.h>

#include <stdlib.h>

static const double fov_degrees = 44, framing_margin = 1.2;

/// In paces.
static const double closest = 2, farthest_over_land = 2048, clearance = 4, highest_ground = 2048;

/// The demo is circled about its temple, and first seen against the sunset as it was composed.
static const double temple_middle = 34, temple_distance = 250, temple_pitch = -13;

static problem find_lookout(const stage *set, karst_camera *camera) {
    placements shown = {0};
    problem result = list_placements(set->scene, &shown) == KARST_OK ? NULL : OUT_OF_MEMORY;
    if (!result) result = problem_of(karst_grid_find_lookout(first_endless(&shown)->grid, camera));
    if (!result) *camera = camera_in_world(first_endless(&shown), *camera);
    free(shown.items);
    return result;
}

static problem first_view(const stage *set, karst_camera *camera) {
    if (set->is_demo) {
        demo_aim(camera);
        const bearing way = {bearing_of(minus(camera->target, camera->eye)).heading, temple_pitch};
        camera->target = plus(vector_of(DEMO_TEMPLE), scaled(UPWARDS, temple_middle));
        camera->eye = minus(camera->target, scaled(bearing_forward(way), temple_distance));
        return NULL;
    }
    if (set->land_count) return find_lookout(set, camera);
    // The ball around the scene fits from every side.
    const vector half = scaled(minus(set->bounds.max, set->bounds.min), 0.5);
    const double distance = framing_margin * length_of(half) / tan(fov_degrees / 2 * RADIANS_PER_DEGREE);
    camera->target = plus(set->bounds.min, half);
    camera->eye = minus(camera->target, scaled(bearing_forward((bearing){-35, -28}), distance));
    return NULL;
}

problem orbit_start(orbit *path, const stage *set) {
    karst_camera camera = {.struct_size = sizeof camera};
    TRY(first_view(set, &camera));
    const vector sight = minus(camera.target, camera.eye);
    const double distance = length_of(sight);
    *path = (orbit){camera.target, bearing_of(sight), distance,
                    set->land_count ? fmax(distance, farthest_over_land * set->pace) : 8 * distance};
    return NULL;
}

/// What is as far off as the pivot follows the finger.
void orbit_pan(orbit *path, screen view, double right, double down) {
    const double pixel = 2 * path->distance * tan(fov_degrees / 2 * RADIANS_PER_DEGREE) / fmin(view.width, view.height);
    const vector side = bearing_right(path->way), up = cross(side, bearing_forward(path->way));
    path->pivot = plus(path->pivot, plus(scaled(side, -right * pixel), scaled(up, down * pixel)));
}

void orbit_zoom(orbit *path, const stage *set, double factor) {
    path->distance = clamped(path->distance / factor, closest * set->pace, path->farthest);
}

karst_camera orbit_camera(const orbit *path, const stage *set, screen view) {
    vector eye = minus(path->pivot, scaled(bearing_forward(path->way), path->distance));
    if (set->land_count) {
        const double height = highest_ground * set->pace, reach = height + clearance * set->pace;
        const karst_aim ground =
            stage_aim(set, plus(eye, scaled(UPWARDS, height)), scaled(UPWARDS, -1), reach, KARST_AIM_AT_LIQUIDS);
        if (ground.entity.id) eye.y += reach - ground.distance;
    }
    return screen_camera(view, eye, path->pivot, fov_degrees);
}
