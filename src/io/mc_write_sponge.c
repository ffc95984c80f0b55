// Writes a grid as a Sponge schematic of version 2, which every WorldEdit for Minecraft 1.14 or later reads.
#include "base/bits.h"
#include "base/invariant.h"
#include "io/compression.h"
#include "io/flat.h"
#include "io/formats.h"
#include "io/loading.h"
#include "io/mc_nbt.h"
#include "io/mc_palette.h"
#include "voxel/grid.h"

#include <karst/grid.h>

enum {
    FIXED_BYTES = 256,   ///< More than all tags take, but for the palette's entries and the indices.
    ENTRY_BYTES = 6,     ///< What a palette's entry takes beyond a state with its terminator.
    BAND_CELLS = 1 << 18 ///< Read at a time; at least a row.
};

typedef struct sponge_writer {
    output_file *file;
    karst_allocator allocator;
    const karst_grid *grid;
    karst_box bounds;
    uint32_t sides[3];
    uint64_t cells;
    mc_palette palette;
    word_array band;
    byte_array bytes; ///< All its room is reserved first.
} sponge_writer;

static void put_number(byte_array *bytes, uint32_t number, uint32_t size) {
    while (size--) bytes->items[bytes->count++] = (uint8_t)(number >> 8 * size);
}

static void put_head(byte_array *bytes, nbt_type type, const char *name) {
    put_number(bytes, type, 1);
    put_number(bytes, (uint32_t)strlen(name), 2);
    while (*name) bytes->items[bytes->count++] = (uint8_t)*name++;
}

static void put_tag(byte_array *bytes, nbt_type type, const char *name, uint32_t number) {
    put_head(bytes, type, name);
    put_number(bytes, number, type == NBT_SHORT ? 2 : 4);
}

static void put_facts(sponge_writer *writer) {
    byte_array *bytes = &writer->bytes;
    const mc_palette *palette = &writer->palette;
    put_tag(bytes, NBT_INT, "Version", 2);
    put_tag(bytes, NBT_INT, "DataVersion", (uint32_t)palette->data_version);
    put_tag(bytes, NBT_SHORT, "Width", writer->sides[0]);
    put_tag(bytes, NBT_SHORT, "Height", writer->sides[1]);
    put_tag(bytes, NBT_SHORT, "Length", writer->sides[2]);
    put_tag(bytes, NBT_INTS, "Offset", 3);
    put_number(bytes, (uint32_t)writer->bounds.min.x, 4);
    put_number(bytes, (uint32_t)writer->bounds.min.y, 4);
    put_number(bytes, (uint32_t)writer->bounds.min.z, 4);
    put_tag(bytes, NBT_INT, "PaletteMax", (uint32_t)palette->starts.count);
    put_head(bytes, NBT_COMPOUND, "Palette");
    for (uint32_t i = 0; i < palette->starts.count; i++)
        put_tag(bytes, NBT_INT, palette->texts.items + palette->starts.items[i], i);
    put_number(bytes, NBT_END, 1);
    put_head(bytes, NBT_LIST, "BlockEntities");
    put_number(bytes, NBT_COMPOUND, 1);
    put_number(bytes, 0, 4);
}

static void put_indices(sponge_writer *writer, const karst_voxel *values, size_t count) {
    uint8_t *out = writer->bytes.items + writer->bytes.count;
    karst_voxel last = KARST_AIR; // Neighbours are often alike.
    uint32_t index = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] != last && !map_get(&writer->palette.by_value, values[i], &index)) index = 0;
        last = values[i];
        uint32_t rest = index;
        for (; rest >= 0x80; rest >>= 7) *out++ = (uint8_t)(rest | 0x80);
        *out++ = (uint8_t)rest;
    }
    writer->bytes.count = (size_t)(out - writer->bytes.items);
}

/// x runs fastest, then z, then y.
static karst_status put_blocks(sponge_writer *writer) {
    const karst_box all = writer->bounds;
    const int32_t rows = (int32_t)(BAND_CELLS / writer->sides[0]);
    TRY(ARRAY_RESERVE(&writer->allocator, &writer->band, MIN(writer->cells, BAND_CELLS)));
    put_tag(&writer->bytes, NBT_BYTES, "BlockData", (uint32_t)(writer->cells + writer->palette.wide_bytes));
    for (int32_t y = all.min.y; y <= all.max.y; y++) {
        for (int32_t z = all.min.z; z <= all.max.z; z += rows) {
            const karst_box band = {{all.min.x, y, z}, {all.max.x, y, MIN(z + rows - 1, all.max.z)}};
            TRY(karst_grid_read(writer->grid, band, writer->band.items, writer->band.capacity));
            put_indices(writer, writer->band.items, (size_t)writer->sides[0] * (size_t)(band.max.z - z + 1));
            TRY(output_progress(writer->file, 0.5 * (double)writer->bytes.count / (double)writer->bytes.capacity));
        }
    }
    return KARST_OK;
}

/// An empty grid is one cell of air, since readers refuse a side of 0.
static karst_status measure(sponge_writer *writer) {
    if (karst_grid_count(writer->grid)) TRY(karst_grid_bounds(writer->grid, &writer->bounds));
    const karst_box all = writer->bounds;
    const int64_t sides[3] = {(int64_t)all.max.x - all.min.x + 1, (int64_t)all.max.y - all.min.y + 1,
                              (int64_t)all.max.z - all.min.z + 1};
    writer->cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (sides[axis] > UINT16_MAX) {
            return FAIL(KARST_ERROR_LIMIT, "it spans %lld cells along %c, and a .schem holds %d; save a box of it",
                        (long long)sides[axis], "xyz"[axis], UINT16_MAX);
        }
        writer->sides[axis] = (uint32_t)sides[axis];
        writer->cells *= writer->sides[axis];
    }
    return KARST_OK;
}

static karst_status write_all(sponge_writer *writer) {
    const mc_palette *palette = &writer->palette;
    TRY(measure(writer));
    TRY(kst_mc_palette_fill(&writer->allocator, writer->grid, &writer->palette));
    const uint64_t size =
        FIXED_BYTES + palette->texts.count + ENTRY_BYTES * palette->starts.count + writer->cells + palette->wide_bytes;
    if (size > MAX_UNPACKED_BYTES) {
        return FAIL(KARST_ERROR_LIMIT,
                    "its %u x %u x %u cells, air included, take %llu bytes, and a .schem holds %zu; save a box of it",
                    writer->sides[0], writer->sides[1], writer->sides[2], (unsigned long long)size, MAX_UNPACKED_BYTES);
    }
    TRY(ARRAY_RESERVE(&writer->allocator, &writer->bytes, (size_t)size));
    put_head(&writer->bytes, NBT_COMPOUND, "Schematic");
    put_facts(writer);
    TRY(put_blocks(writer));
    put_number(&writer->bytes, NBT_END, 1);
    INVARIANT(writer->bytes.count <= size);
    TRY(kst_gzip_pack(&writer->allocator, &writer->bytes, writer->file));

    kst_mc_palette_note_losses(palette, &writer->file->desc);
    const karst_ivec3 corner = writer->bounds.min;
    if (corner.x || corner.y || corner.z)
        NOTE(&writer->file->desc, "the corner at %d, %d, %d became the origin", corner.x, corner.y, corner.z);
    return KARST_OK;
}

karst_status kst_write_sponge(const void *content, output_file *file) {
    sponge_writer writer = {.file = file, .grid = ((const saved_content *)content)->grid};
    TRY(kst_refuse_endless(writer.grid));
    writer.allocator = *grid_allocator(writer.grid);
    const karst_status status = write_all(&writer);
    kst_mc_palette_free(&writer.allocator, &writer.palette);
    ARRAY_FREE(&writer.allocator, &writer.band);
    ARRAY_FREE(&writer.allocator, &writer.bytes);
    return status;
}
