// Minecraft's files when they are cut, damaged or past a limit, and loads that run out of memory or are cancelled.
#include "mc_writer.h"
#include "scratch.h"
#include "support/allocator.h"
#include "support/random.h"

static const mc_sample SMALL = {{{0, 0, 0}, {2, 1, 1}}, .kinds = 4};

enum { SPONGE_2, SPONGE_3, LITEMATIC, LEGACY, STRUCTURE, SCHEMATIC_KINDS };
enum { OLD_REGION = SCHEMATIC_KINDS, LZ4_REGION, PLAIN_REGION, FILE_KINDS };

static mc_file small_file(int kind) {
    switch (kind) {
    case SPONGE_2:
    case SPONGE_3:
        return sponge_file(&SMALL, kind == SPONGE_2 ? 2 : 3);
    case LITEMATIC:
        return litematic_file(&SMALL, 1, 3);
    case LEGACY:
        return legacy_file(&SMALL, false);
    case STRUCTURE:
        return structure_file(&SMALL);
    case OLD_REGION:
        return region_file(&SMALL, 0, 0, MC_1_12, ZLIB);
    default:
        return region_file(&SMALL, 0, 0, MC_1_21, kind == LZ4_REGION ? LZ4_BLOCKS : UNCOMPRESSED);
    }
}

TEST(a_file_cut_at_any_length_is_cut_short) {
    for (int kind = 0; kind < PLAIN_REGION; kind++) {
        const mc_file file = small_file(kind);
        save_file("cut", file);
        for (size_t size = file.size - 1; size > 0;
             size -= size > 64 && size <= (size_t)2 * SECTOR && kind >= OLD_REGION ? 61 : 1) {
            assert_int_equal(truncate("cut", (off_t)size), 0);
            karst_grid *grid = NULL;
            assert_status(karst_grid_load("cut", NULL, &grid), KARST_ERROR_CORRUPT);
            assert_error_mentions("cut short");
        }
    }
}

TEST(changed_bytes_never_crash_or_leak) {
    rng random = {10};
    test_allocator memory;
    test_allocator_init(&memory);
    int loaded = 0, refused = 0;
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        const mc_file file = small_file(kind);
        const uint32_t start = kind < SCHEMATIC_KINDS ? 0 : 2 * SECTOR;
        const uint32_t span = kind == PLAIN_REGION ? 200 : (uint32_t)file.size - start;
        write_file("r.0.0.mca", file.bytes, file.size);
        const int changed = open("r.0.0.mca", O_WRONLY);
        for (int round = 0; round < 250; round++) {
            const uint32_t at = rng_one_in(&random, 20) ? rng_below(&random, 8) : start + rng_below(&random, span);
            const uint8_t byte = (uint8_t)rng_below(&random, rng_one_in(&random, 2) ? 13 : 256);
            assert_int_equal(pwrite(changed, &byte, 1, at), 1);
            karst_grid *grid = NULL;
            const karst_status status =
                karst_grid_load("r.0.0.mca", KARST_DESC(karst_load_desc, .allocator = &memory.interface), &grid);
            assert_true(status != KARST_ERROR_MEMORY && status != KARST_ERROR_ARGUMENT);
            *(status == KARST_OK ? &loaded : &refused) += 1;
            karst_grid_destroy(grid);
            assert_int_equal(memory.live_bytes, 0);
            assert_int_equal(pwrite(changed, file.bytes + at, 1, at), 1);
        }
        close(changed);
        free(file.bytes);
    }
    assert_true(loaded > 50 && refused > 1000);
}

static void refuse_each_allocation(const char *path) {
    test_allocator memory;
    test_allocator_init(&memory);
    // A lack of memory must never pass for damage.
    const karst_load_desc *desc =
        KARST_DESC(karst_load_desc, .allocator = &memory.interface, .flags = KARST_LOAD_SKIP_DAMAGED);
    for (size_t granted = 0;; granted++) {
        karst_grid *grid = NULL;
        test_allocator_refuse_after(&memory, granted);
        const karst_status status = load_noting(path, desc, &grid);
        const bool was_refused = test_allocator_disarm(&memory);
        assert_status(status, was_refused ? KARST_ERROR_MEMORY : KARST_OK);
        karst_grid_destroy(grid);
        assert_int_equal(memory.live_bytes, 0);
        if (!was_refused) return;
    }
}

TEST(each_allocation_may_be_refused) {
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        save_file("small", small_file(kind));
        refuse_each_allocation("small");
    }
    mc_file region = small_file(LZ4_REGION);
    add_chunk(&region, 1, 0, EXTERNAL + GZIP, (mc_file){0});
    save_file("r.0.0.mca", region);
    save_file("c.1.0.mcc", compressed(chunk_file(&SMALL, 1, 0, MC_1_13), GZIP));
    refuse_each_allocation(".");
}

typedef struct watcher {
    double fraction;
    int calls_left;
} watcher;

static bool watch(void *user, double fraction) {
    watcher *self = user;
    assert_true(fraction >= self->fraction && fraction <= 1);
    self->fraction = fraction;
    return self->calls_left-- > 0;
}

TEST(progress_rises_and_can_cancel_and_max_bytes_holds) {
    const mc_sample sample = {{{500, 0, 0}, {540, 9, 9}}, .kinds = 4};
    save_file("r.0.0.mca", region_file(&sample, 0, 0, MC_1_21, ZLIB));
    save_file("r.1.0.mca", region_file(&sample, 1, 0, MC_1_21, ZLIB));
    save_file("build", litematic_file(&sample, 1, 0));
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "." : "build";
        karst_grid *grid = NULL;
        watcher seen;
        karst_load_desc desc = {sizeof desc, .progress = watch, .user = &seen, .flags = KARST_LOAD_SKIP_DAMAGED};
        for (int calls = 0; calls <= 5; calls++) {
            seen = (watcher){0, calls};
            assert_status(karst_grid_load(path, &desc, &grid), calls < 5 ? KARST_ERROR_CANCELLED : KARST_OK);
        }
        assert_true(seen.fraction == 1);
        karst_grid_destroy(grid);
        desc.progress = NULL;
        desc.max_bytes = 500;
        assert_status(karst_grid_load(path, &desc, &grid), KARST_ERROR_LIMIT);
    }
}

static void save_chunk(int compression, mc_file packed) {
    mc_file region = {0};
    add_chunk(&region, 0, 0, compression, packed);
    save_file("r.0.0.mca", region);
}

TEST(nesting_is_limited_to_512) {
    save_file("deep", with_nesting(small_file(SPONGE_2), 512));
    assert_loads_as("deep", NULL, &SMALL, 1);
    save_chunk(UNCOMPRESSED, with_nesting(chunk_file(&SMALL, 0, 0, MC_1_21), 512));
    assert_loads_as("r.0.0.mca", NULL, &SMALL, 1);
    for (int depth = 513; depth < 200000; depth *= 300) {
        save_file("deep", with_nesting(small_file(SPONGE_2), depth));
        assert_load_fails("deep", KARST_ERROR_LIMIT, "limit of 512");
        save_chunk(ZLIB, compressed(with_nesting(chunk_file(&SMALL, 0, 0, MC_1_21), depth), ZLIB));
        assert_load_fails("r.0.0.mca", KARST_ERROR_LIMIT, "limit of 512");
    }
}

static mc_file padded_to(mc_file file, size_t size) {
    uint8_t *bytes = calloc(size, 1);
    assert_non_null(bytes);
    memcpy(bytes, file.bytes, file.size);
    free(file.bytes);
    return (mc_file){bytes, size, size};
}

TEST(a_chunk_is_limited_to_64_mib) {
    save_chunk(UNCOMPRESSED, padded_to(chunk_file(&SMALL, 0, 0, MC_1_21), (size_t)300 * SECTOR));
    assert_loads_as(".", NULL, &SMALL, 1);
    save_chunk(ZLIB, compressed(padded_to(chunk_file(&SMALL, 0, 0, MC_1_21), 1 << 21), ZLIB));
    assert_loads_as(".", NULL, &SMALL, 1);
    save_chunk(ZLIB, compressed(padded_to(chunk_file(&SMALL, 0, 0, MC_1_21), (1 << 26) + 1), ZLIB));
    assert_load_fails(".", KARST_ERROR_LIMIT, "unpacks to more than the limit of 67108864");

    const mc_file blocks = compressed(chunk_file(&SMALL, 0, 0, MC_1_21), LZ4_BLOCKS);
    blocks.bytes[16] = 0x7F; // The top of the first block's unpacked size.
    save_chunk(LZ4_BLOCKS, blocks);
    assert_load_fails(".", KARST_ERROR_LIMIT, "unpacks to more than the limit");

    save_chunk(EXTERNAL + ZLIB, (mc_file){0});
    write_text("c.0.0.mcc", "");
    assert_load_fails(".", KARST_ERROR_CORRUPT, "no data");
    assert_int_equal(truncate("c.0.0.mcc", (1 << 26) + 1), 0);
    assert_load_fails(".", KARST_ERROR_LIMIT, "c.0.0.mcc: its 67108865 bytes");
}

#define BYTES(literal) literal, sizeof(literal) - 1

TEST(wrong_tags_are_named_before_anything_large_is_allocated) {
    static const struct {
        int kind;
        karst_status status;
        const char *tag;
        ptrdiff_t offset; ///< From its payload.
        const char *bytes;
        size_t size;
        const char *cause;
    } CHANGES[] = {
        {SPONGE_2, KARST_ERROR_CORRUPT, "Width", 0, BYTES("\xFF\xFF\2\0\6Height\xFF\xFF"), "8589672450 blocks"},
        {SPONGE_2, KARST_ERROR_CORRUPT, "Width", -1, BYTES("x"), "the tag Width is missing"},
        {SPONGE_2, KARST_ERROR_CORRUPT, "Version", -10, BYTES("\5"), "Version is a float, not an int"},
        {SPONGE_2, KARST_ERROR_CORRUPT, "Palette", -10, BYTES("\15"), "no known type"},
        {SPONGE_2, KARST_ERROR_CORRUPT, "BlockData", 0, BYTES("\xFF"), "cut short"},
        {SPONGE_3, KARST_ERROR_UNSUPPORTED, "Version", 3, BYTES("\4"), "version 4"},
        {SPONGE_3, KARST_ERROR_LIMIT, "test:b1", 0, BYTES("\x7F"), "limit of 1048576"},
        {SPONGE_3, KARST_ERROR_CORRUPT, "test:b1", 3, BYTES("\2"), "index 2 twice"},
        {LITEMATIC, KARST_ERROR_CORRUPT, "Size", 4, BYTES("\x80"), "region \"A\": its 1 longs are too few"},
        {LITEMATIC, KARST_ERROR_LIMIT, "Position", 4, BYTES("\x7F"), "from the origin"},
        {LEGACY, KARST_ERROR_CORRUPT, "Height", 0, BYTES("\x7F"), "Blocks has 12 bytes"},
        {STRUCTURE, KARST_ERROR_CORRUPT, "state", 0, BYTES("\xFF\xFF\xFF\xFF"), "index -1"},
        {STRUCTURE, KARST_ERROR_CORRUPT, "blocks", 1, BYTES("\x7F"), "NBT data"},
        {STRUCTURE, KARST_ERROR_UNSUPPORTED, "blocks", -1, BYTES("x"), "no schematic or structure"},
    };
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        const mc_file file = small_file(CHANGES[i].kind);
        memcpy(find_payload(&file, CHANGES[i].tag) + CHANGES[i].offset, CHANGES[i].bytes, CHANGES[i].size);
        save_file("wrong", file);
        test_allocator memory;
        test_allocator_init(&memory);
        karst_grid *grid;
        assert_status(karst_grid_load("wrong", KARST_DESC(karst_load_desc, .allocator = &memory.interface), &grid),
                      CHANGES[i].status);
        assert_error_mentions(CHANGES[i].cause);
        assert_true(memory.peak_bytes < 1 << 20);
    }
}

TEST(minecrafts_other_files_are_named) {
    write_file("level.dat", BYTES("\x0A\0\0\x0A\0\4Data\0\0"));
    assert_load_fails("level.dat", KARST_ERROR_UNSUPPORTED, "give its folder");
    write_file("house", BYTES("\x0A\0\0\3\x0E\0format_version\1\0\0\0\0"));
    assert_load_fails("house", KARST_ERROR_UNSUPPORTED, "Bedrock Edition");

    mc_file chunk = {0};
    put_tag(&chunk, TAG_COMPOUND, "");
    put_tag(&chunk, TAG_COMPOUND, "Level");
    put_array(&chunk, "Blocks", "\1", 1);
    put_bytes(&chunk, "\0\0", 2);
    save_chunk(UNCOMPRESSED, chunk);
    assert_load_fails("r.0.0.mca", KARST_ERROR_UNSUPPORTED, "McRegion");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_cut_at_any_length_is_cut_short),
        scratch_test(changed_bytes_never_crash_or_leak),
        scratch_test(each_allocation_may_be_refused),
        scratch_test(progress_rises_and_can_cancel_and_max_bytes_holds),
        scratch_test(nesting_is_limited_to_512),
        scratch_test(a_chunk_is_limited_to_64_mib),
        scratch_test(wrong_tags_are_named_before_anything_large_is_allocated),
        scratch_test(minecrafts_other_files_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
