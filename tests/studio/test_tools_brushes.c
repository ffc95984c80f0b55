// The brushes, against a dense array.
#include "rows.h"
#include "sights.h"
#include "yard.h"

#include <karst/edit.h>
#include <karst/world.h>
#include <string.h>

#define GROUND (0xFF000000U | GROUND_COLOR)
#define CRATE (0xFF000000U | CRATE_COLOR)

enum { SIDE = 64, CELLS = SIDE * SIDE * SIDE };

static const karst_box watched = {{-SIDE / 2, -SIDE / 2, -SIDE / 2}, {SIDE / 2 - 1, SIDE / 2 - 1, SIDE / 2 - 1}};

/// The entity that is brushed: where it stands, and what its grid should hold.
static struct {
    const char *name;
    karst_transform cells;
    karst_voxel values[CELLS];
} model;

typedef enum mode { ADD, CARVE, PAINT } mode;

static karst_ivec3 cell_of(int index) {
    return (karst_ivec3){index % SIDE - SIDE / 2, index / SIDE % SIDE - SIDE / 2, index / SIDE / SIDE - SIDE / 2};
}

static int beyond(int at, int least, int most) { return at < least ? least - at : at > most ? at - most : 0; }

/// Changes the cells up to half a voxel past a radius from a box, with the crate's colour. Gives how many.
static int expect(mode how, karst_box box, int radius) {
    int changed = 0;
    for (int i = 0; i < CELLS; i++) {
        const karst_ivec3 at = cell_of(i);
        const int x = beyond(at.x, box.min.x, box.max.x), y = beyond(at.y, box.min.y, box.max.y),
                  z = beyond(at.z, box.min.z, box.max.z);
        if (x * x + y * y + z * z > (radius + 0.5) * (radius + 0.5) || (model.values[i] == KARST_AIR) != (how == ADD))
            continue;
        model.values[i] = how == CARVE ? KARST_AIR : CRATE;
        changed++;
    }
    return changed;
}

static void watch(const char *name) {
    karst_scene *scene = NULL;
    assert_ok(karst_scene_load(YARD_PATH, NULL, &scene));
    model.name = name;
    assert_ok(karst_entity_world_transform(scene, entity_named(scene, name), &model.cells));
    assert_ok(karst_grid_read(grid_of(scene, name), watched, model.values, CELLS));
    karst_scene_destroy(scene);
}

static void assert_saved_as_expected(void) {
    static karst_voxel values[CELLS];
    karst_scene *scene = save_and_load(YARD_PATH);
    assert_ok(karst_grid_read(grid_of(scene, model.name), watched, values, CELLS));
    karst_scene_destroy(scene);
    for (int i = 0; i < CELLS; i++) {
        const karst_ivec3 at = cell_of(i);
        if (values[i] != model.values[i])
            fail_msg("%d, %d, %d holds %X, not %X", at.x, at.y, at.z, values[i], model.values[i]);
    }
}

/// The middle of a cell's top face.
static spot top_of(int x, int y, int z) {
    return sight_of(place_in(model.cells, (karst_dvec3){x + 0.5, y + 1, z + 0.5}));
}

static void pick_the_crate(void) {
    press("v");
    click_at(in_picture(0.5, 0.5), LEFT);
}

static void draw_with_voxels(void) {
    press("z");
    move_to(top_of(-3, -1, 8));
    await_value("Tool status", "-3, 0, 8");
    await_rest();
    assert_int_not_equal(pixel_at(top_of(-3, 0, 8)), GROUND_COLOR);
    // One jump of the pointer, and then back over what it has built.
    set_button(LEFT, true);
    move_to(top_of(7, -1, 8));
    assert_int_equal(pixel_at(top_of(2, 0, 8)), CRATE_COLOR);
    move_to(top_of(0, -1, 8));
    set_button(LEFT, false);
    expect(ADD, (karst_box){{-3, 0, 8}, {7, 0, 8}}, 0);
    press("x");
    drag(top_of(0, 0, 8), top_of(2, 0, 8), LEFT);
    press("Control_L+z");
    assert_saved_as_expected();
    press("Control_L+y");
    expect(CARVE, (karst_box){{0, 0, 8}, {2, 0, 8}}, 0);
    press("c");
    drag(top_of(-6, -1, 6), top_of(-6, -1, -4), LEFT);
    expect(PAINT, (karst_box){{-6, -1, -4}, {-6, -1, 6}}, 0);
    assert_saved_as_expected();
}

static void draw_with_boxes(void) {
    press("6");
    press("period");
    drag(top_of(-4, -1, 2), top_of(-1, -1, 4), LEFT);
    expect(PAINT, (karst_box){{-4, -2, 2}, {-1, -1, 4}}, 0);
    press("x");
    drag(top_of(3, -1, 5), top_of(1, -1, 3), LEFT);
    expect(CARVE, (karst_box){{1, -2, 3}, {3, -1, 5}}, 0);

    press("z");
    move_to(top_of(12, -1, -12));
    set_button(LEFT, true);
    move_to(top_of(18, -1, -10)); // Past the edge.
    set_key("Shift_L", true);
    move_to(top_of(18, 2, -10));
    await_value("Tool status", "7 × 5 × 3");
    take_shot("box");
    set_button(LEFT, false);
    set_key("Shift_L", false);
    expect(ADD, (karst_box){{12, 0, -12}, {18, 4, -10}}, 0);
    assert_saved_as_expected();
}

static void draw_with_balls(void) {
    press("7");
    press("comma");
    move_to(top_of(-10, -1, -3));
    assert_int_equal(expect(ADD, (karst_box){{-10, 0, -3}, {-10, 0, -3}}, 2), 51);
    await_value("Tool status", "51 voxels");
    take_shot("ball");
    click_at(top_of(-10, -1, -3), LEFT);
    press("x");
    drag(top_of(8, -1, 0), top_of(12, -1, 0), LEFT);
    expect(CARVE, (karst_box){{8, -1, 0}, {12, -1, 0}}, 2);
    press("c");
    fill_in("Radius", "3");
    click_at(top_of(-3, -1, -9), LEFT);
    expect(PAINT, (karst_box){{-3, -1, -9}, {-3, -1, -9}}, 3);
    assert_saved_as_expected();
}

static void give_up_strokes(void) {
    press("x");
    static const char *const keys[] = {"Escape", "Control_L+z"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        move_to(top_of(-2, -1, 0));
        set_button(LEFT, true);
        press(keys[i]);
        move_to(top_of(3, -1, 0));
        set_button(LEFT, false);
    }
    set_key("Alt_L", true);
    click_at(top_of(3, -1, 0), LEFT);
    set_key("Alt_L", false);
    assert_saved_as_expected();
}

TEST(each_brush_changes_exactly_its_cells) {
    save_yard();
    start_studio(YARD_ARGUMENTS);
    watch("ground");
    pick_the_crate();
    draw_with_voxels();
    draw_with_boxes();
    draw_with_balls();
    give_up_strokes();
    quit_studio();
}

static void add_shown(karst_scene *scene, const char *name, karst_grid *grid, const karst_transform *transform) {
    karst_grid_id id = karst_scene_find_grid(scene, "crate");
    karst_entity entity = {0};
    if (grid) assert_ok(karst_scene_add_grid(scene, grid, NULL, &id));
    karst_grid_destroy(grid);
    assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .name = name, .transform = transform), &entity));
    assert_ok(karst_entity_show(scene, entity, id, 1));
}

/// "twin" shares the crate's grid, turned and scaled. "blank" is empty. "plain" is endless, and takes the ground's
/// place.
static void save_odd_grids(void) {
    karst_scene *scene = NULL;
    karst_grid *grid = NULL;
    karst_generator *flat = NULL;
    save_yard();
    assert_ok(karst_scene_load(YARD_PATH, NULL, &scene));
    assert_ok(karst_entity_despawn(scene, entity_named(scene, "ground"), 0));
    add_shown(scene, "twin", NULL,
              &(karst_transform){{-8, 1, 2}, karst_quat_turn((karst_dvec3){1, 3, 0}, 35), {1.5, 1.5, 1.5}});
    assert_ok(karst_grid_create(NULL, &grid));
    add_shown(scene, "blank", grid, KARST_AT(8, 3, 4));
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered"), &flat));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = flat), &grid));
    karst_generator_destroy(flat);
    assert_ok(karst_grid_fill_box(grid, watched.min, watched.max, KARST_AIR, NULL));
    assert_ok(karst_grid_fill_box(grid, watched.min, (karst_ivec3){watched.max.x, -1, watched.max.z}, GROUND, NULL));
    add_shown(scene, "plain", grid, NULL);
    assert_ok(karst_scene_save(scene, YARD_PATH, NULL));
    karst_scene_destroy(scene);
}

TEST(brushes_work_on_turned_shared_empty_and_endless_grids) {
    save_odd_grids();
    start_studio(YARD_ARGUMENTS);
    pick_the_crate();
    watch("twin");
    press("x");
    move_to(top_of(1, 3, 2));
    await_value("Tool status", "shared by 2");
    click_at(top_of(1, 3, 2), LEFT);
    expect(CARVE, (karst_box){{1, 3, 2}, {1, 3, 2}}, 0);
    take_shot("shared");
    click("Make unique");
    await_gone("Make unique");
    click_at(top_of(3, 3, 3), LEFT);
    model.name = "crate";
    assert_saved_as_expected();
    model.name = "twin";
    expect(CARVE, (karst_box){{3, 3, 3}, {3, 3, 3}}, 0);
    assert_saved_as_expected();

    watch("blank");
    select_row("blank");
    press("z");
    drag(top_of(-1, -1, 1), top_of(2, -1, 1), LEFT);
    expect(ADD, (karst_box){{-1, 0, 1}, {2, 0, 1}}, 0);
    assert_saved_as_expected();

    watch("plain");
    drag(top_of(0, -1, 9), top_of(5, -1, 9), LEFT);
    expect(ADD, (karst_box){{0, 0, 9}, {5, 0, 9}}, 0);
    assert_saved_as_expected();
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_brush_changes_exactly_its_cells),
        cmocka_unit_test(brushes_work_on_turned_shared_empty_and_endless_grids),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
