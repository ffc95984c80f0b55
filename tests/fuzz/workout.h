// Loads a fuzzer's input, and puts what loads to work: traces, draws, meshes, edits and saves it.
#ifndef KARST_TESTS_FUZZ_WORKOUT_H
#define KARST_TESTS_FUZZ_WORKOUT_H

#include "input.h"

#include <karst/io.h>

enum { GRID_BYTES = 1 << 24 };

/// The bits of an input's options, for any load.
enum {
    FROM_DISK = 1 << 0, ///< Even where the format's reader could be given the bytes.
    IN_A_BOX = 1 << 1,
    LENIENT = 1 << 2,
    AS_A_SCENE = 1 << 3,
    LATER_FRAME = 1 << 4,
};

/// Set while fuzzing: a load that is long, but reports its progress, is then cancelled after a second.
extern bool cancels_long_loads;

/// Limits memory.
karst_load_desc load_options_of(const fuzz_input *input);

/// Loads a file or a folder, and works it out.
karst_status load_saved(const char *path, const karst_load_desc *desc);

/// Likewise for an input's first part, unless its format's extension is not in `extensions`. That
/// keeps a target to its own parsers, and away from other people's.
karst_status load_part(const fuzz_input *input, const karst_load_desc *desc, const char *extensions);

void work_out_grid(karst_grid *grid);
void work_out_scene(karst_scene *scene);

/// As a scene that shows only this grid.
void work_out_alone(karst_grid *grid);

#endif
