// Marks the entities that show no grid: a dot at the origin, and the shape of a box or ball collider.
#include "marks.h"

#include "branch.h"
#include "space.h"

#include <karst/physics.h>
#include <stdlib.h>

static const uint32_t dot_color = 0xFFD8DEE9U, collider_color = 0xFF6FE3C4U;
static const float dot_radius = 3.5F, pick_radius = 8;

typedef struct mark {
    karst_entity entity;
    karst_transform world;
    karst_shape shape; ///< KARST_SHAPE_VOXELS for none.
    vector center;     ///< In the entity's space.
    vector half;       ///< Of a box's sides there. A ball has its radius in the world in each.
} mark;

static mark mark_of(const karst_scene *scene, karst_entity entity, karst_transform world) {
    karst_collider collider = {.struct_size = sizeof collider};
    (void)karst_entity_collider(scene, entity, &collider);
    const double radius = collider.radius * fmax(fabs(world.scale.x), fmax(fabs(world.scale.y), fabs(world.scale.z)));
    const vector half =
        collider.shape == KARST_SHAPE_BALL ? (vector){radius, radius, radius} : scaled(collider.size, 0.5);
    return (mark){entity, world, collider.shape, collider.center, half};
}

void marks_free(marks *set) {
    free(set->all);
    *set = (marks){0};
}

static karst_status gather(const karst_scene *scene, marks *set) {
    const size_t limit = karst_scene_index_limit(scene);
    karst_transform *worlds = malloc(limit * sizeof *worlds);
    bool *is_hidden = calloc(limit, sizeof *is_hidden);
    set->all = malloc(limit * sizeof *set->all);
    const bool has_room = worlds && is_hidden && set->all;
    const karst_status status = has_room ? karst_scene_world_transforms(scene, worlds, limit) : KARST_ERROR_MEMORY;
    for (karst_entity each = {0}; status == KARST_OK && (each = karst_scene_next(scene, each)).id;) {
        const karst_entity_info info = facts_of(scene, each);
        const size_t index = karst_entity_index(each);
        is_hidden[index] = !info.enabled || (info.parent.id && is_hidden[karst_entity_index(info.parent)]);
        if (!is_hidden[index] && !grid_shown_by(scene, each).grid.id)
            set->all[set->count++] = mark_of(scene, each, worlds[index]);
    }
    free(is_hidden);
    free(worlds);
    return status;
}

/// Keeps the nearest that are in front of the eye, in order. Few get as far as being sorted in.
static void choose_nearest(marks *set) {
    const vector forward = lens_axes_of(&set->camera).forward;
    double distances[MOST_MARKS_SHOWN];
    set->shown_count = 0;
    // Scenes are often built row by row, and that order could make each mark the nearest yet. A prime stride mixes it.
    const size_t stride = set->count % 7919 ? 7919 : 1;
    for (size_t i = 0, next = 0; i < set->count; i++, next = (next + stride) % set->count) {
        const mark *each = &set->all[next];
        const vector offset = minus(each->world.position, set->camera.eye);
        const double distance = dot(offset, offset);
        const bool is_full = set->shown_count == MOST_MARKS_SHOWN;
        if (is_full && distance >= distances[MOST_MARKS_SHOWN - 1]) continue;
        if (dot(offset, forward) <= 0 && each->shape == KARST_SHAPE_VOXELS) continue;
        size_t place = is_full ? MOST_MARKS_SHOWN - 1 : set->shown_count++;
        for (; place > 0 && distances[place - 1] > distance; place--) {
            distances[place] = distances[place - 1];
            set->shown[place] = set->shown[place - 1];
        }
        distances[place] = distance;
        set->shown[place] = each;
    }
}

void marks_update(studio *app, marks *set) {
    const bool is_stale = is_due_for_a_walk(app, set->revision);
    if (is_stale) {
        marks_free(set);
        set->revision = app->document.revision;
        studio_check(app, gather(document_scene(&app->document), set));
    }
    const double moved =
        length_of(minus(set->camera.eye, app->camera.eye)) + length_of(minus(set->camera.target, app->camera.target));
    // Among many, the choice waits for the camera to stop, which the frames after its last event see.
    const bool can_wait = set->count > 64 * MOST_MARKS_SHOWN && app->input.quiet_frames == 0;
    if (!is_stale && (moved == 0 || can_wait)) return;
    set->camera = app->camera;
    choose_nearest(set);
}

static void draw_mark(const studio *app, const mark *each, bool is_selected) {
    const uint32_t color = is_selected ? SELECTION_COLOR : collider_color;
    if (each->shape == KARST_SHAPE_BOX)
        draw_box(app, &each->world, (karst_dbox){minus(each->center, each->half), plus(each->center, each->half)},
                 color, 1);
    if (each->shape == KARST_SHAPE_BALL)
        draw_ball(app, to_world(&each->world, each->center), each->half.x, each->world.rotation, color);
    point at;
    if (!lens_project(app, each->world.position, &at) || !rect_holds(app->picture, at)) return;
    gui_draw_circle(at, dot_radius + 1.5F, GUI_PAPER, 0);
    gui_draw_circle(at, dot_radius, is_selected ? SELECTION_COLOR : dot_color, 0);
    gui_mark(formatted("Mark/%s", facts_of(document_scene(&app->document), each->entity).name), "",
             (rect){at.x - pick_radius, at.y - pick_radius, 2 * pick_radius, 2 * pick_radius});
}

void marks_draw(const studio *app, const marks *set) {
    const karst_scene *scene = document_scene(&app->document);
    const karst_entity selected = app->document.selected;
    for (size_t i = set->shown_count; i-- > 0;) {
        if (set->shown[i]->entity.id != selected.id) draw_mark(app, set->shown[i], false);
    }
    if (!selected.id) return;
    const mark own = mark_of(scene, selected, space_of(scene, selected));
    draw_mark(app, &own, true);
}

/// These two give infinity for a miss, and for a ray from inside, from where all else could never be picked.
static double distance_to_ball(karst_ray ray, const mark *ball) {
    const vector offset = minus(to_world(&ball->world, ball->center), ray.origin);
    const double along = dot(offset, direction_of(ray));
    const double depth = ball->half.x * ball->half.x - (dot(offset, offset) - along * along);
    return depth >= 0 && along > sqrt(depth) ? along - sqrt(depth) : INFINITY;
}

static double distance_to_box(karst_ray ray, const mark *box) {
    const vector origin = minus(offset_from_world(&box->world, minus(ray.origin, box->world.position)), box->center);
    const vector direction = offset_from_world(&box->world, direction_of(ray));
    double entry = -INFINITY, leaving = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double start = part_of(origin, axis), pace = part_of(direction, axis), half = part_of(box->half, axis);
        if (pace == 0 && fabs(start) > half) return INFINITY;
        if (pace == 0) continue;
        entry = fmax(entry, (-copysign(half, pace) - start) / pace);
        leaving = fmin(leaving, (copysign(half, pace) - start) / pace);
    }
    return entry > 0 && entry <= leaving ? entry : INFINITY;
}

karst_entity marks_pick(const studio *app, const marks *set, point at) {
    const karst_ray ray = lens_ray(app, at);
    karst_scene_hit nearest = lens_pick(app, at);
    for (size_t i = 0; i < set->shown_count; i++) {
        const mark *each = set->shown[i];
        point dot_at;
        if (lens_project(app, each->world.position, &dot_at) && hypotf(dot_at.x - at.x, dot_at.y - at.y) <= pick_radius)
            return each->entity;
        if (each->shape == KARST_SHAPE_VOXELS) continue;
        const double distance = (each->shape == KARST_SHAPE_BOX ? distance_to_box : distance_to_ball)(ray, each);
        if (distance < nearest.distance) nearest = (karst_scene_hit){.entity = each->entity, .distance = distance};
    }
    return nearest.entity;
}
