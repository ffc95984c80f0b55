// Unpacks gzip, xz and zstd, and packs gzip and zstd.
//
// Where a wrapper declares its size, the output is allocated once and a size past the limit is refused at once. The
// libraries take their own working memory from malloc.
#include "io/compression.h"

#include "base/error.h"
#include "base/reader.h"
#include "io/foreign.h"

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    LEAST_ROOM = 1 << 16,
    MUCH_ROOM = 1 << 26, ///< Before taking more than this, an unpacker looks for signs of a bomb.
    DEFLATE_BEST_RATIO = 1032,
    GZIP_LEVEL = 6,
    ZSTD_LEVEL = 16, ///< The first that parses optimally. Higher ones take much longer to save a few percent.
};

static karst_status refuse_size(void) {
    return FAIL(KARST_ERROR_LIMIT, "it unpacks to more than the limit of %zu bytes", MAX_UNPACKED_BYTES);
}

static karst_status refuse_memory(const char *library) {
    return FAIL(KARST_ERROR_MEMORY, "out of memory in %s", library);
}

/// Makes more room, for a wrapper that does not tell its size or has told it wrong. Each try starts again, so the steps
/// are long.
static karst_status grow(const karst_allocator *allocator, byte_array *bytes) {
    if (bytes->capacity > MAX_UNPACKED_BYTES) return refuse_size();
    size_t capacity = bytes->capacity < LEAST_ROOM ? LEAST_ROOM : 4 * bytes->capacity;
    if (capacity >= MAX_UNPACKED_BYTES) capacity = MAX_UNPACKED_BYTES + 1;
    const byte_array grown = {kst_allocate(allocator, capacity), bytes->count, capacity};
    if (!grown.items) return KARST_ERROR_MEMORY;
    if (bytes->count > 0) memcpy(grown.items, bytes->items, bytes->count);
    ARRAY_FREE(allocator, bytes);
    *bytes = grown;
    return KARST_OK;
}

static karst_status reserve_declared(const karst_allocator *allocator, byte_array *bytes, uint64_t size) {
    return size > MAX_UNPACKED_BYTES ? refuse_size() : ARRAY_RESERVE(allocator, bytes, (size_t)size + 1);
}

/// The last four bytes are the size of the last member, which is nearly always the only one. In a cut file they are
/// noise.
static size_t claimed_gzip_size(const byte_array *packed) {
    byte_reader reader = reader_of(packed->items, packed->count);
    read_bytes(&reader, packed->count - sizeof(uint32_t));
    return read_u32(&reader);
}

/// Tape archivers pad a file with zeros, which gzip itself accepts.
static bool only_zeros_from(const byte_array *packed, size_t at) {
    while (at < packed->count && packed->items[at] == 0) at++;
    return at == packed->count;
}

static karst_status inflate_members(struct libdeflate_decompressor *inflater, const byte_array *packed,
                                    const karst_allocator *allocator, byte_array *unpacked) {
    // A file that claims too much will fail either way. It is unpacked for a while, to tell a cut one by its name.
    const size_t claimed = claimed_gzip_size(packed);
    const bool claims_too_much = claimed > MAX_UNPACKED_BYTES;
    TRY(reserve_declared(allocator, unpacked,
                         claims_too_much || claimed / DEFLATE_BEST_RATIO > packed->count ? 0 : claimed));
    for (size_t at = 0; !only_zeros_from(packed, at);) {
        size_t used = 0;
        size_t made = 0;
        const enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater, packed->items + at, packed->count - at, unpacked->items + unpacked->count,
            unpacked->capacity - unpacked->count, &used, &made);
        if (result == LIBDEFLATE_SUCCESS) {
            at += used;
            unpacked->count += made;
        } else if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
            if (claims_too_much && unpacked->capacity >= MUCH_ROOM) {
                return FAIL(KARST_ERROR_LIMIT, "it is cut short, or unpacks to more than the limit of %zu bytes",
                            MAX_UNPACKED_BYTES);
            }
            TRY(grow(allocator, unpacked));
        } else {
            return FAIL(KARST_ERROR_CORRUPT, "the gzip data from offset %zu is cut short or damaged", at);
        }
    }
    return unpacked->count > MAX_UNPACKED_BYTES ? refuse_size() : KARST_OK;
}

static karst_status unpack_gzip(const byte_array *packed, const karst_allocator *allocator, byte_array *unpacked) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) return refuse_memory("libdeflate");
    const karst_status status = inflate_members(inflater, packed, allocator, unpacked);
    libdeflate_free_decompressor(inflater);
    return status;
}

static karst_status refuse_xz(lzma_ret result) {
    switch (result) {
    case LZMA_MEM_ERROR:
        return refuse_memory("liblzma");
    case LZMA_MEMLIMIT_ERROR:
        return FAIL(KARST_ERROR_LIMIT, "the xz data needs more than the limit of %zu bytes", MAX_UNPACKED_BYTES);
    case LZMA_OPTIONS_ERROR:
        return FAIL(KARST_ERROR_UNSUPPORTED, "the xz data uses a filter that liblzma does not have");
    default:
        return FAIL(KARST_ERROR_CORRUPT, "the xz data is cut short or damaged");
    }
}

/// Every xz stream ends in an index of its blocks and their sizes.
static karst_status read_xz_size(const byte_array *packed, uint64_t *size) {
    lzma_stream stream = LZMA_STREAM_INIT;
    lzma_index *index = NULL;
    lzma_ret result = lzma_file_info_decoder(&stream, &index, MAX_UNPACKED_BYTES, packed->count);
    stream.next_in = packed->items;
    stream.avail_in = packed->count;
    if (result == LZMA_OK) result = lzma_code(&stream, LZMA_RUN);
    if (result == LZMA_STREAM_END) *size = lzma_index_uncompressed_size(index);
    lzma_index_end(index, NULL);
    lzma_end(&stream);
    return result == LZMA_STREAM_END ? KARST_OK : refuse_xz(result);
}

static karst_status unpack_xz(const byte_array *packed, const karst_allocator *allocator, byte_array *unpacked) {
    uint64_t size = 0;
    TRY(read_xz_size(packed, &size));
    TRY(reserve_declared(allocator, unpacked, size));
    uint64_t memory_limit = MAX_UNPACKED_BYTES;
    size_t used = 0;
    const lzma_ret result =
        lzma_stream_buffer_decode(&memory_limit, LZMA_CONCATENATED, NULL, packed->items, &used, packed->count,
                                  unpacked->items, &unpacked->count, unpacked->capacity);
    return result == LZMA_OK ? KARST_OK : refuse_xz(result);
}

/// Whether the frames are sure to pass the limit. It keeps none of their output.
static bool is_zstd_bomb(const byte_array *packed) {
    uint8_t bytes[1 << 15];
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer input = {packed->items, packed->count, 0};
    size_t total = 0;
    for (bool has_more = context != NULL; has_more && total <= MAX_UNPACKED_BYTES;) {
        ZSTD_outBuffer output = {bytes, sizeof bytes, 0};
        has_more = !ZSTD_isError(ZSTD_decompressStream(context, &output, &input)) &&
                   (input.pos < input.size || output.pos == output.size);
        total += output.pos;
    }
    ZSTD_freeDCtx(context);
    return total > MAX_UNPACKED_BYTES;
}

/// Decodes all frames in one call, which needs no window beside the output, and starts again if room runs out.
static karst_status unpack_zstd(const byte_array *packed, const karst_allocator *allocator, byte_array *unpacked) {
    const unsigned long long declared = ZSTD_getFrameContentSize(packed->items, packed->count);
    const bool is_declared = declared != ZSTD_CONTENTSIZE_UNKNOWN && declared != ZSTD_CONTENTSIZE_ERROR;
    TRY(reserve_declared(allocator, unpacked, is_declared ? declared : 0));
    for (bool is_counted = false;;) {
        const size_t result = ZSTD_decompress(unpacked->items, unpacked->capacity, packed->items, packed->count);
        switch (ZSTD_getErrorCode(result)) {
        case ZSTD_error_no_error:
            unpacked->count = result;
            return result > MAX_UNPACKED_BYTES ? refuse_size() : KARST_OK;
        case ZSTD_error_dstSize_tooSmall:
            if (!is_counted && unpacked->capacity >= MUCH_ROOM) {
                if (is_zstd_bomb(packed)) return refuse_size();
                is_counted = true;
            }
            TRY(grow(allocator, unpacked));
            break;
        case ZSTD_error_memory_allocation:
            return refuse_memory("zstd");
        default:
            return FAIL(KARST_ERROR_CORRUPT, "the zstd data is cut short or damaged (%s)", ZSTD_getErrorName(result));
        }
    }
}

unpack_fn *kst_find_unpacker(const uint8_t *bytes, size_t size) {
    static const struct {
        signature start;
        unpack_fn *unpack;
    } WRAPPERS[] = {
        {GZIP_SIGNATURE, unpack_gzip},
        {XZ_SIGNATURE, unpack_xz},
        {ZSTD_SIGNATURE, unpack_zstd},
        {SIGNATURE("\x50\x2A\x4D\x18"), unpack_zstd}, // The skippable frame that pzstd starts with.
    };
    for (size_t i = 0; i < sizeof WRAPPERS / sizeof *WRAPPERS; i++) {
        if (has_signature(bytes, size, WRAPPERS[i].start)) return WRAPPERS[i].unpack;
    }
    return NULL;
}

/// Feeds the input in slices, so that a long job shows progress and can be cancelled.
static karst_status compress_slices(ZSTD_CCtx *context, const byte_array *plain, output_file *file) {
    enum { SLICE_BYTES = 1 << 18, OUTPUT_BYTES = 1 << 15 };
    uint8_t bytes[OUTPUT_BYTES];
    ZSTD_inBuffer input = {plain->items, 0, 0};
    for (;;) {
        if (input.pos == input.size) {
            input.size = plain->count - input.pos < SLICE_BYTES ? plain->count : input.pos + SLICE_BYTES;
        }
        const bool is_last = input.size == plain->count;
        ZSTD_outBuffer output = {bytes, sizeof bytes, 0};
        const size_t left = ZSTD_compressStream2(context, &output, &input, is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(left)) return FAIL(KARST_ERROR_MEMORY, "zstd failed: %s", ZSTD_getErrorName(left));
        TRY(kst_output_write(file, bytes, output.pos));
        TRY(output_progress(file, (double)input.pos / (double)plain->count));
        if (is_last && left == 0) return KARST_OK;
    }
}

karst_status kst_zstd_pack(const byte_array *plain, output_file *file) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context) return refuse_memory("zstd");
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setPledgedSrcSize(context, plain->count);
    const karst_status status = compress_slices(context, plain, file);
    ZSTD_freeCCtx(context);
    return status;
}

karst_status kst_gzip_pack(const karst_allocator *allocator, const byte_array *plain, output_file *file) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(GZIP_LEVEL);
    if (!compressor) return refuse_memory("gzip");
    byte_array packed = {0};
    karst_status status = ARRAY_RESERVE(allocator, &packed, libdeflate_gzip_compress_bound(compressor, plain->count));
    if (status == KARST_OK) {
        packed.count = libdeflate_gzip_compress(compressor, plain->items, plain->count, packed.items, packed.capacity);
        status = kst_output_write(file, packed.items, packed.count);
    }
    ARRAY_FREE(allocator, &packed);
    libdeflate_free_compressor(compressor);
    return status;
}
