// Follows what a renderer draws from picture to picture, so that either back end's cache knows what has gone stale.
#ifndef KARST_RENDER_CACHE_WATCH_H
#define KARST_RENDER_CACHE_WATCH_H

#include "render/cache_entry.h"
#include "render/held_tree.h"
#include "render/stage.h"

/// An instance as it was last drawn. It holds its voxels, but neither its grid nor an endless world.
typedef struct watched {
    instance shown; ///< Without its grid.
    uint64_t line, blocks_hash;
    held_tree held;
    region reach;
    bool is_matched;
} watched;

typedef ARRAY(watched) watched_list;

/// It starts as zeros.
typedef struct cache_watch {
    watched_list instances;
    outdoors day;
    dvec3 eye;
    uint64_t emitters;
    bool has_seen;
} cache_watch;

/// Finds what has changed since the last call. After a failure, the next call finds that too.
karst_status kst_watch_update(cache_watch *watch, const stage *set, cache_news *news);

void kst_watch_free(const karst_allocator *allocator, cache_watch *watch);

/// The `owner` of an instance's patches.
HOT uint32_t cache_owner(const instance *shown) {
    return scrambled((uint32_t)shown->entity.id * 32U + shown->level) + (uint32_t)(shown->entity.id >> 32) * 16U;
}

#endif
