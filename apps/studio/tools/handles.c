// Lays handles out as lines in the window, which are both drawn and picked.
#include "handles.h"

enum { RING_SIDES = 72, MOST_HANDLES = 6 };

static const double arrow_points = 90;
static const float reach = 8, hub_half = 7, knob_half = 5;
static const uint32_t axis_colors[3] = {0xFFF2545BU, 0xFF6BD45AU, 0xFF4D9DFFU};
static const uint32_t lit_color = 0xFFFFE94DU, edge_color = 0x90000000U;

/// Below these sines of the angle at which it is seen, a handle could not be dragged steadily, and is left out.
static const double least_arrow_sine = 0.2, least_plane_sine = 0.2;

/// Where a plane's square starts and ends, in arrows.
static const double plane_near = 0.28, plane_far = 0.52;

typedef struct figure {
    handle which;
    point points[RING_SIDES + 1];
    vector positions[RING_SIDES + 1];
    int count;
} figure;

bool gizmo_of(const studio *app, action tool, bool is_local, gizmo *made) {
    const karst_transform world = space_of(document_scene(&app->document), app->document.selected);
    const bool is_flat = app->camera.projection == KARST_ORTHOGRAPHIC;
    *made = (gizmo){.tool = tool, .origin = world.position, .size = arrow_points * lens_scale(app, world.position)};
    if (!app->document.selected.id || !(made->size > 0)) return false;
    made->to_eye = unit(minus(app->camera.eye, is_flat ? app->camera.target : world.position));
    for (int axis = 0; axis < 3; axis++) {
        const bool is_turned = is_local || tool == ACTION_SCALE_TOOL;
        made->axes[axis] = is_turned ? turned(axis_vector(axis), world.rotation) : axis_vector(axis);
    }
    return true;
}

/// `offset` is in arrows.
static void add_point(const studio *app, const gizmo *shown, vector offset, figure *laid) {
    laid->positions[laid->count] = plus(shown->origin, scaled(offset, shown->size));
    laid->count += lens_project(app, laid->positions[laid->count], &laid->points[laid->count]);
}

/// Only the half that is nearer the eye, unless it faces the eye.
static void lay_ring(const studio *app, const gizmo *shown, vector across, vector up, figure *laid) {
    const double nearest = atan2(dot(up, shown->to_eye), dot(across, shown->to_eye));
    const bool is_whole = fabs(dot(cross(across, up), shown->to_eye)) > 0.9;
    const double sweep = (is_whole ? 360 : 200) * RADIANS_PER_DEGREE;
    for (int i = 0; i <= RING_SIDES; i++) {
        const double angle = nearest + sweep * ((double)i / RING_SIDES - 0.5);
        add_point(app, shown, plus(scaled(across, cos(angle)), scaled(up, sin(angle))), laid);
    }
}

/// In the quarter that faces the eye.
static void lay_plane(const studio *app, const gizmo *shown, vector across, vector up, figure *laid) {
    across = scaled(across, copysign(1, dot(across, shown->to_eye) + 1e-6));
    up = scaled(up, copysign(1, dot(up, shown->to_eye) + 1e-6));
    for (int i = 0; i < 5; i++) {
        const double x = i == 1 || i == 2 ? plane_far : plane_near, y = i == 2 || i == 3 ? plane_far : plane_near;
        add_point(app, shown, plus(scaled(across, x), scaled(up, y)), laid);
    }
    if (laid->count < 5) laid->count = 0;
}

/// One that is left out has no points.
static figure lay_out(const studio *app, const gizmo *shown, handle which) {
    figure laid = {.which = which};
    const vector axis = shown->axes[which.axis];
    const vector across = shown->axes[(which.axis + 1) % 3], up = shown->axes[(which.axis + 2) % 3];
    if (which.kind == HUB) add_point(app, shown, (vector){0}, &laid);
    if (which.kind == RING) lay_ring(app, shown, across, up, &laid);
    if (which.kind == PLANE && fabs(dot(axis, shown->to_eye)) >= least_plane_sine)
        lay_plane(app, shown, across, up, &laid);
    if ((which.kind == ARROW || which.kind == KNOB) && length_of(cross(axis, shown->to_eye)) >= least_arrow_sine) {
        add_point(app, shown, scaled(axis, 0.15), &laid);
        add_point(app, shown, axis, &laid);
        if (laid.count < 2) laid.count = 0;
    }
    return laid;
}

/// A tool's handles, and then none.
static handle handle_of(action tool, int index) {
    if (tool == ACTION_MOVE_TOOL) return (handle){index < 3 ? PLANE : ARROW, index % 3};
    if (index < 3) return (handle){tool == ACTION_ROTATE_TOOL ? RING : KNOB, index};
    return (handle){index == 3 && tool == ACTION_SCALE_TOOL ? HUB : NO_HANDLE, 0};
}

static float distance_to_segment(point at, point from, point to) {
    const float x = to.x - from.x, y = to.y - from.y, square = x * x + y * y;
    const float along = square > 0 ? fminf(1, fmaxf(0, ((at.x - from.x) * x + (at.y - from.y) * y) / square)) : 0;
    return hypotf(at.x - from.x - along * x, at.y - from.y - along * y);
}

static float distance_to(const figure *laid, point at) {
    if (laid->count == 1) return distance_to_segment(at, laid->points[0], laid->points[0]) - hub_half;
    float nearest = INFINITY;
    int on_left = 0;
    for (int i = 1; i < laid->count; i++) {
        const point from = laid->points[i - 1], to = laid->points[i];
        nearest = fminf(nearest, distance_to_segment(at, from, to));
        on_left += (to.x - from.x) * (at.y - from.y) > (to.y - from.y) * (at.x - from.x);
    }
    return laid->which.kind == PLANE && laid->count > 0 && on_left % 4 == 0 ? 0 : nearest;
}

handle gizmo_pick(const studio *app, const gizmo *shown, point at) {
    handle found = {0};
    float nearest = reach;
    for (int i = 0; i < MOST_HANDLES; i++) {
        const figure laid = lay_out(app, shown, handle_of(shown->tool, i));
        const float distance = distance_to(&laid, at);
        if (distance >= nearest) continue;
        nearest = distance;
        found = laid.which;
    }
    return found;
}

vector ring_point_near(const studio *app, const gizmo *shown, int axis, point at) {
    const figure laid = lay_out(app, shown, (handle){RING, axis});
    int best = 0;
    for (int i = 1; i < laid.count; i++) {
        const point each = laid.points[i], kept = laid.points[best];
        if (hypotf(each.x - at.x, each.y - at.y) < hypotf(kept.x - at.x, kept.y - at.y)) best = i;
    }
    return laid.positions[best];
}

static rect square_at(point middle, float half) { return (rect){middle.x - half, middle.y - half, 2 * half, 2 * half}; }

static void draw_tip(point from, point to, uint32_t color) {
    const float length = hypotf(to.x - from.x, to.y - from.y), x = (to.x - from.x) / length,
                y = (to.y - from.y) / length;
    const point corners[] = {{to.x + 8 * x, to.y + 8 * y},
                             {to.x - 7 * x - 6 * y, to.y - 7 * y + 6 * x},
                             {to.x - 7 * x + 6 * y, to.y - 7 * y - 6 * x}};
    gui_draw_polygon(corners, 3, color);
}

static void draw_figure(const studio *app, const figure *laid, uint32_t color) {
    const handle_kind kind = laid->which.kind;
    const point *points = laid->points;
    const float thickness = kind == PLANE ? 1.5F : 3;
    if (kind == PLANE) draw_quad(app, laid->positions, color & 0x70FFFFFFU);
    for (int i = 1; i < laid->count; i++) gui_draw_line(points[i - 1], points[i], edge_color, thickness + 2);
    for (int i = 1; i < laid->count; i++) gui_draw_line(points[i - 1], points[i], color, thickness);
    if (kind == ARROW) draw_tip(points[0], points[1], color);
    if (kind != KNOB && kind != HUB) return;
    const float half = kind == HUB ? hub_half : knob_half;
    gui_draw_rect(square_at(points[laid->count - 1], half + 1), edge_color, 2);
    gui_draw_rect(square_at(points[laid->count - 1], half), color, 2);
}

/// Lists it at a point where a press takes hold of it.
static void mark_figure(const figure *laid, bool is_lit) {
    static const char *const axes[] = {"X", "Y", "Z"}, *const planes[] = {"YZ", "XZ", "XY"};
    const handle which = laid->which;
    const point *points = laid->points;
    point at = points[which.kind == RING ? laid->count * 2 / 5 : laid->count - 1];
    if (which.kind == PLANE) at = (point){(points[0].x + points[2].x) / 2, (points[0].y + points[2].y) / 2};
    const char *name = (which.kind == PLANE ? planes : axes)[which.axis];
    gui_mark(formatted("Handle/%s", which.kind == HUB ? "All" : name), is_lit ? "lit" : "", square_at(at, reach));
}

void gizmo_draw(const studio *app, const gizmo *shown, handle lit, bool is_held) {
    for (int i = 0; i < MOST_HANDLES; i++) {
        const handle each = handle_of(shown->tool, i);
        const bool is_lit = each.kind == lit.kind && each.axis == lit.axis;
        const figure laid = lay_out(app, shown, each);
        if (laid.count == 0 || (is_held && !is_lit)) continue;
        const uint32_t color = each.kind == HUB ? GUI_INK : axis_colors[each.axis];
        draw_figure(app, &laid, is_lit ? lit_color : color);
        mark_figure(&laid, is_lit);
    }
}
