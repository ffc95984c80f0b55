// A scene's past: frozen copies, undo and redo, and the hashes and differences that replicate it. The exchange is the
// one that diff.h draws for a grid. See scene.h for threads.
#ifndef KARST_HISTORY_H
#define KARST_HISTORY_H

#include "diff.h"
#include "scene.h"

/// Makes a read-only copy, which the caller owns and other threads may read while the original changes. Its cost
/// follows the number of grids and component types, not of entities or voxels.
KARST_API karst_status karst_scene_freeze(const karst_scene *scene, karst_scene **frozen);

/// Puts the scene back as it was in a frozen copy of it, ids included. Pointers to grids that are in both stay valid,
/// and component types stay registered.
KARST_API karst_status karst_scene_restore(karst_scene *scene, const karst_scene *frozen);

/// The steps of one scene that can be undone and redone.
typedef struct karst_history karst_history;

/// The options of karst_history_create.
typedef struct karst_history_desc {
    uint32_t struct_size;
    uint32_t reserved;
    /// Past this much memory held for undoing, the oldest steps are forgotten, but never the latest. Default: 256 MiB.
    uint64_t max_bytes;
} karst_history_desc;

/// Starts a history of a scene as it is now. The caller owns it, and destroys it before the scene.
KARST_API karst_status karst_history_create(karst_scene *scene, const karst_history_desc *desc,
                                            karst_history **history);

/// NULL is ignored.
KARST_API void karst_history_destroy(karst_history *history);

/// Ends a transaction: all that has happened to the scene and its grids since the last becomes one step, and nothing
/// is left to redo. If nothing has happened, it does nothing. The label, which may be NULL, is copied.
KARST_API karst_status karst_history_commit(karst_history *history, const char *step_label);

/// Abandons the transaction: puts the scene back as it was after the last commit, undo or redo.
KARST_API karst_status karst_history_cancel(karst_history *history);

/// Takes back the latest step, first committing any open transaction. Fails if there is none.
KARST_API karst_status karst_history_undo(karst_history *history);

/// Makes the latest undone step again. Fails if there is none, or if a transaction is open.
KARST_API karst_status karst_history_redo(karst_history *history);

/// What karst_history_measure gives.
typedef struct karst_history_stats {
    uint32_t struct_size;
    uint32_t is_open;                    ///< 1 if the scene has changed since the last commit, undo or redo.
    uint64_t undo_steps, redo_steps;     ///< How many there are.
    uint64_t bytes;                      ///< An estimate of what the steps hold; `max_bytes` limits this.
    const char *undo_label, *redo_label; ///< NULL if there is no such step. They last until the history next changes.
    /// Names the state after the last commit, undo or redo, and no other of this history. Keep it on saving, to tell
    /// later whether there is anything to save. It is never 0.
    uint64_t state;
} karst_history_stats;

/// Fills in `stats`, whose `struct_size` the caller sets.
KARST_API karst_status karst_history_measure(const karst_history *history, karst_history_stats *stats);

/// Limits a hash or a difference. NULL means the whole scene.
typedef struct karst_scope {
    uint32_t struct_size;
    uint32_t reserved;
    /// Only these entities, which need not exist, with their components and the grids that those name. Their order
    /// among their siblings is left out. Default: all entities, grids and settings.
    const karst_entity *entities;
    size_t entity_count;  ///< The length of `entities`.
    const karst_box *box; ///< Only these cells of each grid. Default: all.
} karst_scope;

/// A hash of the entities with their ids and order, their components' described fields, the grids' voxels, names and
/// block sets, and the settings. For a whole scene, only what has changed since the last is hashed again.
KARST_API karst_status karst_scene_hash(const karst_scene *scene, const karst_scope *limits, uint64_t *hash);

/// Writes what turns `before` into `after`: voxels, spawns, despawns, links, names, transforms and components. A NULL
/// `before` is an empty scene.
KARST_API karst_status karst_scene_diff(const karst_scene *before, const karst_scene *after, const karst_scope *limits,
                                        karst_write_fn *write, void *user);

/// Applies a difference or a repair, whole or not at all. Fails with KARST_ERROR_CONFLICT if the scene, within the
/// scope that it was made for, is not the one that it was made from. Types that the scene lacks are registered.
KARST_API karst_status karst_scene_apply(karst_scene *scene, const void *bytes, size_t size);

/// Writes hashes of the scene piece by piece: one for every 64 entities, and a summary of each grid.
KARST_API karst_status karst_scene_summarize(const karst_scene *scene, const karst_scope *limits, karst_write_fn *write,
                                             void *user);

/// Writes what makes the scene behind a summary equal to this one, sending only the pieces that differ.
KARST_API karst_status karst_scene_repair(const karst_scene *scene, const void *summary, size_t size,
                                          karst_write_fn *write, void *user);

#endif
