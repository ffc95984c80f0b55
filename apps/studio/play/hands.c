// Aims at a cell, and digs it, builds on it or picks it.
#include "game.h"

#include "palette/palette.h"

/// In paces. Where voxels are small, a ball of them is dug or built.
static const double reach = 8, scoop_radius = 0.35;
static const double first_rest_seconds = 0.4, rest_seconds = 0.18;

static vector middle_of(const placing *placed, karst_ivec3 cell) {
    return placing_to_world(placed, plus(vector_of(cell), (vector){0.5, 0.5, 0.5}));
}

static double scoop_in_voxels(const game *now, const placing *placed) {
    enum { MOST_VOXELS = 16 };
    return fmax(0.5, fmin(scoop_radius * now->player.pace / placed->voxel, MOST_VOXELS));
}

/// From beside the player, so that in third person nothing behind it is in the way.
static void take_aim(game *now) {
    const vector forward = sight_forward(&now->sight), eye = now->app->camera.eye;
    const vector from = plus(eye, scaled(forward, dot(minus(now->sight.eye, eye), forward)));
    now->aim = look_along(now, from, forward, reach * now->player.pace, 0);
}

static karst_status dig(game *now, const placing *placed) {
    const vector center = middle_of(placed, now->aim.cell);
    const double pace = now->player.pace;
    const particle chip = {PARTICLE_CHIP,
                           karst_blocks_look(karst_grid_blocks(placed->grid), now->aim.value),
                           center,
                           scaled(UPWARDS, 4 * pace),
                           .size = 0.12 * pace,
                           .life = 0.6};
    ATTEMPT(make_crater(now, now->aim.entity, center, scoop_in_voxels(now, placed) * placed->voxel));
    particles_scatter(now, chip, 10, 3 * pace);
    speaker_play(now->speaker, SOUND_DIG, 1);
    return KARST_OK;
}

typedef struct site {
    const karst_character *player;
    const placing *placed;
} site;

/// Gives air, which builds nothing, for a cell whose box in the world overlaps the player's.
static karst_voxel spare_player(void *user, karst_ivec3 cell, karst_voxel value) {
    const karst_character *is = ((const site *)user)->player;
    const placing *placed = ((const site *)user)->placed;
    const double half = placed->voxel * 0.4999;
    const vector edges[] = {{half, 0, 0}, {0, half, 0}, {0, 0, half}};
    vector room = {is->radius, is->height / 2, is->radius};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        const vector edge = turned(edges[i], placed->world.rotation);
        room = plus(room, (vector){fabs(edge.x), fabs(edge.y), fabs(edge.z)});
    }
    const vector apart = minus(middle_of(placed, cell), plus(is->position, scaled(UPWARDS, is->height / 2)));
    return fabs(apart.x) < room.x && fabs(apart.y) < room.y && fabs(apart.z) < room.z ? KARST_AIR : value;
}

/// A model that is shown many times changes only where it is built on.
static karst_status make_grid_its_own(karst_scene *scene, karst_entity entity, placing *placed) {
    karst_entity other = {0};
    while ((other = next_with(scene, "karst.grid", other)).id) {
        if (other.id != entity.id && placing_of(scene, other).grid == placed->grid) break;
    }
    if (!other.id) return KARST_OK;
    karst_grid *copy = NULL;
    ATTEMPT(karst_grid_copy(placed->grid, NULL, &copy));
    const karst_status status = karst_scene_add_grid(scene, copy, NULL, &placed->id);
    karst_grid_destroy(copy);
    ATTEMPT(status);
    placed->grid = karst_scene_grid(scene, placed->id);
    return karst_entity_show(scene, entity, placed->id, placed->voxel_size);
}

static karst_status build(game *now, placing *placed) {
    if (!now->aim.can_build) return KARST_OK;
    karst_voxel value = KARST_AIR;
    ATTEMPT(make_grid_its_own(now->scene, now->aim.entity, placed));
    ATTEMPT(palette_value(now->app, placed->grid, &value));
    const double radius = scoop_in_voxels(now, placed);
    karst_edit_report report = {.struct_size = sizeof report};
    ATTEMPT(karst_grid_fill_ball(placed->grid, now->aim.build, radius, value,
                                 KARST_DESC(karst_edit_desc, .mode = radius < 1 ? KARST_EDIT_SET : KARST_EDIT_INTO_AIR,
                                            .flags = KARST_EDIT_CLIP, .color = spare_player,
                                            .user = &(site){&now->player.is, placed}, .report = &report)));
    if (report.changed) speaker_play(now->speaker, SOUND_BUILD, 1);
    return KARST_OK;
}

karst_status hands_work(game *now, double seconds) {
    const controls *input = &now->app->input;
    take_aim(now);
    placing placed = placing_of(now->scene, now->aim.entity);
    const bool is_pressed = input->now.pressed[MOUSE_LEFT] || input->now.pressed[MOUSE_RIGHT];
    const bool is_held = input->buttons[MOUSE_LEFT] || input->buttons[MOUSE_RIGHT];
    // Only a press that was the player's repeats, and not the click that gave the window the focus.
    now->rest_left = !now->has_input || !is_held ? INFINITY : is_pressed ? 0 : now->rest_left - seconds;
    if (!now->has_input || !placed.grid) return KARST_OK;
    if (input->now.pressed[MOUSE_MIDDLE]) palette_choose(now->app, placed.grid, now->aim.value);
    if (now->rest_left > 0) return KARST_OK;
    now->rest_left = is_pressed ? first_rest_seconds : rest_seconds;
    ATTEMPT(input->buttons[MOUSE_LEFT] ? dig(now, &placed) : build(now, &placed));
    take_aim(now);
    return KARST_OK;
}
