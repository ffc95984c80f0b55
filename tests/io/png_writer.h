// Writes PNG files of any kind. Only a header, as the fuzz targets share it.
#ifndef KARST_TESTS_PNG_WRITER_H
#define KARST_TESTS_PNG_WRITER_H

#include "support/check.h"

#include <spng.h>
#include <string.h>

typedef struct png_file {
    uint8_t *bytes; ///< The caller frees them.
    size_t size;
} png_file;

/// An indexed picture gets a palette of greys. `clear` is a transparent colour, or NULL.
static inline png_file png_encode(struct spng_ihdr header, const void *pixels, struct spng_trns *clear) {
    static const size_t CHANNELS[] = {1, 0, 3, 1, 2, 0, 4};
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    assert_int_equal(spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1), 0);
    assert_int_equal(spng_set_ihdr(context, &header), 0);
    struct spng_plte greys = {.n_entries = 256};
    for (int i = 0; i < 256; i++) memset(&greys.entries[i], i, sizeof greys.entries[i]);
    if (header.color_type == SPNG_COLOR_TYPE_INDEXED) assert_int_equal(spng_set_plte(context, &greys), 0);
    if (clear) assert_int_equal(spng_set_trns(context, clear), 0);
    const size_t size = (size_t)header.width * header.height * CHANNELS[header.color_type] * header.bit_depth / 8;
    assert_int_equal(spng_encode_image(context, pixels, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    png_file file;
    int error;
    file.bytes = spng_get_png_buffer(context, &file.size, &error);
    assert_non_null(file.bytes);
    spng_ctx_free(context);
    return file;
}

static inline struct spng_ihdr png_header(uint32_t width, uint32_t height, int depth, int type) {
    return (struct spng_ihdr){
        .width = width, .height = height, .bit_depth = (uint8_t)depth, .color_type = (uint8_t)type};
}

#endif
