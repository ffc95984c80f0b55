// Writes Minecraft's files for tests, without judging them, and compares grids with what was written.
#ifndef KARST_TESTS_MC_WRITER_H
#define KARST_TESTS_MC_WRITER_H

#include <karst/io.h>
#include <karst/query.h>

/// All zeros is empty.
typedef struct mc_file {
    uint8_t *bytes;
    size_t size, capacity;
} mc_file;

enum {
    TAG_END,
    TAG_BYTE,
    TAG_SHORT,
    TAG_INT,
    TAG_BYTES = 7,
    TAG_STRING,
    TAG_LIST,
    TAG_COMPOUND,
    TAG_LONGS = 12,
};

void put_bytes(mc_file *file, const void *bytes, size_t size);

/// Big-endian.
void put_number(mc_file *file, int64_t number, int size);

/// The type and the name of a member, whose payload must follow.
void put_tag(mc_file *file, int type, const char *name);
void put_int(mc_file *file, int type, const char *name, int32_t number);
void put_string(mc_file *file, const char *name, const char *text);
void put_list(mc_file *file, const char *name, int item_type, uint32_t count);
void put_array(mc_file *file, const char *name, const void *bytes, size_t size);
void put_end(mc_file *file);

/// Where the payload of the first member with a name starts.
uint8_t *find_payload(const mc_file *file, const char *name);

/// Writes a file to disk, and frees it.
void save_file(const char *path, mc_file file);

/// A box of seeded blocks, partly noise and partly even. Kind 0 is air, and kind N is "test:bN" or else the id N.
typedef struct mc_sample {
    karst_box cells;
    uint32_t kinds;
    bool has_ids; ///< Then its data is the id's lowest four bits.
} mc_sample;

/// Air outside its cells.
uint32_t sample_kind(const mc_sample *sample, karst_ivec3 cell);

mc_file sponge_file(const mc_sample *sample, int version);
mc_file legacy_file(const mc_sample *sample, bool is_from_world_edit);
mc_file structure_file(const mc_sample *sample);

/// Each bit of `negative_axes` makes an axis run from the far corner.
mc_file litematic_file(const mc_sample *samples, size_t count, uint32_t negative_axes);

/// Adds lists inside one another to the root, down to this depth.
mc_file with_nesting(mc_file file, int depth);

/// Values of DataVersion.
enum { MC_1_8 = 0, MC_1_12 = 1343, MC_1_13 = 1631, LAST_UNPADDED = 2528, FIRST_PADDED = 2529, MC_1_21 = 3953 };

/// The NBT of a chunk, with the sections that the sample reaches into and one that holds only light.
mc_file chunk_file(const mc_sample *sample, int32_t x, int32_t z, int version);

enum { GZIP = 1, ZLIB = 2, UNCOMPRESSED = 3, LZ4_BLOCKS = 4, EXTERNAL = 128, SECTOR = 4096 };

/// Frees the plain bytes.
mc_file compressed(mc_file plain, int compression);

/// Appends packed bytes as a chunk, and frees them. The last chunk is never padded. It gives the chunk's offset.
size_t add_chunk(mc_file *region, int32_t x, int32_t z, int compression, mc_file packed);

/// All the chunks that a sample has in one region.
mc_file region_file(const mc_sample *sample, int32_t x, int32_t z, int version, int compression);

/// The notes of the latest load, a line each.
extern char mc_notes[1 << 14];

/// Loads with those options, which may be NULL, and records the notes.
karst_status load_noting(const char *path, const karst_load_desc *desc, karst_grid **grid);

/// The file must load as exactly the samples, cut to any box in the options. Where they overlap, the later block wins.
void assert_loads_as(const char *path, const karst_load_desc *desc, const mc_sample *samples, size_t count);

void assert_load_fails(const char *path, karst_status status, const char *text);

void assert_noted(const char *text);

#endif
