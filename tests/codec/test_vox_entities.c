// A .vox file as a scene: its names, hierarchy and sharing, and that it shows what the flat import does.
#include "support/allocator.h"
#include "support/check.h"
#include "support/random.h"
#include "vox_writer.h"

#include <karst/query.h>

#include <stdio.h>
#include <string.h>

static karst_scene *import_kept(const vox_writer *file, uint32_t frame, double voxel_size) {
    karst_scene *scene;
    assert_ok(karst_vox_decode_scene(
        file->bytes, file->size,
        KARST_DESC(karst_load_desc, .frame = frame, .flags = KARST_LOAD_KEEP_SCENE, .voxel_size = voxel_size), &scene));
    return scene;
}

static void assert_flattens_as_imported(const vox_writer *file, uint32_t frame, double voxel_size) {
    karst_scene *scene = import_kept(file, frame, voxel_size);
    karst_grid *flattened, *flat = vox_import(file, frame);
    assert_ok(karst_scene_flatten(scene, voxel_size, &flattened));
    assert_same_voxels(flattened, flat);
    karst_grid_destroy(flattened);
    karst_grid_destroy(flat);
    karst_scene_destroy(scene);
}

static void add_named(vox_writer *file, int32_t id, const char *attributes, int32_t child, const char *key) {
    vox_keyed_transform(file, id, attributes, child, 0, 1);
    vox_put_dict(file, key);
}

static karst_entity_info info_at(const karst_scene *scene, const char *path) {
    karst_entity_info info = {.struct_size = sizeof info};
    assert_ok(karst_entity_get(scene, karst_scene_find_path(scene, path, (karst_entity){0}), &info));
    return info;
}

static karst_grid *grid_at(const karst_scene *scene, const char *path) {
    const void *placed;
    assert_ok(
        karst_component_get(scene, karst_scene_find_path(scene, path, (karst_entity){0}), KARST_PLACED_GRID, &placed));
    assert_non_null(placed);
    return karst_scene_grid(scene, ((const karst_placed_grid *)placed)->grid);
}

TEST(nodes_become_named_entities_that_share_plain_and_mirrored_grids) {
    vox_writer file = vox_begin(150);
    vox_model(&file, (karst_ivec3){4, 2, 2}, &(vox_voxel){3, 1, 1, RED_INDEX}, 1);
    add_named(&file, 0, "_name=car", 1, "_t=2 4 6");
    vox_group(&file, 1, 2, 1, 4);
    add_named(&file, 2, "_name=left", 6, "");
    add_named(&file, 3, "_name=spare;_hidden=1", 6, "_r=17");
    add_named(&file, 4, "_name=right", 6, "_r=20");
    add_named(&file, 5, "_name=caf\xE9 \xC3\xA9", 6, "_r=68");
    vox_shape(&file, 6, 0);

    karst_scene *scene = import_kept(&file, 0, 0.5);
    assert_int_equal(karst_scene_count(scene), 5);
    const karst_dvec3 at = info_at(scene, "car").transform.position;
    assert_true(at.x == 1 && at.y == 3 && at.z == -2);
    assert_true(info_at(scene, "car/left").enabled);
    assert_false(info_at(scene, "car/spare").enabled);
    const karst_grid *plain = grid_at(scene, "car/left"), *mirrored = grid_at(scene, "car/right");
    assert_ptr_equal(grid_at(scene, "car/spare"), plain);
    assert_ptr_equal(grid_at(scene, "car/caf? \xC3\xA9"), mirrored);
    assert_int_equal(vox_get(plain, 1, 0, 0), RED);
    assert_int_equal(vox_get(mirrored, -2, 0, 0), RED);
    assert_ptr_equal(karst_grid_blocks(plain), karst_grid_blocks(mirrored));
    karst_scene_destroy(scene);
    vox_end(&file);
}

/// Any node may be the child of any earlier one, with any orientation, and near enough to the others to overlap.
static vox_writer random_graph(uint32_t version, rng *random) {
    enum { INNER_NODES = 7, MODELS = 3, VOXELS = 12 };
    static const uint32_t ORDERS[] = {1, 2, 4, 6, 8, 9};
    vox_writer file = vox_begin(version);
    for (int32_t model = 0; model < MODELS; model++) {
        vox_voxel voxels[VOXELS];
        for (uint8_t i = 0; i < (uint8_t)VOXELS; i++)
            voxels[i] = (vox_voxel){i % 3, i / 3, (uint8_t)rng_below(random, 3), (uint8_t)rng_between(random, 1, 255)};
        vox_model(&file, (karst_ivec3){3 + model, 4, 3}, voxels, VOXELS);
        vox_shape(&file, INNER_NODES + model, model);
    }
    for (int32_t id = 0; id < INNER_NODES; id++) {
        if (rng_one_in(random, 2)) {
            vox_group(&file, id, id + 1, 1, MODELS);
            continue;
        }
        char key[64];
        (void)snprintf(key, sizeof key, "_r=%u;_t=%d 1 -2", ORDERS[rng_below(random, 6)] | rng_below(random, 8) << 4,
                       id - 3);
        add_named(&file, id, rng_one_in(random, 9) ? "_hidden=1" : "", id + 1, key);
    }
    return file;
}

TEST(random_graphs_flatten_to_the_flat_import_in_both_versions) {
    rng random = {4};
    for (int round = 0; round < 120; round++) {
        vox_writer file = random_graph(round % 2 ? 150 : 200, &random);
        assert_flattens_as_imported(&file, 0, round % 3 ? 1 : 0.3);
        vox_end(&file);
    }
}

TEST(frames_layers_materials_and_files_without_a_graph_follow_the_flat_import) {
    vox_writer file = vox_sample();
    for (uint32_t frame = 0; frame < 12; frame += 5) assert_flattens_as_imported(&file, frame, 1);
    vox_end(&file);
    file = vox_begin(150);
    vox_dot(&file, RED_INDEX);
    vox_dot(&file, BLUE_INDEX);
    assert_flattens_as_imported(&file, 1, 2);
    vox_end(&file);
}

TEST(shared_groups_cannot_make_entities_without_limit) {
    vox_writer file = vox_begin(150);
    vox_dot(&file, RED_INDEX);
    for (int32_t id = 0; id < 30; id++) vox_group(&file, id, id + 1, 0, 2);
    vox_shape(&file, 30, 0);
    karst_scene *scene = NULL;
    assert_status(karst_vox_decode_scene(file.bytes, file.size,
                                         KARST_DESC(karst_load_desc, .flags = KARST_LOAD_KEEP_SCENE), &scene),
                  KARST_ERROR_LIMIT);
    assert_error_mentions("1048576 entities");
    assert_null(scene);
    vox_end(&file);
}

TEST(any_allocation_may_fail) {
    vox_writer file = vox_sample();
    test_allocator allocator;
    test_allocator_init(&allocator);
    for (uint32_t flags = 0; flags <= KARST_LOAD_KEEP_SCENE; flags++) {
        const karst_load_desc *desc = KARST_DESC(karst_load_desc, .allocator = &allocator.interface, .flags = flags);
        bool was_refused = true;
        for (size_t granted = 0; was_refused; granted++) {
            karst_scene *scene = NULL;
            test_allocator_refuse_after(&allocator, granted);
            const karst_status status = karst_vox_decode_scene(file.bytes, file.size, desc, &scene);
            was_refused = test_allocator_disarm(&allocator);
            assert_status(status, was_refused ? KARST_ERROR_MEMORY : KARST_OK);
            karst_scene_destroy(scene);
            assert_int_equal(allocator.live_bytes, 0);
        }
    }
    vox_end(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_become_named_entities_that_share_plain_and_mirrored_grids),
        cmocka_unit_test(random_graphs_flatten_to_the_flat_import_in_both_versions),
        cmocka_unit_test(frames_layers_materials_and_files_without_a_graph_follow_the_flat_import),
        cmocka_unit_test(shared_groups_cannot_make_entities_without_limit),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
