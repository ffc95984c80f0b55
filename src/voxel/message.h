// What differences and summaries have in common as bytes. docs/messages.md has their layouts.
#ifndef KARST_VOXEL_MESSAGE_H
#define KARST_VOXEL_MESSAGE_H

#include "base/envelope.h"
#include "base/error.h"
#include "voxel/patch.h"
#include "voxel/set_library.h"

#include <inttypes.h>

/// The first byte of a mask: below MASK_BITS, it counts the cells that follow, a byte each.
enum { MASK_BITS = 8, MASK_FULL };

static inline void write_mask(byte_writer *message, uint64_t mask) {
    const uint32_t form = mask == FULL_MASK ? MASK_FULL : MIN(bit_count(mask), (uint32_t)MASK_BITS);
    write_u8(message, form);
    if (form == MASK_BITS) write_u64(message, mask);
    while (form < MASK_BITS && mask) write_u8(message, take_bit(&mask));
}

/// One that is malformed counts as an overrun.
static inline uint64_t read_mask(byte_reader *message) {
    const uint32_t form = read_u8(message);
    if (form == MASK_BITS) return read_u64(message);
    if (form == MASK_FULL) return FULL_MASK;
    message->overrun |= form > MASK_FULL;
    uint64_t mask = 0;
    for (uint32_t i = 0; i < form && !message->overrun; i++) {
        const uint32_t cell = read_u8(message);
        message->overrun |= cell >= NODE_CELLS;
        mask |= bit(cell % NODE_CELLS);
    }
    return message->overrun ? 0 : mask;
}

_Static_assert(sizeof(karst_box) == 6 * sizeof(int32_t), "a box is written as it lies in memory");

/// `box` may be NULL.
static inline void write_box(byte_writer *message, const karst_box *box) {
    write_u8(message, box != NULL);
    if (box) write_bytes(message, box, sizeof *box);
}

/// A byte of 0 or 1. Any other counts as an overrun.
static inline bool read_flag(byte_reader *message) {
    const uint32_t flag = read_u8(message);
    message->overrun |= flag > 1;
    return flag == 1;
}

/// Gives `storage`, or NULL if there is no box.
static inline const karst_box *read_box(byte_reader *message, karst_box *storage) {
    if (!read_flag(message)) return NULL;
    read_into(message, storage, sizeof *storage);
    return storage;
}

/// With a `base`, each block and texture is led by whether it is as there, and is then left out.
void kst_blocks_write(byte_writer *message, const karst_blocks *base, const karst_blocks *blocks);

/// Reads into an empty set.
karst_status kst_blocks_read(byte_reader *message, const karst_blocks *base, karst_blocks *blocks);

/// Refuses a message that is for an endless grid if this is none, and the other way round.
static inline karst_status check_message_kind(const karst_grid *grid, const void *bytes, size_t size) {
    if (!bytes || size < 2 || memcmp(bytes, grid->endless ? "KG" : "KE", 2) != 0) return KARST_OK;
    return FAIL(KARST_ERROR_CONFLICT, grid->endless ? "this grid is endless, and the peer's is not"
                                                    : "the peer's grid is endless, and this one is not");
}

static inline karst_status check_promised_hash(const char *fault, uint64_t hash, uint64_t promised) {
    if (hash == promised) return KARST_OK;
    return FAIL(KARST_ERROR_CORRUPT, "%s does not have the promised hash: the hash is %016" PRIx64 ", not %016" PRIx64,
                fault, hash, promised);
}

/// The state that a difference starts from.
typedef struct diff_base {
    uint64_t hash, blocks_hash;
    const karst_blocks *blocks; ///< NULL if only its hash is known.
    set_library *library;
} diff_base;

/// Seals and sends the difference whose patch leads from `base` to `after`.
karst_status kst_diff_send(diff_base base, const karst_grid *after, const karst_box *box, const patch_writer *changes,
                           karst_write_fn *write, void *user);

#endif
