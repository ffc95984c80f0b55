// The index of records: finding, replacing and comparing.
#include "world/ledger.h"

#include "base/error.h"
#include "voxel/residue.h"

static size_t entry_bytes(uint64_t mask) { return sizeof(ledger) + bit_count(mask) * sizeof(ledger *); }

void kst_ledger_drop(archive *files, ledger *entry) {
    if (!entry || !refs_drop(&entry->refs, 1)) return;
    for (uint32_t rank = 0; rank < bit_count(entry->mask); rank++) kst_ledger_drop(files, entry->children[rank]);
    kst_ticket_drop(entry->stored);
    kst_node_drop(files->memory, entry->overlay);
    kst_heap_release(files->memory, entry, entry_bytes(entry->mask));
}

karst_status kst_ledger_create(archive *files, uint64_t mask, ledger *const cells[NODE_CELLS], ledger **made) {
    void *block;
    TRY(kst_heap_allocate(files->memory, entry_bytes(mask), &block));
    ledger *fresh = block;
    *fresh = (ledger){.refs = 1, .mask = mask};
    for (uint32_t rank = 0; mask; rank++) {
        fresh->children[rank] = ledger_retain(cells[take_bit(&mask)]);
        fresh->hash = residue_sum(fresh->hash, ledger_hash(fresh->children[rank]));
    }
    *made = fresh;
    return KARST_OK;
}

ledger *kst_ledger_find(ledger *root, const place *at) {
    for (place above = place_top(); root && above.level > at->level; above.level--)
        root = ledger_child(root, place_cell(&above, at->corner));
    return root;
}

static karst_status put_below(archive *files, const ledger *old, uint32_t level, const place *at, ledger *entry,
                              ledger **made) {
    *made = level == at->level ? ledger_retain(entry) : NULL;
    if (level == at->level) return KARST_OK;
    const place above = place_around(at->corner, level);
    const uint32_t cell = place_cell(&above, at->corner);
    ledger *cells[NODE_CELLS];
    TRY(put_below(files, ledger_child(old, cell), level - 1, at, entry, &cells[cell]));
    const uint64_t others = old ? old->mask & ~bit(cell) : 0, mask = others | (cells[cell] ? bit(cell) : 0);
    for (uint64_t left = others; left;) {
        const uint32_t other = take_bit(&left);
        cells[other] = ledger_child(old, other);
    }
    const karst_status status = mask ? kst_ledger_create(files, mask, cells, made) : KARST_OK;
    kst_ledger_drop(files, cells[cell]);
    return status;
}

karst_status kst_ledger_put(archive *files, ledger **root, const place *at, ledger *entry) {
    ledger *made;
    TRY(put_below(files, *root, TOP_LEVEL, at, entry, &made));
    kst_ledger_drop(files, *root);
    *root = made;
    return KARST_OK;
}

static karst_status compare_at(ledger *before, ledger *after, const place *at, ledger_visit *visit) {
    if (!before == !after && ledger_hash(before) == ledger_hash(after)) return KARST_OK;
    if (at->level == SMALL_CHUNK_LEVEL) return visit->see(visit, at, before, after);
    for (uint64_t left = ((before ? before->mask : 0) | (after ? after->mask : 0)) & region_touches(&visit->box, at);
         left;) {
        const uint32_t cell = take_bit(&left);
        const place below = place_child(at, cell);
        TRY(compare_at(ledger_child(before, cell), ledger_child(after, cell), &below, visit));
    }
    return KARST_OK;
}

karst_status kst_ledger_compare(ledger *before, ledger *after, ledger_visit *visit) {
    const place top = place_top();
    return region_is_empty(&visit->box) ? KARST_OK : compare_at(before, after, &top, visit);
}

karst_status kst_record_create(archive *files, hasher *hashes, const ledger *replaced, const place *at, node old,
                               node overlay, ledger **made) {
    *made = NULL;
    if (!overlay.record) return KARST_OK;
    uint64_t hash = ledger_hash(replaced);
    TRY(kst_hash_replace(hashes, old, overlay, at, &hash));
    TRY(kst_ledger_create(files, 0, NULL, made));
    (*made)->hash = hash;
    (*made)->overlay = node_retain(overlay);
    return KARST_OK;
}

karst_status kst_ledger_write(archive *files, ledger **root, const place *at, node old, node overlay) {
    if (node_equal(old, overlay)) return KARST_OK;
    const region cube = place_region(at);
    hasher hashes = kst_hasher_of(&files->memory->allocator, &cube);
    ledger *record;
    karst_status status = kst_record_create(files, &hashes, kst_ledger_find(*root, at), at, old, overlay, &record);
    hasher_free(&hashes);
    if (status == KARST_OK) status = kst_ledger_put(files, root, at, record);
    kst_ledger_drop(files, record);
    return status;
}
