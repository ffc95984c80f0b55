// A game that uses everything at once, and records what it does to its stage. It travels from site to site for ever,
// and heals the ground far behind it, so that what it has to keep is bounded while no place comes twice.
#ifndef KARST_TESTS_GAME_H
#define KARST_TESTS_GAME_H

#include "stage.h"

#include <karst/world_file.h>

#include <pthread.h>
#include <stdio.h>

/// A save on a thread of its own.
typedef struct background_save {
    karst_world_file *file;
    karst_scene *frozen; ///< NULL while none is running.
    pthread_t thread;
    char error[256];
} background_save;

typedef struct game {
    stage stage;
    rng random;
    FILE *record; ///< Of actions. It is a file, so that it is no part of the memory that is measured.
    karst_pool *pool;
    karst_stream *stream;
    karst_viewer viewer;
    karst_mesh_cache *meshes;
    background_save saving;
    uint64_t arrival; ///< The history's state on coming to this site. No undo goes back past it.
    int32_t sites;
    uint64_t counts[ACTION_CHECK + 1];
} game;

/// It makes the world file, and a record beside it. The game must not move.
void game_begin(game *self, const char *world_path, const karst_allocator *allocator);

/// Goes on to the next site, and builds, digs and blasts there.
void game_play_site(game *self);

/// Waits until all is loaded, meshed and saved.
void game_rest(game *self);

/// Frees all but the record.
void game_end(game *self);

/// Holds every edit that has not been healed.
karst_box game_trail(const game *self);

#endif
