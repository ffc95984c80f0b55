// ODE, as a host's own physics engine, moves a crate on the exported boxes. It hears of them by the events alone.
#include "core/playground.h"
#include "support/check.h"

#include <math.h>
#include <ode/ode.h>

enum { MOST_SECTIONS = 64, CONTACT_POINTS = 4 };

typedef struct host {
    playground play;
    karst_collision *collision;
    dWorldID world;
    dSpaceID ground;
    dJointGroupID contacts;
    dBodyID crate;
    dGeomID crate_shape;
    double friction;
    struct held_section {
        uint64_t id;
        dSpaceID boxes;
    } sections[MOST_SECTIONS];
} host;

static host open_host(karst_dvec3 start, double friction) {
    assert_true(dInitODE2(0));
    host game = {open_playground(NULL, NULL), .world = dWorldCreate(), .ground = dSimpleSpaceCreate(NULL),
                 .contacts = dJointGroupCreate(0), .friction = friction};
    assert_ok(karst_collision_create(NULL, &game.collision));
    dWorldSetGravity(game.world, 0, -9.81, 0);
    game.crate = dBodyCreate(game.world);
    dMass mass;
    dMassSetBox(&mass, 1, 1, 1, 1);
    dBodySetMass(game.crate, &mass);
    game.crate_shape = dCreateBox(NULL, 1, 1, 1);
    dGeomSetBody(game.crate_shape, game.crate);
    dBodySetPosition(game.crate, start.x, start.y, start.z);
    return game;
}

static void close_host(host *game) {
    dJointGroupDestroy(game->contacts);
    dGeomDestroy(game->crate_shape);
    dSpaceDestroy(game->ground);
    dWorldDestroy(game->world);
    dCloseODE();
    karst_collision_destroy(game->collision);
    close_playground(&game->play);
}

static struct held_section *find_section(host *game, uint64_t id) {
    size_t i = 0;
    while (i < MOST_SECTIONS - 1 && game->sections[i].id != id) i++;
    assert_int_equal(game->sections[i].id, id);
    return &game->sections[i];
}

static dSpaceID make_boxes(const host *game, const karst_collision_section *section) {
    const karst_collision_grid *grid = &karst_collision_grids(game->collision, NULL)[section->grid];
    const double size = grid->voxel_size;
    dSpaceID space = dSimpleSpaceCreate(game->ground);
    dMatrix3 turn;
    dRfromQ(turn, (dQuaternion){grid->rotation.w, grid->rotation.x, grid->rotation.y, grid->rotation.z});
    for (size_t i = 0; i < section->box_count; i++) {
        const karst_vec3 min = section->boxes[i].min, max = section->boxes[i].max;
        const dVector3 middle = {(min.x + max.x) * size / 2, (min.y + max.y) * size / 2, (min.z + max.z) * size / 2};
        dVector3 offset;
        dMultiply0_331(offset, turn, middle);
        dGeomID box = dCreateBox(space, (max.x - min.x) * size, (max.y - min.y) * size, (max.z - min.z) * size);
        dGeomSetPosition(box, section->position.x + offset[0], section->position.y + offset[1],
                         section->position.z + offset[2]);
        dGeomSetRotation(box, turn);
    }
    return space;
}

static void follow_ground(host *game) {
    const dReal *at = dBodyGetPosition(game->crate);
    const karst_dbox near = {{at[0] - 2, at[1] - 2, at[2] - 2}, {at[0] + 2, at[1] + 2, at[2] + 2}};
    assert_ok(
        karst_collision_update_scene(game->collision, game->play.scene,
                                     KARST_DESC(karst_collision_update_desc, .regions = &near, .region_count = 1)));
    size_t count;
    const karst_collision_event *events = karst_collision_events(game->collision, &count);
    for (size_t i = 0; i < count; i++) {
        const karst_collision_section *section = &events[i].section;
        struct held_section *held = find_section(game, events[i].change == KARST_SECTION_ADDED ? 0 : section->id);
        if (held->boxes) dSpaceDestroy(held->boxes);
        *held = (struct held_section){0};
        if (events[i].change != KARST_SECTION_REMOVED)
            *held = (struct held_section){section->id, make_boxes(game, section)};
    }
}

static void touch(void *context, dGeomID a, dGeomID b) {
    const host *game = context;
    if (dGeomIsSpace(a) || dGeomIsSpace(b)) {
        dSpaceCollide2(a, b, context, touch);
        return;
    }
    dContactGeom points[CONTACT_POINTS];
    const int count = dCollide(a, b, CONTACT_POINTS, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        const dContact contact = {.surface = {.mode = dContactApprox1, .mu = game->friction}, .geom = points[i]};
        dJointAttach(dJointCreateContact(game->world, game->contacts, &contact), dGeomGetBody(a), dGeomGetBody(b));
    }
}

static karst_dvec3 play_for(host *game, int seconds) {
    for (int step = 0; step < 120 * seconds; step++) {
        follow_ground(game);
        dSpaceCollide2(game->crate_shape, (dGeomID)game->ground, game, touch);
        assert_true(dWorldQuickStep(game->world, TICK / 2));
        dJointGroupEmpty(game->contacts);
    }
    const dReal *at = dBodyGetPosition(game->crate);
    return (karst_dvec3){at[0], at[1], at[2]};
}

TEST(a_crate_lands_on_slabs_and_falls_when_they_are_dug_away_or_moved) {
    host game = open_host((karst_dvec3){100, 12, -40}, 1);
    karst_grid *ground = stone_box((karst_ivec3){-50, -40, -50}, (karst_ivec3){50, -1, 50});
    assert_ok(karst_blocks_add_builtin(karst_grid_blocks(ground)));
    const karst_voxel slab = karst_blocks_find(karst_grid_blocks(ground), "slab");
    assert_ok(karst_grid_fill_box(ground, (karst_ivec3){-9, 0, -9}, (karst_ivec3){9, 0, 9}, slab, NULL));
    karst_transform where = {{100, 7, -40}, karst_quat_turn((karst_dvec3){0, 1, 0}, 30), {2, 2, 2}};
    const karst_entity island = add_voxels(&game.play, &where, ground, 0.25, NULL);
    assert_near(play_for(&game, 3).y, 7 + 0.25 + 0.5, 0.01);
    // The scene keeps the grid alive.
    assert_ok(karst_grid_fill_box(ground, (karst_ivec3){-4, -6, -4}, (karst_ivec3){3, 0, 3}, KARST_AIR, NULL));
    assert_near(play_for(&game, 3).y, 7 - 3 + 0.5, 0.01);
    where.position.y = 6;
    assert_ok(karst_entity_set_transform(game.play.scene, island, &where));
    assert_near(play_for(&game, 3).y, 6 - 3 + 0.5, 0.01);
    assert_ok(karst_entity_remove_collider(game.play.scene, island));
    assert_true(play_for(&game, 1).y < -1);
    assert_int_equal(dSpaceGetNumGeoms(game.ground), 0);
    close_host(&game);
}

TEST(a_crate_lands_on_a_slope_that_is_a_turned_grid) {
    const double angle = acos(-1) / 12;
    host game = open_host((karst_dvec3){-12345678 + 20, 9, 4}, 1);
    const karst_transform where = {{-12345678, 0, 0}, karst_quat_turn((karst_dvec3){0, 0, 1}, 15), {1, 1, 1}};
    add_voxels(&game.play, &where, stone_box((karst_ivec3){0, -4, 0}, (karst_ivec3){199, -1, 39}), 0.25, NULL);
    const karst_dvec3 at = play_for(&game, 4);
    assert_near(at.y * cos(angle) - (at.x + 12345678) * sin(angle), 0.5, 0.01);
    close_host(&game);
}

TEST(a_crate_slides_200_voxels_across_sections_at_constant_speed) {
    host game = open_host((karst_dvec3){-100, 0.5, 8}, 0);
    add_voxels(&game.play, NULL, stone_box((karst_ivec3){-110, -3, 0}, (karst_ivec3){110, -1, 15}), 1, NULL);
    play_for(&game, 1);
    dBodySetLinearVel(game.crate, 10, 0, 0);
    assert_near(play_for(&game, 20).x, 100, 0.05);
    assert_int_equal(dSpaceGetNumGeoms(game.ground), 1);
    close_host(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_lands_on_slabs_and_falls_when_they_are_dug_away_or_moved),
        cmocka_unit_test(a_crate_lands_on_a_slope_that_is_a_turned_grid),
        cmocka_unit_test(a_crate_slides_200_voxels_across_sections_at_constant_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
