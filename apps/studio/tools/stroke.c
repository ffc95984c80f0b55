// Turns the pointer's way into edits.
#include "stroke.h"

#include "branch.h"
#include "palette/palette.h"

/// One point of the window may span this many times more of a surface that slants away. Past that, the pointer has
/// crossed an edge to something farther off, and the air between is not bridged.
static const double steepest_slant = 12;

vector target_of(const brush *tool, surface at) {
    return plus(vector_of(at.cell), scaled(normal_of(at), tool->mode == ACTION_ADD));
}

static karst_box box_between(vector a, vector b) {
    return (karst_box){cell_at((vector){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)}),
                       cell_at((vector){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)})};
}

/// From a box's base to its far layer. It is added out of the face, and carved or painted into it.
static double rise_of(const brush *tool) { return (tool->mode == ACTION_ADD ? 1 : -1) * (tool->height - 1); }

stamp stamp_at(const brush *tool, surface at) {
    const vector target = target_of(tool, at), reach = {tool->radius, tool->radius, tool->radius};
    if (tool->mode == ACTION_PICK || tool->shape == ACTION_VOXEL_BRUSH)
        return (stamp){box_between(target, target), false};
    if (tool->shape == ACTION_BALL_BRUSH) return (stamp){box_between(minus(target, reach), plus(target, reach)), true};
    return (stamp){box_between(target, plus(target, scaled(normal_of(at), rise_of(tool)))), false};
}

static karst_grid *grid_of(const studio *app, const stroke *going) {
    const karst_scene *scene = document_scene(&app->document);
    return karst_scene_grid(scene, grid_shown_by(scene, going->aimed.entity).grid);
}

/// A box between two cells or, for the ball brush, all that a ball covers on its way between them.
static karst_status fill(studio *app, stroke *going, const brush *tool, karst_ivec3 from, karst_ivec3 to) {
    karst_edit_report report = {.struct_size = sizeof report};
    const karst_edit_desc *rules =
        KARST_DESC(karst_edit_desc, .mode = tool->mode == ACTION_ADD ? KARST_EDIT_INTO_AIR : KARST_EDIT_PAINT,
                   .flags = KARST_EDIT_CLIP, .report = &report);
    karst_grid *grid = grid_of(app, going);
    const karst_status status =
        tool->shape == ACTION_BALL_BRUSH
            ? karst_grid_fill_capsule(grid, from, to, ball_reach(tool->radius), going->value, rules)
            : karst_grid_fill_box(grid, from, to, going->value, rules);
    going->is_clipped |= report.clipped != 0;
    if (!report.changed && !report.uncounted) return status;
    going->has_changed = true;
    document_touch(&app->document);
    return status;
}

static double cells_apart(vector a, vector b) { return fmax(fabs(a.x - b.x), fmax(fabs(a.y - b.y), fabs(a.z - b.z))); }

static karst_status sweep(studio *app, stroke *going, const brush *tool, vector from, vector to) {
    if (tool->shape == ACTION_BALL_BRUSH) return fill(app, going, tool, cell_at(from), cell_at(to));
    const int steps = (int)fmax(cells_apart(from, to), 1);
    karst_status status = KARST_OK;
    for (int i = 1; i <= steps && status == KARST_OK; i++) {
        const vector at = plus(from, scaled(minus(to, from), (double)i / steps));
        const karst_ivec3 cell = cell_at(plus(at, (vector){0.5, 0.5, 0.5}));
        status = fill(app, going, tool, cell, cell);
    }
    return status;
}

static bool are_joined(const studio *app, const stroke *going, vector from, vector to) {
    const karst_transform *space = &going->aimed.space;
    return cells_apart(from, to) <= 1 + steepest_slant * lens_scale(app, to_world(space, to)) / space->scale.x;
}

static karst_ray ray_in_cells(const studio *app, const stroke *going, point at) {
    return ray_from_world(&going->aimed.space, lens_ray(app, at));
}

/// Aims through every point between the pointer's last place and this, however fast it went. A ball is swept in
/// stretches of a quarter of its radius, which follow the surface closely and cost far less than one at each cell.
static karst_status follow_trail(studio *app, stroke *going, const brush *tool) {
    const point from = going->pointer, way = {app->input.pointer.x - from.x, app->input.pointer.y - from.y};
    const int steps = (int)ceilf(fmaxf(fabsf(way.x), fabsf(way.y)));
    const double stretch = tool->shape == ACTION_BALL_BRUSH ? fmax(tool->radius / 4.0, 1) : 1;
    vector last = target_of(tool, going->aimed.at), swept = last;
    karst_status status = KARST_OK;
    for (int i = 1; i <= steps && status == KARST_OK; i++) {
        const point at = {from.x + way.x * (float)i / (float)steps, from.y + way.y * (float)i / (float)steps};
        const bool was_on = going->aimed.at.face;
        going->aimed.at = rect_holds(app->picture, at)
                              ? surface_of_grid(going->frozen, ray_in_cells(app, going, at), going->plane)
                              : (surface){0};
        if (!going->aimed.at.face) continue;
        const vector next = target_of(tool, going->aimed.at);
        if (!was_on || !are_joined(app, going, last, next)) {
            if (cells_apart(swept, last) > 0) status = sweep(app, going, tool, swept, last);
            if (status == KARST_OK) status = sweep(app, going, tool, next, next);
            swept = next;
        } else if (cells_apart(swept, next) >= stretch) {
            status = sweep(app, going, tool, swept, next);
            swept = next;
        }
        last = next;
    }
    going->covered = stamp_at(tool, going->aimed.at);
    return status == KARST_OK && cells_apart(swept, last) > 0 ? sweep(app, going, tool, swept, last) : status;
}

/// How many cells the pointer has gone along the normal since the pull began. Where the normal points at the eye, up
/// the window stands for out.
static double pulled_cells(const studio *app, const stroke *going) {
    const karst_transform *space = &going->aimed.space;
    const vector corner = plus(vector_of(going->aimed.at.cell), (vector){0.5, 0.5, 0.5}),
                 normal = normal_of(going->plane);
    const karst_ray first = ray_in_cells(app, going, going->pull_start);
    double from = 0, to = 0;
    if (fabs(dot(direction_of(first), normal)) < 0.95 && nearest_on_line(first, corner, normal, &from) &&
        nearest_on_line(ray_in_cells(app, going, app->input.pointer), corner, normal, &to))
        return round(to - from);
    return round((going->pull_start.y - app->input.pointer.y) * lens_scale(app, to_world(space, corner)) /
                 space->scale.x);
}

static void size_box(const studio *app, stroke *going, const brush *tool) {
    if (!going->is_pulling) {
        const surface corner = surface_in_plane(ray_in_cells(app, going, app->input.pointer), going->plane);
        // A shaped block is hit off its cell's face, so the plane only counts once the pointer has moved.
        const bool has_moved = app->input.pointer.x != going->pointer.x || app->input.pointer.y != going->pointer.y;
        if (corner.face && has_moved) going->aimed.at = corner;
        going->pull_start = app->input.pointer;
        going->is_pulling = app->input.modifiers & WITH_SHIFT;
    }
    const double rise = rise_of(tool) + (going->is_pulling ? pulled_cells(app, going) : 0);
    going->covered.box = box_between(target_of(tool, going->plane),
                                     plus(target_of(tool, going->aimed.at), scaled(normal_of(going->plane), rise)));
}

karst_status stroke_begin(studio *app, stroke *going, const brush *tool, aim aimed) {
    *going =
        (stroke){.aimed = aimed, .plane = aimed.at, .pointer = app->input.pointer, .covered = stamp_at(tool, aimed.at)};
    karst_status status = karst_grid_freeze(grid_of(app, going), &going->frozen);
    if (status == KARST_OK && tool->mode != ACTION_CARVE)
        status = palette_value(app, grid_of(app, going), &going->value);
    if (status != KARST_OK || tool->shape == ACTION_BOX_BRUSH || !aimed.at.face) return status;
    return sweep(app, going, tool, target_of(tool, aimed.at), target_of(tool, aimed.at));
}

karst_status stroke_follow(studio *app, stroke *going, const brush *tool) {
    karst_status status = KARST_OK;
    if (tool->shape == ACTION_BOX_BRUSH) {
        size_box(app, going, tool);
    } else {
        status = follow_trail(app, going, tool);
    }
    going->pointer = app->input.pointer;
    return status;
}

karst_status stroke_finish(studio *app, stroke *going, const brush *tool) {
    const karst_box box = going->covered.box;
    return tool->shape == ACTION_BOX_BRUSH ? fill(app, going, tool, box.min, box.max) : KARST_OK;
}

void stroke_free(stroke *going) {
    karst_grid_destroy(going->frozen);
    *going = (stroke){0};
}
