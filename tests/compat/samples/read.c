// Opens each kind of sample. Every release's list depends on this file, so what it computes never changes.
#include "sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 48, HEIGHT = 256 };

static uint64_t mix(uint64_t hash, uint64_t value) { return (hash ^ value) * 0x100000001B3U; }

/// A block counts by its name.
static uint64_t mix_value(uint64_t hash, const karst_grid *grid, karst_voxel value) {
    karst_block block = {.struct_size = sizeof block};
    if (!karst_blocks_get(karst_grid_blocks(grid), value, &block)) return mix(hash, value);
    for (const char *at = block.name; *at; at++) hash = mix(hash, (uint8_t)*at);
    return hash;
}

static uint64_t mix_cells(uint64_t hash, const karst_grid *grid) {
    static karst_voxel values[WIDTH * HEIGHT * WIDTH];
    OK(karst_grid_read(grid, (karst_box){{-8, -104, -8}, {WIDTH - 9, HEIGHT - 105, WIDTH - 9}}, values,
                       COUNT_OF(values)));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (values[i] != (i ? values[i - 1] : KARST_AIR)) hash = mix_value(mix(hash, i), grid, values[i]);
    }
    return hash;
}

fingerprint fingerprint_of(opened what) {
    fingerprint made = {0};
    if (what.grid) {
        OK(karst_grid_hash(what.grid, NULL, &made.content));
        return (fingerprint){mix(made.content, karst_blocks_hash(karst_grid_blocks(what.grid))),
                             mix_cells(0, what.grid)};
    }
    OK(karst_scene_hash(what.scene, NULL, &made.content));
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(what.scene, id)).id;)
        made.cells = mix_cells(made.cells, karst_scene_grid(what.scene, id));
    return made;
}

static fingerprint take_fingerprint(opened what) {
    const fingerprint made = fingerprint_of(what);
    karst_grid_destroy(what.grid);
    karst_scene_destroy(what.scene);
    return made;
}

static karst_status generate_stripes(void *user, karst_box box, uint32_t level, karst_voxel *values) {
    (void)user, (void)level;
    for (int32_t z = box.min.z; z <= box.max.z; z++) {
        for (int32_t y = box.min.y; y <= box.max.y; y++) {
            for (int32_t x = box.min.x; x <= box.max.x; x++) *values++ = y < 0 ? KARST_RGB(x & 8, 99, 0) : KARST_AIR;
        }
    }
    return KARST_OK;
}

karst_generator *make_stripes(karst_blocks *blocks) {
    karst_generator *made;
    OK(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "stripes", .version = 3, .blocks = blocks,
                                         .settings = &(karst_setting){"width", "8"}, .setting_count = 1,
                                         .generate = generate_stripes),
                              &made));
    return made;
}

static void bind_stripes(karst_grid *grid) {
    karst_generator_desc made_by = {.struct_size = sizeof made_by};
    if (!karst_grid_generator(grid)) return;
    OK(karst_generator_describe(karst_grid_generator(grid), &made_by));
    if (strcmp(made_by.name, "stripes") != 0) return;
    karst_generator *stripes = make_stripes(karst_grid_blocks(grid));
    OK(karst_grid_bind_generator(grid, stripes));
    karst_generator_destroy(stripes);
}

static opened load(const char *file, bool is_grid) {
    opened made = {0};
    const uint32_t flags = strstr(file, ".vox") && !is_grid ? KARST_LOAD_KEEP_SCENE : 0;
    if (strcmp(file, "-") == 0) {
        OK(is_grid ? karst_grid_create(NULL, &made.grid) : karst_scene_create(NULL, &made.scene));
    } else if (is_grid) {
        OK(karst_grid_load(file, NULL, &made.grid));
        bind_stripes(made.grid);
    } else {
        OK(karst_scene_load(file, KARST_DESC(karst_load_desc, .flags = flags), &made.scene));
    }
    return made;
}

/// Gives the set with one cell of each block.
static opened load_blocks(const char *file) {
    opened made = load("-", true);
    karst_blocks *blocks = karst_grid_blocks(made.grid);
    OK(karst_blocks_load(blocks, file));
    for (karst_voxel id = 1; id <= karst_blocks_last_id(blocks); id++)
        OK(karst_grid_set(made.grid, (karst_ivec3){0, (int32_t)id, 0}, id, NULL));
    return made;
}

/// The file is a run of: key, u64 size, bytes. Of two with one key, the later holds.
static karst_status get_stored(void *user, karst_store_key key, karst_write_fn *write, void *sink) {
    const blob *all = user;
    blob found = {0};
    uint64_t size;
    for (size_t at = 0; at < all->size; at += sizeof key + sizeof size + size) {
        memcpy(&size, all->data + at + sizeof key, sizeof size);
        if (memcmp(all->data + at, &key, sizeof key) == 0)
            found = (blob){all->data + at + sizeof key + sizeof size, size};
    }
    return found.data ? write(sink, found.data, found.size) : KARST_OK;
}

static karst_status refuse_put(void *user, karst_store_key key, const void *data, size_t size) {
    (void)user, (void)key, (void)data, (void)size;
    return KARST_ERROR_IO;
}

static opened open_store(blob *content, opened model) {
    karst_store *store;
    opened made = {0};
    OK(karst_store_create(KARST_DESC(karst_store_desc, .get = get_stored, .put = refuse_put, .user = content), &store));
    OK(karst_grid_create_endless(
        KARST_DESC(karst_endless_desc, .generator = karst_grid_generator(model.grid), .store = store), &made.grid));
    karst_store_destroy(store);
    karst_grid_destroy(model.grid);
    return made;
}

static opened apply(const blob *diff, opened to) {
    OK(to.grid ? karst_grid_apply(to.grid, diff->data, diff->size)
               : karst_scene_apply(to.scene, diff->data, diff->size));
    return to;
}

static opened repair(const blob *summary, opened peer, opened sender) {
    blob diff = {0};
    OK(sender.grid ? karst_grid_repair(sender.grid, summary->data, summary->size, append_bytes, &diff)
                   : karst_scene_repair(sender.scene, summary->data, summary->size, append_bytes, &diff));
    apply(&diff, peer);
    free(diff.data);
    karst_grid_destroy(sender.grid);
    karst_scene_destroy(sender.scene);
    return peer;
}

/// A world's writer opens it in a way of its own, and must go on from there.
static void save_again(const char *path) {
    karst_world_file *file;
    karst_scene *scene;
    blob copy = read_bytes(path);
    save_bytes("again.karstworld", &copy);
    OK(karst_world_file_open("again.karstworld", NULL, &file, &scene));
    OK(karst_world_file_save(file, scene));
    karst_scene_destroy(scene);
    karst_world_file_close(file);
    const fingerprint first = take_fingerprint(load(path, false));
    const fingerprint second = take_fingerprint(load("again.karstworld", false));
    EXPECT(first.content == second.content && first.cells == second.cells);
    EXPECT(remove("again.karstworld") == 0);
}

fingerprint read_sample(sample given) {
    const bool is_grid = strstr(given.kind, "grid") || strcmp(given.kind, "store") == 0;
    if (strstr(given.file, ".karstworld")) save_again(given.file);
    if (strcmp(given.kind, "grid") == 0 || strcmp(given.kind, "scene") == 0)
        return take_fingerprint(load(given.file, is_grid));
    if (strcmp(given.kind, "import") == 0) return (fingerprint){0, take_fingerprint(load(given.file, false)).cells};
    if (strcmp(given.kind, "blocks") == 0) return take_fingerprint(load_blocks(given.file));

    blob content = read_bytes(given.file);
    const opened before = load(given.before ? given.before : "-", is_grid);
    const fingerprint found =
        take_fingerprint(strstr(given.kind, "-diff")      ? apply(&content, before)
                         : strstr(given.kind, "-summary") ? repair(&content, before, load(given.after, is_grid))
                                                          : open_store(&content, before));
    free(content.data);
    return found;
}
