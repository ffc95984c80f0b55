// Sends a block set as its hash alone, as its changes from another, or whole.
#include "voxel/set_library.h"

#include "base/error.h"
#include "voxel/block_table.h"
#include "voxel/history.h"
#include "voxel/message.h"

static const karst_blocks *find_set(const set_library *library, uint64_t hash) {
    uint32_t number;
    return map_get(&library->numbers_by_hash, hash, &number) ? library->sets.items[number].frozen : NULL;
}

karst_status kst_library_add(set_library *library, const karst_blocks *blocks) {
    const uint64_t hash = kst_blocks_hash(blocks);
    if (hash == 0 || find_set(library, hash)) return KARST_OK;
    TRY(ARRAY_RESERVE(library->allocator, &library->sets, 1));
    TRY(kst_blocks_copy(blocks, true, &library->sets.items[library->sets.count].frozen));
    return kst_map_add(library->allocator, &library->numbers_by_hash, hash, (uint32_t)library->sets.count++);
}

void kst_library_free(set_library *library) {
    for (size_t i = 0; i < library->sets.count; i++) karst_blocks_destroy(library->sets.items[i].frozen);
    ARRAY_FREE(library->allocator, &library->sets);
    kst_map_free(library->allocator, &library->numbers_by_hash);
}

karst_status kst_library_write(set_library *library, byte_writer *message, const karst_blocks *base,
                               const karst_blocks *blocks) {
    const uint64_t hash = kst_blocks_hash(blocks), base_hash = base ? kst_blocks_hash(base) : 0;
    byte_writer content = writer_of(library->allocator);
    if (hash != 0 && !find_set(library, hash)) {
        write_u64(&content, base_hash);
        kst_blocks_write(&content, base_hash ? base : NULL, blocks);
    }
    write_u64(message, hash);
    write_varint(message, content.bytes.count);
    write_bytes(message, content.bytes.items, content.bytes.count);
    writer_free(&content);
    TRY(content.status);
    return kst_library_add(library, blocks);
}

static karst_status refuse_unknown(void) {
    return FAIL(KARST_ERROR_CONFLICT, "the difference was made from a block set that the receiver does not have");
}

karst_status kst_library_read(set_library *library, byte_reader *message, const karst_blocks *ours,
                              karst_blocks **read) {
    const uint64_t hash = read_u64(message);
    byte_reader content = read_section(message, read_varint(message));
    if (content.overrun) return FAIL(KARST_ERROR_CORRUPT, "its block set is cut short");
    TRY(kst_library_add(library, ours));
    TRY(kst_blocks_create_beside(ours, read));
    const karst_blocks *known = find_set(library, hash);
    if (hash == 0) return KARST_OK;
    if (known && kst_blocks_are_beside(*read, known)) {
        kst_blocks_assign(*read, known);
        return KARST_OK;
    }
    if (known) return karst_blocks_replace(*read, known);
    if (reader_left(&content) == 0) return refuse_unknown();

    const uint64_t base_hash = read_u64(&content);
    if (base_hash && !find_set(library, base_hash)) return refuse_unknown();
    TRY(kst_blocks_read(&content, find_set(library, base_hash), *read));
    if (reader_left(&content)) return FAIL(KARST_ERROR_CORRUPT, "its block set goes on past its end");
    TRY(check_promised_hash("its block set", kst_blocks_hash(*read), hash));
    return kst_library_add(library, *read);
}
