// Builds a call's subject, starves the call, and compares all that it could have changed.
#include "famine.h"

#include "core/cells.h"
#include "io/scratch.h"
#include "support/allocator.h"

/// Files are slow, so only this often does their famine last, and is their call then made again.
enum { FILE_STRIDE = 8 };

typedef struct famine {
    karst_allocator interface;
    test_allocator accounts;
    bool lasts, has_begun;
} famine;

static void *allocate(void *user, size_t size) {
    famine *self = user;
    void *memory = self->accounts.interface.allocate(&self->accounts, size);
    if (!memory) self->has_begun = true;
    if (!memory && self->lasts) test_allocator_refuse_after(&self->accounts, 0);
    return memory;
}

static void release(void *user, void *memory, size_t size) {
    famine *self = user;
    self->accounts.interface.release(&self->accounts, memory, size);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) seed = (seed ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U + 1;
    return seed;
}

static karst_voxel add_stairs(karst_blocks *blocks, const char *name) {
    static const karst_block_box STEPS[] = {{{0, 0, 0}, {16, 8, 16}}, {{0, 8, 0}, {16, 16, 8}}};
    static const uint8_t PIXELS[] = {200, 100, 50, 255, 20, 30, 40, 255};
    uint32_t texture, metal;
    karst_voxel id;
    assert_ok(karst_blocks_add_texture(
        blocks, KARST_DESC(karst_texture, .width = 2, .height = 1, .name = name, .pixels = PIXELS), &texture));
    assert_ok(karst_blocks_add_material(blocks, KARST_DESC(karst_material, .metal = 1), &metal));
    assert_ok(karst_blocks_add(blocks,
                               KARST_DESC(karst_block, .name = name, .look = KARST_VOXEL(metal, 9, 99, 199),
                                          .textures = {texture, texture}, .boxes = STEPS, .box_count = 2),
                               &id));
    return id;
}

static karst_grid *empty_grid(const karst_allocator *allocator, bool is_endless) {
    const karst_setting flat[] = {{"relief", "0"}, {"surface", "#40a040"}, {"subsurface", ""}, {"deep", "#808080"}};
    karst_grid *grid, *endless;
    karst_generator *generator;
    assert_ok(karst_grid_create(KARST_DESC(karst_grid_desc, .allocator = allocator), &grid));
    if (!is_endless) return grid;
    assert_ok(karst_generator_create(KARST_DESC(karst_generator_desc, .name = "layered", .settings = flat,
                                                .setting_count = COUNT_OF(flat), .blocks = karst_grid_blocks(grid),
                                                .allocator = allocator),
                                     &generator));
    assert_ok(karst_grid_create_endless(KARST_DESC(karst_endless_desc, .generator = generator), &endless));
    karst_generator_destroy(generator);
    karst_grid_destroy(grid);
    return endless;
}

/// Packed, and then edited.
static karst_grid *add_grid(subject *self, const char *name, bool is_endless) {
    karst_grid *grid = empty_grid(self->allocator, is_endless);
    karst_grid_id id;
    karst_entity entity;
    assert_ok(karst_grid_fill_ball(grid, all(8), 1, RED, NULL));
    assert_ok(karst_grid_pack(grid));
    assert_ok(karst_grid_set(grid, at(8, 10, 8), add_stairs(karst_grid_blocks(grid), name), NULL));
    assert_ok(karst_scene_add_grid(self->scene, grid, KARST_DESC(karst_scene_grid_desc, .name = name), &id));
    const karst_transform *place = KARST_AT(4.0 * (double)karst_scene_count(self->scene), 0, 0);
    assert_ok(
        karst_entity_spawn(self->scene, KARST_DESC(karst_entity_desc, .name = name, .transform = place), &entity));
    assert_ok(karst_entity_show(self->scene, entity, id, 1));
    assert_ok(karst_entity_set_collider(self->scene, entity, KARST_DESC(karst_collider, .friction = 1)));
    karst_grid_destroy(grid);
    return grid;
}

static uint64_t hash_of(const karst_scene *scene) {
    uint64_t hash = 0;
    if (scene) assert_ok(karst_scene_hash(scene, NULL, &hash));
    return hash;
}

/// Sums of the hashes of the files that have been listed. A .json scene's voxel files, with a dash in their names, are
/// apart: a save that cannot look for the unused ones leaves those.
static uint64_t folder_hash, voxel_files_hash;

/// A database's bytes may change while its world does not, and its log comes and goes.
static int hash_file(const char *name) {
    const char *world = strstr(name, ".karstworld");
    if (world && strcmp(world, ".karstworld") != 0) return 0;
    if (world) {
        karst_scene *saved;
        assert_ok(karst_scene_load(name, NULL, &saved));
        folder_hash += hash_of(saved);
        karst_scene_destroy(saved);
        return 0;
    }
    size_t size;
    char *bytes = read_file(name, &size);
    *(strchr(name, '-') ? &voxel_files_hash : &folder_hash) +=
        hash_bytes(hash_bytes(0, name, strlen(name)), bytes, size);
    free(bytes);
    return 0;
}

typedef struct fingerprint {
    uint64_t scene, version, undo_steps, folder, voxel_files, loaded, result;
} fingerprint;

static fingerprint fingerprint_of(const subject *self) {
    karst_history_stats past = {.struct_size = sizeof past};
    if (self->history) assert_ok(karst_history_measure(self->history, &past));
    folder_hash = voxel_files_hash = 0;
    list_folder(".", hash_file);
    return (fingerprint){hash_of(self->scene), karst_grid_version(self->grid), past.undo_steps, folder_hash,
                         voxel_files_hash,     hash_of(self->loaded),          self->result};
}

static void assert_fingerprint(const subject *self, fingerprint expected, const char *attempt, bool has_failed) {
    const fingerprint found = fingerprint_of(self);
    const char *when = has_failed ? "after the failure" : "after the success";
    if (!has_failed) expected.voxel_files = found.voxel_files;
    if (found.folder != expected.folder || found.voxel_files != expected.voxel_files)
        fail_msg("%s: the files are wrong %s", attempt, when);
    if (memcmp(&found, &expected, sizeof found) != 0)
        fail_msg("%s: the scene or the result is wrong %s", attempt, when);
}

static subject subject_create(const trial *what, famine *memory) {
    subject self = {&memory->interface, .path = what->path, .options = what->options};
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .allocator = self.allocator), &self.scene));
    self.grid = add_grid(&self, "first", what->is_endless);
    self.other = add_grid(&self, "second", false);
    if (what->prepare) what->prepare(&self);
    return self;
}

static void subject_destroy(subject *self) {
    karst_world_file_close(self->file);
    karst_history_destroy(self->history);
    karst_scene_destroy(self->loaded);
    karst_scene_destroy(self->scene);
}

typedef struct expectation {
    bool is_known;
    fingerprint before, after;
} expectation;

/// Tells whether the call came as far as the refusal. The first run has none, and shows what the others must do.
static bool run_once(const trial *what, size_t granted, bool lasts, expectation *expected) {
    famine memory = {*KARST_DESC(karst_allocator, .allocate = allocate, .release = release, .user = &memory),
                     .lasts = lasts};
    test_allocator_init(&memory.accounts);
    char attempt[128];
    (void)snprintf(attempt, sizeof attempt, "%s %s%s, allocation %zu%s", what->name, what->path ? what->path : "",
                   what->is_endless ? " (endless)" : "", granted, lasts ? " onwards" : "");
    subject self = subject_create(what, &memory);
    if (expected->is_known) test_allocator_refuse_after(&memory.accounts, granted);
    if (!expected->is_known) expected->before = fingerprint_of(&self);
    karst_status status = what->call(&self);
    test_allocator_disarm(&memory.accounts);
    const bool is_starved = status == KARST_ERROR_MEMORY && memory.has_begun && strstr(karst_last_error(), "memory");
    if (is_starved) assert_fingerprint(&self, expected->before, attempt, true);
    const bool tries_again = is_starved && (lasts || !what->path);
    if (tries_again) status = what->call(&self);
    if (status != KARST_OK && (tries_again || !is_starved))
        fail_msg("%s: status %d: %s", attempt, status, karst_last_error());
    if (status == KARST_OK && expected->is_known) assert_fingerprint(&self, expected->after, attempt, false);
    if (!expected->is_known) *expected = (expectation){true, expected->before, fingerprint_of(&self)};
    subject_destroy(&self);
    if (memory.accounts.live_bytes) fail_msg("%s: %zu bytes leak", attempt, (size_t)memory.accounts.live_bytes);
    return memory.has_begun;
}

void assert_survives_famine(trial what) {
    expectation expected = {0};
    run_once(&what, 0, false, &expected);
    const int descriptors = list_folder("/dev/fd", NULL);
    size_t granted = 0;
    for (; run_once(&what, granted, false, &expected); granted++) {
        if (!what.path || granted % FILE_STRIDE == 0) run_once(&what, granted, true, &expected);
    }
    if (granted == 0) fail_msg("%s %s takes nothing from the host's allocator", what.name, what.path ? what.path : "");
    assert_int_equal(list_folder("/dev/fd", NULL), descriptors);
}
