// Finds, makes and removes the entities of a game, and looks among them.
#include "game.h"

placing placing_of(const karst_scene *scene, karst_entity entity) {
    const void *data = NULL;
    placing placed = {0};
    if (!karst_entity_exists(scene, entity) || karst_entity_world_transform(scene, entity, &placed.world) != KARST_OK ||
        karst_component_get(scene, entity, KARST_PLACED_GRID, &data) != KARST_OK || !data)
        return placed;
    const karst_placed_grid *shown = data;
    return (placing){karst_scene_grid(scene, shown->grid), shown->grid, placed.world, shown->voxel_size,
                     shown->voxel_size * placed.world.scale.x};
}

vector placing_to_world(const placing *placed, vector in_cells) {
    return plus(placed->world.position, turned(scaled(in_cells, placed->voxel), placed->world.rotation));
}

karst_quat reversed(karst_quat turn) { return (karst_quat){-turn.x, -turn.y, -turn.z, turn.w}; }

static int32_t coordinate_of(double at) { return (int32_t)fmax(-KARST_COORD_MAX, fmin(floor(at), KARST_COORD_MAX)); }

karst_ivec3 placing_cell_at(const placing *placed, vector position) {
    const vector at =
        scaled(turned(minus(position, placed->world.position), reversed(placed->world.rotation)), 1 / placed->voxel);
    return (karst_ivec3){coordinate_of(at.x), coordinate_of(at.y), coordinate_of(at.z)};
}

bool has_component(const karst_scene *scene, karst_entity entity, const char *name) {
    const karst_component type = karst_component_find(scene, name);
    const void *data = NULL;
    return type.id && karst_entity_exists(scene, entity) &&
           karst_component_get(scene, entity, type, &data) == KARST_OK && data;
}

karst_entity next_with(const karst_scene *scene, const char *name, karst_entity after) {
    const karst_component type = karst_component_find(scene, name);
    return type.id && karst_scene_next_with(scene, &type, 1, &after) == KARST_OK ? after : (karst_entity){0};
}

uint32_t flags_of(const karst_grid *grid, karst_voxel value) {
    karst_block block = {.struct_size = sizeof block};
    const bool is_block = value != KARST_AIR && value <= KARST_BLOCK_MAX;
    return is_block && karst_blocks_get(karst_grid_blocks(grid), value, &block) ? block.flags : 0;
}

karst_status spawn_showing(karst_scene *scene, karst_grid *grid, double voxel_size, const karst_entity_desc *desc,
                           karst_entity *entity) {
    karst_grid_id id = {0};
    const karst_status status = karst_scene_add_grid(scene, grid, NULL, &id);
    karst_grid_destroy(grid);
    ATTEMPT(status);
    ATTEMPT(karst_entity_spawn(scene, desc, entity));
    return karst_entity_show(scene, *entity, id, voxel_size);
}

void discard(karst_scene *scene, karst_entity entity) {
    if (!karst_entity_exists(scene, entity)) return;
    const placing placed = placing_of(scene, entity);
    if (karst_entity_despawn(scene, entity, 0) == KARST_OK && placed.grid)
        (void)karst_scene_remove_grid(scene, placed.id);
}

static karst_entity parent_of(const karst_scene *scene, karst_entity entity) {
    karst_entity_info info = {.struct_size = sizeof info};
    return karst_entity_get(scene, entity, &info) == KARST_OK ? info.parent : (karst_entity){0};
}

bool is_scenery(void *now, karst_entity entity) {
    const game *playing = now;
    if (is_bomb(playing, entity)) return false;
    while (entity.id && entity.id != playing->player.entity.id) entity = parent_of(playing->scene, entity);
    return !entity.id;
}

karst_aim look_along(game *now, vector from, vector direction, double reach, uint32_t flags) {
    const karst_ray ray = {from, {(float)direction.x, (float)direction.y, (float)direction.z}, (float)reach};
    karst_aim aim;
    const karst_status status =
        karst_scene_aim(now->scene, &ray, flags, &aim, KARST_DESC(karst_query_desc, .filter = is_scenery, .user = now));
    return status == KARST_OK ? aim : (karst_aim){.distance = INFINITY};
}

/// A collider on what a character or a dynamic body carries would be a battering ram.
static bool is_carried(const karst_scene *scene, karst_entity entity) {
    for (; entity.id; entity = parent_of(scene, entity)) {
        karst_body body = {.struct_size = sizeof body};
        if (has_component(scene, entity, "karst.character") ||
            (karst_entity_body(scene, entity, &body) == KARST_OK && body.kind == KARST_BODY_DYNAMIC))
            return true;
    }
    return false;
}

karst_status make_ground_solid(game *now) {
    if (now->serial == karst_scene_serial(now->scene)) return KARST_OK;
    now->serial = karst_scene_serial(now->scene);
    for (karst_entity each = {0}; (each = next_with(now->scene, "karst.grid", each)).id;) {
        if (!has_component(now->scene, each, "karst.collider") && !is_carried(now->scene, each))
            ATTEMPT(karst_entity_set_collider(now->scene, each, NULL));
    }
    return KARST_OK;
}
