// Differences, summaries and repairs, of a grid, an endless grid and a scene.
#include "io/saved_scene.h"
#include "samples.h"
#include "targets.h"
#include "workout.h"

/// The second letter of a message's tag says which of these it is for.
static const char KINDS[] = "GES";
enum { PLAIN, ENDLESS, SCENE, KIND_COUNT };

/// The option that has a difference start from nothing.
enum { FROM_NOTHING = 1 };

/// A receiver as it was, and a sender as it is. A grid is in a scene of its own.
typedef struct peers {
    blob receiver;
    karst_scene *sender;
} peers;

static karst_grid *first_grid(const karst_scene *scene) {
    return karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0}));
}

static void change_entities(karst_scene *scene) {
    rng random = {2};
    register_sample_types(scene);
    karst_entity made;
    for (int i = 0; i < 4; i++) {
        assert_ok(karst_entity_spawn(
            scene, KARST_DESC(karst_entity_desc, .name = random_name(&random), .parent = random_entity(scene, &random)),
            &made));
        add_random_components(scene, made, &random);
    }
    assert_ok(karst_entity_show(scene, made, add_random_grid(scene, first_grid(scene), &random), 0.5));
    assert_ok(
        karst_entity_set_transform(scene, karst_scene_find_path(scene, "ada", (karst_entity){0}), KARST_AT(2, 3, 4)));
    assert_ok(karst_entity_despawn(scene, karst_scene_find_path(scene, "crate", (karst_entity){0}), 0));
    karst_grid *ground;
    assert_ok(sample_ground(NULL, &ground));
    assert_ok(karst_scene_add_grid(scene, ground, NULL, NULL));
    karst_grid_destroy(ground);
}

static const peers *peers_of(int kind) {
    static peers all[KIND_COUNT];
    peers *pair = &all[kind];
    if (pair->sender) return pair;
    karst_scene *yard = kind == SCENE ? sample_yard() : NULL;
    karst_grid *grid = NULL;
    if (!yard) grid = kind == PLAIN ? sample_grid() : sample_endless();
    pair->receiver = yard ? blob_of_scene(yard) : blob_of_grid(grid);
    karst_scene_destroy(yard);
    karst_grid_destroy(grid);
    pair->sender = scene_of_blob(pair->receiver, NULL);
    sample_blocks(karst_grid_blocks(first_grid(pair->sender)), 1);
    sample_edits(first_grid(pair->sender), 1);
    if (kind == SCENE) change_entities(pair->sender);
    return pair;
}

static void seed_grid_messages(seeder *seeds, const karst_grid *before, const karst_grid *after, const karst_box *box) {
    blob difference = {0}, whole = {0}, summary = {0}, repair = {0};
    assert_ok(karst_grid_diff(before, after, box, blob_add, &difference));
    assert_ok(karst_grid_diff(NULL, after, box, blob_add, &whole));
    assert_ok(karst_grid_summarize(before, box, blob_add, &summary));
    assert_ok(karst_grid_repair(after, summary.data, summary.size, blob_add, &repair));
    seed_blob(seeds, difference, 0);
    seed_blob(seeds, whole, FROM_NOTHING);
    seed_blob(seeds, summary, 0);
    seed_blob(seeds, repair, 0);
}

static void seed_scene_messages(seeder *seeds, const karst_scene *before, const karst_scene *after,
                                const karst_scope *scope) {
    blob difference = {0}, whole = {0}, summary = {0}, repair = {0};
    assert_ok(karst_scene_diff(before, after, scope, blob_add, &difference));
    assert_ok(karst_scene_diff(NULL, after, scope, blob_add, &whole));
    assert_ok(karst_scene_summarize(before, scope, blob_add, &summary));
    assert_ok(karst_scene_repair(after, summary.data, summary.size, blob_add, &repair));
    seed_blob(seeds, difference, 0);
    seed_blob(seeds, whole, FROM_NOTHING);
    seed_blob(seeds, summary, 0);
    seed_blob(seeds, repair, 0);
}

static void seed_messages(seeder *seeds) {
    const karst_box box = {{0, -30, 0}, {21, 0, 30}};
    karst_grid *dust = sample_grid();
    sample_dust(dust);
    blob vast = {0};
    assert_ok(karst_grid_diff(NULL, dust, NULL, blob_add, &vast));
    seed_blob(seeds, vast, FROM_NOTHING);
    karst_grid_destroy(dust);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        karst_scene *before = scene_of_blob(peers_of(kind)->receiver, NULL);
        const karst_scene *after = peers_of(kind)->sender;
        if (kind == SCENE) {
            const karst_entity some[] = {karst_scene_find_path(after, "world", (karst_entity){0}),
                                         karst_scene_find_path(after, "ada", (karst_entity){0})};
            seed_scene_messages(seeds, before, after, NULL);
            seed_scene_messages(seeds, before, after,
                                KARST_DESC(karst_scope, .entities = some, .entity_count = COUNT_OF(some), .box = &box));
        } else {
            seed_grid_messages(seeds, first_grid(before), first_grid(after), NULL);
            seed_grid_messages(seeds, first_grid(before), first_grid(after), &box);
        }
        karst_scene_destroy(before);
    }
}

static karst_scene *make_receiver(int kind, bool is_empty) {
    karst_scene *scene;
    if (kind == SCENE && is_empty) {
        assert_ok(karst_scene_create(NULL, &scene));
        return scene;
    }
    const blob file = peers_of(kind)->receiver;
    assert_ok(karst_scene_decode(file.data, file.size, KARST_DESC(karst_load_desc, .max_bytes = GRID_BYTES), &scene));
    if (kind == PLAIN && is_empty) assert_ok(karst_grid_clear(first_grid(scene), NULL));
    return scene;
}

/// A difference that is refused must change nothing.
static karst_status receive(int kind, bool is_empty, blob message) {
    karst_scene *scene = make_receiver(kind, is_empty);
    uint64_t before, after;
    assert_ok(karst_scene_hash(scene, NULL, &before));
    const karst_status status = kind == SCENE ? karst_scene_apply(scene, message.data, message.size)
                                              : karst_grid_apply(first_grid(scene), message.data, message.size);
    assert_ok(karst_scene_hash(scene, NULL, &after));
    if (status == KARST_OK) {
        work_out_scene(scene);
    } else {
        assert_int_equal(after, before);
    }
    karst_scene_destroy(scene);
    return status;
}

static karst_status run_messages(const fuzz_input *input) {
    const blob message = input->parts[0].content;
    const char *letter = message.size > 2 ? memchr(KINDS, message.data[1], KIND_COUNT) : NULL;
    const int kind = letter ? (int)(letter - KINDS) : PLAIN;
    if (!letter || message.data[2] != 'S') return receive(kind, input->options & FROM_NOTHING, message);

    const karst_scene *sender = peers_of(kind)->sender;
    blob repair = {0};
    karst_status status = kind == SCENE
                              ? karst_scene_repair(sender, message.data, message.size, blob_add, &repair)
                              : karst_grid_repair(first_grid(sender), message.data, message.size, blob_add, &repair);
    if (status == KARST_OK) status = receive(kind, false, repair);
    free(repair.data);
    return status;
}

const fuzz_parser MESSAGE_PARSER = {.seed = seed_messages, .run = run_messages};
