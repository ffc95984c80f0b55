// Spells out each format bit by bit, from its description and with none of the reader's code.
#include "mc_writer.h"

#include "scratch.h"
#include "support/random.h"

#include <libdeflate.h>
#include <lz4.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void put_bytes(mc_file *file, const void *bytes, size_t size) {
    if (size == 0) return;
    if (file->size + size > file->capacity) {
        file->capacity = 2 * (file->size + size);
        uint8_t *grown = realloc(file->bytes, file->capacity);
        assert_non_null(grown);
        file->bytes = grown;
    }
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

void put_number(mc_file *file, int64_t number, int size) {
    while (size-- > 0) put_bytes(file, &(uint8_t){(uint8_t)((uint64_t)number >> 8 * size)}, 1);
}

static void put_text(mc_file *file, const char *text) {
    put_number(file, (int64_t)strlen(text), 2);
    put_bytes(file, text, strlen(text));
}

void put_tag(mc_file *file, int type, const char *name) {
    put_number(file, type, 1);
    put_text(file, name);
}

void put_int(mc_file *file, int type, const char *name, int32_t number) {
    put_tag(file, type, name);
    put_number(file, number, type == TAG_INT ? 4 : type);
}

void put_string(mc_file *file, const char *name, const char *text) {
    put_tag(file, TAG_STRING, name);
    put_text(file, text);
}

void put_list(mc_file *file, const char *name, int item_type, uint32_t count) {
    put_tag(file, TAG_LIST, name);
    put_number(file, item_type, 1);
    put_number(file, count, 4);
}

void put_array(mc_file *file, const char *name, const void *bytes, size_t size) {
    put_tag(file, TAG_BYTES, name);
    put_number(file, (int64_t)size, 4);
    put_bytes(file, bytes, size);
}

void put_end(mc_file *file) { put_number(file, TAG_END, 1); }

uint8_t *find_payload(const mc_file *file, const char *name) {
    const size_t length = strlen(name);
    for (size_t at = 1; at + length <= file->size; at++) {
        if (file->bytes[at - 1] == length && memcmp(file->bytes + at, name, length) == 0)
            return file->bytes + at + length;
    }
    abort();
}

void save_file(const char *path, mc_file file) {
    write_file(path, file.bytes, file.size);
    free(file.bytes);
}

static bool holds(karst_box box, karst_ivec3 cell) {
    return cell.x >= box.min.x && cell.x <= box.max.x && cell.y >= box.min.y && cell.y <= box.max.y &&
           cell.z >= box.min.z && cell.z <= box.max.z;
}

static uint32_t noise(int32_t x, int32_t y, int32_t z, uint32_t count) {
    rng random = {(uint64_t)x * 1000003 + (uint64_t)y * 998244353 + (uint64_t)z * 7919};
    return rng_below(&random, count);
}

uint32_t sample_kind(const mc_sample *sample, karst_ivec3 cell) {
    if (!holds(sample->cells, cell)) return 0;
    const bool is_even = noise(cell.x >> 3, cell.y >> 3, cell.z >> 3, 3) == 0;
    return is_even ? noise(cell.x >> 4, cell.y >> 3, 0, sample->kinds) : noise(cell.x, cell.y, cell.z, sample->kinds);
}

static karst_ivec3 sides_of(karst_box box) {
    return (karst_ivec3){box.max.x - box.min.x + 1, box.max.y - box.min.y + 1, box.max.z - box.min.z + 1};
}

static int32_t volume_of(karst_box box) { return sides_of(box).x * sides_of(box).y * sides_of(box).z; }

/// Along x, then z, then y.
static karst_ivec3 cell_of(karst_box box, int32_t index) {
    const karst_ivec3 sides = sides_of(box);
    return (karst_ivec3){box.min.x + index % sides.x, box.min.y + index / sides.x / sides.z,
                         box.min.z + index / sides.x % sides.z};
}

static const char *name_of(uint32_t kind) {
    static char name[32];
    (void)snprintf(name, sizeof name, "test:b%u", kind);
    return kind ? name : "minecraft:air";
}

static void put_palette(mc_file *file, const char *name, uint32_t kinds) {
    put_list(file, name, TAG_COMPOUND, kinds);
    for (uint32_t kind = 0; kind < kinds; kind++) {
        put_string(file, "Name", name_of(kind));
        put_end(file);
    }
}

static void put_longs(mc_file *file, const char *name, const mc_sample *sample, karst_box box, uint32_t bits,
                      bool is_padded) {
    while (1U << bits < sample->kinds) bits++;
    uint64_t *longs = calloc((size_t)volume_of(box), sizeof *longs);
    assert_non_null(longs);
    size_t at = 0;
    for (int32_t i = 0; i < volume_of(box); i++) {
        const uint64_t kind = sample_kind(sample, cell_of(box, i));
        if (is_padded && at % 64 + bits > 64) at += 64 - at % 64;
        for (uint32_t bit = 0; bit < bits; bit++, at++) longs[at / 64] |= (kind >> bit & 1) << at % 64;
    }
    put_tag(file, TAG_LONGS, name);
    put_number(file, (int64_t)(at + 63) / 64, 4);
    for (size_t i = 0; i * 64 < at; i++) put_number(file, (int64_t)longs[i], 8);
    free(longs);
}

/// How some bits of each id are stored.
typedef struct id_layout {
    uint32_t shift, mask;
    int32_t per_byte;
    bool is_upper_first;
} id_layout;

static void put_ids(mc_file *file, const char *name, const mc_sample *sample, karst_box box, id_layout layout) {
    const size_t size = (size_t)((volume_of(box) + layout.per_byte - 1) / layout.per_byte);
    uint8_t *bytes = calloc(size, 1);
    assert_non_null(bytes);
    for (int32_t i = 0; i < volume_of(box); i++) {
        const uint32_t bits = sample_kind(sample, cell_of(box, i)) >> layout.shift & layout.mask;
        bytes[i / layout.per_byte] |= (uint8_t)(bits << (i % layout.per_byte != layout.is_upper_first ? 4 : 0));
    }
    put_array(file, name, bytes, size);
    free(bytes);
}

static void put_sides(mc_file *file, karst_box box) {
    put_int(file, TAG_SHORT, "Width", sides_of(box).x);
    put_int(file, TAG_SHORT, "Height", sides_of(box).y);
    put_int(file, TAG_SHORT, "Length", sides_of(box).z);
}

mc_file sponge_file(const mc_sample *sample, int version) {
    mc_file file = {0}, data = {0};
    if (version == 3) put_tag(&file, TAG_COMPOUND, "");
    put_tag(&file, TAG_COMPOUND, "Schematic");
    put_int(&file, TAG_INT, "Version", version);
    put_sides(&file, sample->cells);
    if (version == 3) put_tag(&file, TAG_COMPOUND, "Blocks");
    put_tag(&file, TAG_COMPOUND, "Palette");
    for (uint32_t kind = sample->kinds; kind-- > 0;) put_int(&file, TAG_INT, name_of(kind), (int32_t)kind);
    put_end(&file);
    for (int32_t i = 0; i < volume_of(sample->cells); i++) {
        uint32_t kind = sample_kind(sample, cell_of(sample->cells, i));
        for (; kind >= 128; kind /= 128) put_number(&data, 128 + kind % 128, 1);
        put_number(&data, kind, 1);
    }
    put_array(&file, version == 3 ? "Data" : "BlockData", data.bytes, data.size);
    for (int i = 0; i < (version == 3 ? 3 : 1); i++) put_end(&file);
    free(data.bytes);
    return file;
}

mc_file legacy_file(const mc_sample *sample, bool is_from_world_edit) {
    mc_file file = {0};
    put_tag(&file, TAG_COMPOUND, "Schematic");
    put_sides(&file, sample->cells);
    put_string(&file, "Materials", "Alpha");
    put_ids(&file, "Blocks", sample, sample->cells, (id_layout){0, 255, 1, false});
    put_ids(&file, "Data", sample, sample->cells, (id_layout){0, 15, 1, false});
    if (sample->kinds > 256)
        put_ids(&file, "AddBlocks", sample, sample->cells, (id_layout){8, 15, 2, !is_from_world_edit});
    if (is_from_world_edit) put_int(&file, TAG_INT, "WEOffsetX", 5);
    put_end(&file);
    return file;
}

mc_file structure_file(const mc_sample *sample) {
    mc_file file = {0};
    put_tag(&file, TAG_COMPOUND, "");
    put_list(&file, "blocks", TAG_COMPOUND, (uint32_t)volume_of(sample->cells));
    for (int32_t i = volume_of(sample->cells); i-- > 0;) {
        const karst_ivec3 cell = cell_of(sample->cells, i);
        put_list(&file, "pos", TAG_INT, 3);
        put_number(&file, cell.x, 4);
        put_number(&file, cell.y, 4);
        put_number(&file, cell.z, 4);
        put_int(&file, TAG_INT, "state", (int32_t)sample_kind(sample, cell));
        put_end(&file);
    }
    put_palette(&file, "palette", sample->kinds);
    put_end(&file);
    return file;
}

static void put_vector(mc_file *file, const char *name, karst_ivec3 usual, karst_ivec3 other, uint32_t other_axes) {
    put_tag(file, TAG_COMPOUND, name);
    put_int(file, TAG_INT, "x", other_axes & 1 ? other.x : usual.x);
    put_int(file, TAG_INT, "y", other_axes & 2 ? other.y : usual.y);
    put_int(file, TAG_INT, "z", other_axes & 4 ? other.z : usual.z);
    put_end(file);
}

mc_file litematic_file(const mc_sample *samples, size_t count, uint32_t negative_axes) {
    mc_file file = {0};
    put_tag(&file, TAG_COMPOUND, "");
    put_tag(&file, TAG_COMPOUND, "Regions");
    for (const mc_sample *sample = samples; sample < samples + count; sample++) {
        const karst_ivec3 sides = sides_of(sample->cells);
        put_tag(&file, TAG_COMPOUND, (char[]){(char)('A' + (sample - samples)), 0});
        put_vector(&file, "Position", sample->cells.min, sample->cells.max, negative_axes);
        put_vector(&file, "Size", sides, (karst_ivec3){-sides.x, -sides.y, -sides.z}, negative_axes);
        put_palette(&file, "BlockStatePalette", sample->kinds);
        put_longs(&file, "BlockStates", sample, sample->cells, 2, false);
        put_end(&file);
    }
    put_end(&file);
    put_end(&file);
    return file;
}

static void put_section(mc_file *file, const mc_sample *sample, karst_box box, int version) {
    if (version <= MC_1_12) {
        put_ids(file, "Blocks", sample, box, (id_layout){0, 255, 1, false});
        put_ids(file, "Data", sample, box, (id_layout){0, 15, 2, false});
        if (sample->kinds > 256) put_ids(file, "Add", sample, box, (id_layout){8, 15, 2, false});
    } else if (version < MC_1_21) {
        put_palette(file, "Palette", sample->kinds);
        put_longs(file, "BlockStates", sample, box, 4, version >= FIRST_PADDED);
    } else {
        put_tag(file, TAG_COMPOUND, "block_states");
        put_palette(file, "palette", sample->kinds);
        put_longs(file, "data", sample, box, 4, true);
        put_end(file);
    }
}

mc_file chunk_file(const mc_sample *sample, int32_t x, int32_t z, int version) {
    mc_file file = {0};
    put_tag(&file, TAG_COMPOUND, "");
    if (version) put_int(&file, TAG_INT, "DataVersion", version);
    if (version < MC_1_21) put_tag(&file, TAG_COMPOUND, "Level");
    put_int(&file, TAG_INT, "xPos", x);
    put_int(&file, TAG_INT, "zPos", z);
    const int32_t lowest = sample->cells.min.y >> 4, highest = sample->cells.max.y >> 4;
    put_list(&file, version < MC_1_21 ? "Sections" : "sections", TAG_COMPOUND, (uint32_t)(highest - lowest + 2));
    for (int32_t y = lowest; y <= highest + 1; y++) {
        put_int(&file, TAG_BYTE, "Y", y);
        const karst_box box = {{16 * x, 16 * y, 16 * z}, {16 * x + 15, 16 * y + 15, 16 * z + 15}};
        if (y <= highest) put_section(&file, sample, box, version);
        put_end(&file);
    }
    if (version < MC_1_21) put_end(&file);
    put_end(&file);
    return file;
}

/// Every other block is stored as it is.
static void put_lz4_blocks(mc_file *file, mc_file plain) {
    enum { BLOCK = 1500 };
    for (size_t at = 0, number = 0;; number++) {
        const uint32_t size = (uint32_t)(plain.size - at < BLOCK ? plain.size - at : BLOCK);
        const char *block = (const char *)plain.bytes + at;
        assert_non_null(block);
        char packed[2 * BLOCK];
        const bool is_stored = size == 0 || number % 2;
        const uint32_t packed_size =
            is_stored ? size : (uint32_t)LZ4_compress_default(block, packed, (int)size, sizeof packed);
        const uint32_t head[] = {packed_size, size, size ? XXH32(block, size, 0x9747B28C) & 0x0FFFFFFF : 0};
        put_bytes(file, is_stored ? "LZ4Block\x16" : "LZ4Block\x26", 9);
        put_bytes(file, head, sizeof head);
        put_bytes(file, is_stored ? block : packed, packed_size);
        if (size == 0) return;
        at += size;
    }
}

mc_file compressed(mc_file plain, int compression) {
    if (compression == UNCOMPRESSED) return plain;
    mc_file file = {0};
    if (compression == LZ4_BLOCKS) {
        put_lz4_blocks(&file, plain);
    } else {
        struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
        file.capacity = libdeflate_gzip_compress_bound(packer, plain.size);
        file.bytes = malloc(file.capacity);
        file.size = (compression == GZIP ? libdeflate_gzip_compress : libdeflate_zlib_compress)(
            packer, plain.bytes, plain.size, file.bytes, file.capacity);
        libdeflate_free_compressor(packer);
    }
    free(plain.bytes);
    return file;
}

size_t add_chunk(mc_file *region, int32_t x, int32_t z, int compression, mc_file packed) {
    while (region->size < (size_t)2 * SECTOR || region->size % SECTOR) put_end(region);
    const size_t offset = region->size;
    put_number(region, (int64_t)packed.size + 1, 4);
    put_number(region, compression, 1);
    put_bytes(region, packed.bytes, packed.size);
    free(packed.bytes);
    const size_t sectors = (region->size - offset + SECTOR - 1) / SECTOR, first = offset / SECTOR;
    const uint8_t location[] = {0, (uint8_t)(first >> 8), (uint8_t)first, (uint8_t)(sectors < 255 ? sectors : 255)};
    memcpy(region->bytes + (size_t)((x & 31) + (z & 31) * 32) * sizeof location, location, sizeof location);
    return offset;
}

mc_file region_file(const mc_sample *sample, int32_t x, int32_t z, int version, int compression) {
    mc_file region = {0};
    for (int32_t chunk_x = sample->cells.min.x >> 4; chunk_x <= sample->cells.max.x >> 4; chunk_x++) {
        for (int32_t chunk_z = sample->cells.min.z >> 4; chunk_z <= sample->cells.max.z >> 4; chunk_z++) {
            if (chunk_x >> 5 != x || chunk_z >> 5 != z) continue;
            add_chunk(&region, chunk_x, chunk_z, compression,
                      compressed(chunk_file(sample, chunk_x, chunk_z, version), compression));
        }
    }
    return region;
}

char mc_notes[1 << 14];

static void record_note(void *user, const char *text) {
    (void)user;
    const size_t length = strlen(mc_notes);
    if (!strstr(text, "test:") && !strstr(text, "id:"))
        (void)snprintf(mc_notes + length, sizeof mc_notes - length, "%s\n", text);
}

karst_status load_noting(const char *path, const karst_load_desc *desc, karst_grid **grid) {
    karst_load_desc noting = desc ? *desc : *KARST_DESC(karst_load_desc, .flags = 0);
    noting.note = record_note;
    mc_notes[0] = '\0';
    return karst_grid_load(path, &noting, grid);
}

/// A numeric id gains properties from its neighbours, as a fence does, so only its own parts are compared.
static bool has_id(const karst_grid *grid, karst_voxel value, uint32_t id) {
    karst_block block = {.struct_size = sizeof block};
    if (!karst_blocks_get(karst_grid_blocks(grid), value, &block) || strncmp(block.name, "id:", 3) != 0) return false;
    const char *data = strstr(block.name, "data=");
    return strtoul(block.name + 3, NULL, 10) == id && (data ? strtoul(data + 5, NULL, 10) : 0) == id % 16;
}

/// Checks the cells of the first sample that no later one has a block in, and counts those with blocks.
static uint64_t check_sample(const karst_grid *grid, const karst_box *box, const mc_sample *samples, size_t count) {
    enum { STRUCTURE_VOID = 217 };
    karst_voxel *values = calloc(samples->kinds, sizeof *values);
    assert_non_null(values);
    for (uint32_t kind = 1; kind < samples->kinds; kind++)
        values[kind] = karst_blocks_find(karst_grid_blocks(grid), name_of(kind));
    uint64_t blocks = 0;
    for (int32_t i = 0; i < volume_of(samples->cells); i++) {
        const karst_ivec3 cell = cell_of(samples->cells, i);
        const uint32_t kind = sample_kind(samples, cell);
        bool shows = kind && (!box || holds(*box, cell)) && !(samples->has_ids && kind == STRUCTURE_VOID);
        for (size_t later = 1; later < count; later++) shows &= !sample_kind(&samples[later], cell);
        if (!shows) continue;
        const karst_voxel value = karst_grid_get(grid, cell);
        if (samples->has_ids ? !has_id(grid, value, kind) : !value || value != values[kind])
            fail_msg("(%d, %d, %d) is not of kind %u", cell.x, cell.y, cell.z, kind);
        blocks++;
    }
    free(values);
    return blocks;
}

static bool count_cells(void *user, karst_box cells, karst_voxel value) {
    (void)value;
    *(uint64_t *)user += (uint64_t)volume_of(cells);
    return true;
}

void assert_loads_as(const char *path, const karst_load_desc *desc, const mc_sample *samples, size_t count) {
    karst_grid *grid;
    assert_ok(load_noting(path, desc, &grid));
    uint64_t expected = 0, visited = 0;
    for (size_t i = 0; i < count; i++) expected += check_sample(grid, desc ? desc->box : NULL, samples + i, count - i);
    karst_grid_visit(grid, NULL, count_cells, &visited);
    assert_int_equal(visited, expected);
    assert_int_equal(karst_grid_count(grid), expected);
    karst_grid_destroy(grid);
}

void assert_load_fails(const char *path, karst_status status, const char *text) {
    karst_grid *grid = NULL;
    assert_status(karst_grid_load(path, NULL, &grid), status);
    assert_error_mentions(text);
    assert_null(grid);
}

void assert_noted(const char *text) {
    if (!strstr(mc_notes, text)) fail_msg("the notes lack \"%s\":\n%s", text, mc_notes);
}

mc_file with_nesting(mc_file file, int depth) {
    file.size--;
    put_tag(&file, TAG_LIST, "deep");
    for (int level = 2; level < depth; level++) put_bytes(&file, "\x09\0\0\0\1", 5);
    put_bytes(&file, "\0\0\0\0\0\0", 6);
    return file;
}
