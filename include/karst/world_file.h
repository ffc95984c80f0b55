// A .karstworld file that is open for writing: it holds a whole scene, and a save writes only what has changed. Link
// karst-io. To only read one, or to write a whole one, see io.h.
//
// While it is open it is the store of the scene's endless grids, so their evicted edits go to it. Those count only once
// they are saved: whenever the program stops, the file opens as it was at the last save.
//
// A file has one writer, and a second is refused with KARST_ERROR_CONFLICT. Any number of loads may read it meanwhile.
// One thread at a time may use a handle. Every error names the file.
#ifndef KARST_WORLD_FILE_H
#define KARST_WORLD_FILE_H

#include "codec.h"

/// The handle of a file's one writer.
typedef struct karst_world_file karst_world_file;

/// Opens a file for writing, and loads its scene. The caller owns both. Edits are read when they are needed.
KARST_API karst_status karst_world_file_open(const char *path, const karst_load_desc *desc, karst_world_file **file,
                                             karst_scene **scene);

/// Makes a file whose first save is `scene`, and opens it for writing. It uses the scene's allocator, and refuses a
/// path at which there is a file already.
KARST_API karst_status karst_world_file_create(const char *path, const karst_scene *scene, karst_world_file **file);

/// Saves a scene, all or nothing, and returns when it is on the disk. It only reads the scene, which may be a frozen
/// copy. An endless grid that is new to the file has it as its store from then on.
KARST_API karst_status karst_world_file_save(karst_world_file *file, const karst_scene *scene);

/// Gives up the caller's handle, without saving. The file closes, and can have another writer, once the endless grids
/// that use it are gone too. NULL is ignored.
KARST_API void karst_world_file_close(karst_world_file *file);

/// What karst_world_file_measure gives.
typedef struct karst_world_file_stats {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t saves;                       ///< Completed in all the file's life.
    uint64_t rows_read, bytes_read;       ///< Since it was opened.
    uint64_t rows_written, bytes_written; ///< Likewise, by saves and evictions.
} karst_world_file_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_world_file_measure(const karst_world_file *file, karst_world_file_stats *stats);

#endif
