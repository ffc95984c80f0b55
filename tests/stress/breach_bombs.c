// Past the limit on the bytes that come out of a compressed file or a pipe.
#include "breaches.h"

#include <lzma.h>
#include <unistd.h>

enum { MIB = 1 << 20, MOST_UNPACKED = 1 << 30 };

mc_file zeros(size_t size) { return (mc_file){calloc(size, 1), size, size}; }

mc_file repeated(mc_file part, size_t count) {
    mc_file file = {0};
    for (size_t i = 0; i < count; i++) put_bytes(&file, part.bytes, part.size);
    return file;
}

/// Little-endian.
static void put_word(mc_file *file, uint32_t word) { put_bytes(file, &word, sizeof word); }

/// A zero, and then copies of 258 bytes in deflate's fixed code, eight to every 13 bytes. No reader gets as far as the
/// end of the data.
static mc_file gzip_bomb_claiming(uint32_t size) {
    mc_file file = {0};
    put_bytes(&file, "\x1F\x8B\x08\0\0\0\0\0\0\3\x63", 11);
    for (size_t made = 0; made <= MOST_UNPACKED; made += 8 * 258)
        put_bytes(&file, "\x18\x05\xA3\x60\x14\x8C\x82\x51\x30\x0A\x46\xC1\x28", 13);
    put_number(&file, 0, 8);
    put_word(&file, size);
    return file;
}

static mc_file gzip_bomb(void) { return gzip_bomb_claiming(MOST_UNPACKED + 1); }

static mc_file gzip_bomb_that_lies(void) { return gzip_bomb_claiming(100); }

static mc_file gzip_bomb_in_members(void) { return repeated(compressed(zeros(MIB), GZIP), MOST_UNPACKED / MIB + 1); }

static mc_file xz_bomb(void) {
    static uint8_t plain[MIB], packed[MIB];
    mc_file stream = {packed, 0, MIB};
    assert_int_equal(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, plain, MIB, stream.bytes, &stream.size, MIB),
                     LZMA_OK);
    return repeated(stream, MOST_UNPACKED / MIB + 1);
}

/// Of blocks that each repeat one byte.
static mc_file zstd_frame(uint32_t blocks, bool declares_size) {
    enum { BLOCK = 1 << 17 };
    mc_file file = {0};
    put_bytes(&file, declares_size ? "\x28\xB5\x2F\xFD\x80\x38" : "\x28\xB5\x2F\xFD\x00\x38", 6);
    if (declares_size) put_word(&file, blocks * BLOCK);
    for (uint32_t i = 1; i <= blocks; i++) put_word(&file, BLOCK << 3 | 2 | (i == blocks));
    return file;
}

static mc_file zstd_bomb(void) { return zstd_frame(8193, true); }

static mc_file zstd_bomb_of_no_size(void) { return zstd_frame(8193, false); }

static mc_file zstd_bomb_in_frames(void) { return repeated(zstd_frame(8, true), 1025); }

/// The writer ends when its reader does.
static karst_status endless_pipe(void) {
    const mc_file rows = repeated((mc_file){(uint8_t[]){"1,2,3\n"}, 6, 6}, MIB);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    if (fork() == 0) {
        (void)close(ends[0]);
        while (write(ends[1], rows.bytes, rows.size) > 0) continue;
        _exit(0);
    }
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    return karst_grid_load("/dev/stdin", NULL, &(karst_grid *){NULL});
}

const breach BOMB_BREACHES[] = {
    LOAD(gzip_bomb, "1073741824"),
    LOAD(gzip_bomb_that_lies, OUT_OF_MEMORY, .is_slow = true),
    LOAD(gzip_bomb_in_members, OUT_OF_MEMORY, .is_slow = true),
    LOAD(xz_bomb, "1073741824"),
    LOAD(zstd_bomb, "1073741824"),
    LOAD(zstd_bomb_of_no_size, "1073741824"),
    LOAD(zstd_bomb_in_frames, "1073741824", .is_slow = true),
    CALL(endless_pipe, OUT_OF_MEMORY, .is_slow = true),
    {0},
};
