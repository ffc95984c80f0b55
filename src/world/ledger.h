// The ledger of an endless grid's edits: a record for each chunk that differs from the recipe, under an index that has
// the store's own shape and is likewise copied by path.
//
// What an entry means never changes. Only where a record's overlay is does: in memory, in a store, or in both.
#ifndef KARST_WORLD_LEDGER_H
#define KARST_WORLD_LEDGER_H

#include "voxel/content_hash.h"
#include "world/store.h"

#include <pthread.h>

/// What all states of one ledger share.
typedef struct archive {
    heap *memory;
    const region *extent; ///< The grid's.
    pthread_mutex_t lock; ///< Guards the two below, and the same in each entry.
    karst_store *store;
    uint32_t era; ///< Rises when the store changes.
} archive;

/// A record, or a node of the index. NULL is a place with no edits.
typedef struct ledger {
    ref_count refs;
    uint32_t era;  ///< A node's ticket vouches for all below it only in the era that it was made in.
    uint64_t hash; ///< The content hash of the overlay at its place.
    uint64_t mask; ///< 0 for a record.
    ticket stored;
    node overlay; ///< A record's, or air while only the store has it.
    struct ledger *children[];
} ledger;

static inline ledger *ledger_retain(ledger *entry) {
    if (entry) refs_add(&entry->refs, 1);
    return entry;
}

static inline ledger *ledger_child(const ledger *parent, uint32_t cell) {
    return parent && parent->mask >> cell & 1 ? parent->children[rank_of(parent->mask, cell)] : NULL;
}

static inline uint64_t ledger_hash(const ledger *entry) { return entry ? entry->hash : 0; }

/// NULL is ignored.
void kst_ledger_drop(archive *files, ledger *entry);

/// Makes the node whose children are in the cells of `mask`, with references of its own; or a record, if that is 0.
karst_status kst_ledger_create(archive *files, uint64_t mask, ledger *const cells[NODE_CELLS], ledger **made);

/// A root is at the top place.
ledger *kst_ledger_find(ledger *root, const place *at);

/// Puts an entry, or none, at a place. After a failure the root is as it was.
karst_status kst_ledger_put(archive *files, ledger **root, const place *at, ledger *entry);

/// Particular visits start with this struct.
typedef struct ledger_visit {
    region box;
    /// Sees each chunk that touches the box and whose records differ. Either may be NULL.
    karst_status (*see)(struct ledger_visit *self, const place *at, ledger *before, ledger *after);
} ledger_visit;

/// With NULL for `before`, this visits all the records of `after`.
karst_status kst_ledger_compare(ledger *before, ledger *after, ledger_visit *visit);

/// Makes the record of an overlay, or none for air, to follow one whose overlay was `old`. A failure gives none.
karst_status kst_record_create(archive *files, hasher *hashes, const ledger *replaced, const place *at, node old,
                               node overlay, ledger **made);

/// Puts the record of an overlay, which may be air, in place of one whose overlay was `old`.
karst_status kst_ledger_write(archive *files, ledger **root, const place *at, node old, node overlay);

/// Gives a reference to the overlay of a record, or air for none, from memory or else from the store.
karst_status kst_record_read(archive *files, ledger *record, const place *at, node *overlay);

/// Has a record keep in memory an overlay that was read from it.
void kst_record_keep(archive *files, ledger *record, node overlay);

/// The bytes that a record has in memory.
size_t kst_record_bytes(archive *files, ledger *record);

/// Puts a record in the store, if it is in none, and lets go of its memory.
karst_status kst_record_shelve(archive *files, ledger *record, const place *at);

/// Puts a record's bytes in a store.
karst_status kst_record_put(archive *files, ledger *record, const place *at, karst_store *store, ticket *claim);

/// As kst_world_store.
karst_status kst_ledger_store(archive *files, ledger *root, karst_store *store, bool moves, karst_store_key *key);

/// Reads the index that a key leads to in the archive's store.
karst_status kst_ledger_open(archive *files, karst_store_key key, const region *extent, ledger **root);

#endif
