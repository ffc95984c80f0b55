// Reads and writes PNG files.
#include "io/png.h"

#include "io/image.h"

#include <spng.h>
#include <string.h>

/// One fixed filter and a light search: several times faster than the defaults, for a slightly larger file.
enum { DEFLATE_LEVEL = 2, ROW_FILTER = SPNG_FILTER_CHOICE_UP };

enum { PERCEPTUAL_INTENT = 0 };

typedef struct png_sink {
    karst_write_fn *write;
    void *user;
    karst_status status;
} png_sink;

static int write_piece(spng_ctx *context, void *user, void *bytes, size_t size) {
    (void)context;
    png_sink *sink = user;
    sink->status = sink->write(sink->user, bytes, size);
    return sink->status == KARST_OK ? 0 : SPNG_IO_ERROR;
}

static int encode(spng_ctx *context, const rgba_picture *picture, const char *comment, png_sink *sink) {
    struct spng_ihdr header = {
        .width = picture->width,
        .height = picture->height,
        .bit_depth = 8,
        .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA,
    };
    const size_t size = (size_t)picture->width * picture->height * 4;
    struct spng_text text = {"Comment", SPNG_TEXT, .length = comment ? strlen(comment) : 0, .text = (char *)comment};
    int error = spng_set_png_stream(context, write_piece, sink);
    if (!error) error = spng_set_ihdr(context, &header);
    if (!error) error = spng_set_srgb(context, PERCEPTUAL_INTENT);
    if (!error && text.length > 0) error = spng_set_text(context, &text, 1);
    if (!error) error = spng_set_option(context, SPNG_IMG_COMPRESSION_LEVEL, DEFLATE_LEVEL);
    if (!error) error = spng_set_option(context, SPNG_FILTER_CHOICE, ROW_FILTER);
    return error ? error : spng_encode_image(context, picture->pixels, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
}

static karst_status encode_with(const rgba_picture *picture, const char *comment, karst_write_fn *write, void *user) {
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    png_sink sink = {write, user, KARST_OK};
    const int error = context ? encode(context, picture, comment, &sink) : SPNG_EMEM;
    spng_ctx_free(context);
    TRY(sink.status);
    if (!error) return KARST_OK;
    return FAIL(error == SPNG_EMEM ? KARST_ERROR_MEMORY : KARST_ERROR_IO, "cannot encode: %s", spng_strerror(error));
}

karst_status kst_png_encode(const rgba_picture *picture, karst_write_fn *write, void *user) {
    return encode_with(picture, NULL, write, user);
}

karst_status kst_image_write_png(const void *subject, output_file *file) {
    const karst_image *image = subject;
    return encode_with(&(rgba_picture){image->pixels, image->width, image->height}, image->comment, kst_output_write,
                       file);
}

karst_status kst_png_write(const void *picture, output_file *file) {
    return kst_png_encode(picture, kst_output_write, file);
}

static karst_status check_decoding(int error) {
    if (!error) return KARST_OK;
    if (error == SPNG_ESIGNATURE) return FAIL(KARST_ERROR_UNSUPPORTED, "it is not a PNG file");
    if (error == SPNG_IO_EOF) return FAIL(KARST_ERROR_CORRUPT, "cannot decode the PNG file: it is cut short");
    return FAIL(error == SPNG_EMEM ? KARST_ERROR_MEMORY : KARST_ERROR_CORRUPT, "cannot decode the PNG file: %s",
                spng_strerror(error));
}

static karst_status read_header(spng_ctx *context, const byte_array *file, uint32_t max_pixels,
                                struct spng_ihdr *header) {
    enum { DEFLATE_BEST_RATIO = 1032 };
    TRY(check_decoding(context ? spng_set_png_buffer(context, file->items, file->count) : SPNG_EMEM));
    TRY(check_decoding(spng_get_ihdr(context, header)));
    const uint64_t count = (uint64_t)header->width * header->height;
    if (count > max_pixels) {
        return FAIL(KARST_ERROR_LIMIT, "it is %u by %u pixels; it may have up to %u in all", header->width,
                    header->height, max_pixels);
    }
    return check_decoding(count * header->bit_depth / 8 / DEFLATE_BEST_RATIO > file->count ? SPNG_IO_EOF : 0);
}

static karst_status decode_pixels(spng_ctx *context, int format, const karst_allocator *allocator, byte_array *pixels) {
    size_t size = 0;
    TRY(check_decoding(spng_decoded_image_size(context, format, &size)));
    TRY(ARRAY_RESERVE(allocator, pixels, size));
    return check_decoding(spng_decode_image(context, pixels->items, size, format, SPNG_DECODE_TRNS));
}

karst_status kst_png_decode(const byte_array *file, uint32_t max_pixels, const karst_allocator *allocator,
                            byte_array *pixels, rgba_picture *picture) {
    spng_ctx *context = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    karst_status status = read_header(context, file, max_pixels, &header);
    if (status == KARST_OK) status = decode_pixels(context, SPNG_FMT_RGBA8, allocator, pixels);
    *picture = (rgba_picture){pixels->items, header.width, header.height};
    spng_ctx_free(context);
    return status;
}

/// Palettes and depths below 8 bits become RGBA.
static karst_status decode_samples(spng_ctx *context, const struct spng_ihdr *header, const karst_allocator *allocator,
                                   byte_array *pixels, png_samples *picture) {
    const bool is_expanded = header->color_type == SPNG_COLOR_TYPE_INDEXED || header->bit_depth < 8;
    TRY(decode_pixels(context, is_expanded ? SPNG_FMT_RGBA8 : SPNG_FMT_PNG, allocator, pixels));
    *picture = (png_samples){pixels->items, header->width, header->height, .channels = 4, .channel_bytes = 1};
    if (is_expanded) return KARST_OK;
    const bool is_grey = !(header->color_type & SPNG_COLOR_TYPE_TRUECOLOR);
    picture->channels = (is_grey ? 1U : 3U) + (header->color_type & SPNG_COLOR_TYPE_GRAYSCALE_ALPHA ? 1 : 0);
    picture->channel_bytes = header->bit_depth / 8U;
    struct spng_trns clear = {0};
    picture->has_clear_color = spng_get_trns(context, &clear) == 0;
    picture->clear_color[0] = is_grey ? clear.gray : clear.red;
    picture->clear_color[1] = is_grey ? clear.gray : clear.green;
    picture->clear_color[2] = is_grey ? clear.gray : clear.blue;
    return KARST_OK;
}

karst_status kst_png_decode_samples(const byte_array *file, uint32_t max_pixels, uint32_t max_side,
                                    const karst_allocator *allocator, byte_array *pixels, png_samples *picture) {
    spng_ctx *context = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    karst_status status = read_header(context, file, max_pixels, &header);
    if (status == KARST_OK && (header.width > max_side || header.height > max_side)) {
        status = FAIL(KARST_ERROR_LIMIT, "it is %u by %u pixels; it may have up to %u a side", header.width,
                      header.height, max_side);
    }
    if (status == KARST_OK) status = decode_samples(context, &header, allocator, pixels, picture);
    spng_ctx_free(context);
    return status;
}
