// Loading files: by content, through compressed wrappers, and from things that are not plain files.
#include "codec/vox_writer.h"
#include "scratch.h"
#include "support/allocator.h"

#include <karst/edit.h>
#include <karst/io.h>

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

enum { ROOM = 1 << 16 };

/// Each appends one whole stream at `out`, where there is ROOM, and gives its size.
typedef size_t pack_fn(const uint8_t *bytes, size_t size, uint8_t *out);

static size_t pack_gzip(const uint8_t *bytes, size_t size, uint8_t *out) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    const size_t packed = libdeflate_gzip_compress(compressor, bytes, size, out, ROOM);
    libdeflate_free_compressor(compressor);
    return packed;
}

static size_t pack_xz(const uint8_t *bytes, size_t size, uint8_t *out) {
    size_t packed = 0;
    assert_int_equal(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC64, NULL, bytes, size, out, &packed, ROOM), LZMA_OK);
    return packed;
}

static size_t pack_zstd_with(const uint8_t *bytes, size_t size, uint8_t *out, bool declares_size) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, declares_size);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    const size_t packed = ZSTD_compress2(context, out, ROOM, bytes, size);
    ZSTD_freeCCtx(context);
    assert_false(ZSTD_isError(packed));
    return packed;
}

static size_t pack_zstd(const uint8_t *bytes, size_t size, uint8_t *out) {
    return pack_zstd_with(bytes, size, out, true);
}

static size_t pack_zstd_stream(const uint8_t *bytes, size_t size, uint8_t *out) {
    return pack_zstd_with(bytes, size, out, false);
}

static const struct {
    const char *name;
    pack_fn *pack;
} WRAPPERS[] = {{"gzip", pack_gzip}, {"xz", pack_xz}, {"zstd", pack_zstd}, {"zstd", pack_zstd_stream}};

enum { WRAPPER_COUNT = sizeof WRAPPERS / sizeof *WRAPPERS };

static uint8_t packed[2 * ROOM];

/// Padded, so that an unpacker that guesses its size has to grow several times.
static vox_writer make_long_sample(void) {
    static const uint8_t ZEROS[300000];
    vox_writer file = vox_sample();
    vox_chunk(&file, "NOTE");
    vox_put(&file, ZEROS, sizeof ZEROS);
    return file;
}

static void assert_loads_as(const char *path, const vox_writer *file) {
    karst_grid *expected = vox_import(file, 4);
    karst_grid *grid = NULL;
    assert_ok(karst_grid_load(path, KARST_DESC(karst_load_desc, .frame = 4), &grid));
    assert_int_equal(karst_grid_count(grid), 6);
    assert_same_voxels(grid, expected);
    karst_grid_destroy(grid);
    karst_grid_destroy(expected);
}

static void assert_refused(const char *path, karst_status status, const char *text) {
    karst_grid *grid = NULL;
    assert_status(karst_grid_load(path, NULL, &grid), status);
    assert_error_mentions(path);
    assert_error_mentions(text);
    assert_null(grid);
}

static void content_decides_whatever_the_name(void **state) {
    (void)state;
    vox_writer file = make_long_sample();
    write_file("scene.karst", file.bytes, file.size);
    assert_loads_as("scene.karst", &file);
    for (int i = 0; i < WRAPPER_COUNT; i++) {
        write_file("scene.vox", packed, WRAPPERS[i].pack(file.bytes, file.size, packed));
        assert_loads_as("scene.vox", &file);
    }
    vox_end(&file);
}

static void streams_that_follow_each_other_are_joined(void **state) {
    (void)state;
    vox_writer file = make_long_sample();
    const size_t splits[] = {3, file.size - 3};
    for (int i = 0; i < 2 * WRAPPER_COUNT; i++) {
        const size_t split = splits[i % 2];
        size_t size = WRAPPERS[i / 2].pack(file.bytes, split, packed);
        size += WRAPPERS[i / 2].pack(file.bytes + split, file.size - split, packed + size);
        write_file("joined", packed, size);
        assert_loads_as("joined", &file);
    }
    vox_end(&file);
}

static void a_cut_or_damaged_wrapper_is_named(void **state) {
    (void)state;
    vox_writer file = vox_sample();
    for (int i = 0; i < WRAPPER_COUNT; i++) {
        const size_t size = WRAPPERS[i].pack(file.bytes, file.size, packed);
        write_file("cut", packed, size);
        for (size_t length = size - 1; length > 0; length--) {
            assert_int_equal(truncate("cut", (off_t)length), 0);
            assert_refused("cut", KARST_ERROR_CORRUPT, "cut short");
        }
        packed[size / 2] ^= 0x10;
        write_file("damaged", packed, size);
        assert_refused("damaged", KARST_ERROR_CORRUPT, WRAPPERS[i].name);
    }
    vox_end(&file);
}

static void what_a_wrapper_holds_is_judged_too(void **state) {
    (void)state;
    const size_t size = pack_gzip((const uint8_t *)"GOX  and so on", 14, packed);
    write_file("once.gz", packed, size);
    assert_refused("once.gz", KARST_ERROR_UNSUPPORTED, ".gox");
    const size_t twice = pack_xz(packed, size, packed + ROOM);
    write_file("twice.gz.xz", packed + ROOM, twice);
    assert_refused("twice.gz.xz", KARST_ERROR_UNSUPPORTED, ".gox");
    write_file("thrice", packed, pack_zstd(packed + ROOM, twice, packed));
    assert_refused("thrice", KARST_ERROR_UNSUPPORTED, "more than twice");
    for (int i = 0; i < WRAPPER_COUNT; i++) {
        write_file("nothing", packed, WRAPPERS[i].pack((const uint8_t *)"", 0, packed));
        assert_refused("nothing", KARST_ERROR_CORRUPT, "empty");
    }
}

static void a_format_that_is_gzipped_already_may_be_wrapped(void **state) {
    (void)state;
    karst_grid *grid, *back;
    size_t size;
    assert_ok(karst_grid_create(NULL, &grid));
    assert_ok(karst_grid_fill_box(grid, (karst_ivec3){0, 0, 0}, (karst_ivec3){1, 2, 3}, KARST_RGB(9, 9, 9), NULL));
    assert_ok(karst_grid_save(grid, "a.schem", NULL));
    char *bytes = read_file("a.schem", &size);
    for (int i = 0; i < WRAPPER_COUNT; i++) {
        write_file("wrapped", packed, WRAPPERS[i].pack((const uint8_t *)bytes, size, packed));
        assert_ok(karst_grid_load("wrapped", NULL, &back));
        assert_int_equal(karst_grid_count(back), 24);
        karst_grid_destroy(back);
    }
    free(bytes);
    karst_grid_destroy(grid);
}

static void a_declared_size_past_the_limit_is_refused_before_unpacking(void **state) {
    (void)state;
    // A zstd frame header that declares 2^30 + 1 bytes.
    write_file("vast.zst", "\x28\xB5\x2F\xFD\xA0\x01\x00\x00\x40\x01\x00\x00", 12);
    assert_refused("vast.zst", KARST_ERROR_LIMIT, "limit of 1073741824 bytes");

    static const uint8_t MEBIBYTE[1 << 20];
    const size_t size = pack_xz(MEBIBYTE, sizeof MEBIBYTE, packed);
    FILE *streams = fopen("vast.xz", "wb");
    assert_non_null(streams);
    for (int i = 0; i <= 1024; i++) assert_int_equal(fwrite(packed, size, 1, streams), 1);
    assert_int_equal(fclose(streams), 0);
    assert_refused("vast.xz", KARST_ERROR_LIMIT, "limit of 1073741824 bytes");
}

static void a_pipe_is_read_to_its_end(void **state) {
    (void)state;
    vox_writer file = vox_sample();
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], file.bytes, file.size), file.size);
    close(ends[1]);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_loads_as(path, &file);
    close(ends[0]);
    vox_end(&file);
}

static void what_is_no_scene_at_all_is_named(void **state) {
    (void)state;
    assert_refused("absent.vox", KARST_ERROR_IO, "No such file");
    assert_refused(".", KARST_ERROR_IO, "folder");
    write_text("empty.vox", "");
    assert_refused("empty.vox", KARST_ERROR_CORRUPT, "empty");
    write_text("mesh", "ply\nformat ascii 1.0\n");
    assert_refused("mesh", KARST_ERROR_UNSUPPORTED, "PLY mesh (export it as glTF or OBJ)");
    assert_refused("/dev/zero", KARST_ERROR_UNSUPPORTED, "00 00 00 00");
    karst_grid *grid = NULL;
    assert_status(karst_grid_load(NULL, NULL, &grid), KARST_ERROR_ARGUMENT);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    vox_writer file = make_long_sample();
    test_allocator allocator;
    test_allocator_init(&allocator);
    const karst_load_desc *desc = KARST_DESC(karst_load_desc, .allocator = &allocator.interface);
    for (int i = 0; i < WRAPPER_COUNT; i++) {
        write_file("scene", packed, WRAPPERS[i].pack(file.bytes, file.size, packed));
        size_t granted = 0;
        for (bool refused = true; refused; granted++) {
            karst_grid *grid = NULL;
            test_allocator_refuse_after(&allocator, granted);
            const karst_status status = karst_grid_load("scene", desc, &grid);
            refused = test_allocator_disarm(&allocator);
            assert_status(status, grid ? KARST_OK : KARST_ERROR_MEMORY);
            assert_true(grid || refused);
            karst_grid_destroy(grid);
            assert_int_equal(allocator.live_bytes, 0);
        }
    }
    vox_end(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(content_decides_whatever_the_name),
        scratch_test(streams_that_follow_each_other_are_joined),
        scratch_test(a_cut_or_damaged_wrapper_is_named),
        scratch_test(what_a_wrapper_holds_is_judged_too),
        scratch_test(a_format_that_is_gzipped_already_may_be_wrapped),
        scratch_test(a_declared_size_past_the_limit_is_refused_before_unpacking),
        scratch_test(a_pipe_is_read_to_its_end),
        scratch_test(what_is_no_scene_at_all_is_named),
        scratch_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
