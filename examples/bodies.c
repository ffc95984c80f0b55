// Drops a voxel crate on the ground, lets it fall asleep, wakes it by digging, and replays its fall.
#include "example.h"

#include <math.h>

/// Spawns an entity that shows a box of voxels, each a quarter of a metre.
static karst_grid *spawn_box(karst_scene *scene, karst_box box, const karst_transform *where, karst_entity *entity) {
    karst_grid *grid;
    karst_grid_id id;
    OK(karst_grid_create(NULL, &grid));
    OK(karst_grid_fill_box(grid, box.min, box.max, KARST_RGB(150, 110, 70), NULL));
    OK(karst_scene_add_grid(scene, grid, NULL, &id));
    karst_grid_destroy(grid);
    OK(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .transform = where), entity));
    OK(karst_entity_show(scene, *entity, id, 0.25));
    return karst_scene_grid(scene, id);
}

/// Gives the speed of the hardest landing.
static float play(karst_physics *physics, int steps) {
    float hardest = 0;
    for (int step = 0; step < steps; step++) {
        size_t count;
        OK(karst_physics_step(physics, 1.0 / 60));
        const karst_contact_event *events = karst_physics_events(physics, &count);
        for (size_t i = 0; i < count; i++) hardest = fmaxf(hardest, events[i].speed);
    }
    return hardest;
}

static double height_of(const karst_scene *scene, karst_entity entity) {
    karst_transform world;
    OK(karst_entity_world_transform(scene, entity, &world));
    return world.position.y;
}

int main(void) {
    karst_scene *scene, *earlier;
    karst_entity land, crate;
    karst_physics *physics;
    OK(karst_scene_create(NULL, &scene));
    karst_grid *ground = spawn_box(scene, (karst_box){{-40, -20, -40}, {39, -1, 39}}, NULL, &land);
    spawn_box(scene, (karst_box){{-2, 0, -2}, {1, 3, 1}}, KARST_AT(0, 5, 0), &crate);

    OK(karst_entity_set_collider(scene, land, NULL));
    OK(karst_entity_set_body(scene, crate, KARST_DESC(karst_body, .density = 600)));
    OK(karst_physics_create(scene, NULL, &physics));

    karst_mass mass = {.struct_size = sizeof mass};
    karst_body body = {.struct_size = sizeof body};
    const float landing = play(physics, 180);
    OK(karst_physics_mass(physics, crate, &mass));
    OK(karst_entity_body(scene, crate, &body));
    printf("%.0f kg landed at %.1f m/s\n", mass.mass, landing);
    EXPECT(fabs(mass.mass - 600) < 1e-6 && fabs(landing - sqrt(2 * 9.81 * 5)) < 0.2);
    EXPECT(fabs(height_of(scene, crate)) < 0.01 && body.flags & KARST_BODY_ASLEEP);

    // Nobody need tell the physics of an edit.
    OK(karst_grid_fill_box(ground, (karst_ivec3){-4, -8, -4}, (karst_ivec3){3, -1, 3}, KARST_AIR, NULL));
    play(physics, 20);
    OK(karst_scene_freeze(scene, &earlier));
    play(physics, 60);
    const double in_pit = height_of(scene, crate);
    EXPECT(fabs(in_pit + 2) < 0.01);

    // All the state is in the scene, so going back to mid-fall gives the same bits again.
    OK(karst_scene_restore(scene, earlier));
    EXPECT(height_of(scene, crate) > -1);
    play(physics, 60);
    EXPECT(height_of(scene, crate) == in_pit);

    karst_physics_destroy(physics);
    karst_scene_destroy(earlier);
    karst_scene_destroy(scene);
    return EXIT_SUCCESS;
}
