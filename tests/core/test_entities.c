// Entities, their hierarchy and their transforms, against a model and on bad input.
#include "scene_twin.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void assert_worlds_match(const scene_twin *pair) {
    karst_transform *worlds = worlds_of(pair->scene);
    for (size_t i = 0; i < pair->state.count; i++) {
        const karst_entity id = pair->state.entities[i].id;
        const karst_transform alone = world_of(pair->scene, id);
        const pose expected = model_world(&pair->state, id);
        assert_true(karst_entity_index(id) < karst_scene_index_limit(pair->scene));
        assert_poses_near(model_pose(&alone), expected);
        assert_poses_near(model_pose(&worlds[karst_entity_index(id)]), expected);
    }
    free(worlds);
}

static karst_transform scaled(double x, double y, double z) {
    return (karst_transform){.rotation.w = 1, .scale = {x, y, z}};
}

TEST(random_operations_match_the_model) {
    size_t refusals = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        scene_twin *pair = scene_twin_create(seed, (size_t)seed * 12);
        for (int i = 0; i < 300; i++) {
            scene_twin_run(pair, 1);
            assert_scene_matches(pair->scene, &pair->state);
            if (i % 10 == 0) assert_worlds_match(pair);
        }
        refusals += pair->refusals;
        scene_twin_destroy(pair);
    }
    assert_in_range(refusals, 100, 1000); // Cycles, skewed grids and grids in use did come up.
}

TEST(an_operation_that_runs_out_of_memory_changes_nothing) {
    scene_twin *pair = scene_twin_create(20, 120);
    size_t shortages = 0;
    for (int i = 0; i < 400; i++) {
        karst_scene *reader = frozen_scene(pair->scene); // With it, every write has to allocate.
        FOR_EACH_SHORTAGE(&pair->allocator, scene_twin_try(pair)) {
            assert_scene_matches(pair->scene, &pair->state);
            shortages++;
        }
        karst_scene_destroy(reader);
    }
    assert_scene_matches(pair->scene, &pair->state);
    assert_true(shortages > 400);
    scene_twin_destroy(pair);
}

TEST(a_quarter_turn_about_y_takes_z_to_x) {
    karst_scene *scene = typed_scene(NULL);
    const karst_transform turned = {{1, 2, 3}, karst_quat_turn((karst_dvec3){0, 5, 0}, 90), {2, 2, 2}};
    const karst_entity child = spawn_under(scene, spawn_under(scene, NO_ENTITY, NULL, &turned), "", KARST_AT(0, 0, 4));
    const karst_transform world = world_of(scene, child);
    assert_poses_near(model_pose(&world), (pose){{9, 2, 3}, {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}, {2, 2, 2}});
    assert_true(karst_quat_turn((karst_dvec3){0, 0, 0}, 90).w == 1);
    karst_scene_destroy(scene);
}

TEST(a_turn_is_as_near_as_libms_and_has_the_same_bits_everywhere) {
    const karst_dvec3 up = {0, 1, 0};
    uint64_t hash = 0;
    for (int tenths = -8000; tenths <= 8000; tenths++) {
        const karst_quat turn = karst_quat_turn(up, tenths / 10.0);
        const double half = tenths / 10.0 * (3.14159265358979323846 / 360);
        assert_true(fabs(turn.y - sin(half)) < 2e-15 && fabs(turn.w - cos(half)) < 2e-15);
        uint64_t bits[2];
        memcpy(bits, (const double[]){turn.y, turn.w}, sizeof bits);
        hash = (hash * 31 + bits[0]) * 31 + bits[1];
    }
    assert_int_equal(hash, 0xBD20D451B85CC384);
    assert_true(karst_quat_turn(up, 180).y == 1 && karst_quat_turn(up, 180).w == 0);
    assert_true(karst_quat_turn(up, 90).y == karst_quat_turn(up, 90).w);
}

TEST(one_pass_handles_parents_that_were_spawned_after_their_children) {
    enum { LENGTH = 300 };
    karst_scene *scene = typed_scene(NULL);
    karst_entity chain[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        chain[i] = spawn_under(scene, NO_ENTITY, NULL, KARST_AT(1, 0, 0));
        if (i) assert_ok(karst_entity_reparent(scene, chain[i - 1], chain[i], NULL));
    }
    karst_transform *worlds = worlds_of(scene);
    for (int i = 0; i < LENGTH; i++) assert_true(worlds[karst_entity_index(chain[i])].position.x == LENGTH - i);
    assert_refused(karst_scene_world_transforms(scene, worlds, LENGTH - 1), "299");
    free(worlds);
    karst_scene_destroy(scene);
}

TEST(finding_by_name_goes_in_pre_order) {
    scene_twin *pair = scene_twin_create(21, 150);
    karst_entity found = NO_ENTITY;
    for (const model_entity *entity = pair->state.entities; entity < pair->state.entities + 150; entity++) {
        if (strcmp(entity->name, "mast") != 0) continue;
        found = karst_scene_find(pair->scene, "mast", found);
        assert_int_equal(found.id, entity->id.id);
    }
    assert_int_not_equal(found.id, 0);
    assert_int_equal(karst_scene_find(pair->scene, "mast", found).id, 0);
    assert_int_equal(karst_scene_find(pair->scene, "mas", NO_ENTITY).id, 0);
    scene_twin_destroy(pair);
}

/// Writes an entity's path from the roots and returns its end, or NULL if a name on the way is empty.
static char *write_path(const model *state, const model_entity *entity, char *out) {
    if (!entity->name[0]) return NULL;
    if (entity->parent.id) {
        out = write_path(state, model_find(state, entity->parent), out);
        if (!out) return NULL;
        *out++ = '/';
    }
    for (const char *letter = entity->name; *letter; letter++) {
        if (*letter == '/' || *letter == '\\') *out++ = '\\';
        *out++ = *letter;
    }
    *out = 0;
    return out;
}

TEST(a_path_finds_the_first_entity_that_has_it) {
    static char paths[MODEL_ENTITIES][MODEL_ENTITIES * MODEL_NAME];
    scene_twin *pair = scene_twin_create(22, MODEL_ENTITIES);
    size_t repeats = 0;
    for (size_t i = 0, first; i < MODEL_ENTITIES; i++) {
        if (!write_path(&pair->state, &pair->state.entities[i], paths[i])) continue;
        for (first = 0; strcmp(paths[first], paths[i]) != 0;) first++;
        assert_int_equal(karst_scene_find_path(pair->scene, paths[i], NO_ENTITY).id, pair->state.entities[first].id.id);
        repeats += first != i;
    }
    assert_true(repeats > 5);
    scene_twin_destroy(pair);
}

TEST(a_path_looks_past_a_namesake_that_leads_nowhere) {
    karst_scene *scene = typed_scene(NULL);
    const karst_entity hulk = spawn_under(scene, NO_ENTITY, "ship", NULL);
    const karst_entity ship = spawn_under(scene, NO_ENTITY, "ship", NULL);
    spawn_under(scene, hulk, "mast", NULL);
    const karst_entity flag = spawn_under(scene, spawn_under(scene, ship, "mast", NULL), "flag", NULL);
    assert_int_equal(karst_scene_find_path(scene, "ship/mast/flag", NO_ENTITY).id, flag.id);
    assert_int_equal(karst_scene_find_path(scene, "mast/flag", ship).id, flag.id);
    assert_int_equal(karst_scene_find_path(scene, "mast/flag", hulk).id, 0);
    assert_int_equal(karst_scene_find_path(scene, "ship/flag", NO_ENTITY).id, 0);
    karst_scene_destroy(scene);
}

TEST(children_are_listed_up_to_the_capacity_and_an_index_past_them_is_refused) {
    karst_scene *scene = typed_scene(NULL);
    const karst_entity parent = spawn_under(scene, NO_ENTITY, NULL, NULL);
    karst_entity spawned[7], listed[3] = {0}, child;
    for (size_t i = 0; i < 7; i++) spawned[i] = spawn_under(scene, parent, NULL, NULL);
    size_t count;
    assert_ok(karst_entity_children(scene, parent, listed, 2, &count));
    assert_true(count == 7 && listed[1].id == spawned[1].id && listed[2].id == 0);
    for (size_t i = 0; i < 7; i++) {
        assert_ok(karst_entity_child(scene, parent, i, &child));
        assert_int_equal(child.id, spawned[i].id);
    }
    assert_refused(karst_entity_child(scene, parent, 7, &child), "7");
    assert_refused(karst_entity_child(scene, NO_ENTITY, 41, &child), "41");
    karst_scene_destroy(scene);
}

TEST(every_call_refuses_a_stale_id_and_names_it) {
    scene_twin *pair = scene_twin_create(23, 30);
    karst_scene *scene = pair->scene;
    const karst_entity living = pair->state.entities[0].id, stale = spawn_under(scene, NO_ENTITY, NULL, NULL);
    assert_ok(karst_entity_despawn(scene, stale, 0));
    const karst_entity heir = spawn_under(scene, NO_ENTITY, NULL, NULL);
    assert_int_equal(karst_entity_index(heir), karst_entity_index(stale));
    const uint64_t hash = scene_hash(scene, NULL);
    char name[32];
    (void)snprintf(name, sizeof name, "%llu", (unsigned long long)stale.id);

    karst_entity_info info = {.struct_size = sizeof info};
    karst_entity child;
    size_t count;
    const void *data;
    void *editable;
    assert_refused(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .parent = stale), NULL), name);
    assert_refused(karst_entity_despawn(scene, stale, 0), name);
    assert_refused(karst_entity_reparent(scene, stale, living, NULL), name);
    assert_refused(karst_entity_reparent(scene, living, stale, NULL), name);
    assert_refused(karst_entity_reparent(scene, living, NO_ENTITY, KARST_DESC(karst_reparent_desc, .before = stale)),
                   name);
    assert_refused(karst_entity_get(scene, stale, &info), name);
    assert_refused(karst_entity_set_name(scene, stale, "ghost"), name);
    assert_refused(karst_entity_set_enabled(scene, stale, false), name);
    assert_refused(karst_entity_set_transform(scene, stale, KARST_AT(1, 1, 1)), name);
    assert_refused(karst_entity_children(scene, stale, NULL, 0, &count), name);
    assert_refused(karst_entity_child(scene, stale, 0, &child), name);
    assert_refused(karst_entity_world_transform(scene, stale, &info.transform), name);
    assert_refused(karst_entity_show(scene, stale, pair->state.grids[0].id, 1), name);
    assert_refused(karst_component_set(scene, stale, cargo_type(scene), NULL), name);
    assert_refused(karst_component_get(scene, stale, cargo_type(scene), &data), name);
    assert_refused(karst_component_edit(scene, stale, cargo_type(scene), &editable), name);
    assert_refused(karst_component_remove(scene, stale, cargo_type(scene)), name);
    assert_false(karst_entity_exists(scene, stale));
    assert_int_equal(karst_scene_next(scene, stale).id, 0);
    assert_int_equal(scene_hash(scene, NULL), hash);
    scene_twin_destroy(pair);
}

TEST(none_and_the_settings_are_not_entities) {
    karst_scene *scene = typed_scene(NULL);
    const karst_entity others[] = {NO_ENTITY, KARST_SCENE_SETTINGS, {UINT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(karst_entity_exists(scene, others[i]));
        assert_refused(karst_entity_despawn(scene, others[i], 0), "entity");
        assert_refused(karst_entity_set_transform(scene, others[i], KARST_AT(1, 0, 0)), "entity");
    }
    karst_scene_destroy(scene);
}

TEST(a_bad_transform_is_refused_naming_its_part) {
    const struct {
        karst_transform transform;
        const char *part;
    } cases[] = {
        {scaled(1, 0, 1), "scale"},         {scaled(1, 1, -0.0), "scale"},
        {scaled(NAN, 1, 1), "scale"},       {scaled(1, 1, INFINITY), "scale"},
        {*KARST_AT(0, NAN, 0), "position"}, {*KARST_AT(-INFINITY, 0, 0), "position"},
        {{.scale = {1, 1, 1}}, "rotation"}, {{.rotation = {NAN, 0, 0, 1}, .scale = {1, 1, 1}}, "rotation"},
    };
    scene_twin *pair = scene_twin_create(24, 10);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const karst_entity_desc *desc = KARST_DESC(karst_entity_desc, .transform = &cases[i].transform);
        assert_refused(karst_entity_spawn(pair->scene, desc, NULL), cases[i].part);
        assert_refused(karst_entity_set_transform(pair->scene, pair->state.entities[0].id, desc->transform),
                       cases[i].part);
    }
    assert_scene_matches(pair->scene, &pair->state);
    scene_twin_destroy(pair);
}

TEST(a_cycle_and_a_place_under_another_parent_are_refused) {
    karst_scene *scene = typed_scene(NULL);
    const karst_entity top = spawn_under(scene, NO_ENTITY, NULL, NULL), middle = spawn_under(scene, top, NULL, NULL);
    const karst_entity bottom = spawn_under(scene, middle, NULL, NULL);
    const uint64_t hash = scene_hash(scene, NULL);
    assert_refused(karst_entity_reparent(scene, top, top, NULL), "cycle");
    assert_refused(karst_entity_reparent(scene, top, bottom, NULL), "cycle");
    assert_refused(karst_entity_reparent(scene, bottom, top, KARST_DESC(karst_reparent_desc, .before = top)), "child");
    assert_int_equal(scene_hash(scene, NULL), hash);
    karst_scene_destroy(scene);
}

TEST(a_loader_gets_its_ids_back_but_cannot_make_one_both_root_and_child) {
    scene_twin *pair = scene_twin_create(25, 80);
    scene_twin_run(pair, 100);
    karst_scene *scene;
    assert_ok(karst_scene_create(KARST_DESC(karst_scene_desc, .serial = karst_scene_serial(pair->scene)), &scene));
    for (const model_entity *saved = pair->state.entities; saved < pair->state.entities + pair->state.count; saved++) {
        karst_entity id;
        assert_ok(
            karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .id = saved->id, .parent = saved->parent), &id));
        assert_int_equal(id.id, saved->id.id);
    }
    const karst_entity root = pair->state.entities[0].id, other = pair->state.entities[1].id;
    assert_refused(karst_entity_spawn(scene, KARST_DESC(karst_entity_desc, .id = root, .parent = other), NULL), "id");
    assert_int_equal(karst_scene_count(scene), pair->state.count);
    assert_int_equal(info_of(scene, root).parent.id, 0);
    assert_null(model_find(&pair->state, spawn_under(scene, NO_ENTITY, NULL, NULL)));
    karst_scene_destroy(scene);
    scene_twin_destroy(pair);
}

TEST(a_name_that_is_too_long_or_not_utf8_is_refused) {
    char name[KARST_NAME_MAX + 2] = {0};
    memset(name, 'n', KARST_NAME_MAX);
    karst_scene *scene = typed_scene(NULL);
    const karst_entity entity = spawn_under(scene, NO_ENTITY, name, NULL);
    name[KARST_NAME_MAX] = 'n';
    assert_status(karst_entity_set_name(scene, entity, name), KARST_ERROR_LIMIT);
    assert_error_mentions("name");
    assert_refused(karst_entity_set_name(scene, entity, "caf\xE9"), "UTF-8");
    assert_int_equal(strlen(info_of(scene, entity).name), KARST_NAME_MAX);
    assert_ok(karst_entity_set_name(scene, entity, NULL));
    assert_string_equal(info_of(scene, entity).name, "");
    karst_scene_destroy(scene);
}

TEST(only_the_world_scale_of_a_grid_must_be_uniform) {
    karst_scene *scene = typed_scene(NULL);
    const karst_grid_id grid = add_empty_grid(scene, NULL);
    const karst_transform stretch = scaled(3, -1, 1), squash = scaled(1.0 / 3, -1, 1), mirror = scaled(-3, 1, -1);
    const karst_entity parent = spawn_under(scene, NO_ENTITY, NULL, &stretch);
    const karst_entity child = spawn_under(scene, parent, NULL, &squash);
    assert_ok(karst_entity_show(scene, child, grid, 1));

    const uint64_t hash = scene_hash(scene, NULL);
    assert_refused(karst_entity_show(scene, parent, grid, 1), "scale");
    assert_refused(karst_entity_set_transform(scene, parent, &mirror), "scale");
    assert_refused(karst_entity_reparent(scene, child, NO_ENTITY, NULL), "scale");
    assert_refused(karst_entity_despawn(scene, parent, KARST_KEEP_CHILDREN), "scale");
    assert_int_equal(scene_hash(scene, NULL), hash);
    assert_ok(karst_entity_despawn(scene, parent, KARST_KEEP_CHILDREN | KARST_KEEP_WORLD));
    karst_scene_destroy(scene);
}

TEST(a_scene_keeps_a_grid_that_its_maker_may_still_edit) {
    karst_scene *scene = typed_scene(NULL), *other = typed_scene(NULL);
    karst_grid *grid = new_grid(NULL), *frozen = frozen_copy(grid);
    karst_grid_id id;
    assert_ok(karst_scene_add_grid(scene, grid, KARST_DESC(karst_scene_grid_desc, .name = "hull"), &id));
    assert_refused(karst_scene_add_grid(other, grid, NULL, NULL), "scene");
    assert_refused(karst_scene_add_grid(other, frozen, NULL, NULL), "frozen");
    assert_ok(karst_grid_set(grid, all(3), RED, NULL));
    karst_grid_destroy(grid);
    assert_int_equal(karst_scene_find_grid(scene, "hull").id, id.id);
    assert_int_equal(karst_grid_get(karst_scene_grid(scene, id), all(3)), RED);

    const karst_entity entity = spawn_under(scene, NO_ENTITY, NULL, NULL);
    const double bad_sizes[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad_sizes); i++) {
        assert_refused(karst_entity_show(scene, entity, id, bad_sizes[i]), "voxel");
    }
    assert_ok(karst_scene_remove_grid(scene, id));
    assert_null(karst_scene_grid(scene, id));
    assert_refused(karst_entity_show(scene, entity, id, 1), "grid");
    assert_int_not_equal(add_empty_grid(scene, "hull").id, id.id);
    karst_grid_destroy(frozen);
    karst_scene_destroy(other);
    karst_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_operations_match_the_model),
        cmocka_unit_test(an_operation_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_quarter_turn_about_y_takes_z_to_x),
        cmocka_unit_test(a_turn_is_as_near_as_libms_and_has_the_same_bits_everywhere),
        cmocka_unit_test(one_pass_handles_parents_that_were_spawned_after_their_children),
        cmocka_unit_test(finding_by_name_goes_in_pre_order),
        cmocka_unit_test(a_path_finds_the_first_entity_that_has_it),
        cmocka_unit_test(a_path_looks_past_a_namesake_that_leads_nowhere),
        cmocka_unit_test(children_are_listed_up_to_the_capacity_and_an_index_past_them_is_refused),
        cmocka_unit_test(every_call_refuses_a_stale_id_and_names_it),
        cmocka_unit_test(none_and_the_settings_are_not_entities),
        cmocka_unit_test(a_bad_transform_is_refused_naming_its_part),
        cmocka_unit_test(a_cycle_and_a_place_under_another_parent_are_refused),
        cmocka_unit_test(a_loader_gets_its_ids_back_but_cannot_make_one_both_root_and_child),
        cmocka_unit_test(a_name_that_is_too_long_or_not_utf8_is_refused),
        cmocka_unit_test(only_the_world_scale_of_a_grid_must_be_uniform),
        cmocka_unit_test(a_scene_keeps_a_grid_that_its_maker_may_still_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
