// Projects through the camera of YARD_ARGUMENTS.
#include "sights.h"

#include <math.h>

static const karst_camera camera = {.struct_size = sizeof camera, .eye = {2, 18, 26}, .target = {2, 8, 2}};

static double inner(karst_dvec3 a, karst_dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

karst_dvec3 step_along(karst_dvec3 a, karst_dvec3 b, double factor) {
    return (karst_dvec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

karst_dvec3 turn_about(karst_dvec3 a, karst_dvec3 axis, double degrees) {
    const double angle = degrees * acos(-1) / 180;
    const karst_dvec3 side = {axis.y * a.z - axis.z * a.y, axis.z * a.x - axis.x * a.z, axis.x * a.y - axis.y * a.x};
    return step_along(step_along(step_along((karst_dvec3){0}, a, cos(angle)), side, sin(angle)), axis,
                      inner(axis, a) * (1 - cos(angle)));
}

karst_dvec3 place_in(karst_transform space, karst_dvec3 position) {
    const karst_dvec3 sized = {position.x * space.scale.x, position.y * space.scale.y, position.z * space.scale.z};
    const karst_dvec3 axis = {space.rotation.x, space.rotation.y, space.rotation.z};
    const double sine = sqrt(inner(axis, axis)), degrees = atan2(sine, space.rotation.w) * 360 / acos(-1);
    const karst_dvec3 turned =
        sine > 0 ? turn_about(sized, step_along((karst_dvec3){0}, axis, 1 / sine), degrees) : sized;
    return step_along(space.position, turned, 1);
}

spot sight_of(karst_dvec3 position) {
    const widget picture = await_widget("Picture");
    const karst_dvec3 offset = step_along(position, camera.eye, -1);
    const karst_dvec3 forward = {0, -5.0 / 13, -12.0 / 13}, up = {0, 12.0 / 13, -5.0 / 13};
    const double pixels = picture.height / 2.0 * sqrt(3) / inner(offset, forward); // For 60 degrees.
    return (spot){picture.x + (int)lround(picture.width / 2.0 + offset.x * pixels),
                  picture.y + (int)lround(picture.height / 2.0 - inner(offset, up) * pixels)};
}

karst_dvec3 seen_in_plane(spot at, karst_dvec3 origin, karst_dvec3 normal) {
    const widget picture = await_widget("Picture");
    karst_ray ray;
    assert_ok(karst_camera_ray(&camera, (uint32_t)picture.width, (uint32_t)picture.height, at.x - picture.x,
                               at.y - picture.y, &ray));
    const karst_dvec3 direction = {ray.direction.x, ray.direction.y, ray.direction.z};
    return step_along(ray.origin, direction,
                      inner(step_along(origin, ray.origin, -1), normal) / inner(direction, normal));
}
