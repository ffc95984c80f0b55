// Random scenes with one of everything that a file must keep, and a comparison that uses no file format. Only a header,
// as the tests of the codec, the files and the program share it.
#ifndef KARST_TESTS_SAVED_SCENE_H
#define KARST_TESTS_SAVED_SCENE_H

#include "support/check.h"
#include "support/random.h"

#include <karst/component.h>
#include <karst/edit.h>
#include <karst/history.h>

#include <string.h>

/// A field of every type, and a member that is not described.
typedef struct sample {
    bool on;
    uint8_t bytes[3];
    int32_t small;
    uint32_t word;
    float floats[3];
    int64_t wide;
    uint64_t bits;
    double doubles[2];
    karst_entity friend;
    karst_grid_id grid;
    char text[8];
    uint64_t private_to_host;
} sample;

static inline void register_sample_types(karst_scene *scene) {
    static const karst_field FIELDS[] = {
        {"text", KARST_FIELD_TEXT, offsetof(sample, text), .count = 8},
        {"on", KARST_FIELD_BOOL, .offset = offsetof(sample, on)},
        {"bytes", KARST_FIELD_U8, offsetof(sample, bytes), .count = 3},
        {"small", KARST_FIELD_I32, .offset = offsetof(sample, small)},
        {"word", KARST_FIELD_U32, .offset = offsetof(sample, word)},
        {"floats", KARST_FIELD_F32, offsetof(sample, floats), .count = 3},
        {"wide", KARST_FIELD_I64, .offset = offsetof(sample, wide)},
        {"bits", KARST_FIELD_U64, .offset = offsetof(sample, bits)},
        {"\"doubles\"", KARST_FIELD_F64, offsetof(sample, doubles), .count = 2},
        {"friend", KARST_FIELD_ENTITY, .offset = offsetof(sample, friend)},
        {"grid", KARST_FIELD_GRID, .offset = offsetof(sample, grid)},
    };
    assert_ok(karst_component_register(scene, KARST_DESC(karst_component_desc, .name = "tag"), NULL));
    karst_component_desc desc = {sizeof desc, sizeof(sample), "sample", FIELDS, .field_count = COUNT_OF(FIELDS)};
    assert_ok(karst_component_register(scene, &desc, NULL));
    // A name of the library's that no part of it knows.
    desc.name = "karst.samples";
    desc.flags = KARST_COMPONENT_LIST;
    assert_ok(karst_component_register(scene, &desc, NULL));
}

/// Random bits, rich in the bytes that make zeros, subnormals, infinities, NaNs and the ends of ranges.
static inline sample random_sample(rng *random) {
    static const uint8_t EDGES[] = {0, 0, 0, 0xFF, 0xFF, 0x7F, 0x80, 0xF0, '"', '\\', '\n'};
    uint8_t bytes[sizeof(sample)];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = rng_one_in(random, 3) ? (uint8_t)rng_next(random) : EDGES[rng_below(random, COUNT_OF(EDGES))];
    bytes[offsetof(sample, on)] &= 1;
    sample made;
    memcpy(&made, bytes, sizeof made);
    return made;
}

static inline const char *random_name(rng *random) {
    static const char *const NAMES[] = {"", "ship", "Ship", "../../up", "a \"b\"\\\n\x1B", "\xC3\xA9t\xC3\xA9", "12"};
    return NAMES[rng_below(random, COUNT_OF(NAMES))];
}

/// A new grid, a changed copy of `earlier`, or one that shares only its block set.
static inline karst_grid_id add_random_grid(karst_scene *scene, const karst_grid *earlier, rng *random) {
    karst_grid *grid;
    if (earlier && rng_one_in(random, 3)) {
        assert_ok(karst_grid_copy(earlier, NULL, &grid));
    } else {
        karst_blocks *shared = rng_one_in(random, 2) ? karst_grid_blocks(earlier) : NULL;
        assert_ok(karst_grid_create(KARST_DESC(karst_grid_desc, .blocks = shared), &grid));
    }
    karst_blocks *blocks = karst_grid_blocks(grid);
    assert_ok(karst_blocks_set_material(blocks, 1 + rng_below(random, 3), KARST_DESC(karst_material, .metal = 0.5F)));
    if (!karst_blocks_last_id(blocks))
        assert_ok(karst_blocks_add(blocks, KARST_DESC(karst_block, .name = "rock"), NULL));
    for (uint32_t edits = rng_below(random, 3); edits > 0; edits--) {
        const karst_ivec3 center = {rng_between(random, -9, 9), 5, rng_between(random, 5, 300)};
        assert_ok(karst_grid_fill_ball(grid, center, 2, edits == 1 ? KARST_VOXEL(2, 9, 9, 9) : 1, NULL));
    }
    karst_grid_id id;
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = random_name(random)), &id));
    karst_grid_destroy(grid);
    return id;
}

static inline void add_random_components(karst_scene *scene, karst_entity entity, rng *random) {
    const sample data = random_sample(random);
    if (rng_one_in(random, 2))
        assert_ok(karst_component_set(scene, entity, karst_component_find(scene, "sample"), &data));
    if (rng_one_in(random, 3)) assert_ok(karst_component_set(scene, entity, karst_component_find(scene, "tag"), NULL));
    if (!rng_one_in(random, 3)) return;
    const sample items[] = {data, random_sample(random)};
    assert_ok(karst_component_set_list(scene, entity, karst_component_find(scene, "karst.samples"), items,
                                       1 + rng_below(random, COUNT_OF(items))));
}

/// None, now and then.
static inline karst_entity random_entity(const karst_scene *scene, rng *random) {
    karst_entity entity = {0};
    for (uint32_t steps = rng_below(random, (uint32_t)karst_scene_count(scene) + 1); steps > 0; steps--)
        entity = karst_scene_next(scene, entity);
    return entity;
}

/// Despawning and reparenting leave gaps among the ids, and make pre-order differ from their order.
static inline karst_scene *random_scene(uint64_t seed, int spawns) {
    rng random = {seed};
    karst_scene *scene;
    const uint32_t serial = rng_one_in(&random, 3) ? 4000000000U : 0;
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .serial = serial), &scene));
    register_sample_types(scene);
    add_random_components(scene, KARST_SCENE_SETTINGS, &random);
    karst_grid_id grid = add_random_grid(scene, NULL, &random);
    for (int i = 0; i < spawns; i++) {
        const double size = rng_real(&random, 0.5, 2);
        const karst_transform transform = {{rng_real(&random, -1e9, 1e9), -0.0, i},
                                           karst_quat_turn((karst_dvec3){1, 2, i}, rng_real(&random, 0, 360)),
                                           {size, size, size}};
        karst_entity_desc desc = {.struct_size = sizeof desc, .disabled = rng_one_in(&random, 5)};
        desc.parent = random_entity(scene, &random);
        desc.name = random_name(&random);
        desc.transform = rng_one_in(&random, 4) ? NULL : &transform;
        karst_entity entity;
        assert_ok(karst_entity_spawn(scene, &desc, &entity));
        add_random_components(scene, entity, &random);
        if (rng_one_in(&random, 6)) grid = add_random_grid(scene, karst_scene_grid(scene, grid), &random);
        if (rng_one_in(&random, 2)) assert_ok(karst_entity_show(scene, entity, grid, i % 2 ? 1 : size));
        const karst_entity other = random_entity(scene, &random);
        if (other.id && i % 5 == 3) assert_ok(karst_entity_reparent(scene, other, (karst_entity){0}, NULL));
        if (other.id && i % 5 == 4) assert_ok(karst_entity_despawn(scene, other, KARST_KEEP_CHILDREN));
    }
    return scene;
}

static inline karst_scene *chain_scene(int depth) {
    karst_scene *scene;
    karst_entity link = {0};
    assert_ok(karst_scene_create(NULL, &scene));
    for (int i = 0; i < depth; i++)
        assert_ok(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .parent = link), &link));
    return scene;
}

static inline void assert_same_grids(const karst_scene *a, const karst_scene *b) {
    for (karst_grid_id id = {0}; (id = karst_scene_next_grid(a, id)).id;) {
        const karst_grid *in_a = karst_scene_grid(a, id), *in_b = karst_scene_grid(b, id);
        assert_non_null(in_b);
        assert_int_equal(karst_grid_version(in_a), karst_grid_version(in_b));
        for (karst_grid_id other = id; (other = karst_scene_next_grid(a, other)).id;) {
            assert_int_equal(karst_grid_blocks(in_a) == karst_grid_blocks(karst_scene_grid(a, other)),
                             karst_grid_blocks(in_b) == karst_grid_blocks(karst_scene_grid(b, other)));
        }
    }
}

/// The hash covers ids, order, transforms, described fields, voxels, names and block sets.
static inline void assert_same_scene(const karst_scene *a, const karst_scene *b) {
    uint64_t hash_a, hash_b;
    assert_ok(karst_scene_hash(a, NULL, &hash_a));
    assert_ok(karst_scene_hash(b, NULL, &hash_b));
    assert_int_equal(hash_a, hash_b);
    assert_int_equal(karst_scene_count(a), karst_scene_count(b));
    assert_int_equal(karst_scene_serial(a), karst_scene_serial(b));
    assert_same_grids(a, b);
}

#endif
