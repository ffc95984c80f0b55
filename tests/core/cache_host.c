// The model host of the mesh cache's tests.
#include "cache_host.h"

#include <string.h>

enum { MOST_HELD = 4096 };

cache_host host_create(const karst_mesh_cache_desc *desc) {
    cache_host host = {.side = desc && desc->section_side ? desc->section_side : 32};
    assert_ok(karst_mesh_cache_create(desc, &host.cache));
    host.held = malloc(MOST_HELD * sizeof *host.held);
    assert_non_null(host.held);
    return host;
}

void host_destroy(cache_host *host) {
    karst_mesh_cache_destroy(host->cache);
    free(host->held);
}

karst_mesh_profile host_add_profile(cache_host *host, const karst_mesh_desc *desc) {
    karst_mesh_profile profile;
    assert_ok(karst_mesh_cache_add_profile(host->cache, desc, &profile));
    return profile;
}

static void apply(cache_host *host, const karst_mesh_event *event) {
    size_t index = 0;
    while (index < host->count && host->held[index].id != event->id) index++;
    assert_true((event->change == KARST_SECTION_ADDED) == (index == host->count));
    assert_true((event->change == KARST_SECTION_REMOVED) == (event->mesh == NULL));
    assert_true(!event->mesh || event->mesh->batch_count > 0);
    if (index == host->count) {
        assert_true(host->count++ < MOST_HELD);
    } else {
        assert_true(event->revision > host->held[index].revision);
        assert_int_equal(event->profile.id, host->held[index].profile.id);
        assert_int_equal(event->level, host->held[index].level);
    }
    host->held[index] = event->mesh ? *event : host->held[--host->count];
}

size_t host_poll(cache_host *host) {
    memset(host->changes, 0, sizeof host->changes);
    size_t taken = 0;
    for (karst_mesh_event event; karst_mesh_cache_poll(host->cache, &event); taken++) {
        assert_in_range(event.change, KARST_SECTION_ADDED, KARST_SECTION_REMOVED);
        host->changes[event.change]++;
        apply(host, &event);
    }
    uint64_t held_bytes = 0, triangles = 0;
    for (size_t i = 0; i < host->count; i++) {
        held_bytes += host->held[i].mesh->bytes;
        triangles += host->held[i].mesh->index_count / 3 + host->held[i].mesh->quad_count * 2;
    }
    const karst_mesh_cache_stats stats = host_stats(host);
    assert_true(stats.meshes == host->count && stats.bytes == held_bytes && stats.triangles == triangles);
    return taken;
}

karst_mesh_cache_stats host_stats(const cache_host *host) {
    karst_mesh_cache_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_mesh_cache_measure(host->cache, &stats));
    return stats;
}

uint64_t host_mark(cache_host *host, const karst_grid *grid) {
    const karst_mesh_update_desc *only_mark = KARST_DESC(karst_mesh_update_desc, .flags = KARST_MESH_UPDATE_MARK_ONLY);
    assert_ok(karst_mesh_cache_update(host->cache, grid, only_mark));
    return host_stats(host).waiting;
}

uint64_t host_flush(cache_host *host, const karst_grid *grid) {
    const uint64_t built_before = host_stats(host).built;
    assert_ok(karst_mesh_cache_flush(host->cache, grid));
    host_poll(host);
    const karst_mesh_cache_stats stats = host_stats(host);
    assert_true(stats.waiting == 0 && stats.running == 0);
    return stats.built - built_before;
}

static const karst_mesh_event *find_at(const cache_host *host, karst_mesh_profile profile, uint32_t level,
                                       karst_ivec3 corner) {
    for (size_t i = 0; i < host->count; i++) {
        const karst_mesh_event *held = &host->held[i];
        if (held->profile.id == profile.id && held->level == level && cells_equal(held->mesh->section.min, corner))
            return held;
    }
    return NULL;
}

const karst_mesh_event *host_find(const cache_host *host, karst_mesh_profile profile, karst_ivec3 corner) {
    return find_at(host, profile, 0, corner);
}

static bool arrays_equal(const void *a, const void *b, size_t size) {
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

void check_same_mesh(const karst_mesh *a, const karst_mesh *b) {
    assert_memory_equal(a, b, offsetof(karst_mesh, bytes));
    assert_true(arrays_equal(a->batches, b->batches, a->batch_count * sizeof *a->batches));
    assert_true(arrays_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices));
    assert_true(arrays_equal(a->indices, b->indices, a->index_count * sizeof *a->indices));
    assert_true(arrays_equal(a->quads, b->quads, a->quad_count * sizeof *a->quads));
    assert_true(arrays_equal(a->surfaces, b->surfaces, a->surface_count * sizeof *a->surfaces));
}

void host_check(const cache_host *host, karst_mesh_profile profile, const karst_mesh_desc *desc, const karst_grid *grid,
                karst_box box) {
    host_check_level(host, profile, desc, grid, box, 0);
}

void host_check_level(const cache_host *host, karst_mesh_profile profile, const karst_mesh_desc *desc,
                      const karst_grid *grid, karst_box box, uint32_t level) {
    const int32_t side = (int32_t)host->side, shift = __builtin_ctz(host->side);
    const karst_box indices = {at(box.min.x >> shift, box.min.y >> shift, box.min.z >> shift),
                               at(box.max.x >> shift, box.max.y >> shift, box.max.z >> shift)};
    size_t unmatched = 0;
    for (size_t i = 0; i < host->count; i++)
        unmatched += host->held[i].profile.id == profile.id && host->held[i].level == level;
    FOR_EACH_CELL(index, indices) {
        const karst_ivec3 corner = at(index.x * side, index.y * side, index.z * side);
        karst_mesh *fresh;
        assert_ok(karst_grid_mesh(grid, between(corner, plus(corner, all(side - 1))), desc, &fresh));
        if (fresh->batch_count) {
            const karst_mesh_event *held = find_at(host, profile, level, corner);
            assert_non_null(held);
            check_same_mesh(held->mesh, fresh);
            unmatched--;
        }
        karst_mesh_destroy(fresh);
    }
    assert_int_equal(unmatched, 0);
}
