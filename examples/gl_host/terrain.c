// Makes endless terrain, and streams it.
#include "terrain.h"

#include "painter/vector.h"

#include <karst/component.h>

/// In voxels, from the ground at the origin.
static const vector overlook_eye = {0, 70, 0}, overlook_target = {150, 25, -150};

problem terrain_add(karst_scene *scene, const char *seed) {
    const karst_setting setting = {"seed", seed};
    karst_generator *generator = NULL;
    karst_grid *grid = NULL;
    karst_grid_id id = {0};
    karst_entity entity = {0};
    karst_status status =
        karst_generator_create(KARST_DESC(karst_generator_desc, .settings = &setting, .setting_count = 1), &generator);
    if (status == KARST_OK)
        status = karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &grid);
    if (status == KARST_OK) status = karst_scene_add_grid(scene, grid, NULL, &id);
    if (status == KARST_OK) status = karst_entity_spawn(scene, NULL, &entity);
    if (status == KARST_OK) status = karst_entity_show(scene, entity, id, 1);
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);
    return problem_of(status);
}

static problem start_stream(terrain *land, karst_grid *grid, const options *chosen) {
    const double radius = chosen->radius * land->voxel_size * land->world.scale.x;
    land->grid = grid;
    land->radius = radius;
    land->reach = ldexp(radius, (int)chosen->far_levels);
    land->camera = (karst_camera){.struct_size = sizeof land->camera, .target.z = -1};
    TRY_KARST(karst_stream_create(
        grid, KARST_DESC(karst_stream_desc, .far_levels = chosen->far_levels, .workers = chosen->painting.workers),
        &land->stream));
    TRY_KARST(karst_stream_set_transform(land->stream, &land->world, land->voxel_size));
    return problem_of(karst_stream_add_viewer(
        land->stream,
        KARST_DESC(karst_viewer_desc, .follow = KARST_FOLLOW_CAMERA, .camera = &land->camera, .load_radius = radius),
        NULL));
}

problem terrain_start(terrain *land, const karst_scene *scene, const options *chosen) {
    for (karst_entity at = karst_scene_next(scene, (karst_entity){0}); at.id; at = karst_scene_next(scene, at)) {
        const void *component = NULL;
        TRY_KARST(karst_component_get(scene, at, KARST_PLACED_GRID, &component));
        const karst_placed_grid *placed = component;
        karst_grid *grid = placed ? karst_scene_grid(scene, placed->grid) : NULL;
        if (!grid || !karst_grid_generator(grid)) continue;
        TRY_KARST(karst_entity_world_transform(scene, at, &land->world));
        land->voxel_size = placed->voxel_size;
        return start_stream(land, grid, chosen);
    }
    return NULL;
}

static vector in_world(const terrain *land, vector point) {
    const karst_transform *world = &land->world;
    return plus(world->position, turned(scaled(point, land->voxel_size * world->scale.x), world->rotation));
}

problem terrain_overlook(const terrain *land, karst_camera *camera) {
    karst_ground ground = {.struct_size = sizeof ground};
    TRY_KARST(karst_grid_ground(land->grid, (karst_ivec3){0, KARST_COORD_MAX, 0}, &ground));
    const vector top = {0, ground.top ? ground.top_y : 0, 0};
    camera->eye = in_world(land, plus(top, overlook_eye));
    camera->target = in_world(land, plus(top, overlook_target));
    return NULL;
}

problem terrain_follow(terrain *land, const painter_frame *frame) {
    if (!land->stream) return NULL;
    land->camera = frame->camera;
    return problem_of(frame->wait ? karst_stream_flush(land->stream) : karst_stream_pump(land->stream, NULL));
}
