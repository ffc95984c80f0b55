// Things to save, and a record of what saving them is said to lose.
#ifndef KARST_TESTS_LOSSES_H
#define KARST_TESTS_LOSSES_H

#include "support/random.h"

#include <karst/codec.h>

/// A line for each note heard.
extern char notes[4096];

/// Empties `notes`, and gives the listener that fills it.
karst_note_fn *fresh_notes(void);

karst_grid *empty_grid(void);

/// Eleven entities, named from "b" on, that line up in whole voxels and share two grids. The last is disabled.
karst_scene *tree_of_props(rng *random, double voxel_size);

#endif
