// The compressed wrappers that a file of any format may come in.
#ifndef KARST_IO_COMPRESSION_H
#define KARST_IO_COMPRESSION_H

#include "base/array.h"
#include "io/output.h"

/// The most that a wrapper or a pipe may yield, as neither has a true size to check beforehand.
#define MAX_UNPACKED_BYTES ((size_t)1 << 30)

/// Unpacks a whole file into `unpacked`, which starts empty, and which the caller frees even after a failure.
typedef karst_status unpack_fn(const byte_array *packed, const karst_allocator *allocator, byte_array *unpacked);

/// The function that unpacks a file that starts with these bytes, or NULL.
unpack_fn *kst_find_unpacker(const uint8_t *bytes, size_t size);

/// Writes `plain` as one gzip member.
karst_status kst_gzip_pack(const karst_allocator *allocator, const byte_array *plain, output_file *file);

/// Writes `plain` as one zstd frame, with its size and a checksum.
karst_status kst_zstd_pack(const byte_array *plain, output_file *file);

#endif
