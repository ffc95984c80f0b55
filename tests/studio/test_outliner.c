// The hierarchy panel.
#include "rows.h"
#include "sights.h"
#include "yard.h"

#include <karst/history.h>
#include <karst/place.h>
#include <karst/world.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static karst_scene *saved;

static void save(void) {
    karst_scene_destroy(saved);
    saved = NULL;
    saved = save_and_load(YARD_PATH);
}

/// Saves, and compares the names in order, each after a dot for every ancestor.
static void assert_tree(const char *expected) {
    save();
    char text[256] = "";
    for (karst_entity each = {0}; (each = karst_scene_next(saved, each)).id;) {
        karst_entity_info info = {.struct_size = sizeof info};
        assert_ok(karst_entity_get(saved, each, &info));
        const char *name = info.name;
        int depth = 0;
        for (; info.parent.id; depth++) assert_ok(karst_entity_get(saved, info.parent, &info));
        const size_t length = strlen(text);
        (void)snprintf(text + length, sizeof text - length, "%s%.*s%s", length ? "," : "", depth, "....", name);
    }
    assert_string_equal(text, expected);
}

static size_t count_grids(void) {
    size_t count = 0;
    for (karst_grid_id each = {0}; (each = karst_scene_next_grid(saved, each)).id;) count++;
    return count;
}

/// `down` is from 0 at the top of the other row to 1 at its bottom.
static void drag_row(const char *name, const char *onto, double down) {
    const widget target = await_widget(row_path(onto));
    const spot from = middle_of(await_widget(row_path(name)));
    // Starting apart from any earlier press, this is no double click.
    static int shift;
    shift = (shift + 10) % 40;
    drag((spot){from.x + 10 + shift, from.y}, (spot){from.x, target.y + (int)(down * target.height)}, LEFT);
}

static void choose_for(const char *name, const char *item) {
    click_at(middle_of(await_widget(row_path(name))), RIGHT);
    click(item);
}

static void type_name(const char *name, const char *last_key) {
    await_widget("New name");
    type_text(name);
    press(last_key);
    await_gone("New name");
}

/// The marker is turned and scaled, and the crate has a placement on the ground.
static int open_yard(void **state) {
    (void)state;
    save_yard();
    assert_ok(karst_scene_load(YARD_PATH, NULL, &saved));
    const karst_entity marker = entity_named(saved, "marker");
    const karst_transform turned = {{-6, 3, 4}, karst_quat_turn((karst_dvec3){1, 2, 3}, 40), {2, 2, 2}};
    assert_ok(karst_entity_set_transform(saved, marker, &turned));
    assert_ok(karst_entity_set_surface_placement(
        saved, entity_named(saved, "crate"),
        KARST_DESC(karst_surface_placement, .ground = entity_named(saved, "ground"))));
    assert_ok(karst_scene_save(saved, YARD_PATH, NULL));
    return 0;
}

static int close_yard(void **state) {
    (void)state;
    karst_scene_destroy(saved);
    saved = NULL;
    return 0;
}

static void select_rename_and_disable(void) {
    click_at(sight_of((karst_dvec3){-6, 3, 4}), LEFT);
    await_value(row_path("marker"), "selected");
    click_at(in_picture(0.5, 0.5), LEFT);
    await_value(row_path("crate"), "selected");
    press("F2");
    type_name("a##b %s%n", "Return");
    press("F2");
    type_name("x", "Escape");
    await_value(row_path("a##b %s%n"), "selected");
    assert_tree("ground,a##b %s%n,marker");
    press("Control_L+z");

    click("Switch/crate");
    await_value(row_path("crate"), "dimmed");
    await_rest();
    assert_int_not_equal(pixel_at(in_picture(0.5, 0.5)), CRATE_COLOR);
    assert_tree("ground,crate,marker");
    assert_false(info_of(saved, "crate").enabled);
    choose_for("crate", "Enabled");
    click_at(in_picture(0.5, 0.05), LEFT);
    await_value(row_path("Scene"), "selected");
}

static void explain_a_fault(void) {
    select_row("crate");
    fill_in("Scale/0", "0");
    move_to(middle_of(await_value(row_path("crate"), "fault")));
    await_value("Rows/Tooltip/Text", "scale");
    take_shot("fault");
    press("Control_L+z");
}

static void reparent_and_reorder(void) {
    drag_row("crate", "marker", 0.5);
    assert_tree("ground,marker,.crate");
    karst_transform world;
    assert_ok(karst_entity_world_transform(saved, entity_named(saved, "crate"), &world));
    const karst_dvec3 corner = place_in(world, (karst_dvec3){4, 4, 4});
    assert_true(fabs(corner.x - 4) + fabs(corner.y - 10) + fabs(corner.z - 4) < 1e-9);
    drag_row("marker", "crate", 0.5);
    await_value("Notices/Error", "\"marker\" cannot go under \"crate\"");
    const widget notice = await_widget("Notices/"), picture = await_widget("Picture");
    assert_true(notice.x >= picture.x && notice.x + notice.width <= picture.x + picture.width);
    take_shot("cycle");
    drag_row("marker", "ground", 0.1);
    assert_tree("marker,.crate,ground");
    drag_row("ground", "crate", 0.1);
    choose_for("ground", "Move down");
    assert_tree("marker,.crate,.ground");

    click("Fold/marker");
    await_gone(row_path("crate"));
    click_at(in_picture(0.5, 0.5), LEFT);
    await_value(row_path("crate"), "selected");
    await_rest();
    assert_int_equal(pixel_at(in_picture(0.5, 0.5)), CRATE_COLOR);
}

static void duplicate_and_delete(void) {
    select_row("marker");
    press("Control_L+d");
    assert_tree("marker,.crate,.ground,marker 2,.crate,.ground");
    karst_surface_placement placement = {.struct_size = sizeof placement};
    const karst_entity copy = entity_named(saved, "marker 2");
    assert_ok(karst_entity_surface_placement(saved, karst_scene_find_path(saved, "crate", copy), &placement));
    assert_int_equal(placement.ground.id, karst_scene_find_path(saved, "ground", copy).id);
    press("Delete");
    choose_for("ground", "Cut");
    choose_for("Scene", "Paste as a child");
    assert_tree("marker,.crate,ground");
    assert_int_equal(count_grids(), 2);

    uint64_t before = 0, after = 0;
    assert_ok(karst_scene_hash(saved, NULL, &before));
    choose_for("marker", "Delete");
    assert_tree("ground");
    assert_int_equal(count_grids(), 1);
    press("Control_L+z");
    save();
    assert_ok(karst_scene_hash(saved, NULL, &after));
    assert_int_equal(after, before);
    press("Control_L+y");
}

static void add_each_kind(void) {
    click("Hierarchy/New");
    click("New/Grid");
    choose_for("grid", "New child");
    click("New child/Empty entity");
    click("Switch/grid");
    await_value(row_path("entity"), "dimmed");
    choose_for("entity", "New child"); // Below a disabled one, it is not streamed.
    click("New child/Endless terrain");
    assert_tree("ground,grid,.entity,..terrain");
    assert_int_equal(karst_grid_get(grid_of(saved, "grid"), (karst_ivec3){0}),
                     karst_blocks_find(karst_grid_blocks(grid_of(saved, "grid")), "stone"));
    assert_int_equal(karst_grid_count(grid_of(saved, "grid")), 1);
    assert_non_null(karst_grid_generator(grid_of(saved, "terrain")));
}

TEST(the_tree_is_edited_by_mouse_and_keys) {
    start_studio(YARD_ARGUMENTS);
    select_rename_and_disable();
    explain_a_fault();
    reparent_and_reorder();
    duplicate_and_delete();
    add_each_kind();
    quit_studio();
}

TEST(a_large_deep_tree_makes_only_the_rows_in_view) {
    karst_entity last = {0};
    for (int i = 0; i < 6000; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "żółw %d", i);
        const karst_entity parent = i > 3000 ? last : (karst_entity){0};
        assert_ok(karst_entity_spawn(saved, KARST_DESC(karst_entity_desc, .name = name, .parent = parent), &last));
    }
    assert_ok(karst_entity_reparent(saved, entity_named(saved, "crate"), last, NULL));
    assert_ok(karst_scene_save(saved, YARD_PATH, NULL));
    start_studio(YARD_ARGUMENTS);
    await_widget(row_path("żółw 0"));
    assert_false(find_widget(row_path("żółw 50"), NULL));

    fill_in("Filter", "W 4321");
    select_row("żółw 4321");
    assert_false(find_widget(row_path("ground"), NULL));
    click_at(in_picture(0.5, 0.5), LEFT);
    const widget row = await_value(row_path("crate"), "selected");
    assert_true(await_widget("Fold/żółw 5999").x < row.x + row.width / 2);
    take_shot("deep");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_tree_is_edited_by_mouse_and_keys, open_yard, close_yard),
        cmocka_unit_test_setup_teardown(a_large_deep_tree_makes_only_the_rows_in_view, open_yard, close_yard),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
