// The table by which rays leap over several empty cells of a node at once.
//
// A leap is a box from a ray's cell to the far corner of an aligned block round it. Cells behind the ray are no part of
// it, so what it has passed does not hold it back. Each box lies in one half of the node's mask. For
// each octant of directions and each cell, a row has the bits of that half for each of contract.h's LEAP_ blocks.
#ifndef KARST_GPU_LEAPS_H
#define KARST_GPU_LEAPS_H

#include "gpu/sent_table.h"

/// Sends the table unless the pool has it, and gives its address.
karst_status kst_leaps_send(tree_mirror *mirror, sent_table *leaps, uint32_t *address);

#endif
