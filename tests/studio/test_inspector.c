// The inspector: each kind of field, dragging, undo, and a body that is added and lands.
#include "desk.h"
#include "park.h"
#include "rows.h"

#include <karst/karst.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define TALL " --size 900x720"

typedef struct cargo {
    int64_t debt;
    uint64_t serial;
    karst_entity owner;
    karst_grid_id shape;
    float weights[6];
    char goods[6];
    bool is_sealed;
    uint8_t grade;
} cargo;

enum { STOPS = 100000 };

#define FIELD(member, KIND, count)                                                                                     \
    { #member, KARST_FIELD_##KIND, offsetof(cargo, member), count, 0 }

/// The yard, whose marker has a long list of stops, and with a type that nothing has yet.
static void save_yard_with_types(void) {
    static const karst_field fields[] = {FIELD(debt, I64, 1),       FIELD(serial, U64, 1),  FIELD(owner, ENTITY, 1),
                                         FIELD(shape, GRID, 1),     FIELD(weights, F32, 6), FIELD(goods, TEXT, 6),
                                         FIELD(is_sealed, BOOL, 1), FIELD(grade, U8, 1)};
    static const karst_field stop = {"berth", KARST_FIELD_I32, .count = 1};
    static int32_t berths[STOPS];
    for (int32_t i = 0; i < STOPS; i++) berths[i] = i;
    karst_scene *scene;
    karst_component stops;
    save_yard();
    assert_ok(karst_scene_load(YARD_PATH, NULL, &scene));
    assert_ok(karst_component_register(scene,
                                       KARST_DESC(karst_component_desc, .name = "cargo", .size = sizeof(cargo),
                                                  .fields = fields, .field_count = COUNT_OF(fields)),
                                       NULL));
    assert_ok(karst_component_register(scene,
                                       KARST_DESC(karst_component_desc, .name = "stops", .size = 4, .fields = &stop,
                                                  .field_count = 1, .flags = KARST_COMPONENT_LIST),
                                       &stops));
    assert_ok(karst_component_set_list(scene, entity_named(scene, "marker"), stops, berths, STOPS));
    assert_ok(karst_scene_save(scene, YARD_PATH, NULL));
    karst_scene_destroy(scene);
}

static void choose(const char *path, const char *label) {
    char choice[256];
    (void)snprintf(choice, sizeof choice, "%s/%s", path, label);
    click(path);
    click(choice);
}

static void add_component(const char *label) {
    char choice[64];
    (void)snprintf(choice, sizeof choice, "Components/%s", label);
    click("Add component");
    click(choice);
}

static void edit_the_list(void) {
    fill_in("Stops/Item 2/Berth", "-7");
    click("Stops/Item 1/Remove");
    click("Stops/→");
    await_value("Stops/Item 6/Berth", "6");
    take_shot("list");
    click("Stops/Add item");
    fill_in("Stops/Item 100000/Berth", "12");
    click("Inspector/Stops");
}

static void fill_the_cargo(void) {
    add_component("Cargo");
    fill_in("Cargo/Debt", "-9223372036854775807");
    fill_in("Cargo/Serial", "18446744073709551615");
    choose("Cargo/Owner", "crate");
    choose("Cargo/Shape", "ground");
    fill_in("Cargo/Weights 4–6/1", "0.1");
    fill_in("Cargo/Goods", "pepper");
    click("Cargo/Is sealed");
    fill_in("Cargo/Grade", "255");
    fill_in("Cargo/Grade", "256");
    await_value("Cargo/Error", "a whole number from 0 to 255");
    fill_in("Cargo/Goods", "peppers");
    await_value("Cargo/Error", "up to 6");
    take_shot("cargo");
}

TEST(each_kind_of_field_is_edited_without_loss) {
    save_yard_with_types();
    start_studio(YARD_ARGUMENTS TALL);
    select_row("marker");
    edit_the_list();
    fill_the_cargo();

    karst_scene *scene = save_and_load(YARD_PATH);
    const karst_entity marker = entity_named(scene, "marker");
    const void *data;
    size_t count;
    assert_ok(karst_component_get(scene, marker, karst_component_find(scene, "cargo"), &data));
    const cargo wanted = {-INT64_MAX,
                          UINT64_MAX,
                          entity_named(scene, "crate"),
                          karst_scene_find_grid(scene, "ground"),
                          {[4] = 0.1F},
                          {'p', 'e', 'p', 'p', 'e', 'r'},
                          true,
                          255};
    assert_non_null(data);
    assert_memory_equal(data, &wanted, sizeof wanted);
    assert_ok(karst_component_list(scene, marker, karst_component_find(scene, "stops"), &data, &count));
    const int32_t *berths = data;
    assert_true(count == STOPS && berths[0] == -7 && berths[1] == 2 && berths[STOPS - 1] == 12);
    karst_scene_destroy(scene);

    click("Cargo/Remove");
    await_gone("Cargo/Debt");
    assert_null(strstr(await_widget(row_path("marker")).value, "fault"));
    press("Control_L+z");
    await_value("Cargo/Goods", "pepper");
    quit_studio();
}

static void drag_the_crate_aside_and_back(void) {
    const spot from = middle_of(await_widget("Position/0"));
    move_to(from);
    set_button(LEFT, true);
    move_to((spot){from.x + 30, from.y});
    move_to((spot){from.x + 80, from.y});
    await_color(0.5, 0.5, CRATE_COLOR, false);
    set_button(LEFT, false);
    assert_string_equal(await_widget("Position/0").value, "8");
    press("Control_L+z");
    assert_string_equal(await_widget("Position/0").value, "0");
    await_color(0.5, 0.5, CRATE_COLOR, true);
}

static void turn_past_the_pole(void) {
    fill_in("Rotation/0", "120");
    fill_in("Rotation/1", "30");
    assert_string_equal(await_widget("Rotation/0").value, "120");
    select_row("ground");
    select_row("crate");
    await_value("Rotation/0", "60");
    await_value("Rotation/1", "-150");
}

TEST(an_entity_its_grid_and_the_settings_are_edited) {
    save_yard();
    start_studio(YARD_ARGUMENTS TALL);
    take_shot("settings");
    fill_in("Environment/Sun color", "#FF8000");
    choose("Environment/Tone map", "Filmic");
    fill_in("Physics/Gravity/1", "-3");
    fill_in("Destruction/Min voxels", "20");
    select_row("crate");
    await_value("Grid/Voxels", "64");
    drag_the_crate_aside_and_back();
    turn_past_the_pole();
    fill_in("Scale/2", "2");
    fill_in("Position/2", "0.1234567");
    take_shot("transform");
    fill_in("Voxel size", "0.25");
    choose("Grid/Mesher", "Smooth");
    click("Entity/Enabled");
    // What is typed goes to the entity that it was typed for.
    click("Entity/Name");
    type_text("box");
    select_row("marker");

    karst_scene *scene = save_and_load(YARD_PATH);
    const karst_entity_info box = info_of(scene, "box");
    const karst_quat turn = box.transform.rotation, tilt = karst_quat_turn((karst_dvec3){1, 0, 0}, 120),
                     heading = karst_quat_turn((karst_dvec3){0, 1, 0}, 30);
    assert_true(fabs(turn.x - heading.w * tilt.x) < 1e-12 && fabs(turn.z + heading.y * tilt.x) < 1e-12);
    assert_true(!box.enabled && box.transform.scale.x == 2 && box.transform.position.z == 0.1234567);
    assert_true(info_of(scene, "marker").enabled);
    const void *placed;
    karst_mesher mesher;
    assert_ok(karst_component_get(scene, entity_named(scene, "box"), KARST_PLACED_GRID, &placed));
    assert_ok(karst_entity_mesher(scene, entity_named(scene, "box"), &mesher));
    assert_true(((const karst_placed_grid *)placed)->voxel_size == 0.25 && mesher == KARST_MESHER_SMOOTH);
    karst_environment light = {.struct_size = sizeof light};
    karst_physics_settings physics = {.struct_size = sizeof physics};
    karst_destruction_settings destruction = {.struct_size = sizeof destruction};
    assert_ok(karst_scene_environment(scene, &light));
    assert_ok(karst_scene_physics(scene, &physics));
    assert_ok(karst_scene_destruction(scene, &destruction));
    assert_true(light.tone_map == KARST_TONE_FILMIC && light.sun_color[0] == 1 && light.sun_color[2] == 0);
    assert_true(fabsf(light.sun_color[1] - 0.2159F) < 1e-4F && light.sun_size == 1.5F);
    assert_true(physics.gravity.y == -3 && physics.substeps == 8 && destruction.min_voxels == 20);
    karst_scene_destroy(scene);
    quit_studio();
}

TEST(an_added_body_falls_and_lands_in_play) {
    save_yard();
    write_text("watch.lua", "local rested = 0\n"
                            "Voxel.onFrame(function()\n"
                            "  local y = Voxel.find('crate'):getEntity().position.y\n"
                            "  rested = math.abs(y) < 0.05 and rested + 1 or 0\n"
                            "  if rested == 10 then print('landed') end\n"
                            "end)\n");
    start_studio(YARD_ARGUMENTS TALL " --script watch.lua");
    select_row("crate");
    add_component("Body");
    await_value("Collider/Shape", "Voxels");
    take_shot("body");
    press("F5");
    press("F8");
    await_value("Text", "landed");
    press("F5");
    await_value("Position/1", "6");

    karst_scene *scene = save_and_load(YARD_PATH);
    karst_body body = {.struct_size = sizeof body};
    assert_ok(karst_entity_body(scene, entity_named(scene, "crate"), &body));
    assert_true(body.kind == KARST_BODY_DYNAMIC && body.density == 1000);
    karst_scene_destroy(scene);
    press("Control_L+z");
    await_gone("Inspector/Body");
    await_gone("Inspector/Collider");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_field_is_edited_without_loss),
        cmocka_unit_test(an_entity_its_grid_and_the_settings_are_edited),
        cmocka_unit_test(an_added_body_falls_and_lands_in_play),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
