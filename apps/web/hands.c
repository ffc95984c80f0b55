// Digs, builds and drops blocks where the camera points.
#include "parts.h"

#include <karst/destruction.h>

/// In paces.
static const double walker_reach = 10, walker_scoop = 0.35, nearest_drop = 1.5, farthest_drop = 4;

/// From orbit a scoop is this share of its distance, so that it always shows.
static const double orbit_scoop = 0.018, most_scoop_voxels = 24;

/// In its own sides: how far a dropped block falls, where there is room.
static const double drop_height = 2.5;

/// What the camera points at. Its `placed.grid` is NULL if that is nothing.
typedef struct target {
    const hands *with;
    karst_aim aim;
    placement placed;
    vector forward;
    double scoop; ///< A radius in the world.
} target;

static target take_aim(const hands *with, const stage *set) {
    const vector sight = minus(with->camera.target, with->camera.eye);
    const double reach = with->walker ? walker_reach * set->pace : fmax(4 * length_of(sight), 512 * set->pace);
    target at = {.with = with, .forward = unit(sight)};
    at.aim = stage_aim(set, with->camera.eye, at.forward, reach, 0);
    at.placed = placement_of_entity(set->scene, at.aim.entity);
    if (!at.placed.grid) return at;
    const double wanted = with->walker ? walker_scoop * set->pace : orbit_scoop * at.aim.distance;
    at.scoop = clamped(wanted / at.placed.voxel_size, 0.5, most_scoop_voxels) * at.placed.voxel_size;
    return at;
}

static vector middle_of(const placement *placed, karst_ivec3 cell) {
    return camera_in_world(placed, (karst_camera){.eye = plus(vector_of(cell), (vector){0.5, 0.5, 0.5})}).eye;
}

static problem dig(const target *at, stage *set) {
    karst_edit_report report = {.struct_size = sizeof report};
    TRY_KARST(karst_scene_blast(set->scene, middle_of(&at->placed, at->aim.cell), at->scoop, INFINITY,
                                KARST_DESC(karst_carve_desc, .report = &report)));
    set->dug += report.removed;
    return NULL;
}

/// Gives air, which builds nothing, where the walker stands.
static karst_voxel spare_walker(void *user, karst_ivec3 cell, karst_voxel value) {
    const target *at = user;
    const karst_character *is = at->with->walker;
    if (!is) return value;
    const double half = at->placed.voxel_size * 0.4999;
    const vector apart = minus(middle_of(&at->placed, cell), plus(is->position, scaled(UPWARDS, is->height / 2)));
    const bool overlaps =
        fmax(fabs(apart.x), fabs(apart.z)) < is->radius + half && fabs(apart.y) < is->height / 2 + half;
    return overlaps ? KARST_AIR : value;
}

/// A model that is shown many times changes only where it is built on.
static problem unshare(target *at, karst_scene *scene) {
    bool is_shared = false;
    for (karst_entity other = {0}; !is_shared && (other = karst_scene_next(scene, other)).id;) {
        const void *shown = NULL;
        TRY_KARST(karst_component_get(scene, other, KARST_PLACED_GRID, &shown));
        is_shared =
            shown && other.id != at->aim.entity.id && ((const karst_placed_grid *)shown)->grid.id == at->placed.id.id;
    }
    if (!is_shared || karst_grid_generator(at->placed.grid)) return NULL;
    karst_transform world;
    karst_grid *copy = NULL;
    TRY_KARST(karst_entity_world_transform(scene, at->aim.entity, &world));
    TRY_KARST(karst_grid_copy(at->placed.grid, NULL, &copy));
    const problem refusal = problem_of(karst_scene_add_grid(scene, copy, NULL, &at->placed.id));
    karst_grid_destroy(copy);
    TRY(refusal);
    at->placed.grid = karst_scene_grid(scene, at->placed.id);
    return problem_of(karst_entity_show(scene, at->aim.entity, at->placed.id, at->placed.voxel_size / world.scale.x));
}

static problem build(target *at, stage *set) {
    if (!at->aim.can_build) return "there is no room there";
    TRY(unshare(at, set->scene));
    karst_voxel value = KARST_AIR;
    TRY_KARST(karst_blocks_translate(karst_grid_blocks(at->placed.grid), at->with->stock, at->with->block, &value));
    const double radius = at->scoop / at->placed.voxel_size;
    karst_edit_report report = {.struct_size = sizeof report};
    TRY_KARST(karst_grid_fill_ball(
        at->placed.grid, at->aim.build, radius, value,
        KARST_DESC(karst_edit_desc, .mode = radius < 1 ? KARST_EDIT_SET : KARST_EDIT_INTO_AIR, .flags = KARST_EDIT_CLIP,
                   .color = spare_walker, .user = at, .report = &report)));
    set->built += report.changed;
    return report.changed ? NULL : "you are standing there";
}

static problem make_block(const target *at, karst_grid **made) {
    karst_blocks *shared = at->placed.grid ? karst_grid_blocks(at->placed.grid) : NULL;
    TRY_KARST(karst_grid_create(KARST_DESC(karst_grid_desc, .blocks = shared), made));
    karst_voxel value = KARST_AIR;
    karst_status status = karst_blocks_translate(karst_grid_blocks(*made), at->with->stock, at->with->block, &value);
    if (status == KARST_OK) status = karst_grid_set(*made, (karst_ivec3){0}, value, NULL);
    if (status != KARST_OK) karst_grid_destroy(*made);
    return problem_of(status);
}

/// At the height of the eyes and as far off as the cross, but never on the walker's head nor in a wall.
static problem find_room_ahead(const target *at, const stage *set, vector *middle) {
    const vector eye = at->with->camera.eye, ahead = bearing_forward((bearing){bearing_of(at->forward).heading, 0});
    const double room = stage_aim(set, eye, ahead, walker_reach * set->pace, 0).distance / set->pace - 1;
    const double wanted = at->aim.distance * dot(at->forward, ahead) / set->pace - 1;
    if (room < nearest_drop) return "there is no room in front of you";
    *middle = plus(eye, scaled(ahead, clamped(wanted, nearest_drop, fmin(room, farthest_drop)) * set->pace));
    return NULL;
}

static problem drop(const target *at, stage *set) {
    const double side = at->with->walker ? set->pace : 2 * at->scoop;
    vector middle = plus(at->with->camera.eye, scaled(at->forward, at->aim.distance - side));
    if (at->with->walker) TRY(find_room_ahead(at, set, &middle));
    const double headroom = stage_aim(set, middle, UPWARDS, (drop_height + 1) * side, 0).distance - side;
    middle.y += clamped(headroom, 0, drop_height * side);

    karst_grid *grid = NULL;
    const vector corner = minus(middle, (vector){side / 2, side / 2, side / 2});
    TRY(make_block(at, &grid));
    TRY(show_grid(set->scene, grid, side,
                  KARST_DESC(karst_entity_desc, .name = "block", .transform = KARST_AT(corner.x, corner.y, corner.z)),
                  &set->dropped));
    set->has_landed = false;
    return problem_of(karst_entity_set_body(set->scene, set->dropped, NULL));
}

problem hands_act(const hands *with, stage *set, web_action action) {
    target at = take_aim(with, set);
    if (!at.placed.grid && !(action == WEB_DROP && with->walker))
        return with->walker ? "nothing is within reach of the cross" : "nothing is under the cross";
    set->revision++;
    set->is_moving = true;
    return action == WEB_DIG ? dig(&at, set) : action == WEB_BUILD ? build(&at, set) : drop(&at, set);
}
