// Makes and frees streams, and hands their levels out as grids.
#include "world/stream.h"

#include "base/desc.h"
#include "base/error.h"

static karst_status read_options(karst_stream_desc *options, const karst_stream_desc *desc) {
    TRY(DESC_READ(karst_stream_desc, options, desc));
    if (options->far_levels > KARST_LEVEL_MAX)
        return FAIL(KARST_ERROR_ARGUMENT, "far_levels is %u; it must be from 0 to %d", options->far_levels,
                    KARST_LEVEL_MAX);
    if (options->workers > KARST_POOL_MAX_THREADS)
        return FAIL(KARST_ERROR_ARGUMENT, "workers is %u; it must be from 0 to %d", options->workers,
                    KARST_POOL_MAX_THREADS);
    options->workers = threads_to_start(options->workers);
    return KARST_OK;
}

karst_status karst_stream_create(karst_grid *grid, const karst_stream_desc *desc, karst_stream **stream) {
    REQUIRE(stream);
    karst_stream_desc options;
    karst_tasks tasks;
    TRY(kst_grid_check_editable(grid));
    TRY(read_options(&options, desc));
    TRY(DESC_READ(karst_tasks, &tasks, options.tasks));
    if (grid->streamed) return FAIL(KARST_ERROR_ARGUMENT, "the grid has a stream already; add a viewer to that");
    karst_stream *made = kst_allocate(grid_allocator(grid), sizeof *made);
    if (!made) return KARST_ERROR_MEMORY;
    *made = (karst_stream){.grid = grid_retain(grid),
                           .allocator = grid_allocator(grid),
                           .options = options,
                           .tasks = tasks,
                           .placement = {.rotation.w = 1, .scale = {1, 1, 1}},
                           .horizon = INFINITY,
                           .seen.whole = {.tree = tree_empty(), .reach = region_none()},
                           .shown.count = options.far_levels + 1};
    for (uint32_t level = 0; level < made->shown.count; level++) {
        made->shown.levels[level] = made->seen.whole;
        made->shown.lineages[level] = heap_new_lineage(grid->memory);
    }
    karst_status status = options.workers ? kst_crew_start(made->allocator, options.workers, &made->workers) : KARST_OK;
    if (status == KARST_OK) status = kst_grid_unload(grid);
    if (status == KARST_OK) {
        grid->streamed = true;
        *stream = made;
    } else {
        karst_stream_destroy(made);
    }
    return status;
}

static void discard(karst_stream *stream, errand_list jobs) {
    while (jobs.first) kst_stream_job_destroy(stream, (stream_job *)errands_take(&jobs));
}

void karst_stream_destroy(karst_stream *stream) {
    if (!stream) return;
    karst_grid *grid = stream->grid;
    if (stream->workers) {
        discard(stream, kst_crew_recall(stream->workers));
        kst_crew_drain(stream->workers, false);
        stream_collect(stream);
        kst_crew_stop(stream->allocator, stream->workers);
    }
    discard(stream, stream->arrived);
    for (size_t i = 0; i < stream->columns.count; i++) {
        for (uint32_t number = 0; number < COLUMN_CHUNKS; number++)
            kst_node_drop(grid->memory, stream->columns.items[i].whole[number]);
    }
    for (uint32_t level = 0; level < stream->shown.count; level++)
        kst_node_drop(grid->memory, stream->shown.levels[level].tree.root);
    kst_records_free(stream->allocator, land_of(grid), &stream->unattended);
    kst_records_free(stream->allocator, land_of(grid), &stream->refused);
    source_drop(grid->memory, &stream->seen);
    ARRAY_FREE(stream->allocator, &stream->viewers);
    ARRAY_FREE(stream->allocator, &stream->columns);
    ARRAY_FREE(stream->allocator, &stream->queue);
    kst_map_free(stream->allocator, &stream->column_numbers);
    kst_release(stream->allocator, stream, sizeof *stream);
    grid_use_view(grid, NULL);
    grid->streamed = false;
    karst_grid_destroy(grid);
}

karst_status karst_stream_measure(const karst_stream *stream, karst_stream_stats *stats) {
    REQUIRE(stream);
    REQUIRE(stats);
    TRY(kst_desc_check(stats, "karst_stream_stats"));
    kst_desc_fill(stats, &stream->stats, sizeof stream->stats);
    return KARST_OK;
}

uint32_t karst_grid_levels(const karst_grid *grid) { return grid ? grid_level_count(grid) : 0; }

karst_status karst_grid_freeze_level(const karst_grid *grid, uint32_t level, karst_grid **frozen) {
    REQUIRE(grid);
    REQUIRE(frozen);
    if (level >= grid_level_count(grid))
        return FAIL(KARST_ERROR_ARGUMENT, "the level is %u; this grid has 0 to %u", level, grid_level_count(grid) - 1);
    karst_grid drawn = grid_level(grid, level);
    drawn.frozen = grid->frozen;
    TRY(kst_hash_cache_create(grid->memory, NULL, &drawn.hashes));
    const karst_status status = karst_grid_freeze(&drawn, frozen);
    kst_hash_cache_drop(grid->memory, drawn.hashes);
    return status;
}
