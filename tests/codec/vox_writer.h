// Writes .vox files for tests, chunk by chunk, without judging them.
#ifndef KARST_TESTS_VOX_WRITER_H
#define KARST_TESTS_VOX_WRITER_H

#include <karst/codec.h>

/// Always a whole file. Dictionaries are written from text such as "_t=1 2 3;_r=20".
typedef struct vox_writer {
    uint8_t *bytes;
    size_t size, capacity;
    size_t chunk_start;
} vox_writer;

typedef struct vox_voxel {
    uint8_t x, y, z, color;
} vox_voxel;

// In the default palette.
enum { WHITE_INDEX = 1, RED_INDEX = 36, BLUE_INDEX = 211 };
#define WHITE KARST_RGB(255, 255, 255)
#define RED KARST_RGB(255, 0, 0)
#define BLUE KARST_RGB(0, 0, 255)

vox_writer vox_begin(uint32_t version);
void vox_end(vox_writer *file);

/// Starts a chunk, which the vox_put calls then lengthen.
void vox_chunk(vox_writer *file, const char *tag);
void vox_put(vox_writer *file, const void *bytes, size_t size);
void vox_put_int(vox_writer *file, int32_t number);
void vox_put_dict(vox_writer *file, const char *pairs);

void vox_model(vox_writer *file, karst_ivec3 size, const vox_voxel *voxels, size_t count);
/// A model of one voxel.
void vox_dot(vox_writer *file, uint8_t color);

/// Starts an nTRN chunk, to which the caller puts a dictionary for each key.
void vox_keyed_transform(vox_writer *file, int32_t id, const char *attributes, int32_t child, int32_t layer,
                         int32_t keys);
void vox_transform(vox_writer *file, int32_t id, int32_t child, const char *key);
/// A group of `count` children whose ids rise from `first` by `step`.
void vox_group(vox_writer *file, int32_t id, int32_t first, int32_t step, int32_t count);
void vox_shape(vox_writer *file, int32_t id, int32_t model);
/// A transform `id` over a shape `id + 1`.
void vox_instance(vox_writer *file, int32_t id, int32_t model, const char *key);
/// A LAYR or MATL chunk.
void vox_attributes(vox_writer *file, const char *tag, int32_t id, const char *pairs);

/// A dot at the end of a path of this many nodes, each of which moves it by 1 along x.
vox_writer vox_chain(int32_t nodes);
/// Reaches the node `3 * doublings` by 2^doublings paths. The second path of doubling i moves by `stride << i`.
void vox_doublings(vox_writer *file, int32_t doublings, int32_t stride);
/// 2^doublings instances of a lattice of 32 voxels a side.
vox_writer vox_lattice(int spacing, int32_t doublings);

/// A small file with every kind of chunk that matters, in several cubes.
vox_writer vox_sample(void);

/// Decodes a frame, which must succeed.
karst_grid *vox_import(const vox_writer *file, uint32_t frame);

/// Checks that decoding fails with this status and a message that holds `text`, and ends the file.
void vox_assert_refused(vox_writer *file, karst_status status, const char *text);

/// The value of a cell that is given in the file's axes.
karst_voxel vox_get(const karst_grid *grid, int32_t x, int32_t y, int32_t z);

void assert_same_voxels(const karst_grid *one, const karst_grid *other);

#endif
