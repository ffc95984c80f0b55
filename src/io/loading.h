// What the loaders of all formats share: their options, and the passage between a lone grid and a scene of one entity.
#ifndef KARST_IO_LOADING_H
#define KARST_IO_LOADING_H

#include "base/error.h"

#include <karst/codec.h>

/// A caller's options, checked. It must not move, as `desc.allocator` points into it.
typedef struct load_options {
    karst_load_desc desc;
    karst_allocator allocator;
} load_options;

karst_status kst_load_options_read(load_options *options, const karst_load_desc *desc);

static inline double voxel_size_of(const karst_load_desc *desc) { return desc->voxel_size != 0 ? desc->voxel_size : 1; }

enum { NOTE_BYTES = 2048 };

/// Tells a listener, if there is one. Control characters become '?', so that it stays one line.
PRINTF_LIKE(3) void kst_note(karst_note_fn *note, void *user, const char *format, ...);

/// For the options of a load or a save.
#define NOTE(desc, ...) kst_note((desc)->note, (desc)->user, __VA_ARGS__)

/// Cuts a new grid, which may be NULL or endless, to the options' box.
karst_status kst_keep_box(karst_grid *grid, const karst_load_desc *desc);

/// Fails if the options ask for a voxel size, which a saved scene cannot take.
karst_status kst_refuse_voxel_size(const karst_load_desc *desc);

/// An empty grid with the options' allocator and limit.
karst_status kst_grid_for_loading(const karst_load_desc *desc, karst_grid **grid);

/// Passes `status` on, and gives the caller the scene if that is good, or else frees it.
static inline karst_status scene_hand_over(karst_scene *made, karst_status status, karst_scene **scene) {
    if (status == KARST_OK) {
        *scene = made;
    } else {
        karst_scene_destroy(made);
    }
    return status;
}

/// Likewise for a grid.
static inline karst_status grid_hand_over(karst_grid *made, karst_status status, karst_grid **grid) {
    if (status == KARST_OK) {
        *grid = made;
    } else {
        karst_grid_destroy(made);
    }
    return status;
}

/// Makes a scene of one entity that shows a grid. It takes the grid even if it fails.
karst_status kst_grid_wrap(karst_grid *grid, const karst_load_desc *desc, karst_scene **scene);

/// The grid of a scene that is only one untransformed entity and its grid, or NULL.
const karst_grid *kst_scene_only_grid(const karst_scene *scene);

/// Gives a scene's only grid, or fails saying what to call instead. It takes the scene even if it fails.
karst_status kst_scene_unwrap(karst_scene *scene, karst_grid **grid);

/// Gives the grid of a scene that is in every way what wrapping it would make, or else NULL.
karst_status kst_scene_find_wrapped(const karst_scene *scene, const karst_grid **grid);

#endif
