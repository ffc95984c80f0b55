// What a pointer aims at, and where a block would be built there.
#include "base/array.h"
#include "base/desc.h"
#include "base/error.h"
#include "scene/instance.h"
#include "scene/scene.h"
#include "voxel/block_table.h"

#include <karst/place.h>

enum { MOST_LIQUID_CELLS = 4096 };

static karst_status check_flags(uint32_t flags) {
    if (!(flags & ~(uint32_t)KARST_AIM_AT_LIQUIDS)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the flags are %#x; only KARST_AIM_AT_LIQUIDS is known", flags);
}

static bool is_passed(const karst_grid *grid, karst_voxel value, uint32_t flags) {
    return !(flags & KARST_AIM_AT_LIQUIDS) && block_flags(grid->blocks, value) & KARST_BLOCK_LIQUID;
}

static bool gives_way(const karst_grid *grid, karst_voxel value) {
    return value == KARST_AIR || block_flags(grid->blocks, value) & (KARST_BLOCK_NO_COLLISION | KARST_BLOCK_LIQUID);
}

static karst_status aim_of(const karst_grid *grid, const karst_hit *hit, karst_aim *aim) {
    const karst_ivec3 out = gives_way(grid, hit->value) ? (karst_ivec3){0, 0, 0} : karst_face_normal(hit->face);
    const karst_ivec3 build = {hit->cell.x + out.x, hit->cell.y + out.y, hit->cell.z + out.z};
    const region cell = region_between(build, build);
    karst_voxel there;
    TRY(karst_grid_read(grid, (karst_box){build, build}, &there, 1));
    *aim = (karst_aim){.cell = hit->cell,
                       .value = hit->value,
                       .face = hit->face,
                       .build = build,
                       .can_build = region_contains(&grid->extent, &cell) && gives_way(grid, there),
                       .distance = hit->distance};
    return KARST_OK;
}

/// Where a ray leaves a cell that it passes through: exactly on that face, and inside the cell on the other axes. Gives
/// the distance from the ray's origin.
static double leave_cell(const karst_ray *ray, karst_ivec3 cell, dvec3 *exit) {
    const dvec3 along = dvec3_unit(dvec3_of_vec3(ray->direction)), corner = dvec3_of_ivec3(cell);
    double planes[3], at[3], distance = INFINITY;
    uint32_t crossed = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double speed = dvec3_axis(along, axis);
        planes[axis] = dvec3_axis(corner, axis) + (speed > 0);
        const double time = speed != 0 ? (planes[axis] - dvec3_axis(ray->origin, axis)) / speed : INFINITY;
        if (time < distance) distance = time, crossed = axis;
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double margin = 0x1p-20, low = dvec3_axis(corner, axis);
        const double reached = dvec3_axis(ray->origin, axis) + dvec3_axis(along, axis) * distance;
        at[axis] = axis == crossed ? planes[axis] : MIN(MAX(reached, low + margin), low + 1 - margin);
    }
    *exit = (dvec3){at[0], at[1], at[2]};
    return distance;
}

karst_status karst_grid_aim(const karst_grid *grid, const karst_ray *ray, uint32_t flags, karst_aim *aim) {
    REQUIRE(ray);
    REQUIRE(aim);
    TRY(check_flags(flags));
    karst_ray rest = *ray;
    double passed = 0;
    for (uint32_t cells = 0; cells <= MOST_LIQUID_CELLS; cells++) {
        karst_hit hit;
        TRY(karst_grid_raycast(grid, &rest, &hit));
        if (!hit.value) break;
        hit.distance += passed;
        if (!is_passed(grid, hit.value, flags)) return aim_of(grid, &hit, aim);
        passed = leave_cell(ray, hit.cell, &rest.origin);
        if (ray->max_distance == 0) continue;
        rest.max_distance = (float)((double)ray->max_distance - passed);
        if (!(rest.max_distance > 0)) break;
    }
    *aim = (karst_aim){.distance = INFINITY};
    return KARST_OK;
}

typedef struct scene_aimer {
    const karst_scene *scene;
    const karst_ray *ray;
    uint32_t flags;
    karst_query_desc asked;
    ARRAY(karst_entity) waded; ///< Those that have been aimed through their liquids, and need no more rays.
    karst_aim best;
} scene_aimer;

static bool is_left_to_try(void *user, karst_entity entity) {
    const scene_aimer *job = user;
    for (size_t i = 0; i < job->waded.count; i++) {
        if (job->waded.items[i].id == entity.id) return false;
    }
    return !job->asked.filter || job->asked.filter(job->asked.user, entity);
}

static karst_status aim_through(const scene_aimer *job, const instance *shown, karst_aim *aim) {
    const karst_ray local = {point_to_grid(shown, job->ray->origin),
                             vec3_of_dvec3(direction_to_grid(shown, dvec3_unit(dvec3_of_vec3(job->ray->direction)))),
                             (float)MIN((double)job->ray->max_distance / shown->size, 1e30)};
    TRY(karst_grid_aim(shown->grid, &local, job->flags, aim));
    aim->distance *= shown->size;
    return KARST_OK;
}

static karst_status aim_at_scene(scene_aimer *job) {
    karst_query_desc filtered = job->asked;
    filtered.struct_size = sizeof filtered;
    filtered.filter = is_left_to_try;
    filtered.user = job;
    for (bool is_liquid = true; is_liquid;) {
        karst_scene_hit hit;
        TRY(karst_scene_raycast(job->scene, job->ray, &hit, &filtered));
        if (hit.distance >= job->best.distance) break;
        const uint32_t slot = (uint32_t)karst_entity_index(hit.entity);
        const karst_placed_grid *placed = placed_at(job->scene, slot);
        const instance shown = kst_instance_at(&(pose){.world = kst_slot_world(job->scene, slot)}, hit.entity,
                                               karst_scene_grid(job->scene, placed->grid), placed->voxel_size);
        karst_aim aim;
        is_liquid = is_passed(shown.grid, hit.value, job->flags);
        TRY(is_liquid ? aim_through(job, &shown, &aim)
                      : aim_of(shown.grid, &(karst_hit){hit.cell, hit.value, hit.distance, hit.face, 0}, &aim));
        aim.entity = hit.entity;
        if (aim.distance < job->best.distance) job->best = aim;
        if (is_liquid) TRY(ARRAY_PUSH(&job->scene->allocator, &job->waded, hit.entity));
    }
    return KARST_OK;
}

karst_status karst_scene_aim(const karst_scene *scene, const karst_ray *ray, uint32_t flags, karst_aim *aim,
                             const karst_query_desc *desc) {
    REQUIRE(scene);
    REQUIRE(aim);
    TRY(check_flags(flags));
    scene_aimer job = {.scene = scene, .ray = ray, .flags = flags, .best.distance = INFINITY};
    TRY(DESC_READ(karst_query_desc, &job.asked, desc));
    const karst_status status = aim_at_scene(&job);
    ARRAY_FREE(&scene->allocator, &job.waded);
    if (status == KARST_OK) *aim = job.best;
    return status;
}
