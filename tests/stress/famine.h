// Runs a call once for each of its allocations, refusing that one, and once more refusing that and all after it.
// Each run has a new scene, so what one leaves behind cannot hide an allocation from the next.
#ifndef KARST_TESTS_FAMINE_H
#define KARST_TESTS_FAMINE_H

#include <karst/karst.h>

typedef struct subject {
    const karst_allocator *allocator; ///< That all of these use.
    karst_scene *scene;
    karst_grid *grid;  ///< The first of its two.
    karst_grid *other; ///< It has a block set of its own.
    karst_history *history;
    karst_world_file *file;
    const char *path;
    const void *options;
    uint64_t result; ///< For the call: a hash of what it made.
    karst_scene *loaded;
} subject;

typedef struct trial {
    const char *name;
    karst_status (*call)(subject *self);
    void (*prepare)(subject *self); ///< Optional. Nothing is refused in it.
    bool is_endless;
    const char *path;
    const void *options;
} trial;

/// A call that fails must blame memory, and leave the scene and the working folder as they were; it must then succeed.
/// One that does without must give the usual result. Neither may leak memory or a descriptor.
void assert_survives_famine(trial what);

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

#endif
