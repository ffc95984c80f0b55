// The component that holds boxes of water, and the public calls that sample water.
#include "physics/water.h"

#include "base/desc.h"
#include "base/error.h"
#include "physics/matter.h"
#include "scene/search.h"
#include "scene/type.h"

#include <inttypes.h>

static const ranged_field water_fields[] = {
    RANGED(karst_dbox, min, F64, 3, -KARST_COORD_MAX, KARST_COORD_MAX + 1.0),
    RANGED(karst_dbox, max, F64, 3, -KARST_COORD_MAX, KARST_COORD_MAX + 1.0),
};

const builtin_type kst_water_type = {"karst.water",          "water box",     sizeof(karst_dbox), .is_list = true,
                                     .fields = water_fields, .field_count = 2};

karst_status karst_entity_set_water(karst_scene *scene, karst_entity entity, const karst_dbox *boxes, size_t count) {
    uint32_t slot;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    if (count) REQUIRE(boxes);
    if (count && !placed_at(scene, slot))
        return FAIL(KARST_ERROR_ARGUMENT, "entity %" PRIu64 " shows no grid to hold water; an empty one will do",
                    entity.id);
    return kst_builtin_set(scene, &kst_water_type, slot, boxes, count);
}

karst_status karst_entity_water(const karst_scene *scene, karst_entity entity, karst_dbox *boxes, size_t capacity,
                                size_t *count) {
    uint32_t slot;
    REQUIRE(scene);
    REQUIRE(count);
    if (capacity) REQUIRE(boxes);
    TRY(kst_entity_slot(scene, entity, &slot));
    return kst_builtin_items(scene, &kst_water_type, slot, boxes, capacity, count);
}

static karst_status read_placing(const karst_grid_site *given, sited_grid *lone, const karst_grid *grid) {
    pose where = {.world = IDENTITY_TRANSFORM};
    const double voxel_size = given->voxel_size == 0 ? 1 : given->voxel_size;
    if (given->transform) TRY(kst_transform_read(&where.world, given->transform));
    const dvec3 scale = where.world.scale;
    if (!kst_scale_is_uniform(scale)) {
        return FAIL(KARST_ERROR_ARGUMENT, "the grid's scale is (%g, %g, %g); it must be uniform and positive", scale.x,
                    scale.y, scale.z);
    }
    if (!(voxel_size * scale.x >= 1e-9 && voxel_size * scale.x <= 1e9)) {
        return FAIL(KARST_ERROR_ARGUMENT, "the voxel size is %g after scaling; it must be from 1e-9 to 1e9",
                    voxel_size * scale.x);
    }
    lone->rotation = where.world.rotation;
    lone->placed = given->transform
                       ? kst_instance_at(&where, (karst_entity){0}, grid, voxel_size)
                       : (instance){.grid = grid, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, voxel_size, true, 0};
    return KARST_OK;
}

karst_status kst_sited_grid_read(sited_grid *lone, const karst_grid *grid, const karst_grid_site *site) {
    karst_grid_site given;
    TRY(DESC_READ(karst_grid_site, &given, site));
    TRY(read_placing(&given, lone, grid));
    if (given.water_count && !given.water) return FAIL(KARST_ERROR_ARGUMENT, "the site's water is NULL");
    for (size_t i = 0; i < given.water_count; i++) TRY(kst_builtin_check(&kst_water_type, &given.water[i]));
    lone->water = (waters){&lone->placed, given.water, given.water_count, !has_only_cubes(grid->blocks), NULL};
    return KARST_OK;
}

/// An entity's boxes of water, copied out of whatever layout the scene has.
typedef struct basin {
    instance placed;
    aabb bounds;
    size_t first, count;
} basin;

typedef struct sampler {
    const karst_allocator *allocator;
    const sited_grid *lone; ///< Or else all that follows.
    query asked;
    instance_list near;
    ARRAY(basin) basins;
    ARRAY(karst_dbox) boxes;
    span_array spans;
} sampler;

/// Notes the source if it wets the line's foot.
static karst_status add_source(sampler *job, const waters *source, const plumb_line *line, karst_entity *holder) {
    const size_t first = job->spans.count;
    const karst_entity own = source->placed->entity;
    TRY(kst_water_add_spans(job->allocator, source, line, &job->spans));
    for (size_t i = first; i < job->spans.count; i++) {
        if (job->spans.items[i].low == 0 && (!holder->id || slot_of(own) < slot_of(*holder))) *holder = own;
    }
    return KARST_OK;
}

static waters waters_of_basin(const sampler *job, const basin *held) {
    return (waters){&held->placed, job->boxes.items + held->first, held->count, false, NULL};
}

static karst_status find_spans(sampler *job, const plumb_line *line, karst_entity *holder) {
    job->spans.count = job->near.found.count = 0;
    if (job->lone) return add_source(job, &job->lone->water, line, holder);
    job->near.base.box = aabb_between(line->foot, dvec3_along(line->foot, line->up, line->length));
    TRY(kst_query_list(&job->asked, &job->near));
    for (size_t i = 0; i < job->near.found.count; i++) {
        const instance *shown = job->near.found.items[i].shown;
        TRY(add_source(job, &(waters){shown, .has_liquid = !has_only_cubes(shown->grid->blocks)}, line, holder));
    }
    for (size_t i = 0; i < job->basins.count; i++) {
        const waters source = waters_of_basin(job, &job->basins.items[i]);
        if (aabb_touch(&job->basins.items[i].bounds, &job->near.base.box)) TRY(add_source(job, &source, line, holder));
    }
    return KARST_OK;
}

/// Looks ever farther up, until the water ends.
static karst_status sample_point(sampler *job, dvec3 point, karst_water_sample *sample) {
    karst_water_sample found = {0};
    plumb_line line = {point, {0, 1, 0}, 1};
    do {
        line.length *= 4;
        TRY(find_spans(job, &line, &found.entity));
        kst_spans_join(&job->spans, &line);
        found.in_water = job->spans.count && job->spans.items[0].low == 0;
        found.depth = found.in_water ? job->spans.items[0].high : 0;
    } while (found.depth == line.length && line.length < 1e100);
    *sample = found;
    return KARST_OK;
}

static karst_status add_basin(sampler *job, const karst_scene *scene, uint32_t slot) {
    const karst_placed_grid *shown = placed_at(scene, slot);
    if (!shown || !slot_is_enabled(scene, slot)) return KARST_OK;
    basin held = {kst_instance_at(&(pose){.world = kst_slot_world(scene, slot)}, entity_in(scene, slot),
                                  kst_scene_grid(scene, shown->grid.id)->grid, shown->voxel_size),
                  .first = job->boxes.count};
    TRY(kst_builtin_items(scene, &kst_water_type, slot, NULL, 0, &held.count));
    TRY(ARRAY_RESERVE(job->allocator, &job->boxes, held.count));
    TRY(kst_builtin_items(scene, &kst_water_type, slot, job->boxes.items + held.first, held.count, &held.count));
    job->boxes.count += held.count;
    const waters source = waters_of_basin(job, &held);
    held.bounds = aabb_grow(kst_water_bounds(&source), held.placed.size);
    return ARRAY_PUSH(job->allocator, &job->basins, held);
}

static karst_status add_basins(sampler *job, const karst_scene *scene) {
    const size_t type = kst_type_index(scene, kst_water_type.name);
    if (type >= scene->components.count) return KARST_OK;
    const table *rows = &scene->components.items[type].rows;
    for (uint32_t slot = kst_table_next(rows, 1); slot != UINT32_MAX; slot = kst_table_next(rows, slot + 1))
        TRY(add_basin(job, scene, slot));
    return KARST_OK;
}

static karst_status sample_points(sampler *job, const dvec3 *points, size_t count, karst_water_sample *samples) {
    if (count && !(points && samples)) return FAIL(KARST_ERROR_ARGUMENT, "the points or the samples are NULL");
    for (size_t i = 0; i < count; i++) TRY(kst_check_point("point", points[i]));
    for (size_t i = 0; i < count; i++) TRY(sample_point(job, points[i], &samples[i]));
    return KARST_OK;
}

karst_status karst_scene_sample_water(const karst_scene *scene, const karst_dvec3 *points, size_t count,
                                      karst_water_sample *samples) {
    REQUIRE(scene);
    sampler job = {.allocator = &scene->allocator};
    TRY(kst_query_begin(&job.asked, scene, NULL));
    karst_status status = add_basins(&job, scene);
    if (status == KARST_OK) status = sample_points(&job, points, count, samples);
    ARRAY_FREE(job.allocator, &job.near.found);
    ARRAY_FREE(job.allocator, &job.basins);
    ARRAY_FREE(job.allocator, &job.boxes);
    ARRAY_FREE(job.allocator, &job.spans);
    return status;
}

karst_status karst_grid_sample_water(const karst_grid *grid, const karst_grid_site *site, const karst_dvec3 *points,
                                     size_t count, karst_water_sample *samples) {
    sited_grid lone;
    REQUIRE(grid);
    TRY(kst_sited_grid_read(&lone, grid, site));
    sampler job = {.allocator = grid_allocator(grid), .lone = &lone};
    const karst_status status = sample_points(&job, points, count, samples);
    ARRAY_FREE(job.allocator, &job.spans);
    return status;
}
