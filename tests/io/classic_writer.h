// Writes Voxlap's, Build's and Qubicle's files from known voxels. Only a header, as the fuzz targets share it.
#ifndef KARST_TESTS_CLASSIC_WRITER_H
#define KARST_TESTS_CLASSIC_WRITER_H

#include "support/check.h"
#include "support/random.h"

#include <karst/edit.h>

#include <string.h>

#define EARTH KARST_RGB(107, 78, 53)

/// The file that is being written, and the voxels that it should give.
static uint8_t written[1 << 22];
static size_t written_size;
static karst_grid *expected;

static inline void put_at(size_t at, uint64_t value, size_t bytes) { memcpy(written + at, &value, bytes); }

static inline void put(uint64_t value, size_t bytes) {
    put_at(written_size, value, bytes);
    written_size += bytes;
}

static inline void put_zeros(size_t bytes) {
    memset(written + written_size, 0, bytes);
    written_size += bytes;
}

static inline void begin(void) {
    written_size = 0;
    karst_grid_destroy(expected);
    assert_ok(karst_grid_create(NULL, &expected));
}

static inline void expect(int x, int y, int z, karst_voxel value) {
    assert_ok(karst_grid_set(expected, (karst_ivec3){x, y, z}, value, NULL));
}

static inline karst_voxel any_color(rng *random) {
    return KARST_RGB(0, 0, 0) | (rng_one_in(random, 4) ? 0 : (karst_voxel)rng_next(random));
}

static inline void put_vxl_colors(rng *random, int x, int y, int top, int count) {
    for (int z = top; z < top + count; z++) {
        const karst_voxel color = any_color(random);
        put(color & 0x80FFFFFF, 4);
        expect(x, -1 - z, y, color);
    }
}

/// Columns of up to three spans, down to a depth of 256.
static inline void write_vxl(int width, int length) {
    begin();
    rng random = {3};
    put(0x09072000, 4);
    put((uint64_t)width | (uint64_t)length << 32, 8);
    put_zeros(96);
    for (int column = 0; column < width * length; column++) {
        const int x = column % width, y = column / width;
        for (int air = 0, spans = rng_between(&random, 1, 3); spans-- > 0;) {
            const int top = air + rng_between(&random, 1, 30), top_count = rng_between(&random, 0, 3);
            const int bottom = spans ? top + top_count + rng_between(&random, 0, 30) : 256;
            const int bottom_count = spans ? rng_between(&random, 0, 2) : 0;
            put((uint64_t)(spans ? 1 + top_count + bottom_count : 0), 1);
            put((uint64_t)top | (uint64_t)(top + top_count - 1) << 8 | (uint64_t)air << 16, 3);
            put_vxl_colors(&random, x, y, top, top_count);
            for (int z = top + top_count; z < bottom; z++) expect(x, -1 - z, y, EARTH);
            put_vxl_colors(&random, x, y, bottom, bottom_count);
            air = bottom + bottom_count;
        }
    }
}

enum { WIDTH = 3, LENGTH = 2, COLUMNS = WIDTH * LENGTH };

static inline void write_kv6(void) {
    begin();
    rng random = {4};
    memcpy(written, "Kvxl", written_size = 4);
    put(WIDTH | (uint64_t)LENGTH << 32, 8);
    put(700, 4);
    put_zeros(12);
    put(COLUMNS * (COLUMNS - 1) / 2, 4);
    for (int column = 0; column < COLUMNS; column++) {
        for (int i = 0; i < column; i++) {
            const karst_voxel color = any_color(&random);
            put((color & 0x80FFFFFF) | (uint64_t)(i * 150 + column) << 32, 8);
            expect(column / LENGTH, -1 - (i * 150 + column), column % LENGTH, color);
        }
    }
    for (uint64_t x = 0; x < WIDTH; x++) put(4 * x + 1, 4);
    for (uint64_t column = 0; column < COLUMNS; column++) put(column, 2);
}

enum { X_STARTS = 28, Y_STARTS = X_STARTS + 4 * (WIDTH + 1), SLABS = Y_STARTS + 2 * WIDTH * (LENGTH + 1) };

/// Each column has two slabs, and a second level of detail follows.
static inline void write_kvx(void) {
    begin();
    rng random = {5};
    put_zeros(SLABS);
    put_at(4, WIDTH | (uint64_t)LENGTH << 32, 8);
    put_at(12, 40, 4);
    for (size_t x = 0; x < WIDTH; x++) {
        const size_t start = written_size;
        put_at(X_STARTS + 4 * x, start - X_STARTS, 4);
        for (uint32_t slab = 0; slab < 2 * LENGTH; slab++) {
            const uint32_t top = 20 * (slab % 2) + rng_below(&random, 10), count = 1 + rng_below(&random, 4);
            put(top | count << 8, 3);
            for (uint32_t z = top; z < top + count; z++) {
                const uint32_t index = rng_below(&random, 256);
                put(index, 1);
                expect((int)x, -1 - (int)z, (int)slab / 2, KARST_RGB(index % 64 * 4, index / 4 * 4, 252));
            }
            put_at(Y_STARTS + 2 * (x * (LENGTH + 1) + slab / 2 + 1), written_size - start, 2);
        }
    }
    put_at(X_STARTS + 4 * WIDTH, written_size - X_STARTS, 4);
    put_at(0, written_size - 4, 4);
    put(4 | 0xFFFFFFFFULL << 32, 8);
    for (uint32_t index = 0; index < 256; index++) put(index % 64 | index / 4 << 8 | 63 << 16, 3);
}

enum { BGRA = 1, RIGHT_HANDED = 2, CODED = 4, MASKED = 8, QB_HEADER_BYTES = 24 };

static inline void put_qb_header(int flags, uint32_t matrices) {
    begin();
    put(0x0101, 4);
    for (int flag = 0; flag < 4; flag++) put((uint64_t)(flags >> flag & 1), 4);
    put(matrices, 4);
}

static inline void put_qb_matrix_head(karst_ivec3 sides, karst_ivec3 position) {
    put(1 | 'm' << 8, 2);
    const int32_t words[] = {sides.x, sides.y, sides.z, position.x, position.y, position.z};
    for (size_t i = 0; i < COUNT_OF(words); i++) put((uint32_t)words[i], 4);
}

static inline void put_qb_slice(rng *random, int flags, karst_ivec3 sides, karst_ivec3 corner) {
    for (int cell = 0, cells = sides.x * sides.y; cell < cells;) {
        const int count = flags & CODED ? rng_between(random, 1, cells - cell) : 1;
        const karst_voxel color = any_color(random);
        const uint32_t alpha = rng_one_in(random, 3) ? 0 : flags & MASKED ? 1 + rng_below(random, 127) : 255;
        if (count > 1) put(2 | (uint64_t)count << 32, 8);
        put(flags & BGRA ? color : __builtin_bswap32(color) >> 8, 3);
        put(alpha, 1);
        for (const int end = cell + count; cell < end; cell++) {
            if (alpha)
                expect(corner.x + cell % sides.x, corner.y + cell / sides.x,
                       flags & RIGHT_HANDED ? corner.z : -1 - corner.z, color);
        }
    }
    if (flags & CODED) put(6, 4);
}

/// Matrices that overlap around the origin, where eight of the builder's cubes meet.
static inline void write_qb(int flags, int longest) {
    put_qb_header(flags, 3);
    rng random = {(uint64_t)flags};
    for (int matrix = 0; matrix < 3; matrix++) {
        const karst_ivec3 sides = {rng_between(&random, longest / 2, longest), rng_between(&random, 2, 3), 3};
        karst_ivec3 corner = {-sides.x / 2, -1, rng_between(&random, -2, -1)};
        put_qb_matrix_head(sides, corner);
        for (int z = 0; z < sides.z; z++, corner.z++) put_qb_slice(&random, flags, sides, corner);
    }
}

#endif
