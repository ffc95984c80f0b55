// Follows a scene's collision boxes around a player, as a host with its own physics engine would.
#include "example.h"

/// A real host would make, move and destroy its engine's shapes here. Gives the number of events.
static size_t follow(karst_collision *collision, const karst_scene *scene, karst_dvec3 at) {
    const karst_dbox near = {{at.x - 8, at.y - 8, at.z - 8}, {at.x + 8, at.y + 8, at.z + 8}};
    OK(karst_collision_update_scene(collision, scene,
                                    KARST_DESC(karst_collision_update_desc, .regions = &near, .region_count = 1)));
    size_t count;
    const karst_collision_event *events = karst_collision_events(collision, &count);
    for (size_t i = 0; i < count; i++) {
        const karst_collision_section *section = &events[i].section;
        printf("section %d: change %d, %zu boxes\n", (int)section->id, events[i].change, section->box_count);
    }
    return count;
}

int main(void) {
    karst_scene *scene;
    karst_grid *ground;
    karst_grid_id id;
    karst_entity land;
    karst_collision *collision;
    OK(karst_scene_create(NULL, &scene));
    OK(karst_grid_create(NULL, &ground));
    OK(karst_grid_fill_box(ground, (karst_ivec3){0, -4, 0}, (karst_ivec3){999, -1, 999}, KARST_RGB(90, 140, 70), NULL));
    OK(karst_scene_add_grid(scene, ground, NULL, &id));
    OK(karst_entity_spawn(scene, NULL, &land));
    OK(karst_entity_show(scene, land, id, 1));
    OK(karst_entity_set_collider(scene, land, NULL));
    OK(karst_collision_create(NULL, &collision));

    karst_dvec3 player = {16, 1, 16};
    EXPECT(follow(collision, scene, player) == 1);
    EXPECT(karst_collision_sections(collision, NULL)->box_count == 1);

    // Paint changes nothing, and a hole changes one section.
    OK(karst_grid_fill_ball(ground, (karst_ivec3){16, 0, 16}, 9, KARST_RGB(40, 30, 20),
                            KARST_DESC(karst_edit_desc, .mode = KARST_EDIT_PAINT)));
    EXPECT(follow(collision, scene, player) == 0);
    OK(karst_grid_fill_ball(ground, (karst_ivec3){16, 0, 16}, 3, KARST_AIR, NULL));
    EXPECT(follow(collision, scene, player) == 1);
    EXPECT(karst_collision_events(collision, NULL)->change == KARST_SECTION_REPLACED);

    player.x += 64;
    EXPECT(follow(collision, scene, player) == 2);
    EXPECT(karst_collision_events(collision, NULL)->change == KARST_SECTION_REMOVED);

    karst_collision_destroy(collision);
    karst_grid_destroy(ground);
    karst_scene_destroy(scene);
    return EXIT_SUCCESS;
}
