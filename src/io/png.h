// Pictures to and from the bytes of a PNG file.
#ifndef KARST_IO_PNG_H
#define KARST_IO_PNG_H

#include "base/array.h"
#include "io/output.h"

typedef struct rgba_picture {
    const uint8_t *pixels;
    uint32_t width, height;
} rgba_picture;

karst_status kst_png_encode(const rgba_picture *picture, karst_write_fn *write, void *user);

/// An output_fn whose subject is an rgba_picture.
karst_status kst_png_write(const void *picture, output_file *file);

/// Reads any colour type and depth. `picture` points into `pixels`, which the caller frees even after a failure.
karst_status kst_png_decode(const byte_array *file, uint32_t max_pixels, const karst_allocator *allocator,
                            byte_array *pixels, rgba_picture *picture);

/// A picture at the depth that its file has. Grey or red comes first in a pixel, and any alpha last.
typedef struct png_samples {
    const uint8_t *bytes;
    uint32_t width, height;
    uint32_t channels, channel_bytes;
    bool has_clear_color;
    uint16_t clear_color[3]; ///< Pixels that have it are transparent.
} png_samples;

/// Like kst_png_decode, but it keeps 16 bits, and grey as one channel.
karst_status kst_png_decode_samples(const byte_array *file, uint32_t max_pixels, uint32_t max_side,
                                    const karst_allocator *allocator, byte_array *pixels, png_samples *picture);

#endif
