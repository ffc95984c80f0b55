// Small grids and scenes that have one of everything, from which several parsers get their seeds. The caller owns them.
#ifndef KARST_TESTS_FUZZ_SAMPLES_H
#define KARST_TESTS_FUZZ_SAMPLES_H

#include "input.h"

#include <karst/scene.h>

/// Adds blocks, colours and a vast box to a grid. Each `round` adds others.
void sample_edits(karst_grid *grid, uint32_t round);

/// Adds a material, a texture and blocks that use them. Each `round` adds others.
void sample_blocks(karst_blocks *blocks, uint32_t round);

/// Replaces a grid's voxels with a dust of 2^42, which a few shared nodes hold. Nothing that visits each will end.
void sample_dust(karst_grid *grid);

karst_grid *sample_grid(void);

/// Layered ground in plain colours, with the edits of `store` if that is not NULL.
karst_status sample_ground(karst_store *store, karst_grid **grid);

/// Such ground, with records and a kept shape.
karst_grid *sample_endless(void);

/// Every built-in component, on the entities "world", "crate", "ada" and "map".
karst_scene *sample_yard(void);

blob blob_of_grid(const karst_grid *grid);
blob blob_of_scene(const karst_scene *scene);
karst_scene *scene_of_blob(blob file, const karst_allocator *allocator);

#endif
