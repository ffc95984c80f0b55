// Block sets from JSON, and the built-in set.
#include "scratch.h"
#include "support/allocator.h"

#include <karst/io.h>
#include <karst/karst.h>

#include <spng.h>
#include <sys/stat.h>

/// JSON with ' for ".
static karst_status load(karst_blocks *blocks, const char *json) {
    char *text = strdup(json);
    assert_non_null(text);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    write_text("set.json", text);
    free(text);
    return karst_blocks_load(blocks, "set.json");
}

static karst_blocks *new_set(void) {
    karst_blocks *blocks = NULL;
    assert_ok(karst_blocks_create(NULL, &blocks));
    return blocks;
}

static karst_block block_named(const karst_blocks *blocks, const char *name) {
    karst_block block = {.struct_size = sizeof block};
    assert_true(karst_blocks_get(blocks, karst_blocks_find(blocks, name), &block));
    return block;
}

static karst_texture texture_of(const karst_blocks *blocks, uint32_t id) {
    karst_texture texture = {.struct_size = sizeof texture};
    assert_true(karst_blocks_texture(blocks, id, &texture));
    return texture;
}

static void write_pixels(const char *path, uint32_t width, uint32_t height) {
    uint8_t pixels[256];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)i;
    assert_ok(karst_png_save(path, pixels, width, height));
}

TEST(every_field_is_read) {
    write_pixels("a.png", 2, 2);
    write_pixels("strip.png", 2, 6);
    karst_blocks *blocks = new_set();
    assert_ok(load(
        blocks,
        "\xEF\xBB\xBF{'blocks': [{'name': 'ruby', 'id': 9, 'tags': ['gem', 'red'], 'color': '#Ff1020', 'glow': 2.5,\r\n"
        "'material': {'metal': 0.5, 'ior': 2, 'strength': 3, 'weight': 4}, 'texture': {'top': 'fire', 'all': 'a.png', "
        "'-z': null},\r\n"
        "'shape': [{'max': [16, 4, 16]}, {'min': [1, 2, 3], 'max': [4, 5, 6]}], 'render': 'cutout', 'hides': "
        "'like',\r\n"
        "'covered': 'ash', 'collides': false, 'walkable': false, 'supports': true, 'liquid': true, 'smooth': true,\r\n"
        "'variants': [{'weight': 3}, {'color': '#000000', 'texture': {'side': 'strip.png'}}]},\r\n"
        "{'name': 'ash', 'shape': 'slab'}],\r\n"
        "'textures': [{'name': 'fire', 'file': 'strip.png', 'frames': 2, 'frame_ms': 40}], 'seed': 7, 'karst_blocks': "
        "1}"));
    const karst_block ruby = block_named(blocks, "ruby"), ash = block_named(blocks, "ash");
    assert_int_equal(karst_blocks_seed(blocks), 7);
    assert_int_equal(karst_blocks_find(blocks, "ruby"), 9);
    assert_true(karst_blocks_has_tag(blocks, 9, "gem") && karst_blocks_has_tag(blocks, 9, "red"));
    assert_int_equal(ruby.look & 0xFFFFFF, 0xFF1020);
    karst_material material = {.struct_size = sizeof material};
    assert_true(karst_blocks_material(blocks, ruby.look >> 24, &material));
    assert_true(material.metal == 0.5F && material.ior == 2 && ruby.glow == 2.5F);
    assert_true(material.strength == 3 && material.weight == 4);
    assert_true(ruby.render_class == KARST_CUTOUT && ruby.hides == KARST_HIDES_LIKE);
    assert_int_equal(ruby.flags,
                     KARST_BLOCK_NO_COLLISION | KARST_BLOCK_NO_WALKING | KARST_BLOCK_LIQUID | KARST_BLOCK_SMOOTH);
    assert_int_equal(ruby.covered, karst_blocks_find(blocks, "ash"));
    assert_int_equal(ruby.box_count, 2);
    assert_memory_equal(ruby.boxes, ((uint8_t[]){0, 0, 0, 16, 4, 16, 1, 2, 3, 4, 5, 6}), 12);
    assert_memory_equal(ash.boxes, ((uint8_t[]){0, 0, 0, 16, 8, 16}), 6);

    const uint32_t plain = karst_blocks_find_texture(blocks, "a.png"), fire = karst_blocks_find_texture(blocks, "fire");
    assert_memory_equal(ruby.textures, ((uint32_t[]){plain, plain, plain, fire, 0, plain}), sizeof ruby.textures);
    const karst_texture flames = texture_of(blocks, fire), strip = texture_of(blocks, ruby.variants[1].textures[0]);
    assert_true(flames.height == 3 && flames.frames == 2 && flames.frame_ms == 40 && flames.pixels[47] == 47);
    assert_true(strip.height == 2 && strip.frames == 3);
    assert_true(ruby.variant_count == 2 && ruby.variants[0].weight == 3 && ruby.variants[1].weight == 1);
    assert_true(ruby.variants[0].look == 0 && ruby.variants[1].look == KARST_RGB(0, 0, 0));
    karst_blocks_destroy(blocks);
}

/// One pixel, stored as `bytes`. A palette's only entry is half clear.
static void write_kind(const char *path, uint8_t color_type, uint8_t depth, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    assert_int_equal(spng_set_png_file(context, file), 0);
    assert_int_equal(
        spng_set_ihdr(context,
                      &(struct spng_ihdr){.width = 1, .height = 1, .bit_depth = depth, .color_type = color_type}),
        0);
    if (color_type == SPNG_COLOR_TYPE_INDEXED) {
        assert_int_equal(spng_set_plte(context, &(struct spng_plte){1, {{1, 2, 3, 0}}}), 0);
        assert_int_equal(spng_set_trns(context, &(struct spng_trns){.n_type3_entries = 1, .type3_alpha = {128}}), 0);
    }
    assert_int_equal(spng_encode_image(context, bytes, size, SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE), 0);
    spng_ctx_free(context);
    assert_int_equal(fclose(file), 0);
}

TEST(any_kind_of_png_is_found_beside_the_file) {
    static const struct {
        uint8_t color_type, depth, size;
        const char *bytes, *rgba;
    } KINDS[] = {
        {0, 1, 1, "\x80", "\xFF\xFF\xFF\xFF"},
        {0, 4, 1, "\x50", "\x55\x55\x55\xFF"},
        {0, 16, 2, "\x40\x41", "\x40\x40\x40\xFF"},
        {2, 8, 3, "abc", "abc\xFF"},
        {2, 16, 6, "abcdef", "ace\xFF"},
        {3, 2, 1, "", "\1\2\3\x80"},
        {4, 8, 2, "ab", "aaab"},
        {4, 16, 4, "abcd", "aaac"},
        {6, 16, 8, "abcdefgh", "aceg"},
    };
    karst_blocks *blocks = new_set();
    assert_int_equal(mkdir("pack", 0700), 0);
    write_text("pack/set.json", "{\"blocks\": [{\"name\": \"a\", \"texture\": \"a.png\"}]}");
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        write_kind("pack/a.png", KINDS[i].color_type, KINDS[i].depth, KINDS[i].bytes, KINDS[i].size);
        assert_ok(karst_blocks_load(blocks, "pack/set.json"));
        assert_memory_equal(texture_of(blocks, 1).pixels, KINDS[i].rgba, 4);
    }
    assert_int_equal(remove("pack/a.png") | remove("pack/set.json"), 0);
    karst_blocks_destroy(blocks);
}

TEST(a_file_builds_on_the_built_in_set) {
    karst_blocks *blocks = new_set();
    assert_ok(karst_blocks_load(blocks, KARST_BUILTIN_BLOCKS));
    const uint32_t count = karst_blocks_last_id(blocks), textures = karst_blocks_last_texture_id(blocks);
    assert_ok(load(blocks, "{'base': 'builtin:blocks', 'blocks': [{'name': 'grass', 'color': '#ff0000'},"
                           "{'name': 'step', 'like': 'stone', 'shape': 'stairs', 'texture': 'bricks'}]}"));
    const karst_block grass = block_named(blocks, "grass"), step = block_named(blocks, "step");
    assert_int_equal(grass.look, KARST_VOXEL(block_named(blocks, "dirt").look >> 24, 255, 0, 0));
    assert_true(grass.variant_count == 3 && grass.variants[2].look == 0);
    assert_int_equal(grass.covered, karst_blocks_find(blocks, "dirt"));
    assert_int_equal(karst_blocks_find(blocks, "step"), count + 1);
    assert_true(step.box_count == 2 && step.variant_count == 0 && karst_blocks_has_tag(blocks, count + 1, "rock"));
    assert_int_equal(step.textures[3], karst_blocks_find_texture(blocks, "bricks"));
    assert_int_equal(karst_blocks_last_texture_id(blocks), textures);
    assert_ok(load(blocks, "{'blocks': []}"));
    assert_false(karst_blocks_find(blocks, "dirt") || karst_blocks_find_texture(blocks, "dirt"));
    karst_blocks_destroy(blocks);
}

TEST(voxels_keep_their_meaning) {
    karst_grid *grid = NULL;
    assert_ok(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    uint32_t gold = 0;
    assert_ok(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .metal = 1), &gold));
    assert_ok(load(blocks, "{'blocks': [{'name': 'a'}, {'name': 'b'}, {'name': 'c', 'covered': 'a'}]}"));
    assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, 2, NULL));
    assert_ok(load(blocks,
                   "{'blocks': [{'name': 'd'}, {'name': 'b', 'material': {'emission': 1}}, {'name': 'e', 'id': 4}]}"));
    assert_true(karst_blocks_find(blocks, "b") == 2 && karst_blocks_find(blocks, "d") == 5 &&
                !karst_blocks_find(blocks, "a"));
    karst_material material = {.struct_size = sizeof material};
    assert_true(karst_blocks_material(blocks, gold, &material) && material.metal == 1 && material.emission == 0);

    assert_true(load(blocks, "{'blocks': [{'name': 'd'}]}") != KARST_OK);
    assert_error_mentions("it lacks the block \"b\", which voxels hold");
    assert_error_mentions("\"base\"");
    assert_int_equal(karst_blocks_find(blocks, "e"), 4);
    assert_ok(load(blocks, "{'blocks': [{'name': 'renamed', 'id': 2}]}"));
    assert_int_equal(karst_blocks_find(blocks, "renamed"), 2);
    karst_grid_destroy(grid);
}

TEST(defaults_follow_what_is_inherited) {
    karst_blocks *blocks = new_set();
    assert_ok(load(blocks, "{'base': 'builtin:blocks', 'blocks': [{'name': 'plain'},"
                           "{'name': 'grey', 'color': '#808080'}, {'name': 'heir', 'like': 'grey'},"
                           "{'name': 'bright', 'like': 'plain', 'texture': 'bricks'},"
                           "{'name': 'dim', 'like': 'heir', 'texture': 'bricks'},"
                           "{'name': 'bare', 'like': 'mud', 'texture': null}]}"));
    assert_int_equal(block_named(blocks, "bright").look, KARST_RGB(255, 255, 255));
    assert_int_equal(block_named(blocks, "dim").look, KARST_RGB(128, 128, 128));
    assert_int_equal(block_named(blocks, "bare").look,
                     KARST_VOXEL(block_named(blocks, "mud").look >> 24, 128, 128, 128));
    karst_blocks_destroy(blocks);
}

TEST(a_transparent_material_is_blended_unless_the_file_says_otherwise) {
    karst_blocks *blocks = new_set();
    assert_ok(load(blocks, "{'blocks': [{'name': 'a', 'material': {'transparency': 0.5}, 'render': 'opaque'},"
                           "{'name': 'b', 'like': 'a'}, {'name': 'c', 'like': 'a', 'material': {'transparency': 1}},"
                           "{'name': 'd', 'material': {'transparency': 0.5}}]}"));
    for (const char *name = "abcd"; *name; name++) {
        const karst_block block = block_named(blocks, (char[]){*name, '\0'});
        assert_int_equal(block.render_class, *name < 'c' ? KARST_OPAQUE : KARST_TRANSPARENT);
        assert_int_equal(block.hides, *name < 'c' ? KARST_HIDES_ALL : KARST_HIDES_LIKE);
    }
    karst_blocks_destroy(blocks);
}

TEST(a_block_does_not_inherit_itself_as_its_covered_look) {
    karst_blocks *blocks = new_set();
    assert_ok(load(blocks, "{'base': 'builtin:blocks', 'blocks': [{'name': 'dirt', 'like': 'grass'}]}"));
    assert_int_equal(block_named(blocks, "dirt").covered, KARST_AIR);
    karst_blocks_destroy(blocks);
}

static float metal_of(const karst_blocks *blocks, karst_voxel look) {
    karst_material material = {.struct_size = sizeof material};
    assert_true(karst_blocks_material(blocks, look >> 24, &material));
    return material.metal;
}

TEST(reloading_reuses_the_materials_that_nothing_needs) {
    karst_grid *grid = NULL;
    assert_ok(karst_grid_create(NULL, &grid));
    karst_blocks *blocks = karst_grid_blocks(grid);
    karst_voxel painted = 0;
    for (int step = 0; step <= 300; step++) {
        char json[256];
        (void)snprintf(json, sizeof json,
                       "{'blocks': [{'name': 'a', 'material': {'metal': %de-3}}, {'name': 'b', 'like': 'a'},"
                       "{'name': 'c', 'material': {'metal': 0.125}}]}",
                       step + 125);
        assert_ok(load(blocks, json));
        assert_true(metal_of(blocks, block_named(blocks, "b").look) == (float)((step + 125) / 1000.0));
        assert_true(metal_of(blocks, block_named(blocks, "c").look) == 0.125F);
        if (step != 125) continue;
        painted = block_named(blocks, "a").look;
        assert_ok(karst_grid_set(grid, (karst_ivec3){0, 0, 0}, painted, NULL));
    }
    assert_true(metal_of(blocks, painted) == 0.25F && !karst_blocks_material(blocks, 4, NULL));
    karst_grid_destroy(grid);
}

#define ONE(fields) "{'blocks': [{'name': 'x', " fields "}]}"

TEST(mistakes_are_named_and_the_old_set_stays) {
    static const char *const CASES[][2] = {
        {ONE("'texture': {'top': 'no.png'}"), "set.json: blocks[0] (\"x\"): texture: top: no.png: cannot open"},
        {ONE("'texture': 'set.json'"), "texture: set.json: it is not a PNG file"},
        {ONE("'texture': 'cut.png'"), "cut.png: cannot decode"},
        {ONE("'texture': '.'"), "it is not a file; it must be the name of one of the set's textures"},
        {"{'blocks': [{'name': 'x'}, {'name': 'x'}]}", "blocks[1] (\"x\"): name: blocks[0] has it too"},
        {ONE("'shape': [{'max': [16, 17, 16]}]"), "shape[0]: max: y: it is 17; it must be a whole number from 1 to 16"},
        {ONE("'shape': [{'min': [8, 0, 0], 'max': [8, 1, 1]}]"), "max: x: it is 8; it must be a whole number from 9"},
        {ONE("'shape': 'ball'"), "shape: it is \"ball\"; it must be one of \"cube\", \"slab\""},
        {ONE("'colour': '#ffffff'"), "(\"x\"): unknown key \"colour\"; the nearest is \"color\""},
        {ONE("'color': 'red'"), "color: it is \"red\"; it must be \"#rrggbb\""},
        {ONE("'render': 1"), "render: it is 1; it must be one of \"opaque\", \"cutout\", \"transparent\""},
        {ONE("'material': {'metal': 2}"), "metal is 2; it must be from 0 to 1"},
        {ONE("'glow': -1"), "glow: it is -1; it must be from 0 to 1000"},
        {ONE("'covered': 'y'"), "covered: it is \"y\"; it must be the name of another block"},
        {ONE("'like': 'y'"), "like: it is \"y\""},
        {ONE("'variants': [{'weight': 0}]"), "variants[0]: weight: it is 0; it must be a whole number from 1 to 65535"},
        {ONE("'variants': [{'texture': null}]"), "variants[0]: texture: it is null; it must be a texture"},
        {ONE("'variants': [{'texture': {'top': null}}]"), "variants[0]: texture: top: it is null"},
        {ONE("'tags': [3]"), "tags[0]: it is 3"},
        {ONE("'id': 9000000"), "block \"x\""},
        {"{'blocks': [{'name': 'old', 'id': 2}]}", "block \"old\": id: it is 2; it must be 1"},
        {"{'blocks': [{'name': 'old'}, {'name': 'x', 'id': 1}]}", "id: 1 is also that of \"old\""},
        {"{'blocks': [{}]}", "blocks[0]: name: it is missing"},
        {"{'blocks': [], 'textures': [{'file': 'a.png', 'frames': 3}]}",
         "textures[0]: frames: it is 3; it must divide"},
        {"{'blocks': [], 'textures': [{'file': 'a.png'}, {'file': 'a.png'}]}", "textures[0] has it too"},
        {"{'base': 'other.json'}", "base: it is \"other.json\"; it must be \"builtin:blocks\""},
        {"{'karst_blocks': 2}", "format version 2"},
        {"{'karst': 1}", "it is a scene, not a block set"},
        {"{}", "needs \"blocks\""},
        {"{'blocks': [\n", "line 2"},
        {"", "not a block set"},
    };
    write_pixels("a.png", 2, 2);
    write_pixels("cut.png", 4, 4);
    assert_int_equal(truncate("cut.png", 50), 0);
    karst_blocks *blocks = new_set();
    assert_ok(load(blocks, "{'seed': 3, 'blocks': [{'name': 'old'}]}"));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_true(load(blocks, CASES[i][0]) != KARST_OK);
        assert_error_mentions(CASES[i][1]);
        assert_true(karst_blocks_find(blocks, "old") == 1 && karst_blocks_last_id(blocks) == 1 &&
                    karst_blocks_seed(blocks) == 3);
    }
    karst_blocks_destroy(blocks);
}

static karst_status load_small_set(karst_blocks *blocks) { return karst_blocks_load(blocks, "set.json"); }

/// Refuses every `stride`th allocation in turn, and gives the number of blocks in the end.
static uint32_t starve(karst_status (*change)(karst_blocks *blocks), size_t stride) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_blocks *blocks = NULL;
    karst_voxel id = 0;
    assert_ok(karst_blocks_create(KARST_DESC(karst_blocks_desc, .allocator = &allocator.interface), &blocks));
    assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "dirt"), &id));
    for (size_t granted = 0;; granted += stride) {
        test_allocator_refuse_after(&allocator, granted);
        const karst_status status = change(blocks);
        if (!test_allocator_disarm(&allocator)) break;
        assert_int_equal(status, KARST_ERROR_MEMORY);
        assert_true(karst_blocks_last_id(blocks) == 1 && karst_blocks_last_texture_id(blocks) == 0);
    }
    assert_int_equal(karst_blocks_find(blocks, "dirt"), id);
    const uint32_t count = karst_blocks_last_id(blocks);
    karst_blocks_destroy(blocks);
    assert_int_equal(allocator.live_bytes, 0);
    return count;
}

TEST(running_out_of_memory_changes_nothing) {
    write_pixels("a.png", 2, 2);
    write_text(
        "set.json",
        "{\"blocks\": [{\"name\": \"a\", \"texture\": \"a.png\", \"covered\": \"dirt\"}, {\"name\": \"dirt\"}]}");
    assert_int_equal(starve(load_small_set, 1), 2);
    assert_int_equal(starve(karst_blocks_add_builtin, 3), 49);
}

/// Worlds that were saved or generated with the set depend on its ids, on every machine.
TEST(the_built_in_set_is_what_terrain_needs) {
    karst_blocks *blocks = new_set();
    assert_ok(karst_blocks_add_builtin(blocks));
    assert_ok(karst_blocks_add_builtin(blocks));
    assert_true(karst_blocks_find(blocks, "stone") == 1 &&
                karst_blocks_find(blocks, "lamp") == karst_blocks_last_id(blocks));
    const karst_block lava = block_named(blocks, "lava"), grass = block_named(blocks, "grass");
    const karst_texture flow = texture_of(blocks, lava.textures[3]);
    assert_true(lava.glow > 0 && lava.flags & KARST_BLOCK_LIQUID && flow.frames > 1);
    assert_memory_not_equal(flow.pixels, flow.pixels + 16 * 16 * 4, 16 * 16 * 4);
    assert_memory_not_equal(texture_of(blocks, grass.textures[3]).pixels,
                            texture_of(blocks, grass.variants[1].textures[3]).pixels, 16 * 16 * 4);
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++) {
        karst_block block = {.struct_size = sizeof block};
        assert_true(karst_blocks_get(blocks, id, &block));
        const karst_texture side = texture_of(blocks, block.textures[0]);
        int holes = 0;
        for (int i = 0; i < 16 * 16; i++) holes += side.pixels[4 * i + 3] == 0;
        assert_true(side.width == 16 && side.height == 16 && holes < 240);
        assert_int_equal(holes > 0, block.render_class == KARST_CUTOUT);
    }
    karst_blocks_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_field_is_read),
        scratch_test(any_kind_of_png_is_found_beside_the_file),
        scratch_test(a_file_builds_on_the_built_in_set),
        scratch_test(voxels_keep_their_meaning),
        scratch_test(defaults_follow_what_is_inherited),
        scratch_test(a_transparent_material_is_blended_unless_the_file_says_otherwise),
        scratch_test(a_block_does_not_inherit_itself_as_its_covered_look),
        scratch_test(reloading_reuses_the_materials_that_nothing_needs),
        scratch_test(mistakes_are_named_and_the_old_set_stays),
        scratch_test(running_out_of_memory_changes_nothing),
        scratch_test(the_built_in_set_is_what_terrain_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
