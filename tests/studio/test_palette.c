// The palette: its cubes, its colours, building with them on any grid, and the hotbar.
#include "paints.h"
#include "park.h"
#include "rows.h"

static uint32_t pixel_of(const char *path, int percent_down) {
    const widget cell = await_widget(path);
    return pixel_at((spot){cell.x + cell.width / 2, cell.y + cell.height * percent_down / 100});
}

static uint32_t red(uint32_t color) { return color >> 16; }
static uint32_t green(uint32_t color) { return color >> 8 & 0xFF; }
static uint32_t blue(uint32_t color) { return color & 0xFF; }

static void look_at_the_cubes(void) {
    select_row("crate");
    click("Palette/Blocks");
    click("Shelf/" CRATE_NAME);
    await_value("Palette/Chosen", CRATE_NAME);
    move_to(middle_of(await_widget("Shelf/" UNDER_NAME)));
    await_value("Tooltip/Text", UNDER_NAME);
    move_to(middle_of(await_widget("Palette/Chosen")));
    await_rest();
    take_shot("blocks");

    // The layer leaves the top of its cell empty, and grass is green only on top.
    const uint32_t paper = pixel_of("Shelf/" SPARE_NAME, 1), layer = pixel_of("Shelf/" SPARE_NAME, 65);
    assert_int_equal(pixel_of("Shelf/" SPARE_NAME, 25), paper);
    assert_true(blue(layer) > 2 * red(layer));
    assert_true(red(pixel_of("Shelf/" UNDER_NAME, 25)) > 2 * blue(pixel_of("Shelf/" UNDER_NAME, 25)));
    const uint32_t top = pixel_of("Built in/grass", 25), side = pixel_of("Built in/grass", 80);
    assert_true(green(top) > red(top) && red(side) > green(side));

    fill_in("Palette/Filter", "GRASS dr");
    await_gone("Shelf/" SPARE_NAME);
    await_gone("Built in/grass");
    click("Built in/dry_grass");
}

static uint64_t count_of(const karst_grid *grid, karst_voxel value) {
    karst_value_count counts[8];
    size_t count = 0;
    assert_ok(karst_grid_count_values(grid, counts, COUNT_OF(counts), &count));
    for (size_t i = 0; i < count && i < COUNT_OF(counts); i++) {
        if (counts[i].value == value) return counts[i].count;
    }
    return 0;
}

static void choose_a_colour(void) {
    select_row("ground");
    click("Palette/Colour");
    await_value("Common/0", "#408040");
    click("Common/1");
    await_value("Palette/Chosen", "#F0E0A0, metal");
    click("Palette/Picker");
    assert_string_not_equal(await_value("Palette/Chosen", "metal").value, "#F0E0A0, metal");
    fill_in("Palette/Hex", "f0%s");
    await_value("Error", "\"f0%s\" is not a colour");
    fill_in("Palette/Hex", "f0a");
    await_value("Palette/Chosen", "#FF00AA, metal");
    await_value("Recent/0", "#FF00AA");
    take_shot("colour");
}

TEST(a_choice_builds_on_any_grid_and_brings_only_what_that_lacks) {
    save_paints();
    start_studio(YARD_ARGUMENTS);
    look_at_the_cubes();
    press("5");
    press("c");
    click_at(in_picture(0.4, 0.8), LEFT);
    click_at(in_picture(0.6, 0.8), LEFT);
    choose_a_colour();
    click_at(in_picture(0.5, 0.5), LEFT);
    press("1");
    await_color(0.5, 0.5, 0xFF00AA, true);

    karst_scene *scene = save_and_load(YARD_PATH);
    const karst_grid *ground = grid_of(scene, "ground"), *crate = grid_of(scene, "crate");
    const karst_blocks *blocks = karst_grid_blocks(ground);
    assert_int_equal(karst_blocks_last_id(blocks), 2);
    assert_int_equal(count_of(ground, karst_blocks_find(blocks, "dry_grass")), 2);
    assert_int_equal(block_named(blocks, "dry_grass").covered, karst_blocks_find(blocks, "dirt"));
    assert_int_equal(block_named(blocks, "dry_grass").textures[3], karst_blocks_find_texture(blocks, "dry_grass_top"));
    karst_material material = {.struct_size = sizeof material};
    assert_true(karst_blocks_material(karst_grid_blocks(crate), 1, &material) && material.metal == 1);
    assert_int_equal(count_of(crate, KARST_VOXEL(1, 0xFF, 0, 0xAA)), 1);
    karst_scene_destroy(scene);
    quit_studio();
}

TEST(the_hotbar_answers_digits_the_wheel_and_picking) {
    save_park(1);
    start_studio(PARK_ARGUMENTS);
    await_value("Palette/Chosen", "water");
    press("F5");
    await_status("on ground");
    await_value("Hotbar/Name", "water");
    press("2");
    await_value("Hotbar/Name", "#408040");
    assert_true(green(pixel_of("Hotbar/2", 35)) > 3 * red(pixel_of("Hotbar/2", 35)) / 2);
    tap_button(WHEEL_UP);
    tap_button(WHEEL_UP);
    await_value("Hotbar/Name", await_widget("Hotbar/9").value);

    await_color(0.5, 0.7, CRATE_COLOR, true);
    turn_by(0, -12);
    await_status("pitch -12");
    tap_button(MIDDLE);
    await_value("Hotbar/9", "#C08020");
    take_shot("hotbar");
    press("Escape");
    await_value("Palette/Chosen", "#C08020");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_choice_builds_on_any_grid_and_brings_only_what_that_lacks),
        cmocka_unit_test(the_hotbar_answers_digits_the_wheel_and_picking),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
