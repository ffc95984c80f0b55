// The editor of blocks, materials and textures: its changes, its undo steps and its refusals.
#include "desk.h"
#include "paints.h"
#include "park.h"
#include "rows.h"

#include <karst/world.h>

#define PICTURE_NAME "x\"%s"
#define TEXTURE_COLOR 0x10C0D0U

/// Frames cost what they cover. This leaves a strip of the picture beside the editor, which the crate fills.
#define NARROW " --mode flat --size 440x660 --eye 2,8,7 --target 2,8,2"

static void choose(const char *chooser, const char *item) {
    click(chooser);
    click(item);
}

static void assert_refused(const char *reason) {
    click("Set/Remove");
    await_value("Set/Error", reason);
}

static void recolor_and_undo(void) {
    click("List/" UNDER_NAME);
    const widget icon = await_widget("List/" UNDER_NAME), preview = await_widget("Preview");
    move_to(in_picture(0.02, 0.1));
    await_rest();
    const uint64_t icon_before = hash_pixels(icon), preview_before = hash_pixels(preview);
    fill_in("Item/Colour", "#E010E0");
    await_color(0.02, 0.5, 0xE010E0, true);
    assert_int_not_equal(hash_pixels(icon), icon_before);
    assert_int_not_equal(hash_pixels(preview), preview_before);
    press("Control_L+z");
    await_color(0.02, 0.5, CRATE_COLOR, true);
    assert_int_equal(hash_pixels(icon), icon_before);
}

static void import(const char *path) {
    click("Set/Import");
    fill_in("Importing/Path", path);
}

static void put_on_a_picture(void) {
    const uint8_t pixel[] = {TEXTURE_COLOR >> 16, TEXTURE_COLOR >> 8 & 0xFF, TEXTURE_COLOR & 0xFF, 0xFF};
    assert_ok(karst_png_save(PICTURE_NAME ".png", pixel, 1, 1));
    write_text("s.json", "{\"blocks\": [{\"name\": \"gold\"}, {\"name\": \"" SPARE_NAME "\", \"glow\": 5}]}");
    import("no.png");
    await_value("Set/Error", "no.png");
    import(PICTURE_NAME ".png");
    await_value("Item/Name", PICTURE_NAME);
    assert_int_equal(pixel_at(middle_of(await_widget("Preview"))), TEXTURE_COLOR);
    import("s.json");
    await_value("Item/Name", "gold");

    click("Set/Add");
    choose("Faces/All", "Choices/" PICTURE_NAME);
    choose("Faces/Top", "Top/None");
    click("Set/Textures");
    assert_refused("block \"block\" has it");
    click("Set/Blocks");
}

static void fill_in_the_new_block(void) {
    fill_in("Item/Name", CRATE_NAME);
    await_value("Set/Error", "already has a block named \"" CRATE_NAME "\"");
    fill_in("Item/Name", "%d###");
    click("Set/Materials");
    click("Set/Add");
    fill_in("Fields/Transparency", "0.5");
    click("Set/Blocks");
    choose("Item/Material", "Material/1: glass");
    choose("Drawing/When covered", "Choices/gold");
    fill_in("Drawing/Glow", "2");
    fill_in("Drawing/Glow", "5000");
    await_value("Set/Error", "from 0 to 1000");
    take_shot("editor");

    click("Fields/Faces");
    click("Fields/Drawing");
    click("Fields/Tags");
    fill_in("Tags/New tag", "##hot");
    click("Fields/Behaviour");
    click("Behaviour/Collides");
    click("Fields/Variants");
    click("Add a variant");
    fill_in("Variant 1/Weight", "7");
    click("Fields/Shape");
    choose("Shape/Preset", "Preset/Slab");
    fill_in("Box 1/To/0", "12");
    take_shot("lists");
}

static void check_the_new_block(const karst_blocks *blocks) {
    const karst_block made = block_named(blocks, "%d###");
    const uint32_t texture = karst_blocks_find_texture(blocks, PICTURE_NAME);
    assert_int_equal(texture, 1);
    assert_memory_equal(made.textures, ((uint32_t[]){1, 1, 1, 0, 1, 1}), sizeof made.textures);
    assert_int_equal(made.look, KARST_VOXEL(1, 255, 255, 255));
    assert_int_equal(made.render_class, KARST_TRANSPARENT);
    assert_int_equal(made.covered, karst_blocks_find(blocks, "gold"));
    assert_true(made.glow == 2 && made.flags == KARST_BLOCK_NO_COLLISION);
    assert_true(made.tag_count == 1 && made.variant_count == 1 && made.box_count == 1);
    assert_string_equal(made.tags[0], "##hot");
    assert_int_equal(made.variants[0].weight, 7);
    assert_memory_equal(made.boxes, &((karst_block_box){{0, 0, 0}, {12, 8, 16}}), sizeof *made.boxes);
}

static void remove_what_is_spare(void) {
    click("Set/Materials");
    assert_refused("block \"%d###\" has it");
    click("Set/Duplicate");
    await_value("Item/Material", "2: glass");
    click("Set/Remove");
    click("Set/Blocks");
    click("List/" CRATE_NAME);
    assert_refused("block \"" CRATE_NAME "\" cannot be removed: 64 voxels of the grid \"crate\" have it");
    click("List/" UNDER_NAME);
    assert_refused("\"" CRATE_NAME "\" shows it when covered");
    click("List/" SPARE_NAME);
    click("Set/Duplicate");
    click("List/" SPARE_NAME);
    click("Set/Remove");
}

TEST(every_field_is_saved_and_what_is_in_use_stays) {
    save_paints();
    start_studio(YARD_PATH NARROW);
    await_value("Common/0", "#408040");
    press("b");
    click("Set/Materials");
    assert_refused("material 1 cannot be removed: 7 voxels of the grid \"ground\" have it");
    click("Close");
    select_row("crate");
    press("F4");
    press("b");
    recolor_and_undo();
    put_on_a_picture();
    fill_in_the_new_block();
    remove_what_is_spare();

    karst_scene *scene = save_and_load(YARD_PATH);
    const karst_blocks *blocks = karst_grid_blocks(grid_of(scene, "crate"));
    check_the_new_block(blocks);
    assert_false(karst_blocks_get(blocks, SPARE_BLOCK, NULL) || karst_blocks_material(blocks, 2, NULL));
    assert_true(block_named(blocks, SPARE_NAME "_2").glow == 0);
    assert_int_equal(block_named(blocks, UNDER_NAME).look, KARST_RGB(0, 0, 0) | CRATE_COLOR);
    karst_scene_destroy(scene);
    quit_studio();
}

TEST(a_generator_keeps_its_blocks_and_their_names) {
    karst_generator *generator = NULL;
    karst_grid *grid = NULL;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered"), &generator));
    assert_ok(karst_grid_create_endless(
        KARST_DESC(karst_endless_desc, .generator = generator, .extent = &(karst_box){{0, -64, 0}, {15, 63, 15}}),
        &grid));
    assert_ok(karst_grid_save(grid, "world.karst", NULL));
    karst_grid_destroy(grid);
    karst_generator_destroy(generator);

    start_studio("world.karst" NARROW);
    await_value("Palette/Chosen", "stone");
    press("b");
    assert_refused("block \"stone\" cannot be removed: the generator of");
    fill_in("Item/Name", "rock");
    await_value("Set/Error", "cannot be renamed: the generator of");
    await_value("Item/Name", "stone");
    quit_studio();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_is_saved_and_what_is_in_use_stays),
        cmocka_unit_test(a_generator_keeps_its_blocks_and_their_names),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
