// Small random worlds of several kinds, each as a dense array and as a grid with every subsystem following it.
#ifndef KARST_TESTS_LANDSCAPE_H
#define KARST_TESTS_LANDSCAPE_H

#include "core/cache_host.h"
#include "core/dense.h"

#include <karst/karst.h>

typedef enum storage {
    STORED_AS_EDITED,
    STORED_PACKED,
    STORED_ENDLESS,  ///< Natural terrain and edits, with nothing loaded.
    STORED_STREAMED, ///< The same, loaded.
} storage;

typedef struct landscape_kind {
    const char *name;
    storage stored;
    bool has_blocks; ///< With shapes, liquids and the rest, beside colours.
    karst_ivec3 middle;
} landscape_kind;

enum { MESH_GREEDY, MESH_SIMPLE, MESH_WATERTIGHT, MESH_PROFILES };

/// Of the navigator's walker, in sixteenths of a voxel.
enum { WALKER_HEIGHT = 28, WALKER_STEP = 16, WALKER_DROP = 48 };

typedef struct landscape {
    landscape_kind kind;
    dense array;
    karst_grid *grid;
    karst_scene *scene; ///< One entity shows the grid, and has a collider.
    karst_physics *physics;
    karst_collision *collision;
    karst_navigator *navigator;
    karst_map *map;
    cache_host meshes;
    karst_mesh_profile profiles[MESH_PROFILES];
} landscape;

/// Equal arguments give equal worlds.
landscape landscape_create(landscape_kind kind, uint64_t seed);

/// Makes the same edits to the array and the grid. The subsystems are updated, and not made anew.
void landscape_edit(landscape *world, uint64_t seed, int edits);

void landscape_destroy(landscape *world);

/// The block that a value is, or for a colour a plain cube. It always has boxes.
karst_block landscape_block(const landscape *world, karst_voxel value);

#endif
