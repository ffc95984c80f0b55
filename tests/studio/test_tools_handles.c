// The handles, under a parent that is turned and scaled.
#include "rows.h"
#include "sights.h"
#include "yard.h"

#include <karst/physics.h>
#include <math.h>

static const karst_dvec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const char *const axis_handles[] = {"Handle/X", "Handle/Y", "Handle/Z"};

/// Where an entity's origin and the tips of its three axes lie in the world.
typedef struct pose {
    karst_dvec3 origin, tips[3];
} pose;

static pose saved_pose(const char *name) {
    karst_scene *scene = save_and_load(YARD_PATH);
    karst_transform world;
    assert_ok(karst_entity_world_transform(scene, entity_named(scene, name), &world));
    karst_scene_destroy(scene);
    return (pose){world.position, {place_in(world, axes[0]), place_in(world, axes[1]), place_in(world, axes[2])}};
}

static double apart(karst_dvec3 a, karst_dvec3 b) { return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.z - b.z); }

static void assert_pose(const char *name, pose expected, double tolerance) {
    const pose found = saved_pose(name);
    double error = apart(found.origin, expected.origin);
    for (int i = 0; i < 3; i++) error = fmax(error, apart(found.tips[i], expected.tips[i]));
    if (!(error <= tolerance))
        fail_msg("%s is %g off, at %g, %g, %g", name, error, found.origin.x, found.origin.y, found.origin.z);
}

static pose moved(pose at, karst_dvec3 way) {
    at.origin = step_along(at.origin, way, 1);
    for (int i = 0; i < 3; i++) at.tips[i] = step_along(at.tips[i], way, 1);
    return at;
}

static karst_dvec3 swung(karst_dvec3 position, karst_dvec3 origin, int axis, double degrees) {
    return step_along(origin, turn_about(step_along(position, origin, -1), axes[axis], degrees), 1);
}

static karst_dvec3 stretched(karst_dvec3 position, karst_dvec3 origin, double factor) {
    return step_along(origin, step_along(position, origin, -1), factor);
}

/// Presses on a handle, which lies in a plane through the origin, and gives the position that is held.
static karst_dvec3 take_hold(const char *handle, karst_dvec3 origin, karst_dvec3 normal) {
    const spot at = middle_of(await_widget(handle));
    move_to(at);
    await_value(handle, "lit");
    set_button(LEFT, true);
    return seen_in_plane(at, origin, normal);
}

static void let_go_at(karst_dvec3 position) {
    move_to(sight_of(position));
    set_button(LEFT, false);
}

/// The crate's voxels are 2 long in the world, so each move is aimed a little past an even distance.
static void move_by_each_handle(pose at) {
    static const struct {
        const char *handle;
        int normal;
        karst_dvec3 way;
    } moves[] = {{"Handle/YZ", 0, {0, 2, -4}}, {"Handle/X", 2, {6, 0, 0}},    {"Handle/Y", 2, {0, 2, 0}},
                 {"Handle/Z", 1, {0, 0, 4}},   {"Handle/XY", 2, {-2, -4, 0}}, {"Handle/XZ", 1, {2, 0, -2}}};
    press("2");
    take_shot("move");
    const pose start = at;
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        let_go_at(step_along(take_hold(moves[i].handle, at.origin, axes[moves[i].normal]), moves[i].way, 1.05));
        at = moved(at, moves[i].way);
    }
    assert_pose("crate", at, 1e-9);
    for (size_t i = 0; i < COUNT_OF(moves); i++) press("Control_L+z");
    assert_pose("crate", start, 0);
}

static void move_freely_and_give_up(pose at) {
    const karst_dvec3 way = {1.3, 0, 0};
    set_key("Control_L", true);
    let_go_at(step_along(take_hold("Handle/X", at.origin, axes[2]), way, 1));
    set_key("Control_L", false);
    assert_pose("crate", moved(at, way), 0.1);
    press("Control_L+z");

    static const char *const keys[] = {"Escape", "Control_L+z"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const karst_dvec3 held = take_hold("Handle/X", at.origin, axes[2]);
        move_to(sight_of(step_along(held, axes[0], 4)));
        await_value("Tool status", "by 4, 0, 0");
        press(keys[i]);
        let_go_at(step_along(held, axes[0], 8));
    }
    assert_pose("crate", at, 0);
}

static void rotate_by_each_ring(pose at) {
    press("3");
    take_shot("rotate");
    for (int axis = 0; axis < 3; axis++) {
        const double degrees = axis == 1 ? -45 : 30;
        let_go_at(swung(take_hold(axis_handles[axis], at.origin, axes[axis]), at.origin, axis, degrees + 2));
        for (int i = 0; i < 3; i++) at.tips[i] = swung(at.tips[i], at.origin, axis, degrees);
    }
    assert_pose("crate", at, 1e-9);
    for (int axis = 0; axis < 3; axis++) press("Control_L+z");
}

static void move_along_its_own_axis(pose at) {
    press("2");
    click("Local");
    const karst_dvec3 voxel = step_along(at.tips[0], at.origin, -1), up = step_along(at.tips[1], at.origin, -1);
    let_go_at(step_along(take_hold("Handle/X", at.origin, up), voxel, 2.1));
    assert_pose("crate", moved(at, step_along(voxel, voxel, 1)), 1e-9);
    press("Control_L+z");
}

static void pull_knob(pose at, int axis, double factor) {
    // Of the two planes that hold the axis, this takes the one that faces the camera more.
    const karst_dvec3 first = step_along(at.tips[(axis + 1) % 3], at.origin, -1);
    const karst_dvec3 second = step_along(at.tips[(axis + 2) % 3], at.origin, -1);
    const karst_dvec3 normal = fabs(first.y + first.z) > fabs(second.y + second.z) ? first : second;
    let_go_at(stretched(take_hold(axis_handles[axis], at.origin, normal), at.origin, factor));
}

static void scale_a_grid_and_a_collider(pose crate) {
    press("4");
    take_shot("scale");
    pull_knob(crate, 0, 0.5);
    for (int i = 0; i < 3; i++) crate.tips[i] = stretched(crate.tips[i], crate.origin, 0.5);
    assert_pose("crate", crate, 1e-9);

    pose zone = saved_pose("zone");
    click_at(sight_of(step_along(zone.origin, axes[1], 1.2)), LEFT);
    await_value(row_path("zone"), "selected");
    for (int axis = 0; axis < 3; axis++) {
        const double factor = 1.25 + 0.25 * axis;
        pull_knob(zone, axis, factor);
        zone.tips[axis] = stretched(zone.tips[axis], zone.origin, factor);
    }
    const spot hub = middle_of(await_widget("Handle/All"));
    drag(hub, (spot){hub.x + 100, hub.y}, LEFT);
    for (int i = 0; i < 3; i++) zone.tips[i] = stretched(zone.tips[i], zone.origin, 2);
    assert_pose("zone", zone, 1e-9);
}

static void save_arm(void) {
    karst_scene *scene = NULL;
    karst_entity zone = {0};
    save_yard();
    assert_ok(karst_scene_load(YARD_PATH, NULL, &scene));
    const karst_entity arm = entity_named(scene, "marker"), crate = entity_named(scene, "crate");
    const karst_transform turned = {{-1, 1, 2}, karst_quat_turn((karst_dvec3){1, 4, 0}, 50), {2, 2, 2}};
    assert_ok(karst_entity_set_transform(scene, arm, &turned));
    assert_ok(karst_entity_reparent(scene, crate, arm, NULL));
    assert_ok(karst_entity_set_transform(scene, crate, KARST_AT(-2, 1, -1)));
    assert_ok(karst_entity_spawn(
        scene, KARST_DESC(karst_entity_desc, .name = "zone", .parent = arm, .transform = KARST_AT(1, 1, 4)), &zone));
    assert_ok(karst_entity_set_collider(scene, zone,
                                        KARST_DESC(karst_collider, .shape = KARST_SHAPE_BOX, .size = {2, 2, 2})));
    assert_ok(karst_scene_save(scene, YARD_PATH, NULL));
    karst_scene_destroy(scene);
}

TEST(each_handle_does_what_it_shows) {
    save_arm();
    start_studio(YARD_ARGUMENTS);
    const pose start = saved_pose("crate");
    const spot edge = sight_of(stretched(start.tips[1], start.origin, 3.5));
    const widget around_edge = {.x = edge.x - 2, .y = edge.y - 2, .width = 5, .height = 5};
    await_rest();
    const uint64_t without_outline = hash_pixels(around_edge);
    select_row("crate");
    await_rest();
    assert_int_not_equal(hash_pixels(around_edge), without_outline);

    move_by_each_handle(start);
    move_freely_and_give_up(start);
    rotate_by_each_ring(start);
    move_along_its_own_axis(start);
    scale_a_grid_and_a_collider(start);
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_handle_does_what_it_shows),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
