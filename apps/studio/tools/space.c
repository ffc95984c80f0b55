// Transforms, rays, and shapes drawn over the picture.
#include "space.h"

#include "branch.h"

enum { CIRCLE_SIDES = 32 };

karst_quat combined(karst_quat second, karst_quat first) {
    const vector a = {second.x, second.y, second.z}, b = {first.x, first.y, first.z};
    const vector axis = plus(plus(scaled(b, second.w), scaled(a, first.w)), cross(a, b));
    return (karst_quat){axis.x, axis.y, axis.z, second.w * first.w - dot(a, b)};
}

karst_transform space_of(const karst_scene *scene, karst_entity entity) {
    karst_transform world = *KARST_AT(0, 0, 0);
    if (entity.id) (void)karst_entity_world_transform(scene, entity, &world);
    return world;
}

karst_transform cell_space_of(const karst_scene *scene, karst_entity entity) {
    karst_transform space = space_of(scene, entity);
    space.scale = scaled(space.scale, grid_shown_by(scene, entity).voxel_size);
    return space;
}

vector to_world(const karst_transform *space, vector position) {
    return plus(space->position, turned(times(position, space->scale), space->rotation));
}

vector offset_from_world(const karst_transform *space, vector offset) {
    const vector upright = turned(offset, reversed(space->rotation));
    return (vector){upright.x / space->scale.x, upright.y / space->scale.y, upright.z / space->scale.z};
}

karst_ray ray_from_world(const karst_transform *space, karst_ray ray) {
    const vector direction = turned(direction_of(ray), reversed(space->rotation));
    return (karst_ray){.origin = offset_from_world(space, minus(ray.origin, space->position)),
                       .direction = {(float)direction.x, (float)direction.y, (float)direction.z}};
}

double distance_to_plane(karst_ray ray, vector origin, vector normal) {
    const double height = dot(minus(origin, ray.origin), normal), approach = dot(direction_of(ray), normal);
    return height * approach > 0 ? height / approach : INFINITY;
}

bool nearest_on_line(karst_ray ray, vector origin, vector axis, double *along) {
    // The nearest point is where the ray meets the plane through the line that faces it most.
    const vector facing = minus(direction_of(ray), scaled(axis, dot(direction_of(ray), axis)));
    const double distance = distance_to_plane(ray, origin, facing);
    if (length_of(facing) < 0.05 || isinf(distance)) return false;
    *along = dot(minus(point_along(ray, distance), origin), axis);
    return true;
}

vector corner_of(karst_dbox box, int corner) {
    return (vector){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                    corner & 4 ? box.max.z : box.min.z};
}

karst_dbox box_around(karst_box cells) {
    return (karst_dbox){vector_of(cells.min), plus(vector_of(cells.max), (vector){1, 1, 1})};
}

void draw_box(const studio *app, const karst_transform *space, karst_dbox box, uint32_t color, float thickness) {
    for (int corner = 0; corner < 8; corner++) {
        for (int bit = 1; bit < 8; bit *= 2) {
            if (corner & bit) continue;
            lens_draw_line(app, to_world(space, corner_of(box, corner)), to_world(space, corner_of(box, corner | bit)),
                           color, thickness);
        }
    }
}

static void draw_circle(const studio *app, vector middle, vector across, vector up, uint32_t color) {
    vector last = plus(middle, across);
    for (int i = 1; i <= CIRCLE_SIDES; i++) {
        const double angle = 360 * RADIANS_PER_DEGREE * i / CIRCLE_SIDES;
        const vector next = plus(middle, plus(scaled(across, cos(angle)), scaled(up, sin(angle))));
        lens_draw_line(app, last, next, color, 1);
        last = next;
    }
}

void draw_ball(const studio *app, vector middle, double radius, karst_quat turn, uint32_t color) {
    for (int axis = 0; axis < 3; axis++) {
        draw_circle(app, middle, turned(scaled(axis_vector(axis), radius), turn),
                    turned(scaled(axis_vector((axis + 1) % 3), radius), turn), color);
    }
}

void draw_quad(const studio *app, const vector corners[4], uint32_t color) {
    point at[4];
    for (int i = 0; i < 4; i++) {
        if (!lens_project(app, corners[i], &at[i])) return;
    }
    // Edges are only smoothed rightly on a polygon that runs clockwise.
    const bool is_clockwise = (at[2].x - at[0].x) * (at[3].y - at[1].y) > (at[2].y - at[0].y) * (at[3].x - at[1].x);
    gui_draw_polygon((point[]){at[0], at[is_clockwise ? 1 : 3], at[2], at[is_clockwise ? 3 : 1]}, 4, color);
}
