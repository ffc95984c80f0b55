// Every format that karst_format_get lists is loaded and saved with each allocation refused in turn, and so is an open
// world file.
#include "famine.h"
#include "samples.h"

#include "io/saved_world.h"

static void empty_folder(void) { list_folder(".", remove); }

static karst_status save_scene(subject *self) { return karst_scene_save(self->scene, self->path, NULL); }

static karst_status save_grid(subject *self) { return karst_grid_save(self->grid, self->path, NULL); }

static void change_scene(subject *self) {
    assert_ok(karst_grid_set(self->grid, (karst_ivec3){8, 8, 11}, KARST_RGB(1, 2, 3), NULL));
    assert_ok(karst_entity_spawn(self->scene, NULL, NULL));
}

/// So that there are old files to lose.
static void save_and_change(subject *self) {
    empty_folder();
    assert_ok(save_scene(self));
    change_scene(self);
}

static karst_status load(subject *self) {
    karst_load_desc desc = *(const karst_load_desc *)self->options;
    desc.allocator = self->allocator;
    return karst_scene_load(self->path, &desc, &self->loaded);
}

static void save_once(subject *self) {
    if (access(self->path, F_OK) != 0) assert_ok(save_scene(self));
}

static bool is_one_of(const karst_format *format, const char *extensions) {
    char word[32];
    (void)snprintf(word, sizeof word, " %s ", format->extension);
    return strstr(extensions, word) != NULL;
}

static bool holds_endless_grids(const karst_format *format) {
    return is_one_of(format, " .karst .karst.zst .karstworld .json ");
}

static void for_each_format(void (*try)(const karst_format *format, const char *path)) {
    karst_format format = {.struct_size = sizeof format};
    for (size_t i = 0; karst_format_get(i, &format); i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "%s%s", format.extension[0] ? "a" : ".", format.extension);
        empty_folder();
        try(&format, path);
    }
}

static void try_saving(const karst_format *format, const char *path) {
    if (!format->can_save) return;
    assert_survives_famine((trial){"saving a scene as", save_scene, save_and_change, .path = path});
    if (is_one_of(format, " .csv ")) return; // A grid's rows need no memory.
    assert_survives_famine(
        (trial){"saving a grid as", save_grid, save_and_change, holds_endless_grids(format), .path = path});
}

static void try_loading(const karst_format *format, const char *path) {
    if (!format->can_load) return;
    if (!format->can_save) write_sample(format->extension, path);
    karst_load_desc desc = {.struct_size = sizeof desc};
    if (is_one_of(format, " .glb .gltf .obj "))
        desc = *KARST_DESC(karst_load_desc, .resolution = 6, .flags = KARST_LOAD_SOLID);
    assert_survives_famine((trial){"loading", load, save_once, holds_endless_grids(format), path, &desc});
    if (!is_one_of(format, " .vox ")) return;
    desc.flags = KARST_LOAD_KEEP_SCENE;
    assert_survives_famine((trial){"loading the entities of", load, save_once, false, path, &desc});
}

TEST(every_saver_survives) { for_each_format(try_saving); }

TEST(every_loader_survives) { for_each_format(try_loading); }

static void start_afresh(__attribute__((unused)) subject *self) { empty_folder(); }

static karst_status create_file(subject *self) { return karst_world_file_create(WORLD, self->scene, &self->file); }

static void create_and_change(subject *self) {
    empty_folder();
    assert_ok(create_file(self));
    change_scene(self);
}

static karst_status save_changes(subject *self) { return karst_world_file_save(self->file, self->scene); }

static karst_status open_file(subject *self) {
    return karst_world_file_open(WORLD, KARST_DESC(karst_load_desc, .allocator = self->allocator), &self->file,
                                 &self->loaded);
}

TEST(an_open_world_file_survives) {
    assert_survives_famine((trial){"creating", create_file, start_afresh, true, .path = WORLD});
    assert_survives_famine((trial){"saving changes to", save_changes, create_and_change, true, .path = WORLD});
    assert_survives_famine((trial){"opening", open_file, NULL, true, .path = WORLD});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_saver_survives),
        scratch_test(every_loader_survives),
        scratch_test(an_open_world_file_survives),
    };
    return cmocka_run_group_tests(tests, prefer_memory, NULL);
}
