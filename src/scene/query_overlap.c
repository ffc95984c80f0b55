// Which voxels hold a point, and which entities have a voxel in a box or a ball.
#include "base/error.h"
#include "scene/search.h"

#include <karst/world.h>

/// An endless grid is asked for a chunk at a time, so that the first voxel found ends the search.
enum { MOST_GATHERED_CHUNKS = 65536, MOST_GENERATED_CHUNKS = 4096 };

/// Unlike karst_grid_get, this reports ground that cannot be loaded.
static karst_status read_cell(const karst_grid *grid, karst_hit *hit) {
    const region cell = region_between(hit->cell, hit->cell);
    if (!grid->endless) {
        hit->value = tree_get(&grid->state.tree, hit->cell);
    } else if (region_contains(&grid->extent, &cell)) {
        tree gathered;
        TRY(grid->endless->calls->gather(grid, &cell, &gathered));
        hit->value = tree_get(&gathered, hit->cell);
        kst_node_drop(grid->memory, gathered.root);
    }
    return KARST_OK;
}

typedef struct point_search {
    instance_search base;
    dvec3 point;
    karst_scene_hit hit;
} point_search;

static karst_status look_at_point(instance_search *self, const instance *shown) {
    point_search *search = (point_search *)self;
    if (slot_of(shown->entity) < slot_of(search->hit.entity)) return KARST_OK;
    karst_hit hit = {.cell = kst_cell_holding(point_to_grid(shown, search->point))};
    TRY(read_cell(shown->grid, &hit));
    if (hit.value) search->hit = kst_scene_hit(shown, &hit, 0);
    return KARST_OK;
}

karst_status karst_scene_voxel_at(const karst_scene *scene, karst_dvec3 point, karst_scene_hit *hit,
                                  const karst_query_desc *desc) {
    REQUIRE(hit);
    query asked;
    TRY(kst_check_point("point", point));
    TRY(kst_query_begin(&asked, scene, desc));
    point_search search = {{.box = aabb_between(point, point), .visit = look_at_point}, point, scene_miss()};
    TRY(kst_query_search(&asked, &search.base));
    *hit = search.hit;
    return KARST_OK;
}

/// A shape in a grid's space. Particular ones start with this struct.
typedef struct volume {
    region cells; ///< Around it.
    bool (*overlaps)(const struct volume *self, const aabb *cube);
} volume;

static bool node_overlaps(const volume *shape, node n, const place *at) {
    if (node_solid_value(n)) return true;
    for (uint64_t cells = node_mask(n) & region_touches(&shape->cells, at); cells;) {
        const uint32_t cell = take_bit(&cells);
        const place below = place_child(at, cell);
        const region covered = place_region(&below);
        const aabb cube = aabb_of_region(&covered);
        if (!shape->overlaps(shape, &cube)) continue;
        if (at->level == LEAF_LEVEL || node_overlaps(shape, node_child(n, cell), &below)) return true;
    }
    return false;
}

static bool place_overlaps(const volume *shape, const place *at) {
    const region covered = place_region(at);
    const aabb cube = aabb_of_region(&covered);
    return shape->overlaps(shape, &cube);
}

typedef struct ground_search {
    const karst_grid *grid;
    const volume *shape;
    uint32_t gathered, generated;
    bool found;
} ground_search;

static karst_status search_chunk(ground_search *search, const place *at) {
    const region cube = region_intersect(place_region(at), &search->grid->extent);
    const region wanted = region_intersect(cube, &search->shape->cells);
    karst_voxel value;
    search->generated += !karst_generator_uniform(karst_grid_generator(search->grid), box_of_region(&cube), 0, &value);
    const bool is_costly = search->generated > MOST_GENERATED_CHUNKS;
    if (++search->gathered > MOST_GATHERED_CHUNKS || is_costly) {
        return FAIL(KARST_ERROR_LIMIT,
                    "the shape has met only air in %d cubes of 64 voxels a side of an endless grid; use a smaller one",
                    is_costly ? MOST_GENERATED_CHUNKS : MOST_GATHERED_CHUNKS);
    }
    tree gathered;
    TRY(search->grid->endless->calls->gather(search->grid, &wanted, &gathered));
    search->found = node_overlaps(search->shape, kst_tree_find(&gathered, at), at);
    kst_node_drop(search->grid->memory, gathered.root);
    return KARST_OK;
}

/// Goes from the bottom up, since that is where ground is.
static karst_status search_ground(ground_search *search, const place *at) {
    if (!place_overlaps(search->shape, at)) return KARST_OK;
    if (at->level == SMALL_CHUNK_LEVEL) return search_chunk(search, at);
    const uint64_t touched = region_touches(&search->shape->cells, at);
    for (uint32_t y = 0; y < 4; y++) {
        for (uint64_t cells = touched & slabs_mask(1, y, y); cells && !search->found;) {
            const place below = place_child(at, take_bit(&cells));
            TRY(search_ground(search, &below));
        }
    }
    return KARST_OK;
}

static karst_status grid_overlaps(volume *shape, const karst_grid *grid, bool *overlaps) {
    const tree *loaded = &grid->state.tree;
    *overlaps = place_overlaps(shape, &loaded->at) && node_overlaps(shape, loaded->root, &loaded->at);
    if (*overlaps || !grid->endless) return KARST_OK;
    shape->cells = region_intersect(shape->cells, &grid->extent);
    if (region_is_empty(&shape->cells)) return KARST_OK;
    ground_search search = {.grid = grid, .shape = shape};
    const place top = place_around(shape->cells.min, MAX(place_holding(&shape->cells).level, SMALL_CHUNK_LEVEL));
    TRY(search_ground(&search, &top));
    *overlaps = search.found;
    return KARST_OK;
}

/// A box or a ball in the world.
typedef struct overlap_search {
    instance_list base;
    karst_status (*meets)(const struct overlap_search *self, const instance *shown, bool *met);
    dvec3 center;
    double radius;
} overlap_search;

typedef struct ball_volume {
    volume base;
    dvec3 center;
    double radius;
} ball_volume;

static bool ball_overlaps(const volume *self, const aabb *cube) {
    const ball_volume *ball = (const ball_volume *)self;
    double squares = 0;
    bool within = true; // Decides for a radius of 0.
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double center = dvec3_axis(ball->center, axis);
        const double outside = MAX(cube->min[axis] - center, center - cube->max[axis]);
        squares += outside > 0 ? outside * outside : 0;
        within &= outside < 0;
    }
    return within || squares < ball->radius * ball->radius;
}

static karst_status meets_ball(const overlap_search *search, const instance *shown, bool *met) {
    ball_volume ball = {
        {.overlaps = ball_overlaps}, point_to_grid(shown, search->center), search->radius / shown->size};
    const aabb around = aabb_grow(aabb_between(ball.center, ball.center), ball.radius);
    ball.base.cells = kst_region_of_aabb(&around);
    return grid_overlaps(&ball.base, shown->grid, met);
}

enum { MOST_SEPARATING_AXES = 15 };

/// Two boxes overlap unless one of their six axes, or of the nine across a pair of them, separates them.
typedef struct box_volume {
    volume base;
    uint32_t axis_count;
    dvec3 axes[MOST_SEPARATING_AXES]; ///< In the grid's space.
    interval covered[MOST_SEPARATING_AXES];
} box_volume;

static bool box_overlaps(const volume *self, const aabb *cube) {
    const box_volume *box = (const box_volume *)self;
    for (uint32_t i = 0; i < box->axis_count; i++) {
        const interval covered = aabb_along(cube, box->axes[i]);
        if (covered.high <= box->covered[i].low || covered.low >= box->covered[i].high) return false;
    }
    return true;
}

/// The axis is given in both spaces, so that neither box's own axes are rounded.
static void add_axis(box_volume *box, const aabb *from_origin, dvec3 in_world, dvec3 in_grid) {
    if (dvec3_dot(in_world, in_world) < 1e-18) return; // Across two parallel axes.
    box->axes[box->axis_count] = in_grid;
    box->covered[box->axis_count++] = aabb_along(from_origin, in_world);
}

static karst_status meets_box(const overlap_search *search, const instance *shown, bool *met) {
    // Cutting the box down to the grid's surroundings keeps the numbers small, however vast it is.
    const region surroundings = region_grow(*grid_span(shown->grid), 1);
    const aabb near = kst_instance_aabb(shown, &surroundings), cut = aabb_intersect(search->base.base.box, &near);
    const aabb from_origin =
        aabb_between(voxels_from_origin(shown, aabb_min(&cut)), voxels_from_origin(shown, aabb_max(&cut)));

    box_volume box = {.base.overlaps = box_overlaps};
    for (uint32_t axis = 0; axis < 3; axis++) add_axis(&box, &from_origin, shown->axes[axis], world_axis(axis));
    for (uint32_t axis = 0; axis < 3 && !shown->square; axis++) {
        const dvec3 in_grid = direction_to_grid(shown, world_axis(axis));
        add_axis(&box, &from_origin, world_axis(axis), in_grid);
        for (uint32_t other = 0; other < 3; other++) {
            add_axis(&box, &from_origin, dvec3_cross(world_axis(axis), shown->axes[other]),
                     dvec3_cross(in_grid, world_axis(other)));
        }
    }
    const aabb around = aabb_in_grid(shown, &from_origin);
    box.base.cells = kst_region_of_aabb(&around);
    return grid_overlaps(&box.base, shown->grid, met);
}

/// Lists the instances whose boxes the shape touches, and keeps those that it meets.
static karst_status list_met(const query *asked, overlap_search *search) {
    TRY(kst_query_list(asked, &search->base));
    found_instance *found = search->base.found.items;
    size_t kept = 0;
    for (size_t i = 0; i < search->base.found.count; i++) {
        bool met;
        TRY(search->meets(search, found[i].shown, &met));
        if (met) found[kept++] = found[i];
    }
    search->base.found.count = kept;
    return KARST_OK;
}

static karst_status list_entities(const karst_scene *scene, overlap_search *search, karst_entity *entities,
                                  size_t capacity, size_t *count, const karst_query_desc *desc) {
    if (!count || (capacity && !entities))
        return FAIL(KARST_ERROR_ARGUMENT, "the array of entities or its count is NULL");
    query asked;
    TRY(kst_query_begin(&asked, scene, desc));
    instance_list *list = &search->base;
    const karst_status status = list_met(&asked, search);
    if (status == KARST_OK) {
        *count = list->found.count;
        for (size_t i = 0; i < MIN(capacity, *count); i++) entities[i] = list->found.items[i].shown->entity;
    }
    ARRAY_FREE(list->allocator, &list->found);
    return status;
}

karst_status karst_scene_overlap_box(const karst_scene *scene, karst_dbox box, karst_entity *entities, size_t capacity,
                                     size_t *count, const karst_query_desc *desc) {
    TRY(kst_check_point("box's min", box.min));
    TRY(kst_check_point("box's max", box.max));
    overlap_search search = {.base.base.box = aabb_between(box.min, box.max), .meets = meets_box};
    return list_entities(scene, &search, entities, capacity, count, desc);
}

karst_status karst_scene_overlap_ball(const karst_scene *scene, karst_dvec3 center, double radius,
                                      karst_entity *entities, size_t capacity, size_t *count,
                                      const karst_query_desc *desc) {
    overlap_search search = {.meets = meets_ball, .center = center, .radius = radius};
    TRY(kst_read_ball(center, radius, &search.base.base.box));
    return list_entities(scene, &search, entities, capacity, count, desc);
}
