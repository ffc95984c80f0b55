// Moves records between memory and stores. As bytes, one is a packed chunk.
#include "base/envelope.h"
#include "base/error.h"
#include "voxel/check.h"
#include "voxel/packer.h"
#include "world/ledger.h"

#include <inttypes.h>

static const envelope record_kind = {{'K', 'R', 'E', 'C'}, 1, "record"};

static karst_status name_place(karst_status status, const char *deed, const place *at) {
    if (status != KARST_OK) {
        kst_error_prefix("cannot %s the edits in the cube from (%" PRId64 ", %" PRId64 ", %" PRId64 ")", deed,
                         at->corner[0], at->corner[1], at->corner[2]);
    }
    return status;
}

static karst_status decode(heap *memory, const byte_array *bytes, node *overlay) {
    byte_reader content;
    chunk_shape shape;
    TRY(kst_envelope_open(bytes->items, bytes->count, &record_kind, &content));
    read_into(&content, &shape, sizeof shape);
    TRY(kst_chunk_check_shape(&shape));
    if (shape.level == LARGE_CHUNK_LEVEL || reader_left(&content) != shape_words(&shape) * sizeof(uint32_t))
        return FAIL(KARST_ERROR_CORRUPT, "the record is damaged: it has the wrong size");
    chunk *made;
    TRY(kst_chunk_create(memory, &shape, &made));
    read_into(&content, made->packed, reader_left(&content));
    word_array scratch = {0};
    const karst_status status = kst_chunk_check(&memory->allocator, made, &scratch, &(uint32_t){0});
    ARRAY_FREE(&memory->allocator, &scratch);
    if (status == KARST_OK) {
        *overlay = packed_root(made);
    } else {
        kst_node_drop(memory, packed_root(made));
    }
    return status;
}

/// Drops an overlay that fails.
static karst_status check_extent(const archive *files, const place *at, node *overlay) {
    region reach = place_region(at);
    if (region_contains(files->extent, &reach)) return KARST_OK;
    karst_status status = kst_tree_bounds(&files->memory->allocator, &(tree){*overlay, *at}, NULL, &reach);
    if (status == KARST_OK && !region_contains(files->extent, &reach))
        status = FAIL(KARST_ERROR_CORRUPT, "the record is damaged: voxels lie outside the grid's extent");
    if (status == KARST_OK) return KARST_OK;
    kst_node_drop(files->memory, *overlay);
    *overlay = (node){0};
    return status;
}

karst_status kst_record_read(archive *files, ledger *record, const place *at, node *overlay) {
    *overlay = (node){0};
    if (!record) return KARST_OK;
    pthread_mutex_lock(&files->lock);
    *overlay = node_retain(record->overlay);
    const ticket claim = overlay->record ? (ticket){0} : kst_ticket_retain(record->stored);
    pthread_mutex_unlock(&files->lock);
    if (overlay->record) return KARST_OK;

    byte_writer bytes = writer_of(&files->memory->allocator);
    karst_status status = kst_ticket_read(claim, &bytes);
    if (status == KARST_OK) status = decode(files->memory, &bytes.bytes, overlay);
    if (status == KARST_OK) status = check_extent(files, at, overlay);
    writer_free(&bytes);
    kst_ticket_drop(claim);
    return name_place(status, "load", at);
}

void kst_record_keep(archive *files, ledger *record, node overlay) {
    pthread_mutex_lock(&files->lock);
    if (!record->overlay.record) record->overlay = node_retain(overlay);
    pthread_mutex_unlock(&files->lock);
}

size_t kst_record_bytes(archive *files, ledger *record) {
    pthread_mutex_lock(&files->lock);
    const size_t bytes = record->overlay.record ? MAX(chunk_bytes(record->overlay), sizeof(chunk)) : 0;
    pthread_mutex_unlock(&files->lock);
    return bytes;
}

static karst_status encode(heap *memory, node overlay, byte_writer *bytes) {
    packer packing = packer_of(memory);
    byte_writer message = writer_of(&memory->allocator);
    node packed;
    const karst_status status = kst_packer_repack(&packing, overlay, SMALL_CHUNK_LEVEL, &packed);
    if (status == KARST_OK) {
        const chunk *whole = chunk_of(packed);
        kst_envelope_begin(&message, &record_kind);
        write_bytes(&message, &whole->shape, sizeof whole->shape);
        write_bytes(&message, whole->packed, shape_words(&whole->shape) * sizeof(uint32_t));
    }
    kst_packer_free(&packing);
    return kst_envelope_send(&message, status, write_to_writer, bytes);
}

karst_status kst_record_put(archive *files, ledger *record, const place *at, karst_store *store, ticket *claim) {
    node overlay;
    TRY(kst_record_read(files, record, at, &overlay));
    byte_writer bytes = writer_of(&files->memory->allocator);
    karst_status status = encode(files->memory, overlay, &bytes);
    if (status == KARST_OK) status = kst_store_put(store, &bytes.bytes, claim);
    writer_free(&bytes);
    kst_node_drop(files->memory, overlay);
    return name_place(status, "store", at);
}

karst_status kst_record_shelve(archive *files, ledger *record, const place *at) {
    pthread_mutex_lock(&files->lock);
    karst_store *store = record->stored.store ? NULL : kst_store_retain(files->store);
    pthread_mutex_unlock(&files->lock);
    ticket claim = {0};
    const karst_status status = store ? kst_record_put(files, record, at, store, &claim) : KARST_OK;
    kst_store_drop(store);
    TRY(status);

    pthread_mutex_lock(&files->lock);
    const bool is_first = !record->stored.store; // A commit may have stored it meanwhile.
    const node overlay = record->overlay;
    if (is_first) record->stored = claim;
    record->overlay = (node){0};
    pthread_mutex_unlock(&files->lock);
    if (!is_first) kst_ticket_drop(claim);
    kst_node_drop(files->memory, overlay);
    return KARST_OK;
}
