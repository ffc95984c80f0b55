// Carries an endless grid's edits over to the ground of another generator.
#include "base/error.h"
#include "world/land.h"

typedef struct carrying {
    ledger_visit base;
    const land *from;
    land *to;
} carrying;

/// A cell that the new ground happens to match stays in its record, so that trying settings wears no edit away.
static karst_status carry_record(ledger_visit *self, const place *at, ledger *none, ledger *record) {
    (void)none;
    const carrying *job = (const carrying *)self;
    node overlay;
    TRY(kst_record_read(&job->from->shared->files, record, at, &overlay));
    const karst_status status = kst_ledger_write(&job->to->shared->files, &job->to->edits, at, (node){0}, overlay);
    kst_node_drop(land_memory(job->from), overlay);
    return status;
}

static karst_status replace_ground(karst_grid *grid, const karst_generator *generator) {
    if (generator->about.blocks != grid->blocks)
        return FAIL(KARST_ERROR_ARGUMENT, "the generator has another block set; make it with karst_grid_blocks");
    TRY(kst_grid_unload(grid));
    carrying job = {{region_all(), carry_record}, land_of(grid), NULL};
    TRY(kst_land_create(grid, generator, NULL, job.from->shared->cache.limit, &job.to));
    job.to->shapes = shapes_retain(job.from->shapes);
    const karst_status status = kst_ledger_compare(NULL, job.from->edits, &job.base);
    kst_land_seal(job.to);
    grid_use_endless(grid, &job.to->head);
    return status;
}

karst_status karst_grid_regenerate(const karst_grid *grid, const karst_generator *generator, karst_grid **made) {
    REQUIRE(grid);
    REQUIRE(generator);
    REQUIRE(made);
    if (!grid->endless) return FAIL(KARST_ERROR_ARGUMENT, "the grid is not endless, so it has no generator");
    karst_grid *copy;
    TRY(karst_grid_copy(grid, NULL, &copy));
    const karst_status status = replace_ground(copy, generator);
    if (status == KARST_OK) {
        *made = copy;
    } else {
        karst_grid_destroy(copy);
    }
    return status;
}
