// Differences between grids: a patch and a block set, between the hashes of where they start and end.
#include "base/error.h"
#include "voxel/blocks.h"
#include "voxel/content_hash.h"
#include "voxel/history.h"
#include "voxel/message.h"

#include <inttypes.h>

static const envelope diff_envelope = {{'K', 'G', 'D', 'F'}, 1, "grid difference"};

karst_status kst_diff_send(diff_base base, const karst_grid *after, const karst_box *box, const patch_writer *changes,
                           karst_write_fn *write, void *user) {
    uint64_t result_hash;
    TRY(karst_grid_hash(after, box, &result_hash));
    const bool blocks_differ = base.blocks_hash != kst_blocks_hash(after->blocks);
    byte_writer message = writer_of(grid_allocator(after));
    kst_envelope_begin(&message, &diff_envelope);
    write_box(&message, box);
    write_u64(&message, base.hash);
    write_u64(&message, result_hash);
    write_u8(&message, blocks_differ);
    const karst_status status =
        blocks_differ ? kst_library_write(base.library, &message, base.blocks, after->blocks) : KARST_OK;
    kst_patch_write(changes, &message);
    return kst_envelope_send(&message, status, write, user);
}

karst_status kst_grid_diff(set_library *library, const karst_grid *before, const karst_grid *after,
                           const karst_box *box, karst_write_fn *write, void *user) {
    if (before && !before->endless != !after->endless)
        return FAIL(KARST_ERROR_ARGUMENT, "there is no difference between an endless grid and one that is not");
    if (after->endless) return after->endless->calls->diff(library, before, after, box, write, user);
    const place top = place_top();
    diff_base base = {.library = library};
    side old = {0};
    if (before) {
        TRY(karst_grid_hash(before, box, &base.hash));
        base.blocks_hash = kst_blocks_hash(before->blocks);
        base.blocks = before->blocks;
        old = side_at(&before->state.tree, &top);
    }
    const region scope = region_of_scope(box);
    patch_writer changes = kst_patch_writer_of(grid_allocator(after), &scope);
    patch_step root;
    karst_status status = kst_patch_compare(&changes, old, side_at(&after->state.tree, &top), &top, &root);
    if (status == KARST_OK) status = kst_diff_send(base, after, box, &changes, write, user);
    kst_patch_writer_free(&changes);
    return status;
}

karst_status karst_grid_diff(const karst_grid *before, const karst_grid *after, const karst_box *box,
                             karst_write_fn *write, void *user) {
    REQUIRE(after);
    REQUIRE(write);
    set_library library = {.allocator = grid_allocator(after)};
    const karst_status status = kst_grid_diff(&library, before, after, box, write, user);
    kst_library_free(&library);
    return status;
}

/// A difference that has been read.
typedef struct difference {
    karst_box box_storage;
    const karst_box *box;
    uint64_t base_hash, result_hash;
    karst_blocks *blocks; ///< NULL if they stay as they are.
    patch changes;
} difference;

static karst_status read_difference(set_library *library, const karst_grid *grid, const void *bytes, size_t size,
                                    difference *read) {
    byte_reader message;
    TRY(kst_envelope_open(bytes, size, &diff_envelope, &message));
    read->box = read_box(&message, &read->box_storage);
    read->base_hash = read_u64(&message);
    read->result_hash = read_u64(&message);
    if (read_flag(&message)) {
        const karst_status status = kst_library_read(library, &message, grid->blocks, &read->blocks);
        if (status == KARST_ERROR_CORRUPT) kst_error_prefix("the grid difference is damaged at byte %zu", message.at);
        TRY(status);
    }
    TRY(kst_patch_read(&message, &read->changes));
    if (reader_left(&message) == 0) return KARST_OK;
    return FAIL(KARST_ERROR_CORRUPT, "the grid difference is damaged: it goes on past its end, at byte %zu",
                message.at);
}

static karst_status check_base(const karst_grid *grid, const difference *given) {
    uint64_t hash;
    TRY(karst_grid_hash(grid, given->box, &hash));
    if (hash == given->base_hash) return KARST_OK;
    return FAIL(KARST_ERROR_CONFLICT,
                "the difference was made from voxels whose hash is %016" PRIx64 ", and the grid's is %016" PRIx64,
                given->base_hash, hash);
}

static karst_status patch_voxels(edit *current, const difference *given) {
    karst_grid *grid = current->grid;
    const region scope = region_of_scope(given->box);
    TRY(kst_edit_patch(current, &given->changes, &scope));
    uint64_t hash = given->base_hash;
    TRY(kst_hash_update(grid_allocator(grid), &current->before.tree, &grid->state.tree, &scope, &hash));
    TRY(check_promised_hash("the grid difference is damaged: its result", hash, given->result_hash));
    kst_grid_note_hash(grid, &scope, hash);
    return KARST_OK;
}

static karst_status apply_difference(karst_grid *grid, const difference *given) {
    TRY(check_base(grid, given));
    edit current;
    TRY(kst_edit_begin(&current, grid, NULL));
    TRY(kst_edit_end(&current, patch_voxels(&current, given)));
    if (given->blocks && kst_blocks_hash(given->blocks) != kst_blocks_hash(grid->blocks)) {
        kst_blocks_assign(grid->blocks, given->blocks);
    }
    return KARST_OK;
}

karst_status kst_grid_apply(set_library *library, karst_grid *grid, const void *bytes, size_t size) {
    if (grid->endless) return grid->endless->calls->apply(library, grid, bytes, size);
    TRY(check_message_kind(grid, bytes, size));
    difference given = {.changes = {.allocator = grid_allocator(grid)}};
    karst_status status = read_difference(library, grid, bytes, size, &given);
    if (status == KARST_OK) status = apply_difference(grid, &given);
    karst_blocks_destroy(given.blocks);
    kst_patch_free(&given.changes);
    return status;
}

karst_status karst_grid_apply(karst_grid *grid, const void *bytes, size_t size) {
    TRY(kst_grid_check_editable(grid));
    set_library library = {.allocator = grid_allocator(grid)};
    const karst_status status = kst_grid_apply(&library, grid, bytes, size);
    kst_library_free(&library);
    return status;
}
