// Endless grids: a generator's ground, and the edits that make it differ. stream.h loads them around viewers.
//
// An endless grid is a karst_grid, and what is loaded never changes an answer or an edit:
//
//   whatever is loaded     edits, reads of cells and boxes, rays, copies of a box, undo, hashes, differences, saves
//   only what is loaded    pictures, meshes, karst_grid_visit, _count, _bounds, _measure and _changes
//
// Ground that is not loaded is generated when a call needs it, and kept in a bounded cache. If that fails in a call
// that has no status, such as karst_grid_get, it gives air, and the next pump reports the error. See grid.h for
// threads.
#ifndef KARST_WORLD_H
#define KARST_WORLD_H

#include "generate.h"

/// Where edits go while nobody is near them. Any number of grids may share one, on any threads.
typedef struct karst_store karst_store;

/// Opaque. But for the key of all zeros, one key always has the same bytes.
typedef struct karst_store_key {
    uint64_t words[2]; ///< 128 bits, to be compared or hashed whole.
} karst_store_key;

/// The callbacks come from any thread, but never two at once. With none, the store is in memory.
typedef struct karst_store_desc {
    uint32_t struct_size;
    uint32_t reserved;
    /// Keeps bytes under a key, in place of any that it had. They carry their own version and checksum.
    karst_status (*put)(void *user, karst_store_key key, const void *bytes, size_t size);
    /// Passes a key's bytes to `write(sink, ...)`, in any number of pieces; in none if it lacks the key.
    karst_status (*get)(void *user, karst_store_key key, karst_write_fn *write, void *sink);
    void (*erase)(void *user, karst_store_key key); ///< Optional: nothing needs that key any more.
    void (*close)(void *user);                      ///< Optional: the last call.
    void *user;
    const karst_allocator *allocator;
} karst_store_desc;

/// Makes a store, which the caller owns.
KARST_API karst_status karst_store_create(const karst_store_desc *desc, karst_store **store);

/// Gives up the caller's handle. The store erases nothing from then on, and closes once the grids that use it are gone.
/// NULL is ignored.
KARST_API void karst_store_destroy(karst_store *store);

/// Puts what the store lacks of an endless grid's edits, and last the key of all zeros, which leads to them. A grid
/// that is later made with this store, also after a restart, starts with those edits. The cost follows what has changed
/// since the last commit, which stays whole until this one is.
KARST_API karst_status karst_store_commit(karst_store *store, const karst_grid *grid);

/// The options of karst_grid_create_endless.
typedef struct karst_endless_desc {
    uint32_t struct_size;
    uint32_t reserved;
    /// The grid keeps it alive, and shares its block set and allocator. Default: natural terrain.
    const karst_generator *generator;
    /// If it holds a commit, that must be of the same generator and extent. Default: a new one in memory.
    karst_store *store;
    const karst_box *extent; ///< All outside it is air. Default: to ±KARST_COORD_MAX.
    const void *reserved_pointer;
    uint64_t cache_bytes; ///< For ground that is not loaded. Default: 16 MiB.
} karst_endless_desc;

/// Makes an endless grid with nothing loaded, which the caller owns. It cannot hold the block id KARST_BLOCK_MAX.
///
/// A box, ball or capsule that touches over 256 cubes of 64 voxels a side is kept as a shape, at a cost that does not
/// follow its size, unless the edit has a callback. Any other edit or read may touch up to 65,536 such cubes.
KARST_API karst_status karst_grid_create_endless(const karst_endless_desc *desc, karst_grid **grid);

/// An endless grid's generator, which lasts as long as the grid; NULL for any other grid.
KARST_API const karst_generator *karst_grid_generator(const karst_grid *grid);

/// A host's generator is saved only as its name, version and settings, so after loading it fails until this hands over
/// one that has the same. Call it before the grid or its copies are used on other threads.
KARST_API karst_status karst_grid_bind_generator(karst_grid *grid, const karst_generator *generator);

/// Makes an endless grid that has another's extent and edits, on the ground of a generator that was made with its block
/// set. Each cell that was changed keeps its value, and kept shapes apply anew. The caller owns it. It has nothing
/// loaded, and a new store in memory. The cost follows the edits.
KARST_API karst_status karst_grid_regenerate(const karst_grid *grid, const karst_generator *generator,
                                             karst_grid **made);

/// Whether all of a box is loaded in full detail. A grid that is not endless always is.
KARST_API bool karst_grid_is_loaded(const karst_grid *grid, karst_box box);

/// What lies in one column. The caller sets `struct_size`.
typedef struct karst_ground {
    uint32_t struct_size;
    int32_t top_y;      ///< The highest cell that is not air: it may be water or a flower.
    karst_voxel top;    ///< Air if there is none.
    karst_voxel ground; ///< The highest that collides, or air.
    double height;      ///< Of the top of that one's shape, or minus infinity.
} karst_ground;

/// Looks down from a cell of any grid, that cell included. Start from KARST_COORD_MAX to look from the sky.
KARST_API karst_status karst_grid_ground(const karst_grid *grid, karst_ivec3 from, karst_ground *ground);

/// The surface of one column: the uppermost voxel that bears weight, which is any but a liquid or a block with
/// KARST_BLOCK_NO_SUPPORT.
typedef struct karst_column {
    double height;       ///< Of the top of its shape, or minus infinity.
    karst_voxel surface; ///< Air if there is none.
    int32_t surface_y;   ///< The cell that holds it.
    karst_voxel liquid;  ///< The uppermost liquid above that, or air.
    int32_t liquid_y;    ///< The cell that holds that.
} karst_column;

/// Looks down each column of a box of any grid, from its top to its bottom, into an array with room for `capacity`: x
/// runs fastest, then z.
KARST_API karst_status karst_grid_survey(const karst_grid *grid, karst_box box, karst_column *columns, size_t capacity);

/// What karst_grid_measure_endless gives.
typedef struct karst_endless_stats {
    uint32_t struct_size;
    uint32_t shapes;           ///< Edits that are kept as shapes.
    uint64_t records;          ///< Cubes of 64 voxels a side that differ from the generator and the shapes.
    uint64_t resident_bytes;   ///< Of those records, what is in memory rather than only in the store.
    uint64_t cache_bytes;      ///< In use for ground that is not loaded.
    uint64_t generated;        ///< Cubes of 64 cells a side that the grid and its copies have generated so far.
    uint64_t generated_coarse; ///< Those of them above level 0.
} karst_endless_stats;

/// Fills in an endless grid's `stats`, whose `struct_size` the caller sets. Its cost follows the number of records.
KARST_API karst_status karst_grid_measure_endless(const karst_grid *grid, karst_endless_stats *stats);

#endif
