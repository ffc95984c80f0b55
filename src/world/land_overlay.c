// Joins records into one tree, as files and messages hold them, and splits that into records again.
#include "base/error.h"
#include "world/land.h"

/// A tree shares its uniform parts and a ledger does not, so a few bytes could otherwise ask for billions of records.
enum { MOST_RECORDS_ABSORBED = 1 << 24 };

typedef struct joining {
    ledger_visit base;
    archive *files;
    tree overlay;
} joining;

static karst_status join_record(ledger_visit *self, const place *at, ledger *other, ledger *record) {
    (void)other;
    joining *job = (joining *)self;
    node overlay;
    TRY(kst_record_read(job->files, record, at, &overlay));
    const karst_status status = record ? kst_tree_graft(job->files->memory, &job->overlay, at, overlay) : KARST_OK;
    kst_node_drop(job->files->memory, overlay);
    return status;
}

karst_status kst_land_overlay(const land *ground, ledger *except, const region *box, tree *overlay) {
    joining job = {{*box, join_record}, &ground->shared->files, tree_empty()};
    const karst_status status = kst_ledger_compare(except, ground->edits, &job.base);
    if (status != KARST_OK) kst_node_drop(land_memory(ground), job.overlay.root);
    *overlay = status == KARST_OK ? job.overlay : tree_empty();
    return status;
}

static karst_status count_records(side before, side after, const place *at, uint32_t *count) {
    if (sides_known_equal(before, after)) return KARST_OK;
    if (at->level == SMALL_CHUNK_LEVEL) {
        if (++*count <= MOST_RECORDS_ABSORBED) return KARST_OK;
        return FAIL(KARST_ERROR_LIMIT, "the edits touch over %d cubes of 64 voxels a side", MOST_RECORDS_ABSORBED);
    }
    for (uint64_t left = side_mask(before, at) | side_mask(after, at); left;) {
        const uint32_t cell = take_bit(&left);
        const place below = place_child(at, cell);
        TRY(count_records(side_child(before, at, cell, &below), side_child(after, at, cell, &below), &below, count));
    }
    return KARST_OK;
}

typedef struct splitting {
    archive *files;
    hasher hashes; ///< One for all, so that a chunk which the tree repeats is hashed once.
} splitting;

/// Gives a reference to what follows an entry, or none after a failure.
static karst_status split_at(splitting *job, ledger *old, side before, side after, const place *at, ledger **made) {
    const bool is_same = sides_known_equal(before, after);
    *made = is_same ? ledger_retain(old) : NULL;
    if (is_same) return KARST_OK;
    if (at->level == SMALL_CHUNK_LEVEL)
        return kst_record_create(job->files, &job->hashes, old, at, before.n, after.n, made);
    ledger *cells[NODE_CELLS];
    uint64_t mask = 0;
    karst_status status = KARST_OK;
    uint64_t left = side_mask(before, at) | side_mask(after, at) | (old ? old->mask : 0);
    while (left && status == KARST_OK) {
        const uint32_t cell = take_bit(&left);
        const place below = place_child(at, cell);
        status = split_at(job, ledger_child(old, cell), side_child(before, at, cell, &below),
                          side_child(after, at, cell, &below), &below, &cells[cell]);
        mask |= cells[cell] ? bit(cell) : 0;
    }
    if (status == KARST_OK && mask) status = kst_ledger_create(job->files, mask, cells, made);
    while (mask) kst_ledger_drop(job->files, cells[take_bit(&mask)]);
    return status;
}

karst_status kst_ledger_absorb(archive *files, ledger **root, const tree *before, const tree *after) {
    const place top = place_top();
    const region all = place_region(&top);
    TRY(count_records(side_at(before, &top), side_at(after, &top), &top, &(uint32_t){0}));
    splitting job = {files, kst_hasher_of(&files->memory->allocator, &all)};
    ledger *made;
    const karst_status status = split_at(&job, *root, side_at(before, &top), side_at(after, &top), &top, &made);
    hasher_free(&job.hashes);
    TRY(status);
    kst_ledger_drop(files, *root);
    *root = made;
    return KARST_OK;
}
