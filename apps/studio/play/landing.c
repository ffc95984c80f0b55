// Chooses how large the player is, and where it starts.
#include "game.h"

#include "cli/input.h"
#include "demo/demo.h"

#include <karst/world.h>

static const double least_paces_across = 16, most_voxels_a_pace = 16, least_pace = 0.0125, most_pace = 100;

/// The spots that are tried, in a spiral.
enum { MOST_SPOTS = 96, MOST_LAYERS = 64 };
static const double golden_angle = 2.39996, search_depth = 4096;

double fitting_pace(double wanted, double voxel) {
    const double pace = fmax(voxel, fmin(wanted, voxel * most_voxels_a_pace));
    return fmax(least_pace, fmin(pace, most_pace));
}

/// One world unit, unless the scene would then be too small to walk in. Generators make a voxel a metre.
static double pace_on(const placing *ground, karst_dbox world) {
    const double across = fmax(world.max.x - world.min.x, world.max.z - world.min.z);
    return fitting_pace(karst_grid_generator(ground->grid) ? 0 : fmin(1, across / least_paces_across), ground->voxel);
}

typedef struct footing {
    vector feet;
    bool is_found, is_good; ///< Good is dry, with room to stand.
} footing;

/// Passes through leaves and flowers.
static footing footing_below(game *now, vector from) {
    const double pace = now->player.pace;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        const karst_aim hit = look_along(now, from, scaled(UPWARDS, -1), search_depth * pace, KARST_AIM_AT_LIQUIDS);
        if (!hit.entity.id) break;
        const placing ground = placing_of(now->scene, hit.entity);
        const uint32_t flags = flags_of(ground.grid, hit.value);
        from.y -= hit.distance;
        if (flags & KARST_BLOCK_LIQUID) return (footing){from, true, false};
        if (flags & (KARST_BLOCK_NO_SUPPORT | KARST_BLOCK_NO_COLLISION)) {
            from.y -= ground.voxel * 0.999;
            continue;
        }
        const karst_aim above = look_along(now, plus(from, scaled(UPWARDS, pace)), UPWARDS, pace, 0);
        return (footing){from, true, hit.face != KARST_FACE_NONE && !above.entity.id};
    }
    return (footing){0};
}

bool find_footing(game *now, vector from, vector *feet) {
    footing best = {0};
    for (int i = 0; i < MOST_SPOTS && !best.is_good; i++) {
        const vector offset = {cos(i * golden_angle), 0.5, sin(i * golden_angle)};
        const footing found = footing_below(now, plus(from, scaled(offset, i * now->player.pace / 2)));
        if (found.is_good || !best.is_found) best = found;
    }
    if (best.is_found) *feet = best.feet;
    return best.is_found;
}

static bool shows_demo_as_composed(const studio *app) {
    karst_camera composed = {0};
    demo_aim(&composed);
    return app->given->input && is_demo(app->given->input) && length_of(minus(app->camera.eye, composed.eye)) < 1;
}

void choose_landing(game *now) {
    const karst_camera *camera = &now->app->camera;
    const lens_axes axes = lens_axes_of(camera);
    karst_dbox world = {{1, 0, 0}, {0, 0, 0}};
    (void)karst_scene_bounds(now->scene, &world);
    const karst_aim seen =
        look_along(now, camera->eye, axes.forward,
                   fmax(2 * length_of(minus(camera->target, camera->eye)), search_depth), KARST_AIM_AT_LIQUIDS);
    const placing ground =
        placing_of(now->scene, seen.entity.id ? seen.entity : next_with(now->scene, "karst.grid", (karst_entity){0}));
    const double pace = now->player.pace = ground.grid ? pace_on(&ground, world) : 1;
    now->player.voxel = ground.grid ? ground.voxel : 1;

    vector wanted = camera->target;
    if (shows_demo_as_composed(now->app)) {
        wanted = DEMO_SHORE;
        now->sight.heading = DEMO_SHORE_HEADING;
        now->sight.pitch = DEMO_SHORE_PITCH;
    } else if (seen.entity.id) {
        const vector normal = turned(vector_of(karst_face_normal(seen.face)), ground.world.rotation);
        const vector hit = plus(camera->eye, scaled(axes.forward, seen.distance));
        wanted = plus(hit, scaled(normal, normal.y > 0.5 ? pace / 2 : fmin(3 * pace, seen.distance)));
    }
    const vector top = {(world.min.x + world.max.x) / 2, world.max.y + pace, (world.min.z + world.max.z) / 2};
    const vector starts[] = {wanted, camera->eye, top};
    now->player.home = camera->eye;
    for (size_t i = 0; i < COUNT_OF(starts) && !find_footing(now, starts[i], &now->player.home); i++) continue;
}
