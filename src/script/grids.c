// Finds entities' grids, and parts of them.
#include "script/grids.h"

#include "base/aabb.h"
#include "base/bits.h"
#include "base/transform.h"

#include <karst/world.h>

const char *const kst_mesher_names[] = {"greedy", "simple", "smooth", "hybrid", NULL};

const karst_placed_grid *kst_placed(const karst_scene *scene, karst_entity entity) {
    const void *data = NULL;
    return entity.id && karst_component_get(scene, entity, KARST_PLACED_GRID, &data) == KARST_OK ? data : NULL;
}

karst_status kst_region_read(const argument *corners, karst_box *box) {
    if (corners[0].is_given != corners[1].is_given) return FAIL(KARST_ERROR_ARGUMENT, "from and to go together");
    const karst_ivec3 a = corners[0].cell, b = corners[1].cell;
    if (corners->is_given)
        *box =
            (karst_box){{MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z)}, {MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z)}};
    return KARST_OK;
}

karst_status kst_refuse_endless_whole(const karst_grid *grid) {
    if (!karst_grid_generator(grid)) return KARST_OK;
    return FAIL(KARST_ERROR_ARGUMENT, "the world is endless, so from and to must say which cells");
}

karst_status kst_region_copy(const karst_grid *grid, const argument *corners, karst_grid **part) {
    karst_box box = {0};
    TRY(kst_region_read(corners, &box));
    if (!corners->is_given) TRY(kst_refuse_endless_whole(grid));
    return karst_grid_copy(grid, corners->is_given ? &box : NULL, part);
}

karst_status kst_cells_in_world(const karst_scene *scene, karst_entity entity, karst_box cells, karst_dbox *box) {
    karst_transform world;
    TRY(karst_entity_world_transform(scene, entity, &world));
    const double size = kst_placed(scene, entity)->voxel_size * world.scale.x;
    aabb around = aabb_none();
    for (uint32_t i = 0; i < 8; i++) {
        const dvec3 corner = {i & 1 ? cells.max.x + 1.0 : cells.min.x, i & 2 ? cells.max.y + 1.0 : cells.min.y,
                              i & 4 ? cells.max.z + 1.0 : cells.min.z};
        const dvec3 point = dvec3_along(world.position, quat_rotate(world.rotation, corner), size);
        around = aabb_unite(aabb_between(point, point), &around);
    }
    *box = (karst_dbox){aabb_min(&around), aabb_max(&around)};
    return KARST_OK;
}
