// The tilemap component, and the ways between its tiles and the world.
#include "scene/tilemap.h"

#include "base/desc.h"
#include "base/error.h"
#include "trace/kernel.h"

#include <float.h>
#include <inttypes.h>

#define MEMBER(name, member, KIND, count, least, most)                                                                 \
    { {name, KARST_FIELD_##KIND, offsetof(karst_tilemap, member), count, 0}, least, most, 0, NULL }
#define NAMED(name, member, last, names)                                                                               \
    { {name, KARST_FIELD_I32, offsetof(karst_tilemap, member), 1, 0}, 0, last, 0, names }

static const ranged_field fields[] = {
    MEMBER("order", order, I32, 1, INT32_MIN, INT32_MAX),
    NAMED("tiling", space.tiling, KARST_TILING_ISOMETRIC, "orthogonal, isometric"),
    NAMED("plane_y", space.plane_y, KARST_PLANE_Y_UP, "down, up"),
    MEMBER("tile_width", space.tile_width, F64, 1, LEAST_TILE_SIZE, MOST_TILE_SIZE),
    MEMBER("tile_height", space.tile_height, F64, 1, LEAST_TILE_SIZE, MOST_TILE_SIZE),
    MEMBER("origin", space.origin, F64, 2, -DBL_MAX, DBL_MAX),
    MEMBER("bounds", bounds, I32, 4, -KARST_COORD_MAX, KARST_COORD_MAX),
    MEMBER("tiles", tiles, GRID, 1, 0, 0),
    MEMBER("upright_layers", upright_layers, U32, 1, 0, UINT32_MAX),
};

static const karst_tilemap usual = {.struct_size = sizeof usual, .space = {.tile_width = 1, .tile_height = 1}};

static karst_status assign(karst_scene *scene, uint32_t slot, const void *items, size_t count) {
    karst_tilemap ordered = count ? *(const karst_tilemap *)items : usual;
    ordered.bounds = rect_ordered(ordered.bounds);
    return kst_builtin_set(scene, &kst_tilemap_type, slot, &ordered, count);
}

const builtin_type kst_tilemap_type = {.name = "karst.tilemap",
                                       .noun = "tilemap",
                                       .size = sizeof usual,
                                       .fields = fields,
                                       .field_count = sizeof fields / sizeof *fields,
                                       .usual = &usual,
                                       .assign = assign};

karst_status kst_slot_tilemap(const karst_scene *scene, uint32_t slot, placed_map *map, bool *present) {
    TRY(kst_builtin_get(scene, &kst_tilemap_type, slot, &map->about, present));
    map->about.bounds = rect_ordered(map->about.bounds);
    map->world = kst_slot_world(scene, slot);
    return KARST_OK;
}

karst_status kst_entity_tilemap(const karst_scene *scene, karst_entity entity, placed_map *map, uint32_t *slot) {
    REQUIRE(scene);
    uint32_t found;
    bool present;
    TRY(kst_entity_slot(scene, entity, &found));
    TRY(kst_slot_tilemap(scene, found, map, &present));
    if (!present) return FAIL(KARST_ERROR_ARGUMENT, "entity %" PRIu64 " is no tilemap", entity.id);
    if (slot) *slot = found;
    return KARST_OK;
}

karst_status karst_entity_set_tilemap(karst_scene *scene, karst_entity entity, const karst_tilemap *tilemap) {
    uint32_t slot;
    karst_tilemap checked;
    TRY(kst_scene_check_editable(scene));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(DESC_READ(karst_tilemap, &checked, tilemap));
    if (checked.tiles.id && !kst_scene_grid(scene, checked.tiles.id))
        return FAIL(KARST_ERROR_ARGUMENT, "the scene has no grid %" PRIu64 " for the tiles", checked.tiles.id);
    checked.bounds = rect_ordered(checked.bounds);
    return kst_builtin_set(scene, &kst_tilemap_type, slot, &checked, tilemap ? 1 : 0);
}

karst_status karst_entity_tilemap(const karst_scene *scene, karst_entity entity, karst_tilemap *tilemap) {
    REQUIRE(tilemap);
    placed_map map;
    TRY(kst_desc_check(tilemap, "karst_tilemap"));
    TRY(kst_entity_tilemap(scene, entity, &map, NULL));
    kst_desc_fill(tilemap, &map.about, sizeof map.about);
    return KARST_OK;
}

static karst_status beyond_numbers(void) {
    return FAIL(KARST_ERROR_LIMIT, "the point comes out beyond the range of numbers");
}

karst_status karst_tilemap_to_world(const karst_scene *scene, karst_entity map, karst_tile_point point,
                                    karst_dvec3 *world) {
    REQUIRE(world);
    placed_map placed;
    TRY(kst_entity_tilemap(scene, map, &placed, NULL));
    TRY(kst_point_check(point.x, point.y));
    const dvec3 found = map_to_world(&placed, point);
    if (!dvec3_is_finite(found)) return beyond_numbers();
    *world = found;
    return KARST_OK;
}

karst_status karst_tilemap_from_world(const karst_scene *scene, karst_entity map, karst_dvec3 world,
                                      karst_tile_point *point) {
    REQUIRE(point);
    placed_map placed;
    TRY(kst_entity_tilemap(scene, map, &placed, NULL));
    if (!dvec3_is_finite(world))
        return FAIL(KARST_ERROR_ARGUMENT, "the point is (%g, %g, %g); it must be finite", world.x, world.y, world.z);
    const karst_tile_point found = map_of_world(&placed, world);
    if (!isfinite(found.x) || !isfinite(found.y)) return beyond_numbers();
    *point = found;
    return KARST_OK;
}

karst_status karst_tilemap_position(const karst_scene *scene, karst_entity map, karst_entity entity,
                                    karst_tile_point *point) {
    karst_transform world;
    TRY(karst_entity_world_transform(scene, entity, &world));
    return karst_tilemap_from_world(scene, map, world.position, point);
}

karst_status karst_tilemap_set_position(karst_scene *scene, karst_entity map, karst_entity entity,
                                        karst_tile_point point) {
    placed_map placed;
    uint32_t own_slot, slot;
    TRY(kst_entity_tilemap(scene, map, &placed, &own_slot));
    TRY(kst_entity_slot(scene, entity, &slot));
    TRY(kst_point_check(point.x, point.y));
    if (slot_is_within(scene, own_slot, slot))
        return FAIL(KARST_ERROR_ARGUMENT, "entity %" PRIu64 " would take the map along with it", entity.id);
    const dvec3 normal = map_normal(&placed);
    const double above = dvec3_dot(dvec3_sub(kst_slot_world(scene, slot).position, placed.world.position), normal);
    return kst_slot_move_to(scene, slot, dvec3_along(map_to_world(&placed, point), normal, above));
}

karst_status karst_tilemap_pick(const karst_scene *scene, karst_entity map, const karst_ray *ray, karst_tile_hit *hit) {
    REQUIRE(ray);
    REQUIRE(hit);
    placed_map placed;
    TRY(kst_entity_tilemap(scene, map, &placed, NULL));
    if (!ray_is_valid(ray)) return kst_refuse_first_invalid(ray);
    const dvec3 normal = map_normal(&placed), along = dvec3_unit(dvec3_of_vec3(ray->direction));
    const double distance = dvec3_dot(dvec3_sub(placed.world.position, ray->origin), normal) / dvec3_dot(along, normal);
    const karst_tile_point point = map_of_world(&placed, dvec3_along(ray->origin, along, distance));
    const karst_tile met = {kst_tile_coordinate(point.x), kst_tile_coordinate(point.y)};
    const bool is_in_reach = distance >= 0 && (ray->max_distance == 0 || distance <= (double)ray->max_distance);
    *hit = is_in_reach && rect_holds(&placed.about.bounds, met) ? (karst_tile_hit){met, point, distance}
                                                                : (karst_tile_hit){.distance = INFINITY};
    return KARST_OK;
}

karst_status karst_tilemap_frame(const karst_scene *scene, karst_entity map, uint32_t width, uint32_t height,
                                 karst_camera *camera) {
    REQUIRE(camera);
    placed_map placed;
    TRY(kst_desc_check(camera, "karst_camera"));
    TRY(kst_entity_tilemap(scene, map, &placed, NULL));
    if (width == 0 || height == 0)
        return FAIL(KARST_ERROR_ARGUMENT, "the picture is %ux%u; it has no pixels", width, height);
    const karst_tile_rect *bounds = &placed.about.bounds;
    const dvec3 right = dvec3_unit(map_offset(&placed, (karst_plane_point){1, 0})),
                up = dvec3_unit(map_offset(&placed, (karst_plane_point){0, -space_down(&placed.about.space)}));
    const dvec3 rows = map_step(&placed, (double)rect_width(bounds), 0),
                columns = map_step(&placed, 0, (double)rect_height(bounds));
    const double wide = fabs(dvec3_dot(rows, right)) + fabs(dvec3_dot(columns, right)),
                 tall = fabs(dvec3_dot(rows, up)) + fabs(dvec3_dot(columns, up));
    karst_camera framed = {.projection = KARST_ORTHOGRAPHIC, .up = up, .view_height = MAX(tall, wide * height / width)};
    framed.target = map_to_world(&placed, (karst_tile_point){((double)bounds->min.x + bounds->max.x) / 2,
                                                             ((double)bounds->min.y + bounds->max.y) / 2});
    framed.eye = dvec3_along(framed.target, dvec3_cross(right, up), framed.view_height);
    if (!dvec3_is_finite(framed.eye)) return beyond_numbers();
    kst_desc_fill(camera, &framed, sizeof framed);
    return KARST_OK;
}
