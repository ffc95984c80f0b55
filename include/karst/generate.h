// Generators: endless ground as a pure function of a box, a level of detail and some settings. A generator never
// changes, so any number of threads may use one. The built-in ones give the same voxels on every machine.
//
// At level n a cell spans 2^n voxels: cell c starts at voxel c * 2^n.
#ifndef KARST_GENERATE_H
#define KARST_GENERATE_H

#include "trace.h"

/// A built-in generator or a host's, with its settings.
typedef struct karst_generator karst_generator;

/// As in `sea_level` and `12`, or `desert.surface` and `red_sand`. docs/generators.md lists them.
typedef struct karst_setting {
    const char *key, *value; ///< Both are text.
} karst_setting;

/// Fills `values`, which start as air, with the cells of a box of up to 64 a side, in the order of karst_grid_read. A
/// cell's value must not depend on the box. It runs on any thread. Anything but KARST_OK stops the call that asked.
typedef karst_status karst_generate_fn(void *user, karst_box box, uint32_t level, karst_voxel *values);

/// Tells whether a box of any size is known to hold one value, which may be air, and sets that. False is always safe.
typedef bool karst_uniform_fn(void *user, karst_box box, uint32_t level, karst_voxel *value);

/// The options of karst_generator_create.
typedef struct karst_generator_desc {
    uint32_t struct_size;
    uint32_t version;              ///< Each makes its own worlds for good. Default: the latest, or 1 for a host's.
    const char *name;              ///< "natural" (the default) or "layered"; for a host's, any other.
    const karst_setting *settings; ///< Of two with one key, the later holds.
    uint32_t setting_count;        ///< The length of `settings`.
    karst_kernel kernel;
    karst_blocks *blocks; ///< Where its blocks' names are looked up, once. Default: a new set of the built-in blocks.
    karst_generate_fn *generate; ///< Makes it a host's own. Its settings are then only kept.
    karst_uniform_fn *uniform;   ///< Optional beside that.
    void *user;
    const karst_allocator *allocator;
} karst_generator_desc;

/// Makes a generator, which the caller owns.
KARST_API karst_status karst_generator_create(const karst_generator_desc *desc, karst_generator **generator);

/// NULL is ignored.
KARST_API void karst_generator_destroy(karst_generator *generator);

/// Fills in `desc`, whose `struct_size` the caller sets, with what makes this generator again: its version, and every
/// setting, defaults too. The generator owns all that it points to.
KARST_API karst_status karst_generator_describe(const karst_generator *generator, karst_generator_desc *desc);

/// Generates a box of cells into an array with room for `capacity` values, in the order of karst_grid_read.
KARST_API karst_status karst_generator_read(const karst_generator *generator, karst_box box, uint32_t level,
                                            karst_voxel *values, size_t capacity);

/// As a karst_uniform_fn, in constant time.
KARST_API bool karst_generator_uniform(const karst_generator *generator, karst_box box, uint32_t level,
                                       karst_voxel *value);

/// The options of karst_grid_generate and karst_grid_coarsen.
typedef struct karst_level_desc {
    uint32_t struct_size;
    uint32_t level;     ///< Of detail, up to KARST_LEVEL_MAX: a cell spans 2^level voxels.
    uint64_t max_bytes; ///< The new grid's memory limit. Default: none.
    const karst_tasks *tasks;
    karst_progress_fn *progress;
    void *user;
    const void *reserved_pointer;
} karst_level_desc;

/// Generates a box of cells as a new grid, which the caller owns and which shares the generator's block set. Uniform
/// regions cost nothing; the rest may be up to 2^22 cubes of 64 cells a side.
KARST_API karst_status karst_grid_generate(const karst_generator *generator, karst_box box,
                                           const karst_level_desc *desc, karst_grid **grid);

/// The options of karst_noise.
typedef struct karst_noise_desc {
    uint32_t struct_size;
    karst_kernel kernel; ///< All give the same bits.
    uint64_t seed;       ///< Another gives other noise.
    uint32_t wavelength; ///< Of the first octave, in voxels, from 2 to 32,768. Default: 64.
    uint32_t octaves;    ///< Each has half the wavelength, down to 2, and half the strength of the last. Default: 1.
} karst_noise_desc;

/// The gradient noise of the built-in generators, from -1 to 1, at `count` voxels. With NULL for `y` it is flat noise,
/// which is faster. It is as smooth at 2^30 as at 0. Any thread.
KARST_API karst_status karst_noise(const karst_noise_desc *desc, const int32_t *x, const int32_t *y, const int32_t *z,
                                   size_t count, float *values);

#endif
