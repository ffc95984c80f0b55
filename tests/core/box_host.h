// A host of collision boxes that follows the events alone, and checks of what is published.
#ifndef KARST_TESTS_BOX_HOST_H
#define KARST_TESTS_BOX_HOST_H

#include <karst/collision.h>

typedef struct box_host {
    karst_collision *collision;
    int32_t side;
    karst_collision_section *held; ///< As the events have told of them.
    size_t held_count;
    uint64_t last_id;
    size_t changes[KARST_SECTION_MOVED + 1]; ///< In the latest update: at 0 all of them, and then by kind.
    karst_collision_stats stats;
} box_host;

box_host open_box_host(const karst_collision_desc *desc);

void close_box_host(box_host *host);

/// Applies the latest events, and checks that the host then holds just what is published.
void follow_boxes(box_host *host);

/// Compares the boxes of a published grid with each voxel of `cells`, in which they must all lie. The blocks' parts
/// must be whole quarters of a cell, and not overlap. The value `passable` is not to collide.
void check_boxes(const box_host *host, size_t number, const karst_grid *grid, karst_box cells, karst_voxel passable);

/// A hash of all that the calls give, the boxes' addresses too.
uint64_t published_print(const box_host *host);

#endif
