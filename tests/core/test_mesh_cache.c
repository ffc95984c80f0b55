// A mesh cache's jobs, events, budgets and failures.
#include "cache_host.h"
#include "support/allocator.h"

#include <math.h>

typedef struct fixture {
    karst_grid *grid;
    cache_host host;
    karst_mesh_profile profile;
} fixture;

/// One voxel in each of a row of sections, none of which is meshed yet.
static fixture row_of_sections(int32_t count, const karst_mesh_cache_desc *desc) {
    fixture f = {.grid = new_grid(NULL), .host = host_create(desc)};
    for (int32_t i = 0; i < count; i++) assert_ok(karst_grid_set(f.grid, at(32 * i + 5, 5, 5), RED, NULL));
    f.profile = host_add_profile(&f.host, NULL);
    return f;
}

static void tear_down(fixture *f) {
    host_destroy(&f->host);
    karst_grid_destroy(f->grid);
}

static karst_mesh_job *edit_and_take_job(fixture *f, uint32_t shade) {
    assert_ok(karst_grid_set(f->grid, all(5), KARST_RGB(shade, 0, 0), NULL));
    assert_int_equal(host_mark(&f->host, f->grid), 1);
    karst_mesh_job *job, *second;
    assert_ok(karst_mesh_cache_take_job(f->host.cache, &job));
    assert_ok(karst_mesh_cache_take_job(f->host.cache, &second));
    assert_true(job && !second && host_stats(&f->host).running == 1);
    return job;
}

/// Gives the shade that the host then sees.
static uint32_t run_and_finish(fixture *f, karst_mesh_job *job) {
    karst_mesh_job_run(job);
    assert_ok(karst_mesh_cache_finish_job(f->host.cache, job));
    host_poll(&f->host);
    assert_int_equal(f->host.count, 1);
    return f->host.held[0].mesh->vertices[0].color[0];
}

TEST(a_superseded_result_is_rejected_while_the_old_mesh_stays) {
    fixture f = row_of_sections(1, NULL);
    assert_int_equal(run_and_finish(&f, edit_and_take_job(&f, 1)), 1);
    karst_mesh_job *second = edit_and_take_job(&f, 2), *third = edit_and_take_job(&f, 3);
    karst_mesh_job *fourth = edit_and_take_job(&f, 4);
    assert_int_equal(run_and_finish(&f, second), 1);
    assert_int_equal(run_and_finish(&f, fourth), 4);
    assert_int_equal(run_and_finish(&f, third), 4);
    assert_true(host_stats(&f.host).built == 4 && host_stats(&f.host).superseded == 2);

    karst_mesh_job *overtaken = edit_and_take_job(&f, 5);
    assert_int_equal(host_flush(&f.host, f.grid), 1);
    assert_int_equal(run_and_finish(&f, overtaken), 5);
    assert_int_equal(host_stats(&f.host).superseded, 3);
    tear_down(&f);
}

TEST(a_section_that_is_always_being_edited_still_changes) {
    fixture f = row_of_sections(1, NULL);
    run_and_finish(&f, edit_and_take_job(&f, 0));
    karst_mesh_job *job = edit_and_take_job(&f, 1);
    for (uint32_t shade = 1; shade < 20; shade++) {
        karst_mesh_job *next = edit_and_take_job(&f, shade + 1);
        assert_int_equal(run_and_finish(&f, job), shade / 4 * 4);
        job = next;
    }
    assert_int_equal(run_and_finish(&f, job), 20);
    tear_down(&f);
}

TEST(events_that_are_not_taken_merge) {
    fixture f = row_of_sections(1, NULL);
    host_flush(&f.host, f.grid);
    const karst_mesh_event first = f.host.held[0];
    const karst_voxel values[] = {BLUE, KARST_AIR, GREEN};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_ok(karst_grid_set(f.grid, all(9), values[i], NULL));
        assert_ok(karst_grid_set(f.grid, all(-9), i == 0 ? RED : KARST_AIR, NULL));
        assert_ok(karst_mesh_cache_update(f.host.cache, f.grid, NULL));
    }
    assert_int_equal(first.mesh->index_count, 36);
    assert_int_equal(host_poll(&f.host), 1);
    assert_true(f.host.held[0].id == first.id && f.host.held[0].mesh->index_count == 72);
    tear_down(&f);
}

TEST(profiles_are_apart_and_one_removal_frees_them_all) {
    fixture f = row_of_sections(3, NULL);
    host_flush(&f.host, f.grid);
    host_add_profile(&f.host, KARST_DESC(karst_mesh_desc, .mesher = KARST_MESHER_SMOOTH));
    assert_int_equal(host_flush(&f.host, f.grid), 3);
    assert_ok(karst_grid_set(f.grid, all(5), KARST_AIR, NULL));
    host_flush(&f.host, f.grid);
    assert_int_equal(f.host.changes[KARST_SECTION_REMOVED], 2);
    assert_ok(karst_mesh_cache_set_region(f.host.cache, &(karst_box){all(0), all(32)}));
    assert_int_equal(host_poll(&f.host), 2);
    assert_ok(karst_mesh_cache_remove_profile(f.host.cache, f.profile));
    assert_int_equal(host_poll(&f.host), 1);
    assert_status(karst_mesh_cache_remove_profile(f.host.cache, f.profile), KARST_ERROR_ARGUMENT);
    assert_ok(karst_mesh_cache_set_region(f.host.cache, &(karst_box){at(40, 0, 0), all(32)}));
    assert_int_equal(host_flush(&f.host, f.grid), 0);
    assert_int_equal(f.host.count, 0);
    tear_down(&f);
}

TEST(the_nearest_comes_first_as_the_focus_moves) {
    enum { SECTIONS = 200 };
    fixture f = row_of_sections(SECTIONS, NULL);
    rng random = {3};
    karst_dvec3 focus = {0, 30, 0};
    for (size_t frame = 0; frame < SECTIONS; frame++) {
        focus.x = rng_one_in(&random, 10) ? rng_real(&random, 0, 32 * SECTIONS) : focus.x + rng_real(&random, -40, 40);
        double nearest = INFINITY;
        for (int32_t x = 0; x < 32 * SECTIONS; x += 32) {
            if (!host_find(&f.host, f.profile, at(x, 0, 0))) nearest = fmin(nearest, fabs(x + 16 - focus.x));
        }
        // Either budget allows just one.
        const karst_mesh_update_desc *desc = KARST_DESC(karst_mesh_update_desc, .max_meshes = frame % 2,
                                                        .max_seconds = frame % 2 ? 0 : 1e-30F, .focus = &focus);
        assert_ok(karst_mesh_cache_update(f.host.cache, f.grid, desc));
        assert_int_equal(host_poll(&f.host), 1);
        assert_true(fabs(f.host.held[frame].mesh->section.min.x + 16 - focus.x) == nearest);
    }
    tear_down(&f);
}

static karst_status one_triangle(void *user, karst_box section, const karst_voxel *voxels, const karst_blocks *blocks,
                                 karst_mesh_builder *builder) {
    (void)section, (void)voxels, (void)blocks;
    const karst_mesh_vertex corners[3] = {{.position = {0, 0, 0}}, {.position = {1, 0, 0}}, {.position = {0, 1, 0}}};
    const karst_status status = *(karst_status *)user;
    return status != KARST_OK ? status : karst_mesh_add(builder, KARST_OPAQUE, 0, corners, 3, (uint32_t[]){0, 1, 2}, 3);
}

TEST(a_failed_job_says_where_and_is_tried_again) {
    for (uint32_t workers = 0; workers < 2; workers++) {
        fixture f = row_of_sections(3, KARST_DESC(karst_mesh_cache_desc, .workers = workers));
        karst_status outcome = KARST_ERROR_IO;
        host_add_profile(&f.host, KARST_DESC(karst_mesh_desc, .mesher = KARST_MESHER_CUSTOM, .custom = one_triangle,
                                             .user = &outcome));
        assert_status(karst_mesh_cache_flush(f.host.cache, f.grid), KARST_ERROR_IO);
        assert_error_mentions("the section at (");
        assert_int_equal(host_stats(&f.host).waiting, 3);
        outcome = KARST_OK;
        host_flush(&f.host, f.grid);
        assert_int_equal(f.host.count, 6);
        assert_ok(karst_grid_set(f.grid, all(5), KARST_AIR, NULL));
        host_flush(&f.host, f.grid);
        assert_int_equal(f.host.count, 4);
        tear_down(&f);
    }
}

TEST(bad_input_is_named) {
    karst_mesh_cache *other;
    assert_status(karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .section_side = 8), &other),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("16, 32 or 64");
    assert_status(karst_mesh_cache_create(KARST_DESC(karst_mesh_cache_desc, .workers = 5000), &other),
                  KARST_ERROR_ARGUMENT);
    assert_error_mentions("workers");

    fixture f = row_of_sections(1, NULL);
    const karst_mesh_update_desc *updates[] = {KARST_DESC(karst_mesh_update_desc, .flags = 2),
                                               KARST_DESC(karst_mesh_update_desc, .max_seconds = NAN),
                                               KARST_DESC(karst_mesh_update_desc, .focus = &(karst_dvec3){0, NAN, 0})};
    const char *fields[] = {"flags", "max_seconds", "focus"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        assert_status(karst_mesh_cache_update(f.host.cache, f.grid, updates[i]), KARST_ERROR_ARGUMENT);
        assert_error_mentions(fields[i]);
    }
    assert_status(karst_mesh_cache_flush(f.host.cache, NULL), KARST_ERROR_ARGUMENT);
    assert_status(karst_mesh_cache_add_profile(f.host.cache, KARST_DESC(karst_mesh_desc, .mesher = 9), NULL),
                  KARST_ERROR_ARGUMENT);
    assert_ok(karst_mesh_cache_create(NULL, &other));
    karst_mesh_job *job = edit_and_take_job(&f, 1);
    assert_status(karst_mesh_cache_finish_job(other, job), KARST_ERROR_ARGUMENT);
    assert_error_mentions("another mesh cache");
    assert_int_equal(run_and_finish(&f, job), 1);
    karst_mesh_cache_destroy(other);
    tear_down(&f);
}

/// Tells whether the refusal came before the flush was done.
static bool flush_with_refusal(size_t granted) {
    test_allocator allocator;
    test_allocator_init(&allocator);
    fixture f = row_of_sections(2, KARST_DESC(karst_mesh_cache_desc, .allocator = &allocator.interface));
    host_flush(&f.host, f.grid);
    const karst_box line = {at(-1000, 5, 5), at(100, 5, 5)};
    assert_ok(karst_blocks_add(karst_grid_blocks(f.grid), KARST_DESC(karst_block, .name = "new"), NULL));
    assert_ok(karst_grid_fill_box(f.grid, line.min, line.max, 1, NULL));

    test_allocator_refuse_after(&allocator, granted);
    const karst_status status = karst_mesh_cache_flush(f.host.cache, f.grid);
    const bool refused = test_allocator_disarm(&allocator);
    assert_status(status, refused ? KARST_ERROR_MEMORY : KARST_OK);
    host_poll(&f.host);
    const karst_mesh_cache_stats stats = host_stats(&f.host);
    assert_true(f.host.changes[KARST_SECTION_REMOVED] == 0 && stats.running == 0);
    // Either nothing was marked, or all was and each section is still waiting or done.
    const uint64_t marked =
        stats.waiting + f.host.changes[KARST_SECTION_ADDED] + f.host.changes[KARST_SECTION_REPLACED];
    assert_true(marked == 0 || marked == 36);

    host_flush(&f.host, f.grid);
    host_check(&f.host, f.profile, NULL, f.grid, line);
    tear_down(&f);
    assert_int_equal(allocator.live_bytes, 0);
    return refused;
}

TEST(each_allocation_may_fail) {
    size_t granted = 0;
    while (flush_with_refusal(granted)) granted++;
    assert_true(granted > 36);

    test_allocator allocator;
    test_allocator_init(&allocator);
    const karst_mesh_cache_desc *desc =
        KARST_DESC(karst_mesh_cache_desc, .workers = 1, .allocator = &allocator.interface);
    karst_status status = KARST_ERROR_MEMORY;
    for (granted = 0; status != KARST_OK; granted++) {
        karst_mesh_cache *cache = NULL;
        test_allocator_refuse_after(&allocator, granted);
        status = karst_mesh_cache_create(desc, &cache);
        if (status == KARST_OK) status = karst_mesh_cache_add_profile(cache, NULL, NULL);
        assert_status(status, test_allocator_disarm(&allocator) ? KARST_ERROR_MEMORY : KARST_OK);
        karst_mesh_cache_destroy(cache);
        assert_int_equal(allocator.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_superseded_result_is_rejected_while_the_old_mesh_stays),
        cmocka_unit_test(a_section_that_is_always_being_edited_still_changes),
        cmocka_unit_test(events_that_are_not_taken_merge),
        cmocka_unit_test(profiles_are_apart_and_one_removal_frees_them_all),
        cmocka_unit_test(the_nearest_comes_first_as_the_focus_moves),
        cmocka_unit_test(a_failed_job_says_where_and_is_tried_again),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
