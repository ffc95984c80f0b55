// Streams endless grids on the page's one thread, a few jobs a frame.
#include "parts.h"

#include <stdlib.h>

/// In voxels: how far full detail goes around the middle of an orbit.
enum { MIDDLE_DETAIL = 192 };

static const uint64_t most_streamed_bytes = 256 << 20;

problem lands_start(stage *set, const placements *shown) {
    set->lands = calloc(shown->count + 1, sizeof *set->lands);
    if (!set->lands) return OUT_OF_MEMORY;
    for (const placement *placed = shown->items; placed < shown->items + shown->count; placed++) {
        if (!karst_grid_generator(placed->grid) || (placed > shown->items && placed->grid == placed[-1].grid)) continue;
        karst_stream *stream = NULL;
        TRY_KARST(karst_stream_create(
            placed->grid, KARST_DESC(karst_stream_desc, .far_levels = FAR_LEVELS, .max_bytes = most_streamed_bytes),
            &stream));
        set->lands[set->land_count++] =
            (land){.grid = placed->grid, .stream = stream, .voxel_size = placed->voxel_size};
        const karst_transform world = {placed->origin, placed->rotation, {1, 1, 1}};
        TRY_KARST(karst_stream_set_transform(stream, &world, placed->voxel_size));
    }
    return NULL;
}

void lands_release(stage *set) {
    for (size_t i = 0; i < set->land_count; i++) karst_stream_destroy(set->lands[i].stream);
    free(set->lands);
}

/// Adds it or moves it, or with NULL removes it.
static karst_status place_viewer(const land *ground, karst_viewer *viewer, const vector *position, double voxels) {
    if (!position) {
        const karst_viewer old = *viewer;
        viewer->id = 0;
        return old.id ? karst_stream_remove_viewer(ground->stream, old) : KARST_OK;
    }
    const karst_viewer_desc *desc =
        KARST_DESC(karst_viewer_desc, .position = *position, .load_radius = voxels * ground->voxel_size);
    return viewer->id ? karst_stream_set_viewer(ground->stream, *viewer, desc)
                      : karst_stream_add_viewer(ground->stream, desc, viewer);
}

/// With no workers a pump's budget is in jobs, so the clock is read between pumps.
static problem pump(const land *ground, double seconds, karst_stream_stats *stats) {
    const double deadline = clock_now() + seconds;
    do {
        TRY_KARST(karst_stream_pump(ground->stream, KARST_DESC(karst_pump_desc, .max_jobs = 1)));
        TRY_KARST(karst_stream_measure(ground->stream, stats));
    } while (stats->waiting && clock_now() < deadline);
    return NULL;
}

problem lands_stream(stage *set, vector eye, const vector *middle, double seconds) {
    karst_stream_stats total = {0};
    for (land *ground = set->lands; ground < set->lands + set->land_count; ground++) {
        karst_stream_stats own = {.struct_size = sizeof own};
        TRY_KARST(place_viewer(ground, &ground->eye, &eye, EYE_DETAIL));
        TRY_KARST(place_viewer(ground, &ground->middle, middle, MIDDLE_DETAIL));
        TRY(pump(ground, seconds / (double)set->land_count, &own));
        total.bytes += own.bytes;
        total.waiting += own.waiting;
        total.jobs += own.jobs;
        total.loaded += own.loaded;
        total.evicted += own.evicted;
    }
    set->revision += total.jobs != set->streamed.jobs || total.evicted != set->streamed.evicted;
    set->streamed = total;
    return NULL;
}
