// A baker's public calls, and its table of sections.
#include "render/baker.h"

#include "base/desc.h"
#include "base/error.h"
#include "render/environment.h"

karst_status karst_baker_create(const karst_baker_desc *desc, karst_baker **baker) {
    REQUIRE(baker);
    oven baking;
    TRY(kst_oven_open(&baking, desc));
    karst_baker *made = kst_allocate_zeroed(&baking.allocator, sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    made->baking = baking;
    *baker = made;
    return KARST_OK;
}

static void drop_light(karst_baker *baker, lit_section *section) {
    kst_release(&baker->baking.allocator, section->light, 3 * sizeof(float) * section->vertex_count);
    section->light = NULL;
}

void karst_baker_destroy(karst_baker *baker) {
    if (!baker) return;
    const karst_allocator *allocator = &baker->baking.allocator;
    for (size_t i = 0; i < baker->sections.count; i++) drop_light(baker, &baker->sections.items[i]);
    for (bake_lane *lane = baker->lanes; lane < baker->lanes + LANE_COUNT; lane++) {
        ARRAY_FREE(allocator, &lane->queue);
        kst_tray_free(allocator, &lane->batch);
    }
    ARRAY_FREE(allocator, &baker->sections);
    ARRAY_FREE(allocator, &baker->news);
    kst_map_free(allocator, &baker->by_id);
    kst_oven_close(&baker->baking);
    karst_grid_destroy(baker->seen);
    kst_release(allocator, baker, sizeof *baker);
}

static karst_status add_section(karst_baker *baker, uint64_t id, uint32_t *number) {
    const karst_allocator *allocator = &baker->baking.allocator;
    *number = baker->first_free ? baker->first_free - 1 : (uint32_t)baker->sections.count;
    TRY(ARRAY_RESERVE(allocator, &baker->sections, 1));
    TRY(kst_map_add(allocator, &baker->by_id, id, *number));
    lit_section *section = &baker->sections.items[*number];
    const bool is_listed = baker->first_free && section->is_listed;
    if (baker->first_free) {
        baker->first_free = section->next_free;
    } else {
        baker->sections.count++;
    }
    *section = (lit_section){.id = id, .is_listed = is_listed};
    return KARST_OK;
}

static void drop_mesh(karst_baker *baker, uint32_t number) {
    drop_light(baker, &baker->sections.items[number]);
    baker->sections.items[number].mesh = NULL;
    for (bake_lane *lane = baker->lanes; lane < baker->lanes + LANE_COUNT; lane++) {
        lane->is_queued = false;
        if (lane->current == number + 1) lane->current = 0;
    }
}

static void remove_section(karst_baker *baker, uint64_t id) {
    uint32_t number;
    if (!map_get(&baker->by_id, id, &number)) return;
    drop_mesh(baker, number);
    kst_map_remove(&baker->by_id, id, number);
    baker->sections.items[number].next_free = baker->first_free;
    baker->first_free = number + 1;
}

karst_status karst_baker_follow(karst_baker *baker, const karst_mesh_event *event) {
    REQUIRE(baker);
    REQUIRE(event);
    if (event->change == KARST_SECTION_REMOVED || (event->mesh && event->mesh->batch_count == 0)) {
        remove_section(baker, event->id);
        return KARST_OK;
    }
    REQUIRE(event->mesh);
    TRY(kst_check_bakeable(event->mesh));
    if (event->level > KARST_LEVEL_MAX)
        return FAIL(KARST_ERROR_ARGUMENT, "the event's level is %u; it must be at most %d", event->level,
                    KARST_LEVEL_MAX);
    uint32_t number;
    if (!map_get(&baker->by_id, event->id, &number)) TRY(add_section(baker, event->id, &number));
    drop_mesh(baker, number);
    lit_section *section = &baker->sections.items[number];
    const double cell_size = (double)bit(event->level);
    section->mesh = event->mesh;
    section->revision = event->revision;
    section->level = event->level;
    section->vertex_count = event->mesh->vertex_count;
    section->bounds =
        aabb_between(dvec3_scale(event->mesh->bounds.min, cell_size), dvec3_scale(event->mesh->bounds.max, cell_size));
    kst_baker_mark(baker, section);
    return KARST_OK;
}

static karst_status see_and_work(karst_baker *baker, const karst_grid *grid, const karst_baker_update_desc *options) {
    karst_environment about;
    if (options->focus) TRY(kst_check_point("focus", *options->focus));
    if (options->environment) TRY(kst_environment_read(&about, options->environment));
    TRY(kst_baker_see(baker, grid));
    if (options->environment && kst_oven_set_environment(&baker->baking, &about)) kst_baker_mark_all(baker);
    if (options->focus && !dvec3_is_zero(dvec3_sub(*options->focus, baker->focus))) {
        baker->focus = *options->focus;
        for (bake_lane *lane = baker->lanes; lane < baker->lanes + LANE_COUNT; lane++)
            lane->is_queued &= lane->queue.count == 0;
    }
    return kst_baker_work(baker, grid, options->max_paths);
}

karst_status karst_baker_update(karst_baker *baker, const karst_grid *grid, const karst_baker_update_desc *desc) {
    REQUIRE(baker);
    REQUIRE(grid);
    karst_baker_update_desc options;
    TRY(DESC_READ(karst_baker_update_desc, &options, desc));
    const karst_status status = see_and_work(baker, grid, &options);
    kst_oven_unload(&baker->baking);
    return status;
}

bool karst_baker_poll(karst_baker *baker, karst_baker_event *event) {
    while (baker && event && baker->news.count) {
        lit_section *section = &baker->sections.items[baker->news.items[--baker->news.count]];
        section->is_listed = false;
        if (!section->light) continue;
        *event = (karst_baker_event){section->id,           section->revision, section->light,
                                     section->vertex_count, section->samples,  NULL};
        return true;
    }
    return false;
}

karst_status karst_baker_measure(const karst_baker *baker, karst_baker_stats *stats) {
    REQUIRE(baker);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_baker_stats"));
    karst_baker_stats found = {.meshes = baker->by_id.count, .paths = baker->baking.paths, .rays = baker->baking.rays};
    for (size_t i = 0; i < baker->sections.count; i++) {
        const lit_section *section = &baker->sections.items[i];
        found.waiting += section->mesh && (section->is_stale || baker->lanes[LANE_FULL].current == i + 1);
    }
    kst_desc_fill(stats, &found, sizeof found);
    return KARST_OK;
}
