// List components, and the built-in types that may be lists. The scene's model covers them too.
#include "scene/builtin.h"

// After the library's headers, whose parameters would shadow the tests' `bytes`.
#include "scene_twin.h"

#include <math.h>
#include <string.h>

#define SETTINGS KARST_SCENE_SETTINGS

static const stop tour[] = {{1, 0.5F, {7}}, {2, 0.7F, {8}}, {3, 0.25F, {9}}};

/// A later edition of `stop`, as a built-in type.
typedef struct new_stop {
    double fee[2];
    karst_entity port;
    float wait;
    int32_t place;
    int64_t visits;
    uint32_t berth;
    uint8_t depth;
} new_stop;

static const ranged_field new_fields[] = {
    RANGED(new_stop, fee, F64, 2, 0, 100),    RANGED(new_stop, port, ENTITY, 1, 0, 0),
    RANGED(new_stop, wait, F32, 1, 0.1, 0.8), RANGED(new_stop, place, I32, 1, -5, 5),
    RANGED(new_stop, visits, I64, 1, -1, 9),  RANGED(new_stop, berth, U32, 1, 0, 4e9),
    RANGED(new_stop, depth, U8, 1, 0, 200),
};
static const new_stop usual = {.fee = {4, 5}, .wait = 0.8F};
static const builtin_type new_stops = {"stops",        "stop", sizeof usual, true, new_fields, COUNT_OF(new_fields),
                                       .usual = &usual};
static const builtin_type home = {"karst.home",         "home",         sizeof usual, false, new_fields,
                                  COUNT_OF(new_fields), .usual = &usual};

static karst_scene *touring_scene(const karst_allocator *allocator) {
    karst_scene *scene = typed_scene(allocator);
    assert_ok(karst_component_set_list(scene, SETTINGS, stops_type(scene), tour, COUNT_OF(tour)));
    return scene;
}

static void assert_new_tour(const new_stop *items) {
    INVARIANT(items);
    for (size_t i = 0; i < COUNT_OF(tour); i++) {
        assert_int_equal(items[i].place, tour[i].place);
        assert_int_equal(items[i].port.id, tour[i].port.id);
        assert_true(items[i].wait == tour[i].wait && items[i].fee[1] == usual.fee[1]);
    }
}

TEST(a_list_may_be_set_from_itself_or_to_zeros_and_is_walked) {
    karst_scene *scene = touring_scene(NULL);
    const karst_component type = stops_type(scene);
    const void *items;
    size_t count;
    assert_ok(karst_component_list(scene, SETTINGS, type, &items, &count));
    assert_ok(karst_component_set_list(scene, SETTINGS, type, (const stop *)items + 1, 2));
    assert_stops(scene, SETTINGS, tour + 1, 2);

    spawn_under(scene, NO_ENTITY, "without", NULL);
    karst_entity holder = spawn_under(scene, NO_ENTITY, "with", NULL), found = NO_ENTITY;
    assert_ok(karst_component_set_list(scene, holder, type, NULL, 2));
    assert_stops(scene, holder, (stop[2]){{0}}, 2);
    assert_ok(karst_scene_next_with(scene, &type, 1, &found));
    assert_int_equal(found.id, holder.id);
    karst_scene_destroy(scene);
}

TEST(lists_and_plain_types_are_not_mistaken_for_each_other) {
    karst_scene *scene = touring_scene(NULL), *peer;
    const karst_component list = stops_type(scene), plain = cargo_type(scene);
    const void *data;
    void *edited;
    size_t count;
    assert_refused(karst_component_set(scene, SETTINGS, list, tour), "\"stops\" is a list");
    assert_refused(karst_component_get(scene, SETTINGS, list, &data), "\"stops\" is a list");
    assert_refused(karst_component_edit(scene, SETTINGS, list, &edited), "\"stops\" is a list");
    assert_refused(karst_component_set_list(scene, SETTINGS, plain, NULL, 0), "\"cargo\" is not a list");
    assert_refused(karst_component_list(scene, SETTINGS, plain, &data, &count), "\"cargo\" is not a list");
    assert_status(karst_component_set_list(scene, SETTINGS, list, NULL, SIZE_MAX / 16 + 2), KARST_ERROR_LIMIT);

    karst_component_desc desc = {.struct_size = sizeof desc};
    assert_ok(karst_component_describe(scene, list, &desc));
    desc.flags = 2;
    assert_refused(karst_component_register(scene, &desc, NULL), "flags");
    desc.flags = 0;
    assert_refused(karst_component_register(scene, &desc, NULL), "\"stops\" is a list");
    assert_refused(karst_component_register(
                       scene, KARST_DESC(karst_component_desc, .name = "bare", .flags = KARST_COMPONENT_LIST), NULL),
                   "at least one field");

    assert_ok(karst_scene_create(NULL, &peer));
    assert_ok(karst_component_register(peer, &desc, NULL));
    const bytes message = scene_difference(NULL, scene, NULL);
    assert_status(karst_scene_apply(peer, message.data, message.size), KARST_ERROR_UNSUPPORTED);
    assert_stops(scene, SETTINGS, tour, COUNT_OF(tour));
    free(message.data);
    karst_scene_destroy(peer);
    karst_scene_destroy(scene);
}

TEST(history_weighs_a_list_once_and_only_when_it_is_replaced) {
    enum { MANY = 10000, SIZE = MANY * sizeof(stop) };
    karst_scene *scene = typed_scene(NULL);
    const karst_entity neighbour = spawn_under(scene, NO_ENTITY, NULL, NULL);
    karst_history *history;
    karst_history_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_component_set_list(scene, SETTINGS, stops_type(scene), NULL, MANY));
    assert_ok(karst_history_create(scene, NULL, &history));
    const karst_entity holders[] = {neighbour, SETTINGS};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        assert_ok(karst_component_set_list(scene, holders[i], stops_type(scene), tour, 1));
        assert_ok(karst_history_commit(history, "set"));
        assert_ok(karst_history_measure(history, &stats));
        assert_in_range(stats.bytes, i * SIZE, i * SIZE + SIZE / 10);
    }
    karst_history_destroy(history);
    karst_scene_destroy(scene);
}

TEST(a_built_in_type_is_read_from_an_old_layout_and_converts_it_or_changes_nothing) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    karst_scene *scene = touring_scene(&allocator.interface), *past = frozen_scene(scene);
    new_stop items[COUNT_OF(tour)];
    size_t count;
    assert_ok(kst_builtin_items(scene, &new_stops, SCENE_SLOT, NULL, 0, &count));
    assert_int_equal(count, COUNT_OF(tour));
    assert_ok(kst_builtin_items(scene, &new_stops, SCENE_SLOT, items, count, &count));
    assert_new_tour(items);

    FOR_EACH_SHORTAGE(&allocator, kst_builtin_set(scene, &new_stops, SCENE_SLOT, items, 1))
    assert_stops(scene, SETTINGS, tour, COUNT_OF(tour));
    table *rows;
    test_allocator_refuse_after(&allocator, 0);
    assert_ok(kst_builtin_table(scene, &new_stops, &rows));
    assert_ok(kst_list_put(&allocator.interface, rows, 999, NULL));
    assert_false(test_allocator_disarm(&allocator));
    assert_int_equal(list_at(rows, SCENE_SLOT)->bytes, sizeof(new_stop));

    FOR_EACH_SHORTAGE(&allocator, karst_scene_restore(scene, past)) {}
    assert_ok(kst_builtin_table(scene, &new_stops, &rows));
    assert_new_tour((const void *)list_at(rows, SCENE_SLOT)->items);
    karst_scene_destroy(scene);
    karst_scene_destroy(past);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(a_built_in_type_leaves_no_trace_without_rows_and_reaches_a_peer) {
    karst_scene *scene = typed_scene(NULL), *peer = typed_scene(NULL);
    const uint64_t empty = scene_hash(scene, NULL);
    table *rows;
    new_stop row;
    bool present;
    assert_ok(kst_builtin_table(scene, &home, &rows));
    assert_int_equal(scene_hash(scene, NULL), empty);
    assert_ok(kst_builtin_get(scene, &home, SCENE_SLOT, &row, &present));
    assert_true(!present && row.fee[0] == usual.fee[0]);

    row.place = -5;
    assert_ok(kst_builtin_set(scene, &home, SCENE_SLOT, &row, 1));
    deliver(peer, scene_difference(NULL, scene, NULL));
    row = usual;
    assert_ok(kst_builtin_get(peer, &home, SCENE_SLOT, &row, &present));
    assert_true(present && row.place == -5);

    assert_ok(karst_component_set(peer, SETTINGS, karst_component_find(peer, home.name), NULL));
    assert_refused(kst_builtin_get(peer, &home, SCENE_SLOT, &row, NULL),
                   "the home's wait is 0; it must be from 0.1 to 0.8");
    assert_ok(kst_builtin_set(peer, &home, SCENE_SLOT, NULL, 0));
    assert_int_equal(scene_hash(peer, NULL), empty);
    karst_scene_destroy(scene);
    karst_scene_destroy(peer);
}

TEST(numbers_of_every_type_are_held_to_their_ranges) {
    static const struct {
        new_stop row;
        const char *fault;
    } cases[] = {
        {{.fee = {0, (double)NAN}}, "fee has nan"},
        {{.wait = 0.81F}, "wait is 0.81"},
        {{.wait = 0.1F, .place = -6}, "place is -6"},
        {{.wait = 0.1F, .visits = INT64_C(1) << 32}, "visits is 4.29"},
        {{.wait = 0.1F, .berth = UINT32_MAX}, "berth is 4.29"},
        {{.wait = 0.1F, .depth = 201}, "depth is 201"},
    };
    karst_scene *scene = touring_scene(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(kst_builtin_set(scene, &new_stops, SCENE_SLOT, (new_stop[]){usual, cases[i].row}, 2),
                       cases[i].fault);
    assert_stops(scene, SETTINGS, tour, COUNT_OF(tour));
    karst_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_may_be_set_from_itself_or_to_zeros_and_is_walked),
        cmocka_unit_test(lists_and_plain_types_are_not_mistaken_for_each_other),
        cmocka_unit_test(history_weighs_a_list_once_and_only_when_it_is_replaced),
        cmocka_unit_test(a_built_in_type_is_read_from_an_old_layout_and_converts_it_or_changes_nothing),
        cmocka_unit_test(a_built_in_type_leaves_no_trace_without_rows_and_reaches_a_peer),
        cmocka_unit_test(numbers_of_every_type_are_held_to_their_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
