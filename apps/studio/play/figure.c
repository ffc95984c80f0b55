// What shows of the player in third person: a small figure that swings its limbs, or a character's own looks.
#include "game.h"

#define SKIN KARST_RGB(236, 184, 144)
#define HAIR KARST_RGB(84, 52, 32)
#define COAT KARST_RGB(48, 116, 204)
#define PACK KARST_RGB(214, 150, 60)
#define TROUSERS KARST_RGB(60, 64, 84)
#define DARK KARST_RGB(36, 30, 30)

enum { VOXELS_TALL = 18 };

/// Nearer than this share of its boom, the camera would be inside the figure.
static const double least_boom = 0.22;

/// A list of them ends in air. The figure faces -Z.
typedef struct lump {
    karst_box cells;
    karst_voxel value;
} lump;

static const lump TRUNK[] = {
    {{{-3, 7, -2}, {2, 12, 1}}, COAT},    {{{-3, 7, -2}, {2, 7, 1}}, DARK},   {{{-2, 8, 2}, {1, 11, 3}}, PACK},
    {{{-2, 13, -2}, {1, 16, 1}}, SKIN},   {{{-2, 17, -2}, {1, 17, 1}}, HAIR}, {{{-2, 14, 1}, {1, 16, 1}}, HAIR},
    {{{-2, 15, -2}, {-2, 15, -2}}, DARK}, {{{1, 15, -2}, {1, 15, -2}}, DARK}, {.value = KARST_AIR},
};
static const lump LEG[] = {
    {{{-1, -7, -1}, {0, -1, 0}}, TROUSERS}, {{{-1, -7, -2}, {0, -7, 0}}, DARK}, {.value = KARST_AIR}};
static const lump ARM[] = {{{{-1, -4, -1}, {0, 0, 0}}, COAT}, {{{-1, -6, -1}, {0, -5, 0}}, SKIN}, {.value = KARST_AIR}};

static const struct limb {
    const lump *lumps;
    vector joint;
    double degrees; ///< Of its swing.
} LIMBS[LIMB_COUNT] = {
    {LEG, {-1.5, 7, 0}, 42}, {LEG, {1.5, 7, 0}, -42}, {ARM, {-4, 12, 0}, -36}, {ARM, {4, 12, 0}, 36}};

static karst_status spawn_part(game *now, const lump *lumps, karst_entity parent, karst_entity *part) {
    karst_grid *grid = NULL;
    karst_status status = karst_grid_create(NULL, &grid);
    for (; status == KARST_OK && lumps->value != KARST_AIR; lumps++)
        status = karst_grid_fill_box(grid, lumps->cells.min, lumps->cells.max, lumps->value, NULL);
    if (status == KARST_OK)
        return spawn_showing(now->scene, grid, 1, KARST_DESC(karst_entity_desc, .parent = parent), part);
    karst_grid_destroy(grid);
    return status;
}

void figure_adopt(game *now) {
    figure *self = &now->figure;
    const placing placed = placing_of(now->scene, now->player.entity);
    self->own_grid = (karst_placed_grid){placed.id, placed.voxel_size};
    karst_entity children[MOST_LOOKS];
    size_t count = 0;
    (void)karst_entity_children(now->scene, now->player.entity, children, MOST_LOOKS, &count);
    for (size_t i = 0; i < count && i < MOST_LOOKS; i++) {
        karst_entity_info info = {.struct_size = sizeof info};
        if (karst_entity_get(now->scene, children[i], &info) == KARST_OK && info.enabled)
            self->own_looks[self->own_look_count++] = children[i];
    }
    now->sight.is_behind = self->own_grid.grid.id || self->own_look_count;
}

static karst_status show_own_looks(game *now, bool is_shown) {
    const figure *self = &now->figure;
    for (size_t i = 0; i < self->own_look_count; i++) {
        if (karst_entity_exists(now->scene, self->own_looks[i]))
            ATTEMPT(karst_entity_set_enabled(now->scene, self->own_looks[i], is_shown));
    }
    if (!karst_scene_grid(now->scene, self->own_grid.grid)) return KARST_OK;
    return is_shown ? karst_component_set(now->scene, now->player.entity, KARST_PLACED_GRID, &self->own_grid)
                    : karst_component_remove(now->scene, now->player.entity, KARST_PLACED_GRID);
}

/// It is the player's child, so that it never blocks the player, but it stands where the camera has the player.
static karst_status place_trunk(game *now) {
    karst_transform above;
    ATTEMPT(karst_entity_world_transform(now->scene, now->player.entity, &above));
    const karst_quat back = reversed(above.rotation);
    const vector offset = turned(minus(now->sight.feet, above.position), back);
    const vector ahead = turned(sight_forward(&(sight){.heading = now->figure.heading}), back);
    const vector shrink = {1 / above.scale.x, 1 / above.scale.y, 1 / above.scale.z};
    const karst_transform local = {{offset.x * shrink.x, offset.y * shrink.y, offset.z * shrink.z},
                                   karst_quat_turn(UPWARDS, atan2(-ahead.x, -ahead.z) / RADIANS_PER_DEGREE),
                                   scaled(shrink, now->player.is.height / VOXELS_TALL)};
    return karst_entity_set_transform(now->scene, now->figure.root, &local);
}

static karst_status swing_limbs(game *now) {
    figure *self = &now->figure;
    const double phase = sin(now->player.stride * 180 * RADIANS_PER_DEGREE) * self->swing;
    for (size_t i = 0; i < LIMB_COUNT; i++) {
        if (!karst_entity_exists(now->scene, self->limbs[i]))
            ATTEMPT(spawn_part(now, LIMBS[i].lumps, self->root, &self->limbs[i]));
        const karst_transform pose = {
            LIMBS[i].joint, karst_quat_turn((vector){1, 0, 0}, LIMBS[i].degrees * phase), {1, 1, 1}};
        ATTEMPT(karst_entity_set_transform(now->scene, self->limbs[i], &pose));
    }
    return KARST_OK;
}

static void face_motion(game *now, double seconds) {
    figure *self = &now->figure;
    const vector velocity = now->player.is.velocity;
    const double effort = fmin(1, hypot(velocity.x, velocity.z) / (4 * now->player.pace));
    self->swing += (effort - self->swing) * eased(12, seconds);
    if (effort == 0 && self->swing < 0.01) self->swing = 0;
    if (effort < 0.1) return;
    const double wanted = atan2(velocity.x, -velocity.z) / RADIANS_PER_DEGREE;
    self->heading += remainder(wanted - self->heading, 360) * eased(14, seconds);
}

karst_status figure_pose(game *now, double seconds) {
    figure *self = &now->figure;
    const bool is_shown = now->sight.boom > least_boom, changes = self->is_hidden == is_shown;
    self->is_hidden = !is_shown;
    if (self->own_grid.grid.id || self->own_look_count) return changes ? show_own_looks(now, is_shown) : KARST_OK;

    if (!karst_entity_exists(now->scene, self->root)) {
        if (!is_shown) return KARST_OK;
        ATTEMPT(spawn_part(now, TRUNK, now->player.entity, &self->root));
    }
    if (changes) ATTEMPT(karst_entity_set_enabled(now->scene, self->root, is_shown));
    if (changes && now->sight.is_behind && self->swing == 0) self->heading = now->sight.heading;
    if (!is_shown) return KARST_OK;
    face_motion(now, seconds);
    ATTEMPT(place_trunk(now));
    return swing_limbs(now);
}
