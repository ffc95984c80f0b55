// Turns the pointer's way into a move, a turn or a scale.
#include "drag.h"

#include "branch.h"

static const double turn_step_degrees = 15, scale_step = 0.25, least_factor = 0.01;
static const double points_to_double = 100; ///< For the hub.
static const double degrees_a_point = 0.6;  ///< For a ring that is seen edge on, as below this sine.
static const double least_ring_sine = 0.25;

/// Of the entity's grid, or else of the nearest above it.
static double voxel_of(const karst_scene *scene, karst_entity entity) {
    while (entity.id && !grid_shown_by(scene, entity).grid.id) entity = facts_of(scene, entity).parent;
    return entity.id ? cell_space_of(scene, entity).scale.x : 1;
}

drag drag_begin(const studio *app, const gizmo *shown, handle held, bool stays_uniform) {
    const karst_scene *scene = document_scene(&app->document);
    const karst_entity entity = app->document.selected;
    const karst_entity_info info = facts_of(scene, entity);
    return (drag){.held = held,
                  .start = *shown,
                  .pointer = app->input.pointer,
                  .entity = entity,
                  .local = info.transform,
                  .parent = space_of(scene, info.parent),
                  .voxel = voxel_of(scene, entity),
                  .stays_uniform = stays_uniform || held.kind == HUB};
}

static double snapped(double value, double step) { return step > 0 ? round(value / step) * step : value; }

/// Where a point of the window lies on the held handle's line or plane, from the handles' origin.
static bool locate(const studio *app, const drag *going, point at, vector *offset) {
    const karst_ray ray = lens_ray(app, at);
    const vector origin = going->start.origin, axis = going->start.axes[going->held.axis];
    if (going->held.kind == PLANE || going->held.kind == RING) {
        const double distance = distance_to_plane(ray, origin, axis);
        if (isinf(distance)) return false;
        *offset = minus(point_along(ray, distance), origin);
        return true;
    }
    double along = 0;
    if (!nearest_on_line(ray, origin, axis, &along)) return false;
    *offset = scaled(axis, along);
    return true;
}

static point pointer_way(const studio *app, const drag *going) {
    return (point){app->input.pointer.x - going->pointer.x, app->input.pointer.y - going->pointer.y};
}

static vector measure_move(const drag *going, vector way, double step) {
    vector amount = {0};
    for (int axis = 0; axis < 3; axis++) {
        if ((axis == going->held.axis) == (going->held.kind == PLANE)) continue;
        amount = plus(amount, scaled(axis_vector(axis), snapped(dot(way, going->start.axes[axis]), step)));
    }
    return amount;
}

/// By how far the pointer has gone the way that the held point of the ring would.
static double measure_turn_edge_on(const studio *app, const drag *going) {
    const gizmo *start = &going->start;
    const vector held = ring_point_near(app, start, going->held.axis, going->pointer);
    const vector onward = cross(start->axes[going->held.axis], minus(held, start->origin));
    const lens_axes axes = lens_axes_of(&app->camera);
    const double right = dot(onward, axes.right), down = -dot(onward, axes.up), length = hypot(right, down);
    const point way = pointer_way(app, going);
    return length > 0 ? (way.x * right + way.y * down) / length * degrees_a_point : 0;
}

static vector measure_scale(const drag *going, double factor, bool snaps) {
    factor = snaps ? fmax(snapped(factor, scale_step), scale_step) : fmax(factor, least_factor);
    return scaled(going->stays_uniform ? (vector){1, 1, 1} : axis_vector(going->held.axis), factor - 1);
}

/// The amount stays as it is while the pointer is past the horizon of the handle's line or plane.
static vector measure(const studio *app, const drag *going, bool snaps) {
    const handle held = going->held;
    const vector axis = going->start.axes[held.axis];
    const point way = pointer_way(app, going);
    const double turn_step = snaps ? turn_step_degrees : 0;
    if (way.x == 0 && way.y == 0) return (vector){0};
    if (held.kind == HUB) return measure_scale(going, exp2((way.x - way.y) / points_to_double), snaps);
    if (held.kind == RING && fabs(dot(axis, going->start.to_eye)) < least_ring_sine)
        return scaled(axis_vector(held.axis), snapped(measure_turn_edge_on(app, going), turn_step));

    vector from, to;
    if (!locate(app, going, going->pointer, &from) || !locate(app, going, app->input.pointer, &to))
        return going->amount;
    if (held.kind == KNOB) return measure_scale(going, 1 + dot(minus(to, from), axis) / going->start.size, snaps);
    if (held.kind != RING) return measure_move(going, minus(to, from), snaps ? going->voxel : 0);
    const double degrees = atan2(dot(cross(from, to), axis), dot(from, to)) / RADIANS_PER_DEGREE;
    return scaled(axis_vector(held.axis), snapped(degrees, turn_step));
}

static karst_transform dragged_transform(const drag *going) {
    karst_transform local = going->local;
    vector in_world = {0};
    for (int axis = 0; axis < 3; axis++)
        in_world = plus(in_world, scaled(going->start.axes[axis], part_of(going->amount, axis)));
    if (going->start.tool == ACTION_MOVE_TOOL) {
        local.position = plus(local.position, offset_from_world(&going->parent, in_world));
    } else if (going->start.tool == ACTION_ROTATE_TOOL) {
        const vector axis = turned(in_world, reversed(going->parent.rotation));
        local.rotation = combined(karst_quat_turn(axis, length_of(going->amount)), local.rotation);
    } else {
        local.scale = times(local.scale, plus(going->amount, (vector){1, 1, 1}));
    }
    return local;
}

karst_status drag_follow(studio *app, drag *going, bool snaps) {
    const vector amount = measure(app, going, snaps);
    if (length_of(minus(amount, going->amount)) == 0) return KARST_OK;
    going->amount = amount;
    const karst_transform local = dragged_transform(going);
    const karst_status status = karst_entity_set_transform(document_scene(&app->document), going->entity, &local);
    document_touch(&app->document);
    return status;
}

const char *drag_text(const drag *going) {
    const vector amount = going->amount;
    const double along = part_of(amount, going->held.axis);
    if (going->start.tool == ACTION_MOVE_TOOL)
        return formatted("Move by %.5g, %.5g, %.5g", amount.x, amount.y, amount.z);
    if (going->start.tool == ACTION_ROTATE_TOOL) return formatted("Rotate by %.4g°", along);
    const bool is_forced = going->stays_uniform && going->held.kind == KNOB;
    return formatted("Scale by %.3g%s", along + 1, is_forced ? " on all axes, as voxels stay cubes" : "");
}
