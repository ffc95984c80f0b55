// Resource packs as zip files and folders, whole and flawed.
#include "pack_writer.h"
#include "support/allocator.h"
#include "support/random.h"

#include <sys/stat.h>

#define RED 0xFFFF0000U

static void assert_noted(const char *text) {
    if (!strstr(pack_notes(), text)) fail_msg("\"%s\" is not in: %s", text, pack_notes());
}

/// Stone must look as it does with no pack, and the notes must say why.
static void assert_stone_is_ours(const char *pack, const char *reason) {
    karst_grid *ours = NULL, *grid = NULL;
    assert_ok(try_states("stone", NULL, NULL, &ours));
    assert_ok(try_states("stone", pack, NULL, &grid));
    assert_noted(reason);
    const cell_view before = view_of(ours, 0, FROM_ABOVE), after = view_of(grid, 0, FROM_ABOVE);
    assert_memory_equal(&before, &after, sizeof before);
    karst_grid_destroy(grid);
    karst_grid_destroy(ours);
}

static void assert_flaw(const char *reason) {
    pack_save_folder();
    assert_stone_is_ours("pack", reason);
    pack_save_zip((zip_style){.is_deflated = true});
    assert_stone_is_ours("pack.zip", reason);
}

TEST(every_kind_of_zip_file_is_read) {
    pack_sample();
    for (int kind = 0; kind < 32; kind++) {
        pack_save_zip((zip_style){kind & 1 ? "My Pack 1.2/" : NULL, kind & 2, kind & 4, kind & 8, kind & 16});
        karst_grid *grid = NULL;
        assert_ok(try_states("stone dirt", "pack.zip", NULL, &grid));
        assert_string_equal(pack_notes(), "");
        const cell_view side = view_of(grid, 0, FROM_SOUTH);
        assert_int_equal(count_shown(&side), 128);
        assert_int_equal(view_of(grid, 0, FROM_ABOVE).at[1][1], RED);
        assert_int_equal(view_of(grid, 1, FROM_WEST).at[15][1], RED);
        karst_grid_destroy(grid);
    }
}

TEST(what_is_no_pack_is_refused) {
    karst_grid *grid = NULL;
    assert_status(try_states("stone", "absent.zip", NULL, &grid), KARST_ERROR_IO);
    assert_error_mentions("the resource pack absent.zip: cannot open");
    assert_status(try_states("stone", "states.schem", NULL, &grid), KARST_ERROR_UNSUPPORTED);
    assert_error_mentions("neither a zip file nor a folder");
    assert_status(try_states("stone", ".", NULL, &grid), KARST_ERROR_UNSUPPORTED);
    assert_error_mentions("no folder \"assets\"");
    pack_sample();
    pack_save_zip((zip_style){.top = "two/deep/"});
    assert_status(try_states("stone", "pack.zip", NULL, &grid), KARST_ERROR_UNSUPPORTED);
    assert_error_mentions("no folder \"assets\"");
    assert_null(grid);
}

TEST(a_broken_model_is_noted) {
    static const char *const CASES[][2] = {
        {"{'parent': 'block/cube_all', 'textures': {'all': 'block/absent'}}", "the texture block/absent is missing"},
        {"{'parent': 'mod:block/absent'}", "the model mod:block/absent is missing"},
        {"{'parent': 'block/m'}", "the parents of the model block/m go round in a circle"},
        {"{'parent': 'block/cube_all', 'textures': {'all': '#b', 'b': '#all'}}", "variables of the model block/m go"},
        {"{'parent': 'block/cube_all'}", "sets no texture"},
        {"{'parent':\n", "minecraft/models/block/m.json: line 2"},
        {"[]", "not a JSON object"},
        {"{'elements': 1}", "not a list"},
        {"{'elements': [{'from': [0, 0, 1e30], 'to': [1, 1, 1]}]}", "without three numbers"},
        {"{'elements': [{'from': [0, 0, 0], 'to': [1, 1, 1], 'faces': {'up': {'texture': '#a'}}}]}",
         "does not set the texture #a"},
    };
    pack_sample();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        pack_json(SAMPLE_MODEL, "%s", CASES[i][0]);
        assert_flaw(CASES[i][1]);
    }
}

TEST(broken_blockstates_and_textures_are_noted) {
    pack_sample();
    pack_json(STONE_PNG ".mcmeta", "{'animation': {'frames': [1]}}");
    assert_flaw("stone.png: its animation's frames must be from 0 to 0");
    pack_json(STONE_PNG, "This is text, and not a picture at all.");
    assert_flaw("stone.png: it is not a PNG file");
    pack_json(STONE_STATES, "{'variants': {'': {'model': 'block/m', 'y': 45}}}");
    assert_flaw("stone: a model's turn is not a multiple of 90");
    pack_json(STONE_STATES, "{}");
    assert_flaw("the blockstates of stone: no variant fits");
}

static const char *repeated(const char *text, int count, char *buffer) {
    const size_t length = strlen(text);
    for (int i = 0; i < count; i++) memcpy(buffer + (size_t)i * length, text, length + 1);
    return buffer;
}

TEST(limits_are_named) {
    static char text[(1 << 22) + 2], other[64];
    pack_sample();
    pack_json(SAMPLE_MODEL, "{'elements': [%s 0]}", repeated("{'from': [0, 0, 0], 'to': [1, 1, 1]},", 1025, text));
    assert_flaw("limit of 1024 elements");
    pack_json(STONE_STATES, "{'multipart': [%s {}]}", repeated("{},", 256, text));
    assert_flaw("more than 256 parts");
    pack_json(STONE_STATES, "{'multipart': [{'when': %s {} %s}]}", repeated("{'OR': [", 16, text),
              repeated("]}", 16, other));
    assert_flaw("nest more than 16 deep");
    pack_json(STONE_STATES, "{'variants': {'': {'model': '%s'}}}", repeated("a", 400, text));
    assert_flaw("is too long");
    pack_file(STONE_STATES, text, sizeof text);
    assert_flaw("the limit is 4194304");
}

TEST(names_and_links_never_lead_out_of_the_pack) {
    static const char *const NAMES[] = {"../../../../outside", "..:../outside", "/outside", ":outside",
                                        "block/./stone"};
    pack_sample();
    pack_save_folder();
    assert_int_equal(rename("pack/assets/" STONE_PNG, "outside.png"), 0);
    assert_int_equal(symlink("../../../../../outside.png", "pack/assets/" STONE_PNG), 0);
    assert_stone_is_ours("pack", "\"stone.png\" is a link");
    assert_int_equal(remove("pack/assets/" STONE_PNG), 0);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        pack_json(SAMPLE_MODEL, "{'parent': 'block/cube_all', 'textures': {'all': '%s'}}", NAMES[i]);
        assert_flaw("not a name within a pack");
    }
}

TEST(notes_are_summed_up) {
    char states[2048] = "", path[64];
    for (int i = 0; i < 40; i++) {
        (void)sprintf(states + strlen(states), "mod:b%d[a=1] mod:b%d[a=2] ", i, i);
        (void)sprintf(path, "mod/blockstates/b%d.json", i);
        if (i < 30) pack_json(path, "{");
    }
    load_states(states);
    assert_noted("flaws in the resource pack: mod/blockstates/b");
    assert_noted("; and 24 more\n");
    assert_noted("has none for them: mod:b");
    assert_noted(", and 4 more\n");
    assert_ptr_equal(strchr(strchr(pack_notes(), '\n') + 1, '\n'), strrchr(pack_notes(), '\n'));
}

TEST(a_zip_file_cut_short_is_told_so) {
    pack_sample();
    pack_save_zip((zip_style){.is_deflated = true, .is_zip64 = true});
    struct stat file;
    assert_int_equal(stat("pack.zip", &file), 0);
    for (off_t size = file.st_size - 1; size >= 0; size--) {
        karst_grid *grid = NULL;
        assert_int_equal(truncate("pack.zip", size), 0);
        assert_int_not_equal(try_states("stone", "pack.zip", NULL, &grid), KARST_OK);
        assert_error_mentions(size >= 4 ? "cut short" : "neither");
    }
}

TEST(a_damaged_zip_file_never_gives_a_wrong_look_in_silence) {
    rng random = {5};
    pack_sample();
    for (int round = 0; round < 400; round++) {
        pack_save_zip((zip_style){.is_deflated = round % 2, .is_zip64 = round % 4 > 1});
        size_t size = 0;
        char *bytes = read_file("pack.zip", &size);
        const uint32_t at = rng_below(&random, (uint32_t)size);
        bytes[at] = (char)(bytes[at] ^ 1 << rng_below(&random, 8));
        write_file(fresh("pack.zip"), bytes, size);
        free(bytes);
        karst_grid *grid = NULL;
        if (try_states("stone dirt", "pack.zip", NULL, &grid) != KARST_OK) {
            assert_error_mentions("the resource pack pack.zip: ");
        } else if (!pack_notes()[0]) {
            assert_int_equal(view_of(grid, 0, FROM_ABOVE).at[1][1], RED);
        }
        karst_grid_destroy(grid);
    }
}

TEST(damaged_documents_never_fail_a_load) {
    static const char *const PATHS[] = {"pack/assets/" SAMPLE_MODEL, "pack/assets/" STONE_STATES,
                                        "pack/assets/minecraft/textures/block/dirt.png.mcmeta"};
    static const char SWAPS[] = "0123456789-e[{a\"";
    rng random = {6};
    pack_sample();
    pack_save_folder();
    for (size_t round = 0; round < 600; round++) {
        char *whole = read_file(PATHS[round % 3], NULL), *text = strdup(whole);
        assert_non_null(text);
        text[rng_below(&random, (uint32_t)strlen(text))] = SWAPS[rng_below(&random, sizeof SWAPS)];
        write_text(fresh(PATHS[round % 3]), text);
        karst_grid *grid = NULL;
        assert_ok(try_states("stone dirt", "pack", NULL, &grid));
        karst_grid_destroy(grid);
        write_text(fresh(PATHS[round % 3]), whole);
        free(text);
        free(whole);
    }
}

TEST(each_refused_allocation_fails_the_load_and_leaks_nothing) {
    pack_sample();
    pack_save_folder();
    pack_save_zip((zip_style){.is_deflated = true});
    for (int is_zip = 0; is_zip < 2; is_zip++) {
        bool was_refused = true;
        for (size_t granted = 0; was_refused; granted++) {
            test_allocator allocator;
            test_allocator_init(&allocator);
            test_allocator_refuse_after(&allocator, granted);
            karst_grid *grid = NULL;
            const karst_status status =
                try_states(PACK_SAMPLE_STATES, is_zip ? "pack.zip" : "pack", &allocator.interface, &grid);
            was_refused = test_allocator_disarm(&allocator);
            assert_status(status, was_refused ? KARST_ERROR_MEMORY : KARST_OK);
            karst_grid_destroy(grid);
            assert_int_equal(allocator.live_bytes, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        pack_test(every_kind_of_zip_file_is_read),
        pack_test(what_is_no_pack_is_refused),
        pack_test(a_broken_model_is_noted),
        pack_test(broken_blockstates_and_textures_are_noted),
        pack_test(limits_are_named),
        pack_test(names_and_links_never_lead_out_of_the_pack),
        pack_test(notes_are_summed_up),
        pack_test(a_zip_file_cut_short_is_told_so),
        pack_test(a_damaged_zip_file_never_gives_a_wrong_look_in_silence),
        pack_test(damaged_documents_never_fail_a_load),
        pack_test(each_refused_allocation_fails_the_load_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
