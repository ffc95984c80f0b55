// Finds the grid and the face under the pointer.
#include "aim.h"

#include "branch.h"

#include <karst/world.h>

/// In cells. Near the horizon one pixel spans any distance, and a ray generates all the endless ground that it crosses.
static const float plane_reach = 8192, endless_reach = 1024;

static int32_t coordinate_at(double position) {
    return (int32_t)fmin(fmax(floor(position), -KARST_COORD_MAX), KARST_COORD_MAX);
}

karst_ivec3 cell_at(vector position) {
    return (karst_ivec3){coordinate_at(position.x), coordinate_at(position.y), coordinate_at(position.z)};
}

surface surface_in_plane(karst_ray ray, surface like) {
    if (!like.face) like = (surface){.cell.y = -1, .face = KARST_FACE_POS_Y};
    const vector normal = normal_of(like);
    const vector middle = plus(vector_of(like.cell), scaled(plus(normal, (vector){1, 1, 1}), 0.5));
    const double distance = distance_to_plane(ray, middle, normal);
    if (distance > plane_reach) return (surface){0};
    return (surface){cell_at(minus(point_along(ray, distance), scaled(normal, 0.5))), like.face, KARST_AIR};
}

surface surface_of_grid(const karst_grid *grid, karst_ray ray, surface like) {
    karst_hit hit = {0};
    const bool is_endless = karst_grid_generator(grid);
    ray.max_distance = is_endless ? endless_reach : 0;
    if (karst_grid_raycast(grid, &ray, &hit) == KARST_OK && hit.value) return (surface){hit.cell, hit.face, hit.value};
    return is_endless ? (surface){0} : surface_in_plane(ray, like);
}

static bool is_enabled(const karst_scene *scene, karst_entity entity) {
    while (entity.id && facts_of(scene, entity).enabled) entity = facts_of(scene, entity).parent;
    return !entity.id;
}

/// The entity whose ground plane stands in for a miss.
static karst_entity fallback_of(const karst_scene *scene, karst_entity selected) {
    if (grid_shown_by(scene, selected).grid.id && is_enabled(scene, selected)) return selected;
    karst_entity first = {0};
    (void)karst_scene_next_with(scene, &KARST_PLACED_GRID, 1, &first);
    return is_enabled(scene, first) ? first : (karst_entity){0};
}

static bool is_finite_grid(void *scene, karst_entity entity) {
    const karst_grid *grid = karst_scene_grid(scene, grid_shown_by(scene, entity).grid);
    return grid && !karst_grid_generator(grid);
}

/// Only finite grids are hit beyond `reach`.
static karst_scene_hit pick_within(karst_scene *scene, karst_ray ray, double reach) {
    karst_scene_hit hit;
    ray.max_distance = (float)reach;
    if (karst_scene_raycast(scene, &ray, &hit, NULL) == KARST_OK && hit.entity.id) return hit;
    ray.max_distance = 0;
    const karst_query_desc *finite = KARST_DESC(karst_query_desc, .filter = is_finite_grid, .user = scene);
    return karst_scene_raycast(scene, &ray, &hit, finite) == KARST_OK ? hit : (karst_scene_hit){0};
}

aim aim_through(const studio *app, point at) {
    karst_scene *scene = document_scene(&app->document);
    const karst_ray ray = lens_ray(app, at);
    const karst_entity fallback = fallback_of(scene, app->document.selected);
    aim found = {.entity = fallback, .space = cell_space_of(scene, fallback)};
    const bool is_finite = is_finite_grid(scene, fallback);
    if (is_finite) found.at = surface_in_plane(ray_from_world(&found.space, ray), (surface){0});
    if (is_finite && fallback.id == app->document.selected.id &&
        karst_grid_count(karst_scene_grid(scene, grid_shown_by(scene, fallback).grid)) == 0)
        return found;
    const karst_scene_hit hit =
        pick_within(scene, ray, endless_reach * (fallback.id && !is_finite ? found.space.scale.x : 1));
    return hit.entity.id ? (aim){hit.entity, cell_space_of(scene, hit.entity), {hit.cell, hit.face, hit.value}} : found;
}
